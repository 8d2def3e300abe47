//! Variables and resources, each in one call.

use super::arg::{Arg, Args, list};
use super::builder::Builder;
use super::twins::placing;
use super::types::Image;
use crate::error::{ErrorKind, Result};
use crate::ir::{Annotation, Inst, Module, Type, TypeView, operands};
use crate::semantics::{LayoutRule, Layouts};
use crate::spv::{Decoration, Op, StorageClass};

/// Where a resource is bound, and whether it is an array of descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Binding {
    set: u32,
    binding: u32,
    count: Count,
    layout: Option<LayoutRule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Count {
    One,
    Array(u32),
    Unbounded,
}

impl Binding {
    /// One descriptor.
    pub fn new(set: u32, binding: u32) -> Binding {
        Binding { set, binding, count: Count::One, layout: None }
    }

    /// An array of descriptors. [`Builder::non_uniform`] marks an index that varies.
    pub fn array(self, count: u32) -> Binding {
        Binding { count: Count::Array(count), ..self }
    }

    /// An array of descriptors whose length the pipeline decides.
    pub fn unbounded(self) -> Binding {
        Binding { count: Count::Unbounded, ..self }
    }

    /// Lays a buffer out by this rule.
    pub fn layout(self, rule: LayoutRule) -> Binding {
        Binding { layout: Some(rule), ..self }
    }
}

/// Each of these adds a variable and gives the pointer to it. An empty name is left out.
impl Module {
    /// A global variable of any storage class. `initializer` is `()`, a literal or a constant.
    pub fn variable(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: Type,
        initializer: impl Args,
    ) -> Result<Inst> {
        let pointer = self.pointer_type(class, ty)?;
        let variable =
            self.build_global(Op::Variable, Some(pointer), &list((class, initializer)))?;
        self.name_unless_empty(variable, name).map(|()| variable)
    }

    /// A variable of each invocation. `initializer` is `()`, a literal or a constant.
    pub fn private(&mut self, name: &str, ty: Type, initializer: impl Args) -> Result<Inst> {
        self.variable(name, StorageClass::Private, ty, initializer)
    }

    /// A variable that a workgroup shares.
    pub fn workgroup(&mut self, name: &str, ty: Type) -> Result<Inst> {
        self.variable(name, StorageClass::Workgroup, ty, ())
    }

    /// An input of the stage.
    pub fn input(&mut self, name: &str, ty: Type, location: u32) -> Result<Inst> {
        self.varying(name, StorageClass::Input, ty, location)
    }

    /// An output of the stage.
    pub fn output(&mut self, name: &str, ty: Type, location: u32) -> Result<Inst> {
        self.varying(name, StorageClass::Output, ty, location)
    }

    fn varying(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: Type,
        location: u32,
    ) -> Result<Inst> {
        let view = self.try_view(ty)?;
        if view.parts().any(|part| part.op() == Op::TypeBool) {
            return view
                .refuse(ErrorKind::Type, "a boolean cannot pass between stages; use an integer");
        }
        let variable = self.variable(name, class, ty, ())?;
        self.decorate(variable, Decoration::Location, operands![location]).map(|()| variable)
    }

    /// A uniform buffer, which is std140 unless the binding or the type gives a layout.
    ///
    /// A struct is the block itself. Any other type becomes member 0 of the block.
    pub fn uniform_buffer(&mut self, name: &str, ty: Type, binding: Binding) -> Result<Inst> {
        let block = self.block_type(ty, binding.layout, LayoutRule::Std140)?;
        self.bound_variable(name, StorageClass::Uniform, block, binding)
    }

    /// A storage buffer, like [`Module::uniform_buffer`] except that it is usually std430.
    pub fn storage_buffer(&mut self, name: &str, ty: Type, binding: Binding) -> Result<Inst> {
        let block = self.block_type(ty, binding.layout, LayoutRule::Std430)?;
        self.bound_variable(name, StorageClass::StorageBuffer, block, binding)
    }

    /// The push constants, in a block as for [`Module::storage_buffer`].
    pub fn push_constants(&mut self, name: &str, ty: Type) -> Result<Inst> {
        let block = self.block_type(ty, None, LayoutRule::Std430)?;
        self.variable(name, StorageClass::PushConstant, block, ())
    }

    /// An image, sampler, acceleration structure or other opaque resource.
    pub fn resource(&mut self, name: &str, ty: Type, binding: Binding) -> Result<Inst> {
        self.bound_variable(name, StorageClass::UniformConstant, ty, binding)
    }

