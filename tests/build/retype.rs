//! Changing the type of what is loaded and stored.

use crate::misuse::fragment;
use crate::{finish, mapping, run};
use spvgen::build::{Image, Vector};
use spvgen::semantics::LayoutRule;
use spvgen::spv::{Decoration, Dim, ImageFormat, MemorySemantics, Scope, StorageClass};
use spvgen::{Binding, Inst, Module, Op, Result, Target, Type};
use testkit::vulkan::{Descriptor, Job};
use testkit::{Outcome, sketch};

/// Gives the variable `name` the type that a new storage buffer of `data` has.
fn change_buffer(module: &mut Module, name: &str, data: Type) -> Result<()> {
    let model = module.storage_buffer("", data, Binding::new(0, 9))?;
    let block = module.view(model).pointee().unwrap().handle();
    module.erase(model)?;
    module.change_variable_type(module.by_name(name).unwrap().inst(), block)
}

#[test]
#[ignore = "needs the reference tools and lavapipe"]
fn elements_keep_their_bits_or_else_their_value() -> Outcome {
    let halving = mapping(|b, x| b.div(x, 2))?;
    let mut module = halving.clone();
    let floats = module.type_of::<[f32]>();
    change_buffer(&mut module, "data", floats)?;
    assert_eq!(
        run(&mut module, &[1 << 30, i32::MIN + (1 << 24)])?,
        [1 << 29, (1 << 23) - (1 << 30)]
    );

    let mut module = halving.clone();
    let longs = module.type_of::<[i64]>();
    change_buffer(&mut module, "data", longs)?;
    let job = Job::new().bind(0, 0, Descriptor::storage(&[-6i64, 10]));
    let done = job.dispatch(&finish(&mut module, "vulkan1.1")?, [2, 1, 1])?;
    assert_eq!(done.binding::<i64>(0, 0), [-3, 5]);
    Ok(())
}

