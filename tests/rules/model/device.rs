//! The float environment, and a record of where another device could have answered differently.

use rustc_apfloat::Round;
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Certainty {
    #[default]
    Certain,
    /// A result was too small for a normal number, and was rounded up to the least of them.
    BarelyNormal,
    /// A result was too small even for a denormal.
    Vanished,
    /// Devices may differ: it met a NaN or a denormal, or a choice that is left to them.
    Varies,
}

#[derive(Clone, Debug, Default)]
pub struct Device {
    /// Replaces the rounding that an operation has by default.
    pub rounding: Option<Round>,
    pub flushes_denormals: bool,
    /// As `SaturatedConversion` asks.
    pub saturates: bool,
    pub certainty: Cell<Certainty>,
}

impl Device {
    pub(super) fn note_if(&self, condition: bool, certainty: Certainty) {
        if condition && certainty > self.certainty.get() {
            self.certainty.set(certainty);
        }
    }

    pub(super) fn varies_if(&self, condition: bool) {
        self.note_if(condition, Certainty::Varies);
    }
}
