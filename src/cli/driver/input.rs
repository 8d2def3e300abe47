//! One input file, as a binary or as text.

use super::terminal;
use spvgen::grammar::ExtInstSet;
use spvgen::text::Assembler;
use spvgen::{Error, ErrorKind, Module, ReadOptions, Result};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MAX_BYTES: u64 = 1 << 30;

/// What a file's name says that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Binary,
    Text,
}

impl Form {
    /// `.spvasm32` and `.spvasm64` are text too.
    pub(super) fn of(path: &Path) -> Option<Form> {
        match path.extension()?.to_ascii_lowercase().as_encoded_bytes() {
            b"spv" => Some(Form::Binary),
            extension if extension.starts_with(b"spvasm") => Some(Form::Text),
            _ => None,
        }
    }
}

pub struct Input<'a> {
    path: &'a Path,
    /// The content, or why it cannot be read. The work on the input decides how to report that.
    bytes: std::result::Result<Vec<u8>, String>,
    grammars: &'a [&'static ExtInstSet],
}

impl<'a> Input<'a> {
    pub(super) fn read(path: &'a Path, grammars: &'a [&'static ExtInstSet]) -> Input<'a> {
        let bytes =
            read_limited(path).map_err(|error| terminal::cannot("read it", error).to_string());
        Input { path, bytes, grammars }
    }

    pub(super) fn unreadable(path: &'a Path, cause: &str) -> Input<'a> {
        Input { path, bytes: Err(cause.into()), grammars: &[] }
    }

    fn bytes(&self) -> Result<&[u8]> {
        self.bytes.as_deref().map_err(|cause| Error::new(ErrorKind::Io, cause))
    }

    /// The name to show in messages.
    pub fn name(&self) -> String {
        name(self.path)
    }

    /// The sets that `--grammar` loaded.
    pub fn grammars(&self) -> impl Iterator<Item = &'static ExtInstSet> {
        self.grammars.iter().copied()
    }

    pub fn assembler(&self) -> Assembler {
        self.grammars().fold(Assembler::new(), Assembler::grammar)
    }

    pub fn read_options(&self) -> ReadOptions {
        self.grammars().fold(ReadOptions::new(), ReadOptions::grammar)
    }

    /// The module, from either form.
    pub fn module(&self) -> Result<Module> {
        self.read_options().read_bytes(&self.binary()?)
    }

    /// The content in UTF-8 if it has a byte-order mark, and otherwise as it is.
    pub fn text(&self) -> Result<Cow<'_, [u8]>> {
        let bytes = self.bytes()?;
        let Some((encoding, mark)) = encoding_rs::Encoding::for_bom(bytes) else {
            return Ok(Cow::Borrowed(bytes));
        };
        match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
            Some(text) => Ok(Cow::Owned(text.into_owned().into_bytes())),
            None => {
                let message =
                    format!("it is not the {} that its first bytes claim", encoding.name());
                Err(Error::new(ErrorKind::Syntax, message))
            }
        }
    }

    /// The module's bytes, assembled first if the input is text.
    pub fn binary(&self) -> Result<Cow<'_, [u8]>> {
        let bytes = self.bytes()?;
        if bytes.is_empty() || !self.is_text(bytes) {
            let spelt =
                (!has_magic(bytes)).then(|| super::hex::decode(&self.text().ok()?)).flatten();
            return spelt.map_or(Ok(Cow::Borrowed(bytes)), |own| own.map(Cow::Owned));
        }
        Ok(Cow::Owned(super::output::to_bytes(&self.assembler().assemble(self.text()?)?)))
    }

    /// The name decides. Standard input and other names are text if they hold the one instruction
    /// that every module has, spelt out.
    fn is_text(&self, bytes: &[u8]) -> bool {
        let spells_module =
            |text: Cow<[u8]>| String::from_utf8_lossy(&text).contains("OpMemoryModel");
        match Form::of(self.path) {
            Some(form) => form == Form::Text,
            None if has_magic(bytes) => false,
            None => self.text().is_ok_and(spells_module),
        }
    }
}

fn has_magic(bytes: &[u8]) -> bool {
    const MAGIC: u32 = spvgen::spirv::MAGIC_NUMBER;
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

pub(super) fn name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { terminal::path(path) }
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let within_limit = |size: u64| match size {
        ..=MAX_BYTES => Ok(size as usize),
        _ => Err(io::Error::other("it is over the limit of 1 GiB")),
    };
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().lock().take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.reserve(within_limit(file.metadata()?.len())?);
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    }
    within_limit(bytes.len() as u64)?;
    Ok(bytes)
}
