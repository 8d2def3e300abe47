//! Finding or making the basic types and constants.

use super::encoding::Encoding;
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::Tag;
use crate::handle::{Inst, Type};
use crate::ir::storage::{Module, Operand};
use crate::ir::view::Annotation;
use crate::spv::{Op, StorageClass};

/// Each of these finds the type or constant, or adds it.
impl Module {
    /// `OpTypeVoid`.
    pub fn void_type(&mut self) -> Result<Type> {
        self.intern_type(Op::TypeVoid, &[], &[])
    }

    /// `OpTypeBool`.
    pub fn bool_type(&mut self) -> Result<Type> {
        self.plain_type(Op::TypeBool, [])
    }

    /// `OpTypeInt`.
    pub fn int_type(&mut self, width: u32, signed: bool) -> Result<Type> {
        refuse_empty(Op::TypeInt, width)?;
        self.plain_type(Op::TypeInt, [(width, Tag::Literal), (signed.into(), Tag::Literal)])
    }

    /// An IEEE 754 `OpTypeFloat`.
    pub fn float_type(&mut self, width: u32) -> Result<Type> {
        refuse_empty(Op::TypeFloat, width)?;
        self.plain_type(Op::TypeFloat, [(width, Tag::Literal)])
    }

    /// `OpTypeVector`.
    pub fn vector_type(&mut self, component: Type, count: u32) -> Result<Type> {
        let view = self.try_view(component)?;
        if view.is_defined()
            && view.width().is_none()
            && !view.is_bool()
            && view.storage_class().is_none()
        {
            return view.refuse(ErrorKind::Type, "a vector's component must be a scalar");
        }
        refuse_empty(Op::TypeVector, count)?;
        self.plain_type(
            Op::TypeVector,
            [(self.value(component.0)?, Tag::Id), (count, Tag::Literal)],
        )
    }

    /// `OpTypePointer`.
    pub fn pointer_type(&mut self, class: StorageClass, pointee: Type) -> Result<Type> {
        self.plain_type(
            Op::TypePointer,
            [(class.0, Tag::Literal), (self.value(pointee.0)?, Tag::Id)],
        )
    }

    /// `OpTypeFunction`.
    pub fn function_type(&mut self, result: Type, parameters: &[Type]) -> Result<Type> {
        let operands: Vec<Operand> =
            [result].iter().chain(parameters).map(|ty| (*ty).into()).collect();
        self.intern_type(Op::TypeFunction, &operands, &[])
    }

    /// The boolean, integer or float of type `ty` with these bits, cut to the type's width.
    pub fn constant_from_bits(&mut self, ty: Type, bits: u64) -> Result<Inst> {
        let view = self.try_view(ty)?;
        if view.op() == Op::TypeBool {
            let op = if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue };
            return self.intern(op, Some(ty), &[], &[]);
        }
        let Some(literal) = view.literal_for(bits) else {
            return view.refuse(ErrorKind::Type, "it is not a scalar type of up to 64 bits");
        };
        let mut encoding = Encoding::new(Op::Constant, 3);
        encoding.set(1, ty.0.slot(), Tag::Id);
        let Operand::Literal(word) = literal else {
            return self.intern(Op::Constant, Some(ty), &[literal], &[]);
        };
        encoding.push(word, Tag::Literal);
        self.intern_in_line(&encoding, &[])
    }

    /// The composite of type `ty` with these constant members.
    pub fn constant_composite(&mut self, ty: Type, members: &[Inst]) -> Result<Inst> {
        let members: smallvec::SmallVec<[Operand; 4]> =
            members.iter().map(|member| Operand::Id(*member)).collect();
        self.intern(Op::ConstantComposite, Some(ty), &members, &[])
    }

    /// `OpConstantNull`.
    pub fn constant_null(&mut self, ty: Type) -> Result<Inst> {
        self.intern(Op::ConstantNull, Some(ty), &[], &[])
    }

    /// A global `OpUndef`.
    pub fn undef(&mut self, ty: Type) -> Result<Inst> {
        self.intern(Op::Undef, Some(ty), &[], &[])
    }

    #[inline]
    fn plain_type<const N: usize>(&mut self, op: Op, operands: [(u32, Tag); N]) -> Result<Type> {
        let mut encoding = Encoding::new(op, 2);
        operands.into_iter().for_each(|(word, tag)| encoding.push(word, tag));
        self.intern_encoded(&encoding, &[]).map(Type)
    }

    /// An integer type. Kernels have no signed ones.
    pub(crate) fn int_type_for_target(&mut self, width: u32, signed: bool) -> Result<Type> {
        self.int_type(width, signed && !self.is_kernel())
    }

    /// The type that is `ty` with `part` as operand `index`, and with the same decorations.
    pub(crate) fn with_operand(&mut self, ty: Type, index: usize, part: Type) -> Result<Type> {
        let view = self.view(ty);
        let operand = |(at, old)| if at == index { part.into() } else { old };
        let operands: Vec<Operand> = view.operands().enumerate().map(operand).collect();
        let decorations: Vec<Annotation> = view.decorations().map(|d| d.to_annotation()).collect();
        self.intern_type(view.op(), &operands, &decorations)
    }
}

fn refuse_empty(op: Op, size: u32) -> Result<()> {
    match size {
        0 => Err(Error::new(ErrorKind::Type, format!("{op} cannot have a size of zero"))),
        _ => Ok(()),
    }
}
