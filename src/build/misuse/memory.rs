//! Misuse of storage classes.

use super::{Verdict, is_vulkan, require};
use crate::ir::View;
use crate::spv::{Decoration, Op, StorageClass};

pub(super) fn variable(view: View<'_>) -> Verdict {
    let Some(initial) = view.arg(1).filter(|_| is_vulkan(view.module())) else { return Ok(()) };
    match view.storage_class() {
        Some(StorageClass::Function | StorageClass::Private | StorageClass::Output) => Ok(()),
        Some(StorageClass::Workgroup) => require(
            initial.op() == Op::ConstantNull,
            "under Vulkan, a workgroup's variable can start only as a null constant",
        ),
        _ => Err("under Vulkan, a variable of this storage class cannot have an initialiser"),
    }
}

/// A write through the first operand.
#[inline]
pub(super) fn write(view: View<'_>) -> Verdict {
    let pointer = view.arg(0).filter(|own| own.storage_class() == Some(StorageClass::Uniform));
    let root = pointer.map(View::pointer_root).filter(|root| root.op().is_variable());
    let block = root.and_then(View::element_type).filter(|_| is_vulkan(view.module()));
    require(
        block.is_none_or(|block| !block.has(Decoration::Block)),
        "a uniform buffer cannot be written; use a storage buffer",
    )
}

pub(super) fn atomic(view: View<'_>) -> Verdict {
    let class = view.arg(0).and_then(View::storage_class);
    require(
        class != Some(StorageClass::Function) || !is_vulkan(view.module()),
        "under Vulkan, an atomic cannot work on a local variable",
    )?;
    if view.op() == Op::AtomicLoad { Ok(()) } else { write(view) }
}
