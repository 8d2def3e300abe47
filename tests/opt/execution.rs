//! Kernels aimed at each pass's traps compute the same bits before and after.

use crate::optimised;
use spvgen::{Module, Op, opt};
use testkit::vulkan::{Descriptor, Job};
use testkit::{self, Outcome, corpus, for_each};

const PRELUDE: &str = "#version 450
    #extension GL_EXT_control_flow_attributes : enable
    #extension GL_EXT_shader_explicit_arithmetic_types : enable
    #extension GL_KHR_shader_subgroup_arithmetic : enable
    #extension GL_KHR_shader_subgroup_ballot : enable
    #extension GL_EXT_spirv_intrinsics : enable
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer A { uint a[]; };
    layout(binding = 1) buffer B { uint b[]; };
    layout(binding = 2) buffer R { uint r[]; };
    #define ME gl_LocalInvocationIndex
    #define F(i) uintBitsToFloat(a[i])
    uint slot = 0;
    void put(uint x) { r[ME * 64 + slot++] = x; }
    void put(int x) { put(uint(x)); }
    void put(bool x) { put(x ? 1u : 0u); }
    void put(float x) { put(isnan(x) ? 0x7fc00000u : floatBitsToUint(x)); }
    void put(vec4 v) { put(v.x); put(v.y); put(v.z); put(v.w); }
";

