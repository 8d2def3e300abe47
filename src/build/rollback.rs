//! Taking back a function whose body could not be built.

use crate::error::Result;
use crate::ir::{Function, Inst, Module, PENDING, View};
use crate::spv::Section;

/// Runs `build`. If that fails, everything that it gave an id goes again, with its names and
/// decorations, and so does the body of `function`.
pub(super) fn atomically<T>(
    module: &mut Module,
    function: Option<Function>,
    build: impl FnOnce(&mut Module) -> Result<T>,
) -> Result<T> {
    let bound = module.bound();
    let has_body = |function: Function| module.get(function).and_then(|own| own.entry_block());
    let function = function.filter(|function| has_body(*function).is_none());
    build(module).inspect_err(|_| take_back(module, function, bound))
}

fn take_back(module: &mut Module, function: Option<Function>, bound: u32) {
    let is_new = |view: &View| view.id().is_some_and(|id| id >= bound);
    let names_new = |view: &View| view.args().next().is_some_and(|first| is_new(&first));
    let functions = module.functions().map(|function| *function).filter(is_new);
    let blocks = function.and_then(|own| module.get(own)).into_iter().flat_map(|own| own.blocks());
    let entries = [Section::EntryPoints, Section::ExecutionModes].map(|own| module.section(own));
    let mut code: Vec<Inst> = functions
        .chain(blocks.map(|block| *block))
        .chain(entries.into_iter().flatten().filter(names_new))
        .chain(module.between(PENDING, PENDING + 1).filter(is_new))
        .map(View::inst)
        .collect();
    let code_count = code.len();
    let globals =
        [Section::Imports, Section::Sources, Section::Globals].map(|own| module.section(own));
    code.extend(globals.into_iter().flatten().filter(is_new).map(View::inst));
    // Through `edit`, the body may have given older code a use of a new global.
    if module.erase_all(&code).is_err() {
        _ = module.erase_all(&code[..code_count]);
    } else if module.store.ids.iter().all(|id| *id < bound) {
        module.header.bound = bound;
    }
    let mut drafts = std::mem::take(&mut module.drafts);
    drafts.twins.values_mut().for_each(|twins| twins.retain(|twin| module.contains(*twin)));
    drafts.open.retain(|open| module.contains(open.merge));
    module.drafts = drafts;
}
