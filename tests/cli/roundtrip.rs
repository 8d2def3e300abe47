//! `roundtrip`.

use super::{Sandbox, TEXT, binary};

#[test]
fn without_a_place_to_write_it_gives_a_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("b.spvasm", TEXT);
    assert_eq!(
        sandbox.run("roundtrip a.spv b.spvasm").ok(),
        "a.spv: identical\nb.spvasm: identical\n"
    );
    assert_eq!(sandbox.list("."), "a.spv b.spvasm");
}

#[test]
fn ids_are_assigned_in_place() {
    let sandbox = Sandbox::new();
    sandbox
        .feed("as - -o a.spv --preserve-numeric-ids", TEXT.replace("%float_1", "%70").as_bytes())
        .ok();
    assert_eq!(sandbox.run("roundtrip a.spv --assign-ids").ok(), "a.spv: renumbered\n");
    assert_eq!(sandbox.run("roundtrip a.spv --assign-ids -o a.spv").ok(), "");
    assert_eq!(sandbox.read("a.spv"), binary(TEXT));
}

#[test]
fn the_byte_order_is_kept() {
    let swapped: Vec<u8> =
        binary(TEXT).chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_eq!(Sandbox::new().feed("roundtrip - -o -", &swapped).stdout, swapped);
    assert_eq!(Sandbox::new().feed("roundtrip -", &swapped).ok(), "<stdin>: identical\n");
}

#[test]
fn earlier_results_inside_the_folder_are_no_inputs() {
    let sandbox = Sandbox::new();
    sandbox.write("b.spvasm", TEXT);
    for _ in 0..2 {
        sandbox.run("roundtrip . --out-dir out").ok();
        assert_eq!(sandbox.list("out"), "a.spv b.spv");
    }
}

#[test]
fn one_input_is_not_replaced_by_the_result_of_another() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.spv", binary(TEXT));
    sandbox.write("in/in/a.spv", binary(TEXT));
    sandbox.run("roundtrip in --out-dir .").fails(2, "would replace the input in");
}
