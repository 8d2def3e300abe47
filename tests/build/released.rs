//! Released names and methods outlive changes to the grammar.

use crate::support::Outcome;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_released_lists_are_complete() -> Outcome {
    for name in ["released-names.txt", "released-methods.txt"] {
        let (full, listed) =
            (Path::new(env!("OUT_DIR")).join(name), Path::new(ROOT).join("grammar").join(name));
        let is_complete =
            fs::read_to_string(&full)?.lines().eq(fs::read_to_string(&listed)?.lines());
        assert!(is_complete, "copy {} to {}", full.display(), listed.display());
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => drop(fs::copy(entry.path(), to.join(entry.file_name()))?),
        }
    }
    Ok(())
}

fn entry<'a>(list: &'a mut Value, key: &str, name: &str) -> &'a mut Value {
    list.as_array_mut().unwrap().iter_mut().find(|entry| entry[key] == name).unwrap()
}

#[test]
#[ignore = "compiles the crate again"]
fn released_names_compile_with_a_renamed_and_a_reshaped_opcode() -> Outcome {
    let (root, folder) = (Path::new(ROOT), tempfile::tempdir()?);
    let copy = folder.path();
    for part in ["src", "grammar", "docs", "examples", "benches", "tests"] {
        copy_folder(&root.join(part), &copy.join(part))?;
    }
    for file in ["Cargo.toml", "Cargo.lock", "README.md"].iter().filter(|f| root.join(f).exists()) {
        fs::copy(root.join(file), copy.join(file))?;
    }

    let path = copy.join("grammar/spirv.core.grammar.json");
    let mut core: Value = serde_json::from_str(&fs::read_to_string(&path)?)?;
    entry(&mut core["instructions"], "opname", "OpFAdd")["opname"] = json!("OpFloatSum");
    entry(&mut core["instructions"], "opname", "OpFMul")["operands"] = json!([{"kind": "IdRef"}]);
    let scope = entry(&mut core["operand_kinds"], "kind", "Scope");
    entry(&mut scope["enumerants"], "enumerant", "Subgroup")["enumerant"] = json!("Wave");
    fs::write(path, core.to_string())?;

    let user = "use spvgen::{Builder, Inst, Op, Result, spv::Scope};
        const _: () = assert!(Op::FAdd.0 == Op::FloatSum.0 && Scope::Subgroup.0 == Scope::Wave.0);
        fn old_and_new(b: &Builder, x: Inst) -> Result<Inst> {
            b.f_mul(b.f_add(x, x)?, b.float_sum(x, 1.0)?)
        }
        fn main() { let _ = old_and_new; }";
    fs::create_dir(copy.join("src/bin"))?;
    fs::write(copy.join("src/bin/user.rs"), user)?;
    let output = Command::new(env!("CARGO"))
        .args(["check", "--offline", "--no-default-features", "--bin", "user", "--target-dir"])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("changed-grammar"))
        .current_dir(copy)
        .output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
