//! The reference tools under `SPVGEN_TOOLS`. A missing tool panics; a tool's refusal is an `Err`.
//! Environments are named as on their command lines: `spv1.3`, `vulkan1.2`, `opencl1.2`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::{env, thread};

use super::native::{self, Request, Server};
use super::{hash, to_bytes, to_words};

/// A file or folder under `SPVGEN_TOOLS`.
pub fn find(relative: &str) -> PathBuf {
    let root = env::var_os("SPVGEN_TOOLS")
        .expect("SPVGEN_TOOLS must name the folder that .ci/install-tools fills");
    let path = std::path::absolute(root).unwrap().join(relative);
    assert!(path.exists(), "{} is missing: run .ci/install-tools", path.display());
    path
}

/// Where answers of the tools are kept. It goes when they are reinstalled.
pub fn cache() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = find("spirv-tools").join("spvgen-cache");
        fs::create_dir_all(&folder).unwrap();
        folder
    });
    &FOLDER
}

/// The bytes that `compute` gave for this key, in this run or an earlier one. Errors are not kept.
pub fn cached(
    key: impl std::hash::Hash,
    compute: impl FnOnce() -> Result<Vec<u8>, String>,
) -> Result<Vec<u8>, String> {
    let path = cache().join(format!("{:016x}", hash(key)));
    fs::read(&path).or_else(|_| {
        let bytes = compute()?;
        let mut file = tempfile::NamedTempFile::new_in(cache()).unwrap();
        file.write_all(&bytes).unwrap();
        file.persist(path).unwrap();
        Ok(bytes)
    })
}

/// A command for `spirv-val`, `spirv-opt`, `glslang` or one of their kin.
pub fn command(name: &str) -> Command {
    Command::new(find(&format!("spirv-tools/bin/{name}")))
}

/// Feeds `input` to a command. Returns its output, or all that it said if it failed.
pub fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|e| panic!("cannot start {command:?}: {e}"));
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = [output.stderr, output.stdout].concat();
    Err(format!("{} ({})", String::from_utf8_lossy(&said).trim_end(), output.status))
}

/// `spirv-val --scalar-block-layout --target-env ENV`. Successes are remembered between runs.
pub fn validate(words: &[u32], env: &str) -> Result<(), String> {
    validate_with(words, env, true)
}

/// [`validate`], with or without `--scalar-block-layout`.
pub fn validate_with(words: &[u32], env: &str, is_scalar: bool) -> Result<(), String> {
    static PROGRAM: LazyLock<PathBuf> =
        LazyLock::new(|| native::build("testkit/c/validator.c", &["SPIRV-Tools"]));
    static ACCEPTED: LazyLock<Mutex<Accepted>> = LazyLock::new(|| Mutex::new(Accepted::load()));
    thread_local! {
        static SERVER: RefCell<Server> = RefCell::new(Server::new(Command::new(&*PROGRAM)));
    }

    let key = hash((words, env, is_scalar, include_str!("../c/validator.c"))).to_le_bytes();
    if ACCEPTED.lock().unwrap().keys.contains(&key) {
        return Ok(());
    }
    let mut request = Request::default();
    request.string(env).words([is_scalar.into()]).blob(&to_bytes(words));
    let reply = SERVER.with_borrow_mut(|server| server.ask(&request));
    if let Some(message) = reply.map_err(|end| format!("spirv-val died: {end}"))?.first() {
        return Err(format!("spirv-val ({env}): {}", String::from_utf8_lossy(message).trim_end()));
    }
    let mut accepted = ACCEPTED.lock().unwrap();
    accepted.keys.insert(key);
    accepted.file.write_all(&key).unwrap();
    Ok(())
}

/// The hashes of what the validator has accepted, in a file that processes only append to.
struct Accepted {
    keys: HashSet<[u8; 8]>,
    file: File,
}

impl Accepted {
    fn load() -> Self {
        let path = cache().join("accepted");
        let mut file = File::options().read(true).append(true).create(true).open(path).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        Accepted { keys: bytes.as_chunks().0.iter().copied().collect(), file }
    }
}

/// `spirv-as --target-env ENV`.
pub fn assemble(text: &str, env: &str) -> Result<Vec<u32>, String> {
    assemble_with(text, &["--target-env", env])
}

/// `spirv-as FLAGS`.
pub fn assemble_with(text: &str, flags: &[&str]) -> Result<Vec<u32>, String> {
    let binary = run(command("spirv-as").args(flags).args(["-", "-o", "-"]), text.as_bytes())?;
    Ok(to_words(&binary))
}

/// `spirv-dis FLAGS`.
pub fn disassemble(words: &[u32], flags: &[&str]) -> Result<String, String> {
    let text = run(command("spirv-dis").args(flags).arg("-"), &to_bytes(words))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// `spirv-opt --scalar-block-layout FLAGS`.
pub fn opt(words: &[u32], flags: &[&str]) -> Result<Vec<u32>, String> {
    let mut opt = command("spirv-opt");
    opt.arg("--scalar-block-layout").args(flags).args(["-", "-o", "-"]);
    Ok(to_words(&run(&mut opt, &to_bytes(words))?))
}

/// `spirv-link FLAGS`.
pub fn link(modules: &[&[u32]], flags: &[&str]) -> Result<Vec<u32>, String> {
    let folder = tempfile::tempdir().unwrap();
    let mut link = command("spirv-link");
    link.current_dir(&folder).args(flags).args(["-o", "linked.spv"]);
    for (index, words) in modules.iter().enumerate() {
        let name = format!("{index}.spv");
        fs::write(folder.path().join(&name), to_bytes(words)).unwrap();
        link.arg(name);
    }
    run(&mut link, &[])?;
    Ok(to_words(&fs::read(folder.path().join("linked.spv")).unwrap()))
}

/// `glslang -V FLAGS` on the source of a stage (`comp`, `vert`, `geom`, `frag`…), which must not
/// include other files. Successes are remembered between runs.
pub fn glslang(source: &str, stage: &str, flags: &[&str]) -> Result<Vec<u32>, String> {
    let compile = || {
        let folder = tempfile::tempdir().unwrap();
        let name = format!("shader.{stage}");
        fs::write(folder.path().join(&name), source).unwrap();
        let mut glslang = command("glslang");
        run(glslang.current_dir(&folder).arg("-V").args(flags).args([&name, "-o", "a.spv"]), &[])?;
        Ok(fs::read(folder.path().join("a.spv")).unwrap())
    };
    cached(("glslang", source, stage, flags), compile).map(|binary| to_words(&binary))
}
