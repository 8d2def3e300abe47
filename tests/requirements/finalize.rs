//! Interfaces, devices, and what the user requires.

use spvgen::spv::{AddressingModel, Capability, MemoryModel};
use spvgen::{ErrorKind, ErrorSite, Module, Op, Operand, Place, Section, Target, Version};
use testkit::sketch;

const VARIABLES: &str = "OpEntryPoint Vertex %main \"main\" %idle_output %idle_private %input %input
    OpName %input \"input\"; OpName %output \"output\"; OpName %private \"private\"
    OpName %idle_output \"idle_output\"; OpName %idle_private \"idle_private\"
    %pi = OpTypePointer Input %f32; %po = OpTypePointer Output %f32; %pp = OpTypePointer Private %f32
    %input = OpVariable %pi Input; %output = OpVariable %po Output; %private = OpVariable %pp Private
    %idle_output = OpVariable %po Output; %idle_private = OpVariable %pp Private
    %unlisted = OpVariable %po Output
    %x = OpLoad %f32 %input; %r = OpFunctionCall %void %callee
    %callee = OpFunction %void None %fn; %a = OpLabel
    OpStore %output %one; OpStore %private %one; OpReturn; OpFunctionEnd
    %uncalled = OpFunction %void None %fn; %b = OpLabel; OpStore %unlisted %one; OpReturn; OpFunctionEnd";

fn interface(module: &Module) -> String {
    let listed = module.entry_point("main").unwrap().interface();
    listed.map(|variable| variable.name().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn interfaces_follow_the_call_graph_and_the_version() {
    for (env, expected) in
        [("spv1.3", "idle_output input output"), ("spv1.4", "idle_output input output private")]
    {
        let mut module = sketch::module(env, VARIABLES);
        module.update_interfaces().unwrap();
        assert_eq!(interface(&module), expected);
        assert_eq!(module.capabilities().count(), 0);
    }
}

#[test]
fn the_memory_model_suits_the_module() {
    use {AddressingModel as A, MemoryModel as M};
    for (sketch, expected) in [
        ("", (A::Logical, M::GLSL450)),
        ("OpEntryPoint Kernel %main \"main\"", (A::Physical64, M::OpenCL)),
        ("OpCapability VulkanMemoryModel", (A::Logical, M::Vulkan)),
        (
            "OpMemoryModel Logical Simple; %p = OpTypePointer PhysicalStorageBuffer %u32",
            (A::PhysicalStorageBuffer64, M::Simple),
        ),
    ] {
        let mut module = sketch::module("spv1.5", sketch);
        module.update_memory_model().unwrap();
        assert_eq!(module.memory_model(), Some(expected));
    }
}

#[test]
fn what_the_user_requires_survives_trimming() {
    let mut module = sketch::module("spv1.0", VARIABLES);
    module.require_capability(Capability::MultiView).unwrap();
    module.require_extension("SPV_KHR_shader_clock").unwrap();
    module.require_version(Version::V1_4);
    module.finalize().unwrap();
    module.trim_requirements().unwrap();
    assert!(module.declares_capability(Capability::MultiView));
    assert_eq!(Vec::from_iter(module.extensions()), ["SPV_KHR_shader_clock"]);
    assert_eq!(module.version(), Version::V1_4);
    assert!(interface(&module).ends_with("private"));
    assert!(module.retarget(Target::VULKAN_1_1).is_err());

    let mut module = Module::new(Target::VULKAN_1_0);
    module.require_version(Version::V1_3);
    assert!(module.finalize().unwrap_err().to_string().contains("vulkan1.0"));
}

#[test]
fn a_module_that_was_read_keeps_its_version() {
    let mut module = sketch::module("spv1.3", "");
    module.set_target(Target::VULKAN_1_3);
    module.finalize().unwrap();
    assert_eq!(module.version(), Version::V1_3);
    module.set_target(Target::VULKAN_1_0);
    assert!(module.finalize().unwrap_err().to_string().contains("retarget"));
}

#[test]
fn the_device_decides_between_alternatives() {
    let layer =
        "OpEntryPoint Vertex %main \"main\"; OpCapability Float64; OpDecorate %v BuiltIn Layer
        %p = OpTypePointer Output %u32; %v = OpVariable %p Output; OpStore %v %n";
    let on = |capability: Capability, extensions: &[&str]| {
        let mut module = sketch::module("vulkan1.2", layer);
        let capabilities = [Capability::Shader, capability];
        module.set_target(Target::VULKAN_1_2.with_device(capabilities, extensions.iter().copied()));
        let before = module.to_words().unwrap();
        let outcome = module.finalize();
        assert!(outcome.is_ok() || module.to_words().unwrap() == before);
        outcome.map(|()| module)
    };
    let core = on(Capability::ShaderLayer, &[]).unwrap();
    assert_eq!(Vec::from_iter(core.capabilities()), [Capability::Shader, Capability::ShaderLayer]);
    let extended =
        on(Capability::ShaderViewportIndexLayerEXT, &["SPV_NV_viewport_array2"]).unwrap();
    assert_eq!(Vec::from_iter(extended.extensions()), ["SPV_NV_viewport_array2"]);

    for (capability, missing) in [
        (Capability::Geometry, "ShaderLayer or ShaderViewportIndexLayerEXT"),
        (Capability::ShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer"),
    ] {
        let error = on(capability, &[]).unwrap_err();
        assert!(matches!(error.site(), Some(ErrorSite::Inst(_))));
        assert!(
            error.to_string().contains("BuiltIn Layer") && error.to_string().contains(missing),
            "{error}"
        );
    }
}

#[test]
fn unknown_words_are_kept_and_stop_trimming() {
    let mut module = sketch::module("spv1.4", &format!("OpCapability Float64; {VARIABLES}"));
    let unknown = module
        .insert(Place::Section(Section::Globals), Op(60000), None, &[Operand::Opaque(3)])
        .unwrap();
    let ids = |module: &Module| Vec::from_iter(module.insts().filter_map(|view| view.id()));
    let before = ids(&module);
    module.finalize().unwrap();
    assert_eq!(ids(&module), before);
    assert!(interface(&module).contains("idle_private"));
    assert_eq!(module.trim_requirements().unwrap_err().kind(), ErrorKind::Unsupported);
    let found = module.requirements();
    assert_eq!((found.first_unknown(), found.unneeded_capabilities()), (Some(unknown), &[][..]));
}

#[test]
fn globals_out_of_order_are_understood() {
    let mut module = Module::new(Target::VULKAN_1_2);
    let block = module.declare_type().unwrap();
    module.pointer_type(spvgen::spv::StorageClass::PhysicalStorageBuffer, block).unwrap();
    let half = module.float_type(16).unwrap();
    module.define(block, Place::Section(Section::Globals), Op::TypeStruct, &[half.into()]).unwrap();
    let found = module.requirements();
    let needs = |capability| found.capabilities().iter().any(|each| *each.item() == capability);
    assert!(needs(Capability::StorageBuffer16BitAccess) && !needs(Capability::Float16));
}
