// Ranges, questions and edits.

#include "check.hpp"

#include <algorithm>
#include <unordered_set>

using namespace spvgen;

static void questions_chain() {
    Module first = sample();
    const Inst doubled = first.by_name("doubled");
    const Module module = std::move(first);
    const auto [x, two] = doubled.args<2>();
    CHECK(x == doubled.function().parameters()[0] && two.equals_int(2) && two.literal(0) == 2u);
    CHECK(doubled.operand_count() == 2 && doubled.args().size() == 2 && !doubled.arg(2) &&
          !doubled.literal(0));
    CHECK(doubled.users()[0] == doubled.block().terminator() && doubled.next().previous() == doubled);
    CHECK(module.by_id(doubled.id()) == doubled && doubled.has_trait(SPVGEN_IS_PURE) &&
          !doubled.has_trait(SPVGEN_IS_GLOBAL));
    CHECK(doubled.location()->line == 12 && doubled.to_words().size() == 5 &&
          doubled.to_string().find("OpIMul") != std::string::npos);
    CHECK(module.global_variables()[0].decorations().size() == 2 &&
          module.entry_points()[0].string(2) == "main");

    const Function main(module.entry_point("main").arg(1));
    const Block body = doubled.function().calls()[0].block(), header = body.loop_header();
    CHECK(header.dominator() == main.entry_block() && header.dominates(body) && !body.dominates(header));
    CHECK(header.predecessors().size() == 2 && header.continue_target().successors()[0] == header);
    CHECK(header.merge_block().insts()[0].is(Op::Return) &&
          main.blocks_by_dominance().size() == main.blocks().size());

    const Range<Type> types = module.types();
    CHECK(std::unordered_set<Type>(types.begin(), types.end()).size() == types.size());
    CHECK(std::count_if(types.begin(), types.end(), [](Type type) { return type.is(Op::TypeFunction); }) ==
          2);
    CHECK(module.status());
}

static void a_range_skips_what_is_erased() {
    Module module = sample();
    int stores = 0, calls = 0;
    for (Inst inst : module.insts()) {
        stores += inst.is(Op::Store);
        if (!inst.is(Op::FunctionCall)) continue;
        ++calls;
        module.erase_all({inst, inst.users()[0]});
        CHECK(!inst.exists());
    }
    CHECK(calls == 1 && stores == 0 && is_valid(module));
}

static void edits_take_instructions_and_literals() {
    Module module = sample();
    const Inst doubled = module.by_name("doubled"), x = doubled.arg(0), data = module.by_name("data");
    module.decorate(data, Decoration::Binding, 9);
    module.decorate(doubled, Decoration::RelaxedPrecision);
    module.set_op(doubled, Op::ISub);
    module.splice_operands(doubled, 0, 2, std::array{module.constant(3u), x});
    module.set_operand(doubled, 0, module.constant(4u));
    const Inst copy = module.insert(SPVGEN_AFTER, doubled, Op::CopyObject, doubled.type(), doubled);
    module.replace_uses(doubled, copy, {copy});
    module.copy_decorations(doubled, copy);
    module.remove_decoration(doubled, Decoration::RelaxedPrecision);
    CHECK(data.decoration_value(Decoration::Binding) == 9u && copy.has(Decoration::RelaxedPrecision) &&
          !doubled.has(Decoration::RelaxedPrecision));
    CHECK(doubled.is(Op::ISub) && doubled.arg(0).equals_int(4) && doubled.arg(1) == x &&
          doubled.users().size() == 1);

    const Inst is_small = module.before(doubled).less_than(x, 4);
    const Block guarded = module.guard(doubled, doubled, is_small), rest = module.split_block(copy);
    CHECK(guarded == doubled.block() && rest == copy.block());
    module.inline_call(doubled.function().calls()[0]);
    CHECK(is_valid(module) && mentions(module, "OpISub") == 2 && !module.structurize_all());

    module.erase(x.type());
    CHECK(fails(module.verify(), SPVGEN_ERROR_EDIT, "") && x.type());
    module.clear_error();
    CHECK(module.verify());
}

static void a_number_that_was_read_can_be_written_back() {
    Module module = sample();
    const Inst data = module.by_name("data"), narrow = module.spec_constant(0, 7);
    const Inst wide = module.spec_constant(1, int64_t{7}), real = module.spec_constant(2, 0.5f);
    const Function main(module.entry_point("main").arg(1));
    module.decorate(data, Decoration::Binding, *data.decoration_value(Decoration::Binding) + 1);
    module.set_execution_mode(main, ExecutionMode::LocalSize, size_t{8}, int64_t{4}, 1);
    module.set_operand(narrow, 0, *narrow.literal(0) + 1);
    CHECK(data.decoration_value(Decoration::Binding) == 6u && mentions(module, "LocalSize 8 4 1\n") == 1);
    CHECK(narrow.literal(0) == 8u);
    module.set_operand(narrow, 0, int64_t{-2});
    module.set_operand(wide, 0, -3);
    module.set_operand(real, 0, 1.5f);
    CHECK(narrow.literal(0) == uint32_t(-2) && wide.literal(0) == uint64_t(-3) && is_valid(module));

    const auto was_refused = [&] {
        const Result<> status = module.status();
        module.clear_error();
        return fails(status, SPVGEN_ERROR_TYPE, " bits") && module.verify();
    };
    module.set_operand(narrow, 0, uint64_t{1} << 32);
    CHECK(was_refused());
    module.set_operand(narrow, 0, int64_t{INT32_MIN} - 1);
    CHECK(was_refused());
    module.set_operand(real, 0, 2.5);
    CHECK(was_refused());
    module.set_operand(wide, 0, 2.5f);
    CHECK(was_refused());
    module.set_execution_mode(main, ExecutionMode::LocalSize, uint64_t{1} << 32, 1);
    CHECK(was_refused());
}

// Many tables take only the low bits of a hash.
static void hashes_differ_in_their_low_bits() {
    const Module module = sample();
    std::unordered_set<size_t> buckets;
    for (Inst inst : module.insts()) buckets.insert(std::hash<Inst>()(inst) % 1024);
    CHECK(2 * buckets.size() > module.insts().size());
}

void test_editing() {
    questions_chain();
    a_range_skips_what_is_erased();
    edits_take_instructions_and_literals();
    a_number_that_was_read_can_be_written_back();
    hashes_differ_in_their_low_bits();
}
