use crate::{SHADER, module, named, reread};
use spvgen::ir::BlockPlace;
use spvgen::spv::*;
use spvgen::{ErrorKind, Module, Operand, Place, operands};

#[test]
fn erase_refuses_real_uses_and_tidies_the_rest() {
    let mut module = module(SHADER);
    let [input, x, two] = ["input", "x", "two"].map(|name| named(&module, name));
    let before = module.to_words().unwrap();
    assert!(module.erase(input).unwrap_err().to_string().contains("still used by"));
    assert_eq!(module.to_words().unwrap(), before);
    module.replace(x, two).unwrap();
    module.erase(input).unwrap();
    let module = reread(&module);
    assert_eq!(module.entry_point("main").unwrap().interface().count(), 1);
    assert!(module.by_name("input").is_none());
    assert_eq!(module.section(Section::Annotations).count(), 2);
}

#[test]
fn replace_carries_precision_to_a_fresh_value_only() {
    let mut module = module(SHADER);
    let [half, x, two] = ["half", "x", "two"].map(|name| named(&module, name));
    let float = module.float_type(32).unwrap();
    let product =
        module.insert(Place::Before(half), Op::FMul, Some(float), operands![x, two]).unwrap();
    let mut other = module.clone();
    module.replace(half, product).unwrap();
    assert!(module.view(product).has(Decoration::RelaxedPrecision));
    other.replace(half, x).unwrap();
    assert!(!other.view(x).has(Decoration::RelaxedPrecision));

    assert!(module.replace_uses(x, product).unwrap_err().to_string().contains("its own operand"));
    module.replace_uses_except(x, product, &[product]).unwrap();
    assert_eq!(module.view(x).users().count(), 1);
}

#[test]
fn stale_and_foreign_handles_are_refused() {
    let (mut module, twin) = (module(SHADER), module(SHADER));
    let [vec4, x] = ["vec4", "x"].map(|name| named(&module, name));
    let foreign = named(&twin, "x");
    assert_eq!(foreign.index(), x.index());
    module.erase(vec4).unwrap();
    module.bool_type().unwrap();
    for bad in [vec4, foreign] {
        assert!(module.get(bad).is_none());
        assert_eq!(module.erase(bad).unwrap_err().kind(), ErrorKind::Handle);
        assert_eq!(module.set_operand(x, 0, bad).unwrap_err().kind(), ErrorKind::Handle);
        assert!(std::panic::catch_unwind(|| module.view(bad).op()).is_err());
    }
    assert!(module.clone().contains(x));
}

#[test]
fn a_cleared_module_works_like_a_new_one() {
    let fill = |module: &mut Module| {
        let float = module.float_type(32).unwrap();
        module.vector_type(float, 2).unwrap();
        module.set_name(float, "real").unwrap();
        module.to_words().unwrap()
    };
    let mut used = module(SHADER);
    let old = named(&used, "float");
    used.clear();
    assert_eq!(fill(&mut used), fill(&mut Module::new(used.target().clone())));
    assert!(!used.contains(old));
    used.assert_consistent();
    assert!(used.reload(&[1, 2, 3]).is_err());
    assert_eq!(reread(&used).insts().count(), 0);
}

#[test]
fn writing_waits_for_everything_declared() {
    let mut module = module(SHADER);
    let undefined = |module: &Module| module.to_words().unwrap_err().kind() == ErrorKind::Undefined;
    let float = module.float_type(32).unwrap();
    let signature = module.function_type(float, &[]).unwrap();
    let function = module.add_function(signature, FunctionControl::None).unwrap();
    assert!(undefined(&module));
    let entry = module.add_block(BlockPlace::EndOf(function)).unwrap();
    assert!(undefined(&module));
    let (exit, value) = (module.declare_block().unwrap(), module.declare_value(float).unwrap());
    module.insert(Place::EndOf(entry), Op::Branch, None, operands![exit]).unwrap();
    module.insert(Place::EndOf(exit), Op::ReturnValue, None, operands![value]).unwrap();
    module.move_block(exit, BlockPlace::After(entry)).unwrap();
    assert!(module.to_words().unwrap_err().to_string().contains("OpReturnValue"));
    module.define(value, Place::Section(Section::Globals), Op::Constant, operands![1f32]).unwrap();
    assert_eq!(reread(&module).functions().last().unwrap().blocks().count(), 2);
}

