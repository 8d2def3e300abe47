//! Random flow graphs of any shape that the validator accepts, and not only those of compilers.
//!
//! A function grows by random changes, and each that the validator refuses is taken back. Blocks
//! compute on one variable and talk to the outside by atomic exchanges, which `trace` follows.

use super::{Rng, validate};
use std::fmt::Write;

pub const ENV: &str = "vulkan1.1";
const FUNCTIONS: usize = 3;

const PREAMBLE: &str = "OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %f0 \"main\"
OpExecutionMode %f0 OriginUpperLeft
OpDecorate %Port Block
OpMemberDecorate %Port 0 Offset 0
OpDecorate %port DescriptorSet 0
OpDecorate %port Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%c0 = OpConstant %uint 0
%c1 = OpConstant %uint 1
%c2 = OpConstant %uint 2
%c3 = OpConstant %uint 3
%action = OpTypeFunction %void
%map = OpTypeFunction %uint %uint
%Port = OpTypeStruct %uint
%to_port = OpTypePointer StorageBuffer %Port
%to_word = OpTypePointer StorageBuffer %uint
%to_local = OpTypePointer Function %uint
%port = OpVariable %to_port StorageBuffer
";

#[derive(Clone, Copy, PartialEq)]
enum Work {
    None,
    Reset,
    Count,
    Send,
    Receive,
    Call(usize),
}

/// What a conditional branch or switch looks at.
#[derive(Clone, Copy)]
enum Test {
    Constant(u8),
    Variable,
    Outside,
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Branch,
    Conditional,
    Switch,
    Return,
    Kill,
    Unreachable,
}

#[derive(Clone)]
struct Block {
    work: Work,
    test: Test,
    exit: Exit,
    /// Nothing, a merge block, or that and a continue target.
    merge: Vec<usize>,
    targets: Vec<usize>,
}

struct Grower {
    rng: Rng,
    /// The function's number. It calls only those with higher ones.
    own: usize,
    blocks: Vec<Block>,
}

impl Grower {
    fn block(&mut self, exit: Exit, merge: &[usize], targets: &[usize]) -> Block {
        let work = match self.rng.u8(..12) {
            0..4 => Work::None,
            4 => Work::Reset,
            5..7 => Work::Count,
            7 => Work::Receive,
            8..10 if self.own + 1 < FUNCTIONS => {
                Work::Call(self.rng.usize(self.own + 1..FUNCTIONS))
            }
            _ => Work::Send,
        };
        let test = match self.rng.u8(..4) {
            0 => Test::Constant(self.rng.u8(..4)),
            1 => Test::Variable,
            _ => Test::Outside,
        };
        Block { work, test, exit, merge: merge.to_vec(), targets: targets.to_vec() }
    }

    fn any(&mut self) -> usize {
        self.rng.usize(..self.blocks.len())
    }

    /// Puts a construct in front of what the block does.
    fn grow(&mut self, at: usize) {
        let [rest, a, b, c] = [0, 1, 2, 3].map(|offset| self.blocks.len() + offset);
        use Exit::{Branch, Conditional, Switch};
        /// How a block ends, what its merge instruction names, and where it goes.
        type Step<'a> = (Exit, &'a [usize], &'a [usize]);
        let plans: [&[Step]; 7] = [
            &[(Branch, &[], &[rest])],
            &[(Conditional, &[rest], &[a, rest]), (Branch, &[], &[rest])],
            &[(Conditional, &[rest], &[a, b]), (Branch, &[], &[rest]), (Branch, &[], &[rest])],
            &[(Switch, &[rest], &[rest, a, b]), (Branch, &[], &[b]), (Branch, &[], &[rest])],
            &[(Branch, &[], &[a]), (Conditional, &[rest, a], &[a, rest])],
            &[(Branch, &[], &[a]), (Branch, &[rest, b], &[b]), (Conditional, &[], &[a, rest])],
            &[
                (Branch, &[], &[a]),
                (Conditional, &[rest, c], &[b, rest]),
                (Branch, &[], &[c]),
                (Branch, &[], &[a]),
            ],
        ];
        let plan = plans[self.rng.usize(..plans.len())];
        let mut new: Vec<_> =
            plan.iter().map(|(exit, merge, targets)| self.block(*exit, merge, targets)).collect();
        std::mem::swap(&mut new[0], &mut self.blocks[at]);
        self.blocks.extend(new);
    }

