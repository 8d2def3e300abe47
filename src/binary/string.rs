//! Literal strings: low byte first in each word, ended by a NUL.

/// The bytes of the string that starts at `words[0]`, without its NUL.
pub(crate) fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> + Clone {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|byte| *byte != 0)
}

/// The words of a string, with its NUL and padding.
pub(crate) fn pack_string(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let (whole, rest) = bytes.as_chunks::<4>();
    let last = rest.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
    whole.iter().map(|word| u32::from_le_bytes(*word)).chain([last])
}

/// How many words the string at `words[0]` takes, if it ends.
pub(crate) fn string_words(words: &[u32]) -> Option<usize> {
    words.iter().position(|word| word.to_le_bytes().contains(&0)).map(|last| last + 1)
}
