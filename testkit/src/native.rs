//! C helper programs: built on demand, and kept running as servers. `testkit/c/message.h` has the framing.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::{NamedTempFile, TempDir};

use super::{hash, tools};

/// Compiles a C file of this repository, unless the cache has it, and returns the program.
pub fn build(source: &str, libraries: &[&str]) -> PathBuf {
    let source = crate::path(source);
    let headers = fs::read_dir(crate::path("testkit/c")).unwrap();
    let inputs: BTreeSet<_> = headers
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "h"))
        .chain([source.clone()])
        .map(|path| fs::read(path).unwrap())
        .collect();
    let program = tools::cache().join(format!("program-{:016x}", hash((inputs, libraries))));
    if !program.exists() {
        let uses = |start| libraries.iter().any(|name| name.starts_with(start));
        let prefix = tools::find(if uses("OpenCL") { "pocl" } else { "spirv-tools" });
        let scratch = tempfile::tempdir_in(tools::cache()).unwrap();
        let built = scratch.path().join("program");
        let mut cc = Command::new("cc");
        cc.args(["-O1", "-Wall", "-Wextra", "-o"]).arg(&built).arg(&source);
        cc.arg("-I").arg(prefix.join("include"));
        // Only programs that use a tool's library may see its C++ runtime: lavapipe has its own.
        if uses("SPIRV") || uses("OpenCL") {
            let lib = prefix.join("lib");
            cc.arg("-L").arg(&lib).arg(format!("-Wl,-rpath,{}", lib.display()));
        }
        cc.args(libraries.iter().map(|name| format!("-l{name}")));
        if let Err(message) = tools::run(&mut cc, &[]) {
            panic!("cannot compile {} (run .ci/install-tools): {message}", source.display());
        }
        fs::rename(built, &program).unwrap();
    }
    program
}

/// A request being put together.
#[derive(Default)]
pub struct Request(Vec<u8>);

impl Request {
    pub fn words(&mut self, words: impl IntoIterator<Item = u32>) -> &mut Self {
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
        self
    }

    pub fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.words([bytes.len() as u32]);
        self.0.extend_from_slice(bytes);
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        self
    }

    pub fn append(&mut self, other: &Request) -> &mut Self {
        self.0.extend_from_slice(&other.0);
        self
    }

    pub fn string(&mut self, text: &str) -> &mut Self {
        self.blob(format!("{text}\0").as_bytes())
    }
}

/// A helper program that is started by the first request, and again after it has died.
pub struct Server {
    command: Command,
    running: Option<Process>,
    /// Last, so that it outlives the process.
    scratch: Option<TempDir>,
}

struct Process {
    child: Child,
    replies: BufReader<ChildStdout>,
    log: NamedTempFile,
}

impl Server {
    pub fn new(command: Command) -> Self {
        Server { command, running: None, scratch: None }
    }

    /// Gives the program a temporary folder of its own, named in this environment variable.
    pub fn with_scratch_folder(mut self, variable: &str) -> Self {
        self.command.env(variable, self.scratch.insert(tempfile::tempdir().unwrap()).path());
        self
    }

    /// The blobs of the reply, or how the program ended and what it said.
    pub fn ask(&mut self, request: &Request) -> Result<Vec<Vec<u8>>, String> {
        let process = self.running.get_or_insert_with(|| Process::start(&mut self.command));
        process.exchange(&request.0).map_err(|_| {
            let mut process = self.running.take().unwrap();
            let status = process.child.wait().unwrap();
            let log = fs::read(process.log.path()).unwrap();
            format!("{} ({status})", String::from_utf8_lossy(&log).trim_end())
        })
    }
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        let mut child = command.spawn().unwrap_or_else(|e| panic!("cannot start {command:?}: {e}"));
        Process { replies: BufReader::new(child.stdout.take().unwrap()), child, log }
    }

    fn exchange(&mut self, request: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        let requests = self.child.stdin.as_mut().unwrap();
        requests.write_all(&(request.len() as u32).to_le_bytes())?;
        requests.write_all(request)?;
        let mut blobs = Vec::new();
        loop {
            let mut size = [0; 4];
            self.replies.read_exact(&mut size)?;
            let size = u32::from_le_bytes(size);
            if size == u32::MAX {
                return Ok(blobs);
            }
            let mut blob = vec![0; size as usize];
            self.replies.read_exact(&mut blob)?;
            blobs.push(blob);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the program's input, which ends it.
        let _ = self.child.wait();
    }
}
