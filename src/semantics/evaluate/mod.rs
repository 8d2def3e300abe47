//! Constant evaluation.
//!
//! Integer results are exact. A float operation is evaluated only where every conforming device
//! may give the same result: never with a NaN or a denormal going in or coming out, and never in a
//! module that can ask for another rounding mode. Nor is anything whose result is undefined.

mod composite;
mod conversion;
mod float;
mod glsl;
mod integer;
mod linear;

use crate::error::Result;
use crate::handle::{Inst, Type};
use crate::ir::{Module, Operand, TypeKind, TypeView, View};
use crate::spv::{Capability, Op};
use smallvec::SmallVec;

pub(crate) use conversion::Conversion;

/// The bits of each component of a scalar or vector, or of a matrix column by column.
type Lanes = SmallVec<[u64; 4]>;

/// A numeric constant.
#[derive(Clone)]
struct Number {
    /// The width of a component; one for a boolean.
    width: u32,
    lanes: Lanes,
}

/// The scalar type of a scalar, vector or matrix type, and how many of them it holds.
fn shape(ty: TypeView<'_>) -> Option<(TypeView<'_>, usize)> {
    const MOST: u32 = 64;
    let (column, columns) = match ty.kind() {
        TypeKind::Matrix { column, count } => (column, count),
        _ => (ty, 1),
    };
    let count = column.lanes().checked_mul(columns).filter(|count| (1..=MOST).contains(count))?;
    Some((column.scalar(), count as usize))
}

fn scalar_width(scalar: TypeView<'_>) -> Option<u32> {
    match scalar.kind() {
        TypeKind::Bool => Some(1),
        TypeKind::Int { width: width @ (8 | 16 | 32 | 64), .. } => Some(width),
        TypeKind::Float { width: width @ (16 | 32 | 64), encoding: None } => Some(width),
        _ => None,
    }
}

impl Number {
    fn of(view: View<'_>) -> Option<Number> {
        let (scalar, count) = shape(view.ty().filter(|_| view.op().is_constant())?)?;
        let mut lanes = Lanes::new();
        let mut add = |part: View| {
            match part.op() {
                Op::ConstantNull => lanes.resize(lanes.len() + shape(part.ty()?)?.1, 0),
                Op::ConstantComposite => {
                    part.args()
                        .try_for_each(|lane| lane.constant_bits().map(|bits| lanes.push(bits)))?;
                }
                _ => lanes.push(part.constant_bits()?),
            }
            Some(())
        };
        match view.op() {
            Op::ConstantComposite => view.args().try_for_each(&mut add)?,
            _ => add(view)?,
        }
        Some(Number { width: scalar_width(scalar)?, lanes })
            .filter(|number| number.lanes.len() == count)
    }

    /// Component `i`; a scalar has the same in every place.
    fn lane(&self, i: usize) -> Option<u64> {
        self.lanes.get(if self.lanes.len() == 1 { 0 } else { i }).copied()
    }
}

/// Applies `each` to the components of the arguments, one place at a time.
fn lanewise(args: &[Number], count: usize, each: impl Fn(&[u64]) -> Option<u64>) -> Option<Lanes> {
    (0..count)
        .map(|i| each(&args.iter().map(|arg| arg.lane(i)).collect::<Option<Lanes>>()?))
        .collect()
}

/// Regroups the bits of all components into components of another width, lowest first.
fn regroup(number: &Number, width: u32) -> Lanes {
    let bytes = number
        .lanes
        .iter()
        .flat_map(|lane| lane.to_le_bytes().into_iter().take(number.width as usize / 8));
    let bytes: SmallVec<[u8; 32]> = bytes.collect();
    let join = |part: &[u8]| part.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
    bytes.chunks((width as usize / 8).max(1)).map(join).collect()
}

impl View<'_> {
    /// The bits of a scalar constant, or of a vector constant whose components are all the same.
    #[inline]
    pub fn splat_bits(self) -> Option<u64> {
        match self.op() {
            Op::ConstantComposite | Op::ConstantNull if self.ty()?.op() == Op::TypeVector => {
                let lanes = Number::of(self)?.lanes;
                lanes.iter().all(|lane| *lane == lanes[0]).then_some(lanes[0])
            }
            _ => self.constant_bits(),
        }
    }

    /// Whether it is an integer constant, or a vector of equal ones, with the bits of `value`.
    pub fn equals_int(self, value: i64) -> bool {
        self.splat_bits().is_some_and(|bits| match self.ty().map(|ty| ty.scalar().kind()) {
            Some(TypeKind::Int { width, .. }) => {
                bits == value as u64 || crate::ir::sign_extend(bits, width) == value
            }
            _ => false,
        })
    }

    /// Whether it is a float constant, or a vector of equal ones, that is exactly `value`.
    /// The two zeros differ.
    pub fn equals_float(self, value: f64) -> bool {
        self.splat_bits().is_some_and(|bits| match self.ty().map(|ty| ty.scalar().kind()) {
            Some(TypeKind::Float { width, encoding: None }) => float::decode_any(bits, width)
                .is_some_and(|found| found.to_bits() == value.to_bits()),
            _ => false,
        })
    }
}

impl TypeView<'_> {
    /// Whether the module may compute with values of this scalar, vector or matrix type.
    ///
    /// False for 8- and 16-bit types that it may only load, store and convert.
    #[inline]
    pub fn allows_arithmetic(self) -> bool {
        let scalar =
            self.member(0).filter(|_| self.op() == Op::TypeMatrix).unwrap_or(self).scalar();
        match scalar.kind() {
            TypeKind::Int { width: 8, .. } => self.module.has_capability(Capability::Int8),
            TypeKind::Int { width: 16, .. } => self.module.has_capability(Capability::Int16),
            TypeKind::Float { width: 16, encoding: None } => {
                self.module.has_capability(Capability::Float16)
            }
            TypeKind::Float { encoding, .. } => encoding.is_none(),
            _ => true,
        }
    }
}

