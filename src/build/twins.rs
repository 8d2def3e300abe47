//! Twins: types that differ from another only in their decorations.

use crate::error::{ErrorKind, Result};
use crate::ir::{
    Annotation, DecorationView, Inst, Module, Operand, Place, Type, TypeView, View, operands,
};
use crate::semantics::{Layout, LayoutRule, Layouts, MemberLayout};
use crate::spv::{Decoration, DecorationRole, Op, Section};
use rustc_hash::{FxHashMap, FxHashSet};

/// A type, and whether the matrices in it are row-major, which changes an array's stride.
type Part = (Type, bool);

/// What one array or struct needs in order to follow a rule.
struct Plan {
    part: Part,
    inner: Vec<Part>,
    decorations: Vec<Annotation>,
}

fn is_aggregate(ty: TypeView<'_>) -> bool {
    matches!(ty.op(), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray)
}

fn is_layout(kind: Decoration) -> bool {
    use Decoration as D;
    matches!(kind, D::Offset | D::ArrayStride | D::MatrixStride | D::ColMajor)
}

/// The decorations that place a member, but for `RowMajor`, which it has already if it is to be so.
pub(crate) fn placing(
    member: u32,
    offset: u32,
    stride: Option<u32>,
    is_row_major: bool,
) -> Vec<Annotation> {
    let on_member = |kind, operands: &[Operand]| Annotation::on_member(member, kind, operands);
    let mut all = vec![on_member(Decoration::Offset, operands![offset])];
    all.extend(stride.map(|stride| on_member(Decoration::MatrixStride, operands![stride])));
    all.extend(stride.filter(|_| !is_row_major).map(|_| on_member(Decoration::ColMajor, &[])));
    all
}

fn layout_decorations(layout: &Layout) -> Vec<Annotation> {
    let stride = |stride: u32| Annotation::new(Decoration::ArrayStride, operands![stride]);
    let mut all: Vec<Annotation> = layout.array_stride.map(stride).into_iter().collect();
    for (index, member) in (0..).zip(&layout.members) {
        all.extend(placing(index, member.offset, member.matrix_stride, member.is_row_major));
    }
    all
}

