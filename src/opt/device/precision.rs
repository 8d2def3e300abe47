//! Relaxed precision: allowing it, and making it real with 16-bit floats.

use super::super::{Options, emit};
use spvgen::ir::{SideTable, TypeKind, TypeView};
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Capability, Decoration, GlslOp};
use spvgen::{Inst, Module, Op, Operand, Place, Result, Section, Type, View, operands};

/// The component of a scalar, vector or matrix type.
fn component(ty: TypeView<'_>) -> TypeView<'_> {
    ty.member(0).filter(|_| ty.op() == Op::TypeMatrix).unwrap_or(ty).scalar()
}

fn has_floats(value: View<'_>, width: u32) -> bool {
    value.ty().is_some_and(|ty| component(ty).kind() == TypeKind::Float { width, encoding: None })
}

/// Whether it only moves floats about.
fn moves(op: Op) -> bool {
    use Op as O;
    [O::Phi, O::Select, O::CopyObject, O::Transpose, O::VectorShuffle, O::CompositeConstruct]
        .contains(&op)
        || [
            O::CompositeExtract,
            O::CompositeInsert,
            O::VectorExtractDynamic,
            O::VectorInsertDynamic,
        ]
        .contains(&op)
}

/// Whether it computes with floats in a way that does not depend on their width.
fn computes(inst: View<'_>) -> bool {
    use GlslOp as G;
    let needs_width = |own: GlslOp| {
        (G::PackSnorm4x8.0..=G::UnpackDouble2x32.0).contains(&own.0)
            || (G::InterpolateAtCentroid.0..=G::InterpolateAtOffset.0).contains(&own.0)
            || [G::Modf, G::Frexp].contains(&own)
    };
    let op = inst.op();
    op.is_plain_arithmetic()
        || matches!(op, Op::ConvertSToF | Op::ConvertUToF)
        || inst.glsl_op().is_some_and(|own| !needs_width(own))
}

fn compares_floats(inst: View<'_>) -> bool {
    inst.op().is_float_test() && inst.arg(0).is_some_and(|own| has_floats(own, 32))
}

pub fn relax(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    if !module.has_capability(Capability::Shader) {
        return Ok(Changed::No);
    }
    let exact = emit::find(module, |inst| {
        let op = inst.op();
        let reads = op == Op::Load || op.reads_texels() || op.is_derivative();
        let gives_floats =
            has_floats(inst, 32) && (reads || moves(op) || computes(inst) || op == Op::FConvert);
        (gives_floats || compares_floats(inst)) && !inst.has(Decoration::RelaxedPrecision)
    });
    exact.iter().try_for_each(|inst| module.decorate(*inst, Decoration::RelaxedPrecision, &[]))?;
    Ok((!exact.is_empty()).into())
}

pub fn to_half(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let mut halver = Halver::default();
    for inst in module.section(Section::Functions) {
        let is_aggregate = |own: View| own.ty().is_some_and(|ty| component(ty).member(0).is_some());
        let is_relaxed = inst.has(Decoration::RelaxedPrecision);
        // Moving halves about needs no leave.
        let moves_halves = || {
            let mut floats = inst.args().filter(|own| has_floats(*own, 32)).peekable();
            floats.peek().is_some() && floats.all(|own| halver.chosen.contains(own))
        };
        let is_chosen = match has_floats(inst, 32) {
            true if moves(inst.op()) => {
                (is_relaxed || moves_halves()) && !inst.args().any(is_aggregate)
            }
            true => is_relaxed && computes(inst),
            false => is_relaxed && compares_floats(inst),
        };
        if is_chosen {
            halver.chosen.insert(inst, ());
        }
    }
    halver.run(module)?;
    let relaxations = module.section(Section::Annotations).filter(|own| {
        own.as_decoration().is_some_and(|found| found.kind() == Decoration::RelaxedPrecision)
    });
    let relaxations: Vec<Inst> = relaxations.map(View::inst).collect();
    module.erase_all(&relaxations)?;
    Ok((!relaxations.is_empty()).into())
}

#[derive(Default)]
struct Halver {
    chosen: SideTable<()>,
    /// The 16-bit form of each value of a function that keeps its 32 bits.
    narrowed: SideTable<Inst>,
}

impl Halver {
    fn run(&mut self, module: &mut Module) -> Result<()> {
        let chosen: Vec<Inst> = self.chosen.iter().map(|(inst, ())| inst).collect();
        if !chosen.is_empty() && !module.has_capability(Capability::Float16) {
            module.add_capability(Capability::Float16)?;
        }
        for &inst in &chosen {
            if !has_floats(module.view(inst), 32) {
                continue;
            }
            let others = module.view(inst).uses().filter(|own| !self.chosen.contains(own.user()));
            let others =
                Vec::from_iter(others.filter_map(|own| Some((own.user().inst(), own.operand()?))));
            let half = with_width(module, emit::type_of(module.view(inst))?.handle(), 16)?;
            module.set_type(inst, half)?;
            if !others.is_empty() {
                let wide = convert(module, inst, 32, place_after(module, inst))?;
                others.into_iter().try_for_each(|(user, at)| module.set_operand(user, at, wide))?;
            }
        }
        for &inst in &chosen {
            for at in 0..module.view(inst).operand_count() {
                let Some(value) = module.view(inst).arg(at).filter(|own| has_floats(*own, 32))
                else {
                    continue;
                };
                let narrow = self.narrow(module, value.inst(), inst, at)?;
                module.set_operand(inst, at, narrow)?;
            }
        }
        Ok(())
    }

    fn narrow(&mut self, module: &mut Module, value: Inst, user: Inst, at: usize) -> Result<Inst> {
        let (view, user) = (module.view(value), module.view(user));
        if let Some([half]) = view.views_of(Op::FConvert).filter(|[own]| has_floats(*own, 16)) {
            return Ok(half.inst());
        } else if view.is_global() {
            let source = user.arg(at + 1).and_then(View::as_block).filter(|_| user.op() == Op::Phi);
            let place =
                source.map_or(Place::Before(user.inst()), |own| Place::BeforeExit(own.handle()));
            return convert(module, value, 16, place);
        } else if let Some(known) = self.narrowed.get(value) {
            return Ok(*known);
        }
        let narrow = convert(module, value, 16, place_after(module, value))?;
        self.narrowed.insert(value, narrow);
        Ok(narrow)
    }
}

/// The first place where a value of a function can be used. What is added there keeps its order.
fn place_after(module: &Module, value: Inst) -> Place {
    let view = module.view(value);
    let block = view.block().or_else(|| view.function()?.entry_block());
    let is_opening = |own: &View| own.op() == Op::Phi || own.op().is_variable();
    let next = match block {
        Some(block) if matches!(view.op(), Op::Phi | Op::FunctionParameter) => {
            let opening = block.insts().take_while(|own| is_opening(own) || own.is_non_semantic());
            opening.filter(is_opening).last().map_or(block.insts().next(), View::next)
        }
        _ => view.next(),
    };
    next.map_or(Place::After(value), |own| Place::Before(own.inst()))
}

fn with_width(module: &mut Module, ty: Type, width: u32) -> Result<Type> {
    let view = module.view(ty);
    let columns = view.member_count().filter(|_| view.op() == Op::TypeMatrix);
    let lanes = view.member(0).filter(|_| columns.is_some()).unwrap_or(view).lanes();
    let mut result = module.float_type(width)?;
    if lanes > 1 {
        result = module.vector_type(result, lanes)?;
    }
    columns.map_or(Ok(result), |count| {
        module.intern_type(Op::TypeMatrix, operands![result, count], &[])
    })
}

fn convert(module: &mut Module, value: Inst, width: u32, place: Place) -> Result<Inst> {
    let ty = with_width(module, emit::type_of(module.view(value))?.handle(), width)?;
    let view = module.view(ty);
    if module.view(value).op() == Op::Undef {
        return module.undef(ty);
    }
    // `OpFConvert` takes no matrix.
    let Some(columns) = view.member_count().filter(|_| view.op() == Op::TypeMatrix) else {
        return emit::compute(module, place, Op::FConvert, ty, operands![value]);
    };
    let column = |index| {
        let own = emit::extract(module, place, value, &[index])?;
        convert(module, own, width, place).map(Operand::Id)
    };
    let columns: Vec<Operand> = (0..columns).map(column).collect::<Result<_>>()?;
    module.insert(place, Op::CompositeConstruct, Some(ty), &columns)
}
