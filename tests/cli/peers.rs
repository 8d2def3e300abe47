//! The tool called as each program of SPIRV-Tools.

use crate::{Run, Sandbox, TEXT, binary};
use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use testkit::links::Links;
use testkit::{sketch, to_words, tools};

fn links() -> Links {
    Links::of(env!("CARGO_BIN_EXE_spvgen"))
}

/// Standard input is `a.spv`.
fn call(sandbox: &Sandbox, mut command: Command, arguments: &str) -> Run {
    let input = Stdio::from(std::fs::File::open(sandbox.path("a.spv")).unwrap());
    command
        .current_dir(&sandbox.0)
        .args(arguments.split_terminator(' '))
        .stdin(input)
        .output()
        .unwrap()
        .into()
}

fn shader(env: &str, text: &str) -> Vec<u8> {
    let text = sketch::text(&format!("OpCapability Shader; OpMemoryModel Logical GLSL450; {text}"));
    let version = env.parse::<spvgen::Target>().unwrap().version();
    testkit::to_bytes(&spvgen::text::Assembler::new().version(version).assemble(text).unwrap())
}

fn block(class: &str, members: &str, offset: u32) -> String {
    format!(
        "OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0; OpMemberDecorate %s 1 Offset {offset}
        OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0; {members}; %p = OpTypePointer {class} %s; %v = OpVariable %p {class}"
    )
}

fn library(symbol: &str, pointee: &str, body: &str) -> String {
    format!(
        "OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpMemoryModel Physical64 OpenCL\n{symbol}
        %void = OpTypeVoid\n%data = {pointee}\n%p = OpTypePointer CrossWorkgroup %data\n%fn = OpTypeFunction %void %p
        %f = OpFunction %void None %fn\n%x = OpFunctionParameter %p\n{body}\nOpFunctionEnd"
    )
}

