// Steps on whole modules: text, pipelines, linking, reflection, and all of them on threads.

#include "check.hpp"

#include <algorithm>
#include <thread>

using namespace spvgen;

static void modules_pass_through_words_and_text() {
    const Module module = sample();
    const std::vector<uint32_t> words = *module.to_words();
    CHECK(*Module::read(words)->to_words() == words && *module.clone()->to_words() == words);
    const auto again =
        *assemble(*disassemble(words, SPVGEN_DISASSEMBLE_RAW_IDS), "", SPVGEN_ASSEMBLE_PRESERVE_NUMERIC_IDS);
    CHECK(std::equal(again.begin() + 3, again.end(), words.begin() + 3, words.end()));
    CHECK(Module::parse(module.to_string())->verify() && *op_name(Op::FAdd) == "OpFAdd");
    CHECK(fails(Module::read(std::string(40, 'x')), SPVGEN_ERROR_NOT_SPIRV, "") &&
          fails(assemble("OpWhat"), SPVGEN_ERROR_SYNTAX, "OpWhat"));
    CHECK((*module.verify_report("opencl2.0"))->faults.count > 0);

    const Owned<spvgen_reflection> reflection = *module.reflect();
    uint32_t bindings = 0;
    for (const spvgen_descriptor &own : each(reflection->bindings)) bindings += own.binding;
    CHECK(bindings == 5 && module.reflect_json()->find("STORAGE_BUFFER") != std::string::npos);
    CHECK((*reflect_pipeline({{"sample", module}}))->bindings.count == 1);

    Module moved = *module.extract_entry_point(module.entry_point("main"));
    CHECK(moved.retarget("vulkan1.3") && moved.header().version == 0x10600);
    moved.set_device({Capability::Shader}, {});
    moved.type_of<double>();
    CHECK(fails(moved.finalize(), SPVGEN_ERROR_UNSUPPORTED, "Float64"));
}

static void passes_are_lambdas() {
    Module module = sample();
    std::vector<int> calls;
    Inst remembered;
    const auto count = [&](Module &own) {
        calls.push_back(mentions(own, "OpFunctionCall"));
        remembered = own.by_name("data");
    };
    Pipeline pipeline;
    pipeline.then({"--passes=inline", "--time-report"})
        .insert_before("inline", "early", count)
        .insert_after("inline", "late", count);
    const Result<Run> run = pipeline.run(module);
    CHECK(run && run->changed && run->log.find("early") != std::string::npos);
    CHECK(calls == std::vector{1, 0} && remembered.name() == "data" && !pipeline.run(module)->changed);

    CHECK(fails(Pipeline().then({"--faster"}).run(module), SPVGEN_ERROR_SYNTAX, "--faster"));
    CHECK(fails(Pipeline().insert_after("absent", "mine", count).run(module), SPVGEN_ERROR_UNSUPPORTED,
                "absent"));
    const auto refuse = [](Module &) -> Result<> { return Error("not today"); };
    CHECK(fails(Pipeline().then("mine", refuse).run(module), SPVGEN_ERROR_OTHER, "pass mine: not today"));
#if SPVGEN_HAS_EXCEPTIONS
    try {
        static_cast<void>(Pipeline().then("mine", [](Module &) { throw 7; }).run(module));
        CHECK(false);
    } catch (int thrown) {
        CHECK(thrown == 7 && module.verify());
    }
#endif
    CHECK(fails(Pipeline().then("mine", [](Module &own) { own.erase(Inst()); }).run(module),
                SPVGEN_ERROR_HANDLE, "pass mine"));
}

static void a_pass_cannot_exchange_its_module() {
    const auto is_refused = [](auto pass) {
        Module module = sample();
        return fails(Pipeline().then("mine", pass).then({"-O"}).run(module), SPVGEN_ERROR_EDIT, "pass mine");
    };
    CHECK(is_refused([](Module &own) { own = *own.clone(); }));
    CHECK(is_refused([](Module &own) { const Module taken = std::move(own); }));
}

static void modules_link() {
    Module shader = sample(), library = sample();
    shader.mark_import(shader.by_name("twice"), "twice");
    library.mark_export(library.by_name("twice"), "twice");
    library.remove_entry_point(library.entry_point("main"));
    const Result<Module> linked = link({{"shader", shader}, {"library", library}});
    CHECK(mentions(shader, "OpIMul") == 0 && linked && linked->verify() && mentions(*linked, "OpIMul") == 1);
}

// What an emulator does for each shader: import a helper, build, optimise and write.
static std::vector<uint32_t> translate(const Library &library, const Pipeline &pipeline, uint32_t seed) {
    Module module("vulkan1.1");
    const Function twice = Importer(library, module).function("twice");
    const Inst result = module.storage_buffer("result", module.type_of<uint32_t>(), {0, 0});
    module.compute("main", {1, 1, 1}, [&](Builder &b) { b.store_at(result, {0}, b.call(twice, seed)); });
    module.finalize().value();
    pipeline.run(module).value();
    return *module.to_words();
}

static void threads_share_a_library_and_a_pipeline() {
    const Module source = sample();
    const Library library = *Library::of(source);
    const Pipeline pipeline =
        Pipeline().then({"-O"}).then("stamp", [](Module &own) { own.set_generator(77); });
    constexpr uint32_t count = 4;
    std::vector<uint32_t> results[count];
    bool is_right[count] = {};
    std::vector<std::thread> threads;
    for (uint32_t seed = 0; seed < count; ++seed) {
        threads.emplace_back([&, seed] {
            const std::string target = "target" + std::to_string(seed);
            spvgen_module *unmade = nullptr;
            const spvgen_status status = spvgen_module_new(target.c_str(), &unmade);
            const bool reads = source.by_name("doubled").users().size() == 1;
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            is_right[seed] = status != SPVGEN_OK && reads && strstr(spvgen_last_error(), target.c_str());
            for (int round = 0; round < 10; ++round) results[seed] = translate(library, pipeline, seed);
        });
    }
    for (std::thread &thread : threads) thread.join();
    for (uint32_t seed = 0; seed < count; ++seed) {
        CHECK(is_right[seed] && results[seed] == translate(library, pipeline, seed) &&
              results[seed][2] == 77);
    }
    CHECK(mentions(*Module::read(results[3]), "OpConstant %uint 6") == 1);
}

void test_steps() {
    modules_pass_through_words_and_text();
    passes_are_lambdas();
    a_pass_cannot_exchange_its_module();
    modules_link();
    threads_share_a_library_and_a_pipeline();
}
