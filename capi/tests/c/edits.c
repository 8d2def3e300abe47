// Editing a module that was read.

#include "harness.h"

static void names_and_decorations(void) {
    const spvgen_inst data = named("data"), block = named("Data"), i = named("i"), next = named("next");
    spvgen_string *name = NULL;
    spvgen_arg arg;
    SWEEP(spvgen_set_name(M, H(i), SPVGEN_WHOLE, T("z\xC3\xA4hler")));
    SWEEP(spvgen_get_name(M, H(i), SPVGEN_WHOLE, P(&name)));
    CHECK(string_has(name, "z\xC3\xA4hler"));
    SWEEP(spvgen_set_name(M, S(block), 1, T("second")));
    OK(spvgen_get_name(module, block, 1, &name));
    CHECK(string_has(name, "second"));
    SWEEP(spvgen_set_name(M, H(i), SPVGEN_WHOLE, ""));
    SWEEP(spvgen_set_name(M, S(block), 1, ""));
    CHECK(mentions("hler") == 0 && mentions("second") == 0);

    SWEEP(spvgen_decorate(M, H(data), SPVGEN_WHOLE, Binding, ARGS(U(9))));
    SWEEP(spvgen_get_decoration(M, H(data), SPVGEN_WHOLE, Binding, P(&arg)));
    CHECK(arg.kind == SPVGEN_ARG_U32 && arg.bits == 9);
    SWEEP(spvgen_decorate(M, S(block), 1, NonWritable, SPVGEN_NO_ARGS));
    OK(spvgen_get_decoration(module, block, 1, NonWritable, &arg));
    CHECK(arg.kind == SPVGEN_ARG_BOOL);
    SWEEP(spvgen_remove_decoration(M, S(block), 1, NonWritable));
    OK(spvgen_get_decoration(module, block, 1, NonWritable, &arg));
    CHECK(arg.kind == SPVGEN_ARG_NONE);
    OK(spvgen_decorate(module, i, SPVGEN_WHOLE, RelaxedPrecision, SPVGEN_NO_ARGS));
    SWEEP(spvgen_copy_decorations(M, H(i), H(next)));
    SWEEP(spvgen_remove_decoration(M, H(i), SPVGEN_WHOLE, RelaxedPrecision));
    CHECK(mentions("RelaxedPrecision") == 1 && mentions("%next RelaxedPrecision") == 1);
}

static void instructions(void) {
    const spvgen_inst doubled = named("doubled"), x = named("x"), two = named("two"), ten = named("ten");
    const spvgen_inst word = uint_type(), real = float_type(), folded = named("folded"), done = named("done");
    spvgen_inst copy = NONE, twelve = NONE;
    SWEEP(spvgen_set_op(M, H(doubled), E(OpISub)));
    SWEEP(spvgen_set_operand(M, H(doubled), 1, V(ten)));
    CHECK(mentions("OpISub %uint %x %ten") == 1);
    SWEEP(spvgen_splice_operands(M, H(doubled), 0, 2, ARGS(V(two), V(x))));
    SWEEP(spvgen_set_type(M, H(doubled), S(real)));
    CHECK(mentions("OpISub %float %two %x") == 1);
    OK(spvgen_set_type(module, doubled, word));
    FAILS(SPVGEN_ERROR_EDIT, spvgen_set_operand(module, doubled, SIZE_MAX, spvgen_value(ten)));
    FAILS(SPVGEN_ERROR_EDIT, spvgen_splice_operands(module, doubled, 1, SIZE_MAX, SPVGEN_NO_ARGS));
    FAILS(SPVGEN_ERROR_EDIT, spvgen_splice_operands(module, doubled, SIZE_MAX, SIZE_MAX, SPVGEN_NO_ARGS));

    SWEEP(spvgen_insert(M, E(SPVGEN_AFTER), H(doubled), E(OpCopyObject), O(word), ARGS(V(doubled)), &copy));
    SWEEP(spvgen_replace_uses(M, H(doubled), H(copy), INSTS(H(copy))));
    CHECK(mentions("OpCopyObject %uint %doubled") == 1 && mentions("OpReturnValue %doubled") == 0);
    FAILS(SPVGEN_ERROR_EDIT, spvgen_erase(module, SPVGEN_INSTS(copy)));
    SWEEP(spvgen_replace(M, H(copy), H(x)));
    SWEEP(spvgen_erase(M, INSTS(H(doubled))));
    CHECK(mentions("OpISub") == 0 && mentions("OpReturnValue %x") == 1);

    SWEEP(spvgen_evaluate(M, H(folded), P(&twelve)));
    OK(spvgen_replace_uses(module, folded, twelve, SPVGEN_NO_INSTS));
    SWEEP(spvgen_move(M, H(folded), E(SPVGEN_BEFORE_EXIT), S(done)));
    CHECK(mentions("OpPhi %uint %uint_12") == 1 && spvgen_same(related(folded, SPVGEN_ITS_BLOCK), done));
}

static void blocks_and_functions(void) {
    const spvgen_inst entry = named("entry"), loop = named("loop"), done = named("done"),
                      more = named("more");
    const spvgen_inst slot = named("slot"), call = named("call"), twice = named("twice"), two = named("two");
    spvgen_inst block = NONE, copy = NONE, entry_point = NONE;
    SWEEP(spvgen_split_block(M, H(slot), &block));
    CHECK(spvgen_same(related(slot, SPVGEN_ITS_BLOCK), block) && !spvgen_same(block, named("body")));
    SWEEP(spvgen_split_edge(M, S(entry), S(loop), &block));
    CHECK(spvgen_same(related(loop, SPVGEN_ITS_DOMINATOR), block));
    SWEEP(spvgen_guard(M, H(call), H(call), H(more), O(two), NULL));
    CHECK(mentions("OpSelectionMerge") == 1);
    SWEEP(spvgen_inline_call(M, H(call)));
    SWEEP(spvgen_clone_function(M, S(twice), P(&copy)));
    CHECK(mentions("OpFunctionCall") == 0 && mentions("OpIMul") == 3);
    OK(spvgen_verify(module));
    SWEEP(spvgen_fold_branch(M, S(loop), S(done)));
    CHECK(mentions("OpStore") == 0);
    OK(spvgen_find_entry_point(module, "main", &entry_point));
    SWEEP(spvgen_remove_entry_point(M, H(entry_point)));
    CHECK(mentions("LocalSize") == 0);
}

static void structuring_restores_a_merge(void) {
    const spvgen_inst main_function = named("main");
    bool changed = false;
    OK(spvgen_erase(module, SPVGEN_INSTS(related(named("more"), SPVGEN_ITS_NEXT))));
    FAILS(SPVGEN_ERROR_INVALID, spvgen_verify(module));
    SWEEP(spvgen_structurize(M, O(main_function), &changed));
    CHECK(changed && mentions("OpLoopMerge") == 1);
    OK(spvgen_structurize(module, NONE, &changed));
    CHECK(!changed);
}

void test_edits(void) {
    void (*const tests[])(void) = {names_and_decorations, instructions, blocks_and_functions,
                                   structuring_restores_a_merge};
    for (size_t index = 0; index < sizeof tests / sizeof *tests; ++index) {
        use_text(sample);
        tests[index]();
    }
    OK(spvgen_verify(module));
}
