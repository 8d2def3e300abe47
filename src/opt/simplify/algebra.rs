//! Identities that hold for every operand. For floats that includes both zeros, infinities and NaN,
//! so there is no `x + 0`, no `x * 0`, no `x - x` and no regrouping.

use super::super::variables::has_one_use;
use super::Dominance;
use super::{Freedom, Rewrite, freedom};
use spvgen::ir::TypeView;
use spvgen::spv::{Capability, Decoration, GlslOp};
use spvgen::{Inst, Module, Op, Operand, Result, View};

/// The most components that `Module::constant_splat_from_bits` fills.
const MOST_SPLAT_LANES: u32 = 64;

pub(super) fn rule(
    inst: View<'_>,
    flushes_denormals: bool,
    dominance: &Dominance,
) -> Option<Rewrite> {
    let found = identity(inst, flushes_denormals, dominance)?;
    (!matches!(found, Rewrite::Splat(_)) || can_splat(inst.ty()?)).then_some(found)
}

/// False for cooperative matrices too, and for vectors whose length may be specialised.
fn can_splat(ty: TypeView<'_>) -> bool {
    ty.lanes() <= MOST_SPLAT_LANES
        && (ty.scalar().is_bool() || ty.scalar().width().is_some_and(|width| width <= 64))
}

/// Whether the module may round down, where `0 + -0` is `-0`, or give a function its own modes.
fn has_vendor_float_modes(module: &Module) -> bool {
    module.capabilities().any(|capability| {
        matches!(
            capability,
            Capability::RoundToInfinityINTEL
                | Capability::FloatingPointModeINTEL
                | Capability::FunctionFloatControlINTEL
        )
    })
}

fn identity(inst: View<'_>, flushes_denormals: bool, dominance: &Dominance) -> Option<Rewrite> {
    let has_usual_floats = |_: &Rewrite| !has_vendor_float_modes(inst.module());
    match inst.op() {
        Op::Phi => phi(inst, dominance),
        Op::Undef => Some(Rewrite::Undefined),
        Op::CopyObject => {
            // The copy is how a front end marks a value as non-uniform.
            let source = inst.arg(0).filter(|source| {
                !inst.has(Decoration::NonUniform) || source.has(Decoration::NonUniform)
            })?;
            Rewrite::same_as(inst, source)
        }
        Op::Select => select(inst, inst.views_of(Op::Select)?),
        Op::Bitcast => bitcast(inst, inst.arg(0)?),
        Op::Not | Op::SNegate | Op::LogicalNot => negation(inst, inst.arg(0)?),
        Op::FNegate if !flushes_denormals => negation(inst, inst.arg(0)?).filter(has_usual_floats),
        op @ (Op::FAdd
        | Op::FSub
        | Op::FMul
        | Op::FDiv
        | Op::VectorTimesScalar
        | Op::MatrixTimesScalar)
            if !flushes_denormals =>
        {
            let (a, b) = (inst.arg(0)?, inst.arg(1)?);
            let has_rule = |own: View| {
                own.is_global() || matches!(own.op(), Op::FNegate | Op::CompositeConstruct)
            };
            if !has_rule(a) && !has_rule(b) {
                return None;
            }
            float(inst, a, b)
                .or_else(|| matches!(op, Op::FAdd | Op::FMul).then(|| float(inst, b, a))?)
                .filter(has_usual_floats)
        }
        Op::ExtInst => extended(inst),
        op if op.is_binary_integer() => {
            let [a, b] = inst.views_of(op)?;
            integer(inst, a, b).or_else(|| op.is_commutative().then(|| integer(inst, b, a))?)
        }
        _ => None,
    }
}

/// The operands of `value`, if it is an `op` that a rule may look through.
fn inside<const N: usize>(value: View<'_>, op: Op) -> Option<[View<'_>; N]> {
    value.views_of(op).filter(|_| freedom(value) == Freedom::Rewrite)
}

