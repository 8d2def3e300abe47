//! Random compute programs of gotos, each in three forms that must agree: with only branches, as a
//! loop round a switch, and run on the CPU.
//!
//! Blocks stir a few registers and branch on the result. Once its fuel is spent, an invocation only
//! takes each block's first way, which leads to a later one.

use super::vulkan::{Descriptor, Job};
use super::{Rng, sketch};
use std::collections::HashMap;
use std::fmt::Write;

pub const ENV: &str = "vulkan1.1";
/// Few enough for one subgroup of any width that lavapipe has.
const LANES: usize = 4;
const GROUPS: usize = 12;
const REGISTERS: usize = 3;
/// An invocation's words: four that blocks add to, the hash of its ballots, and the registers.
const WORDS: usize = 8;
const BALLOTS: usize = 4;
const FUEL: u32 = 40;
const STIR: u32 = 0x9e37_79b1;

#[derive(Clone, Default)]
struct Block {
    /// The register that it writes, and the two that it reads.
    registers: [usize; 3],
    /// A dominator whose value and pointer it uses.
    lender: Option<usize>,
    has_ballot: bool,
    /// None for a return, two for a conditional branch, and more for a switch.
    targets: Vec<usize>,
    /// Whether the last target is a loop without an exit, and so never taken.
    has_trap: bool,
    is_negated: bool,
}

pub struct Gotos {
    blocks: Vec<Block>,
    /// The order in which they are written.
    order: Vec<usize>,
    pub is_irreducible: bool,
    seed: u32,
}

/// The blocks that paths from `starts` reach without entering `avoided`, as a mask.
fn reach(blocks: &[Block], starts: &[usize], avoided: Option<usize>) -> u64 {
    let (mut seen, mut work) = (0, starts.to_vec());
    while let Some(at) = work.pop() {
        if Some(at) != avoided && seen >> at & 1 == 0 {
            seen |= 1 << at;
            work.extend(&blocks[at].targets);
        }
    }
    seen
}

fn is_reached(blocks: &[Block], at: usize) -> bool {
    reach(blocks, &[0], None) >> at & 1 == 1
}

fn dominates(blocks: &[Block], above: usize, below: usize) -> bool {
    is_reached(blocks, below) && reach(blocks, &[0], Some(above)) >> below & 1 == 0
}

/// Whether a cycle is left once the edges to dominators are gone.
fn is_irreducible(blocks: &[Block]) -> bool {
    let mut rest = blocks.to_vec();
    for (at, block) in rest.iter_mut().enumerate() {
        block.targets.retain(|to| is_reached(blocks, at) && !dominates(blocks, *to, at));
    }
    (0..rest.len()).any(|at| reach(&rest, &rest[at].targets, None) >> at & 1 == 1)
}

/// Edges forward, and then edges back: to dominators, or to any block.
fn random_graph(rng: &mut Rng, goes_anywhere: bool) -> Vec<Block> {
    let count = rng.usize(4..28);
    let mut blocks = vec![Block::default(); count + 1];
    blocks[count].targets = vec![count];
    for (at, block) in blocks.iter_mut().enumerate().take(count - 1) {
        let ways =
            [0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 5][rng.usize(usize::from(at < 2)..15)];
        for way in 0..ways {
            let span = [1, 1, 2, 4, count][rng.usize(way.min(2)..5)];
            block.targets.push(rng.usize(at + 1..count.min(at + 1 + span)));
        }
    }
    for _ in 0..rng.usize(..2 + count / 3) {
        let from = rng.usize(1..count);
        let fits = |to: &usize| goes_anywhere || dominates(&blocks, *to, from);
        let choices: Vec<usize> = (1..=from).filter(fits).collect();
        if let Some(to) = rng.choice(choices).filter(|_| !blocks[from].targets.is_empty()) {
            blocks[from].targets.push(to);
        }
    }
    let trapped = &mut blocks[rng.usize(..count)];
    if rng.u8(..4) == 0 && !trapped.targets.is_empty() {
        trapped.targets.push(count);
        trapped.has_trap = true;
    }
    blocks
}

