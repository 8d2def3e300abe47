//! What each decoration means for an edit of what it is on.

use super::Decoration;

/// What a decoration means for an edit of what it is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecorationRole {
    /// It describes a value, whichever instruction computes it, and goes with the value.
    Value,
    /// It says how exactly one operation is computed. The operation may be evaluated or moved, but
    /// not turned into another.
    Exactness,
    /// It promises something of an operation where it stands. The operation may be evaluated, but
    /// must not run for other operands or other invocations.
    Promise,
    /// It changes the result of an operation.
    Conversion,
    /// It says how memory is used, and is not needed once the memory is gone.
    MemoryHint,
    /// Every access to the memory counts, and stays as it is.
    Ordering,
    /// It places the parts of a type in memory.
    Layout,
    /// It connects something to the pipeline, the host or another module.
    Interface,
    /// An input with it has an effect even if nothing reads it.
    Presence,
    /// Only tools read it.
    Reflection,
    /// What it forbids has not been decided, so passes leave alone what it is on.
    Undecided,
}

impl Decoration {
    /// Whether a new instruction that is made to compute a value in another's place takes it over.
    pub(crate) fn follows_replacement(self) -> bool {
        self.role() == DecorationRole::Value
            || matches!(self, Decoration::NoContraction | Decoration::Uniform)
    }

    /// What it means for an edit of what it is on.
    pub fn role(self) -> DecorationRole {
        use Decoration as D;
        match self {
            D::RelaxedPrecision | D::NonUniform => DecorationRole::Value,
            D::NoContraction | D::FPFastMathMode | D::Invariant => DecorationRole::Exactness,
            D::NoSignedWrap | D::NoUnsignedWrap | D::Uniform | D::UniformId => {
                DecorationRole::Promise
            }
            D::SaturatedConversion
            | D::FPRoundingMode
            | D::CooperativeMatrixTransposeEXT
            | D::SaturatedToLargestFloat8NormalConversionEXT => DecorationRole::Conversion,
            D::Restrict
            | D::RestrictPointer
            | D::Aliased
            | D::AliasedPointer
            | D::Constant
            | D::NonWritable
            | D::NonReadable
            | D::Alignment
            | D::AlignmentId
            | D::MaxByteOffset
            | D::MaxByteOffsetId
            | D::FuncParamAttr => DecorationRole::MemoryHint,
            D::Volatile | D::Coherent => DecorationRole::Ordering,
            D::Block
            | D::BufferBlock
            | D::RowMajor
            | D::ColMajor
            | D::ArrayStride
            | D::ArrayStrideIdEXT
            | D::MatrixStride
            | D::GLSLShared
            | D::GLSLPacked
            | D::CPacked
            | D::Offset
            | D::OffsetIdEXT => DecorationRole::Layout,
            D::SpecId
            | D::BuiltIn
            | D::LinkageAttributes
            | D::Location
            | D::Component
            | D::Index
            | D::Binding
            | D::DescriptorSet
            | D::InputAttachmentIndex
            | D::NoPerspective
            | D::Flat
            | D::Centroid
            | D::ExplicitInterpAMD
            | D::Patch
            | D::PerPrimitiveEXT
            | D::PerVertexKHR
            | D::PerViewNV
            | D::PerTaskNV
            | D::Stream
            | D::XfbBuffer
            | D::XfbStride
            | D::OverrideCoverageNV
            | D::ViewportRelativeNV
            | D::SecondaryViewportRelativeNV
            | D::WeightTextureQCOM
            | D::BlockMatchTextureQCOM
            | D::BlockMatchSamplerQCOM
            | D::BindlessSamplerNV
            | D::BindlessImageNV
            | D::BoundSamplerNV
            | D::BoundImageNV => DecorationRole::Interface,
            D::Sample | D::PassthroughNV => DecorationRole::Presence,
            D::CounterBuffer | D::UserSemantic | D::UserTypeGOOGLE => DecorationRole::Reflection,
            _ => DecorationRole::Undecided,
        }
    }
}
