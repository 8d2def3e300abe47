// The builder: operations that pick their opcode, variables, and control flow.

#pragma once

#include "instructions.hpp"

namespace spvgen {

/// A variable of one function that takes no memory: its reads become values and phis.
using Variable = spvgen_variable;

/// An `if`, loop or `switch` that has begun.
using Construct = spvgen_construct;

/// Adds instructions at one place, inferring their types and checking their operands. Its module
/// makes it, and must outlive it.
class Builder : public Instructions {
public:
    Builder(detail::Context *context, spvgen_builder *builder)
        : Instructions(context, builder, Type()), owned_(builder) {}

    spvgen_builder *raw() const { return owned_.get(); }

    void move_to(spvgen_place place, Inst anchor) const { run(spvgen_builder_move, place, anchor.raw()); }
    Block block() const { return Block(make(spvgen_builder_block)); }
    bool is_terminated() const { return context_->get<bool>(spvgen_builder_is_terminated, builder_); }
    Inst parameter(size_t index) const { return make(spvgen_builder_parameter, index); }
    /// What is built from now on comes from this place in the source.
    void line(Text file, uint32_t number, uint32_t column = 0) const {
        run(spvgen_builder_line, file.raw(), number, column);
    }
    void no_line() const { line("", 0); }
    /// Completes a function from `Module::begin_function`.
    void finish() const { run(spvgen_finish); }

    // These pick the opcode that suits the types, as `spvgen_operation` describes.

    Inst add(Arg x, Arg y) const { return operate(SPVGEN_ADD, x, y); }
    Inst sub(Arg x, Arg y) const { return operate(SPVGEN_SUB, x, y); }
    Inst mul(Arg x, Arg y) const { return operate(SPVGEN_MUL, x, y); }
    Inst div(Arg x, Arg y) const { return operate(SPVGEN_DIV, x, y); }
    Inst rem(Arg x, Arg y) const { return operate(SPVGEN_REM, x, y); }
    Inst modulo(Arg x, Arg y) const { return operate(SPVGEN_MODULO, x, y); }
    Inst negate(Arg x) const { return operate(SPVGEN_NEGATE, x); }
    Inst min_(Arg x, Arg y) const { return operate(SPVGEN_MIN, x, y); }
    Inst max_(Arg x, Arg y) const { return operate(SPVGEN_MAX, x, y); }
    Inst clamp(Arg x, Arg low, Arg high) const { return operate(SPVGEN_CLAMP, x, low, high); }
    Inst and_(Arg x, Arg y) const { return operate(SPVGEN_AND, x, y); }
    Inst or_(Arg x, Arg y) const { return operate(SPVGEN_OR, x, y); }
    Inst xor_(Arg x, Arg y) const { return operate(SPVGEN_XOR, x, y); }
    Inst invert(Arg x) const { return operate(SPVGEN_INVERT, x); }
    Inst shift_left(Arg x, Arg y) const { return operate(SPVGEN_SHIFT_LEFT, x, y); }
    Inst shift_right(Arg x, Arg y) const { return operate(SPVGEN_SHIFT_RIGHT, x, y); }
    Inst equal(Arg x, Arg y) const { return operate(SPVGEN_EQUAL, x, y); }
    Inst not_equal(Arg x, Arg y) const { return operate(SPVGEN_NOT_EQUAL, x, y); }
    Inst less_than(Arg x, Arg y) const { return operate(SPVGEN_LESS_THAN, x, y); }
    Inst less_than_equal(Arg x, Arg y) const { return operate(SPVGEN_LESS_THAN_EQUAL, x, y); }
    Inst greater_than(Arg x, Arg y) const { return operate(SPVGEN_GREATER_THAN, x, y); }
    Inst greater_than_equal(Arg x, Arg y) const { return operate(SPVGEN_GREATER_THAN_EQUAL, x, y); }
    Inst non_uniform(Arg index) const { return operate(SPVGEN_NON_UNIFORM, index); }
    Inst convert(Type type, Arg x) const { return make(spvgen_build_convert, type.raw(), x.raw()); }

