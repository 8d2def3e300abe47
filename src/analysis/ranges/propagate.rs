//! Ranges as a domain of the solver.

use super::built_ins::{Bounds, LARGEST_SUBGROUP};
use super::conditions::{Comparison, Conditions, comparisons, original};
use super::range::ValueRange;
use super::{Lanes, arithmetic, known};
use crate::analysis::Domain;
use crate::ir::{Block, BlockView, Inst, SideTable, View};
use crate::spv::{Decoration, DecorationRole, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

/// How often a fact may grow before all is taken to be possible.
const MOST_GROWTHS: u32 = 48;
/// How often a loop's phi is widened only as far as the next number that it is compared with.
const CAREFUL_GROWTHS: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Fact {
    of: Inst,
    lanes: Lanes,
    growths: u32,
}

pub(super) struct Propagation<'a> {
    conditions: &'a Conditions,
    /// The latest range of each value, since an edge is narrowed without the solver's table.
    pub(super) latest: FxHashMap<Inst, Lanes>,
    /// How often each phi has grown.
    growths: SideTable<u32>,
    /// For each value, what was narrowed by it without having it as an operand.
    watchers: SideTable<Vec<Inst>>,
    watched: FxHashSet<(Inst, Inst)>,
}

impl<'a> Propagation<'a> {
    pub(super) fn new(conditions: &'a Conditions) -> Propagation<'a> {
        let (latest, growths, watchers, watched) = Default::default();
        Propagation { conditions, latest, growths, watchers, watched }
    }

    fn watch(&mut self, value: View<'_>, watcher: View<'_>) -> Lanes {
        if value.block().is_some() && self.watched.insert((value.inst(), watcher.inst())) {
            self.watchers.get_or_insert_with(value, Vec::new).push(watcher.inst());
        }
        known(value, self.latest.get(&value.inst()))
    }

    /// `None` if no value of `lanes` fulfils the comparisons.
    fn narrow(
        &mut self,
        mut lanes: Lanes,
        by: impl Iterator<Item = Comparison>,
        watcher: View<'_>,
    ) -> Option<Lanes> {
        for Comparison { relation, other, .. } in by {
            if let ([own], [other]) =
                (&mut lanes[..], &self.watch(watcher.module().view(other), watcher)[..])
            {
                *own = relation.narrow(*own, *other)?;
            }
        }
        Some(lanes)
    }

    fn operand(&mut self, user: View<'_>, operand: View<'_>) -> Lanes {
        let (lanes, conditions) =
            (known(operand, self.latest.get(&operand.inst())), self.conditions);
        let block = user.block().filter(|_| lanes.len() == 1);
        let holding = block.into_iter().flat_map(|own| conditions.on(operand, own.handle(), None));
        self.narrow(lanes.clone(), holding, user).unwrap_or(lanes)
    }

    fn select(&mut self, select: View<'_>) -> Option<Lanes> {
        let mut arms = [(1, true), (2, false)]
            .map(|(at, holds)| {
                let (arm, all) = (select.arg(at)?, comparisons(select.arg(0)?, holds));
                let own = all.into_iter().filter(|each| each.value == original(arm).inst());
                let lanes = self.operand(select, arm);
                self.narrow(lanes, own, select)
            })
            .into_iter()
            .flatten();
        let first = arms.next()?;
        Some(arms.next().map_or(first.clone(), |second| joined(&first, &second)))
    }

    fn compute(&mut self, value: View<'_>, full: &Lanes) -> Option<Lanes> {
        let width = full.first()?.width();
        let values = value.args().filter(|own| own.ty().is_some());
        let args: SmallVec<[Lanes; 3]> = values.map(|own| self.operand(value, own)).collect();

        let literal = |at| value.literal(at).map(|own| own as usize);
        let lanes: Lanes = match value.op() {
            Op::Load => built_in(value, full)?,
            Op::Select => self.select(value)?,
            Op::CopyObject => args.first()?.clone(),
            Op::CompositeExtract => smallvec![*args.first()?.get(literal(1)?)?],
            Op::VectorExtractDynamic => {
                let [vector, index] = &args[..] else { return None };
                (*index.first()?.unsigned().end() < vector.len() as u64).then_some(())?;
                smallvec![vector.iter().copied().reduce(ValueRange::join)?]
            }
            Op::CompositeConstruct => args.iter().flatten().copied().collect(),
            Op::CompositeInsert => {
                let mut vector = args.get(1)?.clone();
                *vector.get_mut(literal(2)?)? = *args[0].first()?;
                vector
            }
            // A long vector has no lanes, so those after it could not be counted.
            Op::VectorShuffle if args.first()?.is_empty() => return None,
            Op::VectorShuffle => {
                let pick =
                    |at: u32| args.iter().flatten().nth(at as usize).copied().unwrap_or(full[0]);
                value.literals().map(pick).collect()
            }
            Op::GroupNonUniformBallotBitCount => {
                smallvec![ValueRange::wrapping(width, [0, LARGEST_SUBGROUP])]
            }
            op => {
                let lane = |at: usize| {
                    // Only the offset and count of a bit field are scalars beside a vector.
                    let of = |own: &Lanes| match (op, own.len()) {
                        (Op::BitFieldUExtract, 1) => own.first().copied(),
                        (_, count) => own.get(at).copied().filter(|_| count == full.len()),
                    };
                    let args: SmallVec<[_; 3]> = args.iter().map(of).collect::<Option<_>>()?;
                    match value.glsl_op() {
                        Some(op) => arithmetic::of_glsl(op, &args, width),
                        None => arithmetic::of_op(op, &args, width),
                    }
                };
                (0..full.len()).map(|at| lane(at).unwrap_or(full[at])).collect()
            }
        };
        is_exact(value, args.iter().chain([&lanes]).flatten()).then_some(lanes)
    }

    /// The numbers at which the growth of a loop's counter may stop.
    fn stops(&self, phi: View<'_>, next: View<'_>) -> Vec<i128> {
        let others = [phi, next].into_iter().flat_map(|own| self.conditions.others(own));
        let ranges = others.flat_map(|own| known(phi.module().view(own), self.latest.get(&own)));
        let bounds = ranges.flat_map(|own| [own.bounds(false), own.bounds(true)]).flatten();
        bounds.flat_map(|bound| [bound - 1, bound, bound + 1]).collect()
    }
}

/// A decoration such as `SaturatedConversion` makes it another operation. With `RelaxedPrecision`,
/// only numbers that fit 16 bits with either sign are certain to be exact.
fn is_exact<'a>(value: View<'_>, mut numbers: impl Iterator<Item = &'a ValueRange>) -> bool {
    let is_short = |own: &ValueRange| i16::try_from(*own.unsigned().end()).is_ok();
    value.decorations().all(|own| match own.kind().role() {
        DecorationRole::Conversion | DecorationRole::Undecided => false,
        _ => own.kind() != Decoration::RelaxedPrecision || numbers.all(is_short),
    })
}

