//! The friendly names of ids: from `OpName`, built-ins, and the content of types and constants.

use super::facts::Facts;
use super::id_map::IdMap;
use super::number::{plain_decimal, write_decimal};
use crate::binary;
use crate::grammar::{OperandKind, Shape, kind};
use crate::spv::{BuiltIn, Decoration, FPEncoding, Op};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

/// A longer name gives way to the id's number. The names of nested types can double at each level.
const LONGEST_NAME: usize = 4096;
/// Once the names take this many bytes together, further ids keep their numbers.
const ALL_NAMES: usize = 1 << 28;
/// The bytes that are copied at once when a name is written.
const CHUNK: usize = 32;

/// A range of [`Names::text`]. An empty one stands for the id's number.
#[derive(Clone, Copy, Default)]
struct Name {
    start: u32,
    len: u16,
    is_settled: bool,
}

pub(super) struct Names {
    by_id: IdMap<Name>,
    text: Vec<u8>,
    /// Each name in use and the next suffix to try on it, under its hash or the next free one.
    taken: FxHashMap<u64, (Name, u32)>,
    /// Whether a name could clash with the number of an id that has none.
    any_is_numeric: bool,
    draft: Vec<u8>,
}

impl Names {
    pub(super) fn new(dense_limit: usize) -> Names {
        let (text, draft, taken) = Default::default();
        Names { by_id: IdMap::new(dense_limit), text, taken, any_is_numeric: false, draft }
    }

    /// Writes the name of `id`, without its `%`.
    #[inline(always)]
    pub(super) fn write(&self, id: u32, out: &mut Vec<u8>) {
        let name = self.by_id.get(id);
        if name.len == 0 {
            return write_decimal(id.into(), out);
        }
        let (text, len) = (&self.text[name.start as usize..], usize::from(name.len));
        match text.first_chunk::<CHUNK>() {
            Some(chunk) if len <= CHUNK => {
                let end = out.len() + len;
                out.extend_from_slice(chunk);
                out.truncate(end);
            }
            _ => out.extend_from_slice(&text[..len]),
        }
    }

    /// How many bytes [`Names::write`] writes.
    #[inline]
    pub(super) fn len(&self, id: u32) -> usize {
        match self.by_id.get(id).len {
            0 => id.checked_ilog10().unwrap_or(0) as usize + 1,
            len => len.into(),
        }
    }

    /// Names the id that an instruction defines or describes. The first name that an id gets stays.
    #[inline]
    pub(super) fn learn(&mut self, shape: &Shape, words: &[u32], facts: &Facts) {
        let op = binary::opcode(words[0]);
        let subject = match (op, words) {
            (Op::Name, &[_, id, ..]) => id,
            (Op::Decorate, &[_, id, what, _]) if Decoration(what) == Decoration::BuiltIn => id,
            _ if shape.has_result => match words.get(usize::from(shape.head) - 1) {
                Some(id) => *id,
                None => return,
            },
            _ => return,
        };
        if self.by_id.get(subject).is_settled {
            return;
        }
        let is_constant = matches!(op, Op::Constant | Op::ConstantTrue | Op::ConstantFalse);
        if shape.has_type && !is_constant && !self.any_is_numeric {
            return self.by_id.set(subject, Name { is_settled: true, ..Name::default() });
        }
        self.choose(subject, shape, words, facts);
    }

    fn choose(&mut self, id: u32, shape: &Shape, words: &[u32], facts: &Facts) {
        let mut draft = std::mem::take(&mut self.draft);
        draft.clear();
        let is_named = self.suggest(words, facts, &mut draft).is_some()
            && draft.len() <= LONGEST_NAME
            && self.text.len() < ALL_NAMES;
        if is_named {
            let is_foreign = |byte: &&mut u8| !byte.is_ascii_alphanumeric();
            draft.iter_mut().filter(is_foreign).for_each(|byte| *byte = b'_');
            draft.extend(draft.is_empty().then_some(b'_'));
            self.settle(id, &mut draft);
        } else if shape.has_result && self.any_is_numeric {
            draft.clear();
            write_decimal(id.into(), &mut draft);
            self.settle(id, &mut draft);
        } else if shape.has_result {
            self.by_id.set(id, Name { is_settled: true, ..Name::default() });
        }
        self.draft = draft;
    }

