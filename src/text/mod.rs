//! Assembly text, spelt as `spirv-dis` prints it and `spirv-as` reads it.
//!
//! Both directions work on words and build no graph, so they handle modules too damaged to load.
//!
//! ```
//! use spvgen::text::{self, Disassembler};
//!
//! let words = text::assemble("%f32 = OpTypeFloat 32  %half = OpConstant %f32 0x1p-1")?;
//! let listing = Disassembler::new().header(false).indent(false).disassemble(&words)?;
//! assert_eq!(listing, "%float = OpTypeFloat 32\n%float_0_5 = OpConstant %float 0.5\n");
//! # Ok::<(), spvgen::Error>(())
//! ```

mod assemble;
mod diagnostic;
mod disassemble;
mod encode;
mod facts;
mod float;
mod generators;
mod hidden_ids;
mod id_map;
mod lex;
mod microscaling;
mod names;
mod nesting;
mod number;
mod numbering;
mod print;
mod readable;

pub use assemble::Assembler;
pub use disassemble::{Disassembler, UnknownWords};

use crate::error::Result;

/// The words of the module that `text` spells. [`Assembler`] has the options.
pub fn assemble(text: &str) -> Result<Vec<u32>> {
    Assembler::new().assemble(text)
}

/// The text of a module, with a header and friendly names. [`Disassembler`] has the options.
pub fn disassemble(words: &[u32]) -> Result<String> {
    Disassembler::new().disassemble(words)
}
