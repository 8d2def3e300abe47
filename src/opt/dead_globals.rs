//! Mark and sweep over everything outside functions, and over whole functions.
//!
//! Always kept: entry points, exports, outputs, specialisation constants that have a `SpecId`,
//! and non-semantic instructions that the library does not know.

use super::Options;
use spvgen::ir::{Position, SideTable, UseKind};
use spvgen::pass::{Changed, Context, ScratchVec};
use spvgen::spv::{Capability, DebugOp, Decoration, DecorationRole, LinkageType, StorageClass};
use spvgen::{Inst, Module, Op, Result, Section, View};

pub fn run(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let live = mark(cx, options);
    let module = cx.module_mut();
    let sections = [Section::Imports, Section::Sources, Section::Globals]
        .map(|section| module.section(section));
    let mut dead = Vec::new();
    let candidates =
        sections.into_iter().flatten().chain(module.functions().map(|function| *function));
    candidates
        .filter(|inst| !live[inst.index()] && inst.id().is_some())
        .for_each(|inst| dead.push(inst.inst()));
    erase(module, &dead)?;
    let groups = module
        .section(Section::Annotations)
        .filter(|inst| inst.op() == Op::DecorationGroup && !inst.is_used());
    let groups: Vec<Inst> = groups.map(View::inst).collect();
    module.erase_all(&groups)?;
    Ok((!dead.is_empty() || !groups.is_empty()).into())
}

pub fn constants(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let is_constant = |inst: View| inst.op().is_constant() || inst.op().is_spec_constant();
    erase_unused(cx.module_mut(), options, is_constant)
}

/// Erases the globals that `select` accepts, unless they are always kept or something else uses them.
pub fn erase_unused(
    module: &mut Module,
    options: &Options,
    select: impl Fn(View<'_>) -> bool,
) -> Result<Changed> {
    let mut dead = SideTable::new();
    // A global comes after those that it is made of.
    for global in module.section(Section::Globals).rev().filter(|global| select(*global)) {
        let mut uses = global.uses().filter(|found| found.kind() != UseKind::Annotation);
        if !is_root(global, options) && uses.all(|found| dead.contains(found.user())) {
            dead.insert(global, ());
        }
    }
    let dead: Vec<Inst> = dead.iter().map(|(inst, ())| inst).collect();
    erase(module, &dead)?;
    Ok((!dead.is_empty()).into())
}

pub fn functions(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let keeps = |user: View| {
        user.block().is_none() || (user.is_non_semantic() && user.debug_op().is_none())
    };
    let is_root = |function: View| function.users().any(keeps) || is_linked(function);
    if module.functions().all(|function| is_root(*function)) {
        return Ok(Changed::No);
    }
    let roots =
        module.functions().filter(|function| is_root(**function)).map(|function| function.handle());
    let mut live = SideTable::new();
    let reached =
        module.module_analysis::<spvgen::analysis::CallGraph>().reachable_functions(roots);
    reached.into_iter().for_each(|function| _ = live.insert(function, ()));
    let dead: Vec<Inst> = module
        .functions()
        .filter(|function| !live.contains(*function))
        .map(|function| function.inst())
        .collect();
    erase(module, &dead)?;
    Ok((!dead.is_empty()).into())
}

/// Without its last import a program is no library, and a device would refuse its `Linkage`.
fn erase(module: &mut Module, dead: &[Inst]) -> Result<()> {
    let has_linkage = |inst: View| inst.linkage().is_some();
    let may_be_last = module.declares_capability(Capability::Linkage)
        && module.entry_points().next().is_some()
        && dead.iter().any(|inst| has_linkage(module.view(*inst)));
    module.erase_all(dead)?;
    let links = |inst: View| {
        inst.as_decoration().is_some_and(|own| own.kind() == Decoration::LinkageAttributes)
    };
    if may_be_last && !module.section(Section::Annotations).any(links) {
        module.remove_capability(Capability::Linkage);
    }
    Ok(())
}

/// Whether something outside the module may refer to it.
fn is_linked(inst: View<'_>) -> bool {
    inst.decorations().any(|found| match found.kind() {
        Decoration::LinkageAttributes
            if inst.linkage().is_some_and(|own| own.kind != LinkageType::Import) =>
        {
            true
        }
        kind => kind.role() == DecorationRole::Undecided,
    })
}

fn is_root(inst: View<'_>, options: &Options) -> bool {
    match inst.op() {
        Op::TypeForwardPointer | Op::ExtInstImport | Op::String => false,
        _ if inst.id().is_none() => true,
        op if op.is_type() => inst.is_continued(),
        op if op.is_ext_inst() => !inst.debug_op().is_some_and(is_debug_detail),
        op if op.is_variable() => is_linked(inst) || must_stay(inst, options),
        _ => {
            inst.is_continued()
                || is_linked(inst)
                || inst.has(Decoration::SpecId)
                || inst.has(Decoration::BuiltIn)
        }
    }
}

/// Debug information that means nothing unless other debug information refers to it.
fn is_debug_detail(op: DebugOp) -> bool {
    op == DebugOp::DebugInfoNone || op.is_type() || op.is_function_detail()
}

/// Whether a variable matters even if no instruction names it.
fn must_stay(variable: View<'_>, options: &Options) -> bool {
    let is_listed = || variable.uses().any(|found| found.kind() == UseKind::Interface);
    match variable.storage_class() {
        _ if options.preserve_interface && is_listed() => true,
        _ if options.preserve_bindings && variable.has(Decoration::Binding) => true,
        _ if variable.acts_by_existing() => true,
        Some(
            StorageClass::Input
            | StorageClass::Private
            | StorageClass::Workgroup
            | StorageClass::CrossWorkgroup
            | StorageClass::Uniform
            | StorageClass::UniformConstant
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant,
        ) => false,
        // Outputs, and ray payloads, which can be named by their location alone.
        _ => true,
    }
}

/// By index, whether each global and function is needed.
fn mark<'s>(cx: &Context<'s>, options: &Options) -> ScratchVec<'s, bool> {
    let (module, mut marker) =
        (cx.module(), Marker { live: cx.vec(), work: Vec::with_capacity(64), has_counters: false });
    marker.live.resize(module.index_bound(), false);
    for inst in module.section(Section::EntryPoints) {
        let listed = inst.as_entry_point().map_or(0, |entry| entry.interface().count());
        inst.args().rev().skip(listed).for_each(|arg| marker.keep(arg));
    }
    let preamble = [Section::ExecutionModes, Section::Graphs];
    preamble.into_iter().flat_map(|own| module.section(own)).for_each(|inst| marker.keep(inst));
    for inst in module.section(Section::Annotations) {
        match inst.op() {
            Op::Decorate | Op::MemberDecorate => {}
            Op::DecorateId if inst.enumerant(1) == Some(Decoration::CounterBuffer) => {
                marker.has_counters = true
            }
            Op::DecorateId | Op::MemberDecorateIdEXT => {
                inst.args().skip(1).for_each(|arg| marker.keep(arg))
            }
            _ if inst.id().is_some() => marker.keep(inst),
            _ => {}
        }
    }
    module
        .functions()
        .filter(|function| is_linked(**function))
        .for_each(|function| marker.keep(*function));
    if module.section(Section::Imports).any(|set| {
        set.is_non_semantic()
            || set.ext_inst_set().is_none_or(|known| known.import_name().contains("DebugInfo"))
    }) {
        let between_functions = module
            .section(Section::Functions)
            .filter(|inst| inst.op().is_ext_inst() && inst.block().is_none());
        between_functions.for_each(|inst| marker.keep(inst));
    }

    // Most globals are in use, which is quicker to find than whether they are roots.
    marker.spread();
    let rest = [Section::Capabilities, Section::Extensions, Section::Sources, Section::Globals];
    for section in rest {
        for inst in module.section(section) {
            if !marker.live[inst.index()] && is_root(inst, options) {
                marker.keep(inst);
            }
        }
    }
    marker.spread();
    marker.live
}

