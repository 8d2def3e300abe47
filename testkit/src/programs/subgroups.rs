//! Subgroup operations and waterfall loops.
//!
//! Maximal reconvergence defines which invocations take part in each operation, except in the
//! cases of a switch. So none stands there, or in a function that is called from there.

use super::types::Ty;
use super::{Generator, Position, Role};

/// Each tells apart different sets of active invocations. `#` is a `uint`.
#[rustfmt::skip]
const OPERATIONS: &[&str] = &[
    "subgroupBallot(true).x", "subgroupBallot((# & 1u) == 0u).x", "subgroupAdd(1u)",
    "subgroupAdd(#)", "subgroupXor(#)", "subgroupMin(#)", "subgroupMax(#)",
    "subgroupInclusiveAdd(#)", "subgroupExclusiveAdd(1u)", "subgroupBroadcastFirst(#)",
    "uint(subgroupElect())", "uint(subgroupAny((# & 3u) == 0u))", "uint(subgroupAllEqual(# & 1u))",
];

/// Loops that run `@` for the invocations of which `#` holds, until each has had its turn.
/// `FIRST` begins each iteration.
const WATERFALLS: &[&str] = &[
    "for (;;) { FIRST if (#) { @ break; } }",
    "for (;;) { FIRST if (!(#)) continue; @ break; }",
    "while (true) { FIRST if (!(#)) continue; else { @ } break; }",
    "do { FIRST if (#) { @ } else continue; break; } while (true);",
    "for (bool done = false; !done;) { FIRST if (#) { @ done = true; } }",
];

impl Generator {
    pub(super) fn may_use_subgroup(&self) -> bool {
        self.is_divergent && !self.position.in_switch && !self.constant
    }

    /// A `uint`.
    pub(super) fn subgroup_operation(&mut self, depth: u32) -> String {
        self.subgroup_uses += 1;
        let operand = self.varying(depth);
        self.pick(OPERATIONS).replace('#', &operand)
    }

    /// A `uint` that is likely to differ between invocations.
    pub(super) fn varying(&mut self, depth: u32) -> String {
        let slot = self.slot;
        match self.below(4) {
            0 => slot.into(),
            1 => format!("first[{slot}].u[{}]", self.below(4)),
            _ => format!("({slot} + {})", self.expression(&Ty::UINT, depth)),
        }
    }

    pub(super) fn subgroup_statement(&mut self) {
        let value = self.subgroup_operation(1);
        if self.rng.bool() {
            return self.declare(Ty::UINT, value, Role::Variable);
        }
        self.record(value, &Ty::UINT);
    }

    /// A loop that invocations leave in different iterations, with work just before the `break`.
    pub(super) fn staggered_exit(&mut self) {
        let (i, turn) = (self.name("i"), self.varying(0));
        self.line(format!("int {i} = -1;"));
        self.introduce(i.clone(), Ty::INT, Role::Counter);
        self.take_turns(&format!("{i}++;"), &format!("{i} >= int({turn} % 3u)"), |_| {});
    }

    pub(super) fn waterfall(&mut self) {
        self.subgroup_uses += 1;
        let (key, first, value) = (self.name("key"), self.name("chosen"), self.varying(1));
        self.line(format!("uint {key} = {value} % 3u;"));
        self.introduce(key.clone(), Ty::UINT, Role::Counter);
        let choice = self.pick(&["BroadcastFirst", "BroadcastFirst", "Min", "Max"]);
        let by_election = self.one_in(3);
        let (choose, test) = match by_election {
            true => (String::new(), "subgroupElect()".into()),
            false => {
                (format!("uint {first} = subgroup{choice}({key});"), format!("{first} == {key}"))
            }
        };
        self.take_turns(&choose, &test, |g| {
            if !by_election && g.rng.bool() {
                g.record(format!("tables[{first}].list[1]"), &Ty::UINT);
            }
        });
    }

    /// The body has no `continue` of its own loop, which could then go on for ever.
    fn take_turns(&mut self, first: &str, test: &str, begin: impl FnOnce(&mut Self)) {
        let (head, tail) = self.pick(WATERFALLS).split_once('@').unwrap();
        let (outer, visible) = (self.position.clone(), self.scope.len());
        self.line(head.trim_end().replace("FIRST", first).replace('#', test));
        self.position = Position {
            nesting: outer.nesting + 1,
            repeats: outer.repeats * 3,
            may_break: true,
            may_continue: false,
            ..outer.clone()
        };
        begin(self);
        if self.rng.bool() {
            self.statements(2);
        }
        if !self.one_in(4) {
            self.subgroup_statement();
        }
        self.record_since(visible);
        self.position = outer;
        self.scope.truncate(visible);
        self.line(tail.trim_start());
    }
}
