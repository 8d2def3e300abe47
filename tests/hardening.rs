//! Damaged and extreme modules give a result or a clear error, everywhere.

use spvgen::link::{Library, Linker};
use spvgen::opt::{self, Goal, Options};
use spvgen::{Module, Result, Target, text};
use testkit::damage::damage;
use testkit::{Entry, corpus, for_each, shapes};

/// A module with one to three faults.
fn damaged(entry: &Entry, round: u64) -> Vec<u32> {
    let (mut words, mut rng) = (entry.words.clone(), entry.rng(round));
    (0..=round % 3).for_each(|_| damage(&mut words, &mut rng));
    words
}

fn small_modules() -> impl Iterator<Item = &'static Entry> + Clone {
    corpus::all().filter(|entry| entry.words.len() < 4000).chain(corpus::cases())
}

/// Every whole-module job of the library. Only a panic is a failure.
fn run_every_job(words: &[u32], intact: &Module) {
    let _ = text::disassemble(words).and_then(|text| text::assemble(&text));
    let Ok(module) = Module::from_words(words) else { return };
    let _ = (module.verify(), module.reflect(), module.requirements());
    let edits: [fn(&mut Module) -> Result<()>; 5] = [
        Module::assign_ids,
        |module| module.finalize().and_then(|()| module.trim_requirements().map(drop)),
        |module| module.retarget(Target::VULKAN_1_3),
        |module| module.retarget(Target::VULKAN_1_0),
        |module| opt::optimize(module, &Options::new().goal(Goal::Size)),
    ];
    for edit in edits {
        let mut module = module.clone();
        let _ = edit(&mut module).and_then(|()| module.to_words());
    }
    let linker = Linker::new().module("damaged", &module).module("intact", intact);
    let _ = linker.allow_partial_linkage(true).link().and_then(|linked| linked.to_words());
    for entry in module.entry_points().take(2) {
        let _ = module.extract_entry_point(entry.inst()).and_then(|alone| alone.to_words());
    }
    let _ = Library::new(module).functions().count();
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn library_calls_survive_damaged_modules() {
    let intact = Module::from_words(&corpus::case("library_for_import").words).unwrap();
    let readable = std::sync::atomic::AtomicUsize::new(0);
    for_each(small_modules(), |entry| {
        for words in testkit::programs::seeds(4).map(|round| damaged(entry, round)) {
            run_every_job(&words, &intact);
            readable.fetch_add(
                Module::from_words(&words).is_ok().into(),
                std::sync::atomic::Ordering::Relaxed,
            );
        }
        Ok(())
    });
    assert!(
        readable.into_inner() > small_modules().count(),
        "too little damage gets past the reader"
    );
}

#[test]
fn deep_nesting_fits_a_small_stack() {
    let deep = ["nested types", "nested selections", "chain of calls"];
    for shape in shapes::ALL.iter().filter(|shape| deep.contains(&shape.name)) {
        let words = shape.words(shape.size.min(5000));
        let work = move || {
            run_every_job(&words, &Module::default());
            let module = Module::from_words(&words).unwrap();
            module.types().last().unwrap().is_equivalent(module.clone().types().last().unwrap())
        };
        // An eighth of the usual 2 MiB, because frames are smaller in optimised builds.
        assert!(
            std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap()
        );
    }
}

#[cfg(all(unix, feature = "cli"))]
#[test]
#[ignore = "needs the corpus and the reference tools"]
fn subcommands_survive_damaged_modules_within_their_limits() {
    use std::process::Command;

    // Each subcommand with the extension of its output, if it writes files.
    const COMMANDS: &[(&str, Option<&str>)] = &[
        ("roundtrip --assign-ids", Some("spv")),
        ("dis", Some("spvasm")),
        ("finalize --trim --retarget --target-env vulkan1.3", Some("spv")),
        ("dis --comment --nested-indent --reorder-blocks --handle-unknown-opcodes", Some("spvasm")),
        ("opt -Os", Some("spv")),
        ("opt --legalize-hlsl --canonicalize-ids", Some("spv")),
        (
            "opt --graphics-robust-access --loop-invariant-code-motion --reduce-load-size",
            Some("spv"),
        ),
        ("opt --relax-float-ops --convert-relaxed-to-half --upgrade-memory-model", Some("spv")),
        ("opt --flatten-decorations --descriptor-scalar-replacement --wrap-opkill", Some("spv")),
        ("cfg", Some("dot")),
        ("cfg --data-flow", Some("dot")),
        ("cfg --dominators", Some("dot")),
        ("cfg --calls", Some("dot")),
        ("requirements --json", None),
        ("verify", None),
        ("reflect", None),
    ];
    let entries: Vec<&Entry> = small_modules().collect();
    for_each(0..entries.len().div_ceil(25), |batch| {
        let folder = tempfile::tempdir()?;
        let run_program = |program: &str, arguments: &str| -> testkit::Outcome<String> {
            // Five seconds of processor time and 1 GiB, for the whole batch.
            let script = format!("ulimit -t 5; ulimit -v 1048576; exec \"$0\" {arguments}");
            let output =
                Command::new("sh").args(["-c", &script, program]).current_dir(&folder).output()?;
            let messages = String::from_utf8_lossy(&output.stderr).into_owned();
            assert!(
                matches!(output.status.code(), Some(0 | 1)) && !messages.contains("panicked"),
                "{program} {arguments}: {messages}"
            );
            Ok(messages)
        };
        let spvgen = env!("CARGO_BIN_EXE_spvgen");
        let run = |arguments: &str| run_program(spvgen, &format!("{arguments} -j 1"));
        assert_eq!(run_program(spvgen, "install-links links")?, "");
        std::fs::create_dir(folder.path().join("in"))?;
        let modules = entries
            .iter()
            .skip(25 * batch)
            .take(25)
            .flat_map(|entry| [10, 11].map(|round| damaged(entry, round)));
        let mut names = Vec::new();
        for (i, words) in modules.enumerate() {
            std::fs::write(folder.path().join(format!("in/m{i}.spv")), testkit::to_bytes(&words))?;
            names.push(format!("m{i}"));
        }
        for (i, (arguments, extension)) in COMMANDS.iter().enumerate() {
            let Some(extension) = extension else {
                run(&format!("{arguments} in"))?;
                continue;
            };
            let messages = run(&format!("{arguments} in --out-dir out{i}"))?;
            for name in &names {
                let is_refused = messages
                    .lines()
                    .any(|line| line.contains(&format!("{name}.spv")) && !line.contains("warning"));
                let is_written = folder.path().join(format!("out{i}/{name}.{extension}")).exists();
                assert!(is_refused != is_written, "{arguments}: {name}: {messages}");
            }
        }
        for pair in names.chunks(2).take(10) {
            let messages = run(&format!(
                "link --allow-partial-linkage in/{}.spv in/{}.spv -o {0}.linked",
                pair[0], pair[1]
            ))?;
            assert!(
                messages.is_empty() == folder.path().join(format!("{}.linked", pair[0])).exists(),
                "link: {messages}"
            );
            let [one, other] = [0, 1].map(|at| format!("in/{}.spv", pair[at]));
            run(&format!("diff {one} {other}"))?;
            run(&format!("pipeline {one}"))?;
            run(&format!("pipeline {one} {other} -O --out-dir stages"))?;
            for (peer, rest) in [
                ("opt", "-O -o out.spv"),
                ("val", ""),
                ("dis", ""),
                ("as", "-o out.spv"),
                ("cfg", ""),
                ("link", &other),
                ("diff", &other),
            ] {
                run_program(&format!("links/spirv-{peer}"), &format!("{one} {rest}"))?;
            }
        }
        Ok(())
    });
}
