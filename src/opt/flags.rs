//! The flags of `spvgen opt` and `spirv-opt`. This table gives the parser, the help and the manual.

use super::recipe::{Leave, Recipe, Step};
use super::{Goal, Options, Packing, table};
use spvgen::semantics::LayoutRule;
use spvgen::verify::Options as Rules;
use spvgen::{Error, ErrorKind, Result};
use std::mem::take;

/// What follows a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// Nothing.
    Nothing,
    /// A value of this form, after `=` or as the next argument.
    Value(&'static str),
    /// Nothing, or `=` and a value of this form.
    Optional(&'static str),
}

/// What was expected in place of a value.
type Expected = std::result::Result<(), String>;

#[derive(Clone, Copy, Debug)]
enum Effect {
    Passes(&'static [&'static str]),
    /// It has nothing to do, for this reason.
    Always(&'static str),
    /// It only tunes performance, in a way that drivers do for themselves.
    Tuning,
    Lifts(Leave),
    Sets(&'static str, fn(&mut Recipe, &str) -> Expected),
}

/// A flag that a [`Recipe`] understands.
#[derive(Debug)]
pub struct Flag {
    name: &'static str,
    takes: Takes,
    effect: Effect,
    group: &'static str,
}

/// Every flag, by group.
pub fn flags() -> &'static [Flag] {
    FLAGS
}

impl Flag {
    /// Its name, with the dashes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What follows it.
    pub fn takes(&self) -> Takes {
        self.takes
    }

    /// The heading under which help lists it.
    pub fn group(&self) -> &'static str {
        self.group
    }

    /// One line on what it does.
    pub fn summary(&self) -> String {
        match self.effect {
            Effect::Passes(names) => format!("--passes {}", names.join(",")),
            Effect::Always(summary) | Effect::Sets(summary, _) => summary.into(),
            Effect::Tuning => "Accepted with a note, and left to the driver".into(),
            Effect::Lifts(_) => "As for verify".into(),
        }
    }

    /// Adds it to a recipe.
    pub fn apply(&self, recipe: &mut Recipe, value: Option<&str>) -> Result<()> {
        let outcome = match (self.takes, value) {
            (Takes::Nothing, Some(_)) => Err("no value".into()),
            (Takes::Value(form), None) => Err(form.into()),
            (Takes::Value("N") | Takes::Optional("N"), Some(value)) => {
                number(value).and_then(|_| self.act(recipe, value))
            }
            _ => self.act(recipe, value.unwrap_or("")),
        };
        outcome.map_err(|expected| {
            let given = value.map_or(String::new(), |value| format!(", not {value:?}"));
            Error::new(ErrorKind::Syntax, format!("{}: expected {expected}{given}", self.name))
        })
    }

    fn act(&self, recipe: &mut Recipe, value: &str) -> Expected {
        match self.effect {
            Effect::Passes(names) => {
                recipe.steps.extend(names.iter().map(|name| Step::Pass(name, None)))
            }
            Effect::Always(_) => recipe.steps.push(Step::Nothing),
            Effect::Tuning => {
                recipe.steps.push(Step::Nothing);
                recipe.notes.push(format!(
                    "{} only tunes performance, and is left to the driver",
                    self.name
                ));
            }
            Effect::Lifts(leave) => recipe.leaves.push(leave),
            Effect::Sets(_, set) => set(recipe, value)?,
        }
        Ok(())
    }
}

macro_rules! flags {
    ($($group:literal { $($name:literal $($takes:ident $form:literal)? => $effect:expr;)* })*) => {&[$($(
        Flag { name: $name, takes: flags!(@takes $($takes $form)?), effect: $effect, group: $group },
    )*)*]};
    (@takes) => { Takes::Nothing };
    (@takes $takes:ident $form:literal) => { Takes::$takes($form) };
}

use Effect::{Always, Lifts, Passes, Sets, Tuning};

