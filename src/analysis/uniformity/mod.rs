//! Which values and blocks are the same for several invocations.
//!
//! The solver carries variation from operands to results. Everything else that it travels through
//! is a link of the `network`: branches (`control`), variables (`variables`) and calls (`calls`).

mod calls;
mod control;
mod descriptors;
mod joins;
mod network;
mod phases;
mod sources;
mod variables;

use super::calls::CallGraph;
use super::solver::{Domain, Solver};
use crate::ir::{Block, BlockView, Inst, Module, ModuleAnalysis, SideTable, View};
use control::Control;
use network::{Level, Network, Node};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use sources::Sources;

/// A set of invocations. None need lie within another: a subgroup may span several draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Among {
    /// The four that compute a derivative together.
    Quad,
    /// A subgroup.
    Subgroup,
    /// A workgroup or, in a stage without one, a draw. This is Vulkan's "dynamically uniform".
    Group,
}

/// Whether values, and the paths that invocations take, are the same for several invocations.
///
/// It follows branches, loop exits, local and private variables and calls, and errs towards "not
/// uniform". It assumes that invocations meet again at merge blocks, and in unstructured code where
/// their paths join. An undefined value counts as uniform.
///
/// ```
/// use spvgen::analysis::{Among, Uniformity};
/// use spvgen::Op;
///
/// # let module = spvgen::Module::from_bytes(&std::fs::read("examples/shader.spv")?)?;
/// let uniformity = module.module_analysis::<Uniformity>();
/// for branch in module.insts().filter(|inst| inst.op() == Op::BranchConditional) {
///     let condition = uniformity.of_operand(branch, branch.arg(0).unwrap());
///     if let Some(source) = condition.source(Among::Subgroup) {
///         println!("{branch} may diverge because of {}", module.view(source));
///     }
/// }
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Debug)]
pub struct Uniformity {
    network: Network,
    /// What a value takes on between its block and another, by leaving loops and switches.
    crossings: FxHashMap<(Block, Block), Node>,
    /// The flow at instructions that follow a call in which invocations may end.
    after_calls: SideTable<Node>,
    choices: descriptors::Choices,
}

/// How one value, or the flow at one place, differs between invocations.
#[derive(Clone, Debug)]
pub struct Variation<'a> {
    network: &'a Network,
    parts: SmallVec<[Node; 4]>,
}

impl Variation<'_> {
    fn varying_part(&self, among: Among) -> Option<Node> {
        self.parts.iter().copied().find(|part| self.network.level(*part).varies(among))
    }

    /// Whether it is certainly the same for all these invocations.
    pub fn is_uniform(&self, among: Among) -> bool {
        self.varying_part(among).is_none()
    }

    /// Where the difference starts, such as an input variable or an atomic operation.
    pub fn source(&self, among: Among) -> Option<Inst> {
        self.network.source(self.varying_part(among)?, among)
    }

    /// The instructions that carry the difference here, from the nearest back to the source.
    pub fn causes(&self, among: Among) -> impl Iterator<Item = Inst> {
        self.varying_part(among).into_iter().flat_map(move |part| self.network.causes(part, among))
    }
}

impl Uniformity {
    fn variation(&self, parts: impl IntoIterator<Item = Node>) -> Variation<'_> {
        Variation { network: &self.network, parts: parts.into_iter().collect() }
    }

    fn node(&self, inst: View<'_>) -> Node {
        let otherwise = if inst.is_global() { Node::UNIFORM } else { Node::UNKNOWN };
        self.network.find(inst).unwrap_or(otherwise)
    }

    /// A value, among the invocations that compute it together. A pointer also varies if what it
    /// points at is an input or a private variable that does.
    pub fn of(&self, value: View<'_>) -> Variation<'_> {
        self.variation([self.node(value)])
    }

    /// An operand, among the invocations that execute its user together. A uniform value varies
    /// after a loop that they may leave in different rounds.
    pub fn of_operand(&self, user: View<'_>, operand: View<'_>) -> Variation<'_> {
        self.variation(self.crossing(user, operand).into_iter().chain([self.node(operand)]))
    }

    fn crossing(&self, user: View<'_>, operand: View<'_>) -> Option<Node> {
        self.crossings.get(&(operand.block()?.handle(), user.block()?.handle())).copied()
    }

    /// The flow at a block or an instruction. It is uniform if all invocations get there together,
    /// or none does.
    pub fn of_flow(&self, at: View<'_>) -> Variation<'_> {
        let of_block = || at.as_block().or(at.block()).map_or(Node::UNKNOWN, |own| self.node(*own));
        self.variation([self.after_calls.get(at).copied().unwrap_or_else(of_block)])
    }
}

