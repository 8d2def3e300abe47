//! Which words of an instruction are ids, strings and literals.

use super::Reader;
use crate::binary::{Definitions, Import, classify, string_words};
use crate::grammar::{Category, Shape, Tag, Tail};
use crate::ir::{Flags, Node};
use crate::spv::{Decoration, Op};

/// The instructions of one imported set that have been seen to take only ids.
pub(super) struct Extended {
    set: u32,
    /// By instruction number, the count of words.
    lengths: [u8; 256],
}

impl Extended {
    pub(super) const NONE: Extended = Extended { set: 0, lengths: [u8::MAX; _] };

    /// Whether an `OpExtInst` with these first words is one of them.
    #[inline(always)]
    pub(super) fn includes(&self, window: &[u32; Shape::WIDTH]) -> bool {
        let known = self.lengths.get(window[4] as usize);
        window[3] == self.set && known.is_some_and(|len| u32::from(*len) == window[0] >> 16)
    }

    fn add(&mut self, set: u32, number: u32, len: usize) {
        if self.set == 0 {
            self.set = set;
        }
        if let Some(known) = self.lengths.get_mut(number as usize).filter(|_| set == self.set) {
            *known = len as u8;
        }
    }
}

/// Tags what a large module has thousands of, and no [`Shape`] describes: long lists of ids, long
/// names and linkage attributes.
#[inline(never)]
fn tag_long(op: Op, words: &[u32], tags: &mut [Tag]) -> Option<Flags> {
    let len = words.len();
    let (front, back): (&[Tag], &[Tag]) = match (op, words) {
        (Op::ConstantComposite | Op::CompositeConstruct, [_, _, _, ..]) => {
            tags[..len].fill(Tag::Id);
            (tags[0], tags[2]) = (Tag::Literal, Tag::Result);
            return Some(Flags::empty());
        }
        (Op::Name, _) => (&[Tag::Literal, Tag::Target], &[]),
        (Op::Decorate, [_, _, kind, ..]) if *kind == Decoration::LinkageAttributes.0 => {
            (&[Tag::Literal, Tag::Target, Tag::Literal], &[Tag::Literal])
        }
        _ => return None,
    };
    let string = front.len()..len - back.len();
    (string_words(words.get(string.clone())?)? == string.len()).then(|| {
        tags[..string.start].copy_from_slice(front);
        tags[string.clone()].fill(Tag::More);
        tags[string.start] = Tag::String;
        tags[string.end..len].copy_from_slice(back);
        Flags::WIDE.only_if(string.len() > 1)
    })
}

impl Reader<'_> {
    /// Tags the words of one instruction, and may overwrite the tags of those after it.
    #[inline]
    pub(super) fn tag(
        &mut self,
        op: Op,
        shape: &Shape,
        words: &[u32],
        tags: &mut [Tag],
    ) -> Result<Flags, String> {
        if shape.fits(words.len()) || shape.fits_tail(words) || self.has_only_ids(shape, words) {
            tags[..Shape::WIDTH].copy_from_slice(&shape.tags);
            return Ok(Flags::WIDE.only_if(shape.is_wide(words.len())));
        }
        tag_long(op, words, tags).map_or_else(|| self.tag_by_grammar(op, words, tags), Ok)
    }

    /// Whether this is an extended instruction that takes just the ids that it has.
    #[inline]
    fn has_only_ids(&mut self, shape: &Shape, words: &[u32]) -> bool {
        let (Tail::Extended, [_, _, _, set, number, args @ ..]) = (shape.tail, words) else {
            return false;
        };
        let Some(import) = self.find_import(*set).filter(|_| words.len() <= Shape::WIDTH) else {
            return false;
        };
        if import.family.is_non_semantic() {
            return true;
        }
        let fits = import.grammar.is_some_and(|set| set.takes_only_ids(*number, args.len()));
        // Debug information includes markers, which are not placed as other instructions are.
        if fits && !import.family.is_debug_info() {
            self.extended.add(*set, *number, words.len());
        }
        fits
    }

    #[inline(never)]
    fn tag_by_grammar(&mut self, op: Op, words: &[u32], tags: &mut [Tag]) -> Result<Flags, String> {
        let mut flags = Flags::empty();
        tags[0] = Tag::Literal;
        classify(words, self, |piece| {
            let tags = &mut tags[piece.words.clone()];
            let Some(kind) = piece.kind else {
                flags |= Flags::OPAQUE;
                return tags.fill(Tag::Opaque);
            };
            tags[0] = match kind.category {
                Category::Result => Tag::Result,
                Category::ResultType | Category::Id => Tag::of_id(op, piece.words.start),
                Category::String => Tag::String,
                _ => Tag::Literal,
            };
            if tags.len() > 1 {
                tags[1..].fill(Tag::More);
                flags |= Flags::WIDE;
            }
        })?;
        self.module.may_be_opaque |= flags.intersects(Flags::OPAQUE);
        Ok(flags)
    }

    /// The node and words of an id that is already defined.
    #[inline]
    fn definition(&self, id: u32) -> Option<(&Node, &[u32])> {
        let node = &self.module.store[self.ids.get(id)?];
        Some((node, &self.words[node.words()]))
    }

    #[inline]
    pub(super) fn find_import(&self, set: u32) -> Option<Import> {
        let (node, _) = self.definition(set).filter(|(node, _)| node.op == Op::ExtInstImport)?;
        Some(self.module.imports[node.link as usize])
    }
}

impl Definitions for Reader<'_> {
    fn import(&self, set: u32) -> Result<Import, String> {
        self.find_import(set)
            .ok_or_else(|| format!("its set %{set} is not an earlier OpExtInstImport"))
    }

    fn selector_words(&self, selector: u32) -> Result<Option<usize>, String> {
        let value = self.definition(selector);
        let ty =
            value.filter(|(node, _)| node.has_type()).map(|(_, words)| self.definition(words[1]));
        match (value, ty) {
            (_, Some(Some((node, words)))) if node.op == Op::TypeInt => {
                Ok(Some(words[2].div_ceil(32).max(1) as usize))
            }
            (None, _) | (_, Some(None)) if self.module.may_be_opaque => Ok(None),
            _ => Err(format!("its selector %{selector} is not an earlier integer value")),
        }
    }
}
