//! Functions and entry points

use crate::argument::Argument;
use crate::boundary::{Out, attempt, give, offer};
use crate::handle::Handle;
use crate::module::{ModuleObject, edit};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::spv::{ExecutionMode, ExecutionModel};

/// A function that can be called now, and given its body with `spvgen_begin_function`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_declare_function(
    module: Option<&mut ModuleObject>,
    name: Text,
    result: Handle,
    parameters: Array<Handle>,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let module = edit(module)?;
        let parameters = parameters.map(|own| own.ty(module))?;
        module.declare_function(name.get()?, result.ty(module)?, &parameters)
    })
}

/// Makes a function an entry point. `spvgen_finalize` lists its interface. `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_add_entry_point(
    module: Option<&mut ModuleObject>,
    execution_model: u32,
    function: Handle,
    name: Text,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let module = edit(module)?;
        module.add_entry_point(
            ExecutionModel(execution_model),
            function.function(module)?,
            name.get()?,
            &[],
        )
    })
}

/// Removes an `OpEntryPoint`, and its execution modes unless another shares its function.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_remove_entry_point(
    module: Option<&mut ModuleObject>,
    entry_point: Handle,
) -> Status {
    attempt(|| edit(module)?.remove_entry_point(entry_point.inst()?))
}

/// Sets an execution mode of an entry point's function, replacing any of the same kind.
/// Each number becomes one word, and must fit.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_execution_mode(
    module: Option<&mut ModuleObject>,
    function: Handle,
    mode: u32,
    operands: Array<Argument>,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        module.set_execution_mode(
            function.function(module)?,
            ExecutionMode(mode),
            &operands.map(Argument::narrow_operand)?,
        )
    })
}
