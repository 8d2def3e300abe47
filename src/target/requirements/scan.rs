//! One walk over a module that collects what its instructions need.

use super::digest::{DIGESTS, Digest, is_demanding, is_notable};
use super::interface::Interface;
use super::rules::{self, Rule, Strength};
use super::triggers::{Marks, Pending};
use crate::grammar::{self, Availability, OperandKind, SetFamily, kind};
use crate::ir::{Module, NONE, Slot, View};
use crate::spv::{
    AddressingModel, BuiltIn, Capability, Environment, ExecutionModel, GroupOperation, MemoryModel,
    MemorySemantics, Op, Scope, StorageClass, Target,
};

/// Something that an instruction depends on.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub(super) availability: &'static Availability,
    pub(super) strength: Strength,
    /// A validator leaves the version of some items to the check of their capability.
    pub(super) version_is_checked: bool,
    /// The first instruction with the need, or `NONE` for the module as a whole.
    pub(super) cause: Slot,
}

impl Need {
    /// A need that only a specification states.
    pub(super) fn advised(availability: &'static Availability, cause: Slot) -> Need {
        Need { availability, strength: Strength::Advised, version_is_checked: true, cause }
    }
}

/// What a module's instructions need, whatever it declares.
pub(crate) struct Needs {
    pub(super) list: Vec<Need>,
    /// Instructions that no declaration can make valid, each with the reason.
    pub(super) obstacles: Vec<(Slot, &'static str)>,
    /// The first instruction with an opcode or enumerant that the grammar lacks.
    pub(super) unknown: Option<Slot>,
    pub(super) is_kernel: bool,
    /// The models that the module has, widened or chosen to suit its instructions.
    pub(crate) models: (AddressingModel, MemoryModel),
}

pub(super) struct Scan<'a, 'm> {
    pub(super) module: &'m Module,
    pub(super) target: &'a Target,
    pub(super) interfaces: &'a [Interface<'m>],
    pub(super) needs: Needs,
    /// By slot. A value has the marks of its type as well as its own.
    pub(super) marks: Vec<Marks>,
    pub(super) pending: Pending<'m>,
    /// A bit for each opcode whose own needs are noted.
    seen_ops: [u64; 32],
    /// For each operand kind, a bit for each small value whose needs are noted.
    seen_values: [u64; 128],
    /// The `GLSL.std.450` instructions whose needs are noted.
    seen_glsl: u128,
}

impl Needs {
    /// Scans a module whose globals are in order.
    pub(crate) fn of<'m>(
        module: &'m Module,
        target: &Target,
        interfaces: &[Interface<'m>],
    ) -> Needs {
        Needs::among(module.insts(), module, target, interfaces)
    }

    /// Scans only `insts`, which are all that stands before the functions and then whole functions.
    pub(crate) fn among<'m>(
        insts: impl Iterator<Item = View<'m>>,
        module: &'m Module,
        target: &Target,
        interfaces: &[Interface<'m>],
    ) -> Needs {
        let declared = module.memory_model();
        let is_kernel = declared.map_or_else(
            || looks_like_kernel(module, target),
            |(_, memory)| memory == MemoryModel::OpenCL,
        );
        let models = declared.unwrap_or(match is_kernel {
            true => (AddressingModel::Physical64, MemoryModel::OpenCL),
            false => (AddressingModel::Logical, MemoryModel::GLSL450),
        });
        let list = Vec::with_capacity(16);
        let mut scan = Scan {
            module,
            target,
            interfaces,
            needs: Needs { list, obstacles: Vec::new(), unknown: None, is_kernel, models },
            marks: vec![Marks::empty(); module.index_bound()],
            pending: Pending::default(),
            seen_ops: [0; _],
            seen_values: [0; _],
            seen_glsl: 0,
        };
        let digests = &DIGESTS[..];
        for view in insts {
            if matches!(view.op(), Op::Name | Op::MemberName) {
                continue;
            }
            scan.follow_grammar(view, digests);
            scan.apply_rules(view);
        }
        scan.apply_pending_rules();
        scan.settle_models(declared.is_some());
        scan.needs
    }

    /// The first instruction that only this capability enables.
    pub(super) fn cause_of(&self, capability: Capability) -> Option<Slot> {
        let found = self.list.iter().find(|need| need.availability.capabilities == [capability]);
        found.map(|need| need.cause)
    }
}

fn looks_like_kernel(module: &Module, target: &Target) -> bool {
    match (module.entry_points().next(), target.environment()) {
        (Some(entry), _) => entry.model() == ExecutionModel::Kernel,
        (None, Environment::OpenCl(..) | Environment::OpenClEmbedded(..)) => true,
        (None, _) => {
            module.has_capability(Capability::Kernel)
                || module.find_set("OpenCL.std").is_some()
                || module.types().any(|ty| ty.storage_class() == Some(StorageClass::CrossWorkgroup))
        }
    }
}

