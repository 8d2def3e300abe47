//! Constants that a module need not declare.

use super::number::{Lanes, Number, scalar_width, shape};
use crate::error::Result;
use crate::ir::{Inst, Module, Type, TypeView, View};
use crate::spv::Op;
use smallvec::SmallVec;
use std::sync::Arc;

/// How many members a value may have inside its members, other than those that are declared.
const MOST_NESTED: usize = 1024;

/// A constant of one of a module's types. Working one out changes nothing in the module.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    ty: Type,
    form: Form,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Declared(Inst),
    Null,
    Lanes(Lanes),
    /// With the number of members at all levels.
    Members(Arc<[Value]>, usize),
}

impl Value {
    /// The value of a constant that specialisation cannot change.
    #[inline]
    pub fn of(constant: View<'_>) -> Option<Value> {
        Value::declared(constant).filter(|_| constant.op().is_constant())
    }

    /// Any instruction with a result type, since a composite may list an undefined value.
    #[inline]
    pub(crate) fn declared(view: View<'_>) -> Option<Value> {
        Some(Value { ty: view.ty()?.handle(), form: Form::Declared(view.inst()) })
    }

    /// A scalar, vector or matrix with these components, cut to their width.
    pub(crate) fn from_lanes(ty: TypeView<'_>, mut lanes: Lanes) -> Option<Value> {
        let (scalar, count) = shape(ty)?;
        let mask = u64::MAX >> (64 - scalar_width(scalar)?);
        lanes.iter_mut().for_each(|lane| *lane &= mask);
        (lanes.len() == count).then(|| Value { ty: ty.handle(), form: Form::Lanes(lanes) })
    }

    pub(crate) fn from_members(ty: Type, members: Vec<Value>) -> Option<Value> {
        let size = |own: &Value| if let Form::Members(_, size) = own.form { size } else { 0 };
        let (nested, count) = (members.iter().map(size).sum::<usize>(), members.len());
        (nested <= MOST_NESTED)
            .then(|| Value { ty, form: Form::Members(members.into(), nested + count) })
    }

    /// Its type.
    #[inline]
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The bits of a scalar, zero-extended.
    pub fn bits(&self, module: &Module) -> Option<u64> {
        match self.form {
            Form::Declared(inst) => module.get(inst)?.constant_bits(),
            _ if module.get(self.ty)?.member(0).is_some() => None,
            _ => self.number(module)?.lane(0),
        }
    }

    /// Whether the two are certainly the same value.
    pub fn equals(&self, other: &Value, module: &Module) -> bool {
        let lanes = |value: &Value| Some(value.number(module)?.lanes);
        let is_null = |inst: Inst| module.get(inst).is_some_and(|own| own.op() == Op::ConstantNull);
        match (self, other) {
            _ if self.ty != other.ty => false,
            // Only listed members are followed, so `MOST_NESTED` bounds the work.
            (Value { form: Form::Members(members, _), .. }, whole)
            | (whole, Value { form: Form::Members(members, _), .. }) => {
                members.iter().zip(0..).all(|(own, index)| {
                    whole.member(module, index).is_some_and(|other| own.equals(&other, module))
                })
            }
            (Value { form: Form::Null, .. }, Value { form: Form::Declared(inst), .. })
            | (Value { form: Form::Declared(inst), .. }, Value { form: Form::Null, .. })
                if is_null(*inst) =>
            {
                true
            }
            _ => self == other || lanes(self).is_some_and(|own| Some(own) == lanes(other)),
        }
    }

    pub(super) fn number(&self, module: &Module) -> Option<Number> {
        if let Form::Declared(inst) = self.form {
            return Number::of(module.get(inst)?);
        }
        let (scalar, count) = shape(module.get(self.ty)?)?;
        let lanes = match &self.form {
            Form::Lanes(lanes) => lanes.clone(),
            Form::Members(members, _) => {
                members.iter().try_fold(Lanes::new(), |mut all, own| {
                    all.extend(own.number(module)?.lanes);
                    Some(all)
                })?
            }
            _ => Lanes::from_elem(0, count),
        };
        Some(Number { width: scalar_width(scalar)?, lanes }).filter(|own| own.lanes.len() == count)
    }

    /// One member of a composite.
    pub fn member(&self, module: &Module, index: u32) -> Option<Value> {
        let whole = module.get(self.ty)?;
        let count = whole.member_count().filter(|count| index < *count)?;
        let (ty, at) = (whole.member(index)?.handle(), index as usize);
        let form = match &self.form {
            Form::Declared(inst) => {
                let view = module.get(*inst)?;
                match view.op() {
                    Op::ConstantComposite | Op::SpecConstantComposite => {
                        return Value::declared(view.arg(at)?);
                    }
                    Op::ConstantCompositeReplicateEXT => return Value::declared(view.arg(0)?),
                    Op::ConstantNull => Form::Null,
                    _ => return None,
                }
            }
            Form::Null => Form::Null,
            Form::Lanes(lanes) => {
                Form::Lanes(lanes.chunks(lanes.len() / count as usize).nth(at)?.into())
            }
            Form::Members(members, _) => return members.get(at).cloned(),
        };
        Some(Value { ty, form })
    }

    /// Finds or adds the constant.
    pub fn declare(&self, module: &mut Module) -> Result<Inst> {
        let ty = module.try_view(self.ty)?;
        match &self.form {
            Form::Declared(inst) => Ok(*inst),
            Form::Null if ty.is_bool() || ty.width().is_some_and(|width| width <= 64) => {
                module.constant_from_bits(self.ty, 0)
            }
            Form::Null => module.constant_null(self.ty),
            Form::Lanes(lanes) => declare_lanes(module, self.ty, lanes),
            Form::Members(members, _) => {
                let members = members.iter().map(|own| own.declare(module));
                let members = members.collect::<Result<SmallVec<[Inst; 4]>>>()?;
                module.constant_composite(self.ty, &members)
            }
        }
    }
}

fn declare_lanes(module: &mut Module, ty: Type, lanes: &[u64]) -> Result<Inst> {
    let view = module.view(ty);
    let Some((part, count)) = view.member(0).map(TypeView::handle).zip(view.member_count()) else {
        return module.constant_from_bits(ty, lanes[0]);
    };
    let (mut parts, mut last) = (SmallVec::<[Inst; 4]>::new(), None);
    for lanes in lanes.chunks(lanes.len() / count as usize) {
        // Finding a constant is most of the cost, and neighbours are often equal.
        let constant = match last {
            Some((same, constant)) if same == lanes => constant,
            _ => declare_lanes(module, part, lanes)?,
        };
        last = Some((lanes, constant));
        parts.push(constant);
    }
    module.constant_composite(ty, &parts)
}

pub(crate) fn constant_splat_from_bits(module: &mut Module, ty: Type, bits: u64) -> Result<Inst> {
    let is_scalar = |ty: TypeView| ty.is_bool() || ty.width().is_some();
    match shape(module.try_view(ty)?).filter(|(scalar, _)| is_scalar(*scalar)) {
        Some((_, count)) => declare_lanes(module, ty, &Lanes::from_elem(bits, count)),
        None => module.constant_from_bits(ty, bits),
    }
}
