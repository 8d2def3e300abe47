//! An interpolation function needs a pointer to an input, and HLSL gives it a copy of the value.

use super::super::{Options, emit};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{GlslOp, StorageClass};
use spvgen::{ErrorKind, Inst, Module, Op, Place, Result, View};

/// How many shuffles and constructs deep an interpolant may be.
const MOST_LEVELS: usize = 6;

pub fn run(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    restore_pointers(cx.module_mut()).map(Changed::from)
}

fn interpolant(inst: View<'_>) -> Option<View<'_>> {
    use GlslOp as G;
    let all = [G::InterpolateAtCentroid, G::InterpolateAtSample, G::InterpolateAtOffset];
    inst.arg(2).filter(|own| {
        own.storage_class() != Some(StorageClass::Input)
            && inst.glsl_op().is_some_and(|op| all.contains(&op))
    })
}

/// Passes by value those that point at a copy, so that the copy can be promoted.
pub fn load_copies(module: &mut Module) -> Result<bool> {
    let all =
        emit::find(module, |inst| interpolant(inst).is_some_and(|own| own.pointee().is_some()));
    for &inst in &all {
        let pointer = emit::operand(module.view(inst), 2)?.inst();
        let value = emit::load(module, Place::Before(inst), pointer)?;
        module.set_operand(inst, 2, value)?;
    }
    Ok(!all.is_empty())
}

/// How a value comes from inputs.
enum Source {
    /// A part of what a pointer points at.
    Input(Inst, Vec<u32>),
    /// It is the same everywhere.
    Constant(Inst),
    /// This instruction puts a vector together from these.
    Vector(Inst, Vec<Source>),
}

fn source_of(value: View<'_>, level: usize) -> Option<Source> {
    let inner = |own| source_of(own, level + 1);
    match value.op() {
        _ if level > MOST_LEVELS => None,
        _ if value.is_global() && value.storage_class().is_none() => {
            Some(Source::Constant(value.inst()))
        }
        Op::Load if value.arg(0)?.storage_class() == Some(StorageClass::Input) => {
            Some(Source::Input(value.arg(0)?.inst(), Vec::new()))
        }
        Op::CopyObject => inner(value.arg(0)?),
        Op::CompositeExtract => match inner(value.arg(0)?)? {
            Source::Input(pointer, path) => {
                Some(Source::Input(pointer, path.into_iter().chain(value.literals()).collect()))
            }
            other => Some(Source::Vector(value.inst(), vec![other])),
        },
        Op::VectorShuffle | Op::CompositeConstruct | Op::CompositeInsert
            if value.ty()?.op() == Op::TypeVector =>
        {
            Some(Source::Vector(value.inst(), value.args().map(inner).collect::<Option<_>>()?))
        }
        _ => None,
    }
}

/// The interpolant of an instruction, if it is not yet known which input that is.
pub fn untraced(inst: View<'_>) -> Option<View<'_>> {
    interpolant(inst).filter(|own| source_of(*own, 0).is_none())
}

pub fn restore_pointers(module: &mut Module) -> Result<bool> {
    let all = emit::find(module, |inst| interpolant(inst).is_some());
    for &inst in &all {
        let view = module.view(inst);
        let Some(source) = interpolant(view).and_then(|own| source_of(own, 0)) else {
            return view.refuse(
                ErrorKind::Invalid,
                "what it interpolates is not just an input of the shader",
            );
        };
        let value = interpolate(module, inst, &source)?;
        module.forward_value(inst, value)?;
    }
    Ok(!all.is_empty())
}

fn interpolate(module: &mut Module, original: Inst, source: &Source) -> Result<Inst> {
    let place = Place::Before(original);
    match source {
        Source::Constant(value) => Ok(*value),
        Source::Input(pointer, path) => {
            // The pointer stops at a vector, whose components are then extracted.
            let outer = path.iter().scan(module.view(*pointer).pointee(), |ty, index| {
                *ty = ty.filter(|own| own.op() != Op::TypeVector)?.member(*index);
                Some(())
            });
            let (outer, inner) = path.split_at(outer.count());
            let indices: Vec<Inst> =
                outer.iter().map(|at| emit::uint(module, *at)).collect::<Result<_>>()?;
            let pointer = emit::chain(module, place, *pointer, &indices)?;
            let copy = module.copy(original, place, |same| same)?;
            module.set_type(copy, emit::pointee_of(module.view(pointer))?.handle())?;
            module.set_operand(copy, 2, pointer)?;
            emit::extract(module, place, copy, inner)
        }
        Source::Vector(builder, parts) => {
            let parts: Vec<Inst> = parts
                .iter()
                .map(|own| interpolate(module, original, own))
                .collect::<Result<_>>()?;
            let copy = module.copy(*builder, place, |same| same)?;
            parts
                .into_iter()
                .enumerate()
                .try_for_each(|(at, part)| module.set_operand(copy, at, part))?;
            Ok(copy)
        }
    }
}
