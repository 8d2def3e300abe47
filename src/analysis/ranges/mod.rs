//! The bounds and known bits of integers.

mod arithmetic;
mod built_ins;
mod conditions;
mod propagate;
mod range;

pub use range::ValueRange;

use super::solver::Solver;
use crate::ir::{Analysis, Block, Function, Inst, Module, View};
use crate::spv::Op;
use conditions::{Comparison, Conditions, Relation};
use propagate::Propagation;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// A range for each component of an integer or a vector of them. For any other value, none.
type Lanes = SmallVec<[ValueRange; 1]>;

/// The range of each integer in a function.
///
/// It follows arithmetic, vectors, phis and the comparisons that guard a block, so it bounds loop
/// counters. It knows the ids within a workgroup of fixed size and within a subgroup. It does not
/// look through memory or calls: run `inline` and `promote` first.
///
/// ```
/// use spvgen::analysis::Ranges;
/// use spvgen::View;
///
/// fn is_always_below(access: View, index: View, length: u64) -> Option<bool> {
///     let ranges = access.module().analysis::<Ranges>(access.function()?.handle());
///     Some(*ranges.at(index, access.block()?.handle())?.unsigned().end() < length)
/// }
/// # let module = spvgen::Module::from_bytes(&std::fs::read("examples/shader.spv")?)?;
/// # let access = module.insts().find(|inst| inst.op() == spvgen::Op::AccessChain).unwrap();
/// # assert_eq!(is_always_below(access, access.arg(1).unwrap(), 0), Some(false));
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Debug)]
pub struct Ranges {
    lanes: FxHashMap<Inst, Lanes>,
    conditions: Conditions,
}

/// What was found, or else what a value's type and constant bits tell.
fn known(value: View<'_>, found: Option<&Lanes>) -> Lanes {
    let declared = || {
        let ty = value.ty().filter(|ty| ty.scalar().is_int() && ty.lanes() <= 16)?;
        let width = ty.scalar().width().filter(|width| (1..=64).contains(width))?;
        let of = |bits: Option<u64>| {
            bits.map_or(ValueRange::full(width), |bits| ValueRange::exactly(width, bits))
        };
        Some(match value.op() {
            Op::ConstantComposite => value.args().map(|part| of(part.constant_bits())).collect(),
            op => {
                smallvec![of(op.is_constant().then(|| value.splat_bits()).flatten()); ty.lanes() as usize]
            }
        })
    };
    found.cloned().or_else(declared).unwrap_or_default()
}

impl Analysis for Ranges {
    fn compute(module: &Module, function: Function) -> Ranges {
        let conditions = Conditions::new(module.view(function));
        let mut propagation = Propagation::new(&conditions);
        Solver::default().solve(&mut propagation, module.view(function));
        Ranges { lanes: propagation.latest, conditions }
    }
}

impl Ranges {
    /// The range of an integer, or of all the components of a vector of them.
    pub fn of(&self, value: View<'_>) -> Option<ValueRange> {
        known(value, self.lanes.get(&value.inst())).into_iter().reduce(ValueRange::join)
    }

    /// [`Ranges::of`], narrowed by the branches that lead to `block`.
    pub fn at(&self, value: View<'_>, block: Block) -> Option<ValueRange> {
        let narrow = |own: ValueRange, by: Comparison| {
            let other = value.module().get(by.other).and_then(|other| self.of(other));
            other.and_then(|other| by.relation.narrow(own, other)).unwrap_or(own)
        };
        Some(self.conditions.on(value, block, None).fold(self.of(value)?, narrow))
    }

    /// The values that an integer is below in `block`, as unsigned numbers, because a branch on the
    /// way compared them. This bounds an index by a length that is not constant.
    pub fn limits(&self, value: View<'_>, block: Block) -> impl Iterator<Item = Inst> + use<'_> {
        let is_natural = self.at(value, block).is_some_and(|own| *own.signed().start() >= 0);
        self.conditions.on(value, block, None).filter_map(move |by| match by.relation {
            Relation::Below { is_signed, is_strict: true } if is_natural || !is_signed => {
                Some(by.other)
            }
            _ => None,
        })
    }
}
