//! `--legalize-hlsl` beside `spirv-opt`'s, on what HLSL front ends emit.
//!
//! glslang compiles `shaders` and `refused`. It has no `NonUniformResourceIndex` or ordered views,
//! and cannot pass a buffer's counter, so those are in `dxc`, which imitates DXC's output. Where the
//! peer gives no result to compare with, `references` has the same shader in a form that is valid.

use spvgen::Module;
use spvgen::opt::Recipe;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fmt, fs};
use testkit::stage::Stage;
use testkit::vulkan::Output;
use testkit::{Outcome, Rng, for_each, for_each_except};

const ENV: &str = "vulkan1.1";
const USUAL: &[&str] = &["--legalize-hlsl"];
/// These small shaders then go the way of one that is too large to inline whole.
const WITHOUT_BUDGET: &[&str] = &["--legalize-hlsl", "--inline-budget=0"];

struct Shader {
    name: String,
    source: String,
    has_debug_info: bool,
}

impl fmt::Display for Shader {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.name, if self.has_debug_info { " -gVS" } else { "" })
    }
}

impl Shader {
    /// Each HLSL file is there twice: without and with debug information.
    fn all_in(folder: &str) -> Vec<Shader> {
        let files = fs::read_dir(testkit::path("tests/hlsl").join(folder)).unwrap();
        let mut paths: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
        paths.sort();
        let read = |path: &Path, has_debug_info| Shader {
            name: format!("{folder}/{}", path.file_name().unwrap().display()),
            source: fs::read_to_string(path).unwrap(),
            has_debug_info,
        };
        let both = paths.iter().flat_map(|path| [read(path, false), read(path, true)]);
        both.filter(|shader| shader.stage().is_some() || !shader.has_debug_info).collect()
    }

    /// `None` for assembly.
    fn stage(&self) -> Option<&str> {
        self.name.strip_suffix(".hlsl")?.rsplit('.').next()
    }

    fn compile(&self) -> Result<Vec<u32>, String> {
        let Some(stage) = self.stage() else { return testkit::assemble(&self.source, ENV) };
        let mut flags = vec!["-D", "-Od", "--target-env", ENV, "-e", "main"];
        flags.extend(["--auto-map-bindings", "--auto-map-locations"]);
        flags.extend(self.has_debug_info.then_some("-gVS"));
        testkit::glslang(&self.source, stage, &flags)
    }

    /// What follows `// KEY: ` in the source.
    fn note(&self, key: &str) -> &str {
        let start = format!("// {key}: ");
        let note = self.source.lines().find_map(|line| line.strip_prefix(&start));
        note.unwrap_or_else(|| panic!("it has no line that starts with {start}"))
    }
}

fn legalised(words: &[u32], flags: &[&str]) -> spvgen::Result<Vec<u32>> {
    let mut module = Module::from_words(words)?;
    Recipe::parse(flags)?.run(&mut module)?;
    module.to_words()
}

fn validate(words: &[u32]) -> Result<(), String> {
    testkit::tools::validate_with(words, ENV, false)
}

/// `None` if the peer fails, or its result is invalid.
fn legalised_by_peer(words: &[u32]) -> Option<Vec<u32>> {
    let result = testkit::opt(words, &["--skip-validation", "--legalize-hlsl"]);
    result.ok().filter(|words| validate(words).is_ok())
}

fn instructions(words: &[u32]) -> usize {
    let next = |at: &usize| Some(at + (words[*at] >> 16) as usize).filter(|at| *at < words.len());
    std::iter::successors(Some(5), next).count()
}

fn shaders() -> &'static [Shader] {
    static ALL: LazyLock<Vec<Shader>> =
        LazyLock::new(|| ["shaders", "dxc"].into_iter().flat_map(Shader::all_in).collect());
    &ALL
}

#[derive(Default)]
struct Totals {
    inputs: AtomicUsize,
    invalid_before: AtomicUsize,
    valid_after: AtomicUsize,
    valid_after_peer: AtomicUsize,
    /// Instructions, where both results are valid.
    size: AtomicUsize,
    peer_size: AtomicUsize,
}