static FLAGS: &[Flag] = flags! {
    "Passes, which run in the order given" {
        "-O" => Sets("Run the standard passes", |all, _| all.then(Step::Standard(Goal::Speed)));
        "-Os" => Sets("The same, and remove unused struct members", |all, _| all.then(Step::Standard(Goal::Size)));
        "--legalize-hlsl" => Sets("-O, and make valid what an HLSL front end emits", |all, _| all.then(Step::Legalize));
        "--passes" Value "A,B,C" => Sets("Run these passes; see --list-passes", passes);
    }
    "Settings" {
        "--preserve-bindings" => Sets("Keep unused variables that have a binding", |all, _| all.set(|it| it.preserve_bindings(true)));
        "--preserve-interface" => Sets("Keep unused variables that an entry point lists, and the members of buffers", |all, _| all.set(|it| it.preserve_interface(true)));
        "--inline-budget" Value "N" => Sets("The most instructions that inlining may copy [default: 50000]", inline_budget);
        "--target-env" Value "ENV" => Sets("Verify under the rules of ENV, and refuse a module that is too new for it", target);
        "--verify-each" => Sets("Verify the module after each pass, and name the pass that broke it", verify_each);
        "--skip-validation" => Sets("Write the result without checking that it is valid", |all, _| all.set(|it| it.skip_validation(true)));
        "--time-report" => Sets("Print the time and size of each pass to standard error", time_report);
        "--print-all" => Sets("Print the module to standard error before each pass, and at the end", print_all);
    }
    "Rewrites, which run first unless --passes places them" {
        "--spec" Value "ID=VALUE" => Sets("Give a specialisation constant this default", spec);
        "--remap-set" Value "OLD=NEW" => Sets("Move the descriptors of a set", |all, text| remap(all, text, Options::remap_set));
        "--remap-binding" Value "SET:BINDING=SET:BINDING" => Sets("Move one descriptor", remap_binding);
        "--remap-input" Value "OLD=NEW" => Sets("Move the input at a location", |all, text| remap(all, text, Options::remap_input));
        "--remap-output" Value "OLD=NEW" => Sets("Move the output at a location", |all, text| remap(all, text, Options::remap_output));
        "--rename-entry-point" Value "OLD=NEW" => Sets("Rename an entry point", rename);
        "--sampler-binding-offset" Value "N" => Sets("Split combined image samplers, and put each sampler N bindings after its image", sampler_offset);
    }
    "From spirv-opt: passes" {
        "--amd-ext-to-khr" => Passes(&["amd-to-khr"]);
        "--canonicalize-ids" => Passes(&["canonicalize-ids"]);
        "--ccp" => Passes(&["fold-constants", "propagate-constants"]);
        "--cfg-cleanup" => Passes(&["dead-branches"]);
        "--code-sink" => Tuning;
        "--combine-access-chains" => Passes(&["combine-composites"]);
        "--compact-ids" => Sets("Number the ids densely, which is the default", |all, _| all.then(Step::DenseIds));
        "--convert-local-access-chains" => Passes(&["promote"]);
        "--convert-relaxed-to-half" => Passes(&["relaxed-to-half"]);
        "--convert-to-sampled-image" Value "SET:BINDING ..." => Sets("--passes combine-samplers, for the images at these bindings", combine);
        "--copy-propagate-arrays" => Passes(&["copy-arrays"]);
        "--descriptor-array-scalar-replacement" => Passes(&["split-descriptor-arrays"]);
        "--descriptor-composite-scalar-replacement" => Passes(&["split-descriptor-structs"]);
        "--descriptor-scalar-replacement" => Passes(&["split-descriptors"]);
        "--eliminate-dead-branches" => Passes(&["dead-branches"]);
        "--eliminate-dead-code-aggressive" => Passes(&["dead-code", "dead-globals"]);
        "--eliminate-dead-const" => Passes(&["dead-constants"]);
        "--eliminate-dead-functions" => Passes(&["dead-functions"]);
        "--eliminate-dead-input-components" => Passes(&["shorten-inputs"]);
        "--eliminate-dead-inserts" => Passes(&["dead-components", "combine-composites"]);
        "--eliminate-dead-members" => Passes(&["dead-members"]);
        "--eliminate-dead-variables" => Passes(&["dead-globals"]);
        "--eliminate-insert-extract" => Passes(&["combine-composites"]);
        "--eliminate-local-multi-store" => Passes(&["promote"]);
        "--eliminate-local-single-block" => Passes(&["forward-loads"]);
        "--eliminate-local-single-store" => Passes(&["promote"]);
        "--fix-func-call-param" => Passes(&["copy-arguments"]);
        "--fix-opextinst-opcodes" => Passes(&["fix-forward-references"]);
        "--fix-storage-class" => Passes(&["fix-pointers"]);
        "--flatten-decorations" => Passes(&["flatten-decorations"]);
        "--fold-spec-const-op-composite" => Passes(&["fold-spec-constants"]);
        "--freeze-spec-const" => Passes(&["freeze-spec-constants"]);
        "--graphics-robust-access" => Passes(&["robust-access"]);
        "--if-conversion" => Passes(&["if-convert"]);
        "--inline-entry-points-exhaustive" => Sets("--passes inline, without a budget", inline_all);
        "--inline-entry-points-opaque" => Sets("The same", inline_all);
        "--interpolate-fixup" => Passes(&["fix-interpolants"]);
        "--legalize-multidim-array" => Passes(&["flatten-descriptor-arrays"]);
        "--local-redundancy-elimination" => Passes(&["number-values"]);
        "--loop-fission" Value "N" => Tuning;
        "--loop-fusion" Value "N" => Tuning;
        "--loop-invariant-code-motion" => Passes(&["hoist-invariants"]);
        "--loop-peeling" => Tuning;
        "--loop-peeling-threshold" Value "N" => Tuning;
        "--loop-unroll" => Passes(&["unroll"]);
        "--loop-unroll-partial" Value "N" => Tuning;
        "--loop-unswitch" => Tuning;
        "--merge-blocks" => Passes(&["merge-blocks"]);
        "--merge-return" => Passes(&["merge-returns"]);
        "--modify-maximal-reconvergence" Value "add|remove" => Sets("--passes add-maximal-reconvergence, or remove-maximal-reconvergence", reconvergence);
        "--private-to-local" => Passes(&["private-to-local"]);
        "--reduce-load-size" Optional "SHARE" => Sets("--passes narrow-loads, where less than SHARE of a load is used [default: 0.9]", narrow);
        "--redundancy-elimination" => Passes(&["number-values"]);
        "--relax-float-ops" => Passes(&["relax-floats"]);
        "--remove-dont-inline" => Passes(&["remove-dont-inline"]);
        "--remove-duplicates" => Passes(&["duplicates"]);
        "--remove-unused-interface-variables" => Passes(&["trim-interfaces"]);
        "--replace-desc-array-access-using-var-index" => Passes(&["switch-descriptors"]);
        "--replace-invalid-opcode" => Passes(&["replace-invalid-opcodes"]);
        "--resolve-binding-conflicts" => Passes(&["resolve-binding-conflicts"]);
        "--scalar-replacement" Optional "N" => Passes(&["split-aggregates"]);
        "--set-spec-const-default-value" Value "ID:VALUE ..." => Sets("--spec for each pair, at this place among the passes", defaults);
        "--simplify-instructions" => Passes(&["simplify"]);
        "--split-combined-image-sampler" => Passes(&["split-combined-samplers"]);
        "--spread-volatile-semantics" => Passes(&["mark-volatile"]);
        "--ssa-rewrite" => Passes(&["promote"]);
        "--strength-reduction" => Tuning;
        "--strip-debug" => Passes(&["strip-debug"]);
        "--strip-nonsemantic" => Passes(&["strip-nonsemantic"]);
        "--strip-reflect" => Passes(&["strip-nonsemantic"]);
        "--struct-packing" Value "NAME:RULE" => Sets("--passes pack-structs, for this struct: std140, std430, scalar or hlslCbuffer", pack);
        "--switch-descriptorset" Value "OLD:NEW" => Sets("--remap-set, at this place among the passes", switch_set);
        "--trim-capabilities" => Passes(&["trim-capabilities"]);
        "--unify-const" => Passes(&["duplicates"]);
        "--upgrade-memory-model" => Passes(&["upgrade-memory-model"]);
        "--vector-dce" => Passes(&["dead-components"]);
        "--workaround-1209" => Passes(&["replace-unreachable"]);
        "--wrap-opkill" => Passes(&["wrap-kills"]);
    }
    "From spirv-opt: settings" {
        "--before-hlsl-legalization" => Lifts(Rules::before_hlsl_legalization);
        "--max-id-bound" Value "N" => Sets("The highest id bound of a valid input, from 4194303 up", id_bound);
        "--preserve-spec-constants" => Always("Specialisation constants with a SpecId are always kept");
        "--relax-block-layout" => Lifts(Rules::relax_block_layout);
        "--relax-logical-pointer" => Lifts(Rules::relax_logical_pointer);
        "--relax-struct-store" => Lifts(Rules::relax_struct_store);
        "--scalar-block-layout" => Lifts(Rules::scalar_block_layout);
        "--skip-block-layout" => Lifts(Rules::skip_block_layout);
        "--validate-after-all" => Sets("--verify-each", verify_each);
        "--workgroup-scalar-block-layout" => Lifts(Rules::workgroup_scalar_block_layout);
    }
};

