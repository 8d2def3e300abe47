//! Expressions such as `IAdd(x, Not(3))`, turned into a shader that stores their values.
//!
//! | Form | Meaning |
//! | --- | --- |
//! | `Op(a, b)`, `glsl.Op(a)` | An instruction. Equal text is one instruction |
//! | `Extract`, `Insert`, `Construct`, `Shuffle` | Short for `CompositeExtract` and the like |
//! | `a; b` | Several results |
//! | `term:type`, `term!Decoration` | A type other than the usual one, and a decoration |
//! | `x y z`, `s t r` | Inputs of type `T`, and of its scalar type `S` |
//! | `c d`, `k` | Boolean inputs with as many components as `T`, and with one |
//! | `a2`, `b4` | Inputs that are vectors of `S` |
//! | `p q`, `v w` | Inputs of the types `Pair` and `Sa2` |
//! | `&name:type` | A pointer to an input |
//! | `1`, `true`, `[1, 2]`, `null`, `undef`, `spec` | Constants; a number fills every component |
//!
//! A type is `T`, `S`, `B` (that of `c`), `bool`, `u8`, `i32`, `f16` and so on, or one of
//! `STRUCTS`. Each suffix wraps it: `x3` in a vector, `m3` in a matrix, `a3` in an array, `n3` in a
//! vector whose length is specialised, and `p` in a pointer.

use std::collections::BTreeSet;
use std::fmt::Write;

/// Each twin logically matches the struct before it.
const STRUCTS: [(&str, [&str; 2]); 5] = [
    ("Pair", ["Sx2", "Sa2"]),
    ("Twin", ["Sx2", "Sa2"]),
    ("Nest", ["Pair", "S"]),
    ("NestTwin", ["Twin", "S"]),
    ("NestThird", ["Pair", "S"]),
];

const PREAMBLE: &str = "OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
OpCapability ShaderNonUniform
";

#[derive(Clone)]
struct Term {
    id: String,
    ty: String,
}

/// The sections of a module's assembly.
#[derive(Default)]
struct Shader {
    generic: String,
    declared: BTreeSet<String>,
    terms: Vec<(String, Term)>,
    interface: String,
    names: String,
    decorations: String,
    globals: String,
    body: String,
}

/// `features` are lines of `OpCapability`, `OpExtension` and `OpExecutionMode`.
pub fn assembly(expressions: &str, generic: &str, features: &str) -> String {
    let mut shader = Shader { generic: generic.into(), ..Shader::default() };
    for (i, expression) in split(expressions, ';').into_iter().enumerate() {
        let value = shader.term(expression, None);
        shader.variable(&format!("out{i}"), &value.ty);
        writeln!(shader.body, "OpStore %out{i} {}", value.id).unwrap();
    }
    let Shader { interface, names, decorations, globals, body, .. } = shader;
    let (features, modes) =
        features.split_at(features.find("OpExecutionMode").unwrap_or(features.len()));
    format!(
        "{PREAMBLE}{features}
        %glsl = OpExtInstImport \"GLSL.std.450\"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\"{interface}
        OpExecutionMode %main LocalSize 1 1 1
        {modes}
        {names}{decorations}{globals}%void = OpTypeVoid
        %signature = OpTypeFunction %void
        %main = OpFunction %void None %signature
        %entry = OpLabel
        {body}OpReturn
        OpFunctionEnd"
    )
}

/// Splits at each separator that is outside brackets.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from(c == '(' || c == '[') - i32::from(c == ')' || c == ']');
        c == separator && depth == 0
    });
    parts.map(str::trim).collect()
}

/// The type inside the last suffix, the suffix's letter, and its count.
fn unwrap_type(ty: &str) -> Option<(&str, char, u32)> {
    let rest = ty.trim_end_matches(|c: char| c.is_ascii_digit());
    let inner = rest.strip_suffix(['x', 'm', 'a', 'n'])?;
    Some((inner, rest.chars().last()?, ty[rest.len()..].parse().ok()?))
}

fn scalar_of(ty: &str) -> &str {
    unwrap_type(ty).map_or(ty, |(inner, ..)| scalar_of(inner))
}

fn booleans_like(ty: &str) -> String {
    ty.replacen(scalar_of(ty), "bool", 1)
}