fn phi(inst: View<'_>, dominance: &Dominance) -> Option<Rewrite> {
    let values = inst.incoming().map(|(value, _)| value).filter(|value| *value != inst);
    let mut defined = values.clone().filter(|value| value.op() != Op::Undef);
    let Some(only) = defined.next() else { return Some(Rewrite::Undefined) };
    let block = inst.block()?.handle();
    let is_available = only
        .block()
        .is_none_or(|home| home.handle() != block && dominance.dominates(home.handle(), block));
    (defined.all(|value| value == only) && is_available).then(|| Rewrite::same_as(inst, only))?
}

fn select(inst: View<'_>, [condition, yes, no]: [View<'_>; 3]) -> Option<Rewrite> {
    if let Some(bits) = condition.splat_bits() {
        return Rewrite::same_as(inst, if bits != 0 { yes } else { no });
    } else if yes == no || no.op() == Op::Undef {
        return Rewrite::same_as(inst, yes);
    } else if yes.op() == Op::Undef {
        return Rewrite::same_as(inst, no);
    } else if let Some([inverse]) = inside(condition, Op::LogicalNot) {
        return Rewrite::apply_op(Op::Select, [inverse, no, yes]);
    } else if let Some([_, inner, _]) =
        inside::<3>(yes, Op::Select).filter(|[same, ..]| *same == condition)
    {
        return Rewrite::apply_op(Op::Select, [condition, inner, no]);
    } else if let Some([.., inner]) =
        inside::<3>(no, Op::Select).filter(|[same, ..]| *same == condition)
    {
        return Rewrite::apply_op(Op::Select, [condition, yes, inner]);
    }
    // The other arm may be poison where it is not chosen, so only constants and the condition mix.
    match (yes.splat_bits(), no.splat_bits()) {
        _ if inst.ty() != condition.ty() => None,
        (Some(1), Some(0)) => Rewrite::same_as(inst, condition),
        (Some(0), Some(1)) => Rewrite::apply_op(Op::LogicalNot, [condition]),
        _ => None,
    }
}

fn bitcast(inst: View<'_>, source: View<'_>) -> Option<Rewrite> {
    let is_number = |value: View| value.ty().is_some_and(|ty| ty.scalar().width().is_some());
    Rewrite::same_as(inst, source).or_else(|| {
        let [origin] = inside(source, Op::Bitcast)
            .filter(|[origin]| is_number(*origin) && is_number(source) && is_number(inst))?;
        // Between vectors, the smaller number of components must divide the larger.
        let (from, to) = (origin.ty()?.lanes(), inst.ty()?.lanes());
        (from.max(to).checked_rem(from.min(to)) == Some(0))
            .then(|| Rewrite::apply_op(Op::Bitcast, [origin]))?
    })
}

fn negation(inst: View<'_>, operand: View<'_>) -> Option<Rewrite> {
    if let Some([origin]) = inside(operand, inst.op()) {
        return Rewrite::same_as(inst, origin);
    }
    let opposite = match inst.op() {
        Op::LogicalNot => opposite_comparison(operand.op())?,
        _ => return None,
    };
    Rewrite::apply_op(
        opposite,
        inside::<2>(operand, operand.op()).filter(|_| has_one_use(operand))?,
    )
}

/// Integers only: devices that assume no NaNs treat ordered and unordered comparisons alike.
fn opposite_comparison(op: Op) -> Option<Op> {
    const PAIRS: [(Op, Op); 6] = [
        (Op::IEqual, Op::INotEqual),
        (Op::LogicalEqual, Op::LogicalNotEqual),
        (Op::ULessThan, Op::UGreaterThanEqual),
        (Op::SLessThan, Op::SGreaterThanEqual),
        (Op::UGreaterThan, Op::ULessThanEqual),
        (Op::SGreaterThan, Op::SLessThanEqual),
    ];
    PAIRS.iter().find_map(|&(a, b)| (op == a).then_some(b).or((op == b).then_some(a)))
}

