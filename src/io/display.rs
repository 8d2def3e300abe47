//! Instructions as text.

use crate::ir::{Module, View};
use std::fmt;

impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.op(), self.to_words().get(1..).unwrap_or(&[]))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("version", &self.version())
            .field("bound", &self.bound())
            .finish_non_exhaustive()
    }
}
