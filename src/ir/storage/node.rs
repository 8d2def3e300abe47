//! The fixed part of an instruction. It fills half a cache line, and a
//! walk over a large module takes time in proportion to that size.

use crate::handle::Stamp;
use crate::spv::Op;
use std::ops::Range;

/// A place in the arena.
pub(crate) type Slot = u32;

/// No node: the arena never hands out its first slot.
pub(crate) const NONE: Slot = 0;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u8 {
        /// Some operand has several words, so operand and word indices differ.
        const WIDE = 1;
        /// Some word is not understood.
        const OPAQUE = 2;
        /// The markers of the node's position are written before it.
        const LEADS = 4;
        /// Not in the module's list: a marker, or an id that an unknown instruction may define.
        const UNLISTED = 8;
        /// Declared, and not yet defined.
        const UNDEFINED = 16;
        /// Belongs to the set that the running edit erases.
        const DOOMED = 64;
        /// Opens a section, and has no words.
        const SENTINEL = 128;
    }
}

impl Flags {
    #[inline]
    pub(crate) fn only_if(self, on: bool) -> Flags {
        Flags::from_bits_retain(self.bits() * u8::from(on))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) op: Op,
    pub(crate) len: u16,
    /// The words of the pool that are the node's own, which is more than `len` after growth.
    pub(crate) capacity: u16,
    /// The words before the first operand: 1, 2 with a result, 3 with a result type as well.
    pub(crate) head: u8,
    pub(crate) flags: Flags,
    pub(crate) start: u32,
    /// All nodes form one list in binary order.
    pub(crate) prev: Slot,
    pub(crate) next: Slot,
    /// The block, function or section sentinel that directly holds the node.
    pub(crate) parent: Slot,
    /// A block's last node; for a function or an import, its index in the module's table of them.
    pub(crate) link: u32,
    pub(crate) stamp: Stamp,
}

impl Node {
    pub(crate) const BLANK: Node = Node {
        op: Op::Nop,
        len: 0,
        capacity: 0,
        head: 1,
        flags: Flags::empty(),
        start: 0,
        prev: NONE,
        next: NONE,
        parent: NONE,
        link: 0,
        stamp: Stamp::VACANT,
    };

    /// What opens a section.
    #[inline]
    pub(crate) fn sentinel(section: usize) -> Node {
        Node { flags: Flags::SENTINEL, link: section as u32, ..Node::BLANK }
    }

    #[inline]
    pub(crate) fn words(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }

    #[inline]
    pub(crate) fn operands(&self) -> Range<usize> {
        self.start as usize + usize::from(self.head)..self.words().end
    }

    #[inline]
    pub(crate) fn has_result(&self) -> bool {
        self.head > 1
    }

    #[inline]
    pub(crate) fn has_type(&self) -> bool {
        self.head > 2
    }
}