#[test]
fn a_user_that_cannot_follow_changes_nothing() -> Outcome {
    let mut module = fragment(|b, g| {
        b.atomic_i_add(g.counter, Scope::Device, MemorySemantics::None, 1)?;
        b.image_sample_implicit_lod(g.texture, g.uv)
    })?;
    let float = module.type_of::<f32>();
    assert!(change_buffer(&mut module, "buffer", float).is_err());
    let cube = module.sampled_image_type(Image::texture(float, Dim::Cube))?;
    let (texture, before) = (module.by_name("texture").unwrap().inst(), module.to_words()?);
    let error = module.change_variable_type(texture, cube).unwrap_err();
    assert!(error.to_string().contains("OpImageSampleImplicitLod"), "{error}");
    assert_eq!(module.to_words()?, before);
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn an_image_takes_its_new_type_along() -> Outcome {
    let mut m = Module::new(Target::VULKAN_1_2);
    let (float, void) = (m.type_of::<f32>(), m.type_of::<()>());
    let (storage, texture) =
        (|format| Image::storage(float, Dim::Dim2D, format), Image::texture(float, Dim::Dim2D));
    let target = m.image("", storage(ImageFormat::Unknown), Binding::new(0, 0))?;
    let source = m.image("", texture, Binding::new(0, 1))?;
    let sampler = m.sampler("", Binding::new(0, 2))?;
    let parameter = m.image_type(storage(ImageFormat::Unknown))?;
    let clear = m.function("", void, &[parameter], |b, image| {
        b.image_write(image[0], b.splat(0, 2)?, b.splat(0.0, 4)?)
    })?;
    m.fragment("main", |b| {
        b.call(clear, b.copy_object(b.load(target)?)?)?;
        let both = b.sampled_image(b.load(source)?, b.load(sampler)?)?;
        b.image_sample_implicit_lod(both, b.splat(0.5, 2)?)?;
        b.image_fetch(b.image(both)?, b.splat(0, 2)?).map(drop)
    })?;
    let (formatted, depth) =
        (m.image_type(storage(ImageFormat::Rgba8))?, m.image_type(texture.depth())?);
    m.change_variable_type(target, formatted)?;
    m.change_variable_type(source, depth)?;
    finish(&mut m, "vulkan1.2")?;
    let image_of = |op| m.insts().find(|own| own.op() == op)?.arg(0)?.type_handle();
    assert_eq!([Op::ImageWrite, Op::ImageFetch].map(image_of), [Some(formatted), Some(depth)]);
    Ok(())
}

/// The module of a sketch, in which `%v` has been given the type `%New`.
fn changed(text: &str) -> Result<Module> {
    let text = format!(
        "OpName %v \"v\"; OpName %New \"New\"
        OpDecorate %v DescriptorSet 0; OpDecorate %v Binding 0; {text}"
    );
    let mut module = sketch::module("vulkan1.1", &text);
    module.finalize().unwrap();
    let [variable, new] = ["v", "New"].map(|name| module.by_name(name).unwrap());
    let (variable, new) = (variable.inst(), new.as_type().unwrap().handle());
    module.change_variable_type(variable, new).map(|()| module)
}

/// Changes the elements of a buffer, each given with its stride. `%first` points at one.
fn changed_elements(old: (&str, u32), new: (&str, u32), code: &str) -> Result<Module> {
    let block = |name: &str, (element, stride): (&str, u32)| {
        format!(
            "%{name}s = OpTypeRuntimeArray {element}; OpDecorate %{name}s ArrayStride {stride}
            %{name} = OpTypeStruct %{name}s; OpDecorate %{name} Block
            OpMemberDecorate %{name} 0 Offset 0"
        )
    };
    changed(&format!(
        "%v4f16 = OpTypeVector %f16 4; {}; {}; %whole = OpTypePointer StorageBuffer %Old
        %element = OpTypePointer StorageBuffer {}; %v = OpVariable %whole StorageBuffer
        %first = OpAccessChain %element %v %c0 %c0; {code}",
        block("Old", old),
        block("New", new),
        old.0
    ))
}

#[test]
#[ignore = "needs the reference tools"]
fn a_pointer_steps_by_the_new_stride_of_its_array() -> Outcome {
    let code = "OpCapability VariablePointers; OpDecorate %element ArrayStride 4
        %second = OpPtrAccessChain %element %first %c1; %copy = OpCopyObject %element %second
        %third = OpPtrAccessChain %element %copy %c1; OpStore %third %c4";
    for new in [("%f32", 4), ("%u32", 16), ("%u64", 8)] {
        let mut module = changed_elements(("%u32", 4), new, code)?;
        finish(&mut module, "vulkan1.1")?;
        for step in module.insts().filter(|own| own.op() == Op::PtrAccessChain) {
            let stride =
                step.arg(0).and_then(|base| base.ty()?.decoration(Decoration::ArrayStride));
            assert_eq!(stride.and_then(|own| own.value()), Some(new.1), "{new:?}");
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_copy_gives_each_of_its_scopes_to_one_side() -> Outcome {
    let code = "OpCapability VulkanMemoryModel; OpExtension \"SPV_KHR_vulkan_memory_model\"
        OpMemoryModel Logical Vulkan; %shared = OpTypePointer Workgroup %u32
        %w = OpVariable %shared Workgroup; %queue = OpConstant %u32 5
        OpCopyMemory %first %w Aligned|MakePointerAvailable|MakePointerVisible|NonPrivatePointer \
            4 %queue %c2";
    let mut module = changed_elements(("%u32", 4), ("%f32", 4), code)?;
    finish(&mut module, "vulkan1.1")?;
    let scope = |op| module.insts().find(|own| own.op() == op)?.args().last()?.constant_bits();
    assert_eq!([Op::Store, Op::Load].map(scope), [Some(5), Some(2)]);
    Ok(())
}

#[test]
fn a_vector_that_keeps_its_bits_in_other_components_cannot_be_indexed() {
    let change = |code| changed_elements(("%v2f32", 8), ("%v4f16", 8), code);
    assert!(change("OpStore %first %uv").is_ok());
    let indexed = "%lane = OpTypePointer StorageBuffer %f32
        %y = OpAccessChain %lane %first %c1; OpStore %y %one";
    assert!(change(indexed).is_err());
}

#[test]
fn a_value_that_is_rounded_for_its_store_cannot_be_converted() {
    let code =
        "%half = OpFConvert %f16 %one; OpDecorate %half FPRoundingMode RTZ; OpStore %first %half";
    assert!(changed_elements(("%f16", 2), ("%f16", 4), code).is_ok());
    assert!(changed_elements(("%f16", 2), ("%u16", 2), code).is_err());
}

#[test]
#[ignore = "needs the reference tools"]
fn a_returned_image_takes_its_new_type_along() -> Outcome {
    let mut module = changed(
        "%Old = OpTypeImage %f32 2D 0 0 0 2 Unknown; %New = OpTypeImage %f32 2D 0 0 0 2 Rgba8
        %bound = OpTypePointer UniformConstant %Old; %v = OpVariable %bound UniformConstant
        %getter = OpTypeFunction %Old; %got = OpFunctionCall %Old %get; OpImageWrite %got %xy %rgba
        %get = OpFunction %Old None %getter; %body = OpLabel; %image = OpLoad %Old %v
        OpReturnValue %image; OpFunctionEnd",
    )?;
    finish(&mut module, "vulkan1.1").map(drop)
}

/// Computes `10 * x + 7` through a local, a private variable and a parameter with a layout.
fn with_laid_out_locals(target: Target) -> Result<Module> {
    let mut module = mapping(|b, x| {
        let (pair, seed, first): (Type, Inst, _) = b.edit(|m| {
            m.set_version(target.version());
            m.set_target(target);
            let (plain, int) = (m.type_of::<([i32; 2], Vector<i32, 2>)>(), m.type_of::<i32>());
            let pair = m.with_layout(plain, LayoutRule::Std140)?;
            let [array, vector] = [0, 1].map(|at| m.view(pair).member(at).unwrap().handle());
            let parts = (m.constant_of(array, (10, 7))?, m.constant_null(vector)?);
            let (initial, pointer) =
                (m.constant_of(pair, parts)?, m.pointer_type(StorageClass::Function, pair)?);
            let first =
                m.function("", int, &[pointer], |b, p| b.return_value(b.load_at(p[0], (0, 0))?))?;
            Ok((pair, m.private("", pair, initial)?, first))
        })?;
        let (copied, stored) = (b.local("", pair, ())?, b.local("", pair, ())?);
        b.copy_memory(copied, seed)?;
        b.store(stored, b.load(copied)?)?;
        let seven = b.composite_extract(b.load_at(stored, 0)?, 1)?;
        b.add(b.mul(b.call(first, stored)?, x)?, seven)
    })?;
    module.finalize().map(|()| module)
}

#[test]
#[ignore = "needs the reference tools and lavapipe"]
fn locals_lose_their_layout_where_vulkan_forbids_it() -> Outcome {
    let has_layout = |module: &Module| {
        let local = module.functions().flat_map(|own| own.variables()).next().unwrap();
        local.pointee().unwrap().member_decoration(0, Decoration::Offset).is_some()
    };
    let mut old = with_laid_out_locals(Target::VULKAN_1_1)?;
    assert!(has_layout(&old));
    old.retarget(Target::VULKAN_1_2)?;
    for mut module in [old, with_laid_out_locals(Target::VULKAN_1_2)?] {
        assert!(!has_layout(&module));
        let job = Job::new().bind(0, 0, Descriptor::storage(&[3]));
        let done = job.dispatch(&finish(&mut module, "vulkan1.2")?, [1, 1, 1])?;
        assert_eq!(done.binding::<i32>(0, 0), [37]);
    }
    Ok(())
}
