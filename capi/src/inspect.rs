//! Asking about an instruction

use crate::argument::{Argument, ArgumentKind};
use crate::boundary::{New, Out, create, give};
use crate::handle::{Handle, as_type};
use crate::memory::{Backing, owned_array, owned_string};
use crate::module::{ModuleObject, read};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::ir::{Constant, TypeKind};
use spvgen::semantics::Layouts;
use spvgen::{ErrorKind, Operand};
use std::ffi::c_char;

/// The bits of `spvgen_inst_traits`.
#[repr(C)]
pub enum Trait {
    IsType = 1,
    /// A constant that specialisation cannot change.
    IsConstant = 2,
    IsSpecConstant = 4,
    /// Among the types, constants and global variables.
    IsGlobal = 8,
    IsTerminator = 16,
    /// It has a user, as `SPVGEN_EACH_USER` counts them.
    IsUsed = 32,
    /// It has no effect, and depends only on its operands.
    IsPure = 64,
    /// It may run where it did not before.
    IsSpeculatable = 128,
    MayRead = 256,
    MayWrite = 512,
    /// It is a derivative, a barrier or the like.
    DependsOnInvocations = 1024,
}

/// What a type's operands say. A field that does not apply is zero.
#[repr(C)]
pub struct TypeInfo {
    op: u32,
    /// The bits of a number, or of a vector's component.
    width: u32,
    /// How many members, elements, columns or components it has, if that is fixed.
    count: u32,
    /// Where a pointer points.
    storage_class: u32,
    /// Whether it is a signed integer, or a vector of them.
    is_signed: bool,
}

/// A place in a source file.
#[repr(C)]
pub struct SourceLocation {
    /// "" if the place is unknown.
    file: Text,
    line: u32,
    column: u32,
}

/// The opcode.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_op(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: Out<u32>,
) -> Status {
    give(out, || Ok(inst.view(read(module)?)?.op().0))
}

/// The result id, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_id(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: Out<u32>,
) -> Status {
    give(out, || Ok(inst.view(read(module)?)?.id().unwrap_or(0)))
}

/// A mask of `spvgen_trait`s.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_traits(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: Out<u32>,
) -> Status {
    give(out, || {
        let view = inst.view(read(module)?)?;
        let (op, effects) = (view.op(), view.effects());
        let traits = [
            (Trait::IsType, op.is_type()),
            (Trait::IsConstant, op.is_constant()),
            (Trait::IsSpecConstant, op.is_spec_constant()),
            (Trait::IsGlobal, view.is_global()),
            (Trait::IsTerminator, op.is_terminator()),
            (Trait::IsUsed, view.is_used()),
            (Trait::IsPure, effects.is_pure()),
            (Trait::IsSpeculatable, view.is_speculatable()),
            (Trait::MayRead, effects.reads()),
            (Trait::MayWrite, effects.writes()),
            (Trait::DependsOnInvocations, effects.depends_on_invocations()),
        ];
        Ok(traits.into_iter().filter_map(|(bit, holds)| holds.then_some(bit as u32)).sum::<u32>())
    })
}

/// How many operands follow the result type and id. A string or a wide number is one.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_operand_count(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: Out<usize>,
) -> Status {
    give(out, || Ok(inst.view(read(module)?)?.operand_count()))
}

/// An operand, of the kind `INST`, `U32` or `U64`. It is `NONE` past the last, for a string, and for
/// a number of more than 64 bits.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_operand(
    module: Option<&ModuleObject>,
    inst: Handle,
    index: usize,
    out: Out<Argument>,
) -> Status {
    give(out, || Ok(argument_of(inst.view(read(module)?)?.operand(index))))
}

pub fn argument_of(operand: Option<Operand>) -> Argument {
    match operand {
        Some(Operand::Id(inst)) => Argument::value(inst.into()),
        Some(Operand::Literal(word) | Operand::Opaque(word)) => {
            Argument::number(ArgumentKind::ArgU32, word.into())
        }
        Some(Operand::Literal64(bits)) => Argument::number(ArgumentKind::ArgU64, bits),
        _ => Argument::number(ArgumentKind::ArgNone, 0),
    }
}

