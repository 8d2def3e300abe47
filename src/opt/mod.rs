//! The optimiser. Every pass here uses only the public API, as a user's would.
//!
//! ```
//! use spvgen::opt::{self, Goal, Options};
//! use spvgen::pass::{Changed, Context};
//!
//! # let mut module = spvgen::Module::default();
//! opt::optimize(&mut module, &Options::new())?;
//!
//! // The same with a pass of your own, and then the ids that `optimize` assigns.
//! let mine = |_: &mut Context| Ok(Changed::No);
//! let options = Options::new().goal(Goal::Size).preserve_bindings(true);
//! opt::pipeline(&options).insert_after("simplify", mine)?.run(&mut module)?;
//! module.assign_ids()?;
//! # Ok::<(), spvgen::Error>(())
//! ```

mod canonical;
mod combine_lanes;
mod copy_arrays;
mod dead_branches;
mod dead_code;
mod dead_components;
mod dead_globals;
mod dead_members;
mod descriptors;
mod device;
mod dominance;
mod duplicates;
mod emit;
mod flags;
mod hoist;
mod if_convert;
mod inline;
mod legalize;
mod mark_non_uniform;
mod masks;
mod merge_arms;
mod merge_blocks;
mod narrow_loads;
mod options;
mod private_to_local;
mod promote;
mod propagate_constants;
mod recipe;
mod rewrites;
mod simplify;
mod specialize;
mod split_aggregates;
mod stages;
mod strip;
mod structurize;
mod table;
mod unroll;
mod use_ranges;
mod variables;

pub use device::packing::Packing;
pub use flags::{Flag, Takes, flags};
pub use options::{Goal, Options};
pub use recipe::Recipe;
pub use stages::optimize_stages;
pub use table::{PassInfo, pass, passes, pipeline};

use spvgen::{Module, Result};

/// Runs the standard [`pipeline`], renumbers the ids, and [checks the result](Module::verify_result).
///
/// A module with words that the grammar cannot explain is left as it is, or refused if there are
/// [`Options::requested_passes`]. After an error the module may be partly optimised, or invalid.
pub fn optimize(module: &mut Module, options: &Options) -> Result<()> {
    match module.refuse_opaque("optimise") {
        Ok(()) => {}
        Err(refusal) if options.requested_passes().is_empty() && !options.legalize_hlsl => {
            log::warn!("{refusal}");
            return Ok(());
        }
        Err(refusal) => return Err(refusal),
    }
    // Passes need new ids, and the old ones do not survive anyway.
    if module.bound() > u32::MAX / 2 {
        module.assign_ids()?;
    }
    table::standard(options).run(module)?;
    module.assign_ids()?;
    match options.skip_validation {
        true => Ok(()),
        false => module.verify_result().map_err(|error| error.context("the result is invalid")),
    }
}
