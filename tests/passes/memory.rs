//! Effects, pointer paths, resources, aliasing, and what functions do to memory.

use crate::{function, inst, sketch};
use spvgen::analysis::{Access, MemoryUse};
use spvgen::{Module, Op, Place};

fn sample() -> Module {
    sketch(
        r#"OpEntryPoint Fragment %main "main"; OpExecutionMode %main OriginUpperLeft
        %glsl = OpExtInstImport "GLSL.std.450"
        OpDecorate %Buffer Block; OpDecorate %one_buffer Binding 1; OpDecorate %buffers Binding 2
        OpDecorate %buffers DescriptorSet 3; OpDecorate %textures Binding 4; OpDecorate %canvas Binding 5
        OpDecorate %alone Binding 6; OpDecorate %alone Restrict
        %words = OpTypeRuntimeArray %u32; %far = OpTypePointer PhysicalStorageBuffer %u32
        %Buffer = OpTypeStruct %far %words; %Buffers = OpTypeArray %Buffer %c4
        %pBuffer = OpTypePointer StorageBuffer %Buffer; %pBuffers = OpTypePointer StorageBuffer %Buffers
        %pword = OpTypePointer StorageBuffer %u32; %pfar = OpTypePointer StorageBuffer %far
        %one_buffer = OpVariable %pBuffer StorageBuffer; %alone = OpVariable %pBuffer StorageBuffer
        %buffers = OpVariable %pBuffers StorageBuffer
        %Image = OpTypeImage %f32 2D 0 0 0 1 Unknown; %Texture = OpTypeSampledImage %Image
        %Textures = OpTypeArray %Texture %c4; %pTextures = OpTypePointer UniformConstant %Textures
        %pTexture = OpTypePointer UniformConstant %Texture; %textures = OpVariable %pTextures UniformConstant
        %Canvas = OpTypeImage %f32 2D 0 0 0 2 Rgba32f; %pCanvas = OpTypePointer UniformConstant %Canvas
        %canvas = OpVariable %pCanvas UniformConstant
        %plocal = OpTypePointer Function %u32; %two = OpTypeFunction %void %plocal %plocal
        %a = OpVariable %plocal Function; %b = OpVariable %plocal Function
        %chosen = OpAccessChain %pBuffer %buffers %n; %same = OpCopyObject %pBuffer %chosen
        %deep = OpAccessChain %pword %same %c1 %c2; %load = OpLoad %u32 %deep
        %volatile = OpLoad %u32 %deep Volatile
        %first = OpAccessChain %pword %one_buffer %c1 %c0; %second = OpAccessChain %pword %one_buffer %c1 %c1
        %any = OpAccessChain %pword %one_buffer %c1 %n; %apart = OpAccessChain %pword %alone %c1 %c0
        %in_0 = OpAccessChain %pword %buffers %c0 %c1 %c0; %in_1 = OpAccessChain %pword %buffers %c1 %c1 %c0
        %slot = OpAccessChain %pfar %one_buffer %c0; %address = OpLoad %far %slot
        %distant = OpLoad %u32 %address Aligned 4; %atomic = OpAtomicIAdd %u32 %first %c1 %c0 %c1
        %which = OpAccessChain %pTexture %textures %c2; %texture = OpLoad %Texture %which
        %sample = OpImageSampleImplicitLod %v4f32 %texture %uv
        %level = OpImageSampleExplicitLod %v4f32 %texture %uv Lod %one
        %slope = OpDPdx %f32 %one; %root = OpExtInst %f32 %glsl Sqrt %one
        %elect = OpGroupNonUniformElect %bool %c3; %half = OpUDiv %u32 %n %c2; %ratio = OpUDiv %u32 %n %n
        %call = OpFunctionCall %void %outer %a %b
        %outer = OpFunction %void None %two; %x = OpFunctionParameter %plocal; %y = OpFunctionParameter %plocal
        %1 = OpLabel; %2 = OpFunctionCall %void %inner %y %x; OpReturn; OpFunctionEnd
        %inner = OpFunction %void None %two; %from = OpFunctionParameter %plocal; %to = OpFunctionParameter %plocal
        %3 = OpLabel; OpCopyMemory %to %from; %4 = OpLoad %Canvas %canvas; OpImageWrite %4 %xy %rgba
        OpReturn; OpFunctionEnd"#,
    )
}