#[test]
#[ignore = "needs the reference tools"]
fn results_are_valid_and_no_larger_than_the_peers() {
    let [plain, debug, assembly] = [(); 3].map(|()| Totals::default());
    for_each(shaders(), |shader| {
        let hlsl = if shader.has_debug_info { &debug } else { &plain };
        let totals = if shader.stage().is_some() { hlsl } else { &assembly };
        let input = shader.compile()?;
        let theirs = legalised_by_peer(&input);
        totals.inputs.fetch_add(1, Relaxed);
        totals.invalid_before.fetch_add(validate(&input).is_err().into(), Relaxed);
        totals.valid_after_peer.fetch_add(theirs.is_some().into(), Relaxed);
        let ours = legalised(&input, USUAL)?;
        validate(&ours)?;
        totals.valid_after.fetch_add(1, Relaxed);
        if let Some(theirs) = theirs {
            totals.size.fetch_add(instructions(&ours), Relaxed);
            totals.peer_size.fetch_add(instructions(&theirs), Relaxed);
        }
        Ok(())
    });
    for (kind, totals) in [("HLSL", plain), ("HLSL with -gVS", debug), ("DXC's forms", assembly)] {
        let Totals { inputs, invalid_before, valid_after, valid_after_peer, .. } = &totals;
        let (size, peer_size) = (totals.size.load(Relaxed), totals.peer_size.load(Relaxed));
        println!(
            "{kind}: {inputs:?} inputs, {invalid_before:?} invalid before, {valid_after:?} valid \
             after, {valid_after_peer:?} after the peer; {size} instructions to its {peer_size} ({:.3})",
            size as f64 / peer_size as f64
        );
        assert!(2 * invalid_before.load(Relaxed) > inputs.load(Relaxed), "{kind}: most are valid");
        assert!(0 < size && size <= peer_size, "{kind}: the results are larger than the peer's");
    }
}

#[test]
#[ignore = "needs the reference tools"]
fn results_are_valid_without_a_budget_for_inlining() {
    for_each(shaders(), |shader| Ok(validate(&legalised(&shader.compile()?, WITHOUT_BUDGET)?)?));
}

/// Tries several sets of data, since some leave every triangle outside the target.
fn first_telling_run(shader: &Shader, words: &[u32]) -> Outcome<(Stage, Output)> {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(testkit::hash((&shader.name, seed)));
        let stage = Stage::new(words, &mut rng)?.ok_or("the runner lacks its stage")?;
        let output = stage.run(words).map_err(|fault| format!("the reference: {fault}"))?;
        if output.0.values().flatten().any(|byte| *byte != 0) {
            return Ok((stage, output));
        }
    }
    Err("it leaves nothing but zeros".into())
}

/// A module that does what the shader must. The peer legalises less with debug information.
fn reference(shader: &Shader) -> Outcome<Vec<u32>> {
    let name = shader.name.clone();
    let written = testkit::path("tests/hlsl/references").join(name.rsplit('/').next().unwrap());
    if written.exists() {
        let source = fs::read_to_string(written)?;
        let words = Shader { name, source, has_debug_info: false }.compile()?;
        return Ok(validate(&words).map(|()| words)?);
    }
    let input = Shader { name, source: shader.source.clone(), has_debug_info: false }.compile()?;
    let after_more_rounds = || {
        let round = ["--ssa-rewrite", "--loop-unroll", "--legalize-hlsl"];
        let flags = [&["--skip-validation", "--legalize-hlsl"][..], &round, &round].concat();
        let words = testkit::opt(&input, &flags).ok()?;
        // Lavapipe can compute a texel offset, so a loop that stays is no obstacle.
        let is_runnable = |error: String| error.contains("VUID-RuntimeSpirv-Offset-10213");
        validate(&words).err().is_none_or(is_runnable).then_some(words)
    };
    let words = legalised_by_peer(&input).or_else(after_more_rounds);
    Ok(words.ok_or("the peer gives nothing to compare with")?)
}

#[test]
#[ignore = "needs the reference tools"]
fn results_do_what_the_peers_do() {
    let compared = AtomicUsize::new(0);
    for_each_except("hlsl_execution", shaders(), |shader| {
        let (stage, expected) = first_telling_run(shader, &reference(shader)?)?;
        let input = shader.compile()?;
        for flags in [USUAL, WITHOUT_BUDGET] {
            let ours = legalised(&input, flags).map_err(|error| error.to_string());
            let verdict = ours.and_then(|ours| stage.compare(&expected, &stage.run(&ours)?));
            verdict.map_err(|fault| format!("{flags:?}: {fault}"))?;
        }
        compared.fetch_add(1, Relaxed);
        Ok(())
    });
    println!("{compared:?} of {} give the same results as their reference", shaders().len());
    assert!(compared.into_inner() > 0);
}

#[test]
#[ignore = "needs the reference tools"]
fn a_choice_at_run_time_is_refused_by_name_and_line() {
    for_each(&Shader::all_in("refused"), |shader| {
        let error =
            legalised(&shader.compile()?, USUAL).err().ok_or("it is not refused")?.to_string();
        let names = shader.note("names").split(' ').map(|name| format!("\"{name}\""));
        let line = shader.has_debug_info.then(|| format!(":{}:", shader.note("line")));
        match names.chain(line).find(|part| !error.contains(part)) {
            Some(part) => Err(format!("the error lacks {part}: {error}").into()),
            None => Ok(()),
        }
    });
}
