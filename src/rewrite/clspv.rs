//! The reflection that clspv leaves in a module, which repeats names, sets and bindings.

use super::clashes::{Address, Move};
use crate::error::{ErrorKind, Result};
use crate::grammar::InstructionInfo;
use crate::ir::{Inst, Module, View};
use crate::spv::{Op, Section};
use rustc_hash::FxHashMap;

/// An extended instruction's own operands follow its set and its number.
const FIRST_ARGUMENT: usize = 2;

fn is_reflection(set: View<'_>) -> bool {
    set.op() == Op::ExtInstImport
        && set.string(0).is_some_and(|name| name.starts_with("NonSemantic.ClspvReflection."))
}

/// The records that name `used`, each with its entry in the grammar.
fn records(used: View<'_>) -> impl Iterator<Item = (View<'_>, &'static InstructionInfo)> {
    let users = used.users().filter(|user| user.arg(0).is_some_and(is_reflection));
    users.filter_map(|user| Some((user, user.ext_inst_set()?.instruction(user.literal(1)?)?)))
}

fn operand_named(info: &InstructionInfo, name: &str) -> Option<usize> {
    Some(FIRST_ARGUMENT + info.operands.iter().position(|operand| operand.name == name)?)
}

/// The operands that give this name to the kernel `function`.
pub(super) fn kernel_names(function: View<'_>, name: &str) -> Vec<(Inst, usize)> {
    let names = records(function).filter_map(|(record, info)| {
        let (kernel, at) = (operand_named(info, "Kernel")?, operand_named(info, "Name")?);
        let is_it = record.arg(kernel)? == function && record.arg(at)?.string_is(0, name);
        is_it.then(|| (record.inst(), at))
    });
    names.collect()
}

/// An operand of a record, and the number that it must hold.
pub(super) struct Renumbering {
    record: Inst,
    operand: usize,
    number: u32,
}

/// Has each record follow the variables at its binding. `remap` moves one that has no variable,
/// such as that of an argument which the kernel does not use.
pub(super) fn follow_moves(
    module: &Module,
    moves: &[Move<'_>],
    mut remap: impl FnMut(View<'_>, u32, u32) -> Address,
) -> Result<Vec<Renumbering>> {
    let mut destinations: FxHashMap<Address, Option<Address>> = FxHashMap::default();
    for own in moves {
        destinations.entry(own.from).or_insert(Some(own.to)).take_if(|to| *to != own.to);
    }
    let mut edits = Vec::new();
    let sets = module.section(Section::Imports).filter(|set| is_reflection(*set));
    for (record, info) in sets.flat_map(records) {
        let operands = ["DescriptorSet", "Binding"].map(|name| operand_named(info, name));
        let [Some(set), Some(binding)] = operands else { continue };
        let number = |at| u32::try_from(record.arg(at)?.constant_bits()?).ok();
        let Some(from) = number(set).zip(number(binding)) else { continue };
        let to = destinations.get(&from).copied();
        let Some(to) = to.unwrap_or_else(|| Some(remap(record, from.0, from.1))) else {
            let cause =
                "the variables at its binding go to different places, and it can name only one";
            return record.refuse(ErrorKind::Edit, cause);
        };
        for (operand, old, number) in [(set, from.0, to.0), (binding, from.1, to.1)] {
            edits.extend((old != number).then(|| Renumbering {
                record: record.inst(),
                operand,
                number,
            }));
        }
    }
    Ok(edits)
}

impl Renumbering {
    pub(super) fn apply(&self, module: &mut Module) -> Result<()> {
        let uint = module.int_type(32, false)?;
        let constant = module.constant_from_bits(uint, self.number.into())?;
        module.set_operand(self.record, self.operand, constant)
    }
}
