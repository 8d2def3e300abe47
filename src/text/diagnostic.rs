//! Errors in assembly text: the place, the line with a caret, and the name that was likely meant.

use super::lex::Token;
use crate::error::{Error, ErrorKind, ErrorSite};
use std::fmt::Display;

/// How many characters of a line are shown on each side of the error, and of a quoted token.
const WINDOW: usize = 80;

/// An error at `token`, or just after the text before it if the token is empty.
#[cold]
pub(super) fn error_at(text: &[u8], token: Token, message: impl Display) -> Error {
    let is_break = |byte: &u8| *byte == b'\n';
    let (before, after) = text.split_at(token.offset);
    let line = before.iter().filter(|byte| is_break(byte)).count() + 1;
    let before = String::from_utf8_lossy(before.rsplit(is_break).next().unwrap_or_default());
    let after = String::from_utf8_lossy(after.split(is_break).next().unwrap_or_default());
    let column = before.chars().count() + 1;

    let before: String = before.chars().skip(column.saturating_sub(WINDOW)).collect();
    let after: String = after.trim_end().chars().take(WINDOW).collect();
    let (before, after) = (visible(&before), visible(&after));
    let lead: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let carets = "^".repeat(shown(token.text).chars().count().max(1));
    let gutter = " ".repeat(line.to_string().len());
    let message = format!(
        "{line}:{column}: {message}\n {line} | {before}{after}\n {gutter} | {lead}{carets}"
    );
    Error::new(ErrorKind::Syntax, message).at(ErrorSite::Text { line, column })
}

/// The start of a token, fit for a message.
pub(super) fn shown(token: &[u8]) -> String {
    let text = String::from_utf8_lossy(&token[..token.len().min(4 * WINDOW)]);
    visible(&text.lines().next().unwrap_or_default().chars().take(WINDOW).collect::<String>())
}

/// The text with every control character but tab and line feed spelt out.
pub(super) fn visible(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\t' | '\n') {
            out.extend(character.escape_unicode());
        } else {
            out.push(character);
        }
    }
    out
}

/// `unknown {what} {name}`, with the nearest of the known names.
#[cold]
pub(super) fn unknown<'a>(what: &str, name: &[u8], known: impl Iterator<Item = &'a str>) -> String {
    let name = shown(name);
    let folded = name.to_lowercase();
    let most = |known: &str| known.len().max(name.len()) / 2;
    let distances = known
        .filter(|known| known.len().abs_diff(name.len()) <= most(known))
        .map(|known| (strsim::osa_distance(&folded, &known.to_lowercase()), known));
    let near = distances.filter(|(distance, known)| *distance <= most(known));
    match near.min_by_key(|(distance, known)| (*distance, strsim::osa_distance(&name, known))) {
        Some((_, known)) => format!("unknown {what} `{name}`; did you mean `{known}`?"),
        None => format!("unknown {what} `{name}`"),
    }
}
