//! Use lists: for each instruction, the pool words that name it.
//!
//! Names and decorations have lists of their own, so that finding them never costs a value's uses,
//! and never builds the lists of the whole module.

use super::module::{Module, SENTINELS};
use super::store::{Flags, Slot, Store};
use super::view::View;
use crate::grammar::{SetFamily, Tag};
use crate::spv::{DebugOp, Op, Section};
use std::hint::select_unpredictable;
use std::ops::Range;

/// Marks an empty list. Word zero of the pool is never an id.
const EMPTY: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Link {
    prev: u32,
    next: u32,
    user: Slot,
}

#[derive(Clone, Copy, Default)]
struct Ends {
    first: u32,
    last: u32,
}

/// Lists threaded through a table beside the pool. Link zero takes the writes that would go to a
/// neighbour that does not exist, which saves branching.
#[derive(Clone, Default)]
pub(super) struct UseLists {
    ends: Vec<Ends>,
    links: Vec<Link>,
}

#[inline(always)]
fn append(ends: &mut Ends, links: &mut [Link], at: u32, user: Slot) {
    let prev = std::mem::replace(&mut ends.last, at);
    ends.first = select_unpredictable(prev == EMPTY, at, ends.first);
    links[prev as usize].next = at;
    links[at as usize] = Link { prev, next: EMPTY, user };
}

impl UseLists {
    /// The users must lie below `size` in the pool.
    fn build<'m>(
        store: &Store,
        size: usize,
        wanted: Tag,
        users: impl Iterator<Item = View<'m>>,
    ) -> UseLists {
        let (mut ends, mut links) =
            (vec![Ends::default(); store.entries.len()], vec![Link::default(); size.max(1)]);
        let (words, tags, all_ends, all_links) =
            (&store.words[..size], &store.tags[..size], &mut ends[..], &mut links[..size]);
        users.for_each(|user| {
            // Eight words at a time, with a bit for each use, so that tags are not branched on.
            let Range { mut start, end } = user.node.words();
            while start < end {
                let mut found =
                    matches(&tags[start..], wanted) & u64::MAX >> (64 - 8 * (end - start).min(8));
                while found != 0 {
                    let at = start + found.trailing_zeros() as usize / 8;
                    append(&mut all_ends[words[at] as usize], all_links, at as u32, user.slot);
                    found &= found - 1;
                }
                start += 8;
            }
        });
        UseLists { ends, links }
    }

    #[inline]
    fn add(&mut self, value: Slot, at: u32, user: Slot) {
        if self.ends.len() <= value as usize || self.links.len() <= at as usize {
            self.grow(value, at);
        }
        append(&mut self.ends[value as usize], &mut self.links, at, user);
    }

    #[cold]
    fn grow(&mut self, value: Slot, at: u32) {
        const STEP: usize = 256;
        self.ends.resize(self.ends.len().max(value as usize + STEP), Ends::default());
        self.links.resize(self.links.len().max(at as usize + STEP), Link::default());
    }

    #[inline]
    fn remove(&mut self, value: Slot, at: u32) {
        let Link { prev, next, .. } = self.links[at as usize];
        self.links[prev as usize].next = next;
        self.links[next as usize].prev = prev;
        let ends = &mut self.ends[value as usize];
        ends.first = if prev == EMPTY { next } else { ends.first };
        ends.last = if next == EMPTY { prev } else { ends.last };
    }

    #[inline]
    fn of<'m>(&'m self, value: View<'m>) -> impl Iterator<Item = Use<'m>> + Clone + use<'m> {
        let mut at = self.ends.get(value.index()).map_or(EMPTY, |ends| ends.first);
        std::iter::from_fn(move || {
            let link = (at != EMPTY).then(|| self.links[at as usize])?;
            Some(Use {
                user: value.module.at(link.user),
                at: std::mem::replace(&mut at, link.next),
            })
        })
    }
}

/// The top bit of a byte for each of the first eight tags that is `wanted`, a sort of use.
///
/// Among the tags of ids, which have the top bit, each sort of use has a low bit of its own.
#[inline(always)]
fn matches(tags: &[Tag], wanted: Tag) -> u64 {
    let bytes = u64::from_le_bytes(match tags.first_chunk::<8>() {
        Some(eight) => eight.map(|tag| tag as u8),
        None => std::array::from_fn(|at| tags.get(at).map_or(0, |tag| *tag as u8)),
    });
    bytes & bytes << (7 - (wanted as u8).trailing_zeros()) & u64::from_le_bytes([0x80; 8])
}

/// One place where an instruction names another.
#[derive(Clone, Copy, Debug)]
pub struct Use<'m> {
    user: View<'m>,
    pub(super) at: u32,
}

