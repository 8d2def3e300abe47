// The module, and the steps that take it as a whole.

#pragma once

#include "globals.hpp"

namespace spvgen {

/// Owns a module. graph.hpp has its methods for walking and editing, and globals.hpp those for building.
///
/// Its instructions and builders survive a move. One that was moved from can only be assigned to.
class Module : public detail::Globals {
public:
    /// An empty module for a target such as "vulkan1.2".
    explicit Module(Text target) {
        context_->module.reset(context_->get<spvgen_module *>(spvgen_module_new, target.raw()));
    }
    explicit Module(Owned<spvgen_module> owned) { context_->module = std::move(owned); }

    static Result<Module> read(const void *data, size_t bytes) {
        return adopt(detail::create<spvgen_module>(spvgen_module_read, data, bytes));
    }
    /// From any contiguous container of words or bytes.
    template <class Binary> static Result<Module> read(const Binary &binary) {
        return read(std::data(binary), std::size(binary) * sizeof(*std::data(binary)));
    }
    static Result<Module> parse(Text assembly) {
        return adopt(detail::create<spvgen_module>(spvgen_module_parse, assembly.raw()));
    }
    static Result<Module> adopt(Result<Owned<spvgen_module>> made) {
        if (!made) return made.error();
        return Module(std::move(*made));
    }

    Result<Module> clone() const { return adopt(create<spvgen_module>(spvgen_module_clone)); }
    /// Empties it, forgets its error, and keeps its memory and target.
    void clear() { clear_error(), run(spvgen_module_clear); }

    Result<std::vector<uint32_t>> to_words() const {
        return detail::copy<std::vector<uint32_t>>(create<spvgen_words>(spvgen_module_write));
    }
    /// The assembly, even of a module that is unfinished or has an error.
    std::string to_string() const {
        const Owned<spvgen_string> text(get<spvgen_string *>(spvgen_module_print));
        return text ? std::string(text->data, text->count) : std::string();
    }

    spvgen_module_header header() const { return get<spvgen_module_header>(spvgen_get_header); }
    void set_generator(uint32_t generator) { run(spvgen_set_generator, generator); }
    void set_target(Text target) { run(spvgen_set_target, target.raw()); }
    void set_device(const std::vector<Word> &capabilities, const Strings &extensions) {
        run(spvgen_set_device, detail::array<spvgen_words>(detail::raw_each(capabilities)),
            detail::array<spvgen_texts>(detail::raw_each(extensions)));
    }
    void use_lowest_version() { run(spvgen_use_lowest_version); }
    void require_capability(Word capability) { run(spvgen_require_capability, capability.raw()); }
    void require_extension(Text extension) { run(spvgen_require_extension, extension.raw()); }
    bool has_capability(Word capability) const { return get<bool>(spvgen_has_capability, capability.raw()); }
    bool has_extension(Text extension) const { return get<bool>(spvgen_has_extension, extension.raw()); }
    void set_memory_model(Word addressing, Word memory) {
        run(spvgen_set_memory_model, addressing.raw(), memory.raw());
    }
    void mark_export(Inst inst, Text name) { run(spvgen_mark_export, inst.raw(), name.raw()); }
    void mark_import(Inst inst, Text name) { run(spvgen_mark_import, inst.raw(), name.raw()); }

    /// Completes the interfaces, capabilities, extensions, memory model and ids.
    Result<> finalize() { return step(spvgen_finalize); }
    Result<> retarget(Text target) { return step(spvgen_retarget, target.raw()); }
    Result<> trim_requirements() { return step(spvgen_trim_requirements); }
    Result<> assign_ids() { return step(spvgen_assign_ids); }
    /// Takes the flags of `spvgen opt`.
    Result<> optimize(const Strings &flags = {"-O"}) {
        return step(spvgen_optimize, detail::array<spvgen_texts>(detail::raw_each(flags)));
    }
    Result<> verify() const { return step(spvgen_verify); }
    /// `flags` is a mask of `spvgen_verify_flag`s.
    Result<Owned<spvgen_report>> verify_report(Text target = "", Word flags = 0) const {
        return create<spvgen_report>(spvgen_verify_report, target.raw(), flags.raw());
    }
    Result<Owned<spvgen_reflection>> reflect() const { return create<spvgen_reflection>(spvgen_reflect); }
    Result<std::string> reflect_json() const {
        return detail::copy<std::string>(create<spvgen_string>(spvgen_reflect_json));
    }
    Result<Module> extract_entry_point(Inst entry) const {
        return adopt(create<spvgen_module>(spvgen_extract_entry_point, entry.raw()));
    }

private:
    friend class Importer;
    friend class Pipeline;

    template <class Call, class... Arguments> Result<> step(Call call, Arguments... arguments) const {
        return context_->error ? status() : detail::outcome(call(raw(), arguments...));
    }

    template <class T, class Call, class... Arguments>
    Result<Owned<T>> create(Call call, Arguments... arguments) const {
        if (context_->error) return *context_->error;
        return detail::create<T>(call, raw(), arguments...);
    }
};

} // namespace spvgen
