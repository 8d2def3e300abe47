//! Rules for images and samplers.

use super::groups::scope;
use super::outcome::Outcome::{self, Fits, Is, Pair, Settled};
use super::site::{Checked, Ruling, Site, require};
use super::want::*;
use crate::ir::ImageType;
use crate::spv::{Dim, ImageOperands, Op, StorageClass};

/// What an instruction that reads or writes texels does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Sample { explicit: bool, compares: bool, projects: bool },
    Gather { compares: bool },
    Fetch,
    Read,
    Write,
}

impl Access {
    /// The access, and whether it is sparse.
    fn of(op: Op) -> Option<(Access, bool)> {
        let (compares, projects) = (op.compares_depth(), op.is_projective());
        let access = match op {
            _ if op.is_sample() => {
                Access::Sample { explicit: !op.has_implicit_lod(), compares, projects }
            }
            _ if op.is_gather() => Access::Gather { compares },
            Op::ImageFetch | Op::ImageSparseFetch => Access::Fetch,
            Op::ImageRead | Op::ImageSparseRead => Access::Read,
            Op::ImageWrite => Access::Write,
            _ => return None,
        };
        Some((access, op.is_sparse()))
    }
}

pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    Some(match site.op {
        Op::SampledImage => sampled_image(site),
        Op::Image => site
            .ty_of(0, Op::TypeSampledImage, "a sampled image")
            .map(|ty| ty.arg(0).map_or(Settled, |image| Is(image.slot()))),
        Op::ImageTexelPointer => texel_pointer(site),
        Op::ImageSparseTexelsResident => site.fits(0, INT).map(|()| Fits(BOOL)),
        op if op.is_image_query() => query(site),
        op => {
            let (access, is_sparse) = Access::of(op)?;
            texels(site, access, is_sparse)
        }
    })
}

fn image<'m>(site: &Site<'m>, with_sampler: bool) -> Checked<ImageType<'m>> {
    let ty = match with_sampler {
        true => site.ty_of(0, Op::TypeSampledImage, "a sampled image")?,
        false => site.ty_of(0, Op::TypeImage, "an image")?,
    };
    ty.image().map_or_else(|| site.mismatch(0, "a well-formed image"), Ok)
}

fn image_must(site: &Site, holds: bool, be: &str) -> Checked {
    if holds { Ok(()) } else { site.mismatch(0, be) }
}

/// The number of coordinates within one layer.
fn plane(image: ImageType<'_>) -> u32 {
    match image.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

fn has_levels(image: ImageType<'_>) -> bool {
    matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube) && !image.multisampled
}

/// The number of integer coordinates of a texel. A cube's layer and face share one.
fn texel_coordinates(image: ImageType<'_>) -> u32 {
    plane(image) + u32::from(image.arrayed && image.dim != Dim::Cube)
}

fn sampled_image(site: &mut Site) -> Ruling {
    let image = image(site, false)?;
    image_must(
        site,
        image.sampled != Some(false) && image.dim != Dim::SubpassData,
        "an image to sample",
    )?;
    site.ty_of(1, Op::TypeSampler, "a sampler")?;
    Ok(Outcome::SampledImage(site.ty(0)?.slot()))
}

fn texels(site: &mut Site, access: Access, is_sparse: bool) -> Ruling {
    let samples = matches!(access, Access::Sample { .. } | Access::Gather { .. });
    let image = image(site, samples)?;
    let component = Numeric::of(image.sampled_type);
    let is_void = !NUMBERS.admits(component);
    let texel = if is_void { NUMBERS } else { component.components() };
    let coordinates = plane(image) + u32::from(image.arrayed);
    image_must(site, !(samples && image.multisampled), "an image that is not multisampled")?;
    let (result, extra) = match access {
        Access::Sample { explicit, compares, projects } => {
            let can_project = !image.arrayed && image.dim != Dim::Cube;
            image_must(site, can_project || !projects, "neither arrayed nor a cube")?;
            let takes_integers = explicit && !compares && !projects && site.module.is_kernel();
            let class = if takes_integers { NUMBERS } else { FLOATS };
            site.fits(1, class.at_least(coordinates + u32::from(projects)))?;
            (texel.lanes(if compares { 1 } else { 4 }), compares.then_some(FLOAT32))
        }
        Access::Gather { compares } => {
            let is_flat = matches!(image.dim, Dim::Dim2D | Dim::Cube | Dim::Rect);
            image_must(site, is_flat, "a 2D, cube or rectangle image")?;
            site.fits(1, FLOATS.at_least(coordinates))?;
            (texel.lanes(4), Some(if compares { FLOAT32 } else { INT32 }))
        }
        Access::Fetch => {
            let can_fetch = image.sampled == Some(true) && image.dim != Dim::Cube;
            image_must(site, can_fetch, "an image to sample, and not a cube")?;
            site.fits(1, INTS.at_least(coordinates))?;
            (texel.lanes(4), None)
        }
        Access::Read | Access::Write => {
            let is_write = access == Access::Write;
            let is_storage =
                image.sampled != Some(true) && !(is_write && image.dim == Dim::SubpassData);
            image_must(site, is_storage, "a storage image")?;
            site.fits(
                1,
                if site.is_lenient { NUMBERS } else { INTS }.at_least(texel_coordinates(image)),
            )?;
            let texel = texel.usually_lanes(4);
            (texel, is_write.then_some(texel))
        }
    };
    if let Some(want) = extra {
        site.fits(2, want)?;
    }
    let has_mode = site.op == Op::ImageGatherQCOM;
    if has_mode {
        image_must(site, image.dim != Dim::Cube, "a 2D or rectangle image")?;
        site.fits(3, INT32)?;
    }
    image_operands(site, 2 + usize::from(extra.is_some()) + usize::from(has_mode), image, access)?;
    Ok(match access {
        Access::Write => Settled,
        _ if is_sparse => Pair(INT.usually_signed(true), result),
        _ if is_void => Outcome::Open(result),
        _ => Fits(result),
    })
}

