//! ARM's tensors, and NVIDIA's tensor layouts and views.

use super::Verifier;
use super::cooperative::{CALLBACK, Matrix, signature};
use crate::ir::{Constant, TypeView, View};
use crate::spv::{
    Op, StorageClass, TensorAddressingOperands as Addressing, TensorClampMode, TensorOperands,
};

rules! {
    Core TYPE "tensor-type": "a tensor must be of scalars, with a positive constant rank and a constant shape of that many positive sides";
    Core CONSTANT "tensor-constant": "a constant tensor must have one constituent for each index of its first side, of the type that remains";
    Core ACCESS "tensor-access":
        "a tensor of known rank must be accessed by that many integer coordinates, as its own element type, with the operands of that access";
    Core LAYOUT_TYPE "tensor-layout-type":
        "a tensor layout or view must have one to five dimensions, and a clamp mode or a permutation of them";
    Core LAYOUT "tensor-layout": "a tensor layout or view must be given one of its own type, and a 32-bit integer for each value of each dimension";
}

fn rank(ty: TypeView<'_>) -> Option<u64> {
    ty.arg(1)?.constant_bits()
}

fn shape(ty: TypeView<'_>) -> Option<Vec<Option<u64>>> {
    let shape = ty.arg(2).filter(|own| own.op() == Op::ConstantComposite)?;
    Some(shape.args().map(View::constant_bits).collect())
}

fn is_constant(view: View<'_>) -> bool {
    view.op().is_constant() || view.op().is_spec_constant()
}

fn is_positive(view: View<'_>) -> bool {
    !matches!(view.constant(), Some(Constant::Uint(0) | Constant::Int(..=0)))
}

fn is_integers(ty: TypeView<'_>, count: Option<u64>) -> bool {
    let has_length =
        count.zip(ty.member_count()).is_none_or(|(count, own)| count == u64::from(own));
    ty.op() == Op::TypeArray && ty.member(0).is_some_and(TypeView::is_int) && has_length
}

fn is_word(value: View<'_>) -> bool {
    value.ty().is_some_and(|ty| ty.is_int() && ty.width() == Some(32))
}

impl<'m> Verifier<'m> {
    pub(super) fn check_tensor_type(&mut self, ty: TypeView<'m>) {
        if ty.op() == Op::TypeTensorARM {
            let is_scalar =
                ty.arg(0).map(TypeView).is_some_and(|own| own.is_bool() || own.width().is_some());
            let has_rank = ty.arg(1).is_none_or(|own| {
                is_constant(own) && own.ty().is_some_and(TypeView::is_int) && is_positive(own)
            });
            let has_shape = ty.arg(2).is_none_or(|own| {
                is_constant(own)
                    && own.ty().is_some_and(|sides| is_integers(sides, rank(ty)))
                    && own.args().all(is_positive)
            });
            return self.require(is_scalar && has_rank && has_shape, *ty, TYPE);
        }
        let dimensions = ty.arg(0).and_then(View::constant_bits);
        let has_dimensions =
            ty.arg(0).is_some_and(is_word) && dimensions.is_none_or(|own| (1..=5).contains(&own));
        let fits = if ty.op() == Op::TypeTensorLayoutNV {
            let is_mode = |bits: u64| TensorClampMode(bits as u32).info().is_some();
            ty.arg(1).is_some_and(|mode| is_word(mode) && mode.constant_bits().is_none_or(is_mode))
        } else {
            let mut order: Vec<Option<u64>> = ty.args().skip(2).map(View::constant_bits).collect();
            order.sort_unstable();
            let is_permutation =
                order.contains(&None) || order.iter().zip(0..).all(|(own, at)| *own == Some(at));
            ty.arg(1).and_then(View::ty).is_some_and(TypeView::is_bool)
                && ty.args().skip(2).all(is_word)
                && is_permutation
                && dimensions.is_none_or(|own| own == order.len() as u64)
        };
        self.require(has_dimensions && fits, *ty, LAYOUT_TYPE);
    }

    pub(super) fn check_tensor_constant(&mut self, view: View<'m>, ty: TypeView<'m>) {
        let Some(sides) = shape(ty) else { return };
        let Some((first, rest)) = sides.split_first() else { return };
        let is_part = |part: TypeView| match rest {
            [] => Some(*part) == ty.arg(0),
            _ => {
                part.op() == Op::TypeTensorARM
                    && part.arg(0) == ty.arg(0)
                    && shape(part).as_deref() == Some(rest)
            }
        };
        let has_count = view.op() == Op::ConstantCompositeReplicateEXT
            || first.is_none_or(|count| count == view.operand_count() as u64);
        self.require(
            has_count && view.args().all(|part| part.ty().is_some_and(is_part)),
            view,
            CONSTANT,
        );
    }

