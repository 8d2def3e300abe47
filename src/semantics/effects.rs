//! What executing an instruction does besides producing its result.

use crate::ir::View;
use crate::spv::{DecorationRole, GlslOp, ImageOperands, MemoryAccess, Op, OpenClOp};

/// The effects of an instruction. What the library does not know has all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects(u8);

impl Effects {
    const NONE: Effects = Effects(0);

    const READS: Effects = Effects(1);

    const WRITES: Effects = Effects(2);

    const CONVERGENT: Effects = Effects(4);

    const MEMORY: Effects = Effects(1 | 2);

    const SAMPLES: Effects = Effects(1 | 4);

    const ALL: Effects = Effects(7);

    /// Whether the result depends on the operands alone, and nothing else happens.
    #[inline]
    pub fn is_pure(self) -> bool {
        self == Effects::NONE
    }

    /// Whether it reads memory or other state that can change.
    #[inline]
    pub fn reads(self) -> bool {
        self.0 & Effects::READS.0 != 0
    }

    /// Whether it writes memory or has another effect that forbids removing it.
    #[inline]
    pub fn writes(self) -> bool {
        self.0 & Effects::WRITES.0 != 0
    }

    /// Whether it depends on which other invocations execute it, so that it must not move across
    /// control flow: derivatives, implicit-LOD samples, subgroup operations and barriers.
    #[inline]
    pub fn depends_on_invocations(self) -> bool {
        self.0 & Effects::CONVERGENT.0 != 0
    }
}

impl View<'_> {
    /// What executing it does, going by its opcode and operands.
    ///
    /// A call has every effect; `analysis::MemoryUse` looks inside. `analysis::Memories` knows
    /// which memory is volatile or coherent.
    #[inline(always)]
    pub fn effects(self) -> Effects {
        match self.op() {
            _ if self.is_opaque() => Effects::ALL,
            op if op.is_computation() => match self.ty().map(|ty| ty.op()) {
                Some(Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV) => {
                    Effects::CONVERGENT
                }
                _ => Effects::NONE,
            },
            Op::Load if self.node.len == 4 => Effects::READS,
            Op::Store if self.node.len == 3 => Effects::WRITES,
            op => self.other_effects(op),
        }
    }

    #[inline(never)]
    fn other_effects(self, op: Op) -> Effects {
        match op {
            Op::Branch | Op::Return => Effects::WRITES,
            Op::Load if self.is_unordered() => Effects::READS,
            Op::Store if self.is_unordered() => Effects::WRITES,
            Op::Load | Op::Store | Op::CopyMemory | Op::CopyMemorySized => Effects::MEMORY,
            Op::PredicatedLoadINTEL | Op::PredicatedStoreINTEL => Effects::MEMORY,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => self.extended_effects(),
            Op::Nop | Op::Undef | Op::Phi | Op::Label | Op::FunctionParameter => Effects::NONE,
            Op::Variable | Op::UntypedVariableKHR => Effects::NONE,
            _ if self.is_ordered_image_access() => Effects::ALL,
            _ if op.has_implicit_lod() => Effects::SAMPLES,
            // A bias makes a gather depend on derivatives.
            Op::ImageGather | Op::ImageSparseGather | Op::ImageGatherQCOM
                if self.image_operands().contains(ImageOperands::Bias) =>
            {
                Effects::SAMPLES
            }
            _ if op.reads_texels() || op.reads_ray_query() => Effects::READS,
            Op::IsHelperInvocationEXT => Effects::READS,
            Op::ImageWrite => Effects::WRITES,
            _ if op.is_derivative() || op.is_subgroup_exchange() => Effects::CONVERGENT,
            _ if op.is_atomic() => Effects::MEMORY,
            _ if op.is_branch() || op.is_return() || op.is_merge() => Effects::WRITES,
            _ if op.is_type() || op.is_constant() || op.is_spec_constant() => Effects::NONE,
            _ => Effects::ALL,
        }
    }

    fn is_ordered_image_access(self) -> bool {
        let ordered = ImageOperands::VolatileTexel
            | ImageOperands::MakeTexelVisible
            | ImageOperands::NonPrivateTexel;
        self.op().reads_texels() && self.image_operands() & ordered != ImageOperands::None
    }

    fn image_operands(self) -> ImageOperands {
        ImageOperands(self.literals().next().unwrap_or(0))
    }

    /// Whether a load or store has no memory operand that orders it or makes it volatile.
    #[inline]
    fn is_unordered(self) -> bool {
        let hints = MemoryAccess::Aligned | MemoryAccess::Nontemporal;
        self.literals().next().is_none_or(|mask| hints.contains(MemoryAccess(mask)))
    }

    fn extended_effects(self) -> Effects {
        let takes_pointer =
            || self.args().any(|arg| arg.ty().is_some_and(|ty| ty.storage_class().is_some()));
        match (self.glsl_op(), self.opencl_op()) {
            (Some(GlslOp::Modf | GlslOp::Frexp), _) => Effects::WRITES,
            (
                Some(
                    GlslOp::InterpolateAtCentroid
                    | GlslOp::InterpolateAtSample
                    | GlslOp::InterpolateAtOffset,
                ),
                _,
            ) => Effects::SAMPLES,
            (Some(_), _) => Effects::NONE,
            (_, Some(OpenClOp::printf)) => Effects::ALL,
            (_, Some(_)) if takes_pointer() => Effects::MEMORY,
            (_, Some(_)) => Effects::NONE,
            _ => Effects::ALL,
        }
    }

    /// Whether it may run where it did not before: it is pure, defined for all operands, free to
    /// leave its block, and touches no descriptor.
    pub fn is_speculatable(self) -> bool {
        let divisor = || self.arg(1).and_then(View::splat_bits);
        let is_minus_one = |bits: u64| {
            self.ty()
                .and_then(|ty| ty.scalar().width())
                .is_none_or(|width| bits.count_ones() == width)
        };
        let is_data = |value: View| {
            value.ty().is_none_or(|ty| ty.storage_class().is_none() && !ty.is_descriptor())
        };
        let is_undemanding = |role| {
            use DecorationRole::{Conversion, Exactness, Value};
            matches!(role, Value | Exactness | Conversion)
        };
        self.effects().is_pure()
            && match self.op() {
                Op::UDiv | Op::UMod => divisor().is_some_and(|bits| bits != 0),
                Op::SDiv | Op::SRem | Op::SMod => {
                    divisor().is_some_and(|bits| bits != 0 && !is_minus_one(bits))
                }
                // An index or a value that is out of range is undefined behaviour.
                Op::VectorExtractDynamic | Op::VectorInsertDynamic => false,
                Op::ConvertFToU | Op::ConvertFToS => false,
                op if op.is_indexing() => self.stays_in_range(0),
                op => {
                    (op.is_computation() || op.is_ext_inst())
                        && is_data(self)
                        && self.args().all(is_data)
                }
            }
            && self.decorations().all(|found| is_undemanding(found.kind().role()))
    }

    /// Whether an access chain's indices, after the first `skipped`, are constants within bounds.
    pub(crate) fn stays_in_range(self, skipped: usize) -> bool {
        let base = self.arg(0).and_then(|base| base.pointee());
        let reached = self.args().skip(1).enumerate().try_fold(base, |ty, (at, index)| {
            let (ty, index) = (ty?, index.constant_bits().and_then(|bits| bits.try_into().ok()));
            let is_within = index.zip(ty.member_count()).is_some_and(|(at, count)| at < count);
            (is_within || at < skipped).then(|| ty.member(index.unwrap_or(0)))
        });
        reached.is_some()
    }
}
