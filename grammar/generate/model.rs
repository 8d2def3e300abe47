//! Loads the grammar folder.

use super::schema::{File, Kind};
use std::error::Error;
use std::fs;
use std::path::Path;

pub struct Grammar {
    pub version: String,
    pub core: File,
    pub sets: Vec<Set>,
}

pub struct Set {
    /// The name that `OpExtInstImport` gives; one that ends in a dot is a prefix.
    pub import_name: String,
    pub file: File,
}

/// The import names are not in the files. Longer names come before their prefixes.
const IMPORT_NAMES: &[(&str, &str)] = &[
    ("glsl.std.450", "GLSL.std.450"),
    ("opencl.std.100", "OpenCL.std"),
    ("nonsemantic.shader.debuginfo", "NonSemantic.Shader.DebugInfo."),
    ("nonsemantic.graph.debuginfo", "NonSemantic.Graph.DebugInfo."),
    ("nonsemantic.debugprintf", "NonSemantic.DebugPrintf"),
    ("nonsemantic.debugbreak", "NonSemantic.DebugBreak"),
    ("nonsemantic.clspvreflection", "NonSemantic.ClspvReflection."),
    ("nonsemantic.vkspreflection", "NonSemantic.VkspReflection."),
    ("opencl.debuginfo.100", "OpenCL.DebugInfo.100"),
    ("debuginfo", "DebugInfo"),
    ("spv-amd-gcn-shader", "SPV_AMD_gcn_shader"),
    ("spv-amd-shader-ballot", "SPV_AMD_shader_ballot"),
    ("spv-amd-shader-explicit-vertex-parameter", "SPV_AMD_shader_explicit_vertex_parameter"),
    ("spv-amd-shader-trinary-minmax", "SPV_AMD_shader_trinary_minmax"),
    ("tosa.001000.1", "TOSA.001000.1"),
    ("arm.motion-engine.100", "Arm.MotionEngine.100"),
    ("arm.experimental-ml-operations", "Arm.ExperimentalMLOperations."),
];

/// Files whose content another file includes.
const SUPERSEDED: &[&str] = &["nonsemantic.shader.debuginfo.100"];

impl Grammar {
    pub fn load(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let read = |name: &str| {
            fs::read_to_string(folder.join(name)).map_err(|error| format!("{name}: {error}"))
        };
        let parse = |name: &str| -> Result<File, String> {
            let mut file: File =
                serde_json::from_str(&read(name)?).map_err(|error| format!("{name}: {error}"))?;
            file.instructions.sort_by_key(|instruction| instruction.opcode);
            for kind in &mut file.operand_kinds {
                kind.enumerants.sort_by_key(|enumerant| enumerant.value.0);
            }
            Ok(file)
        };
        let core = parse("spirv.core.grammar.json")?;
        let mut sets = Vec::new();
        for (stem, import_name) in IMPORT_NAMES {
            let file = parse(&format!("extinst.{stem}.grammar.json"))?;
            sets.push(Set { import_name: import_name.to_string(), file });
        }
        warn_of_unnamed_sets(folder)?;
        let version = read("VERSION")?.trim().to_owned();
        Ok(Grammar { version, core, sets })
    }

    pub fn kind(&self, name: &str) -> &Kind {
        let found = self.core.operand_kinds.iter().find(|kind| kind.kind == name);
        found.unwrap_or_else(|| panic!("the grammar has no operand kind {name}"))
    }

    pub fn set(&self, import_name: &str) -> &File {
        let found = self.sets.iter().find(|set| set.import_name == import_name);
        &found.unwrap_or_else(|| panic!("the grammar has no set {import_name}")).file
    }
}

fn warn_of_unnamed_sets(folder: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let stem = name.strip_prefix("extinst.").and_then(|s| s.strip_suffix(".grammar.json"));
        if let Some(stem) = stem
            && !SUPERSEDED.contains(&stem)
            && !IMPORT_NAMES.iter().any(|(known, _)| *known == stem)
        {
            println!("cargo::warning={name} is unused: give it an import name in model.rs");
        }
    }
    Ok(())
}

/// `IdRef` becomes `id_ref`, `FPRoundingMode` becomes `fp_rounding_mode`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut out = String::new();
    for (i, letter) in letters.iter().enumerate() {
        let follows_word = i > 0 && letters[i - 1].is_ascii_lowercase();
        let starts_word = i > 0
            && letters[i - 1] != '_'
            && letters.get(i + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (follows_word || starts_word) {
            out.push('_');
        }
        out.push(letter.to_ascii_lowercase());
    }
    out
}