impl Shader {
    fn resolve(&self, ty: &str) -> String {
        match ty.split_at(1) {
            _ if STRUCTS.iter().any(|(name, _)| ty.starts_with(name)) => ty.into(),
            ("T", rest) => format!("{}{rest}", self.generic),
            ("S", rest) => format!("{}{rest}", scalar_of(&self.generic)),
            ("B", _) => booleans_like(&self.generic),
            _ => ty.into(),
        }
    }

    fn member(&self, ty: &str, index: &str) -> String {
        match STRUCTS.iter().find(|(name, _)| *name == ty) {
            Some((_, members)) => self.resolve(members[usize::from(index != "0")]),
            None => unwrap_type(ty).expect("a composite").0.into(),
        }
    }

    fn global(&mut self, name: &str, definition: &str) -> String {
        if self.declared.insert(name.into()) {
            writeln!(self.globals, "%{name} = {definition}").unwrap();
        }
        format!("%{name}")
    }

    fn ty(&mut self, ty: &str) -> String {
        let definition = if let Some(pointee) = ty.strip_suffix('p') {
            format!("OpTypePointer Private {}", self.ty(pointee))
        } else if let Some((inner, letter, count)) = unwrap_type(ty) {
            let inner = self.ty(inner);
            match letter {
                'x' => format!("OpTypeVector {inner} {count}"),
                'm' => format!("OpTypeMatrix {inner} {count}"),
                'a' => format!("OpTypeArray {inner} {}", self.number(&count.to_string(), "u32")),
                _ => format!("OpTypeVectorIdEXT {inner} {}", self.specialised(count, "u32")),
            }
        } else {
            match ty.split_at(1) {
                ("b", "ool") => "OpTypeBool".into(),
                ("u", width) => format!("OpTypeInt {width} 0"),
                ("i", width) => format!("OpTypeInt {width} 1"),
                ("f", width) => format!("OpTypeFloat {width}"),
                _ => {
                    let [a, b] = ["0", "1"].map(|index| self.ty(&self.member(ty, index)));
                    format!("OpTypeStruct {a} {b}")
                }
            }
        };
        self.global(ty, &definition)
    }

    fn specialised(&mut self, default: u32, ty: &str) -> String {
        let definition = format!("OpSpecConstant {} {default}", self.ty(ty));
        self.global(&format!("spec{default}_{ty}"), &definition)
    }

    fn number(&mut self, text: &str, ty: &str) -> String {
        let id = self.ty(ty);
        let definition = match (unwrap_type(ty), text, ty.split_at(1)) {
            (Some((inner, _, count)), ..) => {
                let member = format!(" {}", self.number(text, inner));
                format!("OpConstantComposite {id}{}", member.repeat(count as usize))
            }
            (_, "true", _) => format!("OpConstantTrue {id}"),
            (_, "false", _) => format!("OpConstantFalse {id}"),
            (.., ("u", width)) => {
                let range = 1 << width.parse::<u32>().unwrap();
                format!("OpConstant {id} {}", text.parse::<i128>().unwrap().rem_euclid(range))
            }
            _ => format!("OpConstant {id} {text}"),
        };
        self.global(&format!("{ty}_{}", text.replace('-', "minus").replace('.', "_")), &definition)
    }

    fn variable(&mut self, name: &str, ty: &str) -> String {
        let definition = format!("OpVariable {} Private", self.ty(&format!("{ty}p")));
        write!(self.interface, " %{name}").unwrap();
        self.global(name, &definition)
    }

    fn local(&mut self, op: &str, ty: &str, operands: &str) -> String {
        let (ty, id) = (self.ty(ty), format!("%local{}", self.terms.len()));
        writeln!(self.body, "{id} = Op{op} {ty} {operands}").unwrap();
        id
    }

