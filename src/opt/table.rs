//! The passes by name, and the standard pipelines.

use super::options::{Goal, Options};
use super::*;
use spvgen::pass::{Changed, Context, Pass, Pipeline};
use spvgen::{Error, ErrorKind, Module, Result};
use std::borrow::Borrow;
use std::rc::Rc;

/// A pass that ships with the library.
#[derive(Debug)]
pub struct PassInfo {
    name: &'static str,
    summary: &'static str,
    run: fn(&mut Context<'_>, &Options) -> Result<Changed>,
    is_optional: bool,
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

    /// Whether it only makes a module smaller or faster. Such a pass leaves alone a module with
    /// words that the grammar cannot explain, and any other refuses it.
    pub fn is_optional(&self) -> bool {
        self.is_optional
    }
}

macro_rules! passes {
    (
        optional { $($name:literal => $run:path, $summary:literal;)* }
        demanded { $($name2:literal => $run2:path, $summary2:literal;)* }
    ) => {&[
        $(PassInfo { name: $name, summary: $summary, run: $run, is_optional: true },)*
        $(PassInfo { name: $name2, summary: $summary2, run: $run2, is_optional: false },)*
    ]};
}

static PASSES: &[PassInfo] = passes! {
    optional {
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
        "combine-lanes" => combine_lanes::run, "Compute a vector whole in place of each of its components";
        "merge-arms" => merge_arms::run, "Do once what both arms of a selection do";
        "use-ranges" => use_ranges::run, "Remove the comparisons, masks and clamps that ranges make needless";
        "if-convert" => if_convert::run, "Turn small selections into selects";
        "merge-blocks" => merge_blocks::run, "Join blocks, and bypass empty ones";
        "unroll" => unroll::run, "Fully unroll loops marked Unroll";
        "dead-functions" => dead_globals::functions, "Remove functions that nothing reaches";
        "dead-constants" => dead_globals::constants, "Remove unused constants";
        "dead-globals" => dead_globals::run, "Remove unused functions, variables, types and constants";
        "dead-members" => dead_members::run, "Remove unused struct members, keeping the others' offsets";
        "duplicates" => duplicates::run, "Merge equal types and constants";
        "hoist-invariants" => hoist::run, "Move what is the same in every iteration out of loops";
        "narrow-loads" => narrow_loads::run, "Load only the parts of a struct or array that are used";
        "fold-spec-constants" => specialize::fold, "Make plain the specialisation constants that are computed from plain ones";
        "legalize-where-possible" => legalize::where_possible, "The pass legalize, if resources are held in variables and all can be resolved";
        "canonicalize-ids" => canonical::run, "Order and number similar modules alike, so that they compress well together";
    }
    demanded {
        "structurize" => structurize::run, "Give any control flow the structure that shaders need";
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
        "legalize" => legalize::run, "Resolve the resources that variables hold, image offsets and interpolants";
        "fix-pointers" => legalize::pointers::run, "Give pointers the storage class and type of what they point at";
        "fix-interpolants" => legalize::interpolants::run, "Give interpolation functions the input in place of its value";
        "fix-forward-references" => legalize::forward_references::run, "Give debug information that looks ahead the opcode for that";
        "place-interlocks" => legalize::interlocks::run, "Begin and end a fragment shader's critical section just once";
        "copy-arguments" => legalize::arguments::run, "Pass a copy to a function in place of a part of a variable";
        "flatten-descriptor-arrays" => descriptors::flatten::run, "Make each array of arrays of descriptors one array";
        "split-descriptors" => descriptors::split::all, "Give each descriptor of an array or struct a variable and a binding";
        "split-descriptor-arrays" => descriptors::split::arrays, "The same for arrays only";
        "split-descriptor-structs" => descriptors::split::structs, "The same for structs only";
        "switch-descriptors" => descriptors::switch::run, "Replace a variable index into descriptors with a case for each";
        "combine-samplers" => descriptors::combine::run, "Make an image and the sampler at its binding one combined image sampler";
        "resolve-binding-conflicts" => descriptors::conflicts::run, "Move descriptors up until no entry point uses two at one binding";
        "robust-access" => device::robust_access::run, "Clamp each index that is not known to be in range";
        "relax-floats" => device::precision::relax, "Decorate all operations on 32-bit floats RelaxedPrecision";
        "relaxed-to-half" => device::precision::to_half, "Compute in 16 bits what is RelaxedPrecision";
        "upgrade-memory-model" => device::memory_model::run, "Move from the memory model GLSL450 to Vulkan";
        "mark-volatile" => device::declarations::mark_volatile, "Make the built-ins that can change volatile";
        "amd-to-khr" => device::amd::run, "Replace the instructions of AMD's ballot, GCN and min-max extensions";
        "wrap-kills" => device::exits::wrap_kills, "Move the kills that a continue construct reaches into a function";
        "replace-unreachable" => device::exits::replace_unreachable, "Replace OpUnreachable in loops with a return";
        "replace-invalid-opcodes" => device::stages::replace_invalid, "Remove derivatives and barriers from the stages that lack them";
        "shorten-inputs" => device::stages::shorten_inputs, "Cut unread elements off the end of a vertex shader's input arrays";
        "pack-structs" => device::packing::run, "Give the structs that were named the lowest offsets that a rule allows";
        "add-maximal-reconvergence" => device::declarations::add_reconvergence, "Give every entry point the mode MaximallyReconvergesKHR";
        "remove-maximal-reconvergence" => device::declarations::remove_reconvergence, "Take that mode from every entry point";
        "remove-dont-inline" => inline::remove_dont_inline, "Take DontInline from every function";
        "trim-capabilities" => device::declarations::trim_capabilities, "Remove the capabilities and extensions that are certainly unneeded";
        "trim-interfaces" => device::declarations::trim_interfaces, "Take what an entry point never names off its interface";
        "flatten-decorations" => device::declarations::flatten_decorations, "Replace decoration groups with plain decorations";
    }
};

type List = &'static [&'static PassInfo];

