//! The attributes of a vertex shader.

use super::{BaseType, EntryPoint};
use crate::error::{Error, ErrorKind, Result};
use serde::Serialize;
use std::collections::BTreeMap;

/// Far more than any device has.
const MOST_ATTRIBUTES: u64 = 4096;

/// One attribute. A matrix has one for each column, and an array for each element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct VertexInput {
    /// Its location.
    pub location: u32,
    /// The name of its variable, or of the first that shares the location.
    pub name: String,
    /// Its HLSL semantic.
    pub semantic: Option<String>,
    /// The format that has its components as they are, such as `R32G32B32_SFLOAT`. Any other format
    /// that gives the same kind of number serves too.
    pub format: String,
    /// That format's value as a `VkFormat`, or 0 if there is none.
    pub format_value: u32,
    /// Whether the shader names it.
    pub used: bool,
}

fn format(base: BaseType, width: u32, components: u32) -> Option<(String, u32)> {
    let (kind, kind_at) = match base {
        BaseType::Uint => ("UINT", 0),
        BaseType::Int => ("SINT", 1),
        BaseType::Float => ("SFLOAT", 2),
        _ => return None,
    };
    let (first, step) = match width {
        16 => (74, 7),
        32 => (98, 3),
        64 => (110, 3),
        _ => return None,
    };
    let channels: String =
        "RGBA".get(..components as usize)?.chars().map(|own| format!("{own}{width}")).collect();
    Some((format!("{channels}_{kind}"), first + step * components.checked_sub(1)? + kind_at))
}

pub(super) fn of(entry: &EntryPoint) -> Result<Vec<VertexInput>> {
    let (mut all, mut total) = (BTreeMap::<u32, (VertexInput, u32)>::new(), 0u64);
    let mut work = Vec::from_iter(entry.inputs.iter().rev());
    while let Some(own) = work.pop() {
        work.extend(own.members.iter().rev());
        let Some(first) = own.location.filter(|_| own.builtin.is_none() && own.members.is_empty())
        else {
            continue;
        };
        total += u64::from(own.location_count);
        if total > MOST_ATTRIBUTES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("{:?} has over {MOST_ATTRIBUTES} attributes", entry.name),
            ));
        }
        let words = own.ty.width.div_ceil(32).max(1);
        let step = (words * own.ty.components).div_ceil(4).max(1) as usize;
        for location in (first..first.saturating_add(own.location_count)).step_by(step) {
            let (name, semantic) = (own.name.clone(), own.semantic.clone());
            let new = VertexInput {
                location,
                name,
                semantic,
                format: String::new(),
                format_value: 0,
                used: false,
            };
            let (input, components) = all.entry(location).or_insert((new, 0));
            *components = own.ty.components.saturating_add(own.component / words).max(*components);
            (input.format, input.format_value) =
                format(own.ty.base, own.ty.width, *components).unwrap_or(("UNDEFINED".into(), 0));
            input.used |= own.used;
        }
    }
    Ok(all.into_values().map(|(input, _)| input).collect())
}
