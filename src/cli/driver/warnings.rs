//! Shows the library's warnings, each under the name of the input that its thread works on.

use super::terminal;
use std::cell::RefCell;

thread_local! {
    static SUBJECT: RefCell<String> = const { RefCell::new(String::new()) };
}

struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        SUBJECT.with_borrow(|name| {
            terminal::message(format_args!("warning: {name}{}", record.args()))
        });
    }

    fn flush(&self) {}
}

pub fn show() {
    _ = log::set_logger(&Warnings);
    log::set_max_level(log::LevelFilter::Warn);
}

pub fn set_subject(name: &str) {
    SUBJECT.set(format!("{name}: "));
}
