//! Flow graphs of gotos that make copying exponential, or nesting deep, or phis quadratic.

use super::Parts;
use crate::Rng;
use std::fmt::Write;

/// Blocks from 0 to `size`, the last of which ends the function. `targets` gives the two ways on of
/// each other one. A value passes through them all in phis.
fn graph(parts: &mut Parts, size: usize, mut targets: impl FnMut(usize) -> [usize; 2]) {
    let targets: Vec<_> = (0..size).map(|at| targets(at).map(|to| to.min(size))).collect();
    let mut entries = vec![String::new(); size + 1];
    entries[0] += " %v0 %entry";
    for (at, [a, b]) in targets.iter().enumerate() {
        for to in [Some(a), (a != b).then_some(b)].into_iter().flatten() {
            write!(entries[*to], " %y{at} %b{at}").unwrap();
        }
    }
    add!(parts.body, "OpBranch %b0");
    for (at, [a, b]) in targets.into_iter().enumerate() {
        add!(parts.body, "%b{at} = OpLabel\n%x{at} = OpPhi %uint{}", entries[at]);
        add!(parts.body, "%y{at} = OpIMul %uint %x{at} %x{at}");
        if a == b {
            add!(parts.body, "OpBranch %b{a}");
        } else {
            add!(parts.body, "%c{at} = OpULessThan %bool %seven %y{at}");
            add!(parts.body, "OpBranchConditional %c{at} %b{a} %b{b}");
        }
    }
    add!(parts.body, "%b{size} = OpLabel\n%result = OpPhi %uint{}", entries[size]);
}

pub fn diamonds(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [[at + 1, at + 2], [at + 2; 2], [at + 1; 2]][at % 3]);
}

pub fn ladder(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [at.div_ceil(2) * 2 + 1, at.div_ceil(2) * 2 + 2]);
}

pub fn overlaps(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [at + 1, at + 3]);
}

pub fn early_ends(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [at + 1, size]);
}

/// Each failure skips more of the first half, and does more of the second.
pub fn cleanups(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [at + 1, if at < size / 2 { size - at } else { at + 1 }]);
}

/// Each has an else, in the middle third, and a block of its own to end at.
pub fn conditionals(parts: &mut Parts, size: usize) {
    let depth = size / 3;
    graph(parts, size, |at| match at / depth {
        0 if at + 1 < depth => [at + 1, at + depth],
        0 => [at + depth; 2],
        1 => [4 * depth - 1 - at; 2],
        _ => [at + 1; 2],
    });
}

/// Each header can leave half of the loops around it.
pub fn loops(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [at + 1, if at < size / 2 { size - at / 2 } else { size - 1 - at }]);
}

/// The only way out of a nest of loops is from a branch in the innermost, and leads to a use of
/// every value before it.
pub fn far_uses(parts: &mut Parts, size: usize) {
    let depth = 100;
    let middle = size - depth - 1;
    graph(parts, size, |at| match at {
        _ if at == depth - 1 => [at + 1, middle + 1],
        _ if at < middle => [at + 1; 2],
        _ if at == middle => [size, at + 1],
        _ if at + 1 < size => [at + 1, size - 1 - at],
        _ => [0; 2],
    });
    add!(parts.globals, "%two = OpConstant %uint 2");
    add!(parts.body, "OpControlBarrier %two %two %zero");
    (0..middle).for_each(|at| add!(parts.body, "OpStore %word %y{at}"));
}

pub fn irreducible_row(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [[at + 1, at + 2], [at + 1, at + 2], [at - at.min(1), at + 1]][at % 3]);
}

/// A chain that is linked both ways, and entered at both ends.
pub fn irreducible_nest(parts: &mut Parts, size: usize) {
    graph(parts, size, |at| [at + 1, if at < 2 { size - 1 } else { at - 1 }]);
}

pub fn random(parts: &mut Parts, size: usize) {
    let mut rng = Rng::with_seed(1);
    graph(parts, size, |at| [at + 1, rng.usize(..size)]);
}
