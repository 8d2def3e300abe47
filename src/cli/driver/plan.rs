//! From the paths on the command line to a list of inputs, each with its own destination.

use super::input::{self, Form};
use super::output::{Destination, folder_of, follow_links};
use super::{Failure, Outputs, terminal};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

/// What a subcommand makes of each input.
#[derive(Clone, Copy)]
pub struct Product {
    /// The extension of a file of this text; `None` for a binary module.
    text_extension: Option<&'static str>,
    needs_place: bool,
    source: Option<Form>,
}

impl Product {
    /// A binary module, which needs `-o` or `--out-dir`.
    pub fn binary() -> Product {
        Product { text_extension: None, needs_place: true, source: None }
    }

    /// Text that is printed, unless it is sent to a file with this extension.
    pub fn text(extension: &'static str) -> Product {
        Product { text_extension: Some(extension), needs_place: false, source: None }
    }

    /// Needs no place to go; see [`Output::is_wanted`](super::Output::is_wanted).
    pub fn optional(self) -> Product {
        Product { needs_place: false, ..self }
    }

    /// Takes only one form of module from an input folder.
    pub fn made_from(self, form: Form) -> Product {
        Product { source: Some(form), ..self }
    }

    fn is_text(self) -> bool {
        self.text_extension.is_some()
    }

    /// Whether a file that lies in an input folder is an input.
    fn takes(self, path: &Path) -> bool {
        Form::of(path).is_some_and(|form| self.source.is_none_or(|source| source == form))
    }

    /// The path under `--out-dir`. A binary made from a binary keeps its name.
    fn rename(self, path: &Path) -> PathBuf {
        let extension = self.text_extension.unwrap_or("spv");
        let is_from_text = self.source.or(Form::of(path)) == Some(Form::Text);
        match path.extension() {
            Some(old) if old == "spv" || old == "spvasm" => path.with_extension(extension),
            _ if self.is_text() || is_from_text => path.with_added_extension(extension),
            _ => path.to_owned(),
        }
    }
}

pub(super) struct Task {
    pub(super) path: PathBuf,
    /// Why this folder or link gave no input.
    pub(super) fault: Option<String>,
    pub(super) destination: Destination,
}

pub(super) fn tasks(
    paths: &[PathBuf],
    outputs: &Outputs,
    product: Product,
) -> Result<Vec<Task>, Failure> {
    let usage = |message: &str| Err(Failure::Usage(message.into()));
    let stdin_count = paths.iter().filter(|path| *path == "-").count();
    let is_batch = paths.len() > 1 || paths.iter().any(|path| is_folder(path));
    match (&outputs.output, &outputs.out_dir) {
        _ if stdin_count > 1 => return usage("standard input can be read only once"),
        (_, Some(_)) if stdin_count > 0 => return usage("standard input has no name: use -o"),
        (Some(path), _) if is_folder(path) => return usage("-o names a folder: use --out-dir"),
        (Some(path), _) if is_batch && !(path == "-" && product.is_text()) => {
            return usage("-o takes the result of one file: use --out-dir for several");
        }
        (None, None) if product.needs_place => {
            return usage("say where to write: -o OUT, or --out-dir DIR");
        }
        _ => {}
    }
    let destination = |relative: &Path| match (&outputs.output, &outputs.out_dir) {
        (_, Some(folder)) => {
            Destination::File { path: folder.join(product.rename(relative)), makes_folder: true }
        }
        (Some(path), _) if path != "-" => Destination::named(path),
        (None, _) if !product.is_text() => Destination::Nowhere,
        _ if is_batch => Destination::SharedStdout,
        _ => Destination::Stdout,
    };
    let mut tasks = Vec::new();
    for path in paths {
        if !is_folder(path) {
            let destination = destination(Path::new(path.file_name().unwrap_or_default()));
            tasks.push(Task { path: path.clone(), fault: None, destination });
            continue;
        }
        for (file, fault) in files_in(path, outputs.out_dir.as_deref(), product) {
            let destination = match fault {
                Some(_) => Destination::Nowhere,
                None => destination(file.strip_prefix(path).unwrap_or(&file)),
            };
            tasks.push(Task { path: file, fault, destination });
        }
    }
    if outputs.out_dir.is_some() {
        check_clashes(&tasks)?;
    }
    Ok(tasks)
}

fn is_folder(path: &Path) -> bool {
    path != "-" && path.is_dir()
}

/// The inputs under `root` by name, and the folders and links that cannot be read. Earlier results
/// in `out_dir` are no inputs, and links to folders are not followed.
fn files_in(
    root: &Path,
    out_dir: Option<&Path>,
    product: Product,
) -> Vec<(PathBuf, Option<String>)> {
    let out_dir = out_dir.and_then(|folder| fs::canonicalize(folder).ok());
    let is_out_dir = |path: &Path| out_dir.is_some() && fs::canonicalize(path).ok() == out_dir;
    let walk = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_out_dir(entry.path())
    });
    let mut found = Vec::new();
    for entry in walk {
        match entry {
            Ok(entry) if !product.takes(entry.path()) => {}
            Ok(entry) if entry.file_type().is_file() => found.push((entry.into_path(), None)),
            Ok(entry) if entry.file_type().is_symlink() => match fs::metadata(entry.path()) {
                Ok(target) => found.extend(target.is_file().then(|| (entry.into_path(), None))),
                Err(error) => {
                    let fault = terminal::cannot("follow the link", error).to_string();
                    found.push((entry.into_path(), Some(fault)));
                }
            },
            Ok(_) => {}
            Err(error) => found.push((
                error.path().unwrap_or(root).to_owned(),
                Some(io::Error::from(error).to_string()),
            )),
        }
    }
    if found.is_empty() {
        let extensions = match product.source {
            Some(Form::Text) => ".spvasm",
            Some(Form::Binary) => ".spv",
            None => ".spv or .spvasm",
        };
        let fault = format!("the folder has no {extensions} files");
        found.push((root.to_owned(), Some(fault)));
    }
    found
}

/// Refuses two inputs with one output, and an output that is another input.
fn check_clashes(tasks: &[Task]) -> Result<(), Failure> {
    let mut folders = HashMap::new();
    let mut identify = |path: &Path| {
        let path = follow_links(path);
        let folder = folders.entry(folder_of(&path).to_owned()).or_insert_with_key(|folder| {
            fs::canonicalize(folder).unwrap_or_else(|_| folder.clone())
        });
        folder.join(path.file_name().unwrap_or_default())
    };
    let mut writers = HashMap::new();
    for (index, task) in tasks.iter().enumerate() {
        if let Destination::File { path, .. } = &task.destination
            && let Some(other) = writers.insert(identify(path), index)
        {
            let [first, second] = [&tasks[other], task].map(|task| input::name(&task.path));
            let path = terminal::path(path);
            return Err(Failure::Usage(format!(
                "{first} and {second} would both be written to {path}"
            )));
        }
    }
    for (index, task) in tasks.iter().enumerate() {
        if let Some(writer) = writers.get(&identify(&task.path)).filter(|writer| **writer != index)
        {
            let [writer, victim] = [&tasks[*writer], task].map(|task| input::name(&task.path));
            return Err(Failure::Usage(format!(
                "the result of {writer} would replace the input {victim}"
            )));
        }
    }
    Ok(())
}
