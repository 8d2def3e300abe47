//! Turns local variables into SSA values.
//!
//! A variable qualifies if it is only loaded and stored, whole or through constant indices.

mod plan;

use super::Options;
use plan::{Access, Plan, Value, Variable};
use smallvec::SmallVec;
use spvgen::analysis::Reaching;
use spvgen::pass::{Changed, Context, ScratchVec};
use spvgen::spv::{DebugOp, Decoration};
use spvgen::{Inst, Module, Op, Operand, Place, Result, View, operands};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut plan = Plan { variables: Vec::new(), accesses: cx.vec(), pointers: cx.table() };
    let (budget, mut stored, mut phis) = (cx.budget(), cx.vec(), cx.vec());
    cx.each_function(|module, function| {
        if module.view(function).variables().next().is_none() {
            return Ok(());
        }
        plan.make(module, function, &budget);
        Promoter { module, plan: &plan, stored: &mut stored, phis: &mut phis }.apply()
    })
}

struct Promoter<'a, 's> {
    module: &'a mut Module,
    plan: &'a Plan<'s>,
    /// For each store of the plan, the whole value that it leaves.
    stored: &'a mut ScratchVec<'s, Option<Inst>>,
    /// The phis of each variable.
    phis: &'a mut ScratchVec<'s, ScratchVec<'s, Inst>>,
}

impl Promoter<'_, '_> {
    fn apply(&mut self) -> Result<()> {
        let Plan { variables, accesses, .. } = self.plan;
        self.stored.clear();
        self.phis.clear();
        for variable in variables {
            let mut made =
                ScratchVec::with_capacity_in(variable.placement.phis.len(), self.phis.bump());
            for phi in &variable.placement.phis {
                let value = self.add(variable, Place::StartOf(phi.block), Op::Phi, &[])?;
                self.describe(variable, value, Place::BodyOf(phi.block))?;
                made.push(value);
            }
            self.phis.push(made);
        }
        for access in accesses {
            let variable = &variables[access.variable];
            let left = if variable.is_promoted { self.remove(variable, access)? } else { None };
            self.stored.push(left);
        }
        for (index, variable) in variables.iter().enumerate() {
            for (at, phi) in variable.placement.phis.iter().enumerate() {
                let mut operands = SmallVec::<[Operand; 4]>::new();
                for (value, source) in &phi.incoming {
                    operands.extend([self.reached(index, *value)?.into(), (*source).into()]);
                }
                self.module.push_operands(self.phis[index][at], &operands)?;
            }
        }
        let promoted = variables.iter().filter(|variable| variable.is_promoted);
        let doomed = promoted.flat_map(|own| own.chains.iter().copied().chain([own.inst]));
        self.module.erase_all(&ScratchVec::from_iter_in(doomed, self.phis.bump()))
    }

    /// Returns the variable's new value if the access was a store.
    fn remove(&mut self, variable: &Variable, access: &Access) -> Result<Option<Inst>> {
        let Access { inst, ref path, before, .. } = *access;
        let view = self.module.view(inst);
        let loaded = view.type_handle();
        let stored = view.arg(1).filter(|_| view.op() == Op::Store).map(View::inst);
        let with_path = |values: &[Inst]| -> SmallVec<[Operand; 4]> {
            let indices = path.iter().map(|index| Operand::Literal(*index));
            values.iter().copied().map(Operand::Id).chain(indices).collect()
        };
        let Some(mut stored) = stored else {
            let whole = self.resolve(access.variable, before)?;
            if path.is_empty() {
                self.module.forward_value(inst, whole)?;
            } else {
                self.module.redefine(inst, Op::CompositeExtract, loaded, &with_path(&[whole]))?;
            }
            return Ok(None);
        };
        if !path.is_empty() {
            let operands = with_path(&[stored, self.resolve(access.variable, before)?]);
            stored = self.add(variable, Place::Before(inst), Op::CompositeInsert, &operands)?;
        }
        self.describe(variable, stored, Place::Before(inst))?;
        self.module.erase(inst)?;
        Ok(Some(stored))
    }

    fn resolve(&mut self, index: usize, value: Value) -> Result<Inst> {
        let variable = &self.plan.variables[index];
        match value {
            Value::OnEntry(read) => self.reached(index, variable.placement.reads[read]),
            // In unreachable code a stored value can be a load that is already gone.
            Value::Stored(at) => match self.stored[at].filter(|own| self.module.contains(*own)) {
                Some(value) => Ok(value),
                None => self.module.undef(variable.ty),
            },
        }
    }

    fn reached(&mut self, index: usize, value: Reaching) -> Result<Inst> {
        let variable = &self.plan.variables[index];
        match (value, self.module.view(variable.inst).arg(1)) {
            (Reaching::Write(at), _) => {
                self.resolve(index, Value::Stored(variable.last_stores[at]))
            }
            (Reaching::Phi(at), _) => Ok(self.phis[index][at]),
            (Reaching::Nothing, Some(initial)) => Ok(initial.inst()),
            (Reaching::Nothing, None) => self.module.undef(variable.ty),
        }
    }

    /// Adds a value of the variable's type and precision.
    fn add(
        &mut self,
        variable: &Variable,
        place: Place,
        op: Op,
        operands: &[Operand],
    ) -> Result<Inst> {
        let value = self.module.insert(place, op, Some(variable.ty), operands)?;
        if self.module.view(variable.inst).has(Decoration::RelaxedPrecision) {
            self.module.decorate(value, Decoration::RelaxedPrecision, &[])?;
        }
        Ok(value)
    }

    /// Tells a debugger of the variable's new value: each `DebugDeclare` gives a `DebugValue`.
    fn describe(&mut self, variable: &Variable, value: Inst, place: Place) -> Result<()> {
        for declaration in &variable.declarations {
            let remap = |old| if old == variable.inst { value } else { old };
            let copy = self.module.copy(*declaration, place, remap)?;
            self.module.splice_operands(copy, 1..2, operands![DebugOp::DebugValue])?;
        }
        Ok(())
    }
}
