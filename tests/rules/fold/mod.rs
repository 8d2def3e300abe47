//! `Module::evaluate` must give the model's result where that is certain, and none elsewhere.

mod composite;
mod float;
mod glsl;
mod integer;

use crate::model::{Certainty, Device, Kind, Operation, Scalar, Value, apply};
use crate::samples;
use spvgen::spv::{Capability, GlslOp};
use spvgen::{Inst, Module, Op, Operand, Type};

struct Folder {
    module: Module,
    signed: bool,
}

impl Folder {
    fn new() -> Folder {
        let mut module = Module::default();
        for capability in [Capability::Int8, Capability::Int16, Capability::Float16] {
            module.add_capability(capability).unwrap();
        }
        Folder { module, signed: false }
    }

    fn ty(&mut self, value: &Value) -> Type {
        match value {
            Value::Scalar(scalar) => match scalar.kind {
                Kind::Bool => self.module.bool_type(),
                Kind::Int(width) => self.module.int_type(width, self.signed),
                Kind::Float(width) => self.module.float_type(width),
            },
            Value::List(members) => {
                let (member, count) = (self.ty(&members[0]), members.len() as u32);
                match members[0] {
                    Value::Scalar(_) => self.module.vector_type(member, count),
                    Value::List(_) => self.module.matrix_type(member, count),
                }
            }
        }
        .unwrap()
    }

    fn constant(&mut self, value: &Value) -> Inst {
        let ty = self.ty(value);
        match value {
            Value::Scalar(scalar) => self.module.constant_from_bits(ty, scalar.bits.unwrap()),
            Value::List(members) => {
                let members: Vec<Inst> = members.iter().map(|part| self.constant(part)).collect();
                self.module.constant_composite(ty, &members)
            }
        }
        .unwrap()
    }

    /// The operands that come before the arguments.
    fn opening(&mut self, op: Operation) -> (Op, Vec<Operand>) {
        match op {
            Operation::Core(op) => (op, Vec::new()),
            Operation::Glsl(op) => {
                let set = self.module.import_set("GLSL.std.450").unwrap();
                (Op::ExtInst, vec![set.into(), op.into()])
            }
        }
    }

    fn fold(&mut self, op: Operation, args: &[Value], shape: &Value) -> Option<Inst> {
        let ((op, mut operands), ty) = (self.opening(op), self.ty(shape));
        operands.extend(args.iter().map(|arg| Operand::from(self.constant(arg))));
        self.module.evaluate(op, ty, &operands).unwrap()
    }

    /// Compares one evaluation with the model, and says whether it gave a constant.
    fn check(&mut self, op: impl Into<Operation>, args: &[Value], shape: &Value) -> bool {
        let (op, device) = (op.into(), Device::default());
        let expected = apply(op, &args.iter().collect::<Vec<_>>(), &[], shape, &device);
        let found = self.fold(op, args, shape);
        let is_defined = expected.scalars().iter().all(|scalar| scalar.bits.is_some());
        let should_fold = is_defined
            && match device.certainty.get() {
                Certainty::Certain => true,
                Certainty::BarelyNormal => found.is_some(),
                Certainty::Vanished => found.is_some() && may_vanish(op),
                Certainty::Varies => false,
            };
        assert!(
            found == should_fold.then(|| self.constant(&expected)),
            "{op:?} of {args:x?}\ngave {:x?}\nbut is {expected:x?}, {:?}",
            found.map(|found| Value::of_constant(self.module.view(found))),
            device.certainty.get(),
        );
        should_fold
    }

    /// Checks each row as scalars, and some of them side by side as vectors.
    fn check_rows(&mut self, op: impl Into<Operation>, rows: &[Vec<Scalar>], to: Kind) {
        let op = op.into();
        let folded: Vec<&Vec<Scalar>> = rows
            .iter()
            .filter(|row| {
                let args: Vec<Value> = row.iter().map(|arg| Value::from(*arg)).collect();
                self.check(op, &args, &to.undefined().into())
            })
            .collect();
        assert!(!folded.is_empty(), "no operands of {op:?} had a certain result");
        let mut rng = samples::seeded();
        for count in [2, 3, 4, 16] {
            // All but one lane are known to fold, so that whole vectors do.
            let mut lanes: Vec<_> = (1..count).map(|_| folded[rng.usize(..folded.len())]).collect();
            lanes.insert(rng.usize(..count), &rows[rng.usize(..rows.len())]);
            let arg = |i: usize| lanes.iter().map(|row| row[i]).collect();
            self.check(op, &(0..rows[0].len()).map(arg).collect::<Vec<_>>(), &vector(to, count));
        }
    }

    fn check_samples(&mut self, op: impl Into<Operation>, from: &[Kind], to: Kind) {
        self.check_rows(op, &samples::operands(from), to);
    }

    fn check_shapes(&mut self, op: impl Into<Operation>, from: &[Value], to: &Value, rows: usize) {
        let op = op.into();
        let folded = seeded_rows(from, rows).iter().filter(|row| self.check(op, row, to)).count();
        assert!(folded > 0, "no operands of {op:?} had a certain result");
    }
}

/// A step that gives zero on every device may be folded or not in these. Elsewhere it is not.
fn may_vanish(op: Operation) -> bool {
    use GlslOp as G;
    matches!(
        op,
        Operation::Core(Op::FRem | Op::FMod)
            | Operation::Glsl(G::Exp | G::Exp2 | G::Normalize | G::SmoothStep)
    )
}

fn vector(kind: Kind, count: usize) -> Value {
    (0..count).map(|_| kind.undefined()).collect()
}

/// Seeded values of these shapes. In every other row, some components are edge values.
fn seeded_rows(shapes: &[Value], count: usize) -> Vec<Vec<Value>> {
    let (mut rng, edges) = (samples::seeded(), samples::edges(shapes[0].scalars()[0].kind));
    let row = |row: usize| {
        let mut fill = |scalar: Scalar| match row % 2 == 1 && rng.u8(..4) == 0 {
            true => edges[rng.usize(..edges.len())],
            false => samples::moderate(scalar.kind, &mut rng),
        };
        shapes.iter().map(|shape| shape.map(&mut fill)).collect()
    };
    (0..count).map(row).collect()
}