struct Marker<'m, 's> {
    live: ScratchVec<'s, bool>,
    work: Vec<View<'m>>,
    has_counters: bool,
}

impl<'m> Marker<'m, '_> {
    #[inline(always)]
    fn keep(&mut self, inst: View<'m>) {
        if !std::mem::replace(&mut self.live[inst.index()], true) {
            self.work.push(inst);
        }
    }

    /// Keeps all that the kept need.
    fn spread(&mut self) {
        while let Some(inst) = self.work.pop() {
            match inst.as_function() {
                Some(function) => function.insts().for_each(|inst| self.keep_operands(inst)),
                None => self.keep_operands(inst),
            }
            if self.has_counters
                && inst.op().is_variable()
                && let Some(counter) = inst.decoration(Decoration::CounterBuffer)
            {
                counter.source().args().for_each(|arg| self.keep(arg));
            }
        }
    }

    #[inline(always)]
    fn keep_operands(&mut self, inst: View<'m>) {
        if inst.op().is_ext_inst() || inst.position() != Position::NONE {
            return self.keep_with_debug_info(inst);
        }
        self.keep_named_by(inst, false);
    }

    fn keep_with_debug_info(&mut self, inst: View<'m>) {
        // Debug information does not keep the variable or function that it describes.
        let describes = inst.debug_op().is_some_and(|op| {
            [
                DebugOp::DebugGlobalVariable,
                DebugOp::DebugFunction,
                DebugOp::DebugDeclare,
                DebugOp::DebugValue,
            ]
            .contains(&op)
        });
        self.keep_named_by(inst, describes);
        inst.markers().for_each(|marker| self.keep_named_by(marker, describes));
    }

    #[inline(always)]
    fn keep_named_by(&mut self, user: View<'m>, describes: bool) {
        for arg in user.args() {
            if arg.is_global() && !describes {
                self.keep(arg);
                continue;
            } else if arg.block().is_some() {
                continue;
            }
            let is_function = arg.op() == Op::Function;
            let is_described = describes && (arg.op().is_variable() || is_function);
            if !is_described && (is_function || arg.is_global() || arg.function().is_none()) {
                self.keep(arg);
            }
        }
        user.ty().into_iter().for_each(|ty| self.keep(*ty));
    }
}