impl Recipe {
    fn then(&mut self, step: Step) -> Expected {
        self.steps.push(step);
        Ok(())
    }

    /// Appends a pass that sees only these options.
    fn then_with(&mut self, pass: &'static str, options: Options) -> Expected {
        self.then(Step::Pass(pass, Some(Box::new(options))))
    }

    fn set(&mut self, change: impl FnOnce(Options) -> Options) -> Expected {
        self.general = change(take(&mut self.general));
        Ok(())
    }

    fn ask(&mut self, change: impl FnOnce(Options) -> Options) -> Expected {
        self.rewrites = change(take(&mut self.rewrites));
        Ok(())
    }
}

fn number(text: &str) -> std::result::Result<u32, String> {
    let hexadecimal = text.strip_prefix("0x").map(|digits| u32::from_str_radix(digits, 16));
    hexadecimal.unwrap_or_else(|| text.parse()).map_err(|_| "a number".into())
}

fn two<T>(text: &str, mark: char, parse: impl Fn(&str) -> Option<T>) -> Option<(T, T)> {
    let (left, right) = text.split_once(mark)?;
    parse(left).zip(parse(right))
}

fn numbers(text: &str, mark: char) -> Option<(u32, u32)> {
    two(text, mark, |part| number(part).ok())
}

