// Errors, results, and ownership of what the C library gives.

#pragma once

#include "../spvgen.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define SPVGEN_HAS_EXCEPTIONS 1
#else
#define SPVGEN_HAS_EXCEPTIONS 0
#endif

namespace spvgen {

/// A status with its message.
class Error : public std::exception {
public:
    explicit Error(std::string message, spvgen_status status = SPVGEN_ERROR_OTHER)
        : message_(std::move(message)), status_(status) {}

    /// The failure of the C call that has just returned `status`.
    static Error last(spvgen_status status) { return Error(spvgen_last_error(), status); }

    spvgen_status status() const noexcept { return status_; }
    const char *what() const noexcept override { return message_.c_str(); }

private:
    std::string message_;
    spvgen_status status_;
};

template <class T = void> class Result;

/// Success or an `Error`.
template <> class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const noexcept { return !error_; }

    /// Only for a failure.
    const Error &error() const { return *error_; }

    /// For a failure, throws the error, or without exceptions prints it and aborts.
    void value() const {
        if (!error_) return;
#if SPVGEN_HAS_EXCEPTIONS
        throw *error_;
#else
        std::fprintf(stderr, "spvgen: %s\n", error_->what());
        std::abort();
#endif
    }

private:
    std::optional<Error> error_;
};

/// A value or an `Error`. Asking a failure for its value does what `Result<>::value` does.
template <class T> class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : outcome_(std::move(error)) {}

    explicit operator bool() const noexcept { return value_.has_value(); }
    const Error &error() const { return outcome_.error(); }

    T &value() & { return outcome_.value(), *value_; }
    const T &value() const & { return outcome_.value(), *value_; }
    T value() && { return std::move(value()); }
    T &operator*() & { return value(); }
    const T &operator*() const & { return value(); }
    T operator*() && { return std::move(value()); }
    T *operator->() { return &value(); }
    const T *operator->() const { return &value(); }

private:
    Result<> outcome_;
    std::optional<T> value_;
};

struct Free {
    void operator()(const void *object) const noexcept { spvgen_free(object); }
};

/// Something that the C library gave through a `T **`.
template <class T> using Owned = std::unique_ptr<T, Free>;

/// Borrowed items, for a `for` loop.
template <class T> struct Span {
    const T *data;
    size_t count;

    const T *begin() const { return data; }
    const T *end() const { return data + count; }
};

/// One of the C library's arrays as a range: `for (auto &binding : each(reflection->bindings))`.
template <class Array> auto each(const Array &array) {
    return Span<std::remove_cv_t<std::remove_pointer_t<decltype(array.data)>>>{array.data, array.count};
}

namespace detail {

inline Result<> outcome(spvgen_status status) {
    return status == SPVGEN_OK ? Result<>() : Error::last(status);
}

/// Calls a C function whose last parameter is a `T **`.
template <class T, class Function, class... Arguments>
Result<Owned<T>> create(Function function, Arguments... arguments) {
    T *out = nullptr;
    if (spvgen_status status = function(arguments..., &out)) return Error::last(status);
    return Owned<T>(out);
}

template <class Container, class Array> Result<Container> copy(const Result<Owned<Array>> &array) {
    if (!array) return array.error();
    return Container((*array)->data, (*array)->data + (*array)->count);
}

/// A module and its first unreported error. It stays in place when a `Module` moves.
struct Context {
    Owned<spvgen_module> module;
    std::optional<Error> error;

    bool check(spvgen_status status) { return status == SPVGEN_OK || keep(status); }

    bool keep(spvgen_status status) {
        if (!error) error = Error::last(status);
        return false;
    }

    /// Calls a C function whose last parameter is a `T *`. A failure gives zero.
    template <class T, class Function, class... Arguments> T get(Function function, Arguments... arguments) {
        T out{};
        check(function(arguments..., &out));
        return out;
    }
};

} // namespace detail
} // namespace spvgen
