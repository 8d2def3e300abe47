// Checks, and the sweep that repeats a call with each of its arguments spoilt in turn.

#ifndef HARNESS_H
#define HARNESS_H

#include "numbers.h"

#include <spvgen.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define FAILS(status, call) check_status((call), (status), #call, __FILE__, __LINE__)
#define OK(call) FAILS(SPVGEN_OK, call)

// Makes the call once for each way in which the markers below can spoil one argument, and expects
// that error. Then makes it unspoilt, and expects success.
#define SWEEP(call) \
    for (begin_sweep(); continue_sweep((call), #call, __FILE__, __LINE__);) {}

// A pointer: null.
#define P(pointer) (spoils(SPVGEN_ERROR_ARGUMENT) ? NULL : (pointer))
// A member of an enumeration, a mask of flags or an opcode: one that there is not.
#define E(number) (spoils(SPVGEN_ERROR_ARGUMENT) ? 1u << 20 : (uint32_t)(number))
// The module of `use`: null.
#define M P(module)
// A handle: null, stale or foreign.
spvgen_inst H(spvgen_inst handle);
// A type, block or function: also an instruction of another sort.
spvgen_inst S(spvgen_inst handle);
// A handle that may be none: stale or foreign.
spvgen_inst O(spvgen_inst handle);
// A string: null, or not UTF-8.
spvgen_text T(spvgen_text text);
// An operand: of no kind, or of an unknown one.
spvgen_arg A(spvgen_arg arg);
// A value as an operand: all of those.
#define V(handle) A(spvgen_value(H(handle)))
#define U(number) A(spvgen_u32(number))
// A construct: one that was never begun.
spvgen_construct C(spvgen_construct construct);
// An array: null, though it has items.
#define LIST(array, item, ...) \
    ((array){P(((item[]){__VA_ARGS__})), sizeof((item[]){__VA_ARGS__}) / sizeof(item)})
#define ARGS(...) LIST(spvgen_args, spvgen_arg, __VA_ARGS__)
#define INSTS(...) LIST(spvgen_insts, spvgen_inst, __VA_ARGS__)
#define TEXTS(...) LIST(spvgen_texts, spvgen_text, __VA_ARGS__)
#define WORDS(...) LIST(spvgen_words, uint32_t, __VA_ARGS__)
#define NONE spvgen_none()

void check(bool holds, const char *what, const char *file, int line);
void check_status(spvgen_status actual, spvgen_status expected, const char *what, const char *file, int line);
void begin_sweep(void);
bool continue_sweep(spvgen_status status, const char *what, const char *file, int line);
bool spoils(spvgen_status expected);
// Prints the totals, and gives the exit status.
int summarise(void);

extern spvgen_module *module;

// Makes this the module under test, and frees the one before. It must have a capability.
void use(spvgen_module *next);
// A new shader module, or one from assembly.
void use_empty(spvgen_text target);
void use_text(spvgen_text assembly);

spvgen_inst named(spvgen_text name);
spvgen_inst related(spvgen_inst inst, spvgen_relation relation);
spvgen_inst uint_type(void);
spvgen_inst float_type(void);
uint32_t op_of(spvgen_inst inst);
// How often the module's assembly has this text.
int mentions(spvgen_text text);
// Frees the string.
bool string_has(spvgen_string *string, spvgen_text text);
bool error_has(spvgen_text text);
// Begins the body of a compute shader; ends it, and checks that the module is valid.
spvgen_builder *begin_main(void);
void end_main(spvgen_builder *builder);

// A compute shader with a loop, a call and a buffer, in which each value has a name.
extern const char sample[];

#endif
