//! Reflection

use crate::boundary::{New, create};
use crate::handle::Handle;
use crate::memory::{Backing, owned_string};
use crate::module::{ModuleObject, read};
use crate::pointers::{Array, Text};
use crate::status::Status;
use spvgen::reflect;
use spvgen::{Error, Result};
use std::ffi::c_char;

/// A number that does not apply or is not known.
pub const ABSENT: u32 = 0xFFFF_FFFF;

/// What a value is made of.
#[repr(C)]
pub enum BaseType {
    BaseBool,
    BaseInt,
    BaseUint,
    BaseFloat,
    BaseStruct,
    BasePointer,
    BaseOther,
}

/// The type of a member, an input, an output or a constant.
#[repr(C)]
pub struct DataType {
    /// A `spvgen_base_type`.
    base: u32,
    /// The bits of a scalar.
    width: u32,
    components: u32,
    columns: u32,
    /// The lengths of the arrays around it, outermost first; 0 for a runtime array.
    dimensions: Array<u64>,
}

/// A member of a buffer or of the push constants.
#[repr(C)]
pub struct BlockMember {
    name: Text,
    r#type: DataType,
    offset: u32,
    /// Or 0.
    array_stride: u32,
    /// Or 0.
    matrix_stride: u32,
    row_major: bool,
    size: u64,
    /// The members of a struct.
    members: *const BlockMember,
    member_count: usize,
}

/// A descriptor, or an array of them.
#[repr(C)]
pub struct Descriptor {
    name: Text,
    variable: Handle,
    set: u32,
    binding: u32,
    /// A `VkDescriptorType`, or `SPVGEN_ABSENT`.
    descriptor_type: u32,
    /// Such as "STORAGE_BUFFER".
    descriptor_type_name: Text,
    /// 0 for a runtime array.
    count: u64,
    /// The bytes of a buffer, without any runtime array; otherwise 0.
    size: u64,
    members: Array<BlockMember>,
    used: bool,
    read: bool,
    written: bool,
}

/// A block of push constants.
#[repr(C)]
pub struct PushBlock {
    name: Text,
    variable: Handle,
    offset: u32,
    size: u64,
    members: Array<BlockMember>,
    used: bool,
}

/// A specialisation constant.
#[repr(C)]
pub struct SpecInfo {
    name: Text,
    constant: Handle,
    id: u32,
    r#type: DataType,
    /// The bytes of its `VkSpecializationMapEntry`.
    size: u32,
    default_bits: u64,
}

/// An input or output of a stage.
#[repr(C)]
pub struct StageVariable {
    name: Text,
    variable: Handle,
    r#type: DataType,
    /// Or `SPVGEN_ABSENT`.
    location: u32,
    component: u32,
    /// Or `SPVGEN_ABSENT`.
    builtin: u32,
    flat: bool,
    used: bool,
}

/// An entry point.
#[repr(C)]
pub struct EntryPoint {
    name: Text,
    /// Its `OpEntryPoint`.
    inst: Handle,
    execution_model: u32,
    /// Zeros if it has none.
    workgroup_size: [u32; 3],
    inputs: Array<StageVariable>,
    outputs: Array<StageVariable>,
    /// The descriptors that it uses, as indices of the reflection's.
    bindings: Array<u32>,
}

/// What a program must know to use a module.
#[repr(C)]
pub struct Reflection {
    entry_points: Array<EntryPoint>,
    bindings: Array<Descriptor>,
    push_constants: Array<PushBlock>,
    spec_constants: Array<SpecInfo>,
}

fn data_type(backing: &mut Backing, ty: &reflect::DataType) -> DataType {
    let base = match ty.base {
        reflect::BaseType::Bool => BaseType::BaseBool,
        reflect::BaseType::Int => BaseType::BaseInt,
        reflect::BaseType::Uint => BaseType::BaseUint,
        reflect::BaseType::Float => BaseType::BaseFloat,
        reflect::BaseType::Struct => BaseType::BaseStruct,
        reflect::BaseType::Pointer => BaseType::BasePointer,
        _ => BaseType::BaseOther,
    };
    let dimensions = backing.each(&ty.dimensions, |_, own| own.length);
    DataType {
        base: base as u32,
        width: ty.width,
        components: ty.components,
        columns: ty.columns,
        dimensions,
    }
}

