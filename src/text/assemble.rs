//! Text to words.

use super::encode::Encoder;
use super::hidden_ids::module_may_hide_ids;
use super::lex::header_field;
use super::number::plain_decimal;
use crate::binary::{self, HEADER_WORDS, Header};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::ExtInstSet;
use crate::spv::Version;

/// The longest text that is read: 2 GiB. Its ids cannot overflow.
const MAX_BYTES: usize = 1 << 31;

/// Turns the text that `spirv-as` takes into the same instruction words.
///
/// It checks spelling, not meaning: an id need not be defined, nor a capability declared.
///
/// ```
/// use spvgen::{Version, text::Assembler};
///
/// let assembler = Assembler::new().version(Version::V1_3).preserve_numeric_ids(true);
/// let words = assembler.assemble("%7 = OpTypeBool")?;
/// assert_eq!(words[5..], [0x0002_0014, 7]);
///
/// let error = assembler.assemble("OpCapability Shadr").unwrap_err();
/// assert!(error.to_string().starts_with("1:14: unknown Capability `Shadr`; did you mean `Shader`?"));
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Assembler {
    version: Option<Version>,
    preserve_numeric_ids: bool,
    grammars: Vec<&'static ExtInstSet>,
}

impl Assembler {
    /// Numbers ids in order of first mention. The version is the one in a leading
    /// `; Version: 1.3` comment, or else 1.6.
    pub fn new() -> Assembler {
        Assembler::default()
    }

    /// Puts this version in the header, whatever the text's comments say.
    pub fn version(self, version: Version) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Gives `%7` the id 7. Other names fill the gaps, from 1 up.
    ///
    /// That is done unasked for a text with raw words that the grammar cannot explain, as those may
    /// be ids.
    pub fn preserve_numeric_ids(self, preserve_numeric_ids: bool) -> Self {
        Self { preserve_numeric_ids, ..self }
    }

    /// Adds an extended instruction set from [`ExtInstSet::load`]. It hides any other of its name.
    pub fn grammar(mut self, set: &'static ExtInstSet) -> Self {
        self.grammars.insert(0, set);
        self
    }

    /// The words of the module, header included.
    ///
    /// The text is UTF-8, with or without a byte-order mark. Other bytes may stand in comments,
    /// and in strings, which keep them.
    pub fn assemble(&self, text: impl AsRef<[u8]>) -> Result<Vec<u32>> {
        self.assemble_bytes(text.as_ref())
    }

    fn assemble_bytes(&self, text: &[u8]) -> Result<Vec<u32>> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        // C strings, as `include_bytes!` or a foreign caller gives them, end in a NUL.
        let text = text.strip_suffix(&[0]).unwrap_or(text);
        check_is_text(text)?;
        // With CR alone between lines, the first comment would swallow the whole module.
        if !text.contains(&b'\n') && text.contains(&b'\r') {
            return self
                .assemble(text.split(|byte| *byte == b'\r').collect::<Vec<_>>().join(&b'\n'));
        }
        let mut encoder = Encoder::new(text, self.preserve_numeric_ids, &self.grammars);
        encoder.encode_all()?;
        if !self.preserve_numeric_ids
            && encoder.has_raw_words
            && module_may_hide_ids(&encoder.words, &self.grammars)
        {
            // Only a disassembler states a bound, and its names stand for numbers that are lost.
            if encoder.numbering.has_names() && header_field(text, "Bound:").is_some() {
                let message = "the text has raw words, which may be ids, and ids that go by name; \
                    disassemble it with raw ids, or preserve numeric ids if the names are new";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            return self.clone().preserve_numeric_ids(true).assemble_bytes(text);
        }
        let mut bound = encoder.numbering.bound();
        if self.preserve_numeric_ids && encoder.has_raw_words {
            // Raw words may define ids, which only the disassembler's header has counted.
            bound = bound.max(header_field(text, "Bound:").and_then(plain_decimal).unwrap_or(0));
        }
        let version = self.version.or_else(|| stated_version(text)).unwrap_or(Version::V1_6);
        let mut words = encoder.words;
        let header = Header { version, generator: 0, bound, schema: 0 };
        words[..HEADER_WORDS].copy_from_slice(&header.words());
        Ok(words)
    }
}

fn stated_version(text: &[u8]) -> Option<Version> {
    match header_field(text, "Version:")? {
        [b'1', b'.', minor @ b'0'..=b'6', rest @ ..]
            if !rest.first().is_some_and(u8::is_ascii_digit) =>
        {
            Some(Version::new(1, minor - b'0'))
        }
        _ => None,
    }
}

fn check_is_text(text: &[u8]) -> Result<()> {
    let start = text.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
    let (kind, message) = if text.len() > MAX_BYTES {
        (ErrorKind::Limit, "the text is over the limit of 2 GiB")
    } else if text.is_empty() {
        (ErrorKind::Syntax, "the text is empty")
    } else if start == binary::MAGIC || start == binary::MAGIC.swap_bytes() {
        (ErrorKind::Syntax, "this is a SPIR-V binary, not assembly text")
    } else if text.iter().take(4).any(|byte| *byte == 0) {
        (ErrorKind::Syntax, "the text has NUL bytes: if it is UTF-16, save it as UTF-8")
    } else {
        return Ok(());
    };
    Err(Error::new(kind, message))
}
