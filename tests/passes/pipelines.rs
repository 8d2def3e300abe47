//! Running passes: order, fixed points, printing, reports and errors.

use crate::{inst, sketch};
use spvgen::pass::{Changed, Context, Pass, Pipeline, from_fn};
use spvgen::{Error, ErrorKind, Module, Op};
use std::cell::RefCell;

fn sample() -> Module {
    sketch(
        "%a = OpIAdd %u32 %c1 %c1; %b = OpIAdd %u32 %a %a; %c = OpIAdd %u32 %b %b
        %idle = OpFunction %void None %fn; %1 = OpLabel; OpReturn; OpFunctionEnd",
    )
}

/// Erases one unused addition of each function, and counts the functions that it looks at.
#[derive(Default)]
struct Nibble {
    visits: usize,
}

impl Pass for Nibble {
    fn name(&self) -> &str {
        "nibble"
    }

    fn run(&mut self, cx: &mut Context) -> spvgen::Result<Changed> {
        cx.each_function(|module, function| {
            self.visits += 1;
            let dead =
                module.view(function).insts().find(|inst| inst.op() == Op::IAdd && !inst.is_used());
            dead.map(|dead| dead.inst()).map_or(Ok(()), |dead| module.erase(dead))
        })
    }
}

fn additions(module: &Module) -> usize {
    module.insts().filter(|inst| inst.op() == Op::IAdd).count()
}

#[test]
fn a_repeated_pass_reaches_its_fixed_point_and_skips_idle_functions() {
    for (most_rounds, left, visits) in [(0, 3, 0), (2, 1, 3), (100, 0, 5)] {
        let (mut module, mut nibble) = (sample(), Nibble::default());
        Pipeline::new()
            .repeat(Pipeline::new().then(nibble.by_ref()), most_rounds)
            .run(&mut module)
            .unwrap();
        assert_eq!((additions(&module), nibble.visits), (left, visits));
    }
}

#[test]
fn passes_run_in_order_and_can_be_inserted_by_name() {
    let log = &RefCell::new(String::new());
    let note = |name: &'static str| {
        from_fn(name, move |cx: &mut Context| {
            log.borrow_mut().push_str(cx.scratch().alloc_str(name));
            Ok(Changed::No)
        })
    };
    let pipeline = Pipeline::new().then(note("a")).repeat(Pipeline::new().then(note("c")), 9);
    let mut pipeline =
        pipeline.insert_before("c", note("b")).unwrap().insert_after("c", note("d")).unwrap();
    assert_eq!(pipeline.run(&mut sample()).unwrap().changed(), Changed::No);
    assert_eq!(*log.borrow(), "abcd");
    let error = pipeline.insert_after("z", note("e")).unwrap_err();
    assert_eq!(error.to_string(), "the pipeline has no pass \"z\"; it has a, b, c, d");
}

#[test]
fn the_report_and_the_printouts_follow_each_pass() {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let pipeline = Pipeline::new().then(Nibble::default()).then(|_: &mut Context| Ok(Changed::No));
    let report = pipeline
        .measure(true)
        .print_before(&mut before)
        .print_after(&mut after)
        .run(&mut sample())
        .unwrap();
    let [first, second] = report.passes() else { panic!("{report}") };
    assert_eq!(
        (first.name.as_str(), first.changed, second.changed),
        ("nibble", Changed::Yes, Changed::No)
    );
    assert_eq!(first.size_before - first.size_after, 2, "an addition and its name");
    assert!(report.to_string().lines().nth(1).unwrap().ends_with("-2"), "{report}");
    let [before, after] = [before, after].map(|text| String::from_utf8(text).unwrap());
    assert!(before.starts_with("; before \"nibble\"") && after.starts_with("; after \"nibble\""));
    assert_eq!([before.matches("OpIAdd").count(), after.matches("OpIAdd").count()], [3 + 2, 2]);
}

#[test]
fn an_error_names_its_pass_and_stops_the_rest() {
    let failing = from_fn("fussy", |_: &mut Context| Err(Error::other("no")));
    let mut module = sample();
    let error = Pipeline::new().then(failing).then(Nibble::default()).run(&mut module).unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Other, "pass fussy: no"));
    assert_eq!(additions(&module), 3);
}

#[test]
fn verifying_names_the_pass_that_broke_the_module() {
    let breaking = from_fn("careless", |cx: &mut Context| {
        let sum = inst(cx.module(), "a");
        cx.module_mut().set_op(sum, Op::FAdd).map(|()| Changed::Yes)
    });
    let mut pipeline = Pipeline::new().then(Nibble::default()).then(breaking).verify_each(true);
    let mut module = sample();
    for start in ["pass careless broke the module: ", "before the first pass: "] {
        let error = pipeline.run(&mut module).unwrap_err().to_string();
        assert!(error.starts_with(start) && error.contains("OpFAdd"), "{error}");
    }
}

#[test]
fn a_pass_s_own_error_comes_back_from_an_appended_pipeline() {
    let fails = |_: &mut Context| Err(Error::other(std::fmt::Error));
    let mut pipeline = Pipeline::new().then(Nibble::default()).append(Pipeline::new().then(fails));
    let error = pipeline.run(&mut sample()).unwrap_err();
    assert_eq!(error.downcast_ref(), Some(&std::fmt::Error));
    assert!(std::error::Error::source(&error).is_none(), "its text would be shown twice");
}

#[test]
fn verifying_says_when_finalizing_would_mend_the_module() {
    let widen = from_fn("widen", |cx| cx.module_mut().float_type(64).map(|_| Changed::Yes));
    let mut module = Module::default();
    module.compute("main", [1, 1, 1], |_| Ok(())).and_then(|_| module.finalize()).unwrap();
    let error = Pipeline::new().then(widen).verify_each(true).run(&mut module).unwrap_err();
    assert!(error.to_string().contains("it needs to be finalized"), "{error}");
}
