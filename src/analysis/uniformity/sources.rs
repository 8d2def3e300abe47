//! What varies of itself: inputs, shared memory, and instructions that are not plain functions.

use super::network::Level;
use super::phases::settled_loads;
use crate::analysis::{Memories, Memory, MemoryUse};
use crate::ir::{FunctionView, Module, SideTable, View};
use crate::spv::{Decoration, ExecutionModel, GroupOperation, Op, Scope, Stages, StorageClass};
use std::sync::Arc;

/// How the result of an instruction varies.
pub(super) struct Rule {
    pub(super) own: Level,
    pub(super) follows_operands: bool,
}

pub(super) struct Sources<'m> {
    module: &'m Module,
    memories: Memories,
    memory_use: Arc<MemoryUse>,
    /// The level of what the host gives to a whole dispatch or draw.
    from_host: Level,
    /// A ray call may move an invocation to another subgroup.
    keeps_subgroups: bool,
    written: SideTable<()>,
    writes_any_buffer: bool,
    writes_unknown: bool,
    /// The loads from workgroup memory that barriers part from every write to it.
    settled: SideTable<()>,
}

impl<'m> Sources<'m> {
    pub(super) fn new(module: &'m Module) -> Sources<'m> {
        let memory_use = module.module_analysis::<MemoryUse>();
        let mut memories = Memories::new(module);
        let (mut written, mut writes_unknown) = (SideTable::new(), false);
        let is_root = |own: &FunctionView| own.calls().next().is_none();
        let roots = module.functions().filter(is_root);
        for (function, summary) in roots.filter_map(|own| Some((own, memory_use.of(own.handle())?)))
        {
            let globals = summary.globals().filter(|(_, access)| access.writes);
            globals.for_each(|(variable, _)| _ = written.insert(variable, ()));
            writes_unknown |= summary.unknown().writes
                || summary.parameters().iter().any(|access| access.writes)
                || function.entry_block().is_none();
        }
        let is_buffer = |(variable, _)| memories.of(module.view(variable)) == Memory::Buffers;
        let writes_any_buffer = written.iter().any(is_buffer) || writes_unknown;
        let mut entries = module.entry_points();
        let has_workgroups = entries.clone().all(|entry| entry.has_workgroups())
            && (entries.clone().next().is_some() || module.is_kernel());
        let traces = |model: ExecutionModel| Stages::of(model).intersects(Stages::RAY);
        Sources {
            module,
            from_host: if has_workgroups { Level::UNIFORM } else { Level::PER_DRAW },
            keeps_subgroups: !entries.any(|entry| traces(entry.model())),
            settled: settled_loads(module, &memory_use, &mut memories),
            memories,
            memory_use,
            written,
            writes_any_buffer,
            writes_unknown,
        }
    }

    pub(super) fn of_variable(&mut self, variable: View<'_>) -> Level {
        match variable.storage_class() {
            Some(StorageClass::Private) => Level::UNIFORM,
            Some(StorageClass::Input) => self.of_input(variable),
            _ => self.from_host,
        }
    }

    fn of_input(&mut self, input: View<'_>) -> Level {
        let is_flat = || input.has(Decoration::Flat) || input.has(Decoration::PerPrimitiveEXT);
        match input.built_in() {
            _ if self.memories.of(input) != Memory::ReadOnly => Level::VARYING,
            Some(own) if own.is_per_group() => self.from_host,
            Some(own) if own.is_per_subgroup() => Level::PER_SUBGROUP,
            Some(own) if own.is_per_primitive() => Level::PER_QUAD,
            None if is_flat() => Level::PER_QUAD,
            _ => Level::VARYING,
        }
    }

    pub(super) fn of_value(&mut self, value: View<'_>) -> Rule {
        let following = |own| Rule { own, follows_operands: true };
        let op = value.op();
        match op {
            Op::Load if !value.effects().writes() && self.is_steady(value) => {
                following(Level::UNIFORM)
            }
            Op::FunctionCall | Op::ImageQueryLod => following(Level::UNIFORM),
            _ if op.is_derivative() || value.effects().is_pure() => following(Level::UNIFORM),
            // A storage image or an attachment can change, or differs for each pixel.
            Op::ImageRead | Op::ImageSparseRead => following(Level::VARYING),
            _ if op.reads_texels() && !value.effects().writes() => following(Level::UNIFORM),
            _ if !self.keeps_subgroups => following(Level::VARYING),
            // These read a ballot as far as the subgroup's size.
            Op::GroupNonUniformBallotBitExtract
            | Op::GroupNonUniformBallotFindLSB
            | Op::GroupNonUniformBallotFindMSB => following(Level::PER_SUBGROUP),
            Op::GroupNonUniformBallotBitCount if reduces(value) => following(Level::PER_SUBGROUP),
            _ => Rule { own: self.of_exchange(value), follows_operands: false },
        }
    }

    fn of_exchange(&self, value: View<'_>) -> Level {
        let op = value.op();
        let is_reduction = op.is_subgroup_reduction() || op.is_group_reduction();
        if op.broadcasts() || (is_reduction && reduces(value)) {
            let has_scope = op.is_non_uniform() || self.module.is_kernel();
            let scope = value.arg(0).and_then(View::constant_bits).filter(|_| has_scope);
            let is_wide = scope == Some(Scope::Workgroup.0.into()) && !op.is_subgroup_exchange();
            return if is_wide { Level::UNIFORM } else { Level::PER_SUBGROUP };
        }
        match op {
            Op::GroupNonUniformQuadBroadcast
            | Op::GroupNonUniformQuadAllKHR
            | Op::GroupNonUniformQuadAnyKHR => Level::PER_QUAD,
            _ => Level::VARYING,
        }
    }

    /// Whether a function may write through this parameter of its own.
    pub(super) fn writes_through(&self, parameter: View<'_>) -> bool {
        let access = parameter.function().and_then(|function| {
            let at = function.parameters().position(|own| own == parameter)?;
            self.memory_use.of(function.handle())?.parameters().get(at).copied()
        });
        access.is_none_or(|access| access.writes)
    }

    /// Whether invocations that load through the same pointer get the same value.
    fn is_steady(&mut self, load: View<'_>) -> bool {
        let Some(pointer) = load.arg(0) else { return false };
        let root = pointer.pointer_root();
        match (pointer.storage_class(), self.memories.of(pointer)) {
            // What a parameter points at is followed as a local variable is.
            (Some(StorageClass::Function), _) => {
                matches!(root.op(), Op::Variable | Op::FunctionParameter)
            }
            (Some(StorageClass::Private), _) => root.op() == Op::Variable,
            (Some(StorageClass::Workgroup), _) => self.settled.contains(load),

            (Some(StorageClass::UniformConstant | StorageClass::PushConstant), _) => true,
            (_, Memory::ReadOnly) => true,
            (_, Memory::Buffers) if root.op().is_variable() => {
                !self.written.contains(root) && (!self.writes_unknown || is_read_only(root))
            }
            (_, Memory::Buffers) => !self.writes_any_buffer,
            _ => false,
        }
    }
}

fn reduces(value: View<'_>) -> bool {
    value.enumerant(1) == Some(GroupOperation::Reduce)
}

fn is_read_only(buffer: View<'_>) -> bool {
    let of_members = buffer.element_type().is_some_and(|block| {
        let marks = block.decorations().filter(|own| own.kind() == Decoration::NonWritable);
        Some(marks.count() as u32) == block.member_count()
    });
    of_members || buffer.has(Decoration::NonWritable)
}

/// Whether a result depends on which invocations compute it together.
pub(super) fn depends_on_company(value: View<'_>) -> bool {
    value.ty().is_some() && value.effects().depends_on_invocations()
}