fn image_operands(site: &mut Site, at: usize, image: ImageType<'_>, access: Access) -> Checked {
    use ImageOperands as Operands;
    let mask = if at < site.len() { site.enumerant(at)? } else { Operands::None };
    let has = |bits: Operands| mask.0 & bits.0 != 0;
    let samples = matches!(access, Access::Sample { .. } | Access::Gather { .. });
    require(
        has(Operands::Sample) == image.multisampled,
        "a multisampled image needs the Sample operand, and no other may have it",
    )?;
    if let Access::Sample { explicit, .. } = access {
        let cause = "Lod or Grad goes with an explicit level of detail, and Bias with an implicit";
        require(explicit || !has(Operands::Lod | Operands::Grad), cause)?;
        site.advised(|_| require(!explicit || has(Operands::Lod | Operands::Grad), cause))?;
        require(!(has(Operands::Bias) && explicit), cause)?;
    }
    if has(Operands::Bias | Operands::Lod | Operands::MinLod) {
        image_must(site, has_levels(image), "an image with levels of detail")?;
    }
    if has(Operands::ConstOffset | Operands::Offset | Operands::ConstOffsets) {
        image_must(site, image.dim != Dim::Cube, "other than a cube, to take an offset")?;
    }
    let mut index = at + 1;
    let bits = (0..u32::BITS).map(|bit| Operands(1 << bit)).take_while(|bit| bit.0 <= mask.0);
    for bit in bits.filter(|bit| has(*bit)) {
        match bit {
            Operands::Bias | Operands::MinLod => site.fits(index, FLOAT)?,
            Operands::Lod => site.fits(index, if samples { FLOAT } else { INT })?,
            Operands::Grad => {
                site.each_fits(index, &[FLOATS.lanes(plane(image)); 2])?;
                index += 1;
            }
            Operands::ConstOffset | Operands::Offset => {
                site.fits(index, INTS.lanes(plane(image)))?
            }
            Operands::ConstOffsets | Operands::Offsets => {
                let ty = site.ty_of(index, Op::TypeArray, "an array of four offsets")?;
                let is_pair = ty.member(0).is_some_and(|ty| INTS.lanes(2).admits(Numeric::of(ty)));
                if !is_pair || ty.member_count() != Some(4) {
                    return site.mismatch(index, "an array of four vectors of two integers");
                }
            }
            Operands::Sample => site.fits(index, INT)?,
            Operands::MakeTexelAvailable | Operands::MakeTexelVisible => scope(site, index)?,
            _ => continue,
        }
        if matches!(bit, Operands::ConstOffset | Operands::ConstOffsets) {
            site.must_be_constant(index)?;
        }
        index += 1;
    }
    Ok(())
}

fn query(site: &mut Site) -> Ruling {
    let image = image(site, site.op == Op::ImageQueryLod)?;
    let sides = if image.dim == Dim::Cube { 2 } else { plane(image) };
    let size = INTS.lanes(sides + u32::from(image.arrayed)).usually_signed(true);
    if matches!(site.op, Op::ImageQuerySizeLod | Op::ImageQueryLod) {
        image_must(site, has_levels(image), "an image with levels of detail")?;
    }
    Ok(Fits(match site.op {
        Op::ImageQuerySizeLod => site.fits(1, INT).map(|()| size)?,
        Op::ImageQuerySize => {
            let has_one_size = !has_levels(image) || image.sampled != Some(true);
            image_must(site, has_one_size, "an image without levels of detail").map(|()| size)?
        }
        Op::ImageQueryLod => {
            let class = if site.module.is_kernel() { NUMBERS } else { FLOATS };
            site.fits(1, class.at_least(plane(image))).map(|()| FLOATS.lanes(2))?
        }
        Op::ImageQuerySamples => {
            image_must(site, image.multisampled, "multisampled")?;
            INT.usually_signed(true)
        }
        _ => INT.usually_signed(true),
    }))
}

fn texel_pointer(site: &mut Site) -> Ruling {
    let pointee = site.pointer(0)?.1.filter(|ty| ty.op() == Op::TypeImage);
    let Some(image) = pointee.and_then(|ty| ty.image()) else {
        return site.mismatch(0, "a pointer to an image");
    };
    site.each_fits(1, &[INTS.lanes(texel_coordinates(image)), INT])?;
    let is_first = site.constant(2) == Some(0);
    require(image.multisampled || is_first, "the sample of a plain image must be the constant 0")?;
    // Vectors of half floats are the one exception to the image's own type.
    let halves = site.given.and_then(|ty| ty.pointee());
    let halves = halves.filter(|ty| FLOATS.bits(16).vector().admits(Numeric::of(*ty)));
    Ok(Outcome::Pointer(StorageClass::Image, halves.unwrap_or(image.sampled_type).slot()))
}
