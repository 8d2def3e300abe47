//! Making a built or edited module ready to write.

use super::fragment::FragmentNeeds;
use crate::analysis::{CallGraph, ModuleAnalysis};
use crate::error::{Error, ErrorKind, Result};
use crate::handle::Inst;
use crate::ir::{Module, View};
use crate::requirements::{Choice, Interface, Listing, Needs};
use crate::spv::{AddressingModel, Capability, MemoryModel, Version};
use smallvec::SmallVec;

/// Each entry point whose interface must change, with the new one.
type NewInterfaces = Vec<(Inst, Vec<Inst>)>;

/// The declarations to add and remove.
struct Declarations {
    added_capabilities: SmallVec<[Capability; 8]>,
    removed_capabilities: Vec<Capability>,
    added_extensions: Vec<&'static str>,
    removed_extensions: Vec<&'static str>,
}

impl Declarations {
    fn of(choice: Choice<'_>, is_lenient: bool) -> Result<Declarations> {
        if let Some(error) = choice.refusal(is_lenient) {
            return Err(error);
        }
        Ok(Declarations {
            added_extensions: choice.added_extensions().collect(),
            added_capabilities: choice.added_capabilities,
            removed_capabilities: choice.removed_capabilities,
            removed_extensions: choice.removed_extensions,
        })
    }

    fn apply(self, module: &mut Module) -> Result<()> {
        self.removed_capabilities.into_iter().for_each(|each| _ = module.remove_capability(each));
        self.removed_extensions.into_iter().for_each(|each| _ = module.remove_extension(each));
        self.added_capabilities.into_iter().try_for_each(|each| module.add_capability(each))?;
        self.added_extensions.into_iter().try_for_each(|each| module.add_extension(each))?;
        let pinned = module.pinned.clone();
        pinned.capabilities.into_iter().try_for_each(|each| module.add_capability(each))?;
        pinned.extensions.iter().try_for_each(|each| module.add_extension(each))
    }
}

