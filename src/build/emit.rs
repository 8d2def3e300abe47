//! The path by which every instruction enters the module.

use super::arg::{Arg, Args, list};
use super::builder::Builder;
use super::draft::Draft;
use super::exits::check_leavable;
use super::repeat::Call;
use super::{misuse, reach};
use crate::error::{ErrorKind, Result};
use crate::grammar::{Role, Shape};
use crate::ir::{Gap, Inst, Module, Place, Slot, Type, TypeView, View};
use crate::semantics::Layouts;
use crate::spv::{Decoration, MemoryAccess, Op, Section, StorageClass, Version};

const GLOBALS: Place = Place::Section(Section::Globals);

impl Builder<'_> {
    /// Any instruction, with any operands. The grammar says which numbers are to be constants.
    ///
    /// ```
    /// # use spvgen::{Builder, Inst, Op, spv::ImageOperands};
    /// # fn f(b: &Builder, texture: Inst, uv: Inst) -> spvgen::Result<Inst> {
    /// b.emit(Op::ImageSampleImplicitLod, (texture, uv, ImageOperands::Bias, 0.5))
    /// # }
    /// ```
    ///
    /// An opcode that the grammar lacks has a result if it is given a type by [`Builder::typed`].
    pub fn emit(&self, op: Op, operands: impl Args) -> Result<Inst> {
        self.build(op, self.given, &list(operands))
    }

    /// [`Builder::emit`] for a list that is made at run time. Without a result type, it is inferred.
    #[inline]
    pub fn emit_as(&self, op: Op, ty: Option<Type>, operands: &[Arg]) -> Result<Inst> {
        self.build(op, ty.or(self.given), operands)
    }

    /// One instruction as binary words, whose ids are found through the grammar. Types are not
    /// checked, and the result gets an id of its own.
    pub fn emit_words(&self, words: &[u32]) -> Result<Inst> {
        let module = &mut **self.module()?;
        let home = words.first().and_then(|word| Op(*word as u16).section());
        let inst = module.insert_words(home.map_or(self.place(), Place::Section), words)?;
        if home.is_none() {
            self.advance(module, inst)?;
        }
        Ok(inst)
    }

    #[inline]
    pub(super) fn value(&self, opcode: u16, args: &[Arg]) -> Result<Inst> {
        self.build(Op(opcode), self.given, args)
    }

    #[inline]
    pub(super) fn value_of_type(&self, ty: Type, opcode: u16, args: &[Arg]) -> Result<Inst> {
        self.build(Op(opcode), Some(ty), args)
    }

    #[inline]
    pub(super) fn statement(&self, opcode: u16, args: &[Arg]) -> Result<()> {
        self.build(Op(opcode), None, args).map(drop)
    }

    #[inline]
    pub(super) fn declaration(&self, opcode: u16, args: &[Arg]) -> Result<Type> {
        self.build(Op(opcode), None, args).map(Type)
    }

    /// An instruction on the way to another, to which [`Builder::typed`] does not apply.
    pub(super) fn step(&self, op: Op, operands: impl Args) -> Result<Inst> {
        self.build(op, None, &list(operands))
    }

    pub(super) fn build(&self, op: Op, ty: Option<Type>, args: &[Arg]) -> Result<Inst> {
        let mut guard = self.module()?;
        let (module, shape, place) = (&mut **guard, Shape::of(op), self.place());
        let is_open = |gap: &Gap| {
            module.at(gap.parent).op() == Op::Label && !module.at(gap.prev).op().is_terminator()
        };
        let gap = module.gap(place).ok().filter(is_open);
        let mut call = Call::new(op, shape, args.len());
        let Some(gap) =
            gap.filter(|gap| call.describe(module, shape, ty, args, gap.parent).is_some())
        else {
            drop(guard);
            return self.check_and_build(op, ty, args);
        };
        if call.repeat(module, shape, args).is_none() {
            drop(guard);
            let inst = self.check_and_build(op, ty, args)?;
            call.remember(&mut **self.module()?, inst, args.len());
            return Ok(inst);
        }
        let slot = module.insert_plain(gap, &call.encoding)?;
        let inst = module.handle(slot);
        debug_assert!(module.at(slot).check_types().and(misuse::check(module.at(slot))).is_ok());
        self.advance(module, inst)?;
        note(module, inst, place, call.is_far).map(|()| inst)
    }

    #[inline(never)]
    fn check_and_build(&self, op: Op, ty: Option<Type>, args: &[Arg]) -> Result<Inst> {
        if op == Op::Select
            && let Some(condition) = self.widened_condition(args)?
        {
            return self.build(op, ty, &[condition.into(), args[1], args[2]]);
        }
        let (module, shape, place) = (&mut **self.module()?, Shape::of(op), self.place());
        if shape.role == Role::Body && matches!(place, Place::Section(Section::Globals)) {
            return match op {
                Op::CompositeConstruct => module.build_global(Op::SpecConstantComposite, ty, args),
                _ => module.build_global(Op::SpecConstantOp, ty, &list((op, args))),
            };
        }
        if shape.role == Role::Global || matches!(op, Op::Undef | Op::PoisonKHR) {
            return module.build_global(op, ty, args);
        }
        let mut gap = module.gap(place)?;
        let parent = gap.parent;
        let mut draft = Draft::new(op, shape, ty.is_some());
        let aligned;
        let args = match device_alignment(module, op, args)? {
            None => args,
            Some(bytes) => {
                aligned = list((args, MemoryAccess::Aligned, bytes));
                &aligned
            }
        };
        draft.extend(module, shape, args)?;
        draft.settle(module, ty, parent)?;
        let own_place = home(module, &draft, parent);
        if let (None, Place::EndOf(_)) = (own_place, place)
            && module.at(module.at(parent).node.link).op().is_terminator()
        {
            if !self.pass_exit(module)? {
                return Err(draft.error(module, ErrorKind::Edit, "the block has already ended"));
            }
            gap = module.gap(self.place())?;
        } else if own_place.is_some() || module.at(parent).as_block().is_none() {
            // New constants have moved the end of a section.
            gap = module.gap(own_place.unwrap_or(place))?;
        }
        if op.is_terminator()
            && !op.is_branch()
            && let Some(block) = module.at(parent).as_block()
        {
            check_leavable(module, &module.drafts.open, block.handle())?;
        }
        let slot = module.insert_encoded(gap, &draft.encoding)?;
        let inst = module.handle(slot);
        if misuse::concerns(op) {
            admit(module, inst)?;
        }
        if own_place.is_none() {
            self.advance(module, inst)?;
        }
        note(module, inst, place, true).map(|()| inst)
    }

    /// Moves past an instruction that was just put at the builder's place, and gives it the
    /// builder's source position.
    #[inline(always)]
    fn advance(&self, module: &mut Module, inst: Inst) -> Result<()> {
        if let Place::After(_) | Place::BodyOf(_) = self.place() {
            self.shared.place.set(Place::After(inst));
        }
        match self.shared.position.get() {
            Some(position) => module.set_position(inst, position),
            None => Ok(()),
        }
    }

    /// Before SPIR-V 1.4, selecting between vectors takes a condition for each component.
    fn widened_condition(&self, args: &[Arg]) -> Result<Option<Inst>> {
        let (condition, lanes) = {
            let module = self.module()?;
            let ty = |arg: &Arg| module.get(arg.inst()?)?.ty();
            let is_early = module.version() < Version::V1_4;
            let [condition, first, second] = args else { return Ok(None) };
            let lanes = ty(first).or(ty(second)).map_or(1, TypeView::lanes);
            if !is_early || lanes == 1 || ty(condition).is_none_or(|ty| ty.op() != Op::TypeBool) {
                return Ok(None);
            }
            (*condition, lanes)
        };
        self.splat(condition, lanes).map(Some)
    }
}

