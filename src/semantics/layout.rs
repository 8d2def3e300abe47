//! Where the parts of a type lie in memory: computed by a rule, or as its decorations declare.

use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Slot, TypeKind, TypeView, View};
use crate::spv::{Decoration, Op};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// A way to place members and elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayoutRule {
    /// For uniform buffers: as `Std430`, with arrays, matrices and structs aligned to 16 bytes.
    Std140,
    /// For storage buffers and push constants: vectors are aligned to two or four components.
    Std430,
    /// Everything is aligned to its components, and nothing is padded at its end.
    Scalar,
}

impl LayoutRule {
    /// The alignment of `lanes` components of `bytes` each.
    pub(crate) fn vector_alignment(self, bytes: u32, lanes: u32) -> u32 {
        match self {
            LayoutRule::Scalar => bytes,
            _ => bytes * lanes.clamp(1, 4).next_power_of_two(),
        }
    }

    /// The alignment of an array, matrix or struct whose parts have this one.
    pub(crate) fn aggregate_alignment(self, alignment: u32) -> u32 {
        if self == LayoutRule::Std140 { alignment.max(16) } else { alignment }
    }
}

/// How many bytes a scalar, a pointer or a bindless handle takes.
#[inline]
pub(crate) fn scalar_size(ty: TypeView<'_>) -> Option<u32> {
    Some(match ty.op() {
        Op::TypeInt | Op::TypeFloat => ty.width()?.div_ceil(8).max(1),
        Op::TypeBool => 4,
        Op::TypePointer | Op::TypeUntypedPointerKHR => ty.module.address_width().unwrap_or(64) / 8,
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => {
            if ty.module.handle_width()? == 32 { 4 } else { 8 }
        }
        _ => return None,
    })
}

/// The extent of a type in memory, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// Its size, in which an array of unknown length counts as empty.
    ///
    /// Under std140 and std430, a struct is padded to its alignment. Otherwise it ends with its
    /// last byte.
    pub size: u64,
    /// False if it holds a runtime array, or one whose length could not be worked out.
    pub is_sized: bool,
    /// Its alignment under the rule; as declared, that of its widest scalar.
    pub alignment: u32,
    /// For an array, the distance between elements.
    pub array_stride: Option<u32>,
    /// For a matrix or arrays of matrices, the distance between columns, or rows if row-major.
    pub matrix_stride: Option<u32>,
    /// For a struct, its members.
    pub members: Vec<MemberLayout>,
}

/// Where a member lies in its struct, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemberLayout {
    /// Its distance from the start of the struct.
    pub offset: u32,
    /// Its [`Layout::size`].
    pub size: u64,
    /// For an array, the distance between elements.
    pub array_stride: Option<u32>,
    /// For a matrix or arrays of matrices, the distance between columns, or rows if row-major.
    pub matrix_stride: Option<u32>,
    /// Whether it is decorated `RowMajor`.
    pub is_row_major: bool,
}

/// What a member's decorations say about the matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct MatrixForm {
    is_row_major: bool,
    stride: Option<u32>,
}

type Part<'m> = (TypeView<'m>, MatrixForm);
type Lengths<'m> = Box<dyn Fn(View<'m>) -> Option<u64> + 'm>;

/// Works out the layouts of one module's types, each only once.
///
/// ```
/// use spvgen::semantics::{LayoutRule, Layouts};
/// use spvgen::{Module, Op, operands};
///
/// let mut module = Module::default();
/// let float = module.float_type(32)?;
/// let vector = module.vector_type(float, 3)?;
/// let light = module.intern_type(Op::TypeStruct, operands![float, vector], &[])?;
///
/// let mut layouts = Layouts::by_rule(LayoutRule::Std430);
/// let layout = layouts.of(module.view(light))?;
/// assert_eq!((layout.size, layout.members[1].offset), (32, 16));
/// # Ok::<(), spvgen::Error>(())
/// ```
pub struct Layouts<'m> {
    /// `None` for the layout that decorations declare.
    rule: Option<LayoutRule>,
    lengths: Option<Lengths<'m>>,
    /// `None` while the parts are being worked out.
    known: FxHashMap<(Slot, MatrixForm), Option<Layout>>,
}

impl std::fmt::Debug for Layouts<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layouts").field("rule", &self.rule).finish_non_exhaustive()
    }
}

