//! What the branches on the way to a block say of a value.

use super::range::ValueRange;
use crate::analysis::Dominators;
use crate::ir::{Block, FunctionView, Inst, View};
use crate::spv::{Decoration, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// How many parts of a condition are read, and how many conditions on a value are tried for a block.
const MOST: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    Unequal,
    Below { is_signed: bool, is_strict: bool },
    Above { is_signed: bool, is_strict: bool },
}

/// `value` stands in `relation` to `other`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Comparison {
    pub(super) value: Inst,
    pub(super) relation: Relation,
    pub(super) other: Inst,
}

impl Relation {
    fn of(op: Op, holds: bool) -> Option<Relation> {
        let (is_signed, is_below, is_strict) = match op {
            Op::IEqual | Op::INotEqual if holds == (op == Op::IEqual) => {
                return Some(Relation::Equal);
            }
            Op::IEqual | Op::INotEqual => return Some(Relation::Unequal),
            Op::ULessThan | Op::SLessThan => (op == Op::SLessThan, true, true),
            Op::ULessThanEqual | Op::SLessThanEqual => (op == Op::SLessThanEqual, true, false),
            Op::UGreaterThan | Op::SGreaterThan => (op == Op::SGreaterThan, false, true),
            Op::UGreaterThanEqual | Op::SGreaterThanEqual => {
                (op == Op::SGreaterThanEqual, false, false)
            }
            _ => return None,
        };
        let below = Relation::Below { is_signed, is_strict: is_strict == holds };
        Some(if is_below == holds { below } else { below.mirrored() })
    }

    fn mirrored(self) -> Relation {
        match self {
            Relation::Below { is_signed, is_strict } => Relation::Above { is_signed, is_strict },
            Relation::Above { is_signed, is_strict } => Relation::Below { is_signed, is_strict },
            same => same,
        }
    }

    /// The part of `own` that can stand in this relation to some value of `other`.
    pub(super) fn narrow(self, own: ValueRange, other: ValueRange) -> Option<ValueRange> {
        let keep = |own: ValueRange, [least, most]: [i128; 2]| {
            own.meet((least <= most).then(|| ValueRange::wrapping(own.width(), [least, most]))?)
        };
        match self {
            _ if own.width() != other.width() => Some(own),
            Relation::Equal => own.meet(other),
            Relation::Unequal if other.only().is_none() => Some(own),
            Relation::Unequal => [false, true].into_iter().try_fold(own, |own, is_signed| {
                let ([least, most], [not, _]) = (own.bounds(is_signed), other.bounds(is_signed));
                keep(own, [least + i128::from(least == not), most - i128::from(most == not)])
            }),
            Relation::Below { is_signed, is_strict } => keep(
                own,
                [own.bounds(is_signed)[0], other.bounds(is_signed)[1] - i128::from(is_strict)],
            ),
            Relation::Above { is_signed, is_strict } => keep(
                own,
                [other.bounds(is_signed)[0] + i128::from(is_strict), own.bounds(is_signed)[1]],
            ),
        }
    }
}

/// The first of the scalar integers that a value is a copy or a cast of.
pub(super) fn original(value: View<'_>) -> View<'_> {
    let source = |own: &View<'_>| {
        matches!(own.op(), Op::Bitcast | Op::CopyObject) && !own.has(Decoration::RelaxedPrecision)
    };
    let is_scalar = |own: &View| own.ty().is_some_and(|ty| ty.is_int());
    let steps = std::iter::successors(Some(value), |own| {
        own.arg(0).filter(|_| source(own)).filter(is_scalar)
    });
    steps.take(MOST).last().unwrap_or(value)
}