/// Whether the scope in the word `at` is that of memory. Those that follow a mask all are.
fn is_memory_scope(view: View<'_>, at: usize) -> bool {
    let operand = view.op().info().and_then(|info| info.operands.get(at - 1));
    match operand.filter(|operand| *operand.kind == kind::ID_SCOPE) {
        Some(operand) => operand.name == "Memory",
        None => view.block().is_some(),
    }
}

/// Sets a bit, and says whether it was clear. Bits beyond the set are always new.
#[inline]
fn is_new(set: &mut [u64], bit: usize) -> bool {
    set.get_mut(bit / 64).is_none_or(|word| {
        let old = std::mem::replace(word, *word | 1 << (bit % 64));
        old != *word
    })
}

impl<'m> Scan<'_, 'm> {
    pub(super) fn need(&mut self, view: View<'m>, rule: Rule) {
        self.note(view.slot(), rule.availability, rule.strength, true);
    }

    pub(super) fn module_needs(&mut self, rule: Rule) {
        self.note(NONE, rule.availability, rule.strength, true);
    }

    fn note(
        &mut self,
        cause: Slot,
        availability: &'static Availability,
        strength: Strength,
        version_is_checked: bool,
    ) {
        let is_same = |need: &Need| {
            std::ptr::eq(need.availability, availability) && need.strength == strength
        };
        if !self.needs.list.iter().any(is_same) {
            self.needs.list.push(Need { availability, strength, version_is_checked, cause });
        }
    }

    #[inline(always)]
    fn follow_grammar(&mut self, view: View<'m>, digests: &[Digest]) {
        let row = grammar::row_of(view.op());
        let digest = digests[row];
        if digest.is_demanding && is_new(&mut self.seen_ops, row) {
            self.note_opcode(view, view.op());
        }
        if view.node.len <= digest.plain_words {
            return;
        }
        let Some(index) = digest.only_kind.map(usize::from) else {
            return self.note_operands(view);
        };
        let word = view.raw().0[usize::from(digest.plain_words)];
        let bit = 1u64.checked_shl(word).unwrap_or(0);
        if self.seen_values.get(index).is_none_or(|seen| seen & bit == 0) {
            self.note_only_operand(view, index, word, bit);
        }
    }

    #[inline(never)]
    fn note_only_operand(&mut self, view: View<'m>, index: usize, word: u32, bit: u64) {
        let kind = grammar::operand_kinds()[index];
        if kind.selected(word).flatten().any(|info| info.parameters.iter().any(is_notable)) {
            return self.note_operands(view);
        }
        self.note_value(view, kind, word);
        if let Some(seen) = self.seen_values.get_mut(index) {
            *seen |= bit;
        }
    }

    #[inline(never)]
    pub(super) fn note_opcode(&mut self, view: View<'m>, op: Op) {
        let Some(entry) = op.info().map(|info| &info.availability) else { return };
        if entry.extensions == rules::AMD_BALLOT.availability.extensions {
            self.note(view.slot(), entry, Strength::Possible, false);
            return self.need(view, rules::AMD_BALLOT);
        }
        if is_demanding(entry) {
            let is_checked = entry.capabilities.is_empty() || op == Op::TerminateInvocation;
            self.note(view.slot(), entry, Strength::Always, is_checked);
        }
        self.apply_opcode_rules(view, op, entry);
    }

    #[inline(never)]
    pub(super) fn note_operands(&mut self, view: View<'m>) {
        let (words, tags) = view.raw();
        if view.op().info().is_none() {
            self.needs.unknown.get_or_insert(view.slot());
            return;
        }
        // Operands that do not fit the grammar are the verifier's business.
        let _ = view.classify(|kind, range| match kind {
            Some(kind) if tags[range.start].is_use() => {
                self.note_constant(view, kind, range.start);
            }
            Some(kind) if !kind.enumerants.is_empty() => {
                self.note_value(view, kind, words[range.start]);
            }
            _ => {}
        });
    }

    fn note_value(&mut self, view: View<'m>, kind: &'static OperandKind, word: u32) {
        let is_waived = match kind {
            _ if *kind == kind::CAPABILITY => true,
            _ if *kind == kind::BUILT_IN => {
                matches!(
                    BuiltIn(word),
                    BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::PointSize
                )
            }
            _ if *kind == kind::GROUP_OPERATION => {
                word <= GroupOperation::ExclusiveScan.0 && self.amd_allows_scans(view)
            }
            _ => false,
        };
        for info in kind.selected(word).filter(|_| !is_waived) {
            match info {
                None => _ = self.needs.unknown.get_or_insert(view.slot()),
                Some(info) if is_demanding(&info.availability) => {
                    self.note(view.slot(), &info.availability, Strength::Always, true);
                }
                Some(_) => {}
            }
        }
    }

    /// Whether `SPV_AMD_shader_ballot` stands in for the capability of a reduction or a scan.
    fn amd_allows_scans(&mut self, view: View<'m>) -> bool {
        let Some(entry) = view.op().info().map(|info| &info.availability) else { return false };
        if entry.extensions == rules::AMD_BALLOT.availability.extensions {
            return true;
        }
        let relies_on_it = entry.capabilities == [Capability::Groups]
            && !self.needs.is_kernel
            && self.module.declares_extension(rules::AMD_BALLOT.availability.extensions[0]);
        if relies_on_it {
            self.need(view, rules::AMD_BALLOT.with(Strength::Always));
        }
        relies_on_it
    }

    /// Notes a scope or memory semantics that the word `at` names.
    fn note_constant(&mut self, view: View<'m>, id_kind: &OperandKind, at: usize) {
        let is_scope = *id_kind == kind::ID_SCOPE;
        if !is_scope && *id_kind != kind::ID_MEMORY_SEMANTICS {
            return;
        }
        let constant = self.module.at(view.raw().0[at]);
        let Some(word) = constant.constant_bits().map(|bits| bits as u32) else {
            if is_scope && is_memory_scope(view, at) {
                self.need(view, rules::EXTENDED_SUBGROUP_SCOPE.with(Strength::Possible));
            }
            return self.need(view, rules::DEVICE_SCOPE.with(Strength::Possible));
        };
        match Scope(word) {
            _ if !is_scope => {}
            Scope::Device if view.op() != Op::ReadClockKHR => {
                self.pending.device_scope.get_or_insert(view);
            }
            Scope::Subgroup if is_memory_scope(view, at) => {
                self.pending.subgroup_scope.get_or_insert(view);
            }
            _ => {}
        }
        // Compilers set the atomic counter bit in every full barrier, and it asks for nothing.
        let (kind, word) = match is_scope {
            true => (&kind::SCOPE, word),
            false => (&kind::MEMORY_SEMANTICS, word & !MemorySemantics::AtomicCounterMemory.0),
        };
        for entry in kind.selected(word).flatten().map(|info| &info.availability) {
            let is_checked = entry.capabilities != [Capability::RayTracingKHR];
            let strength = if is_checked { Strength::Always } else { Strength::Advised };
            if is_demanding(entry) {
                self.note(view.slot(), entry, strength, false);
            }
        }
    }

    pub(super) fn note_extended(&mut self, view: View<'m>) {
        let (Some(import), Some(number)) = (view.import(), view.literal(1)) else { return };
        if import.family == SetFamily::OpenCl || import.family.is_non_semantic() {
            return;
        }
        let is_glsl = import.family == SetFamily::Glsl;
        let bit = if is_glsl { 1u128.checked_shl(number).unwrap_or(0) } else { 0 };
        if self.seen_glsl & bit != 0 {
            return;
        }
        self.seen_glsl |= bit;
        match import.grammar.and_then(|set| set.instruction(number)) {
            None => _ = self.needs.unknown.get_or_insert(view.slot()),
            Some(info) if is_demanding(&info.availability) => {
                let strength = if is_glsl { Strength::Always } else { Strength::Advised };
                self.note(view.slot(), &info.availability, strength, false);
            }
            Some(_) => {}
        }
    }

    /// Widens the addressing model, and chooses the memory model if the module has none.
    fn settle_models(&mut self, is_declared: bool) {
        let (addressing, memory) = &mut self.needs.models;
        if *addressing == AddressingModel::Logical && self.pending.has_device_addresses {
            *addressing = AddressingModel::PhysicalStorageBuffer64;
        }
        let (addressing, memory) = (*addressing, *memory);
        if !is_declared {
            self.module_needs(if self.needs.is_kernel { rules::KERNEL } else { rules::SHADER });
            if addressing == AddressingModel::Physical64 {
                self.module_needs(rules::PHYSICAL_ADDRESSING);
            }
        }
        let is_asked = |capability| {
            self.module.pinned.capabilities.contains(&capability)
                || (!is_declared && self.module.declares_capability(capability))
        };
        let asked = is_asked(Capability::VulkanMemoryModel).then_some(NONE);
        match self.needs.cause_of(Capability::VulkanMemoryModel).or(asked) {
            Some(_) if memory == MemoryModel::Vulkan => {}
            Some(cause) if is_declared => {
                let reason =
                    "VulkanMemoryModel is needed, and only the Vulkan memory model allows it";
                self.needs.obstacles.push((cause, reason));
            }
            Some(_) => {
                self.needs.models.1 = MemoryModel::Vulkan;
                self.module_needs(rules::VULKAN_MEMORY_MODEL);
            }
            None => {}
        }
        if let (MemoryModel::Vulkan, Some(view)) = (self.needs.models.1, self.pending.device_scope)
        {
            self.need(view, rules::DEVICE_SCOPE);
        }
    }
}
