//! Passes that fit a module to what a device has, or lacks.

pub mod amd;
pub mod declarations;
pub mod exits;
pub mod memory_model;
pub mod packing;
pub mod precision;
pub mod robust_access;
pub mod stages;
