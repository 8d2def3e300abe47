//! Types from descriptions at run time.

use super::arg::{Arg, Args, list};
use crate::error::{ErrorKind, Result};
use crate::ir::{Module, Operand, Place, Type};
use crate::spv::{AccessQualifier, Dim, ImageFormat, Op, Section, StorageClass};

/// A description of an image type.
///
/// ```
/// use spvgen::build::Image;
/// use spvgen::spv::Dim;
///
/// let mut module = spvgen::Module::default();
/// let float = module.type_of::<f32>();
/// let shadows = module.image_type(Image::texture(float, Dim::Dim2D).arrayed().depth())?;
/// # Ok::<(), spvgen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Image {
    component: Type,
    dim: Dim,
    is_depth: bool,
    is_arrayed: bool,
    is_multisampled: bool,
    sampled: u32,
    format: ImageFormat,
    access: Option<AccessQualifier>,
}

impl Image {
    /// An image that is sampled or fetched from, whose texels have components of this type.
    pub fn texture(component: Type, dim: Dim) -> Image {
        Image { sampled: 1, ..Image::storage(component, dim, ImageFormat::Unknown) }
    }

    /// An image that is read and written without a sampler, or a subpass input.
    pub fn storage(component: Type, dim: Dim, format: ImageFormat) -> Image {
        let (is_depth, is_arrayed, is_multisampled, access) = (false, false, false, None);
        Image { component, dim, is_depth, is_arrayed, is_multisampled, sampled: 2, format, access }
    }

    /// A kernel's image. OpenCL wants `component` to be void.
    pub fn kernel(component: Type, dim: Dim, access: AccessQualifier) -> Image {
        Image { sampled: 0, access: Some(access), ..Image::texture(component, dim) }
    }

    /// The same with layers.
    pub fn arrayed(self) -> Image {
        Image { is_arrayed: true, ..self }
    }

    /// The same with several samples for each texel.
    pub fn multisampled(self) -> Image {
        Image { is_multisampled: true, ..self }
    }

    /// The same as a depth image.
    pub fn depth(self) -> Image {
        Image { is_depth: true, ..self }
    }
}

/// Each of these finds the type or adds it, except that a struct is always new.
impl Module {
    pub(super) fn checked_type(&mut self, op: Op, operands: impl Args) -> Result<Type> {
        self.build_global(op, None, &list(operands)).map(Type)
    }

    /// `OpTypeMatrix`.
    pub fn matrix_type(&mut self, column: Type, columns: u32) -> Result<Type> {
        self.checked_type(Op::TypeMatrix, (column, columns))
    }

    /// `OpTypeArray`, whose length is a number, a constant or a specialisation constant.
    pub fn array_type(&mut self, element: Type, length: impl Into<Arg>) -> Result<Type> {
        self.checked_type(Op::TypeArray, (element, length.into()))
    }

    /// `OpTypeRuntimeArray`.
    pub fn runtime_array_type(&mut self, element: Type) -> Result<Type> {
        self.checked_type(Op::TypeRuntimeArray, element)
    }

    /// `OpTypeImage`.
    pub fn image_type(&mut self, image: Image) -> Result<Type> {
        let Image { component, dim, sampled, format, access, .. } = image;
        let flags = [image.is_depth, image.is_arrayed, image.is_multisampled];
        self.checked_type(Op::TypeImage, (component, dim, flags, sampled, format, access))
    }

    /// `OpTypeSampler`.
    pub fn sampler_type(&mut self) -> Result<Type> {
        self.checked_type(Op::TypeSampler, ())
    }

    /// `OpTypeSampledImage`.
    pub fn sampled_image_type(&mut self, image: Image) -> Result<Type> {
        let image = self.image_type(image)?;
        self.checked_type(Op::TypeSampledImage, image)
    }

    /// A new struct with named members. An empty name is left out.
    pub fn struct_type(&mut self, name: &str, members: &[(&str, Type)]) -> Result<Type> {
        let operands = self.member_operands(members)?;
        let ty = Type(self.add_global(Op::TypeStruct, None, &operands)?);
        self.name_struct(ty, name, members).map(|()| ty)
    }

    /// Makes a type from [`Module::declare_type`] a struct, which can so refer to itself.
    ///
    /// ```
    /// use spvgen::semantics::LayoutRule;
    ///
    /// let mut module = spvgen::Module::default();
    /// let (node, value) = (module.declare_type()?, module.type_of::<f32>());
    /// let link = module.device_pointer_type(node)?;
    /// module.define_struct(node, "Node", &[("value", value), ("next", link)])?;
    /// module.set_layout(node, LayoutRule::Std430)?;
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn define_struct(&mut self, ty: Type, name: &str, members: &[(&str, Type)]) -> Result<()> {
        let operands = self.member_operands(members)?;
        self.define(ty, Place::Section(Section::Globals), Op::TypeStruct, &operands)?;
        self.name_struct(ty, name, members)
    }

    /// The type of a buffer device address. Without a layout, `pointee` is given std430.
    ///
    /// Loads and stores through it state their alignment, and `finalize` sets the addressing model.
    pub fn device_pointer_type(&mut self, pointee: Type) -> Result<Type> {
        let pointee = match self.try_view(pointee)?.is_defined() {
            true => self.laid_out(pointee, None, crate::semantics::LayoutRule::Std430)?,
            false => pointee,
        };
        self.pointer_type(StorageClass::PhysicalStorageBuffer, pointee)
    }

    fn member_operands(&self, members: &[(&str, Type)]) -> Result<Vec<Operand>> {
        let operand = |(name, ty): &(&str, Type)| match self.try_view(*ty)? {
            view if matches!(view.op(), Op::TypeVoid | Op::TypeFunction) => {
                view.refuse(ErrorKind::Type, format!("it cannot be the type of member {name:?}"))
            }
            view => Ok(view.into()),
        };
        members.iter().map(operand).collect()
    }

    fn name_struct(&mut self, ty: Type, name: &str, members: &[(&str, Type)]) -> Result<()> {
        self.name_unless_empty(ty.inst(), name)?;
        for (index, (name, _)) in (0u32..).zip(members).filter(|(_, (name, _))| !name.is_empty()) {
            self.add_global(Op::MemberName, None, crate::operands![ty, index, *name])?;
        }
        Ok(())
    }

    pub(super) fn name_unless_empty(
        &mut self,
        inst: crate::handle::Inst,
        name: &str,
    ) -> Result<()> {
        if name.is_empty() { Ok(()) } else { self.set_name(inst, name) }
    }
}
