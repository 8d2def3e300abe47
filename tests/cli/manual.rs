//! The tables of the manual that come from the code. `SPVGEN_UPDATE=1` rewrites them.

use spvgen::opt::{self, Takes};

fn cell(text: &str) -> String {
    let word = |word: &str| match word.starts_with('-') {
        true => format!(
            "`{}`{}",
            word.trim_end_matches(','),
            if word.ends_with(',') { "," } else { "" }
        ),
        false => word.into(),
    };
    let text = match text
        .strip_prefix("--passes ")
        .map(|rest| rest.split_once(", ").unwrap_or((rest, "")))
    {
        Some((names, "")) => format!("`{}`", names.replace(',', "`, `")),
        Some((name, rest)) => format!("`{name}`, {rest}"),
        None => Vec::from_iter(text.split(' ').map(word)).join(" "),
    };
    text.replace('|', "\\|")
}

fn reference() -> String {
    let mut page = "# Flags and passes\n\nThese tables are made from the code. [The optimiser](passes.md) and \
        [Rewrites](rewrites.md) say where\neach pass stops.\n".to_owned();
    for group in opt::flags().chunk_by(|a, b| a.group() == b.group()) {
        page += &format!(
            "\n## {}\n\n| Flag | Meaning, or the pass that it runs |\n| --- | --- |\n",
            group[0].group()
        );
        for flag in group {
            let value = match flag.takes() {
                Takes::Value(form) if form.contains(' ') => format!(" \"{form}\""),
                Takes::Value(form) => format!(" {}", form.replace('|', "\\|")),
                Takes::Optional(form) => format!("[={form}]"),
                _ => String::new(),
            };
            page += &format!("| `{}{value}` | {} |\n", flag.name(), cell(&flag.summary()));
        }
    }
    page += "\n## Every pass\n\n| Pass | What it does |\n| --- | --- |\n";
    page.extend(
        opt::passes()
            .iter()
            .map(|pass| format!("| `{}` | {} |\n", pass.name(), cell(pass.summary()))),
    );
    page
}

#[test]
fn the_manual_has_every_flag_and_pass() {
    let (path, page) = (testkit::path("docs/flags.md"), reference());
    if std::env::var_os("SPVGEN_UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace('\r', "") == page,
        "run this with SPVGEN_UPDATE=1"
    );
    let described = ["passes.md", "rewrites.md", "hlsl.md"]
        .map(|name| std::fs::read_to_string(testkit::path("docs").join(name)).unwrap())
        .concat();
    for pass in opt::passes() {
        assert!(
            described.contains(&format!("`{}`", pass.name())),
            "{} is not described",
            pass.name()
        );
    }
}
