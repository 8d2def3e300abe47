// Building instructions.

#include "harness.h"

static spvgen_inst load_id(spvgen_builder *b) {
    spvgen_inst pointer = NONE, id = NONE;
    SWEEP(spvgen_build_builtin(P(b), GlobalInvocationId, &pointer));
    SWEEP(spvgen_build_operation(P(b), E(SPVGEN_LOAD_AT), ARGS(V(pointer), U(0)), &id));
    return id;
}

static void each_operation_picks_its_opcode(void) {
    static const struct {
        spvgen_operation operation;
        size_t operands;
        const char *text;
    } cases[] = {
        {SPVGEN_ADD, 2, "OpIAdd"},
        {SPVGEN_SUB, 2, "OpISub"},
        {SPVGEN_MUL, 2, "OpIMul"},
        {SPVGEN_DIV, 2, "OpUDiv"},
        {SPVGEN_REM, 2, "OpUMod"},
        {SPVGEN_MODULO, 2, "OpUMod"},
        {SPVGEN_NEGATE, 1, "OpSNegate"},
        {SPVGEN_MIN, 2, "UMin"},
        {SPVGEN_MAX, 2, "UMax"},
        {SPVGEN_CLAMP, 3, "UClamp"},
        {SPVGEN_AND, 2, "OpBitwiseAnd"},
        {SPVGEN_OR, 2, "OpBitwiseOr"},
        {SPVGEN_XOR, 2, "OpBitwiseXor"},
        {SPVGEN_INVERT, 1, "OpNot"},
        {SPVGEN_SHIFT_LEFT, 2, "OpShiftLeftLogical"},
        {SPVGEN_SHIFT_RIGHT, 2, "OpShiftRightLogical"},
        {SPVGEN_EQUAL, 2, "OpIEqual"},
        {SPVGEN_NOT_EQUAL, 2, "OpINotEqual"},
        {SPVGEN_LESS_THAN, 2, "OpULessThan "},
        {SPVGEN_LESS_THAN_EQUAL, 2, "OpULessThanEqual"},
        {SPVGEN_GREATER_THAN, 2, "OpUGreaterThan "},
        {SPVGEN_GREATER_THAN_EQUAL, 2, "OpUGreaterThanEqual"},
        {SPVGEN_MAKE_VECTOR, 3, "OpCompositeConstruct"},
        {SPVGEN_NON_UNIFORM, 1, "OpCopyObject"},
    };
    use_empty("vulkan1.2");
    spvgen_builder *b = begin_main();
    const spvgen_inst id = load_id(b);
    for (size_t index = 0; index < sizeof cases / sizeof *cases; ++index) {
        const size_t count = cases[index].operands;
        spvgen_inst result = NONE;
        spvgen_string *text = NULL;
        SWEEP(spvgen_build_operation(
            b, cases[index].operation,
            (spvgen_args){(spvgen_arg[]){V(id), count > 1 ? V(id) : spvgen_u32(0), spvgen_i32(7)}, count},
            &result));
        OK(spvgen_inst_print(module, result, &text));
        CHECK(string_has(text, cases[index].text));
    }
    FAILS(SPVGEN_ERROR_ARGUMENT, spvgen_build_operation(b, SPVGEN_ADD, SPVGEN_ARGS(spvgen_value(id)), NULL));
    end_main(b);
}

