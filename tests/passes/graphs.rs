//! The flow analyses against their definitions, and on very deep input.

use crate::{block, function, sketch};
use spvgen::analysis::{
    CallGraph, Cfg, ConstructKind, Constructs, DominanceFrontiers, Dominators, Loops, MemoryUse,
    Placement, PostDominators, Reaching,
};
use spvgen::ir::BlockPlace;
use spvgen::spv::{FunctionControl, LoopControl};
use spvgen::{Block, Function, Module, Op, Operand, Place, operands};
use std::collections::BTreeSet;
use testkit::Rng;

fn add_function(module: &mut Module, blocks: usize) -> (Function, Vec<Block>) {
    let void = module.void_type().unwrap();
    let ty = module.function_type(void, &[]).unwrap();
    let function = module.add_function(ty, FunctionControl::None).unwrap();
    (
        function,
        (0..blocks).map(|_| module.add_block(BlockPlace::EndOf(function)).unwrap()).collect(),
    )
}

/// A function with these successors for each block.
fn build(edges: &[Vec<usize>]) -> (Module, Function, Vec<Block>) {
    let mut module = Module::default();
    let (function, blocks) = add_function(&mut module, edges.len());
    let selector = module.constant(0u32);
    for (block, targets) in blocks.iter().zip(edges) {
        let mut operands: Vec<Operand> = Vec::new();
        for (case, target) in (0u32..).zip(targets) {
            operands.extend([
                if case == 0 { selector.into() } else { case.into() },
                blocks[*target].into(),
            ]);
        }
        let op = if targets.is_empty() { Op::Return } else { Op::Switch };
        module.insert(Place::EndOf(*block), op, None, &operands).unwrap();
    }
    (module, function, blocks)
}

/// What `start` reaches without passing `removed`.
fn reach(edges: &[Vec<usize>], start: usize, removed: Option<usize>) -> BTreeSet<usize> {
    let (mut found, mut work) = (BTreeSet::new(), vec![start]);
    while let Some(node) = work.pop() {
        if Some(node) != removed && found.insert(node) {
            work.extend(&edges[node]);
        }
    }
    found
}

/// The one strict dominator of `node` that all the others dominate.
fn nearest(count: usize, node: usize, dominates: impl Fn(usize, usize) -> bool) -> Option<usize> {
    let strict = || (0..count).filter(|other| *other != node && dominates(*other, node));
    strict().find(|near| strict().all(|far| dominates(far, *near)))
}

fn table(count: usize, holds: impl Fn(usize, usize) -> bool) -> Vec<Vec<bool>> {
    (0..count).map(|a| (0..count).map(|b| holds(a, b)).collect()).collect()
}

fn random_edges(rng: &mut Rng) -> Vec<Vec<usize>> {
    let count = rng.usize(2..15);
    let mut targets = |from: usize| {
        let ways = [0, 1, 1, 1, 2, 2, 2, 3][rng.usize(..8)];
        let mut one = || if rng.bool() { (from + 1).min(count - 1) } else { rng.usize(1..count) };
        (0..ways).map(|_| one()).collect()
    };
    (0..count).map(&mut targets).collect()
}

#[test]
fn on_any_walk_a_read_sees_the_last_write() {
    let mut phis = 0;
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let edges = random_edges(&mut rng);
        let (module, function, blocks) = build(&edges);
        let mut some = || Vec::from_iter(blocks.iter().copied().filter(|_| rng.usize(..3) == 0));
        let (writers, readers) = (some(), some());
        let placed = Placement::of(&module, function, &writers, &readers, &mut 10_000).unwrap();
        let hurried = Placement::of(&module, function, &writers, &readers, &mut 0);
        assert!(hurried.is_none() || placed.phis.is_empty());
        phis += placed.phis.len();
        for _ in 0..10 {
            let (mut at, mut last, mut held) = (0, None, vec![None; placed.phis.len()]);
            for _ in 0..40 {
                let value = |reaching| match reaching {
                    Reaching::Nothing => None,
                    Reaching::Write(writer) => Some(writer),
                    Reaching::Phi(phi) => held[phi],
                };
                let place = |list: &[Block]| list.iter().position(|own| *own == blocks[at]);
                if let Some(reader) = place(&readers) {
                    assert_eq!(value(placed.reads[reader]), last, "seed {seed}");
                }
                last = place(&writers).or(last);
                let Some(&next) = rng.choice(&edges[at]) else { break };
                if let Some(phi) = placed.phis.iter().position(|phi| phi.block == blocks[next]) {
                    let mut incoming = placed.phis[phi].incoming.iter();
                    held[phi] = value(incoming.find(|(_, from)| *from == blocks[at]).unwrap().0);
                }
                at = next;
            }
        }
    }
    assert!(phis > 500, "{phis}");
}

