//! Each edit at random places: the result is valid, or the edit is refused and changes nothing.

use spvgen::analysis::{Cfg, Dominators};
use spvgen::ir::{BlockView, FunctionView, TypeKind};
use spvgen::spv::{Decoration, StorageClass};
use spvgen::{Block, Function, Inst, Module, Op, Place, Result, View, operands};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use testkit::programs::{Program, seeds};
use testkit::{self, Entry, Outcome, Rng, corpus, flow, trace};

/// An edit whose place has been chosen, and whose operands have been made.
type Edit = Box<dyn FnOnce(&mut Module) -> Result<()>>;
/// Gives `None` if the module has no place for the edit.
type Choose = fn(&mut Module, &mut Rng) -> Option<Edit>;

fn edit<T>(work: impl FnOnce(&mut Module) -> Result<T> + 'static) -> Option<Edit> {
    Some(Box::new(|module| work(module).map(drop)))
}

fn pick<T>(rng: &mut Rng, items: impl Iterator<Item = T>) -> Option<T> {
    rng.choice(items.collect::<Vec<_>>())
}

fn blocks(module: &Module) -> impl Iterator<Item = BlockView<'_>> {
    module.functions().flat_map(FunctionView::blocks)
}

/// An instruction after the phis and variables. Small blocks come up as often as large ones.
fn body_inst<'m>(module: &'m Module, rng: &mut Rng) -> Option<View<'m>> {
    let insts = pick(rng, blocks(module))?.insts().rev();
    pick(rng, insts.take_while(|inst| inst.op() != Op::Phi && !inst.op().is_variable()))
}

fn edge(module: &Module, rng: &mut Rng, least_ways: usize) -> Option<(Block, Block)> {
    let sources = blocks(module).filter(|block| block.successors().count() >= least_ways);
    let from = pick(rng, sources)?;
    Some((from.handle(), pick(rng, from.successors())?.handle()))
}

fn body(module: &Module, rng: &mut Rng, wanted: fn(&FunctionView) -> bool) -> Option<Function> {
    let bodies = module.functions().filter(|function| function.entry_block().is_some());
    pick(rng, bodies.filter(wanted)).map(FunctionView::handle)
}

fn split_block(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let first = body_inst(module, rng)?.inst();
    edit(move |module| module.split_block(first))
}

fn split_edge(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let (from, to) = edge(module, rng, 1)?;
    edit(move |module| module.split_edge(from, to))
}

/// Most of the new targets are a step or two further on, where an edge has a fair chance.
fn redirect_edge(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let (from, old) = edge(module, rng, 1)?;
    let near = module.view(old).successors().chain(module.view(from).merge_block());
    let near = pick(rng, near).filter(|_| rng.u8(..5) > 0);
    let new = near.or(pick(rng, module.view(from).function()?.blocks().skip(1)))?;
    let types: Vec<_> = new.phis().map(|phi| phi.ty().filter(|ty| ty.allows_phi())).collect();
    let types: Vec<_> = types.into_iter().map(|ty| Some(ty?.handle())).collect::<Option<_>>()?;
    let new = new.handle();
    let values: Vec<Inst> = types.into_iter().map(|ty| module.undef(ty).unwrap()).collect();
    edit(move |module| module.redirect_edge(from, old, new, &values))
}

fn guard(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let is_body = |view: &View| !view.op().is_terminator() && !view.op().is_merge();
    let first = (0..20).find_map(|_| body_inst(module, rng).filter(is_body))?;
    let range = std::iter::successors(Some(first), |view| view.next()).take_while(is_body);
    let (first, last) = (first.inst(), range.take(rng.usize(1..5)).last()?.inst());
    let condition = module.constant(true);
    edit(move |module| module.guard(first, last, condition, None))
}

fn fold_branch(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let (from, to) = edge(module, rng, 2)?;
    edit(move |module| module.fold_branch(from, to))
}

