//! Instructions on whole values.

use super::{Device, Kind, Real, Scalar, Value, float, glsl, integer};
use spvgen::Op;
use spvgen::spv::GlslOp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Core(Op),
    Glsl(GlslOp),
}

impl From<Op> for Operation {
    fn from(op: Op) -> Operation {
        Operation::Core(op)
    }
}

impl From<GlslOp> for Operation {
    fn from(op: GlslOp) -> Operation {
        Operation::Glsl(op)
    }
}

/// One component of an instruction that is computed per component.
pub fn apply_to_scalars(op: Operation, args: &[Scalar], to: Kind, device: &Device) -> Scalar {
    let result = match (op, args, to) {
        (_, [Scalar { bits: None, .. }, ..], _) => None,
        (Operation::Core(Op::Select), [condition, yes, no], _) => {
            Some(if condition.unsigned() == 1 { *yes } else { *no })
        }
        _ if args.iter().any(|arg| arg.bits.is_none()) => None,
        (Operation::Glsl(op), ..) => glsl::compute(op, args, device),
        (Operation::Core(op), [Scalar { kind: Kind::Float(_), .. }, ..], _)
        | (Operation::Core(op), _, Kind::Float(_)) => float::compute(op, args, to, device),
        (Operation::Core(op), ..) => integer::compute(op, args, to, device).map(|n| to.wrap(n)),
    };
    result.unwrap_or(to.undefined())
}

/// `shape` is the undefined value of the result's type.
pub fn apply(
    op: Operation,
    args: &[&Value],
    literals: &[u32],
    shape: &Value,
    device: &Device,
) -> Value {
    let whole = match op {
        Operation::Core(op) => {
            rearrange(op, args, literals, shape).or_else(|| linear_algebra(op, args, device))
        }
        Operation::Glsl(op) => glsl::compute_whole(op, args, shape, device),
    };
    whole.unwrap_or_else(|| per_component(op, args, shape, device))
}

fn per_component(op: Operation, args: &[&Value], shape: &Value, device: &Device) -> Value {
    let Value::List(members) = shape else {
        let args: Vec<Scalar> = args.iter().map(|arg| arg.scalar()).collect();
        return apply_to_scalars(op, &args, shape.scalar().kind, device).into();
    };
    let member = |(i, shape)| {
        let parts = args.iter().map(|arg| match arg {
            Value::Scalar(_) => *arg,
            Value::List(members) => &members[i],
        });
        per_component(op, &parts.collect::<Vec<_>>(), shape, device)
    };
    members.iter().enumerate().map(member).collect()
}

fn part<'v>(whole: &'v Value, path: &[u32]) -> Option<&'v Value> {
    path.iter().try_fold(whole, |whole, index| whole.members().get(*index as usize))
}

fn replaced(whole: &Value, path: &[u32], object: &Value) -> Option<Value> {
    let Some((index, rest)) = path.split_first() else { return Some(object.clone()) };
    let mut members = whole.members().to_vec();
    let member = members.get_mut(*index as usize)?;
    *member = replaced(member, rest, object)?;
    Some(Value::List(members))
}

fn rearrange(op: Op, args: &[&Value], literals: &[u32], shape: &Value) -> Option<Value> {
    let indices = |args: &[&Value]| -> Option<Vec<u32>> {
        args.iter().map(|index| index.scalar().signed().try_into().ok()).collect()
    };
    let joined = || args.iter().flat_map(|arg| arg.members()).cloned();
    let result = match op {
        Op::Undef => None,
        Op::CopyObject | Op::CopyLogical | Op::Load => Some(args[0].clone()),
        Op::CompositeExtract => part(args[0], literals).cloned(),
        Op::CompositeInsert => replaced(args[1], literals, args[0]),
        Op::VectorExtractDynamic | Op::AccessChain | Op::InBoundsAccessChain => {
            indices(&args[1..]).and_then(|path| part(args[0], &path).cloned())
        }
        Op::VectorInsertDynamic => {
            indices(&args[2..]).and_then(|path| replaced(args[0], &path, args[1]))
        }
        Op::CompositeConstruct if shape.scalars().len() == shape.members().len() => {
            Some(joined().collect())
        }
        Op::CompositeConstruct => Some(args.iter().copied().cloned().collect()),
        Op::VectorShuffle => {
            let all: Vec<Value> = joined().collect();
            let pick = |index: &u32| match *index {
                0xFFFF_FFFF => shape.members()[0].clone(),
                index => all[index as usize].clone(),
            };
            Some(literals.iter().map(pick).collect())
        }
        Op::Bitcast => Some(bitcast(args[0], shape)),
        Op::Any | Op::All => {
            let mut truths = joined().map(|component| component.scalar().unsigned() == 1);
            let result = if op == Op::Any { truths.any(|is| is) } else { truths.all(|is| is) };
            Some(Kind::Bool.wrap(result.into()).into())
        }
        _ => return None,
    };
    Some(result.unwrap_or_else(|| shape.clone()))
}

fn bitcast(operand: &Value, shape: &Value) -> Value {
    let bits_of = |s: Scalar| (0..s.kind.width()).map(move |n| s.unsigned() >> n & 1);
    let mut bits = operand.scalars().into_iter().flat_map(bits_of);
    shape.map(&mut |to| to.kind.wrap((0..to.kind.width()).map(|n| bits.next().unwrap() << n).sum()))
}

fn linear_algebra(op: Op, args: &[&Value], device: &Device) -> Option<Value> {
    let reals =
        |vector: &Value| vector.scalars().into_iter().map(Scalar::real).collect::<Vec<Real>>();
    let dot = |a: &Value, b: &Value| Scalar::from(device.dot(&reals(a), &reals(b)));
    let rows = |matrix: &Value| -> Value {
        let row = |i: usize| matrix.members().iter().map(move |column| column.members()[i].clone());
        (0..matrix.members()[0].members().len()).map(|i| row(i).collect::<Value>()).collect()
    };
    let transform = |matrix: &Value, vector: &Value| -> Value {
        rows(matrix).members().iter().map(|row| dot(row, vector)).collect()
    };
    let each_of_second =
        |each: &dyn Fn(&Value) -> Value| args[1].members().iter().map(each).collect();
    Some(match op {
        Op::Dot => dot(args[0], args[1]).into(),
        Op::Transpose => rows(args[0]),
        Op::MatrixTimesVector => transform(args[0], args[1]),
        Op::VectorTimesMatrix => each_of_second(&|column| dot(args[0], column).into()),
        Op::MatrixTimesMatrix => each_of_second(&|column| transform(args[0], column)),
        Op::OuterProduct => {
            each_of_second(&|factor| args[0].members().iter().map(|x| dot(x, factor)).collect())
        }
        _ => return None,
    })
}
