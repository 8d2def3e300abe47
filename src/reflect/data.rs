//! Data types, and the layouts of blocks.

use crate::error::{ErrorKind, Result};
use crate::ir::{SideTable, TypeKind, TypeView, View};
use crate::semantics::{Defaults, Layouts, MemberLayout};
use crate::spv::{Decoration, Op, StorageClass};
use serde::Serialize;
use std::fmt;

/// SPIR-V's own limit on the nesting of structs. It also bounds the recursion here.
const DEEPEST: usize = 255;
/// Structs that share members describe exponentially more than they declare.
const MOST_BYTES: usize = 128 << 20;

/// What a [`DataType`] is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BaseType {
    /// Booleans.
    Bool,
    /// Signed integers.
    Int,
    /// Unsigned integers.
    Uint,
    /// Floats.
    Float,
    /// A struct.
    Struct,
    /// A pointer.
    Pointer,
    /// Anything else.
    Other,
}

/// A scalar, vector, matrix, struct or pointer, or arrays of one. It prints as `float32x4[2]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DataType {
    /// What it is made of.
    pub base: BaseType,
    /// The bits of each number; zero for what is not a number.
    pub width: u32,
    /// The components of a vector or of a matrix's column; one otherwise.
    pub components: u32,
    /// The columns of a matrix; one otherwise.
    pub columns: u32,
    /// The arrays around it, outermost first.
    pub dimensions: Vec<Dimension>,
    /// The name of a struct; empty if it has none.
    pub name: String,
    /// For a buffer pointer, its place in [`buffer_references`](super::Reflection).
    pub pointee: Option<usize>,
}

/// One level of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dimension {
    /// The number of elements; zero for a runtime array, or if it cannot be worked out.
    pub length: u64,
    /// Whether specialisation can change the length.
    pub specialized: bool,
    /// The `SpecId`, if the length is one specialisation constant.
    pub spec_id: Option<u32>,
    /// The declared distance between elements, in bytes.
    pub stride: Option<u32>,
}

/// The content of a buffer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// The name of its struct; empty if it has none.
    pub name: String,
    /// The bytes up to the end of its last member, with a runtime array as empty.
    pub size: u64,
    /// Its members. A pointer to something other than a struct has that as its only member.
    pub members: Vec<Member>,
}

/// A member of a [`Block`], or of a struct within one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name; empty if it has none.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: DataType,
    /// Its distance from the start of the struct that holds it, in bytes.
    pub offset: u32,
    /// Its size in bytes; zero for a runtime array.
    pub size: u64,
    /// For an array, the distance between its outermost elements.
    pub array_stride: Option<u32>,
    /// For matrices, the distance between columns, or rows if row-major.
    pub matrix_stride: Option<u32>,
    /// Whether its matrices are row-major.
    pub row_major: bool,
    /// Whether it is decorated `NonWritable`, as by GLSL's `readonly`.
    pub non_writable: bool,
    /// Whether it is decorated `NonReadable`, as by GLSL's `writeonly`.
    pub non_readable: bool,
    /// The members of a struct, or of the elements of an array of structs.
    pub members: Vec<Member>,
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.base {
            BaseType::Bool => write!(f, "bool"),
            BaseType::Int => write!(f, "int{}", self.width),
            BaseType::Uint => write!(f, "uint{}", self.width),
            BaseType::Float => write!(f, "float{}", self.width),
            BaseType::Struct if self.name.is_empty() => write!(f, "struct"),
            BaseType::Struct => write!(f, "struct {}", self.name.escape_debug()),
            BaseType::Pointer => write!(f, "pointer"),
            BaseType::Other => write!(f, "opaque"),
        }?;
        for count in [self.components, self.columns].into_iter().filter(|count| *count != 1) {
            write!(f, "x{count}")?;
        }
        self.dimensions.iter().try_for_each(|dimension| match dimension.length {
            0 => write!(f, "[]"),
            length => write!(f, "[{length}]"),
        })
    }
}

/// Describes types, within the limits.
pub(super) struct Describer<'m> {
    pub(super) defaults: &'m Defaults,
    layouts: Layouts<'m>,
    pointees: Vec<TypeView<'m>>,
    places: SideTable<usize>,
    spent: usize,
}

