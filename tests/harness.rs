//! The test support itself: a harness that accepted everything would hide every fault.

use testkit::{Producer, corpus};

#[test]
#[should_panic(expected = "2 of 10 failed\n\n3: refused\n\n7: panicked at")]
fn a_sweep_reports_errors_and_panics() {
    testkit::for_each(0..10, |number| {
        assert_ne!(number, 7);
        if number == 3 { Err("refused".into()) } else { Ok(()) }
    });
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn the_validator_agrees_with_the_index() {
    testkit::for_each(corpus::all(), |entry| {
        let verdict = entry.validate(&entry.words);
        assert_eq!(verdict.is_ok(), entry.valid, "{verdict:?}");
        Ok(())
    });
    assert!(corpus::libclc().kernel);
}

#[test]
#[ignore = "needs the reference tools"]
fn the_tools_run_and_refuse() -> testkit::Outcome {
    let vertex = testkit::glslang("#version 450\nvoid main() { float unused = 1; }", "vert", &[])?;
    let fragment = testkit::glslang("#version 450\nvoid main() {}", "frag", &[])?;
    assert!(testkit::glslang("#version 450\nvoid", "frag", &[]).unwrap_err().contains("ERROR"));
    assert!(testkit::opt(&vertex, &["-O"])?.len() < vertex.len());

    let text = testkit::disassemble(&testkit::link(&[&vertex, &fragment], &[])?, &[])?;
    assert_eq!(text.matches("OpEntryPoint").count(), 2);
    testkit::validate(&testkit::assemble(&text, "vulkan1.0")?, "vulkan1.0")?;
    let broken = testkit::assemble(&text.replace("OpReturn", "OpNop"), "vulkan1.0")?;
    assert!(testkit::validate(&broken, "vulkan1.0").is_err());
    assert!(testkit::validate(&vertex, "opencl1.2").is_err());
    assert_eq!(corpus::case("twin_types").producer, Producer::Other);
    Ok(())
}