/// The comparisons of scalars that follow if `condition` is `holds`, each from both its sides.
pub(super) fn comparisons(condition: View<'_>, holds: bool) -> SmallVec<[Comparison; 2]> {
    let (mut found, mut work) =
        (SmallVec::new(), SmallVec::<[_; 4]>::from_slice(&[(condition, holds)]));
    for _ in 0..MOST {
        let Some((part, holds)) = work.pop() else { break };
        match (part.op(), holds) {
            _ if !part.ty().is_some_and(|ty| ty.is_bool())
                || part.has(Decoration::RelaxedPrecision) => {}
            (Op::LogicalNot, _) => work.extend(part.args().map(|own| (own, !holds))),
            (Op::LogicalAnd, true) | (Op::LogicalOr, false) => {
                work.extend(part.args().map(|own| (own, holds)))
            }
            (op, _) => {
                let (Some(relation), Some(a), Some(b)) =
                    (Relation::of(op, holds), part.arg(0), part.arg(1))
                else {
                    continue;
                };
                let (a, b) = (original(a), original(b));
                for (value, relation, other) in [(a, relation, b), (b, relation.mirrored(), a)] {
                    // Each use of an undefined value may see another.
                    if value.op() != Op::Undef {
                        found.push(Comparison {
                            value: value.inst(),
                            relation,
                            other: other.inst(),
                        });
                    }
                }
            }
        }
    }
    found
}

/// A comparison that holds on an edge.
#[derive(Clone, Copy, Debug)]
struct Guard {
    comparison: Comparison,
    from: u32,
    to: u32,
    /// Whether the edge is the only way into all that its target dominates.
    is_only_way: bool,
}

#[derive(Debug)]
pub(super) struct Conditions {
    dominators: Arc<Dominators>,
    /// For each value, in the preorder of their branches in the dominator tree.
    guards: FxHashMap<Inst, Vec<Guard>>,
}

impl Conditions {
    pub(super) fn new(function: FunctionView<'_>) -> Conditions {
        let module = function.module();
        let dominators = module.analysis::<Dominators>(function.handle());
        let (cfg, tree, mut guards) =
            (dominators.cfg(), &dominators.tree, FxHashMap::<Inst, Vec<Guard>>::default());
        let mut ways_in = vec![0u32; cfg.blocks().len()];
        for (from, to) in cfg.successors.pairs() {
            ways_in[to as usize] += u32::from(tree.contains(from) && !tree.dominates(to, from));
        }
        for &from in tree.preorder() {
            let branch = module
                .view(cfg.block(from))
                .terminator()
                .filter(|own| own.op() == Op::BranchConditional);
            let (Some(condition), &[yes, no]) =
                (branch.and_then(|own| own.arg(0)), cfg.successors.of(from))
            else {
                continue;
            };
            for (to, holds) in [(yes, true), (no, false)] {
                let is_only_way = ways_in[to as usize] == 1 && !tree.dominates(to, from);
                for comparison in comparisons(condition, holds) {
                    if !module.view(comparison.value).op().is_constant() {
                        guards.entry(comparison.value).or_default().push(Guard {
                            comparison,
                            from,
                            to,
                            is_only_way,
                        });
                    }
                }
            }
        }
        Conditions { dominators, guards }
    }

    /// What holds of a value in `block` or, given `next`, on the edge from there to `next`.
    pub(super) fn on(
        &self,
        value: View<'_>,
        block: Block,
        next: Option<Block>,
    ) -> impl Iterator<Item = Comparison> + use<'_> {
        let (cfg, tree) = (self.dominators.cfg(), &self.dominators.tree);
        let (block, next) = (
            cfg.number(block).filter(|own| tree.contains(*own)),
            next.and_then(|own| cfg.number(own)),
        );
        let all = self.guards.get(&original(value).inst()).map_or(&[][..], Vec::as_slice);
        block.into_iter().flat_map(move |block| {
            let earlier =
                all.partition_point(|own| tree.span(own.from).start <= tree.span(block).start);
            let holds = move |own: &&Guard| {
                (own.is_only_way && tree.dominates(own.to, block))
                    || (own.from, Some(own.to)) == (block, next)
            };
            all[..earlier].iter().rev().take(MOST).filter(holds).map(|own| own.comparison)
        })
    }

    /// Whether an edge closes a cycle. Every cycle has one.
    pub(super) fn goes_back(&self, from: Block, to: Block) -> bool {
        let place =
            |block| Some(self.dominators.tree.span(self.dominators.cfg().number(block)?).start);
        place(to) <= place(from)
    }

    /// The first few values that a value is compared with anywhere.
    pub(super) fn others(&self, value: View<'_>) -> impl Iterator<Item = Inst> + use<'_> {
        self.guards
            .get(&original(value).inst())
            .into_iter()
            .flatten()
            .take(MOST)
            .map(|own| own.comparison.other)
    }
}
