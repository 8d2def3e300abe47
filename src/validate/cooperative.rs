//! Cooperative matrices and vectors.

use super::Verifier;
use super::access::Direction;
use crate::ir::{TypeView, View};
use crate::spv::{
    Capability, ComponentType, CooperativeMatrixLayout as Layout,
    CooperativeMatrixReduce as Reduce, CooperativeMatrixUse as Use, Decoration, ExecutionMode, Op,
    Scope, Section, StorageClass as Class,
};

rules! {
    Core TYPE "cooperative-matrix-type": "a cooperative matrix must be of numbers, and for a workgroup come after the constants of LocalSizeId";
    Core SCOPE (Scope-12243): "the scope of a cooperative matrix must be Workgroup or Subgroup";
    Core OPERATION "cooperative-operation": "the instruction must be one that takes cooperative matrices of this kind";
    Core SHAPE "cooperative-shape": "cooperative matrices and vectors must agree in scope, size, use and components as the instruction says";
    Core POINTER (Pointer-08973):
        "a cooperative matrix must be accessed through a pointer to numbers, and a vector through one to an array of them, in Workgroup or a storage buffer";
    Core STRIDE "cooperative-stride": "the layout of a cooperative matrix must come with a stride that it takes";
    Core CALLBACK "cooperative-function": "a function for the elements of a matrix must take and give the types of those elements";
    Core ARRAY "cooperative-array": "an array that stands for a row or column of a matrix, or for another array, must have a fitting element and length";
}

/// A cooperative matrix type. What awaits specialisation is `None`, and agrees with anything.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'m> {
    op: Op,
    pub(super) component: TypeView<'m>,
    scope: Option<u64>,
    rows: Option<u64>,
    columns: Option<u64>,
    role: Option<Use>,
}

