//! The capabilities, extensions and versions that a module needs, each with its cause.
//!
//! [`Module::requirements`](crate::Module::requirements) changes nothing. [`Module::finalize`](crate::Module::finalize) declares what it finds.
//!
//! ```
//! use spvgen::spv::Capability;
//! use spvgen::{Module, Target};
//!
//! let mut module = Module::new(Target::VULKAN_1_1);
//! let double = module.float_type(64)?;
//! module.add_capability(Capability::Int64)?;
//!
//! let found = module.requirements();
//! let needed = found.capabilities().iter().find(|each| *each.item() == Capability::Float64).unwrap();
//! assert_eq!(needed.cause(), Some(double.inst()));
//! assert!(needed.is_missing());
//! assert_eq!(found.unneeded_capabilities(), [Capability::Int64]);
//! # Ok::<(), spvgen::Error>(())
//! ```

mod catalogue;
mod choose;
mod digest;
mod explain;
mod extensions;
mod foreign;
mod interface;
mod report;
mod rules;
mod scan;
mod triggers;

pub(crate) use catalogue::Capabilities;
pub(crate) use choose::{Choice, Leniency};
pub(crate) use explain::Concern;
pub(crate) use foreign::has_size_ids;
pub(crate) use interface::{Interface, Listing, may_list};
pub(crate) use report::requirements_for;
pub use report::{Requirement, Requirements};
pub(crate) use rules::allows_layout_on_locals;
pub(crate) use scan::Needs;
