//! How much the passes of one run may make a module grow.

use crate::ir::Module;
use std::cell::Cell;
use std::rc::Rc;

/// How many instructions passes may still add where growth is a choice, as in unrolling.
///
/// All passes and rounds in one run of a pipeline share it, so the module stays within a few times
/// its size. It starts at 65,536 instructions and twice the module's own.
#[derive(Clone, Debug, Default)]
pub struct Budget(Rc<Cell<usize>>);

impl Budget {
    pub(super) fn for_module(module: &Module) -> Budget {
        Budget(Rc::new(Cell::new(65_536 + 2 * module.index_bound())))
    }

    /// What is left.
    pub fn remaining(&self) -> usize {
        self.0.get()
    }

    /// Takes this many instructions, if that many are left, and says whether it did.
    #[must_use]
    pub fn spend(&self, instructions: usize) -> bool {
        let rest = self.remaining().checked_sub(instructions);
        rest.inspect(|rest| self.0.set(*rest)).is_some()
    }
}
