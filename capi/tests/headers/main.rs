//! The generated headers must match the Rust and the grammar. `SPVGEN_UPDATE=1` rewrites them.

mod c;
mod cpp;

// The generator of the Rust builder's methods, so that C++ gets the same ones.
#[allow(dead_code)]
#[path = "../../../grammar/generate/builder.rs"]
mod builder;
#[allow(dead_code)]
#[path = "../../../grammar/generate/model.rs"]
mod model;
#[allow(dead_code)]
#[path = "../../../src/grammar/schema.rs"]
mod schema;

use std::fs;

fn read(relative: &str) -> String {
    let text = fs::read_to_string(testkit::path("capi").join(relative));
    text.unwrap_or_else(|error| panic!("{relative}: {error}")).replace("\r\n", "\n")
}

fn check(name: &str, generated: &str) {
    let relative = format!("include/{name}");
    if std::env::var_os("SPVGEN_UPDATE").is_some() {
        fs::write(testkit::path("capi").join(&relative), generated).unwrap();
    }
    let advice = "SPVGEN_UPDATE=1 cargo test -p spvgen-capi --test headers";
    assert!(read(&relative) == generated, "{name} is out of date: run `{advice}`");
}

fn grammar() -> model::Grammar {
    model::Grammar::load(&testkit::path("grammar")).unwrap()
}

#[test]
fn the_c_header_matches_the_rust() {
    check("spvgen.h", &c::header());
}

#[test]
fn the_cpp_enumerations_match_the_grammar() {
    check("spvgen/enums.hpp", &cpp::enumerations(&grammar()));
}

#[test]
fn the_cpp_methods_match_the_grammar() {
    check("spvgen/opcodes.hpp", &cpp::methods(&grammar()));
}

/// The exported functions, from every source file.
fn exports() -> Vec<String> {
    let files = fs::read_dir(testkit::path("capi/src")).unwrap();
    let sources: String =
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let names = sources.split("extern \"C\" fn spvgen_").skip(1);
    let names: Vec<String> =
        names.map(|rest| format!("spvgen_{}", rest.split_once('(').unwrap().0)).collect();
    assert!(names.len() > 100);
    names
}

fn unmentioned(text: &str) -> Vec<String> {
    let words: std::collections::HashSet<&str> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    exports().into_iter().filter(|name| !words.contains(name.as_str())).collect()
}

fn folder_text(relative: &str) -> String {
    let files = fs::read_dir(testkit::path(relative)).unwrap().map(|file| file.unwrap().path());
    files.map(|file| fs::read_to_string(file).unwrap()).collect()
}

#[test]
fn every_function_is_declared_wrapped_and_tested() {
    assert_eq!(unmentioned(&read("include/spvgen.h")), [""; 0], "not in spvgen.h");
    assert_eq!(unmentioned(&folder_text("capi/include/spvgen")), [""; 0], "not in the C++ headers");
    assert_eq!(unmentioned(&folder_text("capi/tests/c")), [""; 0], "not in the C tests");
}
