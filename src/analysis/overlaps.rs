//! Which inputs and outputs of a stage share a location and a component.

use super::locations::{Locations, Slots};
use crate::ir::{Inst, View};
use crate::spv::{Decoration, ExecutionModel, StorageClass};

/// A variable, and the place of one of its [`Slots`] among the others.
pub(crate) type Part = (Inst, usize);

/// The locations that are numbered together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LocationSpace {
    class: Option<StorageClass>,
    is_per_patch: bool,
    blend_index: u32,
}

impl LocationSpace {
    pub(crate) fn of(variable: View<'_>) -> LocationSpace {
        let mut decorations = variable.interface_decorations();
        LocationSpace {
            class: variable.storage_class(),
            is_per_patch: decorations.any(|found| found.kind() == Decoration::Patch),
            blend_index: variable.decoration_value(Decoration::Index).unwrap_or(0),
        }
    }
}

/// Two parts that meet.
pub(crate) struct Overlap {
    pub(crate) parts: [Part; 2],
    pub(crate) location: u64,
}

impl Locations {
    /// Not every pair that meets, which could be very many, but enough of them that a chain of
    /// overlaps leads from each part to all that it meets.
    pub(crate) fn overlaps<'m>(
        &self,
        variables: impl Iterator<Item = View<'m>>,
        stage: ExecutionModel,
    ) -> Vec<Overlap> {
        let mut taken = Vec::new();
        let is_joined = |view: &View| view.storage_class().is_some_and(|c| c.is_input_or_output());
        for variable in variables.filter(is_joined) {
            let space = LocationSpace::of(variable);
            for (at, slots) in self.slots(variable, stage).into_iter().enumerate() {
                let Slots { locations, components } = slots;
                for component in (0..4).filter(|each| components.contains(each)) {
                    taken.push(((space, component), locations.clone(), (variable.inst(), at)));
                }
            }
        }
        taken.retain(|(_, locations, _)| !locations.is_empty());
        taken.sort_by_key(|(column, locations, _)| (*column, locations.start));
        let mut overlaps = Vec::new();
        for column in taken.chunk_by(|a, b| a.0 == b.0) {
            let (mut end, mut furthest) = (0, column[0].2);
            for (_, locations, part) in column {
                if locations.start < end && *part != furthest {
                    overlaps.push(Overlap { parts: [furthest, *part], location: locations.start });
                }
                if locations.end > end {
                    (end, furthest) = (locations.end, *part);
                }
            }
        }
        overlaps
    }
}
