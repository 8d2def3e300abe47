//! Optimising, and passes of your own

use crate::boundary::{New, Out, attempt, choice, create, required};
use crate::memory::{Owned, owned_string};
use crate::module::{ModuleObject, Shared, edit, share};
use crate::pointers::{Array, Text};
use crate::status::Status;
use crate::status::{StatusCode, failure, take_message};
use spvgen::ir::ModuleAnalysis;
use spvgen::opt::Recipe;
use spvgen::pass::{Changed, Context, Pass, Pipeline};
use spvgen::{Error, ErrorKind, Module, Result};
use std::ffi::{c_char, c_void};
use std::io::Write;
use std::mem::MaybeUninit;
use std::sync::Arc;
use strum::FromRepr;

/// A pass. It may do anything with the module but free it, and must not throw or `longjmp`.
///
/// It returns `SPVGEN_OK`, the status of a call that failed, or `spvgen_fail(..)`. If its code
/// needs new capabilities or interface entries, it ends with `spvgen_finalize`.
pub type PassFunction =
    Option<unsafe extern "C" fn(module: *mut ModuleObject, user_data: *mut c_void) -> Status>;

/// Where a pass goes in a pipeline.
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum PassPlace {
    /// After all that was added so far, whatever the anchor.
    PassLast,
    /// Before the first pass that has the anchor's name.
    PassBefore,
    /// After the first pass that has the anchor's name.
    PassAfter,
}

#[derive(Clone)]
struct Callback {
    name: String,
    place: PassPlace,
    anchor: String,
    function: unsafe extern "C" fn(*mut ModuleObject, *mut c_void) -> Status,
    user_data: *mut c_void,
}

/// The passes of one list of flags, and the callbacks among and after them.
#[derive(Clone, Default)]
struct Stage {
    recipe: Recipe,
    callbacks: Vec<Callback>,
}

/// A sequence of the optimiser's passes and your own, for any number of modules.
#[derive(Clone)]
pub struct PipelineObject {
    stages: Vec<Stage>,
    /// Those of all stages, which together say how the result is checked.
    flags: Vec<String>,
}

/// Stays in a module's cache until that is edited.
struct Unedited;

impl ModuleAnalysis for Unedited {
    fn compute(_: &Module) -> Unedited {
        Unedited
    }
}

/// While the pipeline runs, it holds the module, and C's object holds an empty one. A callback
/// finds the module back in the object, so no Rust reference to it is live while C runs.
struct RunningCallback<'a> {
    callback: &'a Callback,
    object: *mut ModuleObject,
    shared: Shared,
}

impl Pass for RunningCallback<'_> {
    fn name(&self) -> &str {
        &self.callback.name
    }

    fn run(&mut self, cx: &mut Context<'_>) -> Result<Changed> {
        let before = cx.module().module_analysis::<Unedited>();
        take_message();
        std::mem::swap(cx.module_mut(), &mut self.shared.get_mut().module);
        // SAFETY: C promises a function of this signature that returns, and that the module it
        // passed to `spvgen_pipeline_run` lasts until that ends.
        let status = unsafe { (self.callback.function)(self.object, self.callback.user_data) };
        std::mem::swap(cx.module_mut(), &mut self.shared.get_mut().module);
        if status != StatusCode::Ok as Status {
            return Err(failure(
                status,
                take_message().unwrap_or_else(|| format!("it returned {status}")),
            ));
        }
        Ok(Changed::from(!Arc::ptr_eq(&before, &cx.module().module_analysis())))
    }
}

impl Stage {
    fn has_pass(&self, name: &str) -> bool {
        self.callbacks.iter().any(|own| own.name == name)
            || self.recipe.pipeline().is_ok_and(|own| own.names().contains(&name))
    }

    fn pipeline(&self, object: *mut ModuleObject, shared: &Shared) -> Result<Pipeline<'_>> {
        self.callbacks.iter().try_fold(self.recipe.pipeline()?, |pipeline, callback| {
            let pass = RunningCallback { callback, object, shared: shared.clone() };
            match callback.place {
                PassPlace::PassLast => Ok(pipeline.then(pass)),
                PassPlace::PassBefore => pipeline.insert_before(&callback.anchor, pass),
                PassPlace::PassAfter => pipeline.insert_after(&callback.anchor, pass),
            }
        })
    }
}

