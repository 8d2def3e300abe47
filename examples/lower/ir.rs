//! The example's own IR. Everything is keyed by the id that it has in the binary.

use serde::Serialize;
use std::collections::BTreeMap;

pub type Id = u32;

#[derive(Debug, Default, Serialize)]
pub struct Program {
    pub entry_points: Vec<EntryPoint>,
    pub types: BTreeMap<Id, Entity<Type>>,
    pub constants: BTreeMap<Id, Entity<Constant>>,
    pub variables: BTreeMap<Id, Entity<Variable>>,
    pub functions: BTreeMap<Id, Entity<Function>>,
}

#[derive(Debug, Serialize)]
pub struct EntryPoint {
    pub name: String,
    pub stage: String,
    pub function: Id,
}

#[derive(Debug, Serialize)]
pub struct Entity<T> {
    pub name: Option<String>,
    /// Where it is defined in the binary.
    pub word: Option<usize>,
    #[serde(flatten)]
    pub what: T,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Type {
    Void,
    Bool,
    Int {
        width: u32,
        signed: bool,
    },
    Float {
        width: u32,
    },
    Vector {
        component: Id,
        count: u32,
    },
    Matrix {
        column: Id,
        count: u32,
    },
    /// `length` is a constant, or nothing for a runtime array.
    Array {
        element: Id,
        length: Option<Id>,
        stride: Option<u32>,
    },
    /// `alias_of` is the first struct that differs only in names and layout.
    Struct {
        members: Vec<Member>,
        alias_of: Option<Id>,
    },
    Pointer {
        class: String,
        pointee: Id,
    },
    Function {
        result: Id,
        parameters: Vec<Id>,
    },
    Image {
        component: Id,
        dim: String,
    },
    SampledImage {
        image: Id,
    },
    Sampler,
    AccelerationStructure,
    RayQuery,
}

#[derive(Debug, Serialize)]
pub struct Member {
    pub name: Option<String>,
    pub r#type: Id,
    pub offset: Option<u32>,
}

#[derive(Debug, Serialize)]
pub struct Constant {
    pub r#type: Id,
    pub spec_id: Option<u32>,
    /// The bits of each scalar in it, in order; for a specialisation constant, of its default.
    /// Nothing if it is computed from specialisation constants.
    pub scalars: Option<Vec<u64>>,
}

#[derive(Debug, Serialize)]
pub struct Variable {
    pub r#type: Id,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub location: Option<u32>,
}

#[derive(Debug, Serialize)]
pub struct Function {
    pub r#type: Id,
    pub parameters: Vec<Id>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Serialize)]
pub struct Block {
    pub id: Id,
    pub word: Option<usize>,
    pub successors: Vec<Id>,
    pub merge: Option<Id>,
    pub continue_target: Option<Id>,
}
