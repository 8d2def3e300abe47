//! What instructions compute, according to the SPIR-V and `GLSL.std.450` specifications.
//!
//! It shares no arithmetic with the library: integers are computed without overflow and then cut to
//! their width, and floats by `rustc_apfloat` in their own format.

mod device;
mod float;
mod glsl;
mod integer;
mod operation;
mod program;
mod value;

pub use device::{Certainty, Device};
pub use float::Real;
pub use operation::{Operation, apply, apply_to_scalars};
pub use program::Program;
pub use value::{Kind, Scalar, Value};
