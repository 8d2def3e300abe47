//! How handles and their views turn into each other.

use super::operand::Operand;
use super::structure_views::{BlockView, FunctionView};
use super::types::TypeView;
use super::view::View;
use crate::handle::{Block, Function, Inst, Type};
use std::fmt;

/// A handle that [`Module::view`](super::Module::view) can pair with its module.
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
                fmt::Display::fmt(&self.module.at(self.slot), f)
            }
        }
    };
}

view_conversions!(View);
typed_view!(TypeView, Type);
typed_view!(BlockView, Block);
typed_view!(FunctionView, Function);
