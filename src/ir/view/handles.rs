//! The views, and how they and their handles turn into each other.

use crate::error::{Error, ErrorKind, Result};
use crate::handle::{Block, Function, Inst, Type};
use crate::ir::storage::{Module, NONE, Node, Operand, Slot};
use std::fmt;

/// An instruction together with its module. It prints as assembly.
///
/// Operands are counted after the result type and the result, and a string or a wide number is
/// one operand. Accessors return `None` where the operand is absent or of another sort, so code
/// that uses them does not panic on an invalid module.
#[derive(Clone, Copy)]
pub struct View<'m> {
    pub(crate) module: &'m Module,
    pub(crate) node: &'m Node,
}

/// A type together with its module. It is also a [`View`] of its declaration.
#[derive(Clone, Copy)]
pub struct TypeView<'m>(pub(crate) View<'m>);

/// A basic block together with its module. It is also a [`View`] of its label.
#[derive(Clone, Copy)]
pub struct BlockView<'m>(pub(crate) View<'m>);

/// A function together with its module. It is also a [`View`] of its `OpFunction`.
#[derive(Clone, Copy)]
pub struct FunctionView<'m>(pub(crate) View<'m>);

/// A handle that [`Module::view`] can pair with its module.
pub trait Handle: Copy + Into<Inst> + sealed::Sealed {
    /// The matching view.
    type View<'m>: Copy;

    #[doc(hidden)]
    fn wrap(view: View<'_>) -> Self::View<'_>;

    #[doc(hidden)]
    fn from_inst(inst: Inst) -> Self;
}

mod sealed {
    pub trait Sealed {}
}

impl sealed::Sealed for Inst {}

impl Handle for Inst {
    type View<'m> = View<'m>;

    #[inline]
    fn wrap(view: View<'_>) -> View<'_> {
        view
    }

    #[inline]
    fn from_inst(inst: Inst) -> Inst {
        inst
    }
}

macro_rules! typed_view {
    ($view:ident, $handle:ident) => {
        impl sealed::Sealed for $handle {}

        impl Handle for $handle {
            type View<'m> = $view<'m>;

            #[inline]
            fn wrap(view: View<'_>) -> $view<'_> {
                $view(view)
            }

            #[inline]
            fn from_inst(inst: Inst) -> $handle {
                $handle(inst)
            }
        }

        impl $view<'_> {
            /// The handle, which outlives the borrow of the module.
            #[inline]
            pub fn handle(self) -> $handle {
                $handle(self.0.inst())
            }
        }

        impl<'m> std::ops::Deref for $view<'m> {
            type Target = View<'m>;

            #[inline]
            fn deref(&self) -> &View<'m> {
                &self.0
            }
        }

        impl From<$view<'_>> for $handle {
            #[inline]
            fn from(view: $view<'_>) -> $handle {
                view.handle()
            }
        }

        view_conversions!($view);
    };
}

macro_rules! view_conversions {
    ($view:ident) => {
        impl From<$view<'_>> for Inst {
            #[inline]
            fn from(view: $view<'_>) -> Inst {
                view.inst()
            }
        }

        impl From<$view<'_>> for Operand {
            #[inline]
            fn from(view: $view<'_>) -> Operand {
                Operand::Id(view.inst())
            }
        }

        /// The same instruction of the same module.
        impl PartialEq for $view<'_> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.node, other.node)
            }
        }

        impl Eq for $view<'_> {}

        impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.module.at(self.slot()), f)
            }
        }
    };
}

view_conversions!(View);

typed_view!(TypeView, Type);

typed_view!(BlockView, Block);

typed_view!(FunctionView, Function);

impl Module {
    /// A view of an instruction, type, block or function, or `None` if the handle is not valid here.
    #[inline]
    pub fn get<H: Handle>(&self, handle: H) -> Option<H::View<'_>> {
        Some(H::wrap(View { module: self, node: self.store.get(handle.into())? }))
    }

    /// A view of an instruction, type, block or function.
    ///
    /// # Panics
    /// If the handle is stale or belongs to another module.
    #[inline]
    #[track_caller]
    pub fn view<H: Handle>(&self, handle: H) -> H::View<'_> {
        match self.get(handle) {
            Some(view) => view,
            None => panic!("{}", self.bad_handle(handle.into())),
        }
    }

    /// [`Module::get`], with an error that says what is wrong with the handle.
    #[inline]
    pub fn try_view<H: Handle>(&self, handle: H) -> Result<H::View<'_>> {
        self.get(handle).ok_or_else(|| self.bad_handle(handle.into()))
    }

    /// Whether the handle is valid here.
    #[inline]
    pub fn contains(&self, handle: impl Into<Inst>) -> bool {
        self.get(handle.into()).is_some()
    }

    #[inline]
    pub(crate) fn at(&self, slot: Slot) -> View<'_> {
        View { module: self, node: &self.store[slot] }
    }

    #[inline]
    pub(crate) fn handle(&self, slot: Slot) -> Inst {
        Inst::new(slot, self.store[slot].stamp)
    }

    #[inline]
    pub(crate) fn resolve(&self, handle: impl Into<Inst>) -> Result<Slot> {
        let inst = handle.into();
        self.get(inst).map(|_| inst.slot()).ok_or_else(|| self.bad_handle(inst))
    }

    #[cold]
    fn bad_handle(&self, inst: Inst) -> Error {
        let cause = match self.store.stamps.knows(inst.stamp()) {
            _ if inst.slot() == NONE => "names a type or constant that could not be made",
            true => "is stale: its instruction was erased, or made after this module was cloned",
            false => "belongs to another module, or to this one before it was cleared",
        };
        Error::new(ErrorKind::Handle, format!("the handle {inst:?} {cause}"))
    }
}
