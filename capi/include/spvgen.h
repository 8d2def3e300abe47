// spvgen: read, edit, build, optimise, link and reflect SPIR-V modules. C99.
// Generated from capi/src by capi/tests/headers. The manual is docs/c-api.md.
//
// Ownership. What a function gives through a `T **` is yours: pass it to `spvgen_free`, once and
// in any order. Everything else is borrowed. An argument need only last for the call, and what a
// result points at lasts as long as that result.
//
// Errors. A call returns `SPVGEN_OK`, or else leaves its outputs alone and a message in
// `spvgen_last_error()`. A null pointer is an error unless its function says otherwise. So are a
// stale or foreign handle, and text that is not UTF-8. No output may overlap an input array.
//
// Threads. An object that is being changed belongs to one thread at a time, and a builder or
// importer changes its module. Any number of threads may use an object through `const` pointers.
//
// Numbers. Opcodes, enumerants and masks are those of the specification, so the names in Khronos'
// spirv.h work. This header does not need it.

#ifndef SPVGEN_H
#define SPVGEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/// As a `member`, the type or value itself rather than a member of a struct.
#define SPVGEN_WHOLE UINT32_MAX

/// As the `count` of a binding, an array whose length the pipeline decides.
#define SPVGEN_UNBOUNDED UINT32_MAX

/// A number that does not apply or is not known.
#define SPVGEN_ABSENT UINT32_MAX

/// Success, or the broad cause of a failure.
typedef enum spvgen_status_code {
    /// The call succeeded.
    SPVGEN_OK,
    /// A null pointer, text that is not UTF-8, or a number that the function does not know.
    SPVGEN_ERROR_ARGUMENT,
    /// A handle is null, stale, of another module or of the wrong sort.
    SPVGEN_ERROR_HANDLE,
    /// The input is not SPIR-V at all.
    SPVGEN_ERROR_NOT_SPIRV,
    /// The binary is truncated or damaged.
    SPVGEN_ERROR_MALFORMED,
    /// The assembly text or a flag is wrong.
    SPVGEN_ERROR_SYNTAX,
    /// The module breaks a rule of SPIR-V.
    SPVGEN_ERROR_INVALID,
    /// An operand or result has the wrong type.
    SPVGEN_ERROR_TYPE,
    /// An edit was refused because it would break the module.
    SPVGEN_ERROR_EDIT,
    /// Something was declared and never defined.
    SPVGEN_ERROR_UNDEFINED,
    /// The work needs something that the grammar, the target or this library lacks.
    SPVGEN_ERROR_UNSUPPORTED,
    /// A stated limit is exceeded.
    SPVGEN_ERROR_LIMIT,
    /// Any other failure, such as one of your own.
    SPVGEN_ERROR_OTHER,
    /// A bug in spvgen. The module may be half edited, so free it.
    SPVGEN_ERROR_INTERNAL,
} spvgen_status_code;

/// What a `spvgen_arg` holds.
typedef enum spvgen_arg_kind {
    /// Nothing. It is no operand, and only queries give it.
    SPVGEN_ARG_NONE,
    /// `inst`.
    SPVGEN_ARG_INST,
    /// True unless `bits` is zero.
    SPVGEN_ARG_BOOL,
    /// The low half of `bits`, signed.
    SPVGEN_ARG_I32,
    /// The low half of `bits`. Enumerants and masks are of this kind.
    SPVGEN_ARG_U32,
    /// `bits`, signed.
    SPVGEN_ARG_I64,
    /// `bits`.
    SPVGEN_ARG_U64,
    /// The `float` in the low half of `bits`.
    SPVGEN_ARG_F32,
    /// The `double` in `bits`.
    SPVGEN_ARG_F64,
    /// `bits` is the address of a `spvgen_text`.
    SPVGEN_ARG_TEXT,
} spvgen_arg_kind;

/// Flags of `spvgen_assemble`.
typedef enum spvgen_assemble_flag {
    /// Gives `%7` the id 7.
    SPVGEN_ASSEMBLE_PRESERVE_NUMERIC_IDS = 1,
} spvgen_assemble_flag;

/// Flags of `spvgen_disassemble`.
typedef enum spvgen_disassemble_flag {
    /// Prints ids as numbers, not as friendly names.
    SPVGEN_DISASSEMBLE_RAW_IDS = 1,
    /// Leaves out the header comments.
    SPVGEN_DISASSEMBLE_NO_HEADER = 2,
    /// Starts every line in the first column.
    SPVGEN_DISASSEMBLE_NO_INDENT = 4,
    /// Ends each line with the instruction's byte offset.
    SPVGEN_DISASSEMBLE_OFFSETS = 8,
    /// Adds headings, and comments that give each id's decorations.
    SPVGEN_DISASSEMBLE_COMMENTS = 16,
    /// Indents blocks as deep as their constructs nest.
    SPVGEN_DISASSEMBLE_NESTED_INDENT = 32,
    /// Colours the text with ANSI codes.
    SPVGEN_DISASSEMBLE_COLOR = 64,
} spvgen_disassemble_flag;

/// Flags of `spvgen_verify_report`. Most are those of `spirv-val`.
typedef enum spvgen_verify_flag {
    /// Allows whatever some device allows, and more than the universal limits.
    SPVGEN_VERIFY_ANY_DEVICE = 1,
    SPVGEN_VERIFY_RELAX_LOGICAL_POINTER = 2,
    SPVGEN_VERIFY_RELAX_BLOCK_LAYOUT = 4,
    SPVGEN_VERIFY_UNIFORM_BUFFER_STANDARD_LAYOUT = 8,
    SPVGEN_VERIFY_SCALAR_BLOCK_LAYOUT = 16,
    SPVGEN_VERIFY_WORKGROUP_SCALAR_BLOCK_LAYOUT = 32,
    SPVGEN_VERIFY_SKIP_BLOCK_LAYOUT = 64,
    SPVGEN_VERIFY_RELAX_STRUCT_STORE = 128,
    SPVGEN_VERIFY_ALLOW_LOCAL_SIZE_ID = 256,
    SPVGEN_VERIFY_ALLOW_OFFSET_TEXTURE_OPERAND = 512,
    /// `--allow-vulkan-32-bit-bitwise`.
    SPVGEN_VERIFY_ALLOW_ANY_BITWISE_WIDTH = 1024,
    SPVGEN_VERIFY_BEFORE_HLSL_LEGALIZATION = 2048,
    /// Allows the capability `Linkage` in any environment, as a library needs.
    SPVGEN_VERIFY_ALLOW_LINKAGE = 4096,
    /// Warns of derivatives and barriers in divergent flow, and of indices that must not vary.
    SPVGEN_VERIFY_LINT = 8192,
} spvgen_verify_flag;

/// What `spvgen_module_list` lists, in binary order.
typedef enum spvgen_module_listing {
    /// Every instruction, labels and `OpFunctionEnd` included.
    SPVGEN_ALL_INSTS,
    SPVGEN_ALL_CAPABILITIES,
    SPVGEN_ALL_EXTENSIONS,
    SPVGEN_ALL_IMPORTS,
    SPVGEN_ALL_ENTRY_POINTS,
    SPVGEN_ALL_EXECUTION_MODES,
    SPVGEN_ALL_ANNOTATIONS,
    /// The types, constants and global variables.
    SPVGEN_ALL_GLOBALS,
    SPVGEN_ALL_TYPES,
    SPVGEN_ALL_GLOBAL_VARIABLES,
    SPVGEN_ALL_FUNCTIONS,
} spvgen_module_listing;

/// What `spvgen_inst_list` lists.
typedef enum spvgen_inst_listing {
    /// The instructions of a block without its label, or of a function from first to last.
    SPVGEN_EACH_INST,
    /// The instructions that the operands name.
    SPVGEN_EACH_ARG,
    /// The user of each use, apart from names, decorations, interfaces and debug information.
    SPVGEN_EACH_USER,
    /// The `OpDecorate`s and their kin that apply to it or its members.
    SPVGEN_EACH_DECORATION,
    /// The parameters of a function.
    SPVGEN_EACH_PARAMETER,
    /// The blocks of a function, in order.
    SPVGEN_EACH_BLOCK,
    /// The reachable blocks of a function, each after its dominator.
    SPVGEN_EACH_BLOCK_BY_DOMINANCE,
    /// The calls to a function.
    SPVGEN_EACH_CALL,
    /// The blocks that a block branches to, with repeats.
    SPVGEN_EACH_SUCCESSOR,
    /// The blocks that branch to a block, with repeats.
    SPVGEN_EACH_PREDECESSOR,
} spvgen_inst_listing;

