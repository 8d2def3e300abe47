//! The edits in shapes that compilers seldom make, and what they refuse.

use crate::{block, inst, sketch};
use spvgen::build::{Mat3, Vec3};
use spvgen::spv::{Decoration, MemorySemantics, Scope};
use spvgen::{Binding, Module, Op, Place, Result, Type};
use testkit::vulkan::{Descriptor, Job};
use testkit::{self, Outcome};

/// A one-block loop, a loop that leaves from its header and breaks without a merge instruction,
/// cases that fall through, and a conditional back edge.
const MAZE: &str = "OpBranch %tight
    %tight = OpLabel; %i = OpPhi %u32 %c0 %entry %i1 %tight; %i1 = OpIAdd %u32 %i %c1
    %again = OpULessThan %bool %i1 %c3; OpLoopMerge %head %tight None; OpBranchConditional %again %tight %head
    %head = OpLabel; %j = OpPhi %u32 %c0 %tight %j1 %latch; %more = OpULessThan %bool %j %c16
    OpLoopMerge %done %latch None; OpBranchConditional %more %test %done
    %test = OpLabel; %stop = OpIEqual %bool %j %c16; OpBranchConditional %stop %done %choose
    %choose = OpLabel; OpSelectionMerge %joined None; OpSwitch %j %joined 0 %zero 1 %other 2 %other
    %zero = OpLabel; OpBranch %other
    %other = OpLabel; %from = OpPhi %u32 %c1 %zero %c2 %choose; OpBranch %joined
    %joined = OpLabel; OpBranch %latch
    %latch = OpLabel; %j1 = OpIAdd %u32 %j %c1; %on = OpULessThan %bool %j1 %c4
    OpBranchConditional %on %head %done
    %done = OpLabel; %last = OpPhi %u32 %c0 %head %c1 %test %j1 %latch";

#[test]
#[ignore = "needs the reference tools"]
fn a_split_edge_runs_as_often_as_it_is_taken() -> Outcome {
    let edges = [
        ("entry", "tight", 1),
        ("tight", "tight", 2),
        ("tight", "head", 1),
        ("head", "test", 4),
        ("head", "done", 0),
        ("test", "done", 0),
        ("test", "choose", 4),
        ("choose", "joined", 1),
        ("choose", "zero", 1),
        ("choose", "other", 2),
        ("zero", "other", 1),
        ("other", "joined", 3),
        ("joined", "latch", 4),
        ("latch", "head", 3),
        ("latch", "done", 1),
    ];
    for (from, to, expected) in edges {
        let mut module = sketch(MAZE);
        let uint = module.type_of::<u32>();
        let counter = module.storage_buffer("counter", uint, Binding::new(0, 0))?;
        let middle = module.split_edge(block(&module, from), block(&module, to))?;
        let b = module.builder(Place::BodyOf(middle));
        b.atomic_i_add(b.access(counter, [0])?, Scope::Device, MemorySemantics::None, 1)?;
        module.finalize()?;
        let words = module.to_words()?;
        testkit::validate(&words, "vulkan1.2")
            .map_err(|fault| format!("{from} to {to}: {fault}"))?;
        let output =
            Job::new().bind(0, 0, Descriptor::storage(&[0u32])).dispatch(&words, [1; 3])?;
        assert_eq!(output.binding::<u32>(0, 0), [expected], "{from} to {to}");
    }
    Ok(())
}

#[test]
#[ignore = "needs the reference tools"]
fn every_redirection_in_a_maze_is_valid_or_refused() -> Outcome {
    let (maze, mut made) = (sketch(MAZE), 0);
    let blocks: Vec<_> = maze.functions().flat_map(|function| function.blocks()).collect();
    for (from, old) in blocks.iter().flat_map(|from| from.successors().map(move |to| (from, to))) {
        for new in blocks.iter().filter(|new| **new != old) {
            let (mut module, values) = (maze.clone(), vec![inst(&maze, "c1"); new.phis().count()]);
            if module.redirect_edge(from.handle(), old.handle(), new.handle(), &values).is_ok() {
                testkit::validate(&module.to_words()?, "vulkan1.2")
                    .map_err(|e| format!("{e}\n{module}"))?;
                made += 1;
            } else {
                assert!(module.to_words()? == maze.to_words()?);
            }
        }
    }
    assert!(made >= 10, "only {made} were made");
    Ok(())
}

