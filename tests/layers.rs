//! Each layer of `src` uses only itself and the layers before it, by path or through a method.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const LAYERS: &[&[&str]] = &[
    &["spv", "grammar"],
    &["handle", "error"],
    &["binary", "text"],
    &["ir/storage"],
    &["ir/view"],
    &["ir/edit", "ir"],
    &["io"],
    &["semantics"],
    &["analysis"],
    &["edit"],
    &["build"],
    &["target"],
    &["validate"],
    &["link", "reflect", "diff"],
    &["pass"],
    &["rewrite"],
    &["api"],
];

/// These are written against the public API, re-exports included.
const USERS: &[&str] = &["lib", "main", "opt", "cli"];

/// Only these may give `Module` methods.
const EXTENDING: &[&str] = &["ir", "io", "build", "api"];

/// The types of `ir` to which later layers add methods.
const EXTENDED: &[&str] = &["Module", "View", "TypeView", "BlockView", "FunctionView", "Use"];

const EXCEPTIONS: &[(&str, &str)] = &[
    // Loading a grammar at run time can fail.
    ("grammar/load.rs", "error"),
    // An exported macro must use a public path.
    ("ir/storage/operand.rs", "ir"),
];

#[test]
fn layers_depend_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        File::new(&name, &fs::read_to_string(path).unwrap())
    };
    let files: Vec<File> = rust_files(&root).into_iter().map(read).collect();
    assert!(files.len() > 100);
    let faults = faults(&files);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_way_of_reaching_a_later_layer_is_found() {
    let count = |source| {
        let later = File::new("api/edit.rs", "impl Module { pub fn guard(&mut self) {} }");
        let own = File::new("edit/guard.rs", "pub fn guard(module: &mut Module) {}");
        faults(&[File::new("ir/view/inst.rs", source), later, own]).len()
    };
    assert_eq!(count("use crate::{spv::{Op, io}, ir::storage::Node}; // crate::pass"), 0);
    assert_eq!(count("use super::walk; mod inner { use super::super::build; }"), 0);
    assert_eq!(count("use crate::{spv::Op, pass::Pass, build};"), 2);
    assert_eq!(count("use crate::ir::{Place, edit::Gap}; use super::super::edit::Gap;"), 3);
    assert_eq!(count("fn f() { crate::Module::new(); super::super::super::io::read(); }"), 2);
    assert_eq!(count("fn f() { module.guard(); all.map(Module::guard); }"), 2);
    assert_eq!(count("fn f() { guard(); diamond.guard; }"), 0);
    assert_eq!(faults(&[File::new("misc.rs", "")]).len(), 1);
    assert_eq!(faults(&[File::new("edit/ssa.rs", "impl Module {}")]).len(), 1);
}

#[derive(Default)]
struct File {
    name: String,
    module: Vec<String>,
    /// The paths that it names within the crate, from the root.
    paths: Vec<Vec<String>>,
    calls: Vec<String>,
    /// Each method that it defines, and whether that is one of an `EXTENDED` type.
    methods: Vec<(String, bool)>,
    extends_module: bool,
}

fn faults(files: &[File]) -> Vec<String> {
    let layered = || files.iter().filter(|file| !USERS.contains(&file.module[0].as_str()));
    let mut faults = Vec::new();
    for file in layered() {
        let mut fault = |what: String| faults.push(format!("{} {what}", file.name));
        let Some(own) = rank(&file.module) else {
            fault("is in no layer".into());
            continue;
        };
        if file.extends_module && !EXTENDING.contains(&file.module[0].as_str()) {
            fault("gives `Module` methods".into());
        }
        // `operands!` is exported at the root, and `pub(in crate::ir)` names no item.
        for path in file.paths.iter().filter(|path| path[0] != "operands" && **path != ["ir"]) {
            let is_excused = EXCEPTIONS.contains(&(&file.name, &path[0]));
            if !is_excused && rank(path).is_none_or(|used| used > own) {
                fault(format!("names `{}`, of a later layer or of none", path.join("::")));
            }
        }
        if Some(own) < rank(&["ir".into(), "storage".into()]) {
            continue;
        }
        let (below, above): (Vec<_>, Vec<_>) =
            layered().partition(|f| rank(&f.module) <= Some(own));
        let known: HashSet<_> =
            below.iter().flat_map(|f| &f.methods).map(|(name, _)| name).collect();
        let added = above.iter().flat_map(|f| &f.methods).filter(|(_, is_added)| *is_added);
        let later: HashSet<_> = added.map(|(name, _)| name).collect();
        for call in file.calls.iter().filter(|call| later.contains(call) && !known.contains(call)) {
            fault(format!("calls `{call}`, a method of a later layer"));
        }
    }
    faults
}

