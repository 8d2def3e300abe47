//! The rules of `combine-composites` for aggregates and access chains.

use crate::case::Setting;

fn composites() -> Setting {
    Setting::new("combine-composites", &["u32", "f16"])
}

#[test]
fn extracts_look_through_what_made_the_composite() {
    composites().check(
        "Extract(Construct(s, t):Sa2, 1) => t
         Extract(Construct(a2, w):Pair, 0, 1) => Extract(a2, 1)
         Extract(Construct(a2, Construct(s, t):Sa2):Pair, 1, 0) => s
         Extract([[1, 2], [3, 4]]:Pair, 1, 0) => 3
         Extract([[1, 2], [3, 4]]:Pair, 0, 1) => 2
         Extract(undef:Pair, 1, 0) => undef
         Extract(undef:Sx2, 1) => undef
         Extract(Insert(s, p, 1, 0), 1, 0) => s
         Extract(Insert(a2, p, 0), 0, 1) => Extract(a2, 1)
         Extract(Insert(s, p, 1, 0), 1, 1) => Extract(p, 1, 1)
         Extract(Insert(s, p, 1, 0), 0) => Extract(p, 0)
         Extract(Insert(s, p, 1, 0), 1)
         Extract(Insert(s, a4, 2), 2) => s
         Extract(Insert(s, a4, 2), 3) => Extract(a4, 3)
         Extract(Shuffle(a2, b4, 1, 5), 1) => Extract(b4, 3)
         Extract(Construct(s, a2, t):Sx4, 2) => Extract(a2, 1)
         Extract(Construct(s, a2, t):Sx4, 3) => t
         Extract(Construct(s, Extract(a4, 3)):Sx2, 1) => Extract(a4, 3)
         Extract(p, 1, 0); Extract(a4, 1); Extract(Select(k, p, q), 1)",
    );
    Setting::new("combine-composites", &["f32"])
        .check("Extract(Construct(a2, b2):Sx2m2, 1, 0) => Extract(b2, 0)");
}

#[test]
fn extracts_are_joined_unless_they_share_a_vector() {
    composites().check(
        "Extract(Extract(p, 1), 0) => Extract(p, 1, 0)
         Extract(Extract(p, 1), 0); Extract(p, 1) => Extract(p, 1, 0); Extract(p, 1)
         Extract(Extract(p, 0), 1) => Extract(p, 0, 1)
         Extract(Extract(p, 0), 1); Extract(Extract(p, 0), 0)
         Extract(Shuffle(Extract(p, 0), b2, 1, 2), 0) => Extract(Extract(p, 0), 1)",
    );
}

#[test]
fn logical_copies() {
    composites().check(
        "CopyLogical(CopyLogical(p):Twin):Pair => p
         CopyLogical(CopyLogical(n:Nest):NestTwin):NestThird
         Extract(CopyLogical(p):Twin, 1, 0) => Extract(p, 1, 0)
         Extract(CopyLogical(p):Twin, 0) => Extract(p, 0)
         Extract(CopyLogical(p):Twin, 1); Extract(CopyLogical(n:Nest):NestTwin, 0)",
    );
}

#[test]
fn inserts_that_change_nothing_or_are_overwritten() {
    composites().check(
        "Insert(undef, p, 1, 0) => p
         Insert(Extract(p, 1, 0), p, 1, 0) => p
         Insert(Extract(p, 1, 1), p, 1, 0); Insert(Extract(q, 1, 0), p, 1, 0)
         Insert(t, Insert(s, p, 1, 0), 1, 0) => Insert(t, p, 1, 0)
         Insert(w, Insert(s, p, 1, 0), 1) => Insert(w, p, 1)
         Insert(s, Insert(w, p, 1), 1, 0); Insert(t, Insert(s, p, 1, 0), 1, 1)",
    );
}

#[test]
fn inserts_that_fill_an_aggregate_construct_it() {
    composites().check(
        "Insert(t, Insert(s, w, 0), 1) => Construct(s, t):Sa2
         Insert(a2, Insert(w, p, 1), 0) => Construct(a2, w):Pair
         Insert(r, Construct(s, t):Sa2, 0) => Construct(r, t):Sa2
         Insert(s, [1, 2]:Sa2, 1) => Construct(1, s):Sa2
         Insert(x, Insert(r, Insert(t, Insert(s, u:Sa3, 0), 1), 0), 2) => Construct(r, t, x):Sa3
         Insert(t, Insert(s, u:Sa3, 0), 1); Insert(s, Select(k, v, w), 0)
         Insert(s, Construct(a2, w):Pair, 0, 1); Insert(w, Insert(s, p, 0, 1), 1)",
    );
    assert!(composites().keeps_meaning("Insert(s, 1:Sa64, 5)"));
    assert!(!composites().keeps_meaning("Insert(s, 1:Sa65, 5)"));
}

