//! Types

use crate::argument::{Argument, opcode};
use crate::boundary::{Out, attempt, choice, flag_test, give};
use crate::handle::Handle;
use crate::module::{ModuleObject, edit};
use crate::pointers::{Array, Text};
use crate::status::{Status, bad_argument};
use spvgen::semantics::LayoutRule;
use spvgen::spv::{AccessQualifier, Dim, ImageFormat, StorageClass};
use spvgen::{Module, Op, Result, Type, build};
use strum::FromRepr;

/// How a buffer's content is laid out.
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum Layout {
    /// As the type says, or else std140 for a uniform buffer and std430 for any other.
    LayoutDefault,
    LayoutStd140,
    LayoutStd430,
    LayoutScalar,
}

pub fn layout_rule(layout: u32) -> Result<Option<LayoutRule>> {
    Ok(match choice(Layout::from_repr, layout, "spvgen_layout")? {
        Layout::LayoutDefault => None,
        Layout::LayoutStd140 => Some(LayoutRule::Std140),
        Layout::LayoutStd430 => Some(LayoutRule::Std430),
        Layout::LayoutScalar => Some(LayoutRule::Scalar),
    })
}

/// A member of a struct.
#[repr(C)]
pub struct Member {
    name: Text,
    r#type: Handle,
}

/// Flags of `spvgen_type_image`. Without the first four, it is sampled or fetched from.
#[repr(C)]
pub enum ImageFlag {
    /// It is read and written without a sampler, or a subpass input. Only this has a format.
    ImageStorage = 1,
    /// A kernel reads it. OpenCL wants the component to be void.
    ImageKernelReads = 2,
    /// A kernel writes it.
    ImageKernelWrites = 4,
    /// It is combined with a sampler: the type is an `OpTypeSampledImage`.
    ImageCombined = 8,
    ImageArrayed = 16,
    ImageMultisampled = 32,
    ImageDepth = 64,
}

fn members_of<'a>(module: &Module, members: &'a Array<Member>) -> Result<Vec<(&'a str, Type)>> {
    members.map(|member| Ok((member.name.get()?, member.r#type.ty(module)?)))
}

/// `OpTypeVoid`. Asking twice gives the same type, here and below, except for a struct.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_void(module: Option<&mut ModuleObject>, out: Out<Handle>) -> Status {
    give(out, || edit(module)?.void_type())
}

/// `OpTypeBool`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_bool(module: Option<&mut ModuleObject>, out: Out<Handle>) -> Status {
    give(out, || edit(module)?.bool_type())
}

/// `OpTypeInt`. A kernel has one type for both signs.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_int(
    module: Option<&mut ModuleObject>,
    width: u32,
    is_signed: bool,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let module = edit(module)?;
        match (width, is_signed) {
            (8, true) => <i8 as build::RustType>::declare_type(module),
            (16, true) => <i16 as build::RustType>::declare_type(module),
            (32, true) => <i32 as build::RustType>::declare_type(module),
            (64, true) => <i64 as build::RustType>::declare_type(module),
            _ => module.int_type(width, is_signed),
        }
    })
}

/// An IEEE 754 `OpTypeFloat`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_float(
    module: Option<&mut ModuleObject>,
    width: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module)?.float_type(width))
}

/// `OpTypeVector`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_vector(
    module: Option<&mut ModuleObject>,
    component: Handle,
    count: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.vector_type(component.ty(own)?, count)))
}

/// `OpTypeMatrix`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_matrix(
    module: Option<&mut ModuleObject>,
    column: Handle,
    columns: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.matrix_type(column.ty(own)?, columns)))
}

/// `OpTypeArray`, whose length is a number, a constant or a specialisation constant.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_array(
    module: Option<&mut ModuleObject>,
    element: Handle,
    length: Argument,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.array_type(element.ty(own)?, length.arg()?)))
}

/// `OpTypeRuntimeArray`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_runtime_array(
    module: Option<&mut ModuleObject>,
    element: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module).and_then(|own| own.runtime_array_type(element.ty(own)?)))
}

