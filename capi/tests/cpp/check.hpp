#pragma once

#include <spvgen.hpp>

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

void check(bool holds, const char *what, const char *file, int line);

/// How often the module's assembly has this text.
int mentions(const spvgen::Module &module, const std::string &text);

/// Finalizes and verifies, and prints any error.
bool is_valid(spvgen::Module &module);

/// A compute shader that calls `twice` in a loop, and stores the results in `data`.
spvgen::Module sample(uint32_t rounds = 10);

template <class T> bool fails(const spvgen::Result<T> &result, spvgen_status status, const char *text) {
    return !result && result.error().status() == status && strstr(result.error().what(), text);
}

void test_building();
void test_editing();
void test_steps();
