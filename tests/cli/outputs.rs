//! Links, devices and terminals as outputs, and writes that go wrong.

use super::{Run, Sandbox, TEXT, binary};
use nix::sys::signal::{Signal, kill};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

/// A module whose text is far larger than a pipe's buffer.
fn large(instructions: usize) -> Vec<u8> {
    [binary(TEXT), 0x0001_0000u32.to_le_bytes().repeat(instructions)].concat()
}

#[test]
fn a_link_is_written_through_and_permissions_stay() {
    let sandbox = Sandbox::new();
    sandbox.write("real/old", "old");
    fs::set_permissions(sandbox.path("real/old"), fs::Permissions::from_mode(0o640)).unwrap();
    for (target, link) in [("real/old", "link"), ("real/new", "dangling")] {
        symlink(target, sandbox.path(link)).unwrap();
        sandbox.feed(&format!("as - -o {link}"), TEXT.as_bytes()).ok();
        assert!(sandbox.path(link).is_symlink());
        assert_eq!(sandbox.read(target), binary(TEXT));
    }
    let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("real/old"), mode("real/new")), (0o640, mode("a.spv")));
}

#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let sandbox = Sandbox::new();
    assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
    let child = sandbox.command("dis a.spv --no-header --no-indent -o pipe").spawn().unwrap();
    assert_eq!(sandbox.read("pipe"), TEXT.as_bytes());
    Run::from(child.wait_with_output().unwrap()).ok();
    assert!(!sandbox.path("pipe").is_file());
}

#[test]
fn a_named_descriptor_is_appended_to() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "first\n");
    let log = File::options().append(true).open(sandbox.path("log")).unwrap();
    let mut command = sandbox.command("dis a.spv --no-header --no-indent -o /dev/fd/1");
    Run::from(command.stdout(log).output().unwrap()).ok();
    assert_eq!(sandbox.read("log"), format!("first\n{TEXT}").as_bytes());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spv", large(100_000));
    let mut child = sandbox.command("dis a.spv").spawn().unwrap();
    drop(child.stdout.take());
    Run::from(child.wait_with_output().unwrap()).ok();
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spv", large(100_000));
    sandbox.write("out", "old");
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -f 8; exec \"$0\" dis a.spv -o out", env!("CARGO_BIN_EXE_spvgen")]);
    Run::from(shell.current_dir(sandbox.path(".")).output().unwrap()).fails(1, "cannot write out");
    assert_eq!((sandbox.read("out"), sandbox.list(".")), (b"old".into(), "a.spv out".into()));
}

#[test]
fn a_folder_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("dis a.spv -o absent/out").fails(1, "cannot write absent/out");
    sandbox.run("dis a.spv --out-dir a.spv/out").fails(1, "cannot write a.spv/out/a.spvasm");
    assert_eq!(sandbox.list("."), "a.spv");
}

#[test]
fn an_interrupt_leaves_whole_files_only() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spv", large(2_000_000));
    sandbox.write("out/a.spvasm", "old");
    // The second input never ends, so the command is still there to be interrupted.
    let mut child = sandbox.command("dis a.spv /dev/fd/0 --out-dir out -j 1").spawn().unwrap();
    let _stdin = child.stdin.take();
    let size = || fs::metadata(sandbox.path("out/a.spvasm")).unwrap().len();
    while sandbox.list("out") == "a.spvasm" && size() == 3 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGTERM as i32));
    assert_eq!(sandbox.list("out"), "a.spvasm");
    assert!(size() > 2_000_000 * "               OpNop\n".len() as u64);
}

/// What a command shows on a terminal of its own.
fn on_terminal(mut command: Command) -> String {
    let terminal = nix::pty::openpty(None, None).unwrap();
    command.env("TERM", "xterm").stdout(terminal.slave.try_clone().unwrap()).stderr(terminal.slave);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // A terminal reports its end as an error.
    _ = File::from(terminal.master).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn a_terminal_gets_colour_but_nothing_a_module_chose() {
    let sandbox = Sandbox::new();
    sandbox.write("b.spvasm", "OpSourceExtension \"\x1b[2J\"");
    let show = |arguments, no_color| {
        let mut command = sandbox.command(arguments);
        command.env("NO_COLOR", no_color);
        on_terminal(command)
    };
    assert!(show("dis b.spvasm", "").contains("\"\x1b[32m\\u{1b}[2J\x1b[0m\""));
    assert!(show("dis b.spvasm", "1").contains("\"\\u{1b}[2J\""));
    assert!(show("as b.spvasm -o -", "").contains("a binary is not written to a terminal"));
    assert!(show("dis a.spv b.spvasm --out-dir out", "").contains("/2 files"));
}

#[test]
fn a_dangling_link_in_a_folder_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.spv", binary(TEXT));
    symlink("gone.spv", sandbox.path("in/b.spv")).unwrap();
    symlink("gone.txt", sandbox.path("in/notes.txt")).unwrap();
    let run = sandbox.run("dis in --out-dir out");
    run.fails(1, "in/b.spv: cannot follow the link").fails(1, "1 of 2 files failed");
    assert_eq!(sandbox.list("out"), "a.spvasm");
}