/// What a [`Use`] means for erasing the value: only a real one prevents it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UseKind {
    /// The user needs the value.
    Real,
    /// A name, a decoration or a forward declaration of the value.
    Annotation,
    /// An entry in an entry point's interface.
    Interface,
    /// Debug information that describes the value, or a line or scope marker.
    Debug,
}

impl<'m> Use<'m> {
    /// The instruction that names the value.
    #[inline]
    pub fn user(self) -> View<'m> {
        self.user
    }

    /// Which operand of the user it is; `None` for the result type.
    #[inline]
    pub fn operand(self) -> Option<usize> {
        let word = (self.at as usize).checked_sub(self.user.node.operands().start)?;
        if !self.user.node.flags.has(Flags::WIDE) {
            return Some(word);
        }
        Some(self.user.raw_operands().1[..word].iter().filter(|tag| **tag != Tag::More).count())
    }

    /// What it means for erasing the value.
    #[inline]
    pub fn kind(self) -> UseKind {
        let user = self.user;
        let word = (self.at - user.node.start) as usize;
        match user.op() {
            _ if user.module.store.tags[self.at as usize] == Tag::Target => UseKind::Annotation,
            _ if user.node.flags.has(Flags::UNLISTED) => UseKind::Debug,
            Op::TypeForwardPointer => UseKind::Annotation,
            Op::EntryPoint if word > 2 => UseKind::Interface,
            Op::ConditionalEntryPointINTEL if word > 3 => UseKind::Interface,
            op if op.is_ext_inst() && user.described_operand().is_some_and(|i| word == i + 3) => {
                UseKind::Debug
            }
            _ => UseKind::Real,
        }
    }
}

impl<'m> View<'m> {
    /// The operand with which debug information points at the code or data that it describes.
    pub(super) fn described_operand(self) -> Option<usize> {
        match self.debug_op()? {
            DebugOp::DebugDeclare | DebugOp::DebugValue | DebugOp::DebugFunctionDefinition => {
                Some(3)
            }
            DebugOp::DebugGlobalVariable => Some(9),
            DebugOp::DebugFunction if self.import()?.family == SetFamily::KernelDebugInfo => {
                Some(11)
            }
            _ => None,
        }
    }

    /// Every use except names and decorations. The first call builds the module's use lists.
    #[inline]
    pub fn uses(self) -> impl Iterator<Item = Use<'m>> + Clone + use<'m> {
        self.module.use_lists().of(self)
    }

    /// The user of each [real](UseKind::Real) use, once for each such use.
    #[inline]
    pub fn users(self) -> impl Iterator<Item = View<'m>> + Clone + use<'m> {
        self.uses().filter(|found| found.kind() == UseKind::Real).map(Use::user)
    }

    /// Whether it has a [real](UseKind::Real) use.
    #[inline]
    pub fn is_used(self) -> bool {
        self.users().next().is_some()
    }

    /// The uses by names and decorations, which [`View::uses`] leaves out.
    #[inline]
    pub fn annotation_uses(self) -> impl Iterator<Item = Use<'m>> + Clone + use<'m> {
        let module = self.module;
        let lists = module.annotations.get_or_init(|| {
            let users = module.between(Section::Names as usize, Section::Globals as usize);
            let size = users.clone().map(|user| user.node.words().end).max().unwrap_or(0);
            UseLists::build(&module.store, size, Tag::Target, users)
        });
        lists.of(self)
    }
}

impl Module {
    #[inline]
    fn use_lists(&self) -> &UseLists {
        self.uses.get_or_init(|| {
            let markers = self.positions.markers.iter().map(|slot| self.at(*slot));
            let users = self.between(0, SENTINELS - 1).chain(markers);
            UseLists::build(&self.store, self.store.words.len(), Tag::Id, users)
        })
    }

    #[inline]
    fn lists_for(&mut self, at: usize) -> Option<&mut UseLists> {
        match self.store.tags[at] {
            Tag::Id => self.uses.get_mut(),
            Tag::Target => {
                self.annotations_changed(self.store.words[at]);
                self.annotations.get_mut()
            }
            _ => None,
        }
    }

    /// Enters the ids among these pool words in the lists that exist.
    #[inline]
    pub(super) fn link_uses(&mut self, user: Slot, words: Range<usize>) {
        for at in words {
            let value = self.store.words[at];
            if let Some(lists) = self.lists_for(at) {
                lists.add(value, at as u32, user);
            }
        }
    }

    #[inline]
    pub(super) fn unlink_uses(&mut self, words: Range<usize>) {
        for at in words {
            let value = self.store.words[at];
            if let Some(lists) = self.lists_for(at) {
                lists.remove(value, at as u32);
            }
        }
    }
}
