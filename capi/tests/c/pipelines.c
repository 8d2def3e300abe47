// Optimising, and passes as callbacks.

#include "harness.h"

// Notes how many calls the module has, in the next digit of a number.
static spvgen_status count_calls(spvgen_module *own, void *digits) {
    CHECK(own == module);
    *(int *)digits = *(int *)digits * 10 + 1 + mentions("OpFunctionCall");
    return SPVGEN_OK;
}

static spvgen_status rename_data(spvgen_module *own, void *name) {
    return spvgen_set_name(own, named("data"), SPVGEN_WHOLE, name);
}

static spvgen_status refuse(spvgen_module *own, void *message) {
    (void)own;
    return spvgen_fail(message);
}

static spvgen_status spoil(spvgen_module *own, void *unused) {
    (void)unused;
    return spvgen_set_op(own, named("doubled"), OpFAdd);
}

// Frees the pipeline that runs it, and runs another on the same module.
static spvgen_status take_over(spvgen_module *own, void *running) {
    spvgen_pipeline *inner = NULL;
    spvgen_free(running);
    OK(spvgen_pipeline_new(&inner));
    OK(spvgen_pipeline_add_pass(inner, SPVGEN_PASS_LAST, "", "rename", rename_data, "inside"));
    const spvgen_status status = spvgen_pipeline_run(inner, own, NULL, NULL);
    spvgen_free(inner);
    return status;
}

static spvgen_status run_alone(spvgen_text flag, spvgen_pass_function pass, void *user_data, bool *changed) {
    spvgen_pipeline *pipeline = NULL;
    use_text(sample);
    OK(spvgen_pipeline_new(&pipeline));
    OK(spvgen_pipeline_add_flags(pipeline, (spvgen_texts){&flag, flag != NULL}));
    OK(spvgen_pipeline_add_pass(pipeline, SPVGEN_PASS_LAST, "", "mine", pass, user_data));
    const spvgen_status status = spvgen_pipeline_run(pipeline, module, changed, NULL);
    spvgen_free(pipeline);
    return status;
}

static void flags_are_those_of_the_command_line(void) {
    use_text(sample);
    FAILS(SPVGEN_ERROR_SYNTAX, spvgen_optimize(module, SPVGEN_TEXTS("--faster")));
    SWEEP(spvgen_optimize(M, TEXTS(T("-O"), "--remap-set", "1=3", "--strip-debug")));
    CHECK(mentions("OpFunctionCall") == 0 && mentions("DescriptorSet 3") == 1 && mentions("OpName") == 0);
}

static void passes_run_in_their_places(void) {
    spvgen_pipeline *pipeline = NULL;
    spvgen_string *log = NULL;
    bool changed = false;
    int digits = 0;
    use_text(sample);
    SWEEP(spvgen_pipeline_new(P(&pipeline)));
    SWEEP(spvgen_pipeline_add_flags(P(pipeline), TEXTS(T("--passes=inline,dead-code"), "--print-all")));
    SWEEP(spvgen_pipeline_add_pass(P(pipeline), E(SPVGEN_PASS_AFTER), T("inline"), T("after"), P(count_calls),
                                   &digits));
    OK(spvgen_pipeline_add_pass(pipeline, SPVGEN_PASS_BEFORE, "inline", "before", count_calls, &digits));
    OK(spvgen_pipeline_add_pass(pipeline, SPVGEN_PASS_LAST, "", "last", count_calls, &digits));
    FAILS(SPVGEN_ERROR_UNSUPPORTED,
          spvgen_pipeline_add_pass(pipeline, SPVGEN_PASS_AFTER, "absent", "x", count_calls, NULL));
    FAILS(SPVGEN_ERROR_SYNTAX, spvgen_pipeline_add_flags(pipeline, SPVGEN_TEXTS("--faster")));
    SWEEP(spvgen_pipeline_run(P(pipeline), M, &changed, &log));
    CHECK(changed && digits == 211 && string_has(log, "; before \"last\""));

    OK(spvgen_pipeline_add_pass(pipeline, SPVGEN_PASS_BEFORE, "last", "take-over", take_over, pipeline));
    OK(spvgen_pipeline_run(pipeline, module, NULL, NULL));
    CHECK(mentions("\"inside\"") == 1 && digits == 211111);
}

static void a_pass_reports_its_outcome(void) {
    bool changed = true;
    int digits = 0;
    OK(run_alone(NULL, count_calls, &digits, &changed));
    CHECK(!changed);
    OK(run_alone(NULL, rename_data, "other", &changed));
    CHECK(changed);
    FAILS(SPVGEN_ERROR_ARGUMENT, run_alone(NULL, rename_data, NULL, NULL));
    FAILS(SPVGEN_ERROR_ARGUMENT, spvgen_fail(NULL));
    FAILS(SPVGEN_ERROR_OTHER, run_alone(NULL, refuse, "not today", NULL));
    CHECK(error_has("pass mine: not today") && mentions("OpIMul") == 1);
    FAILS(SPVGEN_ERROR_INVALID, run_alone(NULL, spoil, NULL, NULL));
    CHECK(error_has("the result is invalid"));
    FAILS(SPVGEN_ERROR_INVALID, run_alone("--verify-each", spoil, NULL, NULL));
    CHECK(error_has("pass mine broke the module"));
    OK(run_alone("--skip-validation", spoil, NULL, NULL));
}

void test_pipelines(void) {
    flags_are_those_of_the_command_line();
    passes_run_in_their_places();
    a_pass_reports_its_outcome();
}
