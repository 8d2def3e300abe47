//! Copying what stands outside functions, operands first.

use super::Run;
use super::lookalikes::Key;
use crate::error::{ErrorKind, Result};
use crate::grammar::SetFamily;
use crate::ir::{Annotation, DecorationView, Inst, Operand, Place, Type, UseKind, View};
use crate::link::forward_pointers::{declare_forward, is_declared_forward};
use crate::semantics::{Strictness, match_types, names_hash, plain_decorations};
use crate::spv::{BuiltIn, DebugOp, Decoration, LinkageType, Op, Section};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

type Operands = SmallVec<[Operand; 8]>;

/// The instructions that must directly follow `view`.
fn continuations(view: View<'_>) -> impl Iterator<Item = View<'_>> + Clone {
    std::iter::successors(view.next(), |view| view.next()).take_while(|next| is_continuation(*next))
}

fn is_continuation(view: View<'_>) -> bool {
    match view.op() {
        Op::SourceContinued => view.prev().is_some_and(|prev| prev.op() != Op::String),
        _ if view.debug_op() == Some(DebugOp::DebugSourceContinued) => {
            matches!(
                view.prev().and_then(View::debug_op),
                Some(DebugOp::DebugSource | DebugOp::DebugSourceContinued)
            )
        }
        op => op.is_continuation(),
    }
}

/// Whether `user` must go on naming `value` ahead of its definition.
fn looks_ahead(user: View<'_>, value: View<'_>) -> bool {
    let is_old_set = || user.import().is_some_and(|set| set.family == SetFamily::KernelDebugInfo);
    value.op().is_ext_inst()
        && (user.op() == Op::ExtInstWithForwardRefsKHR
            || (is_old_set() && value.word_offset() > user.word_offset()))
}

pub(super) fn refuse_opaque(view: View<'_>) -> Result<()> {
    if view.is_opaque() || view.op().info().is_none() {
        let cause = "cannot import it: the grammar does not explain its words, which may hide ids";
        return view.refuse(ErrorKind::Unsupported, cause);
    }
    Ok(())
}

impl<'s> Run<'_, 's> {
    #[inline]
    fn finished(&self, view: View<'s>) -> Option<Inst> {
        self.counterpart(view).filter(|_| !self.promised.contains(&view.index()))
    }

    /// The copy of something outside functions. A function's body follows later.
    #[inline]
    pub(super) fn global(&mut self, root: View<'s>) -> Result<Inst> {
        match self.finished(root) {
            Some(copy) => Ok(copy),
            None => self.descend(root),
        }
    }

    fn descend(&mut self, root: View<'s>) -> Result<Inst> {
        let mut stack: SmallVec<[(View, bool); 16]> = smallvec::smallvec![(root, false)];
        while let Some((view, is_entered)) = stack.pop() {
            if is_entered {
                self.open.remove(&view.index());
            }
            if self.finished(view).is_some() {
                continue;
            } else if is_entered {
                self.create(view)?;
            } else if self.open.contains(&view.index()) {
                self.close_cycle(view)?;
            } else if !self.is_resolved(view)? {
                self.open.insert(view.index());
                stack.push((view, true));
                let first = stack.len();
                for needed in self.needs(view)? {
                    stack.push((needed, false));
                }
                stack[first..].reverse();
            }
        }
        self.copy_of(root)
    }

    /// Checks that `view` can be imported, and offers it to the resolver.
    fn is_resolved(&mut self, view: View<'s>) -> Result<bool> {
        if self.promised.contains(&view.index()) {
            return Ok(false);
        }
        if !view.is_outermost()
            || !view.is_defined()
            || matches!(view.section(), None | Some(Section::Graphs))
        {
            let cause = "cannot import it: it is not a function, global, type or constant";
            return view.refuse(ErrorKind::Invalid, cause);
        }
        let revision = self.dest.revision;
        let own = (self.resolve)(self.dest, view)?;
        if self.dest.revision != revision {
            self.importer.lookalikes = Default::default();
        }
        own.map_or(Ok(false), |own| self.adopt(view, own).map(|()| true))
    }

    /// What must be copied before `view`. What it may name ahead is promised instead.
    fn needs(&mut self, view: View<'s>) -> Result<SmallVec<[View<'s>; 8]>> {
        let mut needed = SmallVec::new();
        for part in std::iter::once(view).chain(continuations(view)) {
            refuse_opaque(part)?;
            needed.extend(part.ty().map(|ty| *ty));
            for value in part.args() {
                if !looks_ahead(part, value) {
                    needed.push(value);
                } else if self.counterpart(value).is_none() && !self.is_resolved(value)? {
                    self.later.push(value);
                    // Its type must be there before it can be declared.
                    let ty = value.ty().map(|ty| self.void_or_known(*ty)).transpose()?;
                    self.promise(value, ty)?;
                }
            }
        }
        needed.extend(view.decorations().flat_map(|found| found.source().args().skip(1)));
        Ok(needed)
    }

    /// The copy of a type that cannot wait its turn, which is void in any valid module.
    fn void_or_known(&mut self, ty: View<'s>) -> Result<Type> {
        match self.counterpart(ty) {
            Some(copy) => Ok(Type(copy)),
            None if ty.op() == Op::TypeVoid => self.dest.void_type(),
            None => ty.refuse(ErrorKind::Invalid, "it is used before its definition"),
        }
    }

    fn promise(&mut self, view: View<'s>, ty: Option<Type>) -> Result<()> {
        let copy = match ty {
            Some(ty) if view.op() != Op::Function => self.dest.declare_value(ty)?,
            None if view.op().is_type() => self.dest.declare_type()?.inst(),
            _ => return view.refuse(ErrorKind::Invalid, "it depends on itself"),
        };
        self.promised.insert(view.index());
        self.importer.copies.insert(view, copy);
        Ok(())
    }

    /// `view` turns out to need itself. Finds the same cycle in the destination, or begins a new one.
    fn close_cycle(&mut self, view: View<'s>) -> Result<()> {
        if self.promised.contains(&view.index()) {
            return Ok(());
        }
        let candidates = self.importer.lookalikes.find(self.dest, Key::of_outline(view));
        let known = |view| self.counterpart(view);
        let pairs = candidates
            .into_iter()
            .find_map(|own| match_types(view, own, Strictness::Names, known).ok());
        let Some(pairs) = pairs else {
            let ty = view.ty().map(|ty| self.void_or_known(*ty)).transpose()?;
            return self.promise(view, ty);
        };
        for (original, own) in pairs {
            self.importer.copies.insert(original, own);
            self.copy_forward_declaration(self.importer.source.view(original), own)?;
        }
        Ok(())
    }

    fn copy_forward_declaration(&mut self, view: View<'s>, copy: Inst) -> Result<()> {
        if is_declared_forward(view) { declare_forward(self.dest, copy) } else { Ok(()) }
    }

    fn copy_of(&self, view: View<'s>) -> Result<Inst> {
        self.counterpart(view).ok_or_else(|| {
            view.error(ErrorKind::Handle, "its copy was erased while it was being imported")
        })
    }

    /// Operands whose ids all have their copies.
    fn translate(&self, operands: impl Iterator<Item = Operand>) -> Result<Operands> {
        let translate = |operand| match operand {
            Operand::Id(id) => self.copy_of(self.importer.source.view(id)).map(Operand::Id),
            literal => Ok(literal),
        };
        operands.map(translate).collect()
    }

    fn parts_of(&self, view: View<'s>) -> Result<(Option<Type>, Operands)> {
        let ty = view.ty().map(|ty| self.copy_of(*ty).map(Type)).transpose()?;
        Ok((ty, self.translate(view.operands())?))
    }

    /// Copies or finds a global whose operands have their copies.
    fn create(&mut self, view: View<'s>) -> Result<()> {
        let (ty, operands) = self.parts_of(view)?;
        let op = self.suited_op(view, &operands);
        let place = Place::Section(view.section().unwrap_or(Section::Globals));
        let is_promised = self.promised.remove(&view.index());
        let copy = if is_promised {
            let copy = self.copy_of(view)?;
            self.dest.define(copy, place, op, &operands).map(|()| copy)?
        } else if let Some(own) = self.find(view, op, ty, &operands)? {
            self.importer.copies.insert(view, own);
            self.copy_forward_declaration(view, own)?;
            let is_nameless = || names_hash(self.dest.view(own)) == 0;
            return if names_hash(view) != 0 && is_nameless() {
                self.copy_names(view, own)
            } else {
                Ok(())
            };
        } else if let Some(function) = view.as_function() {
            self.declare_function(function)?
        } else {
            self.dest.insert(place, op, ty, &operands)?
        };
        self.importer.copies.insert(view, copy);
        for part in continuations(view).filter(|_| !is_continuation(view)) {
            let (ty, operands) = self.parts_of(part)?;
            let copy = self.dest.insert(place, part.op(), ty, &operands)?;
            self.importer.copies.insert(part, copy);
        }
        self.copy_annotations(view, copy)?;
        self.copy_forward_declaration(view, copy)?;
        self.importer.lookalikes.note(self.dest.view(copy));
        if is_promised && op.is_type() {
            self.importer.lookalikes.note_users_of(self.dest.view(copy));
        }
        if view.markers().next().is_some() {
            self.unplaced.push((view, copy));
        }
        let has_debug_info =
            || self.importer.source.imports.iter().any(|set| set.family.is_debug_info());
        if op.is_variable() && !self.importer.is_verbatim && has_debug_info() {
            let descriptions = view.uses().filter(|found| found.kind() == UseKind::Debug);
            self.later
                .extend(descriptions.map(|found| found.user()).filter(|user| user.is_global()));
        }
        Ok(())
    }

    /// The opcode for `view` now that it has these operands.
    fn suited_op(&self, view: View<'s>, operands: &[Operand]) -> Op {
        let mut values = operands.iter().filter_map(Operand::id).map(|id| self.dest.view(id));
        match view.op() {
            Op::ConstantComposite if values.any(|value| value.op().is_spec_constant()) => {
                Op::SpecConstantComposite
            }
            Op::ExtInstWithForwardRefsKHR if values.all(View::is_defined) => Op::ExtInst,
            op => op,
        }
    }

    /// What the destination has that can stand for `view`.
    fn find(
        &mut self,
        view: View<'s>,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
    ) -> Result<Option<Inst>> {
        if op == Op::ExtInstImport {
            let is_foreign =
                |set: &&_| self.importer.source.grammars.iter().any(|own| std::ptr::eq(*own, *set));
            if let Some(set) = view.ext_inst_set().filter(is_foreign) {
                self.dest.add_grammar(set);
            }
            return Ok(self.dest.find_set(&view.string(0).unwrap_or_default()).map(View::inst));
        }
        let is_decorated_alike = |own: &View| plain_decorations(*own) == plain_decorations(view);
        if let Some(key) = ty.and_then(|ty| Key::of_builtin(view, ty)) {
            let candidates = self.importer.lookalikes.find(self.dest, key).into_iter();
            let mut candidates = candidates.filter(|own| own.type_handle() == ty);
            return Ok(candidates.find(is_decorated_alike).map(View::inst));
        }
        if !op.is_shareable() || continuations(view).next().is_some() {
            return Ok(None);
        }
        let mut decorations = Vec::new();
        for found in view.decorations().filter(|found| self.carries(view, *found)) {
            let operands = self.translate(found.operands())?.into_vec();
            decorations.push(Annotation { member: found.member(), kind: found.kind(), operands });
        }
        let first = self.dest.find_global(op, ty, operands, &decorations);
        let Some(first) = first.filter(|_| op == Op::TypeStruct) else { return Ok(first) };
        // Structs that differ only in their names stay apart, for reflection and debuggers.
        let (names, own_names) = (names_hash(view), names_hash(self.dest.view(first)));
        if names == own_names || names == 0 || own_names == 0 {
            return Ok(Some(first));
        }
        let candidates = self.importer.lookalikes.find(self.dest, Key::of_struct(view, operands));
        let mut candidates =
            candidates.into_iter().filter(|own| own.operands().eq(operands.iter().cloned()));
        let is_plain = decorations.iter().all(|d| d.operands.iter().all(|o| o.id().is_none()));
        Ok(candidates.find(is_decorated_alike).filter(|_| is_plain).map(View::inst))
    }

    /// False for what would speak for the whole destination: an export, or the workgroup's size.
    fn carries(&self, view: View<'s>, found: DecorationView<'s>) -> bool {
        self.importer.is_verbatim
            || match found.kind() {
                Decoration::LinkageAttributes => {
                    found.operands().nth(1) == Some(LinkageType::Import.into())
                }
                Decoration::BuiltIn if !view.op().is_variable() => {
                    found.enumerant() != Some(BuiltIn::WorkgroupSize)
                }
                _ => true,
            }
    }

    fn copy_names(&mut self, view: View<'s>, copy: Inst) -> Result<()> {
        for name in view.names() {
            let operands: Operands =
                [copy.into()].into_iter().chain(name.operands().skip(1)).collect();
            self.dest.add_global(name.op(), None, &operands)?;
        }
        Ok(())
    }

    /// Gives `copy` the names and decorations of `view`.
    #[inline]
    pub(super) fn copy_annotations(&mut self, view: View<'s>, copy: Inst) -> Result<()> {
        if view.annotation_uses().next().is_none() {
            return Ok(());
        }
        self.copy_names(view, copy)?;
        // What the decorations of a global name was copied before it.
        let is_local = !view.is_outermost();
        let mut shared = IndexSet::<Annotation, FxBuildHasher>::default();
        for found in view.decorations() {
            let source = found.source();
            if !self.carries(view, found) {
                continue;
            }
            refuse_opaque(source)?;
            self.has_imports |= found.kind() == Decoration::LinkageAttributes;
            for value in source.args().skip(1).filter(|_| is_local) {
                self.global(value)?;
            }
            if source.arg(0) == Some(view) {
                let mut operands = self.translate(source.operands().skip(1))?;
                operands.insert(0, copy.into());
                self.dest.add_global(source.op(), None, &operands)?;
            } else {
                let operands = self.translate(found.operands())?.into_vec();
                shared.insert(Annotation { member: found.member(), kind: found.kind(), operands });
            }
        }
        if shared.is_empty() {
            return Ok(());
        }
        for own in self.dest.view(copy).decorations() {
            shared.shift_remove(&own.to_annotation());
        }
        if view.op().is_type() || shared.iter().any(|each| each.member.is_some()) {
            return shared.iter().try_for_each(|each| self.dest.annotate(copy, each));
        }
        // Validators accept decorations on a value through a group that they refuse directly.
        let group = self.dest.add_global(Op::DecorationGroup, None, &[])?;
        shared.iter().try_for_each(|each| self.dest.annotate(group, each))?;
        self.dest.move_to(group, Place::Section(Section::Annotations))?;
        self.dest.add_global(Op::GroupDecorate, None, &[group.into(), copy.into()]).map(drop)
    }
}
