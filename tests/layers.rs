//! Each layer of `src` uses only itself and the layers before it.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

const LAYERS: &[&[&str]] = &[
    &["spv", "grammar"],
    &["handle", "error"],
    &["binary", "text"],
    &["ir"],
    &["io"],
    &["semantics"],
    &["analysis"],
    &["requirements"],
    &["build"],
    &["transform"],
    &["verify", "reflect", "link"],
    &["pass"],
    &["opt"],
    &["cli"],
];

/// These are written against the public API, re-exports included.
const USERS: &[&str] = &["lib", "main", "opt", "cli"];

/// Exported macros can only be named at the root. They count as the layer that defines them.
const MACROS: &[(&str, &str)] = &[("operands", "ir")];

/// Loading a grammar at run time can fail.
const EXCEPTIONS: &[(&str, &str)] = &[("grammar/load.rs", "error")];

#[test]
fn layers_depend_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = rust_files(&root);
    assert!(!files.is_empty());
    let check = |file: &PathBuf| {
        faults(file.strip_prefix(&root).unwrap(), &fs::read_to_string(file).unwrap())
    };
    let faults: Vec<_> = files.iter().flat_map(check).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_way_of_naming_a_later_layer_is_found() {
    let count = |source| faults(Path::new("ir/edit.rs"), source).len();
    assert_eq!(count("use crate::{spv::{Op, io}, ir}; // crate::pass\npub(crate) fn f() {}"), 0);
    assert_eq!(count("use super::view; mod inner { use super::super::build; }"), 0);
    assert_eq!(count("use crate::{spv::Op, pass::Pass, build};"), 2);
    assert_eq!(count("fn f() { crate::Module::new(); super::super::io::read(); }"), 2);
    assert_eq!(faults(Path::new("misc.rs"), "").len(), 1);
}

fn faults(file: &Path, source: &str) -> Vec<String> {
    let module = file.with_extension("");
    let module: Vec<_> =
        module.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
    if USERS.contains(&module[0]) {
        return Vec::new();
    }
    let rank = |name: &str| {
        let name = MACROS.iter().find(|(own, _)| *own == name).map_or(name, |(_, layer)| layer);
        LAYERS.iter().position(|layer| layer.contains(&name))
    };
    let Some(own) = rank(module[0]) else {
        return vec![format!("{} is in no layer", file.display())];
    };
    let mut names = Vec::new();
    root_names(source.parse().unwrap(), module.len(), &mut names);
    names.retain(|name| !EXCEPTIONS.iter().any(|(at, used)| Path::new(at) == file && used == name));
    let fault = |name: &String| match rank(name) {
        Some(used) if used <= own => None,
        Some(_) => Some(format!("{} uses the later layer `{name}`", file.display())),
        None => Some(format!("{} must name the layer of `crate::{name}`", file.display())),
    };
    names.iter().filter_map(fault).collect()
}

/// Collects the names that paths take from the crate's root, in a module `depth` levels below it.
fn root_names(stream: TokenStream, depth: usize, names: &mut Vec<String>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    let is = |token: &TokenTree, word: &str| matches!(token, TokenTree::Ident(own) if own == word);
    let is_mark =
        |token: &TokenTree, mark| matches!(token, TokenTree::Punct(own) if own.as_char() == mark);
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let inline_module = at >= 2 && is(&tokens[at - 2], "mod");
            root_names(group.stream(), depth + usize::from(inline_module), names);
        }
        let steps_up = tokens[..=at].iter().rev().step_by(3).take_while(|step| is(step, "super"));
        let at_root = is(token, "crate") || steps_up.count() == depth;
        match &tokens[at + 1..] {
            [colon, _, TokenTree::Group(list), ..] if at_root && is_mark(colon, ':') => {
                let list: Vec<_> = list.stream().into_iter().collect();
                let paths = list.split(|token| is_mark(token, ','));
                names.extend(paths.filter_map(|path| Some(path.first()?.to_string())));
            }
            [colon, _, name, ..] if at_root && is_mark(colon, ':') => names.push(name.to_string()),
            _ => {}
        }
    }
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.to_owned()))
    }
}
