//! `spvgen.h`, from the crate's source.

use crate::read;
use cbindgen::{Config, DocumentationStyle, Language, RenameRule, Style};

/// The source files, in the header's order. The first line of each is its heading there.
const PARTS: &str = "status memory pointers handle argument module binary target verify navigate \
    inspect annotate edit restructure types constants variables functions builder instructions \
    control_flow pipeline link reflect reflect_pipeline";

/// The types whose C name is not their Rust name in snake case.
const NAMES: &[(&str, &str)] = &[
    ("Handle", "inst"),
    ("Argument", "arg"),
    ("ArgumentKind", "arg_kind"),
    ("PlaceKind", "place"),
    ("ModuleObject", "module"),
    ("BuilderObject", "builder"),
    ("PipelineObject", "pipeline"),
    ("LibraryObject", "library"),
    ("ImporterObject", "importer"),
];

/// The same for arrays, which are otherwise named as the plural of their items.
const ARRAYS: &[(&str, &str)] = &[("u32", "words"), ("u64", "lengths"), ("c_char", "string")];

const HEADING: &str = "HEADING ";

/// Spells out an alias for a pointer, which cbindgen would give a typedef for each use.
fn expand(source: &str, alias: &str, pointer: &str) -> String {
    let mut pieces = source.split(alias);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, rest| {
        let nested = rest.split('>').next().unwrap().matches('<').count();
        let (end, _) = rest.match_indices('>').nth(nested).unwrap();
        format!("{text}: {pointer}{}{}", &rest[..end], &rest[end + 1..])
    })
}

/// A file's items, with its heading in the comment of its first exported function.
fn part(name: &str) -> String {
    let source = read(&format!("src/{name}.rs"));
    let (heading, items) = source.strip_prefix("//! ").unwrap().split_once('\n').unwrap();
    let mut items = items.to_owned();
    if let Some(export) = items.find("#[unsafe(no_mangle)]") {
        let comment = items[..export].rfind("\n\n").unwrap() + 2;
        items.insert_str(comment, &format!("/// {HEADING}{heading}\n"));
    }
    expand(&expand(&items, ": Out<", "*mut "), ": New<", "*mut *mut ")
}

fn declared<'s>(source: &'s str, keyword: &'s str) -> impl Iterator<Item = &'s str> {
    let names = source.lines().filter_map(move |line| line.strip_prefix(keyword));
    names.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

fn config(source: &str) -> Config {
    let mut config = Config {
        language: Language::C,
        style: Style::Both,
        no_includes: true,
        usize_is_size_t: true,
        documentation_style: DocumentationStyle::Cxx,
        tab_width: 4,
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::ScreamingSnakeCase;
    config.export.include = declared(source, "pub enum ").map(String::from).collect();
    let types = ["pub struct ", "pub enum ", "pub type "].map(|own| declared(source, own));
    for name in types.into_iter().flatten() {
        let special = NAMES.iter().find(|(own, _)| *own == name);
        let own =
            special.map_or_else(|| crate::model::snake_case(name), |(_, own)| own.to_string());
        config.export.rename.insert(format!("Array_{name}"), format!("spvgen_{own}s"));
        config.export.rename.insert(name.into(), format!("spvgen_{own}"));
    }
    for (item, name) in ARRAYS {
        config.export.rename.insert(format!("Array_{item}"), format!("spvgen_{name}"));
    }
    for name in declared(source, "pub const ").filter(|name| *name != "fn") {
        config.export.rename.insert(name.into(), format!("SPVGEN_{name}"));
    }
    config
}

/// Gives enumerators the library's prefix and headings a line of their own, and drops the tags that
/// the typedefs make needless.
fn polish(declarations: &str) -> String {
    let (mut out, mut is_in_enum) = (String::new(), false);
    for line in declarations.lines() {
        is_in_enum &= !line.starts_with('}');
        out += &match line.strip_prefix(&format!("/// {HEADING}")) {
            Some(heading) => format!("// ======== {heading} ========\n"),
            None if is_in_enum && !line.contains("///") => format!("    SPVGEN_{}", line.trim()),
            None if line.starts_with("typedef")
                || line.contains("const struct spvgen_block_member") =>
            {
                line.into()
            }
            None => line.replace("struct spvgen_", "spvgen_").replace("4294967295", "UINT32_MAX"),
        };
        out.push('\n');
        is_in_enum |= line.starts_with("typedef enum");
    }
    out
}

pub fn header() -> String {
    let source: String = PARTS.split_whitespace().map(part).collect();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lib.rs");
    std::fs::write(&file, &source).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config(&source)).with_src(file).generate();
    let mut declarations = Vec::new();
    bindings.unwrap().write(&mut declarations);
    let declarations = polish(std::str::from_utf8(&declarations).unwrap().trim());
    read("tests/headers/spvgen.h.in").replace("@DECLARATIONS@\n", &declarations)
}
