//! An analysis is computed once, and again only after an edit that outdates it.

use crate::{block, function, inst, sketch};
use spvgen::analysis::{Analysis, Invalidation, ModuleAnalysis};
use spvgen::{Function, Module, Op};
use std::sync::Arc;

/// A user's analysis, at each of the three levels of invalidation.
struct Size<const LEVEL: usize>(usize);

impl<const LEVEL: usize> Analysis for Size<LEVEL> {
    const INVALIDATED_BY: Invalidation =
        [Invalidation::AnyEdit, Invalidation::FunctionEdit, Invalidation::FlowEdit][LEVEL];

    fn compute(module: &Module, function: Function) -> Self {
        Size(module.view(function).insts().count())
    }
}

struct Total(usize);

impl ModuleAnalysis for Total {
    fn compute(module: &Module) -> Total {
        Total(module.insts().count())
    }
}

fn sample() -> Module {
    sketch(
        "%sum = OpIAdd %u32 %c1 %c1; OpBranch %last; %last = OpLabel
        %other = OpFunction %void None %fn; %start = OpLabel; %far = OpIAdd %u32 %c1 %c1; OpReturn; OpFunctionEnd",
    )
}

/// Which levels of `main`'s analysis an edit outdates.
fn outdated(edit: impl FnOnce(&mut Module) -> spvgen::Result<()>) -> [bool; 3] {
    let mut module = sample();
    let main = function(&module, "main");
    let ask = |m: &Module| {
        (m.analysis::<Size<0>>(main), m.analysis::<Size<1>>(main), m.analysis::<Size<2>>(main))
    };
    let old = ask(&module);
    edit(&mut module).unwrap();
    let new = ask(&module);
    assert_eq!(new.1.0, module.view(main).insts().count());
    [!Arc::ptr_eq(&old.0, &new.0), !Arc::ptr_eq(&old.1, &new.1), !Arc::ptr_eq(&old.2, &new.2)]
}

#[test]
fn each_edit_outdates_only_what_it_may_affect() {
    assert_eq!(outdated(|_| Ok(())), [false; 3]);
    assert_eq!(outdated(|m| m.erase(inst(m, "far"))), [true, true, false], "its name goes too");
    assert_eq!(outdated(|m| m.set_op(inst(m, "far"), Op::IMul)), [true, false, false]);
    assert_eq!(outdated(|m| m.set_op(inst(m, "sum"), Op::IMul)), [true, true, false]);
    assert_eq!(outdated(|m| m.set_name(inst(m, "c1"), "one")), [true, true, false]);
    assert_eq!(outdated(|m| m.split_block(inst(m, "sum")).map(drop)), [true; 3]);
    assert_eq!(outdated(|m| m.merge_with_successor(block(m, "entry"))), [true; 3]);
}

#[test]
fn clones_and_reloads_do_not_share_answers() {
    let mut module = sample();
    let (before, mut clone) = (module.module_analysis::<Total>(), module.clone());
    assert!(Arc::ptr_eq(&before, &module.module_analysis()));
    clone.int_type(64, false).unwrap();
    assert_eq!(
        (module.module_analysis::<Total>().0, clone.module_analysis::<Total>().0),
        (before.0, before.0 + 1)
    );

    let mut reused = Module::default();
    for source in [&module, &clone] {
        reused.reload(&source.to_words().unwrap()).unwrap();
        assert_eq!(reused.module_analysis::<Total>().0, source.insts().count());
    }
    module.clear();
    assert_eq!(module.module_analysis::<Total>().0, 0);
}
