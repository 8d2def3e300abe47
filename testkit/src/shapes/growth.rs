//! Shapes that tempt the optimiser to grow a module, or its own tables, without bound.

use super::Parts;
use std::fmt::Write;

/// A loop whose counter `%n{i}` runs up to `trips`.
fn counted(parts: &mut Parts, i: usize, trips: &str, control: &str, body: impl FnOnce(&mut Parts)) {
    open_loop(parts, i, trips, control);
    body(parts);
    close_loop(parts, i);
}

fn open_loop(parts: &mut Parts, i: usize, trips: &str, control: &str) {
    let text = format!(
        "%counter# = OpVariable %local_pointer Function\nOpStore %counter# %zero\nOpBranch %head#\n\
        %head# = OpLabel\n%n# = OpLoad %uint %counter#\n%more# = OpULessThan %bool %n# {trips}\n\
        OpLoopMerge %exit# %latch# {control}\nOpBranchConditional %more# %body# %exit#\n%body# = OpLabel"
    );
    add!(parts.body, "{}", text.replace('#', &i.to_string()));
}

fn close_loop(parts: &mut Parts, i: usize) {
    let text = "OpBranch %latch#\n%latch# = OpLabel\n%next# = OpIAdd %uint %n# %one\n\
        OpStore %counter# %next#\nOpBranch %head#\n%exit# = OpLabel";
    add!(parts.body, "{}", text.replace('#', &i.to_string()));
}

fn scale_word(parts: &mut Parts, i: usize) {
    add!(parts.body, "%old{i} = OpLoad %uint %word\n%new{i} = OpIMul %uint %old{i} %v0");
    add!(parts.body, "OpStore %word %new{i}");
}

fn finish(parts: &mut Parts) {
    add!(parts.globals, "%one = OpConstant %uint 1");
    add!(parts.body, "%result = OpLoad %uint %word");
}

/// An interpreter: a loop round a switch whose cases each have a temporary of their own.
pub fn temporaries(parts: &mut Parts, size: usize) {
    counted(parts, 0, "%v0", "None", |parts| {
        let cases: Vec<String> = (0..size).map(|i| format!("{i} %case{i}")).collect();
        add!(parts.body, "OpSelectionMerge %merge None\nOpSwitch %n0 %merge {}", cases.join(" "));
        let case = "%t# = OpVariable %local_pointer Function\n%case# = OpLabel\n%w# = OpLoad %uint %word\n\
            %c# = OpULessThan %bool %w# %seven\nOpSelectionMerge %join# None\nOpBranchConditional %c# %then# %else#\n\
            %then# = OpLabel\nOpStore %t# %v0\nOpBranch %join#\n%else# = OpLabel\nOpStore %t# %w#\nOpBranch %join#\n\
            %join# = OpLabel\n%r# = OpLoad %uint %t#\nOpStore %word %r#\nOpBranch %merge";
        (0..size).for_each(|i| add!(parts.body, "{}", case.replace('#', &i.to_string())));
        add!(parts.body, "%merge = OpLabel");
    });
    finish(parts);
}

/// Each case sets a variable of its own, and all are read after the switch.
pub fn registers(parts: &mut Parts, size: usize) {
    let cases: Vec<String> = (0..size).map(|i| format!("{i} %case{i}")).collect();
    add!(parts.body, "OpSelectionMerge %merge None\nOpSwitch %v0 %merge {}", cases.join(" "));
    for i in 1..=size {
        add!(parts.body, "%x{i} = OpVariable %local_pointer Function %seven");
        add!(parts.body, "%case{} = OpLabel\nOpStore %x{i} %v0\nOpBranch %merge", i - 1);
    }
    add!(parts.body, "%merge = OpLabel");
    (1..=size).for_each(|i| add!(parts.body, "%last{i} = OpLoad %uint %x{i}"));
    super::steps(parts, size, |i| format!("%last{i}"));
}

pub fn unrolled(parts: &mut Parts, size: usize) {
    add!(parts.globals, "%trips = OpConstant %uint 1000");
    (0..size).for_each(|i| counted(parts, i, "%trips", "Unroll", |parts| scale_word(parts, i)));
    finish(parts);
}

pub fn unrolled_nest(parts: &mut Parts, size: usize) {
    (0..size).for_each(|i| open_loop(parts, i, "%one", "Unroll"));
    scale_word(parts, 0);
    (0..size).rev().for_each(|i| close_loop(parts, i));
    finish(parts);
}

