//! Value numbering.
//!
//! Two instructions are the same value if they have the same opcode, type, operands and
//! decorations, and their result depends on nothing else. Phis, images, samplers and what depends on
//! other invocations must also be in the same block.

use rustc_hash::{FxBuildHasher, FxHashMap};
use spvgen::analysis::Dominators;
use spvgen::spv::DecorationRole;
use spvgen::{Block, Inst, Op, View};
use std::hash::{BuildHasher, Hash, Hasher};

#[derive(Default)]
pub(super) struct Numbering {
    /// In the order of the walk, an entry that no longer dominates never will again.
    latest: FxHashMap<u64, (Inst, Block)>,
}

fn is_local(inst: View<'_>) -> bool {
    inst.op() == Op::Phi || inst.is_bound_to_block() || inst.effects().depends_on_invocations()
}

fn are_equal(a: View<'_>, b: View<'_>) -> bool {
    let decorations =
        |inst: View<'_>| inst.decorations().map(|found| found.to_annotation()).collect::<Vec<_>>();
    a.op() == b.op()
        && a.ty() == b.ty()
        && (a.has_operands_of(b) || (a.op().is_commutative() && a.args().eq(b.args().rev())))
        && decorations(a) == decorations(b)
        && !a.has_role(DecorationRole::Undecided)
}

impl Numbering {
    pub(super) fn clear(&mut self) {
        // Clearing costs the capacity, which one large function must not leave to many small ones.
        if self.latest.capacity() > 1024 {
            self.latest = FxHashMap::default();
        }
        self.latest.clear();
        self.latest.reserve(112);
    }

    /// An equal instruction that dominates this one. If there is none, this one is remembered.
    pub(super) fn find_or_add(
        &mut self,
        inst: View<'_>,
        block: Block,
        dominators: &Dominators,
    ) -> Option<Inst> {
        let ty = inst.ty().filter(|_| !inst.op().is_variable() && inst.op() != Op::Undef)?;
        let mut hasher = FxBuildHasher.build_hasher();
        hasher.write_usize(ty.index() << 16 | usize::from(inst.op().0));
        if inst.op().is_commutative() {
            inst.args()
                .fold(0u64, |sum, arg| {
                    sum.wrapping_add(
                        FxBuildHasher.hash_one(arg.index()).rotate_left(arg.index() as u32),
                    )
                })
                .hash(&mut hasher);
        } else {
            inst.hash_operands(&mut hasher);
        }
        let is_local = is_local(inst);
        hasher.write_usize(if is_local { block.inst().index() } else { 0 });

        let (earlier, home) = self.latest.entry(hasher.finish()).or_insert((inst.inst(), block));
        let is_available = *home == block || (!is_local && dominators.dominates(*home, block));
        match inst.module().get(*earlier) {
            Some(found) if found != inst && is_available && are_equal(found, inst) => {
                Some(*earlier)
            }
            _ => {
                (*earlier, *home) = (inst.inst(), block);
                None
            }
        }
    }
}
