#include "harness.h"

#include <stdio.h>

spvgen_module *module;

static spvgen_inst stale, foreign, capability;
static int checks, failures, spoilt_calls;

static struct {
    // Which of the call's ways of spoiling is due, and how many it has offered so far.
    int due, offered;
    spvgen_status expected;
} sweep = {-1, 0, SPVGEN_OK};

void check(bool holds, const char *what, const char *file, int line) {
    ++checks;
    if (holds) return;
    ++failures;
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
}

void check_status(spvgen_status actual, spvgen_status expected, const char *what, const char *file,
                  int line) {
    const bool holds = actual == expected && (actual == SPVGEN_OK || *spvgen_last_error());
    check(holds, what, file, line);
    if (!holds)
        fprintf(stderr, "  gave %u, not %u, in round %d: %s\n", actual, expected, sweep.due,
                spvgen_last_error());
}

void begin_sweep(void) {
    sweep.due = sweep.offered = 0;
    sweep.expected = SPVGEN_OK;
}

bool spoils(spvgen_status expected) {
    if (sweep.offered++ != sweep.due) return false;
    sweep.expected = expected;
    return true;
}

bool continue_sweep(spvgen_status status, const char *what, const char *file, int line) {
    const bool was_spoilt = sweep.expected != SPVGEN_OK;
    check_status(status, sweep.expected, what, file, line);
    spoilt_calls += was_spoilt;
    sweep.due = was_spoilt ? sweep.due + 1 : -1;
    sweep.offered = 0;
    sweep.expected = SPVGEN_OK;
    return was_spoilt;
}

int summarise(void) {
    printf("%d checks, of which %d with a spoilt argument; %d failed\n", checks, spoilt_calls, failures);
    return failures != 0;
}

spvgen_inst O(spvgen_inst handle) {
    return spoils(SPVGEN_ERROR_HANDLE) ? stale : spoils(SPVGEN_ERROR_HANDLE) ? foreign : handle;
}

spvgen_inst H(spvgen_inst handle) { return spoils(SPVGEN_ERROR_HANDLE) ? NONE : O(handle); }

spvgen_inst S(spvgen_inst handle) { return spoils(SPVGEN_ERROR_HANDLE) ? capability : H(handle); }

spvgen_text T(spvgen_text text) { return spoils(SPVGEN_ERROR_ARGUMENT) ? "caf\xE9" : P(text); }

spvgen_arg A(spvgen_arg arg) {
    if (spoils(SPVGEN_ERROR_ARGUMENT)) arg.kind = SPVGEN_ARG_NONE;
    arg.kind = E(arg.kind);
    return arg;
}

spvgen_construct C(spvgen_construct construct) {
    return spoils(SPVGEN_ERROR_HANDLE) ? (spvgen_construct){0} : construct;
}

void use(spvgen_module *next) {
    spvgen_module *other = NULL;
    spvgen_insts *capabilities = NULL;
    spvgen_free(module);
    module = next;
    if (!module) return;
    OK(spvgen_module_new("spv1.0", &other));
    OK(spvgen_type_bool(other, &foreign));
    spvgen_free(other);
    OK(spvgen_insert(module, SPVGEN_AMONG_GLOBALS, NONE, OpTypeSampler, NONE, SPVGEN_NO_ARGS, &stale));
    OK(spvgen_erase(module, SPVGEN_INSTS(stale)));
    OK(spvgen_module_list(module, SPVGEN_ALL_CAPABILITIES, &capabilities));
    capability = capabilities->data[0];
    spvgen_free(capabilities);
}

void use_empty(spvgen_text target) {
    spvgen_module *next = NULL;
    SWEEP(spvgen_module_new(T(target), P(&next)));
    OK(spvgen_require_capability(next, strstr(target, "opencl") ? CapabilityKernel : CapabilityShader));
    use(next);
}

void use_text(spvgen_text assembly) {
    spvgen_module *next = NULL;
    SWEEP(spvgen_module_parse(T(assembly), P(&next)));
    use(next);
}

spvgen_inst named(spvgen_text name) {
    spvgen_inst found = NONE;
    OK(spvgen_find_name(module, name, &found));
    check(!spvgen_is_none(found), name, __FILE__, __LINE__);
    return found;
}

spvgen_inst related(spvgen_inst inst, spvgen_relation relation) {
    spvgen_inst found = NONE;
    SWEEP(spvgen_inst_related(M, H(inst), E(relation), P(&found)));
    return found;
}

spvgen_inst uint_type(void) {
    spvgen_inst type = NONE;
    OK(spvgen_type_int(module, 32, false, &type));
    return type;
}

spvgen_inst float_type(void) {
    spvgen_inst type = NONE;
    OK(spvgen_type_float(module, 32, &type));
    return type;
}

uint32_t op_of(spvgen_inst inst) {
    uint32_t op = 0;
    OK(spvgen_inst_op(module, inst, &op));
    return op;
}

int mentions(spvgen_text text) {
    spvgen_string *assembly = NULL;
    int count = 0;
    OK(spvgen_module_print(module, &assembly));
    for (const char *at = assembly->data; (at = strstr(at, text)); ++at) ++count;
    spvgen_free(assembly);
    return count;
}

bool string_has(spvgen_string *string, spvgen_text text) {
    const bool has = string && strlen(string->data) == string->count && strstr(string->data, text);
    spvgen_free(string);
    return has;
}

bool error_has(spvgen_text text) { return strstr(spvgen_last_error(), text) != NULL; }

spvgen_builder *begin_main(void) {
    spvgen_inst nothing = NONE, function = NONE;
    spvgen_builder *builder = NULL;
    SWEEP(spvgen_type_void(M, P(&nothing)));
    OK(spvgen_declare_function(module, "main", nothing, SPVGEN_NO_INSTS, &function));
    SWEEP(spvgen_add_entry_point(M, GLCompute, S(function), T("main"), NULL));
    SWEEP(spvgen_set_execution_mode(M, S(function), LocalSize, ARGS(U(8), U(4), U(1))));
    SWEEP(spvgen_begin_function(M, S(function), P(&builder)));
    return builder;
}

void end_main(spvgen_builder *builder) {
    SWEEP(spvgen_finish(P(builder)));
    spvgen_free(builder);
    SWEEP(spvgen_finalize(M));
    SWEEP(spvgen_verify(M));
}
