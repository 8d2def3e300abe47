// Making a module's types, constants, variables and functions.

#pragma once

#include "graph.hpp"

namespace spvgen {

/// Names for `type_of`, which also takes `void`, `bool`, numbers, `T[N]` and `T[]`.
template <class T, uint32_t N> struct Vector {};
template <class T, uint32_t Columns, uint32_t Rows> struct Matrix {};
using Vec2 = Vector<float, 2>;
using Vec3 = Vector<float, 3>;
using Vec4 = Vector<float, 4>;
using Mat4 = Matrix<float, 4, 4>;

/// Where a descriptor is bound.
struct Binding {
    uint32_t set = 0;
    uint32_t binding = 0;
    /// 0 for one descriptor, the length of an array of them, or `SPVGEN_UNBOUNDED`.
    uint32_t count = 0;
    spvgen_layout layout = SPVGEN_LAYOUT_DEFAULT;

    spvgen_binding_point raw() const { return {set, binding, count, static_cast<uint32_t>(layout)}; }
};

/// A member of a struct.
struct Member {
    std::string name;
    Type type;

    spvgen_member raw() const { return {name.c_str(), type.raw()}; }
};

namespace detail {

/// The second layer of `Module`.
class Globals : public Graph {
public:
    template <class T> Type type_of() {
        if constexpr (std::is_void_v<T>) return type(spvgen_type_void);
        else if constexpr (std::is_same_v<T, bool>) return type(spvgen_type_bool);
        else if constexpr (std::is_integral_v<T>) return int_type(8 * sizeof(T), std::is_signed_v<T>);
        else if constexpr (std::is_floating_point_v<T>) return float_type(8 * sizeof(T));
        else if constexpr (std::extent_v<T> != 0)
            return array_type(type_of<std::remove_extent_t<T>>(), uint32_t{std::extent_v<T>});
        else if constexpr (std::is_array_v<T>) return runtime_array_type(type_of<std::remove_extent_t<T>>());
        else return composite_type(T{});
    }

    Type int_type(uint32_t width, bool is_signed) { return type(spvgen_type_int, width, is_signed); }
    Type float_type(uint32_t width) { return type(spvgen_type_float, width); }
    Type vector_type(Type component, uint32_t count) {
        return type(spvgen_type_vector, component.raw(), count);
    }
    Type matrix_type(Type column, uint32_t columns) {
        return type(spvgen_type_matrix, column.raw(), columns);
    }
    Type array_type(Type element, Arg length) { return type(spvgen_type_array, element.raw(), length.raw()); }
    Type runtime_array_type(Type element) { return type(spvgen_type_runtime_array, element.raw()); }
    Type struct_type(Text name, const std::vector<Member> &members) {
        return type(spvgen_type_struct, name.raw(), array<spvgen_members>(raw_each(members)));
    }
    Type declare_struct() { return type(spvgen_declare_struct); }
    void define_struct(Type declared, Text name, const std::vector<Member> &members,
                       spvgen_layout layout = SPVGEN_LAYOUT_DEFAULT) {
        run(spvgen_define_struct, declared.raw(), name.raw(), array<spvgen_members>(raw_each(members)),
            layout);
    }
    Type pointer_type(Word storage_class, Type pointee) {
        return type(spvgen_type_pointer, storage_class.raw(), pointee.raw());
    }
    /// `flags` is a mask of `spvgen_image_flag`s.
    Type image_type(Type component, Word dim, Word flags = 0, Word format = ImageFormat::Unknown) {
        return type(spvgen_type_image, component.raw(), dim.raw(), format.raw(), flags.raw());
    }
    Type sampled_image_type(Type component, Word dim, Word flags = 0) {
        return image_type(component, dim, flags.raw() | SPVGEN_IMAGE_COMBINED);
    }
    Type sampler_type() { return other_type(Op::TypeSampler); }
    template <class... Operands> Type other_type(Word op, const Operands &...operands) {
        return with_args([&](spvgen_args args) { return type(spvgen_type_other, op.raw(), args); },
                         operands...);
    }
    Type with_layout(Type plain, spvgen_layout layout) {
        return type(spvgen_type_with_layout, plain.raw(), layout);
    }

    /// The scalar with exactly this C++ type: `1.0` is a double.
    template <class T> Inst constant(T value) { return constant_of(type_of<T>(), value); }
    template <class... Members> Inst constant_of(Type of, const Members &...members) {
        return with_args([&](spvgen_args args) { return make(spvgen_constant, of.raw(), args); }, members...);
    }
    Inst constant_from_bits(Type of, uint64_t bits) {
        return make(spvgen_constant_from_bits, of.raw(), bits);
    }
    Inst constant_null(Type of) { return make(spvgen_constant_null, of.raw()); }
    Inst undef(Type of) { return make(spvgen_undef, of.raw()); }
    template <class T> Inst spec_constant(uint32_t id, T value) {
        return spec_constant_of(id, type_of<T>(), value);
    }
    Inst spec_constant_of(uint32_t id, Type of, Arg value) {
        return make(spvgen_spec_constant, id, of.raw(), value.raw());
    }
    Inst evaluate(Inst inst) { return make(spvgen_evaluate, inst.raw()); }

