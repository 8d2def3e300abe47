//! Functions: the order within blocks, phis, and definitions that dominate their uses.

use super::stages::Traits;
use super::variables::{LOCALS, is_import};
use super::{GLOBAL, SPECIAL, Verifier};
use crate::analysis::{Cfg, Dominators};
use crate::ir::{BlockView, Flags, FunctionView, Slot, View};
use crate::spv::{Decoration, Op, Section};
use rustc_hash::FxHashSet;
use std::sync::{Arc, OnceLock};

rules! {
    Core BODY "function-body":
        "a function must have blocks exactly if it is not an import, and imports must come first";
    Core BLOCK_ORDER "block-order":
        "no branch may lead to a function's first block, and each block must come after those that dominate it";
    Core TERMINATOR "terminator": "a block must end with its one terminator";
    Core OPENING "block-opening": "phis must open their block, and variables the first block";
    Core MERGE_PLACE "merge-place": "a merge instruction must come directly before the branch that it is for";
    Core DOMINANCE "dominance": "a value must be defined before it is used, in a block that dominates the use";
    Core PHI "phi-entries": "a phi must have one entry for each block that branches to its own";
    Core SAMPLED_IMAGE "sampled-image-use":
        "the result of OpSampledImage must go straight to an image instruction in its own block";
    Core STRUCTURE "structured-flow": "a shader's control flow must be structured";
}

/// The function that is being checked.
struct Body<'a, 'm> {
    function: FunctionView<'m>,
    /// Its first block.
    first: Slot,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    /// For each block, the last phi that should have an entry for it and has none yet.
    awaited: Vec<usize>,
}

impl<'m> Verifier<'m> {
    pub(super) fn check_functions(&mut self) {
        let (module, none) = (self.module, FxHashSet::default());
        let mut has_definition = false;
        let mut rest = module.between(Section::Functions as usize, Section::Graphs as usize + 1);
        while let Some(view) = rest.next() {
            let Some(function) = view.as_function() else {
                // Graphs have no typing rules, and their entry points look ahead.
                if view.section() == Some(Section::Functions) {
                    self.check_global_order(view, &none);
                    self.check_operands(view);
                }
                if view.op().is_ext_inst() {
                    self.check_extended(view);
                }
                self.pass(view, SPECIAL);
                continue;
            };
            let has_body = function.entry_block().is_some();
            // Writing puts the declarations of an edited module first.
            if has_definition && !has_body && module.revision == 0 {
                self.fault(view, BODY);
            }
            has_definition |= has_body;
            self.check_function(function);
            rest.skip_past(function);
        }
    }

    fn check_function(&mut self, function: FunctionView<'m>) {
        let entry = function.entry_block();
        self.reach = self.reach_of(function);
        self.check_workgroup_size_use(function);
        if self.reach.has(Traits::DEFAULTS_FAST_MATH) {
            self.check_default_fast_math(function);
        }
        for view in function.insts().take_while(|view| view.op() != Op::Label) {
            if self.check_operands(view) {
                self.check_instruction(view);
            }
            self.pass(view, entry.map_or(SPECIAL, |entry| entry.slot()));
        }
        let is_imported =
            self.stated(*function).has(Decoration::LinkageAttributes) && is_import(*function);
        self.require(entry.is_some() != is_imported, *function, BODY);
        if entry.is_none() {
            return;
        }
        self.check_shape(self.module.at(function.end()));
        let dominators = self.dominators(function);
        let cfg = dominators.cfg();
        let mut body = Body {
            function,
            first: entry.map_or(SPECIAL, |entry| entry.slot()),
            cfg,
            dominators: &dominators,
            awaited: Vec::new(),
        };
        function.blocks().zip(0..).for_each(|(block, at)| self.notes[block.index()].number = at);
        let mut is_flow_sound = true;
        for (block, number) in function.blocks().zip(0..) {
            is_flow_sound &= self.check_block(&mut body, block, number);
        }
        if is_flow_sound {
            let (module, is_shader) = (self.module, self.is_shader);
            let constructs = || is_shader.then(|| module.analysis(function.handle()));
            for fault in crate::analysis::structure_faults(module, cfg, constructs) {
                self.record(STRUCTURE, || fault);
            }
            self.check_flow_limits(function, cfg);
        }
    }

