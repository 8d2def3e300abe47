//! What is refused although its types fit: misuse that one instruction shows.
//!
//! What a device feature can allow, such as an offset on any sample, is not refused.

mod images;
mod memory;
mod synchronisation;

use crate::error::{Error, ErrorKind, Result};
use crate::grammar::InstructionInfo;
use crate::ir::{Module, View};
use crate::spv::{Environment, Op};

pub(crate) use synchronisation::has_workgroup_scope;

/// What is wrong, if anything is.
type Verdict = std::result::Result<(), &'static str>;

fn require(holds: bool, cause: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(cause) }
}

fn is_vulkan(module: &Module) -> bool {
    matches!(module.target().environment(), Environment::Vulkan(..))
}

/// Whether the operand is a constant, or is only declared and so may yet turn out to be one.
fn may_be_constant(value: View<'_>) -> bool {
    value.op().is_constant() || value.op().is_spec_constant() || !value.is_defined()
}

/// False where [`check`] has nothing to say, which is quick to know for most instructions.
#[inline]
pub(super) fn concerns(op: Op) -> bool {
    !(op.is_computation() || op == Op::Load || op == Op::ExtInst)
        || matches!(op, Op::Select | Op::ImageTexelPointer)
}

/// Refuses an instruction that no module for the target may have.
pub(super) fn check(view: View<'_>) -> Result<()> {
    let verdict = match view.op() {
        Op::Store | Op::CopyMemory => memory::write(view),
        Op::Select | Op::Phi => images::choice(view),
        Op::Variable => memory::variable(view),
        Op::TypeImage => images::declaration(view),
        Op::ImageTexelPointer => images::texel_pointer(view),
        op if op.reads_texels() || op == Op::ImageWrite => images::access(view),
        op if op.is_atomic() => memory::atomic(view).and_then(|()| synchronisation::check(view)),
        op if synchronises(op) => synchronisation::check(view),
        _ => Ok(()),
    };
    verdict.map_err(|cause| Error::new(ErrorKind::Invalid, format!("{}: {cause}", view.op())))
}

#[inline]
fn synchronises(op: Op) -> bool {
    matches!(op, Op::ControlBarrier | Op::MemoryBarrier) || op.is_subgroup_exchange()
}

/// The operands of a kind, such as `IdScope`, each with its name in the grammar.
fn operands_of<'m>(
    view: View<'m>,
    kind: &'static str,
) -> impl Iterator<Item = (&'static str, View<'m>)> {
    let inputs = view.op().info().map_or(&[][..], InstructionInfo::inputs).iter().enumerate();
    let inputs = inputs.filter(move |(_, operand)| operand.kind().name() == kind);
    inputs.filter_map(move |(at, operand)| Some((operand.name(), view.arg(at)?)))
}
