//! Typing: one set of rules that checks operands, infers a result type, and checks a given one.
//!
//! A rule looks at a [`Site`] and concludes with an [`Outcome`]. It changes nothing, so the
//! verifier runs it on a view; the builder runs it on an instruction that does not exist yet, and
//! then declares the outcome's type.

use crate::error::{ErrorKind, Result};
use crate::grammar::SetFamily;
use crate::ir::{Inst, Module, Operand, Type, TypingRule, View};
use crate::spv::{GlslOp, Op, OpenClOp};
use site::{Checked, Ruling, wrong};

mod arithmetic;
mod composites;
mod declarations;
mod describe;
mod flow;
mod glsl;
mod groups;
mod images;
mod memory;
mod opencl;
mod outcome;
mod signatures;
mod site;
mod stages;
mod want;

pub(crate) use outcome::Outcome;

pub(crate) use site::{Fault, HOLE, Site, Wish, Wishes};

pub(crate) use want::{ANY, Natural, Numeric};

pub(crate) const UNDETERMINED: &str = "the operands do not determine the result type";

impl Site<'_> {
    /// Checks the operands and any given result type.
    #[inline(always)]
    pub(crate) fn run(&mut self) -> Ruling {
        let outcome = self.rule()?;
        self.conclude(&outcome).map(|()| outcome)
    }

    #[inline(always)]
    fn conclude(&self, outcome: &Outcome) -> Checked {
        match self.given {
            Some(given) if !given.op().is_type() && !given.is_opaque() => {
                wrong(format_args!("the result type is an {}, not a type", given.op()))
            }
            Some(given) if !outcome.admits(given) => {
                self.wrong_result(outcome.describe(self.module))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn rule(&mut self) -> Ruling {
        if !self.module.typing_rules.is_empty()
            && let Some(ruling) = self.users_rule()
        {
            return ruling;
        }
        match self.op {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => self.extended(),
            Op::SpecConstantOp => self.specialised(),
            _ => self.core(),
        }
    }

    #[inline]
    fn core(&mut self) -> Ruling {
        type Family = fn(&mut Site) -> Option<Ruling>;
        const FAMILIES: [Family; 9] = [
            memory::rule,
            arithmetic::rule,
            composites::rule,
            flow::rule,
            declarations::rule,
            images::rule,
            stages::rule,
            groups::rule,
            signatures::rule,
        ];
        // Only a guess, which spares most instructions the families before their own.
        let first = match self.op {
            op if op.is_plain_arithmetic() => 1,
            op if op.is_composite_operation() => 2,
            op if op.shapes_flow() => 3,
            op if op.is_type() || op == Op::Constant => 4,
            _ => 0,
        };
        match FAMILIES[first](self) {
            Some(ruling) => ruling,
            None => {
                FAMILIES[1..].iter().find_map(|family| family(self)).unwrap_or(Ok(Outcome::Settled))
            }
        }
    }

    fn extended(&mut self) -> Ruling {
        let set = self.arg_of(0, Op::ExtInstImport, "an imported set")?;
        let (number, Some(import)) = (self.literal(1)?, set.import()) else {
            return Ok(Outcome::Settled);
        };
        let info = import.grammar.and_then(|set| set.instruction(number));
        self.skip(2, info.map_or(&[], |info| info.operands));
        match import.family {
            SetFamily::Glsl if info.is_some() => glsl::rule(self, GlslOp(number)),
            SetFamily::OpenCl if info.is_some() => opencl::rule(self, OpenClOp(number)),
            SetFamily::Glsl | SetFamily::OpenCl => {
                wrong(format_args!("its set has no instruction {number}"))
            }
            family if family.is_debug_info() => Ok(Outcome::Void),
            SetFamily::NonSemantic if self.given.is_none() || info.is_some() => Ok(Outcome::Void),
            _ => Ok(Outcome::Settled),
        }
    }

    fn specialised(&mut self) -> Ruling {
        self.op = self.enumerant(0)?;
        if !self.op.is_specialisable() {
            return wrong(format_args!("{} cannot be a specialisation operation", self.op));
        }
        self.skip(1, self.op.info().map_or(&[], |info| info.inputs()));
        declarations::all_constant(self)?;
        if self.is_lenient && self.op.is_access_chain() {
            Ok(Outcome::Settled)
        } else {
            self.core()
        }
    }

    #[cold]
    fn users_rule(&mut self) -> Option<Ruling> {
        let module = self.module;
        let is_for = |rule: &&TypingRule| match &rule.set {
            None => u32::from(self.op.0) == rule.number,
            Some(name) => {
                self.op.is_ext_inst()
                    && self.arg(0).is_some_and(|set| set.string_is(0, name))
                    && self.literal(1).is_ok_and(|number| number == rule.number)
            }
        };
        let rule = module.typing_rules.iter().rev().find(is_for)?;
        let (words, tags) = self.raw();
        if tags.contains(&HOLE) {
            return Some(Err(Fault::Pending));
        }
        let operands = Operand::decode_all(module, words, tags);
        let ty = (rule.apply)(module, &operands[if rule.set.is_some() { 2 } else { 0 }..]);
        Some(match ty.and_then(|ty| ty.map(|ty| module.resolve(ty)).transpose()) {
            Ok(ty) => Ok(ty.map_or(Outcome::Settled, Outcome::Is)),
            Err(error) => wrong(error),
        })
    }
}

impl View<'_> {
    #[inline(always)]
    fn run_typing<T>(
        self,
        ty: Option<crate::ir::TypeView<'_>>,
        is_lenient: bool,
        keep: impl Fn(&Outcome) -> T,
    ) -> Result<T> {
        let mut site = Site::new(self.module, self.op(), self.raw_operands(), ty, self.node.parent);
        site.is_lenient = is_lenient;
        let ruling =
            if self.op() == Op::Function { flow::signature(&site, self) } else { site.rule() };
        match ruling {
            Ok(ref outcome) => site.conclude(outcome).map(|()| keep(outcome)),
            Err(fault) => Err(fault),
        }
        .or_else(|fault| self.judge(fault).map(|()| keep(&Outcome::Settled)))
    }

    #[cold]
    fn judge(self, fault: Fault) -> Result<()> {
        match fault {
            // What an unknown instruction defines has no type to check.
            _ if self.args().any(|arg| arg.is_opaque() && arg.ty().is_none()) => Ok(()),
            Fault::Wrong(cause) => self.refuse(ErrorKind::Type, cause),
            Fault::Pending => Ok(()),
        }
    }

    /// Checks the types of its operands and its result. An instruction without a rule passes.
    ///
    /// An `OpFunction` is checked together with its parameters.
    #[inline]
    pub fn check_types(self) -> Result<()> {
        self.run_typing(self.ty(), false, |_| ())
    }

    /// [`View::check_types`], without what `spirv-val` leaves out.
    pub(crate) fn has_tolerated_types(self) -> bool {
        self.run_typing(self.ty(), true, |_| ()).is_ok()
    }
}

pub(crate) fn infer_type(module: &mut Module, inst: Inst) -> Result<Option<Type>> {
    let view = module.try_view(inst)?;
    match view.run_typing(None, false, |outcome| *outcome) {
        _ if view.ty().is_none() => Ok(None),
        Ok(outcome) => outcome.declare(module),
        Err(error) => view.check_types().map(|()| None).map_err(|_| error),
    }
}
