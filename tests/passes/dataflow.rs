//! The sparse solver and values that are evaluated without an edit.

use crate::{block, function, inst, sketch};
use spvgen::analysis::{Domain, Solver};
use spvgen::ir::{BlockView, SideTable};
use spvgen::semantics::{Strictness, Value};
use spvgen::{Block, Module, Op, View, operands};

/// The least and the greatest value of an integer, or of a boolean as 0 and 1.
struct Bounds;

const ANY: (u64, u64) = (0, u32::MAX as u64);

fn bounds(value: View<'_>, facts: &SideTable<(u64, u64)>) -> (u64, u64) {
    facts.get(value).copied().or(value.constant_bits().map(|bits| (bits, bits))).unwrap_or(ANY)
}

impl Domain for Bounds {
    type Fact = (u64, u64);

    fn evaluate(&mut self, value: View<'_>, facts: &SideTable<(u64, u64)>) -> (u64, u64) {
        let args: Vec<_> = value.args().map(|arg| bounds(arg, facts)).collect();
        match (value.op(), &args[..]) {
            (Op::IAdd, [a, b]) if a.1 + b.1 <= ANY.1 => (a.0 + b.0, a.1 + b.1),
            (Op::ULessThan, [a, b]) => ((a.1 < b.0).into(), (a.0 < b.1).into()),
            _ => value.constant_bits().map_or(ANY, |bits| (bits, bits)),
        }
    }

    fn join(&mut self, known: &(u64, u64), other: (u64, u64)) -> Option<(u64, u64)> {
        Some((known.0.min(other.0), known.1.max(other.1))).filter(|both| both != known)
    }

    /// Only the counter's back edge comes from a conditional branch, which holds it below 8.
    fn arrive(&mut self, _: View<'_>, from: BlockView<'_>, fact: (u64, u64)) -> (u64, u64) {
        if from.successors().count() == 2 { (fact.0, fact.1.min(7)) } else { fact }
    }

    fn only_target(&mut self, branch: View<'_>, facts: &SideTable<(u64, u64)>) -> Option<Block> {
        let (least, greatest) = bounds(branch.arg(0)?, facts);
        (least == greatest).then(|| Some(branch.arg(2 - least as usize)?.as_block()?.handle()))?
    }
}

#[test]
fn facts_grow_round_a_loop_and_decide_the_branch_after_it() {
    let module = sketch(
        "OpBranch %loop
         %loop = OpLabel
         %i = OpPhi %u32 %c1 %entry %next %loop
         %next = OpIAdd %u32 %i %c1
         %more = OpULessThan %bool %next %eight
         OpLoopMerge %after %loop None
         OpBranchConditional %more %loop %after
         %after = OpLabel
         %small = OpULessThan %bool %i %eight
         OpSelectionMerge %end None
         OpBranchConditional %small %taken %never
         %taken = OpLabel
         OpBranch %end
         %never = OpLabel
         %unseen = OpIAdd %u32 %i %i
         OpBranch %end
         %end = OpLabel
         %last = OpPhi %u32 %next %taken %unseen %never
         %eight = OpConstant %u32 8",
    );
    let mut solver = Solver::default();
    let facts = solver.solve(&mut Bounds, module.view(function(&module, "main")));
    let found = ["i", "last", "unseen"].map(|name| facts.get(inst(&module, name)).copied());
    assert_eq!(found, [Some((1, 7)), Some((2, 8)), None]);
    assert_eq!(["taken", "never"].map(|name| solver.runs(block(&module, name))), [true, false]);
}

#[test]
fn a_value_is_worked_out_without_an_edit_and_declared_on_request() -> spvgen::Result<()> {
    let mut module = sketch(
        "%minus = OpISub %u32 %c0 %c1
         %both = OpCompositeConstruct %v2u32 %minus %c1
         %twice = OpIAdd %v2u32 %both %both
         %first = OpCompositeExtract %u32 %twice 0
         %none = OpISub %v2u32 %twice %twice
         %null = OpConstantNull %v2u32",
    );
    let (before, mut values) = (module.to_words()?, SideTable::<Value>::new());
    for view in module.view(block(&module, "entry")).insts() {
        let known = |arg: View| values.get(arg).cloned().or_else(|| Value::of(arg));
        Value::computed_by(view, known).map(|value| values.insert(view, value));
    }
    let [first, twice, none] =
        ["first", "twice", "none"].map(|name| values.get(inst(&module, name)).unwrap());
    let null = Value::of(module.view(inst(&module, "null"))).unwrap();
    assert_eq!((first.bits(&module), twice.bits(&module)), (Some(0xffff_fffe), None));
    assert!(none.equals(&null, &module) && !twice.equals(&null, &module));
    assert_eq!(module.to_words()?, before);

    let declared = twice.declare(&mut module)?;
    let lanes: Vec<_> = module.view(declared).args().map(View::constant_bits).collect();
    assert_eq!(lanes, [Some(0xffff_fffe), Some(2)]);
    Ok(())
}

#[test]
fn each_strictness_tells_more_types_apart() -> spvgen::Result<()> {
    use Strictness::*;
    let mut module = Module::default();
    let (float, uint) = (module.float_type(32)?, module.int_type(32, false)?);
    let mut holder = |name: &str, offset: u32| {
        let length = module.add_global(Op::SpecConstant, Some(uint), operands![2u32]);
        let array = module.array_type(float, length?)?;
        let ty = module.struct_type(name, &[("", array)])?;
        module
            .decorate_member(ty, 0, spvgen::spv::Decoration::Offset, operands![offset])
            .map(|()| ty)
    };
    let [own, alike, renamed, moved] =
        [holder("A", 0)?, holder("A", 0)?, holder("B", 0)?, holder("A", 4)?];
    let matches = |other| {
        [Logical, Structure, Decorations, Names]
            .map(|how| module.view(own).matches(module.view(other), how))
    };
    assert_eq!(matches(own), [true; 4]);
    assert_eq!(matches(alike), [false, true, true, true]);
    assert_eq!(matches(renamed), [false, true, true, false]);
    assert_eq!(matches(moved), [false, true, false, false]);
    Ok(())
}
