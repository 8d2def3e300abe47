//! A check of the graph's own bookkeeping, for tests and fuzzing.

use crate::grammar::Tag;
use crate::ir::storage::{Flags, Module, NONE, SENTINELS};
use crate::spv::Op;

impl Module {
    /// Panics unless the list, parents, words and use lists agree with a recount.
    #[doc(hidden)]
    pub fn assert_consistent(&self) {
        let (mut prev, mut slot) = (NONE, self.sentinels[0]);
        let (mut section, mut function, mut block) = (NONE, NONE, NONE);
        while slot != NONE {
            let view = self.at(slot);
            let node = view.node;
            assert_eq!(node.prev, prev, "{view}: previous");
            assert!(!node.flags.intersects(Flags::DOOMED | Flags::UNLISTED), "{view}: flags");
            let innermost = [block, function, section].into_iter().find(|open| *open != NONE);
            let parent = match node.op {
                _ if node.flags.intersects(Flags::SENTINEL) => {
                    section = slot;
                    assert!(function == NONE && block == NONE, "a section ends inside a function");
                    NONE
                }
                Op::Function => {
                    function = slot;
                    section
                }
                Op::FunctionEnd => {
                    assert_eq!(self.functions[self.store[function].link as usize].end, slot);
                    std::mem::replace(&mut function, NONE)
                }
                Op::Label => {
                    assert_eq!(std::mem::replace(&mut block, slot), NONE, "{view}: block is open");
                    innermost.unwrap_or(NONE)
                }
                _ => innermost.unwrap_or(NONE),
            };
            assert_eq!(node.parent, parent, "{view}: parent");
            if block != NONE && self.store[block].link == slot {
                block = NONE;
            }
            (prev, slot) = (slot, node.next);
        }
        assert_eq!(prev, self.sentinels[SENTINELS - 1]);

        let mut expected = vec![Vec::new(); self.index_bound()];
        for user in self.all_slots().into_iter().map(|slot| self.at(slot)) {
            let (words, tags) = user.raw();
            assert_eq!(words[0], u32::from(user.node.len) << 16 | u32::from(user.op().0));
            assert_eq!(
                tags.contains(&Tag::More),
                user.node.flags.intersects(Flags::WIDE),
                "{user}"
            );
            assert!(user.id().is_none_or(|id| id < self.bound()), "{user}: id");
            for (at, (word, tag)) in (user.node.start..).zip(words.iter().zip(tags)) {
                assert!(*tag != Tag::Result || *word == user.slot(), "{user}: result");
                if tag.is_use() {
                    assert!(self.store.ids[*word as usize] != 0, "{user}: dangling");
                    expected[*word as usize].push((user.slot(), at));
                }
            }
        }
        for value in self.store.slots().map(|slot| self.at(slot)) {
            let uses = value.uses().chain(value.annotation_uses());
            let mut listed: Vec<_> = uses.map(|found| (found.user().slot(), found.at)).collect();
            listed.sort_unstable();
            expected[value.index()].sort_unstable();
            assert_eq!(listed, expected[value.index()], "the uses of slot {}", value.slot());
        }
    }
}