fn joined(a: &Lanes, b: &Lanes) -> Lanes {
    a.iter().zip(b).map(|(a, b)| a.join(*b)).collect()
}

fn built_in(load: View<'_>, full: &Lanes) -> Option<Lanes> {
    let pointer = load.arg(0).filter(|own| own.storage_class() == Some(StorageClass::Input))?;
    let path = Some(pointer.pointer_path()).filter(|path| path.is_exact)?;
    let (built_in, bounds) = (path.root.built_in()?, load.module().module_analysis::<Bounds>());
    let first =
        path.indices.first().map_or(Some(0), |index| index.constant_bits()?.try_into().ok())?;
    let lane = |(full, at): (&ValueRange, usize)| {
        bounds.of(built_in, at).map_or(*full, |bounds| ValueRange::wrapping(full.width(), bounds))
    };
    Some(full.iter().zip(first..).map(lane).collect())
}

/// `lanes` if they have the shape of `full`, as they do in a valid module.
fn shaped(lanes: Option<Lanes>, full: Lanes) -> Lanes {
    let widths =
        |lanes: &Lanes| SmallVec::<[u32; 4]>::from_iter(lanes.iter().map(|own| own.width()));
    lanes.filter(|lanes| widths(lanes) == widths(&full)).unwrap_or(full)
}

