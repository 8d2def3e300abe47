//! The graph to and from text.

use super::same_text;
use spvgen::grammar::ExtInstSet;
use spvgen::text::{assemble, disassemble};
use spvgen::{Module, ReadOptions};
use testkit::corpus;

const FUNCTION: &str = "       %main = OpFunction %void None %4
      %entry = OpLabel
         %13 = OpLoad %v3uint %gl_WorkGroupID
        %sum = OpExtInst %float %1 Sqrt %float_0_25
               OpSwitch %long_n1 %14 -5000000000 %14
         %14 = OpLabel
               OpReturn
               OpFunctionEnd";

fn shader() -> Module {
    let globals = r#"%1 = OpExtInstImport "GLSL.std.450"
        OpName %main "main"  OpName %entry "entry"  OpName %sum "sum"
        OpDecorate %gl_WorkGroupID BuiltIn WorkgroupId
        %void = OpTypeVoid  %4 = OpTypeFunction %void
        %float = OpTypeFloat 32  %float_0_25 = OpConstant %float 0.25
        %uint = OpTypeInt 32 0  %v3uint = OpTypeVector %uint 3
        %pointer = OpTypePointer Input %v3uint  %gl_WorkGroupID = OpVariable %pointer Input
        %long = OpTypeInt 64 1  %long_n1 = OpConstant %long -1"#;
    let text = format!("{globals}\n{FUNCTION}");
    let words = spvgen::text::Assembler::new().preserve_numeric_ids(true).assemble(text);
    Module::from_words(&words.unwrap()).unwrap()
}

#[test]
fn functions_blocks_and_instructions_print_with_friendly_names() {
    let module = shader();
    let function = module.functions().next().unwrap();
    let lines: Vec<&str> = FUNCTION.lines().collect();
    assert_eq!(function.to_string(), FUNCTION);
    assert_eq!(function.entry_block().unwrap().to_string(), lines[1..5].join("\n"));
    for (inst, line) in function.insts().zip(lines) {
        assert_eq!(inst.to_string(), line.trim());
    }
    let pointer = module.global_variables().next().unwrap().ty().unwrap();
    assert_eq!(format!("{pointer}"), "%_ptr_Input_v3uint = OpTypePointer Input %v3uint");
    assert_eq!(module.to_string(), disassemble(&module.to_words().unwrap()).unwrap());
}

#[test]
fn a_half_built_module_prints() {
    let mut module = shader();
    let float = module.float_type(32).unwrap();
    let later = module.declare_value(float).unwrap();
    module.set_name(later, "later").unwrap();
    let sum = module.by_name("sum").unwrap().inst();
    module.set_operand(sum, 2, later).unwrap();
    let block = module.declare_block().unwrap();
    assert!(module.view(block).to_string().ends_with("OpLabel ; only declared"));
    let text = module.to_string();
    assert!(
        text.contains("Sqrt %later\n")
            && text.contains("%later = OpUndef %float ; only declared\n"),
        "{text}"
    );
}

#[test]
fn an_instruction_that_breaks_the_grammar_prints() {
    let mut module = shader();
    let sum = module.by_name("sum").unwrap().inst();
    module.remove_operand(sum, 2).unwrap();
    assert_eq!(module.view(sum).to_string(), "%sum = OpExtInst %float %1 Sqrt");
    assert!(module.to_string().contains("%1 Sqrt\n"));
}

#[test]
fn deep_and_cyclic_types_print_briefly() {
    let mut text = String::from("%0 = OpTypePointer Function %0\n");
    text.extend((0..20_000).map(|id| format!("%{} = OpTypeRuntimeArray %{id}\n", id + 1)));
    let module = Module::from_text(&text).unwrap();
    assert!(module.insts().all(|inst| inst.to_string().len() < 300));
}

#[test]
fn a_loaded_set_prints_and_renumbers() {
    let set = ExtInstSet::load("Acme", include_str!("acme.grammar.json")).unwrap();
    let text = r#"%set = OpExtInstImport "Acme"  OpName %x "x"  %t = OpTypeBool  %x = OpUndef %t
        %y = OpExtInst %t %set Twirl %x 2 Gently %x"#;
    let mut module = ReadOptions::new().grammar(set).read_text(text).unwrap();
    module.assign_ids().unwrap();
    assert!(module.to_words().unwrap().ends_with(&[3, 3, 2, 1, 3]));
    let line = "%4 = OpExtInst %bool %1 Twirl %x 2 Gently %x";
    assert_eq!(module.insts().last().unwrap().to_string(), line);
    assert!(module.to_string().contains(line));
    assert!(assemble(text).is_err());
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn each_instruction_prints_as_its_line_of_the_module_does() {
    let without_ids = |text: &str| {
        let tokens =
            text.split_whitespace().map(|token| if token.starts_with('%') { "%" } else { token });
        tokens.collect::<Vec<_>>().join(" ")
    };
    testkit::for_each(corpus::valid(), |entry| {
        let module = Module::from_words(&entry.words)?;
        let whole = module.to_string();
        same_text(&whole, &disassemble(&entry.words)?)?;
        let whole = without_ids(&whole);
        let mut rest = whole.as_str();
        for inst in module.insts() {
            let line = without_ids(&inst.to_string());
            rest = rest.split_once(&line).ok_or(line)?.1;
        }
        Ok(())
    });
}
