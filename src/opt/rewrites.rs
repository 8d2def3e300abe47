//! Passes that change what a module binds and exchanges, and their settings.

use super::Packing;
use super::options::Options;
use spvgen::ir::EntryPoint;
use spvgen::pass::{Changed, Context};
use spvgen::spv::StorageClass;
use spvgen::{Error, ErrorKind, Inst, Module, Result, View};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(super) struct Rewrites {
    sets: BTreeMap<u32, u32>,
    bindings: BTreeMap<(u32, u32), (u32, u32)>,
    inputs: BTreeMap<u32, u32>,
    outputs: BTreeMap<u32, u32>,
    names: BTreeMap<String, String>,
    sampler_offset: Option<u32>,
    next_stage: Option<Arc<Module>>,
    pub(super) combined: BTreeSet<(u32, u32)>,
    pub(super) packings: Vec<(String, Packing)>,
}

impl Options {
    /// The passes that these settings call for by themselves, in the order in which the standard
    /// [`pipeline`](super::pipeline) runs them before all others.
    pub fn requested_passes(&self) -> Vec<&'static str> {
        let Rewrites { sets, bindings, inputs, outputs, names, .. } = &self.rewrites;
        let all = [
            ("set-spec-constants", !self.spec_constants.is_empty()),
            ("remove-unread-outputs", self.rewrites.next_stage.is_some()),
            ("remap-locations", inputs.len() + outputs.len() > 0),
            ("split-combined-samplers", self.rewrites.sampler_offset.is_some()),
            ("combine-samplers", !self.rewrites.combined.is_empty()),
            ("pack-structs", !self.rewrites.packings.is_empty()),
            ("remap-bindings", sets.len() + bindings.len() > 0),
            ("rename-entry-points", !names.is_empty()),
        ];
        all.into_iter().filter_map(|(name, is_asked)| is_asked.then_some(name)).collect()
    }

    /// Has `remap-bindings` move the descriptors of one set to another.
    pub fn remap_set(mut self, from: u32, to: u32) -> Options {
        self.rewrites.sets.insert(from, to);
        self
    }

    /// Has `remap-bindings` move one set and binding to another, whatever becomes of its set.
    pub fn remap_binding(mut self, from: (u32, u32), to: (u32, u32)) -> Options {
        self.rewrites.bindings.insert(from, to);
        self
    }

    /// Has `remap-locations` move the inputs that start at one location to another.
    pub fn remap_input(mut self, from: u32, to: u32) -> Options {
        self.rewrites.inputs.insert(from, to);
        self
    }

    /// Has `remap-locations` move the outputs that start at one location to another.
    pub fn remap_output(mut self, from: u32, to: u32) -> Options {
        self.rewrites.outputs.insert(from, to);
        self
    }

    /// Has `rename-entry-points` rename those of this name. It is an error if there is none.
    pub fn rename_entry_point(mut self, from: &str, to: &str) -> Options {
        self.rewrites.names.insert(from.into(), to.into());
        self
    }

    /// Has `split-combined-samplers` put each sampler this many bindings after its image.
    pub fn sampler_binding_offset(mut self, offset: u32) -> Options {
        self.rewrites.sampler_offset = Some(offset);
        self
    }

    /// Has `combine-samplers` take the image at this set and binding. Without any, it takes those
    /// that share theirs with a sampler.
    pub fn combine_sampler(mut self, set: u32, binding: u32) -> Options {
        self.rewrites.combined.insert((set, binding));
        self
    }

    /// Has `pack-structs` place the members of the structs with this name. It is an error if there
    /// is none.
    pub fn pack_struct(mut self, name: &str, packing: Packing) -> Options {
        self.rewrites.packings.push((name.into(), packing));
        self
    }

    /// The module whose reads decide what `remove-unread-outputs` keeps.
    pub fn next_stage(mut self, module: Module) -> Options {
        self.rewrites.next_stage = Some(Arc::new(module));
        self
    }
}

pub(super) fn remap_bindings(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let Rewrites { sets, bindings, .. } = &options.rewrites;
    let remap = |_: View, set, binding| {
        let with_its_set = (*sets.get(&set).unwrap_or(&set), binding);
        *bindings.get(&(set, binding)).unwrap_or(&with_its_set)
    };
    cx.module_mut().remap_bindings(remap).map(Changed::from)
}

pub(super) fn remap_locations(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let Rewrites { inputs, outputs, .. } = &options.rewrites;
    let mut changed = false;
    for (class, map) in [(StorageClass::Input, inputs), (StorageClass::Output, outputs)] {
        changed |=
            cx.module_mut().remap_locations(class, |_, old| *map.get(&old).unwrap_or(&old))?;
    }
    Ok(changed.into())
}

pub(super) fn rename_entry_points(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let (module, names) = (cx.module_mut(), &options.rewrites.names);
    if let Some(name) = names.keys().find(|name| module.entry_point(name).is_none()) {
        let known: Vec<String> = module.entry_points().map(EntryPoint::name).collect();
        let message = format!("there is no entry point {name:?} among {known:?}");
        return Err(Error::new(ErrorKind::Undefined, message));
    }
    let renamed =
        module.entry_points().filter_map(|own| Some((own.inst(), names.get(&own.name())?)));
    let renamed: Vec<(Inst, &String)> = renamed.collect();
    // All give up their old names first, so that two can swap.
    for (entry, _) in &renamed {
        module.rename_entry_point(*entry, &format!("\u{1}{}", entry.index()))?;
    }
    renamed.iter().try_for_each(|(entry, name)| module.rename_entry_point(*entry, name))?;
    Ok(Changed::from(!renamed.is_empty()))
}

pub(super) fn split_samplers(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let offset = options.rewrites.sampler_offset.unwrap_or(0);
    let place = |_: View, set, binding: u32| (set, binding.saturating_add(offset));
    cx.module_mut().split_combined_samplers(place).map(Changed::from)
}

fn rank(entry: &EntryPoint<'_>) -> Option<u32> {
    entry.model().graphics_rank()
}

pub(super) fn remove_unread_outputs(cx: &mut Context<'_>, options: &Options) -> Result<Changed> {
    let Some(next) = &options.rewrites.next_stage else {
        log::warn!("remove-unread-outputs does nothing without --next-stage");
        return Ok(Changed::No);
    };
    let module = cx.module_mut();
    let last = next.entry_points().filter_map(|entry| rank(&entry)).max();
    let own =
        module.entry_points().filter_map(|entry| rank(&entry)).filter(|own| Some(*own) < last);
    let Some(own) = own.max() else {
        return Err(Error::new(
            ErrorKind::Invalid,
            "no stage of the module comes before the next stage",
        ));
    };
    let following =
        next.entry_points().filter_map(|entry| rank(&entry)).filter(|it| *it > own).min();
    let readers: Vec<EntryPoint> = next.entry_points().filter(|it| rank(it) == following).collect();
    let writers = module.entry_points().filter(|entry| rank(entry) == Some(own));
    let mut changed = false;
    for writer in Vec::from_iter(writers.map(EntryPoint::inst)) {
        changed |= module.remove_unread_outputs(writer, &readers)?;
    }
    Ok(changed.into())
}

pub(super) fn remove_unused_inputs(cx: &mut Context<'_>, _: &Options) -> Result<Changed> {
    let mut changed = false;
    for entry in Vec::from_iter(cx.module().entry_points().map(EntryPoint::inst)) {
        changed |= cx.module_mut().remove_unused_inputs(entry)?;
    }
    Ok(changed.into())
}
