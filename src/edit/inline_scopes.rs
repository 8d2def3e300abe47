//! Keeping debug scopes true when code is inlined.

use crate::error::Result;
use crate::grammar::SetFamily;
use crate::ir::{Block, Inst, Module, Operand, Position, Type, View, operands};
use crate::spv::{DebugOp, Op};
use rustc_hash::FxHashMap;

/// The `DebugInlinedAt` records and positions of one inlined call.
pub(super) struct InlinedScopes {
    call: Inst,
    /// For the record that a scope had, or none, the one that also leads to this call.
    records: FxHashMap<Option<Inst>, Inst>,
    positions: FxHashMap<Position, Position>,
}

/// The `DebugScope` in force at an instruction.
fn scope_marker(view: View<'_>) -> Option<View<'_>> {
    view.markers().find(|marker| marker.debug_op() == Some(DebugOp::DebugScope))
}

impl InlinedScopes {
    /// Marks every scope in `blocks` as inlined at `call`.
    pub(super) fn apply(module: &mut Module, call: Inst, blocks: &[Block]) -> Result<()> {
        if module.positions.markers.is_empty() {
            return Ok(());
        }
        let mut scopes =
            InlinedScopes { call, records: FxHashMap::default(), positions: FxHashMap::default() };
        let insts = blocks.iter().flat_map(|block| module.view(*block).insts());
        let scoped: Vec<Inst> =
            insts.filter(|inst| inst.debug_scope().is_some()).map(View::inst).collect();
        for inst in scoped {
            let old = module.view(inst).position();
            let new = match scopes.positions.get(&old) {
                Some(new) => *new,
                None => scopes.inlined_position(module, inst)?,
            };
            scopes.positions.insert(old, new);
            module.set_position(inst, new)?;
        }
        Ok(())
    }

    fn inlined_position(&mut self, module: &mut Module, inst: Inst) -> Result<Position> {
        let view = module.view(inst);
        let (old, marker) = (view.position(), scope_marker(view));
        let Some((scope, (void, set))) =
            view.debug_scope().zip(marker.and_then(|marker| marker.ty().zip(marker.arg(0))))
        else {
            return Ok(old);
        };
        let (void, set) = (void.handle(), set.inst());
        // Without a scope at the call there is nothing true to say about where the code now is.
        if module.view(self.call).debug_scope().is_none() {
            return module.position_with(
                old,
                Op::ExtInst,
                Some(void),
                operands![set, DebugOp::DebugNoScope],
            );
        }
        let record = self.record(module, scope.inlined_at, void, set)?;
        module.position_with(
            old,
            Op::ExtInst,
            Some(void),
            operands![set, DebugOp::DebugScope, scope.scope, record],
        )
    }

    /// A copy of the chain of records that starts at `inner`, continued with one for the call.
    fn record(
        &mut self,
        module: &mut Module,
        inner: Option<Inst>,
        void: Type,
        set: Inst,
    ) -> Result<Inst> {
        const NEXT: usize = 4;
        let mut chain = Vec::new();
        let mut link = inner;
        while let Some(record) = link
            .filter(|record| !self.records.contains_key(&Some(*record)) && !chain.contains(record))
        {
            chain.push(record);
            link = module.view(record).arg(NEXT).map(View::inst);
        }
        let mut outer = match self.records.get(&link).or(self.records.get(&None)) {
            Some(known) => *known,
            None => self.record_for_call(module, void, set)?,
        };
        for record in chain.into_iter().rev() {
            let operands: Vec<Operand> =
                module.view(record).operands().take(NEXT).chain([outer.into()]).collect();
            outer = module.add_global(Op::ExtInst, Some(void), &operands)?;
            self.records.insert(Some(record), outer);
        }
        Ok(outer)
    }

    fn record_for_call(&mut self, module: &mut Module, void: Type, set: Inst) -> Result<Inst> {
        let call = module.view(self.call);
        let (scope, line) =
            (call.debug_scope(), call.source_location().map_or(0, |location| location.line));
        let mut operands: Vec<Operand> =
            vec![set.into(), DebugOp::DebugInlinedAt.into(), line.into()];
        if module
            .view(set)
            .import()
            .is_some_and(|import| import.family == SetFamily::ShaderDebugInfo)
        {
            let uint = module.int_type(32, false)?;
            operands[2] = module.constant_from_bits(uint, line.into())?.into();
        }
        operands.extend(
            scope
                .into_iter()
                .flat_map(|scope| [Some(scope.scope), scope.inlined_at])
                .flatten()
                .map(Operand::Id),
        );
        let record = module.add_global(Op::ExtInst, Some(void), &operands)?;
        self.records.insert(None, record);
        Ok(record)
    }
}