/// What `spvgen_inst_related` finds.
typedef enum spvgen_relation {
    /// The result type.
    SPVGEN_ITS_TYPE,
    /// The block that holds it.
    SPVGEN_ITS_BLOCK,
    /// The function that holds it.
    SPVGEN_ITS_FUNCTION,
    /// The next instruction of its block or section.
    SPVGEN_ITS_NEXT,
    /// The previous instruction of its block or section.
    SPVGEN_ITS_PREVIOUS,
    /// The first block of a function.
    SPVGEN_ITS_ENTRY_BLOCK,
    /// The last instruction of a block, if that ends it.
    SPVGEN_ITS_TERMINATOR,
    /// The block where the construct that a block heads ends.
    SPVGEN_ITS_MERGE_BLOCK,
    /// The continue target of the loop that a block heads.
    SPVGEN_ITS_CONTINUE_TARGET,
    /// The immediate dominator of a block.
    SPVGEN_ITS_DOMINATOR,
    /// The header of the innermost loop that holds a block.
    SPVGEN_ITS_LOOP_HEADER,
    /// What a pointer type points at.
    SPVGEN_ITS_POINTEE,
    /// The component of a vector type, and any other type itself.
    SPVGEN_ITS_SCALAR,
} spvgen_relation;

/// The bits of `spvgen_inst_traits`.
typedef enum spvgen_trait {
    SPVGEN_IS_TYPE = 1,
    /// A constant that specialisation cannot change.
    SPVGEN_IS_CONSTANT = 2,
    SPVGEN_IS_SPEC_CONSTANT = 4,
    /// Among the types, constants and global variables.
    SPVGEN_IS_GLOBAL = 8,
    SPVGEN_IS_TERMINATOR = 16,
    /// It has a user, as `SPVGEN_EACH_USER` counts them.
    SPVGEN_IS_USED = 32,
    /// It has no effect, and depends only on its operands.
    SPVGEN_IS_PURE = 64,
    /// It may run where it did not before.
    SPVGEN_IS_SPECULATABLE = 128,
    SPVGEN_MAY_READ = 256,
    SPVGEN_MAY_WRITE = 512,
    /// It is a derivative, a barrier or the like.
    SPVGEN_DEPENDS_ON_INVOCATIONS = 1024,
} spvgen_trait;

/// Where an instruction goes, relative to an anchor.
typedef enum spvgen_place {
    /// Directly before an instruction.
    SPVGEN_BEFORE,
    /// Directly after an instruction.
    SPVGEN_AFTER,
    /// First in a block, where phis and variables go.
    SPVGEN_START_OF,
    /// After a block's phis and variables.
    SPVGEN_BODY_OF,
    /// Before a block's merge instruction and terminator.
    SPVGEN_BEFORE_EXIT,
    /// Last in a block.
    SPVGEN_END_OF,
    /// Last among the globals, whatever the anchor. A builder there makes specialisation constants.
    SPVGEN_AMONG_GLOBALS,
} spvgen_place;

/// How a buffer's content is laid out.
typedef enum spvgen_layout {
    /// As the type says, or else std140 for a uniform buffer and std430 for any other.
    SPVGEN_LAYOUT_DEFAULT,
    SPVGEN_LAYOUT_STD140,
    SPVGEN_LAYOUT_STD430,
    SPVGEN_LAYOUT_SCALAR,
} spvgen_layout;

/// Flags of `spvgen_type_image`. Without the first four, it is sampled or fetched from.
typedef enum spvgen_image_flag {
    /// It is read and written without a sampler, or a subpass input. Only this has a format.
    SPVGEN_IMAGE_STORAGE = 1,
    /// A kernel reads it. OpenCL wants the component to be void.
    SPVGEN_IMAGE_KERNEL_READS = 2,
    /// A kernel writes it.
    SPVGEN_IMAGE_KERNEL_WRITES = 4,
    /// It is combined with a sampler: the type is an `OpTypeSampledImage`.
    SPVGEN_IMAGE_COMBINED = 8,
    SPVGEN_IMAGE_ARRAYED = 16,
    SPVGEN_IMAGE_MULTISAMPLED = 32,
    SPVGEN_IMAGE_DEPTH = 64,
} spvgen_image_flag;

/// An operation that picks the opcode which suits its operands' types. A scalar that meets a vector
/// is splatted. It takes two operands, unless it says otherwise.
typedef enum spvgen_operation {
    SPVGEN_ADD,
    SPVGEN_SUB,
    /// For matrices, the product of linear algebra.
    SPVGEN_MUL,
    SPVGEN_DIV,
    /// The remainder, with the sign of the dividend.
    SPVGEN_REM,
    /// The remainder, with the sign of the divisor.
    SPVGEN_MODULO,
    /// Of one operand.
    SPVGEN_NEGATE,
    SPVGEN_MIN,
    SPVGEN_MAX,
    /// Of a value and its two bounds.
    SPVGEN_CLAMP,
    SPVGEN_AND,
    SPVGEN_OR,
    SPVGEN_XOR,
    /// Bitwise or logical not, of one operand.
    SPVGEN_INVERT,
    SPVGEN_SHIFT_LEFT,
    /// Arithmetic if what is shifted is signed.
    SPVGEN_SHIFT_RIGHT,
    SPVGEN_EQUAL,
    SPVGEN_NOT_EQUAL,
    SPVGEN_LESS_THAN,
    SPVGEN_LESS_THAN_EQUAL,
    SPVGEN_GREATER_THAN,
    SPVGEN_GREATER_THAN_EQUAL,
    /// A vector of any scalars and vectors.
    SPVGEN_MAKE_VECTOR,
    /// Of a pointer and any indices: a load of that part.
    SPVGEN_LOAD_AT,
    /// Of one index: a copy that is marked as varying, as is the resource that it selects.
    SPVGEN_NON_UNIFORM,
} spvgen_operation;

/// Where a pass goes in a pipeline.
typedef enum spvgen_pass_place {
    /// After all that was added so far, whatever the anchor.
    SPVGEN_PASS_LAST,
    /// Before the first pass that has the anchor's name.
    SPVGEN_PASS_BEFORE,
    /// After the first pass that has the anchor's name.
    SPVGEN_PASS_AFTER,
} spvgen_pass_place;

/// Flags of `spvgen_link`.
typedef enum spvgen_link_flag {
    /// Keeps the exports, so that the result can be linked again.
    SPVGEN_LINK_CREATE_LIBRARY = 1,
    /// Keeps the imports that nothing exports.
    SPVGEN_LINK_ALLOW_PARTIAL_LINKAGE = 2,
    /// Lets an imported function's parameters point at other types than the export's.
    SPVGEN_LINK_ALLOW_POINTER_MISMATCH = 4,
} spvgen_link_flag;

/// What a value is made of.
typedef enum spvgen_base_type {
    SPVGEN_BASE_BOOL,
    SPVGEN_BASE_INT,
    SPVGEN_BASE_UINT,
    SPVGEN_BASE_FLOAT,
    SPVGEN_BASE_STRUCT,
    SPVGEN_BASE_POINTER,
    SPVGEN_BASE_OTHER,
} spvgen_base_type;

/// Adds instructions at one place of a module, inferring their types and checking their operands.
///
/// The module can be used meanwhile, also by other builders. Phis, local variables, types and
/// constants go where they belong, wherever the builder is.
typedef struct spvgen_builder spvgen_builder;

/// Copies parts of a library into one module, each at most once.
typedef struct spvgen_importer spvgen_importer;

/// A frozen copy of a module, to import from. Any number of threads can use it at once.
typedef struct spvgen_library spvgen_library;

/// A module. Its builders and importers keep it alive.
typedef struct spvgen_module spvgen_module;

/// A sequence of the optimiser's passes and your own, for any number of modules.
typedef struct spvgen_pipeline spvgen_pipeline;