/// A new struct.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_struct(
    module: Option<&mut ModuleObject>,
    name: Text,
    members: Array<Member>,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        edit(module).and_then(|own| own.struct_type(name.get()?, &members_of(own, &members)?))
    })
}

/// A struct that can be pointed at now, and given its members with `spvgen_define_struct`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_declare_struct(
    module: Option<&mut ModuleObject>,
    out: Out<Handle>,
) -> Status {
    give(out, || edit(module)?.declare_type())
}

/// Gives a declared struct its members, and unless `layout` is the default, their offsets.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_define_struct(
    module: Option<&mut ModuleObject>,
    declared: Handle,
    name: Text,
    members: Array<Member>,
    layout: u32,
) -> Status {
    attempt(|| {
        let module = edit(module)?;
        let (ty, rule) = (declared.ty(module)?, layout_rule(layout)?);
        module.define_struct(ty, name.get()?, &members_of(module, &members)?)?;
        rule.map_or(Ok(()), |rule| module.set_layout(ty, rule))
    })
}

/// `OpTypePointer`. What a buffer device address points at gets std430, unless it has a layout.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_pointer(
    module: Option<&mut ModuleObject>,
    storage_class: u32,
    pointee: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let module = edit(module)?;
        match StorageClass(storage_class) {
            StorageClass::PhysicalStorageBuffer => module.device_pointer_type(pointee.ty(module)?),
            class => module.pointer_type(class, pointee.ty(module)?),
        }
    })
}

/// An image whose texels have components of this type. `flags` is a mask of `spvgen_image_flag`s.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_image(
    module: Option<&mut ModuleObject>,
    component: Handle,
    dim: u32,
    format: u32,
    flags: u32,
    out: Out<Handle>,
) -> Status {
    use ImageFlag::*;
    give(out, || {
        let (module, has) = (edit(module)?, flag_test(flags, ImageDepth as u32)?);
        let (component, dim, format) = (component.ty(module)?, Dim(dim), ImageFormat(format));
        let kernel = |access| build::Image::kernel(component, dim, access);
        let image = match [ImageStorage, ImageKernelReads, ImageKernelWrites]
            .map(|flag| has(flag as u32))
        {
            [true, false, false] => build::Image::storage(component, dim, format),
            [true, ..] => return Err(bad_argument("a kernel's image is not a storage image")),
            _ if format != ImageFormat::Unknown => {
                return Err(bad_argument("only a storage image has a format"));
            }
            [_, false, false] => build::Image::texture(component, dim),
            [_, true, false] => kernel(AccessQualifier::ReadOnly),
            [_, false, true] => kernel(AccessQualifier::WriteOnly),
            [_, true, true] => kernel(AccessQualifier::ReadWrite),
        };
        let image = if has(ImageArrayed as u32) { image.arrayed() } else { image };
        let image = if has(ImageMultisampled as u32) { image.multisampled() } else { image };
        let image = if has(ImageDepth as u32) { image.depth() } else { image };
        if has(ImageCombined as u32) {
            module.sampled_image_type(image)
        } else {
            module.image_type(image)
        }
    })
}

/// Any other type, such as `OpTypeSampler`, from its opcode and exact operands.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_other(
    module: Option<&mut ModuleObject>,
    op: u32,
    operands: Array<Argument>,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let op: Op = opcode(op)?;
        match op.is_type() || op.info().is_none() {
            true => edit(module)?.intern_type(op, &operands.operands()?, &[]),
            false => Err(bad_argument(format!("{op} does not declare a type"))),
        }
    })
}

/// A twin with the offsets and strides of a `spvgen_layout`. The default gives the type itself.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_type_with_layout(
    module: Option<&mut ModuleObject>,
    r#type: Handle,
    layout: u32,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let module = edit(module)?;
        let ty = r#type.ty(module)?;
        layout_rule(layout)?.map_or(Ok(ty), |rule| module.with_layout(ty, rule))
    })
}
