//! Several files, and folders.

use super::{Sandbox, TEXT, binary};

#[test]
fn a_folder_keeps_its_paths_and_one_bad_file_stops_nothing() {
    let sandbox = Sandbox::new();
    for name in ["in/one.spv", "in/deep/two.frag.spv", "in/z.spv"] {
        sandbox.write(name, binary(TEXT));
    }
    sandbox.write("in/bad.spv", "nonsense");
    sandbox.write("in/notes.txt", "not a module");
    sandbox
        .run("dis in --out-dir text -j 2")
        .fails(1, "bad.spv: not a SPIR-V")
        .fails(1, "1 of 4 files");
    assert_eq!(sandbox.list("text"), "deep one.spvasm z.spvasm");
    sandbox.run("as text --out-dir back").ok();
    assert_eq!(sandbox.read("back/deep/two.frag.spv"), binary(TEXT));
}

#[test]
fn printed_results_keep_the_order_of_the_inputs() {
    let sandbox = Sandbox::new();
    let mut expected = String::new();
    for number in 10..50 {
        let text = "OpNop\n".repeat((50 - number) * 20);
        sandbox.write(&format!("in/{number}.spv"), binary(&text));
        expected += &format!("; File: in{}{number}.spv\n{text}", std::path::MAIN_SEPARATOR);
    }
    assert!(sandbox.run("dis in --no-header --no-indent -j 4").ok() == expected);
}

#[test]
fn two_inputs_with_one_output_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("other/a.spv", binary(TEXT));
    sandbox.run("dis a.spv other/a.spv --out-dir out").fails(2, "would both be written to out");
    assert_eq!(sandbox.list("."), "a.spv other");
}

#[test]
fn a_folder_without_modules_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/readme.txt", "");
    sandbox.run("dis empty").fails(1, "empty: the folder has no .spv files");
}

#[cfg(unix)]
#[test]
fn file_names_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("in/\x1b[2J\nOpKill.spv", "");
    let run = sandbox.run("dis in");
    assert_eq!(
        run.fails(1, "in/\\u{1b}[2J\\nOpKill.spv").stdout,
        b"; File: in/\\u{1b}[2J\\nOpKill.spv\n"
    );
    assert!(
        !sandbox
            .run("dis --\x1b]0;x\x07\u{9b}")
            .fails(2, "unexpected")
            .stderr
            .contains(['\x1b', '\u{9b}'])
    );
}
