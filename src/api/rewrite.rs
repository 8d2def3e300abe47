//! Changes to the interface.

use crate::error::Result;
use crate::ir::{EntryPoint, Inst, Module, Type, View};
use crate::rewrite;
use crate::spv::StorageClass;

impl Module {
    /// Appends a member to a struct, such as a buffer's block, and returns its index.
    ///
    /// If the struct has a layout, the member goes at `offset` or else after the others, by std140
    /// in a uniform buffer and by std430 elsewhere. Constants and `OpCompositeConstruct`s of the
    /// struct give it a null value. An empty name is left out.
    ///
    /// Refuses if the struct ends in a runtime array, lies in a type whose layout fixes its size,
    /// is an input or output, or must match another type, as for `OpCopyLogical`.
    ///
    /// ```
    /// use spvgen::spv::Decoration;
    ///
    /// let mut module = spvgen::Module::default();
    /// let (float, colour) = (module.type_of::<f32>(), module.type_of::<spvgen::build::Vec4>());
    /// let variable = module.push_constants("time", float)?;
    /// let block = module.view(variable).pointee().unwrap().handle();
    ///
    /// let tint = module.add_member(block, "tint", colour, None)?;
    /// let offset = module.view(block).member_decoration(tint, Decoration::Offset);
    /// assert_eq!((tint, offset.unwrap().value()), (1, Some(16)));
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn add_member(
        &mut self,
        ty: Type,
        name: &str,
        member: Type,
        offset: Option<u32>,
    ) -> Result<u32> {
        rewrite::add_member(self, ty, name, member, offset)
    }

    /// Splits each combined image sampler, or array of them, into an image and a sampler.
    ///
    /// The variable goes on as the image. `place` gives the sampler's set and binding from the
    /// variable and its own; Vulkan lets both be at one binding of the type
    /// `COMBINED_IMAGE_SAMPLER`. Returns whether there was anything to split.
    ///
    /// Refuses, and changes nothing, if a sampled image is in a struct or a function returns one,
    /// or if a sampler would land on a binding that holds another kind of descriptor.
    pub fn split_combined_samplers(
        &mut self,
        place: impl FnMut(View<'_>, u32, u32) -> (u32, u32),
    ) -> Result<bool> {
        rewrite::split_combined_samplers(self, place)
    }

    /// Removes the outputs of an entry point that none of the `next` stages reads, with the stores
    /// to them. Returns whether there were any.
    ///
    /// Built-ins, outputs that transform feedback captures and outputs that another entry point
    /// shares all stay. One that its own stage reads becomes private, where it can. One that a next
    /// stage declares and does not read loses only its stores, as Vulkan wants an output for each
    /// input; give that stage [`Module::remove_unused_inputs`] first, and the output goes too.
    pub fn remove_unread_outputs(
        &mut self,
        entry_point: impl Into<Inst>,
        next: &[EntryPoint<'_>],
    ) -> Result<bool> {
        rewrite::remove_unread_outputs(self, entry_point.into(), next)
    }

    /// Takes the inputs that an entry point never names off its interface, and erases those that
    /// nothing else uses. Returns whether there were any.
    ///
    /// Built-ins stay, and so do inputs that [act by existing](View::acts_by_existing).
    pub fn remove_unused_inputs(&mut self, entry_point: impl Into<Inst>) -> Result<bool> {
        rewrite::remove_unused_inputs(self, entry_point.into())
    }

    /// Moves each descriptor to the set and binding that `remap` gives for its variable, set and
    /// binding. All move at once, so two can swap. Returns whether any moved.
    ///
    /// Refuses, and changes nothing, if two kinds of descriptor would come to share a binding.
    /// Clspv's reflection follows; `remap` is given a record in place of a variable that it lacks.
    ///
    /// ```
    /// # let mut module = spvgen::Module::default();
    /// // Everything into set 0, a hundred bindings for each old set.
    /// module.remap_bindings(|_, set, binding| (0, 100 * set + binding))?;
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn remap_bindings(
        &mut self,
        remap: impl FnMut(View<'_>, u32, u32) -> (u32, u32),
    ) -> Result<bool> {
        rewrite::remap_bindings(self, remap)
    }

    /// Changes each `Location` on the variables of `class`, and on the members of their blocks, to
    /// what `remap` gives for the variable and the old location. Returns whether any changed.
    ///
    /// Refuses, and changes nothing, if two things of one interface would come to overlap.
    /// A block whose variables disagree is given a twin, which is refused if it is loaded or stored
    /// whole.
    pub fn remap_locations(
        &mut self,
        class: StorageClass,
        remap: impl FnMut(View<'_>, u32) -> u32,
    ) -> Result<bool> {
        rewrite::remap_locations(self, class, remap)
    }

    /// Changes the name by which a pipeline asks for an entry point, given its `OpEntryPoint`.
    pub fn rename_entry_point(&mut self, entry_point: impl Into<Inst>, name: &str) -> Result<()> {
        rewrite::rename_entry_point(self, entry_point.into(), name)
    }
}
