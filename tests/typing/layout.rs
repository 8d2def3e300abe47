//! Sizes, offsets and strides, and the equivalence of types.

use spvgen::semantics::{LayoutRule, Layouts};
use spvgen::spv::StorageClass;
use spvgen::{ErrorKind, Module, Op, Place, Section, Type, operands};
use testkit::{self, Outcome, Rng};

/// Members of any scalar, vector or matrix type or of the first `structs` structs, and arrays of them.
fn members(rng: &mut Rng, structs: usize, in_block: bool) -> String {
    let kinds = [("uint8_t", "u8"), ("float16_t", "f16"), ("float", ""), ("double", "d")];
    let member = |at| {
        let (scalar, prefix) = kinds[rng.usize(..4)];
        let ty = match rng.u32(..5) {
            0 | 1 if structs > 0 => format!("S{}", rng.usize(..structs)),
            2 => format!("{prefix}vec{}", rng.u32(2..5)),
            3 if prefix != "u8" => format!("{prefix}mat{}x{}", rng.u32(2..5), rng.u32(2..5)),
            _ => scalar.into(),
        };
        let order = if in_block && rng.bool() { "layout(row_major) " } else { "" };
        let lengths = (0..rng.u32(..4).saturating_sub(1)).map(|_| format!("[{}]", rng.u32(1..4)));
        format!("{order}{ty} m{at}{}; ", lengths.collect::<String>())
    };
    (0..if in_block { 8 } else { 3 }).map(member).collect()
}

#[test]
#[ignore = "needs the reference tools"]
fn each_rule_places_members_as_glslang_does() -> Outcome {
    let rules = [
        ("std140", LayoutRule::Std140),
        ("std430", LayoutRule::Std430),
        ("scalar", LayoutRule::Scalar),
    ];
    for (seed, (name, rule)) in rules.into_iter().cycle().take(30).enumerate() {
        let rng = &mut Rng::with_seed(seed as u64);
        let mut source = String::from(
            "#version 460
            #extension GL_EXT_scalar_block_layout : require
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            void main() {}\n",
        );
        (0..4)
            .for_each(|at| source += &format!("struct S{at} {{ {} }};\n", members(rng, at, false)));
        for at in 0..8 {
            let members = members(rng, 4, true);
            source += &format!(
                "layout({name}, binding = {at}) buffer B{at} {{ {members} S0 rest[]; }} b{at};\n"
            );
        }
        let module = Module::from_words(&testkit::glslang(&source, "comp", &[])?)?;
        let structs: Vec<_> = module.types().filter(|ty| ty.op() == Op::TypeStruct).collect();
        assert!(structs.len() > 8);
        for ty in structs {
            let places = |mut layouts| {
                let members = Layouts::of(&mut layouts, ty).unwrap().members.iter();
                members.map(|m| (m.offset, m.array_stride, m.matrix_stride)).collect::<Vec<_>>()
            };
            let [ours, theirs] = [Layouts::by_rule(rule), Layouts::as_declared()].map(places);
            assert_eq!(ours, theirs, "{:?} in\n{source}", ty.name());
        }
    }
    Ok(())
}

#[test]
fn the_scalar_layout_pads_no_tail() -> Outcome {
    let mut module = Module::default();
    let ty = module.type_of::<((f64, f32), f32, [(f64, f32); 2], f32)>();
    let mut layouts = Layouts::by_rule(LayoutRule::Scalar);
    let members = &layouts.of(module.view(ty))?.members;
    assert_eq!(members.iter().map(|member| member.offset).collect::<Vec<_>>(), [0, 12, 16, 44]);
    assert_eq!(members[2].array_stride, Some(16));
    Ok(())
}

fn nest(module: &mut Module, width: u32, depth: usize, twice: bool) -> spvgen::Result<Type> {
    let mut ty = module.float_type(width)?;
    for _ in 0..depth {
        let members = operands![ty, ty];
        ty = module.intern_type(Op::TypeStruct, &members[..1 + usize::from(twice)], &[])?;
    }
    Ok(ty)
}

#[test]
fn deep_and_exponentially_shared_types_are_quick() -> Outcome {
    let (mut module, mut other) = (Module::default(), Module::default());
    let deep = nest(&mut module, 32, 20_000, false)?;
    let (wide, huge) = (nest(&mut module, 32, 25, true)?, nest(&mut module, 32, 200, true)?);
    let (twin, unlike) = (nest(&mut other, 32, 200, true)?, nest(&mut other, 64, 200, true)?);
    let mut layouts = Layouts::by_rule(LayoutRule::Std430);
    assert_eq!(layouts.of(module.view(huge)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(layouts.of(module.view(deep))?.size, 4);
    assert_eq!(layouts.of(module.view(wide))?.size, 4 << 25);
    assert!(module.view(huge).is_equivalent(other.view(twin)));
    assert!(!module.view(huge).is_equivalent(other.view(unlike)));
    Ok(())
}

#[test]
fn a_cycle_has_a_layout_only_through_a_pointer() -> Outcome {
    let mut module = Module::default();
    let mut ring = |by_pointer: bool| -> spvgen::Result<Type> {
        let node = module.declare_type()?;
        let pointer = module.pointer_type(StorageClass::PhysicalStorageBuffer, node)?;
        let member = if by_pointer { pointer } else { node };
        module.define(node, Place::Section(Section::Globals), Op::TypeStruct, operands![member])?;
        Ok(node)
    };
    let (list, twin, knot) = (ring(true)?, ring(true)?, ring(false)?);
    let mut layouts = Layouts::as_declared();
    assert_eq!(layouts.of(module.view(list))?.size, 8);
    assert!(layouts.of(module.view(knot)).unwrap_err().to_string().contains("contains itself"));
    assert!(module.view(list).is_equivalent(module.view(twin)));
    assert!(!module.view(list).is_equivalent(module.view(knot)));
    Ok(())
}
