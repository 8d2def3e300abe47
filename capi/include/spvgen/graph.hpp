// Walking and editing a module.

#pragma once

#include "builder.hpp"

namespace spvgen::detail {

/// The first layer of `Module`. Each method is the C function of the same name, or says which it is.
class Graph {
public:
    spvgen_module *raw() const { return context_->module.get(); }

    /// The first error of a call that returns no `Result`. Until it is cleared, every `Result` is it.
    Result<> status() const { return context_->error ? Result<>(*context_->error) : Result<>(); }
    void clear_error() { context_->error.reset(); }
    /// Records an error of your own.
    void fail(Error error) {
        if (!context_->error) context_->error = std::move(error);
    }

    /// A handle of the C library, or of the module that this is a clone of, as one of this module.
    Inst view(spvgen_inst handle) const { return {context_.get(), handle}; }

    Range<Inst> list(spvgen_module_listing listing) const { return all<Inst>(listing); }
    Range<Inst> insts() const { return all<Inst>(SPVGEN_ALL_INSTS); }
    Range<Function> functions() const { return all<Function>(SPVGEN_ALL_FUNCTIONS); }
    Range<Type> types() const { return all<Type>(SPVGEN_ALL_TYPES); }
    Range<Inst> global_variables() const { return all<Inst>(SPVGEN_ALL_GLOBAL_VARIABLES); }
    Range<Inst> entry_points() const { return all<Inst>(SPVGEN_ALL_ENTRY_POINTS); }
    Inst by_id(uint32_t id) const { return make(spvgen_find_id, id); }
    Inst by_name(Text name) const { return make(spvgen_find_name, name.raw()); }
    /// The `OpEntryPoint` of this name. Its operand 1 is the function.
    Inst entry_point(Text name) const { return make(spvgen_find_entry_point, name.raw()); }

    Builder builder(spvgen_place place, Inst anchor) {
        return {context_.get(), get<spvgen_builder *>(spvgen_builder_new, place, anchor.raw())};
    }
    Builder before(Inst inst) { return builder(SPVGEN_BEFORE, inst); }
    Builder after(Inst inst) { return builder(SPVGEN_AFTER, inst); }
    /// A builder among the globals, whose operations give specialisation constants.
    Builder spec_builder() { return builder(SPVGEN_AMONG_GLOBALS, {}); }

    void replace(Inst old, Inst value) { run(spvgen_replace, old.raw(), value.raw()); }
    void replace_uses(Inst old, Inst value, const std::vector<Inst> &kept = {}) {
        run(spvgen_replace_uses, old.raw(), value.raw(), array<spvgen_insts>(raw_each(kept)));
    }
    void erase(Inst inst) { erase_all({inst}); }
    void erase_all(const std::vector<Inst> &erased) {
        run(spvgen_erase, array<spvgen_insts>(raw_each(erased)));
    }
    /// To an edit, a number is a literal and never a constant. Here it is as wide as the one it replaces.
    void set_operand(Inst inst, size_t index, Arg operand) {
        run(spvgen_set_operand, inst.raw(), index, operand.raw());
    }
    template <class... Operands>
    void splice_operands(Inst inst, size_t index, size_t count, const Operands &...operands) {
        with_args([&](spvgen_args args) { run(spvgen_splice_operands, inst.raw(), index, count, args); },
                  operands...);
    }
    void set_op(Inst inst, Word op) { run(spvgen_set_op, inst.raw(), op.raw()); }
    void set_type(Inst inst, Type type) { run(spvgen_set_type, inst.raw(), type.raw()); }
    void move(Inst inst, spvgen_place place, Inst anchor) {
        run(spvgen_move, inst.raw(), place, anchor.raw());
    }
    template <class... Operands>
    Inst insert(spvgen_place place, Inst anchor, Word op, Type type, const Operands &...operands) {
        return with_args(
            [&](spvgen_args args) {
                return make(spvgen_insert, place, anchor.raw(), op.raw(), type.raw(), args);
            },
            operands...);
    }

    void set_name(Inst inst, Text name, uint32_t member = SPVGEN_WHOLE) {
        run(spvgen_set_name, inst.raw(), member, name.raw());
    }
    template <class... Operands> void decorate(Inst inst, Word decoration, const Operands &...operands) {
        decorate_member(inst, SPVGEN_WHOLE, decoration, operands...);
    }
    template <class... Operands>
    void decorate_member(Inst type, uint32_t member, Word decoration, const Operands &...operands) {
        with_args([&](spvgen_args args) { run(spvgen_decorate, type.raw(), member, decoration.raw(), args); },
                  operands...);
    }
    void remove_decoration(Inst inst, Word decoration, uint32_t member = SPVGEN_WHOLE) {
        run(spvgen_remove_decoration, inst.raw(), member, decoration.raw());
    }
    void copy_decorations(Inst from, Inst to) { run(spvgen_copy_decorations, from.raw(), to.raw()); }

    /// Whether anything changed.
    bool structurize(Function function) { return get<bool>(spvgen_structurize, function.raw()); }
    bool structurize_all() { return structurize(Function()); }
    Block split_block(Inst first) { return Block(make(spvgen_split_block, first.raw())); }
    Block split_edge(Block from, Block to) { return Block(make(spvgen_split_edge, from.raw(), to.raw())); }
    void fold_branch(Block block, Block target) { run(spvgen_fold_branch, block.raw(), target.raw()); }
    Block guard(Inst first, Inst last, Inst condition, Inst fallback = {}) {
        return Block(make(spvgen_guard, first.raw(), last.raw(), condition.raw(), fallback.raw()));
    }
    void inline_call(Inst call) { run(spvgen_inline_call, call.raw()); }
    Function clone_function(Function function) {
        return Function(make(spvgen_clone_function, function.raw()));
    }

protected:
    Graph() = default;
    Graph(Graph &&) = default;
    Graph &operator=(Graph &&) = default;

    template <class Call, class... Arguments> void run(Call call, Arguments... arguments) const {
        context_->check(call(raw(), arguments...));
    }

    template <class T, class Call, class... Arguments> T get(Call call, Arguments... arguments) const {
        return context_->get<T>(call, raw(), arguments...);
    }

    template <class Call, class... Arguments> Inst make(Call call, Arguments... arguments) const {
        return view(get<spvgen_inst>(call, arguments...));
    }

    template <class T> Range<T> all(spvgen_module_listing listing) const {
        return {context_.get(), Owned<spvgen_insts>(get<spvgen_insts *>(spvgen_module_list, listing))};
    }

    /// Only a running pipeline shares it.
    std::shared_ptr<Context> context_ = std::make_shared<Context>();
};

} // namespace spvgen::detail