/// Cuts a function short outside its constructs, which leaves the rest unreachable.
fn remove_unreachable_blocks(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let function = body(module, rng, |_| true)?;
    let constructs = module.analysis::<spvgen::analysis::Constructs>(function);
    let is_outside = |block: &BlockView| {
        constructs.depth(block.handle()) == 0 && block.continue_target().is_none()
    };
    let block = pick(rng, module.view(function).blocks().filter(is_outside))?;
    let (merge, last) = (block.merge_inst().map(View::inst), block.terminator()?.inst());
    module.erase_all(merge.as_slice()).unwrap();
    module.redefine(last, Op::Unreachable, None, &[]).unwrap();
    edit(move |module| module.remove_unreachable_blocks(function))
}

/// Compilers leave few pairs that can be joined, so half of the time a block is split first.
fn merge_with_successor(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    if rng.bool() {
        split_block(module, rng)?(module).unwrap();
    }
    let is_chained = |block: &BlockView| {
        block.successors().count() == 1
            && block.successors().all(|to| to.predecessors().count() == 1)
    };
    let block = pick(rng, blocks(module).filter(is_chained))?.handle();
    edit(move |module| module.merge_with_successor(block))
}

fn clone_function(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let function = body(module, rng, |_| true)?;
    edit(move |module| module.clone_function(function))
}

fn add_parameter(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let function = body(module, rng, |function| function.calls().next().is_some())?;
    let uint = module.type_of::<u32>();
    edit(move |module| {
        module.add_parameter(function, uint, |module, call| module.before(call).add(1u32, 2u32))
    })
}

/// Few parameters are unused, so the uses of one go to an undefined value first.
fn remove_parameter(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let function = body(module, rng, |function| {
        function.parameters().next().is_some() && function.calls().next().is_some()
    })?;
    let (index, parameter) = pick(rng, module.view(function).parameters().enumerate())?;
    let (ty, parameter) = (parameter.ty()?, parameter.inst());
    let pointee = ty.pointee().filter(|_| ty.storage_class() == Some(StorageClass::Function));
    let (is_value, ty, is_local) = (ty.allows_phi(), ty.handle(), pointee.is_some());
    let entry = Place::StartOf(module.view(function).entry_block()?.handle());
    let stand_in = match (is_value, is_local) {
        (true, _) => module.undef(ty),
        (_, true) => {
            module.insert(entry, Op::Variable, Some(ty), operands![StorageClass::Function])
        }
        _ => Ok(parameter),
    };
    module.replace_uses(parameter, stand_in.unwrap()).unwrap();
    edit(move |module| module.remove_parameter(function, index))
}

fn inline_call(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let call = pick(rng, module.insts().filter(|inst| inst.op() == Op::FunctionCall))?.inst();
    edit(move |module| module.inline_call(call))
}

fn merge_returns(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let function = body(module, rng, |function| {
        function.insts().filter(|inst| matches!(inst.op(), Op::Return | Op::ReturnValue)).count()
            > 1
    })?;
    edit(move |module| module.merge_returns(function))
}

/// Defines a value again, as itself, in blocks that it dominates.
fn repair_ssa(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let is_far_used = |value: &View| {
        let is_far = |user: View| user.block().is_some() && user.block() != value.block();
        value.ty().is_some_and(|ty| ty.allows_phi())
            && !value.op().is_variable()
            && value.users().any(is_far)
    };
    let value = pick(rng, blocks(module).flat_map(BlockView::insts).filter(is_far_used))?;
    let dominators = module.analysis::<Dominators>(value.function()?.handle());
    let (home, ty, value) = (value.block()?.handle(), value.ty()?.handle(), value.inst());
    let homes =
        (0..3).map(|_| pick(rng, dominators.dominated(home))).collect::<Option<Vec<_>>>()?;
    let copy =
        |block| module.insert(Place::BeforeExit(block), Op::CopyObject, Some(ty), operands![value]);
    let copies: Vec<Inst> = homes.into_iter().map(copy).collect::<Result<_>>().unwrap();
    edit(move |module| module.repair_ssa(value, &copies))
}

fn add_member(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let ty = pick(rng, module.types().filter(|ty| ty.op() == Op::TypeStruct))?.handle();
    let is_shader = module.has_capability(spvgen::spv::Capability::Shader);
    let member = match rng.u8(..4) {
        0 => module.type_of::<spvgen::build::Vec3>(),
        1 if is_shader => module.type_of::<spvgen::build::Mat3>(),
        2 => module.type_of::<[f32; 3]>(),
        _ => module.type_of::<u32>(),
    };
    edit(move |module| module.add_member(ty, "added", member, None))
}

