//! The optional operands that a mask, such as the memory or image operands, brings with it.

use spvgen::spv::{Enumerant, ImageOperands, MemoryAccess};
use spvgen::{Inst, Module, Operand, Result, View, grammar};

/// A mask whose bits have parameters.
pub trait Mask: Enumerant {
    /// Its name in the grammar.
    const KIND: &'static str;
}

impl Mask for ImageOperands {
    const KIND: &'static str = "ImageOperands";
}

impl Mask for MemoryAccess {
    const KIND: &'static str = "MemoryAccess";
}

/// The index and value of an instruction's first mask of this kind.
pub fn find<M: Mask>(inst: View<'_>) -> Option<(usize, M)> {
    let is_mask =
        |kind: &Option<&grammar::OperandKind>| kind.is_some_and(|it| it.name() == M::KIND);
    let at = inst.operand_kinds().iter().position(is_mask)?;
    Some((at, inst.enumerant(at)?))
}

/// Where the parameters of one bit stand, or would: after those of the lower bits.
fn parameter_index<M: Mask>((at, mask): (usize, M), bit: M) -> usize {
    let kind = grammar::operand_kind(M::KIND);
    let lower = (0..bit.word().trailing_zeros()).map(|place| mask.word() & 1 << place);
    let known = lower.filter_map(|own| kind?.enumerant(own));
    at + 1 + known.map(|own| own.parameters().len()).sum::<usize>()
}

/// The first parameter of a bit, if that is set.
pub fn parameter<M: Mask>(inst: View<'_>, bit: M) -> Option<View<'_>> {
    let mask = find::<M>(inst).filter(|(_, mask)| mask.word() & bit.word() != 0)?;
    inst.arg(parameter_index(mask, bit))
}

/// Sets one bit, unless it is set. A mask that is missing goes at the end.
pub fn set<M: Mask>(
    module: &mut Module,
    inst: Inst,
    bit: M,
    parameter: Option<Inst>,
) -> Result<()> {
    let view = module.view(inst);
    let (at, mask) = find::<M>(view).unwrap_or((view.operand_count(), M::from_word(0)));
    if mask.word() & bit.word() != 0 {
        return Ok(());
    }
    let mut operands: Vec<Operand> = view.operands().collect();
    operands.resize(operands.len().max(at + 1), Operand::Literal(0));
    operands[at] = Operand::Literal(mask.word() | bit.word());
    let place = parameter_index((at, mask), bit).min(operands.len());
    operands.splice(place..place, parameter.map(Operand::Id));
    module.set_operands(inst, &operands)
}

/// Makes an `Offset` that is a constant a `ConstOffset`, which needs no feature.
pub fn fix_offset(module: &mut Module, inst: Inst) -> Result<()> {
    use ImageOperands as I;
    let view = module.view(inst);
    let offsets = I::Offset | I::ConstOffset;
    if view.literals().next().is_none_or(|mask| I(mask) & offsets != I::Offset) {
        return Ok(());
    }
    let is_constant = parameter(view, I::Offset).is_some_and(|offset| offset.op().is_constant());
    match find::<I>(view).filter(|_| is_constant) {
        // The two bits are neighbours, so the parameter keeps its place.
        Some((at, mask)) => module.set_operand(inst, at, mask.without(I::Offset) | I::ConstOffset),
        None => Ok(()),
    }
}
