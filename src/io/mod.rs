//! Between the graph and its binary and text forms.

mod ids;
mod raw;
mod read;
mod renumber;
mod resolve;
mod write;

use crate::binary::{MAX_WORDS, words_from_bytes};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::ExtInstSet;
use crate::ir::Module;
use crate::spv::Target;
use crate::text::Assembler;
use std::borrow::Cow;
use std::io::Read;

/// Limits and extra grammars for reading a module.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    max_words: usize,
    pub(crate) grammars: Vec<&'static ExtInstSet>,
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions { max_words: MAX_WORDS, grammars: Vec::new() }
    }
}

impl ReadOptions {
    /// The built-in grammars, and modules of up to 1 GiB.
    pub fn new() -> ReadOptions {
        ReadOptions::default()
    }

    /// Refuses modules over this size. It cannot be raised above 1 GiB.
    pub fn max_bytes(mut self, bytes: usize) -> ReadOptions {
        self.max_words = MAX_WORDS.min(bytes / 4);
        self
    }

    /// Decodes the instructions of an imported set with this grammar.
    pub fn grammar(mut self, set: &'static ExtInstSet) -> ReadOptions {
        self.grammars.insert(0, set);
        self
    }

    /// [`Module::from_words`] with these options.
    pub fn read_words(&self, words: &[u32]) -> Result<Module> {
        self.check_size(words.len())?;
        self.read(words.into())
    }

    /// [`Module::from_bytes`] with these options.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Module> {
        self.check_size(bytes.len().div_ceil(4))?;
        self.read(words_from_bytes(bytes)?.into())
    }

    /// [`Module::read_from`] with these options.
    pub fn read_from(&self, reader: impl Read) -> Result<Module> {
        let mut bytes = Vec::new();
        reader.take(4 * self.max_words as u64 + 1).read_to_end(&mut bytes)?;
        self.read_bytes(&bytes)
    }

    /// [`Module::from_text`] with these options.
    pub fn read_text(&self, text: &str) -> Result<Module> {
        let assembler = self.grammars.iter().copied().rfold(Assembler::new(), Assembler::grammar);
        let words = assembler.assemble(text)?;
        self.check_size(words.len())?;
        self.read(words.into())
    }

    fn check_size(&self, words: usize) -> Result<()> {
        if words > self.max_words {
            let message = format!("the module is over the limit of {} bytes", 4 * self.max_words);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    fn read(&self, words: Cow<[u32]>) -> Result<Module> {
        let mut module = Module::without_sections(Target::default(), Default::default());
        module.grammars.clone_from(&self.grammars);
        read::read(&mut module, words)?;
        Ok(module)
    }
}

impl Module {
    /// Reads a module from words in either byte order.
    pub fn from_words(words: &[u32]) -> Result<Module> {
        ReadOptions::new().read_words(words)
    }

    /// Reads a module from bytes in either byte order.
    pub fn from_bytes(bytes: &[u8]) -> Result<Module> {
        ReadOptions::new().read_bytes(bytes)
    }

    /// Reads a module from assembly text, numbering ids in order of first mention.
    ///
    /// The version is the one in a leading `; Version: 1.3` comment, or else 1.6. To choose it, or
    /// to keep numeric ids, give the words of an [`Assembler`] to [`Module::from_words`].
    ///
    /// ```
    /// let module = spvgen::Module::from_text("%t = OpTypeFloat 32  %c = OpConstant %t 1.5")?;
    /// let constant = module.insts().last().unwrap();
    /// assert_eq!(constant.to_string(), "%float_1_5 = OpConstant %float 1.5");
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn from_text(text: &str) -> Result<Module> {
        ReadOptions::new().read_text(text)
    }

    /// Reads a binary module from a file or stream.
    pub fn read_from(reader: impl Read) -> Result<Module> {
        ReadOptions::new().read_from(reader)
    }

    /// Clears the module and reads another into its memory. After an error it is empty.
    pub fn reload(&mut self, words: &[u32]) -> Result<()> {
        self.clear_without_sections();
        let result = ReadOptions::new()
            .check_size(words.len())
            .and_then(|()| read::read(self, words.into()));
        result.inspect_err(|_| self.clear())
    }
}
