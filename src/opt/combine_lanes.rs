//! Computes a vector whole where its components were computed one by one, each in the same way.
//!
//! No component's arithmetic changes. `simplify` tidies the constructs that this leaves.

use super::Options;
use super::variables::has_one_use;
use smallvec::SmallVec;
use spvgen::pass::{Changed, Context, Since};
use spvgen::spv::GlslOp;
use spvgen::{Inst, Module, Op, Operand, Place, Result, View};

type Lanes<'m> = SmallVec<[View<'m>; 4]>;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut work = cx.vec();
    cx.each_function_since(|module, function, since| {
        if since == Since::OwnEdits {
            return Ok(());
        }
        let is_candidate = |own: &View| {
            own.op() == Op::CompositeConstruct && own.arg(0).and_then(first_input).is_some()
        };
        work.extend(module.view(function).insts().filter(is_candidate).map(View::inst));
        while let Some(construct) = work.pop() {
            if is_worth_combining(module.view(construct)) {
                work.extend(combine(module, construct)?);
            }
        }
        Ok(())
    })
}

/// The operand at which its inputs begin, if it does the same to each component of vectors.
fn first_input(inst: View<'_>) -> Option<usize> {
    use GlslOp as G;
    match inst.op() {
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FNegate => Some(0),
        Op::IAdd | Op::ISub | Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor => Some(0),
        _ => match inst.glsl_op()? {
            G::FAbs | G::Floor | G::Ceil | G::Fract | G::Sqrt | G::Pow | G::Exp | G::Exp2 => {
                Some(2)
            }
            G::FMin | G::FMax | G::FClamp | G::FMix | G::Fma => Some(2),
            _ => None,
        },
    }
}

/// For each input of the operation, its value in each component. `None` unless these are one
/// operation in the block of `user`, on values of their own type, and needed nowhere else.
fn inputs<'m>(lanes: &[View<'m>], user: View<'m>) -> Option<SmallVec<[Lanes<'m>; 3]>> {
    let (first, start) = (*lanes.first()?, first_input(lanes[0])?);
    let is_alike = |lane: &View| {
        (lane.op(), lane.glsl_op(), lane.operand_count())
            == (first.op(), first.glsl_op(), first.operand_count())
            && lane.block() == user.block()
            && has_one_use(*lane)
            && lane.decorations().next().is_none()
    };
    let input = |at: usize| {
        lanes.iter().map(|lane| lane.arg(at).filter(|own| own.ty() == lane.ty())).collect()
    };
    lanes.iter().all(is_alike).then(|| (start..first.operand_count()).map(input).collect())?
}

/// Whether these components need no instruction to become a vector.
fn is_whole(lanes: &[View<'_>]) -> bool {
    let source = lanes[0].arg(0).filter(|own| {
        own.ty().is_some_and(|ty| ty.op() == Op::TypeVector && ty.lanes() as usize == lanes.len())
    });
    let is_in_place = |(lane, at): (&View, u32)| {
        lane.op() == Op::CompositeExtract && lane.arg(0) == source && lane.literal(1) == Some(at)
    };
    lanes.iter().all(|lane| lane.op().is_constant()) || lanes.iter().zip(0..).all(is_in_place)
}

fn is_worth_combining(construct: View<'_>) -> bool {
    let count = construct.operand_count();
    let is_of_scalars = construct.ty().is_some_and(|ty| {
        ty.op() == Op::TypeVector
            && ty.lanes() as usize == count
            && count <= 4
            && construct.args().all(|lane| lane.ty() == Some(ty.scalar()))
    });
    if !is_of_scalars || construct.decorations().next().is_some() {
        return false;
    }
    let lanes: Lanes = construct.args().collect();
    let Some(all) = inputs(&lanes, construct) else { return false };
    let is_factor = |own: &Lanes| lanes[0].op() == Op::FMul && own.iter().all(|it| *it == own[0]);
    let is_free = |own: &&Lanes| is_whole(own) || is_factor(own);
    // Each of the others costs a construct, which may in turn be combined.
    let gathered = all.len() - all.iter().filter(is_free).count();
    gathered < count
        || (gathered == count && all.iter().any(|own| inputs(own, construct).is_some()))
}

/// Returns the constructs of the inputs.
fn combine(module: &mut Module, construct: Inst) -> Result<SmallVec<[Inst; 3]>> {
    let view = module.view(construct);
    let lanes: SmallVec<[Inst; 4]> = view.args().map(View::inst).collect();
    let (first, ty) = (module.view(lanes[0]), view.type_handle());
    let (op, start) = (first.op(), first_input(first).unwrap_or(0));
    let mut operands: SmallVec<[Operand; 5]> = first.operands().collect();
    let mut made = SmallVec::new();
    for at in start..operands.len() {
        let parts = lanes.iter().filter_map(|lane| module.view(*lane).operand(at));
        let parts: SmallVec<[Operand; 4]> = parts.collect();
        let vector = module.insert(Place::Before(construct), Op::CompositeConstruct, ty, &parts)?;
        operands[at] = vector.into();
        made.push(vector);
    }
    module.redefine(construct, op, ty, &operands)?;
    lanes.into_iter().try_for_each(|lane| module.erase(lane)).map(|()| made)
}
