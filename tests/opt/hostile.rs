//! Damaged modules: the optimiser never panics, and keeps valid what happens to be valid.

use spvgen::Module;
use testkit::damage::damage;
use testkit::{corpus, for_each};

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn damaged_modules_give_an_error_or_stay_as_valid_as_they_were() {
    let modules = corpus::valid().filter(|entry| entry.words.len() < 3000).chain(corpus::cases());
    for_each(modules, |entry| {
        let mut rng = entry.rng(7);
        for round in 0..6 {
            let mut words = entry.words.clone();
            (0..=round % 3).for_each(|_| damage(&mut words, &mut rng));
            let Ok(module) = Module::from_words(&words) else { continue };
            let result = crate::optimised(&words, "-Os").map_err(|error| error.to_string());
            if module.verify().is_ok() && entry.validate(&words).is_ok() {
                result
                    .and_then(|words| entry.validate(&words))
                    .map_err(|error| format!("round {round}: {error}"))?;
            }
        }
        Ok(())
    });
}

/// Found by fuzzing.
#[test]
fn labels_and_indices_out_of_place_cause_no_panic() {
    for body in [
        "OpReturnValue %next; %next = OpLabel",
        "%far = OpCompositeExtract %float %b 4294967294
         %near = OpCompositeExtract %float %a 1
         %mixed = OpCompositeConstruct %vec2 %near %far; OpStore %out %mixed",
        "%long = OpBitcast %endless %a; %first = OpCompositeExtract %float %long 0
         %mixed = OpCompositeConstruct %vec2 %first %one; OpStore %out %mixed",
    ] {
        let text = format!(
            r#"OpCapability Shader; OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %in %in2 %out
            %void = OpTypeVoid; %fn = OpTypeFunction %void; %float = OpTypeFloat 32
            %vec2 = OpTypeVector %float 2; %vec3 = OpTypeVector %float 3
            %endless = OpTypeVector %float 4294967295; %one = OpConstant %float 1
            %pin = OpTypePointer Input %vec3; %pout = OpTypePointer Output %vec2
            %in = OpVariable %pin Input; %in2 = OpVariable %pin Input; %out = OpVariable %pout Output
            %main = OpFunction %void None %fn; %entry = OpLabel
            %a = OpLoad %vec3 %in; %b = OpLoad %vec3 %in2; {body}; OpReturn; OpFunctionEnd"#
        );
        let mut module = Module::from_text(&text.replace(';', "\n")).unwrap();
        assert!(module.verify().is_err());
        let _ = crate::run(&mut module, "simplify,propagate-constants,dead-branches,-O");
        module.assert_consistent();
    }
}

/// Found by fuzzing.
#[test]
fn a_bound_with_no_id_above_it_changes_nothing() {
    let text = r#"OpCapability Shader; OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %out
        %void = OpTypeVoid; %fn = OpTypeFunction %void; %float = OpTypeFloat 32
        %one = OpConstant %float 1; %pout = OpTypePointer Output %float
        %out = OpVariable %pout Output; %main = OpFunction %void None %fn; %entry = OpLabel
        %two = OpFAdd %float %one %one; OpStore %out %two; OpReturn; OpFunctionEnd"#;
    let mut words = spvgen::text::assemble(&text.replace(';', "\n")).unwrap();
    let expected = crate::optimised(&words, "-O").unwrap();
    words[3] = u32::MAX;
    assert_eq!(crate::optimised(&words, "-O").unwrap(), expected);
}
