//! Changing the type of what is loaded and stored.

use crate::misuse::fragment;
use crate::{finish, mapping, run};
use spvgen::build::{Image, Vector};
use spvgen::semantics::LayoutRule;
use spvgen::spv::{Decoration, Dim, ImageFormat, MemorySemantics, Scope, StorageClass};
use spvgen::{Binding, Inst, Module, Op, Result, Target, Type};
use testkit::Outcome;
use testkit::vulkan::{Descriptor, Job};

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