/// UTF-8 that ends in a NUL. Where a name is optional, "" is none.
typedef const char *spvgen_text;

/// What a call came to: a `spvgen_status_code`.
typedef uint32_t spvgen_status;

/// The words of a module's header.
typedef struct spvgen_module_header {
    /// As in the binary: 0x00010300 is SPIR-V 1.3.
    uint32_t version;
    uint32_t generator;
    /// Above every id.
    uint32_t bound;
} spvgen_module_header;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_words {
    const uint32_t *data;
    size_t count;
} spvgen_words;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_string {
    const char *data;
    size_t count;
} spvgen_string;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_texts {
    const spvgen_text *data;
    size_t count;
} spvgen_texts;

/// An instruction, and so also the value, type, block or function that it defines. All zero is none.
///
/// It lasts until its instruction is erased or the module is cleared, and also works in a clone
/// that is made meanwhile.
typedef struct spvgen_inst {
    uint64_t bits;
} spvgen_inst;

/// A fault or a warning.
typedef struct spvgen_finding {
    spvgen_text message;
    /// The rule that is broken, such as a VUID, or "".
    spvgen_text rule;
    /// Where it lies, or none.
    spvgen_inst inst;
} spvgen_finding;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_findings {
    const spvgen_finding *data;
    size_t count;
} spvgen_findings;

/// What the verifier found. The module is valid if there are no faults.
typedef struct spvgen_report {
    spvgen_findings faults;
    spvgen_findings warnings;
} spvgen_report;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_insts {
    const spvgen_inst *data;
    size_t count;
} spvgen_insts;

/// An operand. `spvgen_value`, `spvgen_u32` and their kin at the end of this file make one.
///
/// Where the builder wants a value, a number becomes a constant of the type that its context needs.
/// To an edit, a number is a literal. It is as wide as its kind, unless its function says otherwise.
typedef struct spvgen_arg {
    /// A `spvgen_arg_kind`.
    uint32_t kind;
    spvgen_inst inst;
    uint64_t bits;
} spvgen_arg;

/// A place in a source file.
typedef struct spvgen_source_location {
    /// "" if the place is unknown.
    spvgen_text file;
    uint32_t line;
    uint32_t column;
} spvgen_source_location;

/// What a type's operands say. A field that does not apply is zero.
typedef struct spvgen_type_info {
    uint32_t op;
    /// The bits of a number, or of a vector's component.
    uint32_t width;
    /// How many members, elements, columns or components it has, if that is fixed.
    uint32_t count;
    /// Where a pointer points.
    uint32_t storage_class;
    /// Whether it is a signed integer, or a vector of them.
    bool is_signed;
} spvgen_type_info;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_args {
    const spvgen_arg *data;
    size_t count;
} spvgen_args;

/// A member of a struct.
typedef struct spvgen_member {
    spvgen_text name;
    spvgen_inst type;
} spvgen_member;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_members {
    const spvgen_member *data;
    size_t count;
} spvgen_members;

/// Where a descriptor is bound.
typedef struct spvgen_binding_point {
    uint32_t set;
    uint32_t binding;
    /// 0 for one descriptor, the length of an array of them, or `SPVGEN_UNBOUNDED`.
    uint32_t count;
    /// For a buffer, a `spvgen_layout`.
    uint32_t layout;
} spvgen_binding_point;

/// A variable of one function that takes no memory: its reads become values and phis.
/// Any builder of its module can use it, but none of a clone.
typedef struct spvgen_variable {
    uint64_t owner;
    uint64_t index;
} spvgen_variable;

/// An `if`, loop or `switch` that a builder has begun and not ended.
typedef struct spvgen_construct {
    uint64_t serial;
} spvgen_construct;

/// A pass. It may do anything with the module but free it, and must not throw or `longjmp`.
///
/// It returns `SPVGEN_OK`, the status of a call that failed, or `spvgen_fail(..)`. If its code
/// needs new capabilities or interface entries, it ends with `spvgen_finalize`.
typedef spvgen_status (*spvgen_pass_function)(struct spvgen_module *module, void *user_data);

/// A module, and what errors call it.
typedef struct spvgen_named_module {
    spvgen_text name;
    const spvgen_module *module;
} spvgen_named_module;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_named_modules {
    const spvgen_named_module *data;
    size_t count;
} spvgen_named_modules;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_lengths {
    const uint64_t *data;
    size_t count;
} spvgen_lengths;

/// The type of a member, an input, an output or a constant.
typedef struct spvgen_data_type {
    /// A `spvgen_base_type`.
    uint32_t base;
    /// The bits of a scalar.
    uint32_t width;
    uint32_t components;
    uint32_t columns;
    /// The lengths of the arrays around it, outermost first; 0 for a runtime array.
    spvgen_lengths dimensions;
} spvgen_data_type;

/// An input or output of a stage.
typedef struct spvgen_stage_variable {
    spvgen_text name;
    spvgen_inst variable;
    spvgen_data_type type;
    /// Or `SPVGEN_ABSENT`.
    uint32_t location;
    uint32_t component;
    /// Or `SPVGEN_ABSENT`.
    uint32_t builtin;
    bool flat;
    bool used;
} spvgen_stage_variable;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_stage_variables {
    const spvgen_stage_variable *data;
    size_t count;
} spvgen_stage_variables;

/// An entry point.
typedef struct spvgen_entry_point {
    spvgen_text name;
    /// Its `OpEntryPoint`.
    spvgen_inst inst;
    uint32_t execution_model;
    /// Zeros if it has none.
    uint32_t workgroup_size[3];
    spvgen_stage_variables inputs;
    spvgen_stage_variables outputs;
    /// The descriptors that it uses, as indices of the reflection's.
    spvgen_words bindings;
} spvgen_entry_point;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_entry_points {
    const spvgen_entry_point *data;
    size_t count;
} spvgen_entry_points;

/// A member of a buffer or of the push constants.
typedef struct spvgen_block_member {
    spvgen_text name;
    spvgen_data_type type;
    uint32_t offset;
    /// Or 0.
    uint32_t array_stride;
    /// Or 0.
    uint32_t matrix_stride;
    bool row_major;
    uint64_t size;
    /// The members of a struct.
    const struct spvgen_block_member *members;
    size_t member_count;
} spvgen_block_member;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_block_members {
    const struct spvgen_block_member *data;
    size_t count;
} spvgen_block_members;

/// A descriptor, or an array of them.
typedef struct spvgen_descriptor {
    spvgen_text name;
    spvgen_inst variable;
    uint32_t set;
    uint32_t binding;
    /// A `VkDescriptorType`, or `SPVGEN_ABSENT`.
    uint32_t descriptor_type;
    /// Such as "STORAGE_BUFFER".
    spvgen_text descriptor_type_name;
    /// 0 for a runtime array.
    uint64_t count;
    /// The bytes of a buffer, without any runtime array; otherwise 0.
    uint64_t size;
    spvgen_block_members members;
    bool used;
    bool read;
    bool written;
} spvgen_descriptor;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_descriptors {
    const spvgen_descriptor *data;
    size_t count;
} spvgen_descriptors;

/// A block of push constants.
typedef struct spvgen_push_block {
    spvgen_text name;
    spvgen_inst variable;
    uint32_t offset;
    uint64_t size;
    spvgen_block_members members;
    bool used;
} spvgen_push_block;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_push_blocks {
    const spvgen_push_block *data;
    size_t count;
} spvgen_push_blocks;

/// A specialisation constant.
typedef struct spvgen_spec_info {
    spvgen_text name;
    spvgen_inst constant;
    uint32_t id;
    spvgen_data_type type;
    /// The bytes of its `VkSpecializationMapEntry`.
    uint32_t size;
    uint64_t default_bits;
} spvgen_spec_info;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_spec_infos {
    const spvgen_spec_info *data;
    size_t count;
} spvgen_spec_infos;

/// What a program must know to use a module.
typedef struct spvgen_reflection {
    spvgen_entry_points entry_points;
    spvgen_descriptors bindings;
    spvgen_push_blocks push_constants;
    spvgen_spec_infos spec_constants;
} spvgen_reflection;

