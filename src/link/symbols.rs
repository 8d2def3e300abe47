//! Resolving imports against exports, once all modules are in one.

use super::import::Importer;
use super::merge::merge_types;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Inst, Module, Place, UseKind, View};
use crate::semantics::{Classes, Strictness, match_types};
use crate::spv::{Capability, Decoration, LinkageType, Op};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A function or global with linkage, as it is in the linked module.
#[derive(Clone, Copy)]
struct Symbol<'n> {
    inst: Inst,
    kind: LinkageType,
    file: &'n str,
}

#[derive(Default)]
pub(super) struct Symbols<'n>(IndexMap<String, Vec<Symbol<'n>>, FxBuildHasher>);

fn linkable(module: &Module) -> impl Iterator<Item = View<'_>> {
    module.global_variables().chain(module.functions().map(|function| *function))
}

impl<'n> Symbols<'n> {
    /// Adds the symbols of a module that has been imported whole.
    pub(super) fn add(&mut self, file: &'n str, importer: &Importer<'_>) {
        for view in linkable(importer.source()) {
            if let Some((linkage, inst)) = view.linkage().zip(importer.get(view.inst())) {
                let symbol = Symbol { inst, kind: linkage.kind, file };
                self.0.entry(linkage.name).or_default().push(symbol);
            }
        }
    }

    /// Leaves one function or variable for each name. All faults are reported together.
    pub(super) fn resolve(
        &self,
        module: &mut Module,
        allows_unresolved: bool,
        casts_pointers: bool,
    ) -> Result<()> {
        let (mut faults, mut merged, mut replaced) = (Vec::new(), Classes::new(), Vec::new());
        for (name, symbols) in &self.0 {
            let kept = choose(module, name, symbols, allows_unresolved, &mut faults);
            for other in symbols.iter().filter(|other| other.inst != kept.inst) {
                let with_casts = || {
                    pair_signatures(module.view(other.inst), module.view(kept.inst))
                        .filter(|_| casts_pointers)
                };
                match pair_types(module, name, *other, kept)
                    .or_else(|fault| with_casts().ok_or(fault))
                {
                    Ok(pairs) => {
                        pairs.into_iter().for_each(|(lost, kept)| _ = merged.join(kept, lost))
                    }
                    Err(fault) => faults.push(fault),
                }
                replaced.push((other.inst, kept.inst));
            }
        }
        if !faults.is_empty() {
            return Err(together(faults));
        }
        merge_types(module, merged)?;
        for (lost, kept) in &replaced {
            // The debug information of a second definition goes with it.
            let is_variable = module.view(*lost).op().is_variable();
            module.replace_uses_where(*lost, *kept, |found| {
                is_variable || found.kind() != UseKind::Debug
            })?;
        }
        if casts_pointers {
            replaced.iter().try_for_each(|(_, kept)| cast_arguments(module, *kept))?;
        }
        module.erase_all(&Vec::from_iter(replaced.into_iter().map(|(lost, _)| lost)))
    }
}

/// The export, or else the first `LinkOnceODR` or weak definition, or else the first import.
fn choose<'n>(
    module: &Module,
    name: &str,
    symbols: &[Symbol<'n>],
    allows_unresolved: bool,
    faults: &mut Vec<Error>,
) -> Symbol<'n> {
    let mut exports = symbols.iter().filter(|symbol| symbol.kind == LinkageType::Export);
    let export = exports.next();
    if let (Some(first), Some(second)) = (export, exports.next()) {
        let message = format!("{name:?} is defined in both {} and {}", first.file, second.file);
        faults.push(Error::new(ErrorKind::Invalid, message));
    }
    let definition = export.or(symbols.iter().find(|symbol| symbol.kind != LinkageType::Import));
    let needy = symbols.iter().find(|symbol| !module.view(symbol.inst).has(Decoration::BuiltIn));
    if let (None, Some(needy), false) = (definition, needy, allows_unresolved) {
        let message =
            format!("{name:?} is unresolved: {} imports it, and nothing exports it", needy.file);
        faults.push(Error::new(ErrorKind::Undefined, message));
    }
    *definition.unwrap_or(&symbols[0])
}

