//! Named classes of opcodes and storage classes. Only this file relies on how the specification numbers them.

use super::{DebugOp, Op, StorageClass};

/// The numbers below this, which most instructions have, are looked up in a table.
const CORE_NUMBERS: usize = 416;

/// A predicate for each list of opcodes and ranges of them.
macro_rules! classes {
    ($ty:ident: $($(#[$doc:meta])* $vis:vis $name:ident = $($first:ident $(..= $last:ident)?),+;)*) => {
        impl $ty {$(
            $(#[$doc])*
            #[inline]
            $vis const fn $name(self) -> bool {
                const fn is_listed(own: $ty) -> bool {
                    $(classes!(@has own.0, $ty::$first.0 $(, $ty::$last.0)?))||+
                }
                const CORE: &[bool; CORE_NUMBERS] = &{
                    let (mut table, mut at) = ([false; CORE_NUMBERS], 0);
                    while at < CORE_NUMBERS {
                        table[at] = is_listed($ty(at as _));
                        at += 1;
                    }
                    table
                };
                const IS_LONG: bool = [$($ty::$first),+].len() > 2;
                match self.0 as usize {
                    number @ ..CORE_NUMBERS if IS_LONG => CORE[number],
                    _ => is_listed(self),
                }
            }
        )*}
    };
    (@has $own:expr, $only:expr) => { $own == $only };
    (@has $own:expr, $first:expr, $last:expr) => { $first <= $own && $own <= $last };
}

classes! { Op:
    /// Whether the result is a constant that specialisation cannot change.
    pub is_constant = ConstantTrue..=ConstantNull, ConstantPipeStorage, ConstantCompositeReplicateEXT,
        ConstantStringAMDX, ConstantSizeOfEXT, ConstantDataKHR, ConstantFunctionPointerINTEL;
    /// Whether the result is a specialisation constant.
    pub is_spec_constant = SpecConstantTrue..=SpecConstantOp, SpecConstantCompositeReplicateEXT,
        SpecConstantStringAMDX, SpecConstantDataKHR, SpecConstantTargetINTEL,
        SpecConstantArchitectureINTEL, SpecConstantCapabilitiesINTEL;
    /// Whether the instruction ends a block.
    pub is_terminator = Branch..=Unreachable, TerminateInvocation, TerminateRayKHR,
        IgnoreIntersectionKHR, EmitMeshTasksEXT, AbortKHR;
    /// Whether it ends a block by going to another.
    pub is_branch = Branch..=Switch;
    /// Whether this is `OpReturn` or `OpReturnValue`.
    pub is_return = Return, ReturnValue;
    /// Whether this is `OpSelectionMerge` or `OpLoopMerge`.
    pub is_merge = SelectionMerge, LoopMerge;
    /// Whether this is `OpVariable` or `OpUntypedVariableKHR`.
    pub is_variable = Variable, UntypedVariableKHR;
    /// Whether this is `OpExtInst` or `OpExtInstWithForwardRefsKHR`.
    pub is_ext_inst = ExtInst, ExtInstWithForwardRefsKHR;
    /// Whether this is `OpAccessChain` or `OpInBoundsAccessChain`: a base, and then only indices.
    pub is_indexing = AccessChain, InBoundsAccessChain;
    /// Whether it is an access chain of any kind.
    pub is_access_chain = AccessChain..=PtrAccessChain, InBoundsPtrAccessChain,
        UntypedAccessChainKHR..=UntypedInBoundsAccessChainKHR,
        UntypedPtrAccessChainKHR..=UntypedInBoundsPtrAccessChainKHR;
    /// Whether it is an atomic operation on the memory that its first operand points at.
    pub is_atomic = AtomicLoad..=AtomicXor, AtomicFlagTestAndSet, AtomicFlagClear, AtomicFMinEXT,
        AtomicFMaxEXT, AtomicFAddEXT;
    /// Whether it is `OpDPdx` or one of its kin.
    pub is_derivative = DPdx..=FwidthCoarse;
    /// Whether it samples, fetches or gathers from an image that no shader writes, and is not sparse.
    pub is_texture_read = ImageSampleImplicitLod..=ImageDrefGather;
    /// Whether it is `OpDot` or a product with a matrix, other than by a scalar.
    pub is_linear_product = VectorTimesMatrix..=Dot;
    /// Whether it is a sum, difference, product or quotient of integers, a comparison of them, a
    /// shift, or an operation on their bits or on booleans, with two operands.
    pub is_binary_integer = IAdd, ISub, IMul, UDiv, SDiv, UMod..=SMod, LogicalEqual..=LogicalAnd,
        IEqual..=SLessThanEqual, ShiftRightLogical..=BitwiseAnd;
    /// Whether its two operands may change places.
    pub is_commutative = IAdd, IMul, FAdd, FMul, BitwiseOr..=BitwiseAnd, LogicalEqual..=LogicalAnd,
        IEqual, INotEqual;

    /// Whether each component of a vector result comes from the same one of the operands, and any
    /// value there is harmless.
    pub is_lanewise = Phi, Select, SNegate..=FMul, FDiv, VectorTimesScalar, ConvertSToF, ConvertUToF,
        BitwiseOr..=BitwiseAnd;

    /// Its first operand is what it names or decorates.
    pub(crate) is_annotation = Name, MemberName, Decorate, MemberDecorate, DecorateId, DecorateString,
        MemberDecorateString, MemberDecorateIdEXT;
    /// It only passes its operands on, whatever their type.
    pub(crate) passes_on = Variable, AccessChain, InBoundsAccessChain, Load, Store, CopyMemory,
        CompositeConstruct..=CopyObject, Select, Phi, Undef;
    /// It declares a type whose parts all have the type of its first operand.
    pub(crate) is_sequence_type = TypeVector, TypeMatrix, TypeArray, TypeRuntimeArray, TypeVectorIdEXT,
        TypeNodePayloadArrayAMDX, TypeCooperativeMatrixKHR, TypeCooperativeMatrixNV;
    /// It carries on the operands of the global before it.
    pub(crate) is_continuation = TypeStructContinuedINTEL..=SpecConstantCompositeContinuedINTEL;
    /// Two equal declarations with this opcode are different types.
    pub(crate) is_repeatable_type = TypeArray..=TypeStruct, TypePointer, TypeUntypedPointerKHR,
        TypeNodePayloadArrayAMDX;
    /// It computes a value from its operands alone.
    pub(crate) is_computation = ConvertFToU..=BitCount, AccessChain..=InBoundsPtrAccessChain,
        VectorExtractDynamic..=SampledImage, CopyLogical..=PtrDiff, SDot..=SUDotAccSat,
        Image..=ImageQuerySize, ImageQueryLevels, ImageQuerySamples, ImageTexelPointer,
        UntypedAccessChainKHR..=UntypedInBoundsAccessChainKHR,
        UntypedPtrAccessChainKHR..=UntypedArrayLengthKHR, ImageSparseTexelsResident, SizeOf,
        BitcastExtractEXT, BFloat16MulAddQCOM, CompositeConstructReplicateEXT,
        ConvertUToAccelerationStructureKHR;
    /// The types of its operands, and its literals and members, decide whether it is well typed.
    pub(crate) is_typed_by_operand_types = ConvertFToU..=QuantizeToF16, Bitcast..=SMulExtended,
        Any..=FUnordGreaterThanEqual, ShiftRightLogical..=BitCount, VectorShuffle..=Transpose,
        Load, Store, AccessChain, InBoundsAccessChain, SampledImage, ExtInst;
    pub(crate) is_specialisable_in_core = AccessChain..=PtrAccessChain, InBoundsPtrAccessChain, VectorShuffle,
        CompositeExtract, CompositeInsert, ConvertFToU..=ConvertPtrToU, ConvertUToPtr..=GenericCastToPtr,
        Bitcast..=FMod, LogicalEqual..=SLessThanEqual, ShiftRightLogical..=Not;
    pub(crate) is_specialisable_only_in_kernels = ConvertFToU..=ConvertUToF, ConvertPtrToU,
        ConvertUToPtr..=GenericCastToPtr, Bitcast, FNegate, FAdd, FSub, FMul, FDiv, FRem, FMod,
        AccessChain..=PtrAccessChain, InBoundsPtrAccessChain;
    /// Whether it shuffles a vector, or constructs, extracts from or inserts into a composite.
    pub is_composite_operation = VectorShuffle..=CompositeInsert;
    /// Whether it is arithmetic with one result, on scalars, vectors or matrices.
    pub is_plain_arithmetic = SNegate..=OuterProduct;
    pub(crate) is_numeric_conversion = ConvertFToU..=FConvert;
    pub(crate) is_pointer_conversion = ConvertPtrToU, ConvertUToPtr..=GenericCastToPtrExplicit;
    /// Whether it compares two integers.
    pub is_integer_comparison = IEqual..=SLessThanEqual;
    /// Whether it compares or classifies floats.
    pub is_float_test = IsNan..=Unordered, FOrdEqual..=FUnordGreaterThanEqual;
    pub(crate) is_integer_dot = SDot..=SUDotAccSat;
    pub(crate) is_core_atomic = AtomicLoad..=AtomicXor;

    /// Whether it reads an image, or asks about one, at a level of detail found from derivatives.
    pub has_implicit_lod = ImageSampleImplicitLod, ImageSampleDrefImplicitLod,
        ImageSampleProjImplicitLod, ImageSampleProjDrefImplicitLod, ImageSparseSampleImplicitLod,
        ImageSparseSampleDrefImplicitLod, ImageSparseSampleProjImplicitLod,
        ImageSparseSampleProjDrefImplicitLod, ImageQueryLod;
    /// Whether it samples, fetches, gathers or reads texels.
    pub reads_texels = ImageSampleImplicitLod..=ImageRead,
        ImageSparseSampleImplicitLod..=ImageSparseDrefGather, ImageSparseRead, ImageGatherQCOM;
    pub(crate) is_sample = ImageSampleImplicitLod..=ImageSampleProjDrefExplicitLod,
        ImageSparseSampleImplicitLod..=ImageSparseSampleProjDrefExplicitLod;
    /// Whether it gathers one component of four texels.
    pub is_gather = ImageGather, ImageDrefGather, ImageSparseGather, ImageSparseDrefGather,
        ImageGatherQCOM;
    pub(crate) is_sparse = ImageSparseSampleImplicitLod..=ImageSparseDrefGather, ImageSparseRead;
    pub(crate) is_projective = ImageSampleProjImplicitLod..=ImageSampleProjDrefExplicitLod,
        ImageSparseSampleProjImplicitLod..=ImageSparseSampleProjDrefExplicitLod;
    pub(crate) compares_depth = ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod,
        ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod, ImageDrefGather,
        ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod,
        ImageSparseSampleProjDrefImplicitLod, ImageSparseSampleProjDrefExplicitLod,
        ImageSparseDrefGather;
    pub(crate) is_image_query = ImageQueryFormat..=ImageQuerySamples;
    pub(crate) reads_ray_query = RayQueryGetIntersectionTypeKHR,
        RayQueryGetRayTMinKHR..=RayQueryGetIntersectionWorldToObjectKHR;

    /// It computes a value from those of the subgroup's active invocations, and does nothing else.
    pub(crate) is_subgroup_exchange = GroupNonUniformElect..=GroupNonUniformQuadSwap,
        SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupAllKHR..=SubgroupReadInvocationKHR;
    /// It is an `OpGroupNonUniform` instruction with an execution scope.
    pub(crate) is_non_uniform = GroupNonUniformElect..=GroupNonUniformQuadSwap,
        GroupNonUniformRotateKHR;
    pub(crate) reorders_invocations = ReorderThreadWithHitObjectNV, ReorderThreadWithHintNV,
        HitObjectReorderExecuteShaderEXT..=HitObjectTraceMotionReorderExecuteEXT,
        ReorderThreadWithHintEXT, ReorderThreadWithHitObjectEXT;
    pub(crate) uses_hit_object = HitObjectRecordHitMotionNV..=ReorderThreadWithHitObjectNV,
        HitObjectRecordFromQueryEXT..=HitObjectTraceMotionReorderExecuteEXT,
        ReorderThreadWithHitObjectEXT..=HitObjectGetRayTMaxEXT,
        HitObjectGetClusterIdNV..=HitObjectIsMissEXT,
        HitObjectGetSpherePositionNV..=HitObjectIsLSSHitNV;
    pub(crate) reads_ray_geometry = RayQueryGetIntersectionTriangleVertexPositionsKHR,
        RayQueryGetIntersectionClusterIdNV,
        RayQueryGetIntersectionSpherePositionNV..=RayQueryGetIntersectionLSSHitValueNV,
        RayQueryIsSphereHitNV, RayQueryIsLSSHitNV;
    /// Its first operand is a type, and the others are values.
    pub(crate) has_type_operand = CooperativeMatrixLengthKHR, CooperativeMatrixLengthNV,
        UntypedAccessChainKHR..=UntypedInBoundsAccessChainKHR,
        UntypedPtrAccessChainKHR..=UntypedArrayLengthKHR;
    pub(crate) matches_blocks = ImageBlockMatchSSDQCOM, ImageBlockMatchSADQCOM,
        ImageBlockMatchWindowSSDQCOM..=ImageBlockMatchGatherSADQCOM;
    /// It gives one result to all the active invocations of its scope.
    pub(crate) broadcasts = GroupNonUniformAll..=GroupNonUniformBallot, GroupAll..=GroupBroadcast,
        SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupAllKHR..=SubgroupAllEqualKHR,
        SubgroupReadInvocationKHR;
    pub(crate) is_shuffle = GroupNonUniformShuffle..=GroupNonUniformShuffleDown;
    pub(crate) is_subgroup_reduction = GroupNonUniformIAdd..=GroupNonUniformLogicalXor;
    /// Whether it is a reduction or scan of the capability `Groups`.
    pub is_group_reduction = GroupIAdd..=GroupSMax, GroupIMulKHR..=GroupLogicalXorKHR,
        GroupIAddNonUniformAMD..=GroupSMaxNonUniformAMD;
    pub(crate) reduces_booleans = GroupNonUniformLogicalAnd..=GroupNonUniformLogicalXor,
        GroupLogicalAndKHR..=GroupLogicalXorKHR;
    pub(crate) reduces_floats = GroupNonUniformFAdd, GroupNonUniformFMul, GroupNonUniformFMin,
        GroupNonUniformFMax, GroupFAdd, GroupFMin, GroupFMax, GroupFMulKHR, GroupFAddNonUniformAMD,
        GroupFMinNonUniformAMD, GroupFMaxNonUniformAMD;
}

classes! { DebugOp:
    /// Whether it describes a type, or a member or parameter of one.
    pub is_type = DebugTypeBasic..=DebugTypeTemplateParameterPack, DebugTypeMatrix;
    /// Whether it describes a part of a function, and means nothing unless something refers to it.
    pub is_function_detail = DebugFunctionDeclaration..=DebugExpression;
}

classes! { StorageClass:
    /// Whether it is `Input` or `Output`.
    pub is_input_or_output = Input, Output;
    /// Another stage sees it.
    pub(crate) joins_stages = Input, Output, RayPayloadKHR, IncomingRayPayloadKHR, CallableDataKHR,
        IncomingCallableDataKHR, HitAttributeKHR, TaskPayloadWorkgroupEXT;
    pub(crate) is_shared_with_host = StorageBuffer, Uniform, PhysicalStorageBuffer, CrossWorkgroup,
        UniformConstant, Image, ShaderRecordBufferKHR;
    /// In a shader, the parts of what it holds must say where they lie.
    pub(crate) is_laid_out = Uniform, StorageBuffer, PhysicalStorageBuffer, PushConstant;
}

impl Op {
    /// Whether equal instructions with this opcode can stand for each other.
    #[inline]
    pub fn is_shareable(self) -> bool {
        self.is_type() || self.is_constant() || matches!(self, Op::Undef | Op::String)
    }

    /// Whether it names what it decorates, itself or for a group.
    #[inline]
    pub(crate) fn has_targets(self) -> bool {
        self.is_annotation() || matches!(self, Op::GroupDecorate | Op::GroupMemberDecorate)
    }

    /// Whether it is part of the flow graph.
    #[inline]
    pub(crate) fn shapes_flow(self) -> bool {
        self.is_terminator() || self.is_merge() || self == Op::Label
    }

    /// Whether `OpSpecConstantOp` may hold it. Extensions add opcodes of their own.
    pub(crate) const fn is_specialisable(self) -> bool {
        self.is_specialisable_in_core() || self.0 >= Op::TerminateInvocation.0
    }
}
