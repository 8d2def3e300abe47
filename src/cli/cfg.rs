//! `spvgen cfg`.

use super::dot::Graph;
use super::driver::{Failure, Files, Product};
use indexmap::{IndexMap, IndexSet};
use spvgen::analysis::{CallGraph, Cfg, Dominators};
use spvgen::ir::{BlockView, FunctionView};
use spvgen::spv::Decoration;
use spvgen::{Error, ErrorKind, Inst, Module, Op, Result, View};
use std::collections::HashMap;
use std::io::Write;

const MERGE: &str = "style=dashed color=blue fontcolor=blue";
const CONTINUE: &str = "style=dotted color=darkgreen fontcolor=darkgreen";
const UNREACHABLE: &str = "color=gray50 fontcolor=gray50";
const SOURCE: &str = "style=\"rounded,filled\" fillcolor=lightyellow";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Draw only the function with this name, entry point name or %id
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Draw the call graph
    #[arg(long, group = "picture")]
    calls: bool,
    /// Draw the dominator tree
    #[arg(long, group = "picture")]
    dominators: bool,
    /// Draw which instruction uses which value
    #[arg(long, group = "picture")]
    data_flow: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.files.run(Product::text("dot"), |input, output| {
            let module = input.module()?;
            let functions = match &self.function {
                Some(name) => find(&module, name)?,
                None => module.functions().collect(),
            };
            Ok(output.write_all(self.draw(&module, &functions).finish().as_bytes())?)
        })
    }

    fn draw(&self, module: &Module, functions: &[FunctionView<'_>]) -> Graph {
        let mut graph = Graph::new();
        if self.calls {
            draw_calls(&mut graph, module, functions);
            return graph;
        }
        let draw = match self {
            Args { dominators: true, .. } => draw_dominators,
            Args { data_flow: true, .. } => draw_data_flow,
            _ => draw_control_flow,
        };
        for &function in functions.iter().filter(|function| function.entry_block().is_some()) {
            // Printed together, its values have names that differ from each other.
            let text = function.to_string();
            let lines = function.insts().map(View::inst).zip(text.lines().map(str::trim)).collect();
            graph.frame(function.index(), &title(function), |graph| draw(graph, function, &lines));
        }
        // An edge would pull its global variable into the frame that it is written in.
        if self.data_flow {
            draw_globals(&mut graph, functions);
        }
        graph
    }
}

/// The assembly of each instruction of a function.
type Lines<'a> = HashMap<Inst, &'a str>;

fn entry_points(function: FunctionView<'_>) -> impl Iterator<Item = spvgen::ir::EntryPoint<'_>> {
    function.users().filter_map(View::as_entry_point)
}

/// What a function can be asked for by, the most telling first.
fn names(function: FunctionView<'_>) -> Vec<String> {
    let linkage = function.decoration(Decoration::LinkageAttributes).and_then(|link| link.string());
    let entries = entry_points(function).map(|entry| entry.name());
    let id = function.id().map(|id| format!("%{id}"));
    let all = function.name().into_iter().chain(entries).chain(linkage).chain(id);
    all.filter(|name| !name.is_empty()).collect()
}

fn title(function: FunctionView<'_>) -> String {
    names(function).into_iter().next().unwrap_or_default()
}

/// The functions of this name: overloads share one.
fn find<'m>(module: &'m Module, wanted: &str) -> Result<Vec<FunctionView<'m>>> {
    const SHOWN: usize = 20;
    let fits = |name: &String| name == wanted || name.split('(').next() == Some(wanted);
    let found: Vec<_> = module.functions().filter(|each| names(*each).iter().any(fits)).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let known: Vec<String> = module.functions().take(SHOWN).map(title).collect();
    let known = match module.functions().count() {
        0 => "none".into(),
        1..=SHOWN => known.join(", "),
        count => format!("{} and {} more", known.join(", "), count - SHOWN),
    };
    Err(Error::new(
        ErrorKind::Undefined,
        format!("there is no function {wanted:?}; it has {known}"),
    ))
}