fn float(inst: View<'_>, a: View<'_>, b: View<'_>) -> Option<Rewrite> {
    match inst.op() {
        Op::FAdd if b.equals_float(-0.0) => Rewrite::same_as(inst, a),
        Op::FSub if b.equals_float(0.0) => Rewrite::same_as(inst, a),
        Op::FAdd => Rewrite::apply_op(Op::FSub, [a, inside::<1>(b, Op::FNegate)?[0]]),
        Op::FSub => Rewrite::apply_op(Op::FAdd, [a, inside::<1>(b, Op::FNegate)?[0]]),
        _ if b.equals_float(1.0) => Rewrite::same_as(inst, a),
        Op::FMul if b.op() == Op::CompositeConstruct && inst.ty()?.op() == Op::TypeVector => {
            let scalar = b.arg(0).filter(|first| {
                first.ty() == inst.ty().map(|ty| ty.scalar()) && b.args().all(|lane| lane == *first)
            })?;
            Rewrite::apply_op(Op::VectorTimesScalar, [a, scalar])
        }
        Op::FMul | Op::FDiv => Rewrite::apply_op(
            inst.op(),
            [inside::<1>(a, Op::FNegate)?[0], inside::<1>(b, Op::FNegate)?[0]],
        ),
        _ => None,
    }
}

fn extended(inst: View<'_>) -> Option<Rewrite> {
    let (op, first) = (inst.glsl_op()?, inst.arg(2)?);
    match op {
        GlslOp::SMin | GlslOp::SMax | GlslOp::UMin | GlslOp::UMax if inst.arg(3) == Some(first) => {
            Rewrite::same_as(inst, first)
        }
        GlslOp::FAbs | GlslOp::Floor | GlslOp::Ceil | GlslOp::Trunc
            if first.glsl_op() == Some(op) =>
        {
            Rewrite::same_as(inst, first)
        }
        _ => None,
    }
}

fn integer(inst: View<'_>, a: View<'_>, b: View<'_>) -> Option<Rewrite> {
    let op = inst.op();
    if a == b {
        return with_itself(inst, a);
    }
    let Some(bits) = b.splat_bits() else { return cancellation(inst, a, b) };
    let is_ones = b.equals_int(-1);
    match (op, bits) {
        (
            Op::IAdd
            | Op::ISub
            | Op::BitwiseOr
            | Op::BitwiseXor
            | Op::LogicalOr
            | Op::LogicalNotEqual,
            0,
        )
        | (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, 0)
        | (Op::IMul | Op::UDiv | Op::SDiv | Op::LogicalAnd | Op::LogicalEqual, 1) => {
            Rewrite::same_as(inst, a)
        }
        (Op::BitwiseAnd, _) if is_ones => Rewrite::same_as(inst, a),
        (Op::BitwiseOr, _) if is_ones => Some(Rewrite::Splat(u64::MAX)),
        (Op::IMul | Op::BitwiseAnd | Op::LogicalAnd | Op::ULessThan, 0)
        | (Op::UMod | Op::SMod | Op::SRem, 1) => Some(Rewrite::Splat(0)),
        (Op::LogicalOr, 1) | (Op::UGreaterThanEqual, 0) => Some(Rewrite::Splat(1)),
        (Op::LogicalEqual, 0) | (Op::LogicalNotEqual, 1) => Rewrite::apply_op(Op::LogicalNot, [a]),
        (Op::IEqual | Op::INotEqual, _) => compared_choice(inst, a, bits),
        _ => regrouping(inst, a, b),
    }
}

fn with_itself(inst: View<'_>, a: View<'_>) -> Option<Rewrite> {
    match inst.op() {
        Op::BitwiseAnd | Op::BitwiseOr | Op::LogicalAnd | Op::LogicalOr => {
            Rewrite::same_as(inst, a)
        }
        Op::IEqual
        | Op::LogicalEqual
        | Op::ULessThanEqual
        | Op::SLessThanEqual
        | Op::UGreaterThanEqual
        | Op::SGreaterThanEqual => Some(Rewrite::Splat(1)),
        Op::ISub
        | Op::BitwiseXor
        | Op::INotEqual
        | Op::LogicalNotEqual
        | Op::ULessThan
        | Op::SLessThan
        | Op::UGreaterThan
        | Op::SGreaterThan => Some(Rewrite::Splat(0)),
        _ => None,
    }
}