/// A plan for each array and struct in `whole`, inner ones first.
fn plans(whole: TypeView<'_>, rule: LayoutRule) -> Result<Vec<Plan>> {
    let (module, mut layouts) = (whole.module, Layouts::by_rule(rule));
    // This refuses cycles, which the walk below need not look for.
    layouts.of(whole)?;
    let (mut plans, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack: Vec<(Part, Option<Plan>)> = vec![((whole.handle(), false), None)];
    while let Some((part @ (ty, is_row_major), plan)) = stack.pop() {
        let ty = module.view(ty);
        if ty.scalar().op() == Op::TypeBool {
            return whole.refuse(ErrorKind::Type, "a boolean cannot be laid out in a buffer");
        }
        if plan.is_some() || !is_aggregate(ty) || !seen.insert(part) {
            plans.extend(plan);
            continue;
        }
        let form = MemberLayout {
            offset: 0,
            size: 0,
            array_stride: None,
            matrix_stride: None,
            is_row_major,
        };
        let layout = layouts.within(ty, &form)?;
        let inner = ty.args().filter_map(|arg| arg.as_type()).enumerate().map(|(index, inner)| {
            let is_row_major = layout.members.get(index).map_or(is_row_major, |m| m.is_row_major);
            (inner.handle(), is_row_major && inner.op() != Op::TypeStruct)
        });
        let inner: Vec<Part> = inner.collect();
        let kept = ty.decorations().filter(|old| !is_layout(old.kind()));
        let mut decorations: Vec<_> = kept.map(DecorationView::to_annotation).collect();
        decorations.extend(layout_decorations(layout));
        stack.push((part, Some(Plan { part, inner: inner.clone(), decorations })));
        stack.extend(inner.into_iter().rev().map(|part| (part, None)));
    }
    Ok(plans)
}

impl Module {
    /// A twin of an array, struct or pointer type that also has these decorations, each in place
    /// of any of its kind. The original is unchanged, and asking again gives the same twin.
    pub fn with_decorations(&mut self, ty: Type, decorations: &[Annotation]) -> Result<Type> {
        let view = self.try_view(ty)?;
        if !is_aggregate(view) && view.storage_class().is_none() {
            return view
                .refuse(ErrorKind::Type, "only arrays, structs and pointers can have twins");
        }
        let replaced: FxHashSet<_> = decorations.iter().map(|new| (new.member, new.kind)).collect();
        // A struct is one kind of block or the other.
        let rival = |kind| match kind {
            Decoration::Block => Decoration::BufferBlock,
            Decoration::BufferBlock => Decoration::Block,
            _ => kind,
        };
        let is_replaced = |old: &DecorationView| {
            [old.kind(), rival(old.kind())]
                .iter()
                .any(|kind| replaced.contains(&(old.member(), *kind)))
        };
        let kept = view.decorations().filter(|old| !is_replaced(old));
        let mut all: Vec<Annotation> = kept.map(DecorationView::to_annotation).collect();
        all.extend_from_slice(decorations);
        self.twin(ty, &view.operands().collect::<Vec<_>>(), &all)
    }

    /// A twin with the offsets and strides of a rule, in it and in all that it contains. The
    /// original is unchanged, and asking again gives the same twin.
    ///
    /// Matrices are column-major unless their member is decorated `RowMajor`.
    pub fn with_layout(&mut self, ty: Type, rule: LayoutRule) -> Result<Type> {
        self.lay_out(ty, rule, false)
    }

    /// [`Module::with_layout`], except that `ty` itself changes, as a recursive type must.
    pub fn set_layout(&mut self, ty: Type, rule: LayoutRule) -> Result<()> {
        self.lay_out(ty, rule, true).map(drop)
    }

    /// A twin without any layout for each of these types, and of their parts, that has one.
    pub(crate) fn without_layouts(
        &mut self,
        wholes: impl Iterator<Item = Type>,
    ) -> Result<FxHashMap<Type, Type>> {
        let wholes: FxHashSet<Type> = wholes.collect();
        let parts = wholes.iter().flat_map(|whole| self.view(*whole).parts());
        let parts: FxHashSet<Type> =
            parts.filter(|ty| is_aggregate(*ty)).map(TypeView::handle).collect();
        // In order, so that a type is seen after its parts.
        self.settle()?;
        let parts: Vec<Type> =
            self.types().map(TypeView::handle).filter(|ty| parts.contains(ty)).collect();
        let mut twins = FxHashMap::<Type, Type>::default();
        for ty in parts {
            let view = self.view(ty);
            let twin_of = |operand: &Operand| twins.get(&Type(operand.id()?)).copied();
            let places = |own: &DecorationView| own.kind().role() == DecorationRole::Layout;
            if view.decorations().any(|own| places(&own))
                || view.operands().any(|own| twin_of(&own).is_some())
            {
                let operands: Vec<_> =
                    view.operands().map(|own| twin_of(&own).map_or(own, Operand::from)).collect();
                let kept = view
                    .decorations()
                    .filter(|own| !places(own) && own.kind().role() != DecorationRole::Interface);
                let kept: Vec<_> = kept.map(DecorationView::to_annotation).collect();
                twins.insert(ty, self.twin(ty, &operands, &kept)?);
            }
        }
        Ok(twins)
    }

    /// `ty` under the rule that was asked for, or else as it is laid out, or else under `usual`.
    pub(crate) fn laid_out(
        &mut self,
        ty: Type,
        asked: Option<LayoutRule>,
        usual: LayoutRule,
    ) -> Result<Type> {
        let has_layout = self.try_view(ty)?.decorations().any(|found| is_layout(found.kind()));
        match asked {
            None if has_layout => Ok(ty),
            _ => self.with_layout(ty, asked.unwrap_or(usual)),
        }
    }

    fn lay_out(&mut self, whole: Type, rule: LayoutRule, in_place: bool) -> Result<Type> {
        let mut twins = FxHashMap::<Part, Type>::default();
        for Plan { part, inner, decorations } in plans(self.try_view(whole)?, rule)? {
            let mut operands: Vec<Operand> = self.view(part.0).operands().collect();
            for (operand, inner) in operands.iter_mut().zip(inner) {
                *operand = twins.get(&inner).copied().unwrap_or(inner.0).into();
            }
            if in_place && part.0 == whole {
                self.set_operands(whole, &operands)?;
                self.remove_decorations_where(whole, |_| true)?;
                decorations.iter().try_for_each(|each| self.annotate(whole, each))?;
            } else {
                twins.insert(part, self.twin(part.0, &operands, &decorations)?);
            }
        }
        Ok(twins.get(&(whole, false)).copied().unwrap_or(whole))
    }

    /// A type like `model`, with its names, that has this content.
    fn twin(
        &mut self,
        model: Type,
        operands: &[Operand],
        decorations: &[Annotation],
    ) -> Result<Type> {
        let view = self.view(model);
        let (op, names): (Op, Vec<Inst>) = (view.op(), view.names().map(View::inst).collect());
        if op != Op::TypeStruct || names.is_empty() {
            return self.intern_type(op, operands, decorations);
        }
        // Sharing by content alone would lose the names of one of two structs.
        let wanted: FxHashSet<Annotation> = decorations.iter().cloned().collect();
        let is_wanted = |twin: &TypeView| {
            twin.operands().eq(operands.iter().cloned())
                && wanted == twin.decorations().map(DecorationView::to_annotation).collect()
        };
        let earlier = self.drafts.twins.get(&model).into_iter().flatten();
        if let Some(found) = earlier.filter_map(|ty| self.get(*ty)).chain([view]).find(is_wanted) {
            return Ok(found.handle());
        }
        let twin = Type(self.add_global(op, None, operands)?);
        decorations.iter().try_for_each(|each| self.annotate(twin, each))?;
        for name in names {
            self.copy(name, Place::Section(Section::Names), |_| twin.inst())?;
        }
        self.drafts.twins.entry(model).or_default().push(twin);
        Ok(twin)
    }
}
