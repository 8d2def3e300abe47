//! Extended instruction sets whose grammar is read at run time.

use super::schema::{self, Facts, File};
use super::{
    Availability, Category, EnumerantInfo, ExtInstSet, InstructionInfo, OperandInfo, OperandKind,
    Quantifier,
};
use crate::error::{Error, ErrorKind};
use crate::spv::{Capability, Version};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

/// The largest grammar that is read. Khronos' core grammar is under a twentieth of it.
const MAX_BYTES: usize = 16 << 20;

impl ExtInstSet {
    /// Reads a grammar in the JSON format of Khronos' `extinst.*.grammar.json` files, for the set
    /// that modules import as `import_name`. A name that ends in a dot matches every revision.
    ///
    /// The tables live until the process ends. Loading the same name and text again gives the same
    /// tables, and a grammar that is refused leaves nothing behind.
    ///
    /// ```
    /// use spvgen::{grammar::ExtInstSet, text::Assembler};
    ///
    /// let json = r#"{"instructions": [
    ///     {"opname": "Twirl", "opcode": 3, "operands": [{"kind": "IdRef"}]}
    /// ]}"#;
    /// let set = ExtInstSet::load("Acme.std", json)?;
    /// let text = r#"%acme = OpExtInstImport "Acme.std"  %y = OpExtInst %float %acme Twirl %x"#;
    /// let words = Assembler::new().grammar(set).assemble(text)?;
    /// assert_eq!(words[words.len() - 2], 3);
    /// # Ok::<(), spvgen::Error>(())
    /// ```
    pub fn load(import_name: &str, json: &str) -> Result<&'static ExtInstSet, Error> {
        static LOADED: Mutex<BTreeMap<(String, String), &ExtInstSet>> = Mutex::new(BTreeMap::new());
        if json.len() > MAX_BYTES {
            return Err(Error::new(ErrorKind::Limit, "the grammar is over the limit of 16 MiB"));
        }
        let key = (import_name.to_owned(), json.to_owned());
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(set) = loaded.get(&key) {
            return Ok(set);
        }
        let set = read(import_name, json.trim_start_matches('\u{feff}')).map_err(|cause| {
            Error::new(ErrorKind::Syntax, format!("the grammar of {import_name:?}: {cause}"))
        })?;
        loaded.insert(key, set);
        Ok(set)
    }
}

fn read(import_name: &str, json: &str) -> Result<&'static ExtInstSet, String> {
    let file: File = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let order = check(&file)?;
    let mut tables = Tables { kinds: HashMap::new() };
    for kind in order {
        tables.kinds.insert(&kind.kind, Box::leak(Box::new(tables.kind(kind))));
    }
    let instructions = merged(&file.instructions, |instruction| instruction.opcode).map(|same| {
        let first = same[0];
        InstructionInfo {
            name: leak(&first.opname),
            number: first.opcode,
            class: leak(&first.class),
            operands: tables.operands(&first.operands),
            aliases: aliases(same.iter().flat_map(|entry| names(&entry.opname, &entry.facts))),
            availability: availability(&first.facts),
        }
    });
    Ok(Box::leak(Box::new(ExtInstSet {
        import_name: leak(import_name),
        instructions: leak_all(instructions),
        kinds: leak_all(file.operand_kinds.iter().map(|kind| tables.kinds[kind.kind.as_str()])),
    })))
}

/// Checks all that the tables rely on, and orders the kinds so that each follows those it uses.
fn check(file: &File) -> Result<Vec<&schema::Kind>, String> {
    check_names(file.operand_kinds.iter().map(|kind| kind.kind.as_str()))?;
    let own: HashMap<&str, &schema::Kind> =
        file.operand_kinds.iter().map(|kind| (kind.kind.as_str(), kind)).collect();
    let category = |name: &str| match own.get(name) {
        Some(kind) => Ok(category_of(kind)),
        None => match super::operand_kind(name) {
            Some(kind) => Ok(kind.category),
            None => Err(format!("there is no operand kind {name:?}")),
        },
    };
    let check_operand = |operand: &schema::Operand| {
        if !matches!(operand.quantifier.as_str(), "" | "?" | "*") {
            return Err(format!("{:?} is not a quantifier", operand.quantifier));
        }
        if category(&operand.kind)? != Category::Pair && !is_single(category(&operand.kind)?) {
            return Err(format!("an extended instruction cannot take {}", operand.kind));
        }
        Ok(())
    };

    let instruction_names = || file.instructions.iter().flat_map(|i| names(&i.opname, &i.facts));
    check_names(instruction_names())?;
    if let Some(name) = instruction_names().find(|name| name.as_bytes()[0].is_ascii_digit()) {
        return Err(format!("the instruction name {name} would be read as a number"));
    }
    for instruction in &file.instructions {
        let checked = instruction.operands.iter().try_for_each(check_operand);
        checked.map_err(|cause| format!("{}: {cause}", instruction.opname))?;
    }
    for kind in &file.operand_kinds {
        let check_kind = || {
            let spellings = || kind.enumerants.iter().flat_map(|e| names(&e.enumerant, &e.facts));
            check_names(spellings())?;
            let is_opcode = |name: &&str| matches!(name.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..]);
            if let Some(name) = spellings().find(is_opcode) {
                return Err(format!("the enumerant {name} would be read as an opcode"));
            }
            kind.enumerants.iter().flat_map(|e| &e.parameters).try_for_each(check_operand)?;
            let parts: Vec<_> = kind.bases.iter().map(|b| category(b)).collect::<Result<_, _>>()?;
            match (category_of(kind), parts.as_slice()) {
                (Category::Pair, &[first, second]) if is_single(first) && is_single(second) => {
                    Ok(())
                }
                (Category::Pair, _) => Err("a composite is two simple operands".to_owned()),
                _ => Ok(()),
            }
        };
        check_kind().map_err(|cause| format!("{}: {cause}", kind.kind))?;
    }
    dependency_order(&file.operand_kinds)
}

