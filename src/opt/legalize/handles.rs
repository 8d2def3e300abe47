//! Replacing the resources that are held in variables, composites, phis and calls with handles.

use super::super::emit;
use super::holders::{Holders, is_array, is_local};
use super::sites::{ELEMENTS, INDICES, MARKED, SELECTED, SITE, Site, Sites, VARIATION};
use spvgen::ir::{SideTable, TypeView, UseKind};
use spvgen::spv::{Decoration, DecorationRole, StorageClass};
use spvgen::{ErrorKind, Inst, Module, Op, Operand, Place, Result, Section, Type, View, operands};

/// How many descriptors may be listed one by one, in all.
const MOST_LISTED: usize = 1 << 18;
const MOST_LEVELS: usize = 64;

struct Lowering<'a> {
    module: &'a mut Module,
    holders: &'a Holders,
    /// The type with handles for each that holds resources, or points at a local that does.
    types: SideTable<Type>,
    handle: Type,
    /// The old type of each value that now has handles, or points at some.
    old_types: SideTable<Type>,
    stand_ins: SideTable<Inst>,
    sites: Sites,
    listed: usize,
}

pub fn introduce(module: &mut Module, holders: &Holders) -> Result<Sites> {
    let (uint, length) = (module.int_type(32, false)?, emit::uint(module, ELEMENTS as u32)?);
    let handle = module.intern_type(Op::TypeArray, operands![uint, length], &[])?;
    let (types, old_types, stand_ins, sites) = Default::default();
    let mut all =
        Lowering { module, holders, types, handle, old_types, stand_ins, sites, listed: 0 };
    all.lower_types()?;
    all.copy_by_value()?;
    let code = all.module.section(Section::Functions).handles();
    all.retype(&code)?;
    code.iter().try_for_each(|inst| all.give_handles(*inst))?;
    code.iter().try_for_each(|inst| all.give_resources(*inst))?;
    all.erase_leftovers(&code)?;
    all.make_stand_ins_alias()?;
    Ok(all.sites)
}