impl PipelineObject {
    fn run(
        &self,
        module: &mut Module,
        object: *mut ModuleObject,
        shared: &Shared,
        log: &mut Vec<u8>,
    ) -> Result<bool> {
        let mut changed = Changed::No;
        for stage in &self.stages {
            stage.recipe.notes().iter().try_for_each(|note| writeln!(log, "{note}"))?;
            let pipeline = stage.pipeline(object, shared)?;
            let pipeline =
                if stage.recipe.prints_all() { pipeline.print_before(&mut *log) } else { pipeline };
            let report = stage.recipe.run_unchecked(pipeline, module)?;
            changed |= report.changed();
            if stage.recipe.measures() {
                writeln!(log, "{report}")?;
            }
        }
        let whole = Recipe::parse(&self.flags)?;
        if !whole.skips_validation() && module.first_opaque().is_none() {
            let verdict = module.verify_result_with(&whole.result_options());
            verdict.map_err(|error| error.context("the result is invalid"))?;
        }
        Ok(changed == Changed::Yes)
    }
}

/// Gives the module back to its object, even after a panic.
struct Borrowed {
    module: Module,
    home: Shared,
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        std::mem::swap(&mut self.module, &mut self.home.get_mut().module);
    }
}

/// Runs what the flags of `spvgen opt` ask for, such as "-O" or "--passes=inline,dead-code". Then it
/// renumbers the ids, and checks the result unless given "--skip-validation".
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_optimize(module: Option<&mut ModuleObject>, flags: Array<Text>) -> Status {
    attempt(|| Recipe::parse(flags.map(Text::get)?)?.run(edit(module)?).map(drop))
}

/// A pipeline with no passes.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_pipeline_new(out: New<PipelineObject>) -> Status {
    create(out, || {
        Ok(Owned::new(PipelineObject { stages: vec![Stage::default()], flags: Vec::new() }))
    })
}

/// Appends the passes that the flags ask for. A setting such as "--verify-each" holds for these,
/// and for your own passes among and directly after them.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_pipeline_add_flags(
    pipeline: Option<&mut PipelineObject>,
    flags: Array<Text>,
) -> Status {
    attempt(|| {
        let (pipeline, flags) = (required(pipeline, "the pipeline")?, flags.map(Text::get)?);
        let recipe = Recipe::parse(&flags)?;
        drop(recipe.pipeline()?);
        pipeline.stages.push(Stage { recipe, callbacks: Vec::new() });
        pipeline.flags.extend(flags.into_iter().map(String::from));
        Ok(())
    })
}

/// Adds a pass at a `spvgen_pass_place`. `user_data` is only handed on, whenever the pass runs.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_pipeline_add_pass(
    pipeline: Option<&mut PipelineObject>,
    place: u32,
    anchor: Text,
    name: Text,
    function: PassFunction,
    user_data: *mut c_void,
) -> Status {
    attempt(|| {
        let (place, anchor) =
            (choice(PassPlace::from_repr, place, "spvgen_pass_place")?, anchor.get()?);
        let (name, function) = (name.get()?.to_owned(), required(function, "the pass")?);
        let stages = &mut required(pipeline, "the pipeline")?.stages;
        let stage = match place {
            PassPlace::PassLast => stages.last_mut(),
            _ => stages.iter_mut().find(|stage| stage.has_pass(anchor)),
        };
        let absent =
            || Error::new(ErrorKind::Unsupported, format!("the pipeline has no pass {anchor:?}"));
        let callback = Callback { name, place, anchor: anchor.into(), function, user_data };
        stage.ok_or_else(absent)?.callbacks.push(callback);
        Ok(())
    })
}

/// Runs the passes, and checks the result unless a flag said not to. After a failure, the module is
/// as the failing pass left it.
///
/// `log` gets what "--print-all" and "--time-report" print. It and `changed` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvgen_pipeline_run(
    pipeline: *const PipelineObject,
    module: *mut ModuleObject,
    changed: *mut bool,
    log: *mut *mut Array<c_char>,
) -> Status {
    attempt(|| {
        // SAFETY: C promises that each is null or a live object. The references end with the next
        // statement, before any callback can use or change the same objects.
        let (pipeline, object) = unsafe { (pipeline.as_ref(), module.as_mut()) };
        let (pipeline, mut home) = (required(pipeline, "the pipeline")?.clone(), share(object)?);
        let mut borrowed = Borrowed { module: std::mem::take(&mut home.get_mut().module), home };
        let mut text = Vec::new();
        let has_changed = pipeline.run(&mut borrowed.module, module, &borrowed.home, &mut text)?;
        // SAFETY: C promises that each is null or can be written. No callback runs any more, which
        // might have used the same memory.
        let (changed, log): (Out<bool>, New<Array<c_char>>) = unsafe {
            (changed.cast::<MaybeUninit<_>>().as_mut(), log.cast::<MaybeUninit<_>>().as_mut())
        };
        if let Some(changed) = changed {
            changed.write(has_changed);
        }
        if let Some(log) = log {
            log.write(owned_string(text).into_raw());
        }
        Ok(())
    })
}

// The header lets several threads run one pipeline.
const _: () = crate::link::is_shareable::<Recipe>();
