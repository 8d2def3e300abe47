//! Generates the static tables behind `grammar`.

use super::model::{Grammar, snake_case};
use super::schema::{Facts, File, Instruction, Kind, Operand};

pub fn generate(grammar: &Grammar) -> String {
    let core = Scope { grammar, local: &[], prefix: String::new() };
    let mut out = format!("pub(crate) const VERSION: &str = {:?};\n", grammar.version);

    out += "/// The operand kinds of the core grammar.\npub(crate) mod kind {\nuse super::*;\n";
    out.extend(grammar.core.operand_kinds.iter().map(|kind| core.kind(kind)));
    let kinds = join(&grammar.core.operand_kinds, |kind| core.kind_path(&kind.kind));
    out += &format!("}}\nuse kind::*;\npub(crate) static KINDS: &[&OperandKind] = &[{kinds}];\n");

    let instructions = &grammar.core.instructions;
    let entries = join(instructions, |instruction| core.instruction(instruction));
    out += &format!("pub(crate) static INSTRUCTIONS: &[InstructionInfo] = &[{entries}];\n");
    out += &format!("pub(crate) static BY_NAME: &[(&str, u16)] = &[{}];\n", by_name(&grammar.core));

    // Dense, so that finding an opcode costs one load. Zero means unknown.
    let mut rows = vec![0; instructions.last().map_or(0, |last| last.opcode as usize + 1)];
    for (row, instruction) in instructions.iter().enumerate() {
        rows[instruction.opcode as usize] = row + 1;
    }
    out += &format!("pub(crate) static ROWS: [u16; {}] = {rows:?};\n", rows.len());

    let mut sets = String::new();
    for (number, set) in grammar.sets.iter().enumerate() {
        let local = &set.file.operand_kinds;
        let scope = Scope { grammar, local, prefix: format!("SET{number}_") };
        out.extend(local.iter().map(|kind| scope.kind(kind)));
        sets += &format!(
            "ExtInstSet {{ import_name: {:?}, instructions: &[{}], kinds: &[{}] }},\n",
            set.import_name,
            join(&set.file.instructions, |instruction| scope.instruction(instruction)),
            join(local, |kind| scope.kind_path(&kind.kind)),
        );
    }
    out + &format!("pub(crate) static SETS: &[ExtInstSet] = &[{sets}];\n")
}

fn join<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> String) -> String {
    items.into_iter().map(each).collect::<Vec<_>>().join(", ")
}

fn by_name(file: &File) -> String {
    let mut names = Vec::new();
    for instruction in &file.instructions {
        let spellings = std::iter::once(&instruction.opname).chain(&instruction.facts.aliases);
        names.extend(spellings.map(|name| (name, instruction.opcode)));
    }
    names.sort();
    join(names, |entry| format!("{entry:?}"))
}

/// Where kind names are looked up: a set's own kinds first, then the core's.
struct Scope<'a> {
    grammar: &'a Grammar,
    local: &'a [Kind],
    prefix: String,
}

impl Scope<'_> {
    fn static_name(&self, kind: &str) -> String {
        let is_local = self.local.iter().any(|local| local.kind == kind);
        let prefix = if is_local { self.prefix.as_str() } else { "" };
        format!("{prefix}{}", snake_case(kind).to_uppercase())
    }

    fn kind_path(&self, kind: &str) -> String {
        format!("&{}", self.static_name(kind))
    }

    fn kind(&self, kind: &Kind) -> String {
        let enumerants = join(&kind.enumerants, |enumerant| {
            format!(
                "EnumerantInfo {{ name: {:?}, value: {}, parameters: &[{}], {} }}\n",
                enumerant.enumerant,
                enumerant.value.0,
                join(&enumerant.parameters, |operand| self.operand(operand)),
                self.facts(&enumerant.facts),
            )
        });
        let parts = join(&kind.bases, |base| {
            let (kind, quantifier, name) = (base.clone(), String::new(), String::new());
            self.operand(&Operand { kind, quantifier, name })
        });
        format!(
            "pub(crate) static {}: OperandKind = OperandKind {{ name: {:?}, category: Category::{}, \
             has_parameters: {}, enumerants: &[{enumerants}], parts: &[{parts}] }};\n",
            self.static_name(&kind.kind),
            kind.kind,
            kind.category_name(),
            kind.enumerants.iter().any(|enumerant| !enumerant.parameters.is_empty()),
        )
    }

    fn operand(&self, operand: &Operand) -> String {
        let quantifier = match operand.quantifier.as_str() {
            "?" => "Optional",
            "*" => "Repeated",
            _ => "One",
        };
        format!(
            "OperandInfo {{ name: {:?}, kind: {}, quantifier: Quantifier::{quantifier} }}",
            operand.name,
            self.kind_path(&operand.kind),
        )
    }

    fn instruction(&self, instruction: &Instruction) -> String {
        format!(
            "InstructionInfo {{ name: {:?}, number: {}, class: {:?}, operands: &[{}], {} }}\n",
            instruction.opname,
            instruction.opcode,
            instruction.class,
            join(&instruction.operands, |operand| self.operand(operand)),
            self.facts(&instruction.facts),
        )
    }

    fn facts(&self, facts: &Facts) -> String {
        let known = &self.grammar.kind("Capability").enumerants;
        let capabilities = join(facts.capability_names(), |name| {
            let found =
                known.iter().find(|e| e.enumerant == *name || e.facts.aliases.contains(name));
            format!(
                "Capability({})",
                found.unwrap_or_else(|| panic!("no capability {name}")).value.0
            )
        });
        let version = |version: Option<(u8, u8)>| match version {
            Some(numbers) => format!("Some(Version::new{numbers:?})"),
            None => "None".into(),
        };
        format!(
            "aliases: &{:?}, availability: Availability {{ capabilities: &[{capabilities}], \
             extensions: &{:?}, first_version: {}, last_version: {} }}",
            facts.aliases,
            facts.extensions,
            version(facts.first_version()),
            version(facts.last_version()),
        )
    }
}
