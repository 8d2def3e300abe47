// Modules to and from files, for the examples.

#pragma once

#include <spvgen.hpp>

#include <fstream>
#include <iostream>

inline spvgen::Result<spvgen::Module> read_module(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    for (char chunk[4096]; file.read(chunk, sizeof chunk) || file.gcount();) {
        bytes.append(chunk, static_cast<size_t>(file.gcount()));
    }
    if (!file.eof()) return spvgen::Error("cannot read " + path);
    return spvgen::Module::read(bytes);
}

inline spvgen::Result<> write_module(const spvgen::Module &module, const std::string &path) {
    const auto words = module.to_words();
    if (!words) return words.error();
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char *>(words->data()),
               static_cast<std::streamsize>(4 * words->size()));
    file.close();
    if (!file) return spvgen::Error("cannot write " + path);
    return {};
}

inline int exit_status(const spvgen::Result<> &result) {
    if (!result) std::cerr << result.error().what() << '\n';
    return result ? 0 : 1;
}