    /// `usual` is the type of a number that has none written.
    fn term(&mut self, text: &str, usual: Option<&str>) -> Term {
        let key = format!(
            "{text} {}",
            usual.filter(|_| !text.starts_with(char::is_alphabetic)).unwrap_or("")
        );
        if let Some((_, term)) = self.terms.iter().find(|(known, _)| *known == key) {
            return term.clone();
        }
        let decorated = split(text, '!');
        let typed = split(decorated[0], ':');
        let ty = typed.get(1).map(|ty| self.resolve(ty));
        let term = match typed[0].strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((op, args)) if !op.starts_with('[') => self.instruction(op, &split(args, ','), ty),
            _ => self.leaf(typed[0], ty, usual),
        };
        for decoration in &decorated[1..] {
            writeln!(self.decorations, "OpDecorate {} {decoration}", term.id).unwrap();
        }
        self.terms.push((key, term.clone()));
        term
    }

    fn leaf(&mut self, text: &str, ty: Option<String>, usual: Option<&str>) -> Term {
        if let Some(list) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
            let members = split(list, ',');
            let ty = ty.unwrap_or(self.resolve(&format!("Sx{}", members.len())));
            let mut definition = format!("OpConstantComposite {}", self.ty(&ty));
            for (i, member) in members.into_iter().enumerate() {
                let member_type = self.member(&ty, &i.to_string());
                write!(definition, " {}", self.term(&format!("{member}:{member_type}"), None).id)
                    .unwrap();
            }
            return Term { id: self.global(&format!("list{}", self.terms.len()), &definition), ty };
        }
        let is_number = text.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let ty = ty.unwrap_or_else(|| match (text, text.split_at(1).1) {
            _ if is_number => self.resolve(usual.unwrap_or("T")),
            ("c" | "d" | "true" | "false", _) => self.resolve("B"),
            ("p" | "q", _) => "Pair".into(),
            ("v" | "w", _) => self.resolve("Sa2"),
            ("k", _) => "bool".into(),
            ("s" | "t" | "r", _) => self.resolve("S"),
            (_, count) if count.parse::<u32>().is_ok() => self.resolve(&format!("Sx{count}")),
            _ => self.resolve("T"),
        });
        let (name, type_id) = (format!("{}_{ty}", text.trim_start_matches('&')), self.ty(&ty));
        let id = match text {
            "null" => self.global(&name, &format!("OpConstantNull {type_id}")),
            "undef" => self.global(&name, &format!("OpUndef {type_id}")),
            "spec" => self.specialised(1, &ty),
            _ if is_number || text == "true" || text == "false" => self.number(text, &ty),
            _ => {
                if !self.declared.contains(&name) {
                    writeln!(self.names, "OpName %{name} \"{name}\"").unwrap();
                    self.variable(&name, &ty);
                }
                if text.starts_with('&') {
                    return Term { id: format!("%{name}"), ty: ty + "p" };
                }
                self.local("Load", &ty, &format!("%{name}"))
            }
        };
        Term { id, ty }
    }

    fn instruction(&mut self, op: &str, args: &[&str], ty: Option<String>) -> Term {
        let op = match op {
            "Extract" => "CompositeExtract",
            "Insert" => "CompositeInsert",
            "Construct" => "CompositeConstruct",
            "Shuffle" => "VectorShuffle",
            _ => op,
        };
        let (ids, literals) = args.split_at(match op {
            "CompositeExtract" => 1,
            "CompositeInsert" | "VectorShuffle" => 2,
            _ => args.len(),
        });
        let is_chain = op.ends_with("AccessChain");
        let terms: Vec<Term> =
            ids.iter().map(|arg| self.term(arg, is_chain.then_some("u32"))).collect();
        let first = terms[0].ty.as_str();
        let walk = |ty: &str, path: &[&str]| {
            path.iter().fold(ty.into(), |ty: String, i| self.member(&ty, i))
        };
        let ty = ty.unwrap_or_else(|| match op {
            "CompositeExtract" => walk(first, literals),
            "CompositeInsert" | "Select" => terms[1].ty.clone(),
            "VectorShuffle" => format!("{}x{}", scalar_of(first), literals.len()),
            "VectorExtractDynamic" | "Dot" => scalar_of(first).into(),
            "Load" => first.trim_end_matches('p').into(),
            _ if is_chain => walk(first.trim_end_matches('p'), &args[1..]) + "p",
            _ if op.ends_with("Equal") || op.ends_with("Than") => booleans_like(first),
            _ => first.into(),
        });
        let operands = terms.iter().map(|term| term.id.as_str()).chain(literals.iter().copied());
        let operands = operands.collect::<Vec<_>>().join(" ");
        let id = match op.strip_prefix("glsl.") {
            Some(op) => self.local("ExtInst", &ty, &format!("%glsl {op} {operands}")),
            None => self.local(op, &ty, &operands),
        };
        Term { id, ty }
    }
}
