//! Getting through a phi the 8- and 16-bit values that a module may only load, store and convert.

use crate::error::Result;
use crate::ir::{Module, Type, TypeView};
use crate::spv::Op;

/// For such a type, the conversion to 32 bits and back.
pub(super) fn widening(ty: TypeView<'_>) -> Option<Op> {
    let number = if ty.op() == Op::TypeVector { ty.scalar() } else { ty };
    match number.op() {
        _ if ty.allows_phi() => None,
        Op::TypeInt => Some(Op::SConvert),
        Op::TypeFloat => Some(Op::FConvert),
        _ => None,
    }
}

/// The type that [`widening`] converts to. One that needs no conversion stays.
pub(super) fn wide_type(module: &mut Module, ty: Type) -> Result<Type> {
    let (conversion, lanes) = (widening(module.view(ty)), module.view(ty).lanes());
    let scalar = match conversion {
        Some(Op::FConvert) => module.float_type(32)?,
        Some(_) => module.int_type(32, false)?,
        None => return Ok(ty),
    };
    if lanes > 1 { module.vector_type(scalar, lanes) } else { Ok(scalar) }
}
