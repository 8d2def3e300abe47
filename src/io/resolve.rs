//! The second walk of reading: every id in the pool becomes the slot of its definition.

use super::ids::{IdMap, each_id};
use crate::binary::malformed;
use crate::error::Result;
use crate::grammar::Tag;
use crate::ir::{Flags, Module, NONE, Node, Slot};
use crate::spv::Op;

/// The opcode shown for an id that only an unknown instruction can define.
const STAND_IN: Op = Op(u16::MAX);

pub(super) fn resolve_ids(
    module: &mut Module,
    ids: &mut IdMap,
    words: &mut Vec<u32>,
    tags: &mut Vec<Tag>,
) -> Result<()> {
    let mut done = 0;
    while let Some(missed) = resolve_dense(&ids.dense, &mut words[done..], &tags[done..]) {
        let at = done + missed;
        words[at] = match ids.get(words[at]) {
            Some(slot) => slot,
            None => stand_in(module, ids, words[at]).map_err(|cause| {
                let mut nodes = module.store.slots().map(|slot| &module.store[slot]);
                let user = nodes.find(|node| node.words().contains(&at));
                let (offset, op) =
                    user.map_or((at, Op::Nop), |node| (node.offset as usize, node.op));
                malformed(offset, op, cause)
            })?,
        };
        done = at + 1;
    }
    for slot in &module.stand_ins {
        module.store[*slot].start = words.len() as u32;
        words.extend([2 << 16 | u32::from(STAND_IN.0), *slot]);
        tags.extend([Tag::Literal, Tag::Result]);
    }
    Ok(())
}

/// Stops at the first id that the table lacks, and returns its place.
#[inline(never)]
fn resolve_dense(dense: &[Slot], words: &mut [u32], tags: &[Tag]) -> Option<usize> {
    let outcome = each_id(words, tags, |word| {
        dense.get(*word as usize).filter(|slot| **slot != NONE).map(|slot| *word = *slot).is_some()
    });
    outcome.err()
}

/// A node for an id that nothing known defines, if an unknown instruction might.
fn stand_in(module: &mut Module, ids: &mut IdMap, id: u32) -> Result<Slot, String> {
    if !module.may_be_opaque {
        return Err(format!("it uses %{id}, which is never defined"));
    }
    let flags = Flags::UNLISTED | Flags::OPAQUE;
    let node = Node { op: STAND_IN, len: 2, capacity: 2, head: 2, flags, ..Node::BLANK };
    let slot = module.store.add(id, |_| node);
    module.stand_ins.push(slot);
    ids.define(id, slot).map(|()| slot)
}
