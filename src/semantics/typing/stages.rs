//! Rules for what particular stages do: geometry, mesh and ray tracing, and cooperative matrices.

use super::outcome::Outcome::{self, Fits, Is, Matrix, Settled};
use super::site::{Checked, Ruling, Site};
use super::want::*;
use crate::spv::{Op, StorageClass};

pub(super) const POINT: Want = FLOAT32.lanes(3);
/// A 32-bit integer that is usually unsigned.
pub(super) const WORD: Want = INT32.usually_signed(false);
/// The origin, the nearest distance, the direction and the furthest distance.
const RAY: [Want; 4] = [POINT, FLOAT32, POINT, FLOAT32];

pub(super) fn rule(site: &mut Site) -> Option<Ruling> {
    let settled = |checked: Checked| checked.map(|()| Settled);
    Some(match site.op {
        Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            settled(site.fits(0, INT).and_then(|()| site.must_be_constant(0)))
        }
        Op::SetMeshOutputsEXT => settled(site.each_fits(0, &[UINT32; 2])),
        Op::EmitMeshTasksEXT => settled(emit_mesh_tasks(site)),
        Op::TraceRayKHR | Op::TraceNV | Op::TraceMotionNV | Op::TraceRayMotionNV => {
            settled(trace(site))
        }
        Op::ExecuteCallableKHR => {
            let classes = [StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR];
            settled(site.fits(0, UINT32).and_then(|()| variable_in(site, 1, &classes)))
        }
        Op::ConvertUToAccelerationStructureKHR => structure_at_address(site),
        Op::ReportIntersectionKHR => site.each_fits(0, &[FLOAT32, UINT32]).map(|()| Fits(BOOL)),
        Op::RayQueryInitializeKHR => settled(initialize_query(site)),
        Op::RayQueryGenerateIntersectionKHR => {
            settled(ray_query(site).and_then(|()| site.fits(1, FLOAT32)))
        }
        Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => {
            site.type_arg(0).map(|_| Fits(UINT32))
        }
        Op::CooperativeMatrixGetCoordinateEXT => {
            site.each_fits(0, &[COOPERATIVE, INT32]).map(|()| Fits(INTS.bits(32).lanes(2)))
        }
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => multiply_add(site),
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => move_matrix(site),
        op => {
            let answer = query_answer(op)?;
            ask_query(site).map(|()| answer)
        }
    })
}

pub(super) fn variable_in(site: &Site, index: usize, classes: &[StorageClass]) -> Checked {
    let is_variable = site.arg(index).is_some_and(|view| view.op().is_variable());
    match is_variable && classes.contains(&site.pointer(index)?.0) {
        true => Ok(()),
        false => site.mismatch(index, format_args!("a variable in {}", classes[0])),
    }
}

fn emit_mesh_tasks(site: &mut Site) -> Checked {
    site.each_fits(0, &[UINT32; 3])?;
    match site.len() {
        3 => Ok(()),
        _ => variable_in(site, 3, &[StorageClass::TaskPayloadWorkgroupEXT]),
    }
}

fn acceleration_structure(site: &Site, index: usize) -> Checked {
    site.ty_of(index, Op::TypeAccelerationStructureKHR, "an acceleration structure").map(drop)
}

fn structure_at_address(site: &mut Site) -> Ruling {
    let is_pair = site.arg(0).and_then(|own| own.ty()).is_some_and(|ty| ty.lanes() == 2);
    site.fits(0, if is_pair { UINT32.lanes(2) } else { UINTS.scalar().bits(64) })?;
    match site.given {
        Some(ty) if ty.op() != Op::TypeAccelerationStructureKHR => {
            site.wrong_result("an acceleration structure")
        }
        _ => Ok(Settled),
    }
}

fn trace(site: &mut Site) -> Checked {
    acceleration_structure(site, 0)?;
    site.each_fits(1, &[WORD; 5])?;
    site.each_fits(6, &RAY)?;
    let has_time = matches!(site.op, Op::TraceMotionNV | Op::TraceRayMotionNV);
    if has_time {
        site.fits(10, FLOAT32)?;
    }
    let payload = 10 + usize::from(has_time);
    let classes = [StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR];
    match site.op {
        Op::TraceNV | Op::TraceMotionNV => site.fits(payload, INT32),
        _ => variable_in(site, payload, &classes),
    }
}

fn ray_query(site: &Site) -> Checked {
    match site.pointer(0)?.1 {
        Some(ty) if ty.op() == Op::TypeRayQueryKHR => Ok(()),
        _ => site.mismatch(0, "a pointer to a ray query"),
    }
}

fn initialize_query(site: &mut Site) -> Checked {
    ray_query(site)?;
    acceleration_structure(site, 1)?;
    site.each_fits(2, &[WORD; 2])?;
    site.each_fits(4, &RAY)
}

fn ask_query(site: &mut Site) -> Checked {
    ray_query(site)?;
    if site.len() > 1 {
        site.fits(1, WORD)?;
        site.must_be_constant(1)?;
    }
    Ok(())
}

fn query_answer(op: Op) -> Option<Outcome> {
    Some(Fits(match op {
        Op::RayQueryTerminateKHR | Op::RayQueryConfirmIntersectionKHR => return Some(Settled),
        Op::RayQueryGetIntersectionObjectToWorldKHR
        | Op::RayQueryGetIntersectionWorldToObjectKHR => return Some(Matrix(4, POINT)),
        Op::RayQueryProceedKHR
        | Op::RayQueryGetIntersectionFrontFaceKHR
        | Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => BOOL,
        Op::RayQueryGetRayTMinKHR | Op::RayQueryGetIntersectionTKHR => FLOAT32,
        Op::RayQueryGetIntersectionBarycentricsKHR => FLOAT32.lanes(2),
        Op::RayQueryGetIntersectionTypeKHR | Op::RayQueryGetRayFlagsKHR => WORD,
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR
        | Op::RayQueryGetIntersectionInstanceIdKHR
        | Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | Op::RayQueryGetIntersectionGeometryIndexKHR
        | Op::RayQueryGetIntersectionPrimitiveIndexKHR => WORD,
        Op::RayQueryGetIntersectionObjectRayDirectionKHR
        | Op::RayQueryGetIntersectionObjectRayOriginKHR
        | Op::RayQueryGetWorldRayDirectionKHR
        | Op::RayQueryGetWorldRayOriginKHR => POINT,
        _ => return None,
    }))
}

const COOPERATIVE: Want = NUMBERS.lanes(UNCOUNTED);

fn multiply_add(site: &mut Site) -> Ruling {
    site.each_fits(0, &[COOPERATIVE; 2])?;
    let sum = site.numeric(2, COOPERATIVE)?;
    Ok(if site.given.is_some() { Outcome::Open(COOPERATIVE) } else { Is(sum.ty) })
}

fn move_matrix(site: &mut Site) -> Ruling {
    site.pointer(0)?;
    let layout = 1 + usize::from(site.op == Op::CooperativeMatrixStoreKHR);
    if layout == 2 {
        site.fits(1, COOPERATIVE)?;
    }
    site.fits(layout, INT32)?;
    site.must_be_constant(layout)?;
    if site.len() > layout + 1 {
        site.fits(layout + 1, INT)?;
    }
    Ok(Outcome::Open(COOPERATIVE))
}