impl<'m> Describer<'m> {
    pub(super) fn new(defaults: &'m Defaults) -> Describer<'m> {
        let layouts = Layouts::as_declared().with_lengths(|length| defaults.bits(length));
        Describer { defaults, layouts, pointees: Vec::new(), places: SideTable::new(), spent: 0 }
    }

    /// Accounts for `bytes` more of the description of `view`.
    pub(super) fn spend(&mut self, view: View<'_>, bytes: usize) -> Result<()> {
        self.spent += bytes;
        if self.spent > MOST_BYTES {
            return view.refuse(ErrorKind::Limit, "the reflection would be over 128 MiB");
        }
        Ok(())
    }

    pub(super) fn name(&mut self, view: View<'_>) -> Result<String> {
        let name = view.name().unwrap_or_default();
        self.spend(view, name.len()).map(|()| name)
    }

    /// The name of each member of a struct at this depth. None for other types.
    pub(super) fn member_names(&mut self, ty: TypeView<'_>, depth: usize) -> Result<Vec<String>> {
        let TypeKind::Struct { members } = ty.kind() else { return Ok(Vec::new()) };
        if depth >= DEEPEST {
            return ty.refuse(ErrorKind::Limit, "structs are nested more than 255 deep");
        }
        let mut names = vec![String::new(); members.len()];
        for user in ty.annotation_uses().map(|found| found.user()) {
            self.spend(*ty, 4 * user.raw().0.len())?;
            let member = user.literal(1).filter(|_| user.op() == Op::MemberName);
            if let Some(name) = member.and_then(|member| names.get_mut(member as usize)) {
                *name = user.string(2).unwrap_or_default();
            }
        }
        Ok(names)
    }

    /// The description of a type, and the type inside its arrays.
    pub(super) fn data_type(&mut self, whole: TypeView<'m>) -> Result<(DataType, TypeView<'m>)> {
        self.spend(*whole, size_of::<Member>())?;
        let (mut inner, mut dimensions) = (whole, Vec::new());
        while let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } =
            inner.kind()
        {
            self.spend(*whole, size_of::<Dimension>())?;
            let length = inner.arg(1);
            dimensions.push(Dimension {
                length: length.and_then(|length| self.defaults.bits(length)).unwrap_or(0),
                specialized: length.is_some_and(|length| length.op().is_spec_constant()),
                spec_id: length.and_then(|length| length.decoration_value(Decoration::SpecId)),
                stride: inner.decoration_value(Decoration::ArrayStride),
            });
            inner = element;
        }
        let (column, columns) = match inner.kind() {
            TypeKind::Matrix { column, count } => (column, count),
            _ => (inner, 1),
        };
        let base = match column.scalar().kind() {
            TypeKind::Bool => BaseType::Bool,
            TypeKind::Int { signed: true, .. } => BaseType::Int,
            TypeKind::Int { .. } => BaseType::Uint,
            TypeKind::Float { .. } => BaseType::Float,
            TypeKind::Struct { .. } => BaseType::Struct,
            TypeKind::Pointer { .. } | TypeKind::UntypedPointer { .. } => BaseType::Pointer,
            _ => BaseType::Other,
        };
        let is_buffer_pointer = inner.storage_class() == Some(StorageClass::PhysicalStorageBuffer);
        let pointee = inner.pointee().filter(|_| is_buffer_pointer).map(|pointee| {
            *self.places.get_or_insert_with(pointee, || {
                self.pointees.push(pointee);
                self.pointees.len() - 1
            })
        });
        let name = if base == BaseType::Struct { self.name(*inner)? } else { String::new() };
        let (width, components) = (column.scalar().width().unwrap_or(0), column.lanes());
        Ok((DataType { base, width, components, columns, dimensions, name, pointee }, inner))
    }

    pub(super) fn block(&mut self, ty: TypeView<'m>) -> Result<Block> {
        let layout = self.layouts.of(ty)?;
        let (size, array_stride, matrix_stride) =
            (layout.size, layout.array_stride, layout.matrix_stride);
        if ty.op() == Op::TypeStruct {
            return Ok(Block { name: self.name(*ty)?, size, members: self.members(ty, 0)? });
        }
        let whole =
            MemberLayout { offset: 0, size, array_stride, matrix_stride, is_row_major: false };
        let members = vec![self.member(String::new(), ty, whole, 0)?];
        Ok(Block { name: String::new(), size, members })
    }

    fn members(&mut self, ty: TypeView<'m>, depth: usize) -> Result<Vec<Member>> {
        let TypeKind::Struct { members } = ty.kind() else { return Ok(Vec::new()) };
        let (names, layouts) =
            (self.member_names(ty, depth)?, self.layouts.of(ty)?.members.clone());
        let mut described = Vec::with_capacity(names.len());
        for ((name, ty), layout) in names.into_iter().zip(members.iter()).zip(layouts) {
            described.push(self.member(name, ty, layout, depth)?);
        }
        for found in ty.decorations() {
            if let Some(member) = found.member().and_then(|at| described.get_mut(at as usize)) {
                member.non_writable |= found.kind() == Decoration::NonWritable;
                member.non_readable |= found.kind() == Decoration::NonReadable;
            }
        }
        Ok(described)
    }

    fn member(
        &mut self,
        name: String,
        ty: TypeView<'m>,
        layout: MemberLayout,
        depth: usize,
    ) -> Result<Member> {
        let MemberLayout { offset, size, array_stride, matrix_stride, is_row_major } = layout;
        let (ty, inner) = self.data_type(ty)?;
        let members = self.members(inner, depth + 1)?;
        let row_major = is_row_major && ty.columns > 1;
        let (non_writable, non_readable) = (false, false);
        Ok(Member {
            name,
            ty,
            offset,
            size,
            array_stride,
            matrix_stride,
            row_major,
            non_writable,
            non_readable,
            members,
        })
    }

    /// What the pointers met so far point at, and what is reached from there.
    pub(super) fn buffer_references(&mut self) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        while let Some(pointee) = self.pointees.get(blocks.len()) {
            blocks.push(self.block(*pointee)?);
        }
        Ok(blocks)
    }
}
