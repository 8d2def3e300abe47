//! Misuse of images.

use super::{Verdict, is_vulkan, may_be_constant, require};
use crate::ir::{TypeKind, TypeView, View};
use crate::spv::{Capability, Dim, ImageOperands, Op};

pub(super) fn declaration(view: View<'_>) -> Verdict {
    let image = view.as_type().and_then(TypeView::image).filter(|_| is_vulkan(view.module()));
    let Some(image) = image else { return Ok(()) };
    require(image.sampled.is_some(), "under Vulkan, an image is a texture or a storage image")?;
    require(
        image.dim != Dim::SubpassData || (!image.arrayed && image.sampled == Some(false)),
        "a subpass input is a storage image without layers",
    )?;
    let texel = image.sampled_type;
    let fits = match (image.format.texel(), texel.kind()) {
        (Some((wanted, sign)), TypeKind::Int { width, .. }) => sign.is_some() && width == wanted,
        (Some((_, sign)), TypeKind::Float { .. }) => sign.is_none(),
        (None, TypeKind::Int { width: 32 | 64, .. } | TypeKind::Float { width: 16 | 32, .. }) => {
            true
        }
        _ => false,
    };
    require(fits, "the type of its components does not suit its format")
}

pub(super) fn access(view: View<'_>) -> Verdict {
    let image = view.arg(0).and_then(|image| image.ty()?.image());
    let Some(image) = image.filter(|_| is_vulkan(view.module())) else { return Ok(()) };
    if view.op().is_gather() && !view.op().compares_depth() {
        let is_constant = view.arg(2).is_none_or(may_be_constant);
        require(is_constant, "under Vulkan, the component must be a constant")?;
    }
    let (Some((_, Some(wanted))), TypeKind::Int { signed, .. }) =
        (image.format.texel(), image.sampled_type.kind())
    else {
        return Ok(());
    };
    let mask = ImageOperands(view.literals().next().unwrap_or(0));
    let is_signed = mask.contains(ImageOperands::SignExtend)
        || (signed && !mask.contains(ImageOperands::ZeroExtend));
    require(is_signed == wanted, "the access and the image's format differ in signedness")
}

pub(super) fn texel_pointer(view: View<'_>) -> Verdict {
    let image = view.arg(0).and_then(|pointer| pointer.pointee()?.image());
    let Some(image) = image.filter(|_| is_vulkan(view.module())) else { return Ok(()) };
    let is_of_halves = view.pointee().is_some_and(|texel| texel.lanes() > 1);
    require(
        is_of_halves || image.format.allows_atomics(),
        "under Vulkan, atomics need the format R32f, R32i, R32ui, R64i or R64ui",
    )
}

/// Only one vendor can choose between images, so a module must ask for that.
#[inline]
pub(super) fn choice(view: View<'_>) -> Verdict {
    let ty = view.ty().map(|ty| ty.op());
    if !matches!(ty, Some(Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage)) {
        return Ok(());
    }
    let (module, bindless) = (view.module(), Capability::BindlessTextureNV);
    require(
        module.is_kernel()
            || module.has_capability(bindless)
            || module.pinned.capabilities.contains(&bindless),
        "choosing between images or samplers needs the capability BindlessTextureNV; \
         use each in its own arm, or choose an index into an array of them",
    )
}
