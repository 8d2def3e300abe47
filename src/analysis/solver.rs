//! Sparse conditional propagation (Wegman and Zadeck, 1991), for any kind of fact about values.
//!
//! It assumes that a block does not run until an edge to it is taken, and looks at a value again
//! only when the fact of an operand has grown.

use crate::ir::{Block, BlockView, Function, FunctionView, Inst, Module, SideTable, Use, View};
use crate::spv::Op;
use rustc_hash::FxHashSet;

/// What a [`Solver`] finds out about each value.
///
/// ```
/// use spvgen::analysis::{Domain, Solver};
/// use spvgen::ir::SideTable;
/// use spvgen::{Op, View};
///
/// /// Whether a value may depend on what was loaded from memory.
/// struct Loaded;
///
/// impl Domain for Loaded {
///     type Fact = bool;
///
///     fn evaluate(&mut self, value: View, facts: &SideTable<bool>) -> bool {
///         value.op() == Op::Load || value.args().any(|arg| facts.get(arg) == Some(&true))
///     }
///
///     fn join(&mut self, known: &bool, other: bool) -> Option<bool> {
///         (other && !known).then_some(true)
///     }
/// }
///
/// # let module = spvgen::Module::from_bytes(&std::fs::read("examples/shader.spv")?)?;
/// # let function = module.functions().next().unwrap();
/// let mut solver = Solver::default();
/// assert!(solver.solve(&mut Loaded, function).iter().any(|(_, is_loaded)| *is_loaded));
/// # Ok::<(), spvgen::Error>(())
/// ```
pub trait Domain {
    /// What is known of one value. It must be able to grow only a few times.
    type Fact: Clone;

