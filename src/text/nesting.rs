//! The order and depth in which a function's blocks are easiest to read.

use crate::binary;
use crate::spv::Op;
use rustc_hash::FxHashMap;

/// Deeper blocks are indented no further, so the text stays in proportion to the module.
const DEEPEST: usize = 2048;

/// The labels that a block leads to, each with how much deeper it lies. What is read last is first.
fn leads(block: &[&[u32]], selector_words: impl Fn(u32) -> usize) -> Vec<(u32, usize)> {
    // As in `spirv-dis`, a line marker after the terminator hides where the block leads.
    let mut ending = block.iter().rev();
    let (Some(last), Some(before)) = (ending.next(), ending.next()) else { return Vec::new() };
    let mut all = match (binary::opcode(before[0]), *before) {
        (Op::LoopMerge, [_, merge, continuing, ..]) => vec![(*merge, 0), (*continuing, 1)],
        (Op::SelectionMerge, [_, merge, ..]) => vec![(*merge, 0)],
        _ => Vec::new(),
    };
    match (binary::opcode(last[0]), *last) {
        (Op::Branch, [_, next]) => all.push((*next, if all.is_empty() { 0 } else { 2 })),
        (Op::BranchConditional, [_, _, yes, no, ..]) => all.extend([(*no, 2), (*yes, 2)]),
        (Op::Switch, [_, selector, default, cases @ ..]) => {
            let targets =
                cases.chunks_exact(selector_words(*selector) + 1).filter_map(<[u32]>::last);
            all.extend(targets.rev().chain([default]).map(|target| (*target, 2)));
        }
        _ => {}
    }
    all
}

/// The index and depth of each block: a construct's own blocks before its merge block, and those
/// that nothing leads to at the end. Each block starts with its `OpLabel`.
pub(super) fn arrange(
    blocks: &[&[&[u32]]],
    selector_words: impl Fn(u32) -> usize,
) -> Vec<(usize, usize)> {
    let labels = blocks.iter().zip(0..).filter_map(|(block, at)| Some((*block[0].get(1)?, at)));
    let places: FxHashMap<u32, usize> = labels.collect();
    let (mut depths, mut is_seen) = (vec![None; blocks.len()], vec![false; blocks.len()]);
    let (mut finished, mut path) = (Vec::new(), Vec::new());
    let mut next = (!blocks.is_empty()).then_some(0);
    loop {
        if let Some(at) = next.filter(|at: &usize| !std::mem::replace(&mut is_seen[*at], true)) {
            let depth: usize = *depths[at].get_or_insert(0);
            let known = leads(blocks[at], &selector_words).into_iter();
            let known = Vec::from_iter(
                known.filter_map(|(label, deeper)| Some((*places.get(&label)?, deeper))),
            );
            for (target, deeper) in &known {
                depths[*target].get_or_insert(DEEPEST.min(depth + deeper));
            }
            path.push((at, depth, known.into_iter()));
        }
        let Some((at, depth, targets)) = path.last_mut() else { break };
        next = targets.next().map(|(target, _)| target);
        if next.is_none() {
            finished.push((*at, *depth));
            path.pop();
        }
    }
    let unreachable = (0..blocks.len()).filter(|at| !is_seen[*at]).map(|at| (at, 0));
    finished.into_iter().rev().chain(unreachable).collect()
}