/// Names are printed as they stand, so each must be one token that means one thing.
fn check_names<'a>(names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = HashSet::new();
    for name in names {
        let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if !(1..=256).contains(&name.len()) || !name.bytes().all(is_legal) {
            return Err(format!("{name:.256?} is not a name of letters, digits and `_`"));
        }
        if !seen.insert(name) {
            return Err(format!("the name {name} is given twice"));
        }
    }
    Ok(())
}

fn dependency_order(kinds: &[schema::Kind]) -> Result<Vec<&schema::Kind>, String> {
    let place: HashMap<&String, usize> = kinds.iter().map(|kind| &kind.kind).zip(0..).collect();
    let mut users = vec![Vec::new(); kinds.len()];
    let mut waits = vec![0; kinds.len()];
    for (user, kind) in kinds.iter().enumerate() {
        let parameters = kind.enumerants.iter().flat_map(|enumerant| &enumerant.parameters);
        let used = parameters.map(|operand| &operand.kind).chain(&kind.bases);
        for used in used.filter_map(|name| place.get(name)) {
            users[*used].push(user);
            waits[user] += 1;
        }
    }
    let mut ready: Vec<usize> = (0..kinds.len()).filter(|kind| waits[*kind] == 0).collect();
    let mut order = Vec::new();
    while let Some(kind) = ready.pop() {
        order.push(&kinds[kind]);
        for user in &users[kind] {
            waits[*user] -= 1;
            ready.extend((waits[*user] == 0).then_some(*user));
        }
    }
    match waits.iter().position(|count| *count > 0) {
        Some(kind) => Err(format!("{} depends on a kind that contains itself", kinds[kind].kind)),
        None => Ok(order),
    }
}

/// Whether an operand of this category stands for itself, without regard to any other.
fn is_single(category: Category) -> bool {
    use Category::*;
    matches!(category, Id | Integer | Float | String | Enum | Mask)
}

fn category_of(kind: &schema::Kind) -> Category {
    use Category::*;
    let all = [ResultType, Result, Id, Float, TypedNumber, String, Enum, Mask, Pair];
    let mut all = all.into_iter().chain([ExtInstNumber, SpecConstantOpcode]);
    all.find(|category| format!("{category:?}") == kind.category_name()).unwrap_or(Integer)
}

/// The set's own kinds that are built so far.
struct Tables<'a> {
    kinds: HashMap<&'a str, &'static OperandKind>,
}

impl Tables<'_> {
    fn kind(&self, kind: &schema::Kind) -> OperandKind {
        let enumerants = merged(&kind.enumerants, |enumerant| enumerant.value.0).map(|same| {
            let first = same[0];
            EnumerantInfo {
                name: leak(&first.enumerant),
                value: first.value.0,
                parameters: self.operands(&first.parameters),
                aliases: aliases(same.iter().flat_map(|e| names(&e.enumerant, &e.facts))),
                availability: availability(&first.facts),
            }
        });
        let enumerants = leak_all(enumerants);
        OperandKind {
            name: leak(&kind.kind),
            category: category_of(kind),
            has_parameters: enumerants.iter().any(|enumerant| !enumerant.parameters.is_empty()),
            enumerants,
            parts: leak_all(kind.bases.iter().map(|base| self.operand("", base, ""))),
        }
    }

    fn operands(&self, operands: &[schema::Operand]) -> &'static [OperandInfo] {
        leak_all(operands.iter().map(|o| self.operand(&o.name, &o.kind, &o.quantifier)))
    }

    fn operand(&self, name: &str, kind: &str, quantifier: &str) -> OperandInfo {
        let kind = self.kinds.get(kind).copied().or_else(|| super::operand_kind(kind));
        let quantifier = match quantifier {
            "?" => Quantifier::Optional,
            "*" => Quantifier::Repeated,
            _ => Quantifier::One,
        };
        OperandInfo { name: leak(name), kind: kind.expect("kinds were checked"), quantifier }
    }
}

/// Entries grouped by ascending number. Older grammars spell an alias as a second entry.
fn merged<T>(entries: &[T], number: impl Fn(&T) -> u32) -> impl Iterator<Item = Vec<&T>> {
    let mut groups: BTreeMap<u32, Vec<&T>> = BTreeMap::new();
    for entry in entries {
        groups.entry(number(entry)).or_default().push(entry);
    }
    groups.into_values()
}

fn names<'a>(name: &'a String, facts: &'a Facts) -> impl Iterator<Item = &'a str> {
    std::iter::once(name).chain(&facts.aliases).map(String::as_str)
}

fn aliases<'a>(names: impl Iterator<Item = &'a str>) -> &'static [&'static str] {
    leak_all(names.skip(1).map(leak))
}

/// A capability newer than the core grammar has no number here, and is left out.
fn availability(facts: &Facts) -> Availability {
    let version = |(major, minor)| Version::new(major, minor);
    Availability {
        capabilities: leak_all(facts.capability_names().filter_map(|n| Capability::from_name(n))),
        extensions: leak_all(facts.extensions.iter().map(|name| leak(name))),
        first_version: facts.first_version().map(version),
        last_version: facts.last_version().map(version),
    }
}

fn leak(text: &str) -> &'static str {
    Box::leak(text.into())
}

fn leak_all<T>(items: impl Iterator<Item = T>) -> &'static [T] {
    Box::leak(items.collect())
}
