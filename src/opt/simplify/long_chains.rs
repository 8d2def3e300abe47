//! An index of the chains of inserts into long aggregates, which a rule cannot afford to search.

use super::Rewrite;
use super::composite::{MOST_STEPS, with_path};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvgen::{Inst, Op, View};

struct Chain {
    first: Inst,
    /// The last insert into each member.
    latest: FxHashMap<u32, Inst>,
}

/// Each chain, under its last insert so far.
#[derive(Default)]
pub(super) struct LongChains(FxHashMap<Inst, Chain>);

impl LongChains {
    #[inline]
    pub(super) fn has_any(&self) -> bool {
        !self.0.is_empty()
    }

    /// Takes note of an insert that the walk has finished with.
    pub(super) fn add(&mut self, insert: View<'_>) {
        let is_long = insert.ty().is_some_and(|ty| {
            ty.op() != Op::TypeVector && ty.member_count() > Some(MOST_STEPS as u32)
        });
        if let (true, Some(whole), Some(member)) = (is_long, insert.arg(1), insert.literal(2)) {
            let fresh = || Chain { first: insert.inst(), latest: FxHashMap::default() };
            let mut chain = self.0.remove(&whole.inst()).unwrap_or_else(fresh);
            chain.latest.insert(member, insert.inst());
            self.0.insert(insert.inst(), chain);
        }
    }

    /// Lets an extract from the end of a chain pass over the inserts into other members.
    pub(super) fn rule(&self, extract: View<'_>) -> Option<Rewrite> {
        let whole = extract.arg(0)?;
        let (chain, module) = (self.0.get(&whole.inst())?, extract.module());
        let path: SmallVec<[u32; 4]> = extract.literals().collect();
        let source = match chain.latest.get(path.first()?) {
            Some(insert) => module.get(*insert)?,
            None => module.get(chain.first)?.arg(1)?,
        };
        (source != whole).then(|| with_path(Op::CompositeExtract, [source], &path))?
    }
}