#[track_caller]
fn refuses<T: std::fmt::Debug>(
    module: &Module,
    cause: &str,
    edit: impl FnOnce(&mut Module) -> Result<T>,
) {
    let mut edited = module.clone();
    let error = edit(&mut edited).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
    assert_eq!(edited.to_string(), module.to_string());
}

#[test]
fn redirecting_keeps_structure_and_dominance() {
    let module = sketch(&format!("{MAZE}; %late = OpIAdd %u32 %i1 %c1"));
    let redirect = |cause, [from, old, new]: [&str; 3], values: &[&str]| {
        let values: Vec<_> = values.iter().map(|name| inst(&module, name)).collect();
        let [from, old, new] = [from, old, new].map(|name| block(&module, name));
        refuses(&module, cause, |m| m.redirect_edge(from, old, new, &values));
    };
    redirect("break the structure", ["entry", "tight", "zero"], &[]);
    redirect("break the structure", ["zero", "other", "head"], &["c0"]);
    redirect("it has 1 phis", ["zero", "other", "done"], &[]);
    redirect("not of the type", ["zero", "other", "done"], &["more"]);

    let mut module = module;
    let [zero, other, done] = ["zero", "other", "done"].map(|name| block(&module, name));
    module.redirect_edge(zero, other, done, &[inst(&module, "j")]).unwrap();
    let entries = |name| module.by_name(name).unwrap().incoming().count();
    assert_eq!((entries("from"), entries("last")), (1, 4));
    module.verify().unwrap();
}

#[test]
#[ignore = "needs the reference tools"]
fn redirecting_repairs_the_uses_that_it_leads_round() -> Outcome {
    let redirected = |text: &str, [from, old, new]: [&str; 3], values: &[&str]| {
        let mut module = sketch(text);
        let values: Vec<_> = values.iter().map(|name| inst(&module, name)).collect();
        let [from, old, new] = [from, old, new].map(|name| block(&module, name));
        module.redirect_edge(from, old, new, &values)?;
        testkit::validate(&module.to_words()?, "vulkan1.2")?;
        Outcome::Ok(module)
    };
    let operand = |module: &Module, name: &str| module.by_name(name).unwrap().arg(0).unwrap().op();
    let maze = format!("{MAZE}; %late = OpIAdd %u32 %i1 %c1");
    assert_eq!(
        operand(&redirected(&maze, ["entry", "tight", "head"], &["c0"])?, "late"),
        Op::Undef
    );
    redirected(&maze, ["zero", "other", "done"], &["j1"])?;

    let early_break =
        "%pv = OpTypePointer Function %u32; %v = OpVariable %pv Function; OpBranch %head
        %head = OpLabel; %c = OpIEqual %bool %c1 %c2; OpLoopMerge %done %latch None; OpBranch %test
        %test = OpLabel; OpSelectionMerge %body None; OpBranchConditional %c %arm %body
        %arm = OpLabel; OpBranch %body
        %body = OpLabel; %x = OpIAdd %u32 %c1 %c2; %p = OpAccessChain %pv %v
        OpBranchConditional %c %done %latch
        %latch = OpLabel; OpBranch %head
        %done = OpLabel; %late = OpIAdd %u32 %x %c1; OpStore %p %late";
    assert_eq!(operand(&redirected(early_break, ["arm", "body", "done"], &[])?, "late"), Op::Phi);

    let same = redirected(MAZE, ["zero", "other", "other"], &["c3"])?;
    assert_eq!(same.by_name("from").unwrap().arg(0).unwrap().constant_bits(), Some(3));

    // The switch already reaches `other`, with another value.
    let joined = redirected(MAZE, ["choose", "zero", "other"], &["c3"])?;
    let entries = joined.by_name("from").unwrap().arg(0).unwrap().incoming();
    assert!(entries.map(|(value, _)| value.constant_bits()).eq([Some(3), Some(2)]));
    Ok(())
}

#[test]
fn a_guard_gives_later_uses_the_fallback() {
    let mut module = sketch(MAZE);
    let [sum, early, late, fallback] = ["j1", "more", "on", "c3"].map(|name| inst(&module, name));
    refuses(&module, "not computed before", |m| m.guard(sum, sum, late, None));
    refuses(&module, "not computed before", |m| m.guard(inst(m, "i1"), inst(m, "i1"), early, None));
    refuses(&module, "not a boolean", |m| m.guard(sum, sum, fallback, None));
    refuses(&module, "cannot stand in", |m| m.guard(sum, sum, early, Some(early)));
    module.guard(sum, sum, early, Some(fallback)).unwrap();
    let phi = module.view(late).arg(0).unwrap();
    assert!(phi.incoming().map(|(value, _)| value.inst()).eq([sum, fallback]));
    module.verify().unwrap();
}

