//! Vulkan's rules of interface matching, between one stage and the next.

use super::{BaseType, DataType, EntryPoint, InterfaceVariable};
use crate::spv::{BuiltIn, ExecutionModel};
use std::collections::BTreeMap;

/// A variable or a member that has a location or a built-in of its own.
struct Part<'a> {
    own: &'a InterfaceVariable,
    name: String,
    /// Without the array over vertices or primitives.
    ty: DataType,
    /// How many members the struct has that it is one of.
    siblings: Option<usize>,
}

fn parts(variables: &[InterfaceVariable]) -> Vec<Part<'_>> {
    let mut work = Vec::from_iter(variables.iter().rev().map(|own| (own, own.name.clone(), None)));
    let mut all = Vec::new();
    while let Some((own, name, siblings)) = work.pop() {
        let mut ty = own.ty.clone();
        ty.dimensions.drain(..ty.dimensions.len().min(own.per_vertex.into()));
        if ty.base != BaseType::Struct || (!ty.dimensions.is_empty() && own.location.is_some()) {
            all.push(Part { own, name, ty, siblings });
            continue;
        }
        let within = |member: &InterfaceVariable| match name.is_empty() || member.name.is_empty() {
            true => member.name.clone(),
            false => format!("{name}.{}", member.name),
        };
        work.extend(
            own.members
                .iter()
                .rev()
                .map(|member| (member, within(member), Some(own.members.len()))),
        );
    }
    all
}

fn are_equivalent(
    (a, a_members): (&DataType, &[InterfaceVariable]),
    (b, b_members): (&DataType, &[InterfaceVariable]),
) -> bool {
    let form = |ty: &DataType| {
        (
            ty.base,
            ty.width,
            ty.components,
            ty.columns,
            Vec::from_iter(ty.dimensions.iter().map(|own| own.length)),
        )
    };
    form(a) == form(b)
        && a_members.len() == b_members.len()
        && a_members
            .iter()
            .zip(b_members)
            .all(|(a, b)| are_equivalent((&a.ty, &a.members), (&b.ty, &b.members)))
}

/// Whether the two are vectors that differ only in that the output has more components.
fn is_longer(output: &DataType, input: &DataType) -> bool {
    let is_vector =
        |ty: &DataType| ty.components > 1 && ty.columns == 1 && ty.dimensions.is_empty();
    is_vector(output)
        && is_vector(input)
        && (output.base, output.width) == (input.base, input.width)
        && output.components > input.components
}

impl Part<'_> {
    fn describe(&self, stage: ExecutionModel, direction: &str) -> String {
        let name = if self.name.is_empty() { String::new() } else { format!(" {:?}", self.name) };
        let place = match (self.own.builtin, self.own.location, self.own.component) {
            (Some(built_in), ..) => format!("the built-in {built_in}"),
            (_, location, 0) => format!("location {}", location.unwrap_or(0)),
            (_, location, component) => {
                format!("location {}, component {component}", location.unwrap_or(0))
            }
        };
        format!("the {stage} {direction}{name} ({} at {place})", self.ty)
    }

    /// Why it does not match an input at the same place.
    fn difference(&self, input: &Part<'_>, maintenance4: bool) -> Option<&'static str> {
        let (own, other) = (self.own, input.own);
        match are_equivalent((&self.ty, &own.members), (&input.ty, &other.members)) {
            _ if own.patch != other.patch => Some("only one is Patch"),
            _ if own.per_primitive != other.per_primitive => Some("only one is PerPrimitiveEXT"),
            _ if self.siblings.zip(input.siblings).is_some_and(|(a, b)| a != b) => {
                Some("their structs differ in the number of members")
            }
            true => None,
            false if is_longer(&self.ty, &input.ty) => {
                (!maintenance4).then_some("a longer output needs the feature maintenance4")
            }
            false => Some("their types differ"),
        }
    }
}

/// Whether a built-in input must come from the stage before, and not from the device.
fn is_passed_on(built_in: BuiltIn, writer: ExecutionModel, reader: ExecutionModel) -> bool {
    use ExecutionModel as M;
    match built_in {
        BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance => {
            reader != M::Fragment
        }
        BuiltIn::PrimitiveId => {
            reader == M::Fragment && matches!(writer, M::Geometry | M::MeshEXT | M::MeshNV)
        }
        _ => false,
    }
}

/// A message for each input of `reader` that no output of `writer` matches.
pub(super) fn mismatches(
    writer: &EntryPoint,
    reader: &EntryPoint,
    maintenance4: bool,
) -> Vec<String> {
    let outputs = parts(&writer.outputs);
    let place = |part: &Part| {
        Some((
            part.own.patch,
            part.own.location.filter(|_| part.own.builtin.is_none())?,
            part.own.component,
        ))
    };
    let by_place: BTreeMap<_, &Part> =
        outputs.iter().filter_map(|own| Some((place(own)?, own))).collect();
    let built_ins =
        std::collections::BTreeSet::from_iter(outputs.iter().filter_map(|own| own.own.builtin));
    let mismatch = |input: &Part| {
        let described = input.describe(reader.stage, "input");
        let missing = || format!("{described} has no output in the {} stage", writer.stage);
        let Some(start @ (patch, location, component)) = place(input) else {
            let is_needed =
                |own: &BuiltIn| input.own.used && is_passed_on(*own, writer.stage, reader.stage);
            return input
                .own
                .builtin
                .filter(|own| is_needed(own) && !built_ins.contains(own))
                .map(|_| missing());
        };
        let covers = |output: &&Part| {
            place(output).is_some_and(|(own, first, from)| {
                let lanes = output.ty.components * output.ty.width.div_ceil(32).max(1);
                own == patch
                    && location - first < output.own.location_count
                    && (from..from.saturating_add(lanes)).contains(&component)
            })
        };
        let (output, why) = match by_place
            .get(&start)
            .or(by_place.get(&(!patch, location, component)))
        {
            Some(output) => (*output, output.difference(input, maintenance4)?),
            None => match by_place.range(..start).rev().take(4).map(|(_, own)| *own).find(covers) {
                Some(output) => (output, "it is only a part of that"),
                None => return Some(missing()),
            },
        };
        Some(format!(
            "{described} does not match {}: {why}",
            output.describe(writer.stage, "output")
        ))
    };
    parts(&reader.inputs).iter().filter_map(mismatch).collect()
}
