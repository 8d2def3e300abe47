//! Rebuilds a vector in one instruction from wherever its components really come from.

use super::super::variables::has_one_use;
use super::Operands;
use smallvec::SmallVec;
use spvgen::ir::TypeView;
use spvgen::{Inst, Module, Op, Operand, Place, Result, Type, View};

const MOST_STEPS: usize = 32;
const MOST_LANES: u32 = 16;

/// Where one component of a vector comes from.
#[derive(Clone, Copy)]
pub(super) enum Lane<'m> {
    Undefined,
    Scalar(View<'m>),
    /// A component of another vector, with the extract that already yields it, if there is one.
    Of {
        vector: View<'m>,
        index: u32,
        scalar: Option<View<'m>>,
    },
}

impl<'m> Lane<'m> {
    fn of_scalar(scalar: View<'m>) -> Lane<'m> {
        let vector = scalar
            .views_of::<1>(Op::CompositeExtract)
            .filter(|[whole]| whole.ty().is_some_and(|ty| ty.op() == Op::TypeVector));
        match vector.zip(scalar.literal(1)) {
            Some(([vector], index)) => Lane::Of { vector, index, scalar: Some(scalar) },
            None if scalar.op() == Op::Undef => Lane::Undefined,
            None => Lane::Scalar(scalar),
        }
    }

    fn source(self) -> Option<View<'m>> {
        match self {
            Lane::Of { vector, .. } => Some(vector),
            _ => None,
        }
    }

    /// Whether it is, or may be taken as, component `at` of `source`.
    fn is(self, source: View<'m>, at: usize) -> bool {
        match self {
            Lane::Undefined => true,
            Lane::Scalar(_) => false,
            Lane::Of { vector, index, .. } => vector == source && index as usize == at,
        }
    }

    fn scalar(self) -> Option<View<'m>> {
        match self {
            Lane::Scalar(scalar) => Some(scalar),
            Lane::Of { scalar, .. } => scalar,
            Lane::Undefined => None,
        }
    }
}

/// `None` for a vector whose length may be specialised.
fn lanes(value: View<'_>) -> Option<u32> {
    value.ty().filter(|ty| ty.op() != Op::TypeVectorIdEXT).map(TypeView::lanes)
}

