//! Use lists: for each instruction, the pool words that name it.
//!
//! Names and decorations have lists of their own, so that finding them never costs a value's uses,
//! and never builds the lists of the whole module.

use super::module::{Module, SENTINELS};
use super::node::{Flags, Slot};
use super::store::Store;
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

/// Links are cleared just before they are filled, so that they are fetched from memory once.
const CLEARED_AHEAD: usize = 160;

/// Enters the uses among the first eight words of `range`.
#[inline(always)]
fn enter_eight<const TARGETS: bool>(
    (words, tags): (&[u32], &[Tag]),
    range: Range<usize>,
    ends: &mut [Ends],
    links: &mut [Link],
    user: Slot,
) {
    /// For each count, the top bit of that many bytes.
    const WITHIN: [u64; 9] = {
        let (mut masks, mut count) = ([0; 9], 1);
        while count < 9 {
            masks[count] = masks[count - 1] << 8 | 0x80;
            count += 1;
        }
        masks
    };
    // Tags are too irregular to branch on. Ids have the top bit, and each sort of use a low one.
    let eight = &tags[range.start..range.start + 8];
    let bytes = u64::from_le_bytes(std::array::from_fn(|at| eight[at] as u8));
    let mut found =
        bytes & bytes << if TARGETS { 6 } else { 7 } & WITHIN[(range.end - range.start).min(8)];
    while found != 0 {
        let at = range.start + found.trailing_zeros() as usize / 8;
        append(&mut ends[words[at] as usize], links, at as u32, user);
        found &= found - 1;
    }
}

/// [`UseLists::enter`] up to the first node that is near the end of `links`.
#[inline(never)]
fn enter_within<const TARGETS: bool>(
    store: &Store,
    ends: &mut [Ends],
    links: &mut [Link],
    first: Slot,
    end: Slot,
) -> Slot {
    let size = links.len().min(store.words.len());
    let (words, tags, links) = (&store.words[..size], &store.tags[..size], &mut links[..size]);
    store.follow(first, |slot, node| {
        let Range { start, end: stop } = node.words();
        if stop + 8 > size {
            return false;
        }
        enter_eight::<TARGETS>((words, tags), start..stop, ends, links, slot);
        if node.len > 8 {
            std::hint::cold_path();
            for start in (start + 8..stop).step_by(8) {
                enter_eight::<TARGETS>((words, tags), start..stop, ends, links, slot);
            }
        }
        slot != end
    })
}

impl UseLists {
    fn new(store: &Store, size: usize) -> UseLists {
        let mut links = Vec::with_capacity(size + CLEARED_AHEAD);
        links.push(Link::default());
        UseLists { ends: vec![Ends::default(); store.ids.len()], links }
    }

    /// Enters the uses by the nodes from `slot` up to `end` whose tag is [`Tag::Id`], or else
    /// [`Tag::Target`].
    #[inline(never)]
    fn enter<const TARGETS: bool>(&mut self, store: &Store, mut slot: Slot, end: Slot) {
        while slot != end {
            slot = enter_within::<TARGETS>(store, &mut self.ends, &mut self.links, slot, end);
            if slot == end {
                break;
            }
            let node = &store[slot];
            if self.links.len() < node.words().end + 8 {
                self.links.resize(
                    (node.words().end + CLEARED_AHEAD).min(store.words.len() + 8),
                    Link::default(),
                );
            }
            self.enter_one(store, slot, if TARGETS { Tag::Target } else { Tag::Id });
            slot = node.next;
        }
    }

    fn enter_one(&mut self, store: &Store, user: Slot, wanted: Tag) {
        for at in store[user].words().filter(|at| store.tags[*at] == wanted) {
            self.add(store.words[at], at as u32, user);
        }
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
        let described = || user.operand_start(user.described_operand()?);
        match user.op() {
            _ if user.module.store.tags[self.at as usize] == Tag::Target => UseKind::Annotation,
            _ if user.node.flags.has(Flags::UNLISTED) => UseKind::Debug,
            Op::TypeForwardPointer => UseKind::Annotation,
            Op::EntryPoint if word > 2 => UseKind::Interface,
            Op::ConditionalEntryPointINTEL if word > 3 => UseKind::Interface,
            op if op.is_ext_inst() && described() == Some(self.at as usize) => UseKind::Debug,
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
            let [first, end] =
                [Section::Names, Section::Globals].map(|s| module.sentinels[s as usize]);
            let mut lists = UseLists::new(&module.store, 0);
            lists.enter::<true>(&module.store, first, end);
            lists
        });
        lists.of(self)
    }
}

impl Module {
    #[inline]
    fn use_lists(&self) -> &UseLists {
        self.uses.get_or_init(|| {
            let mut lists = UseLists::new(&self.store, self.store.words.len());
            lists.enter::<false>(&self.store, self.sentinels[0], self.sentinels[SENTINELS - 1]);
            for marker in &self.positions.markers {
                lists.enter_one(&self.store, *marker, Tag::Id);
            }
            lists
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
