//! The common items of two sequences.

use imara_diff::{Algorithm, Diff, InternedInput};
use std::hash::Hash;

/// The places of the items that both have, in order.
pub(super) fn common<T: Hash + Eq>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<(usize, usize)> {
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: imara_diff::Interner::new(0),
    };
    input.update_before(old);
    input.update_after(new);
    let diff = Diff::compute(Algorithm::Myers, &input);
    let old = (0..input.before.len()).filter(|at| !diff.is_removed(*at as u32));
    old.zip((0..input.after.len()).filter(|at| !diff.is_added(*at as u32))).collect()
}

/// Each stretch of the two that lies before a common item, with that item, and then the rest.
pub(super) fn stretches<'a, T>(
    common: &[(usize, usize)],
    [old, new]: [&'a [T]; 2],
) -> impl Iterator<Item = ([&'a [T]; 2], Option<[&'a T; 2]>)> {
    let starts = [(0, 0)].into_iter().chain(common.iter().map(|(a, b)| (a + 1, b + 1)));
    let ends = common.iter().copied().chain([(old.len(), new.len())]);
    starts.zip(ends).map(move |(start, end)| {
        (
            [&old[start.0..end.0], &new[start.1..end.1]],
            old.get(end.0).zip(new.get(end.1)).map(<[_; 2]>::from),
        )
    })
}
