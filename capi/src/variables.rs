//! Global variables

use crate::argument::Argument;
use crate::boundary::{Out, give};
use crate::handle::Handle;
use crate::module::{ModuleObject, edit};
use crate::pointers::{Array, Text};
use crate::status::Status;
use crate::types::layout_rule;
use spvgen::spv::{BuiltIn, StorageClass};
use spvgen::{Binding, Result};

/// As the `count` of a binding, an array whose length the pipeline decides.
pub const UNBOUNDED: u32 = 0xFFFF_FFFF;

/// Where a descriptor is bound.
#[repr(C)]
pub struct BindingPoint {
    set: u32,
    binding: u32,
    /// 0 for one descriptor, the length of an array of them, or `SPVGEN_UNBOUNDED`.
    count: u32,
    /// For a buffer, a `spvgen_layout`.
    layout: u32,
}

impl BindingPoint {
    fn get(&self) -> Result<Binding> {
        let single = Binding::new(self.set, self.binding);
        let binding = match self.count {
            0 => single,
            UNBOUNDED => single.unbounded(),
            count => single.array(count),
        };
        Ok(layout_rule(self.layout)?.map_or(binding, |rule| binding.layout(rule)))
    }
}

/// A variable of any storage class that holds a `type`. `initializer` is empty, a number or a constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_global_variable(
    module: Option<&mut ModuleObject>,
    name: Text,
    storage_class: u32,
    r#type: Handle,
    initializer: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let module = edit(module)?;
        module.variable(
            name.get()?,
            StorageClass(storage_class),
            r#type.ty(module)?,
            &initializer.args()?[..],
        )
    })
}

/// An input of the stage.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_input(
    module: Option<&mut ModuleObject>,
    name: Text,
    r#type: Handle,
    location: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.input(name.get()?, r#type.ty(own)?, location)))
}

/// An output of the stage.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_output(
    module: Option<&mut ModuleObject>,
    name: Text,
    r#type: Handle,
    location: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.output(name.get()?, r#type.ty(own)?, location)))
}

/// A built-in variable with its usual type and direction, found or added.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builtin(
    module: Option<&mut ModuleObject>,
    builtin: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module)?.builtin(BuiltIn(builtin)))
}

/// A built-in input of this type.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builtin_input(
    module: Option<&mut ModuleObject>,
    builtin: u32,
    r#type: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.builtin_input(BuiltIn(builtin), r#type.ty(own)?)))
}

/// A built-in output of this type.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_builtin_output(
    module: Option<&mut ModuleObject>,
    builtin: u32,
    r#type: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.builtin_output(BuiltIn(builtin), r#type.ty(own)?)))
}

/// A uniform buffer, with offsets and strides. A type that is not a struct becomes member 0.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_uniform_buffer(
    module: Option<&mut ModuleObject>,
    name: Text,
    r#type: Handle,
    binding: BindingPoint,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        edit(module)
            .and_then(|own| own.uniform_buffer(name.get()?, r#type.ty(own)?, binding.get()?))
    })
}

/// A storage buffer, in a block as for a uniform buffer.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_storage_buffer(
    module: Option<&mut ModuleObject>,
    name: Text,
    r#type: Handle,
    binding: BindingPoint,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        edit(module)
            .and_then(|own| own.storage_buffer(name.get()?, r#type.ty(own)?, binding.get()?))
    })
}

/// The push constants, in a block as for a uniform buffer.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_push_constants(
    module: Option<&mut ModuleObject>,
    name: Text,
    r#type: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.push_constants(name.get()?, r#type.ty(own)?)))
}

/// An image, sampler, acceleration structure or other opaque resource.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_resource(
    module: Option<&mut ModuleObject>,
    name: Text,
    r#type: Handle,
    binding: BindingPoint,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        edit(module).and_then(|own| own.resource(name.get()?, r#type.ty(own)?, binding.get()?))
    })
}