impl Module {
    /// Checks and adds an instruction outside functions. Types and constants are shared.
    pub(super) fn build_global(&mut self, op: Op, ty: Option<Type>, args: &[Arg]) -> Result<Inst> {
        let shape = Shape::of(op);
        let mut draft = Draft::new(op, shape, ty.is_some());
        draft.extend(self, shape, args)?;
        draft.settle(self, ty, self.parent_of(GLOBALS)?)?;
        let (home, bound) = (op.section().map_or(GLOBALS, Place::Section), self.bound());
        let inst = match op.is_shareable() {
            true => self.intern_encoded(&draft.encoding, &[]),
            false => self.insert_tagged(home, &draft.encoding).map(|slot| self.handle(slot)),
        }?;
        match misuse::check(self.view(inst)) {
            // One that the module already had is not this call's fault.
            Err(error) if self.view(inst).id() >= Some(bound) => self.erase(inst).and(Err(error)),
            _ => Ok(inst),
        }
    }
}

/// Notes what must be checked of a new instruction later, and passes `NonUniform` on to it.
#[inline(always)]
fn note(module: &mut Module, inst: Inst, place: Place, may_be_far: bool) -> Result<()> {
    let reaches_out = |view: View| view.op() == Op::Phi || reach::reaches_out(view);
    if !matches!(place, Place::EndOf(_)) || (may_be_far && reaches_out(module.view(inst))) {
        module.drafts.doubtful.push(inst);
    }
    match module.may_be_non_uniform && leads_to_resource(module.view(inst)) {
        true => carry_non_uniform(module, inst),
        false => Ok(()),
    }
}