/// The types that must become one if `kept` is to replace `lost`.
fn pair_types(
    module: &Module,
    name: &str,
    lost: Symbol<'_>,
    kept: Symbol<'_>,
) -> Result<Vec<(Inst, Inst)>> {
    let refuse = |why: String| {
        let message =
            format!("{name:?} has one type in {} and another in {}", lost.file, kept.file);
        Error::new(ErrorKind::Type, format!("{message}: {why}"))
    };
    let (left, right) = (module.view(lost.inst), module.view(kept.inst));
    let types = left.full_type().zip(right.full_type());
    let Some((left, right)) = types.filter(|_| left.op() == right.op()) else {
        return Err(refuse(format!("it is an {} and an {}", left.op(), right.op())));
    };
    if left == right {
        return Ok(Vec::new());
    }
    match_types(*left, *right, Strictness::Decorations, |_| None)
        .map_err(|mismatch| refuse(mismatch.to_string()))
}

/// [`pair_types`] for two functions that differ only in what parameters point at.
fn pair_signatures(lost: View<'_>, kept: View<'_>) -> Option<Vec<(Inst, Inst)>> {
    let (lost, kept) = (lost.as_function()?.function_type()?, kept.as_function()?.function_type()?);
    let mut pairs = (lost.operand_count() == kept.operand_count()).then(Vec::new)?;
    for (at, (left, right)) in lost.args().zip(kept.args()).enumerate() {
        let [from, to] = [left, right].map(|own| own.as_type()?.storage_class());
        match match_types(left, right, Strictness::Decorations, |_| None) {
            Ok(own) => pairs.extend(own),
            Err(_) => (at > 0 && from.is_some() && from == to).then_some(())?,
        }
    }
    Some(pairs)
}

fn cast_arguments(module: &mut Module, function: Inst) -> Result<()> {
    let Some(function) = module.view(function).as_function() else { return Ok(()) };
    let mut casts = Vec::new();
    for call in function.calls() {
        let pairs = call.args().enumerate().skip(1).zip(function.parameters());
        let unlike = pairs.filter(|((_, argument), parameter)| argument.ty() != parameter.ty());
        casts.extend(unlike.map(|((at, argument), parameter)| {
            (call.inst(), at, argument.inst(), parameter.type_handle())
        }));
    }
    casts.into_iter().try_for_each(|(call, at, argument, ty)| {
        let cast = module.insert(Place::Before(call), Op::Bitcast, ty, &[argument.into()])?;
        module.set_operand(call, at, cast)
    })
}

/// One error of the first one's kind, with a line for each.
fn together(faults: Vec<Error>) -> Error {
    const MOST_SHOWN: usize = 20;
    let mut lines: Vec<String> = faults.iter().take(MOST_SHOWN).map(Error::to_string).collect();
    if faults.len() > MOST_SHOWN {
        lines.push(format!("and {} more", faults.len() - MOST_SHOWN));
    }
    Error::new(faults[0].kind(), lines.join("\n"))
}

/// Makes what is exported private, and drops `Linkage` unless something is imported.
pub(super) fn drop_exports(module: &mut Module) -> Result<()> {
    let linked = linkable(module).filter_map(|view| Some((view.inst(), view.linkage()?.kind)));
    let (imports, exports): (Vec<_>, Vec<_>) =
        linked.partition(|(_, kind)| *kind == LinkageType::Import);
    for (inst, _) in exports {
        module.remove_decoration(inst, Decoration::LinkageAttributes)?;
    }
    if imports.is_empty() {
        module.remove_capability(Capability::Linkage);
    }
    module.remove_extension("SPV_KHR_linkonce_odr");
    Ok(())
}
