//! Conditional constant propagation (Wegman and Zadeck, 1991).
//!
//! It assumes that a block does not run and a value is constant until shown otherwise, so it finds
//! constants that go round a loop or decide the branch that would have changed them.

use super::Options;
use super::dead_branches::target_for;
use super::simplify::{Freedom, freedom};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spvgen::ir::{BlockView, SideTable, Use};
use spvgen::pass::{Changed, Context};
use spvgen::{Block, Inst, Module, Op, Operand, Result, View};

/// What is known of a value that has been reached. It changes at most once, to `Varying`.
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
    /// Blocks that run, and whose instructions have not been evaluated.
    entered: Vec<Block>,
    /// Values that were taken for constants, and whose users have not been told otherwise.
    lost: Vec<Inst>,
}

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut solver = Solver::default();
    cx.each_function(|module, function| {
        // Without a constant going into a phi, plain folding finds all that this would.
        let takes_constant = |phi: View| phi.args().any(|value| value.op().is_constant());
        let view = module.view(function);
        let may_gain = view.blocks().any(|block| block.phis().any(takes_constant));
        let Some(entry) = view.entry_block().filter(|_| may_gain) else { return Ok(()) };
        solver.solve(module, entry.handle())?;
        for (inst, state) in solver.states.iter() {
            if let State::Constant(constant) = state {
                module.forward_value(inst, *constant)?;
            }
        }
        Ok(())
    })
}

impl Solver {
    fn solve(&mut self, module: &mut Module, entry: Block) -> Result<()> {
        self.states.clear();
        self.running.clear();
        self.edges = FxHashSet::default();
        self.running.insert(entry, ());
        self.entered.push(entry);
        loop {
            if let Some(value) = self.lost.pop() {
                module.view(value).uses().for_each(|found| self.tell_user(found));
            } else if let Some(block) = self.entered.pop() {
                self.enter(module, block)?;
            } else {
                return Ok(());
            }
        }
    }

    /// A value is reached before its uses are, unless the module is invalid.
    fn state(&self, value: View<'_>) -> State {
        match value.block() {
            Some(_) => self.states.get(value).copied().unwrap_or(State::Varying),
            None if value.op().is_constant() || value.op() == Op::ExtInstImport => {
                State::Constant(value.inst())
            }
            None => State::Varying,
        }
    }

    /// Notes one more state that `value` may have.
    fn meet(&mut self, value: View<'_>, state: State) {
        let known = self.states.get_or_insert_with(value, || state);
        if *known != state && std::mem::replace(known, State::Varying) != State::Varying {
            self.lost.push(value.inst());
        }
    }

    fn enter(&mut self, module: &mut Module, block: Block) -> Result<()> {
        let mut next = module.view(block).insts().next().map(View::inst);
        while let Some(inst) = next {
            let view = module.view(inst);
            next = view.next().map(View::inst);
            if view.ty().is_some() && view.op() != Op::Phi {
                let state = self.evaluate(module, inst)?;
                self.states.insert(inst, state);
            }
        }
        self.leave(module.view(block));
        Ok(())
    }

    /// Takes the edges that the block's branch may choose.
    fn leave(&mut self, block: BlockView<'_>) {
        let decided = block.terminator().and_then(|last| match self.state(last.arg(0)?) {
            State::Constant(constant) => {
                target_for(last, block.module().view(constant).constant_bits()?)
            }
            State::Varying => None,
        });
        let targets = block.successors().map(BlockView::handle);
        for target in targets.filter(|target| decided.is_none_or(|only| only == *target)) {
            self.edges.insert((block.handle(), target));
            if self.running.insert(target, ()).is_none() {
                self.entered.push(target);
            }
        }
        for found in block.uses().filter(|found| found.user().op() == Op::Phi) {
            self.feed_phi(found);
        }
    }

    /// Lets a phi see the entry that this use is half of, if its edge is taken.
    fn feed_phi(&mut self, found: Use<'_>) -> Option<()> {
        let (phi, at) = (found.user(), found.operand()? & !1);
        let edge = (phi.arg(at + 1)?.as_block()?.handle(), phi.block()?.handle());
        let state = match freedom(phi) {
            Freedom::None => State::Varying,
            _ => self.state(phi.arg(at)?),
        };
        self.edges.contains(&edge).then(|| self.meet(phi, state))
    }

    /// Follows up a use of a value that has turned out to vary.
    fn tell_user(&mut self, found: Use<'_>) {
        let user = found.user();
        match user.block() {
            _ if user.op() == Op::Phi => _ = self.feed_phi(found),
            _ if self.states.contains(user) => self.meet(user, State::Varying),
            Some(block) if user.op().is_terminator() && self.has_left(block) => self.leave(block),
            _ => {}
        }
    }

    fn has_left(&self, block: BlockView<'_>) -> bool {
        block.successors().any(|next| self.edges.contains(&(block.handle(), next.handle())))
    }

    fn evaluate(&self, module: &mut Module, inst: Inst) -> Result<State> {
        let view = module.view(inst);
        let ty = view.ty().filter(|_| {
            view.args().all(|arg| self.state(arg) != State::Varying)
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