/// Takes a new instruction out again if it is misuse.
fn admit(module: &mut Module, inst: Inst) -> Result<()> {
    let view = module.view(inst);
    if let Err(error) = misuse::check(view) {
        return module.erase(inst).and(Err(error));
    }
    if misuse::has_workgroup_scope(view) {
        module.drafts.workgroup_scoped.push(inst);
    }
    Ok(())
}

/// The place of a phi or a variable, which does not depend on the builder's.
#[inline]
fn home(module: &Module, draft: &Draft, parent: Slot) -> Option<Place> {
    let op = draft.encoding.op;
    let block = match op {
        Op::Phi => module.at(parent).as_block()?,
        _ if !op.is_variable() => return None,
        _ if draft.raw_operands().0[0] != StorageClass::Function.0 => return Some(GLOBALS),
        _ => module.at(parent).function()?.entry_block()?,
    };
    let is_last = module.at(block.node.link).op() == op;
    Some(if is_last { Place::EndOf(block.handle()) } else { Place::StartOf(block.handle()) })
}

/// The alignment to state for a plain load or store through a buffer device address.
#[inline]
fn device_alignment(module: &Module, op: Op, args: &[Arg]) -> Result<Option<u32>> {
    let ((Op::Load, [pointer]) | (Op::Store, [pointer, _])) = (op, args) else { return Ok(None) };
    let ty = pointer.inst().and_then(|pointer| module.get(pointer)?.ty());
    let ty = ty.filter(|ty| ty.storage_class() == Some(StorageClass::PhysicalStorageBuffer));
    let alignment = |pointee| Ok(Layouts::as_declared().of(pointee)?.alignment);
    ty.and_then(TypeView::pointee).map(alignment).transpose()
}

/// Whether the instruction can lie between an index and the resource that it selects.
#[inline]
pub(super) fn leads_to_resource(view: View<'_>) -> bool {
    match view.op() {
        Op::AccessChain | Op::InBoundsAccessChain | Op::ImageTexelPointer => true,
        Op::SampledImage | Op::Image => true,
        Op::Load | Op::CopyObject => view.ty().is_some_and(TypeView::is_descriptor),
        _ => false,
    }
}

/// Decorates an instruction `NonUniform` if one of its operands is.
#[inline(never)]
fn carry_non_uniform(module: &mut Module, inst: Inst) -> Result<()> {
    let is_marked = module.view(inst).args().any(|arg| arg.has(Decoration::NonUniform));
    if is_marked { module.decorate(inst, Decoration::NonUniform, &[]) } else { Ok(()) }
}