#[test]
fn repaired_uses_see_the_latest_definition() {
    let mut module = sketch(
        "%old = OpIAdd %u32 %c1 %c1; OpSelectionMerge %join None; OpBranchConditional %true %arm %join
        %arm = OpLabel; %new = OpIAdd %u32 %old %c1; %near = OpNot %u32 %old; OpBranch %join
        %join = OpLabel; %far = OpNot %u32 %old",
    );
    let [old, new] = ["old", "new"].map(|name| inst(&module, name));
    module.repair_ssa(old, &[new]).unwrap();
    let seen = |name| module.by_name(name).unwrap().arg(0).unwrap();
    assert_eq!([seen("new").inst(), seen("near").inst()], [old, new]);
    assert!(seen("far").incoming().map(|(value, _)| value.inst()).eq([old, new]));
}

fn named_type(module: &Module, name: &str) -> Type {
    module.by_name(name).unwrap().as_type().unwrap().handle()
}

#[test]
fn members_are_placed_by_the_rule_of_their_buffer() -> Result<()> {
    let mut module = Module::default();
    let types = [
        module.type_of::<f32>(),
        module.type_of::<[f32; 2]>(),
        module.type_of::<Vec3>(),
        module.type_of::<Mat3>(),
    ];
    let [float, pair, vector, matrix] = types;
    let floats = module.type_of::<[f32]>();
    let [uniform, storage] = [
        module.uniform_buffer("u", float, Binding::new(0, 0))?,
        module.push_constants("p", vector)?,
    ]
    .map(|variable| module.view(variable).ty().unwrap().pointee().unwrap().handle());
    for (ty, expected) in [(uniform, [16, 48, 60, 64]), (storage, [12, 32, 44, 48])] {
        for (member, expected) in [pair, vector, float, matrix].into_iter().zip(expected) {
            let index = module.add_member(ty, "new", member, None)?;
            let offset = module.view(ty).member_decoration(index, Decoration::Offset);
            assert_eq!(offset.unwrap().value(), Some(expected));
        }
        assert_eq!(module.view(ty).member_name(4).as_deref(), Some("new"));
        assert_eq!(
            module.view(ty).member_decoration(4, Decoration::MatrixStride).unwrap().value(),
            Some(16)
        );
    }
    refuses(&module, "overlap member 1", |m| m.add_member(uniform, "", float, Some(20)));
    refuses(&module, "not a multiple of 16", |m| m.add_member(uniform, "", vector, Some(4)));
    refuses(&module, "runtime array", |m| m.add_member(uniform, "", floats, None));
    refuses(&module, "contain itself", |m| m.add_member(uniform, "", uniform, None));
    assert_eq!(module.add_member(uniform, "gap", float, Some(4))?, 5);
    Ok(())
}

#[test]
fn whole_values_gain_a_null_member_or_stop_the_edit() -> Result<()> {
    let mut module = sketch(
        "%Plain = OpTypeStruct %u32; %Carry = OpTypeStruct %u32 %u32
        %Left = OpTypeStruct %f32; %Right = OpTypeStruct %f32
        %fixed = OpConstantComposite %Plain %c1; %built = OpCompositeConstruct %Plain %n
        %sum = OpIAddCarry %Carry %n %n; %left = OpCompositeConstruct %Left %one; %right = OpCopyLogical %Right %left",
    );
    let float = module.type_of::<f32>();
    for (name, cause) in
        [("Carry", "fixes the members"), ("Left", "no longer match"), ("Right", "no longer match")]
    {
        refuses(&module, cause, |m| m.add_member(named_type(m, name), "", float, None));
    }
    module.add_member(named_type(&module, "Plain"), "", float, None)?;
    for name in ["fixed", "built"] {
        assert_eq!(module.by_name(name).unwrap().arg(1).unwrap().op(), Op::ConstantNull);
    }
    module.verify()
}

#[test]
#[ignore = "needs the reference tools"]
fn a_global_with_debug_information_can_become_a_local() -> Outcome {
    let words =
        testkit::glslang("#version 460\nint total; void main() { total = 1; }", "comp", &["-gV"])?;
    let mut module = Module::from_words(&words)?;
    module.change_storage_class(inst(&module, "total"), spvgen::spv::StorageClass::Function)?;
    Ok(testkit::validate(&module.to_words()?, "vulkan1.0")?)
}
