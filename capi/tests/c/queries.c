// Walking, asking and reflecting.

#include "harness.h"

static size_t length(spvgen_insts *list) {
    const size_t count = list->count;
    spvgen_free(list);
    return count;
}

static size_t count_all(spvgen_module_listing listing) {
    spvgen_insts *list = NULL;
    SWEEP(spvgen_module_list(M, E(listing), P(&list)));
    return length(list);
}

static size_t count_each(spvgen_text name, spvgen_inst_listing listing) {
    const spvgen_inst inst = named(name);
    spvgen_insts *list = NULL;
    SWEEP(spvgen_inst_list(M, H(inst), E(listing), P(&list)));
    return length(list);
}

static bool leads_to(spvgen_text from, spvgen_relation relation, spvgen_text to) {
    return spvgen_same(related(named(from), relation), named(to));
}

static void lists_and_relations(void) {
    const spvgen_inst loop = named("loop"), body = named("body"), doubled = named("doubled");
    spvgen_inst found = NONE;
    spvgen_insts *list = NULL;
    bool holds = false;
    uint32_t id = 0;
    CHECK(count_all(SPVGEN_ALL_INSTS) == 69 && count_all(SPVGEN_ALL_FUNCTIONS) == 2);
    CHECK(count_all(SPVGEN_ALL_EXTENSIONS) == 0 && count_all(SPVGEN_ALL_IMPORTS) == 0);
    CHECK(count_all(SPVGEN_ALL_ENTRY_POINTS) == 1 && count_all(SPVGEN_ALL_EXECUTION_MODES) == 1);
    CHECK(count_all(SPVGEN_ALL_ANNOTATIONS) == 6 && count_all(SPVGEN_ALL_GLOBALS) == 13);
    CHECK(count_all(SPVGEN_ALL_TYPES) == 8 && count_all(SPVGEN_ALL_GLOBAL_VARIABLES) == 1);
    CHECK(count_each("body", SPVGEN_EACH_INST) == 5 && count_each("twice", SPVGEN_EACH_INST) == 6);
    CHECK(count_each("i", SPVGEN_EACH_ARG) == 4 && count_each("i", SPVGEN_EACH_USER) == 3);
    CHECK(count_each("Data", SPVGEN_EACH_DECORATION) == 3 && count_each("twice", SPVGEN_EACH_PARAMETER) == 1);
    CHECK(count_each("main", SPVGEN_EACH_BLOCK) == 4 &&
          count_each("main", SPVGEN_EACH_BLOCK_BY_DOMINANCE) == 4);
    CHECK(count_each("twice", SPVGEN_EACH_CALL) == 1 && count_each("entry", SPVGEN_EACH_SUCCESSOR) == 1);
    CHECK(count_each("loop", SPVGEN_EACH_PREDECESSOR) == 2);
    FAILS(SPVGEN_ERROR_HANDLE, spvgen_inst_list(module, doubled, SPVGEN_EACH_BLOCK, &list));

    CHECK(leads_to("i", SPVGEN_ITS_TYPE, "uint") && leads_to("i", SPVGEN_ITS_BLOCK, "loop"));
    CHECK(leads_to("i", SPVGEN_ITS_FUNCTION, "main") && leads_to("i", SPVGEN_ITS_NEXT, "more"));
    CHECK(leads_to("more", SPVGEN_ITS_PREVIOUS, "i") && leads_to("main", SPVGEN_ITS_ENTRY_BLOCK, "entry"));
    CHECK(leads_to("loop", SPVGEN_ITS_MERGE_BLOCK, "done") &&
          leads_to("loop", SPVGEN_ITS_CONTINUE_TARGET, "body"));
    CHECK(leads_to("done", SPVGEN_ITS_DOMINATOR, "loop") && leads_to("body", SPVGEN_ITS_LOOP_HEADER, "loop"));
    CHECK(leads_to("uint", SPVGEN_ITS_SCALAR, "uint") &&
          op_of(related(body, SPVGEN_ITS_TERMINATOR)) == OpBranch);
    CHECK(spvgen_same(related(related(named("data"), SPVGEN_ITS_TYPE), SPVGEN_ITS_POINTEE), named("Data")));
    CHECK(spvgen_is_none(related(named("two"), SPVGEN_ITS_BLOCK)));

    SWEEP(spvgen_dominates(M, S(loop), S(body), P(&holds)));
    CHECK(holds);
    OK(spvgen_dominates(module, body, loop, &holds));
    CHECK(!holds);
    SWEEP(spvgen_contains(M, loop, P(&holds)));
    CHECK(holds);
    OK(spvgen_contains(module, NONE, &holds));
    CHECK(!holds);
    SWEEP(spvgen_inst_id(M, H(doubled), P(&id)));
    SWEEP(spvgen_find_id(M, id, P(&found)));
    CHECK(spvgen_same(found, doubled));
    SWEEP(spvgen_find_name(M, T("nobody"), P(&found)));
    CHECK(spvgen_is_none(found));
}