fn passes(recipe: &mut Recipe, names: &str) -> Expected {
    names.split(',').try_for_each(|name| {
        let all = table::passes().iter().map(|info| info.name());
        let Some(name) = all.clone().find(|own| *own == name) else {
            let nearest = all.min_by_key(|own| strsim::levenshtein(own, name)).unwrap_or_default();
            return Err(format!("the names of passes, such as {nearest}"));
        };
        recipe.then(Step::Pass(name, None))
    })
}

fn inline_budget(recipe: &mut Recipe, text: &str) -> Expected {
    let budget = number(text)?;
    recipe.set(|options| options.inline_budget(budget as usize))
}

fn inline_all(recipe: &mut Recipe, _: &str) -> Expected {
    recipe.then_with("inline", Options::new().inline_budget(super::inline::MOST_FORCED))
}

fn target(recipe: &mut Recipe, name: &str) -> Expected {
    recipe.target = Some(name.parse().map_err(|error| format!("an environment ({error})"))?);
    Ok(())
}

fn verify_each(recipe: &mut Recipe, _: &str) -> Expected {
    recipe.verifies_each = true;
    Ok(())
}

fn time_report(recipe: &mut Recipe, _: &str) -> Expected {
    recipe.measures = true;
    Ok(())
}

fn print_all(recipe: &mut Recipe, _: &str) -> Expected {
    recipe.prints_all = true;
    Ok(())
}

fn id_bound(recipe: &mut Recipe, text: &str) -> Expected {
    recipe.id_bound =
        Some(number(text).ok().filter(|own| *own >= 0x3F_FFFF).ok_or("at least 4194303")?);
    Ok(())
}

fn id_and_value(text: &str, mark: char) -> Option<(u32, &str)> {
    text.split_once(mark).and_then(|(id, value)| Some((number(id).ok()?, value)))
}