    fn change(&mut self) {
        let (at, other) = (self.any(), self.any());
        let Block { merge, targets, .. } = self.blocks[at].clone();
        match self.rng.u8(..12) {
            0 | 1 if self.blocks.len() < 16 => self.grow(at),
            // A block that gives way to its successor hands it its roles.
            2 | 3 if targets.len() == 1 && merge.is_empty() => {
                for block in &mut self.blocks {
                    let named = block.merge.iter_mut().chain(&mut block.targets);
                    named.filter(|named| **named == at).for_each(|named| *named = targets[0]);
                }
            }
            4 if targets.len() == 1 => {
                let mut both = [targets[0], other];
                self.rng.shuffle(&mut both);
                self.blocks[at] = self.block(Exit::Conditional, &merge, &both);
            }
            5 => {
                let ends =
                    [Exit::Return, Exit::Return, Exit::Return, Exit::Kill, Exit::Unreachable];
                let exit = ends[self.rng.usize(..ends.len())];
                if targets.len() < 2 && merge.is_empty() && at > 0 && self.rng.bool() {
                    self.blocks[at] = self.block(exit, &[], &[]);
                }
            }
            6 if !merge.is_empty() => self.blocks[at].merge[self.rng.usize(..merge.len())] = other,
            7 if merge.len() == 1 && self.rng.bool() => self.blocks[at].merge.clear(),
            _ if !targets.is_empty() => {
                self.blocks[at].targets[self.rng.usize(..targets.len())] = other;
            }
            _ => {}
        }
    }

    /// Reverse postorder, in which merge blocks come late. What nothing names is left out.
    fn order(&self) -> Vec<usize> {
        fn visit(blocks: &[Block], at: usize, seen: &mut [bool], order: &mut Vec<usize>) {
            if !std::mem::replace(&mut seen[at], true) {
                let onward = blocks[at].merge.iter().chain(blocks[at].targets.iter().rev());
                onward.for_each(|next| visit(blocks, *next, seen, order));
                order.insert(0, at);
            }
        }
        let mut order = Vec::new();
        visit(&self.blocks, 0, &mut vec![false; self.blocks.len()], &mut order);
        order
    }

    fn text(&self) -> String {
        let f = self.own;
        let mut text = match f {
            0 => "%f0 = OpFunction %void None %action\n".to_string(),
            _ => format!("%f{f} = OpFunction %uint None %map\n%p{f} = OpFunctionParameter %uint\n"),
        };
        for at in self.order() {
            let lines = self
                .lines(at)
                .replace('#', &format!("%f{f}b{at}_"))
                .replace('@', &format!("%f{f}"));
            writeln!(text, "%f{f}b{at} = OpLabel\n{}", lines.replace("; ", "\n")).unwrap();
        }
        text + "OpFunctionEnd\n"
    }

    /// `#` starts the names of the block, and `@` those of the function.
    fn lines(&self, at: usize) -> String {
        let Block { work, test, exit, merge, targets } = &self.blocks[at];
        let exchange = |name: &str| {
            format!(
                "#{name}_to = OpAccessChain %to_word %port %c0; #{name} = OpAtomicExchange %uint #{name}_to %c1 %c0 #x; "
            )
        };
        let first = if self.own == 0 { "%c0".to_string() } else { format!("%p{}", self.own) };
        let start = format!("@v = OpVariable %to_local Function; OpStore @v {first}; ");
        let mut lines = if at == 0 { start } else { String::new() };
        let is_quiet = *work == Work::None && *exit == Exit::Branch;
        lines += if is_quiet { "" } else { "#x = OpLoad %uint @v; " };
        lines += &match work {
            Work::None => String::new(),
            Work::Reset => "OpStore @v %c0; ".into(),
            Work::Count => "#y = OpIAdd %uint #x %c1; OpStore @v #y; ".into(),
            Work::Send => exchange("y"),
            Work::Receive => exchange("y") + "OpStore @v #y; ",
            Work::Call(callee) => {
                format!("#y = OpFunctionCall %uint %f{callee} #x; OpStore @v #y; ")
            }
        };
        let number = match test {
            Test::Constant(number) => format!("%c{number}"),
            Test::Variable => "#x".into(),
            Test::Outside => {
                lines += &if targets.len() > 1 { exchange("t") } else { String::new() };
                "#t".into()
            }
        };
        let condition = match test {
            Test::Constant(number) => format!("%{}", *number < 2),
            _ if *exit != Exit::Conditional => String::new(),
            _ => {
                lines += &format!("#c = OpULessThan %bool {number} %c2; ");
                "#c".into()
            }
        };
        lines += &match merge[..] {
            [merge] => format!("OpSelectionMerge @b{merge} None; "),
            [merge, next] => format!("OpLoopMerge @b{merge} @b{next} None; "),
            _ => String::new(),
        };
        lines
            + &match (exit, &targets[..]) {
                (Exit::Branch, [a]) => format!("OpBranch @b{a}"),
                (Exit::Conditional, [a, b]) => {
                    format!("OpBranchConditional {condition} @b{a} @b{b}")
                }
                (Exit::Switch, [a, b, c]) => format!("OpSwitch {number} @b{a} 0 @b{b} 1 @b{c}"),
                (Exit::Kill, _) => "OpKill".into(),
                (Exit::Unreachable, _) => "OpUnreachable".into(),
                _ if self.own == 0 => exchange("end") + "OpReturn",
                _ => "OpReturnValue #x".into(),
            }
    }
}