macro_rules! list {
    ($($name:literal),* $(,)?) => {
        const { &[$(find($name).expect("a name from the table")),*] }
    };
}

const BEFORE: List = list!["dead-functions", "duplicates", "inline", "private-to-local"];

/// Each of these exposes work for the others. After the first round they see only what changed.
const REPEATED: List = list![
    "split-aggregates",
    "promote",
    "simplify",
    "propagate-constants",
    "dead-branches",
    "dead-code",
    "dead-components",
    "combine-lanes",
    "merge-arms",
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

struct Configured<O> {
    info: &'static PassInfo,
    options: O,
}

impl<O: Borrow<Options>> Pass for Configured<O> {
    fn name(&self) -> &str {
        self.info.name
    }

    fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed> {
        if let Err(refusal) = cx.module().refuse_opaque("optimise") {
            if !self.info.is_optional {
                return Err(refusal);
            }
            log::warn!("{}: {refusal}", self.info.name);
            return Ok(Changed::No);
        }
        (self.info.run)(cx, self.options.borrow())
    }
}

/// The pass of this name. The standard pipelines ask as they are compiled.
const fn find(name: &str) -> Option<&'static PassInfo> {
    let mut rest = PASSES;
    while let [first, others @ ..] = rest {
        let (mut own, mut wanted) = (first.name.as_bytes(), name.as_bytes());
        while let ([a, own_rest @ ..], [b, wanted_rest @ ..]) = (own, wanted)
            && *a == *b
        {
            (own, wanted) = (own_rest, wanted_rest);
        }
        if own.is_empty() && wanted.is_empty() {
            return Some(first);
        }
        rest = others;
    }
    None
}

/// One of [`passes`], by name.
pub fn pass(name: &str, options: &Options) -> Result<impl Pass + use<>> {
    let Some(info) = find(name) else {
        let names: Vec<&str> = PASSES.iter().map(PassInfo::name).collect();
        let message = format!("there is no pass {name:?}; use one of {}", names.join(", "));
        return Err(Error::new(ErrorKind::Unsupported, message));
    };
    Ok(Configured { info, options: options.clone() })
}

fn append<'a>(
    pipeline: Pipeline<'a>,
    lists: &[List],
    options: &(impl Borrow<Options> + Clone + 'a),
) -> Pipeline<'a> {
    let passes = lists.iter().copied().flatten();
    passes.map(|info| Configured { info, options: options.clone() }).fold(pipeline, Pipeline::then)
}

/// The passes of `-O` or `-Os`, to which passes of your own can be added.
pub fn pipeline<'a>(options: &Options) -> Pipeline<'a> {
    standard(Rc::new(options.clone()))
}

/// [`pipeline`] for options that are shared or borrowed.
pub(super) fn standard<'a>(options: impl Borrow<Options> + Clone + 'a) -> Pipeline<'a> {
    let (first, legalizing, last): (List, List, List) = match options.borrow().legalize_hlsl {
        true => (
            list!["fix-pointers"],
            list!["legalize", "flatten-descriptor-arrays", "place-interlocks"],
            list!["fix-forward-references"],
        ),
        false => (&[], list!["legalize-where-possible"], &[]),
    };
    let globals: List = match options.borrow().goal {
        Goal::Speed => list!["dead-globals"],
        Goal::Size => list!["dead-globals", "dead-members", "duplicates", "dead-globals"],
    };
    let requested = options.borrow().requested_passes().into_iter().map(|name| Configured {
        info: find(name).expect("a name from the table"),
        options: options.clone(),
    });
    let start = append(requested.fold(Pipeline::new(), Pipeline::then), &[first, BEFORE], &options);
    let settled = start.repeat(append(Pipeline::new(), &[REPEATED], &options), MOST_ROUNDS);
    append(settled, &[legalizing, globals, last], &options)
}

/// Runs the passes that tidy up after inlining or unrolling, and that keep every global.
pub(super) fn settle(module: &mut Module, options: &Options) -> Result<bool> {
    let start = append(Pipeline::new(), &[list!["dead-functions", "private-to-local"]], &options);
    let report =
        start.repeat(append(Pipeline::new(), &[REPEATED], &options), MOST_ROUNDS).run(module)?;
    Ok(report.changed() == Changed::Yes)
}
