//! Making the function's blocks, branches and merge instructions those of a structured graph.

use super::carry::Carrier;
use super::graph::{Graph, Node, Role};
use super::repair::{filler, repair};
use crate::error::Result;
use crate::ir::{Block, BlockPlace, Function, Inst, Module, Operand, Place, View, operands};
use crate::spv::{DebugOp, LoopControl, Op, SelectionControl};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many phi entries may be added for each instruction, and besides. Further values go through
/// local variables, since many values that pass many joins would need a phi at each.
const STEPS_FOR_EACH: usize = 8;
const FREE_STEPS: usize = 20_000;

pub(super) fn write(
    module: &mut Module,
    function: Function,
    graph: &Graph,
    order: &[usize],
) -> Result<()> {
    let mut steps = FREE_STEPS + STEPS_FOR_EACH * module.view(function).insts().count();
    let mut blocks = vec![None; graph.nodes.len()];
    for &node in order {
        let block = graph.nodes[node].block().map_or_else(|| module.declare_block(), Ok)?;
        module.move_block(block, BlockPlace::EndOf(function))?;
        blocks[node] = Some(block);
    }
    let blocks = Blocks(blocks);
    if let Some(old) = graph.nodes[0].block().filter(|_| graph.start != 0) {
        move_openers(module, old, blocks.of(graph.start))?;
    }

    let hints: Vec<_> = order.iter().map(|node| hints(module, &graph.nodes[*node])).collect();
    let merges = module.view(function).blocks().filter_map(|block| block.merge_inst());
    module.erase_all(&Vec::from_iter(merges.map(View::inst)))?;
    let mut carrier = Carrier::new(module, function, graph, order, &blocks);
    let thinned = carrier.carry_phis(&mut steps)?;
    let selectors = carrier.make_selectors()?;
    for (&own, hints) in order.iter().zip(hints) {
        let (node, block) = (&graph.nodes[own], blocks.of(own));
        match node.role {
            Role::Block(_) => redirect(module, graph, &blocks, own)?,
            _ => end_block(module, graph, &blocks, own, selectors.get(&own).copied())?,
        }
        if node.merge.is_some() {
            let named = node.merge.iter().chain(&node.continue_target);
            let all: Vec<Operand> = named.map(|own| blocks.of(*own).into()).chain(hints).collect();
            module.insert(Place::BeforeExit(block), merge_op(node), None, &all)?;
        }
    }
    let dropped = graph.nodes.iter().zip(&blocks.0).filter(|(_, kept)| kept.is_none());
    erase_blocks(module, &Vec::from_iter(dropped.filter_map(|(node, _)| node.block())))?;

    repair(module, function, &graph.nodes.iter().filter_map(Node::block).collect(), &mut steps)?;
    for phi in thinned {
        let value = module.view(phi).arg(0).filter(|own| own.op() == Op::Phi && own.inst() != phi);
        value.map(View::inst).map_or(Ok(()), |value| module.replace(phi, value))?;
    }
    Ok(())
}

/// The block of each node that stays.
pub(super) struct Blocks(Vec<Option<Block>>);

impl Blocks {
    pub(super) fn of(&self, node: usize) -> Block {
        self.0[node].expect("the order holds whatever its nodes lead to")
    }
}

fn merge_op(node: &Node) -> Op {
    if node.continue_target.is_some() { Op::LoopMerge } else { Op::SelectionMerge }
}

/// What follows the blocks in the node's merge instruction.
fn hints(module: &Module, node: &Node) -> Vec<Operand> {
    let old = node.hints.map(|old| module.view(old)).filter(|old| old.op() == merge_op(node));
    match (old, merge_op(node)) {
        (Some(old), Op::LoopMerge) => old.operands().skip(2).collect(),
        (Some(old), _) => old.operands().skip(1).collect(),
        (None, Op::LoopMerge) => vec![LoopControl::None.into()],
        (None, _) => vec![SelectionControl::None.into()],
    }
}

/// Moves what only a function's first block may hold.
fn move_openers(module: &mut Module, old: Block, new: Block) -> Result<()> {
    let is_opener = |view: &View| {
        view.op().is_variable() || view.debug_op() == Some(DebugOp::DebugFunctionDefinition)
    };
    let openers: Vec<Inst> = module.view(old).insts().filter(is_opener).map(View::inst).collect();
    openers.into_iter().try_for_each(|inst| module.move_to(inst, Place::EndOf(new)))
}

/// Makes a block's own terminator follow its node's edges.
fn redirect(module: &mut Module, graph: &Graph, blocks: &Blocks, own: usize) -> Result<()> {
    let Some(last) = module.view(blocks.of(own)).terminator() else { return Ok(()) };
    let edges = graph.nodes[own].edges.iter().map(|edge| graph.edges[*edge]).enumerate();
    let targets: FxHashMap<Inst, (usize, Inst)> = edges
        .filter_map(|(at, edge)| {
            Some((graph.nodes[edge.destination].block()?.inst(), (at, blocks.of(edge.to).inst())))
        })
        .collect();
    let (op, inst) = (last.op(), last.inst());
    if op == Op::BranchConditional && targets.len() == 1 {
        return module.redefine(inst, Op::Branch, None, operands![blocks.of(graph.next(own))]);
    } else if op == Op::Switch {
        let all: Vec<Operand> = last.operands().collect();
        let mut cases: Vec<_> = all[2..].chunks(2).zip(last.args().skip(2)).collect();
        cases.sort_by_key(|(_, to)| targets.get(&to.inst()).map(|(at, _)| *at));
        let sorted = all[..2].iter().chain(cases.iter().flat_map(|(case, _)| *case));
        module.set_operands(inst, &Vec::from_iter(sorted.cloned()))?;
    }
    module.remap_operands(inst, |old| targets.get(&old).map_or(old, |(_, new)| *new))
}

/// Gives an added block its terminator.
fn end_block(
    module: &mut Module,
    graph: &Graph,
    blocks: &Blocks,
    own: usize,
    selector: Option<Inst>,
) -> Result<()> {
    let node = &graph.nodes[own];
    let selector = match node.role {
        Role::Once => Some(super::carry::number(module, 0)?),
        _ => selector,
    };
    let mut all: Vec<Operand> = selector.into_iter().map(Operand::from).collect();
    for (at, edge) in node.edges.iter().map(|edge| graph.edges[*edge]).enumerate() {
        all.extend((node.is_switch && at > 0).then_some(Operand::Literal(edge.destination as u32)));
        all.push(blocks.of(edge.to).into());
    }
    let op = match node.edges.len() {
        _ if node.is_switch => Op::Switch,
        0 => Op::Unreachable,
        1 => Op::Branch,
        _ => Op::BranchConditional,
    };
    module.insert(Place::EndOf(blocks.of(own)), op, None, &all).map(drop)
}

/// Erases blocks that nothing reaches. What stays of the unreachable may still use their values.
fn erase_blocks(module: &mut Module, dropped: &[Block]) -> Result<()> {
    let all: FxHashSet<Block> = dropped.iter().copied().collect();
    let stays = |user: View| user.block().is_some_and(|block| !all.contains(&block.handle()));
    let insts = dropped.iter().flat_map(|block| module.view(*block).insts());
    let missed = insts.filter(|value| value.users().any(stays));
    for (value, ty) in
        Vec::from_iter(missed.filter_map(|own| Some((own.inst(), own.type_handle()?))))
    {
        let filler = filler(module, ty)?;
        module.replace_uses(value, filler)?;
    }
    module.erase_all(&Vec::from_iter(dropped.iter().map(|block| block.inst())))
}
