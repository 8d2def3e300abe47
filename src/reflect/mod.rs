//! What a module binds and exchanges: descriptors, blocks, inputs, outputs and constants.
//!
//! Everything here serialises with `serde`. Sizes and lengths that depend on specialisation
//! constants are given for their defaults.
//!
//! ```
//! use spvgen::Module;
//! use spvgen::reflect::DescriptorType;
//!
//! let module = Module::from_text(
//!     r#"OpName %linear "linear"
//!        OpDecorate %linear DescriptorSet 1
//!        OpDecorate %linear Binding 4
//!        %sampler = OpTypeSampler
//!        %pointer = OpTypePointer UniformConstant %sampler
//!        %linear = OpVariable %pointer UniformConstant"#,
//! )?;
//! let found = &module.reflect()?.bindings[0];
//! assert_eq!((found.set, found.binding, found.name.as_str()), (1, 4, "linear"));
//! assert_eq!(found.descriptor_type, DescriptorType::Sampler);
//! # Ok::<(), spvgen::Error>(())
//! ```

use crate::error::Result;
use crate::ir::Module;
use crate::semantics::Defaults;
use serde::Serialize;

mod bindings;
mod constants;
mod data;
mod matching;
mod members;
mod pipeline;
mod stages;
mod vertex_inputs;

pub(crate) use bindings::binds_kinds_apart;
pub use bindings::{Binding, DescriptorType, Image, PushConstants};

pub use constants::{SpecConstant, SpecValue};

pub use data::{BaseType, Block, DataType, Dimension, Member};

pub use pipeline::{
    LayoutBinding, Pipeline, Problem, PushConstantRange, SetLayout, Stage, StageFlags,
};

pub use stages::{BindingUse, EntryPoint, InterfaceVariable, Mode};

pub use vertex_inputs::VertexInput;

/// All that [`Module::reflect`] finds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The entry points, in the module's order.
    pub entry_points: Vec<EntryPoint>,
    /// Every descriptor, used or not, by set and binding.
    pub bindings: Vec<Binding>,
    /// Every block of push constants.
    pub push_constants: Vec<PushConstants>,
    /// Every constant with a `SpecId`, by id.
    pub spec_constants: Vec<SpecConstant>,
    /// What the buffer pointers in blocks point at. [`DataType::pointee`] is an index into this.
    pub buffer_references: Vec<Block>,
}

pub(crate) fn reflect(module: &Module) -> Result<Reflection> {
    let defaults = Defaults::of(module);
    let mut describer = data::Describer::new(&defaults);
    let mut bindings = bindings::descriptors(module, &mut describer)?;
    let mut push_constants = bindings::push_constants(module, &mut describer)?;
    let entry_points =
        stages::entry_points(module, &mut describer, &mut bindings, &mut push_constants)?;
    let spec_constants = constants::spec_constants(module, &mut describer)?;
    let buffer_references = describer.buffer_references()?;
    Ok(Reflection { entry_points, bindings, push_constants, spec_constants, buffer_references })
}

impl Reflection {
    /// The first descriptor at this set and binding.
    pub fn binding(&self, set: u32, binding: u32) -> Option<&Binding> {
        self.bindings.iter().find(|found| (found.set, found.binding) == (set, binding))
    }

    /// The first entry point of this name.
    pub fn entry_point(&self, name: &str) -> Option<&EntryPoint> {
        self.entry_points.iter().find(|found| found.name == name)
    }
}
