//! Moving a module to another version of SPIR-V.

use super::backport::replace_too_new;
use super::declare::{declare_exactly, update_interfaces, update_memory_model};
use super::locals::strip_layouts;
use crate::analysis::CallGraph;
use crate::edit::move_pointers;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{BlockPlace, Inst, Module, Place, TypeView, View, operands};
use crate::spv::{Decoration, Dim, Op, Section, StorageClass, Target, Version};
use crate::target::requirements::{Choice, Interface, Leniency, Needs};

pub(crate) fn retarget(module: &mut Module, target: Target) -> Result<()> {
    let mut version = target.version();
    if let Some(required) = module.pinned.version.filter(|required| *required > version) {
        let message = format!("SPIR-V {required} is required, which is too new for {target}");
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if !target.version_is_fixed() {
        let module = &*module.in_order();
        let interfaces = Interface::all(module, &module.module_analysis::<CallGraph>());
        let needs = Needs::of(module, &target, &interfaces);
        version = Choice::in_fitting_version(module, &needs, &target, false).version();
    }
    change_version(module, target, version)
}

pub(super) fn change_version(module: &mut Module, target: Target, version: Version) -> Result<()> {
    let old = module.version();
    if version != old {
        module.refuse_opaque("change the version")?;
    }
    // Whether the result fits is known only after the rewrites, so they are made in a clone.
    let mut moved = module.clone();
    moved.set_target(target);
    moved.set_header_version(version);
    replace_removed(&mut moved)?;
    replace_too_new(&mut moved)?;
    update_interfaces(&mut moved)?;
    update_memory_model(&mut moved)?;
    declare_exactly(&mut moved, false, Leniency::of_move(old, version))?;
    *module = moved;
    Ok(())
}

/// Rewrites what the module's version no longer has.
fn replace_removed(module: &mut Module) -> Result<()> {
    let version = module.version();
    if version < Version::V1_4 {
        return Ok(());
    }
    replace_buffer_blocks(module)?;
    strip_layouts(module)?;
    if version >= Version::V1_6 {
        unsample_buffer_images(module)?;
    }
    module.walk_mut(|module, inst| {
        let view = module.view(inst);
        match view.op() {
            Op::AtomicCompareExchangeWeak => module.set_op(inst, Op::AtomicCompareExchange),
            _ if version < Version::V1_6 => Ok(()),
            Op::LessOrGreater => module.set_op(inst, Op::FOrdNotEqual),
            Op::BranchConditional if view.arg(1) == view.arg(2) => part_targets(module, inst),
            _ => Ok(()),
        }
    })
}

fn replace_buffer_blocks(module: &mut Module) -> Result<()> {
    // In order, so that an array is seen after its element.
    module.settle()?;
    let mut is_buffer = vec![false; module.index_bound()];
    let mut blocks = Vec::new();
    for ty in module.types() {
        is_buffer[ty.index()] = match ty.op() {
            Op::TypeArray | Op::TypeRuntimeArray => ty.arg(0).is_some_and(|e| is_buffer[e.index()]),
            _ if ty.has(Decoration::BufferBlock) => {
                blocks.push(ty.inst());
                true
            }
            _ => false,
        };
    }
    let holds_buffer = |pointer: &View| {
        let ty = pointer.ty().filter(|ty| ty.storage_class() == Some(StorageClass::Uniform));
        ty.and_then(TypeView::pointee).is_some_and(|data| is_buffer[data.index()])
    };
    let parameters = module.functions().flat_map(|function| function.parameters());
    let roots = module.global_variables().chain(parameters).filter(holds_buffer);
    let roots: Vec<Inst> = roots.map(View::inst).collect();
    move_pointers(module, &roots, StorageClass::StorageBuffer)?;
    for block in blocks {
        module.remove_decoration(block, Decoration::BufferBlock)?;
        module.decorate(block, Decoration::Block, &[])?;
    }
    // A group may still carry the decoration, though to no target.
    let is_left = |view: &View| {
        view.op() == Op::Decorate && view.enumerant(1) == Some(Decoration::BufferBlock)
    };
    let left: Vec<Inst> =
        module.section(Section::Annotations).filter(is_left).map(View::inst).collect();
    module.erase_all(&left)
}

/// A texel buffer is never filtered, so a sampled image of one can be the image itself.
fn unsample_buffer_images(module: &mut Module) -> Result<()> {
    let is_sampled_buffer = |ty: TypeView| {
        ty.op() == Op::TypeSampledImage && ty.image().is_some_and(|i| i.dim == Dim::Buffer)
    };
    let types = module.types().filter(|ty| is_sampled_buffer(*ty));
    let types: Vec<(Inst, Inst)> =
        types.filter_map(|ty| Some((ty.inst(), ty.arg(0)?.inst()))).collect();
    if types.is_empty() {
        return Ok(());
    }
    let wrappers = module.section(Section::Functions).filter_map(|view| {
        let sampled = match view.op() {
            Op::SampledImage => view,
            Op::Image => view.arg(0)?,
            _ => return None,
        };
        is_sampled_buffer(sampled.ty()?).then(|| view.inst())
    });
    for wrapper in wrappers.collect::<Vec<_>>() {
        let view = module.view(wrapper);
        let (ty, image) = (view.type_handle(), view.operand(0));
        module.redefine(wrapper, Op::CopyObject, ty, image.as_slice())?;
    }
    types.into_iter().try_for_each(|(sampled, image)| module.replace(sampled, image))?;
    module.merge_equal_function_types()
}

/// Rewrites a conditional branch whose two targets are the same.
fn part_targets(module: &mut Module, branch: Inst) -> Result<()> {
    let view = module.view(branch);
    let (Some(block), Some(target)) = (view.block(), view.arg(1).and_then(View::as_block)) else {
        return Ok(());
    };
    if block.merge_inst().is_none_or(|merge| merge.op() != Op::SelectionMerge) {
        let target = target.handle();
        return module.redefine(branch, Op::Branch, None, operands![target]);
    }
    // Other blocks may leave through the selection's merge, so it must stay a selection.
    let from_block = |phi: View| {
        let (value, _) = phi.incoming().find(|(_, from)| *from == block)?;
        Some((phi.inst(), value.inst()))
    };
    let phis: Vec<(Inst, Inst)> = target.phis().filter_map(from_block).collect();
    let (block, target) = (block.handle(), target.handle());
    let detour = module.add_block(BlockPlace::After(block))?;
    module.insert(Place::EndOf(detour), Op::Branch, None, operands![target])?;
    module.set_operand(branch, 2, detour)?;
    phis.into_iter()
        .try_for_each(|(phi, value)| module.push_operands(phi, operands![value, detour]))
}
