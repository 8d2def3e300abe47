//! Makes an image, and the sampler at its binding, one combined image sampler.

use super::super::{Options, emit};
use super::{inline_where_passed, slot_of};
use rustc_hash::FxHashSet;
use spvgen::analysis::PointerUseKind;
use spvgen::ir::TypeView;
use spvgen::pass::{Changed, Context};
use spvgen::spv::{Decoration, Dim};
use spvgen::{ErrorKind, Inst, Module, Op, Operand, Place, Result, Type, View, operands};

pub fn run(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let module = cx.module_mut();
    let before: &Module = module;
    let of_kind = |op: Op| {
        let variables = before
            .global_variables()
            .filter(move |own| element(*own).is_some_and(|ty| ty.op() == op));
        variables.filter_map(|own| Some((own, slot_of(own)?)))
    };
    let slots = |op: Op| FxHashSet::from_iter(of_kind(op).map(|(_, slot)| slot));
    let (with_image, with_sampler) = (slots(Op::TypeImage), slots(Op::TypeSampler));
    let asked = &options.rewrites.combined;
    let is_chosen = |(_, slot): &(View, (u32, u32))| match asked.is_empty() {
        true => with_image.contains(slot) && with_sampler.contains(slot),
        false => asked.contains(slot),
    };
    let alone =
        of_kind(Op::TypeSampler).filter(is_chosen).find(|(_, slot)| !with_image.contains(slot));
    if let Some((sampler, _)) = alone {
        return sampler.refuse(ErrorKind::Edit, "its binding has no image to combine it with");
    }
    let [images, samplers] = [Op::TypeImage, Op::TypeSampler]
        .map(|op| Vec::from_iter(of_kind(op).filter(is_chosen).map(|(own, _)| own.inst())));
    inline_where_passed(module, &[&images[..], &samplers].concat(), |_| true)?;
    images.iter().try_for_each(|image| combine(module, *image))?;
    samplers.into_iter().try_for_each(|sampler| erase_if_unused(module, sampler))?;
    Ok((!images.is_empty()).into())
}

fn element(pointer: View<'_>) -> Option<TypeView<'_>> {
    pointer.pointee()?.through_arrays().last()
}

/// `ty` with sampled images in place of its images.
fn sampled(module: &mut Module, ty: Type) -> Result<Type> {
    let mut levels: Vec<Type> = module.view(ty).through_arrays().map(TypeView::handle).collect();
    let image = levels.pop().unwrap_or(ty);
    let mut result = module.intern_type(Op::TypeSampledImage, operands![image], &[])?;
    for array in levels.into_iter().rev() {
        let view = module.view(array);
        let operands: Vec<Operand> =
            [result.into()].into_iter().chain(view.operands().skip(1)).collect();
        result = module.intern_type(view.op(), &operands, &[])?;
    }
    Ok(result)
}

fn combine(module: &mut Module, variable: Inst) -> Result<()> {
    let view = module.view(variable);
    let image = element(view).and_then(TypeView::image);
    if image.is_none_or(|own| own.sampled == Some(false) || own.dim == Dim::Buffer) {
        return view.refuse(ErrorKind::Edit, "no sampler can read this kind of image");
    }
    let (mut pointers, mut loads) = (vec![variable], Vec::new());
    for found in view.pointer_uses() {
        match found.kind {
            PointerUseKind::Mention => {}
            PointerUseKind::Derive => pointers.push(found.user.inst()),
            _ if found.user.op() == Op::Load && found.user.is_bound_to_block() => {
                loads.push(found.user.inst())
            }
            _ => {
                return found
                    .user
                    .refuse(ErrorKind::Unsupported, "it cannot take a combined image sampler");
            }
        }
    }
    for pointer in pointers {
        let view = module.view(pointer);
        let Some(class) = view.storage_class() else { continue };
        let pointee = sampled(module, emit::pointee_of(view)?.handle())?;
        let ty = module.pointer_type(class, pointee)?;
        module.set_type(pointer, ty)?;
    }
    loads.into_iter().try_for_each(|load| combine_load(module, load))
}

fn combine_load(module: &mut Module, load: Inst) -> Result<()> {
    let old = emit::type_of(module.view(load))?.handle();
    let new = sampled(module, old)?;
    module.set_type(load, new)?;
    let image = module.insert(Place::After(load), Op::Image, Some(old), operands![load])?;
    module.copy_decorations(load, image)?;
    module.replace_uses_except(load, image, &[image])?;
    let (mut work, mut copies) = (vec![image], Vec::new());
    while let Some(copy) = work.pop() {
        copies.push(copy);
        for user in Vec::from_iter(module.view(copy).users().map(View::inst)) {
            let view = module.view(user);
            match view.views_of(Op::SampledImage) {
                Some([_, sampler])
                    if view.type_handle() == Some(new)
                        && is_partner(module.view(load), sampler) =>
                {
                    if view.has(Decoration::NonUniform) {
                        emit::mark_non_uniform(module, load)?;
                    }
                    module.forward_value(user, load)?;
                }
                _ => work.extend((view.op() == Op::CopyObject).then_some(user)),
            }
        }
    }
    for copy in copies.into_iter().rev() {
        if !module.view(copy).is_used() {
            module.erase(copy)?;
        }
    }
    Ok(())
}

/// Whether an image and a sampler come from one descriptor.
fn is_partner(image: View<'_>, sampler: View<'_>) -> bool {
    let index = |own: Option<View>| own.map(|own| own.constant_bits().ok_or(own.inst()));
    let is_flat = |own: View| own.pointee().is_some_and(|ty| ty.through_arrays().count() <= 2);
    image.resource().zip(sampler.resource()).is_some_and(|(a, b)| {
        (a.set, a.binding, index(a.index)) == (b.set, b.binding, index(b.index))
            && is_flat(a.variable)
    })
}

/// A sampler that serves other images stays, since Vulkan lets it read the combined descriptor.
fn erase_if_unused(module: &mut Module, sampler: Inst) -> Result<()> {
    let (mut all, mut next) = (vec![sampler], 0);
    while let Some(&step) = all.get(next) {
        for user in module.view(step).users().filter(|user| !user.is_non_semantic()) {
            if !(user.op().is_indexing() || matches!(user.op(), Op::Load | Op::CopyObject)) {
                return Ok(());
            }
            all.push(user.inst());
        }
        next += 1;
    }
    module.erase_all(&all)
}
