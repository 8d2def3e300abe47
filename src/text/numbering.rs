//! Gives each `%name` its id.

use super::id_map::IdMap;
use super::lex::{Lexer, Word};
use super::number::{parse_unsigned, plain_decimal};
use rustc_hash::{FxHashSet, FxHasher};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Puts names that differ only in their last character side by side. Generated names count up, and
/// a table of very many would otherwise miss the cache for each.
#[derive(Default)]
struct NameHasher(u64);

impl Hasher for NameHasher {
    #[inline(always)]
    fn write(&mut self, name: &[u8]) {
        let Some((last, stem)) = name.split_last() else { return };
        let mut hasher = FxHasher::default();
        hasher.write(stem);
        // The table takes a place from the low bits, and tells neighbours apart by the top seven.
        self.0 = hasher.finish().wrapping_add(u64::from(*last) << 57 | u64::from(*last));
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

pub(super) struct Numbering<'a> {
    text: &'a [u8],
    preserves_numbers: bool,
    /// Most names in disassembled text are numbers, and these need no hashing. Zero is no id.
    by_number: IdMap<u32>,
    by_name: HashMap<Word<'a>, u32, BuildHasherDefault<NameHasher>>,
    /// The ids that the text spells as numbers; gathered when the first other name needs an id.
    preserved: Option<FxHashSet<u32>>,
    last: u32,
    bound: u32,
}

impl<'a> Numbering<'a> {
    pub(super) fn new(text: &'a [u8], preserves_numbers: bool) -> Numbering<'a> {
        let (by_number, by_name) = (IdMap::new(text.len() / 4), HashMap::default());
        Numbering {
            text,
            preserves_numbers,
            by_number,
            by_name,
            preserved: None,
            last: 0,
            bound: 1,
        }
    }

    pub(super) fn bound(&self) -> u32 {
        self.bound
    }

    /// Whether any id so far is not spelt as a number.
    pub(super) fn has_names(&self) -> bool {
        !self.by_name.is_empty()
    }

    /// Whether `name` stands for its own number.
    pub(super) fn is_preserved(&self, name: &[u8]) -> bool {
        self.preserves_numbers && number(name).is_some()
    }

    /// The id of a name without its `%`, or `None` if it is not a legal name.
    #[inline(always)]
    pub(super) fn id(&mut self, name: &'a [u8]) -> Option<u32> {
        let decimal = plain_decimal(name);
        let known = match decimal {
            Some(number) => self.by_number.get(number),
            None => self.by_name.get(&Word(name)).copied().unwrap_or(0),
        };
        if known != 0 { Some(known) } else { self.new_id(name, decimal) }
    }

    #[inline(never)]
    fn new_id(&mut self, name: &'a [u8], decimal: Option<u32>) -> Option<u32> {
        if self.preserves_numbers
            && let Some(id) = decimal.or_else(|| number(name))
        {
            self.bound = self.bound.max(id.saturating_add(1));
            return Some(id);
        }
        let id = self.fresh();
        match decimal {
            Some(number) => self.by_number.set(number, id),
            None if is_legal(name) => _ = self.by_name.insert(Word(name), id),
            None => return None,
        }
        Some(id)
    }

    fn fresh(&mut self) -> u32 {
        self.last += 1;
        if self.preserves_numbers {
            let preserved = self.preserved.get_or_insert_with(|| numeric_ids(self.text));
            while preserved.contains(&self.last) {
                self.last += 1;
            }
        }
        self.bound = self.bound.max(self.last + 1);
        self.last
    }
}

fn is_legal(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

fn number(name: &[u8]) -> Option<u32> {
    parse_unsigned(name).ok()?.try_into().ok()
}

fn numeric_ids(text: &[u8]) -> FxHashSet<u32> {
    let mut lexer = Lexer::new(text);
    let tokens = std::iter::from_fn(|| Some(lexer.take().text).filter(|text| !text.is_empty()));
    tokens.filter_map(|token| number(token.strip_prefix(b"%")?)).collect()
}
