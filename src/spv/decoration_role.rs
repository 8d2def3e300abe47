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
        macro_rules! roles {
            ($($role:ident: $($kind:ident),+;)*) => {
                match self {
                    $($(Decoration::$kind)|+ => DecorationRole::$role,)*
                    _ => DecorationRole::Undecided,
                }
            };
        }
        roles! {
            Value: RelaxedPrecision, NonUniform;
            Exactness: NoContraction, FPFastMathMode, Invariant;
            Promise: NoSignedWrap, NoUnsignedWrap, Uniform, UniformId;
            Conversion: SaturatedConversion, FPRoundingMode, CooperativeMatrixTransposeEXT,
                SaturatedToLargestFloat8NormalConversionEXT;
            MemoryHint: Restrict, RestrictPointer, Aliased, AliasedPointer, Constant, NonWritable,
                NonReadable, Alignment, AlignmentId, MaxByteOffset, MaxByteOffsetId, FuncParamAttr;
            Ordering: Volatile, Coherent;
            Layout: Block, BufferBlock, RowMajor, ColMajor, ArrayStride, ArrayStrideIdEXT,
                MatrixStride, GLSLShared, GLSLPacked, CPacked, Offset, OffsetIdEXT;
            Interface: SpecId, BuiltIn, LinkageAttributes, Location, Component, Index, Binding,
                DescriptorSet, InputAttachmentIndex, NoPerspective, Flat, Centroid,
                ExplicitInterpAMD, Patch, PerPrimitiveEXT, PerVertexKHR, PerViewNV, PerTaskNV,
                Stream, XfbBuffer, XfbStride, OverrideCoverageNV, ViewportRelativeNV,
                SecondaryViewportRelativeNV, WeightTextureQCOM, BlockMatchTextureQCOM,
                BlockMatchSamplerQCOM, BindlessSamplerNV, BindlessImageNV, BoundSamplerNV,
                BoundImageNV;
            Presence: Sample, PassthroughNV;
            Reflection: CounterBuffer, UserSemantic, UserTypeGOOGLE;
        }
    }
}
