//! The `spvgen` command, run as a user runs it.

mod batches;
mod cfg;
mod diff;
mod linking;
mod manual;
#[cfg(target_os = "linux")]
mod outputs;
mod peers;
mod pipeline;
mod requirements;
mod roundtrip;
mod text;
mod verify;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A small module as `spvgen dis --no-header --no-indent` prints it.
const TEXT: &str = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n\
    %float = OpTypeFloat 32\n%float_1 = OpConstant %float 1\n";

fn binary(text: &str) -> Vec<u8> {
    testkit::to_bytes(&spvgen::text::assemble(text).unwrap())
}

/// A folder of its own in which to run the command.
struct Sandbox(tempfile::TempDir);

struct Run {
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: String,
}

impl Sandbox {
    /// It starts with `a.spv`, the binary of [`TEXT`].
    fn new() -> Sandbox {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        sandbox.write("a.spv", binary(TEXT));
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in a folder, sorted and joined by spaces.
    fn list(&self, folder: &str) -> String {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    }

    /// The arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spvgen"));
        command.current_dir(&self.0).args(arguments.split_terminator(' '));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, &[])
    }

    fn feed(&self, arguments: &str, input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Run {
        let stderr = String::from_utf8(output.stderr).unwrap();
        Run { status: output.status.code(), stdout: output.stdout, stderr }
    }
}

impl Run {
    /// What a run printed, which must have succeeded without a message.
    #[track_caller]
    fn ok(&self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) -> &Run {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{:?}: {}",
            self.status,
            self.stderr
        );
        self
    }
}

#[test]
fn the_version_names_the_grammar() {
    assert!(Sandbox::new().run("--version").ok().contains(spvgen::grammar::VERSION));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Sandbox::new().run(&format!("completions {shell}")).ok().contains("raw-id"));
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("", "Usage"),
        ("dis", "<IN>"),
        ("dis a.spv -j 0", "--jobs"),
        ("dis a.spv -o x --out-dir y", "cannot be used with"),
        ("dis a.spv a.spv -o x", "use --out-dir"),
        ("dis a.spv -o .", "use --out-dir"),
        ("dis - -", "only once"),
        ("dis - --out-dir y", "no name"),
        ("dis a.spv --grammar x.json", "then ="),
        ("as a.spvasm", "-o OUT"),
        ("as a.spvasm -o x --target-env vulkan9", "vulkan1.2"),
    ] {
        sandbox.run(arguments).fails(2, message);
    }
    assert_eq!(sandbox.list("."), "a.spv");
}