fn array_type(parts: &mut Parts, length: usize) {
    add!(parts.globals, "%length = OpConstant %uint {length}\n%Array = OpTypeArray %uint %length");
    add!(parts.globals, "%array_pointer = OpTypePointer Function %Array");
    add!(parts.globals, "%zeros = OpConstantNull %Array");
    (0..length).for_each(|i| add!(parts.globals, "%k{i} = OpConstant %uint {i}"));
}

/// An array that is copied whole again and again, and changed in one element each time.
pub fn array_copies(parts: &mut Parts, size: usize) {
    array_type(parts, 256);
    add!(parts.body, "%a0 = OpVariable %array_pointer Function %zeros");
    for i in 1..=size {
        add!(parts.body, "%a{i} = OpVariable %array_pointer Function");
        add!(parts.body, "%whole{i} = OpLoad %Array %a{}\nOpStore %a{i} %whole{i}", i - 1);
        add!(parts.body, "%e{i} = OpAccessChain %local_pointer %a{i} %k{}", i % 256);
        add!(parts.body, "OpStore %e{i} %v0");
    }
    add!(parts.body, "%result = OpLoad %uint %e{size}");
}

/// A long array that is zeroed, filled with constants and read, and then copied whole.
pub fn array_fill(parts: &mut Parts, size: usize) {
    array_type(parts, size);
    add!(parts.globals, "%shared_pointer = OpTypePointer Workgroup %Array");
    add!(parts.globals, "%shared = OpVariable %shared_pointer Workgroup");
    add!(parts.body, "%array = OpVariable %array_pointer Function\nOpStore %array %zeros");
    for i in 0..size {
        add!(parts.body, "%e{i} = OpAccessChain %local_pointer %array %k{i}\nOpStore %e{i} %k{i}");
    }
    (0..size).for_each(|i| add!(parts.body, "%l{} = OpLoad %uint %e{i}", i + 1));
    add!(parts.body, "%whole = OpLoad %Array %array\nOpStore %shared %whole");
    super::steps(parts, size, |i| format!("%l{i}"));
}

/// One callee with a row of loops, each of which may return, and whose values the next one uses.
pub fn returning_loops(parts: &mut Parts, size: usize) {
    let mut body =
        String::from("%s0 = OpCopyObject %uint %p0\nOpBranch %exit0\n%exit0 = OpLabel\n");
    let each = "OpBranch %head#\n%head# = OpLabel\n%n# = OpPhi %uint %s@ %exit@ %s# %latch#\n\
        OpLoopMerge %exit# %latch# None\nOpBranch %test#\n%test# = OpLabel\n%found# = OpIEqual %bool %n# %seven\n\
        OpSelectionMerge %stay# None\nOpBranchConditional %found# %leave# %stay#\n%leave# = OpLabel\nOpReturnValue %n#\n\
        %stay# = OpLabel\n%s# = OpIMul %uint %n# %seven\nOpBranch %latch#\n%latch# = OpLabel\n\
        %more# = OpULessThan %bool %s# %p0\nOpBranchConditional %more# %head# %exit#\n%exit# = OpLabel";
    for i in 1..=size {
        add!(body, "{}", each.replace('#', &i.to_string()).replace('@', &(i - 1).to_string()));
    }
    add!(body, "%r0 = OpCopyObject %uint %s{size}");
    super::function(parts, 0, &body);
    super::call_each(parts, 1);
}

/// One loop with many returns, and as many values that are used after it.
pub fn passing_values(parts: &mut Parts, size: usize) {
    let mut body = String::from("OpBranch %head\n%head = OpLabel\nOpLoopMerge %exit %latch None\n");
    add!(body, "OpBranch %stay0\n%stay0 = OpLabel\n%s0 = OpCopyObject %uint %p0");
    let each = "%found# = OpIEqual %bool %s@ %seven\nOpSelectionMerge %stay# None\n\
        OpBranchConditional %found# %leave# %stay#\n%leave# = OpLabel\nOpReturnValue %p0\n\
        %stay# = OpLabel\n%s# = OpIMul %uint %s@ %p0";
    for i in 1..=size {
        add!(body, "{}", each.replace('#', &i.to_string()).replace('@', &(i - 1).to_string()));
    }
    add!(body, "OpBranch %latch\n%latch = OpLabel\nOpBranchConditional %found1 %head %exit");
    add!(body, "%exit = OpLabel\n%t0 = OpCopyObject %uint %p0");
    (1..=size).for_each(|i| add!(body, "%t{i} = OpIAdd %uint %t{} %s{i}", i - 1));
    add!(body, "%r0 = OpCopyObject %uint %t{size}");
    super::function(parts, 0, &body);
    super::call_each(parts, 1);
}