/// A `VkDescriptorSetLayoutBinding`, with its set.
typedef struct spvgen_layout_binding {
    spvgen_text name;
    uint32_t set;
    uint32_t binding;
    /// A `VkDescriptorType`, or `SPVGEN_ABSENT`.
    uint32_t descriptor_type;
    uint32_t stage_flags;
    /// 0 for a runtime array.
    uint64_t count;
} spvgen_layout_binding;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_layout_bindings {
    const spvgen_layout_binding *data;
    size_t count;
} spvgen_layout_bindings;

/// A `VkPushConstantRange`.
typedef struct spvgen_push_range {
    uint32_t stage_flags;
    uint32_t offset;
    uint64_t size;
} spvgen_push_range;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_push_ranges {
    const spvgen_push_range *data;
    size_t count;
} spvgen_push_ranges;

/// An attribute that the vertex stage takes.
typedef struct spvgen_vertex_input {
    spvgen_text name;
    uint32_t location;
    /// A `VkFormat`.
    uint32_t format;
    bool used;
} spvgen_vertex_input;

/// `count` items. `data` may be null if there are none.
typedef struct spvgen_vertex_inputs {
    const spvgen_vertex_input *data;
    size_t count;
} spvgen_vertex_inputs;

/// What the stages of a pipeline need together.
typedef struct spvgen_pipeline_layout {
    /// By set, and then by binding.
    spvgen_layout_bindings bindings;
    spvgen_push_ranges push_constant_ranges;
    spvgen_vertex_inputs vertex_inputs;
    /// Inputs that the stage before does not supply as they are declared.
    spvgen_texts mismatches;
    /// Descriptors and push constants on which the stages disagree.
    spvgen_texts conflicts;
} spvgen_pipeline_layout;

// ======== Errors ========

/// The message of this thread's latest failure, or "". It lasts until the thread's next call that
/// returns a status.
spvgen_text spvgen_last_error(void);

/// Records a message and returns `SPVGEN_ERROR_OTHER`, for a pass of your own to return.
spvgen_status spvgen_fail(spvgen_text message);

// ======== Memory ========

/// Frees anything that a function gave through a `T **`, in any order. Null is ignored.
void spvgen_free(const void *object);

// ======== Modules ========

/// An empty module for a target such as "vulkan1.2", "opencl2.0" or "spv1.5".
spvgen_status spvgen_module_new(spvgen_text target, spvgen_module **out);

/// A copy, in which the original's present handles work too.
spvgen_status spvgen_module_clone(const spvgen_module *module, spvgen_module **out);

/// Empties a module, and keeps its memory and target. All its handles go stale.
spvgen_status spvgen_module_clear(spvgen_module *module);

/// The version, generator and id bound.
spvgen_status spvgen_get_header(const spvgen_module *module,
                                spvgen_module_header *out);

/// Sets the header's generator word.
spvgen_status spvgen_set_generator(spvgen_module *module, uint32_t generator);

/// Numbers the ids densely, in binary order. No handle changes.
spvgen_status spvgen_assign_ids(spvgen_module *module);

// ======== Reading and writing ========

/// Reads a binary of `size` bytes, in either byte order and at any alignment.
spvgen_status spvgen_module_read(const void *data, size_t size, spvgen_module **out);

/// Reads assembly text.
spvgen_status spvgen_module_parse(spvgen_text text, spvgen_module **out);

/// The binary, in native byte order. What was read and not edited comes back word for word.
spvgen_status spvgen_module_write(const spvgen_module *module, spvgen_words **out);

/// The module as assembly text, even while it is unfinished.
spvgen_status spvgen_module_print(const spvgen_module *module, spvgen_string **out);

/// Text to words, without building a module. The version is that of `target`, or for "" the text's.
spvgen_status spvgen_assemble(spvgen_text text,
                              spvgen_text target,
                              uint32_t flags,
                              spvgen_words **out);

/// A binary of `size` bytes to text, without building a module, so it need not be a valid one.
spvgen_status spvgen_disassemble(const void *data,
                                 size_t size,
                                 uint32_t flags,
                                 spvgen_string **out);

/// The name of an opcode, such as "OpFAdd".
spvgen_status spvgen_op_name(uint32_t op, spvgen_string **out);

// ======== Targets and requirements ========

/// Sets what the module is meant for, and rewrites nothing. A module that was read has only the
/// rules of SPIR-V itself until then.
spvgen_status spvgen_set_target(spvgen_module *module, spvgen_text target);

/// Narrows the target to a device that has only these capabilities and extensions.
spvgen_status spvgen_set_device(spvgen_module *module,
                                spvgen_words capabilities,
                                spvgen_texts extensions);

/// Makes the target's version a ceiling: `spvgen_finalize` then picks the lowest that fits.
spvgen_status spvgen_use_lowest_version(spvgen_module *module);

/// Makes a built or edited module ready to write: its variables' phis, interfaces, capabilities,
/// extensions, memory model and ids.
spvgen_status spvgen_finalize(spvgen_module *module);

/// Moves the module to another target and its version, rewriting what that demands.
spvgen_status spvgen_retarget(spvgen_module *module, spvgen_text target);

/// Removes the capabilities and extensions that are certainly unneeded, and declares what is missing.
spvgen_status spvgen_trim_requirements(spvgen_module *module);

/// Declares a capability, and keeps it through finalizing and trimming.
spvgen_status spvgen_require_capability(spvgen_module *module, uint32_t capability);

/// Declares an extension, and keeps it through finalizing and trimming.
spvgen_status spvgen_require_extension(spvgen_module *module, spvgen_text extension);

/// Whether the capability is declared, or implied by one that is.
spvgen_status spvgen_has_capability(const spvgen_module *module,
                                    uint32_t capability,
                                    bool *out);

/// Whether the extension is declared.
spvgen_status spvgen_has_extension(const spvgen_module *module,
                                   spvgen_text extension,
                                   bool *out);

/// Sets or replaces the addressing and memory model.
spvgen_status spvgen_set_memory_model(spvgen_module *module,
                                      uint32_t addressing,
                                      uint32_t memory);

// ======== Verifying ========

/// Checks the module for its own target. The message lists every fault. Finalize a built one first.
spvgen_status spvgen_verify(const spvgen_module *module);

/// Checks the module for `target`, or for "" its own. An invalid module is no failure of this call.
spvgen_status spvgen_verify_report(const spvgen_module *module,
                                   spvgen_text target,
                                   uint32_t flags,
                                   spvgen_report **out);

// ======== Walking a module ========

/// The instructions that a `spvgen_module_listing` names. It is a snapshot, so you can edit meanwhile.
spvgen_status spvgen_module_list(const spvgen_module *module,
                                 uint32_t listing,
                                 spvgen_insts **out);

/// The instructions that a `spvgen_inst_listing` names, as a snapshot.
spvgen_status spvgen_inst_list(const spvgen_module *module,
                               spvgen_inst inst,
                               uint32_t listing,
                               spvgen_insts **out);

/// The instruction that a `spvgen_relation` names, or none.
spvgen_status spvgen_inst_related(const spvgen_module *module,
                                  spvgen_inst inst,
                                  uint32_t relation,
                                  spvgen_inst *out);

/// Whether every path to the block `later` passes the block `earlier`.
spvgen_status spvgen_dominates(const spvgen_module *module,
                               spvgen_inst earlier,
                               spvgen_inst later,
                               bool *out);

/// Whether a handle works in this module. Any handle may be asked about.
spvgen_status spvgen_contains(const spvgen_module *module,
                              spvgen_inst inst,
                              bool *out);

/// The instruction with this result id, or none.
spvgen_status spvgen_find_id(const spvgen_module *module,
                             uint32_t id,
                             spvgen_inst *out);

/// The first instruction with this `OpName`, or none.
spvgen_status spvgen_find_name(const spvgen_module *module,
                               spvgen_text name,
                               spvgen_inst *out);

/// The first `OpEntryPoint` of this name, or none. Its operand 1 is the function.
spvgen_status spvgen_find_entry_point(const spvgen_module *module,
                                      spvgen_text name,
                                      spvgen_inst *out);

// ======== Asking about an instruction ========

/// The opcode.
spvgen_status spvgen_inst_op(const spvgen_module *module,
                             spvgen_inst inst,
                             uint32_t *out);

