//! The passes by name, and the standard pipelines.

use super::options::{Goal, Options};
use super::*;
use spvgen::pass::{Changed, Context, Pass, Pipeline};
use spvgen::{Error, ErrorKind, Result};
use std::sync::Arc;

/// A pass that ships with the library.
#[derive(Debug)]
pub struct PassInfo {
    name: &'static str,
    summary: &'static str,
    run: fn(&mut Context<'_>, &Options) -> Result<Changed>,
}

impl PassInfo {
    /// Its name, which later releases keep.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what it does.
    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

macro_rules! passes {
    ($($name:literal => $run:path, $summary:literal;)*) => {
        &[$(PassInfo { name: $name, summary: $summary, run: $run }),*]
    };
}

static PASSES: &[PassInfo] = passes! {
    "structurize" => structurize::run, "Give any control flow the structure that shaders need";
    "inline" => inline::run, "Inline calls, up to the size budget";
    "merge-returns" => inline::merge_returns, "Give each function a single return";
    "private-to-local" => private_to_local::run, "Move private variables into the entry point that uses them";
    "split-aggregates" => split_aggregates::run, "Split local structs and arrays into a variable for each member";
    "promote" => promote::run, "Turn local variables into SSA values";
    "copy-arrays" => copy_arrays::run, "Read from the source of a local copy of an array or struct";
    "simplify" => simplify::all, "The next five passes, in one walk";
    "fold-constants" => simplify::fold_constants, "Evaluate instructions whose operands are constants";
    "simplify-algebra" => simplify::algebra, "Apply exact algebraic identities";
    "combine-composites" => simplify::composites, "Combine extracts, inserts, constructs, shuffles and access chains";
    "number-values" => simplify::number_values, "Reuse values that were already computed";
    "forward-loads" => simplify::forward_loads, "Reuse loaded and stored values, and remove overwritten stores";
    "propagate-constants" => propagate_constants::run, "Find constants through phis and branches";
    "dead-branches" => dead_branches::run, "Fold constant branches, and remove unreachable blocks and loops that run once";
    "dead-components" => dead_components::run, "Stop computing vector components that nothing reads";
    "dead-code" => dead_code::run, "Remove instructions, stores and constructs that have no effect";
    "if-convert" => if_convert::run, "Turn small selections into selects";
    "merge-blocks" => merge_blocks::run, "Join blocks, and bypass empty ones";
    "unroll" => unroll::run, "Fully unroll loops marked Unroll";
    "dead-functions" => dead_globals::functions, "Remove functions that nothing reaches";
    "dead-constants" => dead_globals::constants, "Remove unused constants";
    "dead-globals" => dead_globals::run, "Remove unused functions, variables, types and constants";
    "dead-members" => dead_members::run, "Remove unused struct members, keeping the others' offsets";
    "duplicates" => duplicates::run, "Merge equal types and constants";
    "set-spec-constants" => specialize::set, "Give specialisation constants the defaults that were asked for";
    "freeze-spec-constants" => specialize::freeze, "Turn specialisation constants into plain ones";
    "mark-non-uniform" => mark_non_uniform::run, "Decorate the descriptors whose index may vary NonUniform";
    "strip-debug" => strip::debug, "Remove names, sources, lines and debug information";
    "strip-nonsemantic" => strip::non_semantic, "Remove non-semantic instructions and reflection decorations";
    "remap-bindings" => rewrites::remap_bindings, "Move descriptors to the sets and bindings that were asked for";
    "remap-locations" => rewrites::remap_locations, "Move inputs and outputs to the locations that were asked for";
    "rename-entry-points" => rewrites::rename_entry_points, "Give entry points the names that were asked for";
    "split-combined-samplers" => rewrites::split_samplers, "Split each combined image sampler into an image and a sampler";
    "remove-unread-outputs" => rewrites::remove_unread_outputs, "Remove the outputs that the next stage does not read";
    "remove-unused-inputs" => rewrites::remove_unused_inputs, "Remove the inputs that an entry point never names";
};

const BEFORE: &[&str] = &["dead-functions", "duplicates", "inline", "private-to-local"];

/// Each of these exposes work for the others. After the first round they see only what changed.
const REPEATED: &[&str] = &[
    "split-aggregates",
    "promote",
    "simplify",
    "propagate-constants",
    "dead-branches",
    "dead-components",
    "dead-code",
    "if-convert",
    "merge-blocks",
    "copy-arrays",
    "unroll",
];

/// Keeps the time linear. Real shaders settle in two to four rounds.
const MOST_ROUNDS: usize = 10;

/// Every pass that ships with the library.
pub fn passes() -> &'static [PassInfo] {
    PASSES
}

struct Configured {
    info: &'static PassInfo,
    options: Arc<Options>,
}

impl Pass for Configured {
    fn name(&self) -> &str {
        self.info.name
    }

    fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed> {
        if let Err(refusal) = cx.module().refuse_opaque("optimise") {
            if self.options.requested_passes().contains(&self.info.name) {
                return Err(refusal);
            }
            log::warn!("{}: {refusal}", self.info.name);
            return Ok(Changed::No);
        }
        (self.info.run)(cx, &self.options)
    }
}

fn configure(name: &str, options: Arc<Options>) -> Result<Configured> {
    match PASSES.iter().find(|info| info.name == name) {
        Some(info) => Ok(Configured { info, options }),
        None => {
            let names: Vec<&str> = PASSES.iter().map(PassInfo::name).collect();
            Err(Error::new(
                ErrorKind::Unsupported,
                format!("there is no pass {name:?}; use one of {}", names.join(", ")),
            ))
        }
    }
}

/// One of [`passes`], by name.
///
/// It leaves alone a module with words that the grammar cannot explain, or refuses it if the pass
/// is among [`Options::requested_passes`].
pub fn pass(name: &str, options: &Options) -> Result<impl Pass + use<>> {
    configure(name, Arc::new(options.clone()))
}

/// The passes of `-O` or `-Os`, to which passes of your own can be added.
pub fn pipeline<'a>(options: &Options) -> Pipeline<'a> {
    let shared = Arc::new(options.clone());
    let append = |pipeline: Pipeline<'a>, names: &[&str]| {
        let passes = names
            .iter()
            .map(|name| configure(name, shared.clone()).expect("a name from the table"));
        passes.fold(pipeline, Pipeline::then)
    };
    let last: &[&str] = match options.goal {
        Goal::Speed => &["dead-globals"],
        Goal::Size => &["dead-globals", "dead-members", "duplicates", "dead-globals"],
    };
    let start = append(append(Pipeline::new(), &options.requested_passes()), BEFORE);
    append(start.repeat(append(Pipeline::new(), REPEATED), MOST_ROUNDS), last)
}
