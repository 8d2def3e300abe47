//! Debug information that names a later instruction must say so with its opcode.

use super::super::Options;
use spvgen::pass::{Changed, Context};
use spvgen::{Op, Result, Section, View};

const EXTENSION: &str = "SPV_KHR_relaxed_extended_instruction";

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let is_described = |own: &View| own.op().is_ext_inst() && own.is_non_semantic();
    if !module.section(Section::Globals).any(|own| is_described(&own)) {
        return Ok(Changed::No);
    }
    // This puts the globals in the order in which they will be written.
    module.assign_ids()?;
    let opcode = |inst: View| {
        let looks_ahead = inst.args().any(|own| own.id() >= inst.id());
        let op = if looks_ahead { Op::ExtInstWithForwardRefsKHR } else { Op::ExtInst };
        (op != inst.op()).then(|| (inst.inst(), op))
    };
    let edits =
        Vec::from_iter(module.section(Section::Globals).filter(is_described).filter_map(opcode));
    for &(inst, op) in &edits {
        module.set_op(inst, op)?;
        if op != Op::ExtInst {
            module.add_extension(EXTENSION)?;
        }
    }
    Ok((!edits.is_empty()).into())
}
