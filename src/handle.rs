//! Handles: small `Copy` names for the parts of a module.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};
use std::sync::atomic::{AtomicU32, Ordering};

/// Says which module made an entry of a table, and when. No entry gets the same one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp(NonZeroU32);

impl Stamp {
    /// That of a slot without an instruction. No handle has it.
    pub(crate) const VACANT: Stamp = Stamp(NonZeroU32::MAX);

    pub(crate) fn fresh() -> Stamp {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Stamp(NonZeroU32::MIN.saturating_add(NEXT.fetch_add(1, Ordering::Relaxed) % (u32::MAX - 1)))
    }
}

impl PartialEq<u32> for Stamp {
    #[inline(always)]
    fn eq(&self, other: &u32) -> bool {
        self.0.get() == *other
    }
}

/// Any instruction of a module, and so also the value that it defines.
///
/// A handle stays valid until its instruction is erased or the module is cleared, and is also
/// valid in clones made while it was. Given any other handle, an edit returns an error,
/// `Module::get` returns `None` and `Module::view` panics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Inst(NonZeroU64);

impl Inst {
    /// A handle that is valid in no module.
    pub(crate) const UNMADE: Inst = Inst(NonZeroU64::MIN);

    #[inline(always)]
    pub(crate) fn new(slot: u32, stamp: Stamp) -> Inst {
        Inst(NonZeroU64::from(stamp.0) | u64::from(slot) << 32)
    }

    #[inline(always)]
    pub(crate) fn slot(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    #[inline(always)]
    pub(crate) fn stamp(self) -> u32 {
        self.0.get() as u32
    }

    /// A small number that no other live instruction of the module has, for indexing side tables.
    ///
    /// It is reused after erasure and says nothing about order.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.slot() as usize
    }

    /// The handle as a plain number, for another language to hold. It is never zero.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The handle that [`Inst::to_bits`] gave this for, or `None` if it can give no such bits.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Inst> {
        NonZeroU64::new(bits)
            .map(Inst)
            .filter(|inst| inst.stamp() != 0 && Stamp::VACANT != inst.stamp())
    }
}

impl std::hash::Hash for Inst {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.slot());
    }
}

impl fmt::Debug for Inst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inst({}v{})", self.slot(), self.stamp())
    }
}

macro_rules! checked_handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) Inst);

        impl $name {
            /// The handle as that of a plain instruction.
            #[inline]
            pub fn inst(self) -> Inst {
                self.0
            }
        }

        impl From<$name> for Inst {
            #[inline]
            fn from(handle: $name) -> Inst {
                handle.0
            }
        }

        impl PartialEq<Inst> for $name {
            #[inline]
            fn eq(&self, other: &Inst) -> bool {
                self.0 == *other
            }
        }

        impl PartialEq<$name> for Inst {
            #[inline]
            fn eq(&self, other: &$name) -> bool {
                *self == other.0
            }
        }
    };
}

checked_handle! {
    /// An instruction that declares a type.
    Type
}

checked_handle! {
    /// A basic block, which is its `OpLabel`.
    Block
}

checked_handle! {
    /// A function, which is its `OpFunction`.
    Function
}