/// Follows one component back through shuffles, inserts and constructs.
pub(super) fn lane_of(mut vector: View<'_>, mut index: u32) -> Option<Lane<'_>> {
    for _ in 0..MOST_STEPS {
        match vector.op() {
            Op::Undef => return Some(Lane::Undefined),
            Op::CompositeInsert if vector.literal(2)? == index => {
                return Some(Lane::of_scalar(vector.arg(0)?));
            }
            Op::CompositeInsert => vector = vector.arg(1)?,
            Op::VectorShuffle | Op::CompositeConstruct | Op::ConstantComposite => {
                if vector.op() == Op::VectorShuffle {
                    index = vector.literal(2 + index as usize)?;
                    if index == u32::MAX {
                        return Some(Lane::Undefined);
                    }
                }
                let mut parts = vector.args();
                vector = loop {
                    let part = parts.next()?;
                    match index.checked_sub(lanes(part)?) {
                        Some(rest) => index = rest,
                        None => break part,
                    }
                };
                if vector.ty()?.op() != Op::TypeVector {
                    return Some(Lane::of_scalar(vector));
                }
            }
            _ => break,
        }
    }
    Some(Lane::Of { vector, index, scalar: None })
}

/// An operand that may have to be made first.
enum Part {
    Value(Inst),
    Index(u32),
    UndefinedScalar,
    /// A constant of the result's type.
    Constant(SmallVec<[Inst; 4]>),
    /// A new shuffle of these components of one vector.
    Swizzle(Inst, SmallVec<[u32; 4]>),
}

type Parts = SmallVec<[Part; 6]>;

fn given(value: View<'_>) -> Part {
    Part::Value(value.inst())
}

/// The best single instruction for these lanes. `OpCopyObject` stands for no instruction at all.
fn plan(inst: View<'_>, all: &[Lane<'_>]) -> Option<(Op, Parts)> {
    let is_constant =
        |lane: &Lane| matches!(lane, Lane::Scalar(scalar) if scalar.op().is_constant());
    let variable_scalars =
        all.iter().filter(|lane| matches!(lane, Lane::Scalar(_)) && !is_constant(lane)).count();
    let constant =
        all.iter().find(|lane| is_constant(lane)).and_then(|lane| lane.scalar()).map(|filler| {
            Part::Constant(
                all.iter()
                    .map(|lane| {
                        lane.scalar().filter(|_| is_constant(lane)).unwrap_or(filler).inst()
                    })
                    .collect(),
            )
        });
    let mut sources = SmallVec::<[View; 4]>::new();
    for source in all.iter().filter_map(|lane| lane.source()) {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    if sources.is_empty() && variable_scalars == 0 {
        return Some((Op::CopyObject, [constant?].into_iter().collect()));
    }

    // The lanes that are not already in place in a source of the same type.
    for source in sources.iter().filter(|source| source.ty() == inst.ty()) {
        let mut others =
            all.iter().zip(0u32..).filter(|(lane, at)| !lane.is(*source, *at as usize));
        match (others.next(), others.next()) {
            (None, _) => return Some((Op::CopyObject, [given(*source)].into_iter().collect())),
            (Some((Lane::Scalar(scalar), at)), None) => {
                return Some((
                    Op::CompositeInsert,
                    [given(*scalar), given(*source), Part::Index(at)].into_iter().collect(),
                ));
            }
            _ => {}
        }
    }
    // A swizzle of one vector is best as a shuffle, unless it only repeats that vector.
    let is_swizzle = variable_scalars == 0
        && constant.is_none()
        && sources.len() == 1
        && lanes(sources[0]).is_some_and(|count| count as usize >= all.len());
    let construct = if is_swizzle { None } else { construct_parts(all) };
    if variable_scalars > 0
        || sources.len() + usize::from(constant.is_some()) > 2
        || construct.as_ref().is_some_and(|(_, is_direct)| *is_direct)
    {
        return construct.map(|(parts, _)| (Op::CompositeConstruct, parts));
    }
    // A damaged module can have any length and index.
    let is_sound = |lane: &Lane| !matches!(lane, Lane::Of { index: MOST_LANES.., .. });
    let (first, split) = (sources[0], lanes(sources[0])?);
    if split > MOST_LANES || !all.iter().all(is_sound) {
        return None;
    }
    let indices = all.iter().zip(0..).map(|(lane, at)| match *lane {
        Lane::Undefined => Part::Index(0),
        Lane::Scalar(_) => Part::Index(split + at),
        Lane::Of { vector, index, .. } => {
            Part::Index(if vector == first { index } else { split + index })
        }
    });
    let second = constant.unwrap_or_else(|| given(*sources.last().unwrap_or(&first)));
    let mut parts = Parts::new();
    parts.push(given(first));
    parts.push(second);
    indices.for_each(|index| parts.push(index));
    Some((Op::VectorShuffle, parts))
}

/// The operands of a construct, and whether they need no extract or shuffle.
fn construct_parts(all: &[Lane<'_>]) -> Option<(Parts, bool)> {
    let (mut parts, mut is_direct, mut rest) = (Parts::new(), true, all);
    while let Some(lane) = rest.first() {
        let (part, taken) = match *lane {
            Lane::Undefined => (Part::UndefinedScalar, 1),
            Lane::Scalar(scalar) => (given(scalar), 1),
            Lane::Of { vector, scalar, .. } => {
                let whole = rest
                    .get(..lanes(vector)? as usize)
                    .filter(|whole| whole.len() < all.len() && !whole.is_empty());
                let run = rest.iter().map_while(|lane| match *lane {
                    Lane::Of { vector: same, index, scalar: Some(scalar) }
                        if same == vector && has_one_use(scalar) =>
                    {
                        Some(index)
                    }
                    _ => None,
                });
                match whole
                    .filter(|whole| whole.iter().enumerate().all(|(at, lane)| lane.is(vector, at)))
                {
                    Some(whole) => (given(vector), whole.len()),
                    None => {
                        is_direct = false;
                        match run.collect::<SmallVec<[u32; 4]>>() {
                            run if (2..=4).contains(&run.len()) && run.len() < all.len() => {
                                (Part::Swizzle(vector.inst(), run.clone()), run.len())
                            }
                            _ => (given(scalar?), 1),
                        }
                    }
                }
            }
        };
        parts.push(part);
        rest = &rest[taken..];
    }
    Some((parts, is_direct))
}

/// Whether it is one of the two commonest forms, which [`plan`] would only give again: a construct
/// of computed scalars and constants, or a swizzle of a computed vector that changes its length.
fn is_settled(inst: View<'_>) -> bool {
    let is_computed = |own: View| {
        own.block().is_some() && !own.op().is_composite_operation() && own.op() != Op::Undef
    };
    let is_scalar = |own: View| own.ty() == inst.ty().map(TypeView::scalar);
    match inst.views_of(Op::VectorShuffle) {
        Some([first, second]) => {
            let count = lanes(first).unwrap_or(0);
            first == second
                && is_computed(first)
                && inst.ty().is_some_and(|ty| ty.lanes() < count)
                && inst.literals().all(|index| index < count)
        }
        None => {
            inst.op() == Op::CompositeConstruct
                && inst.args().any(is_computed)
                && inst
                    .args()
                    .all(|own| is_scalar(own) && (is_computed(own) || own.op() == Op::Constant))
        }
    }
}

/// Rewrites a shuffle, insert or construct of a vector, and says whether it did.
pub(super) fn rebuild(module: &mut Module, inst: Inst) -> Result<bool> {
    let view = module.view(inst);
    let Some(ty) = view.ty().filter(|ty| ty.op() == Op::TypeVector) else { return Ok(false) };
    if is_settled(view) || ty.lanes() > MOST_LANES || !ty.allows_arithmetic() {
        return Ok(false);
    }
    let mut all = [Lane::Undefined; MOST_LANES as usize];
    let all = &mut all[..ty.lanes() as usize];
    for (lane, index) in all.iter_mut().zip(0..) {
        let Some(found) = lane_of(view, index).filter(|own| own.source() != Some(view)) else {
            return Ok(false);
        };
        *lane = found;
    }
    let (component, ty) = (ty.scalar().handle(), ty.handle());
    let planned = plan(view, all);
    let is_undefined = all.iter().all(|lane| matches!(lane, Lane::Undefined));
    if is_undefined {
        let undefined = module.undef(ty)?;
        return module.forward_value(inst, undefined).map(|_| true);
    }
    let Some((op, parts)) = planned else { return Ok(false) };
    let mut operands = Operands::new();
    for part in &parts {
        operands.push(make(module, part, inst, ty, component)?);
    }
    let view = module.view(inst);
    match (op, operands[0].id()) {
        (Op::CopyObject, Some(value)) => module.forward_value(inst, value).map(|_| true),
        _ if op == view.op() && view.operands().eq(operands.iter().cloned()) => Ok(false),
        _ => module.redefine(inst, op, Some(ty), &operands).map(|()| true),
    }
}

fn make(
    module: &mut Module,
    part: &Part,
    user: Inst,
    ty: Type,
    component: Type,
) -> Result<Operand> {
    Ok(Operand::Id(match part {
        Part::Value(value) => *value,
        Part::Index(index) => return Ok(Operand::Literal(*index)),
        Part::UndefinedScalar => module.undef(component)?,
        Part::Constant(members) => module.constant_composite(ty, members)?,
        Part::Swizzle(source, indices) => {
            let ty = module.vector_type(component, indices.len() as u32)?;
            let operands: Operands = [Operand::Id(*source), Operand::Id(*source)]
                .into_iter()
                .chain(indices.iter().copied().map(Operand::Literal))
                .collect();
            module.insert(Place::Before(user), Op::VectorShuffle, Some(ty), &operands)?
        }
    }))
}
