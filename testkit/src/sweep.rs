//! Runs one check over many items and reports all the failures together.

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once};
use std::thread;

/// What a check returns. `?` takes any error, and a `String`.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const FAILURES_SHOWN: usize = 8;
/// After those, this many get one line each.
const FAILURES_LISTED: usize = 1000;
const CHARACTERS_SHOWN: usize = 1500;

thread_local! {
    /// On a sweep's own threads, the text of the latest panic.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Checks every item (corpus entries, seeds) on all cores. Panics if there is no item, or with
/// the count and the first few of those whose check failed or panicked.
#[track_caller]
pub fn for_each<T: Display + Copy + Send>(
    items: impl IntoIterator<Item = T>,
    check: impl Fn(T) -> Outcome + Sync,
) {
    quieten_caught_panics();
    let items: Vec<T> = items.into_iter().collect();
    let total = items.len();
    assert!(total > 0, "there is nothing to check");
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().unwrap().next();
    let failures = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((position, item)) = next() {
                    CAUGHT.set(Some(String::new()));
                    let cause = match panic::catch_unwind(AssertUnwindSafe(|| check(item))) {
                        Ok(Ok(())) => continue,
                        Ok(Err(error)) => error.to_string(),
                        Err(_) => CAUGHT.take().unwrap_or_default(),
                    };
                    let text = format!("{item}: {:.CHARACTERS_SHOWN$}", cause.trim_end());
                    failures.lock().unwrap().push((position, text));
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    let first: Vec<_> = failures.iter().take(FAILURES_SHOWN).map(|(_, text)| &**text).collect();
    let rest = failures.iter().skip(FAILURES_SHOWN).take(FAILURES_LISTED);
    let rest: String =
        rest.map(|(_, text)| format!("\n{:.200}", text.replace('\n', " "))).collect();
    let first = first.join("\n\n");
    assert!(failures.is_empty(), "{} of {total} failed\n\n{first}\n{rest}", failures.len());
}

/// A fault that every module hits would otherwise print thousands of messages.
fn quieten_caught_panics() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let default = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(text) => *text = info.to_string(),
                None => default(info),
            })
        }));
    });
}
