//! The loop that reads most of a module: runs of instructions that their [`Shape`] describes.

use super::Reader;
use super::tags::Extended;
use crate::binary::opcode;
use crate::grammar::{Role, Shape, Tag};
use crate::ir::{Flags, NONE, Node, Slot, Store};
use crate::spv::Op;

/// How far a run has got.
struct Run {
    at: usize,
    last: Slot,
    parent: Slot,
    /// The bits of [`Shape::homes`] for where it is.
    home: u16,
    /// Those bits inside a block.
    inside: u16,
}

impl Reader<'_> {
    /// Reads within one section or function, up to the first instruction that is in any way
    /// unusual, and returns its offset. Every error is left to [`Reader::read_one`].
    #[inline]
    pub(super) fn read_run(&mut self, at: usize, tags: &mut [Tag]) -> usize {
        // A terminator ends the position, and all of a run have the same.
        let inside = Shape::IN_BLOCK | if self.position == 0 { Shape::ENDS_BLOCK } else { 0 };
        let (parent, home) = match (self.function, self.block, self.closed_block) {
            _ if self.chain.0 != NONE => return at,
            (NONE, ..) => (self.module.sentinels[self.section], Shape::in_section(self.section)),
            (function, NONE, NONE) => (function, Shape::BEFORE_BLOCKS),
            (function, NONE, _) => (function, Shape::AFTER_BLOCK),
            (_, block, _) => (block, inside),
        };
        let mut run = Run { at, last: self.last, parent, home, inside };
        let (store, dense) = (&mut self.module.store, &mut self.ids.dense[..]);
        let ended = run.read(self.words, tags, store, dense, &self.extended, self.function);
        store.positions.extend(self.last + 1..run.last + 1, self.position);
        self.last = run.last;
        if run.home == inside {
            (self.block, self.closed_block) = (run.parent, NONE);
        } else if ended != NONE {
            (self.block, self.closed_block) = (NONE, ended);
        }
        run.at
    }
}

impl Run {
    /// Returns the last block that it ended, if any.
    #[inline(never)]
    fn read(
        &mut self,
        all: &[u32],
        tags: &mut [Tag],
        store: &mut Store,
        dense: &mut [Slot],
        extended: &Extended,
        function: Slot,
    ) -> Slot {
        let (tags, mut at, mut last, mut ended) =
            (&mut tags[..all.len()], self.at as u32, self.last, NONE);
        // Windows of a fixed size need no further bounds checks.
        while let Some(window) = all.get(at as usize..at as usize + Shape::WIDTH) {
            let Some(window) = window.first_chunk::<{ Shape::WIDTH }>() else { break };
            let (op, len) = (opcode(window[0]), (window[0] >> 16) as usize);
            let shape = Shape::of(op);
            if shape.homes & self.home == 0 || len >= Shape::WIDTH {
                break;
            }
            tags[at as usize..at as usize + Shape::WIDTH].copy_from_slice(&shape.tags);
            let mut flags = Flags::empty();
            if !shape.fits_narrowly(len)
                && !shape.fits_parameters(len, |at| window[at % Shape::WIDTH])
            {
                if shape.fits(len) || shape.fits_string(&window[..len]) {
                    flags = Flags::WIDE.only_if(shape.is_wide(len));
                } else if op != Op::ExtInst || !extended.includes(window) {
                    break;
                }
            }
            // Without a result this is id zero, whose entry stays empty.
            let has_result = u32::from(shape.has_result);
            let id = window[usize::from(shape.head).wrapping_sub(1) % Shape::WIDTH] * has_result;
            match dense.get_mut(id as usize) {
                Some(entry @ &mut NONE) if id >= has_result => *entry = (last + 1) * has_result,
                _ => break,
            }
            let node = Node {
                op,
                len: len as u16,
                capacity: len as u16,
                head: shape.head,
                flags,
                start: at,
                prev: last,
                next: last + 2,
                parent: self.parent,
                ..Node::BLANK
            };
            store.push(id, node);
            (at, last) = (at + len as u32, last + 1);

            if shape.role == Role::Terminator {
                ended = std::mem::replace(&mut self.parent, function);
                store[ended].link = last;
                self.home = Shape::AFTER_BLOCK;
            } else if op == Op::Label {
                (self.parent, self.home) = (last, self.inside);
            }
        }
        (self.at, self.last) = (at as usize, last);
        ended
    }
}
