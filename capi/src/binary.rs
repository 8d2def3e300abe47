//! Reading and writing

use crate::argument::opcode;
use crate::boundary::{New, create, flag_test};
use crate::memory::{owned_array, owned_string};
use crate::module::{ModuleObject, owned_module, read};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::text::{Assembler, Disassembler};
use spvgen::{Module, Target};
use std::ffi::{c_char, c_void};

/// Flags of `spvgen_assemble`.
#[repr(C)]
pub enum AssembleFlag {
    /// Gives `%7` the id 7.
    AssemblePreserveNumericIds = 1,
}

/// Flags of `spvgen_disassemble`.
#[repr(C)]
pub enum DisassembleFlag {
    /// Prints ids as numbers, not as friendly names.
    DisassembleRawIds = 1,
    /// Leaves out the header comments.
    DisassembleNoHeader = 2,
    /// Starts every line in the first column.
    DisassembleNoIndent = 4,
    /// Ends each line with the instruction's byte offset.
    DisassembleOffsets = 8,
    /// Adds headings, and comments that give each id's decorations.
    DisassembleComments = 16,
    /// Indents blocks as deep as their constructs nest.
    DisassembleNestedIndent = 32,
    /// Colours the text with ANSI codes.
    DisassembleColor = 64,
}

/// Reads a binary of `size` bytes, in either byte order and at any alignment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvgen_module_read(
    data: *const c_void,
    size: usize,
    out: New<ModuleObject>,
) -> Status {
    // SAFETY: C promises that `data` is null, or `size` bytes that last for the call.
    let bytes = unsafe { Array::at(data.cast::<u8>(), size) };
    create(out, || Module::from_bytes(bytes.get()?).map(owned_module))
}

/// Reads assembly text.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_module_parse(text: Text, out: New<ModuleObject>) -> Status {
    create(out, || Module::from_text(text.get()?).map(owned_module))
}

/// The binary, in native byte order. What was read and not edited comes back word for word.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_module_write(
    module: Option<&ModuleObject>,
    out: New<Array<u32>>,
) -> Status {
    create(out, || read(module)?.to_words().map(owned_array))
}

/// The module as assembly text, even while it is unfinished.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_module_print(
    module: Option<&ModuleObject>,
    out: New<Array<c_char>>,
) -> Status {
    create(out, || Ok(owned_string(read(module)?.to_string())))
}

/// Text to words, without building a module. The version is that of `target`, or for "" the text's.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_assemble(
    text: Text,
    target: Text,
    flags: u32,
    out: New<Array<u32>>,
) -> Status {
    create(out, || {
        let preserve = AssembleFlag::AssemblePreserveNumericIds as u32;
        let assembler =
            Assembler::new().preserve_numeric_ids(flag_test(flags, preserve)?(preserve));
        let assembler = match target.get()? {
            "" => assembler,
            name => assembler.version(name.parse::<Target>()?.version()),
        };
        assembler.assemble(text.get()?).map(owned_array)
    })
}

/// A binary of `size` bytes to text, without building a module, so it need not be a valid one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvgen_disassemble(
    data: *const c_void,
    size: usize,
    flags: u32,
    out: New<Array<c_char>>,
) -> Status {
    use DisassembleFlag::*;
    // SAFETY: C promises that `data` is null, or `size` bytes that last for the call.
    let bytes = unsafe { Array::at(data.cast::<u8>(), size) };
    create(out, || {
        let has = flag_test(flags, DisassembleColor as u32)?;
        let mut text = Vec::new();
        Disassembler::new()
            .raw_ids(has(DisassembleRawIds as u32))
            .header(!has(DisassembleNoHeader as u32))
            .indent(!has(DisassembleNoIndent as u32))
            .offsets(has(DisassembleOffsets as u32))
            .comments(has(DisassembleComments as u32))
            .nested_indent(has(DisassembleNestedIndent as u32))
            .color(has(DisassembleColor as u32))
            .write_bytes(bytes.get()?, &mut text)?;
        Ok(owned_string(text))
    })
}

/// The name of an opcode, such as "OpFAdd".
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_op_name(op: u32, out: New<Array<c_char>>) -> Status {
    create(out, || Ok(owned_string(opcode(op)?.to_string())))
}