static void opcodes_infer_and_check_their_types(void) {
    use_empty("vulkan1.2");
    spvgen_builder *b = begin_main();
    const spvgen_inst id = load_id(b), real = float_type(), word = uint_type();
    spvgen_inst sum = NONE, x = NONE, vector = NONE, type = NONE, local = NONE, made = NONE;
    uint32_t ids[2], number = 0;
    SWEEP(spvgen_builder_line(P(b), T("guest"), 3, 1));
    SWEEP(spvgen_build(P(b), E(OpIAdd), NONE, ARGS(V(id), A(spvgen_i32(-1))), &sum));
    OK(spvgen_builder_line(b, "", 0, 0));
    CHECK(spvgen_same(related(sum, SPVGEN_ITS_TYPE), word) && mentions("%uint_4294967295 = ") == 1);
    FAILS(SPVGEN_ERROR_TYPE,
          spvgen_build(b, OpFAdd, NONE, SPVGEN_ARGS(spvgen_value(id), spvgen_value(id)), NULL));
    CHECK(error_has("OpFAdd: operand 1"));
    FAILS(SPVGEN_ERROR_TYPE, spvgen_build(b, OpIAdd, NONE, SPVGEN_NO_ARGS, NULL));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_build(b, OpBitcast, id, SPVGEN_ARGS(spvgen_value(id)), NULL));
    SWEEP(spvgen_build(b, OpBitcast, O(real), ARGS(V(sum)), &x));
    SWEEP(spvgen_build_glsl(P(b), GlslSqrt, O(real), ARGS(V(x)), &made));
    SWEEP(spvgen_inst_glsl_op(M, H(made), P(&number)));
    CHECK(number == GlslSqrt);
    SWEEP(spvgen_build_extended(P(b), T("NonSemantic.DebugPrintf"), 1, O(NONE),
                                ARGS(spvgen_str(T("x = %f")), V(x)), NULL));
    SWEEP(spvgen_build_convert(P(b), S(real), V(id), &made));
    SWEEP(spvgen_build_splat(P(b), V(made), 3, &vector));
    SWEEP(spvgen_build_swizzle(P(b), H(vector), WORDS(2, 0), &vector));
    type = related(vector, SPVGEN_ITS_TYPE);
    SWEEP(spvgen_build_local(P(b), T("pair"), S(type), ARGS(U(1)), &local));
    SWEEP(spvgen_build_store_at(P(b), H(local), ARGS(U(1)), V(x)));

    OK(spvgen_type_array(module, real, spvgen_u32(2), &type));
    OK(spvgen_constant_null(module, type, &made));
    OK(spvgen_type_with_layout(module, type, SPVGEN_LAYOUT_STD140, &type));
    SWEEP(spvgen_build_copy_logical(P(b), S(type), H(made), NULL));
    OK(spvgen_inst_id(module, local, &ids[0]));
    OK(spvgen_inst_id(module, vector, &ids[1]));
    SWEEP(spvgen_build_words(P(b), WORDS(3u << 16 | OpStore, ids[0], ids[1]), NULL));
    end_main(b);
    CHECK(mentions("OpString \"x = %f\"") == 1 && mentions("OpConvertUToF") == 1 &&
          mentions("OpVectorShuffle %v2float") == 1);
    CHECK(mentions("OpStore") == 2 && mentions("OpCopyLogical") == 1 && mentions("OpLine") == 1 &&
          mentions("OpNoLine") == 1);
}

static void kernels_have_parameters(void) {
    use_empty("opencl2.0");
    const spvgen_inst real = float_type();
    spvgen_inst function = NONE, x = NONE, root = NONE, integer = NONE;
    spvgen_builder *b = NULL;
    SWEEP(spvgen_declare_function(M, T("root"), S(real), INSTS(S(real)), P(&function)));
    OK(spvgen_begin_function(module, function, &b));
    SWEEP(spvgen_builder_parameter(P(b), 0, P(&x)));
    FAILS(SPVGEN_ERROR_EDIT, spvgen_builder_parameter(b, 1, &x));
    SWEEP(spvgen_build_opencl(P(b), OpenClSqrt, O(real), ARGS(V(x)), &root));
    OK(spvgen_build(b, OpReturnValue, NONE, SPVGEN_ARGS(spvgen_value(root)), NULL));
    OK(spvgen_finish(b));
    OK(spvgen_type_int(module, 32, true, &integer));
    CHECK(mentions("sqrt") == 1 && spvgen_same(integer, uint_type()));
    spvgen_free(b);
}

static void a_builder_survives_what_happens_to_its_module(void) {
    use_text(sample);
    const spvgen_inst folded = named("folded"), done = named("done");
    const spvgen_args operands = SPVGEN_ARGS(spvgen_f32(4));
    spvgen_inst made = NONE;
    spvgen_builder *b = NULL;
    spvgen_arg set;
    SWEEP(spvgen_builder_new(M, E(SPVGEN_BEFORE), H(folded), P(&b)));
    OK(spvgen_build_glsl(b, GlslSqrt, NONE, operands, &made));
    CHECK(spvgen_same(related(made, SPVGEN_ITS_NEXT), folded));
    OK(spvgen_inst_operand(module, made, 0, &set));
    OK(spvgen_erase(module, SPVGEN_INSTS(made, set.inst)));
    OK(spvgen_build_glsl(b, GlslSqrt, NONE, operands, &made));

    OK(spvgen_replace(module, folded, named("ten")));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_build_glsl(b, GlslSqrt, NONE, operands, &made));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_finish(b));
    SWEEP(spvgen_builder_move(P(b), E(SPVGEN_BODY_OF), S(done)));
    use(NULL);
    OK(spvgen_build_glsl(b, GlslSqrt, NONE, operands, &made));
    SWEEP(spvgen_builder_block(P(b), P(&made)));
    CHECK(spvgen_same(made, done));
    spvgen_free(b);
}

void test_instructions(void) {
    each_operation_picks_its_opcode();
    opcodes_infer_and_check_their_types();
    kernels_have_parameters();
    a_builder_survives_what_happens_to_its_module();
}
