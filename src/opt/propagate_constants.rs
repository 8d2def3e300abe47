//! Finds constants that go round a loop, or decide the branch that would have changed them.

use super::Options;
use super::dead_branches::target_for;
use super::simplify::{Freedom, freedom};
use spvgen::analysis::{Domain, Solver};
use spvgen::ir::{BlockView, SideTable};
use spvgen::pass::{Changed, Context};
use spvgen::semantics::Value;
use spvgen::{Block, Module, Op, Result, View};

/// Each insertion would copy the whole, so larger aggregates are taken to vary.
const MOST_INSERTED_MEMBERS: u32 = 16;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut solver = Solver::default();
    cx.each_function(|module, function| {
        // Without a constant going into a phi, plain folding finds all that this would.
        let takes_constant = |phi: View| phi.args().any(|value| value.op().is_constant());
        let view = module.view(function);
        if !view.blocks().any(|block| block.phis().any(takes_constant)) {
            return Ok(());
        }
        for (inst, fact) in solver.solve(&mut Constants(module), view).iter() {
            if let Some(value) = fact {
                let constant = value.declare(module)?;
                module.forward_value(inst, constant)?;
            }
        }
        Ok(())
    })
}

struct Constants<'m>(&'m Module);

/// `None` for a value that varies.
type Fact = Option<Value>;

fn known(value: View<'_>, facts: &SideTable<Fact>) -> Fact {
    facts.get(value).map_or_else(|| Value::of(value), Fact::clone)
}

impl Domain for Constants<'_> {
    type Fact = Fact;

    fn evaluate(&mut self, value: View<'_>, facts: &SideTable<Fact>) -> Fact {
        if value.block().is_none() {
            return Value::of(value);
        }
        let is_known = |arg: View| {
            arg.op().is_constant()
                || arg.op() == Op::ExtInstImport
                || facts.get(arg).is_some_and(Option::is_some)
        };
        let is_large = || value.ty().and_then(|ty| ty.member_count()) > Some(MOST_INSERTED_MEMBERS);
        let may_fold = value.args().all(is_known)
            && freedom(value) != Freedom::None
            && !(value.op() == Op::CompositeInsert && is_large());
        may_fold.then(|| Value::computed_by(value, |arg| known(arg, facts)))?
    }

    fn join(&mut self, known: &Fact, other: Fact) -> Option<Fact> {
        let known = known.as_ref()?;
        other.is_none_or(|other| !known.equals(&other, self.0)).then_some(None)
    }

    fn is_final(&self, fact: &Fact) -> bool {
        fact.is_none()
    }

    fn arrive(&mut self, phi: View<'_>, _: BlockView<'_>, fact: Fact) -> Fact {
        fact.filter(|_| freedom(phi) != Freedom::None)
    }

    fn only_target(&mut self, branch: View<'_>, facts: &SideTable<Fact>) -> Option<Block> {
        target_for(branch, known(branch.arg(0)?, facts)?.bits(self.0)?)
    }
}
