//! Random expressions, mostly from templates.
//!
//! In a template `$a`, `$b` and `$c` are operands of the result's type and `$s` is a scalar of its
//! kind. `$i`, `$j`, `$u`, `$v`, `$f`, `$g` and `$p` are ints, uints, floats and bools of its width.
//! `$q` is one bool, `$x` and `$y` are any float vectors of one width, `$m` is any matrix, `$n` one of
//! the result's width, and `$T` the type's name.
//!
//! A letter used twice repeats the operand's text, which may call a function, so no template
//! relies on both having the same value.

use std::collections::HashMap;

use super::types::{Kind, Ty};
use super::{Function, Generator, Role, Value};

/// The most statements that one function may run through calls.
const CALL_BUDGET: u32 = 150;

#[rustfmt::skip]
const INTEGER: &[&str] = &[
    "($a + $b)", "($a - $b)", "($a * $b)", "($a + $s)", "($a * $s)", "($a & $b)", "($a | $b)",
    "($a ^ $b)", "(~$a)", "(-$a)", "($a << ($u & 31u))", "($a >> ($i & 31))",
    "($a / (($b & $T(15)) + $T(1)))", "(($a & $T(0xffffff)) % (($b & $T(15)) + $T(1)))",
    "min($a, $b)", "max($a, $b)", "clamp($a, $T(2), $T(90))", "mix($a, $b, $p)", "$T($p)",
    "$T($i)", "$T($u)", "$T(abs($f) * 4.0)", "$T(bitCount($u))", "$T(findLSB($i))",
    "$T(findMSB($a))", "bitfieldReverse($a)", "bitfieldExtract($a, 3, 7)",
    "bitfieldInsert($a, $b, 5, 9)",
];

#[rustfmt::skip]
const INTEGER_IDENTITIES: &[&str] = &[
    "($a + $T(0))", "($T(0) - $a)", "($a * $T(1))", "($a * $T(0))", "($a * $T(-1))", "($a * $T(8))",
    "($a / $T(1))", "($a / $T(4))", "(($a & $T(0xffff)) % $T(8))", "($a - $a)", "($a ^ $a)",
    "($a & $a)", "($a | $T(0))", "($a | $T(-1))", "($a & $T(0))", "($a & $T(-1))", "($a ^ $T(-1))",
    "($a << 0)", "(~(~$a))", "(-(-$a))", "(($a + $b) - $b)", "(($a - $b) + $b)", "($a - ($a - $b))",
    "(($a + $T(3)) + $T(4))", "($T(9) - ($a - $T(2)))", "(($a * $T(3)) * $T(5))",
    "(($a * $T(6)) / $T(3))", "(($a / $T(3)) / $T(5))", "(($a << 3) >> 3)", "(($a >> 20) >> 20)",
    "(($a << 17) << 17)", "($a * $b + $a * $c)", "(($a & $b) | ($a & ~$b))", "($a + (-$b))",
    "(($a + $b) ^ ($b + $a))", "(($a - $b) ^ ($b - $a))", "min($a, $a)",
];

const SIGNED: &[&str] = &["abs($a >> 1)", "sign($a)", "($a / (-2 - ($b & 7)))", "$T($f)"];

const UNSIGNED: &[&str] = &["($a / ($b | 1u))", "($a % ($b | 1u))"];

/// These keep floats in the exact range.
#[rustfmt::skip]
const FLOAT: &[&str] = &[
    "(-$a)", "abs($a)", "sign($a)", "floor($a)", "ceil($a)", "trunc($a)", "roundEven($a)",
    "fract($a)", "min($a, $b)", "max($a, $s)", "clamp($a, -2.5, 7.0)", "step($a, $b)",
    "mix($a, $b, $p)", "$T($p)", "$T($i >> 27)", "$T($u & 15u)", "($a * 1.0)", "($a / 1.0)",
    "($a + 0.0)", "($a * 0.0)", "(0.0 - $a)", "(-(-$a))", "($a * -1.0)", "(($a * 4.0) / 4.0)",
    "(($a + 1.5) - 1.5)", "mix($a, $b, 0.0)", "mix($a, $b, 1.0)",
];

