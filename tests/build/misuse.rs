//! A program either gives a valid module, or is refused where it went wrong.

use crate::finish;
use spvgen::build::{Image, Mat4, Vec2, Vec4};
use spvgen::spv::{
    BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, GroupOperation,
    ImageFormat, ImageOperands, MemoryAccess, MemorySemantics as S, Scope, StorageClass,
};
use spvgen::{Binding, Builder, Inst, Module, Op, Result, Target};
use testkit::Outcome;

fn at(binding: u32) -> Binding {
    Binding::new(0, binding)
}

/// What the body of a [`fragment`] is given.
#[derive(Clone, Copy)]
pub struct Given {
    pub texture: Inst,
    pub uv: Inst,
    pub n: Inst,
    /// A pointer into a storage buffer.
    pub counter: Inst,
}

pub fn fragment<T>(body: impl FnOnce(&Builder, Given) -> Result<T>) -> Result<Module> {
    let mut m = Module::new(Target::VULKAN_1_2);
    let (float, uint, vec2) = (m.type_of::<f32>(), m.type_of::<u32>(), m.type_of::<Vec2>());
    let (uv, n) = (m.input("uv", vec2, 0)?, m.input("n", uint, 1)?);
    let texture = m.sampled_image("texture", Image::texture(float, Dim::Dim2D), at(0))?;
    let buffer = m.storage_buffer("buffer", uint, at(1))?;
    m.fragment("main", |b| {
        let (texture, uv, n) = (b.load(texture)?, b.load(uv)?, b.load(n)?);
        body(b, Given { texture, uv, n, counter: b.access(buffer, 0)? }).map(drop)
    })?;
    Ok(m)
}

#[track_caller]
fn fails<T>(result: Result<T>, message: &str) {
    let error = result.err().expect("the mistake was accepted").to_string();
    assert!(error.contains(message), "{error}");
}

/// The call fails, and the module is valid without it.
#[track_caller]
fn call_fails<T>(message: &str, mistake: impl FnOnce(&Builder, Given) -> Result<T>) {
    let module = fragment(|b, given| {
        fails(mistake(b, given), message);
        Ok(())
    });
    finish(&mut module.unwrap(), "vulkan1.2").unwrap();
}

#[track_caller]
fn finalize_fails<T>(message: &str, build: impl FnOnce(&mut Module) -> Result<T>) {
    let mut module = Module::new(Target::VULKAN_1_2);
    build(&mut module).unwrap();
    fails(module.finalize(), message);
}

fn storage_image(b: &Builder, format: ImageFormat) -> Result<Inst> {
    let uint = b.type_of::<u32>();
    b.edit(|m| m.image("", Image::storage(uint, Dim::Dim2D, format), at(2)))
}

#[test]
#[ignore = "needs the reference tools"]
fn misuse_of_images_is_refused() {
    call_fails("must be a constant", |b, g| b.image_gather(g.texture, g.uv, g.n));
    call_fails("suit its format", |b, _| storage_image(b, ImageFormat::Rgba8));
    call_fails("suit its format", |b, _| storage_image(b, ImageFormat::R64ui));
    call_fails("signedness", |b, g| {
        b.image_read(b.load(storage_image(b, ImageFormat::R32i)?)?, b.splat(g.n, 2)?)
    });
    call_fails("atomics need", |b, g| {
        b.image_texel_pointer(storage_image(b, ImageFormat::Rgba8ui)?, b.splat(g.n, 2)?, 0)
    });
    call_fails("BindlessTextureNV", |b, g| b.select(true, g.texture, g.texture));
    let chosen = fragment(|b, g| {
        let choice = b.declare(b.value_type(g.texture)?)?;
        b.set(choice, g.texture)?;
        b.if_then(b.equal(g.n, 1)?, |b| b.set(choice, b.copy_object(g.texture)?))?;
        b.image_sample_implicit_lod(b.get(choice)?, g.uv)
    });
    fails(chosen, "BindlessTextureNV");
    let computed = fragment(|b, g| {
        let component = b.declare(b.type_of::<u32>())?;
        b.set(component, g.n)?;
        b.if_then(true, |b| b.image_gather(g.texture, g.uv, b.get(component)?).map(drop))
    });
    fails(computed, "must be a constant");
}

