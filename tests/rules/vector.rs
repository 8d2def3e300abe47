//! How `combine-composites` rebuilds vectors, and seeded mixtures of all its rules.

use crate::case::{Setting, run_pass};
use crate::{notation, samples};
use fastrand::Rng;
use spvgen::Module;
use spvgen::spv::Capability;

fn vectors() -> Setting {
    Setting::new("combine-composites", &["u8", "f32"])
}

#[test]
fn a_vector_that_already_exists_is_reused() {
    vectors().check(
        "Shuffle(a4, b4, 0, 1, 2, 3) => a4
         Shuffle(a4, b2, 4, 5) => b2
         Shuffle(a3, b3, 0, 0xFFFFFFFF, 2) => a3
         Shuffle(Shuffle(a2, a2, 1, 0), b2, 1, 0) => a2
         Construct(Extract(a2, 0), Extract(a2, 1)):Sx2 => a2
         Insert(Extract(a3, 1), a3, 1) => a3
         Insert(undef, a3, 1) => a3",
    );
}

#[test]
fn constant_and_undefined_vectors() {
    vectors().check(
        "Construct(1, [2, 3]):Sx3 => [1, 2, 3]
         Shuffle([1, 2], a2, 1, 0) => [2, 1]
         Construct(undef, 2, 3):Sx3 => [2, 2, 3]
         Construct(undef, undef):Sx2 => undef:Sx2
         Shuffle(a2, undef:Sx2, 0xFFFFFFFF, 2, 3) => undef:Sx3
         Construct(1, spec):Sx2",
    );
}

#[test]
fn one_new_scalar_is_an_insert() {
    vectors().check(
        "Construct(Extract(a3, 0), s, Extract(a3, 2)):Sx3 => Insert(s, a3, 1)
         Shuffle(a3, [7, 8], 0, 1, 4) => Insert(8, a3, 2)
         Insert(t, Insert(s, a3, 1), 1) => Insert(t, a3, 1)
         Insert(s, a3, 1); Insert(t, Insert(s, a4, 0), 1)",
    );
}

#[test]
fn components_of_two_vectors_are_a_shuffle() {
    vectors().check(
        "Shuffle(Shuffle(a4, a4, 3, 2, 1, 0), b4, 0, 5) => Shuffle(a4, b4, 3, 5)
         Shuffle(a4, b3, 5, 2) => Shuffle(b3, a4, 1, 5)
         Shuffle(a4, b4, 0, 1) => Shuffle(a4, a4, 0, 1)
         Shuffle(a4, a4, 1, 0xFFFFFFFF, 7) => Shuffle(a4, a4, 1, 0, 3)
         Construct(Extract(a4, 2), Extract(b4, 1)):Sx2 => Shuffle(a4, b4, 2, 5)
         Construct(Extract(a4, 2), Extract(a4, 3)):Sx2 => Shuffle(a4, a4, 2, 3)
         Construct(Extract(a4, 2), 7, 8):Sx3 => Shuffle(a4, [7, 7, 8], 2, 5, 6)
         Insert(Extract(b4, 0), a4, 1) => Shuffle(a4, b4, 0, 4, 2, 3)
         Shuffle(a2, b4, 0, 5, 3); Shuffle(a2, a2, 1, 0); Shuffle(a2, b2, 0, 3)
         Shuffle(Shuffle(a4, b4, 0, 4), e4, 0, 1, 2)",
    );
}

#[test]
fn anything_else_is_a_construct_of_the_largest_parts() {
    vectors().check(
        "Insert(t, Insert(s, a2, 0), 1) => Construct(s, t):Sx2
         Insert(s, undef:Sx2, 0) => Construct(s, undef):Sx2
         Shuffle(a2, b2, 2, 3, 0, 1) => Construct(b2, a2):Sx4
         Shuffle(a2, [7, 8], 0, 1, 3) => Construct(a2, 8):Sx3
         Construct(Construct(s, t):Sx2, r):Sx3 => Construct(s, t, r):Sx3
         Construct(s, Extract(a2, 0), Extract(a2, 1)):Sx3 => Construct(s, a2):Sx3
         Construct(Extract(a4, 1), Extract(a4, 3), s):Sx3 => Construct(Shuffle(a4, a4, 1, 3), s):Sx3
         Construct(s, Extract(a2, 1), Extract(a2, 0)):Sx3 => Construct(s, Shuffle(a2, a2, 1, 0)):Sx3
         Construct(Extract(a4, 1), Extract(a4, 3), s):Sx3; Extract(a4, 3)
         Construct(Extract(a4, 1), s):Sx2; Construct(Extract(a3, 1), Extract(b4, 2), s):Sx3
         Construct(Extract(a4, 0), Extract(b4, 0), Extract(e4, 0)):Sx3
         Construct(Extract(a4, 0), Extract(b4, 0), 7):Sx3
         Construct(Extract(w, 1), Extract(w, 0)):Sx2",
    );
}

