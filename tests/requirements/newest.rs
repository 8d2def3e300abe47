//! The newest entries of the grammar get their types and what they require.

use spvgen::spv::Capability;
use testkit::{self, Outcome, sketch};

const GATHER: &str =
    "%image = OpTypeImage %f32 2D 0 0 0 1 Unknown; %both = OpTypeSampledImage %image
    %pointer = OpTypePointer UniformConstant %both; %texture = OpVariable %pointer UniformConstant
    %loaded = OpLoad %both %texture";
const WORD: &str = "%pointer = OpTypePointer Function %u32; %word = OpVariable %pointer Function";
const BRAIN: &str = "%brain = OpTypeFloat 16 BFloat16KHR; %b = OpUndef %brain";
const MATRIX: &str =
    "%matrix = OpTypeCooperativeMatrixKHR %f32 %c3 %c16 %c16 %c2; %m = OpUndef %matrix";

/// What it needs first, an instruction, the same with a wrong type, and its capability.
const CASES: [(&str, &str, &str, Capability); 7] = [
    (
        GATHER,
        "OpImageGatherQCOM %v4f32 %loaded %uv %c0 %c0",
        "OpImageGatherQCOM %v4f32 %loaded %uv %c0 %one",
        Capability::ImageGatherLinearQCOM,
    ),
    (
        GATHER,
        "OpImageGatherQCOM %v4f32 %loaded %uv %c0 %c2",
        "OpImageGatherQCOM %v4u32 %loaded %uv %c0 %c2",
        Capability::ImageGatherExtendedModesQCOM,
    ),
    (
        "",
        "OpBitcastExtractEXT %u8 %n %c4",
        "OpBitcastExtractEXT %f32 %n %c4",
        Capability::BitcastExtractEXT,
    ),
    (
        BRAIN,
        "OpBFloat16MulAddQCOM %f32 %b %b %one",
        "OpBFloat16MulAddQCOM %f32 %one %one %one",
        Capability::BFloat16MulAddQCOM,
    ),
    (
        MATRIX,
        "OpCooperativeMatrixGetCoordinateEXT %v2u32 %m %c0",
        "OpCooperativeMatrixGetCoordinateEXT %u32 %m %c0",
        Capability::CooperativeMatrixGetCoordinateEXT,
    ),
    (
        WORD,
        "OpPredicatedLoadINTEL %u32 %word %true %c0",
        "OpPredicatedLoadINTEL %u32 %word %true %one",
        Capability::PredicatedIOINTEL,
    ),
    (
        "%tiny = OpTypeFloat 4 Float4E2M1EXT",
        "OpFConvert %tiny %one",
        "OpFConvert %tiny %c0",
        Capability::Float4EXT,
    ),
];

fn finalized(before: &str, inst: &str) -> Outcome<spvgen::Module> {
    let mut module = sketch::module("spv1.3", &format!("{before}; %r = {inst}"));
    module.finalize()?;
    module.verify()?;
    Ok(module)
}

#[test]
fn each_is_typed_and_brings_its_capability() -> Outcome {
    for (before, right, wrong, capability) in CASES {
        assert!(finalized(before, right)?.declares_capability(capability), "{right}");
        assert!(finalized(before, wrong).is_err(), "{wrong}");
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn the_validator_accepts_each() -> Outcome {
    for (before, right, ..) in CASES {
        testkit::validate(&finalized(before, right)?.to_words()?, "spv1.3")?;
    }
    Ok(())
}
