// Building constructs, plain blocks and SSA variables.

#include "harness.h"

static spvgen_builder *b;
static spvgen_inst word, number, condition;

static void begin(void) {
    spvgen_inst pointer = NONE;
    use_empty("vulkan1.2");
    b = begin_main();
    word = uint_type();
    OK(spvgen_global_variable(module, "cell", Private, word, SPVGEN_NO_ARGS, &pointer));
    OK(spvgen_build(b, OpLoad, NONE, SPVGEN_ARGS(spvgen_value(pointer)), &number));
    OK(spvgen_build_operation(b, SPVGEN_LESS_THAN, SPVGEN_ARGS(spvgen_value(number), spvgen_u32(9)),
                              &condition));
}

static spvgen_variable X(spvgen_variable variable) {
    variable.owner += spoils(SPVGEN_ERROR_HANDLE);
    variable.index += spoils(SPVGEN_ERROR_HANDLE);
    return variable;
}

static void selections_carry_a_variable(void) {
    spvgen_construct branch, cases;
    spvgen_variable x;
    spvgen_inst value = NONE;
    begin();
    SWEEP(spvgen_variable_declare(P(b), S(word), P(&x)));
    SWEEP(spvgen_begin_if(P(b), V(condition), P(&branch)));
    SWEEP(spvgen_variable_set(P(b), X(x), V(number)));
    SWEEP(spvgen_begin_else(P(b), C(branch)));
    FAILS(SPVGEN_ERROR_EDIT, spvgen_begin_else(b, branch));
    SWEEP(spvgen_begin_switch(P(b), H(number), P(&cases)));
    SWEEP(spvgen_begin_case(P(b), C(cases), ARGS(U(1), U(2))));
    OK(spvgen_variable_set(b, x, spvgen_u32(20)));
    SWEEP(spvgen_break(P(b), C(cases)));
    SWEEP(spvgen_begin_default_case(P(b), C(cases)));
    OK(spvgen_variable_set(b, x, spvgen_u32(30)));

    FAILS(SPVGEN_ERROR_EDIT, spvgen_end(b, branch));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_break(b, branch));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_continue(b, cases));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_begin_else(b, cases));
    SWEEP(spvgen_end(P(b), C(cases)));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_end(b, cases));
    OK(spvgen_end(b, branch));
    SWEEP(spvgen_variable_get(P(b), X(x), P(&value)));
    OK(spvgen_build(b, OpStore, NONE, SPVGEN_ARGS(spvgen_value(named("cell")), spvgen_value(value)), NULL));
    end_main(b);
    CHECK(mentions("OpPhi") == 2 && mentions("OpSwitch") == 1);
}

static void loops_nest_and_break(void) {
    spvgen_construct outer, inner, branch;
    spvgen_inst counter = NONE;
    bool is_terminated = false;
    begin();
    SWEEP(spvgen_begin_for_range(P(b), U(0), V(number), P(&counter), P(&outer)));
    SWEEP(spvgen_set_loop_control(P(b), C(outer), Unroll, SPVGEN_NO_ARGS));
    SWEEP(spvgen_continue_if(P(b), C(outer), V(condition)));
    SWEEP(spvgen_begin_loop(P(b), P(&inner)));
    SWEEP(spvgen_break_if(P(b), C(outer), V(condition)));
    SWEEP(spvgen_break_unless(P(b), C(inner), V(condition)));
    OK(spvgen_begin_if(b, spvgen_bool(true), &branch));
    SWEEP(spvgen_continue(P(b), C(inner)));
    SWEEP(spvgen_builder_is_terminated(P(b), P(&is_terminated)));
    OK(spvgen_end(b, branch));
    SWEEP(spvgen_begin_continuing(P(b), C(inner)));
    SWEEP(spvgen_end_loop_while(P(b), C(inner), V(condition)));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_end_loop_while(b, outer, spvgen_bool(true)));
    OK(spvgen_end(b, outer));
    CHECK(is_terminated && spvgen_same(related(counter, SPVGEN_ITS_TYPE), word));
    end_main(b);
    CHECK(mentions("OpLoopMerge") == 2 && mentions("Unroll") == 1);
}

static void plain_branches_are_structured(void) {
    spvgen_inst entry = NONE, again = NONE, done = NONE, phi = NONE, later = NONE, next = NONE;
    begin();
    SWEEP(spvgen_structurize_on_finish(P(b)));
    OK(spvgen_builder_block(b, &entry));
    SWEEP(spvgen_declare_block(P(b), P(&again)));
    OK(spvgen_declare_block(b, &done));
    FAILS(SPVGEN_ERROR_UNDEFINED, spvgen_inst_related(module, done, SPVGEN_ITS_DOMINATOR, &next));
    OK(spvgen_build(b, OpBranch, NONE, SPVGEN_ARGS(spvgen_value(again)), NULL));
    SWEEP(spvgen_label(P(b), S(again)));
    SWEEP(spvgen_deferred_phi(P(b), S(word), P(&phi)));
    SWEEP(spvgen_declare_value(P(b), S(word), P(&later)));
    SWEEP(spvgen_add_incoming(P(b), H(phi), V(number), S(entry)));
    OK(spvgen_add_incoming(b, phi, spvgen_value(later), again));
    OK(spvgen_build(b, OpIAdd, NONE, SPVGEN_ARGS(spvgen_value(phi), spvgen_u32(1)), &next));
    SWEEP(spvgen_define_value(P(b), H(later), V(next)));
    OK(spvgen_build(b, OpBranchConditional, NONE,
                    SPVGEN_ARGS(spvgen_value(condition), spvgen_value(again), spvgen_value(done)), NULL));
    OK(spvgen_label(b, done));
    end_main(b);
    CHECK(mentions("OpLoopMerge") == 1);
}

void test_control_flow(void) {
    selections_carry_a_variable();
    loops_nest_and_break();
    plain_branches_are_structured();
}
