//! Handles

use spvgen::ir::{BlockView, FunctionView, TypeView};
use spvgen::{Block, Error, ErrorKind, Function, Inst, Module, Result, Type, View};

/// An instruction, and so also the value, type, block or function that it defines. All zero is none.
///
/// It lasts until its instruction is erased or the module is cleared, and also works in a clone
/// that is made meanwhile.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Handle {
    bits: u64,
}

impl Handle {
    #[inline]
    pub fn of(inst: impl Into<Inst>) -> Handle {
        Handle { bits: inst.into().to_bits() }
    }

    pub fn or_none(inst: Option<impl Into<Inst>>) -> Handle {
        inst.map(Handle::of).unwrap_or_default()
    }

    /// The library itself refuses one that is stale or foreign.
    #[inline]
    pub fn inst(self) -> Result<Inst> {
        Inst::from_bits(self.bits).ok_or_else(|| Error::new(ErrorKind::Handle, "a handle is null"))
    }

    #[inline]
    pub fn optional(self) -> Option<Handle> {
        (self != Handle::default()).then_some(self)
    }

    #[inline]
    pub fn view(self, module: &Module) -> Result<View<'_>> {
        module.try_view(self.inst()?)
    }

    pub fn live(self, module: &Module) -> Result<Inst> {
        self.view(module).map(View::inst)
    }

    #[inline]
    pub fn ty(self, module: &Module) -> Result<Type> {
        as_type(self.view(module)?).map(TypeView::handle)
    }

    #[inline]
    pub fn optional_type(self, module: &Module) -> Result<Option<Type>> {
        self.optional().map(|own| own.ty(module)).transpose()
    }

    pub fn block(self, module: &Module) -> Result<Block> {
        as_block(self.view(module)?).map(BlockView::handle)
    }

    pub fn function(self, module: &Module) -> Result<Function> {
        as_function(self.view(module)?).map(FunctionView::handle)
    }
}

#[inline]
pub fn as_type(view: View<'_>) -> Result<TypeView<'_>> {
    view.as_type().ok_or_else(|| view.error(ErrorKind::Handle, "it is not a type"))
}

pub fn as_block(view: View<'_>) -> Result<BlockView<'_>> {
    view.as_block().ok_or_else(|| view.error(ErrorKind::Handle, "it is not a block"))
}

pub fn as_function(view: View<'_>) -> Result<FunctionView<'_>> {
    view.as_function().ok_or_else(|| view.error(ErrorKind::Handle, "it is not a function"))
}

macro_rules! handles {
    ($($source:ty),*) => {$(
        impl From<$source> for Handle {
            #[inline]
            fn from(source: $source) -> Handle {
                Handle::of(source)
            }
        }
    )*};
}

handles!(Inst, Type, Block, Function);