impl Gotos {
    /// Every third is irreducible.
    pub fn new(seed: u64) -> Gotos {
        let (mut rng, wanted) = (Rng::with_seed(seed), seed.is_multiple_of(3));
        let mut graphs = std::iter::repeat_with(|| random_graph(&mut rng, wanted));
        let mut blocks = graphs.find(|blocks| is_irreducible(blocks) == wanted).unwrap();
        for at in 0..blocks.len() {
            let lenders =
                (0..blocks.len()).filter(|own| *own != at && dominates(&blocks, *own, at));
            blocks[at].lender = rng.choice(lenders.collect::<Vec<_>>()).filter(|_| rng.bool());
            blocks[at].registers = [(); 3].map(|()| rng.usize(..REGISTERS));
            blocks[at].is_negated = rng.bool();
        }
        let mut order: Vec<usize> = (0..blocks.len()).collect();
        rng.shuffle(&mut order);
        Gotos { blocks, order, is_irreducible: wanted, seed: seed as u32 }
    }

    /// The same, with blocks that record which invocations run them together. In an irreducible
    /// program those are outside the cycles, whose iterations the graph does not define.
    pub fn with_ballots(seed: u64) -> Gotos {
        let (mut own, mut rng) = (Gotos::new(seed), Rng::with_seed(!seed));
        for at in 0..own.blocks.len() {
            let is_in_cycle = reach(&own.blocks, &own.blocks[at].targets, None) >> at & 1 == 1;
            own.blocks[at].has_ballot = rng.u8(..3) == 0 && !(own.is_irreducible && is_in_cycle);
        }
        own
    }

    /// A block's work, which leaves the number of the way to take in `#way`.
    fn work(&self, at: usize, lent: &str) -> String {
        let Block { registers: [to, a, b], has_ballot, targets, has_trap, .. } = &self.blocks[at];
        let mut text = format!(
            "#a = OpLoad %u32 %r{a}; #b = OpLoad %u32 %r{b}; #m = OpIMul %u32 #a %stir
            #n = OpIAdd %u32 #m #b; #o = OpIAdd %u32 #n %k{at}; #s = OpShiftRightLogical %u32 #o %k13
            #value = OpBitwiseXor %u32 #o #s; OpStore %r{to} #value
            #low = OpBitwiseAnd %u32 #value %k3; #index = OpIAdd %u32 %base #low
            #pointer = OpAccessChain %to_word %buffer %k0 #index; {lent}
            #spent = OpLoad %u32 %fuel; #more = OpIAdd %u32 #spent %k1; OpStore %fuel #more
            #has_fuel = OpULessThan %bool #spent %k{FUEL}; #any = OpUMod %u32 #s %k{}
            #usual = OpSelect %u32 #has_fuel #any %k0; #never = OpUGreaterThan %bool #spent %stir
            #way = OpSelect %u32 #never %k{} #usual\n",
            (targets.len() - usize::from(*has_trap)).max(1),
            targets.len().max(1) - 1,
        );
        if *has_ballot {
            text += "#lanes = OpGroupNonUniformBallot %v4u32 %k3 %true
                #mask = OpCompositeExtract %u32 #lanes 0; #old = OpLoad %u32 %ballots
                #shifted = OpIMul %u32 #old %stir; #new = OpIAdd %u32 #shifted #mask
                OpStore %ballots #new\n";
        }
        for register in (0..REGISTERS).filter(|_| targets.is_empty()) {
            let word = BALLOTS + 1 + register;
            text += &"@ = OpLoad %u32 %r$; @i = OpIAdd %u32 %base %k&
                @p = OpAccessChain %to_word %buffer %k0 @i; OpStore @p @\n"
                .replace('@', "#last$")
                .replace('$', &register.to_string())
                .replace('&', &word.to_string());
        }
        text
    }

