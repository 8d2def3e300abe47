use spvgen::grammar::{self, ExtInstSet};
use spvgen::spv::*;

#[test]
fn names_and_values_agree_with_the_spirv_crate() {
    let mut shared = 0;
    for number in 0..10_000 {
        if let Some(peer) = spirv::Op::from_u32(number) {
            assert_eq!(Op::from_name(&format!("Op{peer:?}")).unwrap(), peer);
            assert_eq!(spirv::Op::try_from(Op::from(peer)), Ok(peer));
            shared += 1;
        }
        if let Some(peer) = spirv::Capability::from_u32(number) {
            assert_eq!(Capability::from_name(&format!("{peer:?}")).unwrap(), peer);
        }
        if let Some(peer) = spirv::Decoration::from_u32(number) {
            assert_eq!(Decoration::from_name(&format!("{peer:?}")).unwrap(), peer);
        }
    }
    assert!(shared > 800);
    assert_eq!(spirv::Capability::try_from(Capability(99_999)), Err(Capability(99_999)));
    assert_eq!(MemoryAccess::Aligned, spirv::MemoryAccess::ALIGNED);
}

#[test]
fn the_grammar_answers_queries() {
    let demote = Op::DemoteToHelperInvocationEXT.info().unwrap();
    assert_eq!(demote.name(), "OpDemoteToHelperInvocation");
    assert_eq!(demote.availability().first_version(), Some(Version::V1_6));
    let buffer_block = Decoration::BufferBlock.info().unwrap().availability();
    assert_eq!(buffer_block.last_version(), Some(Version::V1_3));
    assert!(
        StorageClass::StorageBuffer
            .info()
            .unwrap()
            .availability()
            .extensions()
            .contains(&"SPV_KHR_variable_pointers")
    );
    assert_eq!(
        grammar::operand_kind("ImageOperands")
            .unwrap()
            .enumerant_named("Grad")
            .unwrap()
            .parameters()
            .len(),
        2
    );
    assert!(ExtInstSet::built_in("NonSemantic.ClspvReflection.5").is_some());
    assert_eq!(Dim::Dim2D.to_string(), "2D");
}

#[test]
fn targets_print_as_they_parse() {
    for name in ["spv1.3", "vulkan1.1spv1.4", "opencl2.0", "opengl4.5"] {
        assert_eq!(name.parse::<Target>().unwrap().to_string(), name);
    }
    assert!("vulkan9".parse::<Target>().unwrap_err().to_string().contains("vulkan1.2"));
}
