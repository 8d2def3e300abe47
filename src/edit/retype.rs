//! Changing a variable's storage class or type, and with it the pointers derived from it.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{
    Annotation, DecorationView, Function, FunctionView, Inst, Module, Operand, Place, Type,
    TypeView, Use, UseKind, View, operands,
};
use crate::semantics::typing::Numeric;
use crate::spv::{Decoration, DecorationRole, Op, Section, StorageClass};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// What a pointer points at. An untyped one has no data type.
#[derive(Clone, Copy, PartialEq)]
struct Pointing {
    class: StorageClass,
    data: Option<Type>,
    /// How far `OpPtrAccessChain` steps from it.
    stride: Option<u32>,
}

impl Pointing {
    fn of(pointer: View<'_>) -> Option<Pointing> {
        let ty = pointer.ty()?;
        let data = ty.pointee().map(TypeView::handle);
        Some(Pointing { class: ty.storage_class()?, data, stride: stride_of(ty) })
    }
}

fn stride_of(ty: TypeView<'_>) -> Option<u32> {
    ty.decoration(Decoration::ArrayStride)?.value()
}

/// Whether two vectors hold the same bits in different numbers of components.
fn is_regrouped(old: TypeView<'_>, new: TypeView<'_>) -> bool {
    let [old, new] = [old, new].map(Numeric::of);
    let size = |own: Numeric| own.width.saturating_mul(own.lanes);
    old.lanes != new.lanes && size(old) != 0 && size(old) == size(new)
}

/// The pointers that change, found without editing. A function stands for the pointer it returns.
struct Search<'m> {
    module: &'m Module,
    changed: IndexMap<Inst, Pointing, FxBuildHasher>,
    /// Pairs of pointers that must end with the same type, with the operand that holds the second.
    ties: Vec<(View<'m>, View<'m>, usize)>,
    accesses: Accesses,
}

type Accesses = IndexSet<Inst, FxBuildHasher>;

/// The changes, and each null or undefined operand that must follow the pointer beside it.
pub(crate) struct PointerChanges {
    pointers: IndexMap<Inst, Pointing, FxBuildHasher>,
    blanks: Vec<(Inst, usize, Inst)>,
    /// The accesses to data whose type changes, which the caller must mend.
    pub(crate) accesses: Accesses,
}

fn refuse(view: View<'_>, why: &str) -> Error {
    view.error(ErrorKind::Edit, format!("cannot change the pointer's type: {why}"))
}

