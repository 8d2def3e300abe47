//! A mistake is refused, a failure leaves nothing behind, and a variable loses nothing of its value.

use spvgen::build::{Image, Vec2};
use spvgen::spv::{Decoration, Dim, ImageOperands, StorageClass};
use spvgen::{Binding, Builder, Error, ErrorKind, Inst, Module, Op, Result, Target, operands};
use testkit::Outcome;

fn scaling() -> Result<Module> {
    let mut module = Module::new(Target::VULKAN_1_1);
    let (float, pair) = (module.type_of::<f32>(), module.type_of::<Vec2>());
    let (input, output) = (module.input("in", pair, 0)?, module.output("out", float, 0)?);
    module.fragment("main", |b| {
        b.store(output, b.f_mul(b.composite_extract(b.load(input)?, 1)?, 2.0)?)
    })?;
    module.finalize()?;
    Ok(module)
}

fn find(module: &Module, op: Op) -> Inst {
    module.insts().find(|inst| inst.op() == op).unwrap().inst()
}

#[test]
fn a_handle_made_after_a_clone_belongs_to_one_module() -> Outcome {
    let mut first = scaling()?;
    let (product, shared_line) = (find(&first, Op::FMul), first.position_at("a", 1, 1)?);
    let mut second = first.clone();
    let [three, nine] = [first.constant(3f32), second.constant(9f32)];
    let lines = [first.position_at("a", 3, 1)?, second.position_at("a", 9, 1)?];
    let third = second.clone();
    assert_eq!(three.index(), nine.index());
    assert_eq!(second.set_operand(product, 1, three).unwrap_err().kind(), ErrorKind::Handle);
    assert!(!first.contains(nine) && third.contains(nine) && third.contains(product));
    assert_eq!(second.view(nine).inst(), nine);
    assert!(second.set_position(product, lines[0]).is_err());
    assert!(first.set_position(product, lines[1]).is_err());
    second.set_position(product, shared_line)?;
    Ok(second.set_operand(product, 1, nine)?)
}

#[test]
fn an_id_is_refused_where_the_grammar_has_a_literal() -> Outcome {
    let mut module = scaling()?;
    let (two, before) = (module.constant(2u32), module.to_words()?);
    let (extract, input) = (find(&module, Op::CompositeExtract), find(&module, Op::Variable));
    let refusals = [
        module.set_operand(extract, 1, two),
        module.decorate(input, Decoration::Location, operands![two]),
        module.decorate(input, Decoration::AlignmentId, operands![4u32]),
    ];
    assert!(
        refusals.iter().all(|refusal| refusal.as_ref().is_err_and(|e| e.kind() == ErrorKind::Edit))
    );
    assert_eq!(module.to_words()?, before);
    Ok(module.decorate(input, Decoration::AlignmentId, operands![two])?)
}

#[test]
fn finalize_checks_an_instruction_whose_operand_changed_type() -> Outcome {
    for by_replacing in [false, true] {
        let mut module = scaling()?;
        let (product, double) = (find(&module, Op::FMul), module.constant(1.0));
        let old = module.view(product).arg(1).unwrap().inst();
        match by_replacing {
            true => module.replace_uses(old, double)?,
            false => module.set_operand(product, 1, double)?,
        }
        let error = module.finalize().unwrap_err();
        assert!(error.kind() == ErrorKind::Type && error.to_string().contains("OpFMul"), "{error}");
        module.set_operand(product, 1, old)?;
        module.finalize()?;
    }
    Ok(())
}

#[test]
fn a_kernel_with_signed_values_must_choose_its_operations() -> Outcome {
    type Body = fn(&Builder, Inst) -> Result<Inst>;
    let build = |is_signed: bool, body: Body| {
        let mut module = Module::new(Target::OPENCL_1_2);
        let int = if is_signed { module.type_of::<i32>() } else { module.type_of::<u32>() };
        module.kernel("k", &[int], |b, x| body(b, x[0]).map(drop)).map(drop)
    };
    let ambiguous: [(Body, &str); 7] = [
        (|b, x| b.div(x, 2), "`s_div` or `u_div`"),
        (|b, x| b.less_than(x, 0), "`s_less_than` or `u_less_than`"),
        (|b, x| b.shift_right(x, 1), "`shift_right_arithmetic` or `shift_right_logical`"),
        (|b, x| b.min(x, 1), "`s_min` or `u_min`"),
        (|b, x| b.convert(b.type_of::<f32>(), x), "`convert_s_to_f` or `convert_u_to_f`"),
        (|b, x| b.convert(b.value_type(x)?, 1.5f32), "`convert_f_to_s` or `convert_f_to_u`"),
        (|b, x| b.convert(b.type_of::<u64>(), x), "`s_convert` or `u_convert`"),
    ];
    for (body, methods) in ambiguous {
        let error = build(true, body).unwrap_err().to_string();
        assert!(error.contains(methods), "{error}");
        build(false, body)?;
    }
    assert!(build(false, |b, x| b.div(x, -2)).is_err());
    build(true, |b, x| b.equal(b.add(b.s_div(x, -2)?, 1)?, b.convert(b.value_type(x)?, true)?))?;
    build(true, |b, x| b.convert(b.type_of::<u8>(), x))?;
    Ok(build(true, |b, x| b.for_range(0, 4, |_, _, _| Ok(())).map(|()| x))?)
}

