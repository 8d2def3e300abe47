//! The second walk of reading: every id in the pool becomes the slot of its definition.

use super::ids::IdMap;
use crate::binary::malformed;
use crate::error::Result;
use crate::grammar::Tag;
use crate::ir::{Flags, Module, NONE, Node, Slot};
use crate::spv::Op;

/// The opcode shown for an id that only an unknown instruction can define.
const STAND_IN: Op = Op(u16::MAX);

/// How many words are translated together.
pub(super) const BATCH: usize = 32;

pub(super) fn resolve_ids(
    module: &mut Module,
    ids: &mut IdMap,
    words: &mut Vec<u32>,
    tags: &mut Vec<Tag>,
) -> Result<()> {
    for (i, (words, tags)) in words.chunks_mut(BATCH).zip(tags.chunks(BATCH)).enumerate() {
        if let (Ok(words), Ok(tags)) = ((&mut *words).try_into(), tags.try_into())
            && resolve_batch(&ids.dense, words, tags)
        {
            continue;
        }
        for (at, word) in
            (i * BATCH..).zip(words).zip(tags).filter(|(_, tag)| tag.is_id()).map(|(word, _)| word)
        {
            *word = match ids.get(*word) {
                Some(slot) => slot,
                None => stand_in(module, ids, *word).map_err(|cause| {
                    let nodes = module.store.slots().map(|slot| &module.store[slot]);
                    let user = nodes.into_iter().find(|node| node.words().contains(&at));
                    let (offset, op) =
                        user.map_or((at, Op::Nop), |node| (node.offset as usize, node.op));
                    malformed(offset, op, cause)
                })?,
            };
        }
    }
    for slot in &module.stand_ins {
        module.store[*slot].start = words.len() as u32;
        words.extend([2 << 16 | u32::from(STAND_IN.0), *slot]);
        tags.extend([Tag::Literal, Tag::Result]);
    }
    Ok(())
}

/// Changes nothing, and returns false, if the table lacks one of the ids.
///
/// Tags are too irregular to branch on, so every word is looked up, and one that is not an id finds
/// entry zero. `black_box` keeps the steps apart, so that all but the look-up are vectorised.
#[inline(never)]
fn resolve_batch(dense: &[Slot], words: &mut [u32; BATCH], tags: &[Tag; BATCH]) -> bool {
    let ids: [u32; BATCH] = std::array::from_fn(|at| words[at] & tags[at].id_mask());
    let mut slots = [NONE; BATCH];
    for (slot, id) in slots.iter_mut().zip(std::hint::black_box(&ids)) {
        let Some(found) = dense.get(*id as usize) else { return false };
        *slot = *found;
    }
    let slots = std::hint::black_box(&slots);
    let missing = (0..BATCH)
        .fold(0, |any, at| any | tags[at].id_mask() & if slots[at] == NONE { u32::MAX } else { 0 });
    if missing == 0 {
        (0..BATCH).for_each(|at| words[at] ^= ids[at] ^ slots[at]);
    }
    missing == 0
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