#[test]
fn analyses_agree_with_their_definitions_on_random_graphs() {
    let mut nested_loops = 0;
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let edges = random_edges(&mut rng);
        let count = edges.len();
        let (module, function, blocks) = build(&edges);
        let number = |block: Block| blocks.iter().position(|other| *other == block).unwrap();
        let (all, live) = (0..count, reach(&edges, 0, None));
        let sources = |to: usize| {
            live.iter().copied().filter(|from| edges[*from].contains(&to)).collect::<Vec<_>>()
        };

        let dominates =
            table(count, |a, b| live.contains(&b) && !reach(&edges, 0, Some(a)).contains(&b));
        let leaves =
            |from, removed| reach(&edges, from, removed).iter().any(|at| edges[*at].is_empty());
        let post_dominates = table(count, |a, b| leaves(b, None) && !leaves(b, Some(a)));
        let (cfg, dominators) =
            (module.analysis::<Cfg>(function), module.analysis::<Dominators>(function));
        let post = module.analysis::<PostDominators>(function);
        let frontiers = module.analysis::<DominanceFrontiers>(function);
        assert_eq!(
            table(count, |a, b| dominators.dominates(blocks[a], blocks[b])),
            dominates,
            "{edges:?}"
        );
        assert_eq!(
            table(count, |a, b| post.post_dominates(blocks[a], blocks[b])),
            post_dominates,
            "{edges:?}"
        );
        assert_eq!(BTreeSet::from_iter(cfg.postorder().map(number)), live);
        for (a, block) in blocks.iter().copied().enumerate() {
            assert_eq!(
                dominators.immediate(block).map(number),
                nearest(count, a, |a, b| dominates[a][b])
            );
            assert_eq!(
                post.immediate(block).map(number),
                nearest(count, a, |a, b| post_dominates[a][b])
            );
            let dominated = BTreeSet::from_iter(dominators.dominated(block).map(number));
            assert!(dominated.into_iter().eq(all.clone().filter(|b| dominates[a][*b])));
            let ends_at = |b: &usize| {
                sources(*b).iter().any(|from| dominates[a][*from]) && (a == *b || !dominates[a][*b])
            };
            let mut frontier: Vec<usize> = frontiers.of(block).map(number).collect();
            frontier.sort();
            assert_eq!(frontier, Vec::from_iter(all.clone().filter(ends_at)), "{edges:?}");
        }

        let body = |header: usize| -> BTreeSet<usize> {
            let latches =
                Vec::from_iter(sources(header).into_iter().filter(|from| dominates[header][*from]));
            let returns = |b: usize| {
                latches
                    .iter()
                    .any(|latch| b == header || reach(&edges, b, Some(header)).contains(latch))
            };
            live.iter().copied().filter(|b| returns(*b)).collect()
        };
        let bodies: Vec<_> = all.clone().map(body).collect();
        let loops = module.analysis::<Loops>(function);
        assert_eq!(loops.len(), bodies.iter().filter(|body| !body.is_empty()).count(), "{edges:?}");
        for found in loops.iter() {
            let header = number(found.header());
            assert_eq!(
                BTreeSet::from_iter(found.blocks().map(number)),
                bodies[header],
                "{edges:?}"
            );
            assert!(all.clone().all(|b| found.contains(blocks[b]) == bodies[header].contains(&b)));
            assert_eq!(found.depth(), bodies.iter().filter(|body| body.contains(&header)).count());
            nested_loops += usize::from(found.parent().is_some());
        }
        for b in all.clone() {
            let smallest =
                all.clone().filter(|h| bodies[*h].contains(&b)).min_by_key(|h| bodies[*h].len());
            assert_eq!(loops.innermost(blocks[b]).map(|found| number(found.header())), smallest);
        }
    }
    assert!(nested_loops > 50, "only {nested_loops} loops were nested");
}