    /// Gives `id` the name in `draft`, with the first suffix that makes it unique.
    fn settle(&mut self, id: u32, draft: &mut Vec<u8>) {
        if let Some(number) = plain_decimal(draft) {
            self.any_is_numeric = true;
            let holder = self.by_id.get(number);
            if holder.is_settled && holder.len == 0 {
                _ = self.claim(draft);
            }
        }
        let name = self.claim(draft).unwrap_or_else(|stem_key| {
            let (stem, mut suffix) = self.taken[&stem_key];
            draft.push(b'_');
            let stem_len = draft.len();
            loop {
                draft.truncate(stem_len);
                write_decimal(suffix.into(), draft);
                suffix += 1;
                if let Ok(name) = self.claim(draft) {
                    self.taken.insert(stem_key, (stem, suffix));
                    return name;
                }
            }
        });
        self.by_id.set(id, name);
    }

    /// Stores a name that is free, or gives the key under which it is taken.
    fn claim(&mut self, wanted: &[u8]) -> Result<Name, u64> {
        let mut key = FxBuildHasher.hash_one(wanted);
        loop {
            match self.taken.entry(key) {
                Entry::Vacant(entry) => {
                    let (start, len) = (self.text.len() as u32, wanted.len() as u16);
                    self.text.extend_from_slice(wanted);
                    return Ok(entry.insert((Name { start, len, is_settled: true }, 0)).0);
                }
                Entry::Occupied(entry) => {
                    let Name { start, len, .. } = entry.get().0;
                    if self.text[start as usize..][..len.into()] == *wanted {
                        return Err(key);
                    }
                }
            }
            key = key.wrapping_add(1);
        }
    }

    /// Writes the name that an instruction suggests, if it suggests one.
    fn suggest(&self, words: &[u32], facts: &Facts, out: &mut Vec<u8>) -> Option<()> {
        use Part::*;
        let op = binary::opcode(words[0]);
        let class = |value| Enumerant(&kind::STORAGE_CLASS, value);
        let parts: &[Part] = match (op, &words[2..]) {
            (Op::Name, name) => &[Literal(name)],
            (Op::Decorate, &[_, built_in]) => &built_in_name(BuiltIn(built_in))?,
            (Op::TypeVoid, _) => &[Text("void")],
            (Op::TypeBool, _) => &[Text("bool")],
            (Op::TypeInt, &[width, sign, ..]) => &int_name(width, sign != 0),
            (Op::TypeFloat, &[width, ref encoding @ ..]) => &float_name(width, encoding.first()),
            (Op::TypeVector, &[of, count, ..]) => &[Text("v"), Number(count), Id(of)],
            (Op::TypeMatrix, &[of, count, ..]) => &[Text("mat"), Number(count), Id(of)],
            (Op::TypeArray, &[of, len, ..]) => &[Text("_arr_"), Id(of), Text("_"), Id(len)],
            (Op::TypeRuntimeArray, &[of, ..]) => &[Text("_runtimearr_"), Id(of)],
            (Op::TypeNodePayloadArrayAMDX, &[of, ..]) => &[Text("_payloadarr_"), Id(of)],
            (Op::TypePointer, &[to, of, ..]) => &[Text("_ptr_"), class(to), Text("_"), Id(of)],
            (Op::TypeUntypedPointerKHR, &[to, ..]) => &[Text("_ptr_"), class(to)],
            (Op::TypePipe, &[access, ..]) => {
                &[Text("Pipe"), Enumerant(&kind::ACCESS_QUALIFIER, access)]
            }
            (Op::TypeEvent, _) => &[Text("Event")],
            (Op::TypeDeviceEvent, _) => &[Text("DeviceEvent")],
            (Op::TypeReserveId, _) => &[Text("ReserveId")],
            (Op::TypeQueue, _) => &[Text("Queue")],
            (Op::TypePipeStorage, _) => &[Text("PipeStorage")],
            (Op::TypeNamedBarrier, _) => &[Text("NamedBarrier")],
            (Op::TypeOpaque, name) => &[Text("Opaque_"), Literal(name)],
            (Op::TypeStruct, _) => &[Text("_struct_"), Number(words[1])],
            (Op::ConstantTrue, _) => &[Text("true")],
            (Op::ConstantFalse, _) => &[Text("false")],
            (Op::Constant, [_, literal @ ..]) => {
                let ty = facts.literal_type(op, words[1])?;
                self.write(words[1], out);
                out.push(b'_');
                let start = out.len();
                ty.write(ty.value(literal)?, out);
                out[start..].iter_mut().filter(|byte| **byte == b'-').for_each(|byte| *byte = b'n');
                &[]
            }
            _ => return None,
        };
        parts.iter().for_each(|part| self.write_part(part, out));
        Some(())
    }

