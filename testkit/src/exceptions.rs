//! Sweeps in which some items are known to fail. Each is named, with its reason, in a file of
//! `tests/exceptions`. Such a file has paragraphs of this form:
//!
//! ```text
//! # Why they fail, on one or more lines.
//! > Part of what each failure says
//! an/item
//! another/item
//! ```
//!
//! Without the line that starts with `>`, the items are not run. That is for hangs and crashes.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;

use super::{Outcome, for_each};

/// Like [`for_each`], but the items of the list must fail as it says. A panic is never excused.
#[track_caller]
pub fn for_each_except<T: Display + Copy + Send>(
    list: &str,
    items: impl IntoIterator<Item = T>,
    check: impl Fn(T) -> Outcome + Sync,
) {
    let path = format!("tests/exceptions/{list}.txt");
    let text = fs::read_to_string(crate::path(&path)).unwrap();
    let exceptions = parse(&text);
    for_each(items, |item| {
        let said = match exceptions.get(&*item.to_string()) {
            None => return check(item),
            Some(None) => return Ok(()),
            Some(Some(said)) => said,
        };
        match check(item) {
            Ok(()) => Err(format!("it passes now: take it out of {path}").into()),
            Err(error) if error.to_string().contains(said) => Ok(()),
            Err(error) => Err(format!("{path} expects \"{said}\", not: {error}").into()),
        }
    });
}

/// What the failure of each item says, if it is run.
fn parse(text: &str) -> HashMap<&str, Option<&str>> {
    let mut exceptions = HashMap::new();
    for paragraph in text.split("\n\n") {
        assert!(paragraph.starts_with("# "), "an exception needs a reason: {paragraph}");
        let mut lines = paragraph.lines().skip_while(|line| line.starts_with("# ")).peekable();
        let said = lines.next_if(|line| line.starts_with("> ")).map(|line| &line[2..]);
        exceptions.extend(lines.map(|item| (item, said)));
    }
    exceptions
}