#[test]
#[ignore = "needs the reference tools"]
fn misuse_of_memory_is_refused() {
    let uniform = |b: &Builder| {
        let uint = b.type_of::<u32>();
        b.access(b.edit(|m| m.uniform_buffer("", uint, at(2)))?, 0)
    };
    let add = |b: &Builder, pointer, order: S| b.atomic_i_add(pointer, Scope::Device, order, 1);
    call_fails("cannot be written", |b, _| b.store(uniform(b)?, 1));
    call_fails("cannot be written", |b, g| b.copy_memory(uniform(b)?, g.counter));
    call_fails("cannot be written", |b, _| add(b, uniform(b)?, S::None));
    call_fails("local variable", |b, _| add(b, b.local("", b.type_of::<u32>(), ())?, S::None));
    call_fails("goes with the memory", |b, g| add(b, g.counter, S::AcquireRelease));
    call_fails("goes with the memory", |b, g| add(b, g.counter, S::UniformMemory));
    call_fails("cannot release", |b, g| {
        b.atomic_load(g.counter, Scope::Device, S::Release | S::UniformMemory)
    });
    call_fails("needs a memory order", |b, _| b.memory_barrier(Scope::Device, S::None));
    call_fails("execution scope", |b, _| b.control_barrier(Scope::Device, Scope::Device, S::None));
    call_fails("must be Subgroup", |b, _| b.group_non_uniform_elect(Scope::Workgroup));
    let clustered = (Scope::Subgroup, GroupOperation::ClusteredReduce);
    call_fails("cluster size", |b, g| b.emit(Op::GroupNonUniformIAdd, (clustered, g.n)));
    call_fails("power of two", |b, g| b.emit(Op::GroupNonUniformIAdd, (clustered, g.n, 3)));
    call_fails("boolean", |b, _| b.edit(|m| m.bool_type().and_then(|ty| m.output("", ty, 0))));
    call_fails("initialiser", |b, _| {
        b.edit(|m| m.float_type(32).and_then(|ty| m.variable("", StorageClass::Input, ty, 1.0)))
    });
    call_fails("size of 0", |b, _| b.edit(|m| m.compute("other", [0, 1, 1], |_| Ok(()))));
}

#[test]
#[ignore = "needs the reference tools"]
fn proper_use_is_accepted() -> Outcome {
    let mut module = fragment(|b, g| {
        b.image_gather(g.texture, g.uv, b.spec_constant(0, 1)?)?;
        b.atomic_i_add(g.counter, Scope::Device, S::AcquireRelease | S::UniformMemory, 1)?;
        b.emit(
            Op::GroupNonUniformIAdd,
            (Scope::Subgroup, GroupOperation::ClusteredReduce, g.n, 4),
        )?;
        let (signed, texel) = (storage_image(b, ImageFormat::R32i)?, b.splat(g.n, 2)?);
        b.emit(Op::ImageRead, (b.load(signed)?, texel, ImageOperands::SignExtend))
    })?;
    finish(&mut module, "vulkan1.2")?;
    fragment(|b, g| {
        b.edit(|m| m.require_capability(Capability::BindlessTextureNV))?;
        b.select(true, g.texture, g.texture)
    })?;
    Ok(())
}

