//! The public modules in `SPVGEN_CORPUS` and our own in `tests/cases`.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::{env, fmt, fs};

use super::{Rng, hash, to_bytes, to_words, tools};

/// The compiler that the generator word names. Modules kept as text are all `Other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Producer {
    Glslang,
    Dxc,
    Slang,
    RustGpu,
    Other,
}

/// One module.
pub struct Entry {
    /// The path inside the corpus, or `cases/FILE`.
    pub name: String,
    /// The file, which holds assembly unless `binary` is set.
    pub path: PathBuf,
    pub binary: bool,
    pub words: Vec<u32>,
    /// Major and minor.
    pub version: (u8, u8),
    /// Whether `spirv-val` accepts it.
    pub valid: bool,
    pub producer: Producer,
    /// Whether it declares the `Kernel` capability. Otherwise it is a shader.
    pub kernel: bool,
    env: OnceLock<String>,
}

/// The corpus, narrowed by `SPVGEN_SAMPLE`, then the cases; both narrowed by `SPVGEN_ONLY`.
pub fn all() -> impl Iterator<Item = &'static Entry> + Clone {
    static CORPUS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let step = env::var("SPVGEN_SAMPLE")
            .map_or(1, |step| step.parse().expect("SPVGEN_SAMPLE must be a number"));
        index().lines().skip(1).filter(|row| wanted(row)).step_by(step).map(load).collect()
    });
    CORPUS.iter().chain(cases().filter(|case| wanted(&case.name)))
}

/// Those of [`all`] that `spirv-val` accepts.
pub fn valid() -> impl Iterator<Item = &'static Entry> + Clone {
    all().filter(|entry| entry.valid)
}

/// The shaders of the speed targets: the binary modules of [`all`] outside `libclc`.
pub fn shaders() -> impl Iterator<Item = &'static Entry> + Clone {
    all().filter(|entry| entry.binary && !entry.name.starts_with("libclc/"))
}

/// The large kernel library, however the corpus is narrowed.
pub fn libclc() -> &'static Entry {
    static LIBCLC: LazyLock<Entry> = LazyLock::new(|| named("libclc/libclc64.spv"));
    &LIBCLC
}

/// The module with this path inside the corpus, however the corpus is narrowed.
pub fn named(name: &str) -> Entry {
    let row = index().lines().find(|row| row.split('\t').next() == Some(name));
    load(row.unwrap_or_else(|| panic!("the corpus has no {name}")))
}

/// Every module of `tests/cases`. These need the tools but not the corpus.
pub fn cases() -> impl Iterator<Item = &'static Entry> + Clone {
    static CASES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let folder = fs::read_dir(crate::path("tests/cases"));
        let mut paths: Vec<_> = folder.unwrap().map(|file| file.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|end| end == "spvasm"));
        paths.sort();
        paths.into_iter().map(load_case).collect()
    });
    CASES.iter()
}

/// The case with this file stem, such as `twin_types`.
pub fn case(stem: &str) -> &'static Entry {
    let found = cases().find(|case| case.path.file_stem().is_some_and(|own| own == stem));
    found.unwrap_or_else(|| panic!("there is no case {stem}"))
}

/// Two stages of one pipeline, in their order.
#[derive(Clone, Copy)]
pub struct Pair(pub [&'static Entry; 2]);

impl std::fmt::Display for Pair {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} + {}", self.0[0], self.0[1])
    }
}

/// The valid vertex and fragment shaders whose names differ only in the stage.
pub fn stage_pairs() -> impl Iterator<Item = Pair> {
    valid().filter(|vertex| vertex.name.contains(".vert")).filter_map(|vertex| {
        let name = vertex.name.replace(".vert", ".frag");
        Some(Pair([vertex, valid().find(|fragment| fragment.name == name)?]))
    })
}

/// The corpus folder.
pub fn root() -> PathBuf {
    env::var_os("SPVGEN_CORPUS").expect("SPVGEN_CORPUS must name the corpus folder").into()
}

