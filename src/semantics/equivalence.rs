//! Whether two types match. They may be recursive, and may be in different modules.

use crate::ir::{Inst, Operand, TypeView, View};
use crate::spv::{Decoration, Op};
use disjoint::DisjointSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::fmt;
use std::hash::{BuildHasher, Hash};

/// What two types must share to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Strictness {
    /// Their structure. A specialised length must be the very same constant.
    Logical,
    /// Their structure. Specialised lengths must be declared alike.
    Structure,
    /// That, and their decorations.
    Decorations,
    /// Those, and their names.
    Names,
}

/// The parts in which two types differ.
pub(crate) struct Mismatch<'a, 'b> {
    left: View<'a>,
    right: View<'b>,
    how: &'static str,
}

impl fmt::Display for Mismatch<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` and `{}` {}", self.left, self.right, self.how)
    }
}

/// Things that have been found to stand for each other.
pub(crate) struct Classes<K> {
    pub(crate) numbers: FxHashMap<K, usize>,
    pub(crate) sets: DisjointSet,
}

impl<K: Hash + Eq> Classes<K> {
    pub(crate) fn new() -> Classes<K> {
        Classes { numbers: FxHashMap::default(), sets: DisjointSet::new() }
    }

    /// False if the two were in one class already.
    pub(crate) fn join(&mut self, first: K, second: K) -> bool {
        let [first, second] = [first, second]
            .map(|key| *self.numbers.entry(key).or_insert_with(|| self.sets.add_singleton()));
        self.sets.join(first, second)
    }
}

impl TypeView<'_> {
    /// Whether two types match, in one module or in two.
    pub fn matches(self, other: TypeView<'_>, strictness: Strictness) -> bool {
        match_types(*self, *other, strictness, |_| None).is_ok()
    }

    /// Whether two types have the same structure, whatever their names, offsets, strides and other
    /// decorations: [`Strictness::Logical`].
    pub fn is_equivalent(self, other: TypeView<'_>) -> bool {
        self.matches(other, Strictness::Logical)
    }
}

/// Its decorations without their ids, which mean nothing in another module.
pub(crate) fn plain_decorations(
    view: View<'_>,
) -> FxHashSet<(Option<u32>, Decoration, Vec<Operand>)> {
    let plain = |operand: &Operand| operand.id().is_none();
    view.decorations()
        .map(|d| (d.member(), d.kind(), d.operands().filter(plain).collect()))
        .collect()
}

/// A hash of its name and those of its members, in any order. Zero if it has none.
pub(crate) fn names_hash(view: View<'_>) -> u64 {
    let hash = |name: View| FxBuildHasher.hash_one(name.raw_operands().0.get(1..)) | 1;
    view.names().fold(0, |sum, name| sum.wrapping_add(hash(name)))
}

fn same_literals(left: View<'_>, right: View<'_>) -> bool {
    let ((words, tags), (other_words, other_tags)) = (left.raw_operands(), right.raw_operands());
    left.op() == right.op()
        && tags == other_tags
        && words.iter().zip(other_words).zip(tags).all(|((a, b), tag)| tag.is_id() || a == b)
}

/// The pairs of parts that must stand for each other if `left` is to stand for `right`.
///
/// `known` gives what a part of `left` already stands for. Such pairs are left out.
pub(crate) fn match_types<'a, 'b>(
    left: View<'a>,
    right: View<'b>,
    strictness: Strictness,
    known: impl Fn(View<'a>) -> Option<Inst>,
) -> Result<Vec<(Inst, Inst)>, Mismatch<'a, 'b>> {
    let (mut pending, mut assumed, mut pairs) = (vec![(left, right)], Classes::new(), vec![]);
    while let Some((left, right)) = pending.pop() {
        let known = known(left);
        let is_same_length =
            || left.constant_bits().is_some_and(|bits| right.constant_bits() == Some(bits));
        if left == right
            || known == Some(right.inst())
            || is_same_length()
            || !assumed.join((false, left.index()), (true, right.index()))
        {
            continue;
        }
        let is_decorated_alike = || plain_decorations(left) == plain_decorations(right);
        // A second pointer or signature of the same parts does as well as the first.
        let may_repeat = strictness == Strictness::Structure
            && matches!(left.op(), Op::TypePointer | Op::TypeFunction);
        let how = match strictness {
            _ if !same_literals(left, right) || !right.is_defined() => "differ",
            _ if known.is_some() && !may_repeat => "are alike, but the first has another copy",
            _ if !left.op().is_type()
                && (strictness == Strictness::Logical || !is_decorated_alike()) =>
            {
                "are different constants"
            }
            Strictness::Decorations | Strictness::Names if !is_decorated_alike() => {
                "differ in their decorations"
            }
            Strictness::Names if names_hash(left) != names_hash(right) => "differ in their names",
            _ => {
                pairs.extend(known.is_none().then(|| (left.inst(), right.inst())));
                pending.extend(left.ty().zip(right.ty()).map(|(left, right)| (*left, *right)));
                pending.extend(left.args().zip(right.args()));
                continue;
            }
        };
        return Err(Mismatch { left, right, how });
    }
    Ok(pairs)
}
