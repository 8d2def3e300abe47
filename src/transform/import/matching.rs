//! Pairing the parts of two types, which may be recursive and in different modules.

use crate::handle::Inst;
use crate::ir::{Operand, TypeView, View};
use crate::spv::{Decoration, Op};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::fmt;
use std::hash::BuildHasher;

/// What two types must share to match.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Strictness {
    Structure,
    Decorations,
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

/// A decoration without its ids, which mean nothing in another module.
type Plain = (Option<u32>, Decoration, Vec<Operand>);

impl<'m> View<'m> {
    /// A function's signature, or a value's type.
    pub(crate) fn full_type(self) -> Option<TypeView<'m>> {
        self.as_function().map_or(self.ty(), |function| function.function_type())
    }

    pub(super) fn plain_decorations(self) -> FxHashSet<Plain> {
        let plain = |operand: &Operand| operand.id().is_none();
        let all = self.decorations();
        all.map(|d| (d.member(), d.kind(), d.operands().filter(plain).collect())).collect()
    }

    /// A hash of its name and those of its members, in any order. Zero if it has none.
    pub(super) fn names_hash(self) -> u64 {
        let users = self.annotation_uses().map(|found| found.user());
        let names = users.filter(|user| matches!(user.op(), Op::Name | Op::MemberName));
        let hash = |name: View| FxBuildHasher.hash_one(name.raw_operands().0.get(1..)) | 1;
        names.fold(0, |sum, name| sum.wrapping_add(hash(name)))
    }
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
    let (mut pending, mut seen, mut pairs) = (vec![(left, right)], FxHashSet::default(), vec![]);
    while let Some((left, right)) = pending.pop() {
        let known = known(left);
        let is_same_length =
            || left.constant_bits().is_some_and(|bits| right.constant_bits() == Some(bits));
        if known == Some(right.inst())
            || is_same_length()
            || !seen.insert((left.index(), right.index()))
        {
            continue;
        }
        let is_decorated_alike = || left.plain_decorations() == right.plain_decorations();
        // A second pointer or signature of the same parts does as well as the first.
        let may_repeat = strictness == Strictness::Structure
            && matches!(left.op(), Op::TypePointer | Op::TypeFunction);
        let how = match strictness {
            _ if !same_literals(left, right) || !right.is_defined() => "differ",
            _ if known.is_some() && !may_repeat => "are alike, but the first has another copy",
            _ if !left.op().is_type() && !is_decorated_alike() => "are different constants",
            Strictness::Decorations | Strictness::Names if !is_decorated_alike() => {
                "differ in their decorations"
            }
            Strictness::Names if left.names_hash() != right.names_hash() => "differ in their names",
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
