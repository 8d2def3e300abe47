// Linking and importing.

#include "harness.h"

static void an_import_meets_its_export(void) {
    spvgen_module *library = NULL, *linked = NULL, *extracted = NULL;
    spvgen_inst entry_point = NONE;
    use_text(sample);
    const spvgen_inst twice = named("twice"), main_function = named("main");
    OK(spvgen_find_entry_point(module, "main", &entry_point));
    SWEEP(spvgen_extract_entry_point(M, H(entry_point), P(&extracted)));
    OK(spvgen_verify(extracted));
    spvgen_free(extracted);

    OK(spvgen_module_clone(module, &library));
    OK(spvgen_remove_entry_point(library, entry_point));
    OK(spvgen_erase(library, SPVGEN_INSTS(main_function)));
    SWEEP(spvgen_mark_export(P(library), H(twice), T("twice")));
    SWEEP(spvgen_mark_import(M, H(twice), T("twice")));
    CHECK(mentions("OpIMul") == 0);

    const spvgen_named_modules alone = {&(spvgen_named_module){"shader", module}, 1};
    FAILS(SPVGEN_ERROR_UNDEFINED, spvgen_link(alone, "", 0, &linked));
    OK(spvgen_link(alone, "", SPVGEN_LINK_ALLOW_PARTIAL_LINKAGE, &linked));
    spvgen_free(linked);
    SWEEP(spvgen_link(LIST(spvgen_named_modules, spvgen_named_module, {T("shader"), M}, {"library", library}),
                      T("vulkan1.1"), E(0), P(&linked)));
    spvgen_free(library);
    use(linked);
    CHECK(mentions("OpIMul") == 1 && mentions("Linkage") == 0);
    OK(spvgen_verify(module));
}

static void an_importer_copies_once(void) {
    spvgen_library *library = NULL;
    spvgen_importer *importer = NULL;
    spvgen_inst twice = NONE, three = NONE, copy = NONE, again = NONE;
    use_text(sample);
    const spvgen_inst two = named("two");
    SWEEP(spvgen_library_new(M, P(&library)));
    use_empty("vulkan1.1");
    SWEEP(spvgen_library_function(P(library), T("twice"), P(&twice)));
    FAILS(SPVGEN_ERROR_UNDEFINED, spvgen_library_function(library, "thrice", &again));
    SWEEP(spvgen_importer_new(P(library), M, P(&importer)));
    spvgen_free(library);

    OK(spvgen_constant(module, uint_type(), SPVGEN_ARGS(spvgen_u32(3)), &three));
    SWEEP(spvgen_importer_bind(P(importer), H(two), H(three)));
    SWEEP(spvgen_import(P(importer), H(twice), P(&copy)));
    OK(spvgen_import(importer, twice, &again));
    CHECK(spvgen_same(copy, again) && mentions("OpIMul %uint %x %uint_3") == 1);
    spvgen_builder *b = begin_main();
    OK(spvgen_build(b, OpFunctionCall, NONE, SPVGEN_ARGS(spvgen_value(copy), spvgen_u32(5)), NULL));
    end_main(b);
    use(NULL);
    spvgen_free(importer);
}

void test_linking(void) {
    an_import_meets_its_export();
    an_importer_copies_once();
}
