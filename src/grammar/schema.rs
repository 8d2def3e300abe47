//! The shape of Khronos' grammar files, shared by the build script and the run-time loader.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct File {
    pub instructions: Vec<Instruction>,
    #[serde(default)]
    pub operand_kinds: Vec<Kind>,
}

#[derive(Deserialize)]
pub struct Instruction {
    pub opname: String,
    pub opcode: u32,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub operands: Vec<Operand>,
    #[serde(flatten)]
    pub facts: Facts,
}

#[derive(Deserialize, Clone)]
pub struct Operand {
    pub kind: String,
    #[serde(default)]
    pub quantifier: String,
    #[serde(default)]
    pub name: String,
}

#[derive(Deserialize)]
pub struct Kind {
    pub kind: String,
    pub category: String,
    #[serde(default)]
    pub enumerants: Vec<Enumerant>,
    #[serde(default)]
    pub bases: Vec<String>,
}

#[derive(Deserialize)]
pub struct Enumerant {
    pub enumerant: String,
    pub value: Number,
    #[serde(default)]
    pub parameters: Vec<Operand>,
    #[serde(flatten)]
    pub facts: Facts,
}

/// What instructions and enumerants have in common.
#[derive(Deserialize)]
pub struct Facts {
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub capabilities: Vec<String>,
    /// `DebugModuleINTEL` spells its one capability this way.
    capability: Option<String>,
    #[serde(default)]
    pub extensions: Vec<String>,
    version: Option<String>,
    #[serde(rename = "lastVersion")]
    last_version: Option<String>,
}

impl Facts {
    pub fn capability_names(&self) -> impl Iterator<Item = &String> {
        self.capabilities.iter().chain(&self.capability)
    }

    /// The first core version; `None` if the item is never core.
    pub fn first_version(&self) -> Option<(u8, u8)> {
        // The extended sets give no versions: what names an extension there always needs it.
        let unstated = Some((1, 0)).filter(|_| self.extensions.is_empty());
        self.version.as_deref().map_or(unstated, parse_version)
    }

    pub fn last_version(&self) -> Option<(u8, u8)> {
        self.last_version.as_deref().and_then(parse_version)
    }
}

fn parse_version(text: &str) -> Option<(u8, u8)> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// A value that the files write as a number, or as a decimal or hexadecimal string.
#[derive(Deserialize, Clone, Copy)]
#[serde(try_from = "serde_json::Value")]
pub struct Number(pub u32);

impl TryFrom<serde_json::Value> for Number {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let number = match value.as_str() {
            Some(text) => match text.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).ok(),
                None => text.parse().ok(),
            },
            None => value.as_u64().and_then(|number| number.try_into().ok()),
        };
        number.map(Number).ok_or_else(|| format!("{value} is not a 32-bit value"))
    }
}

impl Kind {
    /// The name of the matching `Category` variant.
    pub fn category_name(&self) -> &'static str {
        match (self.category.as_str(), self.kind.as_str()) {
            ("BitEnum", _) => "Mask",
            ("ValueEnum", _) => "Enum",
            ("Composite", _) => "Pair",
            (_, "IdResultType") => "ResultType",
            (_, "IdResult") => "Result",
            ("Id", _) => "Id",
            (_, "LiteralString") => "String",
            (_, "LiteralFloat") => "Float",
            (_, "LiteralContextDependentNumber") => "TypedNumber",
            (_, "LiteralExtInstInteger") => "ExtInstNumber",
            (_, "LiteralSpecConstantOpInteger") => "SpecConstantOpcode",
            _ => "Integer",
        }
    }
}
