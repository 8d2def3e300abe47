// Work across modules: linking, importing, and the layout of a pipeline.

#pragma once

#include "module.hpp"

namespace spvgen {

/// A module, and what errors call it.
struct NamedModule {
    std::string name;
    const Module &source;

    spvgen_named_module raw() const { return {name.c_str(), source.raw()}; }
};

namespace detail {

template <class T, class Call, class... Arguments>
Result<Owned<T>> create_from(Call call, const std::vector<NamedModule> &modules, Arguments... arguments) {
    for (const NamedModule &named : modules) {
        if (const Result<> status = named.source.status(); !status) return status.error();
    }
    return create<T>(call, array<spvgen_named_modules>(raw_each(modules)), arguments...);
}

} // namespace detail

/// `flags` is a mask of `spvgen_link_flag`s.
inline Result<Module> link(const std::vector<NamedModule> &modules, Text target = "", Word flags = 0) {
    return Module::adopt(detail::create_from<spvgen_module>(spvgen_link, modules, target.raw(), flags.raw()));
}

inline Result<Owned<spvgen_pipeline_layout>> reflect_pipeline(const std::vector<NamedModule> &modules,
                                                              bool maintenance4 = false) {
    return detail::create_from<spvgen_pipeline_layout>(spvgen_reflect_pipeline, modules, maintenance4);
}

/// A frozen copy of a module, to import from. Copies of it are cheap, and threads can share it.
class Library {
public:
    static Result<Library> of(const Module &source) {
        if (const Result<> status = source.status(); !status) return status.error();
        auto made = detail::create<spvgen_library>(spvgen_library_new, source.raw());
        if (!made) return made.error();
        return Library(std::move(*made));
    }

    const spvgen_library *raw() const { return library_.get(); }

private:
    explicit Library(Owned<spvgen_library> library) : library_(std::move(library)) {}

    std::shared_ptr<spvgen_library> library_;
};

/// Copies parts of a library into a module, each at most once. The module keeps any error, and must
/// outlive the importer.
class Importer {
public:
    Importer(Library library, Module &destination)
        : library_(std::move(library)), context_(destination.context_.get()),
          importer_(
              context_->get<spvgen_importer *>(spvgen_importer_new, library_.raw(), destination.raw())) {}

    /// `original` is an instruction of the module that the library was made of.
    template <class T> T copy(T original) { return T(copy_handle(original.raw())); }

    /// The one function that answers to `name`.
    Function function(Text name) {
        return Function(
            copy_handle(context_->get<spvgen_inst>(spvgen_library_function, library_.raw(), name.raw())));
    }

    /// Lets the module's `own` stand for the library's `original` from now on.
    void bind(Inst original, Inst own) {
        context_->check(spvgen_importer_bind(importer_.get(), original.raw(), own.raw()));
    }

private:
    Inst copy_handle(spvgen_inst original) {
        return {context_, context_->get<spvgen_inst>(spvgen_import, importer_.get(), original)};
    }

    Library library_;
    detail::Context *context_;
    Owned<spvgen_importer> importer_;
};

} // namespace spvgen
