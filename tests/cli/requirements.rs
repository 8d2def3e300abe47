//! `spvgen requirements` and `spvgen finalize`.

use crate::Sandbox;
use serde_json::{Value, json};

const TEXT: &str = "; Version: 1.0\nOpCapability Shader\nOpCapability Int64\nOpCapability Linkage
    OpMemoryModel Logical GLSL450\n%double = OpTypeFloat 64\n%pointer = OpTypePointer StorageBuffer %double";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b.spvasm", TEXT);
    sandbox
}

#[test]
fn requirements_name_their_causes() {
    let text = sandbox().run("requirements b.spvasm").ok();
    assert!(text.contains("capability Float64 (missing): %double = OpTypeFloat 64"), "{text}");
    assert!(text.contains("unneeded capability Int64"), "{text}");

    let found: Value =
        serde_json::from_str(&sandbox().run("requirements b.spvasm --json").ok()).unwrap();
    assert_eq!(found["extensions"][0]["name"], "SPV_KHR_storage_buffer_storage_class");
    assert_eq!(found["extensions"][0]["missing"], true);
    assert_eq!(found["unneeded_capabilities"], json!(["Int64"]));
}

#[test]
fn finalize_adds_trims_and_retargets() {
    let sandbox = sandbox();
    let result = |flags: &str| {
        sandbox.run(&format!("finalize b.spvasm -o b.spv{flags}")).ok();
        let text = sandbox.run("dis b.spv").ok();
        ["Float64", "Int64", "OpExtension", "Version: 1.0"].map(|part| text.contains(part))
    };
    assert_eq!(result(""), [true; 4]);
    assert_eq!(result(" --trim --target-env vulkan1.2"), [true, false, true, true]);
    assert_eq!(result(" --target-env vulkan1.2 --retarget"), [true, true, false, false]);
    sandbox.run("finalize b.spv -o c.spv --target-env vulkan1.0").fails(1, "retarget");
    assert!(!sandbox.path("c.spv").exists());
}