fn spec(recipe: &mut Recipe, text: &str) -> Expected {
    let (id, value) =
        id_and_value(text, '=').ok_or("a SpecId, then =, then a value, as in 3=0.5")?;
    recipe.ask(|options| options.spec_constant(id, value))
}

fn defaults(recipe: &mut Recipe, text: &str) -> Expected {
    let options = text.split_whitespace().try_fold(Options::new(), |options, pair| {
        let (id, value) =
            id_and_value(pair, ':').filter(|(id, _)| !options.spec_constants.contains_key(id))?;
        Some(options.spec_constant(id, value))
    });
    recipe.then_with(
        "set-spec-constants",
        options.ok_or("different SpecIds with their values, as in \"1:100 2:0.5\"")?,
    )
}

fn remap(recipe: &mut Recipe, text: &str, add: fn(Options, u32, u32) -> Options) -> Expected {
    let (old, new) = numbers(text, '=').ok_or("two numbers, as in 0=2")?;
    recipe.ask(|options| add(options, old, new))
}

fn remap_binding(recipe: &mut Recipe, text: &str) -> Expected {
    let slots = two(text, '=', |slot| numbers(slot, ':'));
    let (old, new) = slots.ok_or("two sets with their bindings, as in 0:1=2:0")?;
    recipe.ask(|options| options.remap_binding(old, new))
}

fn switch_set(recipe: &mut Recipe, text: &str) -> Expected {
    let (old, new) = numbers(text, ':').ok_or("two numbers, as in 0:2")?;
    recipe.then_with("remap-bindings", Options::new().remap_set(old, new))
}

fn rename(recipe: &mut Recipe, text: &str) -> Expected {
    let names = two(text, '=', |name| (!name.is_empty()).then(|| name.to_owned()));
    let (old, new) = names.ok_or("two names, as in main=shade")?;
    recipe.ask(|options| options.rename_entry_point(&old, &new))
}

fn sampler_offset(recipe: &mut Recipe, text: &str) -> Expected {
    let offset = number(text)?;
    recipe.ask(|options| options.sampler_binding_offset(offset))
}

fn combine(recipe: &mut Recipe, text: &str) -> Expected {
    let options = text.split_whitespace().try_fold(Options::new(), |options, slot| {
        numbers(slot, ':').map(|(set, binding)| options.combine_sampler(set, binding))
    });
    let options = options.filter(|_| !text.trim().is_empty());
    recipe.then_with(
        "combine-samplers",
        options.ok_or("sets with their bindings, as in \"0:1 0:2\"")?,
    )
}

fn reconvergence(recipe: &mut Recipe, text: &str) -> Expected {
    match text {
        "add" => recipe.then(Step::Pass("add-maximal-reconvergence", None)),
        "remove" => recipe.then(Step::Pass("remove-maximal-reconvergence", None)),
        _ => Err("add or remove".into()),
    }
}

fn narrow(recipe: &mut Recipe, text: &str) -> Expected {
    let share = (!text.is_empty())
        .then(|| text.parse().ok().filter(|own: &f64| *own >= 0.0).ok_or("a share such as 0.5"));
    recipe.then_with(
        "narrow-loads",
        share.transpose()?.into_iter().fold(Options::new(), Options::load_share),
    )
}

fn pack(recipe: &mut Recipe, text: &str) -> Expected {
    let (name, rule) = text.rsplit_once(':').unwrap_or_default();
    let packing = match rule {
        _ if name.is_empty() => None,
        "std140" | "std140EnhancedLayout" => Some(Packing::Rule(LayoutRule::Std140)),
        "std430" | "std430EnhancedLayout" => Some(Packing::Rule(LayoutRule::Std430)),
        "scalar" | "scalarEnhancedLayout" => Some(Packing::Rule(LayoutRule::Scalar)),
        "hlslCbuffer" | "hlslCbufferPackOffset" => Some(Packing::ConstantBuffer),
        _ => None,
    };
    let packing =
        packing.ok_or("a struct's name, then :, then std140, std430, scalar or hlslCbuffer")?;
    recipe.then_with("pack-structs", Options::new().pack_struct(name, packing))
}
