//! What a module needs, and fitting it to an environment.

mod backport;
mod clashes;
mod declare;
mod finalize;
mod fragment;
mod locals;
pub mod requirements;
mod retarget;
mod volatile;

pub(crate) use declare::{
    declare_requirements, trim_requirements, update_interfaces, update_memory_model,
};
pub(crate) use finalize::finalize;
pub(crate) use requirements::requirements_for;
pub(crate) use retarget::retarget;
pub(crate) use volatile::mark_changing_built_ins;
