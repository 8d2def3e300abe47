//! Single instructions as binary words.

use crate::binary::{Definitions, Import, classify, opcode};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{Category, Tag};
use crate::ir::{Inst, Module, Operand, Place, Type, View};

/// The module as seen through ids instead of slots.
struct ById<'m>(&'m Module);

impl ById<'_> {
    fn find(&self, id: u32) -> Result<View<'_>, String> {
        self.0.by_id(id).ok_or_else(|| format!("no instruction has the id %{id}"))
    }
}

impl Definitions for ById<'_> {
    fn import(&self, set: u32) -> Result<Import, String> {
        self.0.import(self.find(set)?.slot())
    }

    fn selector_words(&self, selector: u32) -> Result<Option<usize>, String> {
        self.0.selector_words(self.find(selector)?.slot())
    }
}

impl Module {
    /// Inserts one instruction given as binary words, whose ids are found through the grammar.
    ///
    /// The word count and the result id are ignored: the instruction gets its own. Words that the
    /// grammar cannot explain are kept as they are.
    pub fn insert_words(&mut self, place: Place, words: &[u32]) -> Result<Inst> {
        let Some(op) = words.first().map(|word| opcode(*word)) else {
            return Err(Error::new(ErrorKind::Malformed, "an instruction needs at least one word"));
        };
        let malformed = |cause: String| Error::new(ErrorKind::Malformed, format!("{op}: {cause}"));
        let (by_id, mut pieces) = (ById(self), Vec::new());
        classify(words, &by_id, |piece| pieces.push(piece)).map_err(malformed)?;
        let (mut ty, mut operands) = (None, Vec::new());
        for piece in pieces {
            let words = &words[piece.words];
            let inst = || by_id.find(words[0]).map(View::inst).map_err(malformed);
            match piece.kind.map(|kind| kind.category) {
                None => operands.extend(words.iter().copied().map(Operand::Opaque)),
                Some(Category::Result) => {}
                Some(Category::ResultType) => ty = Some(Type(inst()?)),
                Some(Category::Id) => operands.push(Operand::Id(inst()?)),
                Some(Category::String) => operands.push(Operand::decode(self, Tag::String, words)),
                Some(_) => operands.push(Operand::decode(self, Tag::Literal, words)),
            }
        }
        self.insert(place, op, ty, &operands)
    }
}
