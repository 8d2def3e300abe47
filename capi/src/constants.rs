//! Constants

use crate::argument::Argument;
use crate::boundary::{Out, give};
use crate::handle::Handle;
use crate::module::{ModuleObject, edit};
use crate::pointers::Array;
use crate::status::Status;

/// A constant, found or added: from one number, splatted for a vector, or from each member.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_constant(
    module: Option<&mut ModuleObject>,
    r#type: Handle,
    members: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        edit(module).and_then(|own| own.constant_of(r#type.ty(own)?, &members.args()?[..]))
    })
}

/// The scalar with these bits, or the vector or matrix with them in every component.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_constant_from_bits(
    module: Option<&mut ModuleObject>,
    r#type: Handle,
    bits: u64,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.constant_splat_from_bits(r#type.ty(own)?, bits)))
}

/// `OpConstantNull`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_constant_null(
    module: Option<&mut ModuleObject>,
    r#type: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.constant_null(r#type.ty(own)?)))
}

/// A global `OpUndef`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_undef(
    module: Option<&mut ModuleObject>,
    r#type: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.undef(r#type.ty(own)?)))
}

/// A new scalar specialisation constant with this `SpecId` and default.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_spec_constant(
    module: Option<&mut ModuleObject>,
    id: u32,
    r#type: Handle,
    value: Argument,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        edit(module).and_then(|own| own.spec_constant_of(id, r#type.ty(own)?, value.arg()?))
    })
}

/// The constant that an instruction computes from its constant operands, or none.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_evaluate(
    module: Option<&mut ModuleObject>,
    inst: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module)?.evaluate_inst(inst.inst()?).map(Handle::or_none))
}
