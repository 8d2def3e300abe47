//! The five words that open a module, and telling a module from other files.

use crate::error::{Error, ErrorKind, ErrorSite, Result};
use crate::spv::Version;

pub(crate) const MAGIC: u32 = 0x0723_0203;
pub(crate) const HEADER_WORDS: usize = 5;
/// The largest module that is read: 1 GiB.
pub(crate) const MAX_WORDS: usize = 1 << 28;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub(crate) version: Version,
    pub(crate) generator: u32,
    pub(crate) bound: u32,
    pub(crate) schema: u32,
}

impl Header {
    /// Reads the header of a module in native byte order.
    pub(crate) fn parse(words: &[u32]) -> Result<Header> {
        check_size(words.len())?;
        match *words {
            [MAGIC, version, generator, bound, schema, ..] => {
                Ok(Header { version: Version(version), generator, bound, schema })
            }
            [MAGIC, ..] => Err(truncated(words.len(), "it ends inside the five-word header")),
            _ => {
                let start: Vec<u8> = words.iter().take(256).flat_map(|w| w.to_le_bytes()).collect();
                Err(not_spirv(&start))
            }
        }
    }

    pub(crate) fn words(&self) -> [u32; HEADER_WORDS] {
        [MAGIC, self.version.0, self.generator, self.bound, self.schema]
    }
}

/// The words of a module stored in either byte order.
pub(crate) fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>> {
    let (words, rest) = bytes.as_chunks::<4>();
    let first = words.first().map(|word| u32::from_le_bytes(*word));
    if first != Some(MAGIC) && first != Some(MAGIC.swap_bytes()) {
        return Err(not_spirv(bytes));
    }
    check_size(words.len())?;
    if !rest.is_empty() {
        let cause = format!("its {} bytes are not a whole number of words", bytes.len());
        return Err(truncated(words.len(), &cause));
    }
    Ok(match first {
        Some(MAGIC) => words.iter().map(|word| u32::from_le_bytes(*word)).collect(),
        _ => words.iter().map(|word| u32::from_be_bytes(*word)).collect(),
    })
}

fn check_size(words: usize) -> Result<()> {
    if words > MAX_WORDS {
        return Err(Error::new(ErrorKind::Limit, "the module is over the limit of 1 GiB"));
    }
    Ok(())
}

fn truncated(offset: usize, cause: &str) -> Error {
    Error::new(ErrorKind::Malformed, format!("word {offset}: the module is truncated: {cause}"))
        .at(ErrorSite::Word(offset))
}

/// Says what a file without the magic number seems to be.
fn not_spirv(bytes: &[u8]) -> Error {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).replace('\0', "");
    let mentions = |marks: &[&str]| marks.iter().any(|mark| start.contains(mark));
    let message = if bytes.is_empty() {
        "the input is empty".into()
    } else if mentions(&["OpCapability", "OpMemoryModel", "; SPIR-V"]) {
        "this is SPIR-V assembly text, not a binary: assemble it first".into()
    } else if mentions(&["#version", "void main", "SV_Position", "SV_Target", "numthreads"]) {
        "this is GLSL or HLSL source, not SPIR-V: compile it first, with glslang for example".into()
    } else {
        let found: Vec<String> = bytes.iter().take(4).map(|byte| format!("{byte:02x}")).collect();
        format!(
            "not a SPIR-V binary: it starts with the bytes {}, not the magic number 03 02 23 07",
            found.join(" ")
        )
    };
    Error::new(ErrorKind::NotSpirv, message)
}