#[test]
fn vectors_that_are_only_for_storage_are_not_rebuilt() {
    let mut module =
        Module::from_text(&notation::assembly("Construct(1, 2):Sx2", "u8", "")).unwrap();
    module.remove_capability(Capability::Int8);
    let before = module.to_words().unwrap();
    run_pass("combine-composites", &mut module);
    assert_eq!(module.to_words().unwrap(), before);
}

fn members(ty: &str) -> &'static [&'static str] {
    match ty {
        "Sx2" | "Sa2" => &["S"; 2],
        "Sx3" => &["S"; 3],
        "Sx4" => &["S"; 4],
        "Pair" => &["Sx2", "Sa2"],
        "Nest" => &["Pair", "S"],
        _ => &[],
    }
}

/// A path of at least one index, and the type at its end.
fn seeded_path(ty: &str, rng: &mut Rng) -> (String, &'static str) {
    let index = rng.usize(..members(ty).len());
    let member = members(ty)[index];
    if member == "S" || rng.bool() {
        return (index.to_string(), member);
    }
    let (rest, end) = seeded_path(member, rng);
    (format!("{index}, {rest}"), end)
}

fn seeded_expression(ty: &str, depth: u32, rng: &mut Rng) -> String {
    let (count, is_vector) = (members(ty).len(), ty.starts_with("Sx"));
    let inner = |ty: &str, rng: &mut Rng| seeded_expression(ty, depth.saturating_sub(1), rng);
    match if depth == 0 { 0 } else { rng.u8(..8) } {
        1 | 2 if ty != "S" => {
            let (path, part) = seeded_path(ty, rng);
            format!("Insert({}, {}, {path})", inner(part, rng), inner(ty, rng))
        }
        3 | 4 if is_vector => {
            let (a, b) = (rng.usize(2..=4), rng.usize(2..=4));
            let [first, second] = [a, b].map(|count| inner(&format!("Sx{count}"), rng));
            let lane = |_| if rng.u8(..16) == 0 { u32::MAX as usize } else { rng.usize(..a + b) };
            let lanes: Vec<String> = (0..count).map(lane).map(|lane| lane.to_string()).collect();
            format!("Shuffle({first}, {second}, {})", lanes.join(", "))
        }
        5 | 6 if ty != "S" => {
            let mut parts = members(ty).to_vec();
            if count > 2 && rng.bool() {
                let at = rng.usize(..count - 1);
                parts.splice(at..at + 2, ["Sx2"]);
            }
            let parts: Vec<String> = parts.into_iter().map(|part| inner(part, rng)).collect();
            format!("Construct({}):{ty}", parts.join(", "))
        }
        1.. if matches!(ty, "S" | "Sx2" | "Sa2" | "Pair") => loop {
            let whole = rng.choice(["Sx2", "Sx3", "Sx4", "Sa2", "Pair", "Nest"]).unwrap();
            let (path, end) = seeded_path(whole, rng);
            if end == ty {
                break format!("Extract({}, {path})", inner(whole, rng));
            }
        },
        _ => match rng.u8(..10) {
            0 => format!("undef:{ty}"),
            1 => format!("null:{ty}"),
            2 if ty.starts_with('S') => format!("{}:{ty}", rng.u8(1..)),
            choice => format!("{}:{ty}", ["a", "b"][usize::from(choice % 2)]),
        },
    }
}

#[test]
fn seeded_mixtures_keep_their_meaning() {
    const COUNT: usize = 300;
    let mut rng = samples::seeded();
    let changed = (0..COUNT).filter(|i| {
        let ty = rng.choice(["S", "Sx2", "Sx3", "Sx4", "Sx4", "Pair", "Nest"]).unwrap();
        let pass = if i % 8 == 0 { "fold-constants" } else { "combine-composites" };
        Setting::new(pass, &["u32"]).keeps_meaning(&seeded_expression(ty, 4, &mut rng))
    });
    assert!(changed.count() > COUNT / 2);
}