#[test]
fn globals_are_written_before_their_uses() {
    let mut module = module(SHADER);
    let double = module.float_type(64).unwrap();
    module.set_operand(named(&module, "vec4"), 0, double).unwrap();
    let node = module.declare_type().unwrap();
    let next = module.pointer_type(StorageClass::PhysicalStorageBuffer, node).unwrap();
    module
        .define(node, Place::Section(Section::Globals), Op::TypeStruct, operands![next, double])
        .unwrap();
    let ops: Vec<Op> = reread(&module).section(Section::Globals).map(|view| view.op()).collect();
    assert_eq!(ops[..4], [Op::TypeVoid, Op::TypeFloat, Op::TypeFloat, Op::TypeVector]);
    assert_eq!(ops[ops.len() - 3..], [Op::TypeForwardPointer, Op::TypeStruct, Op::TypePointer]);
}

#[test]
fn imports_are_written_before_definitions() {
    let mut module = module(SHADER);
    let signature = module.view(named(&module, "unary")).as_type().unwrap().handle();
    let import = module.add_function(signature, FunctionControl::None).unwrap();
    module
        .decorate(import, Decoration::LinkageAttributes, operands!["f", LinkageType::Import])
        .unwrap();
    assert!(reread(&module).functions().next().unwrap().entry_block().is_none());
}

#[test]
fn removing_a_function_names_its_callers_or_redirects_them() {
    let mut module = module(SHADER);
    let square = module.by_name("square").unwrap().as_function().unwrap();
    let (square, signature) = (square.handle(), square.function_type().unwrap().handle());
    assert!(module.remove_function(square, None).unwrap_err().to_string().contains("[\"main\"]"));
    let other = module.add_function(signature, FunctionControl::None).unwrap();
    module.remove_function(square, Some(other)).unwrap();
    assert_eq!(module.view(other).calls().count(), 1);
    module.remove_entry_point(module.entry_point("main").unwrap().inst()).unwrap();
    assert_eq!(module.section(Section::ExecutionModes).count(), 0);
    module.assert_consistent();
}

#[test]
fn operands_can_be_spliced_up_to_the_word_limit() {
    let mut module = module(SHADER);
    let float = module.float_type(32).unwrap();
    let record = module.add_global(Op::TypeStruct, None, &[]).unwrap();
    for _ in 0..65_533 {
        module.push_operands(record, operands![float]).unwrap();
    }
    assert_eq!(
        module.push_operands(record, operands![float]).unwrap_err().kind(),
        ErrorKind::Limit
    );
    module.splice_operands(record, 1..65_533, operands![named(&module, "vec4")]).unwrap();
    module.remove_operand(record, 0).unwrap();
    assert!(module.view(record).operands().eq([Operand::Id(named(&module, "vec4"))]));
    assert!(module.remove_operand(record, 1).is_err());
    assert!(module.set_name(record, "a\0b").is_err());
    reread(&module);
}

#[test]
fn instructions_stay_where_the_layout_allows() {
    let mut module = module(SHADER);
    let [x, two, half] = ["x", "two", "half"].map(|name| named(&module, name));
    assert!(module.move_to(two, Place::Before(x)).is_err());
    assert!(module.move_to(x, Place::Section(Section::Globals)).is_err());
    assert!(module.set_op(x, Op::Label).is_err());
    assert!(module.set_op(x, Op::Store).is_err());
    let words = module.view(half).to_words();
    let twin = module.insert_words(Place::After(half), &words).unwrap();
    assert_eq!(module.view(twin).args_of(Op::FDiv), Some([x, two]));
}