static void operands_and_traits(void) {
    const spvgen_inst doubled = named("doubled"), two = named("two"), call = named("call");
    spvgen_inst entry = NONE;
    spvgen_string *text = NULL;
    spvgen_words *words = NULL;
    spvgen_source_location *location = NULL;
    spvgen_arg arg;
    uint32_t number = 0;
    size_t count = 0;
    bool holds = false;
    SWEEP(spvgen_inst_op(M, H(doubled), P(&number)));
    CHECK(number == OpIMul);
    SWEEP(spvgen_inst_traits(M, H(doubled), P(&number)));
    CHECK(number == (SPVGEN_IS_USED | SPVGEN_IS_PURE | SPVGEN_IS_SPECULATABLE));
    SWEEP(spvgen_inst_operand_count(M, H(doubled), P(&count)));
    SWEEP(spvgen_inst_operand(M, H(doubled), 1, P(&arg)));
    CHECK(count == 2 && arg.kind == SPVGEN_ARG_INST && spvgen_same(arg.inst, two));
    OK(spvgen_inst_operand(module, doubled, SIZE_MAX, &arg));
    CHECK(arg.kind == SPVGEN_ARG_NONE);
    SWEEP(spvgen_inst_constant(M, H(two), P(&arg)));
    CHECK(arg.kind == SPVGEN_ARG_U64 && arg.bits == 2);
    SWEEP(spvgen_inst_equals_int(M, H(two), 2, P(&holds)));
    CHECK(holds);
    SWEEP(spvgen_inst_equals_float(M, H(two), 2.0, P(&holds)));
    CHECK(!holds);

    SWEEP(spvgen_find_entry_point(M, T("main"), P(&entry)));
    SWEEP(spvgen_inst_string(M, H(entry), 2, P(&text)));
    CHECK(string_has(text, "main"));
    FAILS(SPVGEN_ERROR_TYPE, spvgen_inst_string(module, entry, 0, &text));
    SWEEP(spvgen_inst_print(M, H(doubled), P(&text)));
    CHECK(string_has(text, "OpIMul"));
    SWEEP(spvgen_inst_write(M, H(two), P(&words)));
    CHECK(words->count == 4 && words->data[0] == (4u << 16 | OpConstant) && words->data[3] == 2);
    spvgen_free(words);
    SWEEP(spvgen_inst_location(M, H(call), P(&location)));
    CHECK(strcmp(location->file, "sample.comp") == 0 && location->line == 12 && location->column == 3);
    spvgen_free(location);
}

static void types(void) {
    const spvgen_inst block = named("Data"), pointer = related(named("data"), SPVGEN_ITS_TYPE);
    spvgen_inst member = NONE;
    spvgen_type_info info;
    uint64_t size = 0;
    SWEEP(spvgen_type_describe(M, S(pointer), P(&info)));
    CHECK(info.storage_class == StorageBuffer && info.width == 0);
    SWEEP(spvgen_type_member(M, S(block), 1, P(&member)));
    OK(spvgen_type_describe(module, member, &info));
    CHECK(info.op == OpTypeInt && info.width == 32 && !info.is_signed);
    SWEEP(spvgen_type_size(M, S(block), P(&size)));
    CHECK(size == 16);
}

static void reflection_outlives_its_module(void) {
    spvgen_reflection *all = NULL;
    spvgen_pipeline_layout *layout = NULL;
    spvgen_string *json = NULL;
    SWEEP(spvgen_reflect(M, P(&all)));
    SWEEP(spvgen_reflect_json(M, P(&json)));
    SWEEP(spvgen_reflect_pipeline(LIST(spvgen_named_modules, spvgen_named_module, {T("sample"), M}), false,
                                  P(&layout)));
    CHECK(spvgen_same(all->bindings.data[0].variable, named("data")));
    use(NULL);

    const spvgen_descriptor *buffer = all->bindings.data;
    CHECK(all->bindings.count == 1 && buffer->set == 1 && buffer->binding == 5 &&
          buffer->descriptor_type == 7);
    CHECK(buffer->written && !buffer->read && buffer->size == 16 && buffer->members.count == 2);
    CHECK(strcmp(buffer->members.data[0].name, "first") == 0 && buffer->members.data[1].offset == 12);
    CHECK(buffer->members.data[1].type.base == SPVGEN_BASE_UINT);
    CHECK(all->entry_points.data[0].workgroup_size[2] == 4 && all->entry_points.data[0].bindings.count == 1);
    CHECK(all->spec_constants.data[0].id == 7 && all->spec_constants.data[0].default_bits == 64);
    CHECK(string_has(json, "\"STORAGE_BUFFER\""));
    CHECK(layout->bindings.count == 1 && layout->bindings.data[0].set == 1 &&
          layout->bindings.data[0].stage_flags == 0x20);
    spvgen_free(all);
    spvgen_free(layout);
}

void test_queries(void) {
    use_text(sample);
    lists_and_relations();
    operands_and_traits();
    types();
    reflection_outlives_its_module();
}
