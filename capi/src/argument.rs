//! Operands

use crate::boundary::choice;
use crate::handle::Handle;
use crate::pointers::{Array, Text};
use crate::status::bad_argument;
use spvgen::build::Arg;
use spvgen::{Error, ErrorKind, Op, Operand, Result};
use strum::FromRepr;

/// What a `spvgen_arg` holds.
#[repr(C)]
#[derive(Clone, Copy, FromRepr)]
pub enum ArgumentKind {
    /// Nothing. It is no operand, and only queries give it.
    ArgNone,
    /// `inst`.
    ArgInst,
    /// True unless `bits` is zero.
    ArgBool,
    /// The low half of `bits`, signed.
    ArgI32,
    /// The low half of `bits`. Enumerants and masks are of this kind.
    ArgU32,
    /// `bits`, signed.
    ArgI64,
    /// `bits`.
    ArgU64,
    /// The `float` in the low half of `bits`.
    ArgF32,
    /// The `double` in `bits`.
    ArgF64,
    /// `bits` is the address of a `spvgen_text`.
    ArgText,
}

/// An operand. `spvgen_value`, `spvgen_u32` and their kin at the end of this file make one.
///
/// Where the builder wants a value, a number becomes a constant of the type that its context needs.
/// To an edit, a number is a literal. It is as wide as its kind, unless its function says otherwise.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Argument {
    /// A `spvgen_arg_kind`.
    kind: u32,
    inst: Handle,
    bits: u64,
}

impl Argument {
    pub fn number(kind: ArgumentKind, bits: u64) -> Argument {
        Argument { kind: kind as u32, inst: Handle::default(), bits }
    }

    pub fn value(inst: Handle) -> Argument {
        Argument { kind: ArgumentKind::ArgInst as u32, inst, bits: 0 }
    }

    #[inline]
    fn kind(&self) -> Result<ArgumentKind> {
        choice(ArgumentKind::from_repr, self.kind, "spvgen_arg_kind")
    }

    /// Null unless it is of the kind `ArgText`.
    fn text(&self) -> Text {
        let address = if self.kind == ArgumentKind::ArgText as u32 { self.bits } else { 0 };
        // SAFETY: for that kind, C promises the address of a string that lasts for the call.
        unsafe { Text::at(address) }
    }

    #[inline(always)]
    pub fn arg(&self) -> Result<Arg> {
        let bits = self.bits;
        Ok(match self.kind()? {
            ArgumentKind::ArgInst => self.inst.inst()?.into(),
            ArgumentKind::ArgBool => (bits != 0).into(),
            ArgumentKind::ArgI32 => (bits as i32).into(),
            ArgumentKind::ArgU32 => (bits as u32).into(),
            ArgumentKind::ArgI64 => (bits as i64).into(),
            ArgumentKind::ArgU64 => bits.into(),
            ArgumentKind::ArgF32 => f32::from_bits(bits as u32).into(),
            ArgumentKind::ArgF64 => f64::from_bits(bits).into(),
            ArgumentKind::ArgNone | ArgumentKind::ArgText => {
                return Err(bad_argument("an operand must be a handle or a number here"));
            }
        })
    }

    pub fn operand(&self) -> Result<Operand> {
        Ok(match self.kind()? {
            ArgumentKind::ArgNone => return Err(bad_argument("an operand holds nothing")),
            ArgumentKind::ArgInst => self.inst.inst()?.into(),
            ArgumentKind::ArgBool => Operand::Literal((self.bits != 0).into()),
            ArgumentKind::ArgI32 | ArgumentKind::ArgU32 | ArgumentKind::ArgF32 => {
                Operand::Literal(self.bits as u32)
            }
            ArgumentKind::ArgI64 | ArgumentKind::ArgU64 | ArgumentKind::ArgF64 => {
                Operand::Literal64(self.bits)
            }
            ArgumentKind::ArgText => self.text().get()?.into(),
        })
    }

    /// `operand`, where a number must be one word.
    pub fn narrow_operand(&self) -> Result<Operand> {
        let fits = match self.kind()? {
            ArgumentKind::ArgI64 => {
                (i32::MIN.into()..=u32::MAX.into()).contains(&(self.bits as i64))
            }
            ArgumentKind::ArgU64 => self.bits <= u32::MAX.into(),
            ArgumentKind::ArgF64 => false,
            _ => return self.operand(),
        };
        match fits {
            true => Ok(Operand::Literal(self.bits as u32)),
            false => {
                Err(Error::new(ErrorKind::Type, "the number needs more than the operand's 32 bits"))
            }
        }
    }

    /// `operand`, where a number must be two words.
    pub fn wide_operand(&self) -> Result<Operand> {
        match (self.kind()?, self.operand()?) {
            (ArgumentKind::ArgF32, _) => {
                Err(Error::new(ErrorKind::Type, "the operand has 64 bits, so it takes a double"))
            }
            (ArgumentKind::ArgI32, _) => Ok(i64::from(self.bits as i32).into()),
            (_, Operand::Literal(word)) => Ok(Operand::Literal64(word.into())),
            (_, other) => Ok(other),
        }
    }
}

impl Array<Argument> {
    /// Runs `work` with them. The usual few need no allocation.
    #[inline(always)]
    pub fn with_args<T>(&self, work: impl FnOnce(&[Arg]) -> Result<T>) -> Result<T> {
        let (all, mut few) = (self.get()?, [Arg::from(false); 6]);
        for (at, own) in all.iter().enumerate() {
            match few.get_mut(at) {
                Some(arg) if own.kind == ArgumentKind::ArgInst as u32 => {
                    *arg = own.inst.inst()?.into()
                }
                Some(arg) if own.kind != ArgumentKind::ArgText as u32 => *arg = own.arg()?,
                _ => return work(&self.args()?),
            }
        }
        work(&few[..all.len()])
    }

    pub fn args(&self) -> Result<Vec<Arg>> {
        let mut args = Vec::new();
        for own in self.get()? {
            match own.kind == ArgumentKind::ArgText as u32 {
                true => args.extend(Arg::flatten(own.text().get()?)),
                false => args.push(own.arg()?),
            }
        }
        Ok(args)
    }

    pub fn operands(&self) -> Result<Vec<Operand>> {
        self.map(Argument::operand)
    }
}

#[inline]
pub fn opcode(number: u32) -> Result<Op> {
    u16::try_from(number).map(Op).map_err(|_| bad_argument(format!("{number} is not an opcode")))
}
