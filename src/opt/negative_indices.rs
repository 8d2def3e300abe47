//! Keeps access chains valid when an index turns out to be a negative constant.
//!
//! Such an access is out of bounds, usually behind a test that keeps it from running. The validator
//! refuses it all the same, so the index becomes the unsigned constant with the same bits.

use spvgen::ir::{Constant, Use};
use spvgen::{Inst, Module, Op, Result, Section};

fn is_index(found: Use<'_>) -> bool {
    // The element of a pointer access chain may be negative.
    let first = match found.user().op() {
        Op::AccessChain | Op::InBoundsAccessChain => 1,
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => 3,
        op if op.is_access_chain() => 2,
        _ => return false,
    };
    found.operand() >= Some(first)
}

pub fn mend(module: &mut Module) -> Result<()> {
    let constants = module.section(Section::Globals).filter(|inst| inst.op() == Op::Constant);
    let negative = constants.filter_map(|constant| match constant.constant()? {
        Constant::Int(value @ ..0) if constant.uses().any(is_index) => {
            Some((constant.inst(), constant.ty()?.width()?, value))
        }
        _ => None,
    });
    for (constant, width, value) in negative.collect::<Vec<(Inst, u32, i64)>>() {
        let unsigned = module.int_type(width, false)?;
        let twin = module.constant_from_bits(unsigned, value as u64)?;
        module.replace_uses_where(constant, twin, is_index)?;
    }
    Ok(())
}