/// The result id, or 0.
spvgen_status spvgen_inst_id(const spvgen_module *module,
                             spvgen_inst inst,
                             uint32_t *out);

/// A mask of `spvgen_trait`s.
spvgen_status spvgen_inst_traits(const spvgen_module *module,
                                 spvgen_inst inst,
                                 uint32_t *out);

/// How many operands follow the result type and id. A string or a wide number is one.
spvgen_status spvgen_inst_operand_count(const spvgen_module *module,
                                        spvgen_inst inst,
                                        size_t *out);

/// An operand, of the kind `INST`, `U32` or `U64`. It is `NONE` past the last, for a string, and for
/// a number of more than 64 bits.
spvgen_status spvgen_inst_operand(const spvgen_module *module,
                                  spvgen_inst inst,
                                  size_t index,
                                  spvgen_arg *out);

/// An operand that is a string, with U+FFFD for bytes that are not UTF-8.
spvgen_status spvgen_inst_string(const spvgen_module *module,
                                 spvgen_inst inst,
                                 size_t index,
                                 spvgen_string **out);

/// The instruction's binary form, with the ids that the module now has.
spvgen_status spvgen_inst_write(const spvgen_module *module,
                                spvgen_inst inst,
                                spvgen_words **out);

/// The instruction as a line of assembly.
spvgen_status spvgen_inst_print(const spvgen_module *module,
                                spvgen_inst inst,
                                spvgen_string **out);

/// The place in the source that it came from.
spvgen_status spvgen_inst_location(const spvgen_module *module,
                                   spvgen_inst inst,
                                   spvgen_source_location **out);

/// Which `GLSL.std.450` instruction it is, or 0. The arguments of one start at operand 2.
spvgen_status spvgen_inst_glsl_op(const spvgen_module *module,
                                  spvgen_inst inst,
                                  uint32_t *out);

/// The value of a scalar constant, of the kind `BOOL`, `I64`, `U64` or `F64`. Otherwise `NONE`.
spvgen_status spvgen_inst_constant(const spvgen_module *module,
                                   spvgen_inst inst,
                                   spvgen_arg *out);

/// Whether it is this integer constant, or a vector of it.
spvgen_status spvgen_inst_equals_int(const spvgen_module *module,
                                     spvgen_inst inst,
                                     int64_t value,
                                     bool *out);

/// Whether it is this float constant, or a vector of it. The two zeros differ.
spvgen_status spvgen_inst_equals_float(const spvgen_module *module,
                                       spvgen_inst inst,
                                       double value,
                                       bool *out);

/// What a type's operands say.
spvgen_status spvgen_type_describe(const spvgen_module *module,
                                   spvgen_inst type,
                                   spvgen_type_info *out);

/// The type of a struct's member, or of any element, column or component; otherwise none.
spvgen_status spvgen_type_member(const spvgen_module *module,
                                 spvgen_inst type,
                                 uint32_t index,
                                 spvgen_inst *out);

/// The bytes that a type takes by its offsets and strides. A runtime array counts as empty.
spvgen_status spvgen_type_size(const spvgen_module *module,
                               spvgen_inst type,
                               uint64_t *out);

// ======== Names and decorations ========

/// The name, or "".
spvgen_status spvgen_get_name(const spvgen_module *module,
                              spvgen_inst inst,
                              uint32_t member,
                              spvgen_string **out);

/// Sets or replaces a name. "" removes it.
spvgen_status spvgen_set_name(spvgen_module *module,
                              spvgen_inst inst,
                              uint32_t member,
                              spvgen_text name);

/// `NONE` if it lacks the decoration. Otherwise the first operand, such as a binding, or a true
/// `BOOL` if there is none or it is a string.
spvgen_status spvgen_get_decoration(const spvgen_module *module,
                                    spvgen_inst inst,
                                    uint32_t member,
                                    uint32_t decoration,
                                    spvgen_arg *out);

/// Sets a decoration, replacing any of the same kind. On a type, it affects all its users.
/// Each number becomes one word, and must fit.
spvgen_status spvgen_decorate(spvgen_module *module,
                              spvgen_inst inst,
                              uint32_t member,
                              uint32_t decoration,
                              spvgen_args operands);

/// Removes a decoration, if it is there.
spvgen_status spvgen_remove_decoration(spvgen_module *module,
                                       spvgen_inst inst,
                                       uint32_t member,
                                       uint32_t decoration);

/// Adds every decoration of `from` and its members to `to`.
spvgen_status spvgen_copy_decorations(spvgen_module *module,
                                      spvgen_inst from,
                                      spvgen_inst to);

// ======== Editing instructions ========

/// Makes every use of `old` a use of `value`, and erases `old`.
spvgen_status spvgen_replace(spvgen_module *module,
                             spvgen_inst old,
                             spvgen_inst value);

/// Makes every use of `old` a use of `value`, except in the instructions `kept`.
spvgen_status spvgen_replace_uses(spvgen_module *module,
                                  spvgen_inst old,
                                  spvgen_inst value,
                                  spvgen_insts kept);

/// Erases instructions, blocks or functions, which may use each other. Any other use refuses it.
spvgen_status spvgen_erase(spvgen_module *module, spvgen_insts insts);

/// Replaces one operand. A number cannot replace an instruction, nor an instruction a number.
/// A number takes the width of the one that it replaces, and must fit; splicing can change a width.
spvgen_status spvgen_set_operand(spvgen_module *module,
                                 spvgen_inst inst,
                                 size_t index,
                                 spvgen_arg operand);

/// Replaces `count` operands from `index` on with any number of others.
spvgen_status spvgen_splice_operands(spvgen_module *module,
                                     spvgen_inst inst,
                                     size_t index,
                                     size_t count,
                                     spvgen_args operands);

/// Changes the opcode, and keeps the operands.
spvgen_status spvgen_set_op(spvgen_module *module, spvgen_inst inst, uint32_t op);

/// Changes the result type.
spvgen_status spvgen_set_type(spvgen_module *module,
                              spvgen_inst inst,
                              spvgen_inst type);

/// Moves an instruction to a `spvgen_place`.
spvgen_status spvgen_move(spvgen_module *module,
                          spvgen_inst inst,
                          uint32_t place,
                          spvgen_inst anchor);

/// Inserts an instruction exactly as given, without the builder's inference and checks. `type` may
/// be none, and `out` null.
spvgen_status spvgen_insert(spvgen_module *module,
                            uint32_t place,
                            spvgen_inst anchor,
                            uint32_t op,
                            spvgen_inst type,
                            spvgen_args operands,
                            spvgen_inst *out);

// ======== Editing control flow ========

/// Gives a function with any flow graph, or for none every function, the structure that shaders
/// need. `changed` may be null.
spvgen_status spvgen_structurize(spvgen_module *module,
                                 spvgen_inst function,
                                 bool *changed);

/// Moves `first` and all after it to a new block, which the old one branches to. `out` may be null.
spvgen_status spvgen_split_block(spvgen_module *module,
                                 spvgen_inst first,
                                 spvgen_inst *out);

/// Adds an empty block that runs exactly when control passes from `from` to `to`. `out` may be null.
spvgen_status spvgen_split_edge(spvgen_module *module,
                                spvgen_inst from,
                                spvgen_inst to,
                                spvgen_inst *out);

/// Makes `block` always branch to `target`, and removes the blocks that are then unreachable.
spvgen_status spvgen_fold_branch(spvgen_module *module,
                                 spvgen_inst block,
                                 spvgen_inst target);

/// Runs `first` to `last` of one block only if `condition` holds, and gives their new block. Later
/// uses of `last` otherwise get `fallback`, or for none zero. `out` may be null.
spvgen_status spvgen_guard(spvgen_module *module,
                           spvgen_inst first,
                           spvgen_inst last,
                           spvgen_inst condition,
                           spvgen_inst fallback,
                           spvgen_inst *out);

/// Replaces a call with a copy of the callee's body.
spvgen_status spvgen_inline_call(spvgen_module *module, spvgen_inst call);

/// Adds a copy of a function.
spvgen_status spvgen_clone_function(spvgen_module *module,
                                    spvgen_inst function,
                                    spvgen_inst *out);

// ======== Types ========

