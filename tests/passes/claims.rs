//! What the analyses claim is checked on a driver, by code that is added to the shader.

use spvgen::analysis::{Among, Cfg, Ranges, Uniformity, ValueRange};
use spvgen::spv::{BuiltIn, GroupOperation, MemorySemantics, Scope};
use spvgen::{Binding, Inst, Module, Op, Place, View};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use testkit::programs::{Program, seeds};
use testkit::vulkan::{Descriptor, Job};
use testkit::{Outcome, Rng, for_each};

#[derive(Clone, Copy, Debug)]
enum Claim {
    Within(Inst, ValueRange),
    SameInSubgroup(Inst),
    /// The value and the flow are both uniform, so each invocation sees the same sequence.
    SameInGroup(Inst),
    WholeSubgroup,
}

fn claims_at(user: View<'_>, uniformity: &Uniformity, ranges: &Ranges) -> Vec<Claim> {
    let (flow, block) = (uniformity.of_flow(user), user.block().unwrap());
    let is_first = user.prev().is_none_or(|before| matches!(before.op(), Op::Label | Op::Phi));
    let mut claims = Vec::from_iter(
        (is_first && flow.is_uniform(Among::Subgroup)).then_some(Claim::WholeSubgroup),
    );
    let is_word = |own: &View| own.ty().is_some_and(|ty| ty.is_int() && ty.width() == Some(32));
    for operand in user.args().filter(is_word).filter(|own| !own.is_global()) {
        let (range, own) =
            (ranges.at(operand, block.handle()).unwrap(), uniformity.of_operand(user, operand));
        let is_any = range.unsigned() == (0..=u32::MAX.into()) && range.signed().count() >> 32 == 1;
        claims.extend((!is_any).then_some(Claim::Within(operand.inst(), range)));
        claims.extend(
            own.is_uniform(Among::Subgroup).then_some(Claim::SameInSubgroup(operand.inst())),
        );
        let is_shared = own.is_uniform(Among::Group) && flow.is_uniform(Among::Group);
        claims.extend(is_shared.then_some(Claim::SameInGroup(operand.inst())));
    }
    claims
}

/// Adds the checks. Word 0 of the new buffer gets the number of a false claim, from 1 on, and word
/// `1 + i` a hash of what invocation `i` saw of the values that its workgroup shares.
fn instrument(module: &mut Module, claims: &[(Inst, Claim)]) -> Outcome {
    let (uint, int, words) =
        (module.type_of::<u32>(), module.type_of::<i32>(), module.type_of::<[u32]>());
    let report = module.storage_buffer("report", words, Binding::new(1, 0))?;
    let (wrong, hash, lanes) = (
        module.private("wrong", uint, 0)?,
        module.private("hash", uint, 0)?,
        module.private("lanes", uint, 0)?,
    );
    for (&(user, claim), number) in claims.iter().zip(1u32..) {
        let b = module.before(user);
        let holds = match claim {
            Claim::Within(value, range) => {
                let (bits, signed) = (b.convert(uint, value)?, b.convert(int, value)?);
                let ((low, high), (least, most)) =
                    (range.unsigned().into_inner(), range.signed().into_inner());
                let known = b.bitwise_and(bits, (range.zeros() | range.ones()) as u32)?;
                let unsigned = b.logical_and(
                    b.u_less_than_equal(low as u32, bits)?,
                    b.u_less_than_equal(bits, high as u32)?,
                )?;
                let signed = b.logical_and(
                    b.s_less_than_equal(least as i32, signed)?,
                    b.s_less_than_equal(signed, most as i32)?,
                )?;
                b.logical_and(
                    b.logical_and(unsigned, signed)?,
                    b.i_equal(known, range.ones() as u32)?,
                )?
            }
            Claim::SameInSubgroup(value) => {
                b.group_non_uniform_all_equal(Scope::Subgroup, value)?
            }
            Claim::WholeSubgroup => {
                let active =
                    b.group_non_uniform_i_add(Scope::Subgroup, GroupOperation::Reduce, 1u32)?;
                b.i_equal(active, b.load(lanes)?)?
            }
            Claim::SameInGroup(value) => {
                b.store(hash, b.i_add(b.i_mul(b.load(hash)?, 31)?, b.convert(uint, value)?)?)?;
                continue;
            }
        };
        b.store(wrong, b.select(holds, b.load(wrong)?, number)?)?;
    }
    let main = module.entry_points().next().unwrap().function();
    let returns = Vec::from_iter(main.insts().filter(|own| own.op().is_return()).map(View::inst));
    let b = module.builder(Place::BodyOf(main.entry_block().unwrap().handle()));
    b.store(lanes, b.group_non_uniform_i_add(Scope::Subgroup, GroupOperation::Reduce, 1u32)?)?;
    drop(b);
    let ids = module.builtin(BuiltIn::GlobalInvocationId)?;
    for last in returns {
        let b = module.before(last);
        b.atomic_u_max(
            b.access(report, (0, 0))?,
            Scope::Device,
            MemorySemantics::None,
            b.load(wrong)?,
        )?;
        let id = b.composite_extract(b.load(ids)?, [0])?;
        b.store(b.access(report, (0, b.i_add(id, 1)?))?, b.load(hash)?)?;
    }
    Ok(module.finalize()?)
}

