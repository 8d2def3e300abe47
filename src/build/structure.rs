//! Structuring, on request, the functions that were built with plain branches.

use super::builder::Builder;
use crate::edit;
use crate::error::Result;
use crate::ir::{Function, Module};

impl Builder<'_> {
    /// Has [`Module::structurize`] run on the builder's function when that is finished, so that it
    /// needs only branches, and no merge instructions.
    ///
    /// ```
    /// # let mut module = spvgen::Module::new(spvgen::Target::VULKAN_1_1);
    /// let word = module.type_of::<u32>();
    /// module.function("odd_part", word, &[word], |b, arguments| {
    ///     b.structurize_on_finish()?;
    ///     let (again, done, x) = (b.declare_block()?, b.declare_block()?, b.declare(word)?);
    ///     b.set(x, b.add(arguments[0], arguments[0])?)?;
    ///     b.branch(again)?;
    ///     b.label(again)?;
    ///     b.set(x, b.shift_right(b.get(x)?, 1)?)?;
    ///     b.branch_conditional(b.equal(b.and(b.get(x)?, 1)?, 0)?, again, done, ())?;
    ///     b.label(done)?;
    ///     b.return_value(b.get(x)?)
    /// })?;
    /// assert!(module.insts().any(|inst| inst.op() == spvgen::Op::LoopMerge));
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn structurize_on_finish(&self) -> Result<()> {
        let function = self.function()?;
        self.module()?.drafts.unstructured.insert(function);
        Ok(())
    }
}

/// Meets the request of one function, or of all. One that is refused stands.
pub(super) fn structurize_requested(module: &mut Module, function: Option<Function>) -> Result<()> {
    let requests = &module.drafts.unstructured;
    let due = match function {
        Some(function) => Vec::from_iter(requests.get(&function).copied()),
        None => requests.iter().copied().collect(),
    };
    for function in due {
        if module.contains(function) {
            edit::structurize(module, function)?;
        }
        module.drafts.unstructured.swap_remove(&function);
    }
    Ok(())
}
