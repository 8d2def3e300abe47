//! A mistake is an error at the call that made it.

use crate::mapping;
use spvgen::build::{Mat3, Vec2, Vec3, Vector};
use spvgen::spv::Scope;
use spvgen::{Builder, ErrorKind, Inst, Module, Op, Result};
use testkit::Outcome;

#[track_caller]
fn refuses(mistake: impl FnOnce(&Builder, Inst) -> Result<Inst>, message: &str) {
    let error = mapping(mistake).expect_err("the mistake was accepted").to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn wrong_types_are_named_in_words() {
    refuses(
        |b, x| b.f_add(b.constant(Vector([1f32; 3])), x),
        "OpFAdd: operand 2 is a 32-bit signed integer, but must be a vector of 3 32-bit floats",
    );
    refuses(
        |b, x| b.typed(b.type_of::<f32>()).i_add(x, x),
        "the result is a 32-bit float, but must be a 32-bit integer",
    );
    refuses(
        |b, x| b.glsl().sqrt(x),
        "Sqrt: the operand x is a 32-bit signed integer, but must be a float",
    );
    refuses(
        |b, x| b.load(x),
        "the operand Pointer is a 32-bit signed integer, but must be a pointer",
    );
    refuses(
        |b, _| b.mul(b.undef(b.type_of::<Mat3>())?, b.undef(b.type_of::<Vec2>())?),
        "is a vector of 2 32-bit floats, but must be a vector of 3 32-bit floats",
    );
    refuses(|b, x| b.if_else(x, |_| Ok(x), |_| Ok(x)), "the condition is a 32-bit signed integer");
    refuses(|b, _| b.composite_extract(b.undef(b.type_of::<Vec3>())?, 3), "has no member 3");
    refuses(|b, x| b.i_add(x, b.type_of::<i32>()), "is the type of a 32-bit signed integer");
    refuses(
        |b, x| b.group_non_uniform_i_add(77, spvgen::spv::GroupOperation::Reduce, x),
        "no such scope",
    );
    refuses(|b, x| b.subgroup_shuffle_intel(x, 0), "do not determine the result type");
    refuses(|b, x| b.emit(Op::IAdd, x), "it ends before its operand Operand 2");
    refuses(|b, x| b.emit(Op::SNegate, (x, Scope::Device)), "it takes only 1 operands");
}

#[test]
fn a_literal_must_fit() {
    refuses(|b, x| b.add(x, 0.5), "the literal 0.5 cannot be a 32-bit signed integer");
    refuses(|b, x| b.div(x, 1u32 << 31), "the literal 2147483648 cannot be");
    refuses(|b, x| b.add(x, 1u64 << 32), "the literal 4294967296 cannot be");
    refuses(|b, x| b.and(b.convert(b.type_of::<u8>(), x)?, -129), "the literal -129 cannot be");
    refuses(|b, _| b.less_than(b.constant(1u32), -1), "the literal -1 cannot be a 32-bit unsigned");
    refuses(|b, _| b.add(b.constant(1f32), 16_777_217), "cannot be a 32-bit float");
    refuses(|b, _| b.constant_of(b.edit(|m| m.float_type(16))?, 1e6), "cannot be a 16-bit float");
    refuses(|b, x| b.add(x, true), "the literal true");
}

#[test]
fn only_the_bits_of_a_literal_must_fit_where_the_sign_does_not_matter() -> Outcome {
    mapping(|b, x| {
        let (unsigned, byte) = (b.constant(Vector([1u32; 2])), b.constant(1i8));
        let cases = [
            (b.add(unsigned, -1)?, b.constant(Vector([u32::MAX; 2]))),
            (b.mul(b.constant(1u64), i64::MIN)?, b.constant(1u64 << 63)),
            (b.and(x, 0x8000_0000u32)?, b.constant(i32::MIN)),
            (b.xor(byte, 0xfe)?, b.constant(-2i8)),
        ];
        for (result, constant) in cases {
            assert_eq!(b.edit(|m| Ok(m.view(result).arg(1).map(Inst::from)))?, Some(constant));
        }
        Ok(x)
    })?;
    Ok(())
}

#[test]
fn misuse_of_control_flow_is_refused() {
    refuses(|b, x| b.branch(b.declare_block()?).and(b.add(x, x)), "the block has already ended");
    refuses(|b, x| b.return_value(x).map(|()| x), "the function returns nothing");
    refuses(
        |b, x| b.switch_on(x, |b, s| b.case(s, [4, 4], |_| Ok(()))).map(|()| x),
        "already has the case 4",
    );
    refuses(|b, x| b.begin_if(true).map(|_| x), "has no terminator");
    refuses(|b, x| b.edit(|_| b.add(x, x)), "inside its `edit`");
    refuses(|b, _| b.add(Module::default().constant(1), 1), "another module");
    refuses(|b, _| b.undef(b.type_of::<[f32; 0]>()), "could not be made");
}

#[test]
fn an_unfinished_phi_is_reported_by_block() -> Outcome {
    refuses(
        |b, x| {
            let (start, next) = (b.block()?, b.declare_block()?);
            b.edit(|module| module.set_name(start, "start").and(module.set_name(next, "next")))?;
            b.branch(next)?;
            b.label(next)?;
            b.deferred_phi(b.value_type(x)?)
        },
        "in the block \"next\", the phi",
    );
    let mut module = mapping(|_, x| Ok(x))?;
    let store = module.insts().find(|view| view.op() == Op::Store).unwrap().inst();
    let b = module.before(store);
    b.deferred_phi(b.type_of::<f32>())?;
    assert_eq!(module.to_words().unwrap_err().kind(), ErrorKind::Undefined);
    Ok(())
}

#[test]
fn a_failed_call_adds_nothing_to_the_function() -> Outcome {
    let count = |module: Module| module.section(spvgen::Section::Functions).count();
    let failing = mapping(|b, x| {
        assert!(
            b.f_add(x, 1.0).is_err()
                && b.begin_if(x).is_err()
                && b.begin_switch(b.constant(1.0)).is_err()
        );
        Ok(x)
    })?;
    assert_eq!(count(failing), count(mapping(|_, x| Ok(x))?));
    Ok(())
}

#[test]
fn a_users_rule_types_a_vendor_instruction() -> Outcome {
    let first_operand = |module: &Module, operands: &[spvgen::Operand]| {
        let ty = operands[0].id().and_then(|value| module.view(value).ty());
        let ty =
            ty.filter(|ty| ty.op() == Op::TypeInt).ok_or(spvgen::Error::other("integers only"))?;
        Ok(Some(ty.handle()))
    };
    let module = mapping(|b, x| {
        b.edit(|module| {
            module.add_typing_rule(Op::SubgroupShuffleINTEL, first_operand);
            module.add_ext_typing_rule("Acme.std", 7, first_operand);
            Ok(())
        })?;
        let error = b.ext_inst("Acme.std", 7, 1.5).unwrap_err();
        assert!(error.to_string().contains("integers only"));
        b.ext_inst("Acme.std", 7, b.subgroup_shuffle_intel(x, 1u32)?)
    })?;
    Ok(module.insts().try_for_each(|view| view.check_types())?)
}
