//! Structured control flow beside `spirv-val`, on random functions that hold nothing else.

use testkit::{Rng, for_each, sketch, validate};

/// The blocks that a block's merge instruction and terminator name.
#[derive(Clone, Default)]
struct Ending {
    merge: Vec<usize>,
    targets: Vec<usize>,
    is_switch: bool,
}

struct Generator {
    rng: Rng,
    blocks: Vec<Ending>,
    order: Vec<usize>,
}

impl Generator {
    fn block(&mut self) -> usize {
        self.blocks.push(Ending::default());
        self.blocks.len() - 1
    }

    /// Fills in from `first` on, so that it ends at `next` or leaves by one of `exits`.
    fn region(&mut self, first: usize, next: usize, exits: &[usize], depth: u32) {
        self.order.push(first);
        let kind = self.rng.u8(..if depth == 0 { 3 } else { 8 });
        let exit = self.rng.choice(exits).copied().unwrap_or(next);
        if kind < 3 {
            self.blocks[first].targets =
                [vec![next], vec![exit], vec![next, exit]][kind as usize].clone();
            return;
        }
        let (merge, [a, b, c]) = (self.block(), [(); 3].map(|()| self.block()));
        self.blocks[first] = match kind {
            3 | 4 => {
                self.region(a, merge, exits, depth - 1);
                self.region(b, merge, exits, depth - 1);
                Ending { merge: vec![merge], targets: vec![a, b], is_switch: false }
            }
            5 => {
                for (case, after) in [(a, b), (b, c), (c, merge)] {
                    let next = if self.rng.bool() { after } else { merge };
                    self.region(case, next, &[merge], depth - 1);
                }
                Ending { merge: vec![merge], targets: vec![merge, a, b, c], is_switch: true }
            }
            _ => {
                self.region(a, b, &[merge, b], depth - 1);
                self.region(b, c, &[], depth - 1);
                self.order.push(c);
                self.blocks[c].targets = [first, merge][..self.rng.usize(1..=2)].to_vec();
                Ending {
                    merge: vec![merge, b],
                    targets: [a, merge][..self.rng.usize(1..=2)].to_vec(),
                    is_switch: false,
                }
            }
        };
        self.region(merge, next, exits, depth - 1);
    }

    fn damage(&mut self) {
        let [block, other] = [(); 2].map(|()| self.order[self.rng.usize(..self.order.len())]);
        let Ending { merge, targets, is_switch } = &mut self.blocks[block];
        match self.rng.u8(..8) {
            0 => merge.clear(),
            1 if merge.is_empty() => targets.clear(),
            2 if targets.len() == 1 => targets.push(other),
            3 if *is_switch => self.rng.shuffle(targets),
            4 if !merge.is_empty() => *self.rng.choice(merge.iter_mut()).unwrap() = other,
            _ => self.rng.choice(targets.iter_mut()).into_iter().for_each(|to| *to = other),
        }
    }

    fn lines(&self) -> String {
        let mut text =
            String::from("OpCapability Shader; OpMemoryModel Logical GLSL450; OpBranch %b0\n");
        for &block in &self.order {
            let Ending { merge, targets, is_switch } = &self.blocks[block];
            text += &format!("%b{block} = OpLabel; ");
            text += &match merge[..] {
                [merge] => format!("OpSelectionMerge %b{merge} None; "),
                [merge, target] => format!("OpLoopMerge %b{merge} %b{target} None; "),
                _ => String::new(),
            };
            text += &match targets[..] {
                [other, a, b, c] if *is_switch => {
                    format!("OpSwitch %n %b{other} 1 %b{a} 2 %b{b} 3 %b{c}\n")
                }
                [a, b] => format!("OpBranchConditional %true %b{a} %b{b}\n"),
                [a] => format!("OpBranch %b{a}\n"),
                _ => "OpReturn\n".into(),
            };
        }
        text + "%b1 = OpLabel"
    }
}

#[test]
#[ignore = "needs the tools"]
fn the_verdict_is_the_validators() {
    for_each(0..6000u64, |seed| {
        let blocks = vec![Ending::default(); 2];
        let mut generator = Generator { rng: Rng::with_seed(seed), blocks, order: Vec::new() };
        generator.region(0, 1, &[], 1 + seed as u32 % 2);
        (0..seed % 3).for_each(|_| generator.damage());
        let lines = generator.lines();
        let module = sketch::module("spv1.3", &lines);
        let (ours, theirs) = (module.verify(), validate(&module.to_words()?, "spv1.3"));
        assert!(ours.is_ok() == theirs.is_ok(), "{ours:?}\n{theirs:?}\n{lines}");
        Ok(())
    });
}