fn rank(path: &[String]) -> Option<usize> {
    let of = |parts: &[String]| LAYERS.iter().position(|own| own.contains(&&*parts.join("/")));
    path.get(..2).and_then(of).or_else(|| of(&path[..1]))
}

impl File {
    fn new(name: &str, source: &str) -> File {
        let parts = name.trim_end_matches(".rs").split('/').filter(|part| *part != "mod");
        let module: Vec<String> = parts.map(String::from).collect();
        let mut file = File { name: name.into(), module: module.clone(), ..File::default() };
        file.scan(source.parse().unwrap(), &module, false);
        file
    }

    fn scan(&mut self, stream: TokenStream, module: &[String], is_extension: bool) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let words: Vec<String> = tokens.iter().map(word).collect();
        let word_at = |at: usize| words.get(at).map_or("", String::as_str);
        let mut item_start = 0;
        for (at, token) in tokens.iter().enumerate() {
            let before = |steps: usize| word_at(at.wrapping_sub(steps));
            match token {
                TokenTree::Group(group) => {
                    let head = &words[item_start..at];
                    let has = |wanted: &str| head.iter().any(|word| word == wanted);
                    let is_impl = has("impl") && !has("fn") && !has("for") && word_at(at) == "{";
                    self.extends_module |= is_impl && has("Module");
                    let takes_self =
                        group.stream().into_iter().take(4).any(|own| word(&own) == "self");
                    if let (Some(at), true) =
                        (head.iter().position(|word| word == "fn"), takes_self)
                    {
                        self.methods
                            .extend(head.get(at + 1).map(|name| (name.clone(), is_extension)));
                    }
                    let inner = (before(2) == "mod").then(|| before(1).to_owned());
                    let module: Vec<String> = module.iter().cloned().chain(inner).collect();
                    self.scan(
                        group.stream(),
                        &module,
                        is_impl && EXTENDED.iter().any(|ty| has(ty)),
                    );
                }
                _ if word_at(at + 1) == ":" && word_at(at + 2) == ":" && before(2) != ":" => {
                    match word_at(at) {
                        "crate" => self.note_path(&tokens[at + 3..], Vec::new()),
                        "super" => self.note_path(&tokens[at..], module.to_vec()),
                        ty if EXTENDED.contains(&ty) => self.calls.push(word_at(at + 3).into()),
                        _ => {}
                    }
                }
                _ if before(1) == "."
                    && before(2) != "."
                    && matches!(word_at(at + 1), "(" | ":") =>
                {
                    self.calls.push(word_at(at).into())
                }
                _ => {}
            }
            if matches!(word_at(at), ";" | "{") {
                item_start = at + 1;
            }
        }
    }

    /// Follows `tokens` from `path` for as long as they spell a path, or a list of them.
    fn note_path(&mut self, tokens: &[TokenTree], mut path: Vec<String>) {
        let Some(first) = tokens.first() else { return };
        if let TokenTree::Group(list) = first {
            let list: Vec<TokenTree> = list.stream().into_iter().collect();
            let paths = list.split(|token| word(token) == ",");
            return paths.for_each(|rest| self.note_path(rest, path.clone()));
        }
        match word(first) {
            step if step == "super" => drop(path.pop()),
            step => path.push(step),
        }
        match &tokens[1..] {
            [a, b, rest @ ..] if word(a) == ":" && word(b) == ":" => self.note_path(rest, path),
            _ => self.paths.push(path),
        }
    }
}

/// A group is spelt as its opening bracket.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{".into(),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => "[".into(),
        TokenTree::Group(_) => "(".into(),
        other => other.to_string(),
    }
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.to_owned()))
    }
}