impl<'m> Search<'m> {
    fn run(
        module: &'m Module,
        roots: impl Iterator<Item = (View<'m>, Pointing)>,
    ) -> Result<PointerChanges> {
        let mut search = Search {
            module,
            changed: IndexMap::default(),
            ties: Vec::new(),
            accesses: Accesses::default(),
        };
        for (root, new) in roots {
            search.change(root, new)?;
        }
        let mut next = 0;
        while let Some((pointer, new)) = search.changed.get_index(next) {
            search.follow(module.view(*pointer), *new)?;
            next += 1;
        }
        let mut blanks = Vec::new();
        for (pointer, user, operand) in search.ties {
            let Some(other) = user.arg(operand) else { continue };
            if matches!(other.op(), Op::ConstantNull | Op::Undef) {
                blanks.push((user.inst(), operand, pointer.inst()));
            } else if search.changed.get(&other.inst()) != search.changed.get(&pointer.inst()) {
                return Err(refuse(user, "here it meets a pointer that does not change with it"));
            }
        }
        Ok(PointerChanges { pointers: search.changed, blanks, accesses: search.accesses })
    }

    fn change(&mut self, pointer: View<'m>, new: Pointing) -> Result<()> {
        if Pointing::of(pointer).is_none() {
            return Err(refuse(pointer, "its result is not a pointer"));
        }
        if Pointing::of(pointer) != Some(new)
            && *self.changed.entry(pointer.inst()).or_insert(new) != new
        {
            return Err(refuse(pointer, "it would need two types"));
        }
        Ok(())
    }

    /// Ties a pointer to those that it comes from, and changes those that come from it.
    fn follow(&mut self, pointer: View<'m>, new: Pointing) -> Result<()> {
        match pointer.op() {
            Op::Phi => {
                let values = (0..pointer.operand_count()).step_by(2);
                self.ties.extend(values.map(|at| (pointer, pointer, at)));
            }
            Op::Select => self.ties.extend([1, 2].map(|at| (pointer, pointer, at))),
            Op::FunctionParameter => {
                let Some(function) = pointer.function() else { return Ok(()) };
                let at = 1 + function.parameters().take_while(|other| *other != pointer).count();
                self.ties.extend(only_calls(function)?.into_iter().map(|call| (pointer, call, at)));
            }
            Op::Function => {
                let function = FunctionView(pointer);
                let returns = function.insts().filter(|view| view.op() == Op::ReturnValue);
                self.ties.extend(returns.map(|exit| (pointer, exit, 0)));
                return only_calls(function)?
                    .into_iter()
                    .try_for_each(|call| self.change(call, new));
            }
            _ => {}
        }
        let mut uses = pointer.uses().filter(|found| found.kind() == UseKind::Real);
        uses.try_for_each(|found| self.follow_use(pointer, new, found))
    }

    fn follow_use(&mut self, pointer: View<'m>, new: Pointing, found: Use<'m>) -> Result<()> {
        let (user, at) = (found.user(), found.operand().unwrap_or(0));
        let keeps_data = Pointing::of(pointer).is_some_and(|old| old.data == new.data);
        match user.op() {
            Op::CopyObject | Op::Phi | Op::Select => self.change(user, new),
            op if op.is_access_chain() || op == Op::RawAccessChainNV => {
                let old = Pointing::of(user).filter(|_| op.is_access_chain());
                let reached = match old.filter(|old| old.data.is_some() && new.data.is_some()) {
                    Some(old) => self.reached_by(user, old, new),
                    None => Pointing::of(user).map(|old| Pointing { class: new.class, ..old }),
                };
                let why = "its indices do not fit the new type";
                self.change(user, reached.ok_or_else(|| refuse(user, why))?)
            }
            Op::FunctionCall => {
                let parameter = user.callee().and_then(|f| f.parameters().nth(at.checked_sub(1)?));
                self.change(parameter.ok_or_else(|| refuse(user, "it has no parameter"))?, new)
            }
            Op::ReturnValue => {
                user.function().map_or(Ok(()), |function| self.change(function.0, new))
            }
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => {
                self.ties.extend([0, 1].map(|at| (pointer, user, at)));
                Ok(())
            }
            Op::Store if at == 1 => Err(refuse(user, "the pointer itself is stored")),
            Op::ArrayLength => {
                let data = new.data.map(|data| self.module.view(data));
                let member = data.zip(user.literal(1)).and_then(|(data, at)| data.member(at));
                match member.is_some_and(|member| member.op() == Op::TypeRuntimeArray) {
                    true => Ok(()),
                    false => Err(refuse(user, "that member would not be a runtime array")),
                }
            }
            _ if user.is_non_semantic() || user.debug_op().is_some() => Ok(()),
            Op::Load | Op::Store | Op::CopyMemory | Op::ImageTexelPointer if !keeps_data => {
                self.accesses.insert(user.inst());
                Ok(())
            }
            _ if !keeps_data => Err(refuse(user, "it needs the data to keep its type")),
            Op::Load | Op::ImageTexelPointer => Ok(()),
            Op::CompositeConstruct
            | Op::CompositeInsert
            | Op::ConstantComposite
            | Op::SpecConstantComposite => Err(refuse(user, "the pointer is part of a composite")),
            _ if Pointing::of(user).is_some() => {
                Err(refuse(user, "another pointer is made from it"))
            }
            _ => Ok(()),
        }
    }

    /// What an access chain that gave `old` gives from `base`. A pointer that stepped by the
    /// stride of its array, or of its base, still does.
    fn reached_by(&self, chain: View<'m>, old: Pointing, base: Pointing) -> Option<Pointing> {
        let has_element = matches!(chain.op(), Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
        let old_base = Pointing::of(chain.arg(0)?)?;
        let (mut from, mut to) = (self.module.view(old_base.data?), self.module.view(base.data?));
        let mut strides = (old_base.stride, base.stride);
        for index in chain.args().skip(1 + usize::from(has_element)) {
            let index = index.constant_bits();
            let fits = match (index, to.member_count()) {
                _ if from == to => true,
                (Some(index), Some(count)) => index < count.into(),
                _ => index.is_some() || to.op() != Op::TypeStruct,
            };
            if !fits || is_regrouped(from, to) {
                return None;
            }
            let index = index.unwrap_or(0) as u32;
            strides = (stride_of(from), stride_of(to));
            (from, to) = (from.member(index)?, to.member(index)?);
        }
        let stride =
            if old.stride.is_some() && old.stride == strides.0 { strides.1 } else { old.stride };
        Some(Pointing { data: Some(to.handle()), stride, ..base })
    }
}

/// The calls of a function whose signature is about to change, if nothing else depends on that.
fn only_calls(function: FunctionView<'_>) -> Result<Vec<View<'_>>> {
    if function.entry_block().is_none() {
        return Err(refuse(function.0, "it is passed to a function that has no body here"));
    }
    let users = function.users().filter(|user| !user.is_non_semantic());
    let check = |user| match View::callee(user) == Some(function) {
        true => Ok(user),
        false => Err(refuse(user, "it depends on the function's type")),
    };
    users.map(check).collect()
}

pub(crate) fn change_storage_class(
    module: &mut Module,
    variable: Inst,
    class: StorageClass,
) -> Result<()> {
    let view = variable_to_change(module, variable)?;
    if view.storage_class() == Some(class) {
        return Ok(());
    }
    let variable = view.inst();
    let (was_local, is_local) = (!view.is_global(), class == StorageClass::Function);
    let place = match (was_local, is_local) {
        (false, true) => Some(place_in_only_user(view)?),
        (true, false) => Some(Place::Section(Section::Globals)),
        _ => None,
    };
    // A local is initialised on each call, which a global would not be.
    let last = view.operand_count().saturating_sub(1);
    let is_initialised = last == if view.op() == Op::Variable { 1 } else { 2 };
    let start = view.block().filter(|_| !is_local && is_initialised).map(|block| block.handle());
    let start = start.zip(view.operand(last));
    move_pointers(module, &[variable], class)?;
    place.map_or(Ok(()), |place| module.move_to(variable, place))?;
    if let Some((block, value)) = start {
        module.remove_operand(variable, last)?;
        module.insert(Place::BodyOf(block), Op::Store, None, &[variable.into(), value])?;
    }
    module.remove_decorations_where(variable, |found| !suits(found.kind(), class))?;
    if is_local {
        unlist(module, variable)?;
        module.hide_from_global_debug_info(variable)?;
    }
    Ok(())
}

/// Whether a variable in `class` may keep a decoration.
fn suits(kind: Decoration, class: StorageClass) -> bool {
    use {Decoration as D, StorageClass as C};
    match kind {
        D::Binding | D::DescriptorSet | D::InputAttachmentIndex => {
            class.is_shared_with_host() || matches!(class, C::AtomicCounter | C::TileAttachmentQCOM)
        }
        D::NonWritable | D::NonReadable => {
            class.is_shared_with_host()
                || (kind == D::NonWritable && matches!(class, C::Function | C::Private))
        }
        D::LinkageAttributes => class != C::Function,
        D::Location => class.joins_stages(),
        D::Invariant | D::Offset => class.is_input_or_output(),
        _ => {
            class.is_input_or_output()
                || !matches!(kind.role(), DecorationRole::Interface | DecorationRole::Presence)
        }
    }
}

impl PointerChanges {
    /// What follows if variables or parameters point at these types.
    pub(crate) fn of_data(module: &Module, roots: &[(Inst, Type)]) -> Result<PointerChanges> {
        let roots = roots.iter().map(|(root, data)| {
            let (root, data) = (module.view(*root), Some(*data));
            match Pointing::of(root) {
                Some(old) if old.data.is_some() => Ok((root, Pointing { data, ..old })),
                _ => Err(refuse(root, "it is not a typed pointer")),
            }
        });
        Search::run(module, roots.collect::<Result<Vec<_>>>()?.into_iter())
    }

    pub(crate) fn apply(self, module: &mut Module) -> Result<()> {
        apply_pointer_changes(module, self)
    }
}

pub(crate) fn variable_to_change(module: &Module, variable: Inst) -> Result<View<'_>> {
    let view = module.try_view(variable)?;
    if !view.op().is_variable() {
        return view.refuse(ErrorKind::Edit, "it is not a variable");
    }
    module.refuse_opaque("change a variable").map(|()| view)
}

fn place_in_only_user(variable: View<'_>) -> Result<Place> {
    let mut users = variable.users().filter(|user| !user.is_non_semantic());
    let home = users.next().and_then(View::function);
    let block =
        home.and_then(FunctionView::entry_block).filter(|_| users.all(|u| u.function() == home));
    let why = "it cannot become local, because it is not used by exactly one function";
    block
        .map(|block| Place::StartOf(block.handle()))
        .ok_or_else(|| variable.error(ErrorKind::Edit, why))
}

/// Takes a variable out of every interface.
fn unlist(module: &mut Module, variable: Inst) -> Result<()> {
    let uses = module.view(variable).uses().filter(|found| found.kind() == UseKind::Interface);
    let entries = uses.filter_map(|found| found.user().as_entry_point()).map(|entry| {
        let others = entry.interface().map(View::inst).filter(|other| *other != variable);
        (entry.inst(), others.collect::<Vec<_>>())
    });
    let entries: Vec<_> = entries.collect();
    entries.into_iter().try_for_each(|(entry, others)| module.set_interface(entry, &others))
}

/// Moves variables or parameters to `class` together, so that their pointers may meet.
pub(crate) fn move_pointers(
    module: &mut Module,
    roots: &[Inst],
    class: StorageClass,
) -> Result<()> {
    let roots = roots.iter().map(|root| module.view(*root));
    let roots = roots.map(|root| {
        let (data, stride) = Pointing::of(root).map_or((None, None), |old| (old.data, old.stride));
        (root, Pointing { class, data, stride })
    });
    let changes = Search::run(module, roots)?;
    apply_pointer_changes(module, changes)
}

fn apply_pointer_changes(module: &mut Module, changes: PointerChanges) -> Result<()> {
    let mut functions: Vec<Function> = Vec::new();
    for (pointer, new) in changes.pointers {
        let view = module.view(pointer);
        let op = view.op();
        if matches!(op, Op::Function | Op::FunctionParameter) {
            functions.extend(view.function().map(FunctionView::handle));
        }
        // The other decorations belong to the data, so they survive only if it stays.
        let old = view.ty().filter(|old| old.pointee().map(TypeView::handle) == new.data);
        let decorations: Vec<Annotation> = old
            .iter()
            .flat_map(|old| old.decorations())
            .filter(|old| old.kind() != Decoration::ArrayStride)
            .map(DecorationView::to_annotation)
            .chain(new.stride.map(|own| Annotation::new(Decoration::ArrayStride, operands![own])))
            .collect();
        let mut operands: Vec<Operand> = vec![new.class.into()];
        operands.extend(new.data.map(Operand::from));
        let kind = if new.data.is_some() { Op::TypePointer } else { Op::TypeUntypedPointerKHR };
        let ty = module.intern_type(kind, &operands, &decorations)?;
        module.set_type(pointer, ty)?;
        if op.is_variable() {
            module.splice_operands(pointer, 0..1, operands![new.class])?;
        }
    }
    for (user, operand, pointer) in changes.blanks {
        let op = module.view(user).arg(operand).map_or(Op::Undef, View::op);
        let blank = module.intern(op, module.view(pointer).type_handle(), &[], &[])?;
        module.set_operand(user, operand, blank)?;
    }
    let mut seen = FxHashSet::default();
    functions.retain(|function| seen.insert(*function));
    functions.into_iter().try_for_each(|function| module.update_function_type(function))
}
