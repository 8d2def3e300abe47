//! One result. A file is replaced whole, when the work has succeeded, or not at all.

use super::input::Form;
use super::interrupt::{self, Delay};
use super::terminal;
use spvgen::grammar::ExtInstSet;
use spvgen::text::Disassembler;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;

/// Where a result goes.
pub(super) enum Destination {
    Nowhere,
    Stdout,
    /// Standard output, in turn with other inputs.
    SharedStdout,
    File {
        path: PathBuf,
        makes_folder: bool,
    },
}

impl Destination {
    /// What `-o` names.
    pub(super) fn named(path: &Path) -> Destination {
        if path == "-" {
            Destination::Stdout
        } else {
            Destination::File { path: path.to_owned(), makes_folder: false }
        }
    }
}

pub struct Output<'a> {
    destination: &'a Destination,
    grammars: &'a [&'static ExtInstSet],
    /// Opened by the first write, so that a long computation can be interrupted.
    file: Option<OpenFile>,
    /// What goes to standard output when this input's turn comes.
    held: Vec<u8>,
}

struct OpenFile {
    file: File,
    /// The temporary file and the path it is renamed to. A device or pipe has neither.
    replacement: Option<(TempPath, PathBuf, Delay)>,
    /// Whether an older file is given up for it.
    supersedes: bool,
}

impl<'a> Output<'a> {
    pub(super) fn new(
        destination: &'a Destination,
        grammars: &'a [&'static ExtInstSet],
    ) -> Output<'a> {
        Output { destination, grammars, file: None, held: Vec::new() }
    }

    /// False if the result is optional and was given no place to go.
    pub fn is_wanted(&self) -> bool {
        !matches!(self.destination, Destination::Nowhere)
    }

    /// Whether other inputs print to the same place, so that a heading is needed.
    pub fn is_shared(&self) -> bool {
        matches!(self.destination, Destination::SharedStdout)
    }

    pub fn is_terminal(&self) -> bool {
        match self.destination {
            Destination::Nowhere => false,
            Destination::Stdout | Destination::SharedStdout => io::stdout().is_terminal(),
            Destination::File { path, .. } => is_terminal(path),
        }
    }

    /// Writes a binary module, or its text if the file is named as assembly, which the programs
    /// of SPIRV-Tools never do.
    pub fn write_binary(&mut self, bytes: &[u8]) -> spvgen::Result<()> {
        if let Destination::File { path, .. } = self.destination
            && Form::of(path) == Some(Form::Text)
            && super::super::peers::Peer::called().is_none()
        {
            let disassembler = Disassembler::new().escape_controls(self.is_terminal());
            let disassembler =
                self.grammars.iter().copied().fold(disassembler, Disassembler::grammar);
            return disassembler.write_bytes(bytes, self);
        }
        if self.is_terminal() {
            return Err(io::Error::other("a binary is not written to a terminal").into());
        }
        Ok(self.write_all(bytes)?)
    }

    /// Prints a line on standard output in this input's turn, wherever its result goes.
    pub fn say(&mut self, line: impl Display) {
        self.held.extend_from_slice(terminal::harmless(&format!("{line}\n")).as_bytes());
    }

    /// Puts the file in place if `outcome` is good, and gives what was held for standard output.
    pub(super) fn finish(mut self, outcome: spvgen::Result<()>) -> (Vec<u8>, spvgen::Result<()>) {
        let outcome = outcome.and_then(|()| Ok(self.commit()?));
        (self.held, outcome)
    }

    fn commit(&mut self) -> io::Result<()> {
        let Destination::File { path, .. } = self.destination else { return Ok(()) };
        self.write(&[]).map(drop)?;
        if let Some(OpenFile { file, replacement: Some((temporary, target, _delay)), supersedes }) =
            self.file.take()
        {
            // A crash must not find the new name on the disk before the new content.
            if supersedes {
                sync(&file).map_err(|error| cannot_write(path, error))?;
            }
            drop(file);
            temporary.persist(target).map_err(|failure| cannot_write(path, failure.error))?;
        }
        Ok(())
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.destination {
            Destination::Nowhere => {}
            Destination::Stdout => terminal::print(bytes)?,
            Destination::SharedStdout => self.held.extend_from_slice(bytes),
            Destination::File { path, makes_folder } => {
                let fail = |error| cannot_write(path, error);
                let open = match &mut self.file {
                    Some(open) => open,
                    none => none.insert(OpenFile::new(path, *makes_folder).map_err(fail)?),
                };
                match open.file.write_all(bytes) {
                    Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
                    outcome => outcome.map_err(fail)?,
                }
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl OpenFile {
    fn new(path: &Path, makes_folder: bool) -> io::Result<OpenFile> {
        if makes_folder {
            fs::create_dir_all(folder_of(path))?;
        }
        // Opening what is there asks for leave to write it, which a rename would not.
        let old = match File::options().append(true).open(path) {
            Ok(file) => Some((file.metadata()?, file)),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(path);
        let permissions = match old {
            Some((metadata, file)) if !metadata.is_file() || is_descriptor(&target) => {
                return Ok(OpenFile { file, replacement: None, supersedes: false });
            }
            old => old.map(|(metadata, _)| metadata.permissions()),
        };
        let (supersedes, delay) = (permissions.is_some(), interrupt::delay());
        let mut builder = tempfile::Builder::new();
        let temporary =
            builder.prefix(".spvgen-").make_in(folder_of(&target), |at| File::create_new(at))?;
        let (file, temporary) = temporary.into_parts();
        if let Some(permissions) = permissions {
            // Some file systems have no permissions to keep.
            _ = file.set_permissions(permissions);
        }
        Ok(OpenFile { file, replacement: Some((temporary, target, delay)), supersedes })
    }
}

fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // Some file systems cannot.
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// The file that writing to `path` would write, whether or not it exists yet.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path = folder_of(&path).join(target),
            _ => break,
        }
    }
    path
}

/// Whether it names an open file, as `/dev/stdout` does. Replacing that would undo a `>>`.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || (path.starts_with("/proc") && folder_of(path).ends_with("fd"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

#[cfg(unix)]
fn is_terminal(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;

    fs::metadata(path).is_ok_and(|metadata| metadata.file_type().is_char_device())
        && File::options().append(true).open(path).is_ok_and(|device| device.is_terminal())
}

#[cfg(not(unix))]
fn is_terminal(_: &Path) -> bool {
    false
}

fn cannot_write(path: &Path, error: io::Error) -> io::Error {
    terminal::cannot(format_args!("write {}", terminal::path(path)), error)
}

/// The little-endian binary of some words.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}
