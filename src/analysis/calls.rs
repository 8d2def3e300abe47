//! The call graph, and what each function reaches.

use super::graph::{ABSENT, Lists, Visit};
use crate::ir::{Function, Inst, ModuleAnalysis};
use crate::ir::{FunctionView, Module, Slot};
use crate::spv::{Op, Section};
use rustc_hash::{FxHashMap, FxHashSet};

/// Which functions and global variables each function names.
///
/// Any operand that names a function counts as a call, such as that of `OpEnqueueKernel`. So does
/// naming it through a global: an initialiser, a function pointer or a specialisation constant.
/// A non-semantic instruction makes no call, but inside a function it does use the variable that it names.
#[derive(Debug)]
pub struct CallGraph {
    /// The functions, and then the globals that lead to a variable or a function.
    nodes: Vec<Inst>,
    functions: usize,
    numbers: FxHashMap<Function, u32>,
    is_variable: Vec<bool>,
    edges: Lists,
    /// `None` if every edge ends at a variable that names nothing, as in most shaders.
    calls: Option<Calls>,
}

#[derive(Debug)]
struct Calls {
    reverse: Lists,
    bottom_up: Vec<u32>,
    is_recursive: Vec<bool>,
}

impl ModuleAnalysis for CallGraph {
    fn compute(module: &Module) -> CallGraph {
        let mut nodes = Vec::with_capacity(32);
        nodes.extend(module.functions().map(|function| function.inst()));
        let functions = nodes.len();
        let mut numbers = vec![ABSENT; module.index_bound()];
        nodes.iter().zip(0..).for_each(|(function, number)| numbers[function.index()] = number);
        let mut is_variable = Vec::with_capacity(nodes.capacity());
        is_variable.resize(functions, false);
        for global in module.section(Section::Globals).filter(|global| global.node.has_type()) {
            let leads_on = || {
                !global.op().is_ext_inst()
                    && global.args().any(|arg| numbers[arg.index()] != ABSENT)
            };
            if global.op().is_variable() || (global.op() != Op::Constant && leads_on()) {
                numbers[global.index()] = nodes.len() as u32;
                nodes.push(global.inst());
                is_variable.push(global.op().is_variable());
            }
        }

        let mut edges = Lists::with_capacity(nodes.len());
        let mut last_source = vec![ABSENT; nodes.len()];
        let (words, tags, by_slot) =
            (&module.store.words[..], &module.store.tags[..], &numbers[..]);
        for (node, own) in nodes.iter().map(|node| module.view(*node)).zip(0..) {
            let last = node.as_function().map_or(node.slot(), FunctionView::end);
            module.store.follow(node.slot(), |user, node| {
                let operands = node.operands();
                for (at, word) in operands.clone().zip(&words[operands]) {
                    // Few words lead anywhere, so that is tested before whether they are ids.
                    let target = by_slot.get(*word as usize).copied().unwrap_or(ABSENT);
                    if target != ABSENT
                        && tags[at].is_id()
                        && last_source[target as usize] != own
                        && (is_variable[target as usize] || !only_describes(module, user))
                    {
                        last_source[target as usize] = own;
                        edges.push(target);
                    }
                }
                user != last
            });
            edges.close();
        }
        let leads_on = |node: &u32| !is_variable[*node as usize] || !edges.of(*node).is_empty();
        let calls = edges.span(0, nodes.len() as u32).iter().any(leads_on).then(|| {
            let (reverse, bottom_up) = (edges.reversed(), edges.postorder(0..functions as u32));
            Calls { is_recursive: in_cycles(&edges, &reverse, &bottom_up), reverse, bottom_up }
        });
        let numbers = nodes[..functions].iter().map(|inst| Function(*inst)).zip(0..).collect();
        CallGraph { nodes, functions, numbers, is_variable, edges, calls }
    }
}

#[inline(never)]
fn only_describes(module: &Module, slot: Slot) -> bool {
    let view = module.at(slot);
    view.debug_op().is_some() || view.is_non_semantic()
}