    fn module(&self, body: &str) -> Vec<u32> {
        let mut text = format!(
            "OpCapability Shader; OpCapability GroupNonUniformBallot; OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main \"main\" %id; OpExecutionMode %main LocalSize {LANES} 1 1
            OpDecorate %id BuiltIn GlobalInvocationId; OpDecorate %Words ArrayStride 4
            OpDecorate %Buffer Block; OpMemberDecorate %Buffer 0 Offset 0
            OpDecorate %buffer DescriptorSet 0; OpDecorate %buffer Binding 0
            %Words = OpTypeRuntimeArray %u32; %Buffer = OpTypeStruct %Words
            %to_buffer = OpTypePointer StorageBuffer %Buffer; %to_id = OpTypePointer Input %v3u32
            %to_word = OpTypePointer StorageBuffer %u32; %local = OpTypePointer Function %u32
            %buffer = OpVariable %to_buffer StorageBuffer; %id = OpVariable %to_id Input
            %stir = OpConstant %u32 {STIR}; %seed = OpConstant %u32 {}\n",
            self.seed
        );
        (0..=FUEL)
            .for_each(|number| writeln!(text, "%k{number} = OpConstant %u32 {number}").unwrap());
        for name in ["r0", "r1", "r2", "fuel"] {
            writeln!(text, "%{name} = OpVariable %local Function").unwrap();
        }
        write!(
            text,
            "%ids = OpLoad %v3u32 %id; %lane = OpCompositeExtract %u32 %ids 0
            %base = OpIMul %u32 %lane %k{WORDS}; %at_ballots = OpIAdd %u32 %base %k{BALLOTS}
            %ballots = OpAccessChain %to_word %buffer %k0 %at_ballots
            OpStore %r0 %lane; OpStore %r1 %base; OpStore %r2 %seed; OpStore %fuel %k0\n{body}"
        )
        .unwrap();
        let assembler = spvgen::text::Assembler::new().version(spvgen::Version::V1_3);
        assembler.assemble(sketch::text(&text)).unwrap()
    }

    /// The program with only branches, its blocks in any order.
    pub fn branches(&self) -> Vec<u32> {
        let mut body = "OpBranch %b0\n".to_string();
        for &at in &self.order {
            let block = &self.blocks[at];
            let lent = block
                .lender
                .map(|own| lend(&format!("%b{own}_pointer"), &format!("%b{own}_value")));
            let work = self.work(at, &lent.unwrap_or_default());
            let exit = match block.targets[..] {
                [] => "OpReturn".to_string(),
                [only] => format!("OpBranch %b{only}"),
                [a, b] if block.is_negated => {
                    format!("#c = OpINotEqual %bool #way %k0; OpBranchConditional #c %b{b} %b{a}")
                }
                [a, b] => {
                    format!("#c = OpIEqual %bool #way %k0; OpBranchConditional #c %b{a} %b{b}")
                }
                [default, ref cases @ ..] => {
                    let cases = cases.iter().zip(1..).map(|(to, way)| format!(" {way} %b{to}"));
                    format!("OpSwitch #way %b{default}{}", cases.collect::<String>())
                }
            };
            body += &format!("%b{at} = OpLabel; {work}{exit}\n").replace('#', &format!("%b{at}_"));
        }
        self.module(&format!("{body}%nowhere = OpLabel"))
    }

    /// The program as a loop round a switch on a program counter.
    pub fn switch_loop(&self) -> Vec<u32> {
        let cases: String = (0..self.blocks.len()).map(|at| format!(" {at} %b{at}")).collect();
        let mut body = format!(
            "%counter = OpVariable %local Function; OpStore %counter %k0; OpBranch %head
            %head = OpLabel; OpLoopMerge %end %latch None; OpBranch %choose
            %choose = OpLabel; %now = OpLoad %u32 %counter
            OpSelectionMerge %join None; OpSwitch %now %join{cases}\n"
        );
        for (at, block) in self.blocks.iter().enumerate() {
            let lent = block.lender.map(|own| {
                format!(
                    "#kept = OpLoad %u32 %saved{own}; #bits = OpBitwiseAnd %u32 #kept %k3
                    #at = OpIAdd %u32 %base #bits; #again = OpAccessChain %to_word %buffer %k0 #at
                    {}",
                    lend("#again", "#kept")
                )
            });
            let mut text = self.work(at, &lent.unwrap_or_default());
            let mut next = format!("%k{FUEL}");
            for (way, to) in block.targets.iter().enumerate() {
                writeln!(text, "#is{way} = OpIEqual %bool #way %k{way}").unwrap();
                writeln!(text, "#to{way} = OpSelect %u32 #is{way} %k{to} {next}").unwrap();
                next = format!("#to{way}");
            }
            body += &format!(
                "%b{at} = OpLabel; {text}%saved{at} = OpVariable %local Function
                OpStore %saved{at} #value; OpStore %counter {next}; OpBranch %join\n"
            )
            .replace('#', &format!("%b{at}_"));
        }
        self.module(&format!(
            "{body}%join = OpLabel; OpBranch %latch; %latch = OpLabel; %next = OpLoad %u32 %counter
            %is_over = OpIEqual %bool %next %k{FUEL}; OpBranchConditional %is_over %end %head
            %end = OpLabel"
        ))
    }

