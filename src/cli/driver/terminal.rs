//! Standard output and standard error. Names and strings from outside cannot drive the terminal.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// The text with every control character but tab and line feed spelt out.
pub fn harmless(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' => out.push(character),
            _ if character.is_control() => out.extend(character.escape_unicode()),
            _ => out.push(character),
        }
    }
    out
}

/// A path as one harmless line.
pub fn path(path: &Path) -> String {
    harmless(&path.to_string_lossy()).replace('\n', "\\n")
}

/// Writes to standard output. A reader that has gone, as `head` does, is no failure.
pub fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(|error| cannot("write to standard output", error)),
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn message(text: impl Display) {
    _ = io::stderr().write_all(harmless(&format!("{text}\n")).as_bytes());
}

/// Standard error for text that comes in pieces. Each whole line is a [`message`].
#[derive(Default)]
pub struct Messages(Vec<u8>);

impl Write for Messages {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend_from_slice(bytes);
        if let Some(lines) = self.0.strip_suffix(b"\n") {
            message(String::from_utf8_lossy(lines));
            self.0.clear();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Adds to an error what was being done.
pub fn cannot(action: impl Display, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {action}: {error}"))
}

/// Prints help, the version or a mistake in the arguments.
pub fn report_arguments(error: &clap::Error) {
    let is_harmless = |text: &str| !text.contains(char::is_control);
    // The message may quote an argument, and a shell pattern makes any file name an argument.
    if error.render().to_string().lines().all(is_harmless)
        && std::env::args_os().all(|argument| is_harmless(&argument.to_string_lossy()))
    {
        _ = error.print();
    } else {
        message(error.render().to_string().trim_end());
    }
}
