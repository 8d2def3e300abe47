//! Passes that change how descriptors are declared and reached.

pub mod combine;
pub mod conflicts;
pub mod flatten;
mod parts;
pub mod split;
pub mod switch;

use super::inline;
use spvgen::ir::SideTable;
use spvgen::spv::Decoration;
use spvgen::{ErrorKind, Inst, Module, Op, Result, View};

/// The set and binding of a variable that has them.
fn slot_of(variable: View<'_>) -> Option<(u32, u32)> {
    let set = variable.decoration_value(Decoration::DescriptorSet)?;
    Some((set, variable.decoration_value(Decoration::Binding)?))
}

/// Inlines the calls that are given a pointer into one of `variables` that `matters`.
fn inline_where_passed(
    module: &mut Module,
    variables: &[Inst],
    matters: impl Fn(View<'_>) -> bool,
) -> Result<()> {
    let mut chosen = SideTable::new();
    variables.iter().for_each(|variable| _ = chosen.insert(*variable, ()));
    let is_passed = |argument: View| chosen.contains(argument.pointer_root()) && matters(argument);
    inline::force(module, |call| call.args().any(is_passed)).map(drop)
}

/// Refuses if the number of descriptors that a variable holds depends on a specialisation constant.
fn refuse_specialised(module: &Module, variables: &[Inst]) -> Result<()> {
    let (mut seen, mut work) = (SideTable::new(), Vec::new());
    for variable in variables.iter().map(|own| module.view(*own)) {
        work.extend(variable.pointee());
        while let Some(ty) = work.pop() {
            if ty.op() == Op::TypeArray && ty.member_count().is_none() {
                let why = "a specialisation constant gives the number of its descriptors; \
                    run freeze-spec-constants and fold-spec-constants first";
                return variable.refuse(ErrorKind::Unsupported, why);
            }
            let is_data =
                [Decoration::Block, Decoration::BufferBlock].iter().any(|own| ty.has(*own));
            if !is_data && seen.insert(ty, ()).is_none() {
                work.extend(ty.args().filter_map(View::as_type));
            }
        }
    }
    Ok(())
}