/// These are exact, but leave the range, so one of [`TAME`] is put around them.
#[rustfmt::skip]
const FLOAT_WIDE: &[&str] = &[
    "($a + $b)", "($a - $b)", "($a * $b)", "($a * $s)", "($a * $b + $c)", "(($a - $b) * $c)",
    "($a / 2.0)", "($a - $a)", "(($a + $b) - $b)", "($a * $b + $a * $c)", "fma($a, $b, $c)",
    "mix($a, $b, 0.25)", "($a + dot($x, $y))", "($a + determinant($m))", "mod($a, 4.0)",
];

const TAME: &[&str] = &[
    "(mod(floor(# * 4.0), 128.0) * 0.25 - 16.0)",
    "clamp(trunc(#), -16.0, 16.0)",
    "mod(floor(#), 16.0)",
];

#[rustfmt::skip]
const MATRIX: &[&str] = &[
    "transpose($a)", "(-$a)", "$T($s)", "$T($m)", "($a * $T(1.0))", "tame($a * $b)",
    "tame($a + $b)", "tame($a - $b)", "tame($a * $s)", "tame(matrixCompMult($a, $b))",
    "tame(outerProduct($f, $g))",
];

#[rustfmt::skip]
const BOOL: &[&str] = &[
    "($i < $j)", "($i <= $j)", "($i > $j)", "($i >= $j)", "(($i & 3) == ($j & 3))", "($i != $j)",
    "($u < $v)", "($u >= $v)", "($u > $v)", "($f < $g)", "($f <= $g)", "($f == $g)", "($f != $g)",
    "(!($f > $g))", "(!($i < $j))", "($i == $i)", "($u < 0u)", "($i + 1 > $i)", "($a && $b)",
    "($a || $b)", "($a ^^ $b)", "($a == $b)", "(!$a)", "(!(!$a))", "($a && true)", "($a || !$a)",
    "($a ? true : false)", "any(lessThan($x, $y))", "all(greaterThanEqual($x, $y))", "($x != $y)",
    "bool($u & 1u)", "isnan($f)",
];

#[rustfmt::skip]
const BOOL_VECTOR: &[&str] = &[
    "lessThan($i, $j)", "greaterThanEqual($u, $v)", "lessThanEqual($f, $g)", "notEqual($f, $g)",
    "equal($a, $b)", "not($a)", "mix($a, $b, $c)", "$T($i & 1)",
];

impl Generator {
    pub(super) fn expression(&mut self, ty: &Ty, depth: u32) -> String {
        if depth == 0 {
            return self.leaf(ty, 0);
        }
        if *ty == Ty::UINT && self.may_use_subgroup() && self.one_in(6) {
            return self.subgroup_operation(depth - 1);
        }
        let (depth, cost, subgroup_uses) = (depth - 1, self.cost, self.subgroup_uses);
        let text = match self.below(16) {
            0 | 1 => return self.leaf(ty, depth),
            2 | 3 => return self.earlier(ty).unwrap_or_else(|| self.leaf(ty, depth)),
            4 | 5 => self.call(Some(ty), depth).unwrap_or_else(|| self.operation(ty, depth)),
            6 => self.fill("($q ? $a : $b)", ty, depth),
            7 if !ty.parts().is_empty() => self.construct(ty, |g, part| g.expression(part, depth)),
            7 | 8 => self.extraction(ty, depth),
            9 if !self.constant => self.constant_expression(ty, depth + 1),
            _ => self.operation(ty, depth),
        };
        // Written again, a subgroup operation could land in a switch.
        if self.cost == cost && self.subgroup_uses == subgroup_uses && text.len() < 200 {
            self.introduce(text.clone(), ty.clone(), Role::Expression);
        }
        text
    }

