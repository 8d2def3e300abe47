// Instructions, and the questions that they answer.

#pragma once

#include "enums.hpp"
#include "result.hpp"
#include "scalars.hpp"

#include <array>
#include <functional>
#include <iterator>

namespace spvgen {

class Block;
class Function;
class Type;
template <class T> class Range;

/// A handle together with its module, which must outlive it. It may be empty, and then answers
/// every question with something empty, so questions chain.
class Inst {
public:
    Inst() = default;
    Inst(detail::Context *context, spvgen_inst handle) : context_(context), handle_(handle) {}

    spvgen_inst raw() const { return handle_; }
    explicit operator bool() const { return !spvgen_is_none(handle_); }
    friend bool operator==(const Inst &a, const Inst &b) { return spvgen_same(a.handle_, b.handle_); }
    friend bool operator!=(const Inst &a, const Inst &b) { return !(a == b); }

    /// False once it is erased.
    bool exists() const { return ask<bool>(spvgen_contains); }

    Op op() const { return static_cast<Op>(ask<uint32_t>(spvgen_inst_op)); }
    bool is(Word opcode) const { return *this && op() == static_cast<Op>(opcode.raw()); }
    /// Which `GLSL.std.450` instruction it is, if any. The arguments start at operand 2.
    std::optional<GlslOp> glsl_op() const {
        const uint32_t number = ask<uint32_t>(spvgen_inst_glsl_op);
        return number ? std::optional(static_cast<GlslOp>(number)) : std::nullopt;
    }
    uint32_t id() const { return ask<uint32_t>(spvgen_inst_id); }
    bool has_trait(spvgen_trait trait) const { return (ask<uint32_t>(spvgen_inst_traits) & trait) != 0; }

    Type type() const;
    Block block() const;
    Function function() const;
    Inst next() const { return related(SPVGEN_ITS_NEXT); }
    Inst previous() const { return related(SPVGEN_ITS_PREVIOUS); }

    /// Operands are counted after the result type and id.
    size_t operand_count() const { return ask<size_t>(spvgen_inst_operand_count); }
    /// The instruction that an operand names.
    Inst arg(size_t index) const { return {context_, ask<spvgen_arg>(spvgen_inst_operand, index).inst}; }
    /// The first operands, for `auto [x, y] = inst.args<2>()`.
    template <size_t N> std::array<Inst, N> args() const {
        std::array<Inst, N> all;
        for (size_t index = 0; index < N; ++index) all[index] = arg(index);
        return all;
    }
    /// Every instruction that the operands name.
    Range<Inst> args() const;
    std::optional<uint64_t> literal(size_t index) const {
        return number(ask<spvgen_arg>(spvgen_inst_operand, index));
    }
    std::string string(size_t index) const { return text(spvgen_inst_string, index); }
    Range<Inst> users() const;

    /// The value of a scalar constant, as `spvgen_inst_constant` gives it.
    spvgen_arg constant() const { return ask<spvgen_arg>(spvgen_inst_constant); }
    bool equals_int(int64_t value) const { return ask<bool>(spvgen_inst_equals_int, value); }
    bool equals_float(double value) const { return ask<bool>(spvgen_inst_equals_float, value); }

    std::string name(uint32_t member = SPVGEN_WHOLE) const { return text(spvgen_get_name, member); }
    bool has(Word decoration, uint32_t member = SPVGEN_WHOLE) const {
        return ask<spvgen_arg>(spvgen_get_decoration, member, decoration.raw()).kind != SPVGEN_ARG_NONE;
    }
    /// The number that a decoration such as `Binding` gives.
    std::optional<uint64_t> decoration_value(Word decoration, uint32_t member = SPVGEN_WHOLE) const {
        return number(ask<spvgen_arg>(spvgen_get_decoration, member, decoration.raw()));
    }
    Range<Inst> decorations() const;

    /// Null only for an empty or stale instruction.
    Owned<spvgen_source_location> location() const {
        return own<spvgen_source_location>(spvgen_inst_location);
    }
    std::string to_string() const { return text(spvgen_inst_print); }
    std::vector<uint32_t> to_words() const {
        const auto words = own<spvgen_words>(spvgen_inst_write);
        return words ? std::vector(words->data, words->data + words->count) : std::vector<uint32_t>();
    }

protected:
    template <class T, class Call, class... Arguments> T ask(Call call, Arguments... arguments) const {
        return *this ? context_->get<T>(call, context_->module.get(), handle_, arguments...) : T{};
    }

    template <class T, class Call, class... Arguments> Owned<T> own(Call call, Arguments... arguments) const {
        return Owned<T>(ask<T *>(call, arguments...));
    }

    template <class Call, class... Arguments> std::string text(Call call, Arguments... arguments) const {
        const auto found = own<spvgen_string>(call, arguments...);
        return found ? std::string(found->data, found->count) : std::string();
    }

    Inst related(spvgen_relation relation) const {
        return {context_, ask<spvgen_inst>(spvgen_inst_related, relation)};
    }

    template <class T> Range<T> list(spvgen_inst_listing listing) const {
        return {context_, own<spvgen_insts>(spvgen_inst_list, listing)};
    }

    static std::optional<uint64_t> number(spvgen_arg arg) {
        const bool is_number = arg.kind == SPVGEN_ARG_U32 || arg.kind == SPVGEN_ARG_U64;
        return is_number ? std::optional(arg.bits) : std::nullopt;
    }

