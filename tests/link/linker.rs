//! The linker's rules and messages.

use crate::{count, function, library, module};
use spvgen::link::Linker;
use spvgen::spv::{AddressingModel, Capability, Decoration, MemoryModel};
use spvgen::{Module, Op, Result, Version};

/// Defines `get`, which takes a struct of one `member`, with this linkage.
fn defining(kind: &str, name: &str, member: &str) -> Module {
    let mut module = library(
        &format!(r#"OpDecorate %get LinkageAttributes "get" {kind}"#),
        &format!(
            "%member = {member}
            %{name} = OpTypeStruct %member
            %signature = OpTypeFunction %{name} %{name}
            %get = OpFunction %{name} None %signature
            %x = OpFunctionParameter %{name}
            %start = OpLabel
            OpReturnValue %x
            OpFunctionEnd
            %caller = OpFunction %{name} None %signature
            %y = OpFunctionParameter %{name}
            %begin = OpLabel
            %z = OpFunctionCall %{name} %get %y
            OpReturnValue %z
            OpFunctionEnd"
        ),
    );
    if kind == "Import" {
        module.mark_import(function(&module, "get"), "get").unwrap();
    }
    module
}

fn plain(kind: &str) -> Module {
    defining(kind, "S", "OpTypeFloat 32")
}

fn both<'m>(a: &'m Module, b: &'m Module) -> Linker<'m> {
    Linker::new().module("a.spv", a).module("b.spv", b)
}

fn message(result: Result<Module>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn one_definition_remains() {
    for [a, b] in [["Import", "Export"], ["LinkOnceODR"; 2], ["LinkOnceODR", "Export"]] {
        // The two structs differ in name, and still must become one.
        let (a, b) = (plain(a), defining(b, "Other", "OpTypeFloat 32"));
        for keeps in [false, true] {
            let linked = both(&a, &b).create_library(keeps).link().unwrap();
            let counts = [Op::Function, Op::TypeStruct, Op::TypeFunction, Op::Decorate];
            assert_eq!(counts.map(|op| count(&linked, op)), [3, 1, 1, keeps.into()]);
            assert_eq!(linked.view(function(&linked, "get")).calls().count(), 2);
        }
    }
}

#[test]
fn faults_name_the_symbol_and_the_files() {
    let (import, export) = (plain("Import"), plain("Export"));
    assert_eq!(
        message(both(&export, &export).link()),
        r#""get" is defined in both a.spv and b.spv"#
    );
    assert_eq!(
        message(both(&import, &import).link()),
        r#""get" is unresolved: a.spv imports it, and nothing exports it"#
    );
    let partial = both(&import, &import).allow_partial_linkage(true).link().unwrap();
    assert_eq!(count(&partial, Op::Function), 3);
    assert!(partial.declares_capability(Capability::Linkage));
    assert_eq!(
        message(both(&import, &defining("Export", "S", "OpTypeInt 32 0")).link()),
        "\"get\" has one type in a.spv and another in b.spv: \
         `%member = OpTypeFloat 32` and `%member = OpTypeInt 32 0` differ"
    );
    let mut other = export.clone();
    other.set_memory_model(AddressingModel::Logical, MemoryModel::Vulkan).unwrap();
    assert_eq!(
        message(both(&import, &other).link()),
        "the memory models differ: a.spv has Logical GLSL450, and b.spv has Logical Vulkan"
    );
}

fn compute(version: &str, name: &str, size: &str) -> Module {
    module(&format!(
        r#"; Version: {version}
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "{name}"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %size BuiltIn WorkgroupSize
        %uint = OpTypeInt 32 0
        %uint3 = OpTypeVector %uint 3
        {size}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %main = OpFunction %void None %signature
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#
    ))
}

#[test]
fn entry_points_keep_their_workgroup_sizes() {
    let fixed = "%n = OpConstant %uint 4\n%size = OpConstantComposite %uint3 %n %n %n";
    let open = "%n = OpSpecConstant %uint 2\n%size = OpSpecConstantComposite %uint3 %n %n %n";
    let a = compute("1.0", "a", fixed);
    let linked = both(&a, &compute("1.3", "b", open)).link().unwrap();
    let sizes = linked.reflect().unwrap().entry_points.into_iter().map(|own| own.workgroup_size);
    assert_eq!(Vec::from_iter(sizes.flatten()), [[4; 3], [2; 3]]);
    assert_eq!(linked.version(), Version::V1_3);
    assert!(linked.insts().all(|view| !view.has(Decoration::BuiltIn)));

    assert!(message(both(&a, &compute("1.0", "b", open)).link()).starts_with("b.spv: "));
    assert_eq!(
        message(both(&a, &a).link()),
        r#"the GLCompute entry point "a" is defined in both a.spv and b.spv"#
    );
}

#[test]
fn an_older_module_is_retargeted() {
    let mut old = library(
        "OpDecorate %Data BufferBlock",
        "%uint = OpTypeInt 32 0
        %Data = OpTypeStruct %uint
        %pointer = OpTypePointer Uniform %Data
        %data = OpVariable %pointer Uniform",
    );
    old.set_version(Version::V1_0);
    let linked = both(&old, &plain("Export")).link().unwrap();
    assert!(linked.by_name("Data").unwrap().has(Decoration::Block));
}
