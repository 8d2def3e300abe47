//! Moving a module to another version of SPIR-V.

use crate::analysis::CallGraph;
use crate::error::{Error, ErrorKind, Result};
use crate::handle::{Inst, Type};
use crate::ir::{BlockPlace, Module, Operand, Place, TypeView, View};
use crate::operands;
use crate::requirements::{Choice, Interface, Needs};
use crate::spv::{Decoration, Dim, Op, Section, StorageClass, Target, Version};
use rustc_hash::FxHashMap;

impl Module {
    /// Moves the module to `target` and its version, rewriting what the change demands, and
    /// declares what it then needs. Handles and ids are kept.
    ///
    /// If an instruction prevents the move, the error names it and the module is unchanged.
    ///
    /// ```
    /// use spvgen::{Module, Target, Version};
    ///
    /// let mut module = Module::new(Target::VULKAN_1_0);
    /// module.retarget(Target::VULKAN_1_3)?;
    /// assert_eq!(module.version(), Version::V1_6);
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn retarget(&mut self, target: Target) -> Result<()> {
        let mut version = target.version();
        if let Some(required) = self.pinned.version.filter(|required| *required > version) {
            let message = format!("SPIR-V {required} is required, which is too new for {target}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if !target.version_is_fixed() {
            let module = &*self.in_order();
            let interfaces = Interface::all(module, &module.module_analysis::<CallGraph>());
            let needs = Needs::of(module, &target, &interfaces);
            version = Choice::in_fitting_version(module, &needs, &target, false).version();
        }
        self.change_version(target, version)
    }

    pub(super) fn change_version(&mut self, target: Target, version: Version) -> Result<()> {
        let old = self.version();
        if version != old {
            self.refuse_opaque("change the version")?;
        }
        // Whether the result fits is known only after the rewrites, so they are made in a clone.
        let mut moved = self.clone();
        moved.set_target(target);
        moved.set_header_version(version);
        moved.replace_removed()?;
        moved.replace_too_new()?;
        moved.update_interfaces()?;
        moved.update_memory_model()?;
        moved.declare_exactly(false, version >= old)?;
        *self = moved;
        Ok(())
    }

    /// Rewrites what the module's version no longer has.
    fn replace_removed(&mut self) -> Result<()> {
        let version = self.version();
        if version < Version::V1_4 {
            return Ok(());
        }
        self.replace_buffer_blocks()?;
        if version >= Version::V1_6 {
            self.unsample_buffer_images()?;
        }
        self.walk_mut(|module, inst| {
            let view = module.view(inst);
            match view.op() {
                Op::AtomicCompareExchangeWeak => module.set_op(inst, Op::AtomicCompareExchange),
                _ if version < Version::V1_6 => Ok(()),
                Op::LessOrGreater => module.set_op(inst, Op::FOrdNotEqual),
                Op::BranchConditional if view.arg(1) == view.arg(2) => module.part_targets(inst),
                _ => Ok(()),
            }
        })
    }

    fn replace_buffer_blocks(&mut self) -> Result<()> {
        // In order, so that an array is seen after its element.
        self.settle()?;
        let mut is_buffer = vec![false; self.index_bound()];
        let mut blocks = Vec::new();
        for ty in self.types() {
            is_buffer[ty.index()] = match ty.op() {
                Op::TypeArray | Op::TypeRuntimeArray => {
                    ty.arg(0).is_some_and(|e| is_buffer[e.index()])
                }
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
        let parameters = self.functions().flat_map(|function| function.parameters());
        let roots = self.global_variables().chain(parameters).filter(holds_buffer);
        let roots: Vec<Inst> = roots.map(View::inst).collect();
        self.move_pointers(&roots, StorageClass::StorageBuffer)?;
        for block in blocks {
            self.remove_decoration(block, Decoration::BufferBlock)?;
            self.decorate(block, Decoration::Block, &[])?;
        }
        // A group may still carry the decoration, though to no target.
        let is_left = |view: &View| {
            view.op() == Op::Decorate && view.enumerant(1) == Some(Decoration::BufferBlock)
        };
        let left: Vec<Inst> =
            self.section(Section::Annotations).filter(is_left).map(View::inst).collect();
        self.erase_all(&left)
    }

    /// A texel buffer is never filtered, so a sampled image of one can be the image itself.
    fn unsample_buffer_images(&mut self) -> Result<()> {
        let is_sampled_buffer = |ty: TypeView| {
            ty.op() == Op::TypeSampledImage && ty.image().is_some_and(|i| i.dim == Dim::Buffer)
        };
        let types = self.types().filter(|ty| is_sampled_buffer(*ty));
        let types: Vec<(Inst, Inst)> =
            types.filter_map(|ty| Some((ty.inst(), ty.arg(0)?.inst()))).collect();
        if types.is_empty() {
            return Ok(());
        }
        let wrappers = self.section(Section::Functions).filter_map(|view| {
            let sampled = match view.op() {
                Op::SampledImage => view,
                Op::Image => view.arg(0)?,
                _ => return None,
            };
            is_sampled_buffer(sampled.ty()?).then(|| view.inst())
        });
        for wrapper in wrappers.collect::<Vec<_>>() {
            let view = self.view(wrapper);
            let (ty, image) = (view.ty().map(TypeView::handle), view.operand(0));
            self.redefine(wrapper, Op::CopyObject, ty, image.as_slice())?;
        }
        types.into_iter().try_for_each(|(sampled, image)| self.replace(sampled, image))?;
        self.merge_equal_function_types()
    }

    pub(crate) fn merge_equal_function_types(&mut self) -> Result<()> {
        let mut first_of: FxHashMap<Vec<Operand>, Type> = FxHashMap::default();
        let signatures = self.types().filter(|ty| ty.op() == Op::TypeFunction);
        let pairs = signatures.map(|ty| {
            (ty.handle(), *first_of.entry(ty.operands().collect()).or_insert(ty.handle()))
        });
        let pairs: Vec<(Type, Type)> = pairs.collect();
        pairs.into_iter().try_for_each(|(ty, first)| self.replace(ty, first))
    }

    /// Rewrites a conditional branch whose two targets are the same.
    fn part_targets(&mut self, branch: Inst) -> Result<()> {
        let view = self.view(branch);
        let (Some(block), Some(target)) = (view.block(), view.arg(1).and_then(View::as_block))
        else {
            return Ok(());
        };
        if block.merge_inst().is_none_or(|merge| merge.op() != Op::SelectionMerge) {
            let target = target.handle();
            return self.redefine(branch, Op::Branch, None, operands![target]);
        }
        // Other blocks may leave through the selection's merge, so it must stay a selection.
        let from_block = |phi: View| {
            let (value, _) = phi.incoming().find(|(_, from)| *from == block)?;
            Some((phi.inst(), value.inst()))
        };
        let phis: Vec<(Inst, Inst)> = target.phis().filter_map(from_block).collect();
        let (block, target) = (block.handle(), target.handle());
        let detour = self.add_block(BlockPlace::After(block))?;
        self.insert(Place::EndOf(detour), Op::Branch, None, operands![target])?;
        self.set_operand(branch, 2, detour)?;
        phis.into_iter()
            .try_for_each(|(phi, value)| self.push_operands(phi, operands![value, detour]))
    }
}
