//! Editing control flow

use crate::boundary::{Out, attempt, give, offer};
use crate::handle::Handle;
use crate::module::{ModuleObject, edit};
use crate::status::Status;

/// Gives a function with any flow graph, or for none every function, the structure that shaders
/// need. `changed` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_structurize(
    module: Option<&mut ModuleObject>,
    function: Handle,
    changed: Out<bool>,
) -> Status {
    offer(changed, || {
        let module = edit(module)?;
        match function.optional() {
            Some(function) => module.structurize(function.function(module)?),
            None => module.structurize_all(),
        }
    })
}

/// Moves `first` and all after it to a new block, which the old one branches to. `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_split_block(
    module: Option<&mut ModuleObject>,
    first: Handle,
    out: Out<Handle>,
) -> Status {
    offer(out, || edit(module)?.split_block(first.inst()?))
}

/// Adds an empty block that runs exactly when control passes from `from` to `to`. `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_split_edge(
    module: Option<&mut ModuleObject>,
    from: Handle,
    to: Handle,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let module = edit(module)?;
        module.split_edge(from.block(module)?, to.block(module)?)
    })
}

/// Makes `block` always branch to `target`, and removes the blocks that are then unreachable.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_fold_branch(
    module: Option<&mut ModuleObject>,
    block: Handle,
    target: Handle,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        module.fold_branch(block.block(module)?, target.block(module)?)
    })
}

/// Runs `first` to `last` of one block only if `condition` holds, and gives their new block. Later
/// uses of `last` otherwise get `fallback`, or for none zero. `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_guard(
    module: Option<&mut ModuleObject>,
    first: Handle,
    last: Handle,
    condition: Handle,
    fallback: Handle,
    out: Out<Handle>,
) -> Status {
    offer(out, || {
        let fallback = fallback.optional().map(Handle::inst).transpose()?;
        edit(module)?.guard(first.inst()?, last.inst()?, condition.inst()?, fallback)
    })
}

/// Replaces a call with a copy of the callee's body.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_inline_call(module: Option<&mut ModuleObject>, call: Handle) -> Status {
    attempt(|| edit(module)?.inline_call(call.inst()?))
}

/// Adds a copy of a function.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_clone_function(
    module: Option<&mut ModuleObject>,
    function: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let module = edit(module)?;
        module.clone_function(function.function(module)?)
    })
}