fn own_variables(module: &Module) -> impl Iterator<Item = View<'_>> {
    let classes = [StorageClass::Function, StorageClass::Private];
    let variables = module.insts().filter(|inst| inst.op() == Op::Variable);
    variables
        .filter(move |variable| variable.storage_class().is_some_and(|own| classes.contains(&own)))
}

/// Makes an array longer, or gives a struct a twin. A longer array must be refused for a variable
/// that is loaded or stored whole, as most are, so those are seldom chosen.
fn change_variable_type(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let takes_any = rng.u8(..4) == 0;
    let is_aggregate = |variable: &View| {
        let data = variable.ty().and_then(|ty| ty.pointee());
        data.is_some_and(|ty| matches!(ty.op(), Op::TypeArray | Op::TypeStruct))
            && (takes_any || variable.users().all(|user| user.op().is_access_chain()))
    };
    let variable = pick(rng, own_variables(module).filter(is_aggregate))?;
    let (data, variable) = (variable.ty()?.pointee()?, variable.inst());
    let new = match data.kind() {
        TypeKind::Array { element, .. } => {
            module.array_type(element.handle(), data.member_count()? + 1)
        }
        TypeKind::Struct { members } => {
            let members: Vec<_> = members.iter().map(|member| ("", member.handle())).collect();
            module.struct_type("twin", &members)
        }
        _ => return None,
    };
    let new = new.unwrap();
    edit(move |module| module.change_variable_type(variable, new))
}

fn change_storage_class(module: &mut Module, rng: &mut Rng) -> Option<Edit> {
    let is_movable = |variable: &View| !variable.has(Decoration::LinkageAttributes);
    let variable = pick(rng, own_variables(module).filter(is_movable))?;
    let is_local = variable.storage_class() == Some(StorageClass::Function);
    let class = if is_local { StorageClass::Private } else { StorageClass::Function };
    let variable =
        module.has_capability(spvgen::spv::Capability::Shader).then(|| variable.inst())?;
    edit(move |module| {
        module.change_storage_class(variable, class)?;
        module.update_interfaces()
    })
}

/// Whether the edit was made or refused. `None` if there was no place for it.
fn attempt(module: &mut Module, rng: &mut Rng, choose: Choose) -> Outcome<Option<Result<()>>> {
    let Some(edit) = choose(module, rng) else { return Ok(None) };
    let (before, functions) =
        (module.to_words()?, Vec::from_iter(module.functions().map(|f| f.handle())));
    functions.iter().for_each(|function| drop(module.analysis::<Cfg>(*function)));
    if let Err(refusal) = edit(module) {
        assert!(module.to_words()? == before, "it changed the module and said: {refusal}");
        return Ok(Some(Err(refusal)));
    }
    for function in functions {
        let cached = module.analysis::<Cfg>(function);
        let fresh = <Cfg as spvgen::analysis::Analysis>::compute(module, function);
        assert_eq!(cached.blocks(), fresh.blocks(), "the cache is stale");
        assert!(fresh.blocks().iter().all(|b| cached.successors(*b).eq(fresh.successors(*b))));
    }
    Ok(Some(Ok(())))
}

/// An edit may be refused only for one of these reasons, which are parts of its message.
fn sweep(choose: Choose, reasons: &[&str]) {
    let (made, tried) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let entries = corpus::valid().filter(|entry| !entry.name.starts_with("libclc/"));
    testkit::for_each(entries, |entry: &Entry| {
        let (mut module, mut rng) = (Module::from_words(&entry.words)?, entry.rng(6));
        for _ in 0..4 {
            let Some(outcome) = attempt(&mut module, &mut rng, choose)? else { break };
            tried.fetch_add(1, Relaxed);
            match outcome {
                Ok(()) => {
                    made.fetch_add(1, Relaxed);
                    entry.validate(&module.to_words()?)?;
                }
                Err(refusal) if reasons.iter().any(|why| refusal.to_string().contains(why)) => {}
                Err(refusal) => return Err(refusal.into()),
            }
        }
        Ok(())
    });
    let (made, tried) = (made.into_inner(), tried.into_inner());
    println!("{:?}: made {made} of {tried}", std::thread::current().name());
    assert!(made > 0, "none of {tried} was made");
}

