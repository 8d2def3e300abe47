//! A binary spelt in hexadecimal, as debuggers and C headers have it.

use spvgen::spirv::MAGIC_NUMBER;
use spvgen::{Error, ErrorKind, Result};

fn digits(token: &str) -> &str {
    ["0x", "0X", "x", "X"].iter().find_map(|prefix| token.strip_prefix(prefix)).unwrap_or(token)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own: char| own == ',' || own.is_ascii_whitespace()).filter(|own| !own.is_empty())
}

/// The bytes of a token that is a word, or one or more bytes.
fn bytes_of(token: &str, is_word: bool) -> Option<Vec<u8>> {
    let digits =
        Some(digits(token)).filter(|own| own.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    match digits.len() {
        _ if is_word => Some(u32::from_str_radix(digits, 16).ok()?.to_le_bytes().into()),
        1 | 2 => Some(vec![u8::from_str_radix(digits, 16).ok()?]),
        length => (0..length)
            .step_by(2)
            .map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok())
            .collect(),
    }
}

/// `None` unless the text starts with the magic number, as a word or as bytes in either order.
pub fn decode(text: &[u8]) -> Option<Result<Vec<u8>>> {
    let text = str::from_utf8(text).ok()?;
    let first = tokens(text).next()?;
    let is_word = bytes_of(first, true).is_some_and(|own| own == MAGIC_NUMBER.to_le_bytes());
    let start: Vec<u8> =
        tokens(text).take(4).map_while(|own| bytes_of(own, is_word)).flatten().take(4).collect();
    (start == MAGIC_NUMBER.to_le_bytes() || start == MAGIC_NUMBER.to_be_bytes()).then(|| {
        tokens(text).enumerate().try_fold(Vec::new(), |mut all, (at, token)| {
            let Some(bytes) = bytes_of(token, is_word) else {
                let message = format!(
                    "item {} of the hexadecimal text is {token:.20?}, which does not fit",
                    at + 1
                );
                return Err(Error::new(ErrorKind::Syntax, message));
            };
            all.extend(bytes);
            Ok(all)
        })
    })
}