    /// The fact of a value other than a phi, given those found so far.
    ///
    /// Constants, globals and parameters are not in `facts`. One that goes into a phi is evaluated.
    fn evaluate(&mut self, value: View<'_>, facts: &SideTable<Self::Fact>) -> Self::Fact;

    /// A fact that covers both, or `None` if `known` does already.
    fn join(&mut self, known: &Self::Fact, other: Self::Fact) -> Option<Self::Fact>;

    /// Whether the fact can grow no more, which spares evaluating its value again.
    fn is_final(&self, _fact: &Self::Fact) -> bool {
        false
    }

    /// What a phi learns from the value that comes to it from a block.
    fn arrive(&mut self, _phi: View<'_>, _from: BlockView<'_>, fact: Self::Fact) -> Self::Fact {
        fact
    }

    /// The one block that a conditional branch or switch can choose, if the facts decide it.
    fn only_target(&mut self, _branch: View<'_>, _facts: &SideTable<Self::Fact>) -> Option<Block> {
        None
    }

    /// Hears that a value has its first fact or a greater one. It adds to `stale` the values and
    /// branches that follow from that fact without having the value as an operand.
    fn changed(&mut self, _value: View<'_>, _stale: &mut Vec<Inst>) {}
}

/// Finds the facts of a [`Domain`]. Keep one for a whole pass, since it reuses its memory.
#[derive(Debug)]
pub struct Solver<F> {
    facts: SideTable<F>,
    running: SideTable<()>,
    edges: FxHashSet<(Block, Block)>,
    /// Blocks that run, and whose instructions have not been evaluated.
    entered: Vec<Block>,
    /// Values whose users have not seen their latest fact.
    grown: Vec<Inst>,
    /// What the domain wants to be looked at again.
    stale: Vec<Inst>,
}

impl<F> Default for Solver<F> {
    fn default() -> Solver<F> {
        let (facts, running, edges, entered, grown, stale) = Default::default();
        Solver { facts, running, edges, entered, grown, stale }
    }
}

impl<F: Clone> Solver<F> {
    /// The fact of each value in the blocks of `function` that can run.
    pub fn solve(
        &mut self,
        domain: &mut impl Domain<Fact = F>,
        function: FunctionView<'_>,
    ) -> &SideTable<F> {
        self.solve_together(domain, function.module(), [function.handle()])
    }

    /// [`Solver::solve`] for a domain that carries facts between functions.
    pub fn solve_together(
        &mut self,
        domain: &mut impl Domain<Fact = F>,
        module: &Module,
        functions: impl IntoIterator<Item = Function>,
    ) -> &SideTable<F> {
        self.facts.clear();
        self.running.clear();
        self.edges = FxHashSet::default();
        let entries = functions.into_iter().filter_map(|own| module.view(own).entry_block());
        entries.for_each(|entry| self.reach(entry.handle()));
        loop {
            if let Some(value) = self.grown.pop() {
                for found in module.view(value).uses() {
                    self.look_again(domain, found.user(), Some(found));
                }
            } else if let Some(inst) = self.stale.pop() {
                self.look_again(domain, module.view(inst), None);
            } else if let Some(block) = self.entered.pop() {
                let block = module.view(block);
                for value in block.insts().filter(|own| own.ty().is_some() && own.op() != Op::Phi) {
                    self.facts.insert(value, domain.evaluate(value, &self.facts));
                    domain.changed(value, &mut self.stale);
                }
                self.leave(domain, block);
            } else {
                return &self.facts;
            }
        }
    }

    /// Whether the last solution found that the block can run.
    pub fn runs(&self, block: Block) -> bool {
        self.running.contains(block)
    }

    fn reach(&mut self, block: Block) {
        if self.running.insert(block, ()).is_none() {
            self.entered.push(block);
        }
    }

    fn grow(&mut self, domain: &mut impl Domain<Fact = F>, value: View<'_>, fact: F) {
        let Some(known) = self.facts.get_mut(value) else {
            self.facts.insert(value, fact);
            return domain.changed(value, &mut self.stale);
        };
        if let Some(grown) = domain.join(known, fact) {
            *known = grown;
            self.grown.push(value.inst());
            domain.changed(value, &mut self.stale);
        }
    }

    /// Takes the edges that the block's branch may choose.
    fn leave(&mut self, domain: &mut impl Domain<Fact = F>, block: BlockView<'_>) {
        let choice =
            block.terminator().filter(|last| last.op().is_branch() && last.op() != Op::Branch);
        let decided = choice.and_then(|branch| domain.only_target(branch, &self.facts));
        let targets = block.successors().map(BlockView::handle);
        for target in targets.filter(|target| decided.is_none_or(|only| only == *target)) {
            self.edges.insert((block.handle(), target));
            self.reach(target);
        }
        for found in block.uses().filter(|found| found.user().op() == Op::Phi) {
            self.feed_phi(domain, found.user(), found.operand());
        }
    }

    /// Lets a phi see the entry that this operand is half of, if its edge is taken.
    fn feed_phi(
        &mut self,
        domain: &mut impl Domain<Fact = F>,
        phi: View<'_>,
        operand: Option<usize>,
    ) -> Option<()> {
        let at = operand? & !1;
        let (value, from) = (phi.arg(at)?, phi.arg(at + 1)?.as_block()?);
        self.edges.contains(&(from.handle(), phi.block()?.handle())).then(|| {
            let known = self.facts.get(value).cloned();
            let fact = known.unwrap_or_else(|| domain.evaluate(value, &self.facts));
            let fact = domain.arrive(phi, from, fact);
            self.grow(domain, phi, fact);
        })
    }

    /// `grown` is the operand whose fact has grown, if that is the reason.
    fn look_again(
        &mut self,
        domain: &mut impl Domain<Fact = F>,
        user: View<'_>,
        grown: Option<Use<'_>>,
    ) {
        let has_left = |block: &BlockView| {
            block.successors().any(|next| self.edges.contains(&(block.handle(), next.handle())))
        };
        match self.facts.get(user) {
            Some(fact) if domain.is_final(fact) => {}
            _ if user.op() == Op::Phi => match grown {
                Some(found) => _ = self.feed_phi(domain, user, found.operand()),
                None => (0..user.operand_count())
                    .step_by(2)
                    .for_each(|at| _ = self.feed_phi(domain, user, Some(at))),
            },
            Some(_) => {
                let fact = domain.evaluate(user, &self.facts);
                self.grow(domain, user, fact);
            }
            None => {
                if let Some(block) = user.block().filter(|_| user.op().is_branch()).filter(has_left)
                {
                    self.leave(domain, block);
                }
            }
        }
    }
}
