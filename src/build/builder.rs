//! The builder itself: where it is, and how it reaches its module.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Block, Function, Inst, Module, Operand, Place, Position, Type};
use crate::spv::{Decoration, Section};
use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

/// Adds instructions at one place of a module, inferring their types and checking their operands.
///
/// Each opcode has a method of the same name in snake case, which takes the required operands;
/// [`Builder::emit`] takes optional ones too. Methods take `&self`, so calls nest.
///
/// ```
/// use spvgen::{Module, Op};
///
/// /// Rewrites x / y as x * (1 / y).
/// fn use_reciprocals(module: &mut Module) -> spvgen::Result<()> {
///     module.walk_mut(|module, inst| {
///         let Some([x, y]) = module.view(inst).args_of(Op::FDiv) else { return Ok(()) };
///         let b = module.before(inst);
///         let product = b.f_mul(x, b.f_div(1.0, y)?)?;
///         module.replace(inst, product)
///     })
/// }
/// ```
///
/// Phis and local variables go to the start of their block or function, and types, constants and
/// other globals to their section, wherever the builder is. A failed call adds no instruction to
/// the function, though it may leave an unused type or constant.
pub struct Builder<'m> {
    pub(super) shared: SharedRef<'m>,
    /// The result type that [`Builder::typed`] gave.
    pub(super) given: Option<Type>,
}

impl std::fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Builder").field("place", &self.place()).finish_non_exhaustive()
    }
}

pub(super) struct Shared<'m> {
    pub(super) module: RefCell<&'m mut Module>,
    pub(super) place: Cell<Place>,
    /// `None` to inherit the position at the place.
    pub(super) position: Cell<Option<Position>>,
}

/// A builder that is resumed for a single call keeps its state on the stack, not the heap.
#[derive(Clone)]
pub(super) enum SharedRef<'m> {
    Owned(Rc<Shared<'m>>),
    Lent(&'m Shared<'m>),
}

impl<'m> std::ops::Deref for SharedRef<'m> {
    type Target = Shared<'m>;

    #[inline]
    fn deref(&self) -> &Shared<'m> {
        match self {
            SharedRef::Owned(shared) => shared,
            SharedRef::Lent(shared) => shared,
        }
    }
}

impl Module {
    /// A builder at any place. [`Builder::place`] says where it got to, for making the next one.
    #[inline]
    pub fn builder(&mut self, place: Place) -> Builder<'_> {
        self.awaits_finalize = true;
        let (place, position) = (Cell::new(self.after_openers(place)), Cell::new(None));
        let shared = Rc::new(Shared { module: RefCell::new(self), place, position });
        Builder { shared: SharedRef::Owned(shared), given: None }
    }

    /// A builder that inserts before `inst`.
    #[inline]
    pub fn before(&mut self, inst: impl Into<Inst>) -> Builder<'_> {
        self.builder(Place::Before(inst.into()))
    }

    /// A builder that inserts after `inst`.
    #[inline]
    pub fn after(&mut self, inst: impl Into<Inst>) -> Builder<'_> {
        self.builder(Place::After(inst.into()))
    }

    /// A builder among the globals, whose operations give specialisation constants.
    ///
    /// ```
    /// # let mut module = spvgen::Module::default();
    /// let width = module.spec_constant(0, 8u32)?;
    /// let area = module.spec_builder().mul(width, width)?;
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn spec_builder(&mut self) -> Builder<'_> {
        self.builder(Place::Section(Section::Globals))
    }

    /// The nearest place that does not part a block's phis or variables, or its merge instruction
    /// from its terminator.
    pub(super) fn after_openers(&self, place: Place) -> Place {
        let (Place::Before(inst) | Place::After(inst)) = place else {
            return if let Place::StartOf(block) = place { Place::BodyOf(block) } else { place };
        };
        match self.get(inst).and_then(|view| Some((view.op(), view.block()?.handle()))) {
            Some((op, block)) if op == crate::spv::Op::Phi || op.is_variable() => {
                Place::BodyOf(block)
            }
            Some((op, block)) if op.is_terminator() && place == Place::Before(inst) => {
                let merge = self.view(block).merge_inst();
                merge.map_or(place, |merge| Place::Before(merge.inst()))
            }
            _ => place,
        }
    }
}

impl<'m> Builder<'m> {
    #[inline]
    pub(super) fn module(&self) -> Result<RefMut<'_, &'m mut Module>> {
        let in_use = |_| Error::new(ErrorKind::Edit, "a builder cannot be used inside its `edit`");
        self.shared.module.try_borrow_mut().map_err(in_use)
    }

    /// Gives `work` the module, to query it or to add globals. It cannot use the builder meanwhile.
    pub fn edit<T>(&self, work: impl FnOnce(&mut Module) -> Result<T>) -> Result<T> {
        work(&mut **self.module()?)
    }

    /// The same builder, except that results have this type instead of the inferred one.
    ///
    /// ```
    /// # fn f(b: &spvgen::Builder, x: spvgen::Inst) -> spvgen::Result<spvgen::Inst> {
    /// b.typed(b.type_of::<u64>()).convert_f_to_u(x)
    /// # }
    /// ```
    #[inline]
    pub fn typed(&self, ty: Type) -> Builder<'m> {
        Builder { shared: self.shared.clone(), given: Some(ty) }
    }

    /// Where the next instruction goes.
    #[inline]
    pub fn place(&self) -> Place {
        self.shared.place.get()
    }

    /// Moves the builder.
    pub fn set_place(&self, place: Place) -> Result<()> {
        self.shared.place.set(self.module()?.after_openers(place));
        Ok(())
    }

    /// The block that the next instruction goes into.
    pub fn block(&self) -> Result<Block> {
        let module = self.module()?;
        let block = module.at(module.parent_of(self.place())?).as_block();
        let outside = || Error::new(ErrorKind::Edit, "the builder is not in a block");
        block.map(|block| block.handle()).ok_or_else(outside)
    }

    /// The function that the next instruction goes into.
    pub fn function(&self) -> Result<Function> {
        let block = self.block()?;
        let function = self.module()?.view(block).function().map(|function| function.handle());
        function.ok_or_else(|| Error::new(ErrorKind::Edit, "the builder's block has no place yet"))
    }

    /// The type of a value.
    pub fn value_type(&self, value: impl Into<Inst>) -> Result<Type> {
        let module = self.module()?;
        let view = module.try_view(value.into())?;
        view.type_handle().ok_or_else(|| view.error(ErrorKind::Type, "it is not a value"))
    }

    /// Names a value and gives it back.
    pub fn named(&self, name: &str, value: Inst) -> Result<Inst> {
        self.module()?.set_name(value, name).map(|()| value)
    }

    /// Decorates a value and gives it back.
    pub fn decorated(&self, value: Inst, kind: Decoration, operands: &[Operand]) -> Result<Inst> {
        self.module()?.decorate(value, kind, operands).map(|()| value)
    }

    /// `OpLine`: what is built from now on comes from this place in the source.
    pub fn line(&self, file: &str, line: u32, column: u32) -> Result<()> {
        let position = self.module()?.position_at(file, line, column)?;
        self.set_position(position);
        Ok(())
    }

    /// `OpNoLine`: what is built from now on has no source position.
    pub fn no_line(&self) {
        self.set_position(Position::default());
    }

    /// Gives what is built from now on this line and scope, instead of those at its place.
    pub fn set_position(&self, position: Position) {
        self.shared.position.set(Some(position));
    }
}