    fn constant_expression(&mut self, ty: &Ty, depth: u32) -> String {
        self.constant = true;
        let text = self.operation(ty, depth - 1);
        self.constant = false;
        text
    }

    /// A variable with one of these roles, or a part of one. Swizzles name a component at most
    /// once, so it can be assigned to.
    pub(super) fn place(&mut self, ty: &Ty, roles: &[Role], depth: u32) -> Option<String> {
        let fits = |value: &&Value| roles.contains(&value.role) && value.ty.contains(ty);
        let candidates: Vec<_> = self.scope.iter().filter(fits).cloned().collect();
        if candidates.is_empty() {
            return None;
        }
        // The later of two, so that locals are used more than buffers.
        let root = &candidates[self.below(candidates.len()).max(self.below(candidates.len()))];
        Some(root.text.clone() + &self.path(&root.ty, ty, depth))
    }

    /// A call of a function with this result, or of any function.
    pub(super) fn call(&mut self, result: Option<&Ty>, depth: u32) -> Option<String> {
        let repeats = self.position.repeats;
        let fits = |function: &&Function| {
            result.is_none_or(|ty| function.result.as_ref().is_some_and(|own| own.contains(ty)))
                && self.cost + function.cost * repeats <= CALL_BUDGET
                && (!function.uses_subgroup || self.may_use_subgroup())
        };
        let candidates: Vec<_> = self.functions.iter().filter(fits).cloned().collect();
        if candidates.is_empty() || self.constant {
            return None;
        }
        let function = self.pick(&candidates);
        self.cost += function.cost * repeats;
        self.subgroup_uses += u32::from(function.uses_subgroup);
        let mut arguments = Vec::new();
        for (qualifier, ty) in &function.parameters {
            arguments.push(match *qualifier {
                "in" => self.expression(ty, depth),
                _ => self.place(ty, &[Role::Variable], 0)?,
            });
        }
        let path = function.result.zip(result).map(|(own, wanted)| self.path(&own, wanted, 0));
        Some(format!("{}({}){}", function.name, arguments.join(", "), path.unwrap_or_default()))
    }

    fn leaf(&mut self, ty: &Ty, depth: u32) -> String {
        let roles: &[Role] = match self.below(8) {
            _ if self.constant => &[Role::Known],
            0 => &[],
            1 => &[Role::Known],
            _ => &[Role::Variable, Role::Counter, Role::Copy],
        };
        self.place(ty, roles, depth).unwrap_or_else(|| match ty {
            _ if roles.is_empty() => self.literal(ty),
            Ty::Vector(Kind::Bool, 1) => {
                format!("({} < {})", self.leaf(&Ty::INT, 0), self.leaf(&Ty::INT, 0))
            }
            Ty::Vector(_, 1) => self.literal(ty),
            _ => self.construct(ty, |g, part| g.leaf(part, 0)),
        })
    }

    fn earlier(&mut self, ty: &Ty) -> Option<String> {
        let same = self.scope.iter().filter(|old| old.role == Role::Expression && old.ty == *ty);
        let recent: Vec<_> = same.rev().take(4).map(|old| old.text.clone()).collect();
        (!recent.is_empty() && !self.constant).then(|| self.pick(&recent))
    }

    /// The selectors that lead from one type to another inside it.
    fn path(&mut self, from: &Ty, to: &Ty, depth: u32) -> String {
        if from == to && (!matches!(to, Ty::Vector(_, 2..)) || !self.one_in(4)) {
            return String::new();
        }
        if let (&Ty::Vector(_, width), &Ty::Vector(_, count @ 2..)) = (from, to) {
            let mut letters: Vec<_> = "xyzw".chars().take(width).collect();
            let swizzle = (0..count).map(|_| letters.remove(self.below(letters.len())));
            return format!(".{}", swizzle.collect::<String>());
        }
        let parts = from.parts();
        let fitting: Vec<_> = (0..parts.len()).filter(|&at| parts[at].contains(to)).collect();
        let index = self.pick(&fitting);
        let selector = if !matches!(from, Ty::Struct(..)) && self.one_in(4 - depth.min(2)) {
            format!("[uint({}) % {}u]", self.expression(&Ty::INT, depth), parts.len())
        } else {
            from.selector(index)
        };
        selector + &self.path(&parts[index], to, depth)
    }

