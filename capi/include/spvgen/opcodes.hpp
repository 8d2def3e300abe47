// Generated from the grammar by capi/tests/headers.

#pragma once

#include "operands.hpp"

namespace spvgen::detail {

/// A method for each instruction. `more` is its lists and optional operands.
template <class Emitter> class CoreOpcodes : public Emitter {
public:
    using Emitter::Emitter;

    Inst nop() const { return this->build(0, this->given_type()); } ///< OpNop
    Inst undef(Type result_type) const { return this->build(1, result_type); } ///< OpUndef
    Inst source_continued(Text continued_source) const { return this->build(2, this->given_type(), continued_source); } ///< OpSourceContinued
    template <class... More> Inst source(Word source_language, Word version, const More &...more) const { return this->build(3, this->given_type(), source_language, version, more...); } ///< OpSource
    Inst source_extension(Text extension) const { return this->build(4, this->given_type(), extension); } ///< OpSourceExtension
    Inst name(Arg target, Text name) const { return this->build(5, this->given_type(), target, name); } ///< OpName
    Inst member_name(Arg type_, Word member, Text name) const { return this->build(6, this->given_type(), type_, member, name); } ///< OpMemberName
    Inst string(Text string) const { return this->build(7, this->given_type(), string); } ///< OpString
    Inst extension(Text name) const { return this->build(10, this->given_type(), name); } ///< OpExtension
    Inst ext_inst_import(Text name) const { return this->build(11, this->given_type(), name); } ///< OpExtInstImport
    Inst memory_model(Word addressing_model, Word memory_model) const { return this->build(14, this->given_type(), addressing_model, memory_model); } ///< OpMemoryModel
    template <class... More> Inst entry_point(Word execution_model, Arg entry_point, Text name, const More &...more) const { return this->build(15, this->given_type(), execution_model, entry_point, name, more...); } ///< OpEntryPoint
    template <class... More> Inst execution_mode(Arg entry_point, Word mode, const More &...more) const { return this->build(16, this->given_type(), entry_point, mode, more...); } ///< OpExecutionMode
    Inst capability(Word capability) const { return this->build(17, this->given_type(), capability); } ///< OpCapability
    Type type_void() const { return Type(this->build(19, this->given_type())); } ///< OpTypeVoid
    Type type_bool() const { return Type(this->build(20, this->given_type())); } ///< OpTypeBool
    Type type_int(Word width, Word signedness) const { return Type(this->build(21, this->given_type(), width, signedness)); } ///< OpTypeInt
    template <class... More> Type type_float(Word width, const More &...more) const { return Type(this->build(22, this->given_type(), width, more...)); } ///< OpTypeFloat
    Type type_vector(Arg component_type, Word component_count) const { return Type(this->build(23, this->given_type(), component_type, component_count)); } ///< OpTypeVector
    Type type_matrix(Arg column_type, Word column_count) const { return Type(this->build(24, this->given_type(), column_type, column_count)); } ///< OpTypeMatrix
    template <class... More> Type type_image(Arg sampled_type, Word dim, Word depth, Word arrayed, Word ms, Word sampled, Word image_format, const More &...more) const { return Type(this->build(25, this->given_type(), sampled_type, dim, depth, arrayed, ms, sampled, image_format, more...)); } ///< OpTypeImage
    Type type_sampler() const { return Type(this->build(26, this->given_type())); } ///< OpTypeSampler
    Type type_sampled_image(Arg image_type) const { return Type(this->build(27, this->given_type(), image_type)); } ///< OpTypeSampledImage
    Type type_array(Arg element_type, Arg length) const { return Type(this->build(28, this->given_type(), element_type, length)); } ///< OpTypeArray
    Type type_runtime_array(Arg element_type) const { return Type(this->build(29, this->given_type(), element_type)); } ///< OpTypeRuntimeArray
    template <class... More> Type type_struct(const More &...more) const { return Type(this->build(30, this->given_type(), more...)); } ///< OpTypeStruct
    Type type_opaque(Text the_name_of_the_opaque_type) const { return Type(this->build(31, this->given_type(), the_name_of_the_opaque_type)); } ///< OpTypeOpaque
    Type type_pointer(Word storage_class, Arg type_) const { return Type(this->build(32, this->given_type(), storage_class, type_)); } ///< OpTypePointer
    template <class... More> Type type_function(Arg return_type, const More &...more) const { return Type(this->build(33, this->given_type(), return_type, more...)); } ///< OpTypeFunction
    Type type_event() const { return Type(this->build(34, this->given_type())); } ///< OpTypeEvent
    Type type_device_event() const { return Type(this->build(35, this->given_type())); } ///< OpTypeDeviceEvent
    Type type_reserve_id() const { return Type(this->build(36, this->given_type())); } ///< OpTypeReserveId
    Type type_queue() const { return Type(this->build(37, this->given_type())); } ///< OpTypeQueue
    Type type_pipe(Word qualifier) const { return Type(this->build(38, this->given_type(), qualifier)); } ///< OpTypePipe
    Inst type_forward_pointer(Arg pointer_type, Word storage_class) const { return this->build(39, this->given_type(), pointer_type, storage_class); } ///< OpTypeForwardPointer
    Inst constant_true() const { return this->build(41, this->given_type()); } ///< OpConstantTrue
    Inst constant_false() const { return this->build(42, this->given_type()); } ///< OpConstantFalse
    template <class... More> Inst constant_composite(Type result_type, const More &...more) const { return this->build(44, result_type, more...); } ///< OpConstantComposite
    Inst constant_sampler(Type result_type, Word sampler_addressing_mode, Word param, Word sampler_filter_mode) const { return this->build(45, result_type, sampler_addressing_mode, param, sampler_filter_mode); } ///< OpConstantSampler
    Inst constant_null(Type result_type) const { return this->build(46, result_type); } ///< OpConstantNull
    Inst spec_constant_true() const { return this->build(48, this->given_type()); } ///< OpSpecConstantTrue
    Inst spec_constant_false() const { return this->build(49, this->given_type()); } ///< OpSpecConstantFalse
    template <class... More> Inst spec_constant_composite(Type result_type, const More &...more) const { return this->build(51, result_type, more...); } ///< OpSpecConstantComposite
    template <class... More> Inst function_call(Arg function, const More &...more) const { return this->build(57, this->given_type(), function, more...); } ///< OpFunctionCall
    template <class... More> Inst variable(Type result_type, Word storage_class, const More &...more) const { return this->build(59, result_type, storage_class, more...); } ///< OpVariable
    Inst image_texel_pointer(Arg image, Arg coordinate, Arg sample) const { return this->build(60, this->given_type(), image, coordinate, sample); } ///< OpImageTexelPointer
    template <class... More> Inst load(Arg pointer, const More &...more) const { return this->build(61, this->given_type(), pointer, more...); } ///< OpLoad
    template <class... More> Inst store(Arg pointer, Arg object, const More &...more) const { return this->build(62, this->given_type(), pointer, object, more...); } ///< OpStore
    template <class... More> Inst copy_memory(Arg target, Arg source, const More &...more) const { return this->build(63, this->given_type(), target, source, more...); } ///< OpCopyMemory
    template <class... More> Inst copy_memory_sized(Arg target, Arg source, Arg size, const More &...more) const { return this->build(64, this->given_type(), target, source, size, more...); } ///< OpCopyMemorySized
    template <class... More> Inst access_chain(Arg base, const More &...more) const { return this->build(65, this->given_type(), base, more...); } ///< OpAccessChain
    template <class... More> Inst in_bounds_access_chain(Arg base, const More &...more) const { return this->build(66, this->given_type(), base, more...); } ///< OpInBoundsAccessChain
    template <class... More> Inst ptr_access_chain(Arg base, Arg element, const More &...more) const { return this->build(67, this->given_type(), base, element, more...); } ///< OpPtrAccessChain
    Inst array_length(Arg structure, Word array_member) const { return this->build(68, this->given_type(), structure, array_member); } ///< OpArrayLength
    Inst generic_ptr_mem_semantics(Arg pointer) const { return this->build(69, this->given_type(), pointer); } ///< OpGenericPtrMemSemantics
    template <class... More> Inst in_bounds_ptr_access_chain(Arg base, Arg element, const More &...more) const { return this->build(70, this->given_type(), base, element, more...); } ///< OpInBoundsPtrAccessChain
    template <class... More> Inst decorate(Arg target, Word decoration, const More &...more) const { return this->build(71, this->given_type(), target, decoration, more...); } ///< OpDecorate
    template <class... More> Inst member_decorate(Arg structure_type, Word member, Word decoration, const More &...more) const { return this->build(72, this->given_type(), structure_type, member, decoration, more...); } ///< OpMemberDecorate
    Inst decoration_group() const { return this->build(73, this->given_type()); } ///< OpDecorationGroup
    template <class... More> Inst group_decorate(Arg decoration_group, const More &...more) const { return this->build(74, this->given_type(), decoration_group, more...); } ///< OpGroupDecorate
    template <class... More> Inst group_member_decorate(Arg decoration_group, const More &...more) const { return this->build(75, this->given_type(), decoration_group, more...); } ///< OpGroupMemberDecorate
    Inst vector_extract_dynamic(Arg vector, Arg index) const { return this->build(77, this->given_type(), vector, index); } ///< OpVectorExtractDynamic
    Inst vector_insert_dynamic(Arg vector, Arg component, Arg index) const { return this->build(78, this->given_type(), vector, component, index); } ///< OpVectorInsertDynamic
    template <class... More> Inst vector_shuffle(Arg vector_1, Arg vector_2, const More &...more) const { return this->build(79, this->given_type(), vector_1, vector_2, more...); } ///< OpVectorShuffle
    template <class... More> Inst composite_construct(Type result_type, const More &...more) const { return this->build(80, result_type, more...); } ///< OpCompositeConstruct
    template <class... More> Inst composite_extract(Arg composite, const More &...more) const { return this->build(81, this->given_type(), composite, more...); } ///< OpCompositeExtract
    template <class... More> Inst composite_insert(Arg object, Arg composite, const More &...more) const { return this->build(82, this->given_type(), object, composite, more...); } ///< OpCompositeInsert
    Inst copy_object(Arg operand) const { return this->build(83, this->given_type(), operand); } ///< OpCopyObject
    Inst transpose(Arg matrix) const { return this->build(84, this->given_type(), matrix); } ///< OpTranspose
    Inst sampled_image(Arg image, Arg sampler) const { return this->build(86, this->given_type(), image, sampler); } ///< OpSampledImage
    template <class... More> Inst image_sample_implicit_lod(Arg sampled_image, Arg coordinate, const More &...more) const { return this->build(87, this->given_type(), sampled_image, coordinate, more...); } ///< OpImageSampleImplicitLod
    template <class... More> Inst image_sample_explicit_lod(Arg sampled_image, Arg coordinate, Word image_operands, const More &...more) const { return this->build(88, this->given_type(), sampled_image, coordinate, image_operands, more...); } ///< OpImageSampleExplicitLod
    template <class... More> Inst image_sample_dref_implicit_lod(Arg sampled_image, Arg coordinate, Arg dref, const More &...more) const { return this->build(89, this->given_type(), sampled_image, coordinate, dref, more...); } ///< OpImageSampleDrefImplicitLod
    template <class... More> Inst image_sample_dref_explicit_lod(Arg sampled_image, Arg coordinate, Arg dref, Word image_operands, const More &...more) const { return this->build(90, this->given_type(), sampled_image, coordinate, dref, image_operands, more...); } ///< OpImageSampleDrefExplicitLod
    template <class... More> Inst image_sample_proj_implicit_lod(Arg sampled_image, Arg coordinate, const More &...more) const { return this->build(91, this->given_type(), sampled_image, coordinate, more...); } ///< OpImageSampleProjImplicitLod
    template <class... More> Inst image_sample_proj_explicit_lod(Arg sampled_image, Arg coordinate, Word image_operands, const More &...more) const { return this->build(92, this->given_type(), sampled_image, coordinate, image_operands, more...); } ///< OpImageSampleProjExplicitLod
    template <class... More> Inst image_sample_proj_dref_implicit_lod(Arg sampled_image, Arg coordinate, Arg dref, const More &...more) const { return this->build(93, this->given_type(), sampled_image, coordinate, dref, more...); } ///< OpImageSampleProjDrefImplicitLod
    template <class... More> Inst image_sample_proj_dref_explicit_lod(Arg sampled_image, Arg coordinate, Arg dref, Word image_operands, const More &...more) const { return this->build(94, this->given_type(), sampled_image, coordinate, dref, image_operands, more...); } ///< OpImageSampleProjDrefExplicitLod
    template <class... More> Inst image_fetch(Arg image, Arg coordinate, const More &...more) const { return this->build(95, this->given_type(), image, coordinate, more...); } ///< OpImageFetch
    template <class... More> Inst image_gather(Arg sampled_image, Arg coordinate, Arg component, const More &...more) const { return this->build(96, this->given_type(), sampled_image, coordinate, component, more...); } ///< OpImageGather
    template <class... More> Inst image_dref_gather(Arg sampled_image, Arg coordinate, Arg dref, const More &...more) const { return this->build(97, this->given_type(), sampled_image, coordinate, dref, more...); } ///< OpImageDrefGather
    template <class... More> Inst image_read(Arg image, Arg coordinate, const More &...more) const { return this->build(98, this->given_type(), image, coordinate, more...); } ///< OpImageRead
    template <class... More> Inst image_write(Arg image, Arg coordinate, Arg texel, const More &...more) const { return this->build(99, this->given_type(), image, coordinate, texel, more...); } ///< OpImageWrite
    Inst image(Arg sampled_image) const { return this->build(100, this->given_type(), sampled_image); } ///< OpImage
    Inst image_query_format(Arg image) const { return this->build(101, this->given_type(), image); } ///< OpImageQueryFormat
    Inst image_query_order(Arg image) const { return this->build(102, this->given_type(), image); } ///< OpImageQueryOrder
    Inst image_query_size_lod(Arg image, Arg level_of_detail) const { return this->build(103, this->given_type(), image, level_of_detail); } ///< OpImageQuerySizeLod
    Inst image_query_size(Arg image) const { return this->build(104, this->given_type(), image); } ///< OpImageQuerySize
    Inst image_query_lod(Arg sampled_image, Arg coordinate) const { return this->build(105, this->given_type(), sampled_image, coordinate); } ///< OpImageQueryLod
    Inst image_query_levels(Arg image) const { return this->build(106, this->given_type(), image); } ///< OpImageQueryLevels
    Inst image_query_samples(Arg image) const { return this->build(107, this->given_type(), image); } ///< OpImageQuerySamples
    Inst convert_f_to_u(Arg float_value) const { return this->build(109, this->given_type(), float_value); } ///< OpConvertFToU
    Inst convert_f_to_s(Arg float_value) const { return this->build(110, this->given_type(), float_value); } ///< OpConvertFToS
    Inst convert_s_to_f(Arg signed_value) const { return this->build(111, this->given_type(), signed_value); } ///< OpConvertSToF
    Inst convert_u_to_f(Arg unsigned_value) const { return this->build(112, this->given_type(), unsigned_value); } ///< OpConvertUToF
    Inst u_convert(Type result_type, Arg unsigned_value) const { return this->build(113, result_type, unsigned_value); } ///< OpUConvert
    Inst s_convert(Type result_type, Arg signed_value) const { return this->build(114, result_type, signed_value); } ///< OpSConvert
    Inst f_convert(Type result_type, Arg float_value) const { return this->build(115, result_type, float_value); } ///< OpFConvert
    Inst quantize_to_f16(Arg value) const { return this->build(116, this->given_type(), value); } ///< OpQuantizeToF16
    Inst convert_ptr_to_u(Type result_type, Arg pointer) const { return this->build(117, result_type, pointer); } ///< OpConvertPtrToU
    Inst sat_convert_s_to_u(Arg signed_value) const { return this->build(118, this->given_type(), signed_value); } ///< OpSatConvertSToU
    Inst sat_convert_u_to_s(Arg unsigned_value) const { return this->build(119, this->given_type(), unsigned_value); } ///< OpSatConvertUToS
    Inst convert_u_to_ptr(Type result_type, Arg integer_value) const { return this->build(120, result_type, integer_value); } ///< OpConvertUToPtr
    Inst ptr_cast_to_generic(Arg pointer) const { return this->build(121, this->given_type(), pointer); } ///< OpPtrCastToGeneric
    Inst generic_cast_to_ptr(Type result_type, Arg pointer) const { return this->build(122, result_type, pointer); } ///< OpGenericCastToPtr
    Inst generic_cast_to_ptr_explicit(Arg pointer, Word storage) const { return this->build(123, this->given_type(), pointer, storage); } ///< OpGenericCastToPtrExplicit
    Inst bitcast(Type result_type, Arg operand) const { return this->build(124, result_type, operand); } ///< OpBitcast
    Inst s_negate(Arg operand) const { return this->build(126, this->given_type(), operand); } ///< OpSNegate
    Inst f_negate(Arg operand) const { return this->build(127, this->given_type(), operand); } ///< OpFNegate
    Inst i_add(Arg operand_1, Arg operand_2) const { return this->build(128, this->given_type(), operand_1, operand_2); } ///< OpIAdd
    Inst f_add(Arg operand_1, Arg operand_2) const { return this->build(129, this->given_type(), operand_1, operand_2); } ///< OpFAdd
    Inst i_sub(Arg operand_1, Arg operand_2) const { return this->build(130, this->given_type(), operand_1, operand_2); } ///< OpISub
    Inst f_sub(Arg operand_1, Arg operand_2) const { return this->build(131, this->given_type(), operand_1, operand_2); } ///< OpFSub
    Inst i_mul(Arg operand_1, Arg operand_2) const { return this->build(132, this->given_type(), operand_1, operand_2); } ///< OpIMul
    Inst f_mul(Arg operand_1, Arg operand_2) const { return this->build(133, this->given_type(), operand_1, operand_2); } ///< OpFMul
    Inst u_div(Arg operand_1, Arg operand_2) const { return this->build(134, this->given_type(), operand_1, operand_2); } ///< OpUDiv
    Inst s_div(Arg operand_1, Arg operand_2) const { return this->build(135, this->given_type(), operand_1, operand_2); } ///< OpSDiv
    Inst f_div(Arg operand_1, Arg operand_2) const { return this->build(136, this->given_type(), operand_1, operand_2); } ///< OpFDiv
    Inst u_mod(Arg operand_1, Arg operand_2) const { return this->build(137, this->given_type(), operand_1, operand_2); } ///< OpUMod
    Inst s_rem(Arg operand_1, Arg operand_2) const { return this->build(138, this->given_type(), operand_1, operand_2); } ///< OpSRem
    Inst s_mod(Arg operand_1, Arg operand_2) const { return this->build(139, this->given_type(), operand_1, operand_2); } ///< OpSMod
    Inst f_rem(Arg operand_1, Arg operand_2) const { return this->build(140, this->given_type(), operand_1, operand_2); } ///< OpFRem
    Inst f_mod(Arg operand_1, Arg operand_2) const { return this->build(141, this->given_type(), operand_1, operand_2); } ///< OpFMod
    Inst vector_times_scalar(Arg vector, Arg scalar) const { return this->build(142, this->given_type(), vector, scalar); } ///< OpVectorTimesScalar
    Inst matrix_times_scalar(Arg matrix, Arg scalar) const { return this->build(143, this->given_type(), matrix, scalar); } ///< OpMatrixTimesScalar
    Inst vector_times_matrix(Arg vector, Arg matrix) const { return this->build(144, this->given_type(), vector, matrix); } ///< OpVectorTimesMatrix
    Inst matrix_times_vector(Arg matrix, Arg vector) const { return this->build(145, this->given_type(), matrix, vector); } ///< OpMatrixTimesVector
    Inst matrix_times_matrix(Arg left_matrix, Arg right_matrix) const { return this->build(146, this->given_type(), left_matrix, right_matrix); } ///< OpMatrixTimesMatrix
    Inst outer_product(Arg vector_1, Arg vector_2) const { return this->build(147, this->given_type(), vector_1, vector_2); } ///< OpOuterProduct
    Inst dot(Arg vector_1, Arg vector_2) const { return this->build(148, this->given_type(), vector_1, vector_2); } ///< OpDot
    Inst i_add_carry(Arg operand_1, Arg operand_2) const { return this->build(149, this->given_type(), operand_1, operand_2); } ///< OpIAddCarry
    Inst i_sub_borrow(Arg operand_1, Arg operand_2) const { return this->build(150, this->given_type(), operand_1, operand_2); } ///< OpISubBorrow
    Inst u_mul_extended(Arg operand_1, Arg operand_2) const { return this->build(151, this->given_type(), operand_1, operand_2); } ///< OpUMulExtended
    Inst s_mul_extended(Arg operand_1, Arg operand_2) const { return this->build(152, this->given_type(), operand_1, operand_2); } ///< OpSMulExtended
    Inst any(Arg vector) const { return this->build(154, this->given_type(), vector); } ///< OpAny
    Inst all(Arg vector) const { return this->build(155, this->given_type(), vector); } ///< OpAll
    Inst is_nan(Arg x) const { return this->build(156, this->given_type(), x); } ///< OpIsNan
    Inst is_inf(Arg x) const { return this->build(157, this->given_type(), x); } ///< OpIsInf
    Inst is_finite(Arg x) const { return this->build(158, this->given_type(), x); } ///< OpIsFinite
    Inst is_normal(Arg x) const { return this->build(159, this->given_type(), x); } ///< OpIsNormal
    Inst sign_bit_set(Arg x) const { return this->build(160, this->given_type(), x); } ///< OpSignBitSet
    Inst less_or_greater(Arg x, Arg y) const { return this->build(161, this->given_type(), x, y); } ///< OpLessOrGreater
    Inst ordered(Arg x, Arg y) const { return this->build(162, this->given_type(), x, y); } ///< OpOrdered
    Inst unordered(Arg x, Arg y) const { return this->build(163, this->given_type(), x, y); } ///< OpUnordered
    Inst logical_equal(Arg operand_1, Arg operand_2) const { return this->build(164, this->given_type(), operand_1, operand_2); } ///< OpLogicalEqual
    Inst logical_not_equal(Arg operand_1, Arg operand_2) const { return this->build(165, this->given_type(), operand_1, operand_2); } ///< OpLogicalNotEqual
    Inst logical_or(Arg operand_1, Arg operand_2) const { return this->build(166, this->given_type(), operand_1, operand_2); } ///< OpLogicalOr
    Inst logical_and(Arg operand_1, Arg operand_2) const { return this->build(167, this->given_type(), operand_1, operand_2); } ///< OpLogicalAnd
    Inst logical_not(Arg operand) const { return this->build(168, this->given_type(), operand); } ///< OpLogicalNot
    Inst select(Arg condition, Arg object_1, Arg object_2) const { return this->build(169, this->given_type(), condition, object_1, object_2); } ///< OpSelect
    Inst i_equal(Arg operand_1, Arg operand_2) const { return this->build(170, this->given_type(), operand_1, operand_2); } ///< OpIEqual
    Inst i_not_equal(Arg operand_1, Arg operand_2) const { return this->build(171, this->given_type(), operand_1, operand_2); } ///< OpINotEqual
    Inst u_greater_than(Arg operand_1, Arg operand_2) const { return this->build(172, this->given_type(), operand_1, operand_2); } ///< OpUGreaterThan
    Inst s_greater_than(Arg operand_1, Arg operand_2) const { return this->build(173, this->given_type(), operand_1, operand_2); } ///< OpSGreaterThan
    Inst u_greater_than_equal(Arg operand_1, Arg operand_2) const { return this->build(174, this->given_type(), operand_1, operand_2); } ///< OpUGreaterThanEqual
    Inst s_greater_than_equal(Arg operand_1, Arg operand_2) const { return this->build(175, this->given_type(), operand_1, operand_2); } ///< OpSGreaterThanEqual
    Inst u_less_than(Arg operand_1, Arg operand_2) const { return this->build(176, this->given_type(), operand_1, operand_2); } ///< OpULessThan
    Inst s_less_than(Arg operand_1, Arg operand_2) const { return this->build(177, this->given_type(), operand_1, operand_2); } ///< OpSLessThan
    Inst u_less_than_equal(Arg operand_1, Arg operand_2) const { return this->build(178, this->given_type(), operand_1, operand_2); } ///< OpULessThanEqual
    Inst s_less_than_equal(Arg operand_1, Arg operand_2) const { return this->build(179, this->given_type(), operand_1, operand_2); } ///< OpSLessThanEqual
    Inst f_ord_equal(Arg operand_1, Arg operand_2) const { return this->build(180, this->given_type(), operand_1, operand_2); } ///< OpFOrdEqual
    Inst f_unord_equal(Arg operand_1, Arg operand_2) const { return this->build(181, this->given_type(), operand_1, operand_2); } ///< OpFUnordEqual
    Inst f_ord_not_equal(Arg operand_1, Arg operand_2) const { return this->build(182, this->given_type(), operand_1, operand_2); } ///< OpFOrdNotEqual
    Inst f_unord_not_equal(Arg operand_1, Arg operand_2) const { return this->build(183, this->given_type(), operand_1, operand_2); } ///< OpFUnordNotEqual
    Inst f_ord_less_than(Arg operand_1, Arg operand_2) const { return this->build(184, this->given_type(), operand_1, operand_2); } ///< OpFOrdLessThan
    Inst f_unord_less_than(Arg operand_1, Arg operand_2) const { return this->build(185, this->given_type(), operand_1, operand_2); } ///< OpFUnordLessThan
    Inst f_ord_greater_than(Arg operand_1, Arg operand_2) const { return this->build(186, this->given_type(), operand_1, operand_2); } ///< OpFOrdGreaterThan
    Inst f_unord_greater_than(Arg operand_1, Arg operand_2) const { return this->build(187, this->given_type(), operand_1, operand_2); } ///< OpFUnordGreaterThan
    Inst f_ord_less_than_equal(Arg operand_1, Arg operand_2) const { return this->build(188, this->given_type(), operand_1, operand_2); } ///< OpFOrdLessThanEqual
    Inst f_unord_less_than_equal(Arg operand_1, Arg operand_2) const { return this->build(189, this->given_type(), operand_1, operand_2); } ///< OpFUnordLessThanEqual
    Inst f_ord_greater_than_equal(Arg operand_1, Arg operand_2) const { return this->build(190, this->given_type(), operand_1, operand_2); } ///< OpFOrdGreaterThanEqual
    Inst f_unord_greater_than_equal(Arg operand_1, Arg operand_2) const { return this->build(191, this->given_type(), operand_1, operand_2); } ///< OpFUnordGreaterThanEqual
    Inst shift_right_logical(Arg base, Arg shift) const { return this->build(194, this->given_type(), base, shift); } ///< OpShiftRightLogical
    Inst shift_right_arithmetic(Arg base, Arg shift) const { return this->build(195, this->given_type(), base, shift); } ///< OpShiftRightArithmetic
    Inst shift_left_logical(Arg base, Arg shift) const { return this->build(196, this->given_type(), base, shift); } ///< OpShiftLeftLogical
    Inst bitwise_or(Arg operand_1, Arg operand_2) const { return this->build(197, this->given_type(), operand_1, operand_2); } ///< OpBitwiseOr
    Inst bitwise_xor(Arg operand_1, Arg operand_2) const { return this->build(198, this->given_type(), operand_1, operand_2); } ///< OpBitwiseXor
    Inst bitwise_and(Arg operand_1, Arg operand_2) const { return this->build(199, this->given_type(), operand_1, operand_2); } ///< OpBitwiseAnd
    Inst not_(Arg operand) const { return this->build(200, this->given_type(), operand); } ///< OpNot
    Inst bit_field_insert(Arg base, Arg insert, Arg offset, Arg count) const { return this->build(201, this->given_type(), base, insert, offset, count); } ///< OpBitFieldInsert
    Inst bit_field_s_extract(Arg base, Arg offset, Arg count) const { return this->build(202, this->given_type(), base, offset, count); } ///< OpBitFieldSExtract
    Inst bit_field_u_extract(Arg base, Arg offset, Arg count) const { return this->build(203, this->given_type(), base, offset, count); } ///< OpBitFieldUExtract
    Inst bit_reverse(Arg base) const { return this->build(204, this->given_type(), base); } ///< OpBitReverse
    Inst bit_count(Arg base) const { return this->build(205, this->given_type(), base); } ///< OpBitCount
    Inst d_pdx(Arg p) const { return this->build(207, this->given_type(), p); } ///< OpDPdx
    Inst d_pdy(Arg p) const { return this->build(208, this->given_type(), p); } ///< OpDPdy
    Inst fwidth(Arg p) const { return this->build(209, this->given_type(), p); } ///< OpFwidth
    Inst d_pdx_fine(Arg p) const { return this->build(210, this->given_type(), p); } ///< OpDPdxFine
    Inst d_pdy_fine(Arg p) const { return this->build(211, this->given_type(), p); } ///< OpDPdyFine
    Inst fwidth_fine(Arg p) const { return this->build(212, this->given_type(), p); } ///< OpFwidthFine
    Inst d_pdx_coarse(Arg p) const { return this->build(213, this->given_type(), p); } ///< OpDPdxCoarse
    Inst d_pdy_coarse(Arg p) const { return this->build(214, this->given_type(), p); } ///< OpDPdyCoarse
    Inst fwidth_coarse(Arg p) const { return this->build(215, this->given_type(), p); } ///< OpFwidthCoarse
    Inst emit_vertex() const { return this->build(218, this->given_type()); } ///< OpEmitVertex
    Inst end_primitive() const { return this->build(219, this->given_type()); } ///< OpEndPrimitive
    Inst emit_stream_vertex(Arg stream) const { return this->build(220, this->given_type(), stream); } ///< OpEmitStreamVertex
    Inst end_stream_primitive(Arg stream) const { return this->build(221, this->given_type(), stream); } ///< OpEndStreamPrimitive
    Inst control_barrier(Arg execution, Arg memory, Arg semantics) const { return this->build(224, this->given_type(), execution, memory, semantics); } ///< OpControlBarrier
    Inst memory_barrier(Arg memory, Arg semantics) const { return this->build(225, this->given_type(), memory, semantics); } ///< OpMemoryBarrier
    Inst atomic_load(Arg pointer, Arg memory, Arg semantics) const { return this->build(227, this->given_type(), pointer, memory, semantics); } ///< OpAtomicLoad
    Inst atomic_store(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(228, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicStore
    Inst atomic_exchange(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(229, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicExchange
    Inst atomic_compare_exchange(Arg pointer, Arg memory, Arg equal, Arg unequal, Arg value, Arg comparator) const { return this->build(230, this->given_type(), pointer, memory, equal, unequal, value, comparator); } ///< OpAtomicCompareExchange
    Inst atomic_compare_exchange_weak(Arg pointer, Arg memory, Arg equal, Arg unequal, Arg value, Arg comparator) const { return this->build(231, this->given_type(), pointer, memory, equal, unequal, value, comparator); } ///< OpAtomicCompareExchangeWeak
    Inst atomic_i_increment(Arg pointer, Arg memory, Arg semantics) const { return this->build(232, this->given_type(), pointer, memory, semantics); } ///< OpAtomicIIncrement
    Inst atomic_i_decrement(Arg pointer, Arg memory, Arg semantics) const { return this->build(233, this->given_type(), pointer, memory, semantics); } ///< OpAtomicIDecrement
    Inst atomic_i_add(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(234, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicIAdd
    Inst atomic_i_sub(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(235, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicISub
    Inst atomic_s_min(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(236, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicSMin
    Inst atomic_u_min(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(237, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicUMin
    Inst atomic_s_max(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(238, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicSMax
    Inst atomic_u_max(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(239, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicUMax
    Inst atomic_and(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(240, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicAnd
    Inst atomic_or(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(241, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicOr
    Inst atomic_xor(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(242, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicXor
    template <class... More> Inst phi(const More &...more) const { return this->build(245, this->given_type(), more...); } ///< OpPhi
    template <class... More> Inst loop_merge(Arg merge_block, Arg continue_target, Word loop_control, const More &...more) const { return this->build(246, this->given_type(), merge_block, continue_target, loop_control, more...); } ///< OpLoopMerge
    Inst selection_merge(Arg merge_block, Word selection_control) const { return this->build(247, this->given_type(), merge_block, selection_control); } ///< OpSelectionMerge
    Inst branch(Arg target_label) const { return this->build(249, this->given_type(), target_label); } ///< OpBranch
    template <class... More> Inst branch_conditional(Arg condition, Arg true_label, Arg false_label, const More &...more) const { return this->build(250, this->given_type(), condition, true_label, false_label, more...); } ///< OpBranchConditional
    template <class... More> Inst switch_(Arg selector, Arg default_, const More &...more) const { return this->build(251, this->given_type(), selector, default_, more...); } ///< OpSwitch
    Inst kill() const { return this->build(252, this->given_type()); } ///< OpKill
    Inst return_() const { return this->build(253, this->given_type()); } ///< OpReturn
    Inst return_value(Arg value) const { return this->build(254, this->given_type(), value); } ///< OpReturnValue
    Inst unreachable_() const { return this->build(255, this->given_type()); } ///< OpUnreachable
    Inst lifetime_start(Arg pointer, Word size) const { return this->build(256, this->given_type(), pointer, size); } ///< OpLifetimeStart
    Inst lifetime_stop(Arg pointer, Word size) const { return this->build(257, this->given_type(), pointer, size); } ///< OpLifetimeStop
    Inst group_async_copy(Arg execution, Arg destination, Arg source, Arg num_elements, Arg stride, Arg event) const { return this->build(259, this->given_type(), execution, destination, source, num_elements, stride, event); } ///< OpGroupAsyncCopy
    Inst group_wait_events(Arg execution, Arg num_events, Arg events_list) const { return this->build(260, this->given_type(), execution, num_events, events_list); } ///< OpGroupWaitEvents
    Inst group_all(Arg execution, Arg predicate) const { return this->build(261, this->given_type(), execution, predicate); } ///< OpGroupAll
    Inst group_any(Arg execution, Arg predicate) const { return this->build(262, this->given_type(), execution, predicate); } ///< OpGroupAny
    Inst group_broadcast(Arg execution, Arg value, Arg local_id) const { return this->build(263, this->given_type(), execution, value, local_id); } ///< OpGroupBroadcast
    Inst group_i_add(Arg execution, Word operation, Arg x) const { return this->build(264, this->given_type(), execution, operation, x); } ///< OpGroupIAdd
    Inst group_f_add(Arg execution, Word operation, Arg x) const { return this->build(265, this->given_type(), execution, operation, x); } ///< OpGroupFAdd
    Inst group_f_min(Arg execution, Word operation, Arg x) const { return this->build(266, this->given_type(), execution, operation, x); } ///< OpGroupFMin
    Inst group_u_min(Arg execution, Word operation, Arg x) const { return this->build(267, this->given_type(), execution, operation, x); } ///< OpGroupUMin
    Inst group_s_min(Arg execution, Word operation, Arg x) const { return this->build(268, this->given_type(), execution, operation, x); } ///< OpGroupSMin
    Inst group_f_max(Arg execution, Word operation, Arg x) const { return this->build(269, this->given_type(), execution, operation, x); } ///< OpGroupFMax
    Inst group_u_max(Arg execution, Word operation, Arg x) const { return this->build(270, this->given_type(), execution, operation, x); } ///< OpGroupUMax
    Inst group_s_max(Arg execution, Word operation, Arg x) const { return this->build(271, this->given_type(), execution, operation, x); } ///< OpGroupSMax
    Inst read_pipe(Arg pipe, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(274, this->given_type(), pipe, pointer, packet_size, packet_alignment); } ///< OpReadPipe
    Inst write_pipe(Arg pipe, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(275, this->given_type(), pipe, pointer, packet_size, packet_alignment); } ///< OpWritePipe
    Inst reserved_read_pipe(Arg pipe, Arg reserve_id, Arg index, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(276, this->given_type(), pipe, reserve_id, index, pointer, packet_size, packet_alignment); } ///< OpReservedReadPipe
    Inst reserved_write_pipe(Arg pipe, Arg reserve_id, Arg index, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(277, this->given_type(), pipe, reserve_id, index, pointer, packet_size, packet_alignment); } ///< OpReservedWritePipe
    Inst reserve_read_pipe_packets(Arg pipe, Arg num_packets, Arg packet_size, Arg packet_alignment) const { return this->build(278, this->given_type(), pipe, num_packets, packet_size, packet_alignment); } ///< OpReserveReadPipePackets
    Inst reserve_write_pipe_packets(Arg pipe, Arg num_packets, Arg packet_size, Arg packet_alignment) const { return this->build(279, this->given_type(), pipe, num_packets, packet_size, packet_alignment); } ///< OpReserveWritePipePackets
    Inst commit_read_pipe(Arg pipe, Arg reserve_id, Arg packet_size, Arg packet_alignment) const { return this->build(280, this->given_type(), pipe, reserve_id, packet_size, packet_alignment); } ///< OpCommitReadPipe
    Inst commit_write_pipe(Arg pipe, Arg reserve_id, Arg packet_size, Arg packet_alignment) const { return this->build(281, this->given_type(), pipe, reserve_id, packet_size, packet_alignment); } ///< OpCommitWritePipe
    Inst is_valid_reserve_id(Arg reserve_id) const { return this->build(282, this->given_type(), reserve_id); } ///< OpIsValidReserveId
    Inst get_num_pipe_packets(Arg pipe, Arg packet_size, Arg packet_alignment) const { return this->build(283, this->given_type(), pipe, packet_size, packet_alignment); } ///< OpGetNumPipePackets
    Inst get_max_pipe_packets(Arg pipe, Arg packet_size, Arg packet_alignment) const { return this->build(284, this->given_type(), pipe, packet_size, packet_alignment); } ///< OpGetMaxPipePackets
    Inst group_reserve_read_pipe_packets(Arg execution, Arg pipe, Arg num_packets, Arg packet_size, Arg packet_alignment) const { return this->build(285, this->given_type(), execution, pipe, num_packets, packet_size, packet_alignment); } ///< OpGroupReserveReadPipePackets
    Inst group_reserve_write_pipe_packets(Arg execution, Arg pipe, Arg num_packets, Arg packet_size, Arg packet_alignment) const { return this->build(286, this->given_type(), execution, pipe, num_packets, packet_size, packet_alignment); } ///< OpGroupReserveWritePipePackets
    Inst group_commit_read_pipe(Arg execution, Arg pipe, Arg reserve_id, Arg packet_size, Arg packet_alignment) const { return this->build(287, this->given_type(), execution, pipe, reserve_id, packet_size, packet_alignment); } ///< OpGroupCommitReadPipe
    Inst group_commit_write_pipe(Arg execution, Arg pipe, Arg reserve_id, Arg packet_size, Arg packet_alignment) const { return this->build(288, this->given_type(), execution, pipe, reserve_id, packet_size, packet_alignment); } ///< OpGroupCommitWritePipe
    Inst enqueue_marker(Arg queue, Arg num_events, Arg wait_events, Arg ret_event) const { return this->build(291, this->given_type(), queue, num_events, wait_events, ret_event); } ///< OpEnqueueMarker
    template <class... More> Inst enqueue_kernel(Arg queue, Arg flags, Arg nd_range, Arg num_events, Arg wait_events, Arg ret_event, Arg invoke, Arg param, Arg param_size, Arg param_align, const More &...more) const { return this->build(292, this->given_type(), queue, flags, nd_range, num_events, wait_events, ret_event, invoke, param, param_size, param_align, more...); } ///< OpEnqueueKernel
    Inst get_kernel_nd_range_sub_group_count(Arg nd_range, Arg invoke, Arg param, Arg param_size, Arg param_align) const { return this->build(293, this->given_type(), nd_range, invoke, param, param_size, param_align); } ///< OpGetKernelNDrangeSubGroupCount
    Inst get_kernel_nd_range_max_sub_group_size(Arg nd_range, Arg invoke, Arg param, Arg param_size, Arg param_align) const { return this->build(294, this->given_type(), nd_range, invoke, param, param_size, param_align); } ///< OpGetKernelNDrangeMaxSubGroupSize
    Inst get_kernel_work_group_size(Arg invoke, Arg param, Arg param_size, Arg param_align) const { return this->build(295, this->given_type(), invoke, param, param_size, param_align); } ///< OpGetKernelWorkGroupSize
    Inst get_kernel_preferred_work_group_size_multiple(Arg invoke, Arg param, Arg param_size, Arg param_align) const { return this->build(296, this->given_type(), invoke, param, param_size, param_align); } ///< OpGetKernelPreferredWorkGroupSizeMultiple
    Inst retain_event(Arg event) const { return this->build(297, this->given_type(), event); } ///< OpRetainEvent
    Inst release_event(Arg event) const { return this->build(298, this->given_type(), event); } ///< OpReleaseEvent
    Inst create_user_event() const { return this->build(299, this->given_type()); } ///< OpCreateUserEvent
    Inst is_valid_event(Arg event) const { return this->build(300, this->given_type(), event); } ///< OpIsValidEvent
    Inst set_user_event_status(Arg event, Arg status) const { return this->build(301, this->given_type(), event, status); } ///< OpSetUserEventStatus
    Inst capture_event_profiling_info(Arg event, Arg profiling_info, Arg value) const { return this->build(302, this->given_type(), event, profiling_info, value); } ///< OpCaptureEventProfilingInfo
    Inst get_default_queue() const { return this->build(303, this->given_type()); } ///< OpGetDefaultQueue
    Inst build_nd_range(Arg global_work_size, Arg local_work_size, Arg global_work_offset) const { return this->build(304, this->given_type(), global_work_size, local_work_size, global_work_offset); } ///< OpBuildNDRange
    template <class... More> Inst image_sparse_sample_implicit_lod(Arg sampled_image, Arg coordinate, const More &...more) const { return this->build(305, this->given_type(), sampled_image, coordinate, more...); } ///< OpImageSparseSampleImplicitLod
    template <class... More> Inst image_sparse_sample_explicit_lod(Arg sampled_image, Arg coordinate, Word image_operands, const More &...more) const { return this->build(306, this->given_type(), sampled_image, coordinate, image_operands, more...); } ///< OpImageSparseSampleExplicitLod
    template <class... More> Inst image_sparse_sample_dref_implicit_lod(Arg sampled_image, Arg coordinate, Arg dref, const More &...more) const { return this->build(307, this->given_type(), sampled_image, coordinate, dref, more...); } ///< OpImageSparseSampleDrefImplicitLod
    template <class... More> Inst image_sparse_sample_dref_explicit_lod(Arg sampled_image, Arg coordinate, Arg dref, Word image_operands, const More &...more) const { return this->build(308, this->given_type(), sampled_image, coordinate, dref, image_operands, more...); } ///< OpImageSparseSampleDrefExplicitLod
    template <class... More> Inst image_sparse_sample_proj_implicit_lod(Arg sampled_image, Arg coordinate, const More &...more) const { return this->build(309, this->given_type(), sampled_image, coordinate, more...); } ///< OpImageSparseSampleProjImplicitLod
    template <class... More> Inst image_sparse_sample_proj_explicit_lod(Arg sampled_image, Arg coordinate, Word image_operands, const More &...more) const { return this->build(310, this->given_type(), sampled_image, coordinate, image_operands, more...); } ///< OpImageSparseSampleProjExplicitLod
    template <class... More> Inst image_sparse_sample_proj_dref_implicit_lod(Arg sampled_image, Arg coordinate, Arg dref, const More &...more) const { return this->build(311, this->given_type(), sampled_image, coordinate, dref, more...); } ///< OpImageSparseSampleProjDrefImplicitLod
    template <class... More> Inst image_sparse_sample_proj_dref_explicit_lod(Arg sampled_image, Arg coordinate, Arg dref, Word image_operands, const More &...more) const { return this->build(312, this->given_type(), sampled_image, coordinate, dref, image_operands, more...); } ///< OpImageSparseSampleProjDrefExplicitLod
    template <class... More> Inst image_sparse_fetch(Arg image, Arg coordinate, const More &...more) const { return this->build(313, this->given_type(), image, coordinate, more...); } ///< OpImageSparseFetch
    template <class... More> Inst image_sparse_gather(Arg sampled_image, Arg coordinate, Arg component, const More &...more) const { return this->build(314, this->given_type(), sampled_image, coordinate, component, more...); } ///< OpImageSparseGather
    template <class... More> Inst image_sparse_dref_gather(Arg sampled_image, Arg coordinate, Arg dref, const More &...more) const { return this->build(315, this->given_type(), sampled_image, coordinate, dref, more...); } ///< OpImageSparseDrefGather
    Inst image_sparse_texels_resident(Arg resident_code) const { return this->build(316, this->given_type(), resident_code); } ///< OpImageSparseTexelsResident
    Inst atomic_flag_test_and_set(Arg pointer, Arg memory, Arg semantics) const { return this->build(318, this->given_type(), pointer, memory, semantics); } ///< OpAtomicFlagTestAndSet
    Inst atomic_flag_clear(Arg pointer, Arg memory, Arg semantics) const { return this->build(319, this->given_type(), pointer, memory, semantics); } ///< OpAtomicFlagClear
    template <class... More> Inst image_sparse_read(Arg image, Arg coordinate, const More &...more) const { return this->build(320, this->given_type(), image, coordinate, more...); } ///< OpImageSparseRead
    Inst size_of(Arg pointer) const { return this->build(321, this->given_type(), pointer); } ///< OpSizeOf
    Type type_pipe_storage() const { return Type(this->build(322, this->given_type())); } ///< OpTypePipeStorage
    Inst constant_pipe_storage(Word packet_size, Word packet_alignment, Word capacity) const { return this->build(323, this->given_type(), packet_size, packet_alignment, capacity); } ///< OpConstantPipeStorage
    Inst create_pipe_from_pipe_storage(Arg pipe_storage) const { return this->build(324, this->given_type(), pipe_storage); } ///< OpCreatePipeFromPipeStorage
    Inst get_kernel_local_size_for_subgroup_count(Arg subgroup_count, Arg invoke, Arg param, Arg param_size, Arg param_align) const { return this->build(325, this->given_type(), subgroup_count, invoke, param, param_size, param_align); } ///< OpGetKernelLocalSizeForSubgroupCount
    Inst get_kernel_max_num_subgroups(Arg invoke, Arg param, Arg param_size, Arg param_align) const { return this->build(326, this->given_type(), invoke, param, param_size, param_align); } ///< OpGetKernelMaxNumSubgroups
    Type type_named_barrier() const { return Type(this->build(327, this->given_type())); } ///< OpTypeNamedBarrier
    Inst named_barrier_initialize(Arg subgroup_count) const { return this->build(328, this->given_type(), subgroup_count); } ///< OpNamedBarrierInitialize
    Inst memory_named_barrier(Arg named_barrier, Arg memory, Arg semantics) const { return this->build(329, this->given_type(), named_barrier, memory, semantics); } ///< OpMemoryNamedBarrier
    Inst module_processed(Text process) const { return this->build(330, this->given_type(), process); } ///< OpModuleProcessed
    template <class... More> Inst execution_mode_id(Arg entry_point, Word mode, const More &...more) const { return this->build(331, this->given_type(), entry_point, mode, more...); } ///< OpExecutionModeId
    template <class... More> Inst decorate_id(Arg target, Word decoration, const More &...more) const { return this->build(332, this->given_type(), target, decoration, more...); } ///< OpDecorateId
    Inst group_non_uniform_elect(Arg execution) const { return this->build(333, this->given_type(), execution); } ///< OpGroupNonUniformElect
    Inst group_non_uniform_all(Arg execution, Arg predicate) const { return this->build(334, this->given_type(), execution, predicate); } ///< OpGroupNonUniformAll
    Inst group_non_uniform_any(Arg execution, Arg predicate) const { return this->build(335, this->given_type(), execution, predicate); } ///< OpGroupNonUniformAny
    Inst group_non_uniform_all_equal(Arg execution, Arg value) const { return this->build(336, this->given_type(), execution, value); } ///< OpGroupNonUniformAllEqual
    Inst group_non_uniform_broadcast(Arg execution, Arg value, Arg invocation_id) const { return this->build(337, this->given_type(), execution, value, invocation_id); } ///< OpGroupNonUniformBroadcast
    Inst group_non_uniform_broadcast_first(Arg execution, Arg value) const { return this->build(338, this->given_type(), execution, value); } ///< OpGroupNonUniformBroadcastFirst
    Inst group_non_uniform_ballot(Arg execution, Arg predicate) const { return this->build(339, this->given_type(), execution, predicate); } ///< OpGroupNonUniformBallot
    Inst group_non_uniform_inverse_ballot(Arg execution, Arg value) const { return this->build(340, this->given_type(), execution, value); } ///< OpGroupNonUniformInverseBallot
    Inst group_non_uniform_ballot_bit_extract(Arg execution, Arg value, Arg index) const { return this->build(341, this->given_type(), execution, value, index); } ///< OpGroupNonUniformBallotBitExtract
    Inst group_non_uniform_ballot_bit_count(Arg execution, Word operation, Arg value) const { return this->build(342, this->given_type(), execution, operation, value); } ///< OpGroupNonUniformBallotBitCount
    Inst group_non_uniform_ballot_find_lsb(Arg execution, Arg value) const { return this->build(343, this->given_type(), execution, value); } ///< OpGroupNonUniformBallotFindLSB
    Inst group_non_uniform_ballot_find_msb(Arg execution, Arg value) const { return this->build(344, this->given_type(), execution, value); } ///< OpGroupNonUniformBallotFindMSB
    Inst group_non_uniform_shuffle(Arg execution, Arg value, Arg invocation_id) const { return this->build(345, this->given_type(), execution, value, invocation_id); } ///< OpGroupNonUniformShuffle
    Inst group_non_uniform_shuffle_xor(Arg execution, Arg value, Arg mask) const { return this->build(346, this->given_type(), execution, value, mask); } ///< OpGroupNonUniformShuffleXor
    Inst group_non_uniform_shuffle_up(Arg execution, Arg value, Arg delta) const { return this->build(347, this->given_type(), execution, value, delta); } ///< OpGroupNonUniformShuffleUp
    Inst group_non_uniform_shuffle_down(Arg execution, Arg value, Arg delta) const { return this->build(348, this->given_type(), execution, value, delta); } ///< OpGroupNonUniformShuffleDown
    template <class... More> Inst group_non_uniform_i_add(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(349, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformIAdd
    template <class... More> Inst group_non_uniform_f_add(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(350, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformFAdd
    template <class... More> Inst group_non_uniform_i_mul(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(351, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformIMul
    template <class... More> Inst group_non_uniform_f_mul(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(352, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformFMul
    template <class... More> Inst group_non_uniform_s_min(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(353, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformSMin
    template <class... More> Inst group_non_uniform_u_min(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(354, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformUMin
    template <class... More> Inst group_non_uniform_f_min(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(355, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformFMin
    template <class... More> Inst group_non_uniform_s_max(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(356, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformSMax
    template <class... More> Inst group_non_uniform_u_max(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(357, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformUMax
    template <class... More> Inst group_non_uniform_f_max(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(358, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformFMax
    template <class... More> Inst group_non_uniform_bitwise_and(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(359, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformBitwiseAnd
    template <class... More> Inst group_non_uniform_bitwise_or(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(360, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformBitwiseOr
    template <class... More> Inst group_non_uniform_bitwise_xor(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(361, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformBitwiseXor
    template <class... More> Inst group_non_uniform_logical_and(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(362, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformLogicalAnd
    template <class... More> Inst group_non_uniform_logical_or(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(363, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformLogicalOr
    template <class... More> Inst group_non_uniform_logical_xor(Arg execution, Word operation, Arg value, const More &...more) const { return this->build(364, this->given_type(), execution, operation, value, more...); } ///< OpGroupNonUniformLogicalXor
    Inst group_non_uniform_quad_broadcast(Arg execution, Arg value, Arg index) const { return this->build(365, this->given_type(), execution, value, index); } ///< OpGroupNonUniformQuadBroadcast
    Inst group_non_uniform_quad_swap(Arg execution, Arg value, Arg direction) const { return this->build(366, this->given_type(), execution, value, direction); } ///< OpGroupNonUniformQuadSwap
    Inst ptr_equal(Arg operand_1, Arg operand_2) const { return this->build(401, this->given_type(), operand_1, operand_2); } ///< OpPtrEqual
    Inst ptr_not_equal(Arg operand_1, Arg operand_2) const { return this->build(402, this->given_type(), operand_1, operand_2); } ///< OpPtrNotEqual
    Inst ptr_diff(Arg operand_1, Arg operand_2) const { return this->build(403, this->given_type(), operand_1, operand_2); } ///< OpPtrDiff
    template <class... More> Inst color_attachment_read_ext(Arg attachment, const More &...more) const { return this->build(4160, this->given_type(), attachment, more...); } ///< OpColorAttachmentReadEXT
    template <class... More> Inst depth_attachment_read_ext(const More &...more) const { return this->build(4161, this->given_type(), more...); } ///< OpDepthAttachmentReadEXT
    template <class... More> Inst stencil_attachment_read_ext(const More &...more) const { return this->build(4162, this->given_type(), more...); } ///< OpStencilAttachmentReadEXT
    template <class... More> Type type_tensor_arm(Arg element_type, const More &...more) const { return Type(this->build(4163, this->given_type(), element_type, more...)); } ///< OpTypeTensorARM
    template <class... More> Inst tensor_read_arm(Arg tensor, Arg coordinates, const More &...more) const { return this->build(4164, this->given_type(), tensor, coordinates, more...); } ///< OpTensorReadARM
    template <class... More> Inst tensor_write_arm(Arg tensor, Arg coordinates, Arg object, const More &...more) const { return this->build(4165, this->given_type(), tensor, coordinates, object, more...); } ///< OpTensorWriteARM
    Inst tensor_query_size_arm(Arg tensor, Arg dimension) const { return this->build(4166, this->given_type(), tensor, dimension); } ///< OpTensorQuerySizeARM
    Inst graph_constant_arm(Word graph_constant_id) const { return this->build(4181, this->given_type(), graph_constant_id); } ///< OpGraphConstantARM
    template <class... More> Inst graph_entry_point_arm(Arg graph, Text name, const More &...more) const { return this->build(4182, this->given_type(), graph, name, more...); } ///< OpGraphEntryPointARM
    Inst graph_arm() const { return this->build(4183, this->given_type()); } ///< OpGraphARM
    template <class... More> Inst graph_input_arm(Arg input_index, const More &...more) const { return this->build(4184, this->given_type(), input_index, more...); } ///< OpGraphInputARM
    template <class... More> Inst graph_set_output_arm(Arg value, Arg output_index, const More &...more) const { return this->build(4185, this->given_type(), value, output_index, more...); } ///< OpGraphSetOutputARM
    Inst graph_end_arm() const { return this->build(4186, this->given_type()); } ///< OpGraphEndARM
    template <class... More> Type type_graph_arm(Word num_inputs, const More &...more) const { return Type(this->build(4190, this->given_type(), num_inputs, more...)); } ///< OpTypeGraphARM
    Inst bitcast_extract_ext(Type result_type, Arg base, Arg offset) const { return this->build(4195, result_type, base, offset); } ///< OpBitcastExtractEXT
    Inst terminate_invocation() const { return this->build(4416, this->given_type()); } ///< OpTerminateInvocation
    Type type_untyped_pointer_khr(Word storage_class) const { return Type(this->build(4417, this->given_type(), storage_class)); } ///< OpTypeUntypedPointerKHR
    template <class... More> Inst untyped_variable_khr(Type result_type, Word storage_class, const More &...more) const { return this->build(4418, result_type, storage_class, more...); } ///< OpUntypedVariableKHR
    template <class... More> Inst untyped_access_chain_khr(Arg base_type, Arg base, const More &...more) const { return this->build(4419, this->given_type(), base_type, base, more...); } ///< OpUntypedAccessChainKHR
    template <class... More> Inst untyped_in_bounds_access_chain_khr(Arg base_type, Arg base, const More &...more) const { return this->build(4420, this->given_type(), base_type, base, more...); } ///< OpUntypedInBoundsAccessChainKHR
    Inst subgroup_ballot_khr(Arg predicate) const { return this->build(4421, this->given_type(), predicate); } ///< OpSubgroupBallotKHR
    Inst subgroup_first_invocation_khr(Arg value) const { return this->build(4422, this->given_type(), value); } ///< OpSubgroupFirstInvocationKHR
    template <class... More> Inst untyped_ptr_access_chain_khr(Arg base_type, Arg base, Arg element, const More &...more) const { return this->build(4423, this->given_type(), base_type, base, element, more...); } ///< OpUntypedPtrAccessChainKHR
    template <class... More> Inst untyped_in_bounds_ptr_access_chain_khr(Arg base_type, Arg base, Arg element, const More &...more) const { return this->build(4424, this->given_type(), base_type, base, element, more...); } ///< OpUntypedInBoundsPtrAccessChainKHR
    Inst untyped_array_length_khr(Arg structure, Arg pointer, Word array_member) const { return this->build(4425, this->given_type(), structure, pointer, array_member); } ///< OpUntypedArrayLengthKHR
    template <class... More> Inst untyped_prefetch_khr(Arg pointer_type, Arg num_bytes, const More &...more) const { return this->build(4426, this->given_type(), pointer_type, num_bytes, more...); } ///< OpUntypedPrefetchKHR
    Inst fma_khr(Arg operand_1, Arg operand_2, Arg operand_3) const { return this->build(4427, this->given_type(), operand_1, operand_2, operand_3); } ///< OpFmaKHR
    Inst subgroup_all_khr(Arg predicate) const { return this->build(4428, this->given_type(), predicate); } ///< OpSubgroupAllKHR
    Inst subgroup_any_khr(Arg predicate) const { return this->build(4429, this->given_type(), predicate); } ///< OpSubgroupAnyKHR
    Inst subgroup_all_equal_khr(Arg predicate) const { return this->build(4430, this->given_type(), predicate); } ///< OpSubgroupAllEqualKHR
    template <class... More> Inst group_non_uniform_rotate_khr(Arg execution, Arg value, Arg delta, const More &...more) const { return this->build(4431, this->given_type(), execution, value, delta, more...); } ///< OpGroupNonUniformRotateKHR
    Inst subgroup_read_invocation_khr(Arg value, Arg index) const { return this->build(4432, this->given_type(), value, index); } ///< OpSubgroupReadInvocationKHR
    template <class... More> Inst ext_inst_with_forward_refs_khr(Arg set, Word instruction, const More &...more) const { return this->build(4433, this->given_type(), set, instruction, more...); } ///< OpExtInstWithForwardRefsKHR
    template <class... More> Inst untyped_group_async_copy_khr(Arg execution, Arg destination, Arg source, Arg element_num_bytes, Arg num_elements, Arg stride, Arg event, const More &...more) const { return this->build(4434, this->given_type(), execution, destination, source, element_num_bytes, num_elements, stride, event, more...); } ///< OpUntypedGroupAsyncCopyKHR
    Inst trace_ray_khr(Arg accel, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg payload) const { return this->build(4445, this->given_type(), accel, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, payload); } ///< OpTraceRayKHR
    Inst execute_callable_khr(Arg sbt_index, Arg callable_data) const { return this->build(4446, this->given_type(), sbt_index, callable_data); } ///< OpExecuteCallableKHR
    Inst convert_u_to_acceleration_structure_khr(Arg accel) const { return this->build(4447, this->given_type(), accel); } ///< OpConvertUToAccelerationStructureKHR
    Inst ignore_intersection_khr() const { return this->build(4448, this->given_type()); } ///< OpIgnoreIntersectionKHR
    Inst terminate_ray_khr() const { return this->build(4449, this->given_type()); } ///< OpTerminateRayKHR
    template <class... More> Inst s_dot(Arg vector_1, Arg vector_2, const More &...more) const { return this->build(4450, this->given_type(), vector_1, vector_2, more...); } ///< OpSDot
    template <class... More> Inst s_dot_khr(Arg vector_1, Arg vector_2, const More &...more) const { return this->build(4450, this->given_type(), vector_1, vector_2, more...); } ///< OpSDotKHR
    template <class... More> Inst u_dot(Arg vector_1, Arg vector_2, const More &...more) const { return this->build(4451, this->given_type(), vector_1, vector_2, more...); } ///< OpUDot
    template <class... More> Inst u_dot_khr(Arg vector_1, Arg vector_2, const More &...more) const { return this->build(4451, this->given_type(), vector_1, vector_2, more...); } ///< OpUDotKHR
    template <class... More> Inst su_dot(Arg vector_1, Arg vector_2, const More &...more) const { return this->build(4452, this->given_type(), vector_1, vector_2, more...); } ///< OpSUDot
    template <class... More> Inst su_dot_khr(Arg vector_1, Arg vector_2, const More &...more) const { return this->build(4452, this->given_type(), vector_1, vector_2, more...); } ///< OpSUDotKHR
    template <class... More> Inst s_dot_acc_sat(Arg vector_1, Arg vector_2, Arg accumulator, const More &...more) const { return this->build(4453, this->given_type(), vector_1, vector_2, accumulator, more...); } ///< OpSDotAccSat
    template <class... More> Inst s_dot_acc_sat_khr(Arg vector_1, Arg vector_2, Arg accumulator, const More &...more) const { return this->build(4453, this->given_type(), vector_1, vector_2, accumulator, more...); } ///< OpSDotAccSatKHR
    template <class... More> Inst u_dot_acc_sat(Arg vector_1, Arg vector_2, Arg accumulator, const More &...more) const { return this->build(4454, this->given_type(), vector_1, vector_2, accumulator, more...); } ///< OpUDotAccSat
    template <class... More> Inst u_dot_acc_sat_khr(Arg vector_1, Arg vector_2, Arg accumulator, const More &...more) const { return this->build(4454, this->given_type(), vector_1, vector_2, accumulator, more...); } ///< OpUDotAccSatKHR
    template <class... More> Inst su_dot_acc_sat(Arg vector_1, Arg vector_2, Arg accumulator, const More &...more) const { return this->build(4455, this->given_type(), vector_1, vector_2, accumulator, more...); } ///< OpSUDotAccSat
    template <class... More> Inst su_dot_acc_sat_khr(Arg vector_1, Arg vector_2, Arg accumulator, const More &...more) const { return this->build(4455, this->given_type(), vector_1, vector_2, accumulator, more...); } ///< OpSUDotAccSatKHR
    Type type_cooperative_matrix_khr(Arg component_type, Arg scope, Arg rows, Arg columns, Arg use_) const { return Type(this->build(4456, this->given_type(), component_type, scope, rows, columns, use_)); } ///< OpTypeCooperativeMatrixKHR
    template <class... More> Inst cooperative_matrix_load_khr(Type result_type, Arg pointer, Arg memory_layout, const More &...more) const { return this->build(4457, result_type, pointer, memory_layout, more...); } ///< OpCooperativeMatrixLoadKHR
    template <class... More> Inst cooperative_matrix_store_khr(Arg pointer, Arg object, Arg memory_layout, const More &...more) const { return this->build(4458, this->given_type(), pointer, object, memory_layout, more...); } ///< OpCooperativeMatrixStoreKHR
    template <class... More> Inst cooperative_matrix_mul_add_khr(Arg a, Arg b, Arg c, const More &...more) const { return this->build(4459, this->given_type(), a, b, c, more...); } ///< OpCooperativeMatrixMulAddKHR
    Inst cooperative_matrix_length_khr(Arg type_) const { return this->build(4460, this->given_type(), type_); } ///< OpCooperativeMatrixLengthKHR
    Inst constant_composite_replicate_ext(Type result_type, Arg value) const { return this->build(4461, result_type, value); } ///< OpConstantCompositeReplicateEXT
    Inst spec_constant_composite_replicate_ext(Type result_type, Arg value) const { return this->build(4462, result_type, value); } ///< OpSpecConstantCompositeReplicateEXT
    Inst composite_construct_replicate_ext(Type result_type, Arg value) const { return this->build(4463, result_type, value); } ///< OpCompositeConstructReplicateEXT
    Type type_ray_query_khr() const { return Type(this->build(4472, this->given_type())); } ///< OpTypeRayQueryKHR
    Inst ray_query_initialize_khr(Arg ray_query, Arg accel, Arg ray_flags, Arg cull_mask, Arg ray_origin, Arg ray_t_min, Arg ray_direction, Arg ray_t_max) const { return this->build(4473, this->given_type(), ray_query, accel, ray_flags, cull_mask, ray_origin, ray_t_min, ray_direction, ray_t_max); } ///< OpRayQueryInitializeKHR
    Inst ray_query_terminate_khr(Arg ray_query) const { return this->build(4474, this->given_type(), ray_query); } ///< OpRayQueryTerminateKHR
    Inst ray_query_generate_intersection_khr(Arg ray_query, Arg hit_t) const { return this->build(4475, this->given_type(), ray_query, hit_t); } ///< OpRayQueryGenerateIntersectionKHR
    Inst ray_query_confirm_intersection_khr(Arg ray_query) const { return this->build(4476, this->given_type(), ray_query); } ///< OpRayQueryConfirmIntersectionKHR
    Inst ray_query_proceed_khr(Arg ray_query) const { return this->build(4477, this->given_type(), ray_query); } ///< OpRayQueryProceedKHR
    Inst ray_query_get_intersection_type_khr(Arg ray_query, Arg intersection) const { return this->build(4479, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionTypeKHR
    Inst image_sample_weighted_qcom(Arg texture, Arg coordinates, Arg weights) const { return this->build(4480, this->given_type(), texture, coordinates, weights); } ///< OpImageSampleWeightedQCOM
    Inst image_box_filter_qcom(Arg texture, Arg coordinates, Arg box_size) const { return this->build(4481, this->given_type(), texture, coordinates, box_size); } ///< OpImageBoxFilterQCOM
    Inst image_block_match_ssd_qcom(Arg target, Arg target_coordinates, Arg reference, Arg reference_coordinates, Arg block_size) const { return this->build(4482, this->given_type(), target, target_coordinates, reference, reference_coordinates, block_size); } ///< OpImageBlockMatchSSDQCOM
    Inst image_block_match_sad_qcom(Arg target, Arg target_coordinates, Arg reference, Arg reference_coordinates, Arg block_size) const { return this->build(4483, this->given_type(), target, target_coordinates, reference, reference_coordinates, block_size); } ///< OpImageBlockMatchSADQCOM
    Inst bit_cast_array_qcom(Arg source_array) const { return this->build(4497, this->given_type(), source_array); } ///< OpBitCastArrayQCOM
    Inst image_block_match_window_ssd_qcom(Arg target_sampled_image, Arg target_coordinates, Arg reference_sampled_image, Arg reference_coordinates, Arg block_size) const { return this->build(4500, this->given_type(), target_sampled_image, target_coordinates, reference_sampled_image, reference_coordinates, block_size); } ///< OpImageBlockMatchWindowSSDQCOM
    Inst image_block_match_window_sad_qcom(Arg target_sampled_image, Arg target_coordinates, Arg reference_sampled_image, Arg reference_coordinates, Arg block_size) const { return this->build(4501, this->given_type(), target_sampled_image, target_coordinates, reference_sampled_image, reference_coordinates, block_size); } ///< OpImageBlockMatchWindowSADQCOM
    Inst image_block_match_gather_ssd_qcom(Arg target_sampled_image, Arg target_coordinates, Arg reference_sampled_image, Arg reference_coordinates, Arg block_size) const { return this->build(4502, this->given_type(), target_sampled_image, target_coordinates, reference_sampled_image, reference_coordinates, block_size); } ///< OpImageBlockMatchGatherSSDQCOM
    Inst image_block_match_gather_sad_qcom(Arg target_sampled_image, Arg target_coordinates, Arg reference_sampled_image, Arg reference_coordinates, Arg block_size) const { return this->build(4503, this->given_type(), target_sampled_image, target_coordinates, reference_sampled_image, reference_coordinates, block_size); } ///< OpImageBlockMatchGatherSADQCOM
    Inst b_float16_mul_add_qcom(Arg operand_1, Arg operand_2, Arg operand_3) const { return this->build(4505, this->given_type(), operand_1, operand_2, operand_3); } ///< OpBFloat16MulAddQCOM
    Inst composite_construct_coop_mat_qcom(Arg source_array) const { return this->build(4540, this->given_type(), source_array); } ///< OpCompositeConstructCoopMatQCOM
    Inst composite_extract_coop_mat_qcom(Arg source_cooperative_matrix) const { return this->build(4541, this->given_type(), source_cooperative_matrix); } ///< OpCompositeExtractCoopMatQCOM
    Inst extract_sub_array_qcom(Arg source_array, Arg index) const { return this->build(4542, this->given_type(), source_array, index); } ///< OpExtractSubArrayQCOM
    template <class... More> Inst image_gather_qcom(Arg sampled_image, Arg coordinate, Arg component, Arg mode, const More &...more) const { return this->build(4545, this->given_type(), sampled_image, coordinate, component, mode, more...); } ///< OpImageGatherQCOM
    Inst group_i_add_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5000, this->given_type(), execution, operation, x); } ///< OpGroupIAddNonUniformAMD
    Inst group_f_add_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5001, this->given_type(), execution, operation, x); } ///< OpGroupFAddNonUniformAMD
    Inst group_f_min_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5002, this->given_type(), execution, operation, x); } ///< OpGroupFMinNonUniformAMD
    Inst group_u_min_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5003, this->given_type(), execution, operation, x); } ///< OpGroupUMinNonUniformAMD
    Inst group_s_min_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5004, this->given_type(), execution, operation, x); } ///< OpGroupSMinNonUniformAMD
    Inst group_f_max_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5005, this->given_type(), execution, operation, x); } ///< OpGroupFMaxNonUniformAMD
    Inst group_u_max_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5006, this->given_type(), execution, operation, x); } ///< OpGroupUMaxNonUniformAMD
    Inst group_s_max_non_uniform_amd(Arg execution, Word operation, Arg x) const { return this->build(5007, this->given_type(), execution, operation, x); } ///< OpGroupSMaxNonUniformAMD
    Inst fragment_mask_fetch_amd(Arg image, Arg coordinate) const { return this->build(5011, this->given_type(), image, coordinate); } ///< OpFragmentMaskFetchAMD
    Inst fragment_fetch_amd(Arg image, Arg coordinate, Arg fragment_index) const { return this->build(5012, this->given_type(), image, coordinate, fragment_index); } ///< OpFragmentFetchAMD
    Inst read_clock_khr(Arg scope) const { return this->build(5056, this->given_type(), scope); } ///< OpReadClockKHR
    Inst allocate_node_payloads_amdx(Arg visibility, Arg payload_count, Arg node_index) const { return this->build(5074, this->given_type(), visibility, payload_count, node_index); } ///< OpAllocateNodePayloadsAMDX
    Inst enqueue_node_payloads_amdx(Arg payload_array) const { return this->build(5075, this->given_type(), payload_array); } ///< OpEnqueueNodePayloadsAMDX
    Type type_node_payload_array_amdx(Arg payload_type) const { return Type(this->build(5076, this->given_type(), payload_type)); } ///< OpTypeNodePayloadArrayAMDX
    Inst finish_writing_node_payload_amdx(Arg payload) const { return this->build(5078, this->given_type(), payload); } ///< OpFinishWritingNodePayloadAMDX
    Inst node_payload_array_length_amdx(Arg payload_array) const { return this->build(5090, this->given_type(), payload_array); } ///< OpNodePayloadArrayLengthAMDX
    Inst is_node_payload_valid_amdx(Arg payload_type, Arg node_index) const { return this->build(5101, this->given_type(), payload_type, node_index); } ///< OpIsNodePayloadValidAMDX
    Inst constant_string_amdx(Text literal_string) const { return this->build(5103, this->given_type(), literal_string); } ///< OpConstantStringAMDX
    Inst spec_constant_string_amdx(Text literal_string) const { return this->build(5104, this->given_type(), literal_string); } ///< OpSpecConstantStringAMDX
    Inst group_non_uniform_quad_all_khr(Arg predicate) const { return this->build(5110, this->given_type(), predicate); } ///< OpGroupNonUniformQuadAllKHR
    Inst group_non_uniform_quad_any_khr(Arg predicate) const { return this->build(5111, this->given_type(), predicate); } ///< OpGroupNonUniformQuadAnyKHR
    Type type_buffer_ext(Word storage_class) const { return Type(this->build(5115, this->given_type(), storage_class)); } ///< OpTypeBufferEXT
    Inst buffer_pointer_ext(Arg buffer) const { return this->build(5119, this->given_type(), buffer); } ///< OpBufferPointerEXT
    Inst abort_khr(Arg message_type, Arg message) const { return this->build(5121, this->given_type(), message_type, message); } ///< OpAbortKHR
    Inst untyped_image_texel_pointer_ext(Arg image_type, Arg image, Arg coordinate, Arg sample) const { return this->build(5126, this->given_type(), image_type, image, coordinate, sample); } ///< OpUntypedImageTexelPointerEXT
    template <class... More> Inst member_decorate_id_ext(Arg structure_type, Word member, Word decoration, const More &...more) const { return this->build(5127, this->given_type(), structure_type, member, decoration, more...); } ///< OpMemberDecorateIdEXT
    Inst constant_size_of_ext(Arg type_) const { return this->build(5129, this->given_type(), type_); } ///< OpConstantSizeOfEXT
    template <class... More> Inst constant_data_khr(const More &...more) const { return this->build(5147, this->given_type(), more...); } ///< OpConstantDataKHR
    template <class... More> Inst spec_constant_data_khr(const More &...more) const { return this->build(5148, this->given_type(), more...); } ///< OpSpecConstantDataKHR
    Inst poison_khr(Type result_type) const { return this->build(5158, result_type); } ///< OpPoisonKHR
    Inst freeze_khr(Arg value) const { return this->build(5159, this->given_type(), value); } ///< OpFreezeKHR
    Inst hit_object_record_hit_motion_nv(Arg hit_object, Arg acceleration_structure, Arg instance_id, Arg primitive_id, Arg geometry_index, Arg hit_kind, Arg sbt_record_offset, Arg sbt_record_stride, Arg origin, Arg t_min, Arg direction, Arg t_max, Arg current_time, Arg hit_object_attributes) const { return this->build(5249, this->given_type(), hit_object, acceleration_structure, instance_id, primitive_id, geometry_index, hit_kind, sbt_record_offset, sbt_record_stride, origin, t_min, direction, t_max, current_time, hit_object_attributes); } ///< OpHitObjectRecordHitMotionNV
    Inst hit_object_record_hit_with_index_motion_nv(Arg hit_object, Arg acceleration_structure, Arg instance_id, Arg primitive_id, Arg geometry_index, Arg hit_kind, Arg sbt_record_index, Arg origin, Arg t_min, Arg direction, Arg t_max, Arg current_time, Arg hit_object_attributes) const { return this->build(5250, this->given_type(), hit_object, acceleration_structure, instance_id, primitive_id, geometry_index, hit_kind, sbt_record_index, origin, t_min, direction, t_max, current_time, hit_object_attributes); } ///< OpHitObjectRecordHitWithIndexMotionNV
    Inst hit_object_record_miss_motion_nv(Arg hit_object, Arg sbt_index, Arg origin, Arg t_min, Arg direction, Arg t_max, Arg current_time) const { return this->build(5251, this->given_type(), hit_object, sbt_index, origin, t_min, direction, t_max, current_time); } ///< OpHitObjectRecordMissMotionNV
    Inst hit_object_get_world_to_object_nv(Arg hit_object) const { return this->build(5252, this->given_type(), hit_object); } ///< OpHitObjectGetWorldToObjectNV
    Inst hit_object_get_object_to_world_nv(Arg hit_object) const { return this->build(5253, this->given_type(), hit_object); } ///< OpHitObjectGetObjectToWorldNV
    Inst hit_object_get_object_ray_direction_nv(Arg hit_object) const { return this->build(5254, this->given_type(), hit_object); } ///< OpHitObjectGetObjectRayDirectionNV
    Inst hit_object_get_object_ray_origin_nv(Arg hit_object) const { return this->build(5255, this->given_type(), hit_object); } ///< OpHitObjectGetObjectRayOriginNV
    Inst hit_object_trace_ray_motion_nv(Arg hit_object, Arg acceleration_structure, Arg ray_flags, Arg cullmask, Arg sbt_record_offset, Arg sbt_record_stride, Arg miss_index, Arg origin, Arg t_min, Arg direction, Arg t_max, Arg time, Arg payload) const { return this->build(5256, this->given_type(), hit_object, acceleration_structure, ray_flags, cullmask, sbt_record_offset, sbt_record_stride, miss_index, origin, t_min, direction, t_max, time, payload); } ///< OpHitObjectTraceRayMotionNV
    Inst hit_object_get_shader_record_buffer_handle_nv(Arg hit_object) const { return this->build(5257, this->given_type(), hit_object); } ///< OpHitObjectGetShaderRecordBufferHandleNV
    Inst hit_object_get_shader_binding_table_record_index_nv(Arg hit_object) const { return this->build(5258, this->given_type(), hit_object); } ///< OpHitObjectGetShaderBindingTableRecordIndexNV
    Inst hit_object_record_empty_nv(Arg hit_object) const { return this->build(5259, this->given_type(), hit_object); } ///< OpHitObjectRecordEmptyNV
    Inst hit_object_trace_ray_nv(Arg hit_object, Arg acceleration_structure, Arg ray_flags, Arg cullmask, Arg sbt_record_offset, Arg sbt_record_stride, Arg miss_index, Arg origin, Arg t_min, Arg direction, Arg t_max, Arg payload) const { return this->build(5260, this->given_type(), hit_object, acceleration_structure, ray_flags, cullmask, sbt_record_offset, sbt_record_stride, miss_index, origin, t_min, direction, t_max, payload); } ///< OpHitObjectTraceRayNV
    Inst hit_object_record_hit_nv(Arg hit_object, Arg acceleration_structure, Arg instance_id, Arg primitive_id, Arg geometry_index, Arg hit_kind, Arg sbt_record_offset, Arg sbt_record_stride, Arg origin, Arg t_min, Arg direction, Arg t_max, Arg hit_object_attributes) const { return this->build(5261, this->given_type(), hit_object, acceleration_structure, instance_id, primitive_id, geometry_index, hit_kind, sbt_record_offset, sbt_record_stride, origin, t_min, direction, t_max, hit_object_attributes); } ///< OpHitObjectRecordHitNV
    Inst hit_object_record_hit_with_index_nv(Arg hit_object, Arg acceleration_structure, Arg instance_id, Arg primitive_id, Arg geometry_index, Arg hit_kind, Arg sbt_record_index, Arg origin, Arg t_min, Arg direction, Arg t_max, Arg hit_object_attributes) const { return this->build(5262, this->given_type(), hit_object, acceleration_structure, instance_id, primitive_id, geometry_index, hit_kind, sbt_record_index, origin, t_min, direction, t_max, hit_object_attributes); } ///< OpHitObjectRecordHitWithIndexNV
    Inst hit_object_record_miss_nv(Arg hit_object, Arg sbt_index, Arg origin, Arg t_min, Arg direction, Arg t_max) const { return this->build(5263, this->given_type(), hit_object, sbt_index, origin, t_min, direction, t_max); } ///< OpHitObjectRecordMissNV
    Inst hit_object_execute_shader_nv(Arg hit_object, Arg payload) const { return this->build(5264, this->given_type(), hit_object, payload); } ///< OpHitObjectExecuteShaderNV
    Inst hit_object_get_current_time_nv(Arg hit_object) const { return this->build(5265, this->given_type(), hit_object); } ///< OpHitObjectGetCurrentTimeNV
    Inst hit_object_get_attributes_nv(Arg hit_object, Arg hit_object_attribute) const { return this->build(5266, this->given_type(), hit_object, hit_object_attribute); } ///< OpHitObjectGetAttributesNV
    Inst hit_object_get_hit_kind_nv(Arg hit_object) const { return this->build(5267, this->given_type(), hit_object); } ///< OpHitObjectGetHitKindNV
    Inst hit_object_get_primitive_index_nv(Arg hit_object) const { return this->build(5268, this->given_type(), hit_object); } ///< OpHitObjectGetPrimitiveIndexNV
    Inst hit_object_get_geometry_index_nv(Arg hit_object) const { return this->build(5269, this->given_type(), hit_object); } ///< OpHitObjectGetGeometryIndexNV
    Inst hit_object_get_instance_id_nv(Arg hit_object) const { return this->build(5270, this->given_type(), hit_object); } ///< OpHitObjectGetInstanceIdNV
    Inst hit_object_get_instance_custom_index_nv(Arg hit_object) const { return this->build(5271, this->given_type(), hit_object); } ///< OpHitObjectGetInstanceCustomIndexNV
    Inst hit_object_get_world_ray_direction_nv(Arg hit_object) const { return this->build(5272, this->given_type(), hit_object); } ///< OpHitObjectGetWorldRayDirectionNV
    Inst hit_object_get_world_ray_origin_nv(Arg hit_object) const { return this->build(5273, this->given_type(), hit_object); } ///< OpHitObjectGetWorldRayOriginNV
    Inst hit_object_get_ray_t_max_nv(Arg hit_object) const { return this->build(5274, this->given_type(), hit_object); } ///< OpHitObjectGetRayTMaxNV
    Inst hit_object_get_ray_t_min_nv(Arg hit_object) const { return this->build(5275, this->given_type(), hit_object); } ///< OpHitObjectGetRayTMinNV
    Inst hit_object_is_empty_nv(Arg hit_object) const { return this->build(5276, this->given_type(), hit_object); } ///< OpHitObjectIsEmptyNV
    Inst hit_object_is_hit_nv(Arg hit_object) const { return this->build(5277, this->given_type(), hit_object); } ///< OpHitObjectIsHitNV
    Inst hit_object_is_miss_nv(Arg hit_object) const { return this->build(5278, this->given_type(), hit_object); } ///< OpHitObjectIsMissNV
    template <class... More> Inst reorder_thread_with_hit_object_nv(Arg hit_object, const More &...more) const { return this->build(5279, this->given_type(), hit_object, more...); } ///< OpReorderThreadWithHitObjectNV
    Inst reorder_thread_with_hint_nv(Arg hint, Arg bits) const { return this->build(5280, this->given_type(), hint, bits); } ///< OpReorderThreadWithHintNV
    Type type_hit_object_nv() const { return Type(this->build(5281, this->given_type())); } ///< OpTypeHitObjectNV
    template <class... More> Inst image_sample_footprint_nv(Arg sampled_image, Arg coordinate, Arg granularity, Arg coarse, const More &...more) const { return this->build(5283, this->given_type(), sampled_image, coordinate, granularity, coarse, more...); } ///< OpImageSampleFootprintNV
    Type type_vector_id_ext(Arg component_type, Arg component_count) const { return Type(this->build(5288, this->given_type(), component_type, component_count)); } ///< OpTypeVectorIdEXT
    Type type_cooperative_vector_nv(Arg component_type, Arg component_count) const { return Type(this->build(5288, this->given_type(), component_type, component_count)); } ///< OpTypeCooperativeVectorNV
    template <class... More> Inst cooperative_vector_matrix_mul_nv(Arg input, Arg input_interpretation, Arg matrix, Arg matrix_offset, Arg matrix_interpretation, Arg m, Arg k, Arg memory_layout, Arg transpose, const More &...more) const { return this->build(5289, this->given_type(), input, input_interpretation, matrix, matrix_offset, matrix_interpretation, m, k, memory_layout, transpose, more...); } ///< OpCooperativeVectorMatrixMulNV
    template <class... More> Inst cooperative_vector_outer_product_accumulate_nv(Arg pointer, Arg offset, Arg a, Arg b, Arg memory_layout, Arg matrix_interpretation, const More &...more) const { return this->build(5290, this->given_type(), pointer, offset, a, b, memory_layout, matrix_interpretation, more...); } ///< OpCooperativeVectorOuterProductAccumulateNV
    Inst cooperative_vector_reduce_sum_accumulate_nv(Arg pointer, Arg offset, Arg v) const { return this->build(5291, this->given_type(), pointer, offset, v); } ///< OpCooperativeVectorReduceSumAccumulateNV
    template <class... More> Inst cooperative_vector_matrix_mul_add_nv(Arg input, Arg input_interpretation, Arg matrix, Arg matrix_offset, Arg matrix_interpretation, Arg bias, Arg bias_offset, Arg bias_interpretation, Arg m, Arg k, Arg memory_layout, Arg transpose, const More &...more) const { return this->build(5292, this->given_type(), input, input_interpretation, matrix, matrix_offset, matrix_interpretation, bias, bias_offset, bias_interpretation, m, k, memory_layout, transpose, more...); } ///< OpCooperativeVectorMatrixMulAddNV
    Inst cooperative_matrix_convert_use_ext(Arg matrix) const { return this->build(5293, this->given_type(), matrix); } ///< OpCooperativeMatrixConvertUseEXT
    Inst cooperative_matrix_convert_nv(Arg matrix) const { return this->build(5293, this->given_type(), matrix); } ///< OpCooperativeMatrixConvertNV
    template <class... More> Inst emit_mesh_tasks_ext(Arg group_count_x, Arg group_count_y, Arg group_count_z, const More &...more) const { return this->build(5294, this->given_type(), group_count_x, group_count_y, group_count_z, more...); } ///< OpEmitMeshTasksEXT
    Inst set_mesh_outputs_ext(Arg vertex_count, Arg primitive_count) const { return this->build(5295, this->given_type(), vertex_count, primitive_count); } ///< OpSetMeshOutputsEXT
    Inst group_non_uniform_partition_ext(Arg value) const { return this->build(5296, this->given_type(), value); } ///< OpGroupNonUniformPartitionEXT
    Inst group_non_uniform_partition_nv(Arg value) const { return this->build(5296, this->given_type(), value); } ///< OpGroupNonUniformPartitionNV
    Inst write_packed_primitive_indices4x8_nv(Arg index_offset, Arg packed_indices) const { return this->build(5299, this->given_type(), index_offset, packed_indices); } ///< OpWritePackedPrimitiveIndices4x8NV
    Inst fetch_micro_triangle_vertex_position_nv(Arg accel, Arg instance_id, Arg geometry_index, Arg primitive_index, Arg barycentric) const { return this->build(5300, this->given_type(), accel, instance_id, geometry_index, primitive_index, barycentric); } ///< OpFetchMicroTriangleVertexPositionNV
    Inst fetch_micro_triangle_vertex_barycentric_nv(Arg accel, Arg instance_id, Arg geometry_index, Arg primitive_index, Arg barycentric) const { return this->build(5301, this->given_type(), accel, instance_id, geometry_index, primitive_index, barycentric); } ///< OpFetchMicroTriangleVertexBarycentricNV
    template <class... More> Inst cooperative_vector_load_nv(Arg pointer, Arg offset, const More &...more) const { return this->build(5302, this->given_type(), pointer, offset, more...); } ///< OpCooperativeVectorLoadNV
    template <class... More> Inst cooperative_vector_store_nv(Arg pointer, Arg offset, Arg object, const More &...more) const { return this->build(5303, this->given_type(), pointer, offset, object, more...); } ///< OpCooperativeVectorStoreNV
    template <class... More> Inst hit_object_record_from_query_ext(Arg hit_object, Arg ray_query, Arg sbt_record_index, Arg hit_object_attributes, const More &...more) const { return this->build(5304, this->given_type(), hit_object, ray_query, sbt_record_index, hit_object_attributes, more...); } ///< OpHitObjectRecordFromQueryEXT
    Inst hit_object_record_miss_ext(Arg hit_object, Arg ray_flags, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax) const { return this->build(5305, this->given_type(), hit_object, ray_flags, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax); } ///< OpHitObjectRecordMissEXT
    Inst hit_object_record_miss_motion_ext(Arg hit_object, Arg ray_flags, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg current_time) const { return this->build(5306, this->given_type(), hit_object, ray_flags, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, current_time); } ///< OpHitObjectRecordMissMotionEXT
    Inst hit_object_get_intersection_triangle_vertex_positions_ext(Arg hit_object) const { return this->build(5307, this->given_type(), hit_object); } ///< OpHitObjectGetIntersectionTriangleVertexPositionsEXT
    Inst hit_object_get_ray_flags_ext(Arg hit_object) const { return this->build(5308, this->given_type(), hit_object); } ///< OpHitObjectGetRayFlagsEXT
    Inst hit_object_set_shader_binding_table_record_index_ext(Arg hit_object, Arg sbt_record_index) const { return this->build(5309, this->given_type(), hit_object, sbt_record_index); } ///< OpHitObjectSetShaderBindingTableRecordIndexEXT
    template <class... More> Inst hit_object_reorder_execute_shader_ext(Arg hit_object, Arg payload, const More &...more) const { return this->build(5310, this->given_type(), hit_object, payload, more...); } ///< OpHitObjectReorderExecuteShaderEXT
    template <class... More> Inst hit_object_trace_reorder_execute_ext(Arg hit_object, Arg acceleration_structure, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg payload, const More &...more) const { return this->build(5311, this->given_type(), hit_object, acceleration_structure, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, payload, more...); } ///< OpHitObjectTraceReorderExecuteEXT
    template <class... More> Inst hit_object_trace_motion_reorder_execute_ext(Arg hit_object, Arg acceleration_structure, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg current_time, Arg payload, const More &...more) const { return this->build(5312, this->given_type(), hit_object, acceleration_structure, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, current_time, payload, more...); } ///< OpHitObjectTraceMotionReorderExecuteEXT
    Type type_hit_object_ext() const { return Type(this->build(5313, this->given_type())); } ///< OpTypeHitObjectEXT
    Inst reorder_thread_with_hint_ext(Arg hint, Arg bits) const { return this->build(5314, this->given_type(), hint, bits); } ///< OpReorderThreadWithHintEXT
    template <class... More> Inst reorder_thread_with_hit_object_ext(Arg hit_object, const More &...more) const { return this->build(5315, this->given_type(), hit_object, more...); } ///< OpReorderThreadWithHitObjectEXT
    Inst hit_object_trace_ray_ext(Arg hit_object, Arg acceleration_structure, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg payload) const { return this->build(5316, this->given_type(), hit_object, acceleration_structure, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, payload); } ///< OpHitObjectTraceRayEXT
    Inst hit_object_trace_ray_motion_ext(Arg hit_object, Arg acceleration_structure, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg current_time, Arg payload) const { return this->build(5317, this->given_type(), hit_object, acceleration_structure, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, current_time, payload); } ///< OpHitObjectTraceRayMotionEXT
    Inst hit_object_record_empty_ext(Arg hit_object) const { return this->build(5318, this->given_type(), hit_object); } ///< OpHitObjectRecordEmptyEXT
    Inst hit_object_execute_shader_ext(Arg hit_object, Arg payload) const { return this->build(5319, this->given_type(), hit_object, payload); } ///< OpHitObjectExecuteShaderEXT
    Inst hit_object_get_current_time_ext(Arg hit_object) const { return this->build(5320, this->given_type(), hit_object); } ///< OpHitObjectGetCurrentTimeEXT
    Inst hit_object_get_attributes_ext(Arg hit_object, Arg hit_object_attribute) const { return this->build(5321, this->given_type(), hit_object, hit_object_attribute); } ///< OpHitObjectGetAttributesEXT
    Inst hit_object_get_hit_kind_ext(Arg hit_object) const { return this->build(5322, this->given_type(), hit_object); } ///< OpHitObjectGetHitKindEXT
    Inst hit_object_get_primitive_index_ext(Arg hit_object) const { return this->build(5323, this->given_type(), hit_object); } ///< OpHitObjectGetPrimitiveIndexEXT
    Inst hit_object_get_geometry_index_ext(Arg hit_object) const { return this->build(5324, this->given_type(), hit_object); } ///< OpHitObjectGetGeometryIndexEXT
    Inst hit_object_get_instance_id_ext(Arg hit_object) const { return this->build(5325, this->given_type(), hit_object); } ///< OpHitObjectGetInstanceIdEXT
    Inst hit_object_get_instance_custom_index_ext(Arg hit_object) const { return this->build(5326, this->given_type(), hit_object); } ///< OpHitObjectGetInstanceCustomIndexEXT
    Inst hit_object_get_object_ray_origin_ext(Arg hit_object) const { return this->build(5327, this->given_type(), hit_object); } ///< OpHitObjectGetObjectRayOriginEXT
    Inst hit_object_get_object_ray_direction_ext(Arg hit_object) const { return this->build(5328, this->given_type(), hit_object); } ///< OpHitObjectGetObjectRayDirectionEXT
    Inst hit_object_get_world_ray_direction_ext(Arg hit_object) const { return this->build(5329, this->given_type(), hit_object); } ///< OpHitObjectGetWorldRayDirectionEXT
    Inst hit_object_get_world_ray_origin_ext(Arg hit_object) const { return this->build(5330, this->given_type(), hit_object); } ///< OpHitObjectGetWorldRayOriginEXT
    Inst hit_object_get_object_to_world_ext(Arg hit_object) const { return this->build(5331, this->given_type(), hit_object); } ///< OpHitObjectGetObjectToWorldEXT
    Inst hit_object_get_world_to_object_ext(Arg hit_object) const { return this->build(5332, this->given_type(), hit_object); } ///< OpHitObjectGetWorldToObjectEXT
    Inst hit_object_get_ray_t_max_ext(Arg hit_object) const { return this->build(5333, this->given_type(), hit_object); } ///< OpHitObjectGetRayTMaxEXT
    Inst report_intersection_khr(Arg hit, Arg hit_kind) const { return this->build(5334, this->given_type(), hit, hit_kind); } ///< OpReportIntersectionKHR
    Inst report_intersection_nv(Arg hit, Arg hit_kind) const { return this->build(5334, this->given_type(), hit, hit_kind); } ///< OpReportIntersectionNV
    Inst ignore_intersection_nv() const { return this->build(5335, this->given_type()); } ///< OpIgnoreIntersectionNV
    Inst terminate_ray_nv() const { return this->build(5336, this->given_type()); } ///< OpTerminateRayNV
    Inst trace_nv(Arg accel, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg payload_id) const { return this->build(5337, this->given_type(), accel, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, payload_id); } ///< OpTraceNV
    Inst trace_motion_nv(Arg accel, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg time, Arg payload_id) const { return this->build(5338, this->given_type(), accel, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, time, payload_id); } ///< OpTraceMotionNV
    Inst trace_ray_motion_nv(Arg accel, Arg ray_flags, Arg cull_mask, Arg sbt_offset, Arg sbt_stride, Arg miss_index, Arg ray_origin, Arg ray_tmin, Arg ray_direction, Arg ray_tmax, Arg time, Arg payload) const { return this->build(5339, this->given_type(), accel, ray_flags, cull_mask, sbt_offset, sbt_stride, miss_index, ray_origin, ray_tmin, ray_direction, ray_tmax, time, payload); } ///< OpTraceRayMotionNV
    Inst ray_query_get_intersection_triangle_vertex_positions_khr(Arg ray_query, Arg intersection) const { return this->build(5340, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionTriangleVertexPositionsKHR
    Type type_acceleration_structure_khr() const { return Type(this->build(5341, this->given_type())); } ///< OpTypeAccelerationStructureKHR
    Type type_acceleration_structure_nv() const { return Type(this->build(5341, this->given_type())); } ///< OpTypeAccelerationStructureNV
    Inst execute_callable_nv(Arg sbt_index, Arg callable_data_id) const { return this->build(5344, this->given_type(), sbt_index, callable_data_id); } ///< OpExecuteCallableNV
    Inst ray_query_get_intersection_cluster_id_nv(Arg ray_query, Arg intersection) const { return this->build(5345, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionClusterIdNV
    Inst ray_query_get_cluster_id_nv(Arg ray_query, Arg intersection) const { return this->build(5345, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetClusterIdNV
    Inst hit_object_get_cluster_id_nv(Arg hit_object) const { return this->build(5346, this->given_type(), hit_object); } ///< OpHitObjectGetClusterIdNV
    Inst hit_object_get_ray_t_min_ext(Arg hit_object) const { return this->build(5347, this->given_type(), hit_object); } ///< OpHitObjectGetRayTMinEXT
    Inst hit_object_get_shader_binding_table_record_index_ext(Arg hit_object) const { return this->build(5348, this->given_type(), hit_object); } ///< OpHitObjectGetShaderBindingTableRecordIndexEXT
    Inst hit_object_get_shader_record_buffer_handle_ext(Arg hit_object) const { return this->build(5349, this->given_type(), hit_object); } ///< OpHitObjectGetShaderRecordBufferHandleEXT
    Inst hit_object_is_empty_ext(Arg hit_object) const { return this->build(5350, this->given_type(), hit_object); } ///< OpHitObjectIsEmptyEXT
    Inst hit_object_is_hit_ext(Arg hit_object) const { return this->build(5351, this->given_type(), hit_object); } ///< OpHitObjectIsHitEXT
    Inst hit_object_is_miss_ext(Arg hit_object) const { return this->build(5352, this->given_type(), hit_object); } ///< OpHitObjectIsMissEXT
    Type type_cooperative_matrix_nv(Arg component_type, Arg execution, Arg rows, Arg columns) const { return Type(this->build(5358, this->given_type(), component_type, execution, rows, columns)); } ///< OpTypeCooperativeMatrixNV
    template <class... More> Inst cooperative_matrix_load_nv(Type result_type, Arg pointer, Arg stride, Arg column_major, const More &...more) const { return this->build(5359, result_type, pointer, stride, column_major, more...); } ///< OpCooperativeMatrixLoadNV
    template <class... More> Inst cooperative_matrix_store_nv(Arg pointer, Arg object, Arg stride, Arg column_major, const More &...more) const { return this->build(5360, this->given_type(), pointer, object, stride, column_major, more...); } ///< OpCooperativeMatrixStoreNV
    Inst cooperative_matrix_mul_add_nv(Arg a, Arg b, Arg c) const { return this->build(5361, this->given_type(), a, b, c); } ///< OpCooperativeMatrixMulAddNV
    Inst cooperative_matrix_length_nv(Arg type_) const { return this->build(5362, this->given_type(), type_); } ///< OpCooperativeMatrixLengthNV
    Inst cooperative_matrix_get_coordinate_ext(Arg matrix, Arg index) const { return this->build(5363, this->given_type(), matrix, index); } ///< OpCooperativeMatrixGetCoordinateEXT
    Inst begin_invocation_interlock_ext() const { return this->build(5364, this->given_type()); } ///< OpBeginInvocationInterlockEXT
    Inst end_invocation_interlock_ext() const { return this->build(5365, this->given_type()); } ///< OpEndInvocationInterlockEXT
    Inst cooperative_matrix_reduce_ext(Arg matrix, Word reduce, Arg combine_func) const { return this->build(5366, this->given_type(), matrix, reduce, combine_func); } ///< OpCooperativeMatrixReduceEXT
    Inst cooperative_matrix_reduce_nv(Arg matrix, Word reduce, Arg combine_func) const { return this->build(5366, this->given_type(), matrix, reduce, combine_func); } ///< OpCooperativeMatrixReduceNV
    template <class... More> Inst cooperative_matrix_load_tensor_nv(Arg pointer, Arg object, Arg tensor_layout, Word memory_operand, const More &...more) const { return this->build(5367, this->given_type(), pointer, object, tensor_layout, memory_operand, more...); } ///< OpCooperativeMatrixLoadTensorNV
    template <class... More> Inst cooperative_matrix_store_tensor_nv(Arg pointer, Arg object, Arg tensor_layout, Word memory_operand, const More &...more) const { return this->build(5368, this->given_type(), pointer, object, tensor_layout, memory_operand, more...); } ///< OpCooperativeMatrixStoreTensorNV
    template <class... More> Inst cooperative_matrix_per_element_op_ext(Arg matrix, Arg func, const More &...more) const { return this->build(5369, this->given_type(), matrix, func, more...); } ///< OpCooperativeMatrixPerElementOpEXT
    template <class... More> Inst cooperative_matrix_per_element_op_nv(Arg matrix, Arg func, const More &...more) const { return this->build(5369, this->given_type(), matrix, func, more...); } ///< OpCooperativeMatrixPerElementOpNV
    Type type_tensor_layout_nv(Arg dim, Arg clamp_mode) const { return Type(this->build(5370, this->given_type(), dim, clamp_mode)); } ///< OpTypeTensorLayoutNV
    template <class... More> Type type_tensor_view_nv(Arg dim, Arg has_dimensions, const More &...more) const { return Type(this->build(5371, this->given_type(), dim, has_dimensions, more...)); } ///< OpTypeTensorViewNV
    Inst create_tensor_layout_nv() const { return this->build(5372, this->given_type()); } ///< OpCreateTensorLayoutNV
    template <class... More> Inst tensor_layout_set_dimension_nv(Arg tensor_layout, const More &...more) const { return this->build(5373, this->given_type(), tensor_layout, more...); } ///< OpTensorLayoutSetDimensionNV
    template <class... More> Inst tensor_layout_set_stride_nv(Arg tensor_layout, const More &...more) const { return this->build(5374, this->given_type(), tensor_layout, more...); } ///< OpTensorLayoutSetStrideNV
    template <class... More> Inst tensor_layout_slice_nv(Arg tensor_layout, const More &...more) const { return this->build(5375, this->given_type(), tensor_layout, more...); } ///< OpTensorLayoutSliceNV
    Inst tensor_layout_set_clamp_value_nv(Arg tensor_layout, Arg value) const { return this->build(5376, this->given_type(), tensor_layout, value); } ///< OpTensorLayoutSetClampValueNV
    Inst create_tensor_view_nv() const { return this->build(5377, this->given_type()); } ///< OpCreateTensorViewNV
    template <class... More> Inst tensor_view_set_dimension_nv(Arg tensor_view, const More &...more) const { return this->build(5378, this->given_type(), tensor_view, more...); } ///< OpTensorViewSetDimensionNV
    template <class... More> Inst tensor_view_set_stride_nv(Arg tensor_view, const More &...more) const { return this->build(5379, this->given_type(), tensor_view, more...); } ///< OpTensorViewSetStrideNV
    Inst demote_to_helper_invocation() const { return this->build(5380, this->given_type()); } ///< OpDemoteToHelperInvocation
    Inst demote_to_helper_invocation_ext() const { return this->build(5380, this->given_type()); } ///< OpDemoteToHelperInvocationEXT
    Inst is_helper_invocation_ext() const { return this->build(5381, this->given_type()); } ///< OpIsHelperInvocationEXT
    Inst tensor_view_set_clip_nv(Arg tensor_view, Arg clip_row_offset, Arg clip_row_span, Arg clip_col_offset, Arg clip_col_span) const { return this->build(5382, this->given_type(), tensor_view, clip_row_offset, clip_row_span, clip_col_offset, clip_col_span); } ///< OpTensorViewSetClipNV
    template <class... More> Inst tensor_layout_set_block_size_nv(Arg tensor_layout, const More &...more) const { return this->build(5384, this->given_type(), tensor_layout, more...); } ///< OpTensorLayoutSetBlockSizeNV
    Inst cooperative_matrix_transpose_nv(Arg matrix) const { return this->build(5390, this->given_type(), matrix); } ///< OpCooperativeMatrixTransposeNV
    Inst convert_u_to_image_nv(Arg operand) const { return this->build(5391, this->given_type(), operand); } ///< OpConvertUToImageNV
    Inst convert_u_to_sampler_nv(Arg operand) const { return this->build(5392, this->given_type(), operand); } ///< OpConvertUToSamplerNV
    Inst convert_image_to_u_nv(Arg operand) const { return this->build(5393, this->given_type(), operand); } ///< OpConvertImageToUNV
    Inst convert_sampler_to_u_nv(Arg operand) const { return this->build(5394, this->given_type(), operand); } ///< OpConvertSamplerToUNV
    Inst convert_u_to_sampled_image_nv(Arg operand) const { return this->build(5395, this->given_type(), operand); } ///< OpConvertUToSampledImageNV
    Inst convert_sampled_image_to_u_nv(Arg operand) const { return this->build(5396, this->given_type(), operand); } ///< OpConvertSampledImageToUNV
    Inst sampler_image_addressing_mode_nv(Word bit_width) const { return this->build(5397, this->given_type(), bit_width); } ///< OpSamplerImageAddressingModeNV
    template <class... More> Inst raw_access_chain_nv(Arg base, Arg byte_stride, Arg element_index, Arg byte_offset, const More &...more) const { return this->build(5398, this->given_type(), base, byte_stride, element_index, byte_offset, more...); } ///< OpRawAccessChainNV
    Inst ray_query_get_intersection_sphere_position_nv(Arg ray_query, Arg intersection) const { return this->build(5427, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionSpherePositionNV
    Inst ray_query_get_intersection_sphere_radius_nv(Arg ray_query, Arg intersection) const { return this->build(5428, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionSphereRadiusNV
    Inst ray_query_get_intersection_lss_positions_nv(Arg ray_query, Arg intersection) const { return this->build(5429, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionLSSPositionsNV
    Inst ray_query_get_intersection_lss_radii_nv(Arg ray_query, Arg intersection) const { return this->build(5430, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionLSSRadiiNV
    Inst ray_query_get_intersection_lss_hit_value_nv(Arg ray_query, Arg intersection) const { return this->build(5431, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionLSSHitValueNV
    Inst hit_object_get_sphere_position_nv(Arg hit_object) const { return this->build(5432, this->given_type(), hit_object); } ///< OpHitObjectGetSpherePositionNV
    Inst hit_object_get_sphere_radius_nv(Arg hit_object) const { return this->build(5433, this->given_type(), hit_object); } ///< OpHitObjectGetSphereRadiusNV
    Inst hit_object_get_lss_positions_nv(Arg hit_object) const { return this->build(5434, this->given_type(), hit_object); } ///< OpHitObjectGetLSSPositionsNV
    Inst hit_object_get_lss_radii_nv(Arg hit_object) const { return this->build(5435, this->given_type(), hit_object); } ///< OpHitObjectGetLSSRadiiNV
    Inst hit_object_is_sphere_hit_nv(Arg hit_object) const { return this->build(5436, this->given_type(), hit_object); } ///< OpHitObjectIsSphereHitNV
    Inst hit_object_is_lss_hit_nv(Arg hit_object) const { return this->build(5437, this->given_type(), hit_object); } ///< OpHitObjectIsLSSHitNV
    Inst ray_query_is_sphere_hit_nv(Arg ray_query, Arg intersection) const { return this->build(5438, this->given_type(), ray_query, intersection); } ///< OpRayQueryIsSphereHitNV
    Inst ray_query_is_lss_hit_nv(Arg ray_query, Arg intersection) const { return this->build(5439, this->given_type(), ray_query, intersection); } ///< OpRayQueryIsLSSHitNV
    Inst subgroup_shuffle_intel(Arg data, Arg invocation_id) const { return this->build(5571, this->given_type(), data, invocation_id); } ///< OpSubgroupShuffleINTEL
    Inst subgroup_shuffle_down_intel(Arg current, Arg next, Arg delta) const { return this->build(5572, this->given_type(), current, next, delta); } ///< OpSubgroupShuffleDownINTEL
    Inst subgroup_shuffle_up_intel(Arg previous, Arg current, Arg delta) const { return this->build(5573, this->given_type(), previous, current, delta); } ///< OpSubgroupShuffleUpINTEL
    Inst subgroup_shuffle_xor_intel(Arg data, Arg value) const { return this->build(5574, this->given_type(), data, value); } ///< OpSubgroupShuffleXorINTEL
    Inst subgroup_block_read_intel(Arg ptr) const { return this->build(5575, this->given_type(), ptr); } ///< OpSubgroupBlockReadINTEL
    Inst subgroup_block_write_intel(Arg ptr, Arg data) const { return this->build(5576, this->given_type(), ptr, data); } ///< OpSubgroupBlockWriteINTEL
    Inst subgroup_image_block_read_intel(Arg image, Arg coordinate) const { return this->build(5577, this->given_type(), image, coordinate); } ///< OpSubgroupImageBlockReadINTEL
    Inst subgroup_image_block_write_intel(Arg image, Arg coordinate, Arg data) const { return this->build(5578, this->given_type(), image, coordinate, data); } ///< OpSubgroupImageBlockWriteINTEL
    Inst subgroup_image_media_block_read_intel(Arg image, Arg coordinate, Arg width, Arg height) const { return this->build(5580, this->given_type(), image, coordinate, width, height); } ///< OpSubgroupImageMediaBlockReadINTEL
    Inst subgroup_image_media_block_write_intel(Arg image, Arg coordinate, Arg width, Arg height, Arg data) const { return this->build(5581, this->given_type(), image, coordinate, width, height, data); } ///< OpSubgroupImageMediaBlockWriteINTEL
    Inst u_count_leading_zeros_intel(Arg operand) const { return this->build(5585, this->given_type(), operand); } ///< OpUCountLeadingZerosINTEL
    Inst u_count_trailing_zeros_intel(Arg operand) const { return this->build(5586, this->given_type(), operand); } ///< OpUCountTrailingZerosINTEL
    Inst abs_i_sub_intel(Arg operand_1, Arg operand_2) const { return this->build(5587, this->given_type(), operand_1, operand_2); } ///< OpAbsISubINTEL
    Inst abs_u_sub_intel(Arg operand_1, Arg operand_2) const { return this->build(5588, this->given_type(), operand_1, operand_2); } ///< OpAbsUSubINTEL
    Inst i_add_sat_intel(Arg operand_1, Arg operand_2) const { return this->build(5589, this->given_type(), operand_1, operand_2); } ///< OpIAddSatINTEL
    Inst u_add_sat_intel(Arg operand_1, Arg operand_2) const { return this->build(5590, this->given_type(), operand_1, operand_2); } ///< OpUAddSatINTEL
    Inst i_average_intel(Arg operand_1, Arg operand_2) const { return this->build(5591, this->given_type(), operand_1, operand_2); } ///< OpIAverageINTEL
    Inst u_average_intel(Arg operand_1, Arg operand_2) const { return this->build(5592, this->given_type(), operand_1, operand_2); } ///< OpUAverageINTEL
    Inst i_average_rounded_intel(Arg operand_1, Arg operand_2) const { return this->build(5593, this->given_type(), operand_1, operand_2); } ///< OpIAverageRoundedINTEL
    Inst u_average_rounded_intel(Arg operand_1, Arg operand_2) const { return this->build(5594, this->given_type(), operand_1, operand_2); } ///< OpUAverageRoundedINTEL
    Inst i_sub_sat_intel(Arg operand_1, Arg operand_2) const { return this->build(5595, this->given_type(), operand_1, operand_2); } ///< OpISubSatINTEL
    Inst u_sub_sat_intel(Arg operand_1, Arg operand_2) const { return this->build(5596, this->given_type(), operand_1, operand_2); } ///< OpUSubSatINTEL
    Inst i_mul32x16_intel(Arg operand_1, Arg operand_2) const { return this->build(5597, this->given_type(), operand_1, operand_2); } ///< OpIMul32x16INTEL
    Inst u_mul32x16_intel(Arg operand_1, Arg operand_2) const { return this->build(5598, this->given_type(), operand_1, operand_2); } ///< OpUMul32x16INTEL
    Inst constant_function_pointer_intel(Arg function) const { return this->build(5600, this->given_type(), function); } ///< OpConstantFunctionPointerINTEL
    template <class... More> Inst function_pointer_call_intel(const More &...more) const { return this->build(5601, this->given_type(), more...); } ///< OpFunctionPointerCallINTEL
    Inst asm_target_intel(Text asm_target) const { return this->build(5609, this->given_type(), asm_target); } ///< OpAsmTargetINTEL
    Inst asm_intel(Arg asm_type, Arg target, Text asm_instructions, Text constraints) const { return this->build(5610, this->given_type(), asm_type, target, asm_instructions, constraints); } ///< OpAsmINTEL
    template <class... More> Inst asm_call_intel(Arg asm_, const More &...more) const { return this->build(5611, this->given_type(), asm_, more...); } ///< OpAsmCallINTEL
    Inst atomic_f_min_ext(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(5614, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicFMinEXT
    Inst atomic_f_max_ext(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(5615, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicFMaxEXT
    Inst assume_true_khr(Arg condition) const { return this->build(5630, this->given_type(), condition); } ///< OpAssumeTrueKHR
    Inst expect_khr(Arg value, Arg expected_value) const { return this->build(5631, this->given_type(), value, expected_value); } ///< OpExpectKHR
    template <class... More> Inst decorate_string(Arg target, Word decoration, const More &...more) const { return this->build(5632, this->given_type(), target, decoration, more...); } ///< OpDecorateString
    template <class... More> Inst decorate_string_google(Arg target, Word decoration, const More &...more) const { return this->build(5632, this->given_type(), target, decoration, more...); } ///< OpDecorateStringGOOGLE
    template <class... More> Inst member_decorate_string(Arg struct_type, Word member, Word decoration, const More &...more) const { return this->build(5633, this->given_type(), struct_type, member, decoration, more...); } ///< OpMemberDecorateString
    template <class... More> Inst member_decorate_string_google(Arg struct_type, Word member, Word decoration, const More &...more) const { return this->build(5633, this->given_type(), struct_type, member, decoration, more...); } ///< OpMemberDecorateStringGOOGLE
    Inst vme_image_intel(Arg image_type, Arg sampler) const { return this->build(5699, this->given_type(), image_type, sampler); } ///< OpVmeImageINTEL
    Type type_vme_image_intel(Arg image_type) const { return Type(this->build(5700, this->given_type(), image_type)); } ///< OpTypeVmeImageINTEL
    Type type_avc_ime_payload_intel() const { return Type(this->build(5701, this->given_type())); } ///< OpTypeAvcImePayloadINTEL
    Type type_avc_ref_payload_intel() const { return Type(this->build(5702, this->given_type())); } ///< OpTypeAvcRefPayloadINTEL
    Type type_avc_sic_payload_intel() const { return Type(this->build(5703, this->given_type())); } ///< OpTypeAvcSicPayloadINTEL
    Type type_avc_mce_payload_intel() const { return Type(this->build(5704, this->given_type())); } ///< OpTypeAvcMcePayloadINTEL
    Type type_avc_mce_result_intel() const { return Type(this->build(5705, this->given_type())); } ///< OpTypeAvcMceResultINTEL
    Type type_avc_ime_result_intel() const { return Type(this->build(5706, this->given_type())); } ///< OpTypeAvcImeResultINTEL
    Type type_avc_ime_result_single_reference_streamout_intel() const { return Type(this->build(5707, this->given_type())); } ///< OpTypeAvcImeResultSingleReferenceStreamoutINTEL
    Type type_avc_ime_result_dual_reference_streamout_intel() const { return Type(this->build(5708, this->given_type())); } ///< OpTypeAvcImeResultDualReferenceStreamoutINTEL
    Type type_avc_ime_single_reference_streamin_intel() const { return Type(this->build(5709, this->given_type())); } ///< OpTypeAvcImeSingleReferenceStreaminINTEL
    Type type_avc_ime_dual_reference_streamin_intel() const { return Type(this->build(5710, this->given_type())); } ///< OpTypeAvcImeDualReferenceStreaminINTEL
    Type type_avc_ref_result_intel() const { return Type(this->build(5711, this->given_type())); } ///< OpTypeAvcRefResultINTEL
    Type type_avc_sic_result_intel() const { return Type(this->build(5712, this->given_type())); } ///< OpTypeAvcSicResultINTEL
    Inst subgroup_avc_mce_get_default_inter_base_multi_reference_penalty_intel(Arg slice_type, Arg qp) const { return this->build(5713, this->given_type(), slice_type, qp); } ///< OpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL
    Inst subgroup_avc_mce_set_inter_base_multi_reference_penalty_intel(Arg reference_base_penalty, Arg payload) const { return this->build(5714, this->given_type(), reference_base_penalty, payload); } ///< OpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL
    Inst subgroup_avc_mce_get_default_inter_shape_penalty_intel(Arg slice_type, Arg qp) const { return this->build(5715, this->given_type(), slice_type, qp); } ///< OpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL
    Inst subgroup_avc_mce_set_inter_shape_penalty_intel(Arg packed_shape_penalty, Arg payload) const { return this->build(5716, this->given_type(), packed_shape_penalty, payload); } ///< OpSubgroupAvcMceSetInterShapePenaltyINTEL
    Inst subgroup_avc_mce_get_default_inter_direction_penalty_intel(Arg slice_type, Arg qp) const { return this->build(5717, this->given_type(), slice_type, qp); } ///< OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL
    Inst subgroup_avc_mce_set_inter_direction_penalty_intel(Arg direction_cost, Arg payload) const { return this->build(5718, this->given_type(), direction_cost, payload); } ///< OpSubgroupAvcMceSetInterDirectionPenaltyINTEL
    Inst subgroup_avc_mce_get_default_intra_luma_shape_penalty_intel(Arg slice_type, Arg qp) const { return this->build(5719, this->given_type(), slice_type, qp); } ///< OpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL
    Inst subgroup_avc_mce_get_default_inter_motion_vector_cost_table_intel(Arg slice_type, Arg qp) const { return this->build(5720, this->given_type(), slice_type, qp); } ///< OpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL
    Inst subgroup_avc_mce_get_default_high_penalty_cost_table_intel() const { return this->build(5721, this->given_type()); } ///< OpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL
    Inst subgroup_avc_mce_get_default_medium_penalty_cost_table_intel() const { return this->build(5722, this->given_type()); } ///< OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL
    Inst subgroup_avc_mce_get_default_low_penalty_cost_table_intel() const { return this->build(5723, this->given_type()); } ///< OpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL
    Inst subgroup_avc_mce_set_motion_vector_cost_function_intel(Arg packed_cost_center_delta, Arg packed_cost_table, Arg cost_precision, Arg payload) const { return this->build(5724, this->given_type(), packed_cost_center_delta, packed_cost_table, cost_precision, payload); } ///< OpSubgroupAvcMceSetMotionVectorCostFunctionINTEL
    Inst subgroup_avc_mce_get_default_intra_luma_mode_penalty_intel(Arg slice_type, Arg qp) const { return this->build(5725, this->given_type(), slice_type, qp); } ///< OpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL
    Inst subgroup_avc_mce_get_default_non_dc_luma_intra_penalty_intel() const { return this->build(5726, this->given_type()); } ///< OpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL
    Inst subgroup_avc_mce_get_default_intra_chroma_mode_base_penalty_intel() const { return this->build(5727, this->given_type()); } ///< OpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL
    Inst subgroup_avc_mce_set_ac_only_haar_intel(Arg payload) const { return this->build(5728, this->given_type(), payload); } ///< OpSubgroupAvcMceSetAcOnlyHaarINTEL
    Inst subgroup_avc_mce_set_source_interlaced_field_polarity_intel(Arg source_field_polarity, Arg payload) const { return this->build(5729, this->given_type(), source_field_polarity, payload); } ///< OpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL
    Inst subgroup_avc_mce_set_single_reference_interlaced_field_polarity_intel(Arg reference_field_polarity, Arg payload) const { return this->build(5730, this->given_type(), reference_field_polarity, payload); } ///< OpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL
    Inst subgroup_avc_mce_set_dual_reference_interlaced_field_polarities_intel(Arg forward_reference_field_polarity, Arg backward_reference_field_polarity, Arg payload) const { return this->build(5731, this->given_type(), forward_reference_field_polarity, backward_reference_field_polarity, payload); } ///< OpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL
    Inst subgroup_avc_mce_convert_to_ime_payload_intel(Arg payload) const { return this->build(5732, this->given_type(), payload); } ///< OpSubgroupAvcMceConvertToImePayloadINTEL
    Inst subgroup_avc_mce_convert_to_ime_result_intel(Arg payload) const { return this->build(5733, this->given_type(), payload); } ///< OpSubgroupAvcMceConvertToImeResultINTEL
    Inst subgroup_avc_mce_convert_to_ref_payload_intel(Arg payload) const { return this->build(5734, this->given_type(), payload); } ///< OpSubgroupAvcMceConvertToRefPayloadINTEL
    Inst subgroup_avc_mce_convert_to_ref_result_intel(Arg payload) const { return this->build(5735, this->given_type(), payload); } ///< OpSubgroupAvcMceConvertToRefResultINTEL
    Inst subgroup_avc_mce_convert_to_sic_payload_intel(Arg payload) const { return this->build(5736, this->given_type(), payload); } ///< OpSubgroupAvcMceConvertToSicPayloadINTEL
    Inst subgroup_avc_mce_convert_to_sic_result_intel(Arg payload) const { return this->build(5737, this->given_type(), payload); } ///< OpSubgroupAvcMceConvertToSicResultINTEL
    Inst subgroup_avc_mce_get_motion_vectors_intel(Arg payload) const { return this->build(5738, this->given_type(), payload); } ///< OpSubgroupAvcMceGetMotionVectorsINTEL
    Inst subgroup_avc_mce_get_inter_distortions_intel(Arg payload) const { return this->build(5739, this->given_type(), payload); } ///< OpSubgroupAvcMceGetInterDistortionsINTEL
    Inst subgroup_avc_mce_get_best_inter_distortions_intel(Arg payload) const { return this->build(5740, this->given_type(), payload); } ///< OpSubgroupAvcMceGetBestInterDistortionsINTEL
    Inst subgroup_avc_mce_get_inter_major_shape_intel(Arg payload) const { return this->build(5741, this->given_type(), payload); } ///< OpSubgroupAvcMceGetInterMajorShapeINTEL
    Inst subgroup_avc_mce_get_inter_minor_shape_intel(Arg payload) const { return this->build(5742, this->given_type(), payload); } ///< OpSubgroupAvcMceGetInterMinorShapeINTEL
    Inst subgroup_avc_mce_get_inter_directions_intel(Arg payload) const { return this->build(5743, this->given_type(), payload); } ///< OpSubgroupAvcMceGetInterDirectionsINTEL
    Inst subgroup_avc_mce_get_inter_motion_vector_count_intel(Arg payload) const { return this->build(5744, this->given_type(), payload); } ///< OpSubgroupAvcMceGetInterMotionVectorCountINTEL
    Inst subgroup_avc_mce_get_inter_reference_ids_intel(Arg payload) const { return this->build(5745, this->given_type(), payload); } ///< OpSubgroupAvcMceGetInterReferenceIdsINTEL
    Inst subgroup_avc_mce_get_inter_reference_interlaced_field_polarities_intel(Arg packed_reference_ids, Arg packed_reference_parameter_field_polarities, Arg payload) const { return this->build(5746, this->given_type(), packed_reference_ids, packed_reference_parameter_field_polarities, payload); } ///< OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL
    Inst subgroup_avc_ime_initialize_intel(Arg src_coord, Arg partition_mask, Arg sad_adjustment) const { return this->build(5747, this->given_type(), src_coord, partition_mask, sad_adjustment); } ///< OpSubgroupAvcImeInitializeINTEL
    Inst subgroup_avc_ime_set_single_reference_intel(Arg ref_offset, Arg search_window_config, Arg payload) const { return this->build(5748, this->given_type(), ref_offset, search_window_config, payload); } ///< OpSubgroupAvcImeSetSingleReferenceINTEL
    Inst subgroup_avc_ime_set_dual_reference_intel(Arg fwd_ref_offset, Arg bwd_ref_offset, Arg search_window_config, Arg payload) const { return this->build(5749, this->given_type(), fwd_ref_offset, bwd_ref_offset, search_window_config, payload); } ///< OpSubgroupAvcImeSetDualReferenceINTEL
    Inst subgroup_avc_ime_ref_window_size_intel(Arg search_window_config, Arg dual_ref) const { return this->build(5750, this->given_type(), search_window_config, dual_ref); } ///< OpSubgroupAvcImeRefWindowSizeINTEL
    Inst subgroup_avc_ime_adjust_ref_offset_intel(Arg ref_offset, Arg src_coord, Arg ref_window_size, Arg image_size) const { return this->build(5751, this->given_type(), ref_offset, src_coord, ref_window_size, image_size); } ///< OpSubgroupAvcImeAdjustRefOffsetINTEL
    Inst subgroup_avc_ime_convert_to_mce_payload_intel(Arg payload) const { return this->build(5752, this->given_type(), payload); } ///< OpSubgroupAvcImeConvertToMcePayloadINTEL
    Inst subgroup_avc_ime_set_max_motion_vector_count_intel(Arg max_motion_vector_count, Arg payload) const { return this->build(5753, this->given_type(), max_motion_vector_count, payload); } ///< OpSubgroupAvcImeSetMaxMotionVectorCountINTEL
    Inst subgroup_avc_ime_set_unidirectional_mix_disable_intel(Arg payload) const { return this->build(5754, this->given_type(), payload); } ///< OpSubgroupAvcImeSetUnidirectionalMixDisableINTEL
    Inst subgroup_avc_ime_set_early_search_termination_threshold_intel(Arg threshold, Arg payload) const { return this->build(5755, this->given_type(), threshold, payload); } ///< OpSubgroupAvcImeSetEarlySearchTerminationThresholdINTEL
    Inst subgroup_avc_ime_set_weighted_sad_intel(Arg packed_sad_weights, Arg payload) const { return this->build(5756, this->given_type(), packed_sad_weights, payload); } ///< OpSubgroupAvcImeSetWeightedSadINTEL
    Inst subgroup_avc_ime_evaluate_with_single_reference_intel(Arg src_image, Arg ref_image, Arg payload) const { return this->build(5757, this->given_type(), src_image, ref_image, payload); } ///< OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL
    Inst subgroup_avc_ime_evaluate_with_dual_reference_intel(Arg src_image, Arg fwd_ref_image, Arg bwd_ref_image, Arg payload) const { return this->build(5758, this->given_type(), src_image, fwd_ref_image, bwd_ref_image, payload); } ///< OpSubgroupAvcImeEvaluateWithDualReferenceINTEL
    Inst subgroup_avc_ime_evaluate_with_single_reference_streamin_intel(Arg src_image, Arg ref_image, Arg payload, Arg streamin_components) const { return this->build(5759, this->given_type(), src_image, ref_image, payload, streamin_components); } ///< OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL
    Inst subgroup_avc_ime_evaluate_with_dual_reference_streamin_intel(Arg src_image, Arg fwd_ref_image, Arg bwd_ref_image, Arg payload, Arg streamin_components) const { return this->build(5760, this->given_type(), src_image, fwd_ref_image, bwd_ref_image, payload, streamin_components); } ///< OpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL
    Inst subgroup_avc_ime_evaluate_with_single_reference_streamout_intel(Arg src_image, Arg ref_image, Arg payload) const { return this->build(5761, this->given_type(), src_image, ref_image, payload); } ///< OpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL
    Inst subgroup_avc_ime_evaluate_with_dual_reference_streamout_intel(Arg src_image, Arg fwd_ref_image, Arg bwd_ref_image, Arg payload) const { return this->build(5762, this->given_type(), src_image, fwd_ref_image, bwd_ref_image, payload); } ///< OpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL
    Inst subgroup_avc_ime_evaluate_with_single_reference_streaminout_intel(Arg src_image, Arg ref_image, Arg payload, Arg streamin_components) const { return this->build(5763, this->given_type(), src_image, ref_image, payload, streamin_components); } ///< OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL
    Inst subgroup_avc_ime_evaluate_with_dual_reference_streaminout_intel(Arg src_image, Arg fwd_ref_image, Arg bwd_ref_image, Arg payload, Arg streamin_components) const { return this->build(5764, this->given_type(), src_image, fwd_ref_image, bwd_ref_image, payload, streamin_components); } ///< OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL
    Inst subgroup_avc_ime_convert_to_mce_result_intel(Arg payload) const { return this->build(5765, this->given_type(), payload); } ///< OpSubgroupAvcImeConvertToMceResultINTEL
    Inst subgroup_avc_ime_get_single_reference_streamin_intel(Arg payload) const { return this->build(5766, this->given_type(), payload); } ///< OpSubgroupAvcImeGetSingleReferenceStreaminINTEL
    Inst subgroup_avc_ime_get_dual_reference_streamin_intel(Arg payload) const { return this->build(5767, this->given_type(), payload); } ///< OpSubgroupAvcImeGetDualReferenceStreaminINTEL
    Inst subgroup_avc_ime_strip_single_reference_streamout_intel(Arg payload) const { return this->build(5768, this->given_type(), payload); } ///< OpSubgroupAvcImeStripSingleReferenceStreamoutINTEL
    Inst subgroup_avc_ime_strip_dual_reference_streamout_intel(Arg payload) const { return this->build(5769, this->given_type(), payload); } ///< OpSubgroupAvcImeStripDualReferenceStreamoutINTEL
    Inst subgroup_avc_ime_get_streamout_single_reference_major_shape_motion_vectors_intel(Arg payload, Arg major_shape) const { return this->build(5770, this->given_type(), payload, major_shape); } ///< OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL
    Inst subgroup_avc_ime_get_streamout_single_reference_major_shape_distortions_intel(Arg payload, Arg major_shape) const { return this->build(5771, this->given_type(), payload, major_shape); } ///< OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL
    Inst subgroup_avc_ime_get_streamout_single_reference_major_shape_reference_ids_intel(Arg payload, Arg major_shape) const { return this->build(5772, this->given_type(), payload, major_shape); } ///< OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL
    Inst subgroup_avc_ime_get_streamout_dual_reference_major_shape_motion_vectors_intel(Arg payload, Arg major_shape, Arg direction) const { return this->build(5773, this->given_type(), payload, major_shape, direction); } ///< OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL
    Inst subgroup_avc_ime_get_streamout_dual_reference_major_shape_distortions_intel(Arg payload, Arg major_shape, Arg direction) const { return this->build(5774, this->given_type(), payload, major_shape, direction); } ///< OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL
    Inst subgroup_avc_ime_get_streamout_dual_reference_major_shape_reference_ids_intel(Arg payload, Arg major_shape, Arg direction) const { return this->build(5775, this->given_type(), payload, major_shape, direction); } ///< OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL
    Inst subgroup_avc_ime_get_border_reached_intel(Arg image_select, Arg payload) const { return this->build(5776, this->given_type(), image_select, payload); } ///< OpSubgroupAvcImeGetBorderReachedINTEL
    Inst subgroup_avc_ime_get_truncated_search_indication_intel(Arg payload) const { return this->build(5777, this->given_type(), payload); } ///< OpSubgroupAvcImeGetTruncatedSearchIndicationINTEL
    Inst subgroup_avc_ime_get_unidirectional_early_search_termination_intel(Arg payload) const { return this->build(5778, this->given_type(), payload); } ///< OpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL
    Inst subgroup_avc_ime_get_weighting_pattern_minimum_motion_vector_intel(Arg payload) const { return this->build(5779, this->given_type(), payload); } ///< OpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL
    Inst subgroup_avc_ime_get_weighting_pattern_minimum_distortion_intel(Arg payload) const { return this->build(5780, this->given_type(), payload); } ///< OpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL
    Inst subgroup_avc_fme_initialize_intel(Arg src_coord, Arg motion_vectors, Arg major_shapes, Arg minor_shapes, Arg direction, Arg pixel_resolution, Arg sad_adjustment) const { return this->build(5781, this->given_type(), src_coord, motion_vectors, major_shapes, minor_shapes, direction, pixel_resolution, sad_adjustment); } ///< OpSubgroupAvcFmeInitializeINTEL
    Inst subgroup_avc_bme_initialize_intel(Arg src_coord, Arg motion_vectors, Arg major_shapes, Arg minor_shapes, Arg direction, Arg pixel_resolution, Arg bidirectional_weight, Arg sad_adjustment) const { return this->build(5782, this->given_type(), src_coord, motion_vectors, major_shapes, minor_shapes, direction, pixel_resolution, bidirectional_weight, sad_adjustment); } ///< OpSubgroupAvcBmeInitializeINTEL
    Inst subgroup_avc_ref_convert_to_mce_payload_intel(Arg payload) const { return this->build(5783, this->given_type(), payload); } ///< OpSubgroupAvcRefConvertToMcePayloadINTEL
    Inst subgroup_avc_ref_set_bidirectional_mix_disable_intel(Arg payload) const { return this->build(5784, this->given_type(), payload); } ///< OpSubgroupAvcRefSetBidirectionalMixDisableINTEL
    Inst subgroup_avc_ref_set_bilinear_filter_enable_intel(Arg payload) const { return this->build(5785, this->given_type(), payload); } ///< OpSubgroupAvcRefSetBilinearFilterEnableINTEL
    Inst subgroup_avc_ref_evaluate_with_single_reference_intel(Arg src_image, Arg ref_image, Arg payload) const { return this->build(5786, this->given_type(), src_image, ref_image, payload); } ///< OpSubgroupAvcRefEvaluateWithSingleReferenceINTEL
    Inst subgroup_avc_ref_evaluate_with_dual_reference_intel(Arg src_image, Arg fwd_ref_image, Arg bwd_ref_image, Arg payload) const { return this->build(5787, this->given_type(), src_image, fwd_ref_image, bwd_ref_image, payload); } ///< OpSubgroupAvcRefEvaluateWithDualReferenceINTEL
    Inst subgroup_avc_ref_evaluate_with_multi_reference_intel(Arg src_image, Arg packed_reference_ids, Arg payload) const { return this->build(5788, this->given_type(), src_image, packed_reference_ids, payload); } ///< OpSubgroupAvcRefEvaluateWithMultiReferenceINTEL
    Inst subgroup_avc_ref_evaluate_with_multi_reference_interlaced_intel(Arg src_image, Arg packed_reference_ids, Arg packed_reference_field_polarities, Arg payload) const { return this->build(5789, this->given_type(), src_image, packed_reference_ids, packed_reference_field_polarities, payload); } ///< OpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL
    Inst subgroup_avc_ref_convert_to_mce_result_intel(Arg payload) const { return this->build(5790, this->given_type(), payload); } ///< OpSubgroupAvcRefConvertToMceResultINTEL
    Inst subgroup_avc_sic_initialize_intel(Arg src_coord) const { return this->build(5791, this->given_type(), src_coord); } ///< OpSubgroupAvcSicInitializeINTEL
    Inst subgroup_avc_sic_configure_skc_intel(Arg skip_block_partition_type, Arg skip_motion_vector_mask, Arg motion_vectors, Arg bidirectional_weight, Arg sad_adjustment, Arg payload) const { return this->build(5792, this->given_type(), skip_block_partition_type, skip_motion_vector_mask, motion_vectors, bidirectional_weight, sad_adjustment, payload); } ///< OpSubgroupAvcSicConfigureSkcINTEL
    Inst subgroup_avc_sic_configure_ipe_luma_intel(Arg luma_intra_partition_mask, Arg intra_neighbour_availabilty, Arg left_edge_luma_pixels, Arg upper_left_corner_luma_pixel, Arg upper_edge_luma_pixels, Arg upper_right_edge_luma_pixels, Arg sad_adjustment, Arg payload) const { return this->build(5793, this->given_type(), luma_intra_partition_mask, intra_neighbour_availabilty, left_edge_luma_pixels, upper_left_corner_luma_pixel, upper_edge_luma_pixels, upper_right_edge_luma_pixels, sad_adjustment, payload); } ///< OpSubgroupAvcSicConfigureIpeLumaINTEL
    Inst subgroup_avc_sic_configure_ipe_luma_chroma_intel(Arg luma_intra_partition_mask, Arg intra_neighbour_availabilty, Arg left_edge_luma_pixels, Arg upper_left_corner_luma_pixel, Arg upper_edge_luma_pixels, Arg upper_right_edge_luma_pixels, Arg left_edge_chroma_pixels, Arg upper_left_corner_chroma_pixel, Arg upper_edge_chroma_pixels, Arg sad_adjustment, Arg payload) const { return this->build(5794, this->given_type(), luma_intra_partition_mask, intra_neighbour_availabilty, left_edge_luma_pixels, upper_left_corner_luma_pixel, upper_edge_luma_pixels, upper_right_edge_luma_pixels, left_edge_chroma_pixels, upper_left_corner_chroma_pixel, upper_edge_chroma_pixels, sad_adjustment, payload); } ///< OpSubgroupAvcSicConfigureIpeLumaChromaINTEL
    Inst subgroup_avc_sic_get_motion_vector_mask_intel(Arg skip_block_partition_type, Arg direction) const { return this->build(5795, this->given_type(), skip_block_partition_type, direction); } ///< OpSubgroupAvcSicGetMotionVectorMaskINTEL
    Inst subgroup_avc_sic_convert_to_mce_payload_intel(Arg payload) const { return this->build(5796, this->given_type(), payload); } ///< OpSubgroupAvcSicConvertToMcePayloadINTEL
    Inst subgroup_avc_sic_set_intra_luma_shape_penalty_intel(Arg packed_shape_penalty, Arg payload) const { return this->build(5797, this->given_type(), packed_shape_penalty, payload); } ///< OpSubgroupAvcSicSetIntraLumaShapePenaltyINTEL
    Inst subgroup_avc_sic_set_intra_luma_mode_cost_function_intel(Arg luma_mode_penalty, Arg luma_packed_neighbor_modes, Arg luma_packed_non_dc_penalty, Arg payload) const { return this->build(5798, this->given_type(), luma_mode_penalty, luma_packed_neighbor_modes, luma_packed_non_dc_penalty, payload); } ///< OpSubgroupAvcSicSetIntraLumaModeCostFunctionINTEL
    Inst subgroup_avc_sic_set_intra_chroma_mode_cost_function_intel(Arg chroma_mode_base_penalty, Arg payload) const { return this->build(5799, this->given_type(), chroma_mode_base_penalty, payload); } ///< OpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL
    Inst subgroup_avc_sic_set_bilinear_filter_enable_intel(Arg payload) const { return this->build(5800, this->given_type(), payload); } ///< OpSubgroupAvcSicSetBilinearFilterEnableINTEL
    Inst subgroup_avc_sic_set_skc_forward_transform_enable_intel(Arg packed_sad_coefficients, Arg payload) const { return this->build(5801, this->given_type(), packed_sad_coefficients, payload); } ///< OpSubgroupAvcSicSetSkcForwardTransformEnableINTEL
    Inst subgroup_avc_sic_set_block_based_raw_skip_sad_intel(Arg block_based_skip_type, Arg payload) const { return this->build(5802, this->given_type(), block_based_skip_type, payload); } ///< OpSubgroupAvcSicSetBlockBasedRawSkipSadINTEL
    Inst subgroup_avc_sic_evaluate_ipe_intel(Arg src_image, Arg payload) const { return this->build(5803, this->given_type(), src_image, payload); } ///< OpSubgroupAvcSicEvaluateIpeINTEL
    Inst subgroup_avc_sic_evaluate_with_single_reference_intel(Arg src_image, Arg ref_image, Arg payload) const { return this->build(5804, this->given_type(), src_image, ref_image, payload); } ///< OpSubgroupAvcSicEvaluateWithSingleReferenceINTEL
    Inst subgroup_avc_sic_evaluate_with_dual_reference_intel(Arg src_image, Arg fwd_ref_image, Arg bwd_ref_image, Arg payload) const { return this->build(5805, this->given_type(), src_image, fwd_ref_image, bwd_ref_image, payload); } ///< OpSubgroupAvcSicEvaluateWithDualReferenceINTEL
    Inst subgroup_avc_sic_evaluate_with_multi_reference_intel(Arg src_image, Arg packed_reference_ids, Arg payload) const { return this->build(5806, this->given_type(), src_image, packed_reference_ids, payload); } ///< OpSubgroupAvcSicEvaluateWithMultiReferenceINTEL
    Inst subgroup_avc_sic_evaluate_with_multi_reference_interlaced_intel(Arg src_image, Arg packed_reference_ids, Arg packed_reference_field_polarities, Arg payload) const { return this->build(5807, this->given_type(), src_image, packed_reference_ids, packed_reference_field_polarities, payload); } ///< OpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL
    Inst subgroup_avc_sic_convert_to_mce_result_intel(Arg payload) const { return this->build(5808, this->given_type(), payload); } ///< OpSubgroupAvcSicConvertToMceResultINTEL
    Inst subgroup_avc_sic_get_ipe_luma_shape_intel(Arg payload) const { return this->build(5809, this->given_type(), payload); } ///< OpSubgroupAvcSicGetIpeLumaShapeINTEL
    Inst subgroup_avc_sic_get_best_ipe_luma_distortion_intel(Arg payload) const { return this->build(5810, this->given_type(), payload); } ///< OpSubgroupAvcSicGetBestIpeLumaDistortionINTEL
    Inst subgroup_avc_sic_get_best_ipe_chroma_distortion_intel(Arg payload) const { return this->build(5811, this->given_type(), payload); } ///< OpSubgroupAvcSicGetBestIpeChromaDistortionINTEL
    Inst subgroup_avc_sic_get_packed_ipe_luma_modes_intel(Arg payload) const { return this->build(5812, this->given_type(), payload); } ///< OpSubgroupAvcSicGetPackedIpeLumaModesINTEL
    Inst subgroup_avc_sic_get_ipe_chroma_mode_intel(Arg payload) const { return this->build(5813, this->given_type(), payload); } ///< OpSubgroupAvcSicGetIpeChromaModeINTEL
    Inst subgroup_avc_sic_get_packed_skc_luma_count_threshold_intel(Arg payload) const { return this->build(5814, this->given_type(), payload); } ///< OpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL
    Inst subgroup_avc_sic_get_packed_skc_luma_sum_threshold_intel(Arg payload) const { return this->build(5815, this->given_type(), payload); } ///< OpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL
    Inst subgroup_avc_sic_get_inter_raw_sads_intel(Arg payload) const { return this->build(5816, this->given_type(), payload); } ///< OpSubgroupAvcSicGetInterRawSadsINTEL
    Inst variable_length_array_intel(Arg length) const { return this->build(5818, this->given_type(), length); } ///< OpVariableLengthArrayINTEL
    Inst save_memory_intel() const { return this->build(5819, this->given_type()); } ///< OpSaveMemoryINTEL
    Inst restore_memory_intel(Arg ptr) const { return this->build(5820, this->given_type(), ptr); } ///< OpRestoreMemoryINTEL
    Inst arbitrary_float_sin_cos_pi_altera(Arg a, Word ma, Word m_result, Word subnormal, Word rounding, Word rounding_accuracy) const { return this->build(5840, this->given_type(), a, ma, m_result, subnormal, rounding, rounding_accuracy); } ///< OpArbitraryFloatSinCosPiALTERA
    Inst arbitrary_float_sin_cos_pi_intel(Arg a, Word ma, Word m_result, Word subnormal, Word rounding, Word rounding_accuracy) const { return this->build(5840, this->given_type(), a, ma, m_result, subnormal, rounding, rounding_accuracy); } ///< OpArbitraryFloatSinCosPiINTEL
    Inst arbitrary_float_cast_altera(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5841, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCastALTERA
    Inst arbitrary_float_cast_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5841, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCastINTEL
    Inst arbitrary_float_cast_from_int_altera(Arg a, Word mresult, Word from_sign, Word subnormal, Word rounding, Word accuracy) const { return this->build(5842, this->given_type(), a, mresult, from_sign, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCastFromIntALTERA
    Inst arbitrary_float_cast_from_int_intel(Arg a, Word mresult, Word from_sign, Word subnormal, Word rounding, Word accuracy) const { return this->build(5842, this->given_type(), a, mresult, from_sign, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCastFromIntINTEL
    Inst arbitrary_float_cast_to_int_altera(Arg a, Word ma, Word to_sign, Word subnormal, Word rounding, Word accuracy) const { return this->build(5843, this->given_type(), a, ma, to_sign, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCastToIntALTERA
    Inst arbitrary_float_cast_to_int_intel(Arg a, Word ma, Word to_sign, Word subnormal, Word rounding, Word accuracy) const { return this->build(5843, this->given_type(), a, ma, to_sign, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCastToIntINTEL
    Inst arbitrary_float_add_altera(Arg a, Word ma, Arg b, Word mb, Word m_result, Word subnormal, Word rounding, Word accuracy) const { return this->build(5846, this->given_type(), a, ma, b, mb, m_result, subnormal, rounding, accuracy); } ///< OpArbitraryFloatAddALTERA
    Inst arbitrary_float_add_intel(Arg a, Word ma, Arg b, Word mb, Word m_result, Word subnormal, Word rounding, Word accuracy) const { return this->build(5846, this->given_type(), a, ma, b, mb, m_result, subnormal, rounding, accuracy); } ///< OpArbitraryFloatAddINTEL
    Inst arbitrary_float_sub_altera(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5847, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatSubALTERA
    Inst arbitrary_float_sub_intel(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5847, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatSubINTEL
    Inst arbitrary_float_mul_altera(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5848, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatMulALTERA
    Inst arbitrary_float_mul_intel(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5848, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatMulINTEL
    Inst arbitrary_float_div_altera(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5849, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatDivALTERA
    Inst arbitrary_float_div_intel(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5849, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatDivINTEL
    Inst arbitrary_float_gt_altera(Arg a, Word ma, Arg b, Word mb) const { return this->build(5850, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatGTALTERA
    Inst arbitrary_float_gt_intel(Arg a, Word ma, Arg b, Word mb) const { return this->build(5850, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatGTINTEL
    Inst arbitrary_float_ge_altera(Arg a, Word ma, Arg b, Word mb) const { return this->build(5851, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatGEALTERA
    Inst arbitrary_float_ge_intel(Arg a, Word ma, Arg b, Word mb) const { return this->build(5851, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatGEINTEL
    Inst arbitrary_float_lt_altera(Arg a, Word ma, Arg b, Word mb) const { return this->build(5852, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatLTALTERA
    Inst arbitrary_float_lt_intel(Arg a, Word ma, Arg b, Word mb) const { return this->build(5852, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatLTINTEL
    Inst arbitrary_float_le_altera(Arg a, Word ma, Arg b, Word mb) const { return this->build(5853, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatLEALTERA
    Inst arbitrary_float_le_intel(Arg a, Word ma, Arg b, Word mb) const { return this->build(5853, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatLEINTEL
    Inst arbitrary_float_eq_altera(Arg a, Word ma, Arg b, Word mb) const { return this->build(5854, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatEQALTERA
    Inst arbitrary_float_eq_intel(Arg a, Word ma, Arg b, Word mb) const { return this->build(5854, this->given_type(), a, ma, b, mb); } ///< OpArbitraryFloatEQINTEL
    Inst arbitrary_float_recip_altera(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5855, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatRecipALTERA
    Inst arbitrary_float_recip_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5855, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatRecipINTEL
    Inst arbitrary_float_r_sqrt_altera(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5856, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatRSqrtALTERA
    Inst arbitrary_float_r_sqrt_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5856, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatRSqrtINTEL
    Inst arbitrary_float_cbrt_altera(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5857, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCbrtALTERA
    Inst arbitrary_float_cbrt_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5857, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCbrtINTEL
    Inst arbitrary_float_hypot_altera(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5858, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatHypotALTERA
    Inst arbitrary_float_hypot_intel(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5858, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatHypotINTEL
    Inst arbitrary_float_sqrt_altera(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5859, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatSqrtALTERA
    Inst arbitrary_float_sqrt_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5859, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatSqrtINTEL
    Inst arbitrary_float_log_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5860, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatLogINTEL
    Inst arbitrary_float_log2_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5861, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatLog2INTEL
    Inst arbitrary_float_log10_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5862, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatLog10INTEL
    Inst arbitrary_float_log1p_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5863, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatLog1pINTEL
    Inst arbitrary_float_exp_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5864, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatExpINTEL
    Inst arbitrary_float_exp2_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5865, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatExp2INTEL
    Inst arbitrary_float_exp10_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5866, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatExp10INTEL
    Inst arbitrary_float_expm1_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5867, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatExpm1INTEL
    Inst arbitrary_float_sin_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5868, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatSinINTEL
    Inst arbitrary_float_cos_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5869, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCosINTEL
    Inst arbitrary_float_sin_cos_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5870, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatSinCosINTEL
    Inst arbitrary_float_sin_pi_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5871, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatSinPiINTEL
    Inst arbitrary_float_cos_pi_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5872, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatCosPiINTEL
    Inst arbitrary_float_a_sin_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5873, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatASinINTEL
    Inst arbitrary_float_a_sin_pi_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5874, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatASinPiINTEL
    Inst arbitrary_float_a_cos_intel(Arg a, Word m1, Word mout, Word enable_subnormals, Word rounding_mode, Word rounding_accuracy) const { return this->build(5875, this->given_type(), a, m1, mout, enable_subnormals, rounding_mode, rounding_accuracy); } ///< OpArbitraryFloatACosINTEL
    Inst arbitrary_float_a_cos_pi_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5876, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatACosPiINTEL
    Inst arbitrary_float_a_tan_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5877, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatATanINTEL
    Inst arbitrary_float_a_tan_pi_intel(Arg a, Word ma, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5878, this->given_type(), a, ma, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatATanPiINTEL
    Inst arbitrary_float_a_tan2_intel(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5879, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatATan2INTEL
    Inst arbitrary_float_pow_intel(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5880, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatPowINTEL
    Inst arbitrary_float_pow_r_intel(Arg a, Word ma, Arg b, Word mb, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5881, this->given_type(), a, ma, b, mb, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatPowRINTEL
    Inst arbitrary_float_pow_n_intel(Arg a, Word ma, Arg b, Word sign_of_b, Word mresult, Word subnormal, Word rounding, Word accuracy) const { return this->build(5882, this->given_type(), a, ma, b, sign_of_b, mresult, subnormal, rounding, accuracy); } ///< OpArbitraryFloatPowNINTEL
    template <class... More> Inst loop_control_intel(const More &...more) const { return this->build(5887, this->given_type(), more...); } ///< OpLoopControlINTEL
    template <class... More> Inst alias_domain_decl_intel(const More &...more) const { return this->build(5911, this->given_type(), more...); } ///< OpAliasDomainDeclINTEL
    template <class... More> Inst alias_scope_decl_intel(Arg alias_domain, const More &...more) const { return this->build(5912, this->given_type(), alias_domain, more...); } ///< OpAliasScopeDeclINTEL
    template <class... More> Inst alias_scope_list_decl_intel(const More &...more) const { return this->build(5913, this->given_type(), more...); } ///< OpAliasScopeListDeclINTEL
    Inst fixed_sqrt_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5923, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSqrtALTERA
    Inst fixed_sqrt_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5923, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSqrtINTEL
    Inst fixed_recip_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5924, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedRecipALTERA
    Inst fixed_recip_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5924, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedRecipINTEL
    Inst fixed_rsqrt_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5925, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedRsqrtALTERA
    Inst fixed_rsqrt_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5925, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedRsqrtINTEL
    Inst fixed_sin_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5926, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinALTERA
    Inst fixed_sin_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5926, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinINTEL
    Inst fixed_cos_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5927, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedCosALTERA
    Inst fixed_cos_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5927, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedCosINTEL
    Inst fixed_sin_cos_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5928, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinCosALTERA
    Inst fixed_sin_cos_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5928, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinCosINTEL
    Inst fixed_sin_pi_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5929, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinPiALTERA
    Inst fixed_sin_pi_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5929, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinPiINTEL
    Inst fixed_cos_pi_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5930, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedCosPiALTERA
    Inst fixed_cos_pi_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5930, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedCosPiINTEL
    Inst fixed_sin_cos_pi_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5931, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinCosPiALTERA
    Inst fixed_sin_cos_pi_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5931, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedSinCosPiINTEL
    Inst fixed_log_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5932, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedLogALTERA
    Inst fixed_log_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5932, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedLogINTEL
    Inst fixed_exp_altera(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5933, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedExpALTERA
    Inst fixed_exp_intel(Arg input, Word s, Word i, Word r_i, Word q, Word o) const { return this->build(5933, this->given_type(), input, s, i, r_i, q, o); } ///< OpFixedExpINTEL
    Inst ptr_cast_to_cross_workgroup_altera(Arg pointer) const { return this->build(5934, this->given_type(), pointer); } ///< OpPtrCastToCrossWorkgroupALTERA
    Inst ptr_cast_to_cross_workgroup_intel(Arg pointer) const { return this->build(5934, this->given_type(), pointer); } ///< OpPtrCastToCrossWorkgroupINTEL
    Inst cross_workgroup_cast_to_ptr_altera(Arg pointer) const { return this->build(5938, this->given_type(), pointer); } ///< OpCrossWorkgroupCastToPtrALTERA
    Inst cross_workgroup_cast_to_ptr_intel(Arg pointer) const { return this->build(5938, this->given_type(), pointer); } ///< OpCrossWorkgroupCastToPtrINTEL
    Inst read_pipe_blocking_altera(Arg pipe, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(5946, this->given_type(), pipe, pointer, packet_size, packet_alignment); } ///< OpReadPipeBlockingALTERA
    Inst read_pipe_blocking_intel(Arg pipe, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(5946, this->given_type(), pipe, pointer, packet_size, packet_alignment); } ///< OpReadPipeBlockingINTEL
    Inst write_pipe_blocking_altera(Arg pipe, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(5947, this->given_type(), pipe, pointer, packet_size, packet_alignment); } ///< OpWritePipeBlockingALTERA
    Inst write_pipe_blocking_intel(Arg pipe, Arg pointer, Arg packet_size, Arg packet_alignment) const { return this->build(5947, this->given_type(), pipe, pointer, packet_size, packet_alignment); } ///< OpWritePipeBlockingINTEL
    Inst fpga_reg_altera(Arg input) const { return this->build(5949, this->given_type(), input); } ///< OpFPGARegALTERA
    Inst fpga_reg_intel(Arg input) const { return this->build(5949, this->given_type(), input); } ///< OpFPGARegINTEL
    Inst ray_query_get_ray_t_min_khr(Arg ray_query) const { return this->build(6016, this->given_type(), ray_query); } ///< OpRayQueryGetRayTMinKHR
    Inst ray_query_get_ray_flags_khr(Arg ray_query) const { return this->build(6017, this->given_type(), ray_query); } ///< OpRayQueryGetRayFlagsKHR
    Inst ray_query_get_intersection_t_khr(Arg ray_query, Arg intersection) const { return this->build(6018, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionTKHR
    Inst ray_query_get_intersection_instance_custom_index_khr(Arg ray_query, Arg intersection) const { return this->build(6019, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionInstanceCustomIndexKHR
    Inst ray_query_get_intersection_instance_id_khr(Arg ray_query, Arg intersection) const { return this->build(6020, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionInstanceIdKHR
    Inst ray_query_get_intersection_instance_shader_binding_table_record_offset_khr(Arg ray_query, Arg intersection) const { return this->build(6021, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
    Inst ray_query_get_intersection_geometry_index_khr(Arg ray_query, Arg intersection) const { return this->build(6022, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionGeometryIndexKHR
    Inst ray_query_get_intersection_primitive_index_khr(Arg ray_query, Arg intersection) const { return this->build(6023, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionPrimitiveIndexKHR
    Inst ray_query_get_intersection_barycentrics_khr(Arg ray_query, Arg intersection) const { return this->build(6024, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionBarycentricsKHR
    Inst ray_query_get_intersection_front_face_khr(Arg ray_query, Arg intersection) const { return this->build(6025, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionFrontFaceKHR
    Inst ray_query_get_intersection_candidate_aabb_opaque_khr(Arg ray_query) const { return this->build(6026, this->given_type(), ray_query); } ///< OpRayQueryGetIntersectionCandidateAABBOpaqueKHR
    Inst ray_query_get_intersection_object_ray_direction_khr(Arg ray_query, Arg intersection) const { return this->build(6027, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionObjectRayDirectionKHR
    Inst ray_query_get_intersection_object_ray_origin_khr(Arg ray_query, Arg intersection) const { return this->build(6028, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionObjectRayOriginKHR
    Inst ray_query_get_world_ray_direction_khr(Arg ray_query) const { return this->build(6029, this->given_type(), ray_query); } ///< OpRayQueryGetWorldRayDirectionKHR
    Inst ray_query_get_world_ray_origin_khr(Arg ray_query) const { return this->build(6030, this->given_type(), ray_query); } ///< OpRayQueryGetWorldRayOriginKHR
    Inst ray_query_get_intersection_object_to_world_khr(Arg ray_query, Arg intersection) const { return this->build(6031, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionObjectToWorldKHR
    Inst ray_query_get_intersection_world_to_object_khr(Arg ray_query, Arg intersection) const { return this->build(6032, this->given_type(), ray_query, intersection); } ///< OpRayQueryGetIntersectionWorldToObjectKHR
    Inst atomic_f_add_ext(Arg pointer, Arg memory, Arg semantics, Arg value) const { return this->build(6035, this->given_type(), pointer, memory, semantics, value); } ///< OpAtomicFAddEXT
    Type type_buffer_surface_intel(Word access_qualifier) const { return Type(this->build(6086, this->given_type(), access_qualifier)); } ///< OpTypeBufferSurfaceINTEL
    template <class... More> Inst type_struct_continued_intel(const More &...more) const { return this->build(6090, this->given_type(), more...); } ///< OpTypeStructContinuedINTEL
    template <class... More> Inst constant_composite_continued_intel(const More &...more) const { return this->build(6091, this->given_type(), more...); } ///< OpConstantCompositeContinuedINTEL
    template <class... More> Inst spec_constant_composite_continued_intel(const More &...more) const { return this->build(6092, this->given_type(), more...); } ///< OpSpecConstantCompositeContinuedINTEL
    template <class... More> Inst composite_construct_continued_intel(const More &...more) const { return this->build(6096, this->given_type(), more...); } ///< OpCompositeConstructContinuedINTEL
    Inst convert_f_to_bf16_intel(Arg float_value) const { return this->build(6116, this->given_type(), float_value); } ///< OpConvertFToBF16INTEL
    Inst convert_bf16_to_f_intel(Arg b_float16_value) const { return this->build(6117, this->given_type(), b_float16_value); } ///< OpConvertBF16ToFINTEL
    Inst control_barrier_arrive_ext(Arg execution, Arg memory, Arg semantics) const { return this->build(6142, this->given_type(), execution, memory, semantics); } ///< OpControlBarrierArriveEXT
    Inst control_barrier_arrive_intel(Arg execution, Arg memory, Arg semantics) const { return this->build(6142, this->given_type(), execution, memory, semantics); } ///< OpControlBarrierArriveINTEL
    Inst control_barrier_wait_ext(Arg execution, Arg memory, Arg semantics) const { return this->build(6143, this->given_type(), execution, memory, semantics); } ///< OpControlBarrierWaitEXT
    Inst control_barrier_wait_intel(Arg execution, Arg memory, Arg semantics) const { return this->build(6143, this->given_type(), execution, memory, semantics); } ///< OpControlBarrierWaitINTEL
    Inst arithmetic_fence_ext(Arg target) const { return this->build(6145, this->given_type(), target); } ///< OpArithmeticFenceEXT
    Inst task_sequence_create_altera(Arg function, Word pipelined, Word use_stall_enable_clusters, Word get_capacity, Word async_capacity) const { return this->build(6163, this->given_type(), function, pipelined, use_stall_enable_clusters, get_capacity, async_capacity); } ///< OpTaskSequenceCreateALTERA
    Inst task_sequence_create_intel(Arg function, Word pipelined, Word use_stall_enable_clusters, Word get_capacity, Word async_capacity) const { return this->build(6163, this->given_type(), function, pipelined, use_stall_enable_clusters, get_capacity, async_capacity); } ///< OpTaskSequenceCreateINTEL
    template <class... More> Inst task_sequence_async_altera(Arg sequence, const More &...more) const { return this->build(6164, this->given_type(), sequence, more...); } ///< OpTaskSequenceAsyncALTERA
    template <class... More> Inst task_sequence_async_intel(Arg sequence, const More &...more) const { return this->build(6164, this->given_type(), sequence, more...); } ///< OpTaskSequenceAsyncINTEL
    Inst task_sequence_get_altera(Arg sequence) const { return this->build(6165, this->given_type(), sequence); } ///< OpTaskSequenceGetALTERA
    Inst task_sequence_get_intel(Arg sequence) const { return this->build(6165, this->given_type(), sequence); } ///< OpTaskSequenceGetINTEL
    Inst task_sequence_release_altera(Arg sequence) const { return this->build(6166, this->given_type(), sequence); } ///< OpTaskSequenceReleaseALTERA
    Inst task_sequence_release_intel(Arg sequence) const { return this->build(6166, this->given_type(), sequence); } ///< OpTaskSequenceReleaseINTEL
    Type type_task_sequence_altera() const { return Type(this->build(6199, this->given_type())); } ///< OpTypeTaskSequenceALTERA
    Type type_task_sequence_intel() const { return Type(this->build(6199, this->given_type())); } ///< OpTypeTaskSequenceINTEL
    template <class... More> Inst subgroup_block_prefetch_intel(Arg ptr, Arg num_bytes, const More &...more) const { return this->build(6221, this->given_type(), ptr, num_bytes, more...); } ///< OpSubgroupBlockPrefetchINTEL
    Inst subgroup_2d_block_load_intel(Arg element_size, Arg block_width, Arg block_height, Arg block_count, Arg src_base_pointer, Arg memory_width, Arg memory_height, Arg memory_pitch, Arg coordinate, Arg dst_pointer) const { return this->build(6231, this->given_type(), element_size, block_width, block_height, block_count, src_base_pointer, memory_width, memory_height, memory_pitch, coordinate, dst_pointer); } ///< OpSubgroup2DBlockLoadINTEL
    Inst subgroup_2d_block_load_transform_intel(Arg element_size, Arg block_width, Arg block_height, Arg block_count, Arg src_base_pointer, Arg memory_width, Arg memory_height, Arg memory_pitch, Arg coordinate, Arg dst_pointer) const { return this->build(6232, this->given_type(), element_size, block_width, block_height, block_count, src_base_pointer, memory_width, memory_height, memory_pitch, coordinate, dst_pointer); } ///< OpSubgroup2DBlockLoadTransformINTEL
    Inst subgroup_2d_block_load_transpose_intel(Arg element_size, Arg block_width, Arg block_height, Arg block_count, Arg src_base_pointer, Arg memory_width, Arg memory_height, Arg memory_pitch, Arg coordinate, Arg dst_pointer) const { return this->build(6233, this->given_type(), element_size, block_width, block_height, block_count, src_base_pointer, memory_width, memory_height, memory_pitch, coordinate, dst_pointer); } ///< OpSubgroup2DBlockLoadTransposeINTEL
    Inst subgroup_2d_block_prefetch_intel(Arg element_size, Arg block_width, Arg block_height, Arg block_count, Arg src_base_pointer, Arg memory_width, Arg memory_height, Arg memory_pitch, Arg coordinate) const { return this->build(6234, this->given_type(), element_size, block_width, block_height, block_count, src_base_pointer, memory_width, memory_height, memory_pitch, coordinate); } ///< OpSubgroup2DBlockPrefetchINTEL
    Inst subgroup_2d_block_store_intel(Arg element_size, Arg block_width, Arg block_height, Arg block_count, Arg src_pointer, Arg dst_base_pointer, Arg memory_width, Arg memory_height, Arg memory_pitch, Arg coordinate) const { return this->build(6235, this->given_type(), element_size, block_width, block_height, block_count, src_pointer, dst_base_pointer, memory_width, memory_height, memory_pitch, coordinate); } ///< OpSubgroup2DBlockStoreINTEL
    template <class... More> Inst subgroup_matrix_multiply_accumulate_intel(Arg k_dim, Arg matrix_a, Arg matrix_b, Arg matrix_c, const More &...more) const { return this->build(6237, this->given_type(), k_dim, matrix_a, matrix_b, matrix_c, more...); } ///< OpSubgroupMatrixMultiplyAccumulateINTEL
    Inst bitwise_function_intel(Arg a, Arg b, Arg c, Arg lut_index) const { return this->build(6242, this->given_type(), a, b, c, lut_index); } ///< OpBitwiseFunctionINTEL
    Inst untyped_variable_length_array_intel(Arg element_type, Arg length) const { return this->build(6244, this->given_type(), element_type, length); } ///< OpUntypedVariableLengthArrayINTEL
    Inst conditional_extension_intel(Arg condition, Text name) const { return this->build(6248, this->given_type(), condition, name); } ///< OpConditionalExtensionINTEL
    template <class... More> Inst conditional_entry_point_intel(Arg condition, Word execution_model, Arg entry_point, Text name, const More &...more) const { return this->build(6249, this->given_type(), condition, execution_model, entry_point, name, more...); } ///< OpConditionalEntryPointINTEL
    Inst conditional_capability_intel(Arg condition, Word capability) const { return this->build(6250, this->given_type(), condition, capability); } ///< OpConditionalCapabilityINTEL
    template <class... More> Inst spec_constant_target_intel(Word target, const More &...more) const { return this->build(6251, this->given_type(), target, more...); } ///< OpSpecConstantTargetINTEL
    Inst spec_constant_architecture_intel(Word category, Word family, Word opcode, Word architecture) const { return this->build(6252, this->given_type(), category, family, opcode, architecture); } ///< OpSpecConstantArchitectureINTEL
    template <class... More> Inst spec_constant_capabilities_intel(const More &...more) const { return this->build(6253, this->given_type(), more...); } ///< OpSpecConstantCapabilitiesINTEL
    template <class... More> Inst conditional_copy_object_intel(const More &...more) const { return this->build(6254, this->given_type(), more...); } ///< OpConditionalCopyObjectINTEL
    template <class... More> Inst predicated_load_intel(Arg pointer, Arg predicate, Arg default_value, const More &...more) const { return this->build(6258, this->given_type(), pointer, predicate, default_value, more...); } ///< OpPredicatedLoadINTEL
    template <class... More> Inst predicated_store_intel(Arg pointer, Arg object, Arg predicate, const More &...more) const { return this->build(6259, this->given_type(), pointer, object, predicate, more...); } ///< OpPredicatedStoreINTEL
    Inst group_i_mul_khr(Arg execution, Word operation, Arg x) const { return this->build(6401, this->given_type(), execution, operation, x); } ///< OpGroupIMulKHR
    Inst group_f_mul_khr(Arg execution, Word operation, Arg x) const { return this->build(6402, this->given_type(), execution, operation, x); } ///< OpGroupFMulKHR
    Inst group_bitwise_and_khr(Arg execution, Word operation, Arg x) const { return this->build(6403, this->given_type(), execution, operation, x); } ///< OpGroupBitwiseAndKHR
    Inst group_bitwise_or_khr(Arg execution, Word operation, Arg x) const { return this->build(6404, this->given_type(), execution, operation, x); } ///< OpGroupBitwiseOrKHR
    Inst group_bitwise_xor_khr(Arg execution, Word operation, Arg x) const { return this->build(6405, this->given_type(), execution, operation, x); } ///< OpGroupBitwiseXorKHR
    Inst group_logical_and_khr(Arg execution, Word operation, Arg x) const { return this->build(6406, this->given_type(), execution, operation, x); } ///< OpGroupLogicalAndKHR
    Inst group_logical_or_khr(Arg execution, Word operation, Arg x) const { return this->build(6407, this->given_type(), execution, operation, x); } ///< OpGroupLogicalOrKHR
    Inst group_logical_xor_khr(Arg execution, Word operation, Arg x) const { return this->build(6408, this->given_type(), execution, operation, x); } ///< OpGroupLogicalXorKHR
    Inst round_f_to_tf32_intel(Arg float_value) const { return this->build(6426, this->given_type(), float_value); } ///< OpRoundFToTF32INTEL
    Inst masked_gather_intel(Arg ptr_vector, Word alignment, Arg mask, Arg fill_empty) const { return this->build(6428, this->given_type(), ptr_vector, alignment, mask, fill_empty); } ///< OpMaskedGatherINTEL
    Inst masked_scatter_intel(Arg input_vector, Arg ptr_vector, Word alignment, Arg mask) const { return this->build(6429, this->given_type(), input_vector, ptr_vector, alignment, mask); } ///< OpMaskedScatterINTEL
    Inst convert_handle_to_image_intel(Arg operand) const { return this->build(6529, this->given_type(), operand); } ///< OpConvertHandleToImageINTEL
    Inst convert_handle_to_sampler_intel(Arg operand) const { return this->build(6530, this->given_type(), operand); } ///< OpConvertHandleToSamplerINTEL
    Inst convert_handle_to_sampled_image_intel(Arg operand) const { return this->build(6531, this->given_type(), operand); } ///< OpConvertHandleToSampledImageINTEL
    Inst f_dot2_mix_acc32_valve(Arg vector_1, Arg vector_2, Arg accumulator) const { return this->build(6916, this->given_type(), vector_1, vector_2, accumulator); } ///< OpFDot2MixAcc32VALVE
    Inst f_dot2_mix_acc16_valve(Arg vector_1, Arg vector_2, Arg accumulator) const { return this->build(6917, this->given_type(), vector_1, vector_2, accumulator); } ///< OpFDot2MixAcc16VALVE
    Inst f_dot4_mix_acc32_valve(Arg vector_1, Arg vector_2, Arg accumulator) const { return this->build(6918, this->given_type(), vector_1, vector_2, accumulator); } ///< OpFDot4MixAcc32VALVE
};

/// A method for each instruction. `more` is its lists and optional operands.
template <class Emitter> class GlslOpcodes : public Emitter {
public:
    using Emitter::Emitter;

    Inst round(Arg x) const { return this->build(1, this->given_type(), x); } ///< Round
    Inst round_even(Arg x) const { return this->build(2, this->given_type(), x); } ///< RoundEven
    Inst trunc(Arg x) const { return this->build(3, this->given_type(), x); } ///< Trunc
    Inst f_abs(Arg x) const { return this->build(4, this->given_type(), x); } ///< FAbs
    Inst s_abs(Arg x) const { return this->build(5, this->given_type(), x); } ///< SAbs
    Inst f_sign(Arg x) const { return this->build(6, this->given_type(), x); } ///< FSign
    Inst s_sign(Arg x) const { return this->build(7, this->given_type(), x); } ///< SSign
    Inst floor(Arg x) const { return this->build(8, this->given_type(), x); } ///< Floor
    Inst ceil(Arg x) const { return this->build(9, this->given_type(), x); } ///< Ceil
    Inst fract(Arg x) const { return this->build(10, this->given_type(), x); } ///< Fract
    Inst radians(Arg degrees) const { return this->build(11, this->given_type(), degrees); } ///< Radians
    Inst degrees(Arg radians) const { return this->build(12, this->given_type(), radians); } ///< Degrees
    Inst sin(Arg x) const { return this->build(13, this->given_type(), x); } ///< Sin
    Inst cos(Arg x) const { return this->build(14, this->given_type(), x); } ///< Cos
    Inst tan(Arg x) const { return this->build(15, this->given_type(), x); } ///< Tan
    Inst asin(Arg x) const { return this->build(16, this->given_type(), x); } ///< Asin
    Inst acos(Arg x) const { return this->build(17, this->given_type(), x); } ///< Acos
    Inst atan(Arg y_over_x) const { return this->build(18, this->given_type(), y_over_x); } ///< Atan
    Inst sinh(Arg x) const { return this->build(19, this->given_type(), x); } ///< Sinh
    Inst cosh(Arg x) const { return this->build(20, this->given_type(), x); } ///< Cosh
    Inst tanh(Arg x) const { return this->build(21, this->given_type(), x); } ///< Tanh
    Inst asinh(Arg x) const { return this->build(22, this->given_type(), x); } ///< Asinh
    Inst acosh(Arg x) const { return this->build(23, this->given_type(), x); } ///< Acosh
    Inst atanh(Arg x) const { return this->build(24, this->given_type(), x); } ///< Atanh
    Inst atan2(Arg y, Arg x) const { return this->build(25, this->given_type(), y, x); } ///< Atan2
    Inst pow(Arg x, Arg y) const { return this->build(26, this->given_type(), x, y); } ///< Pow
    Inst exp(Arg x) const { return this->build(27, this->given_type(), x); } ///< Exp
    Inst log(Arg x) const { return this->build(28, this->given_type(), x); } ///< Log
    Inst exp2(Arg x) const { return this->build(29, this->given_type(), x); } ///< Exp2
    Inst log2(Arg x) const { return this->build(30, this->given_type(), x); } ///< Log2
    Inst sqrt(Arg x) const { return this->build(31, this->given_type(), x); } ///< Sqrt
    Inst inverse_sqrt(Arg x) const { return this->build(32, this->given_type(), x); } ///< InverseSqrt
    Inst determinant(Arg x) const { return this->build(33, this->given_type(), x); } ///< Determinant
    Inst matrix_inverse(Arg x) const { return this->build(34, this->given_type(), x); } ///< MatrixInverse
    Inst modf(Arg x, Arg i) const { return this->build(35, this->given_type(), x, i); } ///< Modf
    Inst modf_struct(Arg x) const { return this->build(36, this->given_type(), x); } ///< ModfStruct
    Inst f_min(Arg x, Arg y) const { return this->build(37, this->given_type(), x, y); } ///< FMin
    Inst u_min(Arg x, Arg y) const { return this->build(38, this->given_type(), x, y); } ///< UMin
    Inst s_min(Arg x, Arg y) const { return this->build(39, this->given_type(), x, y); } ///< SMin
    Inst f_max(Arg x, Arg y) const { return this->build(40, this->given_type(), x, y); } ///< FMax
    Inst u_max(Arg x, Arg y) const { return this->build(41, this->given_type(), x, y); } ///< UMax
    Inst s_max(Arg x, Arg y) const { return this->build(42, this->given_type(), x, y); } ///< SMax
    Inst f_clamp(Arg x, Arg min_val, Arg max_val) const { return this->build(43, this->given_type(), x, min_val, max_val); } ///< FClamp
    Inst u_clamp(Arg x, Arg min_val, Arg max_val) const { return this->build(44, this->given_type(), x, min_val, max_val); } ///< UClamp
    Inst s_clamp(Arg x, Arg min_val, Arg max_val) const { return this->build(45, this->given_type(), x, min_val, max_val); } ///< SClamp
    Inst f_mix(Arg x, Arg y, Arg a) const { return this->build(46, this->given_type(), x, y, a); } ///< FMix
    Inst i_mix(Arg x, Arg y, Arg a) const { return this->build(47, this->given_type(), x, y, a); } ///< IMix
    Inst step(Arg edge, Arg x) const { return this->build(48, this->given_type(), edge, x); } ///< Step
    Inst smooth_step(Arg edge0, Arg edge1, Arg x) const { return this->build(49, this->given_type(), edge0, edge1, x); } ///< SmoothStep
    Inst fma(Arg a, Arg b, Arg c) const { return this->build(50, this->given_type(), a, b, c); } ///< Fma
    Inst frexp(Arg x, Arg exp) const { return this->build(51, this->given_type(), x, exp); } ///< Frexp
    Inst frexp_struct(Arg x) const { return this->build(52, this->given_type(), x); } ///< FrexpStruct
    Inst ldexp(Arg x, Arg exp) const { return this->build(53, this->given_type(), x, exp); } ///< Ldexp
    Inst pack_snorm4x8(Arg v) const { return this->build(54, this->given_type(), v); } ///< PackSnorm4x8
    Inst pack_unorm4x8(Arg v) const { return this->build(55, this->given_type(), v); } ///< PackUnorm4x8
    Inst pack_snorm2x16(Arg v) const { return this->build(56, this->given_type(), v); } ///< PackSnorm2x16
    Inst pack_unorm2x16(Arg v) const { return this->build(57, this->given_type(), v); } ///< PackUnorm2x16
    Inst pack_half2x16(Arg v) const { return this->build(58, this->given_type(), v); } ///< PackHalf2x16
    Inst pack_double2x32(Arg v) const { return this->build(59, this->given_type(), v); } ///< PackDouble2x32
    Inst unpack_snorm2x16(Arg p) const { return this->build(60, this->given_type(), p); } ///< UnpackSnorm2x16
    Inst unpack_unorm2x16(Arg p) const { return this->build(61, this->given_type(), p); } ///< UnpackUnorm2x16
    Inst unpack_half2x16(Arg v) const { return this->build(62, this->given_type(), v); } ///< UnpackHalf2x16
    Inst unpack_snorm4x8(Arg p) const { return this->build(63, this->given_type(), p); } ///< UnpackSnorm4x8
    Inst unpack_unorm4x8(Arg p) const { return this->build(64, this->given_type(), p); } ///< UnpackUnorm4x8
    Inst unpack_double2x32(Arg v) const { return this->build(65, this->given_type(), v); } ///< UnpackDouble2x32
    Inst length(Arg x) const { return this->build(66, this->given_type(), x); } ///< Length
    Inst distance(Arg p0, Arg p1) const { return this->build(67, this->given_type(), p0, p1); } ///< Distance
    Inst cross(Arg x, Arg y) const { return this->build(68, this->given_type(), x, y); } ///< Cross
    Inst normalize(Arg x) const { return this->build(69, this->given_type(), x); } ///< Normalize
    Inst face_forward(Arg n, Arg i, Arg nref) const { return this->build(70, this->given_type(), n, i, nref); } ///< FaceForward
    Inst reflect(Arg i, Arg n) const { return this->build(71, this->given_type(), i, n); } ///< Reflect
    Inst refract(Arg i, Arg n, Arg eta) const { return this->build(72, this->given_type(), i, n, eta); } ///< Refract
    Inst find_i_lsb(Arg value) const { return this->build(73, this->given_type(), value); } ///< FindILsb
    Inst find_s_msb(Arg value) const { return this->build(74, this->given_type(), value); } ///< FindSMsb
    Inst find_u_msb(Arg value) const { return this->build(75, this->given_type(), value); } ///< FindUMsb
    Inst interpolate_at_centroid(Arg interpolant) const { return this->build(76, this->given_type(), interpolant); } ///< InterpolateAtCentroid
    Inst interpolate_at_sample(Arg interpolant, Arg sample) const { return this->build(77, this->given_type(), interpolant, sample); } ///< InterpolateAtSample
    Inst interpolate_at_offset(Arg interpolant, Arg offset) const { return this->build(78, this->given_type(), interpolant, offset); } ///< InterpolateAtOffset
    Inst n_min(Arg x, Arg y) const { return this->build(79, this->given_type(), x, y); } ///< NMin
    Inst n_max(Arg x, Arg y) const { return this->build(80, this->given_type(), x, y); } ///< NMax
    Inst n_clamp(Arg x, Arg min_val, Arg max_val) const { return this->build(81, this->given_type(), x, min_val, max_val); } ///< NClamp
};

/// A method for each instruction. `more` is its lists and optional operands.
template <class Emitter> class OpenClOpcodes : public Emitter {
public:
    using Emitter::Emitter;

    Inst acos(Arg x) const { return this->build(0, this->given_type(), x); } ///< acos
    Inst acosh(Arg x) const { return this->build(1, this->given_type(), x); } ///< acosh
    Inst acospi(Arg x) const { return this->build(2, this->given_type(), x); } ///< acospi
    Inst asin(Arg x) const { return this->build(3, this->given_type(), x); } ///< asin
    Inst asinh(Arg x) const { return this->build(4, this->given_type(), x); } ///< asinh
    Inst asinpi(Arg x) const { return this->build(5, this->given_type(), x); } ///< asinpi
    Inst atan(Arg x) const { return this->build(6, this->given_type(), x); } ///< atan
    Inst atan2(Arg y, Arg x) const { return this->build(7, this->given_type(), y, x); } ///< atan2
    Inst atanh(Arg x) const { return this->build(8, this->given_type(), x); } ///< atanh
    Inst atanpi(Arg x) const { return this->build(9, this->given_type(), x); } ///< atanpi
    Inst atan2pi(Arg y, Arg x) const { return this->build(10, this->given_type(), y, x); } ///< atan2pi
    Inst cbrt(Arg x) const { return this->build(11, this->given_type(), x); } ///< cbrt
    Inst ceil(Arg x) const { return this->build(12, this->given_type(), x); } ///< ceil
    Inst copysign(Arg x, Arg y) const { return this->build(13, this->given_type(), x, y); } ///< copysign
    Inst cos(Arg x) const { return this->build(14, this->given_type(), x); } ///< cos
    Inst cosh(Arg x) const { return this->build(15, this->given_type(), x); } ///< cosh
    Inst cospi(Arg x) const { return this->build(16, this->given_type(), x); } ///< cospi
    Inst erfc(Arg x) const { return this->build(17, this->given_type(), x); } ///< erfc
    Inst erf(Arg x) const { return this->build(18, this->given_type(), x); } ///< erf
    Inst exp(Arg x) const { return this->build(19, this->given_type(), x); } ///< exp
    Inst exp2(Arg x) const { return this->build(20, this->given_type(), x); } ///< exp2
    Inst exp10(Arg x) const { return this->build(21, this->given_type(), x); } ///< exp10
    Inst expm1(Arg x) const { return this->build(22, this->given_type(), x); } ///< expm1
    Inst fabs(Arg x) const { return this->build(23, this->given_type(), x); } ///< fabs
    Inst fdim(Arg x, Arg y) const { return this->build(24, this->given_type(), x, y); } ///< fdim
    Inst floor(Arg x) const { return this->build(25, this->given_type(), x); } ///< floor
    Inst fma(Arg a, Arg b, Arg c) const { return this->build(26, this->given_type(), a, b, c); } ///< fma
    Inst fmax(Arg x, Arg y) const { return this->build(27, this->given_type(), x, y); } ///< fmax
    Inst fmin(Arg x, Arg y) const { return this->build(28, this->given_type(), x, y); } ///< fmin
    Inst fmod(Arg x, Arg y) const { return this->build(29, this->given_type(), x, y); } ///< fmod
    Inst fract(Arg x, Arg ptr) const { return this->build(30, this->given_type(), x, ptr); } ///< fract
    Inst frexp(Arg x, Arg exp) const { return this->build(31, this->given_type(), x, exp); } ///< frexp
    Inst hypot(Arg x, Arg y) const { return this->build(32, this->given_type(), x, y); } ///< hypot
    Inst ilogb(Arg x) const { return this->build(33, this->given_type(), x); } ///< ilogb
    Inst ldexp(Arg x, Arg k) const { return this->build(34, this->given_type(), x, k); } ///< ldexp
    Inst lgamma(Arg x) const { return this->build(35, this->given_type(), x); } ///< lgamma
    Inst lgamma_r(Arg x, Arg signp) const { return this->build(36, this->given_type(), x, signp); } ///< lgamma_r
    Inst log(Arg x) const { return this->build(37, this->given_type(), x); } ///< log
    Inst log2(Arg x) const { return this->build(38, this->given_type(), x); } ///< log2
    Inst log10(Arg x) const { return this->build(39, this->given_type(), x); } ///< log10
    Inst log1p(Arg x) const { return this->build(40, this->given_type(), x); } ///< log1p
    Inst logb(Arg x) const { return this->build(41, this->given_type(), x); } ///< logb
    Inst mad(Arg a, Arg b, Arg c) const { return this->build(42, this->given_type(), a, b, c); } ///< mad
    Inst maxmag(Arg x, Arg y) const { return this->build(43, this->given_type(), x, y); } ///< maxmag
    Inst minmag(Arg x, Arg y) const { return this->build(44, this->given_type(), x, y); } ///< minmag
    Inst modf(Arg x, Arg iptr) const { return this->build(45, this->given_type(), x, iptr); } ///< modf
    Inst nan(Arg nancode) const { return this->build(46, this->given_type(), nancode); } ///< nan
    Inst nextafter(Arg x, Arg y) const { return this->build(47, this->given_type(), x, y); } ///< nextafter
    Inst pow(Arg x, Arg y) const { return this->build(48, this->given_type(), x, y); } ///< pow
    Inst pown(Arg x, Arg y) const { return this->build(49, this->given_type(), x, y); } ///< pown
    Inst powr(Arg x, Arg y) const { return this->build(50, this->given_type(), x, y); } ///< powr
    Inst remainder(Arg x, Arg y) const { return this->build(51, this->given_type(), x, y); } ///< remainder
    Inst remquo(Arg x, Arg y, Arg quo) const { return this->build(52, this->given_type(), x, y, quo); } ///< remquo
    Inst rint(Arg x) const { return this->build(53, this->given_type(), x); } ///< rint
    Inst rootn(Arg x, Arg y) const { return this->build(54, this->given_type(), x, y); } ///< rootn
    Inst round(Arg x) const { return this->build(55, this->given_type(), x); } ///< round
    Inst rsqrt(Arg x) const { return this->build(56, this->given_type(), x); } ///< rsqrt
    Inst sin(Arg x) const { return this->build(57, this->given_type(), x); } ///< sin
    Inst sincos(Arg x, Arg cosval) const { return this->build(58, this->given_type(), x, cosval); } ///< sincos
    Inst sinh(Arg x) const { return this->build(59, this->given_type(), x); } ///< sinh
    Inst sinpi(Arg x) const { return this->build(60, this->given_type(), x); } ///< sinpi
    Inst sqrt(Arg x) const { return this->build(61, this->given_type(), x); } ///< sqrt
    Inst tan(Arg x) const { return this->build(62, this->given_type(), x); } ///< tan
    Inst tanh(Arg x) const { return this->build(63, this->given_type(), x); } ///< tanh
    Inst tanpi(Arg x) const { return this->build(64, this->given_type(), x); } ///< tanpi
    Inst tgamma(Arg x) const { return this->build(65, this->given_type(), x); } ///< tgamma
    Inst trunc(Arg x) const { return this->build(66, this->given_type(), x); } ///< trunc
    Inst half_cos(Arg x) const { return this->build(67, this->given_type(), x); } ///< half_cos
    Inst half_divide(Arg x, Arg y) const { return this->build(68, this->given_type(), x, y); } ///< half_divide
    Inst half_exp(Arg x) const { return this->build(69, this->given_type(), x); } ///< half_exp
    Inst half_exp2(Arg x) const { return this->build(70, this->given_type(), x); } ///< half_exp2
    Inst half_exp10(Arg x) const { return this->build(71, this->given_type(), x); } ///< half_exp10
    Inst half_log(Arg x) const { return this->build(72, this->given_type(), x); } ///< half_log
    Inst half_log2(Arg x) const { return this->build(73, this->given_type(), x); } ///< half_log2
    Inst half_log10(Arg x) const { return this->build(74, this->given_type(), x); } ///< half_log10
    Inst half_powr(Arg x, Arg y) const { return this->build(75, this->given_type(), x, y); } ///< half_powr
    Inst half_recip(Arg x) const { return this->build(76, this->given_type(), x); } ///< half_recip
    Inst half_rsqrt(Arg x) const { return this->build(77, this->given_type(), x); } ///< half_rsqrt
    Inst half_sin(Arg x) const { return this->build(78, this->given_type(), x); } ///< half_sin
    Inst half_sqrt(Arg x) const { return this->build(79, this->given_type(), x); } ///< half_sqrt
    Inst half_tan(Arg x) const { return this->build(80, this->given_type(), x); } ///< half_tan
    Inst native_cos(Arg x) const { return this->build(81, this->given_type(), x); } ///< native_cos
    Inst native_divide(Arg x, Arg y) const { return this->build(82, this->given_type(), x, y); } ///< native_divide
    Inst native_exp(Arg x) const { return this->build(83, this->given_type(), x); } ///< native_exp
    Inst native_exp2(Arg x) const { return this->build(84, this->given_type(), x); } ///< native_exp2
    Inst native_exp10(Arg x) const { return this->build(85, this->given_type(), x); } ///< native_exp10
    Inst native_log(Arg x) const { return this->build(86, this->given_type(), x); } ///< native_log
    Inst native_log2(Arg x) const { return this->build(87, this->given_type(), x); } ///< native_log2
    Inst native_log10(Arg x) const { return this->build(88, this->given_type(), x); } ///< native_log10
    Inst native_powr(Arg x, Arg y) const { return this->build(89, this->given_type(), x, y); } ///< native_powr
    Inst native_recip(Arg x) const { return this->build(90, this->given_type(), x); } ///< native_recip
    Inst native_rsqrt(Arg x) const { return this->build(91, this->given_type(), x); } ///< native_rsqrt
    Inst native_sin(Arg x) const { return this->build(92, this->given_type(), x); } ///< native_sin
    Inst native_sqrt(Arg x) const { return this->build(93, this->given_type(), x); } ///< native_sqrt
    Inst native_tan(Arg x) const { return this->build(94, this->given_type(), x); } ///< native_tan
    Inst fclamp(Arg x, Arg minval, Arg maxval) const { return this->build(95, this->given_type(), x, minval, maxval); } ///< fclamp
    Inst degrees(Arg radians) const { return this->build(96, this->given_type(), radians); } ///< degrees
    Inst fmax_common(Arg x, Arg y) const { return this->build(97, this->given_type(), x, y); } ///< fmax_common
    Inst fmin_common(Arg x, Arg y) const { return this->build(98, this->given_type(), x, y); } ///< fmin_common
    Inst mix(Arg x, Arg y, Arg a) const { return this->build(99, this->given_type(), x, y, a); } ///< mix
    Inst radians(Arg degrees) const { return this->build(100, this->given_type(), degrees); } ///< radians
    Inst step(Arg edge, Arg x) const { return this->build(101, this->given_type(), edge, x); } ///< step
    Inst smoothstep(Arg edge0, Arg edge1, Arg x) const { return this->build(102, this->given_type(), edge0, edge1, x); } ///< smoothstep
    Inst sign(Arg x) const { return this->build(103, this->given_type(), x); } ///< sign
    Inst cross(Arg p0, Arg p1) const { return this->build(104, this->given_type(), p0, p1); } ///< cross
    Inst distance(Arg p0, Arg p1) const { return this->build(105, this->given_type(), p0, p1); } ///< distance
    Inst length(Arg p) const { return this->build(106, this->given_type(), p); } ///< length
    Inst normalize(Arg p) const { return this->build(107, this->given_type(), p); } ///< normalize
    Inst fast_distance(Arg p0, Arg p1) const { return this->build(108, this->given_type(), p0, p1); } ///< fast_distance
    Inst fast_length(Arg p) const { return this->build(109, this->given_type(), p); } ///< fast_length
    Inst fast_normalize(Arg p) const { return this->build(110, this->given_type(), p); } ///< fast_normalize
    Inst s_abs(Arg x) const { return this->build(141, this->given_type(), x); } ///< s_abs
    Inst s_abs_diff(Arg x, Arg y) const { return this->build(142, this->given_type(), x, y); } ///< s_abs_diff
    Inst s_add_sat(Arg x, Arg y) const { return this->build(143, this->given_type(), x, y); } ///< s_add_sat
    Inst u_add_sat(Arg x, Arg y) const { return this->build(144, this->given_type(), x, y); } ///< u_add_sat
    Inst s_hadd(Arg x, Arg y) const { return this->build(145, this->given_type(), x, y); } ///< s_hadd
    Inst u_hadd(Arg x, Arg y) const { return this->build(146, this->given_type(), x, y); } ///< u_hadd
    Inst s_rhadd(Arg x, Arg y) const { return this->build(147, this->given_type(), x, y); } ///< s_rhadd
    Inst u_rhadd(Arg x, Arg y) const { return this->build(148, this->given_type(), x, y); } ///< u_rhadd
    Inst s_clamp(Arg x, Arg minval, Arg maxval) const { return this->build(149, this->given_type(), x, minval, maxval); } ///< s_clamp
    Inst u_clamp(Arg x, Arg minval, Arg maxval) const { return this->build(150, this->given_type(), x, minval, maxval); } ///< u_clamp
    Inst clz(Arg x) const { return this->build(151, this->given_type(), x); } ///< clz
    Inst ctz(Arg x) const { return this->build(152, this->given_type(), x); } ///< ctz
    Inst s_mad_hi(Arg a, Arg b, Arg c) const { return this->build(153, this->given_type(), a, b, c); } ///< s_mad_hi
    Inst u_mad_sat(Arg x, Arg y, Arg z) const { return this->build(154, this->given_type(), x, y, z); } ///< u_mad_sat
    Inst s_mad_sat(Arg x, Arg y, Arg z) const { return this->build(155, this->given_type(), x, y, z); } ///< s_mad_sat
    Inst s_max(Arg x, Arg y) const { return this->build(156, this->given_type(), x, y); } ///< s_max
    Inst u_max(Arg x, Arg y) const { return this->build(157, this->given_type(), x, y); } ///< u_max
    Inst s_min(Arg x, Arg y) const { return this->build(158, this->given_type(), x, y); } ///< s_min
    Inst u_min(Arg x, Arg y) const { return this->build(159, this->given_type(), x, y); } ///< u_min
    Inst s_mul_hi(Arg x, Arg y) const { return this->build(160, this->given_type(), x, y); } ///< s_mul_hi
    Inst rotate(Arg v, Arg i) const { return this->build(161, this->given_type(), v, i); } ///< rotate
    Inst s_sub_sat(Arg x, Arg y) const { return this->build(162, this->given_type(), x, y); } ///< s_sub_sat
    Inst u_sub_sat(Arg x, Arg y) const { return this->build(163, this->given_type(), x, y); } ///< u_sub_sat
    Inst u_upsample(Arg hi, Arg lo) const { return this->build(164, this->given_type(), hi, lo); } ///< u_upsample
    Inst s_upsample(Arg hi, Arg lo) const { return this->build(165, this->given_type(), hi, lo); } ///< s_upsample
    Inst popcount(Arg x) const { return this->build(166, this->given_type(), x); } ///< popcount
    Inst s_mad24(Arg x, Arg y, Arg z) const { return this->build(167, this->given_type(), x, y, z); } ///< s_mad24
    Inst u_mad24(Arg x, Arg y, Arg z) const { return this->build(168, this->given_type(), x, y, z); } ///< u_mad24
    Inst s_mul24(Arg x, Arg y) const { return this->build(169, this->given_type(), x, y); } ///< s_mul24
    Inst u_mul24(Arg x, Arg y) const { return this->build(170, this->given_type(), x, y); } ///< u_mul24
    Inst vloadn(Arg offset, Arg p, Word n) const { return this->build(171, this->given_type(), offset, p, n); } ///< vloadn
    Inst vstoren(Arg data, Arg offset, Arg p) const { return this->build(172, this->given_type(), data, offset, p); } ///< vstoren
    Inst vload_half(Arg offset, Arg p) const { return this->build(173, this->given_type(), offset, p); } ///< vload_half
    Inst vload_halfn(Arg offset, Arg p, Word n) const { return this->build(174, this->given_type(), offset, p, n); } ///< vload_halfn
    Inst vstore_half(Arg data, Arg offset, Arg p) const { return this->build(175, this->given_type(), data, offset, p); } ///< vstore_half
    Inst vstore_half_r(Arg data, Arg offset, Arg p, Word mode) const { return this->build(176, this->given_type(), data, offset, p, mode); } ///< vstore_half_r
    Inst vstore_halfn(Arg data, Arg offset, Arg p) const { return this->build(177, this->given_type(), data, offset, p); } ///< vstore_halfn
    Inst vstore_halfn_r(Arg data, Arg offset, Arg p, Word mode) const { return this->build(178, this->given_type(), data, offset, p, mode); } ///< vstore_halfn_r
    Inst vloada_halfn(Arg offset, Arg p, Word n) const { return this->build(179, this->given_type(), offset, p, n); } ///< vloada_halfn
    Inst vstorea_halfn(Arg data, Arg offset, Arg p) const { return this->build(180, this->given_type(), data, offset, p); } ///< vstorea_halfn
    Inst vstorea_halfn_r(Arg data, Arg offset, Arg p, Word mode) const { return this->build(181, this->given_type(), data, offset, p, mode); } ///< vstorea_halfn_r
    Inst shuffle(Arg x, Arg shuffle_mask) const { return this->build(182, this->given_type(), x, shuffle_mask); } ///< shuffle
    Inst shuffle2(Arg x, Arg y, Arg shuffle_mask) const { return this->build(183, this->given_type(), x, y, shuffle_mask); } ///< shuffle2
    template <class... More> Inst printf_(Arg format, const More &...more) const { return this->build(184, this->given_type(), format, more...); } ///< printf
    Inst prefetch(Arg ptr, Arg num_elements) const { return this->build(185, this->given_type(), ptr, num_elements); } ///< prefetch
    Inst bitselect(Arg a, Arg b, Arg c) const { return this->build(186, this->given_type(), a, b, c); } ///< bitselect
    Inst select(Arg a, Arg b, Arg c) const { return this->build(187, this->given_type(), a, b, c); } ///< select
    Inst u_abs(Arg x) const { return this->build(201, this->given_type(), x); } ///< u_abs
    Inst u_abs_diff(Arg x, Arg y) const { return this->build(202, this->given_type(), x, y); } ///< u_abs_diff
    Inst u_mul_hi(Arg x, Arg y) const { return this->build(203, this->given_type(), x, y); } ///< u_mul_hi
    Inst u_mad_hi(Arg a, Arg b, Arg c) const { return this->build(204, this->given_type(), a, b, c); } ///< u_mad_hi
};

} // namespace spvgen::detail
