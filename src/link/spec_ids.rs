//! A pipeline gives one value for each `SpecId`, whichever module declared it.

use super::origins::Origins;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Module, View};
use crate::spv::{Decoration, Section};
use rustc_hash::FxHashMap;

pub(super) fn check_spec_ids(module: &Module, origins: &Origins<'_>) -> Result<()> {
    // The first constant of each type, for each id.
    let mut holders: FxHashMap<u32, Vec<View>> = FxHashMap::default();
    for constant in module.section(Section::Globals).filter(|view| view.op().is_spec_constant()) {
        let Some(id) = constant.decoration_value(Decoration::SpecId) else { continue };
        let earlier = holders.entry(id).or_default();
        let clashes =
            |other: &&View| other.ty() != constant.ty() && origins.differ(**other, constant);
        if let Some(other) = earlier.iter().find(clashes) {
            let both = origins.both(*other, constant);
            let message = format!("SpecId {id} would have two types: {both}");
            return Err(Error::new(ErrorKind::Type, message));
        }
        // One of any two types differs from whatever comes later.
        if earlier.len() < 2 && earlier.iter().all(|other| other.ty() != constant.ty()) {
            earlier.push(constant);
        }
    }
    Ok(())
}