/// Checks a sample of the claims, and gives their number. `run` gives the new buffer.
fn check(
    words: &[u32],
    group_size: usize,
    run: impl Fn(&[u32]) -> Outcome<Vec<u32>>,
) -> Outcome<usize> {
    let mut module = Module::from_words(words)?;
    module.retarget(spvgen::Target::VULKAN_1_3)?;
    let (uniformity, mut claims) = (module.module_analysis::<Uniformity>(), Vec::new());
    for function in module.functions() {
        let (ranges, cfg) =
            (module.analysis(function.handle()), module.analysis::<Cfg>(function.handle()));
        let is_plain = |op: Op| !(op.is_terminator() || op.is_variable() || op == Op::Phi);
        for user in cfg.postorder().flat_map(|block| module.view(block).insts()) {
            let own = is_plain(user.op()).then(|| claims_at(user, &uniformity, &ranges));
            claims.extend(own.into_iter().flatten().map(|claim| (user.inst(), claim)));
        }
    }
    // The driver's time grows quickly with the size of a shader.
    let claims = Rng::with_seed(0).choose_multiple(claims, 200);
    let original = module.clone();
    instrument(&mut module, &claims)?;
    let report = run(&module.to_words()?)?;
    if let Some((user, claim)) = report[0].checked_sub(1).map(|at| claims[at as usize]) {
        return Err(format!("at {}, it is false that {claim:?}", original.view(user)).into());
    }
    match report[1..].chunks(group_size).all(|group| group.iter().all(|own| *own == group[0])) {
        true => Ok(claims.len()),
        false => Err("a workgroup saw different values".into()),
    }
}

fn with_optimised(words: Vec<u32>) -> Outcome<[Vec<u32>; 2]> {
    let mut module = Module::from_words(&words)?;
    spvgen::opt::optimize(&mut module, &Default::default())?;
    Ok([words, module.to_words()?])
}

#[test]
#[ignore = "needs the reference tools"]
fn claims_hold_in_random_divergent_programs() {
    let checked = AtomicUsize::new(0);
    for_each(seeds(30), |seed| {
        let program = Program::divergent(seed).with_buffer(&[0; 17]);
        for words in with_optimised(program.compile(&[])?)? {
            checked.fetch_add(
                check(&words, 8, |words| Ok(program.run(words)?.binding(1, 0)))?,
                Relaxed,
            );
        }
        Ok(())
    });
    println!("{checked:?} claims");
    assert!(checked.into_inner() > 50 * seeds(30).count());
}

#[test]
#[ignore = "needs the reference tools"]
fn claims_hold_in_a_workgroup_of_several_subgroups() -> Outcome {
    let source = "#version 460
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Out { uint results[]; };
        shared uint first;
        uint total;
        uint twice(uint x) { return x + x; }
        void bump(inout uint x, uint limit) { if (limit > 20) x += 3; }
        void main() {
            uint id = gl_LocalInvocationID.x, sum = twice(gl_WorkGroupID.x), wide = subgroupAdd(id);
            if (id == 0) first = sum + 5;
            barrier();
            for (uint i = 0; i < first; i++) sum += i * 2;
            uint rounds = 0, mine = 1, theirs = 1;
            while (rounds < gl_SubgroupID) rounds++;
            for (;;) {
                uint chosen = subgroupBroadcastFirst(id % 3);
                if (chosen == id % 3) { total = chosen + subgroupAdd(1u); break; }
            }
            bump(mine, id);
            bump(theirs, subgroupMin(id));
            results[gl_GlobalInvocationID.x] = sum + wide + rounds + total + mine + theirs + twice(id)
                + gl_NumSubgroups + gl_SubgroupSize + gl_SubgroupInvocationID + gl_LocalInvocationIndex;
        }";
    let job = Job::new().bind(0, 0, Descriptor::storage(&[0u32; 128])).bind(
        1,
        0,
        Descriptor::storage(&[0u32; 129]),
    );
    for words in with_optimised(testkit::glslang(source, "comp", &["--target-env", "vulkan1.2"])?)?
    {
        assert!(check(&words, 64, |words| Ok(job.dispatch(words, [2, 1, 1])?.binding(1, 0)))? > 50);
    }
    Ok(())
}
