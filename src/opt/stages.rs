//! Optimising the stages of one pipeline together.

use spvgen::{Error, ErrorKind, Module, Result};

/// Runs `optimize` on each module, from the last stage to the first, and between them removes the
/// varyings that the next stage does not read, from both sides.
///
/// The modules' entry points must be one pipeline, as [`Pipeline`](spvgen::reflect::Pipeline) checks.
/// The results fit only each other. A module with several stages is optimised once for each.
///
/// ```
/// use spvgen::opt::{self, Options};
///
/// let mut modules = [spvgen::Module::from_bytes(&std::fs::read("examples/shader.spv")?)?];
/// opt::optimize_stages(&mut modules, |module| opt::optimize(module, &Options::new()))?;
/// # Ok::<(), spvgen::Error>(())
/// ```
pub fn optimize_stages(
    modules: &mut [Module],
    mut optimize: impl FnMut(&mut Module) -> Result<()>,
) -> Result<()> {
    let (mut stages, mut others) = (Vec::new(), Vec::new());
    for (at, module) in modules.iter().enumerate() {
        let before = stages.len();
        stages.extend(
            module
                .entry_points()
                .filter_map(|own| Some((own.model().graphics_rank()?, at, own.inst()))),
        );
        others.extend((stages.len() == before).then_some(at));
    }
    stages.sort_by_key(|(rank, ..)| *rank);
    if stages.array_windows().any(|[a, b]| a.0 == b.0) {
        return Err(Error::new(
            ErrorKind::Invalid,
            "two entry points are the same stage of a pipeline",
        ));
    }
    for (place, &(_, at, entry)) in stages.iter().enumerate().rev() {
        if let Some(&(_, next_at, next)) = stages.get(place + 1) {
            let reader = modules[next_at].clone();
            modules[at]
                .remove_unread_outputs(entry, reader.view(next).as_entry_point().as_slice())?;
        }
        optimize(&mut modules[at])?;
        if place > 0 {
            modules[at].remove_unused_inputs(entry)?;
        }
    }
    others.into_iter().try_for_each(|at| optimize(&mut modules[at]))
}