    // Composites and memory.

    template <class... Parts> Inst vector(const Parts &...parts) const {
        return operate(SPVGEN_MAKE_VECTOR, parts...);
    }
    Inst splat(Arg scalar, uint32_t lanes) const { return make(spvgen_build_splat, scalar.raw(), lanes); }
    Inst swizzle(Inst source, std::initializer_list<uint32_t> indices) const {
        return make(spvgen_build_swizzle, source.raw(), spvgen_words{indices.begin(), indices.size()});
    }
    Inst copy_logical(Type type, Inst value) const {
        return make(spvgen_build_copy_logical, type.raw(), value.raw());
    }
    Inst builtin(Word which) const { return make(spvgen_build_builtin, which.raw()); }
    template <class... Initializer>
    Inst local(Text label_text, Type type, const Initializer &...initializer) const {
        const auto use = [&](spvgen_args args) {
            return make(spvgen_build_local, label_text.raw(), type.raw(), args);
        };
        return detail::with_args(use, initializer...);
    }
    template <class... Indices> Inst access(Inst base, const Indices &...indices) const {
        return access_chain(base, indices...);
    }
    template <class... Indices> Inst load_at(Inst base, const Indices &...indices) const {
        return operate(SPVGEN_LOAD_AT, base, indices...);
    }
    void store_at(Inst base, std::initializer_list<Arg> indices, Arg value) const {
        detail::with_args(
            [&](spvgen_args args) { run(spvgen_build_store_at, base.raw(), args, value.raw()); }, indices);
    }
    template <class... Arguments> Inst call(Function function, const Arguments &...arguments) const {
        return function_call(function, arguments...);
    }

    // Variables, which work with any control flow.

    Variable declare(Type type) const {
        return context_->get<Variable>(spvgen_variable_declare, builder_, type.raw());
    }
    void set(Variable target, Arg value) const { run(spvgen_variable_set, target, value.raw()); }
    Inst get(Variable source) const { return make(spvgen_variable_get, source); }

    // Structured control flow with lambdas. A loop's body may take the loop as its last parameter.

    template <class Body> void if_then(Arg condition, Body &&body) const {
        const Construct open = begin_if(condition);
        body();
        end(open);
    }

    /// If the arms return an `Inst`, this returns that of the arm which ran.
    template <class Then, class Else> auto if_else(Arg condition, Then &&then, Else &&otherwise) const {
        const Construct open = begin_if(condition);
        if constexpr (std::is_void_v<std::invoke_result_t<Then>>) {
            then();
            begin_else(open);
            otherwise();
            end(open);
        } else {
            const Inst first = then();
            const Block first_end = open_block();
            begin_else(open);
            const Inst second = otherwise();
            const Block second_end = open_block();
            end(open);
            if (!first_end && !second_end) return undef(first.type());
            if (!first_end || !second_end) return first_end ? first : second;
            return first == second ? first : phi(first, first_end, second, second_end);
        }
    }

    /// Runs `body` until it breaks.
    template <class Body> void repeat(Body &&body) const { loop_around(begin_loop(), body); }

    template <class Condition, class Body> void while_loop(Condition &&condition, Body &&body) const {
        const Construct loop = begin_loop();
        break_unless(loop, condition());
        loop_around(loop, body);
    }

    /// Runs `body` with each number from `start` up to, but without, `limit`.
    template <class Body> void for_range(Arg start, Arg limit, Body &&body) const {
        spvgen_inst counter{};
        const auto loop =
            context_->get<Construct>(spvgen_begin_for_range, builder_, start.raw(), limit.raw(), &counter);
        loop_around(loop, body, Inst(context_, counter));
    }

