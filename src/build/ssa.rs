//! Variables that become SSA values and phis.
//!
//! A read that no assignment in its block precedes gets a declared value. `resolve` defines it
//! when the function is finished.

use super::arg::Arg;
use super::builder::Builder;
use crate::error::Result;
use crate::ir::{Inst, Type};

/// A variable of one function that takes no memory: its reads become values and phis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    number: u32,
    ty: Type,
}

impl Builder<'_> {
    /// A new variable, which is undefined until it is set. It works with any control flow.
    pub fn declare(&self, ty: Type) -> Result<Variable> {
        let mut module = self.module()?;
        module.try_view(ty)?;
        module.drafts.variables += 1;
        Ok(Variable { number: module.drafts.variables, ty })
    }

    /// Assigns to a variable. Within a block, what was built last counts as last.
    pub fn set(&self, variable: Variable, value: impl Into<Arg>) -> Result<()> {
        self.edit(|module| self.pass_exit(module))?;
        let (block, mut module) = (self.block()?, self.module()?);
        let value =
            module.value_from(value.into(), Some(variable.ty), "the variable's new value")?;
        let view = module.view(value);
        if !view.is_defined() || view.block().is_some_and(|home| home.handle() != block) {
            module.drafts.doubtful_sets.push((value, block));
        }
        let accesses = module.drafts.accesses.entry(variable.number).or_default();
        accesses.entry(block).or_default().written = Some(value);
        Ok(())
    }

    /// The value of a variable.
    ///
    /// A read that needs no phi becomes a copy, which [`Module::finalize`](crate::Module::finalize) removes unless it has
    /// been named, decorated or given a new use.
    pub fn get(&self, variable: Variable) -> Result<Inst> {
        let (block, mut module) = (self.block()?, self.module()?);
        let known = module.drafts.accesses.get(&variable.number).and_then(|all| all.get(&block));
        if let Some(value) = known.and_then(|own| own.written.or(own.read)) {
            return Ok(value);
        }
        let value = module.declare_value(variable.ty)?;
        let accesses = module.drafts.accesses.entry(variable.number).or_default();
        accesses.entry(block).or_default().read = Some(value);
        Ok(value)
    }
}
