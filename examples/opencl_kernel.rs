//! A kernel for OpenCL 1.2, the same as this OpenCL C:
//!
//! ```c
//! kernel void lengths(global float *x, global float *y, global float *out, float scale, uint n) {
//!     size_t i = get_global_id(0);
//!     if (i < n) out[i] = fma(hypot(x[i], y[i]), scale, 1.0f);
//! }
//! ```

use clap::Parser;
use spvgen::spv::{BuiltIn, StorageClass};
use spvgen::{Module, Result, Target};
use std::path::PathBuf;

/// The kernel, with 64-bit addresses.
pub fn build() -> Result<Module> {
    let mut module = Module::new(Target::OPENCL_1_2);
    let (float, uint) = (module.type_of::<f32>(), module.type_of::<u32>());
    let floats = module.pointer_type(StorageClass::CrossWorkgroup, float)?;
    let id = module.builtin(BuiltIn::GlobalInvocationId)?;

    module.kernel("lengths", &[floats, floats, floats, float, uint], |b, parameters| {
        let [x, y, out, scale, n] = std::array::from_fn(|index| parameters[index]);
        let i = b.composite_extract(b.load(id)?, 0)?;
        let n = b.convert(b.value_type(i)?, n)?;
        b.if_then(b.less_than(i, n)?, |b| {
            let element = |array| b.in_bounds_ptr_access_chain(array, i, ());
            let length = b.opencl().hypot(b.load(element(x)?)?, b.load(element(y)?)?)?;
            b.store(element(out)?, b.opencl().fma(length, scale, 1.0)?)
        })
    })?;
    module.finalize()?;
    Ok(module)
}

/// Writes an OpenCL kernel that calls OpenCL.std.
#[derive(Parser)]
struct Arguments {
    /// The binary to write.
    #[arg(short)]
    output: PathBuf,
}

fn main() -> Result<()> {
    Ok(std::fs::write(Arguments::parse().output, build()?.to_bytes()?)?)
}
