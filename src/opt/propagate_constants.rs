//! Conditional constant propagation (Wegman and Zadeck, 1991).
//!
//! It assumes that a block does not run and a value is constant until shown otherwise, so it finds
//! constants that go round a loop or decide the branch that would have changed them.

use super::Options;
use super::dead_branches::target_for;
use super::simplify::{Freedom, freedom};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spvgen::analysis::Cfg;
use spvgen::ir::SideTable;
use spvgen::pass::{Changed, Context};
use spvgen::{Block, Function, Inst, Module, Op, Operand, Result, View};

/// Each sweep carries news once round the loops. A function that needs more is left alone.
const MOST_SWEEPS: usize = 8;

/// What is known of a value that has been reached.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Constant(Inst),
    Varying,
}

#[derive(Default)]
struct Solver {
    states: SideTable<State>,
    running: SideTable<()>,
    edges: FxHashSet<(Block, Block)>,
    /// A phi that the sweep has passed may now see something else.
    is_unsettled: bool,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut solver = Solver::default();
    cx.each_function(|module, function| {
        // Without a constant going into a phi, plain folding finds all that this would.
        let takes_constant = |phi: View| phi.args().any(|value| value.op().is_constant());
        let may_gain = module.view(function).blocks().any(|block| block.phis().any(takes_constant));
        if may_gain && solver.solve(module, function)? {
            for (inst, state) in solver.states.iter() {
                if let State::Constant(constant) = state {
                    module.forward_value(inst, *constant)?;
                }
            }
        }
        Ok(())
    })
}

impl Solver {
    fn solve(&mut self, module: &mut Module, function: Function) -> Result<bool> {
        let cfg = module.analysis::<Cfg>(function);
        self.states.clear();
        self.running.clear();
        self.edges = FxHashSet::default();
        self.running.insert(cfg.blocks()[0], ());
        for sweep in 0..MOST_SWEEPS {
            self.is_unsettled = false;
            for block in cfg.reverse_postorder() {
                if self.running.contains(block) {
                    self.visit(module, block, sweep == 0)?;
                }
            }
            if !self.is_unsettled {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn state(&self, value: View<'_>) -> Option<State> {
        match value.block() {
            Some(_) => self.states.get(value).copied(),
            None if value.op().is_constant() || value.op() == Op::ExtInstImport => {
                Some(State::Constant(value.inst()))
            }
            None => Some(State::Varying),
        }
    }

    fn visit(&mut self, module: &mut Module, block: Block, is_first_sweep: bool) -> Result<()> {
        let mut next = module.view(block).insts().next().map(View::inst);
        while let Some(inst) = next {
            let view = module.view(inst);
            next = view.next().map(View::inst);
            let old = self.states.get(inst).copied();
            if view.ty().is_none() || old == Some(State::Varying) {
                continue;
            }
            let new = if view.op() == Op::Phi {
                self.meet(view, block)
            } else {
                self.evaluate(module, inst)?
            };
            if old != Some(new) {
                self.states.insert(inst, if old.is_none() { new } else { State::Varying });
                self.is_unsettled |= !is_first_sweep;
            }
        }
        let view = module.view(block);
        let decided = view.terminator().and_then(|last| match self.state(last.arg(0)?)? {
            State::Constant(constant) => target_for(last, module.view(constant).constant_bits()?),
            State::Varying => None,
        });
        for target in
            view.successors().filter(|target| decided.is_none_or(|only| only == target.handle()))
        {
            if self.edges.insert((block, target.handle())) {
                self.running.insert(target, ());
                let was_passed = target.phis().next().is_some_and(|phi| self.states.contains(phi));
                self.is_unsettled |= was_passed || !is_first_sweep;
            }
        }
        Ok(())
    }

    fn meet(&self, phi: View<'_>, block: Block) -> State {
        let taken =
            phi.incoming().filter(|(_, source)| self.edges.contains(&(source.handle(), block)));
        let states = taken.map(|(value, _)| self.state(value).unwrap_or(State::Varying));
        states.reduce(|a, b| if a == b { a } else { State::Varying }).unwrap_or(State::Varying)
    }

    fn evaluate(&self, module: &mut Module, inst: Inst) -> Result<State> {
        let view = module.view(inst);
        let is_constant = |arg: View| matches!(self.state(arg), Some(State::Constant(_)));
        let ty = view.ty().filter(|_| {
            view.args().all(is_constant)
                && view.effects().is_pure()
                && freedom(view) != Freedom::None
        });
        let Some(ty) = ty.map(|ty| ty.handle()) else { return Ok(State::Varying) };
        let known = |operand: Operand| match operand.id().and_then(|id| self.states.get(id)) {
            Some(State::Constant(constant)) => Operand::Id(*constant),
            _ => operand,
        };
        let operands: SmallVec<[Operand; 4]> = view.operands().map(known).collect();
        Ok(module.evaluate(view.op(), ty, &operands)?.map_or(State::Varying, State::Constant))
    }
}
