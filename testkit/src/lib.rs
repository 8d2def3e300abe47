//! What tests, benchmarks and fuzz targets share: the corpus, the peers, drivers and generators.
//! `docs/testing.md` describes the environment variables.

pub mod corpus;
pub mod damage;
pub mod edits;
mod exceptions;
pub mod flow;
pub mod gotos;
pub mod kernels;
pub mod links;
pub mod mutants;
pub mod named;
pub mod native;
pub mod opencl;
pub mod programs;
pub mod shapes;
pub mod sketch;
pub mod stage;
mod sweep;
pub mod tolerance;
pub mod tools;
pub mod trace;
pub mod uniformity;
pub mod vulkan;

pub use corpus::{Entry, Producer};
pub use exceptions::for_each_except;
pub use fastrand::Rng;
pub use sweep::{Outcome, for_each};
pub use tools::{assemble, disassemble, glslang, link, opt, validate};

/// The size of a slow test: all of it with `SPVGEN_THOROUGH`, and a tenth in a plain `cargo test`.
pub fn effort(full: usize) -> usize {
    if std::env::var_os("SPVGEN_THOROUGH").is_some() { full } else { full / 10 }
}

/// A file or folder of this repository.
pub fn path(relative: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

/// The words of a little-endian binary.
pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    let (words, rest) = bytes.as_chunks();
    assert!(rest.is_empty(), "{} bytes are not a whole number of words", bytes.len());
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The little-endian binary of some words.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// A hash for cache keys and seeds, the same in every run.
pub fn hash(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
