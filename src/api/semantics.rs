//! Typing and evaluation.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Inst, Module, Operand, Type, TypingRule};
use crate::semantics;
use crate::semantics::Value;
use crate::spv::Op;
use std::sync::Arc;

impl Module {
    /// The result type that the operands of `inst` call for, found or added; `None` if they
    /// determine none. After its operands have changed, this may differ from the type that it has.
    pub fn infer_type(&mut self, inst: impl Into<Inst>) -> Result<Option<Type>> {
        semantics::infer_type(self, inst.into())
    }

    /// Gives an opcode a typing rule, in place of any that it has, until the module is cleared.
    ///
    /// The rule sees the operands. It fails if they are wrong, and otherwise gives the result type
    /// if they determine it. The builder and the verifier both follow it.
    ///
    /// ```
    /// # use spvgen::{Module, Op};
    /// # let mut module = Module::default();
    /// module.add_typing_rule(Op::SubgroupShuffleINTEL, |module, operands| {
    ///     let data = operands[0].id().and_then(|data| module.view(data).ty());
    ///     Ok(data.map(|ty| ty.handle()))
    /// });
    /// ```
    pub fn add_typing_rule(
        &mut self,
        op: Op,
        rule: impl Fn(&Module, &[Operand]) -> Result<Option<Type>> + Send + Sync + 'static,
    ) {
        let rule = TypingRule { set: None, number: op.0.into(), apply: Arc::new(rule) };
        self.typing_rules.push(rule);
        self.touch_globals();
    }

    /// [`Module::add_typing_rule`] for an extended instruction. The rule sees its arguments.
    pub fn add_ext_typing_rule(
        &mut self,
        set: &str,
        number: u32,
        rule: impl Fn(&Module, &[Operand]) -> Result<Option<Type>> + Send + Sync + 'static,
    ) {
        let rule = TypingRule { set: Some(set.into()), number, apply: Arc::new(rule) };
        self.typing_rules.push(rule);
        self.touch_globals();
    }

    /// The constant that an instruction with these operands gives, found or added.
    ///
    /// `None` unless the operands are constants and the result is certain. That leaves out
    /// undefined results, arithmetic on NaNs and denormals, and other rounding modes.
    ///
    /// ```
    /// use spvgen::{Module, Op, operands};
    ///
    /// let mut module = Module::default();
    /// let int = module.int_type(32, true)?;
    /// let [zero, six] = [module.constant_from_bits(int, 0)?, module.constant_from_bits(int, 6)?];
    /// let square = module.evaluate(Op::IMul, int, operands![six, six])?.unwrap();
    /// assert!(module.view(square).equals_int(36));
    /// assert_eq!(module.evaluate(Op::SDiv, int, operands![six, zero])?, None);
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn evaluate(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Result<Option<Inst>> {
        semantics::evaluate(self, op, ty, operands)?.map(|value| value.declare(self)).transpose()
    }

    /// [`Value::computed_by`] with the instruction's own operands, found or added.
    pub fn evaluate_inst(&mut self, inst: impl Into<Inst>) -> Result<Option<Inst>> {
        let value = Value::computed_by(self.try_view(inst.into())?, Value::of);
        value.map(|value| value.declare(self)).transpose()
    }

    /// The scalar with these bits, or the vector or matrix with them in every component.
    ///
    /// Refuses more than 64 components, and components of more than 64 bits.
    pub fn constant_splat_from_bits(&mut self, ty: Type, bits: u64) -> Result<Inst> {
        semantics::constant_splat_from_bits(self, ty, bits)
    }

    /// One member of a composite constant. That of a null composite is found or added.
    ///
    /// `None` if the instruction is not a composite constant, or has no such member.
    pub fn constant_member(
        &mut self,
        constant: impl Into<Inst>,
        index: u32,
    ) -> Result<Option<Inst>> {
        let whole = Value::declared(self.try_view(constant.into())?);
        whole.and_then(|whole| whole.member(self, index)).map(|own| own.declare(self)).transpose()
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
}
