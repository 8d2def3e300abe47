//! Image types, and the instructions that read and write images.

use crate::ir::{ImageType, TypeKind, TypeView, View};
use crate::spv::{AccessQualifier, Dim, ImageFormat, ImageOperands, Op};
use crate::target::requirements::rules::{self, Rule, Strength};
use crate::target::requirements::scan::Scan;

fn is_attachment(image: ImageType<'_>) -> bool {
    matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT)
}

/// What an image of this shape needs if it is used without a sampler.
fn storage_rule(image: ImageType<'_>) -> Option<Rule> {
    match image.dim {
        Dim::Dim1D => Some(rules::STORAGE_1D),
        Dim::Rect => Some(rules::STORAGE_RECT),
        Dim::Buffer => Some(rules::STORAGE_BUFFER_IMAGE),
        Dim::Cube if image.arrayed => Some(rules::STORAGE_CUBE_ARRAY),
        _ if image.multisampled && image.arrayed && !is_attachment(image) => {
            Some(rules::STORAGE_MULTISAMPLED_ARRAY)
        }
        _ => None,
    }
}

impl<'m> Scan<'_, 'm> {
    pub(super) fn image_type(&mut self, ty: TypeView<'m>) {
        let view = ty.0;
        if self.needs.is_kernel {
            self.need(view, rules::KERNEL_IMAGE);
        }
        let Some(image) = ty.image() else { return };
        if view.op() == Op::TypeSampledImage {
            if image.dim == Dim::Buffer {
                self.need(view, rules::SAMPLED_BUFFER_IMAGE);
            }
            return;
        }
        match (storage_rule(image), image.sampled) {
            (Some(rule), Some(false)) => self.need(view, rule),
            (Some(rule), None) => self.need(view, rule.with(Strength::Possible)),
            _ => {}
        }
        if image.dim == Dim::Cube && image.arrayed && image.sampled != Some(false) {
            self.need(view, rules::SAMPLED_CUBE_ARRAY);
        }
        if image.multisampled && image.sampled == Some(false) && !is_attachment(image) {
            self.need(view, rules::STORAGE_MULTISAMPLED);
        }
        if image.access == Some(AccessQualifier::ReadWrite) {
            self.need(view, rules::KERNEL_READ_WRITE_IMAGE);
        }
        match image.sampled_type.kind() {
            TypeKind::Int { width: 64, .. } => self.need(view, rules::INT64_IMAGE),
            TypeKind::Float { width: 16, .. } if !self.needs.is_kernel => {
                self.need(view, rules::FLOAT16_IMAGE);
            }
            _ => {}
        }
    }

    pub(super) fn image_access(&mut self, view: View<'m>) {
        let Some(image) = view.arg(0).and_then(|image| image.ty()?.image()) else { return };
        let is_kernel = self.needs.is_kernel;
        if let (Some(rule), Some(false)) = (storage_rule(image), image.sampled) {
            self.need(view, rule.with(Strength::Always));
        }
        if image.format == ImageFormat::Unknown && !is_attachment(image) && !is_kernel {
            match view.op() {
                Op::ImageWrite => self.need(view, rules::WRITE_WITHOUT_FORMAT),
                _ => self.need(view, rules::READ_WITHOUT_FORMAT),
            }
        }
        if image_operands(view).contains(ImageOperands::Lod) {
            let rule = if is_kernel { rules::KERNEL_READ_WRITE_LOD } else { rules::READ_WRITE_LOD };
            self.need(view, rule);
        }
    }

    pub(super) fn gather(&mut self, view: View<'m>) {
        if image_operands(view) & (ImageOperands::Bias | ImageOperands::Lod) != ImageOperands::None
        {
            self.need(view, rules::GATHER_BIAS_LOD);
        }
    }
}

fn image_operands(view: View<'_>) -> ImageOperands {
    ImageOperands(view.literals().next().unwrap_or(0))
}
