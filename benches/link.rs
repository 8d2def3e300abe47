//! Linking beside `spirv-link`, and how importing and linking grow with their input.

mod support;

use spvgen::Module;
use spvgen::link::Linker;
use std::fmt::Write;
use std::process::Command;
use support::{Report, Row, best_of, corpus, race, tools};
use testkit::to_bytes;

/// Two modules, of which one imports the other's `count` functions, each with a struct of its own.
fn pair(count: usize) -> [Module; 2] {
    ["Import", "Export"].map(|kind| {
        let (mut head, mut types, mut code) = (String::new(), String::new(), String::new());
        for i in 0..count {
            write!(head, "OpName %s{i} \"{kind}{i}\" ").unwrap();
            write!(types, "%s{i} = OpTypeStruct %float %t{i} = OpTypeFunction %s{i} %s{i} ")
                .unwrap();
            write!(code, "%f{i} = OpFunction %s{i} None %t{i} %x{i} = OpFunctionParameter %s{i} ")
                .unwrap();
            if kind == "Export" {
                write!(code, "%l{i} = OpLabel OpReturnValue %x{i} ").unwrap();
            }
            code += "OpFunctionEnd\n";
        }
        (0..count).for_each(|i| {
            writeln!(head, "OpDecorate %f{i} LinkageAttributes \"f{i}\" {kind}").unwrap()
        });
        Module::from_text(&format!("{head} %float = OpTypeFloat 32 {types} {code}")).unwrap()
    })
}

fn main() {
    let mut report = Report::new("link");
    let folder = tempfile::tempdir().unwrap();
    let kernel = spvgen::text::assemble(include_str!("../tests/link/kernel.spvasm")).unwrap();
    std::fs::write(folder.path().join("kernel.spv"), to_bytes(&kernel)).unwrap();
    let run = |command: &mut Command| {
        command.current_dir(&folder).args([
            "--allow-partial-linkage",
            "-o",
            "out.spv",
            "kernel.spv",
        ]);
        assert!(command.arg(&corpus::libclc().path).status().unwrap().success());
    };
    let times = race(
        5,
        || run(Command::new(env!("CARGO_BIN_EXE_spvgen")).arg("link")),
        || run(&mut tools::command("spirv-link")),
    );
    report.add(
        Row::speedup("Link a kernel and libclc, whole command", "spirv-link", times)
            .required(5.0)
            .headline(),
    );

    let [small, large] = [2_000, 20_000].map(pair).map(|[a, b]| {
        let link = || Linker::new().module("a", &a).module("b", &b).link().unwrap();
        best_of(5, link).as_secs_f64() * 1e3
    });
    report
        .add(Row::cost("Link 20,000 symbols", "2,000 symbols", "ms", large, small).required(20.0));
}