impl Module {
    /// Makes the module ready to write for its [target](Module::target).
    ///
    /// It settles the version, then does the work of [`Module::update_interfaces`],
    /// [`Module::update_memory_model`], [`Module::declare_requirements`] and [`Module::assign_ids`].
    /// Doing it again changes nothing. A module with words that the grammar cannot explain keeps
    /// its ids. If the target cannot give what an instruction needs, the error names that
    /// instruction, and none of that work is done.
    ///
    /// It refuses an instruction that an edit gave an operand of the wrong type.
    ///
    /// First, of the variables added to a fragment shader, integer and double inputs become `Flat`,
    /// and a depth or stencil output brings the mode that allows writing it.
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
        self.finish_drafts(None)?;
        self.check_complete()?;
        self.drafts
            .retyped
            .iter()
            .filter_map(|inst| self.get(*inst))
            .try_for_each(View::check_types)?;
        self.drafts.retyped.clear();
        let mut copies = std::mem::take(&mut self.drafts.spare_copies);
        let is_idle = |copy: View| copy.uses().chain(copy.annotation_uses()).next().is_none();
        copies.retain(|copy| self.get(*copy).is_some_and(is_idle));
        self.erase_all(&copies)?;
        self.settle_for_scan()?;
        let interfaces = Interface::all(self, &CallGraph::compute(self));
        let fragment = FragmentNeeds::of(&interfaces);
        if !fragment.is_empty() {
            // A new mode can need a capability in turn.
            return fragment.apply(self).and_then(|()| self.finalize());
        }
        let needs = Needs::of(self, &self.target, &interfaces);
        let choice = Choice::in_fitting_version(self, &needs, &self.target, false);
        let version = choice.version();
        self.check_version(version)?;
        if choice.uses_removed() && (version != self.version() || !self.target.version_is_fixed()) {
            drop(choice);
            self.change_version(self.target.clone(), version)?;
        } else {
            let declarations = Declarations::of(choice, true)?;
            let interfaces = self.new_interfaces(&interfaces, version);
            self.set_interfaces(interfaces)?;
            self.set_models(needs.models)?;
            declarations.apply(self)?;
            self.set_header_version(version);
        }
        if self.first_opaque().is_none() { self.assign_ids() } else { Ok(()) }
    }

    /// Makes each entry point list what its call tree uses: the inputs and outputs before SPIR-V
    /// 1.4, and every global variable from then on.
    ///
    /// Listed variables that join stages, such as inputs, outputs and ray payloads, stay even if
    /// they are unused.
    pub fn update_interfaces(&mut self) -> Result<()> {
        self.settle_for_scan()?;
        let interfaces = Interface::all(self, &self.module_analysis::<CallGraph>());
        self.set_interfaces(self.new_interfaces(&interfaces, self.version()))
    }

    /// Gives the module a memory model if it has none, and addressing for buffer device addresses
    /// if it uses them.
    pub fn update_memory_model(&mut self) -> Result<()> {
        let models = self.needs()?.models;
        self.set_models(models)
    }

    /// Declares the capabilities and extensions that are missing, in the module's present version.
    ///
    /// It removes only what is unneeded and is not supported by the target either.
    pub fn declare_requirements(&mut self) -> Result<()> {
        self.declare_exactly(false, true)
    }

    /// Removes every capability and extension that is certainly unneeded, and declares what is
    /// missing. What [`Module::require_capability`] and [`Module::require_extension`] asked for stays.
    ///
    /// Refuses if the module has words that the grammar cannot explain.
    pub fn trim_requirements(&mut self) -> Result<()> {
        self.refuse_opaque("trim capabilities")?;
        self.declare_exactly(true, true)
    }

    pub(super) fn declare_exactly(&mut self, trims: bool, is_lenient: bool) -> Result<()> {
        let needs = self.needs()?;
        let choice = Choice::new(self, &needs, &self.target, self.version(), trims);
        Declarations::of(choice, is_lenient)?.apply(self)
    }

    fn needs(&mut self) -> Result<Needs> {
        self.settle_for_scan()?;
        let interfaces = Interface::all(self, &self.module_analysis::<CallGraph>());
        Ok(Needs::of(self, &self.target, &interfaces))
    }

    pub(super) fn settle_for_scan(&mut self) -> Result<()> {
        if self.order_is_stale { self.settle() } else { Ok(()) }
    }

    /// Refuses a version that the target's environment does not accept.
    fn check_version(&self, version: Version) -> Result<()> {
        let target = &self.target;
        let is_required = self.pinned.version == Some(version);
        let message = match is_required {
            _ if version <= target.version() => return Ok(()),
            true if target.environment().accepts(version) => return Ok(()),
            true => format!("SPIR-V {version} is required, which {target} does not accept"),
            false => format!("the module is SPIR-V {version}, too new for {target}; retarget it"),
        };
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    fn new_interfaces(&self, interfaces: &[Interface<'_>], version: Version) -> NewInterfaces {
        // Words that are not understood may be uses.
        let keeps_unused = self.first_opaque().is_some();
        let mut listing = Listing::new(self);
        let changed = interfaces.iter().filter_map(|interface| {
            let wanted = interface.wanted(version, keeps_unused, &mut listing);
            (!interface.lists(&wanted)).then(|| (interface.entry.inst(), wanted))
        });
        changed.collect()
    }

    fn set_interfaces(&mut self, interfaces: NewInterfaces) -> Result<()> {
        interfaces.into_iter().try_for_each(|(entry, wanted)| self.set_interface(entry, &wanted))
    }

    fn set_models(&mut self, (addressing, memory): (AddressingModel, MemoryModel)) -> Result<()> {
        match self.memory_model() == Some((addressing, memory)) {
            true => Ok(()),
            false => self.set_memory_model(addressing, memory),
        }
    }

    /// Sets the header's version. A target that gives only a ceiling goes on doing so.
    pub(crate) fn set_header_version(&mut self, version: Version) {
        if self.version() != version {
            self.header.version = version;
            self.touch_globals();
        }
        if version > self.target.version() {
            self.target = self.target.clone().with_version(version);
        }
    }
}