impl Lowering<'_> {
    fn lower_types(&mut self) -> Result<()> {
        for ty in Vec::from_iter(self.module.types().map(TypeView::handle)) {
            let view = self.module.view(ty);
            if self.holders.is_one_handle(view) {
                self.types.insert(ty, self.handle);
            } else if self.holders.holds(view) || self.holders.points_at_local(view) {
                let lower = |own: Operand| {
                    own.id().and_then(|id| self.types.get(id)).map_or(own, |new| (*new).into())
                };
                let (op, operands) = (view.op(), Vec::from_iter(view.operands().map(lower)));
                self.types.insert(ty, self.module.intern_type(op, &operands, &[])?);
            }
        }
        Ok(())
    }

    fn copy_by_value(&mut self) -> Result<()> {
        let copies = emit::find(self.module, |own| {
            own.op() == Op::CopyMemory
                && own.arg(0).and_then(View::ty).is_some_and(|ty| self.holders.points_at_local(ty))
        });
        for copy in copies {
            let view = self.module.view(copy);
            let (target, source) = (emit::operand(view, 0)?.inst(), emit::operand(view, 1)?.inst());
            let value = emit::load(self.module, Place::Before(copy), source)?;
            self.module.redefine(copy, Op::Store, None, operands![target, value])?;
        }
        Ok(())
    }

    fn is_lowered(&self, value: impl Into<Inst>) -> bool {
        self.old_types.contains(value)
    }

    /// The old type of a value that is now a handle or an aggregate with handles.
    fn held_type(&self, value: impl Into<Inst>) -> Option<TypeView<'_>> {
        self.old_types.get(value).map(|ty| self.module.view(*ty)).filter(|ty| !is_local(*ty))
    }

    /// A resource that is loaded from its descriptor, or a pointer that is derived from one, stays.
    fn must_change(&self, inst: View<'_>, ty: TypeView<'_>) -> bool {
        let follows_first = || inst.arg(0).is_some_and(|own| self.is_lowered(own));
        match inst.op() {
            _ if !self.holders.is_resource(ty) => true,
            Op::Load | Op::CopyObject => follows_first(),
            op => {
                [Op::CompositeExtract, Op::Phi, Op::Select, Op::Undef].contains(&op)
                    || [Op::Function, Op::FunctionParameter, Op::FunctionCall].contains(&op)
            }
        }
    }

    fn retype(&mut self, code: &[Inst]) -> Result<()> {
        let globals = Vec::from_iter(self.module.global_variables().map(View::inst));
        for &inst in globals.iter().chain(code) {
            let view = self.module.view(inst);
            let old =
                view.ty().filter(|ty| self.types.contains(*ty) && self.must_change(view, *ty));
            let Some((old, &new)) = old.and_then(|ty| Some((ty.handle(), self.types.get(ty)?)))
            else {
                continue;
            };
            if let Some(initial) = view.arg(1).filter(|_| view.op() == Op::Variable) {
                let handle = self.handle_for(initial.inst(), Place::Before(inst))?;
                self.module.set_operand(inst, 1, handle)?;
            }
            self.old_types.insert(inst, old);
            self.module.set_type(inst, new)?;
        }
        for function in Vec::from_iter(self.module.functions().map(|own| own.handle())) {
            super::pointers::update_signature(self.module, function)?;
        }
        Ok(())
    }

    /// Mends an instruction that takes or gives handles.
    fn give_handles(&mut self, inst: Inst) -> Result<()> {
        let (view, place) = (self.module.view(inst), Place::Before(inst));
        let (op, old) = (view.op(), self.held_type(inst).map(TypeView::handle));
        let first = view.arg(0).map(View::inst);
        let value = match (op, old.zip(first)) {
            (Op::Load, Some((_, pointer))) if self.is_lowered(pointer) => {
                self.read(pointer, place)?
            }
            (Op::Load, Some((ty, pointer))) => self.list_handles(pointer, ty, place, 0)?,
            (Op::CompositeExtract, Some((_, whole))) => self.extract(inst, whole)?,
            (Op::CopyLogical, Some((_, source))) if view.ty() == self.module.view(source).ty() => {
                source
            }
            _ => {
                for at in (0..view.operand_count())
                    .filter(|at| self.takes_handle(view, *at))
                    .collect::<Vec<_>>()
                {
                    let view = self.module.view(inst);
                    let source =
                        view.arg(at + 1).and_then(View::as_block).filter(|_| op == Op::Phi);
                    let place = match source.or(view.block().filter(|_| op.is_terminator())) {
                        Some(block) => Place::BeforeExit(block.handle()),
                        None => place,
                    };
                    let handle = self.handle_for(emit::operand(view, at)?.inst(), place)?;
                    self.module.set_operand(inst, at, handle)?;
                }
                if op != Op::Select || self.module.view(inst).type_handle() != Some(self.handle) {
                    return Ok(());
                }
                self.select_elements(inst)?
            }
        };
        let ty = self.module.view(inst).type_handle();
        self.module.redefine(inst, Op::CopyObject, ty, operands![value])
    }

    /// Before SPIR-V 1.4, an array cannot be selected whole.
    fn select_elements(&mut self, select: Inst) -> Result<Inst> {
        let (view, place) = (self.module.view(select), Place::Before(select));
        let [condition, yes, no] = [0, 1, 2].map(|at| emit::operand(view, at).map(View::inst));
        let (condition, uint) = (condition?, self.module.int_type(32, false)?);
        let mut elements: Vec<Operand> = Vec::new();
        for (yes, no) in self.elements(yes?, place)?.into_iter().zip(self.elements(no?, place)?) {
            elements.push(
                self.module
                    .insert(place, Op::Select, Some(uint), operands![condition, yes, no])?
                    .into(),
            );
        }
        let selected = emit::uint(self.module, SELECTED)?;
        let both = [elements[VARIATION].clone(), selected.into()];
        elements[VARIATION] = self.module.insert(place, Op::BitwiseOr, Some(uint), &both)?.into();
        self.module.insert(place, Op::CompositeConstruct, Some(self.handle), &elements)
    }

    /// Whether an operand holds resources that its user only passes on.
    fn takes_handle(&self, user: View<'_>, at: usize) -> bool {
        let holds = |own: View| {
            self.held_type(own).is_some() || own.ty().is_some_and(|ty| self.holders.holds(ty))
        };
        user.arg(at).is_some_and(holds)
            && match user.op() {
                Op::Store => at == 1 && user.arg(0).is_some_and(|own| self.is_lowered(own)),
                Op::FunctionCall => at > 0,
                Op::ReturnValue => true,
                _ => self.held_type(user).is_some() && user.op() != Op::Function,
            }
    }

    fn handle_for(&mut self, value: Inst, place: Place) -> Result<Inst> {
        let mut view = self.module.view(value);
        let mut is_non_uniform = false;
        for _ in 0..MOST_LEVELS {
            is_non_uniform |= view.has(Decoration::NonUniform);
            let lowered = view.ty().and_then(|ty| self.types.get(ty)).copied();
            match (view.op(), lowered) {
                _ if self.is_lowered(view) => return Ok(view.inst()),
                (Op::Undef, Some(ty)) => return self.module.undef(ty),
                (Op::ConstantNull, Some(ty)) => {
                    return self.module.intern(Op::ConstantNull, Some(ty), &[], &[]);
                }
                _ if view.storage_class().is_some() => {
                    return self.handle_at(view.inst(), is_non_uniform, place);
                }
                (Op::Load, _) => {
                    return self.handle_at(emit::operand(view, 0)?.inst(), is_non_uniform, place);
                }
                (Op::CopyObject, _) => view = emit::operand(view, 0)?,
                _ => break,
            }
        }
        view.refuse(
            ErrorKind::Unsupported,
            "this resource is held in a variable, but comes from no descriptor",
        )
    }

    /// The handle of what a pointer into a global variable points at.
    fn handle_at(&mut self, pointer: Inst, mut is_non_uniform: bool, place: Place) -> Result<Inst> {
        let view = self.module.view(pointer);
        let path = view.pointer_path();
        let root = path.root.inst();
        let old_root = self.held_type(root).or(path.root.ty()).and_then(TypeView::pointee);
        let (mut ty, mut steps, mut indices) = (old_root, Vec::new(), Vec::new());
        for index in &path.indices {
            let is_member = ty.is_some_and(|ty| ty.op() == Op::TypeStruct);
            steps.push(index.constant_bits().filter(|_| is_member).map(|bits| bits as u32));
            indices.extend((!is_member).then(|| index.inst()));
            ty = ty.and_then(|ty| emit::part(ty, *index));
        }
        is_non_uniform |=
            path.indices.iter().chain([&view]).any(|own| own.has(Decoration::NonUniform));
        while steps.last() == Some(&None) {
            steps.pop();
        }
        let is_bound = path.root.is_global() && path.root.op() == Op::Variable;
        let mut handle = match self.is_lowered(root) {
            true if steps.is_empty() && path.is_exact => root,
            false if is_bound && path.is_exact && ty.is_some() => {
                let number = self.sites.all.insert_full(Site { variable: root, path: steps }).0;
                let mut elements = [emit::uint(self.module, 0)?; ELEMENTS];
                elements[SITE] = emit::uint(self.module, number as u32 + 1)?;
                self.module.constant_composite(self.handle, &elements)?
            }
            _ => {
                return view.refuse(
                    ErrorKind::Unsupported,
                    "it is held in a variable, but leads to no descriptor",
                );
            }
        };
        for index in indices {
            handle = self.indexed(handle, index, is_non_uniform, place)?;
        }
        Ok(handle)
    }

    /// The handle of an element of the array that `handle` stands for.
    fn indexed(
        &mut self,
        handle: Inst,
        index: Inst,
        is_non_uniform: bool,
        place: Place,
    ) -> Result<Inst> {
        let is_non_uniform = is_non_uniform || self.module.view(index).has(Decoration::NonUniform);
        let mut elements = self.elements(handle, place)?;
        if is_non_uniform {
            elements[VARIATION] = emit::uint(self.module, MARKED)?;
        }
        let uint = self.module.int_type(32, false)?;
        elements.insert(INDICES, emit::as_integer(self.module, place, index, uint)?);
        let operands = Vec::from_iter(elements[..ELEMENTS].iter().copied().map(Operand::Id));
        emit::compute(self.module, place, Op::CompositeConstruct, self.handle, &operands)
    }

    fn elements(&mut self, handle: Inst, place: Place) -> Result<Vec<Inst>> {
        let uint = self.module.int_type(32, false)?;
        let element = |at| {
            emit::compute(self.module, place, Op::CompositeExtract, uint, operands![handle, at])
        };
        (0..ELEMENTS as u32).map(element).collect()
    }

    /// The value, with handles, of what a pointer into a global variable points at.
    fn list_handles(
        &mut self,
        pointer: Inst,
        ty: Type,
        place: Place,
        depth: usize,
    ) -> Result<Inst> {
        let view = self.module.view(ty);
        let Some(&lowered) = self.types.get(ty) else {
            return emit::load(self.module, place, pointer);
        };
        if self.holders.is_one_handle(view) {
            return self.handle_at(pointer, false, place);
        }
        let count = view
            .member_count()
            .filter(|own| self.listed + *own as usize <= MOST_LISTED && depth < MOST_LEVELS);
        let Some(count) = count else {
            let why =
                "its elements are assigned one by one, and they are too many or of no fixed number";
            return self.module.view(pointer).refuse(ErrorKind::Limit, why);
        };
        self.listed += count as usize;
        let mut members = Vec::new();
        for at in 0..count {
            let index = emit::uint(self.module, at)?;
            let member = emit::chain(self.module, place, pointer, &[index])?;
            let ty = emit::pointee_of(self.module.view(member))?.handle();
            members.push(self.list_handles(member, ty, place, depth + 1)?.into());
        }
        emit::compute(self.module, place, Op::CompositeConstruct, lowered, &members)
    }

    /// How many of these indices into an old type come before it is one handle.
    fn depth_of_handle(&self, old: Option<TypeView<'_>>, indices: &[Inst]) -> usize {
        let steps = indices.iter().scan(old, |ty, index| {
            let whole = ty.filter(|own| !self.holders.is_one_handle(*own))?;
            *ty = emit::part(whole, self.module.view(*index));
            Some(())
        });
        steps.count()
    }

    /// Loads through a pointer to a local, which may lead into an array that is now one handle.
    fn read(&mut self, pointer: Inst, place: Place) -> Result<Inst> {
        let view = self.module.view(pointer);
        let (path, is_non_uniform) = (view.pointer_path(), view.has(Decoration::NonUniform));
        let (root, indices) =
            (path.root.inst(), Vec::from_iter(path.indices.iter().map(|own| own.inst())));
        let old = self.old_types.get(root).and_then(|ty| self.module.view(*ty).pointee());
        let (outer, inner) = indices.split_at(self.depth_of_handle(old, &indices));
        let pointer =
            if inner.is_empty() { pointer } else { emit::chain(self.module, place, root, outer)? };
        let whole = emit::load(self.module, place, pointer)?;
        inner
            .iter()
            .try_fold(whole, |handle, index| self.indexed(handle, *index, is_non_uniform, place))
    }

    fn extract(&mut self, inst: Inst, whole: Inst) -> Result<Inst> {
        let (path, place) =
            (Vec::from_iter(self.module.view(inst).literals()), Place::Before(inst));
        let indices: Vec<Inst> =
            path.iter().map(|at| emit::uint(self.module, *at)).collect::<Result<_>>()?;
        let old = self.held_type(whole).or(self.module.view(whole).ty());
        let depth = self.depth_of_handle(old, &indices);
        let whole = self.handle_for(whole, place)?;
        let outer = emit::extract(self.module, place, whole, &path[..depth])?;
        indices[depth..]
            .iter()
            .try_fold(outer, |handle, index| self.indexed(handle, *index, false, place))
    }

    /// Gives an instruction that needs a resource itself one from a stand-in.
    fn give_resources(&mut self, user: Inst) -> Result<()> {
        let (view, place) = (self.module.view(user), Place::Before(user));
        let op = view.op();
        if self.held_type(user).is_some() || view.is_non_semantic() || view.debug_op().is_some() {
            return Ok(());
        }
        let needs_resource = |at: &usize| {
            view.arg(*at).is_some_and(|own| match self.held_type(own) {
                Some(ty) => {
                    self.holders.is_resource(ty)
                        && own.op() != Op::Function
                        && !self.takes_handle(view, *at)
                }
                None => op == Op::ImageTexelPointer && self.is_lowered(own),
            })
        };
        for at in Vec::from_iter((0..view.operand_count()).filter(needs_resource)) {
            let value = emit::operand(self.module.view(user), at)?.inst();
            let Some(old) = self.old_types.get(value).map(|ty| self.module.view(*ty)) else {
                continue;
            };
            let (is_pointer, is_to_local) = (old.storage_class().is_some(), is_local(old));
            let class = old
                .storage_class()
                .filter(|_| !is_to_local)
                .unwrap_or(StorageClass::UniformConstant);
            let target = old.pointee().unwrap_or(old).handle();
            let handle = if is_to_local { self.read(value, place)? } else { value };
            let (stand_in, mut elements) =
                (self.stand_in(class, target)?, self.elements(handle, place)?);
            if self.module.view(value).has(Decoration::NonUniform) {
                elements[VARIATION] = emit::uint(self.module, MARKED)?;
            }
            let pointer = emit::chain(self.module, place, stand_in, &elements)?;
            let resource =
                if is_pointer { pointer } else { emit::load(self.module, place, pointer)? };
            self.module.set_operand(user, at, resource)?;
        }
        Ok(())
    }

    fn stand_in(&mut self, class: StorageClass, target: Type) -> Result<Inst> {
        let key = self.module.pointer_type(class, target)?;
        if let Some(known) = self.stand_ins.get(key) {
            return Ok(*known);
        }
        let nest = |ty: Type, _| self.module.intern_type(Op::TypeRuntimeArray, operands![ty], &[]);
        let nested = (0..ELEMENTS).try_fold(target, nest)?;
        let pointer = self.module.pointer_type(class, nested)?;
        let variable = self.module.add_global(Op::Variable, Some(pointer), operands![class])?;
        self.module.decorate(variable, Decoration::Binding, operands![0u32])?;
        self.stand_ins.insert(key, variable);
        self.sites.stand_ins.push(variable);
        Ok(variable)
    }

    /// Erases the pointers into what is now one handle, and what would show handles to a debugger.
    fn erase_leftovers(&mut self, code: &[Inst]) -> Result<()> {
        let mut doomed = Vec::new();
        for view in code.iter().map(|inst| self.module.view(*inst)) {
            let is_inside = || {
                let path = view.pointer_path();
                let old =
                    self.old_types.get(path.root).and_then(|ty| self.module.view(*ty).pointee());
                let indices = Vec::from_iter(path.indices.iter().map(|own| own.inst()));
                self.depth_of_handle(old, &indices) < indices.len()
            };
            let describes = |own: View| self.is_lowered(own) && own.op() != Op::Function;
            if (view.op().is_indexing() && self.is_lowered(view) && is_inside())
                || (view.debug_op().is_some() && view.args().any(describes))
            {
                doomed.push(view.inst());
            }
        }
        for (value, _) in self.old_types.iter() {
            self.module.remove_decoration(value, Decoration::NonUniform)?;
        }
        doomed.retain(|own| {
            let mut uses = self.module.view(*own).uses();
            uses.all(|found| found.kind() != UseKind::Real || found.user().op().is_indexing())
        });
        self.module.erase_all(&doomed)
    }

    /// A stand-in is the same memory as any site, so passes must assume of it no more than of them.
    fn make_stand_ins_alias(&mut self) -> Result<()> {
        for variable in Vec::from_iter(self.sites.all.iter().map(|site| site.variable)) {
            let view = self.module.view(variable);
            let is_limit = |kind: &Decoration| {
                *kind == Decoration::Aliased || kind.role() == DecorationRole::Ordering
            };
            let limits = Vec::from_iter(view.decorations().map(|own| own.kind()).filter(is_limit));
            let element = |own: View| {
                Some(own.pointee()?.through_arrays().last().filter(|ty| !is_array(*ty))?.op())
            };
            let is_alike = |own: &Inst| {
                element(self.module.view(*own)) == element(view)
                    || element(view) == Some(Op::TypeStruct)
            };
            let (alike, is_restricted) = (
                Vec::from_iter(self.sites.stand_ins.iter().copied().filter(is_alike)),
                view.has(Decoration::Restrict),
            );
            for (stand_in, kind) in
                alike.iter().flat_map(|own| limits.iter().map(move |kind| (*own, *kind)))
            {
                self.module.decorate(stand_in, kind, &[])?;
            }
            if is_restricted {
                self.module.remove_decoration(variable, Decoration::Restrict)?;
                self.sites.restricted.push(variable);
            }
        }
        Ok(())
    }
}
