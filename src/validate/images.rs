//! Image types and instructions, beyond the types of their operands.

use super::Verifier;
use super::stages::STAGE;
use crate::ir::{ImageType, TypeKind, TypeView, View};
use crate::spv::{
    Capability, Decoration, Dim, ImageFormat as Format, ImageOperands as Operands, Op, Stages,
    StorageClass,
};

rules! {
    Core TYPE "image-type":
        "Depth, Arrayed, MS and Sampled must be in range, and an attachment must be a storage image of unknown format";
    Vulkan SAMPLED_TYPE (OpTypeImage-04656): "the components of an image must be 32-bit floats, or integers of 32 or 64 bits";
    Vulkan SAMPLED (OpTypeImage-04657): "Sampled must be 1 or 2";
    Vulkan SUBPASS (OpTypeImage-06214): "an image of Dim SubpassData must not be arrayed, and Sampled must be 2";
    Vulkan RECT (OpTypeImage-09638): "an image must not have the Dim Rect";
    Vulkan WITH_SAMPLER (OpTypeSampledImage-06671): "the image of a sampled image must have Sampled 1";
    OpenCl OPENCL_TYPE "opencl-image-type":
        "an image must have void components, Sampled 0, one sample and an access qualifier, and only 1D and 2D ones may be arrayed";
    OpenCl OPENCL_ACCESS "opencl-image-access":
        "an image must be accessed without offsets, written without operands, and read as four components or one depth";
    Core OPERANDS "image-operands":
        "an image instruction must have only the operands that it takes: one kind of offset, Lod or else Grad, and scopes on the matching access with NonPrivateTexel";
    Core OPERAND_WIDTH "image-operand-width": "coordinates, levels, samples and other image operands must have 32 bits";
    Core DIM "image-dim": "the instruction must be given an image of a Dim and components that it takes";
    Vulkan OFFSET "VUID-RuntimeSpirv-Offset-10213": "only a gather may have an Offset that is not constant";
    Vulkan DEPTH_3D (OpImage-04777): "a 3D image must not be compared with a depth";
    Vulkan COMPONENT (OpImageGather-04664): "the component of a gather must be a constant";
    Vulkan FOUR (Result-04780): "an image read must give four components";
    Core SUBPASS_ORIGIN (SubpassData-04660): "the coordinates of subpass data must be the constant (0, 0)";
    Vulkan QUERY (OpImageQuerySizeLod-04659): "levels of detail must be asked of an image with Sampled 1";
    Vulkan FORMAT (Image-04965): "the format of an image must have the kind, width and signedness that it is accessed with";
    Core EXTENSION "texel-extension": "SignExtend and ZeroExtend must be for integers, and a read with ZeroExtend for unsigned ones";
    Vulkan ATOMIC_FORMAT (OpImageTexelPointer-04658): "an image for atomics must have the format R32f, R32i, R32ui, R64i or R64ui";
    Vulkan UNTYPED_FORMAT (OpUntypedImageTexelPointerEXT-11416): "an image for atomics must have the format R32f, R32i, R32ui, R64i or R64ui";
    Vulkan TILE_QUERY (TileAttachmentQCOM-10697): "a tile attachment must not be queried";
    Core PROCESSING "image-processing":
        "a weight or block-match texture must have its decoration, and be used by nothing else";
}

