//! Specialisation constants.

use super::data::{BaseType, DataType, Describer};
use crate::error::Result;
use crate::ir::{Constant, Inst, Module};
use crate::spv::{Decoration, Section};
use serde::Serialize;
use std::fmt;

/// A constant that a pipeline can set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpecConstant {
    /// The constant.
    #[serde(skip)]
    pub constant: Inst,
    /// Its `SpecId`.
    pub id: u32,
    /// Its name; empty if it has none.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: DataType,
    /// The bytes that a pipeline gives for it. A boolean takes four.
    pub size: u32,
    /// Its value unless it is set.
    pub default: SpecValue,
    /// The bits of that value. JSON has no other way to say NaN or infinity.
    pub default_bits: u64,
}

/// The value of a [`SpecConstant`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum SpecValue {
    /// A boolean.
    Bool(bool),
    /// A signed integer.
    Int(i64),
    /// An unsigned integer, or the bits of a float that is not IEEE 754.
    Uint(u64),
    /// A float.
    Float(f64),
}

impl fmt::Display for SpecValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SpecValue::Bool(value) => value.fmt(f),
            SpecValue::Int(value) => value.fmt(f),
            SpecValue::Uint(value) => value.fmt(f),
            SpecValue::Float(value) => write!(f, "{value:?}"),
        }
    }
}

pub(super) fn spec_constants<'m>(
    module: &'m Module,
    describer: &mut Describer<'m>,
) -> Result<Vec<SpecConstant>> {
    let mut all = Vec::new();
    for constant in module.section(Section::Globals).filter(|view| view.op().is_spec_constant()) {
        let id = constant.decoration_value(Decoration::SpecId);
        let (Some(id), Some(ty), Some(bits)) =
            (id, constant.ty(), describer.defaults.bits(constant))
        else {
            continue;
        };
        let default = match ty.scalar_from_bits(bits) {
            Some(Constant::Bool(value)) => SpecValue::Bool(value),
            Some(Constant::Int(value)) => SpecValue::Int(value),
            Some(Constant::Float(value)) => SpecValue::Float(value),
            _ => SpecValue::Uint(bits),
        };
        let (name, ty) = (describer.name(constant)?, describer.data_type(ty)?.0);
        let size = if ty.base == BaseType::Bool { 4 } else { ty.width.div_ceil(8) };
        let constant = constant.inst();
        all.push(SpecConstant { constant, id, name, ty, size, default, default_bits: bits });
    }
    all.sort_by_key(|found| found.id);
    Ok(all)
}