impl<'m> Layouts<'m> {
    /// Layouts by a rule. Of the decorations, only `RowMajor` counts.
    pub fn by_rule(rule: LayoutRule) -> Layouts<'m> {
        Layouts { rule: Some(rule), ..Layouts::as_declared() }
    }

    /// Layouts as `Offset`, `ArrayStride`, `MatrixStride` and `RowMajor` declare them. Where one is
    /// missing, the part is packed as by [`LayoutRule::Scalar`].
    pub fn as_declared() -> Layouts<'m> {
        Layouts { rule: None, lengths: None, known: FxHashMap::default() }
    }

    /// Asks `length` about each array length that is a specialisation constant. Without an answer,
    /// an `OpSpecConstant` has its default value and any other length is unknown.
    pub fn with_lengths(self, length: impl Fn(View<'m>) -> Option<u64> + 'm) -> Layouts<'m> {
        Layouts { lengths: Some(Box::new(length)), known: FxHashMap::default(), ..self }
    }

    /// The layout of a type. A boolean takes four bytes; images and their kin have no layout.
    pub fn of(&mut self, ty: TypeView<'m>) -> Result<&Layout> {
        self.of_part((ty, MatrixForm::default()))
    }

    /// The layout of a type that is, or is an element of, a member with these matrix decorations.
    pub fn within(&mut self, ty: TypeView<'m>, member: &MemberLayout) -> Result<&Layout> {
        let stride = member.matrix_stride.filter(|_| self.rule.is_none());
        self.of_part((ty, MatrixForm { is_row_major: member.is_row_major, stride }))
    }

    fn of_part(&mut self, whole: Part<'m>) -> Result<&Layout> {
        let mut stack: SmallVec<[_; 8]> = smallvec![(whole, false)];
        while let Some((part, is_entered)) = stack.pop() {
            let result = match self.known.get(&key(part)) {
                Some(Some(_)) => continue,
                Some(None) if is_entered => self.combine(part),
                Some(None) => part.0.refuse(ErrorKind::Invalid, "the type contains itself"),
                None => {
                    self.known.insert(key(part), None);
                    stack.push((part, true));
                    stack.extend(self.parts(part).into_iter().map(|(part, _)| (part, false)));
                    continue;
                }
            };
            match result {
                Ok(layout) => drop(self.known.insert(key(part), Some(layout))),
                Err(error) => {
                    let entered = stack.into_iter().filter(|(_, is_entered)| *is_entered);
                    for part in entered.map(|(part, _)| part).chain([part]) {
                        self.known.remove(&key(part));
                    }
                    return Err(error);
                }
            }
        }
        Ok(self.finished(whole))
    }

    fn finished(&self, part: Part<'m>) -> &Layout {
        self.known[&key(part)].as_ref().expect("parts are laid out before the whole")
    }

    /// The element or the members of a type, each with its declared offset.
    fn parts(&self, (ty, form): Part<'m>) -> SmallVec<[(Part<'m>, Option<u32>); 2]> {
        let members = match ty.kind() {
            TypeKind::Struct { members } => members,
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => {
                return smallvec![((element, form), None)];
            }
            _ => return SmallVec::new(),
        };
        let mut parts: SmallVec<[_; 2]> =
            members.iter().map(|ty| ((ty, MatrixForm::default()), None)).collect();
        for decoration in ty.decorations() {
            let member = decoration.member().and_then(|member| parts.get_mut(member as usize));
            let Some(((_, form), offset)) = member else { continue };
            match decoration.kind() {
                Decoration::RowMajor => form.is_row_major = true,
                Decoration::MatrixStride if self.rule.is_none() => form.stride = decoration.value(),
                Decoration::Offset if self.rule.is_none() => *offset = decoration.value(),
                _ => {}
            }
        }
        parts
    }

    fn aggregate_alignment(&self, alignment: u32) -> u32 {
        self.rule.map_or(alignment, |rule| rule.aggregate_alignment(alignment))
    }

    fn vector(&self, component: TypeView<'m>, count: u32) -> Result<Layout> {
        let Some(bytes) = scalar_size(component) else {
            return component.refuse(ErrorKind::Type, "the type has no layout in memory");
        };
        Ok(Layout {
            size: u64::from(bytes) * u64::from(count),
            is_sized: true,
            alignment: self.rule.map_or(bytes, |rule| rule.vector_alignment(bytes, count)),
            array_stride: None,
            matrix_stride: None,
            members: Vec::new(),
        })
    }

    /// The alignment, stride and size of `count` elements.
    fn repeat(
        &self,
        ty: TypeView<'m>,
        element: &Layout,
        declared: Option<u32>,
        count: u64,
    ) -> Result<(u32, u32, u64)> {
        let alignment = self.aggregate_alignment(element.alignment);
        let stride = declared.map_or_else(|| aligned(ty, element.size, alignment), Ok)?;
        let size = count.checked_mul(stride.into()).ok_or_else(|| too_large(ty))?;
        let is_trimmed = self.rule == Some(LayoutRule::Scalar) && count > 0;
        Ok((
            alignment,
            stride,
            if is_trimmed { size - u64::from(stride) + element.size } else { size },
        ))
    }

    fn length(&self, length: View<'m>) -> Option<u64> {
        let default = || (length.op() == Op::SpecConstant).then(|| length.literal64(0))?;
        length.constant_bits().or_else(|| self.lengths.as_ref()?(length)).or_else(default)
    }

    fn combine(&self, part @ (ty, form): Part<'m>) -> Result<Layout> {
        let (element, count) = match ty.kind() {
            TypeKind::Struct { .. } => return self.place_members(part),
            TypeKind::Matrix { column, count } => {
                let rows = column.lanes();
                let (lanes, lines) = if form.is_row_major { (count, rows) } else { (rows, count) };
                let line = self.vector(column.scalar(), lanes)?;
                let (alignment, stride, size) =
                    self.repeat(ty, &line, form.stride, lines.into())?;
                return Ok(Layout { size, alignment, matrix_stride: Some(stride), ..line });
            }
            TypeKind::Array { element, length } => (element, self.length(length)),
            TypeKind::RuntimeArray { element } => (element, None),
            _ => return self.vector(ty.scalar(), ty.lanes()),
        };
        let element = self.finished((element, form));
        let declared = ty.decoration_value(Decoration::ArrayStride).filter(|_| self.rule.is_none());
        let (alignment, stride, size) = self.repeat(ty, element, declared, count.unwrap_or(0))?;
        Ok(Layout {
            size,
            is_sized: count.is_some() && element.is_sized,
            alignment,
            array_stride: Some(stride),
            matrix_stride: element.matrix_stride,
            members: Vec::new(),
        })
    }

    fn place_members(&self, whole @ (ty, _): Part<'m>) -> Result<Layout> {
        let (mut members, mut is_sized) = (Vec::new(), true);
        let (mut size, mut alignment) = (0u64, self.aggregate_alignment(1));
        for (part, declared) in self.parts(whole) {
            if !is_sized && self.rule.is_some() {
                return ty.refuse(ErrorKind::Type, "a member follows one of unknown size");
            }
            let member = self.finished(part);
            let offset = declared.map_or_else(|| aligned(ty, size, member.alignment), Ok)?;
            size = size.max(member.size.checked_add(offset.into()).ok_or_else(|| too_large(ty))?);
            alignment = alignment.max(member.alignment);
            is_sized &= member.is_sized;
            let Layout { size, array_stride, matrix_stride, .. } = *member;
            let is_row_major = part.1.is_row_major;
            members.push(MemberLayout { offset, size, array_stride, matrix_stride, is_row_major });
        }
        if matches!(self.rule, Some(LayoutRule::Std140 | LayoutRule::Std430)) {
            size = size.checked_next_multiple_of(alignment.into()).ok_or_else(|| too_large(ty))?;
        }
        Ok(Layout { size, is_sized, alignment, array_stride: None, matrix_stride: None, members })
    }
}

/// Matrix decorations do not reach into a struct.
fn key((ty, form): Part<'_>) -> (Slot, MatrixForm) {
    (ty.slot(), if ty.op() == Op::TypeStruct { MatrixForm::default() } else { form })
}

/// `size` rounded up, as an offset or a stride.
fn aligned(ty: TypeView<'_>, size: u64, alignment: u32) -> Result<u32> {
    let rounded = size.checked_next_multiple_of(alignment.into());
    rounded.and_then(|bytes| bytes.try_into().ok()).ok_or_else(|| too_large(ty))
}

fn too_large(ty: TypeView<'_>) -> Error {
    ty.error(ErrorKind::Limit, "the type is too large: offsets and strides have 32 bits")
}
