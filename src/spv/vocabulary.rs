//! The macros that declare the generated types.

/// A one-word value with a name in the grammar: an enumerant, a mask or an opcode.
pub trait Enumerant: Copy + Sealed {
    /// The value that `word` encodes, whether or not the grammar knows it.
    fn from_word(word: u32) -> Self;
    /// The word that encodes the value.
    fn word(self) -> u32;
}

/// No user can name it.
pub trait Sealed {}

macro_rules! open_type {
    ($name:ident, $doc:expr) => {
        #[doc = $doc]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $crate::spv::vocabulary::Sealed for $name {}

        impl Enumerant for $name {
            #[inline]
            fn from_word(word: u32) -> Self {
                Self(word)
            }
            #[inline]
            fn word(self) -> u32 {
                self.0
            }
        }

        shown_as_text!($name);
    };
}

/// `Debug` and `Serialize` in the words of `Display`.
macro_rules! shown_as_text {
    ($name:ident) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    };
}

macro_rules! enumeration {
    ($name:ident, $kind:ident) => {
        open_type!($name, concat!("A value of the operand kind `", stringify!($name), "`."));

        impl $name {
            /// The grammar's entry for the value, if it has one.
            pub fn info(self) -> Option<&'static crate::grammar::EnumerantInfo> {
                crate::grammar::kind::$kind.enumerant(self.0)
            }

            /// The value that has this name or alias.
            pub fn from_name(name: &str) -> Option<Self> {
                crate::grammar::kind::$kind.enumerant_named(name).map(|info| Self(info.value()))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::grammar::kind::$kind.write_value(self.0, f)
            }
        }
    };
}

macro_rules! mask {
    ($name:ident, $kind:ident) => {
        enumeration!($name, $kind);

        impl $name {
            /// Whether every bit of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// The mask with the bits of `other` cleared.
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }
    };
}

macro_rules! extended_opcodes {
    ($name:ident, $import:literal, $peer:ident) => {
        open_type!($name, concat!("An instruction of the extended set `", $import, "`."));
        enumeration_peer!($name, $peer);

        impl $name {
            /// The grammar's entry for the instruction, if it has one.
            pub fn info(self) -> Option<&'static crate::grammar::InstructionInfo> {
                crate::grammar::ExtInstSet::built_in($import)?.instruction(self.0)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.info() {
                    Some(info) => f.pad(info.name()),
                    None => write!(f, "{}", self.0),
                }
            }
        }
    };
}

macro_rules! peer {
    ($name:ident, $peer:ident, $to_number:expr, $from_word:expr) => {
        impl From<spirv::$peer> for $name {
            fn from(peer: spirv::$peer) -> Self {
                Self(($to_number)(peer))
            }
        }

        /// Fails with the value itself if the `spirv` crate does not know it.
        impl TryFrom<$name> for spirv::$peer {
            type Error = $name;
            fn try_from(value: $name) -> Result<Self, $name> {
                ($from_word)(value.word()).ok_or(value)
            }
        }

        impl PartialEq<spirv::$peer> for $name {
            fn eq(&self, peer: &spirv::$peer) -> bool {
                *self == Self::from(*peer)
            }
        }

        impl PartialEq<$name> for spirv::$peer {
            fn eq(&self, value: &$name) -> bool {
                value == self
            }
        }
    };
}

macro_rules! enumeration_peer {
    ($name:ident, $peer:ident) => {
        peer!($name, $peer, |peer| peer as _, spirv::$peer::from_u32);
    };
}

macro_rules! mask_peer {
    ($name:ident, $peer:ident) => {
        peer!($name, $peer, |peer: spirv::$peer| peer.bits(), spirv::$peer::from_bits);
    };
}