#[test]
fn a_failed_body_leaves_the_module_as_it_was() -> Outcome {
    let mut module = scaling()?;
    let float = module.type_of::<f32>();
    let declared = module.declare_function("declared", float, &[])?;
    let listing = |module: &Module| module.insts().map(|own| own.to_string()).collect::<Vec<_>>();
    let before = (listing(&module), module.bound());
    let body = |b: &Builder| {
        let sum = b.declare(b.type_of::<f64>())?;
        b.for_range(0, 3, |b, _, _| {
            b.set(sum, b.glsl().sqrt(b.get(sum)?)?)?;
            b.if_then(b.constant(true), |_| Err(Error::new(ErrorKind::Other, "no")))
        })
    };
    assert!(module.function("f", float, &[float], |b, _| body(b)).is_err());
    assert!(module.compute("c", [1, 1, 1], body).is_err());
    assert!(module.kernel("k", &[], |b, _| body(b)).is_err());
    assert!(module.define_function(declared, |b, _| body(b)).is_err());
    module.assert_consistent();
    assert_eq!((listing(&module), module.bound()), before);

    module.define_function(declared, |b, _| b.return_value(1.0))?;
    assert!(module.define_function(declared, |b, _| b.return_value(1.0)).is_err());
    module.finalize()?;
    Ok(module.verify()?)
}

#[test]
fn a_type_that_cannot_exist_is_refused() -> Outcome {
    let mut module = Module::default();
    let (void, float) = (module.void_type()?, module.float_type(32)?);
    let pointer = module.pointer_type(StorageClass::CrossWorkgroup, float)?;
    let before = module.to_words()?;
    assert!(module.vector_type(void, 0).is_err() && module.vector_type(void, 2).is_err());
    assert!(module.vector_type(float, 0).is_err());
    assert!(module.int_type(0, false).is_err() && module.float_type(0).is_err());
    assert_eq!(module.to_words()?, before);
    Ok(module.vector_type(pointer, 2).map(drop)?)
}

fn sampling(body: impl FnOnce(&Builder, Inst, Inst, Inst) -> Result<()>) -> Result<Module> {
    let mut module = Module::new(Target::VULKAN_1_2);
    let (float, uint, pair) =
        (module.type_of::<f32>(), module.type_of::<u32>(), module.type_of::<Vec2>());
    let (index, uv) = (module.input("index", uint, 0)?, module.input("uv", pair, 1)?);
    let all = Binding::new(0, 0).unbounded();
    let textures = module.sampled_image("textures", Image::texture(float, Dim::Dim2D), all)?;
    module.fragment("main", |b| body(b, textures, b.load(index)?, b.load(uv)?))?;
    Ok(module)
}

#[test]
fn non_uniform_passes_through_a_variable() -> Outcome {
    for joins in [false, true] {
        let mut module = sampling(|b, textures, index, uv| {
            let register = b.declare(b.type_of::<u32>())?;
            b.set(register, b.non_uniform(index)?)?;
            b.if_then(b.equal(index, 1)?, |b| if joins { b.set(register, 0) } else { Ok(()) })?;
            b.image_sample_implicit_lod(b.load_at(textures, b.get(register)?)?, uv).map(drop)
        })?;
        module.finalize()?;
        module.verify()?;
        let sample = module.view(find(&module, Op::ImageSampleImplicitLod));
        assert!(sample.arg(0).unwrap().has(Decoration::NonUniform), "{module}");
    }
    Ok(())
}

#[test]
fn a_constant_passes_through_a_variable() -> Outcome {
    let offset_by = |is_constant: bool| {
        sampling(|b, textures, index, uv| {
            let register = b.declare(b.type_of::<Vec2<i32>>())?;
            b.set(register, 1)?;
            b.if_then(
                b.equal(index, 1)?,
                |b| if is_constant { Ok(()) } else { b.set(register, 2) },
            )?;
            let operands =
                (b.load_at(textures, 0)?, uv, ImageOperands::ConstOffset, b.get(register)?);
            b.emit(Op::ImageSampleImplicitLod, operands).map(drop)
        })
    };
    assert!(offset_by(false).unwrap_err().to_string().contains("must be a constant"));
    let mut module = offset_by(true)?;
    module.finalize()?;
    assert!(module.insts().all(|inst| inst.op() != Op::CopyObject));
    Ok(module.verify()?)
}

#[test]
fn a_read_of_a_variable_keeps_its_handle_and_its_decorations() -> Outcome {
    let mut reads = Vec::new();
    let mut module = sampling(|b, _, index, _| {
        let register = b.declare(b.type_of::<u32>())?;
        b.set(register, index)?;
        b.for_range(0, 4, |b, _, _| {
            reads.push(b.decorated(b.get(register)?, Decoration::RelaxedPrecision, &[])?);
            b.add(reads[0], index).map(drop)
        })?;
        b.get(register).map(|plain| reads.push(plain))
    })?;
    module.set_name(reads[1], "last")?;
    module.finalize()?;
    module.verify()?;
    let (decorated, named) = (module.view(reads[0]), module.view(reads[1]));
    assert!(decorated.has(Decoration::RelaxedPrecision) && decorated.is_used());
    assert!(!decorated.arg(0).unwrap().has(Decoration::RelaxedPrecision));
    assert_eq!(named.arg(0), decorated.arg(0));
    Ok(())
}
