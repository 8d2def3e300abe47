//! Random functions, control flow and assignments.

use super::types::{Kind, Ty};
use super::{Function, Generator, Position, RESULTS, Role, slot_members};

const MAX_NESTING: usize = 4;

impl Generator {
    pub(super) fn function(&mut self) {
        let name = self.name("f");
        let result = (!self.one_in(4)).then(|| self.any_type());
        let parameters: Vec<_> = (0..self.below(4))
            .map(|_| (self.pick(&["in", "in", "out", "inout"]), self.any_type()))
            .collect();
        let list: Vec<_> =
            (0..).zip(&parameters).map(|(at, (way, ty))| format!("{way} {ty} p{at}")).collect();
        let result_name = result.as_ref().map_or("void".into(), Ty::to_string);
        self.position = Position { repeats: 1, result: result.clone(), ..Position::default() };
        self.cost = 1;
        let earlier_uses = self.subgroup_uses;
        self.block(format!("{result_name} {name}({})", list.join(", ")), |g| {
            for (at, (qualifier, ty)) in parameters.iter().enumerate() {
                if *qualifier == "out" {
                    let value = g.expression(ty, 1);
                    g.line(format!("p{at} = {value};"));
                }
                g.introduce(format!("p{at}"), ty.clone(), Role::Variable);
            }
            g.statements(4);
            g.last_return();
        });
        let uses_subgroup = self.subgroup_uses > earlier_uses;
        self.functions.push(Function { name, result, parameters, cost: self.cost, uses_subgroup });
    }

    pub(super) fn main(&mut self) {
        self.position = Position { repeats: 1, ..Position::default() };
        self.cost = 0;
        let attribute = if self.is_divergent { " [[maximally_reconverges]]" } else { "" };
        self.block(format!("void main(){attribute}"), |g| {
            for kind in [Kind::Int, Kind::Uint, Kind::Float] {
                g.known(Ty::Vector(kind, 4));
            }
            // Divergent code takes lavapipe much longer to compile.
            for _ in 0..if g.is_divergent { 2 } else { 3 } {
                g.variable();
                g.statements(3);
                g.call_statement();
            }
            g.record_since(slot_members().len() * 2);
        });
    }

    pub(super) fn declare(&mut self, ty: Ty, value: String, role: Role) {
        let name = self.name(if role == Role::Known { "k" } else { "v" });
        self.line(format!("{ty} {name} = {value};"));
        self.introduce(name, ty, role);
    }

    fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        let (outer, visible) = (self.position.clone(), self.scope.len());
        self.line(format!("{} {{", head.as_ref()).trim_start());
        self.position.nesting += 1;
        body(self);
        self.position = outer;
        self.scope.truncate(visible);
        self.line("}");
    }

    pub(super) fn statements(&mut self, most: usize) {
        let visible = self.scope.len();
        for _ in 0..1 + self.below(most) {
            self.cost += self.position.repeats;
            let may_nest = self.below(MAX_NESTING) + 1 >= self.position.nesting;
            if self.is_divergent && self.one_in(3) {
                self.divergent_statement(may_nest);
                continue;
            }
            match self.below(if may_nest { 20 } else { 13 }) {
                0..3 => self.variable(),
                3 => {
                    let ty = self.any_type();
                    self.known(ty);
                }
                4..10 => self.assignment(),
                10 => self.call_statement(),
                11..13 => self.conditional_jump(),
                13..16 => self.selection(),
                16 => self.switch(),
                _ => self.repetition(),
            }
        }
        self.record_since(visible);
    }

    fn divergent_statement(&mut self, may_nest: bool) {
        match self.below(if may_nest { 8 } else { 5 }) {
            _ if !self.may_use_subgroup() => self.local_copy(),
            0..2 => self.local_copy(),
            2..5 => self.subgroup_statement(),
            5 => self.staggered_exit(),
            _ => self.waterfall(),
        }
    }

    fn variable(&mut self) {
        let ty = self.any_type();
        let value = self.expression(&ty, 2);
        self.declare(ty, value, Role::Variable);
    }

    fn known(&mut self, ty: Ty) {
        let value = self.literal(&ty);
        self.declare(ty, value, Role::Known);
    }

    fn assignment(&mut self) {
        let ty = self.any_type();
        let Some(place) = self.place(&ty, &[Role::Variable], 1) else { return self.variable() };
        let operator = match ty {
            Ty::Vector(Kind::Int | Kind::Uint, _) => self.pick(&["=", "=", "+=", "-=", "^="]),
            _ => "=",
        };
        let depth = self.pick(&[0, 1, 2, 3]);
        let value = self.expression(&ty, depth);
        self.line(format!("{place} {operator} {value};"));
    }

    fn call_statement(&mut self) {
        let results: Vec<_> = self.functions.iter().map(|callee| callee.result.clone()).collect();
        let result = self.rng.choice(results).flatten();
        match (self.call(result.as_ref(), 1), result) {
            (Some(call), Some(ty)) => self.declare(ty, call, Role::Variable),
            (Some(call), None) => self.line(call + ";"),
            (None, _) => self.assignment(),
        }
    }

    /// Makes the newest variables observable. Some are left unread, so that there is dead code.
    pub(super) fn record_since(&mut self, visible: usize) {
        for value in self.scope.clone().into_iter().skip(visible) {
            if value.role == Role::Variable && !self.one_in(5) {
                self.record(value.text, &value.ty);
            }
        }
    }

    /// Mixes up to four scalars of a variable into one of the results.
    pub(super) fn record(&mut self, variable: String, ty: &Ty) {
        let index = self.below(RESULTS);
        let result = format!("results[{}][{index}]", self.slot);
        let mut scalars = ty.scalars(variable);
        self.rng.shuffle(&mut scalars);
        let mixed = scalars.into_iter().take(4).fold(result.clone(), |sum, (scalar, kind)| {
            let number = if kind == Kind::Float { format!("int({scalar} * 4.0)") } else { scalar };
            format!("({sum} * 31u + uint({number}))")
        });
        self.line(format!("{result} = {mixed} + 1u;"));
    }

    fn condition(&mut self) -> String {
        if self.is_divergent && self.one_in(3) {
            return format!("({} % 3u == 0u)", self.varying(0));
        }
        let depth = self.pick(&[1, 1, 2]);
        self.expression(&Ty::BOOL, depth)
    }

    fn return_statement(&mut self) -> String {
        match self.position.result.clone() {
            Some(ty) => format!("return {};", self.expression(&ty, 2)),
            None => "return;".into(),
        }
    }

    /// Returning from both arms leaves a merge block that nothing reaches.
    fn last_return(&mut self) {
        if self.one_in(3) {
            let condition = self.condition();
            self.block(format!("if ({condition})"), Self::last_return);
            return self.block("else", Self::last_return);
        }
        let exit = self.return_statement();
        self.line(exit);
    }

    /// A way out of here. Returns that would skip most of a function are rare.
    fn jump(&mut self) -> Option<String> {
        let Position { may_break, may_continue, .. } = self.position;
        match self.below(6) {
            0 | 1 if may_break => Some("break;".into()),
            2 | 3 if may_continue => Some("continue;".into()),
            4 | 5 if self.position.result.is_some() || self.one_in(6) => {
                Some(self.return_statement())
            }
            _ => None,
        }
    }

    fn conditional_jump(&mut self) {
        let Some(jump) = self.jump() else { return self.assignment() };
        let condition = self.condition();
        self.line(format!("if ({condition}) {jump}"));
    }

    fn branch(&mut self) {
        self.statements(2);
        if self.one_in(4)
            && let Some(jump) = self.jump()
        {
            if self.may_use_subgroup() {
                self.subgroup_statement();
            }
            self.line(jump);
        }
    }

    fn selection(&mut self) {
        let condition = self.condition();
        self.block(format!("if ({condition})"), Self::branch);
        if self.rng.bool() {
            self.block("else", Self::branch);
        }
    }

    fn switch(&mut self) {
        let selector = self.expression(&Ty::INT, 1);
        let mut labels = vec!["default:", "case -1:", "case 0:", "case 1:", "case 2:", "case 9:"];
        self.block(format!("switch (({selector} & 3) - 1)"), |g| {
            (g.position.in_switch, g.position.may_break) = (true, true);
            for _ in 0..1 + g.below(3) {
                let own: Vec<_> =
                    (0..g.pick(&[1, 1, 2])).map(|_| labels.remove(g.below(labels.len()))).collect();
                g.block(own.join(" "), Self::branch);
                if !g.one_in(3) {
                    g.line("break;");
                }
            }
        });
    }

    /// A loop of at most four iterations, whatever its body and conditions do.
    fn repetition(&mut self) {
        let trips = self.pick(&[0, 1, 2, 2, 3, 3, 4, 4]);
        let hint = self.pick(&["", "", "[[unroll]] "]);
        let i = self.name("i");
        let outer = self.position.clone();
        self.position.repeats *= trips.max(1) + 1;
        let limit = match self.below(5) {
            0 => format!("min({} & 7, {trips})", self.expression(&Ty::INT, 1)),
            1 => format!("{trips} && ({i} < 2 || {})", self.condition()),
            _ => trips.to_string(),
        };
        let step = match self.below(6) {
            0 => format!("{i} = next({i})"),
            1 => format!("{i} += 2"),
            2 => self.call(None, 0).map_or(String::new(), |call| call + ", ") + &format!("++{i}"),
            _ => format!("{i}++"),
        };
        let body = |g: &mut Self| {
            (g.position.may_break, g.position.may_continue) = (true, true);
            g.introduce(i.clone(), Ty::INT, Role::Counter);
            g.statements(3);
            if g.one_in(10)
                && let Some(jump) = g.jump()
            {
                g.line(jump);
            }
        };
        let form = self.below(8);
        if form < 3 {
            self.line(format!("int {i} = 0;"));
        }
        match form {
            0 => self.block(format!("{hint}while ({i}++ < {limit})"), body),
            1 => {
                self.block(format!("{hint}do"), body);
                self.line(format!("while (++{i} < {limit});"));
            }
            2 => self.block(format!("{hint}while (true)"), |g| {
                g.line(format!("if (!({i}++ < {limit})) break;"));
                body(g);
            }),
            3 => self.block(format!("{hint}for (int {i} = {trips}; {i} > 0; {i}--)"), body),
            _ => self.block(format!("{hint}for (int {i} = 0; {i} < {limit}; {step})"), body),
        }
        self.position = outer;
        if form < 3 {
            self.introduce(i, Ty::INT, Role::Counter);
        }
    }
}
