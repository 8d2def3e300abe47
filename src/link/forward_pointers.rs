//! Forward declarations of device addresses, which matter even where no cycle needs them.
//!
//! A validator counts what lies behind a pointer as part of the struct that holds it, unless the
//! pointer is declared forward. Without that, a block would need the capabilities of its pointees.

use crate::error::Result;
use crate::ir::{Inst, Module, Place, View, operands};
use crate::spv::{Op, StorageClass};

const CLASS: StorageClass = StorageClass::PhysicalStorageBuffer;

fn is_device_address(ty: View<'_>) -> bool {
    ty.op() == Op::TypePointer && ty.enumerant(0) == Some(CLASS)
}

pub(super) fn is_declared_forward(ty: View<'_>) -> bool {
    is_device_address(ty) && ty.uses().any(|found| found.user().op() == Op::TypeForwardPointer)
}

pub(super) fn declare_forward(module: &mut Module, pointer: Inst) -> Result<()> {
    let view = module.view(pointer);
    if !is_device_address(view) || is_declared_forward(view) {
        return Ok(());
    }
    let place = Place::Before(pointer);
    module.insert(place, Op::TypeForwardPointer, None, operands![pointer, CLASS]).map(drop)
}