/// A module for each flag to matter on.
fn modules() -> Sandbox {
    let sandbox = Sandbox::new();
    let write = |name: &str, env: &str, text: &str| {
        sandbox.write(&format!("{name}.spv"), shader(env, text))
    };
    sandbox.write("a.spvasm", TEXT.replace("%float_1", "%9"));
    sandbox.write("real.spv", std::fs::read(testkit::path("examples/shader.spv")).unwrap());
    sandbox.write("unknown.spv", binary(&format!("{TEXT}OpUnknown(4000, 2) 7")));
    sandbox.write("flags.txt", "# A comment\n--strip-debug\t-O\n\n--compact-ids");
    write("loose", "spv1.0", &block("Uniform", "%s = OpTypeStruct %f32 %v2f32", 4));
    write("scalar", "spv1.0", &block("Uniform", "%s = OpTypeStruct %f32 %v4f32", 4));
    write(
        "strided",
        "spv1.0",
        &block(
            "Uniform",
            "OpDecorate %a ArrayStride 4; %a = OpTypeArray %f32 %c2; %s = OpTypeStruct %f32 %a",
            4,
        ),
    );
    write("shared", "spv1.4", "OpCapability WorkgroupMemoryExplicitLayoutKHR; OpExtension \"SPV_KHR_workgroup_memory_explicit_layout\"
        OpEntryPoint GLCompute %main \"main\" %v; OpExecutionMode %main LocalSize 1 1 1; OpDecorate %s Block; OpMemberDecorate %s 0 Offset 0
        OpMemberDecorate %s 1 Offset 4; %s = OpTypeStruct %f32 %v4f32; %p = OpTypePointer Workgroup %s; %v = OpVariable %p Workgroup");
    write(
        "held",
        "spv1.0",
        "%p = OpTypePointer Private %u32; %pp = OpTypePointer Function %p; %v = OpVariable %pp Function",
    );
    write(
        "twins",
        "spv1.0",
        "%a = OpTypeStruct %u32; %b = OpTypeStruct %u32; %p = OpTypePointer Function %a
        %v = OpVariable %p Function; %null = OpConstantNull %b; OpStore %v %null",
    );
    write("sized", "spv1.3", "OpExecutionModeId %main LocalSizeId %c1 %c1 %c1");
    write(
        "wide",
        "spv1.0",
        "OpCapability Int64; %null = OpConstantNull %u64; %r = OpBitCount %u32 %null",
    );
    write("offset", "spv1.0", "OpCapability ImageGatherExtended; OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0
        %t = OpTypeImage %f32 2D 0 0 0 1 Unknown; %p = OpTypePointer UniformConstant %t; %v = OpVariable %p UniformConstant
        %i = OpLoad %t %v; %r = OpImageFetch %v4f32 %i %xy Offset %xy");
    write("large", "spv1.0", "%in = OpTypeStruct %u32 %u32; %out = OpTypeStruct %in; %two = OpTypeFunction %void %u32 %u32
        %local = OpTypePointer Function %out; %global = OpTypePointer Private %out; %part = OpTypePointer Function %u32
        %g = OpVariable %global Private; %h = OpVariable %global Private; %v = OpVariable %local Function; %w = OpVariable %local Function
        %at = OpAccessChain %part %v %c0 %c1; OpSelectionMerge %end None; OpSwitch %n %end 1 %a 2 %a; %a = OpLabel
        OpSelectionMerge %join None; OpBranchConditional %true %b %join; %b = OpLabel; OpBranch %join; %join = OpLabel; OpBranch %end; %end = OpLabel");
    for (name, [first, second]) in [("old", [0, 1]), ("swapped", [1, 0])] {
        let bound = "%t = OpTypeSampler; %p = OpTypePointer UniformConstant %t; %a = OpVariable %p UniformConstant; %b = OpVariable %p UniformConstant";
        write(
            name,
            "spv1.0",
            &format!("OpDecorate %a Binding {first}; OpDecorate %b Binding {second}; {bound}"),
        );
    }
    let caller = "OpFunctionEnd\n%g = OpFunction %void None %fn\n%y = OpFunctionParameter %p\n%top = OpLabel\n%r = OpFunctionCall %void %f %y\nOpReturn";
    let (import, export) = (
        "OpDecorate %f LinkageAttributes \"f\" Import",
        "OpDecorate %f LinkageAttributes \"f\" Export",
    );
    let definition = "%top = OpLabel\nOpReturn";
    sandbox.write(
        "import.spv",
        binary(&library(
            &format!("{import}\nOpDecorate %g LinkageAttributes \"g\" Export"),
            "OpTypeInt 32 0",
            caller,
        )),
    );
    sandbox.write("export.spv", binary(&library(export, "OpTypeInt 32 0", definition)));
    sandbox.write("floats.spv", binary(&library(export, "OpTypeFloat 32", definition)));
    sandbox.write(
        "older.spv",
        binary(&format!("; Version: 1.2\n{}", library(export, "OpTypeInt 32 0", definition))),
    );
    sandbox
}

/// What must be the same besides the status.
#[derive(Clone, Copy, PartialEq)]
enum Same {
    Status,
    Text,
    /// The instructions in `out.spv`.
    Words,
    /// Whether `out.spv` is valid.
    Validity,
}

/// A part in brackets is left out in a second run, which must give the peer another result.
const RUNS: &[(&str, Same, &[&str])] = &[
    (
        "spirv-as",
        Same::Words,
        &[
            "a.spvasm",
            "a.spvasm [--preserve-numeric-ids]",
            "a.spvasm [--preserve-numeric-ids=true]",
            "a.spvasm -o out.spv [--target-env vulkan1.1]",
            "a.spvasm [--target-env=spv1.0]",
            "a.spvasm [a.spvasm]",
            "a.spvasm [--target-env none]",
        ],
    ),
    (
        "spirv-dis",
        Same::Text,
        &[
            "",
            "-",
            "real.spv [--raw-id]",
            "real.spv [--no-header]",
            "real.spv [--no-indent]",
            "real.spv [--offsets]",
            "real.spv [--comment]",
            "real.spv [--nested-indent]",
            "real.spv --raw-id=false --reorder-blocks --no-color",
            "unknown.spv [--handle-unknown-opcodes]",
            "real.spv [-o out.txt]",
        ],
    ),
    ("spirv-dis", Same::Status, &["real.spv [--color]", "real.spv [a.spv]", "[missing.spv]"]),
    ("spirv-link", Same::Status, &["import.spv export.spv [--create-library]"]),
    ("spirv-cfg", Same::Status, &["real.spv [-o out.txt]", "real.spv [a.spv]"]),
    (
        "spirv-diff",
        Same::Text,
        &["real.spv real.spv [--no-indent]", "real.spv real.spv --no-color [--no-header]"],
    ),
    (
        "spirv-diff",
        Same::Status,
        &[
            "real.spv old.spv [--color]",
            "old.spv swapped.spv --ignore-set-binding --ignore-location --with-id-map",
            "real.spv [a.spvasm]",
        ],
    ),
    (
        "spirv-link",
        Same::Validity,
        &[
            "import.spv export.spv --verify-ids --create-library",
            "import.spv --create-library [--allow-partial-linkage]",
            "import.spv floats.spv --create-library [--allow-pointer-mismatch]",
            "import.spv older.spv --create-library [--use-highest-version]",
            "older.spv -o out.spv --create-library --target-env spv1.0",
            "older.spv --create-library --target-env=spv1.5",
        ],
    ),
    (
        "spirv-opt",
        Same::Validity,
        &[
            "[-o out.spv]",
            "real.spv -o out.spv [-Oconfig=flags.txt]",
            "real.spv -o out.spv [-Oconfig=missing.txt]",
            "real.spv -o out.spv [--no-such-flag]",
            "real.spv -o out.spv [a.spv]",
            "-o out.spv [--target-env=vulkan1.0]",
            "held.spv -O -o out.spv [--relax-logical-pointer]",
            "held.spv -o out.spv [--skip-validation]",
            "old.spv -O -o out.spv [--preserve-bindings]",
            "twins.spv --strip-debug -o out.spv [--relax-struct-store]",
            "-o out.spv [--max-id-bound=7]",
            "loose.spv --target-env=vulkan1.0 -o out.spv [--relax-block-layout]",
            "scalar.spv --target-env=vulkan1.0 -o out.spv [--scalar-block-layout]",
            "scalar.spv --target-env=vulkan1.0 -o out.spv [--skip-block-layout]",
            "shared.spv --target-env=vulkan1.2 -o out.spv [--workgroup-scalar-block-layout]",
        ],
    ),
    (
        "spirv-val",
        Same::Status,
        &[
            "",
            "[--target-env vulkan1.0]",
            "real.spv [a.spv]",
            "[.]",
            "held.spv [--relax-logical-pointer]",
            "held.spv [--before-hlsl-legalization]",
            "twins.spv [--relax-struct-store]",
            "loose.spv --target-env vulkan1.0 [--relax-block-layout]",
            "scalar.spv --target-env vulkan1.0 [--scalar-block-layout]",
            "scalar.spv --target-env vulkan1.0 [--skip-block-layout]",
            "strided.spv --target-env vulkan1.0 [--uniform-buffer-standard-layout]",
            "shared.spv --target-env vulkan1.2 [--workgroup-scalar-block-layout]",
            "sized.spv --target-env vulkan1.1 [--allow-localsizeid]",
            "offset.spv --target-env vulkan1.0 [--allow-offset-texture-operand]",
            "wide.spv --target-env vulkan1.0 [--allow-vulkan-32-bit-bitwise]",
            "large.spv [--max-struct-members 1]",
            "large.spv [--max-struct-depth 1]",
            "large.spv [--max-local-variables 1]",
            "large.spv [--max-global-variables 1]",
            "large.spv [--max-switch-branches 1]",
            "large.spv [--max-function-args 1]",
            "large.spv [--max-control-flow-nesting-depth 1]",
            "large.spv [--max-access-chain-indexes 1]",
            "large.spv [--max-id-bound 9]",
            "--buffer-descriptor-layout 16:16 --image-descriptor-layout 32:32",
            "--sampler-descriptor-layout 16:16 --tensor-descriptor-layout 16:16",
            "[--tensor-descriptor-layout 16]",
        ],
    ),
];

/// These make one module of several devices' variants, for an extension that is not yet published.
const REFUSED: [&str; 3] = ["--fnvar-architectures", "--fnvar-capabilities", "--fnvar-targets"];

#[test]
#[ignore = "needs the reference tools"]
fn every_flag_gives_the_status_and_result_that_the_peer_gives() {
    let (links, sandbox) = (links(), modules());
    let observe = |command: Command, arguments: &str| {
        _ = std::fs::remove_file(sandbox.path("out.spv"));
        let run = call(&sandbox, command, arguments);
        let written = std::fs::read(sandbox.path("out.spv")).ok().filter(|_| run.status == Some(0));
        (run.status == Some(0), run.stdout, written.map(|own| to_words(&own)), run.stderr)
    };
    let mut faults = Vec::new();
    for (name, same, line) in
        RUNS.iter().flat_map(|(name, same, all)| all.iter().map(move |line| (*name, *same, *line)))
    {
        let without = line.split_once('[').map(|(start, _)| start.trim_end());
        let mut seen = Vec::new();
        for arguments in [line.replace(['[', ']'], "").as_str()].into_iter().chain(without) {
            let (ours, theirs) =
                (observe(links.command(name), arguments), observe(tools::command(name), arguments));
            let part =
                |(is_ok, text, words, _): &(bool, Vec<u8>, Option<Vec<u32>>, String)| match same {
                    Same::Text if *is_ok => String::from_utf8_lossy(text).into_owned(),
                    Same::Words => format!("{:?}", words.as_ref().map(|own| (own[1], &own[3..]))),
                    Same::Validity => format!(
                        "{:?}",
                        words.as_ref().map(|own| (own[1], tools::validate(own, "spv1.6").is_ok()))
                    ),
                    _ => String::new(),
                };
            if (ours.0, part(&ours)) != (theirs.0, part(&theirs)) {
                faults.push(format!(
                    "{name} {arguments}: {} {}\nand not {} {}",
                    part(&ours),
                    ours.3,
                    part(&theirs),
                    theirs.3
                ));
            }
            seen.push((theirs.0, theirs.1, theirs.2));
        }
        faults.extend(
            (seen.len() == 2 && seen[0] == seen[1])
                .then(|| format!("{name} {line}: it has no effect")),
        );
    }
    for name in BTreeSet::from_iter(RUNS.iter().map(|(name, ..)| *name)) {
        let lines = RUNS.iter().filter(|(own, ..)| *own == name).flat_map(|(.., all)| all.iter());
        let mut run = BTreeSet::from_iter(
            lines.flat_map(|line| line.split([' ', '=', '[', ']'])).chain(REFUSED),
        );
        for flag in ["-h", "--help", "--version"] {
            assert!(call(&sandbox, links.command(name), flag).ok().contains(name), "{name} {flag}");
            run.insert(flag);
        }
        // The text tests have the rest of the optimiser's.
        let missing = Links::flags_of(name)
            .into_iter()
            .filter(|flag| name != "spirv-opt" && !run.contains(flag.as_str()));
        faults.extend(missing.map(|flag| format!("{name} {flag}: no test")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_links_have_the_peers_defaults() {
    let (links, sandbox) = (links(), modules());
    let run = |name: &str, arguments: &str| call(&sandbox, links.command(name), arguments);
    assert_eq!(run("spirv-dis", "--no-header --no-indent").ok(), TEXT);
    run("spirv-as", "a.spvasm").ok();
    assert_eq!(sandbox.read("out.spv"), sandbox.read("a.spv"));
    run("spirv-opt", "real.spv -o same.spvasm").ok();
    assert_eq!(sandbox.read("same.spvasm"), sandbox.read("real.spv"));
    run("spirv-opt", "a.spv --target-env=spv1.0 -O -o never.spv").fails(1, "a.spv");
    run("spirv-opt", "a.spv --skip-validation --target-env=spv1.0 -O -o out.spv").ok();
    run("spirv-opt", "held.spv -O -o never.spv").fails(1, "held.spv");
    run("spirv-opt", "--no-such-flag").fails(1, "--no-such-flag");
    run("spirv-dis", "unknown.spv").fails(1, "does not know");
    run("spirv-val", "unknown.spv").fails(1, "is not in the grammar");
    run("spirv-opt", "--loop-peeling -o out.spv").fails(0, "note: --loop-peeling only tunes");
    for flag in REFUSED {
        run("spirv-link", &format!("export.spv {flag}=true")).fails(1, flag);
    }
    assert!(!sandbox.path("never.spv").exists());
}

#[test]
fn a_configuration_file_stands_for_its_flags() {
    let sandbox = modules();
    sandbox.write("marked.txt", "\u{feff}# A comment\r\n--strip-debug \r\n-O\r\n");
    let expected = sandbox.run("opt real.spv --strip-debug -O -o -").stdout;
    sandbox.write("old.txt", "# A comment\r--strip-debug # Another\r-O\r");
    for name in ["flags.txt", "marked.txt", "old.txt"] {
        assert_eq!(sandbox.run(&format!("opt real.spv -Oconfig={name} -o -")).stdout, expected);
    }
    assert!(!expected.is_empty());
    sandbox.write("nested.txt", "-Oconfig=nested.txt");
    sandbox.run("opt real.spv -Oconfig=nested.txt -o -").fails(2, "cannot stand in");
}

#[test]
fn hexadecimal_text_is_a_binary() {
    let sandbox = Sandbox::new();
    let bytes = sandbox.read("a.spv");
    let words: String = to_words(&bytes).iter().map(|word| format!("{word:#x},\r\n")).collect();
    let spaced: String = bytes.iter().map(|byte| format!("{byte:02X} ")).collect();
    for text in [&words, &spaced, &spaced.replace(' ', "")] {
        assert_eq!(sandbox.feed("dis - --no-header --no-indent", text.as_bytes()).ok(), TEXT);
    }
    sandbox.feed("dis -", format!("{words} zebra").as_bytes()).fails(1, "zebra");
}

#[test]
fn links_replace_no_other_program_unasked() {
    let sandbox = Sandbox::new();
    sandbox.write("bin/spirv-val", "theirs");
    sandbox.run("install-links bin").fails(1, "--force");
    assert_eq!(sandbox.list("bin"), "spirv-val");
    sandbox.run("install-links bin --force").ok();
    sandbox.run("install-links bin").ok();
    assert_eq!(
        sandbox.list("bin"),
        "spirv-as spirv-cfg spirv-diff spirv-dis spirv-link spirv-opt spirv-val"
    );
}