    detail::Context *context_ = nullptr;
    spvgen_inst handle_{};
};

/// A snapshot of instructions. You can edit while you go through it: what is erased meanwhile is
/// skipped, and what is added is not visited.
template <class T> class Range {
public:
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = T;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = T;

        iterator(detail::Context *context, const spvgen_inst *at, const spvgen_inst *end)
            : context_(context), at_(at), end_(end) {
            skip_erased();
        }

        T operator*() const { return T(Inst(context_, *at_)); }
        iterator &operator++() { return ++at_, skip_erased(), *this; }
        iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
        bool operator==(const iterator &other) const { return at_ == other.at_; }
        bool operator!=(const iterator &other) const { return at_ != other.at_; }

    private:
        void skip_erased() {
            while (at_ != end_ && !Inst(context_, *at_).exists()) ++at_;
        }

        detail::Context *context_;
        const spvgen_inst *at_, *end_;
    };

    Range(detail::Context *context, Owned<spvgen_insts> insts)
        : context_(context), insts_(std::move(insts)) {}

    iterator begin() const { return {context_, span().begin(), span().end()}; }
    iterator end() const { return {context_, span().end(), span().end()}; }
    /// How many there were when the snapshot was taken.
    size_t size() const { return span().count; }
    /// Empty past the last.
    T operator[](size_t index) const { return index < size() ? T(Inst(context_, insts_->data[index])) : T(); }

private:
    Span<spvgen_inst> span() const { return insts_ ? each(*insts_) : Span<spvgen_inst>{}; }

    detail::Context *context_;
    Owned<spvgen_insts> insts_;
};

/// An instruction that declares a type. Whether it does is checked when it is used as one.
class Type : public Inst {
public:
    Type() = default;
    explicit Type(Inst inst) : Inst(inst) {}

    spvgen_type_info describe() const { return ask<spvgen_type_info>(spvgen_type_describe); }
    /// A vector's component, and any other type itself.
    Type scalar() const { return Type(related(SPVGEN_ITS_SCALAR)); }
    Type pointee() const { return Type(related(SPVGEN_ITS_POINTEE)); }
    Type member(uint32_t index) const {
        return Type({context_, ask<spvgen_inst>(spvgen_type_member, index)});
    }
    /// Its bytes, by its offsets and strides.
    uint64_t size() const { return ask<uint64_t>(spvgen_type_size); }
};

/// A basic block, which is its `OpLabel`.
class Block : public Inst {
public:
    Block() = default;
    explicit Block(Inst inst) : Inst(inst) {}

    Range<Inst> insts() const { return list<Inst>(SPVGEN_EACH_INST); }
    Range<Block> successors() const { return list<Block>(SPVGEN_EACH_SUCCESSOR); }
    Range<Block> predecessors() const { return list<Block>(SPVGEN_EACH_PREDECESSOR); }
    Inst terminator() const { return related(SPVGEN_ITS_TERMINATOR); }
    Block merge_block() const { return Block(related(SPVGEN_ITS_MERGE_BLOCK)); }
    Block continue_target() const { return Block(related(SPVGEN_ITS_CONTINUE_TARGET)); }
    Block dominator() const { return Block(related(SPVGEN_ITS_DOMINATOR)); }
    /// The header of the innermost loop that holds it.
    Block loop_header() const { return Block(related(SPVGEN_ITS_LOOP_HEADER)); }
    bool dominates(Block later) const { return ask<bool>(spvgen_dominates, later.raw()); }
};

/// A function, which is its `OpFunction`.
class Function : public Inst {
public:
    Function() = default;
    explicit Function(Inst inst) : Inst(inst) {}

    Range<Inst> insts() const { return list<Inst>(SPVGEN_EACH_INST); }
    Range<Inst> parameters() const { return list<Inst>(SPVGEN_EACH_PARAMETER); }
    Range<Block> blocks() const { return list<Block>(SPVGEN_EACH_BLOCK); }
    /// The reachable blocks, each after its dominator.
    Range<Block> blocks_by_dominance() const { return list<Block>(SPVGEN_EACH_BLOCK_BY_DOMINANCE); }
    Range<Inst> calls() const { return list<Inst>(SPVGEN_EACH_CALL); }
    Block entry_block() const { return Block(related(SPVGEN_ITS_ENTRY_BLOCK)); }
};

inline Type Inst::type() const { return Type(related(SPVGEN_ITS_TYPE)); }
inline Block Inst::block() const { return Block(related(SPVGEN_ITS_BLOCK)); }
inline Function Inst::function() const { return Function(related(SPVGEN_ITS_FUNCTION)); }
inline Range<Inst> Inst::args() const { return list<Inst>(SPVGEN_EACH_ARG); }
inline Range<Inst> Inst::users() const { return list<Inst>(SPVGEN_EACH_USER); }
inline Range<Inst> Inst::decorations() const { return list<Inst>(SPVGEN_EACH_DECORATION); }

} // namespace spvgen

template <> struct std::hash<spvgen::Inst> {
    size_t operator()(const spvgen::Inst &inst) const noexcept {
        // Most handles of a module share their low half, and an integer's hash may be the integer.
        return hash<uint64_t>()(inst.raw().bits ^ inst.raw().bits >> 32);
    }
};
template <> struct std::hash<spvgen::Type> : std::hash<spvgen::Inst> {};
template <> struct std::hash<spvgen::Block> : std::hash<spvgen::Inst> {};
template <> struct std::hash<spvgen::Function> : std::hash<spvgen::Inst> {};