    fn dominators(&self, function: FunctionView<'m>) -> Arc<Dominators> {
        /// Stands for every function of one block that branches nowhere.
        static STRAIGHT_LINE: OnceLock<Arc<Dominators>> = OnceLock::new();
        let compute = || self.module.analysis::<Dominators>(function.handle());
        let is_alone = |block: BlockView| {
            block.next_block().is_none()
                && block.merge_inst().is_none()
                && block.successors().next().is_none()
        };
        match function.entry_block().is_some_and(is_alone) {
            true => STRAIGHT_LINE.get_or_init(compute).clone(),
            false => compute(),
        }
    }

    /// Whether each operand is an ordinary value that is global, or came earlier in this block or in
    /// the first. That is most instructions, and leaves only their types to check.
    #[inline]
    fn has_near_operands(&self, view: View<'m>, first: Slot) -> bool {
        let (words, tags) = view.raw_operands();
        let mut homes = words
            .iter()
            .zip(tags)
            .filter(|(_, tag)| tag.is_id())
            .map(|(slot, _)| self.notes[*slot as usize].home);
        homes.all(|home| home == GLOBAL || home == first || home == view.node.parent)
    }

    /// False if the block's merge instruction or terminator has a fault.
    fn check_block(&mut self, body: &mut Body<'_, 'm>, block: BlockView<'m>, number: u32) -> bool {
        if let Some(source) = body.cfg.predecessors.of(number).first().filter(|_| number == 0) {
            let source = self.module.view(body.cfg.block(*source)).mention();
            self.fault_with(*block, BLOCK_ORDER, format_args!("{source} branches to it"));
        }
        if let Some(dominator) = body.dominators.tree.parent(number).filter(|above| *above > number)
        {
            let dominator = self.module.view(body.cfg.block(dominator)).mention();
            self.fault_with(*block, BLOCK_ORDER, format_args!("{dominator} dominates it"));
        }
        self.check_shape(*block);
        let (mut is_opening, mut is_sound) = (true, true);
        for view in block.insts() {
            let (op, faults) = (view.op(), self.fault_count);
            let is_near = self.has_near_operands(view, body.first);
            let is_typed = if is_near { self.check_types(view) } else { self.check_operands(view) };
            match op {
                Op::Phi => {
                    self.require(is_opening, view, OPENING);
                    self.check_phi(body, view, number);
                }
                Op::Variable | Op::UntypedVariableKHR => {
                    self.require(is_opening && number == 0, view, OPENING);
                    self.local_variables += 1;
                    if self.local_variables - 1 == self.options.max_local_variables as usize {
                        self.limit(
                            view,
                            LOCALS,
                            self.local_variables,
                            self.options.max_local_variables,
                        );
                    }
                }
                Op::SelectionMerge | Op::LoopMerge => self.check_merge_place(view),
                _ if op.is_terminator() => self.require(view.next().is_none(), view, TERMINATOR),
                _ => {}
            }
            // The older debug information sets may stand among phis and variables.
            is_opening = is_opening
                && (op == Op::Phi
                    || op.is_variable()
                    || (view.debug_op().is_some() && !view.is_non_semantic()));
            if op != Op::Phi && !is_near {
                self.check_uses(body, view, number);
            }
            if is_typed {
                self.check_instruction(view);
            }
            self.pass(view, block.slot());
            is_sound &= faults == self.fault_count || !(op.is_terminator() || op.is_merge());
        }
        // An opcode newer than the grammar may be a terminator.
        let last = self.module.at(block.node.link).op();
        if !last.is_terminator() && last.info().is_some() {
            self.fault(*block, TERMINATOR);
            return false;
        }
        is_sound
    }