impl Domain for Propagation<'_> {
    type Fact = Fact;

    fn evaluate(&mut self, value: View<'_>, facts: &SideTable<Fact>) -> Fact {
        let full = known(value, None);
        if value.block().is_none() {
            return Fact { of: value.inst(), lanes: full, growths: 0 };
        }
        let mut lanes = shaped(self.compute(value, &full), full.clone());
        if let Some(old) = facts.get(value) {
            lanes = if old.growths < MOST_GROWTHS { joined(&old.lanes, &lanes) } else { full };
        }
        self.latest.insert(value.inst(), lanes.clone());
        Fact { of: value.inst(), lanes, growths: 0 }
    }

    /// `evaluate` and `arrive` give facts that cover the earlier ones.
    fn join(&mut self, known: &Fact, other: Fact) -> Option<Fact> {
        (other.lanes != known.lanes).then(|| Fact { growths: known.growths + 1, ..other })
    }

    fn is_final(&self, fact: &Fact) -> bool {
        fact.lanes.iter().all(|own| *own == ValueRange::full(own.width()))
    }

    fn arrive(&mut self, phi: View<'_>, from: BlockView<'_>, fact: Fact) -> Fact {
        let (value, full, conditions) =
            (phi.module().view(fact.of), known(phi, None), self.conditions);
        let (Some(to), Some(branch)) = (phi.block().map(BlockView::handle), from.terminator())
        else {
            return Fact { of: phi.inst(), lanes: full, growths: 0 };
        };
        let holding = conditions.on(value, from.handle(), Some(to));
        let narrowed = self.narrow(fact.lanes.clone(), holding, branch).unwrap_or(fact.lanes);
        let mut lanes =
            shaped(Some(narrowed).filter(|own| is_exact(phi, own.iter())), full.clone());
        if let Some(old) = self.latest.get(&phi.inst()).filter(|old| {
            lanes = joined(old, &lanes);
            lanes != **old
        }) {
            let growths = self.growths.get(phi).map_or(1, |count| count + 1);
            if growths >= MOST_GROWTHS {
                lanes = full;
            } else if conditions.goes_back(from.handle(), to) {
                let stops =
                    if growths <= CAREFUL_GROWTHS { self.stops(phi, value) } else { Vec::new() };
                lanes = lanes
                    .iter()
                    .zip(old)
                    .map(|(new, old)| new.widened(*old, &stops).join(*new))
                    .collect();
            }
            self.growths.insert(phi, growths);
        }
        self.latest.insert(phi.inst(), lanes.clone());
        Fact { of: phi.inst(), lanes, growths: 0 }
    }

    fn only_target(&mut self, branch: View<'_>, _: &SideTable<Fact>) -> Option<Block> {
        let condition = branch.arg(0).filter(|_| branch.op() == Op::BranchConditional)?;
        let is_possible = |holds| {
            comparisons(condition, holds).into_iter().all(|comparison| {
                let lanes = self.watch(branch.module().view(comparison.value), branch);
                self.narrow(lanes, std::iter::once(comparison), branch).is_some()
            })
        };
        match [true, false].map(is_possible) {
            [true, false] => Some(branch.arg(1)?.as_block()?.handle()),
            [false, true] => Some(branch.arg(2)?.as_block()?.handle()),
            _ => None,
        }
    }

    fn changed(&mut self, value: View<'_>, stale: &mut Vec<Inst>) {
        stale.extend(self.watchers.get(value).into_iter().flatten());
    }
}
