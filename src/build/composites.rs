//! Vectors, and copies between twin types.

use super::arg::{Arg, Args, list};
use super::builder::Builder;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Inst, Type, TypeView};
use crate::spv::{Op, Version};

/// The most instructions that one logical copy may become.
const LONGEST_COPY: usize = 1 << 20;

/// An array or struct that is being copied member by member.
struct Unfinished {
    source: Inst,
    ty: Type,
    count: u32,
    members: Vec<Inst>,
}

pub(super) fn is_leaf(ty: TypeView<'_>) -> bool {
    !matches!(ty.op(), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeMatrix)
}

pub(super) fn unlike(from: TypeView<'_>, to: TypeView<'_>) -> Error {
    Error::new(ErrorKind::Type, format!("{} cannot become {}", from.describe(), to.describe()))
}

impl Builder<'_> {
    /// A vector of these scalars and vectors, in order. Literals take the type of the others.
    pub fn vector(&self, parts: impl Args) -> Result<Inst> {
        self.vector_of(&list(parts), self.given)
    }

    /// A vector whose components are all this scalar.
    pub fn splat(&self, scalar: impl Into<Arg>, lanes: u32) -> Result<Inst> {
        self.vector_of(&vec![scalar.into(); lanes.min(u16::MAX.into()) as usize], None)
    }

    fn vector_of(&self, parts: &[Arg], given: Option<Type>) -> Result<Inst> {
        let Some(lead) = parts.iter().find(|part| part.inst().is_some()).or(parts.first()) else {
            return Err(Error::new(ErrorKind::Type, "a vector needs components"));
        };
        let (ty, is_constant) = self.edit(|module| {
            let lead = module.value_from(*lead, None, "a component")?;
            let views = || parts.iter().filter_map(|part| module.get(part.inst()?));
            let extra: u64 =
                views().filter_map(|v| v.ty()).map(|ty| u64::from(ty.lanes().max(1) - 1)).sum();
            let is_constant = extra == 0 && views().all(|view| view.op().is_constant());
            let component = module.view(lead).ty().map(|ty| ty.scalar().handle());
            let lanes = parts.len() as u64 + extra;
            let ty = given
                .map_or_else(|| module.checked_type(Op::TypeVector, (component, lanes)), Ok)?;
            Ok((ty, is_constant))
        })?;
        self.build(
            if is_constant { Op::ConstantComposite } else { Op::CompositeConstruct },
            Some(ty),
            parts,
        )
    }

    /// Some components of a vector, in any order: a scalar for one index, and otherwise a vector.
    ///
    /// GLSL's `v.zyx` is `b.swizzle(v, [2, 1, 0])`.
    pub fn swizzle(&self, vector: impl Into<Inst>, indices: impl Args) -> Result<Inst> {
        let vector = vector.into();
        match &*list(indices) {
            [index] => self.composite_extract(vector, *index),
            indices => self.vector_shuffle(vector, vector, indices),
        }
    }

    /// A value as one of a twin type, such as a struct from a buffer as the same without a layout.
    ///
    /// This is `OpCopyLogical`, or before SPIR-V 1.4 a copy member by member. A value that already
    /// has the type is given back.
    pub fn copy_logical(&self, ty: Type, value: impl Into<Inst>) -> Result<Inst> {
        let value = value.into();
        let own = self.value_type(value)?;
        let by_members = self.edit(|module| {
            let are_twins = module.try_view(ty)?.is_equivalent(module.view(own));
            Ok(are_twins && module.version() < Version::V1_4)
        })?;
        match own == ty {
            true => Ok(value),
            false if by_members => self.copy_members(ty, value, |b, ty, part| {
                b.build(Op::CopyLogical, Some(ty), &[part.into()])
            }),
            false => self.build(Op::CopyLogical, Some(ty), &[value.into()]),
        }
    }

    /// Takes a value apart as far as its type differs from `ty`. `leaf` converts what has no members.
    pub(super) fn copy_members(
        &self,
        ty: Type,
        value: Inst,
        leaf: fn(&Self, Type, Inst) -> Result<Inst>,
    ) -> Result<Inst> {
        let begin = |ty: Type, source: Inst| {
            let (own, module) = (self.value_type(source)?, self.module()?);
            let (own, view) = (module.view(own), module.view(ty));
            let cause = "before SPIR-V 1.4, only arrays and structs of fixed size can be copied";
            let count = view.member_count().ok_or_else(|| view.error(ErrorKind::Type, cause))?;
            if own.member_count() != Some(count) {
                return Err(unlike(own, view));
            }
            Ok(Unfinished { source, ty, count, members: Vec::new() })
        };
        let (mut top, mut outer) = (begin(ty, value)?, Vec::new());
        for _ in 0..LONGEST_COPY {
            let index = top.members.len() as u32;
            if index == top.count {
                let whole = self.composite_construct(top.ty, &top.members)?;
                let Some(next) = outer.pop() else { return Ok(whole) };
                top = next;
                top.members.push(whole);
                continue;
            }
            let member = self.step(Op::CompositeExtract, (top.source, index))?;
            let wanted = self.module()?.view(top.ty).member(index).map(|ty| ty.handle());
            match wanted.filter(|wanted| self.value_type(member).ok() != Some(*wanted)) {
                Some(wanted) if is_leaf(self.module()?.view(wanted)) => {
                    top.members.push(leaf(self, wanted, member)?)
                }
                Some(wanted) => outer.push(std::mem::replace(&mut top, begin(wanted, member)?)),
                None => top.members.push(member),
            }
        }
        Err(Error::new(ErrorKind::Limit, "the copy would take over a million instructions"))
    }
}