    /// An image without a sampler.
    pub fn image(&mut self, name: &str, image: Image, binding: Binding) -> Result<Inst> {
        let ty = self.image_type(image)?;
        self.resource(name, ty, binding)
    }

    /// An image combined with a sampler.
    pub fn sampled_image(&mut self, name: &str, image: Image, binding: Binding) -> Result<Inst> {
        let ty = self.sampled_image_type(image)?;
        self.resource(name, ty, binding)
    }

    /// A sampler.
    pub fn sampler(&mut self, name: &str, binding: Binding) -> Result<Inst> {
        let ty = self.sampler_type()?;
        self.resource(name, ty, binding)
    }

    fn block_type(
        &mut self,
        ty: Type,
        asked: Option<LayoutRule>,
        usual: LayoutRule,
    ) -> Result<Type> {
        let view = self.try_view(ty)?;
        let is_block =
            |part: &TypeView| part.has(Decoration::Block) || part.has(Decoration::BufferBlock);
        if let Some(inner) = view.parts().skip(1).find(is_block) {
            let cause =
                "a block cannot be part of another; `Binding::array` makes an array of buffers";
            return inner.refuse(ErrorKind::Type, cause);
        }
        if view.op() != Op::TypeStruct {
            return self.wrapped(ty, asked, usual);
        }
        let block = self.laid_out(ty, asked, usual)?;
        self.with_decorations(block, &[Annotation::new(Decoration::Block, &[])])
    }

    /// A laid-out struct whose only member is `ty`.
    fn wrapped(&mut self, ty: Type, asked: Option<LayoutRule>, usual: LayoutRule) -> Result<Type> {
        let member = self.laid_out(ty, asked, usual)?;
        let (view, rule) = (self.view(member), asked.unwrap_or(usual));
        let has_matrices = view.through_arrays().any(|own| own.op() == Op::TypeMatrix);
        let stride =
            if has_matrices { Layouts::by_rule(rule).of(view)?.matrix_stride } else { None };
        let mut decorations = placing(0, 0, stride, false);
        decorations.push(Annotation::new(Decoration::Block, &[]));
        self.intern_type(Op::TypeStruct, operands![member], &decorations)
    }

    fn bound_variable(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: Type,
        at: Binding,
    ) -> Result<Inst> {
        let ty = match at.count {
            Count::One => ty,
            Count::Array(count) => self.array_type(ty, count)?,
            Count::Unbounded => self.runtime_array_type(ty)?,
        };
        let variable = self.variable(name, class, ty, ())?;
        self.decorate(variable, Decoration::DescriptorSet, operands![at.set])?;
        self.decorate(variable, Decoration::Binding, operands![at.binding]).map(|()| variable)
    }
}

impl Builder<'_> {
    /// A variable of the function. `initializer` is `()`, a literal or a constant, and takes effect
    /// when the function is entered.
    pub fn local(&self, name: &str, ty: Type, initializer: impl Args) -> Result<Inst> {
        let pointer = self.module()?.pointer_type(StorageClass::Function, ty)?;
        let operands = list((StorageClass::Function, initializer));
        let variable = self.build(Op::Variable, Some(pointer), &operands)?;
        self.module()?.name_unless_empty(variable, name).map(|()| variable)
    }

    /// A pointer to a part of what `base` points at: `OpAccessChain`.
    pub fn access(&self, base: impl Into<Arg>, indices: impl Args) -> Result<Inst> {
        self.emit(Op::AccessChain, (base.into(), indices))
    }

    /// Loads a part of what `base` points at.
    pub fn load_at(&self, base: impl Into<Arg>, indices: impl Args) -> Result<Inst> {
        self.load(self.step(Op::AccessChain, (base.into(), indices))?)
    }

    /// Stores to a part of what `base` points at.
    pub fn store_at(
        &self,
        base: impl Into<Arg>,
        indices: impl Args,
        value: impl Into<Arg>,
    ) -> Result<()> {
        self.store(self.step(Op::AccessChain, (base.into(), indices))?, value)
    }

    /// A copy of an index that is marked as varying between invocations. The access chains, and
    /// the images and samplers, that are built from it are marked too.
    pub fn non_uniform(&self, index: impl Into<Arg>) -> Result<Inst> {
        self.decorated(self.step(Op::CopyObject, index.into())?, Decoration::NonUniform, &[])
    }
}
