//! Push constants and descriptor arrays, and local copies of them that invocations index freely.
//!
//! The originals are indexed only as Vulkan allows: by a constant, by a push constant, or (for
//! descriptors) by a value marked as not uniform.

use super::super::Rng;
use super::super::vulkan::{Descriptor, Job};
use super::types::{Kind, Ty};
use super::{Generator, Role};

pub const DECLARATIONS: &str = "
struct Pair { uint m0; uint m1; };
layout(push_constant) uniform Push { uvec4 v; uint list[4]; ivec2 rows[3]; Pair pairs[2]; Pair pair; uint pick; } push;
layout(binding = 3) uniform Table { uvec4 v; uint list[4]; ivec2 rows[3]; Pair pairs[2]; Pair pair; } tables[3];
layout(std430, binding = 4) readonly buffer Bank { uvec4 v; uint list[4]; ivec2 rows[3]; Pair pairs[2]; Pair pair; } banks[3];
layout(binding = 5) uniform Cell { uint m0; uint m1; } cells[3];
";

const DESCRIPTORS: usize = 3;

/// Binds what [`DECLARATIONS`] declares, full of random integers.
pub fn bind(job: Job, rng: &mut Rng) -> Job {
    let mut words = |count| Vec::from_iter((0..count).map(|_| rng.u32(..)));
    let job = job.push_constants(&words(32));
    let kinds = [Descriptor::uniform::<u32>, Descriptor::storage, Descriptor::uniform];
    (3..).zip(kinds).fold(job, |job, (binding, kind)| {
        job.bind_array(0, binding, [(); DESCRIPTORS].map(|()| kind(&words(64))))
    })
}

fn pair() -> Ty {
    Ty::Struct("Pair".into(), vec![Ty::UINT; 2])
}

/// What the push constants, the tables and the banks all have.
fn members() -> [(&'static str, Ty); 5] {
    [
        ("v", Ty::Vector(Kind::Uint, 4)),
        ("list", Ty::Array(Ty::UINT.into(), 4)),
        ("rows", Ty::Array(Ty::Vector(Kind::Int, 2).into(), 3)),
        ("pairs", Ty::Array(pair().into(), 2)),
        ("pair", pair()),
    ]
}

impl Generator {
    /// Copies something, and reads the copy at a place that differs between invocations.
    pub(super) fn local_copy(&mut self) {
        let (ty, value) = match self.below(8) {
            0 | 1 => self.gathered_from_descriptors(),
            2 => self.members_as_array(),
            3 => return self.copy_that_outlives_its_source(),
            _ => {
                let (block, (member, ty)) = (self.read_only_block(), self.pick(&members()));
                let value = self.copied(format!("{block}.{member}"), &ty);
                (ty, value)
            }
        };
        let role = self.pick(&[Role::Copy, Role::Copy, Role::Copy, Role::Variable]);
        self.declare(ty, value, role);
        self.read_newest_variable();
    }

    fn copy_that_outlives_its_source(&mut self) {
        let (member, ty) = self.pick(&super::slot_members());
        let source = format!("{}[{}].{member}", self.pick(&["first", "second"]), self.slot);
        let (value, later) = (self.copied(source.clone(), &ty), self.literal(&ty));
        self.declare(ty, value, Role::Copy);
        self.line(format!("{source} = {later};"));
        self.read_newest_variable();
    }

    fn read_newest_variable(&mut self) {
        let variable = self.scope.last().unwrap().clone();
        let (mut text, mut ty) = (variable.text, variable.ty);
        while !ty.parts().is_empty() {
            let (parts, index) = (ty.parts(), self.below(ty.parts().len()));
            text += &match ty {
                Ty::Struct(..) => ty.selector(index),
                _ => format!("[{} % {}u]", self.varying(0), parts.len()),
            };
            ty = parts[index].clone();
        }
        self.record(text, &ty);
    }

    fn read_only_block(&mut self) -> String {
        let array = self.pick(&["tables", "banks"]);
        match self.below(8) {
            0..4 => "push".into(),
            4 => format!("{array}[push.pick % {DESCRIPTORS}u]"),
            5 => format!("{array}[nonuniformEXT({} % {DESCRIPTORS}u)]", self.slot),
            _ => format!("{array}[{}]", self.below(DESCRIPTORS)),
        }
    }

    /// The value whole, or part by part. Now and then the parts change places.
    fn copied(&mut self, source: String, ty: &Ty) -> String {
        let parts = ty.parts();
        if parts.is_empty() || self.rng.bool() {
            return source;
        }
        let mut order = Vec::from_iter(0..parts.len());
        if parts.iter().all(|part| *part == parts[0]) && self.one_in(4) {
            self.rng.shuffle(&mut order);
        }
        let copy = |at| self.copied(source.clone() + &ty.selector(at), &parts[at]);
        format!("{ty}({})", Vec::from_iter(order.into_iter().map(copy)).join(", "))
    }

    /// An array with an element from each descriptor.
    fn gathered_from_descriptors(&mut self) -> (Ty, String) {
        let (member, ty) = self.pick(&members());
        let (element, template) = match self.below(4) {
            0 => (ty, format!("{}[#].{member}", self.pick(&["tables", "banks"]))),
            _ => (pair(), "Pair(cells[#].m0, cells[#].m1)".into()),
        };
        let elements = (0..DESCRIPTORS).map(|at| template.replace('#', &at.to_string()));
        let ty = Ty::Array(element.into(), DESCRIPTORS);
        let value = format!("{ty}({})", Vec::from_iter(elements).join(", "));
        (ty, value)
    }

    fn members_as_array(&mut self) -> (Ty, String) {
        let source = match self.below(3) {
            0 => format!("cells[{}]", self.below(DESCRIPTORS)),
            _ => self.read_only_block() + self.pick(&[".pair", ".pairs[1]"]),
        };
        let ty = self.pick(&[Ty::Array(Ty::UINT.into(), 2), Ty::Vector(Kind::Uint, 2)]);
        let value = format!("{ty}({source}.m0, {source}.m1)");
        (ty, value)
    }
}