/// An operand that is a string, with U+FFFD for bytes that are not UTF-8.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_string(
    module: Option<&ModuleObject>,
    inst: Handle,
    index: usize,
    out: New<Array<c_char>>,
) -> Status {
    create(out, || {
        let view = inst.view(read(module)?)?;
        let absent = || view.error(ErrorKind::Type, format!("operand {index} is not a string"));
        view.string(index).map(owned_string).ok_or_else(absent)
    })
}

/// The instruction's binary form, with the ids that the module now has.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_write(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: New<Array<u32>>,
) -> Status {
    create(out, || Ok(owned_array(inst.view(read(module)?)?.to_words())))
}

/// The instruction as a line of assembly.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_print(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: New<Array<c_char>>,
) -> Status {
    create(out, || Ok(owned_string(inst.view(read(module)?)?.to_string())))
}

/// The place in the source that it came from.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_location(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: New<SourceLocation>,
) -> Status {
    create(out, || {
        let found = inst.view(read(module)?)?.source_location();
        let (file, line, column) =
            found.map(|own| (own.file, own.line, own.column)).unwrap_or_default();
        let mut backing = Backing::default();
        let file = backing.text(&file);
        Ok(backing.own(SourceLocation { file, line, column }))
    })
}

/// Which `GLSL.std.450` instruction it is, or 0. The arguments of one start at operand 2.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_glsl_op(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: Out<u32>,
) -> Status {
    give(out, || Ok(inst.view(read(module)?)?.glsl_op().map_or(0, |op| op.0)))
}

/// The value of a scalar constant, of the kind `BOOL`, `I64`, `U64` or `F64`. Otherwise `NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_constant(
    module: Option<&ModuleObject>,
    inst: Handle,
    out: Out<Argument>,
) -> Status {
    give(out, || {
        let (kind, bits) = match inst.view(read(module)?)?.constant() {
            Some(Constant::Bool(value)) => (ArgumentKind::ArgBool, value.into()),
            Some(Constant::Int(value)) => (ArgumentKind::ArgI64, value as u64),
            Some(Constant::Uint(value)) => (ArgumentKind::ArgU64, value),
            Some(Constant::Float(value)) => (ArgumentKind::ArgF64, value.to_bits()),
            _ => (ArgumentKind::ArgNone, 0),
        };
        Ok(Argument::number(kind, bits))
    })
}

/// Whether it is this integer constant, or a vector of it.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_equals_int(
    module: Option<&ModuleObject>,
    inst: Handle,
    value: i64,
    out: Out<bool>,
) -> Status {
    give(out, || Ok(inst.view(read(module)?)?.equals_int(value)))
}

/// Whether it is this float constant, or a vector of it. The two zeros differ.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inst_equals_float(
    module: Option<&ModuleObject>,
    inst: Handle,
    value: f64,
    out: Out<bool>,
) -> Status {
    give(out, || Ok(inst.view(read(module)?)?.equals_float(value)))
}

/// What a type's operands say.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_describe(
    module: Option<&ModuleObject>,
    r#type: Handle,
    out: Out<TypeInfo>,
) -> Status {
    give(out, || {
        let ty = as_type(r#type.view(read(module)?)?)?;
        Ok(TypeInfo {
            op: ty.op().0.into(),
            width: ty.scalar().width().unwrap_or(0),
            count: ty.member_count().unwrap_or(0),
            storage_class: ty.storage_class().map_or(0, |class| class.0),
            is_signed: matches!(ty.scalar().kind(), TypeKind::Int { signed: true, .. }),
        })
    })
}

/// The type of a struct's member, or of any element, column or component; otherwise none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_member(
    module: Option<&ModuleObject>,
    r#type: Handle,
    index: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || Ok(Handle::or_none(as_type(r#type.view(read(module)?)?)?.member(index))))
}

/// The bytes that a type takes by its offsets and strides. A runtime array counts as empty.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_size(
    module: Option<&ModuleObject>,
    r#type: Handle,
    out: Out<u64>,
) -> Status {
    give(out, || Ok(Layouts::as_declared().of(as_type(r#type.view(read(module)?)?)?)?.size))
}