/// Kosaraju: searching the reversed graph in reverse postorder finds one component for each root.
fn in_cycles(edges: &Lists, reverse: &Lists, postorder: &[u32]) -> Vec<bool> {
    let mut cyclic: Vec<bool> =
        (0..edges.len() as u32).map(|node| edges.of(node).contains(&node)).collect();
    reverse.search(postorder.iter().rev().copied(), |visit| {
        if let Visit::Enter { node, parent } = visit
            && parent != ABSENT
        {
            (cyclic[node as usize], cyclic[parent as usize]) = (true, true);
        }
    });
    cyclic
}

impl CallGraph {
    fn only_functions<'a>(
        &'a self,
        nodes: impl DoubleEndedIterator<Item = u32> + Clone + 'a,
    ) -> impl DoubleEndedIterator<Item = Function> + Clone + 'a {
        nodes
            .filter(|node| (*node as usize) < self.functions)
            .map(|node| Function(self.nodes[node as usize]))
    }

    fn neighbours<'a>(
        &self,
        lists: &'a Lists,
        function: Function,
    ) -> impl DoubleEndedIterator<Item = u32> + Clone + use<'a> {
        self.numbers.get(&function).map_or(&[][..], |number| lists.of(*number)).iter().copied()
    }

    /// The functions that `function` names directly, each once.
    pub fn callees(&self, function: Function) -> impl Iterator<Item = Function> + Clone {
        self.only_functions(self.neighbours(&self.edges, function))
    }

    /// The functions that name `function` directly, each once.
    pub fn callers(&self, function: Function) -> impl Iterator<Item = Function> + Clone {
        let all =
            self.calls.iter().flat_map(move |calls| self.neighbours(&calls.reverse, function));
        self.only_functions(all)
    }

    /// Every function, after those that it calls unless it is recursive.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = Function> + Clone {
        let (sorted, unsorted) = match &self.calls {
            Some(calls) => (&calls.bottom_up[..], 0..0),
            None => (&[][..], 0..self.functions as u32),
        };
        self.only_functions(sorted.iter().copied().chain(unsorted))
    }

    /// Whether `function` can reach itself.
    pub fn is_recursive(&self, function: Function) -> bool {
        let is_in =
            |calls: &Calls| Some(calls.is_recursive[*self.numbers.get(&function)? as usize]);
        self.calls.as_ref().and_then(is_in).unwrap_or(false)
    }

    /// What the roots reach, breadth first, in time proportional to the answer.
    fn reach(&self, roots: impl IntoIterator<Item = Function>) -> Vec<u32> {
        let mut seen =
            FxHashSet::with_capacity_and_hasher(self.nodes.len().min(48), <_>::default());
        let roots = roots.into_iter().filter_map(|root| self.numbers.get(&root).copied());
        let mut found = Vec::with_capacity(seen.capacity());
        found.extend(roots.filter(|root| seen.insert(*root)));
        let mut next = 0;
        while let Some(node) = found.get(next) {
            found.extend(self.edges.of(*node).iter().filter(|target| seen.insert(**target)));
            next += 1;
        }
        found
    }

    /// The roots, such as an entry point's function, and then every function that they reach.
    pub fn reachable_functions(&self, roots: impl IntoIterator<Item = Function>) -> Vec<Function> {
        self.only_functions(self.reach(roots).into_iter()).collect()
    }

    /// The global variables that the roots use, also through their callees, in binary order.
    pub fn reachable_variables(&self, roots: impl IntoIterator<Item = Function>) -> Vec<Inst> {
        let mut found = match self.calls {
            Some(_) => self.reach(roots),
            None => roots.into_iter().fold(Vec::new(), |mut all, root| {
                all.extend(self.neighbours(&self.edges, root));
                all
            }),
        };
        found.retain(|node| self.is_variable[*node as usize]);
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|node| self.nodes[node as usize]).collect()
    }
}