    template <class... Initializer>
    Inst variable(Text name, Word storage_class, Type of, const Initializer &...initializer) {
        const auto use = [&](spvgen_args args) {
            return make(spvgen_global_variable, name.raw(), storage_class.raw(), of.raw(), args);
        };
        return with_args(use, initializer...);
    }
    Inst input(Text name, Type of, uint32_t location) {
        return make(spvgen_input, name.raw(), of.raw(), location);
    }
    Inst output(Text name, Type of, uint32_t location) {
        return make(spvgen_output, name.raw(), of.raw(), location);
    }
    Inst builtin(Word which) { return make(spvgen_builtin, which.raw()); }
    Inst builtin_input(Word which, Type of) { return make(spvgen_builtin_input, which.raw(), of.raw()); }
    Inst builtin_output(Word which, Type of) { return make(spvgen_builtin_output, which.raw(), of.raw()); }
    Inst uniform_buffer(Text name, Type of, Binding binding) {
        return make(spvgen_uniform_buffer, name.raw(), of.raw(), binding.raw());
    }
    Inst storage_buffer(Text name, Type of, Binding binding) {
        return make(spvgen_storage_buffer, name.raw(), of.raw(), binding.raw());
    }
    Inst push_constants(Text name, Type of) { return make(spvgen_push_constants, name.raw(), of.raw()); }
    Inst resource(Text name, Type of, Binding binding) {
        return make(spvgen_resource, name.raw(), of.raw(), binding.raw());
    }

    Function declare_function(Text name, Type result, const std::vector<Type> &parameters = {}) {
        return Function(make(spvgen_declare_function, name.raw(), result.raw(),
                             array<spvgen_insts>(raw_each(parameters))));
    }
    /// End with `Builder::finish`.
    Builder begin_function(Function declared) {
        return {context_.get(), get<spvgen_builder *>(spvgen_begin_function, declared.raw())};
    }

    /// Here and below, `body` takes a `Builder &`.
    template <class Body> Function define_function(Function declared, Body &&body) {
        Builder b = begin_function(declared);
        body(b);
        b.finish();
        return declared;
    }

    template <class Body>
    Function function(Text name, Type result, const std::vector<Type> &parameters, Body &&body) {
        return define_function(declare_function(name, result, parameters), body);
    }

    /// An entry point of any stage, whose function is yet to be defined.
    Function declare_shader(Word model, Text name, const std::vector<Type> &parameters = {}) {
        const Function declared = declare_function(name, type_of<void>(), parameters);
        add_entry_point(model, declared, name);
        return declared;
    }

    template <class Body> Function compute(Text name, std::array<uint32_t, 3> size, Body &&body) {
        const Function declared = declare_shader(ExecutionModel::GLCompute, name);
        if (!size[0] || !size[1] || !size[2])
            fail(Error("a workgroup cannot have a size of 0", SPVGEN_ERROR_INVALID));
        set_execution_mode(declared, ExecutionMode::LocalSize, size);
        return define_function(declared, body);
    }

    template <class Body> Function vertex(Text name, Body &&body) {
        return define_function(declare_shader(ExecutionModel::Vertex, name), body);
    }

    /// Its origin is the upper left.
    template <class Body> Function fragment(Text name, Body &&body) {
        const Function declared = declare_shader(ExecutionModel::Fragment, name);
        set_execution_mode(declared, ExecutionMode::OriginUpperLeft);
        return define_function(declared, body);
    }

    template <class Body> Function kernel(Text name, const std::vector<Type> &parameters, Body &&body) {
        return define_function(declare_shader(ExecutionModel::Kernel, name, parameters), body);
    }

    Inst add_entry_point(Word model, Function entry, Text name) {
        return make(spvgen_add_entry_point, model.raw(), entry.raw(), name.raw());
    }
    void remove_entry_point(Inst entry) { run(spvgen_remove_entry_point, entry.raw()); }
    template <class... Operands>
    void set_execution_mode(Function entry, Word mode, const Operands &...operands) {
        with_args([&](spvgen_args args) { run(spvgen_set_execution_mode, entry.raw(), mode.raw(), args); },
                  operands...);
    }

private:
    template <class Call, class... Arguments> Type type(Call call, Arguments... arguments) {
        return Type(make(call, arguments...));
    }

    template <class T, uint32_t N> Type composite_type(Vector<T, N>) { return vector_type(type_of<T>(), N); }

    template <class T, uint32_t Columns, uint32_t Rows> Type composite_type(Matrix<T, Columns, Rows>) {
        return matrix_type(type_of<Vector<T, Rows>>(), Columns);
    }
};

} // namespace detail
} // namespace spvgen
