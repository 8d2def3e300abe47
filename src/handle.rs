//! Handles: small `Copy` names for the parts of a module.

use std::fmt;
use std::num::NonZeroU32;

/// Any instruction of a module, and so also the value that it defines.
///
/// A handle stays valid until its instruction is erased or the module is cleared, and is also
/// valid in clones made while it was. Given any other handle, an edit returns an error,
/// `Module::get` returns `None` and `Module::view` panics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Inst {
    pub(crate) slot: u32,
    pub(crate) version: u32,
    pub(crate) module: NonZeroU32,
}

impl Inst {
    /// A small number that no other live instruction of the module has, for indexing side tables.
    ///
    /// It is reused after erasure and says nothing about order.
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }

    /// The handle as plain numbers, for another language to hold. They are never all zero.
    #[inline]
    pub fn to_bits(self) -> [u32; 3] {
        [self.slot, self.version, self.module.get()]
    }

    /// The handle that [`Inst::to_bits`] gave these for, or `None` if it can give no such bits.
    #[inline]
    pub fn from_bits([slot, version, module]: [u32; 3]) -> Option<Inst> {
        Some(Inst { slot, version, module: NonZeroU32::new(module)? })
    }
}

impl std::hash::Hash for Inst {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.slot);
    }
}

impl fmt::Debug for Inst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Inst({}v{})", self.slot, self.version)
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