    pub(super) fn check_tensor_operation(&mut self, view: View<'m>) {
        let per_dimension = match view.op() {
            Op::TensorReadARM | Op::TensorWriteARM | Op::TensorQuerySizeARM => {
                return self.require(accesses_tensor(view) == Some(true), view, ACCESS);
            }
            Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV => {
                return self.check_addressing(view);
            }
            Op::TensorLayoutSetDimensionNV
            | Op::TensorLayoutSetStrideNV
            | Op::TensorLayoutSetBlockSizeNV
            | Op::TensorViewSetDimensionNV
            | Op::TensorViewSetStrideNV => Some(1),
            Op::TensorLayoutSliceNV => Some(2),
            Op::TensorLayoutSetClampValueNV | Op::TensorViewSetClipNV => None,
            _ => return,
        };
        let dimensions = view.ty().and_then(|ty| ty.arg(0)?.constant_bits());
        let count = view.operand_count() as u64 - 1;
        let has_count = dimensions
            .zip(per_dimension)
            .is_none_or(|(all, each)| all.saturating_mul(each) == count);
        let is_same = view.arg(0).and_then(View::ty) == view.ty();
        self.require(has_count && is_same && view.args().skip(1).all(is_word), view, LAYOUT);
    }

    fn check_addressing(&mut self, view: View<'m>) {
        self.check_shared_access(view, 3);
        let [object, layout] = [1, 2].map(|at| view.arg(at).and_then(View::ty));
        let layout = layout.filter(|ty| ty.op() == Op::TypeTensorLayoutNV);
        let matrix =
            object.filter(|own| view.ty().is_none_or(|result| result == *own)).and_then(Matrix::of);
        let (Some(matrix), Some(layout)) = (matrix, layout) else {
            return self.fault(view, LAYOUT);
        };
        let Some(at) = (0..view.operand_count()).rfind(|at| view.literal(*at).is_some()) else {
            return;
        };
        let mask = view.enumerant(at).unwrap_or(Addressing::None);
        let mut operands = (at + 1..).map_while(|at| view.arg(at));
        let mut take = |bit: Addressing| mask.contains(bit).then(|| operands.next()).flatten();
        let is_view = |own: View| own.ty().is_some_and(|ty| ty.op() == Op::TypeTensorViewNV);
        self.require(take(Addressing::TensorView).is_none_or(is_view), view, LAYOUT);
        let decodes =
            |function: View<'m>, gives: &dyn Fn(TypeView<'m>) -> bool| match signature(function)
                .as_deref()
            {
                Some([result, pointer, coordinates @ ..]) => {
                    let dimensions = layout.arg(0).and_then(View::constant_bits);
                    gives(*result)
                        && pointer.storage_class() == Some(StorageClass::PhysicalStorageBuffer)
                        && coordinates.len() == 2
                        && coordinates.iter().all(|own| is_integers(*own, dimensions))
                }
                _ => false,
            };
        let (scalar, vector) = (take(Addressing::DecodeFunc), take(Addressing::DecodeVectorFunc));
        let is_lanes = |ty: TypeView<'m>| {
            let lanes = ty.member_count().map(u64::from).or_else(|| ty.arg(1)?.constant_bits());
            ty.member(0) == Some(matrix.component)
                && lanes.is_none_or(|lanes| matches!(lanes, 2 | 4 | 8))
        };
        let fits = scalar
            .is_none_or(|own| view.ty().is_some() && decodes(own, &|ty| ty == matrix.component))
            && vector.is_none_or(|own| scalar.is_some() && decodes(own, &is_lanes));
        self.require(fits, view, CALLBACK);
    }
}

fn accesses_tensor(view: View<'_>) -> Option<bool> {
    use TensorOperands as T;
    let tensor =
        view.arg(0)?.ty().filter(|ty| ty.op() == Op::TypeTensorARM && ty.operand_count() > 1)?;
    let (element, place) = (tensor.arg(0)?.as_type()?, view.arg(1)?);
    if view.op() == Op::TensorQuerySizeARM {
        let is_within =
            place.constant_bits().zip(rank(tensor)).is_none_or(|(side, rank)| side < rank);
        return Some(
            view.ty()?.is_int() && is_constant(place) && place.ty()?.is_int() && is_within,
        );
    }
    let is_read = view.op() == Op::TensorReadARM;
    let data = view.ty().or_else(|| view.arg(2)?.ty())?;
    let is_element =
        data == element || (data.op() == Op::TypeArray && data.member(0) == Some(element));
    let at = if is_read { 2 } else { 3 };
    let mask = view.enumerant(at).unwrap_or(T::NoneARM);
    let barred = if is_read {
        T::MakeElementAvailableARM
    } else {
        T::MakeElementVisibleARM | T::OutOfBoundsValueARM
    };
    let is_scoped = mask & (T::MakeElementAvailableARM | T::MakeElementVisibleARM) != T::NoneARM;
    Some(
        is_element
            && is_integers(place.ty()?, rank(tensor))
            && mask & barred == T::NoneARM
            && (!is_scoped || mask.contains(T::NonPrivateElementARM))
            && (!mask.contains(T::OutOfBoundsValueARM) || view.arg(at + 1)?.ty() == Some(element)),
    )
}
