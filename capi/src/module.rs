//! Modules

use crate::boundary::{New, Out, attempt, create, give, required};
use crate::memory::Owned;
use crate::pointers::Text;
use crate::status::Status;
use spvgen::{Module, Result};
use std::cell::UnsafeCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A module. Its builders and importers keep it alive.
pub struct ModuleObject(Shared);

pub struct State {
    pub module: Module,
    /// The SSA variables, which C names by their index and `serial`.
    pub variables: Vec<spvgen::build::Variable>,
    pub serial: u64,
}

/// A number that this process has not given before, and never zero.
pub fn fresh_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

struct StateCell(UnsafeCell<State>);

// SAFETY: C promises that no thread uses a module while another changes it, and `State` is itself
// `Sync`, so several threads may read it.
unsafe impl Sync for StateCell where State: Sync {}

/// A module's state, for all the objects that refer to it.
///
/// An exported function reaches each module through one `Shared` only, and holds no reference from
/// it while it calls back into C.
#[derive(Clone)]
pub struct Shared(Arc<StateCell>);

impl Shared {
    #[inline]
    pub fn get(&self) -> &State {
        // SAFETY: no other thread changes the module, and by the rule above nothing in this one can.
        unsafe { &*self.0.0.get() }
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut State {
        // SAFETY: no other thread uses the module, and by the rule above nothing in this one does.
        unsafe { &mut *self.0.0.get() }
    }
}

pub fn owned_module(module: Module) -> Owned<ModuleObject> {
    let state = State { module, variables: Vec::new(), serial: fresh_serial() };
    Owned::new(ModuleObject(Shared(Arc::new(StateCell(UnsafeCell::new(state))))))
}

#[inline]
pub fn read(module: Option<&ModuleObject>) -> Result<&Module> {
    Ok(&required(module, "the module")?.0.get().module)
}

#[inline]
pub fn edit(module: Option<&mut ModuleObject>) -> Result<&mut Module> {
    Ok(&mut required(module, "the module")?.0.get_mut().module)
}

pub fn share(module: Option<&mut ModuleObject>) -> Result<Shared> {
    Ok(required(module, "the module")?.0.clone())
}

/// The words of a module's header.
#[repr(C)]
pub struct ModuleHeader {
    /// As in the binary: 0x00010300 is SPIR-V 1.3.
    version: u32,
    generator: u32,
    /// Above every id.
    bound: u32,
}

/// An empty module for a target such as "vulkan1.2", "opencl2.0" or "spv1.5".
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_module_new(target: Text, out: New<ModuleObject>) -> Status {
    create(out, || Ok(owned_module(Module::new(target.get()?.parse()?))))
}

/// A copy, in which the original's present handles work too.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_module_clone(
    module: Option<&ModuleObject>,
    out: New<ModuleObject>,
) -> Status {
    create(out, || Ok(owned_module(read(module)?.clone())))
}

/// Empties a module, and keeps its memory and target. All its handles go stale.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_module_clear(module: Option<&mut ModuleObject>) -> Status {
    attempt(|| {
        let state = required(module, "the module")?.0.get_mut();
        state.module.clear();
        state.variables.clear();
        state.serial = fresh_serial();
        Ok(())
    })
}

/// The version, generator and id bound.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_get_header(
    module: Option<&ModuleObject>,
    out: Out<ModuleHeader>,
) -> Status {
    give(out, || {
        let module = read(module)?;
        let version =
            u32::from_be_bytes([0, module.version().major(), module.version().minor(), 0]);
        Ok(ModuleHeader { version, generator: module.generator(), bound: module.bound() })
    })
}

/// Sets the header's generator word.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_generator(
    module: Option<&mut ModuleObject>,
    generator: u32,
) -> Status {
    attempt(|| edit(module).map(|module| module.set_generator(generator)))
}

/// Numbers the ids densely, in binary order. No handle changes.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_assign_ids(module: Option<&mut ModuleObject>) -> Status {
    attempt(|| edit(module)?.assign_ids())
}