/// The pointer that an image or a sampler was loaded from.
fn pointer_of(handle: View<'_>) -> Option<View<'_>> {
    handle.arg(0).filter(|_| handle.op() == Op::Load)
}

/// The pointers of a sampled image's texture and sampler.
fn pointers_of(image: View<'_>) -> [Option<View<'_>>; 2] {
    match image.op() {
        Op::SampledImage => [0, 1].map(|at| pointer_of(image.arg(at)?)),
        _ => [pointer_of(image); 2],
    }
}

impl<'m> Verifier<'m> {
    pub(super) fn check_image_type(&mut self, ty: TypeView<'m>) {
        let (view, Some(image)) = (*ty, ty.image()) else { return };
        let in_range = [(2, 2), (3, 1), (4, 1), (5, 2)]
            .iter()
            .all(|(at, most)| ty.literal(*at) <= Some(*most));
        let is_attachment = image.sampled == Some(false) && image.format == Format::Unknown;
        let fits = match image.dim {
            Dim::SubpassData => {
                self.require(!image.arrayed && image.sampled == Some(false), view, SUBPASS);
                is_attachment
            }
            Dim::TileImageDataEXT => {
                is_attachment
                    && image.sampled_type.op() != Op::TypeVoid
                    && image.depth == Some(false)
                    && !image.arrayed
            }
            _ => true,
        };
        self.require(in_range && fits, view, TYPE);
        let component = image.sampled_type;
        let is_texel =
            component.width() == Some(32) || (component.is_int() && component.width() == Some(64));
        self.require(is_texel, view, SAMPLED_TYPE);
        if let Some((width, signed)) = image.format.texel() {
            self.require(
                component.width() == Some(width) && component.is_int() == signed.is_some(),
                view,
                FORMAT,
            );
        }
        self.require(image.sampled.is_some(), view, SAMPLED);
        self.require(image.dim != Dim::Rect, view, RECT);
        let is_for_opencl = component.op() == Op::TypeVoid
            && image.sampled.is_none()
            && !image.multisampled
            && image.access.is_some()
            && (!image.arrayed || matches!(image.dim, Dim::Dim1D | Dim::Dim2D));
        self.require(is_for_opencl, view, OPENCL_TYPE);
    }

    pub(super) fn check_sampled_image_type(&mut self, view: View<'m>) {
        let image = view.arg(0).and_then(|ty| TypeView(ty).image());
        self.require(image.is_none_or(|image| image.sampled == Some(true)), view, WITH_SAMPLER);
    }

    pub(super) fn check_image_operation(&mut self, view: View<'m>) {
        let op = view.op();
        let image = || view.arg(0)?.ty()?.image();
        match op {
            _ if op.reads_texels() || op == Op::ImageWrite => {
                image().into_iter().for_each(|image| self.check_texels(view, image));
            }
            _ if op.is_image_query() => {
                image().into_iter().for_each(|image| self.check_query(view, image))
            }
            Op::ImageTexelPointer | Op::UntypedImageTexelPointerEXT => {
                let (ty, rule) = match op {
                    Op::ImageTexelPointer => (view.arg(0).and_then(View::pointee), ATOMIC_FORMAT),
                    _ => (view.arg(0).map(TypeView), UNTYPED_FORMAT),
                };
                let Some(image) = ty.and_then(TypeView::image) else { return };
                self.require(
                    !matches!(image.dim, Dim::TileImageDataEXT | Dim::SubpassData),
                    view,
                    DIM,
                );
                let has_halves = matches!(image.format, Format::Rg16f | Format::Rgba16f)
                    && self.has(Capability::AtomicFloat16VectorNV);
                self.require(image.format.allows_atomics() || has_halves, view, rule);
            }
            Op::ColorAttachmentReadEXT => {
                let component = view.ty().map(TypeView::component);
                let fits = image().is_some_and(|own| {
                    own.dim == Dim::TileImageDataEXT && Some(own.sampled_type) == component
                });
                self.require(fits, view, DIM);
            }
            Op::ImageSampleWeightedQCOM => {
                self.require_processed(view, 2, &[Decoration::WeightTextureQCOM])
            }
            _ if op.matches_blocks() => {
                let has_window =
                    !matches!(op, Op::ImageBlockMatchSSDQCOM | Op::ImageBlockMatchSADQCOM)
                        && !matches!(
                            op,
                            Op::ImageBlockMatchGatherSSDQCOM | Op::ImageBlockMatchGatherSADQCOM
                        );
                let kinds = [Decoration::BlockMatchTextureQCOM, Decoration::BlockMatchSamplerQCOM];
                [0, 2].into_iter().for_each(|at| {
                    self.require_processed(view, at, &kinds[..1 + usize::from(has_window)])
                });
            }
            _ => {}
        }
    }

    /// `kinds` are the decorations of the texture and, if there are two, of the sampler.
    fn require_processed(&mut self, view: View<'m>, at: usize, kinds: &[Decoration]) {
        let Some(image) = view.arg(at) else { return };
        for (pointer, kind) in pointers_of(image).into_iter().zip(kinds) {
            self.require(pointer.is_some_and(|own| self.is_marked(own, *kind)), view, PROCESSING);
        }
    }

    /// In an array, compilers decorate the pointer to the element and not the variable.
    fn is_marked(&self, pointer: View<'m>, kind: Decoration) -> bool {
        self.stated(pointer).has(kind) || self.stated(pointer.pointer_root()).has(kind)
    }

    fn check_query(&mut self, view: View<'m>, image: ImageType<'m>) {
        let fits = match view.op() {
            Op::ImageQuerySizeLod | Op::ImageQueryLod | Op::ImageQueryLevels => {
                self.require(image.sampled == Some(true), view, QUERY);
                let width = view.arg(1).and_then(|own| own.ty()?.component().width());
                self.require(width.is_none_or(|width| width == 32), view, OPERAND_WIDTH);
                matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
            }
            Op::ImageQuerySamples => image.dim == Dim::Dim2D,
            Op::ImageQuerySize => !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT),
            _ => image.dim != Dim::TileImageDataEXT,
        };
        self.require(fits, view, DIM);
        let source = view.arg(0).and_then(pointer_of).and_then(View::storage_class);
        self.require(source != Some(StorageClass::TileAttachmentQCOM), view, TILE_QUERY);
    }

    fn check_texels(&mut self, view: View<'m>, image: ImageType<'m>) {
        let op = view.op();
        let is_read = matches!(op, Op::ImageRead | Op::ImageSparseRead);
        let mask = Operands(view.literals().next().unwrap_or(0));
        let texel = match view.ty() {
            Some(pair) if op.is_sparse() => pair.member(1),
            result => result.or_else(|| view.arg(2)?.ty()),
        };
        let is_known = match image.dim {
            Dim::TileImageDataEXT => false,
            Dim::SubpassData => op == Op::ImageRead,
            _ => true,
        };
        self.require(is_known, view, DIM);
        if image.dim == Dim::SubpassData {
            self.require_stage(Stages::FRAGMENT, view, STAGE);
            let is_zero = |at: View| {
                at.op() == Op::ConstantNull
                    || (at.op() == Op::ConstantComposite
                        && at.args().all(|own| own.constant_bits() == Some(0)))
            };
            self.require(view.arg(1).is_some_and(is_zero), view, SUBPASS_ORIGIN);
        }
        self.require(!op.compares_depth() || image.dim != Dim::Dim3D, view, DEPTH_3D);
        self.require(!is_read || texel.is_some_and(|ty| ty.may_have_lanes(4)), view, FOUR);
        if op.is_gather() && !op.compares_depth() {
            let is_constant = view
                .arg(2)
                .is_some_and(|own| own.op().is_constant() || own.op().is_spec_constant());
            self.require(is_constant, view, COMPONENT);
        }
        if op == Op::ImageGatherQCOM {
            self.require(
                view.arg(3).and_then(View::constant_bits).is_none_or(|mode| mode < 4),
                view,
                OPERANDS,
            );
        }
        let may_be_narrow = self.has(Capability::Float16ImageAMD);
        let width = view.arg(1).and_then(|own| own.ty()?.component().width());
        self.require(width == Some(32) || may_be_narrow, view, OPERAND_WIDTH);
        if mask != Operands::None {
            self.check_image_operands(view, mask);
        }
        if let Some(texel) = texel {
            self.check_texel_type(view, image, texel.component(), mask);
        }
        if self.is_opencl() {
            let lanes = if image.depth == Some(true) { 1 } else { 4 };
            let fits = match op {
                Op::ImageWrite => view.operand_count() == 3,
                Op::ImageRead => texel
                    .is_some_and(|ty| ty.may_have_lanes(lanes) && (lanes == 4 || ty.is_float())),
                _ => true,
            };
            self.require(fits && !mask.contains(Operands::ConstOffset), view, OPENCL_ACCESS);
        }
        if self.has(Capability::TextureSampleWeightedQCOM)
            || self.has(Capability::TextureBlockMatchQCOM)
        {
            let kinds = [
                Decoration::WeightTextureQCOM,
                Decoration::BlockMatchTextureQCOM,
                Decoration::BlockMatchSamplerQCOM,
            ];
            let mut pointers = view.arg(0).into_iter().flat_map(pointers_of).flatten();
            let is_special =
                pointers.any(|own| kinds.iter().any(|kind| self.is_marked(own, *kind)));
            self.require(!is_special, view, PROCESSING);
        }
    }

    fn check_texel_type(
        &mut self,
        view: View<'m>,
        image: ImageType<'m>,
        component: TypeView<'m>,
        mask: Operands,
    ) {
        let signed = match component.kind() {
            TypeKind::Int { signed, .. } => Some(signed),
            _ => None,
        };
        let (extends_sign, extends_zero) =
            (mask.contains(Operands::SignExtend), mask.contains(Operands::ZeroExtend));
        let is_read = view.ty().is_some();
        let Some(signed) = signed else {
            return self.advising(!is_read, |verifier| {
                verifier.require(!extends_sign && !extends_zero, view, EXTENSION)
            });
        };
        self.require(!(extends_zero && signed && is_read), view, EXTENSION);
        if let Some((_, Some(stored))) = image.format.texel() {
            self.require(stored == ((signed || extends_sign) && !extends_zero), view, FORMAT);
        }
    }

    fn check_image_operands(&mut self, view: View<'m>, mask: Operands) {
        let op = view.op();
        let has = |bits: Operands| mask & bits != Operands::None;
        let offsets = mask
            & (Operands::Offset
                | Operands::ConstOffset
                | Operands::ConstOffsets
                | Operands::Offsets);
        let is_implicit = op.has_implicit_lod();
        let is_explicit = op.is_sample() && !is_implicit;
        let is_read = matches!(op, Op::ImageRead | Op::ImageSparseRead);
        let fits = offsets.0.count_ones() <= 1
            && !mask.contains(Operands::Lod | Operands::Grad)
            && (!has(Operands::Grad) || is_explicit)
            && (!has(Operands::Bias) || is_implicit || op.is_gather())
            && (!has(Operands::MinLod) || is_implicit || has(Operands::Grad))
            && (!has(Operands::ConstOffsets) || op.is_gather())
            && (!has(Operands::MakeTexelAvailable) || op == Op::ImageWrite)
            && (!has(Operands::MakeTexelVisible) || is_read)
            && (!has(Operands::MakeTexelAvailable | Operands::MakeTexelVisible)
                || has(Operands::NonPrivateTexel));
        self.require(fits, view, OPERANDS);
        let options = self.options;
        let may_vary = op.is_gather()
            || options.allow_offset_texture_operand
            || options.before_hlsl_legalization;
        self.require(may_vary || !has(Operands::Offset), view, OFFSET);
        let first =
            (0..view.operand_count()).find(|at| view.literal(*at).is_some()).map_or(0, |at| at + 1);
        let is_narrow = |own: View| {
            own.ty().and_then(|ty| ty.component().width()).is_some_and(|width| width != 32)
        };
        let has_narrow = view.args().skip(first.saturating_sub(1)).any(is_narrow);
        self.require(!has_narrow || self.has(Capability::Float16ImageAMD), view, OPERAND_WIDTH);
        if has(Operands::MakeTexelAvailable | Operands::MakeTexelVisible) {
            self.check_memory_scope(
                view,
                view.operand_count() - 1 - usize::from(has(Operands::Offsets)),
            );
        }
    }
}