/// `OpTypeVoid`. Asking twice gives the same type, here and below, except for a struct.
spvgen_status spvgen_type_void(spvgen_module *module, spvgen_inst *out);

/// `OpTypeBool`.
spvgen_status spvgen_type_bool(spvgen_module *module, spvgen_inst *out);

/// `OpTypeInt`. A kernel has one type for both signs.
spvgen_status spvgen_type_int(spvgen_module *module,
                              uint32_t width,
                              bool is_signed,
                              spvgen_inst *out);

/// An IEEE 754 `OpTypeFloat`.
spvgen_status spvgen_type_float(spvgen_module *module,
                                uint32_t width,
                                spvgen_inst *out);

/// `OpTypeVector`.
spvgen_status spvgen_type_vector(spvgen_module *module,
                                 spvgen_inst component,
                                 uint32_t count,
                                 spvgen_inst *out);

/// `OpTypeMatrix`.
spvgen_status spvgen_type_matrix(spvgen_module *module,
                                 spvgen_inst column,
                                 uint32_t columns,
                                 spvgen_inst *out);

/// `OpTypeArray`, whose length is a number, a constant or a specialisation constant.
spvgen_status spvgen_type_array(spvgen_module *module,
                                spvgen_inst element,
                                spvgen_arg length,
                                spvgen_inst *out);

/// `OpTypeRuntimeArray`.
spvgen_status spvgen_type_runtime_array(spvgen_module *module,
                                        spvgen_inst element,
                                        spvgen_inst *out);

/// A new struct.
spvgen_status spvgen_type_struct(spvgen_module *module,
                                 spvgen_text name,
                                 spvgen_members members,
                                 spvgen_inst *out);

/// A struct that can be pointed at now, and given its members with `spvgen_define_struct`.
spvgen_status spvgen_declare_struct(spvgen_module *module, spvgen_inst *out);

/// Gives a declared struct its members, and unless `layout` is the default, their offsets.
spvgen_status spvgen_define_struct(spvgen_module *module,
                                   spvgen_inst declared,
                                   spvgen_text name,
                                   spvgen_members members,
                                   uint32_t layout);

/// `OpTypePointer`. What a buffer device address points at gets std430, unless it has a layout.
spvgen_status spvgen_type_pointer(spvgen_module *module,
                                  uint32_t storage_class,
                                  spvgen_inst pointee,
                                  spvgen_inst *out);

/// An image whose texels have components of this type. `flags` is a mask of `spvgen_image_flag`s.
spvgen_status spvgen_type_image(spvgen_module *module,
                                spvgen_inst component,
                                uint32_t dim,
                                uint32_t format,
                                uint32_t flags,
                                spvgen_inst *out);

/// Any other type, such as `OpTypeSampler`, from its opcode and exact operands.
spvgen_status spvgen_type_other(spvgen_module *module,
                                uint32_t op,
                                spvgen_args operands,
                                spvgen_inst *out);

/// A twin with the offsets and strides of a `spvgen_layout`. The default gives the type itself.
spvgen_status spvgen_type_with_layout(spvgen_module *module,
                                      spvgen_inst type,
                                      uint32_t layout,
                                      spvgen_inst *out);

// ======== Constants ========

/// A constant, found or added: from one number, splatted for a vector, or from each member.
spvgen_status spvgen_constant(spvgen_module *module,
                              spvgen_inst type,
                              spvgen_args members,
                              spvgen_inst *out);

/// The scalar with these bits, or the vector or matrix with them in every component.
spvgen_status spvgen_constant_from_bits(spvgen_module *module,
                                        spvgen_inst type,
                                        uint64_t bits,
                                        spvgen_inst *out);

/// `OpConstantNull`.
spvgen_status spvgen_constant_null(spvgen_module *module,
                                   spvgen_inst type,
                                   spvgen_inst *out);

/// A global `OpUndef`.
spvgen_status spvgen_undef(spvgen_module *module,
                           spvgen_inst type,
                           spvgen_inst *out);

/// A new scalar specialisation constant with this `SpecId` and default.
spvgen_status spvgen_spec_constant(spvgen_module *module,
                                   uint32_t id,
                                   spvgen_inst type,
                                   spvgen_arg value,
                                   spvgen_inst *out);

/// The constant that an instruction computes from its constant operands, or none.
spvgen_status spvgen_evaluate(spvgen_module *module,
                              spvgen_inst inst,
                              spvgen_inst *out);

// ======== Global variables ========

/// A variable of any storage class that holds a `type`. `initializer` is empty, a number or a constant.
spvgen_status spvgen_global_variable(spvgen_module *module,
                                     spvgen_text name,
                                     uint32_t storage_class,
                                     spvgen_inst type,
                                     spvgen_args initializer,
                                     spvgen_inst *out);

/// An input of the stage.
spvgen_status spvgen_input(spvgen_module *module,
                           spvgen_text name,
                           spvgen_inst type,
                           uint32_t location,
                           spvgen_inst *out);

/// An output of the stage.
spvgen_status spvgen_output(spvgen_module *module,
                            spvgen_text name,
                            spvgen_inst type,
                            uint32_t location,
                            spvgen_inst *out);

/// A built-in variable with its usual type and direction, found or added.
spvgen_status spvgen_builtin(spvgen_module *module,
                             uint32_t builtin,
                             spvgen_inst *out);

/// A built-in input of this type.
spvgen_status spvgen_builtin_input(spvgen_module *module,
                                   uint32_t builtin,
                                   spvgen_inst type,
                                   spvgen_inst *out);

/// A built-in output of this type.
spvgen_status spvgen_builtin_output(spvgen_module *module,
                                    uint32_t builtin,
                                    spvgen_inst type,
                                    spvgen_inst *out);

/// A uniform buffer, with offsets and strides. A type that is not a struct becomes member 0.
spvgen_status spvgen_uniform_buffer(spvgen_module *module,
                                    spvgen_text name,
                                    spvgen_inst type,
                                    spvgen_binding_point binding,
                                    spvgen_inst *out);

/// A storage buffer, in a block as for a uniform buffer.
spvgen_status spvgen_storage_buffer(spvgen_module *module,
                                    spvgen_text name,
                                    spvgen_inst type,
                                    spvgen_binding_point binding,
                                    spvgen_inst *out);

/// The push constants, in a block as for a uniform buffer.
spvgen_status spvgen_push_constants(spvgen_module *module,
                                    spvgen_text name,
                                    spvgen_inst type,
                                    spvgen_inst *out);

/// An image, sampler, acceleration structure or other opaque resource.
spvgen_status spvgen_resource(spvgen_module *module,
                              spvgen_text name,
                              spvgen_inst type,
                              spvgen_binding_point binding,
                              spvgen_inst *out);

// ======== Functions and entry points ========

/// A function that can be called now, and given its body with `spvgen_begin_function`.
spvgen_status spvgen_declare_function(spvgen_module *module,
                                      spvgen_text name,
                                      spvgen_inst result,
                                      spvgen_insts parameters,
                                      spvgen_inst *out);

/// Makes a function an entry point. `spvgen_finalize` lists its interface. `out` may be null.
spvgen_status spvgen_add_entry_point(spvgen_module *module,
                                     uint32_t execution_model,
                                     spvgen_inst function,
                                     spvgen_text name,
                                     spvgen_inst *out);

/// Removes an `OpEntryPoint`, and its execution modes unless another shares its function.
spvgen_status spvgen_remove_entry_point(spvgen_module *module,
                                        spvgen_inst entry_point);

/// Sets an execution mode of an entry point's function, replacing any of the same kind.
/// Each number becomes one word, and must fit.
spvgen_status spvgen_set_execution_mode(spvgen_module *module,
                                        spvgen_inst function,
                                        uint32_t mode,
                                        spvgen_args operands);

// ======== Builders ========

/// A builder at a `spvgen_place`.
spvgen_status spvgen_builder_new(spvgen_module *module,
                                 uint32_t place,
                                 spvgen_inst anchor,
                                 spvgen_builder **out);

/// A builder in the first block of a declared function. End with `spvgen_finish`.
spvgen_status spvgen_begin_function(spvgen_module *module,
                                    spvgen_inst function,
                                    spvgen_builder **out);