fn cancellation(inst: View<'_>, a: View<'_>, b: View<'_>) -> Option<Rewrite> {
    let other_than = |[x, y]: [View<'_>; 2]| {
        if y == b {
            Rewrite::same_as(inst, x)
        } else {
            (x == b).then(|| Rewrite::same_as(inst, y))?
        }
    };
    match inst.op() {
        Op::IAdd if b.op() == Op::SNegate => {
            Rewrite::apply_op(Op::ISub, [a, inside::<1>(b, Op::SNegate)?[0]])
        }
        Op::ISub if b.op() == Op::SNegate => {
            Rewrite::apply_op(Op::IAdd, [a, inside::<1>(b, Op::SNegate)?[0]])
        }
        Op::IAdd => inside(a, Op::ISub)
            .filter(|[_, y]| *y == b)
            .and_then(|[x, _]| Rewrite::same_as(inst, x)),
        Op::ISub => other_than(inside(a, Op::IAdd)?),
        Op::BitwiseXor => other_than(inside(a, Op::BitwiseXor)?),
        _ => None,
    }
}

/// `(c ? 1 : 0) != 0`, which front ends write for a boolean that passes through an integer.
fn compared_choice(inst: View<'_>, a: View<'_>, bits: u64) -> Option<Rewrite> {
    let [condition, yes, no] =
        inside::<3>(a, Op::Select).filter(|[condition, ..]| condition.ty() == inst.ty())?;
    let holds = |value: View| Some((value.splat_bits()? == bits) == (inst.op() == Op::IEqual));
    match (holds(yes)?, holds(no)?) {
        (true, false) => Rewrite::same_as(inst, condition),
        (false, true) => Rewrite::apply_op(Op::LogicalNot, [condition]),
        (always, _) => Some(Rewrite::Splat(always.into())),
    }
}

/// `(x op c1) op c2` as `x op (c1 op c2)`, which is exact for wrapping integers.
fn regrouping(inst: View<'_>, a: View<'_>, outer: View<'_>) -> Option<Rewrite> {
    let [x, y] = inside(a, a.op()).filter(|_| {
        a.has(Decoration::RelaxedPrecision) == inst.has(Decoration::RelaxedPrecision)
    })?;
    let (value, inner) = if x.op().is_constant() && a.op() != Op::ISub { (y, x) } else { (x, y) };
    let (op, fold, constants) = match (a.op(), inst.op()) {
        _ if !inner.op().is_constant() => return None,
        (Op::IAdd, Op::ISub) => (Op::IAdd, Op::ISub, [inner, outer]),
        (Op::ISub, Op::IAdd) => (Op::IAdd, Op::ISub, [outer, inner]),
        (Op::ISub, Op::ISub) => (Op::ISub, Op::IAdd, [inner, outer]),
        (op @ (Op::IAdd | Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor), same)
            if op == same =>
        {
            (op, op, [inner, outer])
        }
        _ => return None,
    };
    Some(Rewrite::Regroup { op, value: value.inst(), fold, constants: constants.map(View::inst) })
}

/// Branches on `c` instead of on its negation.
pub(super) fn straighten_branch(module: &mut Module, branch: Inst) -> Result<()> {
    let view = module.view(branch);
    let Some([condition]) = view.arg(0).and_then(|condition| inside(condition, Op::LogicalNot))
    else {
        return Ok(());
    };
    let mut operands: Vec<Operand> = view.operands().collect();
    operands[0] = condition.into();
    // The targets, and then their weights.
    operands[1..].chunks_mut(2).for_each(<[Operand]>::reverse);
    module.set_operands(branch, &operands)
}
