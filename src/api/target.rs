//! Requirements, finalizing and retargeting.

use crate::error::Result;
use crate::ir::Module;
use crate::spv::Target;
use crate::target;
use crate::target::requirements::Requirements;

impl Module {
    /// Makes the module ready to write for its [target](Module::target).
    ///
    /// It settles the version, then does the work of [`Module::update_interfaces`],
    /// [`Module::update_memory_model`], [`Module::declare_requirements`] and [`Module::assign_ids`].
    /// Doing it again changes nothing. A module with words that the grammar cannot explain keeps
    /// its ids. If the target cannot give what an instruction needs, the error names that
    /// instruction, and none of that work is done.
    ///
    /// It refuses an instruction that an edit gave an operand of the wrong type. Among what was added
    /// to the module, it also refuses a value that does not reach its use, a stage without its
    /// modes and, under Vulkan, recursion and variables of one entry point that clash.
    ///
    /// First, of the variables added to a fragment shader, integer and double inputs become `Flat`,
    /// and a depth or stencil output brings the mode that allows writing it. Built-ins that change
    /// while a Vulkan stage runs become volatile.
    ///
    /// ```
    /// use spvgen::spv::Capability;
    /// use spvgen::{Module, Version};
    ///
    /// let mut module = Module::default();
    /// module.int_type(64, false)?;
    /// module.finalize()?;
    /// assert!(module.declares_capability(Capability::Int64));
    /// assert_eq!(module.version(), Version::V1_0);
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn finalize(&mut self) -> Result<()> {
        target::finalize(self)
    }

    /// Makes each entry point list what its call tree uses: the inputs and outputs before SPIR-V
    /// 1.4, and every global variable from then on.
    ///
    /// Listed variables that join stages, such as inputs, outputs and ray payloads, stay even if
    /// they are unused.
    pub fn update_interfaces(&mut self) -> Result<()> {
        target::update_interfaces(self)
    }

    /// Gives the module a memory model if it has none, and addressing for buffer device addresses
    /// if it uses them.
    pub fn update_memory_model(&mut self) -> Result<()> {
        target::update_memory_model(self)
    }

    /// Makes the built-ins that can change while an invocation runs volatile, as Vulkan demands.
    /// Returns whether any was not. [`Module::finalize`] does this for the ones that were added.
    pub fn mark_changing_built_ins(&mut self) -> Result<bool> {
        target::mark_changing_built_ins(self)
    }

    /// Declares the capabilities and extensions that are missing, in the module's present version.
    ///
    /// It removes only what is unneeded and is not supported by the target either.
    pub fn declare_requirements(&mut self) -> Result<()> {
        target::declare_requirements(self)
    }

    /// Removes every capability and extension that is certainly unneeded, and declares what is
    /// missing. What [`Module::require_capability`] and [`Module::require_extension`] asked for stays.
    ///
    /// Refuses if the module has words that the grammar cannot explain.
    pub fn trim_requirements(&mut self) -> Result<()> {
        target::trim_requirements(self)
    }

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
        target::retarget(self, target)
    }

    /// What the module needs on its own [target](Module::target).
    pub fn requirements(&self) -> Requirements {
        self.requirements_for(self.target())
    }

    /// What the module needs on `target`, in the version that [`Module::finalize`] would give it.
    pub fn requirements_for(&self, target: &Target) -> Requirements {
        target::requirements_for(self, target)
    }
}
