//! Instructions whose operands and results have fixed types. The grammar's name for an operand
//! says which, within a family of instructions.

use super::outcome::Outcome::{self, Fits, Matrix, Open, Settled};
use super::site::{Checked, Ruling, Site};
use super::stages::{POINT, WORD, variable_in};
use super::want::*;
use crate::spv::{Op, StorageClass as Class};

#[derive(Clone, Copy)]
enum Role {
    Number(Want),
    Constant(Want),
    /// A value of a type with one of these opcodes, which is this in words.
    Handle(&'static [Op], &'static str),
    PointerTo(&'static [Op], &'static str),
    Variable(&'static [Class]),
    Pointer,
    /// An integer of 32 or 64 bits.
    Offset,
}

#[derive(Clone, Copy)]
enum Answer {
    Is(Outcome),
    Handle(Op, &'static str),
    Array(u32, Want),
}

const ANY_VECTOR: Role = Role::Handle(&[Op::TypeVectorIdEXT], "a cooperative vector");

fn ray_role(name: &str) -> Role {
    const HIT_OBJECTS: &[Op] = &[Op::TypeHitObjectNV, Op::TypeHitObjectEXT];
    match name {
        "Hit Object" => Role::PointerTo(HIT_OBJECTS, "a pointer to a hit object"),
        "RayQuery" | "Ray Query" => {
            Role::PointerTo(&[Op::TypeRayQueryKHR], "a pointer to a ray query")
        }
        "Acceleration Structure" => {
            Role::Handle(&[Op::TypeAccelerationStructureKHR], "an acceleration structure")
        }
        "Origin" | "Direction" | "Ray Origin" | "Ray Direction" => Role::Number(POINT),
        "TMin" | "TMax" | "Ray Tmin" | "Ray Tmax" | "Current Time" | "Time" => {
            Role::Number(FLOAT32)
        }
        "Payload" => Role::Variable(&[Class::RayPayloadKHR, Class::IncomingRayPayloadKHR]),
        "HitObject Attributes" | "Hit Object Attribute" | "Hit Object Attributes" => {
            Role::Variable(&[Class::HitObjectAttributeEXT, Class::HitObjectAttributeNV])
        }
        "Intersection" => Role::Constant(WORD),
        "Hit Kind" | "SBT Index" | "SBT Record Index" | "SBT Record Offset"
        | "SBT Record Stride" | "Miss Index" => Role::Number(UINT32),
        _ => Role::Number(WORD),
    }
}

fn kernel_role(name: &str) -> Role {
    match name {
        "Pipe" => Role::Handle(&[Op::TypePipe], "a pipe"),
        "Pipe Storage" => Role::Handle(&[Op::TypePipeStorage], "a pipe storage"),
        "Reserve Id" => Role::Handle(&[Op::TypeReserveId], "a reservation"),
        "Named Barrier" => Role::Handle(&[Op::TypeNamedBarrier], "a named barrier"),
        "Events List" => Role::PointerTo(&[Op::TypeEvent], "a pointer to events"),
        "Pointer" => Role::Pointer,
        _ => Role::Number(WORD),
    }
}

fn vector_role(name: &str) -> Role {
    match name {
        "Input" | "A" | "B" | "V" | "Object" => ANY_VECTOR,
        "Pointer" | "Matrix" | "Bias" => Role::Pointer,
        "Offset" | "MatrixOffset" | "BiasOffset" => Role::Offset,
        "MatrixStride" => Role::Number(WORD),
        "Transpose" => Role::Constant(BOOL),
        _ => Role::Constant(WORD),
    }
}

fn image_role(name: &str) -> Role {
    match name {
        "Attachment" => Role::Handle(&[Op::TypeImage], "an image"),
        "Source Array" => Role::Handle(&[Op::TypeArray], "an array"),
        _ => Role::Number(INT32),
    }
}

/// What a question about a ray or a hit gives, by the end of its name.
fn ray_answer(op: Op) -> Answer {
    let name = op.info().map_or("", |info| info.name);
    let name =
        ["NV", "EXT", "KHR"].iter().find_map(|vendor| name.strip_suffix(vendor)).unwrap_or(name);
    let ends = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    Answer::Is(match op {
        _ if !op.has_result() => Settled,
        _ if ends(&["TriangleVertexPositions"]) => return Answer::Array(3, POINT),
        _ if ends(&["LSSPositions"]) => return Answer::Array(2, POINT),
        _ if ends(&["LSSRadii"]) => return Answer::Array(2, FLOAT32),
        _ if ends(&["ObjectToWorld", "WorldToObject"]) => Matrix(4, POINT),
        _ if ends(&["Origin", "Direction", "Position"]) => Fits(POINT),
        _ if ends(&["TMin", "TMax", "Time", "Radius", "HitValue"]) => Fits(FLOAT32),
        _ if ends(&["Empty", "Hit", "Miss"]) => Fits(BOOL),
        _ if ends(&["BufferHandle"]) => Fits(WORD.lanes(2)),
        _ => Fits(WORD),
    })
}

type Roles = fn(&str) -> Role;

fn signature(op: Op) -> Option<(Roles, Answer)> {
    let plain = |outcome: Outcome| Answer::Is(outcome);
    Some(match op {
        _ if op.uses_hit_object() || op.reorders_invocations() || op.reads_ray_geometry() => {
            (ray_role, ray_answer(op))
        }
        Op::ReadPipe
        | Op::WritePipe
        | Op::ReservedReadPipe
        | Op::ReservedWritePipe
        | Op::GetNumPipePackets
        | Op::GetMaxPipePackets => (kernel_role, plain(Fits(WORD))),
        Op::ReserveReadPipePackets
        | Op::ReserveWritePipePackets
        | Op::GroupReserveReadPipePackets
        | Op::GroupReserveWritePipePackets => {
            (kernel_role, Answer::Handle(Op::TypeReserveId, "a reservation"))
        }
        Op::CommitReadPipe
        | Op::CommitWritePipe
        | Op::GroupCommitReadPipe
        | Op::GroupCommitWritePipe
        | Op::GroupWaitEvents
        | Op::MemoryNamedBarrier => (kernel_role, plain(Settled)),
        Op::IsValidReserveId => (kernel_role, plain(Fits(BOOL))),
        Op::CreatePipeFromPipeStorage => (kernel_role, Answer::Handle(Op::TypePipe, "a pipe")),
        Op::NamedBarrierInitialize => {
            (kernel_role, Answer::Handle(Op::TypeNamedBarrier, "a named barrier"))
        }
        Op::CooperativeVectorMatrixMulNV
        | Op::CooperativeVectorMatrixMulAddNV
        | Op::CooperativeVectorLoadNV => (vector_role, plain(Open(NUMBERS))),
        Op::CooperativeVectorOuterProductAccumulateNV
        | Op::CooperativeVectorReduceSumAccumulateNV
        | Op::CooperativeVectorStoreNV => (vector_role, plain(Settled)),
        Op::DepthAttachmentReadEXT => (image_role, plain(Fits(FLOAT32))),
        Op::StencilAttachmentReadEXT => (image_role, plain(Fits(WORD))),
        Op::ColorAttachmentReadEXT => (image_role, plain(Open(NUMBERS))),
        Op::ExtractSubArrayQCOM => (image_role, plain(Settled)),
        _ => return None,
    })
}

fn check(site: &mut Site, index: usize, role: Role) -> Checked {
    let (ty, ops, what) = match role {
        Role::Number(want) => return site.fits(index, want),
        Role::Constant(want) => {
            return site.fits(index, want).and_then(|()| site.must_be_constant(index));
        }
        Role::Variable(classes) => return variable_in(site, index, classes),
        Role::Offset => {
            let is_wide = site.arg(index).and_then(|own| own.ty()?.width()) == Some(64);
            return site.fits(index, if is_wide { INT } else { WORD });
        }
        Role::Pointer => return site.pointer(index).map(drop),
        Role::Handle(ops, what) => (site.arg(index).and_then(|own| own.ty()), ops, what),
        Role::PointerTo(ops, what) => match site.pointer(index)?.1 {
            None => return Ok(()),
            pointee => (pointee, ops, what),
        },
    };
    if ty.is_some_and(|ty| ops.contains(&ty.op())) { Ok(()) } else { site.mismatch(index, what) }
}

fn apply(site: &mut Site, roles: Roles, answer: Answer) -> Ruling {
    let inputs = site.op.info().map_or(&[][..], |info| info.inputs()).iter().take(site.len());
    let ids = inputs.take_while(|operand| operand.kind.enumerants.is_empty());
    for (index, operand) in ids.enumerate() {
        check(site, index, roles(operand.name))?;
    }
    match (answer, site.given) {
        (Answer::Is(outcome), _) => Ok(outcome),
        (Answer::Handle(op, what), Some(ty)) if ty.op() != op => site.wrong_result(what),
        (Answer::Array(count, want), Some(ty)) => {
            let element = ty
                .member(0)
                .filter(|_| ty.op() == Op::TypeArray && ty.member_count() == Some(count));
            match element.is_some_and(|own| want.admits(Numeric::of(own))) {
                true => Ok(Settled),
                false => site.wrong_result(format_args!(
                    "an array of {count} elements, each {}",
                    want.describe(site.module)
                )),
            }
        }
        _ => Ok(Settled),
    }
}

pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    let (roles, answer) = signature(site.op)?;
    Some(apply(site, roles, answer))
}
