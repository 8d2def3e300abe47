//! Taking constants apart and putting them together.

use crate::error::{Error, ErrorKind, Result};
use crate::handle::{Inst, Type};
use crate::ir::{Module, Operand, View};
use crate::spv::Op;

/// A null constant with more members than this is not expanded by evaluation.
const MOST_MEMBERS: u32 = 256;

impl Module {
    /// One member of a composite constant. That of a null composite is found or added.
    ///
    /// `None` if the instruction is not a composite constant, or has no such member.
    pub fn constant_member(
        &mut self,
        constant: impl Into<Inst>,
        index: u32,
    ) -> Result<Option<Inst>> {
        let constant = constant.into();
        let view = self.try_view(constant)?;
        let ty = view.ty().filter(|ty| ty.member_count().is_some_and(|count| index < count));
        let Some(member) = ty.and_then(|ty| ty.member(index)) else { return Ok(None) };
        Ok(match view.op() {
            Op::ConstantComposite | Op::SpecConstantComposite => {
                view.arg(index as usize).map(View::inst)
            }
            Op::ConstantCompositeReplicateEXT => view.arg(0).map(View::inst),
            Op::ConstantNull
                if member.width().is_some_and(|width| width <= 64)
                    || member.op() == Op::TypeBool =>
            {
                Some(self.constant_from_bits(member.handle(), 0)?)
            }
            Op::ConstantNull => Some(self.constant_null(member.handle())?),
            _ => None,
        })
    }

    /// Every [`Module::constant_member`]. Refuses more than one instruction could list.
    pub fn constant_members(&mut self, constant: impl Into<Inst>) -> Result<Option<Vec<Inst>>> {
        let constant = constant.into();
        let Some(count) = self.try_view(constant)?.ty().and_then(|ty| ty.member_count()) else {
            return Ok(None);
        };
        if count as usize > crate::binary::MAX_INSTRUCTION_WORDS {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("a constant of {count} members is too large to list"),
            ));
        }
        (0..count).map(|index| self.constant_member(constant, index)).collect()
    }

    fn few_members(&mut self, constant: Inst) -> Result<Option<Vec<Inst>>> {
        let count = self.view(constant).ty().and_then(|ty| ty.member_count());
        if count.is_some_and(|count| count <= MOST_MEMBERS) {
            self.constant_members(constant)
        } else {
            Ok(None)
        }
    }

    pub(super) fn evaluate_composite(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Operand],
    ) -> Result<Option<Inst>> {
        let ids = operands.iter().filter_map(Operand::id);
        let literals = operands.iter().filter_map(Operand::literal);
        let small = |id: &Inst| u32::try_from(self.view(*id).constant_bits()?).ok();
        let found = match (op, operands) {
            (Op::CopyObject, [Operand::Id(value)]) => Some(*value),
            (Op::CompositeExtract, [Operand::Id(whole), ..]) => {
                self.extract_constant(*whole, literals)?
            }
            (Op::VectorExtractDynamic, [Operand::Id(whole), Operand::Id(index)]) => {
                match small(index) {
                    Some(index) => self.constant_member(*whole, index)?,
                    None => None,
                }
            }
            (Op::CompositeInsert, [Operand::Id(part), Operand::Id(whole), ..]) => {
                self.insert_constant(*part, *whole, &literals.collect::<Vec<u32>>())?
            }
            (Op::Select, [Operand::Id(condition), Operand::Id(yes), Operand::Id(no)]) => {
                self.view(*condition).splat_bits().map(|bits| if bits != 0 { *yes } else { *no })
            }
            (Op::CompositeConstruct | Op::VectorShuffle, _) => {
                let is_vector = self.view(ty).op() == Op::TypeVector;
                let mut members = Vec::new();
                for id in ids {
                    match if is_vector { self.few_members(id)? } else { None } {
                        Some(lanes) => members.extend(lanes),
                        // A vector that is too long to list, or whose length is specialised.
                        None if is_vector && self.view(id).ty() != self.view(ty).member(0) => {
                            return Ok(None);
                        }
                        None => members.push(id),
                    }
                }
                if op == Op::VectorShuffle {
                    // An undefined component may be anything.
                    members = literals
                        .filter_map(|lane| members.get(lane as usize).or(members.first()).copied())
                        .collect();
                }
                let is_whole = self.view(ty).member_count() == Some(members.len() as u32);
                is_whole.then(|| self.constant_composite(ty, &members)).transpose()?
            }
            _ => None,
        };
        Ok(found.filter(|found| self.view(*found).ty() == Some(self.view(ty))))
    }

    fn extract_constant(
        &mut self,
        mut whole: Inst,
        path: impl Iterator<Item = u32>,
    ) -> Result<Option<Inst>> {
        for index in path {
            let Some(member) = self.constant_member(whole, index)? else { return Ok(None) };
            whole = member;
        }
        Ok(Some(whole))
    }

    fn insert_constant(
        &mut self,
        mut part: Inst,
        mut whole: Inst,
        path: &[u32],
    ) -> Result<Option<Inst>> {
        let mut levels = Vec::new();
        for index in path.iter().map(|index| *index as usize) {
            let members = self.few_members(whole)?.filter(|members| index < members.len());
            let Some((members, ty)) = members.zip(self.view(whole).ty()) else { return Ok(None) };
            whole = members[index];
            levels.push((ty.handle(), members, index));
        }
        for (ty, mut members, index) in levels.into_iter().rev() {
            members[index] = part;
            part = self.constant_composite(ty, &members)?;
        }
        Ok(Some(part))
    }
}
