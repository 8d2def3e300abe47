//! Unstructured flow: each block goes on to the next, and perhaps to others anywhere. An edge into
//! the middle of a cycle makes it irreducible.

use std::mem;

use super::memory::Class;
use super::{Generator, Id, State};

/// A block, but for its label and phis.
struct Block {
    /// The names of its phis, if it has several predecessors.
    phis: Option<State>,
    code: String,
    end: State,
}

impl State {
    fn values(&mut self) -> impl Iterator<Item = &mut Id> {
        self.registers.iter_mut().chain([&mut self.digest, &mut self.laps]).chain(&mut self.cursor)
    }
}

impl Generator {
    /// The text of all blocks, from the code so far in the first to `finish` in the last.
    pub(super) fn blocks(&mut self, finish: impl Fn(&mut Self)) -> String {
        let count = 3 + self.below(8);
        let jumps = Vec::from_iter((0..count - 1).map(|from| self.jumps(from, count)));
        let predecessors = |to: usize| {
            Vec::from_iter(
                (0..count - 1).filter(|&from| from + 1 == to || jumps[from].contains(&to)),
            )
        };
        let mut blocks = Vec::new();
        for at in 0..count {
            let phis = (predecessors(at).len() > 1).then(|| self.rename_state());
            for _ in 0..self.below(5) {
                self.statement();
            }
            match jumps.get(at) {
                Some(jumps) => self.branch(at, jumps),
                None => {
                    finish(self);
                    self.line("OpReturn");
                }
            }
            blocks.push(Block { phis, code: mem::take(&mut self.code), end: self.state.clone() });
        }
        for (at, block) in blocks.iter().enumerate() {
            if at > 0 {
                self.line(format!("%b{at} = OpLabel"));
            }
            if let Some(phis) = block.phis.clone() {
                self.phis(
                    phis,
                    predecessors(at).iter().map(|&from| (from, blocks[from].end.clone())),
                );
            }
            self.code += &block.code;
        }
        mem::take(&mut self.code)
    }

    /// Where a block may go besides the next.
    fn jumps(&mut self, from: usize, count: usize) -> Vec<usize> {
        let mut targets = Vec::from_iter((1..count).filter(|to| *to != from + 1));
        // The last block is seldom a target, since that skips everything.
        targets.retain(|to| to + 1 < count || self.below(4) == 0);
        self.rng.shuffle(&mut targets);
        targets.truncate(self.pick(&[0, 1, 1, 1, 1, 2]));
        targets
    }

    fn rename_state(&mut self) -> State {
        let mut state = self.state.clone();
        state.values().for_each(|value| *value = self.name());
        self.state = state.clone();
        state
    }

    fn phis(&mut self, mut names: State, incoming: impl Iterator<Item = (usize, State)>) {
        let cursor = names.cursor.clone();
        let pointer = self.pointer_type(Class::Local, "%uint");
        let start = |name: &mut Id| {
            let ty = if cursor.as_ref() == Some(name) { &pointer } else { "%uint" };
            format!("{name} = OpPhi {ty}")
        };
        let mut lines = Vec::from_iter(names.values().map(start));
        for (from, mut end) in incoming {
            for (line, value) in lines.iter_mut().zip(end.values()) {
                *line += &format!(" {value} %b{from}");
            }
        }
        lines.into_iter().for_each(|line| self.line(line));
    }

    fn branch(&mut self, at: usize, jumps: &[usize]) {
        let next = at + 1;
        let may_lap = jumps.iter().any(|to| *to <= at).then(|| self.count_lap());
        let terminator = match (jumps, may_lap) {
            ([], _) => format!("OpBranch %b{next}"),
            ([jump], None) => {
                let (yes, no) = self.pick(&[(*jump, next), (next, *jump)]);
                format!("OpBranchConditional {} %b{yes} %b{no}", self.condition())
            }
            ([jump], Some(mut taken)) => {
                if self.below(3) == 0 {
                    let also = self.condition();
                    taken = self.emit(format!("OpLogicalAnd %bool {taken} {also}"));
                }
                format!("OpBranchConditional {taken} %b{jump} %b{next}")
            }
            (_, may_lap) => {
                let (mut selector, default) = (self.index(3), self.word(2));
                if let Some(may_lap) = may_lap {
                    selector = self.emit(format!("OpSelect %uint {may_lap} {selector} {default}"));
                }
                format!("OpSwitch {selector} %b{next} 0 %b{} 1 %b{}", jumps[0], jumps[1])
            }
        };
        self.line(terminator);
    }

    /// Whether a branch may still go back.
    fn count_lap(&mut self) -> Id {
        let limit = self.rng.u32(2..12);
        let (one, limit) = (self.word(1), self.word(limit));
        self.state.laps = self.emit(format!("OpIAdd %uint {} {one}", self.state.laps));
        self.emit(format!("OpULessThan %bool {} {limit}", self.state.laps))
    }
}
