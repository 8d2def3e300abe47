//! Value numbering.
//!
//! Two instructions are the same value if they have the same opcode, type, operands and
//! decorations, and their result depends on nothing else. Phis, images, samplers and what depends on
//! other invocations must also be in the same block.

use super::Dominance;
use rustc_hash::FxBuildHasher;
use spvgen::bumpalo::Bump;
use spvgen::pass::ScratchVec;
use spvgen::spv::DecorationRole;
use spvgen::{Block, Inst, Op, View};
use std::hash::{BuildHasher, Hash, Hasher};

pub(super) struct Numbering<'s> {
    /// The latest instruction with each hash, by open addressing. In the order of the walk, an
    /// entry that no longer dominates never will again.
    latest: ScratchVec<'s, Option<(u64, Inst, Block)>>,
    count: usize,
}

/// How many places the table starts with.
const FIRST_SIZE: usize = 128;

#[inline]
fn is_local(inst: View<'_>, is_pure: bool) -> bool {
    inst.op() == Op::Phi
        || inst.is_bound_to_block()
        || (!is_pure && inst.effects().depends_on_invocations())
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

impl<'s> Numbering<'s> {
    pub(super) fn new(scratch: &'s Bump) -> Numbering<'s> {
        Numbering { latest: ScratchVec::new_in(scratch), count: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.latest.clear();
        self.latest.resize(FIRST_SIZE, None);
        self.count = 0;
    }

    /// Where the entry with this hash is, or would be.
    #[inline]
    fn place(&self, hash: u64) -> usize {
        let (mask, mut at) = (self.latest.len() - 1, hash as usize);
        while self.latest[at & mask].is_some_and(|(own, ..)| own != hash) {
            at = at.wrapping_add(1);
        }
        at & mask
    }

    #[cold]
    fn grow(&mut self) {
        let entries = Vec::from_iter(self.latest.iter().flatten().copied());
        let size = 4 * self.latest.len();
        self.latest.clear();
        self.latest.resize(size, None);
        for entry in entries {
            let at = self.place(entry.0);
            self.latest[at] = Some(entry);
        }
    }

    /// An equal instruction that dominates this one. If there is none, this one is remembered.
    pub(super) fn find_or_add(
        &mut self,
        inst: View<'_>,
        is_pure: bool,
        block: Block,
        dominance: &Dominance,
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
        let is_local = is_local(inst, is_pure);
        hasher.write_usize(if is_local { block.inst().index() } else { 0 });

        let hash = hasher.finish();
        let at = self.place(hash);
        if let Some((_, earlier, home)) = self.latest[at] {
            let is_available = home == block || (!is_local && dominance.dominates(home, block));
            let found = inst.module().get(earlier).filter(|found| is_available && *found != inst);
            if found.is_some_and(|found| are_equal(found, inst)) {
                return Some(earlier);
            }
        }
        self.count += usize::from(self.latest[at].replace((hash, inst.inst(), block)).is_none());
        if 4 * self.count > 3 * self.latest.len() {
            self.grow();
        }
        None
    }
}