/// Completes the builder's function: ends an open block, turns variables into values and phis, and
/// reports what is unfinished or is used where it may not have been computed.
spvgen_status spvgen_finish(spvgen_builder *builder);

/// Moves the builder to a `spvgen_place`.
spvgen_status spvgen_builder_move(spvgen_builder *builder,
                                  uint32_t place,
                                  spvgen_inst anchor);

/// The block that the next instruction goes into.
spvgen_status spvgen_builder_block(spvgen_builder *builder, spvgen_inst *out);

/// Whether the builder is past the terminator of its block.
spvgen_status spvgen_builder_is_terminated(spvgen_builder *builder, bool *out);

/// A parameter of the builder's function.
spvgen_status spvgen_builder_parameter(spvgen_builder *builder,
                                       size_t index,
                                       spvgen_inst *out);

/// What is built from now on comes from this place in the source, or for a `file` of "" from none.
spvgen_status spvgen_builder_line(spvgen_builder *builder,
                                  spvgen_text file,
                                  uint32_t line,
                                  uint32_t column);

/// A new variable, which is undefined until it is set. It works with any control flow.
spvgen_status spvgen_variable_declare(spvgen_builder *builder,
                                      spvgen_inst type,
                                      spvgen_variable *out);

/// Assigns to a variable.
spvgen_status spvgen_variable_set(spvgen_builder *builder,
                                  spvgen_variable variable,
                                  spvgen_arg value);

/// The value of a variable.
spvgen_status spvgen_variable_get(spvgen_builder *builder,
                                  spvgen_variable variable,
                                  spvgen_inst *out);

// ======== Building instructions. In this part, `out` may be null. ========

/// Any instruction, with the operands that follow its result. For a `type` of none, the result type
/// is inferred; a conversion or a composite needs one.
spvgen_status spvgen_build(spvgen_builder *builder,
                           uint32_t op,
                           spvgen_inst type,
                           spvgen_args operands,
                           spvgen_inst *out);

/// An instruction of `GLSL.std.450`, which is imported when needed. `type` may be none.
spvgen_status spvgen_build_glsl(spvgen_builder *builder,
                                uint32_t number,
                                spvgen_inst type,
                                spvgen_args operands,
                                spvgen_inst *out);

/// An instruction of `OpenCL.std`, which is imported when needed. `type` may be none.
spvgen_status spvgen_build_opencl(spvgen_builder *builder,
                                  uint32_t number,
                                  spvgen_inst type,
                                  spvgen_args operands,
                                  spvgen_inst *out);

/// An instruction of any other set. `type` may be none for a non-semantic one.
spvgen_status spvgen_build_extended(spvgen_builder *builder,
                                    spvgen_text set,
                                    uint32_t number,
                                    spvgen_inst type,
                                    spvgen_args operands,
                                    spvgen_inst *out);

/// A `spvgen_operation`.
spvgen_status spvgen_build_operation(spvgen_builder *builder,
                                     uint32_t operation,
                                     spvgen_args operands,
                                     spvgen_inst *out);

/// One instruction as binary words, whose ids are found through the grammar. Types are not checked.
spvgen_status spvgen_build_words(spvgen_builder *builder,
                                 spvgen_words words,
                                 spvgen_inst *out);

/// A cast between numbers and booleans, as in C.
spvgen_status spvgen_build_convert(spvgen_builder *builder,
                                   spvgen_inst type,
                                   spvgen_arg value,
                                   spvgen_inst *out);

/// A value as one of a twin type, such as a struct from a buffer as the same without a layout.
spvgen_status spvgen_build_copy_logical(spvgen_builder *builder,
                                        spvgen_inst type,
                                        spvgen_inst value,
                                        spvgen_inst *out);

/// A vector whose components are all this scalar.
spvgen_status spvgen_build_splat(spvgen_builder *builder,
                                 spvgen_arg scalar,
                                 uint32_t lanes,
                                 spvgen_inst *out);

/// Some components of a vector: a scalar for one index, and otherwise a vector.
spvgen_status spvgen_build_swizzle(spvgen_builder *builder,
                                   spvgen_inst vector,
                                   spvgen_words indices,
                                   spvgen_inst *out);

/// Stores to a part of what `base` points at.
spvgen_status spvgen_build_store_at(spvgen_builder *builder,
                                    spvgen_inst base,
                                    spvgen_args indices,
                                    spvgen_arg value);

/// A variable in the function's memory. `initializer` is empty, a number or a constant.
spvgen_status spvgen_build_local(spvgen_builder *builder,
                                 spvgen_text name,
                                 spvgen_inst type,
                                 spvgen_args initializer,
                                 spvgen_inst *out);

/// A pointer to a built-in, even one that is a member of a block such as `gl_PerVertex`.
spvgen_status spvgen_build_builtin(spvgen_builder *builder,
                                   uint32_t builtin,
                                   spvgen_inst *out);

// ======== Building control flow ========

/// Begins what runs if `condition` holds. A construct can begin in the middle of a block.
spvgen_status spvgen_begin_if(spvgen_builder *builder,
                              spvgen_arg condition,
                              spvgen_construct *out);

/// Begins what runs if the condition does not hold.
spvgen_status spvgen_begin_else(spvgen_builder *builder, spvgen_construct construct);

/// Begins the body of a loop, which runs until it breaks.
spvgen_status spvgen_begin_loop(spvgen_builder *builder, spvgen_construct *out);

/// Begins the body of a loop whose `counter` goes from `start` up to, but without, `end`.
spvgen_status spvgen_begin_for_range(spvgen_builder *builder,
                                     spvgen_arg start,
                                     spvgen_arg end,
                                     spvgen_inst *counter,
                                     spvgen_construct *out);

/// Gives a loop hints, such as `Unroll`, with any parameters that they take.
spvgen_status spvgen_set_loop_control(spvgen_builder *builder,
                                      spvgen_construct loop,
                                      uint32_t control,
                                      spvgen_args parameters);

/// Ends a loop's body, and begins what runs after each round, even one that was cut short.
spvgen_status spvgen_begin_continuing(spvgen_builder *builder, spvgen_construct loop);

/// Begins a `switch`. A case must begin before anything else is built.
spvgen_status spvgen_begin_switch(spvgen_builder *builder,
                                  spvgen_inst selector,
                                  spvgen_construct *out);

/// Ends any case before, and begins one for these numbers. Cases do not fall through.
spvgen_status spvgen_begin_case(spvgen_builder *builder,
                                spvgen_construct construct,
                                spvgen_args values);

/// Ends any case before, and begins what runs if no case does.
spvgen_status spvgen_begin_default_case(spvgen_builder *builder,
                                        spvgen_construct construct);

/// Ends the innermost construct, and goes on after it.
spvgen_status spvgen_end(spvgen_builder *builder, spvgen_construct construct);

/// Ends a loop from `spvgen_begin_loop`, which goes round again only if `condition` holds.
spvgen_status spvgen_end_loop_while(spvgen_builder *builder,
                                    spvgen_construct loop,
                                    spvgen_arg condition);

/// Leaves a loop or switch, from any depth.
spvgen_status spvgen_break(spvgen_builder *builder, spvgen_construct construct);

/// Leaves a loop if `condition` holds.
spvgen_status spvgen_break_if(spvgen_builder *builder,
                              spvgen_construct loop,
                              spvgen_arg condition);

/// Leaves a loop unless `condition` holds.
spvgen_status spvgen_break_unless(spvgen_builder *builder,
                                  spvgen_construct loop,
                                  spvgen_arg condition);

/// Skips the rest of a loop's body.
spvgen_status spvgen_continue(spvgen_builder *builder, spvgen_construct loop);

/// Skips the rest of a loop's body if `condition` holds.
spvgen_status spvgen_continue_if(spvgen_builder *builder,
                                 spvgen_construct loop,
                                 spvgen_arg condition);

/// A block that can be branched to now, and begun later with `spvgen_label`.
spvgen_status spvgen_declare_block(spvgen_builder *builder, spvgen_inst *out);

/// Goes on at the end of `block`. If that has no place yet, it is put after the present one.
spvgen_status spvgen_label(spvgen_builder *builder, spvgen_inst block);

/// Has the function structured when it is finished, so that its branches can go anywhere.
spvgen_status spvgen_structurize_on_finish(spvgen_builder *builder);

