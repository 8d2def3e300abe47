//! Runs a pass on a small shader, and checks both what it became and what it computes.

use crate::model::{Device, Kind, Program, Scalar, Value};
use crate::{notation, samples};
use spvgen::pass::{Changed, Pipeline};
use spvgen::{Module, Op, View, opt};

#[derive(Clone)]
pub struct Setting {
    pass: &'static str,
    /// What `T` stands for, in turn.
    types: Vec<&'static str>,
    features: String,
    device: Device,
    verifies: bool,
}

pub fn run_pass(name: &str, module: &mut Module) -> Changed {
    let pass = opt::pass(name, &opt::Options::new()).unwrap();
    Pipeline::new().then(pass).run(module).unwrap().changed()
}

impl Setting {
    pub fn new(pass: &'static str, types: &[&'static str]) -> Setting {
        Setting {
            pass,
            types: types.into(),
            features: String::new(),
            device: Device::default(),
            verifies: true,
        }
    }

    /// Adds capabilities, extensions and execution modes, in that order.
    pub fn with(self, features: &str) -> Setting {
        Setting { features: features.into(), ..self }
    }

    pub fn on(self, device: Device) -> Setting {
        Setting { device, ..self }
    }

    /// For valid input that the verifier does not accept.
    pub fn unverified(self) -> Setting {
        Setting { verifies: false, ..self }
    }

    /// Each line is `before => after`, or an expression that must stay as it is.
    #[track_caller]
    pub fn check(&self, lines: &str) {
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            for ty in &self.types {
                let context = format!("{line}, for {ty}");
                let (before, expected) = match line.split_once(" => ") {
                    Some((before, after)) => (self.build(before, ty), Some(self.build(after, ty))),
                    None => (self.build(line, ty), None),
                };
                let after = self.transform(&before, &context);
                assert_eq!(
                    results(&after),
                    results(expected.as_ref().unwrap_or(&before)),
                    "{context}"
                );
                if expected.is_some() {
                    self.compare(&before, &after, &context);
                } else {
                    // Rewriting an instruction as itself would keep a pipeline from settling.
                    assert_eq!(run_pass(self.pass, &mut before.clone()), Changed::No, "{context}");
                }
            }
        }
    }

    /// Checks only that the meaning is kept, and says whether the shader changed.
    pub fn keeps_meaning(&self, expressions: &str) -> bool {
        let before = self.build(expressions, self.types[0]);
        let after = self.transform(&before, expressions);
        self.compare(&before, &after, expressions);
        results(&before) != results(&after)
    }

    fn build(&self, expressions: &str, ty: &str) -> Module {
        let text = notation::assembly(expressions, ty, &self.features);
        Module::from_text(&text).unwrap_or_else(|error| panic!("{expressions}: {error}\n{text}"))
    }

    pub fn transform(&self, before: &Module, context: &str) -> Module {
        let mut after = before.clone();
        run_pass(self.pass, &mut after);
        if self.verifies
            && let Err(error) = after.verify()
        {
            before
                .verify()
                .unwrap_or_else(|error| panic!("{context}: the input is invalid: {error}"));
            panic!("{context}: {error}");
        }
        after
    }

    pub fn compare(&self, before: &Module, after: &Module, context: &str) {
        let (mut before, mut after) = (Program::of(before), Program::of(after));
        assert_eq!(before.inputs, after.inputs);
        let shapes: Vec<Value> = before.inputs.iter().map(|(_, shape)| shape.clone()).collect();
        for_each_input(&shapes, |inputs| {
            let old = Value::List(before.run(inputs, &self.device));
            let new = Value::List(after.run(inputs, &self.device));
            assert!(old.admits(&new), "{context}\nof {inputs:x?}\nwas {old:x?}\nis {new:x?}");
        });
    }
}

/// Every input if there are at most 16 bits of integers; otherwise edges and seeded values.
fn for_each_input(shapes: &[Value], mut check: impl FnMut(&[Value])) {
    let kinds: Vec<Kind> = shapes.iter().flat_map(Value::scalars).map(|s| s.kind).collect();
    let (bits, mut inputs) = (kinds.iter().map(|kind| kind.width()).sum::<u32>(), shapes.to_vec());
    let are_scalars = shapes.iter().all(|shape| matches!(shape, Value::Scalar(_)));
    if bits <= 16 && are_scalars && kinds.iter().all(|kind| kind.width() <= 8) {
        for mut number in 0..1 << bits {
            for (input, kind) in inputs.iter_mut().zip(&kinds) {
                *input = kind.wrap(number).into();
                number >>= kind.width();
            }
            check(&inputs);
        }
        return;
    }
    let mut rng = samples::seeded();
    let mut rows: Vec<Vec<Scalar>> = Vec::new();
    if are_scalars && kinds.len() <= 2 {
        rows = samples::combinations(
            &kinds.iter().map(|kind| samples::edges(*kind)).collect::<Vec<_>>(),
        );
    }
    let count = if are_scalars { 32 } else { 6 };
    rows.extend(
        (0..count).map(|_| kinds.iter().map(|kind| samples::any(*kind, &mut rng)).collect()),
    );
    for row in rows {
        let mut row = row.into_iter();
        inputs = shapes.iter().map(|shape| shape.map(&mut |_| row.next().unwrap())).collect();
        check(&inputs);
    }
}

/// What the shader stores, as expressions that do not depend on ids.
pub fn results(module: &Module) -> Vec<String> {
    let stores = module.insts().filter(|inst| inst.op() == Op::Store);
    stores.map(|store| expression(store.arg(1).unwrap())).collect()
}

fn expression(value: View<'_>) -> String {
    if let Some(name) = value.name() {
        return name;
    }
    let module = value.module();
    let operands = value.operands().map(|operand| match operand.id() {
        Some(id) => expression(module.view(id)),
        None => format!("{operand:?}"),
    });
    let operands = operands.collect::<Vec<_>>().join(", ");
    let decorations: String = value.decorations().map(|d| format!("!{:?}", d.kind())).collect();
    let ty = value.ty().map(|ty| expression(*ty)).unwrap_or_default();
    format!("{:?}({operands}):{ty}{decorations}", value.op())
}
