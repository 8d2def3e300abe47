//! What earlier instructions say about the spelling of later ones.
//!
//! Both directions keep the same record in the same order, so whatever is printed reads back.

use super::id_map::IdMap;
use super::number::NumberType;
use crate::binary::{self, Definitions, Import};
use crate::grammar::{ExtInstSet, Shape};
use crate::spv::Op;

#[derive(Clone, Copy, Default)]
enum Fact {
    #[default]
    None,
    Type(Option<NumberType>),
    ValueOfType(u32),
    Import(u32),
}

pub(super) struct Facts<'a> {
    by_id: IdMap<Fact>,
    imports: Vec<Import>,
    grammars: &'a [&'static ExtInstSet],
}

impl<'a> Facts<'a> {
    pub(super) fn new(dense_limit: usize, grammars: &'a [&'static ExtInstSet]) -> Facts<'a> {
        Facts { by_id: IdMap::new(dense_limit), imports: Vec::new(), grammars }
    }

    /// Notes what an instruction defines.
    #[inline]
    pub(super) fn record(&mut self, shape: &Shape, words: &[u32]) {
        match *words {
            [_, ty, id, ..] if shape.has_type => self.by_id.set(id, Fact::ValueOfType(ty)),
            [_, id, ..] if shape.is_type => self.by_id.set(id, Fact::Type(NumberType::of(words))),
            [first, id, ref name @ ..] if binary::opcode(first) == Op::ExtInstImport => {
                self.record_import(id, name);
            }
            _ => {}
        }
    }

    fn record_import(&mut self, id: u32, name: &[u32]) {
        let name: Vec<u8> = binary::string_bytes(name).collect();
        self.by_id.set(id, Fact::Import(self.imports.len() as u32));
        self.imports.push(Import::named(&name, self.grammars));
    }

    pub(super) fn is_type(&self, id: u32) -> bool {
        matches!(self.by_id.get(id), Fact::Type(_))
    }

    /// The type that governs the typed literals of the instruction whose first operand is `first`.
    pub(super) fn literal_type(&self, op: Op, first: u32) -> Option<NumberType> {
        match (op, self.by_id.get(first)) {
            (Op::Switch, Fact::ValueOfType(ty)) => match self.by_id.get(ty) {
                Fact::Type(number @ Some(NumberType::Int { .. })) => number,
                _ => None,
            },
            (Op::Switch, _) => None,
            (_, Fact::Type(number)) => number,
            _ => None,
        }
    }
}

impl Definitions for Facts<'_> {
    fn import(&self, set: u32) -> Result<Import, String> {
        match self.by_id.get(set) {
            Fact::Import(at) => Ok(self.imports[at as usize]),
            _ => Err(format!("its set %{set} is not an earlier OpExtInstImport")),
        }
    }

    fn selector_words(&self, selector: u32) -> Result<Option<usize>, String> {
        Ok(self.literal_type(Op::Switch, selector).map(NumberType::words))
    }
}