/// A phi in the builder's block, which `spvgen_add_incoming` fills later.
spvgen_status spvgen_deferred_phi(spvgen_builder *builder,
                                  spvgen_inst type,
                                  spvgen_inst *out);

/// Gives a phi its value for when control comes from `block`.
spvgen_status spvgen_add_incoming(spvgen_builder *builder,
                                  spvgen_inst phi,
                                  spvgen_arg value,
                                  spvgen_inst block);

/// A value that can be used now, and given later with `spvgen_define_value`.
spvgen_status spvgen_declare_value(spvgen_builder *builder,
                                   spvgen_inst type,
                                   spvgen_inst *out);

/// Makes every use of a declared value a use of `value`. The declared handle goes stale.
spvgen_status spvgen_define_value(spvgen_builder *builder,
                                  spvgen_inst declared,
                                  spvgen_arg value);

// ======== Optimising, and passes of your own ========

/// Runs what the flags of `spvgen opt` ask for, such as "-O" or "--passes=inline,dead-code". Then it
/// renumbers the ids, and checks the result unless given "--skip-validation".
spvgen_status spvgen_optimize(spvgen_module *module,
                              spvgen_texts flags);

/// A pipeline with no passes.
spvgen_status spvgen_pipeline_new(spvgen_pipeline **out);

/// Appends the passes that the flags ask for. A setting such as "--verify-each" holds for these,
/// and for your own passes among and directly after them.
spvgen_status spvgen_pipeline_add_flags(spvgen_pipeline *pipeline,
                                        spvgen_texts flags);

/// Adds a pass at a `spvgen_pass_place`. `user_data` is only handed on, whenever the pass runs.
spvgen_status spvgen_pipeline_add_pass(spvgen_pipeline *pipeline,
                                       uint32_t place,
                                       spvgen_text anchor,
                                       spvgen_text name,
                                       spvgen_pass_function function,
                                       void *user_data);

/// Runs the passes, and checks the result unless a flag said not to. After a failure, the module is
/// as the failing pass left it.
///
/// `log` gets what "--print-all" and "--time-report" print. It and `changed` may be null.
spvgen_status spvgen_pipeline_run(const spvgen_pipeline *pipeline,
                                  spvgen_module *module,
                                  bool *changed,
                                  spvgen_string **log);

// ======== Linking and importing ========

/// Exports a function or global variable as `name`.
spvgen_status spvgen_mark_export(spvgen_module *module,
                                 spvgen_inst inst,
                                 spvgen_text name);

/// Turns a function or global variable into an import of `name`.
spvgen_status spvgen_mark_import(spvgen_module *module,
                                 spvgen_inst inst,
                                 spvgen_text name);

/// Joins modules, resolving imports against exports. For a `target` of "", the result has the
/// newest version among them.
spvgen_status spvgen_link(spvgen_named_modules modules,
                          spvgen_text target,
                          uint32_t flags,
                          spvgen_module **out);

/// A new module with one `OpEntryPoint`, and only what that needs.
spvgen_status spvgen_extract_entry_point(const spvgen_module *module,
                                         spvgen_inst entry_point,
                                         spvgen_module **out);

/// A library of the module as it is now. The module's present handles name its parts.
spvgen_status spvgen_library_new(const spvgen_module *module, spvgen_library **out);

/// The one function that answers to `name`, which may lack the mangling of GLSL or OpenCL.
spvgen_status spvgen_library_function(const spvgen_library *library,
                                      spvgen_text name,
                                      spvgen_inst *out);

/// An importer from `library` into `module`. It keeps both alive.
spvgen_status spvgen_importer_new(const spvgen_library *library,
                                  spvgen_module *module,
                                  spvgen_importer **out);

/// Lets the module's `own` stand for the library's `original` in what is imported from now on.
spvgen_status spvgen_importer_bind(spvgen_importer *importer,
                                   spvgen_inst original,
                                   spvgen_inst own);

/// Copies a function, global, type or constant of the library with all that it needs, unless it
/// was copied before, and gives the module's handle.
spvgen_status spvgen_import(spvgen_importer *importer,
                            spvgen_inst original,
                            spvgen_inst *out);

// ======== Reflection ========

/// The entry points, descriptors, push constants and specialisation constants.
spvgen_status spvgen_reflect(const spvgen_module *module, spvgen_reflection **out);

/// The same with every detail, as JSON.
spvgen_status spvgen_reflect_json(const spvgen_module *module, spvgen_string **out);

// ======== The layout of a Vulkan pipeline ========

/// Describes every entry point of these modules as one pipeline. With `maintenance4`, an output may
/// have more components than the input that reads it.
spvgen_status spvgen_reflect_pipeline(spvgen_named_modules modules,
                                      bool maintenance4,
                                      spvgen_pipeline_layout **out);

// ======== Handles and operands ========

/// The handle that names nothing.
static inline spvgen_inst spvgen_none(void) {
    spvgen_inst none = {0};
    return none;
}

/// Whether two handles name the same instruction.
static inline bool spvgen_same(spvgen_inst a, spvgen_inst b) {
    return a.bits == b.bits;
}

/// Whether a handle names nothing.
static inline bool spvgen_is_none(spvgen_inst inst) { return spvgen_same(inst, spvgen_none()); }

/// An operand of any `spvgen_arg_kind` but `SPVGEN_ARG_INST`.
static inline spvgen_arg spvgen_literal(uint32_t kind, uint64_t bits) {
    spvgen_arg arg = {kind, {0}, bits};
    return arg;
}

/// An instruction as an operand.
static inline spvgen_arg spvgen_value(spvgen_inst inst) {
    spvgen_arg arg = {SPVGEN_ARG_INST, inst, 0};
    return arg;
}

/// Numbers as operands. An enumerant or a mask is a `spvgen_u32`.
static inline spvgen_arg spvgen_bool(bool x) { return spvgen_literal(SPVGEN_ARG_BOOL, x); }
static inline spvgen_arg spvgen_i32(int32_t x) { return spvgen_literal(SPVGEN_ARG_I32, (uint32_t)x); }
static inline spvgen_arg spvgen_u32(uint32_t x) { return spvgen_literal(SPVGEN_ARG_U32, x); }
static inline spvgen_arg spvgen_i64(int64_t x) { return spvgen_literal(SPVGEN_ARG_I64, (uint64_t)x); }
static inline spvgen_arg spvgen_u64(uint64_t x) { return spvgen_literal(SPVGEN_ARG_U64, x); }

static inline spvgen_arg spvgen_f32(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return spvgen_literal(SPVGEN_ARG_F32, bits);
}

static inline spvgen_arg spvgen_f64(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return spvgen_literal(SPVGEN_ARG_F64, bits);
}

/// A string as an operand. It is borrowed, not copied.
static inline spvgen_arg spvgen_str(spvgen_text text) {
    return spvgen_literal(SPVGEN_ARG_TEXT, (uintptr_t)text);
}

/// The number in an operand of the kind `SPVGEN_ARG_F64`.
static inline double spvgen_as_f64(spvgen_arg arg) {
    double x;
    memcpy(&x, &arg.bits, sizeof x);
    return x;
}

#ifdef __cplusplus
}
#else
/// An array argument, written in place: `SPVGEN_LIST(spvgen_texts, spvgen_text, "-O")`.
#define SPVGEN_LIST(array, item, ...) \
    ((array){(item[]){__VA_ARGS__}, sizeof((item[]){__VA_ARGS__}) / sizeof(item)})
#define SPVGEN_ARGS(...) SPVGEN_LIST(spvgen_args, spvgen_arg, __VA_ARGS__)
#define SPVGEN_INSTS(...) SPVGEN_LIST(spvgen_insts, spvgen_inst, __VA_ARGS__)
#define SPVGEN_TEXTS(...) SPVGEN_LIST(spvgen_texts, spvgen_text, __VA_ARGS__)
#define SPVGEN_WORDS(...) SPVGEN_LIST(spvgen_words, uint32_t, __VA_ARGS__)
#define SPVGEN_NO_ARGS ((spvgen_args){NULL, 0})
#define SPVGEN_NO_INSTS ((spvgen_insts){NULL, 0})
#endif

#endif