impl Module {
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
        self.evaluate_with(op, ty, operands, Conversion::default())
    }

    /// [`Module::evaluate`] for an instruction of the module, or for the operation of an
    /// `OpSpecConstantOp`. A conversion follows its `SaturatedConversion` and `FPRoundingMode`.
    pub fn evaluate_inst(&mut self, inst: impl Into<Inst>) -> Result<Option<Inst>> {
        let view = self.try_view(inst.into())?;
        let (op, skipped) = match view.op() {
            Op::SpecConstantOp => (view.enumerant(0), 1),
            op => (Some(op), 0),
        };
        let Some((op, ty)) = op.zip(view.ty()) else { return Ok(None) };
        let operands: Vec<Operand> = view.operands().skip(skipped).collect();
        self.evaluate_with(op, ty.handle(), &operands, Conversion::of(view))
    }

    pub(crate) fn evaluate_with(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Operand],
        conversion: Conversion,
    ) -> Result<Option<Inst>> {
        if !conversion::is_conversion(op) && conversion != Conversion::default() {
            return Ok(None);
        }
        for id in operands.iter().filter_map(Operand::id) {
            let op = self.try_view(id)?.op();
            if !op.is_constant() && op != Op::ExtInstImport {
                return Ok(None);
            }
        }
        if !self.try_view(ty)?.allows_arithmetic() {
            return Ok(None);
        }
        if let Some(found) = self.evaluate_composite(op, ty, operands)? {
            return Ok(Some(found));
        }
        let lanes = self.evaluate_numbers(op, self.view(ty), operands, conversion);
        lanes.map(|lanes| self.constant_from_lanes(ty, &lanes)).transpose()
    }

    fn evaluate_numbers(
        &self,
        op: Op,
        ty: TypeView<'_>,
        operands: &[Operand],
        conversion: Conversion,
    ) -> Option<Lanes> {
        let (scalar, count) = shape(ty)?;
        let width = scalar_width(scalar)?;
        let (glsl_op, rest) = match (op, operands) {
            (Op::ExtInst, [Operand::Id(set), Operand::Literal(number), rest @ ..]) => {
                let is_glsl = self.view(*set).import()?.family == crate::grammar::SetFamily::Glsl;
                (Some(is_glsl.then_some(crate::spv::GlslOp(*number))?), rest)
            }
            _ => (None, operands),
        };
        let views: SmallVec<[View; 4]> =
            rest.iter().map(|operand| self.get(operand.id()?)).collect::<Option<_>>()?;
        let args: SmallVec<[Number; 3]> =
            views.iter().map(|view| Number::of(*view)).collect::<Option<_>>()?;
        let first = args.first()?;
        let rounds_otherwise = |capability: Capability| {
            matches!(
                capability,
                Capability::RoundingModeRTZ
                    | Capability::RoundToInfinityINTEL
                    | Capability::FloatingPointModeINTEL
                    | Capability::FunctionFloatControlINTEL
            )
        };
        let rounds =
            scalar.op() == Op::TypeFloat && !matches!(op, Op::Bitcast | Op::Select | Op::FNegate);
        if rounds && self.capabilities().any(rounds_otherwise) {
            return None;
        }
        let lanes = match (glsl_op, op) {
            (Some(op), _) => glsl::evaluate(op, &args, width, count)?,
            (_, Op::Bitcast) => regroup(first, width),
            (_, Op::Any) => Lanes::from_slice(&[first.lanes.contains(&1).into()]),
            (_, Op::All) => Lanes::from_slice(&[(!first.lanes.contains(&0)).into()]),
            _ if conversion::is_conversion(op) => {
                lanewise(&args, count, |bits| conversion.evaluate(op, bits[0], first.width, width))?
            }
            _ if linear::is_product(op) => {
                linear::evaluate(op, &args, ty.member(0).map_or(1, |c| c.lanes()), count)?
            }
            _ => lanewise(&args, count, |bits| {
                integer::evaluate(op, bits, first.width)
                    .or_else(|| float::evaluate(op, bits, first.width, width))
            })?,
        };
        (lanes.len() == count).then_some(lanes)
    }

    fn constant_from_lanes(&mut self, ty: Type, lanes: &[u64]) -> Result<Inst> {
        let view = self.view(ty);
        let Some((part, count)) = view.member(0).map(TypeView::handle).zip(view.member_count())
        else {
            return self.constant_from_bits(ty, lanes[0]);
        };
        let (mut parts, mut last) = (SmallVec::<[Inst; 4]>::new(), None);
        for lanes in lanes.chunks(lanes.len() / count as usize) {
            // Finding a constant is most of the cost, and neighbours are often equal.
            let constant = match last {
                Some((same, constant)) if same == lanes => constant,
                _ => self.constant_from_lanes(part, lanes)?,
            };
            last = Some((lanes, constant));
            parts.push(constant);
        }
        self.constant_composite(ty, &parts)
    }

    /// The scalar with these bits, or the vector or matrix with them in every component.
    ///
    /// Refuses more than 64 components, and components of more than 64 bits.
    pub fn constant_splat_from_bits(&mut self, ty: Type, bits: u64) -> Result<Inst> {
        let is_scalar = |ty: TypeView| ty.is_bool() || ty.width().is_some();
        match shape(self.try_view(ty)?).filter(|(scalar, _)| is_scalar(*scalar)) {
            Some((_, count)) => self.constant_from_lanes(ty, &Lanes::from_elem(bits, count)),
            None => self.constant_from_bits(ty, bits),
        }
    }
}
