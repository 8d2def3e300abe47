//! Sizes, offsets and strides, and the equivalence of types.

use crate::support::{self, Outcome};
use spvgen::semantics::{LayoutRule, Layouts};
use spvgen::spv::StorageClass;
use spvgen::{ErrorKind, Module, Op, Place, Section, Type, operands};

#[test]
#[ignore = "needs the reference tools"]
fn each_rule_places_members_as_glslang_does() -> Outcome {
    let rules = [
        ("std140", LayoutRule::Std140),
        ("std430", LayoutRule::Std430),
        ("scalar", LayoutRule::Scalar),
    ];
    for (name, rule) in rules {
        let source = format!(
            "#version 460
            #extension GL_EXT_scalar_block_layout : require
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            struct Inner {{ vec2 a; float16_t b; mat3 m; vec2 c; }};
            layout({name}, binding = 0) buffer Data {{
                float a; vec3 b; float c; float d[3]; Inner e[2]; uint8_t f; dvec3 g; mat2 h;
                layout(row_major) mat2x3 i[2]; f16vec3 j; u8vec2 k; Inner l; vec3 m[];
            }};
            void main() {{ a = 1; }}"
        );
        let words = support::glslang(&source, "comp", &["--target-env", "vulkan1.2"])?;
        let module = Module::from_words(&words)?;
        let data = module.by_name("Data").and_then(|view| view.as_type()).ok_or("no block")?;
        let places = |mut layouts| {
            let members = Layouts::of(&mut layouts, data).unwrap().members.iter();
            members.map(|m| (m.offset, m.array_stride, m.matrix_stride)).collect::<Vec<_>>()
        };
        assert_eq!(places(Layouts::by_rule(rule)), places(Layouts::as_declared()), "{name}");
    }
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