#[test]
fn a_number_is_refused_where_it_would_be_a_wrong_word() {
    let mut module = module(SHADER);
    let [half, x, input] = ["half", "x", "input"].map(|name| named(&module, name));
    let float = module.float_type(32).unwrap();
    let before = module.to_words().unwrap();
    let refusals = [
        module.set_operand(half, 1, 7),
        module.set_operand(half, 1, 2.0),
        module.redefine(half, Op::FMul, Some(float), operands![x, 2]),
        module.insert(Place::Before(half), Op::FAdd, Some(float), operands![1.0f32, x]).map(drop),
        module.intern(Op::Constant, Some(float), operands![1.5f64], &[]).map(drop),
        module.decorate(input, Decoration::Location, &[]),
        module.decorate(input, Decoration::Flat, operands![1]),
    ];
    let messages = refusals.map(|refusal| refusal.unwrap_err().to_string());
    assert!(messages[..4].iter().all(|message| message.contains("not a number")), "{messages:?}");
    assert_eq!(module.to_words().unwrap(), before);
}

#[test]
fn word_offsets_outlast_growth_and_compaction() {
    let mut module = module(SHADER);
    let offsets = |module: &Module| Vec::from_iter(module.insts().map(|inst| inst.word_offset()));
    let (before, x, half) = (offsets(&module), named(&module, "x"), named(&module, "half"));
    module.set_name(x, "a name that does not fit where the old one was").unwrap();
    assert_eq!(offsets(&module), before);
    module.compact();
    assert_eq!(offsets(&module), before);

    module.replace(half, x).unwrap();
    for _ in 0..3 {
        let copy = module.copy(x, Place::After(x), |same| same).unwrap();
        assert_eq!(module.view(copy).word_offset(), None);
    }
}

#[test]
fn a_function_stands_for_its_only_entry_point() {
    let mut module = module(SHADER);
    let main = module.entry_point("main").unwrap().function().handle();
    module.rename_entry_point(main, "shade").unwrap();
    module.add_entry_point(ExecutionModel::Vertex, main, "other", &[]).unwrap();
    assert!(module.entry_point("shade").is_some());
    assert!(module.remove_entry_point(main).unwrap_err().to_string().contains("several"));
}

/// Found by fuzzing: erasing tidied the operands that the grammar expects, and left the others.
#[test]
fn erase_leaves_no_dangling_id_among_misplaced_operands() {
    let mut module = crate::case("decoration_groups");
    let group = module.insts().find(|view| view.op() == Op::GroupMemberDecorate).unwrap().inst();
    let stray = module.constant(77u32);
    module.splice_operands(group, 2..3, operands![stray]).unwrap();
    module.erase(stray).unwrap();
    assert!(module.get(group).is_none());
    module.assert_consistent();

    // A wide literal moves another operand to the word of the function that is described.
    let mut module = crate::case("kernel_debug_scopes");
    let is_function = |view: &spvgen::ir::View| view.debug_op() == Some(DebugOp::DebugFunction);
    let function = module.insts().find(is_function).unwrap().inst();
    let stray = module.constant(77u32);
    module.splice_operands(function, 9..11, operands![7u64, stray]).unwrap();
    assert!(module.erase(stray).unwrap_err().to_string().contains("still used by"));
    module.assert_consistent();
}

#[test]
fn erase_keeps_the_literals_that_an_edit_left_in_a_group_list() {
    for stray in [Operand::from("text"), Operand::from("a"), Operand::Opaque(1)] {
        for index in 1..=4 {
            let mut module = module(include_str!("../cases/decoration_groups.spvasm"));
            let list = module.insts().find(|inst| inst.op() == Op::GroupDecorate).unwrap();
            let (list, idle) = (list.inst(), list.arg(2).unwrap().inst());
            module.insert_operand(list, index, stray.clone()).unwrap();
            let others = module.view(list).operands().filter(|own| own.id() != Some(idle));
            let others: Vec<Operand> = others.collect();
            module.erase(idle).unwrap();
            module.assert_consistent();
            let left: Vec<Operand> = module.view(list).operands().collect();
            assert!(left.len() == others.len() && others.iter().all(|own| left.contains(own)));
        }
    }
}