impl<'m> Matrix<'m> {
    pub(super) fn of(ty: TypeView<'m>) -> Option<Matrix<'m>> {
        let op = Some(ty.op()).filter(|op| {
            matches!(*op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
        })?;
        let [scope, rows, columns, role] = [1, 2, 3, 4].map(|at| ty.arg(at)?.constant_bits());
        Some(Matrix {
            op,
            component: ty.member(0)?,
            scope,
            rows,
            columns,
            role: role.map(|own| Use(own as u32)),
        })
    }

    fn of_value(value: View<'m>) -> Option<Matrix<'m>> {
        Matrix::of(value.ty()?)
    }

    fn transposed(self) -> Matrix<'m> {
        Matrix { rows: self.columns, columns: self.rows, ..self }
    }

    fn has_size_of(self, other: Matrix<'_>) -> bool {
        self.op == other.op
            && agree(self.scope, other.scope)
            && agree(self.rows, other.rows)
            && agree(self.columns, other.columns)
    }

    fn is(self, role: Use) -> bool {
        agree(self.role, Some(role))
    }
}

fn agree<T: PartialEq>(first: Option<T>, second: Option<T>) -> bool {
    first.zip(second).is_none_or(|(first, second)| first == second)
}

fn vector_length(ty: TypeView<'_>) -> Option<u64> {
    ty.arg(1).and_then(View::constant_bits).or(ty.literal(1).map(u64::from))
}

fn is_word(ty: TypeView<'_>) -> bool {
    ty.is_int() && ty.width() == Some(32)
}

/// The result and the parameters of a function.
pub(super) fn signature(function: View<'_>) -> Option<Vec<TypeView<'_>>> {
    Some(function.as_function()?.function_type()?.args().map(TypeView).collect())
}

impl<'m> Verifier<'m> {
    pub(super) fn check_matrix_type(&mut self, ty: TypeView<'m>) {
        let Some(matrix) = Matrix::of(ty) else { return };
        self.require(matrix.component.width().is_some(), *ty, TYPE);
        let is_group =
            |scope: u64| matches!(Scope(scope as u32), Scope::Workgroup | Scope::Subgroup);
        if matrix.op == Op::TypeCooperativeMatrixKHR
            && matrix.scope == Some(Scope::Workgroup.0.into())
        {
            let sizes = self
                .module
                .section(Section::ExecutionModes)
                .filter(|own| own.enumerant(1) == Some(ExecutionMode::LocalSizeId));
            let are_known =
                sizes.flat_map(|own| own.args().skip(1)).all(|side| self.is_passed(side));
            self.require(are_known, *ty, TYPE);
        }
        self.require(
            matrix.op == Op::TypeCooperativeMatrixNV || matrix.scope.is_none_or(is_group),
            *ty,
            SCOPE,
        );
    }

    /// Checks an ordinary instruction that may be given matrices.
    pub(super) fn check_matrix_operation(&mut self, view: View<'m>) {
        let op = view.op();
        let (result, source) = (Matrix::of_value(view), view.arg(0).and_then(Matrix::of_value));
        let Some(matrix) = result.or(source) else { return };
        match op {
            Op::FAdd
            | Op::FSub
            | Op::FDiv
            | Op::FNegate
            | Op::IAdd
            | Op::ISub
            | Op::SDiv
            | Op::UDiv
            | Op::SNegate
            | Op::MatrixTimesScalar => {}
            Op::FMul | Op::IMul => {
                self.require(matrix.op == Op::TypeCooperativeMatrixKHR, view, OPERATION)
            }
            _ if op.is_plain_arithmetic() || op.is_binary_integer() || op.is_float_test() => {
                return self.fault(view, OPERATION);
            }
            _ if op.is_numeric_conversion() || op == Op::Bitcast => {
                return self.require(
                    result.zip(source).is_some_and(|(to, from)| self.converts(view, to, from)),
                    view,
                    SHAPE,
                );
            }
            _ => return,
        }
        let mut operands = view.args().filter_map(Matrix::of_value);
        let is_alike = operands.all(|own| own.has_size_of(matrix) && agree(own.role, matrix.role));
        self.require(is_alike, view, SHAPE);
    }

    fn converts(&self, view: View<'m>, to: Matrix<'m>, from: Matrix<'m>) -> bool {
        let leaves_accumulator =
            from.is(Use::MatrixAccumulatorKHR) && to.role != Some(Use::MatrixAccumulatorKHR);
        if self.stated(view).has(Decoration::CooperativeMatrixTransposeEXT) {
            return leaves_accumulator && to.has_size_of(from.transposed());
        }
        let is_between = [to, from].iter().any(|own| own.is(Use::MatrixAccumulatorKHR));
        let may_change = view.op() != Op::Bitcast
            && ((self.has(Capability::CooperativeMatrixConversionsEXT) && is_between)
                || (self.has(Capability::CooperativeMatrixConversionsNV) && leaves_accumulator));
        to.has_size_of(from) && (agree(to.role, from.role) || may_change)
    }

    pub(super) fn check_cooperative(&mut self, view: View<'m>) {
        let matrix = |at: usize| view.arg(at).and_then(Matrix::of_value);
        let result = Matrix::of_value(view);
        match view.op() {
            Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => {
                let fits = matches!((matrix(0), matrix(1), matrix(2), result), (Some(a), Some(b), Some(c), Some(d)) if multiplies(view, a, b, c, d));
                self.require(fits, view, SHAPE);
            }
            Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => {
                let kind = view.arg(0).map(View::op);
                let is_old = view.op() == Op::CooperativeMatrixLengthNV;
                let wanted =
                    if is_old { Op::TypeCooperativeMatrixNV } else { Op::TypeCooperativeMatrixKHR };
                self.require(kind == Some(wanted), view, OPERATION);
            }
            Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => {
                let fits = result.zip(matrix(0)).is_some_and(|(to, from)| {
                    let shape = |own: Matrix| (own.component.width(), own.component.is_int());
                    shape(to) == shape(from)
                        && match view.op() {
                            Op::CooperativeMatrixTransposeNV => {
                                to.has_size_of(from.transposed()) && to.is(Use::MatrixBKHR)
                            }
                            _ => {
                                self.converts(view, to, from)
                                    && view.ty().and_then(|own| own.arg(4))
                                        != view.arg(0).and_then(|own| own.ty()?.arg(4))
                            }
                        }
                });
                self.require(fits, view, SHAPE);
            }
            Op::CooperativeMatrixReduceEXT => self.check_reduction(view, result.zip(matrix(0))),
            Op::CooperativeMatrixPerElementOpEXT => self.check_per_element(view),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
                self.check_matrix_access(view)
            }
            Op::CooperativeMatrixLoadNV | Op::CooperativeVectorStoreNV => {
                self.check_shared_access(view, 3)
            }
            Op::CooperativeMatrixStoreNV => self.check_shared_access(view, 4),
            Op::CooperativeVectorLoadNV => self.check_shared_access(view, 2),
            Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => {
                self.require(multiplies_vector(view), view, SHAPE);
            }
            Op::CooperativeVectorOuterProductAccumulateNV => {
                let [a, b] = [2, 3].map(|at| view.arg(at)?.ty()?.member(0));
                self.require(a == b, view, SHAPE);
            }
            Op::BitCastArrayQCOM
            | Op::ExtractSubArrayQCOM
            | Op::CompositeConstructCoopMatQCOM
            | Op::CompositeExtractCoopMatQCOM => {
                let fits = view
                    .ty()
                    .zip(view.arg(0).and_then(View::ty))
                    .and_then(|(to, from)| arrays_fit(view.op(), to, from));
                self.require(fits == Some(true), view, ARRAY);
            }
            _ => {}
        }
    }

    fn check_reduction(&mut self, view: View<'m>, matrices: Option<(Matrix<'m>, Matrix<'m>)>) {
        let Some((to, from)) = matrices else { return self.fault(view, SHAPE) };
        let twice = |side: Option<u64>| side.map(|side| side.saturating_mul(2));
        let has_size = match view.enumerant(1).unwrap_or(Reduce(0)) {
            Reduce::Row => agree(to.rows, from.rows),
            Reduce::Column => agree(to.columns, from.columns),
            both if both == Reduce::Row | Reduce::Column => true,
            Reduce(4) => agree(twice(to.rows), from.rows) && agree(twice(to.columns), from.columns),
            _ => false,
        };
        let is_alike = to.component == from.component
            && agree(to.scope, from.scope)
            && to.is(Use::MatrixAccumulatorKHR)
            && from.is(Use::MatrixAccumulatorKHR);
        self.require(has_size && is_alike, view, SHAPE);
        self.require(
            view.arg(2).and_then(signature) == Some(vec![from.component; 3]),
            view,
            CALLBACK,
        );
    }

    fn check_per_element(&mut self, view: View<'m>) {
        let Some(matrix) =
            Matrix::of_value(view).filter(|_| view.ty() == view.arg(0).and_then(View::ty))
        else {
            return self.fault(view, SHAPE);
        };
        let extra = view.args().skip(2).map(|operand| match Matrix::of_value(operand) {
            Some(_) => (operand.ty() == view.ty()).then_some(matrix.component),
            None => operand.ty(),
        });
        let fits = match view.arg(1).and_then(signature).as_deref() {
            Some([result, row, column, element, rest @ ..]) => {
                [*result, *element] == [matrix.component; 2]
                    && is_word(*row)
                    && is_word(*column)
                    && extra.eq(rest.iter().copied().map(Some))
            }
            _ => false,
        };
        self.require(fits, view, CALLBACK);
    }

    /// Checks the pointer, which is the first operand, and the memory operand at `at`.
    pub(super) fn check_shared_access(&mut self, view: View<'m>, at: usize) {
        let Some(pointer) = view.arg(0) else { return };
        let is_shared = matches!(
            pointer.storage_class(),
            Some(Class::Workgroup | Class::StorageBuffer | Class::PhysicalStorageBuffer)
        );
        let may_be_anywhere = !self.is_vulkan
            && matches!(view.op(), Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR);
        let takes_array =
            matches!(view.op(), Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV);
        let is_numeric = |data: TypeView| {
            let is_array = matches!(data.op(), Op::TypeArray | Op::TypeRuntimeArray);
            let element = data.member(0).filter(|_| is_array).unwrap_or(data);
            is_array == takes_array && element.component().width().is_some()
        };
        let is_tensor = matches!(
            view.op(),
            Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV
        );
        self.require(
            (is_shared || may_be_anywhere)
                && (is_tensor || pointer.pointee().is_none_or(is_numeric)),
            view,
            POINTER,
        );
        if view.literal(at).is_some() {
            let direction = if view.ty().is_some() { Direction::Read } else { Direction::Write };
            self.check_access(view, at, &[pointer], direction, None);
        }
    }

    fn check_matrix_access(&mut self, view: View<'m>) {
        let at = 1 + usize::from(view.ty().is_none());
        self.check_shared_access(view, at + 2);
        let matrix = Matrix::of_value(view).or_else(|| Matrix::of_value(view.arg(1)?));
        let Some(matrix) = matrix.filter(|own| own.op == Op::TypeCooperativeMatrixKHR) else {
            return self.fault(view, OPERATION);
        };
        let stride = view.arg(at + 1);
        let fits = match view.arg(at).and_then(View::constant_bits).map(|bits| Layout(bits as u32))
        {
            Some(Layout::RowMajorKHR | Layout::ColumnMajorKHR) => stride.is_some(),
            Some(
                layout @ (Layout::RowBlockedInterleavedARM | Layout::ColumnBlockedInterleavedARM),
            ) => {
                let blocked = if layout == Layout::RowBlockedInterleavedARM {
                    matrix
                } else {
                    matrix.transposed()
                };
                let per_block =
                    128 / u64::from(matrix.component.width().unwrap_or(8).clamp(1, 128));
                stride
                    .filter(|own| own.op().is_constant() || own.op().is_spec_constant())
                    .is_some_and(|stride| {
                        stride.constant_bits().is_none_or(|stride| {
                            matches!(stride, 1 | 2 | 4)
                                && blocked.rows.is_none_or(|rows| rows % (4 * stride) == 0)
                                && blocked.columns.is_none_or(|columns| columns % per_block == 0)
                        })
                    })
            }
            _ => true,
        };
        self.require(fits, view, STRIDE);
    }
}

fn multiplies(view: View<'_>, a: Matrix<'_>, b: Matrix<'_>, c: Matrix<'_>, d: Matrix<'_>) -> bool {
    let is_new = view.op() == Op::CooperativeMatrixMulAddKHR;
    let product = Matrix { columns: b.columns, ..a };
    let roles = [(a, Use::MatrixAKHR), (b, Use::MatrixBKHR), (c, Use::MatrixAccumulatorKHR)];

    roles.iter().all(|(own, role)| {
        (own.op == Op::TypeCooperativeMatrixKHR) == is_new && (!is_new || own.role == Some(*role))
    }) && agree(a.columns, b.rows)
        && agree(a.scope, b.scope)
        && product.has_size_of(c)
        && product.has_size_of(d)
        && c.has_size_of(d)
}

fn multiplies_vector(view: View<'_>) -> bool {
    let first = if view.op() == Op::CooperativeVectorMatrixMulAddNV { 8 } else { 5 };
    let [packing, m, k] = [1, first, first + 1].map(|at| view.arg(at)?.constant_bits());
    let is_packed = [ComponentType::SignedInt8PackedNV, ComponentType::UnsignedInt8PackedNV]
        .iter()
        .any(|own| packing == Some(own.0.into()));
    let input = view.arg(0).and_then(View::ty).and_then(vector_length);
    agree(view.ty().and_then(vector_length), m)
        && (is_packed || packing.is_none() || agree(input, k))
}

/// The rules of `SPV_QCOM_cooperative_matrix_conversion`.
fn arrays_fit(op: Op, to: TypeView<'_>, from: TypeView<'_>) -> Option<bool> {
    let is_wide =
        |ty: TypeView| ty.width() == Some(32) || (ty.is_float() && ty.width() == Some(16));
    let element = |array: TypeView<'_>| {
        array.member(0).filter(|_| array.op() == Op::TypeArray).and_then(TypeView::width)
    };
    let bits =
        |array: TypeView| Some(u64::from(array.member_count()?) * u64::from(element(array)?));
    let (matrix, array) = match op {
        Op::BitCastArrayQCOM => {
            return Some(
                is_wide(to.member(0)?) && is_wide(from.member(0)?) && agree(bits(to), bits(from)),
            );
        }
        Op::ExtractSubArrayQCOM => {
            return Some(is_wide(to.member(0)?) && to.member(0) == from.member(0));
        }
        Op::CompositeConstructCoopMatQCOM => (Matrix::of(to)?, from),
        _ => (Matrix::of(from)?, to),
    };
    let (component, part) = (matrix.component, array.member(0)?);
    let width = u64::from(component.width()?);
    let side = if matrix.role == Some(Use::MatrixBKHR) { matrix.rows } else { matrix.columns };
    let line = side.map(|side| side.saturating_mul(width));
    let fits_role = match matrix.role {
        Some(Use::MatrixAccumulatorKHR) => is_wide(component),
        _ => {
            (if component.is_int() { width == 8 } else { is_wide(component) })
                && agree(line, Some(256))
        }
    };
    let is_packed = is_word(part) && part.literal(1) == Some(0);
    Some(fits_role && (part == component || is_packed) && agree(bits(array), line))
}
