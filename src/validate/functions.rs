//! Functions: the order within blocks, phis, and definitions that dominate their uses.

use super::globals::is_import;
use super::{GLOBAL, SPECIAL, Verifier};
use crate::analysis::{Cfg, Dominators};
use crate::ir::{BlockView, Flags, FunctionView, Slot, View};
use crate::spv::{Op, Section, StorageClass};
use rustc_hash::FxHashSet;
use std::sync::Arc;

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
                self.pass(view, SPECIAL);
                continue;
            };
            let has_body = function.entry_block().is_some();
            // Writing puts the declarations of an edited module first.
            if has_definition && !has_body && module.revision == 0 {
                self.fault(view, "a declaration must come before every function with a body");
            }
            has_definition |= has_body;
            self.check_function(function);
            rest.skip_past(function);
        }
    }

    fn check_function(&mut self, function: FunctionView<'m>) {
        let entry = function.entry_block();
        for view in function.insts().take_while(|view| view.op() != Op::Label) {
            if self.check_operands(view) {
                self.check_pointer_use(view);
            }
            self.pass(view, entry.map_or(SPECIAL, |entry| entry.slot));
        }
        match (entry.is_some(), is_import(*function)) {
            (false, false) => {
                return self.fault(*function, "it has no blocks and is not an import");
            }
            (false, true) => return,
            (true, true) => self.fault(*function, "an import cannot have blocks"),
            (true, false) => {}
        }
        self.check_shape(self.module.at(function.end()));
        let dominators = self.dominators(function);
        let cfg = dominators.cfg();
        let mut body = Body {
            function,
            first: entry.map_or(SPECIAL, |entry| entry.slot),
            cfg,
            dominators: &dominators,
            awaited: vec![0; cfg.blocks().len()],
        };
        function.blocks().zip(0..).for_each(|(block, at)| self.block_numbers[block.index()] = at);
        let mut is_flow_sound = true;
        for (block, number) in function.blocks().zip(0..) {
            is_flow_sound &= self.check_block(&mut body, block, number);
        }
        if is_flow_sound {
            let (module, is_shader) = (self.module, self.is_shader);
            let constructs = || is_shader.then(|| module.analysis(function.handle()));
            self.report.faults.extend(crate::analysis::structure_faults(module, cfg, constructs));
        }
    }

    fn dominators(&mut self, function: FunctionView<'m>) -> Arc<Dominators> {
        let compute = || self.module.analysis::<Dominators>(function.handle());
        let is_alone = |block: BlockView| {
            block.next_block().is_none()
                && block.merge_inst().is_none()
                && block.successors().next().is_none()
        };
        match function.entry_block().is_some_and(is_alone) {
            true => self.straight_line.get_or_insert_with(compute).clone(),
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
            .map(|(slot, _)| self.homes[*slot as usize]);
        homes.all(|home| home == GLOBAL || home == first || home == view.node.parent)
    }

    /// False if the block's merge instruction or terminator has a fault.
    fn check_block(&mut self, body: &mut Body<'_, 'm>, block: BlockView<'m>, number: u32) -> bool {
        if let Some(source) = body.cfg.predecessors.of(number).first().filter(|_| number == 0) {
            let source = self.module.view(body.cfg.block(*source)).mention();
            self.fault(*block, format_args!("{source} branches to it, the function's first block"));
        }
        if let Some(dominator) = body.dominators.tree.parent(number).filter(|above| *above > number)
        {
            let dominator = self.module.view(body.cfg.block(dominator)).mention();
            self.fault(*block, format_args!("it comes before {dominator}, which dominates it"));
        }
        self.check_shape(*block);
        let (mut is_opening, mut is_sound) = (true, true);
        for view in block.insts() {
            let (op, faults) = (view.op(), self.report.faults.len());
            let is_near = self.has_near_operands(view, body.first);
            let is_typed = if is_near { self.check_types(view) } else { self.check_operands(view) };
            match op {
                Op::Phi => {
                    self.require(is_opening, view, "a phi must be at the start of its block");
                    self.check_phi(body, view, number);
                }
                Op::Variable | Op::UntypedVariableKHR => {
                    let is_first = is_opening && number == 0;
                    self.require(
                        is_first,
                        view,
                        "a variable must be at the start of the first block",
                    );
                    let is_local = view.enumerant(0) == Some(StorageClass::Function);
                    self.require(is_local, view, "a variable in a function must be in Function");
                }
                Op::SelectionMerge | Op::LoopMerge => self.check_merge_place(view),
                _ if op.is_terminator() => {
                    self.require(
                        view.next().is_none(),
                        view,
                        "instructions follow this terminator",
                    );
                }
                _ => {}
            }
            // The older debug information sets may stand among phis and variables.
            is_opening &= op == Op::Phi
                || op.is_variable()
                || (view.debug_op().is_some() && !view.is_non_semantic());
            if op != Op::Phi && !is_near {
                self.check_uses(body, view, number);
            }
            if is_typed {
                self.check_pointer_use(view);
                self.note_stage(view);
            }
            self.pass(view, block.slot);
            is_sound &=
                faults == self.report.faults.len() || !(op.is_terminator() || op.is_merge());
        }
        // An opcode newer than the grammar may be a terminator.
        let last = self.module.at(block.node.link).op();
        if !last.is_terminator() && last.info().is_some() {
            self.fault(*block, "the block does not end with a terminator");
            return false;
        }
        is_sound
    }

    fn check_merge_place(&mut self, merge: View<'m>) {
        let (fits, branches) = match (merge.op(), merge.next().map(View::op)) {
            (Op::LoopMerge, next) => {
                (matches!(next, Some(Op::Branch | Op::BranchConditional)), "OpBranch")
            }
            (_, next) => (matches!(next, Some(Op::Switch | Op::BranchConditional)), "OpSwitch"),
        };
        if !fits {
            self.fault(
                merge,
                format_args!("it must come directly before {branches} or OpBranchConditional"),
            );
        }
    }

    #[inline]
    fn check_uses(&mut self, body: &Body<'_, 'm>, user: View<'m>, number: u32) {
        for value in user.args() {
            let is_beside = value.node.parent == user.node.parent;
            if value.is_global() || (is_beside && self.is_passed(value)) {
                continue;
            }
            let cause = match self.locate(body, value) {
                Err(cause) => cause,
                Ok(None) => continue,
                Ok(Some(_)) if !self.is_passed(value) => "is defined only later",
                Ok(Some(_)) if value.op() == Op::SampledImage && !user.is_non_semantic() => {
                    "is an OpSampledImage of another block"
                }
                Ok(Some(home)) if body.dominates(home, number) => continue,
                Ok(Some(_)) => "is defined in a block that does not dominate this one",
            };
            return self.fault(user, format_args!("its operand {} {cause}", value.mention()));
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
            Some(_) => Ok(value.block().map(|block| self.block_numbers[block.index()])),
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
            return self.fault(phi, cause);
        }
        self.require(number != 0, phi, "the first block cannot have a phi");
        sources.iter().for_each(|source| body.awaited[*source as usize] = phi.index());
        for (value, from) in phi.incoming() {
            let source = self.block_numbers[from.index()];
            if from.function() != Some(body.function)
                || std::mem::take(&mut body.awaited[source as usize]) != phi.index()
            {
                let cause = "is listed twice, or does not branch to the phi's block";
                return self.fault(phi, format_args!("{} {cause}", from.mention()));
            }
            let cause = match self.locate(body, value) {
                Err(cause) => cause.into(),
                Ok(Some(_)) if value.op() == Op::SampledImage => "is an OpSampledImage".into(),
                Ok(Some(home)) if !body.dominates(home, source) => {
                    format!("is defined in a block that does not dominate {}", from.mention())
                }
                Ok(_) => continue,
            };
            return self.fault(phi, format_args!("its operand {} {cause}", value.mention()));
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