fn assemble(growers: &[Grower]) -> Vec<u32> {
    let functions: String = growers.iter().map(Grower::text).collect();
    let mut words = spvgen::text::assemble(&format!("{PREAMBLE}{functions}")).unwrap();
    words[1] = 0x0001_0300;
    words
}

/// A fragment shader whose branches and merge instructions name any blocks at all. Each seven bytes
/// describe a block.
pub fn lawless(bytes: &[u8]) -> Vec<u32> {
    let plans = &bytes.as_chunks::<7>().0[..(bytes.len() / 7).min(40)];
    let mut grower = Grower { rng: Rng::with_seed(0), own: 0, blocks: Vec::new() };
    for (at, [kind, seed, names @ ..]) in plans.iter().enumerate() {
        // Half of all names are of a block just ahead, or most graphs would be one knot.
        let near = |name: usize| (at + 1 + name % 3).min(plans.len());
        let any = |name: usize| if name < 128 { near(name) } else { name % (plans.len() + 1) };
        let names = names.map(|name| any(name.into()));
        let (exit, targets) = match kind % 16 {
            0..5 => (Exit::Branch, 1),
            5..12 => (Exit::Conditional, 2),
            12..14 => (Exit::Switch, 3),
            14 => (Exit::Return, 0),
            _ => ([Exit::Kill, Exit::Unreachable][usize::from(seed % 2)], 0),
        };
        let merges = if targets == 0 { 0 } else { [0, 0, 1, 2][usize::from(kind / 64)] };
        grower.rng.seed(u64::from(*seed));
        let block = grower.block(exit, &names[3..3 + merges], &names[..targets]);
        grower.blocks.push(block);
    }
    let last = grower.block(Exit::Return, &[], &[]);
    grower.blocks.push(last);
    // Calls are what makes it matter where invocations meet.
    let callees = (1..FUNCTIONS).map(|own| {
        let mut callee = Grower { rng: Rng::with_seed(0), own, blocks: Vec::new() };
        let only = callee.block(Exit::Return, &[], &[]);
        callee.blocks.push(only);
        callee
    });
    assemble(&Vec::from_iter([grower].into_iter().chain(callees)))
}

/// A valid fragment shader for [`ENV`].
pub fn module(seed: u64) -> Vec<u32> {
    let mut rng = Rng::with_seed(seed);
    let mut growers: Vec<_> =
        (0..FUNCTIONS).map(|own| Grower { rng: rng.fork(), own, blocks: Vec::new() }).collect();
    for grower in &mut growers {
        let only = grower.block(Exit::Return, &[], &[]);
        grower.blocks.push(only);
        grower.grow(0);
    }
    for _ in 0..rng.usize(20..150) {
        let own = rng.usize(..FUNCTIONS);
        let before = growers[own].blocks.clone();
        growers[own].change();
        if validate(&assemble(&growers), ENV).is_err() {
            growers[own].blocks = before;
        }
    }
    assemble(&growers)
}