/// Each case changes a variable of its own and falls into the next.
pub fn falling_cases(parts: &mut Parts, size: usize) {
    switch_that_falls(parts, size);
    finish(parts);
}

/// The same in a loop, so that every variable is live at every case.
pub fn falling_cases_in_loop(parts: &mut Parts, size: usize) {
    counted(parts, 0, "%v0", "None", |parts| switch_that_falls(parts, size));
    finish(parts);
}

fn switch_that_falls(parts: &mut Parts, size: usize) {
    let cases: Vec<String> = (0..size).map(|i| format!("{i} %case{i}")).collect();
    add!(
        parts.body,
        "OpSelectionMerge %case{size} None\nOpSwitch %v0 %case{size} {}",
        cases.join(" ")
    );
    for i in 0..size {
        add!(parts.body, "%x{i} = OpVariable %local_pointer Function %seven\n%case{i} = OpLabel");
        add!(parts.body, "%a{i} = OpLoad %uint %x{i}\n%b{i} = OpIMul %uint %a{i} %v0");
        add!(parts.body, "OpStore %x{i} %b{i}\nOpStore %word %b{i}\nOpBranch %case{}", i + 1);
    }
    add!(parts.body, "%case{size} = OpLabel");
}

/// Values that share a decoration group, of which every other one is redundant.
pub fn grouped(parts: &mut Parts, size: usize) {
    add!(parts.annotations, "OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup");
    let targets: Vec<String> = (1..=size).map(|i| format!("%same{i} %v{i}")).collect();
    add!(parts.annotations, "OpGroupDecorate %group {}", targets.join(" "));
    for i in 1..=size {
        add!(parts.body, "%same{i} = OpIAdd %uint %v{} %zero", i - 1);
        add!(parts.body, "%v{i} = OpIMul %uint %same{i} %same{i}");
    }
    add!(parts.body, "%result = OpCopyObject %uint %v{size}");
}

/// Both arms compute the members of one array, and end by storing to each element of another.
pub fn equal_arms(parts: &mut Parts, size: usize) {
    add!(parts.globals, "%size = OpConstant %uint {size}\n%Row = OpTypeArray %uint %size");
    add!(parts.globals, "%row_pointer = OpTypePointer Function %Row");
    add!(parts.body, "%row = OpVariable %row_pointer Function");
    for i in 0..size {
        add!(parts.globals, "%k{i} = OpConstant %uint {i}");
        add!(parts.body, "%at{i} = OpAccessChain %local_pointer %row %k{i}");
    }
    add!(parts.body, "%is_small = OpULessThan %bool %v0 %seven");
    add!(parts.body, "OpSelectionMerge %merge None\nOpBranchConditional %is_small %yes %no");
    for arm in ["yes", "no"] {
        add!(parts.body, "%{arm} = OpLabel");
        (0..size).for_each(|i| add!(parts.body, "%{arm}{i} = OpIMul %uint %v0 %k{i}"));
        let members: Vec<String> = (0..size).map(|i| format!("%{arm}{i}")).collect();
        add!(parts.body, "%{arm}_row = OpCompositeConstruct %Row {}", members.join(" "));
        add!(parts.body, "OpStore %row %{arm}_row");
        let stored = if arm == "yes" { "k" } else { "no" };
        (0..size).for_each(|i| add!(parts.body, "OpStore %at{i} %{stored}{i}"));
        add!(parts.body, "OpBranch %merge");
    }
    add!(parts.body, "%merge = OpLabel\n%any = OpAccessChain %local_pointer %row %v0");
    add!(parts.body, "%result = OpLoad %uint %any");
}

/// Each mask keeps all that the first left, and each result is stored.
pub fn masks(parts: &mut Parts, size: usize) {
    for i in 1..=size {
        add!(parts.globals, "%k{i} = OpConstant %uint {}", 8 * i - 1);
        add!(parts.body, "%v{i} = OpBitwiseAnd %uint %v{} %k{i}\nOpStore %word %v{i}", i - 1);
    }
    finish(parts);
}