    /// `cases` gets the switch, and calls `case_` and `default_case`.
    template <class Cases> void switch_on(Inst selector, Cases &&cases) const {
        const Construct open = begin_switch(selector);
        cases(open);
        end(open);
    }

    template <class Body> void case_(Construct open, std::initializer_list<Arg> values, Body &&body) const {
        begin_case(open, values);
        body();
    }

    template <class Body> void default_case(Construct open, Body &&body) const {
        begin_default_case(open);
        body();
    }

    /// Leaves a loop or switch, from any depth.
    void break_(Construct open) const { run(spvgen_break, open); }
    void break_if(Construct loop, Arg condition) const { run(spvgen_break_if, loop, condition.raw()); }
    void break_unless(Construct loop, Arg condition) const {
        run(spvgen_break_unless, loop, condition.raw());
    }
    void continue_(Construct loop) const { run(spvgen_continue, loop); }
    void continue_if(Construct loop, Arg condition) const { run(spvgen_continue_if, loop, condition.raw()); }
    template <class... Parameters>
    void set_loop_control(Construct loop, Word control, const Parameters &...parameters) const {
        detail::with_args([&](spvgen_args args) { run(spvgen_set_loop_control, loop, control.raw(), args); },
                          parameters...);
    }

    // The same with calls, for a translator that meets `if` and `endif` one at a time.

    Construct begin_if(Arg condition) const {
        return context_->get<Construct>(spvgen_begin_if, builder_, condition.raw());
    }
    void begin_else(Construct open) const { run(spvgen_begin_else, open); }
    Construct begin_loop() const { return context_->get<Construct>(spvgen_begin_loop, builder_); }
    void begin_continuing(Construct loop) const { run(spvgen_begin_continuing, loop); }
    Construct begin_switch(Inst selector) const {
        return context_->get<Construct>(spvgen_begin_switch, builder_, selector.raw());
    }
    template <class... Values> void begin_case(Construct open, const Values &...values) const {
        detail::with_args([&](spvgen_args args) { run(spvgen_begin_case, open, args); }, values...);
    }
    void begin_default_case(Construct open) const { run(spvgen_begin_default_case, open); }
    void end(Construct open) const { run(spvgen_end, open); }
    void end_loop_while(Construct loop, Arg condition) const {
        run(spvgen_end_loop_while, loop, condition.raw());
    }

    // Plain blocks, and what is completed later.

    Block declare_block() const { return Block(make(spvgen_declare_block)); }
    /// Goes on in `target`, which is placed after the present block if it has no place yet.
    void label(Block target) const { run(spvgen_label, target.raw()); }
    /// Has the function structured when it is finished, so that its branches can go anywhere.
    void structurize_on_finish() const { run(spvgen_structurize_on_finish); }
    Inst deferred_phi(Type type) const { return make(spvgen_deferred_phi, type.raw()); }
    void add_incoming(Inst deferred, Arg value, Block from) const {
        run(spvgen_add_incoming, deferred.raw(), value.raw(), from.raw());
    }
    Inst declare_value(Type type) const { return make(spvgen_declare_value, type.raw()); }
    void define_value(Inst declared, Arg value) const {
        run(spvgen_define_value, declared.raw(), value.raw());
    }

private:
    template <class Call, class... Arguments> void run(Call function, Arguments... arguments) const {
        context_->check(function(builder_, arguments...));
    }

    template <class... Operands> Inst operate(spvgen_operation operation, const Operands &...operands) const {
        return detail::with_args(
            [&](spvgen_args args) { return make(spvgen_build_operation, operation, args); }, operands...);
    }

    Block open_block() const { return is_terminated() ? Block() : block(); }

    template <class Body, class... Counter>
    void loop_around(Construct loop, Body &body, Counter... counter) const {
        if constexpr (std::is_invocable_v<Body &, Counter..., Construct>) body(counter..., loop);
        else body(counter...);
        end(loop);
    }

    Owned<spvgen_builder> owned_;
};

} // namespace spvgen
