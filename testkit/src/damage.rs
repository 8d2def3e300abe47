//! Seeded damage that knows where instructions and ids are, so that most of it gets past the reader.

use fastrand::Rng;
use spvgen::grammar::Category;
use spvgen::{Module, Op, View};

/// Damages a module in one way: its bytes, its structure, or only its meaning.
pub fn damage(words: &mut Vec<u32>, rng: &mut Rng) {
    let module = Module::from_words(words).ok().filter(|_| rng.u8(..8) != 0);
    if module.is_none_or(|module| damage_meaning(&module, words, rng).is_none())
        && !words.is_empty()
    {
        let at = rng.usize(..words.len());
        match rng.u8(..5) {
            0 => words.truncate(at),
            1 => words[at] = words[at].wrapping_add(rng.u32(1..4) << 16),
            2 => words[at] = rng.choice([0, 1, 0x4141_4141, u32::MAX, 0x8000_0000]).unwrap(),
            3 => words[at] ^= 1 << rng.u32(..32),
            _ => _ = words.remove(at),
        }
    }
}

fn span(inst: View) -> Option<std::ops::Range<usize>> {
    let start = inst.word_offset()?;
    Some(start..start + inst.to_words().len())
}

/// The words of an instruction's ids or one-word literals, counting from the end, where no string is.
fn operand_words(inst: View, wanted: impl Fn(Category) -> bool) -> Vec<usize> {
    let Some(span) = span(inst) else { return Vec::new() };
    let kinds = inst.operand_kinds().into_iter().rev().map_while(|kind| Some(kind?.category()));
    let single = kinds.take_while(|category| *category != Category::String);
    single.zip(span.rev()).filter(|(category, _)| wanted(*category)).map(|(_, at)| at).collect()
}

fn damage_meaning(module: &Module, words: &mut Vec<u32>, rng: &mut Rng) -> Option<()> {
    let all: Vec<View> = module.insts().collect();
    let (inst, other) = (*rng.choice(&all)?, *rng.choice(&all)?);
    let (own, theirs) = (span(inst)?, span(other)?);
    let id_word = rng.choice(operand_words(inst, |category| category == Category::Id));
    match rng.u8(..12) {
        // Another value of the same sort, which often leaves the module valid.
        0..4 => {
            let old = module.by_id(words[id_word?])?;
            let is_alike = |new: &&View| {
                new.ty() == old.ty()
                    && new.op().is_type() == old.op().is_type()
                    && (new.is_global() || new.function() == inst.function())
            };
            words[id_word?] = rng.choice(all.iter().filter(is_alike).collect::<Vec<_>>())?.id()?;
        }
        4 => words[id_word?] = other.id()?,
        // Refers to itself, which for a type makes a cycle.
        5 => words[id_word?] = inst.id()?,
        6 => {
            let at = rng.choice(operand_words(inst, |category| category != Category::Id))?;
            words[at] =
                rng.choice([0, 1, 2, 3, 4, 7, 12, 16, 64, 65_536, 0x7fff_ffff, u32::MAX])?;
        }
        7 => {
            let near = Op(inst.op().0.wrapping_add_signed(rng.i16(-6..=6)));
            words[own.start] = words[own.start] & !0xffff | u32::from(near.0);
        }
        8 => {
            words[own.start + 1] =
                inst.ty().and(rng.choice(module.types().collect::<Vec<_>>()))?.id()?
        }
        9 => _ = words.drain(own),
        10 => {
            let copy = words[own].to_vec();
            words.splice(theirs.start..theirs.start, copy);
        }
        _ => {
            let next = span(inst.next()?)?;
            words[own.start..next.end].rotate_left(own.len());
        }
    }
    Some(())
}

/// [`damage`] as a fuzzer asks for it: of the first `size` bytes, to at most `most`. Gives the size.
pub fn damage_bytes(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut words: Vec<u32> =
        bytes[..size].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    damage(&mut words, &mut Rng::with_seed(seed.into()));
    let damaged = words.iter().flat_map(|word| word.to_le_bytes());
    bytes.iter_mut().take(most).zip(damaged).map(|(old, new)| *old = new).count()
}