fn draw_control_flow(graph: &mut Graph, function: FunctionView<'_>, lines: &Lines) {
    let cfg = function.module().analysis::<Cfg>(function.handle());
    for block in function.blocks() {
        let insts = std::iter::once(*block).chain(block.insts());
        let style = if cfg.is_reachable(block.handle()) { "" } else { UNREACHABLE };
        graph.node(block.index(), insts.filter_map(|inst| lines.get(&inst.inst())), style);
    }
    for block in function.blocks() {
        for (target, labels) in branches(block) {
            graph.edge(block.index(), target, &labels.join(", "), "");
        }
        if let Some(merge) = block.merge_block() {
            graph.edge(block.index(), merge.index(), "merge", MERGE);
        }
        if let Some(target) = block.continue_target() {
            graph.edge(block.index(), target.index(), "continue", CONTINUE);
        }
    }
}

/// Each successor, with the conditions or case values that lead to it.
fn branches(block: BlockView<'_>) -> IndexMap<usize, Vec<String>> {
    let mut branches = IndexMap::<usize, Vec<String>>::new();
    let Some(last) = block.terminator() else { return branches };
    // The text knows the width and signedness of a case's value.
    let text = if last.op() == Op::Switch { last.to_string() } else { String::new() };
    let values = text.split_whitespace().skip(3).step_by(2);
    let mut labels: Box<dyn Iterator<Item = &str>> = match last.op() {
        Op::BranchConditional => Box::new(["true", "false"].into_iter()),
        Op::Switch => Box::new(["default"].into_iter().chain(values)),
        _ => Box::new(std::iter::empty()),
    };
    for target in block.successors() {
        branches.entry(target.index()).or_default().extend(labels.next().map(String::from));
    }
    branches
}

fn draw_dominators(graph: &mut Graph, function: FunctionView<'_>, lines: &Lines) {
    let dominators = function.module().analysis::<Dominators>(function.handle());
    for block in dominators.preorder().map(|block| block.inst()) {
        graph.node(block.index(), lines.get(&block).and_then(|line| line.split(' ').next()), "");
    }
    for block in dominators.preorder() {
        if let Some(parent) = dominators.immediate(block) {
            graph.edge(parent.inst().index(), block.inst().index(), "", "");
        }
    }
}

/// The instructions that give or take a value.
fn data_nodes(function: FunctionView<'_>) -> impl Iterator<Item = View<'_>> {
    function.insts().filter(|inst| {
        let has_data = inst.ty().is_some() || inst.args().any(|arg| arg.ty().is_some());
        has_data && inst.op() != Op::Function && inst.debug_op().is_none()
    })
}

fn draw_data_flow(graph: &mut Graph, function: FunctionView<'_>, lines: &Lines) {
    for inst in data_nodes(function) {
        let is_source = inst.op().is_variable() || inst.op() == Op::FunctionParameter;
        graph.node(inst.index(), lines.get(&inst.inst()), if is_source { SOURCE } else { "" });
        let is_local =
            |arg: &View| arg.ty().is_some() && arg.op() != Op::Function && !arg.is_global();
        for value in IndexSet::<usize>::from_iter(inst.args().filter(is_local).map(View::index)) {
            graph.edge(value, inst.index(), "", "");
        }
    }
}

fn draw_globals(graph: &mut Graph, functions: &[FunctionView<'_>]) {
    let mut drawn = IndexSet::new();
    for inst in functions.iter().copied().flat_map(data_nodes) {
        for variable in inst.args().filter(|arg| arg.op().is_variable() && arg.is_global()) {
            if drawn.insert(variable.index()) {
                graph.node(variable.index(), [variable.to_string()], SOURCE);
            }
            graph.edge(variable.index(), inst.index(), "", "");
        }
    }
}

fn draw_calls(graph: &mut Graph, module: &Module, roots: &[FunctionView<'_>]) {
    let calls = module.module_analysis::<CallGraph>();
    for function in calls.reachable_functions(roots.iter().map(|root| root.handle())) {
        let view = module.view(function);
        let mut lines = vec![title(view)];
        lines.extend(
            entry_points(view).map(|entry| format!("{} {:?}", entry.model(), entry.name())),
        );
        let style = match view.entry_block() {
            None => "style=dashed",
            _ if lines.len() > 1 => "peripheries=2",
            _ => "",
        };
        graph.node(view.index(), lines, style);
        for callee in calls.callees(function) {
            graph.edge(view.index(), callee.inst().index(), "", "");
        }
    }
}