#[test]
fn effects_tell_reads_writes_and_other_invocations_apart() {
    let mut module = sample();
    let unknown = module.insert(Place::After(inst(&module, "call")), Op(65000), None, &[]).unwrap();
    let letters = |inst: spvgen::Inst| {
        let effects = module.view(inst).effects();
        let flags = [effects.reads(), effects.writes(), effects.depends_on_invocations()];
        assert_eq!(effects.is_pure(), flags == [false; 3]);
        String::from_iter(
            "rwi".chars().zip(flags).filter_map(|(letter, is_set)| is_set.then_some(letter)),
        )
    };
    let names =
        ["root", "deep", "load", "volatile", "atomic", "level", "sample", "slope", "elect", "call"];
    assert_eq!(
        names.map(|name| letters(inst(&module, name))),
        ["", "", "r", "rw", "rw", "r", "ri", "i", "i", "rwi"]
    );
    assert_eq!(letters(unknown), "rwi");
    let is_safe = |name| module.by_name(name).unwrap().is_speculatable();
    assert_eq!(["half", "ratio", "load", "slope"].map(is_safe), [true, false, false, false]);
}

#[test]
fn pointers_lead_to_their_root_and_resource() {
    let module = sample();
    let at = |name| module.by_name(name).unwrap();
    let path = at("deep").pointer_path();
    assert_eq!(
        (path.root, path.indices, path.is_exact),
        (at("buffers"), vec![at("n"), at("c1"), at("c2")], true)
    );
    let resource = |name| at(name).resource().map(|found| (found.set, found.binding, found.index));
    assert_eq!(resource("load"), Some((3, 2, Some(at("n")))));
    assert_eq!(resource("atomic"), Some((0, 1, None)));
    assert_eq!(resource("sample"), Some((0, 4, Some(at("c2")))));
    assert_eq!(resource("address"), Some((0, 1, None)));
    assert_eq!([resource("distant"), resource("a"), resource("root")], [None; 3]);
}

#[test]
fn pointers_alias_unless_they_cannot() {
    let module = sample();
    for (a, b, expected) in [
        ("first", "second", false),
        ("first", "any", true),
        ("first", "one_buffer", true),
        ("first", "deep", true),
        ("first", "apart", false),
        ("in_0", "in_1", true),
        ("first", "address", true),
        ("a", "b", false),
        ("a", "first", false),
        ("from", "to", true),
    ] {
        let [x, y] = [a, b].map(|name| module.by_name(name).unwrap());
        assert_eq!([x.may_alias(y), y.may_alias(x)], [expected; 2], "{a} and {b}");
    }
}

#[test]
fn memory_use_looks_through_callees() {
    let module = sample();
    let memory = module.module_analysis::<MemoryUse>();
    let pair = |access: Access| (access.reads, access.writes);
    let [main, outer] = ["main", "outer"].map(|name| memory.of(function(&module, name)).unwrap());
    assert!(outer.parameters().iter().copied().map(pair).eq([(false, true), (true, false)]));
    assert!(outer.globals().map(|(global, _)| global).eq([inst(&module, "canvas")]));
    let globals = ["canvas", "textures", "one_buffer", "alone"]
        .map(|name| pair(main.global(inst(&module, name))));
    assert_eq!(globals, [(false, true), (true, false), (true, true), (false, false)]);
    assert_eq!([pair(main.unknown()), pair(outer.unknown())], [(true, false), (false, false)]);
}
