//! The second walk of reading: every id in the pool becomes the slot of its definition.

use super::ids::{BATCH, IdMap, append_translated, each_id};
use crate::binary::malformed;
use crate::error::Result;
use crate::grammar::Tag;
use crate::ir::{Flags, Module, NONE, Node, Slot};
use crate::spv::Op;
use std::borrow::Cow;
use std::mem::take;

/// The opcode shown for an id that only an unknown instruction can define.
const STAND_IN: Op = Op(u16::MAX);

/// Makes `input` the pool, whose tags and nodes are in place.
#[inline(never)]
pub(super) fn resolve_ids(module: &mut Module, ids: &mut IdMap, input: Cow<[u32]>) -> Result<()> {
    let (mut words, mut tags) = (take(&mut module.store.words), take(&mut module.store.tags));
    // Without its dense table, `ids` keeps the stand-ins among its sparse ids.
    let dense = take(&mut ids.dense);
    let mut resolve = |at: usize, word: &mut u32| -> Result<()> {
        *word = match dense.get(*word as usize) {
            Some(slot) if *slot != NONE => *slot,
            _ => resolve_rare(module, ids, *word, at)?,
        };
        Ok(())
    };
    match input {
        Cow::Owned(own) => {
            words = own;
            let (batches, rest) = words.as_chunks_mut::<BATCH>();
            let (tag_batches, rest_tags) = tags.as_chunks::<BATCH>();
            for (i, (words, tags)) in batches.iter_mut().zip(tag_batches).enumerate() {
                each_id(words, tags, |at, word| resolve(BATCH * i + at, word))?;
            }
            each_id(rest, rest_tags, |at, word| resolve(BATCH * batches.len() + at, word))?;
        }
        Cow::Borrowed(input) => {
            words.reserve_exact(tags.capacity());
            append_translated(&mut words, (input, &tags), |word| word, resolve)?;
        }
    }
    for slot in &module.stand_ins {
        module.store[*slot].start = words.len() as u32;
        words.extend([2 << 16 | u32::from(STAND_IN.0), *slot]);
        tags.extend([Tag::Literal, Tag::Result]);
    }
    (module.store.words, module.store.tags) = (words, tags);
    Ok(())
}

/// The slot for an id at word `at` that the dense table lacks.
#[cold]
#[inline(never)]
fn resolve_rare(module: &mut Module, ids: &mut IdMap, id: u32, at: usize) -> Result<Slot> {
    ids.get(id).map_or_else(|| stand_in(module, ids, id), Ok).map_err(|cause| {
        let mut nodes = module.store.slots().map(|slot| &module.store[slot]);
        let user = nodes.find(|node| node.words().contains(&at));
        let (offset, op) = user.map_or((at, Op::Nop), |node| (node.start as usize, node.op));
        malformed(offset, op, cause)
    })
}

/// A node for an id that nothing known defines, if an unknown instruction might.
fn stand_in(module: &mut Module, ids: &mut IdMap, id: u32) -> Result<Slot, String> {
    if !module.may_be_opaque {
        return Err(format!("it uses %{id}, which is never defined"));
    }
    let flags = Flags::UNLISTED | Flags::OPAQUE;
    let node = Node { op: STAND_IN, len: 2, capacity: 2, head: 2, flags, ..Node::BLANK };
    let slot = module.store.push(id, node);
    module.stand_ins.push(slot);
    ids.define(id, slot).map(|()| slot)
}