    /// A part or a swizzle of a computed value.
    fn extraction(&mut self, ty: &Ty, depth: u32) -> String {
        let &Ty::Vector(kind, count) = ty else { return self.leaf(ty, depth) };
        let whole = self.any_type();
        if whole.contains(ty) {
            return self.expression(&whole, depth) + &self.path(&whole, ty, 0);
        }
        let width = 2 + self.below(3);
        let swizzle: String =
            (0..count).map(|_| self.pick(&['x', 'y', 'z', 'w'][..width])).collect();
        format!("{}.{swizzle}", self.expression(&Ty::Vector(kind, width), depth))
    }

    fn operation(&mut self, ty: &Ty, depth: u32) -> String {
        let templates = match (ty, self.below(10)) {
            (Ty::Vector(Kind::Bool, 1), _) => BOOL,
            (Ty::Vector(Kind::Bool, _), _) => BOOL_VECTOR,
            (Ty::Vector(Kind::Float, 2 | 3), 0) => &["($n * $a)", "($a * $n)"],
            (Ty::Vector(Kind::Float, 3), 1) => &["cross($a, $b)"],
            (Ty::Vector(Kind::Float, _), 0..5) => FLOAT_WIDE,
            (Ty::Vector(Kind::Float, _), _) => FLOAT,
            (Ty::Vector(Kind::Int, _), 0) => SIGNED,
            (Ty::Vector(Kind::Uint, _), 0) => UNSIGNED,
            (Ty::Vector(..), 0..4) => INTEGER_IDENTITIES,
            (Ty::Vector(..), _) => INTEGER,
            (Ty::Matrix(_), _) => MATRIX,
            (_, 0..5) => return self.leaf(ty, depth),
            _ => return self.construct(ty, |g, part| g.expression(part, depth / 2)),
        };
        let template = self.pick(templates);
        let text = self.fill(template, ty, depth);
        let wide = matches!(ty, Ty::Vector(Kind::Float, _)) && templates != FLOAT;
        if wide { self.pick(TAME).replace('#', &text) } else { text }
    }

    fn fill(&mut self, template: &str, ty: &Ty, depth: u32) -> String {
        let (kind, width) = match *ty {
            Ty::Vector(kind, width) => (kind, width),
            Ty::Matrix(size) => (Kind::Float, size),
            Ty::Array(..) | Ty::Struct(..) => (Kind::Int, 1),
        };
        let other_width = 2 + self.below(3);
        let mut operands = HashMap::from([("T", ty.to_string())]);
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (letter, rest) = piece.split_at(1);
            text += operands.entry(letter).or_insert_with(|| {
                let operand = match letter {
                    "a" | "b" | "c" => ty.clone(),
                    "s" => Ty::Vector(kind, 1),
                    "i" | "j" => Ty::Vector(Kind::Int, width),
                    "u" | "v" => Ty::Vector(Kind::Uint, width),
                    "f" | "g" => Ty::Vector(Kind::Float, width),
                    "p" => Ty::Vector(Kind::Bool, width),
                    "q" => Ty::BOOL,
                    "x" | "y" => Ty::Vector(Kind::Float, other_width),
                    "m" => Ty::Matrix(other_width.min(3)),
                    "n" => Ty::Matrix(width),
                    _ => panic!("{template} has an unknown operand"),
                };
                self.expression(&operand, depth)
            });
            text += rest;
        }
        text
    }
}