impl Entry {
    /// The strictest environment that accepts the module: a case's own, else the earliest Vulkan
    /// that does, else the universal one of its version (which invalid modules get too).
    pub fn env(&self) -> &str {
        self.env.get_or_init(|| {
            let name = tools::cached(("env", &self.words), || Ok(self.find_env().into_bytes()));
            String::from_utf8(name.unwrap()).unwrap()
        })
    }

    /// Validates something made from this module, in [`Entry::env`].
    pub fn validate(&self, words: &[u32]) -> Result<(), String> {
        tools::validate(words, self.env())
    }

    /// A generator whose sequence depends only on the module's name and the seed.
    pub fn rng(&self, seed: u64) -> Rng {
        Rng::with_seed(hash((&self.name, seed)))
    }

    pub fn bytes(&self) -> Vec<u8> {
        to_bytes(&self.words)
    }

    fn find_env(&self) -> String {
        const VULKAN: [(&str, u8); 6] = [
            ("vulkan1.0", 0),
            ("vulkan1.1", 3),
            ("vulkan1.1spv1.4", 4),
            ("vulkan1.2", 5),
            ("vulkan1.3", 6),
            ("vulkan1.4", 6),
        ];
        let (major, minor) = self.version;
        VULKAN
            .iter()
            .filter(|&&(_, newest)| self.valid && !self.kernel && minor <= newest)
            .find(|(env, _)| tools::validate(&self.words, env).is_ok())
            .map_or_else(|| format!("spv{major}.{minor}"), |(env, _)| env.to_string())
    }

    fn new(name: String, path: PathBuf, binary: bool, valid: bool, words: Vec<u32>) -> Self {
        const OP_CAPABILITY: u32 = 2 << 16 | 17;
        const KERNEL: u32 = 6;
        let producer = match words[2] >> 16 {
            8 | 13 => Producer::Glslang,
            14 => Producer::Dxc,
            15 => Producer::RustGpu,
            40 => Producer::Slang,
            _ => Producer::Other,
        };
        let mut capabilities = words[5..].chunks(2).take_while(|inst| inst[0] == OP_CAPABILITY);
        let kernel = capabilities.any(|inst| inst[1] == KERNEL);
        let version = ((words[1] >> 16) as u8, (words[1] >> 8) as u8);
        Entry { name, path, binary, words, version, valid, producer, kernel, env: OnceLock::new() }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.name)
    }
}

fn wanted(name: &str) -> bool {
    env::var("SPVGEN_ONLY").ok().is_none_or(|part| name.contains(&part))
}

fn read(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

fn index() -> &'static str {
    static INDEX: LazyLock<String> =
        LazyLock::new(|| String::from_utf8(read(&root().join("index.tsv"))).unwrap());
    &INDEX
}

fn load(row: &str) -> Entry {
    let [name, form, version, validity] = row.split('\t').collect::<Vec<_>>()[..] else {
        panic!("index.tsv has a malformed row: {row}");
    };
    let path = root().join(name);
    let binary = form == "binary";
    let words =
        if binary { to_words(&read(&path)) } else { assemble(&path, &format!("spv{version}")) };
    Entry::new(name.to_owned(), path, binary, validity == "valid", words)
}

fn load_case(path: PathBuf) -> Entry {
    let name = format!("cases/{}", path.file_name().unwrap().display());
    let text = String::from_utf8(read(&path)).unwrap();
    let env = text.lines().next().and_then(|line| line.strip_prefix("; target-env: "));
    let env = env.unwrap_or_else(|| panic!("line 1 of {name} must name its environment"));
    let words = assemble(&path, env);
    Entry { env: env.to_owned().into(), ..Entry::new(name, path, false, true, words) }
}

fn assemble(path: &Path, env: &str) -> Vec<u32> {
    let text = read(path);
    let binary = tools::cached(("assemble", &text, env), || {
        tools::run(tools::command("spirv-as").args(["--target-env", env, "-", "-o", "-"]), &text)
    });
    to_words(&binary.unwrap_or_else(|error| panic!("cannot assemble {}: {error}", path.display())))
}
