//! The rules of `use-ranges`, on every pair of bytes.

use crate::case::Setting;

fn bytes() -> Setting {
    Setting::new("use-ranges", &["u8"])
}

#[test]
fn comparisons_that_ranges_decide_are_constants() {
    let (low, high) = ("UMod(x, 10)", "BitwiseOr(UMod(y, 100), 16)");
    for sign in ["U", "S"] {
        bytes().check(&format!(
            "{sign}LessThan({low}, {high}) => true
             {sign}LessThanEqual({low}, 9) => true
             {sign}GreaterThan({low}, 9) => false
             {sign}GreaterThanEqual({low}, {high}) => false
             {sign}GreaterThan({high}, {low}) => true
             {sign}LessThan({low}, 9)
             {sign}GreaterThanEqual({low}, 9)
             {sign}GreaterThan({low}, 0)"
        ));
    }
    bytes().check(
        "IEqual(UMod(x, 10), 10) => false
         INotEqual(BitwiseOr(x, 1), ShiftLeftLogical(y, 1)) => true
         IEqual(UMod(x, 10), 9)
         SLessThan(UMod(x, 200), 127)
         SLessThan(BitwiseOr(x, 128), 0) => true
         ULessThan(BitwiseOr(x, 128), 129)",
    );
}

#[test]
fn masks_and_clamps_that_change_nothing_go() {
    bytes().check(
        "BitwiseAnd(ShiftRightLogical(x, 4), 15) => ShiftRightLogical(x, 4)
         BitwiseAnd(31, ShiftRightLogical(x, 4)) => ShiftRightLogical(x, 4)
         BitwiseAnd(ShiftRightLogical(x, 4), 16) => 0
         BitwiseAnd(ShiftRightLogical(x, 4), 7)
         UMod(ShiftRightLogical(x, 4), 16) => ShiftRightLogical(x, 4)
         UMod(ShiftRightLogical(x, 4), 15)
         glsl.UMin(UMod(x, 10), 9) => UMod(x, 10)
         glsl.UMax(UMod(x, 10), 9) => 9
         glsl.UMin(UMod(x, 10), 8)
         glsl.SMax(UMod(x, 10), 0) => UMod(x, 10)
         glsl.SMin(0, UMod(x, 10)) => 0
         glsl.SMax(UMod(x, 200), 0)",
    );
}