    /// What a form of the program leaves in its buffer, on lavapipe.
    pub fn run(words: &[u32]) -> Result<Vec<u32>, String> {
        let job = Job::new().bind(0, 0, Descriptor::storage(&[0u32; GROUPS * LANES * WORDS]));
        Ok(job.dispatch(words, [GROUPS as u32, 1, 1])?.binding(0, 0))
    }

    /// The blocks that an invocation runs. It fills its words, but for the ballots.
    fn follow(&self, lane: u32, words: &mut [u32]) -> Vec<usize> {
        let (mut r, mut path) = ([lane, lane * WORDS as u32, self.seed], vec![0]);
        let mut values = vec![0u32; self.blocks.len()];
        loop {
            let at = path[path.len() - 1];
            let Block { registers: [to, a, b], lender, targets, has_trap, .. } = &self.blocks[at];
            let stirred = r[*a].wrapping_mul(STIR).wrapping_add(r[*b]).wrapping_add(at as u32);
            values[at] = stirred ^ stirred >> 13;
            r[*to] = values[at];
            if let Some(lent) = lender.map(|own| values[own]) {
                let word = &mut words[lent as usize & 3];
                *word = word.wrapping_add(lent ^ values[at]);
            }
            if targets.is_empty() {
                words[BALLOTS + 1..].copy_from_slice(&r);
                return path;
            }
            let any = (stirred >> 13) as usize % (targets.len() - usize::from(*has_trap));
            path.push(targets[if path.len() <= FUEL as usize { any } else { 0 }]);
        }
    }

    /// The buffer that the program should leave, if the invocations that come to a block in the same
    /// iteration of each loop around it run it together.
    pub fn expected(&self) -> Vec<u32> {
        let (blocks, count) = (&self.blocks, self.blocks.len());
        let holds = |header: usize, at: usize| {
            let from_here = reach(blocks, &[at], Some(header));
            let closes = |latch: usize| {
                blocks[latch].targets.contains(&header) && dominates(blocks, header, latch)
            };
            dominates(blocks, header, at)
                && (0..count).any(|own| (at == header || from_here >> own & 1 == 1) && closes(own))
        };
        let loops = |at| (0..count).filter(|header| holds(*header, at)).collect::<Vec<_>>();
        let loops: Vec<_> = (0..count).map(loops).collect();

        let mut buffer = vec![0; GROUPS * LANES * WORDS];
        let (mut masks, mut ballots) = (HashMap::new(), Vec::new());
        for (lane, words) in buffer.chunks_mut(WORDS).enumerate() {
            let mut rounds = vec![0; count];
            for at in self.follow(lane as u32, words) {
                (0..count).filter(|own| !loops[at].contains(own)).for_each(|own| rounds[own] = 0);
                rounds[at] += 1;
                if blocks[at].has_ballot {
                    let meeting = (lane / LANES, at, rounds.clone());
                    *masks.entry(meeting.clone()).or_insert(0) |= 1 << (lane % LANES);
                    ballots.push((lane, meeting));
                }
            }
        }
        for (lane, meeting) in ballots {
            let hash: &mut u32 = &mut buffer[lane * WORDS + BALLOTS];
            *hash = hash.wrapping_mul(STIR).wrapping_add(masks[&meeting]);
        }
        buffer
    }
}

/// Adds to a word what comes of a lent value and the block's own.
fn lend(pointer: &str, value: &str) -> String {
    format!(
        "#was = OpLoad %u32 {pointer}; #mixed = OpBitwiseXor %u32 {value} #value
        #sum = OpIAdd %u32 #was #mixed; OpStore {pointer} #sum"
    )
}
