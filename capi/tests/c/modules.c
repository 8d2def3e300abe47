// Reading, writing, targets and verifying.

#include "harness.h"

#include <stdlib.h>

static void binaries_come_back_word_for_word(void) {
    spvgen_words *words = NULL, *written = NULL;
    spvgen_module *read = NULL, *untouched = NULL;
    spvgen_string *text = NULL;
    SWEEP(spvgen_assemble(T(sample), T("vulkan1.1"), E(0), P(&words)));
    const size_t size = 4 * words->count;
    char *shifted = malloc(size + 1);
    memcpy(shifted + 1, words->data, size);
    SWEEP(spvgen_module_read(P(shifted + 1), size, P(&read)));
    SWEEP(spvgen_module_write(P(read), P(&written)));
    CHECK(written->count == words->count && memcmp(written->data, words->data, size) == 0);

    SWEEP(spvgen_disassemble(P(words->data), size, E(SPVGEN_DISASSEMBLE_RAW_IDS), P(&text)));
    CHECK(string_has(text, "OpEntryPoint GLCompute %1 "));
    SWEEP(spvgen_module_print(P(read), P(&text)));
    CHECK(string_has(text, "%doubled = OpIMul"));

    FAILS(SPVGEN_ERROR_MALFORMED, spvgen_module_read(words->data, size - 4, &untouched));
    FAILS(SPVGEN_ERROR_NOT_SPIRV, spvgen_module_read(sample, 40, &untouched));
    FAILS(SPVGEN_ERROR_ARGUMENT, spvgen_module_read(words->data, SIZE_MAX, &untouched));
    FAILS(SPVGEN_ERROR_SYNTAX, spvgen_module_parse("OpNonsense", &untouched));
    FAILS(SPVGEN_ERROR_UNSUPPORTED, spvgen_module_new("vulkan9", &untouched));
    CHECK(error_has("vulkan9") && !untouched);
    free(shifted);
    spvgen_free(words);
    spvgen_free(written);
    spvgen_free(read);
    spvgen_free(NULL);

    OK(spvgen_assemble("%7 = OpTypeVoid", "", SPVGEN_ASSEMBLE_PRESERVE_NUMERIC_IDS, &words));
    CHECK(words->data[6] == 7);
    spvgen_free(words);
    SWEEP(spvgen_op_name(E(OpFAdd), P(&text)));
    CHECK(string_has(text, "OpFAdd"));
}

static void handles_work_in_a_clone_until_it_is_cleared(void) {
    spvgen_module *clone = NULL;
    spvgen_module_header before, after;
    uint32_t op = 0;
    use_text(sample);
    SWEEP(spvgen_module_clone(M, P(&clone)));
    OK(spvgen_inst_op(clone, named("doubled"), &op));
    CHECK(op == OpIMul);
    SWEEP(spvgen_module_clear(P(clone)));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_inst_op(clone, named("doubled"), &op));
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_inst_op(module, (spvgen_inst){UINT64_MAX}, &op));
    spvgen_free(clone);

    OK(spvgen_get_header(module, &before));
    SWEEP(spvgen_set_generator(M, 0x12345));
    SWEEP(spvgen_assign_ids(M));
    SWEEP(spvgen_get_header(M, P(&after)));
    CHECK(after.version == 0x10300 && after.generator == 0x12345 && after.bound == before.bound - 1);
}

static void targets_decide_what_is_declared(void) {
    spvgen_module_header header;
    spvgen_inst wide;
    bool has = false;
    use_text(sample);
    SWEEP(spvgen_retarget(M, T("vulkan1.2")));
    OK(spvgen_get_header(module, &header));
    CHECK(header.version == 0x10500 && mentions("\"main\" %data") == 1);

    SWEEP(spvgen_require_capability(M, CapabilityInt64));
    SWEEP(spvgen_require_extension(M, T("SPV_KHR_shader_clock")));
    OK(spvgen_type_float(module, 64, &wide));
    OK(spvgen_finalize(module));
    CHECK(mentions("Float64") == 1);
    OK(spvgen_erase(module, SPVGEN_INSTS(wide)));
    SWEEP(spvgen_trim_requirements(M));
    CHECK(mentions("Float64") == 0);
    SWEEP(spvgen_has_capability(M, CapabilityInt64, P(&has)));
    CHECK(has);
    SWEEP(spvgen_has_extension(M, T("SPV_KHR_ray_query"), P(&has)));
    CHECK(!has && mentions("SPV_KHR_shader_clock") == 1);

    use_empty("spv1.6");
    SWEEP(spvgen_set_target(M, T("vulkan1.3")));
    SWEEP(spvgen_use_lowest_version(M));
    SWEEP(spvgen_set_memory_model(M, 0, 1));
    SWEEP(spvgen_set_device(M, WORDS(CapabilityShader), TEXTS(T("SPV_KHR_shader_clock"))));
    end_main(begin_main());
    OK(spvgen_get_header(module, &header));
    CHECK(header.version == 0x10000 && mentions("Logical GLSL450") == 1);
    OK(spvgen_type_float(module, 64, &wide));
    FAILS(SPVGEN_ERROR_UNSUPPORTED, spvgen_finalize(module));
}

static void the_verifier_names_each_fault(void) {
    spvgen_report *report = NULL;
    use_text(sample);
    OK(spvgen_decorate(module, named("Data"), 1, Offset, SPVGEN_ARGS(spvgen_u32(2))));
    SWEEP(spvgen_verify_report(M, T("vulkan1.1"), E(SPVGEN_VERIFY_SKIP_BLOCK_LAYOUT), P(&report)));
    CHECK(report->faults.count == 0 && report->warnings.count == 0);
    spvgen_free(report);
    OK(spvgen_verify_report(module, "vulkan1.1", 0, &report));
    CHECK(report->faults.count > 0);
    spvgen_free(report);

    use_text(sample);
    OK(spvgen_set_op(module, named("doubled"), OpFAdd));
    FAILS(SPVGEN_ERROR_INVALID, spvgen_verify(module));
    OK(spvgen_verify_report(module, "", SPVGEN_VERIFY_ANY_DEVICE, &report));
    CHECK(report->faults.count == 1 && spvgen_same(report->faults.data[0].inst, named("doubled")));
    CHECK(strstr(report->faults.data[0].message, "OpFAdd") && *report->faults.data[0].rule);
    spvgen_free(report);
}

void test_modules(void) {
    binaries_come_back_word_for_word();
    handles_work_in_a_clone_until_it_is_cleared();
    targets_decide_what_is_declared();
    the_verifier_names_each_fault();
}
