//! Turns local variables into SSA values.
//!
//! A variable qualifies if it is only loaded and stored, whole or through constant indices.

mod plan;

use super::Options;
use plan::{Access, Plan, Value, Variable};
use smallvec::SmallVec;
use spvgen::pass::{Changed, Context};
use spvgen::spv::{DebugOp, Decoration};
use spvgen::{Inst, Module, Op, Operand, Place, Result, View, operands};

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let (mut plan, budget) = (Plan::default(), cx.budget());
    let (mut stored, mut phis) = Default::default();
    cx.each_function(|module, function| {
        plan.make(module, function, &budget);
        Promoter { module, plan: &plan, stored: &mut stored, phis: &mut phis }.apply()
    })
}

struct Promoter<'a> {
    module: &'a mut Module,
    plan: &'a Plan,
    /// For each store of the plan, the whole value that it leaves.
    stored: &'a mut Vec<Option<Inst>>,
    /// For each phi of the plan, its instruction if it is needed.
    phis: &'a mut Vec<Option<Inst>>,
}

impl Promoter<'_> {
    fn apply(&mut self) -> Result<()> {
        let Plan { variables, accesses, phis, .. } = self.plan;
        self.stored.clear();
        self.phis.clear();
        for phi in phis {
            let variable = &variables[phi.variable];
            let mut made = None;
            if variable.is_promoted && !phi.incoming.is_empty() {
                let value = self.add(variable, Place::StartOf(phi.block), Op::Phi, &[])?;
                self.describe(variable, value, Place::BodyOf(phi.block))?;
                made = Some(value);
            }
            self.phis.push(made);
        }
        for access in accesses {
            let variable = &variables[access.variable];
            let left = if variable.is_promoted { self.remove(variable, access)? } else { None };
            self.stored.push(left);
        }
        for (at, phi) in phis.iter().enumerate() {
            let Some(made) = self.phis[at] else { continue };
            let mut operands = SmallVec::<[Operand; 4]>::new();
            for (value, source) in &phi.incoming {
                operands.extend([
                    self.resolve(&variables[phi.variable], *value)?.into(),
                    (*source).into(),
                ]);
            }
            self.module.push_operands(made, &operands)?;
        }
        let promoted = variables.iter().filter(|variable| variable.is_promoted);
        let doomed: Vec<Inst> = promoted
            .flat_map(|variable| variable.chains.iter().copied().chain([variable.inst]))
            .collect();
        self.module.erase_all(&doomed)
    }

    /// Returns the variable's new value if the access was a store.
    fn remove(&mut self, variable: &Variable, access: &Access) -> Result<Option<Inst>> {
        let Access { inst, ref path, before, .. } = *access;
        let view = self.module.view(inst);
        let loaded = view.ty().map(|ty| ty.handle());
        let stored = view.arg(1).filter(|_| view.op() == Op::Store).map(View::inst);
        let with_path = |values: &[Inst]| -> SmallVec<[Operand; 4]> {
            let indices = path.iter().map(|index| Operand::Literal(*index));
            values.iter().copied().map(Operand::Id).chain(indices).collect()
        };
        let Some(mut stored) = stored else {
            let whole = self.resolve(variable, before)?;
            if path.is_empty() {
                self.module.forward_value(inst, whole)?;
            } else {
                self.module.redefine(inst, Op::CompositeExtract, loaded, &with_path(&[whole]))?;
            }
            return Ok(None);
        };
        if !path.is_empty() {
            let operands = with_path(&[stored, self.resolve(variable, before)?]);
            stored = self.add(variable, Place::Before(inst), Op::CompositeInsert, &operands)?;
        }
        self.describe(variable, stored, Place::Before(inst))?;
        self.module.erase(inst)?;
        Ok(Some(stored))
    }

    fn resolve(&mut self, variable: &Variable, value: Value) -> Result<Inst> {
        let known = match value {
            Value::Initial => self.module.view(variable.inst).arg(1).map(View::inst),
            // In unreachable code a stored value can be a load that is already gone.
            Value::Stored(at) => self.stored[at].filter(|value| self.module.contains(*value)),
            Value::Phi(at) => self.phis[at],
        };
        known.map_or_else(|| self.module.undef(variable.ty), Ok)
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
