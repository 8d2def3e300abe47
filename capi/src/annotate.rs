//! Names and decorations

use crate::argument::{Argument, ArgumentKind};
use crate::boundary::{New, Out, attempt, create, give};
use crate::handle::Handle;
use crate::inspect::argument_of;
use crate::memory::owned_string;
use crate::module::{ModuleObject, edit, read};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::spv::Decoration;
use std::ffi::c_char;

/// As a `member`, the type or value itself rather than a member of a struct.
pub const WHOLE: u32 = 0xFFFF_FFFF;

/// The name, or "".
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_get_name(
    module: Option<&ModuleObject>,
    inst: Handle,
    member: u32,
    out: New<Array<c_char>>,
) -> Status {
    create(out, || {
        let view = inst.view(read(module)?)?;
        let name = if member == WHOLE { view.name() } else { view.member_name(member) };
        Ok(owned_string(name.unwrap_or_default()))
    })
}

/// Sets or replaces a name. "" removes it.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_name(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    member: u32,
    name: Text,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        match (member, name.get()?) {
            (WHOLE, "") => module.remove_name(inst.inst()?),
            (WHOLE, name) => module.set_name(inst.inst()?, name),
            (_, "") => module.remove_member_name(inst.ty(module)?, member),
            (_, name) => module.set_member_name(inst.ty(module)?, member, name),
        }
    })
}

/// `NONE` if it lacks the decoration. Otherwise the first operand, such as a binding, or a true
/// `BOOL` if there is none or it is a string.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_get_decoration(
    module: Option<&ModuleObject>,
    inst: Handle,
    member: u32,
    decoration: u32,
    out: Out<Argument>,
) -> Status {
    give(out, || {
        let (view, kind) = (inst.view(read(module)?)?, Decoration(decoration));
        let found = if member == WHOLE {
            view.decoration(kind)
        } else {
            view.member_decoration(member, kind)
        };
        Ok(match found.map(|own| own.operands().next()) {
            Some(None | Some(spvgen::Operand::String(_))) => {
                Argument::number(ArgumentKind::ArgBool, 1)
            }
            first => argument_of(first.flatten()),
        })
    })
}

/// Sets a decoration, replacing any of the same kind. On a type, it affects all its users.
/// Each number becomes one word, and must fit.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_decorate(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    member: u32,
    decoration: u32,
    operands: Array<Argument>,
) -> Status {
    attempt(|| {
        let (module, kind, operands) =
            (edit(module)?, Decoration(decoration), operands.map(Argument::narrow_operand)?);
        match member {
            WHOLE => module.decorate(inst.inst()?, kind, &operands),
            _ => module.decorate_member(inst.ty(module)?, member, kind, &operands),
        }
    })
}

/// Removes a decoration, if it is there.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_remove_decoration(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    member: u32,
    decoration: u32,
) -> Status {
    attempt(|| {
        let (module, kind) = (edit(module)?, Decoration(decoration));
        match member {
            WHOLE => module.remove_decoration(inst.inst()?, kind),
            _ => module.remove_member_decoration(inst.ty(module)?, member, kind),
        }
    })
}

/// Adds every decoration of `from` and its members to `to`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_copy_decorations(
    module: Option<&mut ModuleObject>,
    from: Handle,
    to: Handle,
) -> Status {
    attempt(|| edit(module)?.copy_decorations(from.inst()?, to.inst()?))
}