#[test]
fn nothing_recurses_on_depth() {
    const DEPTH: usize = 10_000;
    let work = || {
        // Loops inside each other: the headers, then each loop's latch and merge block.
        let mut module = Module::default();
        let (function, blocks) = add_function(&mut module, 1 + 3 * DEPTH);
        let condition = module.constant(true);
        let mut end = |block: Block, op, operands: &[Operand]| {
            module.insert(Place::EndOf(block), op, None, operands).unwrap()
        };
        end(blocks[0], Op::Branch, operands![blocks[1]]);
        for level in 1..=DEPTH {
            let at = 1 + DEPTH + 2 * (DEPTH - level);
            let (header, latch, merge) = (blocks[level], blocks[at], blocks[at + 1]);
            end(header, Op::LoopMerge, operands![merge, latch, LoopControl::None]);
            end(header, Op::Branch, operands![blocks[level + 1]]);
            end(latch, Op::BranchConditional, operands![condition, header, merge]);
            match blocks.get(at + 2) {
                Some(outer) => end(merge, Op::Branch, operands![*outer]),
                None => end(merge, Op::Return, &[]),
            };
        }
        let (first, deepest, last) = (blocks[0], blocks[DEPTH + 1], blocks[3 * DEPTH]);
        assert!(module.analysis::<Dominators>(function).dominates(deepest, last));
        assert!(module.analysis::<PostDominators>(function).post_dominates(deepest, first));
        assert_eq!(module.analysis::<Loops>(function).innermost(deepest).unwrap().depth(), DEPTH);
        assert_eq!(module.analysis::<Constructs>(function).depth(deepest), DEPTH);

        let chain: Vec<Vec<usize>> =
            (1..DEPTH).map(|next| vec![next, DEPTH - 1]).chain([vec![]]).collect();
        let (chained, own, links) = build(&chain);
        assert!(chained.analysis::<DominanceFrontiers>(own).of(links[1]).eq([links[DEPTH - 1]]));

        let (void, mut top) = (module.void_type().unwrap(), function);
        for _ in 0..DEPTH {
            let (caller, body) = add_function(&mut module, 1);
            module
                .insert(Place::EndOf(body[0]), Op::FunctionCall, Some(void), operands![top])
                .unwrap();
            module.insert(Place::EndOf(body[0]), Op::Return, None, &[]).unwrap();
            top = caller;
        }
        assert_eq!(
            module.module_analysis::<CallGraph>().reachable_functions([top]).len(),
            DEPTH + 1
        );
        assert!(!module.module_analysis::<MemoryUse>().of(top).unwrap().unknown().writes);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn constructs_name_what_governs_a_block() {
    let module = sketch(
        "OpBranch %loop
        %loop = OpLabel; OpLoopMerge %done %next None; OpBranchConditional %true %body %done
        %body = OpLabel; OpSelectionMerge %after None; OpSwitch %n %after 1 %case
        %case = OpLabel; OpSelectionMerge %dead None; OpBranchConditional %true %left %right
        %left = OpLabel; OpBranch %after; %right = OpLabel; OpBranch %next
        %dead = OpLabel; OpUnreachable; %after = OpLabel; OpBranch %next
        %next = OpLabel; OpBranch %loop; %done = OpLabel",
    );
    let constructs = module.analysis::<Constructs>(function(&module, "main"));
    let at = |name| block(&module, name);
    assert_eq!(constructs.innermost(at("left")).unwrap().merge, at("dead"));
    assert_eq!(constructs.enclosing_breakable(at("left")).unwrap().kind, ConstructKind::Switch);
    assert_eq!(constructs.enclosing_loop(at("dead")).unwrap().continue_target, Some(at("next")));
    assert_eq!(constructs.merged_at(at("after")).unwrap().header, at("body"));
    assert_eq!(constructs.continuing_loop(at("next")).unwrap().header, at("loop"));
    assert_eq!(constructs.continuing_loop(at("after")), None);
    assert_eq!(
        ["loop", "body", "left", "after", "done"].map(|name| constructs.depth(at(name))),
        [0, 1, 3, 1, 0]
    );
}

#[test]
fn a_row_of_one_block_loops_ends_outside_them_all() {
    let module = sketch(
        "OpBranch %a
        %a = OpLabel; OpLoopMerge %b %a None; OpBranchConditional %true %a %b
        %b = OpLabel; OpLoopMerge %done %b None; OpBranchConditional %true %b %done
        %done = OpLabel",
    );
    let constructs = module.analysis::<Constructs>(function(&module, "main"));
    let continuing = |name| constructs.continuing_loop(block(&module, name)).map(|own| own.header);
    assert_eq!([continuing("b"), continuing("done")], [Some(block(&module, "b")), None]);
}

#[test]
fn the_call_graph_finds_recursion_and_what_is_reached() {
    let module = sketch(
        "%p = OpTypePointer Private %u32; %used = OpVariable %p Private; %unused = OpVariable %p Private
        %1 = OpFunctionCall %void %ping
        %ping = OpFunction %void None %fn; %2 = OpLabel; %3 = OpFunctionCall %void %pong; OpReturn; OpFunctionEnd
        %pong = OpFunction %void None %fn; %4 = OpLabel; OpStore %used %c0
        %5 = OpFunctionCall %void %ping; OpReturn; OpFunctionEnd
        %idle = OpFunction %void None %fn; %6 = OpLabel; OpStore %unused %c0; OpReturn; OpFunctionEnd",
    );
    let calls = module.module_analysis::<CallGraph>();
    let all @ [main, ping, pong, _] =
        ["main", "ping", "pong", "idle"].map(|name| function(&module, name));
    assert_eq!(all.map(|each| calls.is_recursive(each)), [false, true, true, false]);
    assert_eq!(calls.reachable_functions([main]), [main, ping, pong]);
    assert_eq!(calls.reachable_variables([main]), [crate::inst(&module, "used")]);
    assert!(calls.callers(ping).eq([main, pong]));
    let memory = module.module_analysis::<MemoryUse>();
    assert!(memory.of(main).unwrap().global(crate::inst(&module, "used")).writes);
}