/// Each kernel with the trap that it sets. `a` and `b` are the same buffer, which starts with
/// 0.0, -0.0, infinity, NaN, 1e20, 1.0, -1.5 and 3.0, and goes on with small integers.
const KERNELS: &[(&str, &str)] = &[
    ("zeros, infinities and NaNs", "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [4466], 4461, 32);
        void main() { float x = F(ME), zero = 0.0, one = 1.0, minus = -zero;
        put(x + zero); put(x * zero); put(x - x); put(zero - x); put(x * one); put(x + minus); put(x / x); put(-(-x)); put(x - zero); put(x - minus);
        put(minus); put(minus + zero); put(minus * one); put(one / minus); put(zero / zero); put(x < x); put(!(x >= one)); put(x != x); }"),
    ("no regrouping of floats", "void main() { precise float big = 1e20, x = F(5), y = (x + big) - big, z = (x * 1e30) * 1e-30, w = x / 3.0; put(y); put(z); put(w); }"),
    ("integer edges", "void main() { int low = -2147483647 - 1, m = -7, k = 3; uint u = 0xfffffffeu;
        put(low - 1); put(-low); put(m / k); put(m >> 1); put(u >> 31); put(u / 3u); put(u % 7u); put(u * u); put(abs(m)); put(findMSB(m)); put(findLSB(0));
        put(bitfieldExtract(m, 1, 4)); put(bitfieldInsert(u, 5u, 30, 2)); put(bitCount(u)); put(bitfieldReverse(u)); put(int(u) < k); put(u < uint(k));
        put((a[8 + ME] + 0xffffffffu) + 2u); put((a[8 + ME] - 5u) - 9u); put(clamp(m, -3, k)); put(sign(m)); }"),
    ("other widths", "void main() { int8_t c = int8_t(-100); uint16_t h = uint16_t(65000); int64_t l = -5000000000l; double d = 0.1lf; float16_t f = 0.1hf;
        put(int(c + c)); put(int(c >> 2)); put(uint(h * h)); put(int(l >> 20)); put(int(l / 7l)); put(float(d * d + d)); put(float(f * f)); put(float(f + 2047.0hf));
        put(uint(uint64_t(l) >> 40)); put(float(l)); put(pack32(u16vec2(h, 3us))); }"),
    ("exact functions and products", "void main() { vec4 v = vec4(1.5, -2.5, 4.0, 0.25); mat2 m = mat2(1, 2, 3, 4); mat3x2 n = mat3x2(1, 2, 3, 4, 5, 6);
        put(floor(v)); put(roundEven(v)); put(fract(v)); put(max(v, 0.5)); put(mix(v, v.wzyx, 0.5)); put(step(1.0, v)); put(dot(v, v)); put(sqrt(v.z));
        put(vec4(m * v.xy, v.xy * m)); put(vec4((m * n)[2], transpose(n)[1].yz)); put(vec4(n * v.xyz, outerProduct(v.xy, v.yzw)[2])); put(vec4(cross(v.xyz, v.yzw), 0));
        put(packHalf2x16(v.xy)); put(packUnorm4x8(v)); put(packSnorm2x16(v.wy)); put(vec4(unpackHalf2x16(0x3c00c000u), 0, 0)); }"),
    ("buffers that alias", "void main() { uint i = 16 + ME, x = a[i]; b[i] = x + 1; put(a[i]); a[i] = 5; put(b[i]); a[i] = 6; b[i] = 7; put(a[i]); put(x); }"),
    ("a dropped store out of bounds", "void main() { uint i = 100000 + ME; a[i] = 9; put(a[i] + 1); }"),
    ("a negative index that never runs", "void main() { uint t[2] = uint[](4, 5); t[ME % 2]++; [[unroll]] for (int i = -1; i < 2; i++) if (i + int(a[8]) >= 0) put(t[i]); }"),
    ("returns from both arms in a loop's increment", "uint after(uint i) { if (a[8 + i % 8] > 2) return i + 2; else return i + 1; }
        void main() { for (uint i = ME; i < 12; i = after(i)) put(i); }"),
    ("barriers", "shared uint s[8]; void main() { s[ME] = ME; barrier(); uint first = s[3]; barrier(); s[ME] = first + ME * 2; barrier(); put(s[3]); put(s[7 - ME]); }"),
    ("atomics", "shared uint n; void main() { n = 0; barrier(); uint before = n; barrier(); atomicAdd(n, 1); atomicAdd(n, 1); barrier(); put(n); put(before); }"),
    ("subgroups across control flow", "void main() { put(subgroupAdd(1u)); if (ME < 3) { put(subgroupAdd(1u)); } uint x = 0; if (ME % 2 == 0) x = subgroupAdd(ME); put(x);
        for (uint i = 0;; i++) { if (i == ME % 3) { x = subgroupBallot(true).x; break; } } put(x); }"),
    ("division behind its guard", "void main() { uint d = a[8 + ME] % 3, q = 77; if (d != 0) q = 100 / d; put(q); }"),
    ("early returns", "uint f(uint x) { for (uint i = 0; i < 4; i++) { switch (x + i) { case 3: return 30; case 5: continue; case 6: if (i > 1) return 60; break; }
        for (uint j = 0; j < i; j++) if (x * j == 4) return j; } return x; }
        bool g(uint x) { if (x > 5) return false; else return true; }
        void main() { put(f(ME)); for (uint i = 0; g(i); i += 1 + f(i) % 2) put(i); }"),
    ("locals start afresh at each call", "uint f(uint i) { uint t[3] = uint[](1, 2, 3); t[i % 3] += 10; return t[0] + t[1] * t[2]; } void main() { for (uint i = 0; i < a[12]; i++) put(f(i + ME)); }"),
    ("swapping phis", "void main() { uint x = 1, y = 2, z = 3; for (uint i = 0; i < ME; i++) { uint t = x; x = y; y = z; z = t; } put(x); put(y); put(z);
        x = 1; y = 2; [[unroll]] for (uint i = 0; i < 3; i++) { uint t = x; x = y; y = t + i; } put(x); put(y); }"),
    ("unrolling", "void main() { uint i = 0, s = ME; [[unroll]] while (i++ < 1) s *= 3; put(i); [[unroll]] for (int j = 5; j < 5; j++) s = 0; put(s);
        [[unroll]] for (uint j = 0; j < 3; j++) [[unroll]] for (uint k = 0; k <= j; k++) s += j * k + 1; put(s); i = 0; [[unroll]] do s ^= i; while (++i < 4); put(s);
        [[unroll]] for (uint j = 0; j < 6; j++) { if (j == ME) break; if (j == 2) continue; s += j; } put(s); }"),
    ("loops that run once", "void main() { uint s = 0; do { if (ME == 1) break; s += 1; if (ME == 2) continue; s += 2; } while (false); put(s);
        do { if (ME == 3) continue; s += 4; } while (false); put(s); while (true) { switch (ME) { case 4: s += 8; break; default: s += 16; } break; } put(s); }"),
    ("constants through loops", "void main() { uint k = 1, n = 0; for (uint i = 0; i < ME; i++) { if (k != 1) k = 2; n += k; } put(k); put(n); k = 1; for (uint i = 0; i < ME; i++) { if (i == 3) k = 2; n += k; } put(n); }"),
    ("partial writes", "struct S { vec4 v; uint t[3]; }; void main() { S s; s.v = vec4(F(5), F(6), F(7), 4); s.t = uint[](1, 2, 3); S c = s; s.v.yw = s.v.xy; s.t[ME % 3] = 9; c.v[ME % 4] = 8;
        if (ME > 3) s.v.z = c.v.x; put(s.v); put(c.v.wzyx); put(s.t[1]); put(c.t[1]); put(vec4(s.v.xy, c.v.z, 1)); put(vec4(s.v.z, c.v.xyz).yxwz); }"),
    ("a copy that outlives its source", "void main() { uint t[4]; for (uint i = 0; i < 4; i++) t[i] = a[8 + i]; uint c[4] = t; t[ME % 4] = 0; put(c[ME % 4]); put(t[(ME + 1) % 4]); }"),
    ("memory written later in a loop", "void main() { uint i = 16 + ME, t[2] = uint[](1, 2); put(a[i]); put(t[ME % 2]); for (uint n = 0; n < a[10]; n++) { put(a[i]); put(t[ME % 2]); b[i] += 2; t[n % 2]++; } }"),
    ("specialisation constants", "layout(constant_id = 1) const uint K = 0; layout(constant_id = 2) const bool ON = false; void main() { uint k = K; put(k * 2 + 1); if (ON) put(5); put(K == 0); }"),
];

fn job() -> Job {
    let floats = [0.0, -0.0, f32::INFINITY, f32::NAN, 1e20, 1.0, -1.5, 3.0].map(f32::to_bits);
    let input: Vec<u32> = floats.into_iter().chain(0..24).collect();
    let job =
        Job::new().bind(0, 0, Descriptor::storage(&input)).bind(0, 1, Descriptor::Alias(0, 0));
    job.bind(0, 2, Descriptor::storage(&[0u32; 8 * 64])).specialise(1, 20u32).specialise(2, 1u32)
}

fn compile(name: &str, flags: &[&str]) -> Result<Vec<u32>, String> {
    let (_, source) = KERNELS.iter().find(|(known, _)| *known == name).unwrap();
    testkit::glslang(
        &format!("{PRELUDE}{source}"),
        "comp",
        &[&["--target-env", "vulkan1.1"], flags].concat(),
    )
}

fn compare(before: &[u32], after: &[u32]) -> Outcome {
    testkit::validate(after, "vulkan1.1")?;
    let results = |words| {
        job()
            .dispatch(words, [1, 1, 1])
            .map(|output| [2, 0].map(|binding| output.binding::<u32>(0, binding)).concat())
    };
    let (expected, found) = (results(before)?, results(after)?);
    assert!(expected[..512].iter().any(|word| *word != 0), "the kernel put nothing");
    match (0..expected.len()).find(|at| expected[*at] != found[*at]) {
        Some(at) => Err(format!(
            "invocation {}, result {}: {:#x} became {:#x}",
            at / 64,
            at % 64,
            expected[at],
            found[at]
        )
        .into()),
        None => Ok(()),
    }
}

#[test]
#[ignore = "needs the reference tools"]
fn kernels_compute_the_same() {
    for_each(KERNELS.iter().map(|(name, _)| *name), |name| {
        let before = compile(name, &[])?;
        let prepared = optimised(&before, "inline,private-to-local,split-aggregates,promote")?;
        let alone = crate::faithful_passes();
        for (input, steps) in [(&before, "-O"), (&before, "-Os")]
            .into_iter()
            .chain(alone.map(|pass| (&prepared, pass)))
        {
            let after = optimised(input, steps)?;
            if after != *input {
                compare(&before, &after).map_err(|error| format!("{steps}: {error}"))?;
            }
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn kernels_with_debug_information_stay_valid_and_compute_the_same() {
    for_each(KERNELS.iter().map(|(name, _)| *name), |name| {
        for flag in ["-g", "-gVS"] {
            let before = compile(name, &[flag])?;
            compare(&before, &optimised(&before, "-O")?)
                .map_err(|error| format!("{flag}: {error}"))?;
            for pass in opt::passes().iter().map(|info| info.name()).chain(["-Os"]) {
                testkit::validate(&optimised(&before, pass)?, "vulkan1.1")
                    .map_err(|error| format!("{flag} {pass}: {error}"))?;
            }
        }
        Ok(())
    });
}

/// The comparisons have teeth: they catch a pass that takes `x + 0.0` for `x`, and one that takes
/// exclusive or for inclusive. Neither touches a loop counter, so the programs still end.
#[test]
#[ignore = "needs the reference tools"]
fn a_broken_pass_is_caught() {
    let broken = |words: &[u32],
                  break_it: fn(&mut Module, spvgen::Inst) -> spvgen::Result<()>|
     -> Outcome<Vec<u32>> {
        let mut module = Module::from_words(&optimised(words, "-O")?)?;
        module.walk_mut(break_it)?;
        Ok(module.to_words()?)
    };
    let before = compile("zeros, infinities and NaNs", &[]).unwrap();
    let after = broken(&before, |module, inst| match module.view(inst).views_of(Op::FAdd) {
        Some([x, zero]) if zero.equals_float(0.0) => module.replace(inst, x.inst()),
        _ => Ok(()),
    });
    let difference = compare(&before, &after.unwrap()).unwrap_err().to_string();
    assert_eq!(difference, "invocation 1, result 0: 0x0 became 0x80000000");

    testkit::for_each_except("exclusive_or_unnoticed", 0..20, |seed| {
        let outcome = testkit::programs::Program::new(seed).check(|words| {
            broken(words, |module, inst| {
                if module.view(inst).op() == Op::BitwiseXor {
                    module.set_op(inst, Op::BitwiseOr)
                } else {
                    Ok(())
                }
            })
        });
        let difference = outcome.err().ok_or("the results are the same")?.to_string();
        assert!(difference.starts_with("results differ"), "{difference}");
        Ok(())
    });
}

#[test]
#[ignore = "needs the reference tools"]
fn the_cases_stay_valid_when_frozen_and_stripped() {
    for_each(corpus::cases(), |case| {
        Ok(case.validate(&optimised(
            &case.words,
            "freeze-spec-constants,strip-debug,strip-nonsemantic,-Os",
        )?)?)
    });
}
