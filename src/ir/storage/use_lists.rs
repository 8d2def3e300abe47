//! Use lists: for each instruction, the pool words that name it.
//!
//! Names and decorations have lists of their own, so that finding them never costs a value's uses,
//! and never builds the lists of the whole module.

use super::node::Slot;
use super::store::Store;
use crate::grammar::Tag;
use std::hint::select_unpredictable;
use std::ops::Range;

/// Marks an empty list. Word zero of the pool is never an id.
pub(in crate::ir) const EMPTY: u32 = 0;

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
pub(in crate::ir) struct UseLists {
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

/// How many entries the tables gain when an edit outgrows them.
const STEP: usize = 64;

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
    pub(in crate::ir) fn new(store: &Store, size: usize) -> UseLists {
        let mut links = Vec::with_capacity(size + CLEARED_AHEAD + STEP);
        links.push(Link::default());
        let mut ends = Vec::with_capacity(store.ids.len() + STEP);
        ends.resize(store.ids.len(), Ends::default());
        UseLists { ends, links }
    }

    /// Enters the uses by the nodes from `slot` up to `end` whose tag is [`Tag::Id`], or else
    /// [`Tag::Target`].
    #[inline(never)]
    pub(in crate::ir) fn enter<const TARGETS: bool>(
        &mut self,
        store: &Store,
        mut slot: Slot,
        end: Slot,
    ) {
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

    pub(in crate::ir) fn enter_one(&mut self, store: &Store, user: Slot, wanted: Tag) {
        for at in store[user].words().filter(|at| store.tags[*at] == wanted) {
            self.add(store.words[at], at as u32, user);
        }
    }

    #[inline]
    pub(in crate::ir) fn add(&mut self, value: Slot, at: u32, user: Slot) {
        if self.ends.len() <= value as usize || self.links.len() <= at as usize {
            self.grow(value, at);
        }
        append(&mut self.ends[value as usize], &mut self.links, at, user);
    }

    #[cold]
    fn grow(&mut self, value: Slot, at: u32) {
        if self.ends.len() <= value as usize {
            self.ends.resize(value as usize + STEP, Ends::default());
        }
        if self.links.len() <= at as usize {
            self.links.resize(at as usize + STEP, Link::default());
        }
    }

    #[inline]
    pub(in crate::ir) fn remove(&mut self, value: Slot, at: u32) {
        let Link { prev, next, .. } = self.links[at as usize];
        self.links[prev as usize].next = next;
        self.links[next as usize].prev = prev;
        let ends = &mut self.ends[value as usize];
        ends.first = if prev == EMPTY { next } else { ends.first };
        ends.last = if next == EMPTY { prev } else { ends.last };
    }

    /// The user and the pool word of each use.
    #[inline]
    pub(in crate::ir) fn of(&self, value: Slot) -> impl Iterator<Item = (Slot, u32)> + Clone {
        let mut at = self.first(value);
        std::iter::from_fn(move || self.step(&mut at))
    }

    /// The pool word of the first use.
    #[inline(always)]
    pub(in crate::ir) fn first(&self, value: Slot) -> u32 {
        self.ends.get(value as usize).map_or(EMPTY, |ends| ends.first)
    }

    /// Gives the user and the pool word of a use, and moves on to the next.
    #[inline(always)]
    pub(in crate::ir) fn step(&self, at: &mut u32) -> Option<(Slot, u32)> {
        let link = (*at != EMPTY).then(|| self.links[*at as usize])?;
        Some((link.user, std::mem::replace(at, link.next)))
    }
}
