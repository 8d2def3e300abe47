//! Editing instructions

use crate::argument::{Argument, opcode};
use crate::boundary::{Out, attempt, choice, offer};
use crate::handle::Handle;
use crate::module::{ModuleObject, edit};
use crate::pointers::Array;
use crate::status::Status;
use spvgen::{Module, Operand, Place, Result, Section};
use strum::FromRepr;

/// Where an instruction goes, relative to an anchor.
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum PlaceKind {
    /// Directly before an instruction.
    Before,
    /// Directly after an instruction.
    After,
    /// First in a block, where phis and variables go.
    StartOf,
    /// After a block's phis and variables.
    BodyOf,
    /// Before a block's merge instruction and terminator.
    BeforeExit,
    /// Last in a block.
    EndOf,
    /// Last among the globals, whatever the anchor. A builder there makes specialisation constants.
    AmongGlobals,
}

pub fn place_of(module: &Module, place: u32, anchor: Handle) -> Result<Place> {
    Ok(match choice(PlaceKind::from_repr, place, "spvgen_place")? {
        PlaceKind::Before => Place::Before(anchor.live(module)?),
        PlaceKind::After => Place::After(anchor.live(module)?),
        PlaceKind::StartOf => Place::StartOf(anchor.block(module)?),
        PlaceKind::BodyOf => Place::BodyOf(anchor.block(module)?),
        PlaceKind::BeforeExit => Place::BeforeExit(anchor.block(module)?),
        PlaceKind::EndOf => Place::EndOf(anchor.block(module)?),
        PlaceKind::AmongGlobals => Place::Section(Section::Globals),
    })
}

/// Makes every use of `old` a use of `value`, and erases `old`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_replace(
    module: Option<&mut ModuleObject>,
    old: Handle,
    value: Handle,
) -> Status {
    attempt(|| edit(module)?.replace(old.inst()?, value.inst()?))
}

/// Makes every use of `old` a use of `value`, except in the instructions `kept`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_replace_uses(
    module: Option<&mut ModuleObject>,
    old: Handle,
    value: Handle,
    kept: Array<Handle>,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        let kept = kept.map(|own| own.live(module))?;
        module.replace_uses_except(old.inst()?, value.inst()?, &kept)
    })
}

/// Erases instructions, blocks or functions, which may use each other. Any other use refuses it.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_erase(module: Option<&mut ModuleObject>, insts: Array<Handle>) -> Status {
    attempt(|| edit(module)?.erase_all(&insts.map(|own| own.inst())?))
}

/// Replaces one operand. A number cannot replace an instruction, nor an instruction a number.
/// A number takes the width of the one that it replaces, and must fit; splicing can change a width.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_operand(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    index: usize,
    operand: Argument,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        let operand = match inst.view(module)?.operand(index) {
            Some(Operand::Literal(_)) => operand.narrow_operand(),
            Some(Operand::Literal64(_)) => operand.wide_operand(),
            _ => operand.operand(),
        };
        module.set_operand(inst.inst()?, index, operand?)
    })
}

/// Replaces `count` operands from `index` on with any number of others.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_splice_operands(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    index: usize,
    count: usize,
    operands: Array<Argument>,
) -> Status {
    attempt(|| {
        edit(module)?.splice_operands(
            inst.inst()?,
            index..index.saturating_add(count),
            &operands.operands()?,
        )
    })
}

/// Changes the opcode, and keeps the operands.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_op(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    op: u32,
) -> Status {
    attempt(|| edit(module)?.set_op(inst.inst()?, opcode(op)?))
}

/// Changes the result type.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_type(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    r#type: Handle,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        module.set_type(inst.inst()?, r#type.ty(module)?)
    })
}

/// Moves an instruction to a `spvgen_place`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_move(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    place: u32,
    anchor: Handle,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        module.move_to(inst.inst()?, place_of(module, place, anchor)?)
    })
}

/// Inserts an instruction exactly as given, without the builder's inference and checks. `type` may
/// be none, and `out` null.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_insert(
    module: Option<&mut ModuleObject>,
    place: u32,
    anchor: Handle,
    op: u32,
    r#type: Handle,
    operands: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let module = edit(module)?;
        let (place, ty) = (place_of(module, place, anchor)?, r#type.optional_type(module)?);
        module.insert(place, opcode(op)?, ty, &operands.operands()?)
    })
}