fn member(backing: &mut Backing, own: &reflect::Member) -> BlockMember {
    BlockMember {
        name: backing.text(&own.name),
        r#type: data_type(backing, &own.ty),
        offset: own.offset,
        array_stride: own.array_stride.unwrap_or(0),
        matrix_stride: own.matrix_stride.unwrap_or(0),
        row_major: own.row_major,
        size: own.size,
        members: backing.each(&own.members, member).data(),
        member_count: own.members.len(),
    }
}

fn descriptor(backing: &mut Backing, own: &reflect::Binding) -> Descriptor {
    Descriptor {
        name: backing.text(&own.name),
        variable: own.variable.into(),
        set: own.set,
        binding: own.binding,
        descriptor_type: own.descriptor_type.vulkan_value().unwrap_or(ABSENT),
        descriptor_type_name: backing.text(&own.descriptor_type.to_string()),
        count: own.count,
        size: own.block.as_ref().map_or(0, |block| block.size),
        members: backing.each(own.block.iter().flat_map(|block| &block.members), member),
        used: own.used,
        read: own.read,
        written: own.written,
    }
}

fn push_block(backing: &mut Backing, own: &reflect::PushConstants) -> PushBlock {
    PushBlock {
        name: backing.text(&own.name),
        variable: own.variable.into(),
        offset: own.offset,
        size: own.size,
        members: backing.each(&own.block.members, member),
        used: own.used,
    }
}

fn spec_info(backing: &mut Backing, own: &reflect::SpecConstant) -> SpecInfo {
    SpecInfo {
        name: backing.text(&own.name),
        constant: own.constant.into(),
        id: own.id,
        r#type: data_type(backing, &own.ty),
        size: own.size,
        default_bits: own.default_bits,
    }
}

fn stage_variable(backing: &mut Backing, own: &reflect::InterfaceVariable) -> StageVariable {
    StageVariable {
        name: backing.text(&own.name),
        variable: own.variable.into(),
        r#type: data_type(backing, &own.ty),
        location: own.location.unwrap_or(ABSENT),
        component: own.component,
        builtin: own.builtin.map_or(ABSENT, |builtin| builtin.0),
        flat: own.flat,
        used: own.used,
    }
}

fn entry_point(backing: &mut Backing, own: &reflect::EntryPoint) -> EntryPoint {
    EntryPoint {
        name: backing.text(&own.name),
        inst: own.inst.into(),
        execution_model: own.stage.0,
        workgroup_size: own.workgroup_size.unwrap_or_default(),
        inputs: backing.each(&own.inputs, stage_variable),
        outputs: backing.each(&own.outputs, stage_variable),
        bindings: backing.each(&own.bindings, |_, used| used.index as u32),
    }
}

/// The entry points, descriptors, push constants and specialisation constants.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_reflect(module: Option<&ModuleObject>, out: New<Reflection>) -> Status {
    create(out, || {
        let (all, mut backing) = (read(module)?.reflect()?, Backing::default());
        let reflection = Reflection {
            entry_points: backing.each(&all.entry_points, entry_point),
            bindings: backing.each(&all.bindings, descriptor),
            push_constants: backing.each(&all.push_constants, push_block),
            spec_constants: backing.each(&all.spec_constants, spec_info),
        };
        Ok(backing.own(reflection))
    })
}

fn json(module: &spvgen::Module) -> Result<String> {
    serde_json::to_string(&module.reflect()?).map_err(Error::other)
}

/// The same with every detail, as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_reflect_json(
    module: Option<&ModuleObject>,
    out: New<Array<c_char>>,
) -> Status {
    create(out, || json(read(module)?).map(owned_string))
}