    fn check_merge_place(&mut self, merge: View<'m>) {
        let other = if merge.op() == Op::LoopMerge { Op::Branch } else { Op::Switch };
        let fits =
            merge.next().is_some_and(|next| [other, Op::BranchConditional].contains(&next.op()));
        self.require(fits, merge, MERGE_PLACE);
    }

    #[inline]
    fn check_uses(&mut self, body: &Body<'_, 'm>, user: View<'m>, number: u32) {
        for value in user.args() {
            let is_beside = value.node.parent == user.node.parent;
            if value.op() == Op::SampledImage && !user.is_non_semantic() {
                self.require(is_beside && takes_sampled_image(user.op()), user, SAMPLED_IMAGE);
            }
            if value.is_global() || (is_beside && self.is_passed(value)) {
                continue;
            }
            let cause = match self.locate(body, value) {
                Err(cause) => cause,
                Ok(None) => continue,
                Ok(Some(_)) if !self.is_passed(value) => "is defined only later",
                Ok(Some(home)) if body.dominates(home, number) => continue,
                Ok(Some(_)) => "is defined in a block that does not dominate this one",
            };
            return self.fault_with(
                user,
                DOMINANCE,
                format_args!("its operand {} {cause}", value.mention()),
            );
        }
    }

    /// The block that defines an operand, if dominance applies to it; or what is wrong with it.
    #[inline]
    fn locate(&self, body: &Body<'_, 'm>, value: View<'m>) -> Result<Option<u32>, &'static str> {
        if value.op() == Op::Function
            || !value.is_defined()
            || value.node.flags.intersects(Flags::UNLISTED)
        {
            return Ok(None);
        }
        match value.function() {
            Some(owner) if owner != body.function => Err("belongs to another function"),
            Some(_) => Ok(value.block().map(|block| self.notes[block.index()].number)),
            None if self.is_passed(value) => Ok(None),
            None => Err("is defined only later"),
        }
    }

    fn check_phi(&mut self, body: &mut Body<'_, 'm>, phi: View<'m>, number: u32) {
        let sources = body.cfg.predecessors.of(number);
        if sources.len() != phi.operand_count() / 2 {
            let (entries, sources) = (phi.operand_count() / 2, sources.len());
            let cause =
                format_args!("it has {entries} entries, but {sources} blocks branch to its own");
            return self.fault_with(phi, PHI, cause);
        }
        self.require(number != 0, phi, PHI);
        body.awaited.resize(body.cfg.blocks().len(), 0);
        sources.iter().for_each(|source| body.awaited[*source as usize] = phi.index());
        for (value, from) in phi.incoming() {
            let source = self.notes[from.index()].number;
            if from.function() != Some(body.function)
                || std::mem::take(&mut body.awaited[source as usize]) != phi.index()
            {
                let cause = "is listed twice, or does not branch to the phi's block";
                return self.fault_with(phi, PHI, format_args!("{} {cause}", from.mention()));
            }
            let cause = match self.locate(body, value) {
                Err(cause) => cause.into(),
                Ok(Some(_))
                    if value.op() == Op::SampledImage && !self.options.before_hlsl_legalization =>
                {
                    return self.fault(phi, SAMPLED_IMAGE);
                }
                Ok(Some(home)) if !body.dominates(home, source) => {
                    format!("is defined in a block that does not dominate {}", from.mention())
                }
                Ok(_) => continue,
            };
            return self.fault_with(
                phi,
                DOMINANCE,
                format_args!("its operand {} {cause}", value.mention()),
            );
        }
    }
}

impl Body<'_, '_> {
    /// Anything may be used in a block that cannot be reached.
    #[inline]
    fn dominates(&self, definition: u32, user: u32) -> bool {
        let tree = &self.dominators.tree;
        tree.dominates(definition, user) || !tree.contains(user)
    }
}

fn takes_sampled_image(op: Op) -> bool {
    let is_for_images = op.info().is_none_or(|info| info.class == "Image");
    is_for_images || matches!(op, Op::CopyObject | Op::Store | Op::ConvertSampledImageToUNV)
}
