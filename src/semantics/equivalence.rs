//! Logical equivalence of types.

use crate::grammar::Tag;
use crate::ir::{TypeView, View};
use rustc_hash::FxHashMap;

/// Types that are taken to be equivalent unless a difference turns up, as a union-find forest.
#[derive(Default)]
struct Assumed(FxHashMap<(bool, usize), (bool, usize)>);

impl Assumed {
    fn root(&mut self, start: (bool, usize)) -> (bool, usize) {
        let root = std::iter::successors(Some(start), |at| self.0.get(at).copied()).last();
        let (root, mut at) = (root.unwrap_or(start), start);
        while at != root {
            at = self.0.insert(at, root).unwrap_or(root);
        }
        root
    }

    /// False if the two were already taken to be equivalent.
    fn join(&mut self, left: View<'_>, right: View<'_>) -> bool {
        let (left, right) = (self.root((false, left.index())), self.root((true, right.index())));
        left != right && self.0.insert(left, right).is_none()
    }
}

impl TypeView<'_> {
    /// Whether two types have the same structure, whatever their names, offsets, strides and other
    /// decorations. They may be in different modules, and may be recursive.
    ///
    /// An array whose length is a specialisation constant matches only an array of that constant.
    pub fn is_equivalent(self, other: TypeView<'_>) -> bool {
        let (mut assumed, mut pending) = (Assumed::default(), vec![(self.0, other.0)]);
        while let Some((left, right)) = pending.pop() {
            if left == right || !assumed.join(left, right) {
                continue;
            }
            if !left.op().is_type() {
                match left.constant_bits() {
                    Some(bits) if right.constant_bits() == Some(bits) => continue,
                    _ => return false,
                }
            }
            let ((words, tags), (other_words, other_tags)) =
                (left.raw_operands(), right.raw_operands());
            let differs = |((a, b), tag): ((&u32, &u32), &Tag)| !tag.is_id() && a != b;
            if left.op() != right.op()
                || tags != other_tags
                || words.iter().zip(other_words).zip(tags).any(differs)
            {
                return false;
            }
            pending.extend(left.args().zip(right.args()));
        }
        true
    }
}