macro_rules! sweeps {
    ($($edit:ident: $reasons:expr,)*) => {
        const ALL: &[(&str, Choose)] = &[$((stringify!($edit), $edit)),*];

        mod corpus_stays_valid_after {$(
            #[test]
            #[ignore = "needs the corpus and the reference tools"]
            fn $edit() {
                super::sweep(super::$edit, &$reasons);
            }
        )*}
    };
}

sweeps! {
    split_block: [],
    split_edge: [],
    redirect_edge: [
        "the new edge would break the structure",
        "it can neither pass through a phi nor be computed again",
        "its loop needs the other edge",
    ],
    guard: ["it is used after the guarded range, and cannot pass through a phi"],
    fold_branch: ["its loop needs the other edge"],
    remove_unreachable_blocks: [],
    merge_with_successor: ["it cannot be merged with a successor"],
    clone_function: [],
    add_parameter: ["its signature is fixed"],
    remove_parameter: ["its signature is fixed", "it is still used by"],
    inline_call: ["the callee has no body"],
    merge_returns: [],
    repair_ssa: [],
    add_member: [
        "it is an input or output",
        "its runtime array must stay last",
        "the other type would no longer match",
        "this instruction fixes the members of its result",
        "this type's layout fixes the struct's size",
    ],
    change_variable_type: [
        "it needs the data to keep its type",
        "it meets a pointer that does not change with it",
        "its initialiser has the old type",
    ],
    change_storage_class: [
        "it meets a pointer that does not change with it",
        "it is not used by exactly one function",
    ],
}

/// The edits that keep the meaning.
const HARMLESS: [Choose; 9] = [
    split_block,
    split_edge,
    guard,
    merge_with_successor,
    add_parameter,
    inline_call,
    merge_returns,
    repair_ssa,
    split_edge,
];

/// Edits meet the shapes that other edits leave. `spirv-opt` turns variables into phis first.
#[test]
#[ignore = "needs the reference tools"]
fn mixed_edits_keep_random_programs_valid() {
    testkit::for_each(seeds(40), |seed| {
        let (program, mut rng) = (Program::new(seed), Rng::with_seed(seed));
        let words = program.compile(if seed % 4 == 0 { &["-gV"] } else { &[] })?;
        let mut module = Module::from_words(&testkit::opt(&words, &["--ssa-rewrite"])?)?;
        for _ in 0..40 {
            let (name, choose) = ALL[rng.usize(..ALL.len())];
            if let Some(Ok(())) = attempt(&mut module, &mut rng, choose)? {
                let outcome = testkit::validate(&module.to_words()?, program.env);
                outcome.map_err(|fault| format!("after {name}: {fault}"))?;
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn edits_that_keep_the_meaning_keep_the_results() {
    testkit::for_each(seeds(20), |seed| {
        Program::new(seed).check(|words| {
            let mut module = Module::from_words(&testkit::opt(words, &["--ssa-rewrite"])?)?;
            let mut rng = Rng::with_seed(seed);
            for choose in HARMLESS.iter().cycle().take(72) {
                attempt(&mut module, &mut rng, *choose)?;
            }
            Ok(module.to_words()?)
        })
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn edits_keep_any_flow_graph_valid() {
    testkit::for_each(seeds(600), |seed| {
        let (original, mut rng) = (Module::from_words(&flow::module(seed))?, Rng::with_seed(seed));
        let mut module = original.clone();
        if seed % 2 == 0 {
            let promote = spvgen::opt::pass("promote", &spvgen::opt::Options::new())?;
            spvgen::pass::Pipeline::new().then(promote).run(&mut module)?;
        }
        let mut mixed = module.clone();
        for _ in 0..20 {
            let (name, choose) = ALL[rng.usize(..ALL.len())];
            attempt(&mut mixed, &mut rng, choose)?;
            testkit::validate(&mixed.to_words()?, flow::ENV)
                .map_err(|fault| format!("after {name}: {fault}"))?;
            attempt(&mut module, &mut rng, HARMLESS[seed as usize % HARMLESS.len()])?;
            testkit::validate(&module.to_words()?, flow::ENV)?;
        }
        Ok(trace::compare(&original, &module)?)
    });
}