    fn write_part(&self, part: &Part, out: &mut Vec<u8>) {
        match *part {
            Part::Text(text) => out.extend_from_slice(text.as_bytes()),
            Part::Literal(words) => _ = super::print::append_string(words, out),
            Part::Number(number) => write_decimal(number.into(), out),
            Part::Id(id) => self.write(id, out),
            Part::Enumerant(kind, value) => match kind.enumerant(value) {
                Some(info) => out.extend_from_slice(info.name.as_bytes()),
                None => {
                    out.extend_from_slice(kind.name.as_bytes());
                    write_decimal(value.into(), out);
                }
            },
        }
    }
}

enum Part<'a> {
    Text(&'static str),
    Literal(&'a [u32]),
    Number(u32),
    Id(u32),
    Enumerant(&'static OperandKind, u32),
}

fn int_name(width: u32, signed: bool) -> [Part<'static>; 2] {
    let root = match width {
        8 => "char",
        16 => "short",
        32 => "int",
        64 => "long",
        _ => return [Part::Text(if signed { "i" } else { "u" }), Part::Number(width)],
    };
    [Part::Text(if signed { "" } else { "u" }), Part::Text(root)]
}

fn float_name(width: u32, encoding: Option<&u32>) -> [Part<'static>; 2] {
    let name = match (width, encoding.copied().map(FPEncoding)) {
        (_, Some(FPEncoding::BFloat16KHR)) => "bfloat16",
        (_, Some(FPEncoding::Float8E4M3EXT)) => "fp8e4m3",
        (_, Some(FPEncoding::Float8E5M2EXT)) => "fp8e5m2",
        (_, Some(FPEncoding::Float8UnsignedE8M0EXT)) => "fp8e8m0",
        (_, Some(FPEncoding::Float6E2M3EXT)) => "fp6e2m3",
        (_, Some(FPEncoding::Float6E3M2EXT)) => "fp6e3m2",
        (_, Some(FPEncoding::Float4E2M1EXT)) => "fp4e2m1",
        (_, Some(FPEncoding::MXInt8EXT)) => "mxint8",
        (16, _) => "half",
        (32, _) => "float",
        (64, _) => "double",
        _ => return [Part::Text("fp"), Part::Number(width)],
    };
    [Part::Text(name), Part::Text("")]
}

/// GLSL's name for a built-in of a shader, the grammar's for one of a kernel, or none.
fn built_in_name(built_in: BuiltIn) -> Option<[Part<'static>; 2]> {
    use BuiltIn as B;
    let name = built_in.info()?.name;
    let parts = match built_in {
        B::VertexId => ["gl_", "VertexID"],
        B::InstanceId => ["gl_", "InstanceID"],
        B::PrimitiveId => ["gl_", "PrimitiveID"],
        B::InvocationId => ["gl_", "InvocationID"],
        B::SampleId => ["gl_", "SampleID"],
        B::NumWorkgroups => ["gl_", "NumWorkGroups"],
        B::WorkgroupSize => ["gl_", "WorkGroupSize"],
        B::WorkgroupId => ["gl_", "WorkGroupID"],
        B::LocalInvocationId => ["gl_", "LocalInvocationID"],
        B::GlobalInvocationId => ["gl_", "GlobalInvocationID"],
        B::VertexIndex | B::InstanceIndex | B::BaseInstance => ["gl_", name],
        _ if built_in <= B::LocalInvocationIndex => ["gl_", name],
        _ if built_in <= B::SubgroupLocalInvocationId => ["", name],
        _ if (B::SubgroupEqMask..=B::SubgroupLtMask).contains(&built_in) => [name, "KHR"],
        _ => return None,
    };
    Some(parts.map(Part::Text))
}