impl ModuleAnalysis for Uniformity {
    fn compute(module: &Module) -> Uniformity {
        let mut wiring = Wiring {
            module,
            network: Network::new(),
            sources: Sources::new(module),
            crossings: FxHashMap::default(),
            after_calls: SideTable::new(),
            callees: SideTable::new(),
            escaping: SideTable::new(),
        };
        let calls = module.module_analysis::<CallGraph>();
        module.global_variables().for_each(|variable| wiring.seed_global(variable));
        for function in calls.bottom_up().map(|function| module.view(function)) {
            let mut control = Control::new(function, &mut wiring);
            wiring.link_operands(function, &mut control);
            wiring.link_calls(function, &mut control, calls.is_recursive(function.handle()));
            wiring.link_locals(function, &mut control);
        }
        module.global_variables().for_each(|variable| wiring.link_private(variable));
        Solver::default().solve_together(&mut wiring, module, calls.bottom_up());
        let Wiring { network, crossings, after_calls, .. } = wiring;
        Uniformity { network, crossings, after_calls, choices: descriptors::Choices::new(module) }
    }
}

/// The network while it is built and solved.
struct Wiring<'m> {
    module: &'m Module,
    network: Network,
    sources: Sources<'m>,
    crossings: FxHashMap<(Block, Block), Node>,
    after_calls: SideTable<Node>,
    /// The functions that have been wired.
    callees: SideTable<calls::Callee>,
    /// The pointer parameters whose uses cannot be followed.
    escaping: SideTable<()>,
}

impl Wiring<'_> {
    fn seed_global(&mut self, variable: View<'_>) {
        let node = self.network.node(variable);
        self.network.seed(node, self.sources.of_variable(variable));
    }
}

impl Domain for Wiring<'_> {
    type Fact = (Node, Level);

    fn evaluate(&mut self, value: View<'_>, _: &SideTable<Self::Fact>) -> Self::Fact {
        if value.block().is_none() {
            let node = self.network.find(value).unwrap_or(Node::UNIFORM);
            return (node, self.network.level(node));
        }
        let node = self.network.node(value);
        let rule = self.sources.of_value(value);
        self.network.seed(node, rule.own);
        for operand in value.args().filter(|_| rule.follows_operands) {
            if let Some(from) = self.network.find(operand) {
                self.network.pass(from, node);
            }
        }
        (node, self.network.level(node))
    }

    fn join(&mut self, known: &Self::Fact, other: Self::Fact) -> Option<Self::Fact> {
        (other != *known).then_some(other)
    }

    fn arrive(&mut self, phi: View<'_>, _: BlockView<'_>, (from, _): Self::Fact) -> Self::Fact {
        let node = self.network.node(phi);
        self.network.pass(from, node);
        (node, self.network.level(node))
    }

    fn changed(&mut self, _: View<'_>, stale: &mut Vec<Inst>) {
        for risen in self.network.take_risen().map(|inst| self.module.view(inst)) {
            match (risen.ty(), risen.block()) {
                (None, _) => {}
                (_, Some(_)) => stale.push(risen.inst()),
                // The solver has no fact for a parameter or a global.
                (_, None) => stale.extend(risen.users().map(View::inst)),
            }
        }
    }
}
