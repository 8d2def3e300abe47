//! Removes the comparisons, masks and clamps that the ranges of integers make needless.

use super::Options;
use super::simplify::{Freedom, freedom};
use spvgen::analysis::{Ranges, ValueRange};
use spvgen::ir::SideTable;
use spvgen::pass::{Changed, Context};
use spvgen::spv::GlslOp;
use spvgen::{Inst, Op, Result, View};

enum Verdict {
    Bits(u64),
    Value(Inst),
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    cx.each_function(|module, function| {
        let candidates = module.view(function).insts().filter(|own| is_candidate(*own));
        if candidates.clone().next().is_none() {
            return Ok(());
        }
        let ranges = module.analysis::<Ranges>(function);
        let verdicts = Vec::from_iter(
            candidates
                .filter_map(|own| Some((own.inst(), own.type_handle()?, judge(own, &ranges)?))),
        );
        // What has taken the place of each value that is gone.
        let mut heirs = SideTable::new();
        for (inst, ty, verdict) in verdicts {
            let value = match verdict {
                Verdict::Bits(bits) => module.constant_splat_from_bits(ty, bits)?,
                Verdict::Value(value) => heirs.get(value).copied().unwrap_or(value),
            };
            if module.contains(value) && value != inst {
                heirs.insert(inst, module.forward_value(inst, value)?);
            }
        }
        Ok(())
    })
}

fn is_candidate(inst: View<'_>) -> bool {
    let is_clamp = || {
        matches!(inst.glsl_op(), Some(GlslOp::UMin | GlslOp::UMax | GlslOp::SMin | GlslOp::SMax))
    };
    (inst.op().is_integer_comparison()
        || matches!(inst.op(), Op::BitwiseAnd | Op::UMod)
        || is_clamp())
        && freedom(inst) == Freedom::Rewrite
        && inst
            .ty()
            .is_some_and(|ty| ty.op() != Op::TypeVectorIdEXT && ty.scalar().member(0).is_none())
}

/// Whether `a < b`, if that is so for all their values or for none.
fn is_below(a: ValueRange, b: ValueRange, is_signed: bool) -> Option<bool> {
    let ends = |own: ValueRange| match is_signed {
        true => (i128::from(*own.signed().start()), i128::from(*own.signed().end())),
        false => (i128::from(*own.unsigned().start()), i128::from(*own.unsigned().end())),
    };
    let ((a_least, a_most), (b_least, b_most)) = (ends(a), ends(b));
    (a_most < b_least || a_least >= b_most).then_some(a_most < b_least)
}

fn judge(inst: View<'_>, ranges: &Ranges) -> Option<Verdict> {
    let (mut args, block) = (inst.args().rev(), inst.block()?.handle());
    let (y, x) = (args.next()?, args.next()?);
    let (a, b) = (ranges.at(x, block)?, ranges.at(y, block)?);
    let same_as = |value: View| (value.ty() == inst.ty()).then(|| Verdict::Value(value.inst()));
    let truth = |holds: bool| Verdict::Bits(holds.into());
    let is_signed = matches!(
        inst.op(),
        Op::SLessThan | Op::SGreaterThan | Op::SLessThanEqual | Op::SGreaterThanEqual
    ) || matches!(inst.glsl_op(), Some(GlslOp::SMin | GlslOp::SMax));
    let (less, greater) = (is_below(a, b, is_signed), is_below(b, a, is_signed));
    match inst.op() {
        Op::ULessThan | Op::SLessThan => less.map(truth),
        Op::UGreaterThan | Op::SGreaterThan => greater.map(truth),
        Op::ULessThanEqual | Op::SLessThanEqual => greater.map(|holds| truth(!holds)),
        Op::UGreaterThanEqual | Op::SGreaterThanEqual => less.map(|holds| truth(!holds)),
        Op::IEqual | Op::INotEqual => {
            let differ = less == Some(true)
                || greater == Some(true)
                || a.ones() & b.zeros() != 0
                || a.zeros() & b.ones() != 0;
            differ.then(|| truth(inst.op() == Op::INotEqual))
        }
        Op::UMod => same_as(x).filter(|_| less == Some(true)),
        Op::BitwiseAnd => {
            let covers = |bits: u64| bits.count_ones() == a.width();
            match () {
                _ if covers(a.zeros() | b.zeros()) => Some(Verdict::Bits(0)),
                _ if covers(a.zeros() | b.ones()) => same_as(x),
                _ => same_as(y).filter(|_| covers(b.zeros() | a.ones())),
            }
        }
        _ => {
            let (least, most) = match (less, greater) {
                (_, Some(false)) => (x, y),
                (Some(false), _) => (y, x),
                _ => return None,
            };
            same_as(if matches!(inst.glsl_op()?, GlslOp::UMin | GlslOp::SMin) {
                least
            } else {
                most
            })
        }
    }
}