#[test]
fn finalize_refuses_what_clashes_in_an_entry_point() {
    let load_both = |b: &Builder, x, y| b.load(x).and(b.load(y)).map(drop);
    finalize_fails("one block only", |m| {
        let float = m.type_of::<f32>();
        let (x, y) = (m.push_constants("x", float)?, m.push_constants("y", float)?);
        m.vertex("main", |b| load_both(b, x, y))
    });
    finalize_fails("both it and %x at location 3", |m| {
        let (matrix, vector) = (m.type_of::<Mat4>(), m.type_of::<Vec4>());
        let (x, y) = (m.input("x", matrix, 0)?, m.input("y", vector, 3)?);
        m.vertex("main", |b| load_both(b, x, y))
    });
    finalize_fails("one mode of: OutputPoints", |m| {
        m.shader(ExecutionModel::Geometry, "main", &[(ExecutionMode::Triangles, &[])], |_| Ok(()))
    });
    finalize_fails("needs a workgroup size", |m| {
        m.shader(ExecutionModel::GLCompute, "main", &[], |_| Ok(()))
    });
    finalize_fails("no recursion", |m| {
        let void = m.type_of::<()>();
        let again = m.declare_function("again", void, &[])?;
        m.define_function(again, |b, _| b.call(again, ()).map(drop))?;
        m.vertex("main", |b| b.call(again, ()).map(drop))
    });
    finalize_fails("no scope Workgroup", |m| {
        let void = m.type_of::<()>();
        let wait =
            |b: &Builder, _: &[Inst]| b.control_barrier(Scope::Workgroup, Scope::Device, S::None);
        let wait = m.function("wait", void, &[], wait)?;
        m.fragment("main", |b| b.call(wait, ()).map(drop))
    });
    finalize_fails("no workgroup memory", |m| {
        let float = m.type_of::<f32>();
        let shared = m.workgroup("shared", float)?;
        m.fragment("main", |b| b.store(shared, 1.0))
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn entry_points_do_not_clash_with_each_other() -> Outcome {
    let mut m = Module::new(Target::VULKAN_1_2);
    let float = m.type_of::<f32>();
    for name in ["first", "second"] {
        let (block, color) = (m.push_constants("", float)?, m.output("", float, 0)?);
        m.shader(ExecutionModel::Fragment, name, &[], |b| b.store(color, b.load_at(block, 0)?))?;
    }
    finish(&mut m, "vulkan1.2").map(drop)
}

#[test]
fn a_value_must_reach_its_use() -> Outcome {
    let escaped = |b: &Builder, n| {
        let open = b.begin_if(b.equal(n, 1)?)?;
        let value = b.add(n, 1)?;
        b.end_if(open).map(|()| value)
    };
    fails(fragment(|b, g| b.add(escaped(b, g.n)?, 1)), "may not have been computed");
    let through_variable = fragment(|b, g| {
        let variable = b.declare(b.type_of::<u32>())?;
        b.set(variable, escaped(b, g.n)?)?;
        b.if_then(true, |b| b.store(g.counter, b.get(variable)?))
    });
    fails(through_variable, "may not have been computed");

    for is_assigned_again in [false, true] {
        let read_in_arm = |is_early: bool| {
            fragment(|b, g| {
                let variable = b.declare(b.type_of::<u32>())?;
                b.set(variable, g.n)?;
                let open = b.begin_if(b.equal(g.n, 1)?)?;
                if !is_early {
                    b.if_then(b.equal(g.n, 2)?, |b| b.set(variable, 7))?;
                }
                let mut value = b.get(variable)?;
                b.end_if(open)?;
                if is_assigned_again {
                    b.set(variable, value)?;
                    b.if_then(true, |_| Ok(()))?;
                    value = b.get(variable)?;
                }
                b.store(g.counter, value)
            })
        };
        fails(read_in_arm(false), "may not have been computed");
        let mut module = read_in_arm(true)?;
        module.finalize()?;
        module.verify()?;
    }
    let declared = fragment(|b, g| {
        let value = b.declare_value(b.type_of::<u32>())?;
        b.store(g.counter, value)?;
        b.define_value(value, escaped(b, g.n)?)
    });
    fails(declared, "may not have been computed");

    let module = fragment(|b, g| b.named("sum", b.add(g.n, 1)?))?;
    let sum = module.by_name("sum").unwrap().inst();
    fails(module.clone().vertex("other", |b| b.negate(sum).map(drop)), "in another function");
    let mut early = module.clone();
    early.before(sum).negate(sum)?;
    fails(early.finalize(), "comes after its use");
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_sampled_image_is_made_again_in_the_block_that_uses_it() -> Outcome {
    let mut module = fragment(|b, g| {
        let sampler = b.load(b.edit(|m| m.sampler("", at(2)))?)?;
        let both = b.sampled_image(b.image(g.texture)?, sampler)?;
        let kept = b.declare(b.value_type(both)?)?;
        b.set(kept, both)?;
        b.if_then(b.equal(g.n, 1)?, |b| b.image_sample_implicit_lod(both, g.uv).map(drop))?;
        b.image_sample_implicit_lod(b.get(kept)?, g.uv)
    })?;
    finish(&mut module, "vulkan1.2").map(drop)
}

#[test]
#[ignore = "needs the reference tools"]
fn text_becomes_a_string() -> Outcome {
    let text = "a format of several words: %u";
    let mut module = fragment(|b, g| b.ext_inst("NonSemantic.DebugPrintf", 1, (text, g.n)))?;
    finish(&mut module, "vulkan1.2")?;
    let print = module.insts().find(|view| view.op() == Op::ExtInst).unwrap();
    assert_eq!(print.arg(2).unwrap().string(0).unwrap(), text);
    Ok(())
}

const PER_VERTEX: &str = "OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main \"main\" %out
    OpName %buffer \"buffer\"
    OpDecorate %block Block
    OpMemberDecorate %block 0 BuiltIn PointSize
    OpMemberDecorate %block 1 BuiltIn Position
    OpDecorate %buffer BufferBlock
    OpMemberDecorate %buffer 0 Offset 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %block = OpTypeStruct %float %vec4
    %buffer = OpTypeStruct %float
    %pointer = OpTypePointer Output %block
    %out = OpVariable %pointer Output
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpReturn
    OpFunctionEnd";

#[test]
#[ignore = "needs the reference tools"]
fn what_a_read_module_has_is_not_declared_twice() -> Outcome {
    let mut module = Module::from_text(&format!("; Version: 1.3\n{PER_VERTEX}"))?;
    module.set_target(Target::VULKAN_1_1);
    let end = module.insts().find(|view| view.op() == Op::Return).unwrap().inst();
    fails(module.builtin(BuiltIn::Position), "Position is member 1");

    let mut twice = module.clone();
    let vec4 = twice.type_of::<Vec4>();
    let position = twice.builtin_output(BuiltIn::Position, vec4)?;
    twice.before(end).store(position, 0.0)?;
    fails(twice.finalize(), "has Position both");

    let buffer = module.by_name("buffer").and_then(|view| view.as_type()).unwrap().handle();
    module.storage_buffer("", buffer, at(0))?;
    let several = module.array_type(buffer, 2)?;
    fails(module.clone().storage_buffer("", several, at(1)), "part of another");
    module.erase(several)?;
    let b = module.before(end);
    b.store_at(b.builtin(BuiltIn::Position)?, 3, 1.0)?;
    drop(b);
    finish(&mut module, "vulkan1.1").map(drop)
}

#[test]
#[ignore = "needs the reference tools"]
fn built_ins_get_the_decorations_that_they_need() -> Outcome {
    let mut m = Module::new(Target::VULKAN_1_3);
    let levels = m.type_of::<[f32; 4]>();
    let levels = m.builtin_output(BuiltIn::TessLevelOuter, levels)?;
    let modes = [(ExecutionMode::OutputVertices, &[3][..])];
    m.shader(ExecutionModel::TessellationControl, "patch", &modes, |b| b.store_at(levels, 0, 1.0))?;
    let [lane, size, helper] =
        [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupSize, BuiltIn::HelperInvocation]
            .map(|built_in| m.builtin(built_in).unwrap());
    m.shader(ExecutionModel::RayGenerationKHR, "rays", &[], |b| b.load(lane).map(drop))?;
    m.fragment("pixels", |b| {
        b.demote_to_helper_invocation()?;
        b.load(helper).and(b.load(size)).map(drop)
    })?;
    let mut modelled = m.clone();
    finish(&mut m, "vulkan1.3")?;
    assert_eq!(
        [lane, size, helper].map(|v| m.view(v).has(Decoration::Volatile)),
        [true, false, true]
    );

    use spvgen::spv::{AddressingModel, MemoryModel};
    modelled.set_memory_model(AddressingModel::Logical, MemoryModel::Vulkan)?;
    finish(&mut modelled, "vulkan1.3")?;
    let load = modelled.view(lane).users().find(|user| user.op() == Op::Load).unwrap();
    assert_eq!(load.enumerant(1), Some(MemoryAccess::Volatile));
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn a_moved_variable_loses_the_decorations_of_its_old_class() -> Outcome {
    let mut m = Module::new(Target::VULKAN_1_2);
    let float = m.type_of::<f32>();
    let (block, color) = (m.uniform_buffer("", float, at(0))?, m.output("", float, 0)?);
    let size = m.builtin(BuiltIn::PointSize)?;
    m.vertex("main", |b| b.store(color, b.load_at(block, 0)?).and(b.store(size, 1.0)))?;
    m.change_storage_class(block, StorageClass::PushConstant)?;
    m.change_storage_class(color, StorageClass::Private)?;
    m.change_storage_class(size, StorageClass::Private)?;
    finish(&mut m, "vulkan1.2").map(drop)
}

#[test]
#[ignore = "needs the reference tools"]
fn a_module_may_be_fitted_before_it_has_an_entry_point() -> Outcome {
    let mut m = Module::new(Target::VULKAN_1_2);
    m.finalize()?;
    m.retarget(Target::VULKAN_1_3)?;
    m.compute("main", [1, 1, 1], |_| Ok(()))?;
    finish(&mut m, "vulkan1.3").map(drop)
}