#[test]
fn a_construct_of_all_the_members_is_the_whole() {
    composites().check(
        "Construct(Extract(w, 0), Extract(w, 1)):Sa2 => w
         Construct(Extract(p, 0), Extract(p, 1)):Pair => p
         Construct(Extract(p, 1, 0), Extract(p, 1, 1)):Sa2 => Extract(p, 1)
         Construct(Extract(p, 0, 0), Extract(p, 0, 1)):Sx2 => Extract(p, 0)
         Construct(Extract(w, 1), Extract(w, 0)):Sa2; Construct(Extract(w, 0), Extract(v, 1)):Sa2
         Construct(Extract(p, 1, 0), Extract(p, 0, 1)):Sa2; Construct(Extract(w, 0), s):Sa2
         Construct(Extract(p, 0), Extract(p, 1)):Twin
         Construct(Extract(p, 0, 0), Extract(p, 0, 1)):Sa2
         Construct(Extract(u:Sa3, 0), Extract(u:Sa3, 1)):Sa2",
    );
}

#[test]
fn a_constant_index_within_the_vector_becomes_a_literal() {
    composites().check(
        "VectorExtractDynamic(a4, 0:u32) => Extract(a4, 0)
         VectorExtractDynamic(a4, 3:i64) => Extract(a4, 3)
         VectorInsertDynamic(a4, s, 2:u8) => Insert(s, a4, 2)",
    );
    for index in ["4:u32", "5:u32", "-1:i32", "4294967297:u64", "spec:u32", "i:u32"] {
        composites().check(&format!(
            "VectorExtractDynamic(a4, {index}); VectorInsertDynamic(a4, s, {index})"
        ));
    }
}

#[test]
fn access_chains_are_joined() {
    composites().check(
        "Load(AccessChain(&p:Pair)) => Load(&p:Pair)
         Load(AccessChain(AccessChain(&p:Pair, 1), 0)) => Load(AccessChain(&p:Pair, 1, 0))
         Load(AccessChain(AccessChain(&m:Sa3a4, i:u8), 2)) => Load(AccessChain(&m:Sa3a4, i:u8, 2))
         Load(AccessChain(&p:Pair, 1)); Load(AccessChain(CopyObject(&p:Pair), 1))",
    );
    let (plain, bounded) = ("AccessChain", "InBoundsAccessChain");
    for (outer, inner, joined) in
        [(bounded, bounded, bounded), (bounded, plain, plain), (plain, bounded, plain)]
    {
        composites().check(&format!(
            "Load({outer}({inner}(&p:Pair, 1), 0)) => Load({joined}(&p:Pair, 1, 0))"
        ));
    }
}

#[test]
fn joining_access_chains_loses_no_decoration() {
    let chain =
        |inner, outer| format!("Load(AccessChain(AccessChain(&p:Pair, 1){inner}, 0){outer})");
    let joined = "Load(AccessChain(&p:Pair, 1, 0)!NonUniform)";
    composites().check(&chain("!NonUniform", ""));
    composites().check(&chain("!UserSemantic \"kept\"", ""));
    composites().check(&format!("{} => {joined}", chain("!NonUniform", "!NonUniform")));
    composites().check(&format!("{} => {joined}", chain("", "!NonUniform")));
}

#[test]
fn joining_stays_within_the_limit_on_indices() {
    let (ty, zeros) = (format!("S{}", "a1".repeat(256)), |count| ", 0".repeat(count));
    let joins = |text: String| composites().keeps_meaning(&text);
    let extract = |count| format!("Extract(Extract(u:{ty}{}){})", zeros(250), zeros(count));
    assert!(joins(extract(5)) && !joins(extract(6)));
    let chain =
        |count| format!("Load(AccessChain(AccessChain(&u:{ty}{}){}))", zeros(250), zeros(count));
    assert!(joins(chain(3)) && !joins(chain(6)));
}

#[test]
fn a_chain_of_inserts_longer_than_the_rules_follow_keeps_its_meaning() {
    for ty in ["Sx4", "Sa4"] {
        let start = format!("Insert(r, u:{ty}, 3)");
        let chain = (0..70).fold(start, |chain, i| format!("Insert({i}, {chain}, {})", i % 2));
        assert!(composites().keeps_meaning(&format!("Extract({chain}, 3); Extract({chain}, 2)")));
    }
}
