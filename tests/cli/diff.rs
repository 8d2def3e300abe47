//! `spvgen diff`.

use crate::Sandbox;
use spvgen::diff::{Change, Differ};
use spvgen::opt::Recipe;
use spvgen::{Module, Op};
use testkit::corpus;

fn example() -> Module {
    Module::from_bytes(&std::fs::read(testkit::path("examples/shader.spv")).unwrap()).unwrap()
}

fn after(module: &Module, flags: &[&str]) -> Module {
    let mut copy = module.clone();
    Recipe::parse(flags).unwrap().run(&mut copy).unwrap();
    copy
}

fn changes(old: &Module, new: &Module) -> Vec<String> {
    let lines = Differ::new().compare(old, new).unwrap().lines.into_iter();
    let changed = lines.filter(|line| line.change != Change::Same);
    changed.map(|line| format!("{:?} {}", line.change, line.text.trim())).collect()
}

#[test]
fn ids_and_the_order_of_globals_are_no_difference() {
    let (sandbox, old) = (Sandbox::new(), example());
    let mut reversed = old.clone();
    reversed.assign_ids_with(|own| Some(1000 - own.id()?)).unwrap();
    assert_ne!(reversed.to_words().unwrap(), old.to_words().unwrap());
    sandbox.write("old.spv", old.to_bytes().unwrap());
    for new in [reversed, after(&old, &["--canonicalize-ids"])] {
        sandbox.write("new.spv", new.to_bytes().unwrap());
        assert_eq!(sandbox.run("diff old.spv new.spv --exit-code").ok(), "");
    }
    assert_eq!(sandbox.run("diff old.spv a.spv --exit-code").status, Some(1));
    assert!(
        sandbox.run("diff old.spv a.spv").ok().contains("\n+               OpCapability Linkage\n")
    );
}

#[test]
fn one_edit_is_one_pair_of_lines() {
    let old = example();
    let mut new = after(&old, &["--canonicalize-ids"]);
    let product = new.insts().find(|inst| inst.op() == Op::Dot).unwrap();
    let (product, [a, b]) = (product.inst(), product.args_of(Op::Dot).unwrap());
    new.set_operands(product, &[b.into(), a.into()]).unwrap();
    let found = changes(&old, &new);
    assert!(found.len() == 2 && found.iter().all(|own| own.contains("OpDot")), "{found:?}");

    let found = changes(&old, &after(&old, &["--remap-set=0=3"]));
    assert!(
        !found.is_empty() && found.iter().all(|own| own.contains("DescriptorSet")),
        "{found:?}"
    );
}

/// Every line of each module must be accounted for, once.
#[test]
#[ignore = "needs the corpus"]
fn the_corpus_differs_from_itself_only_where_it_is_changed() {
    testkit::for_each(corpus::shaders().filter(|entry| entry.valid).step_by(3), |entry| {
        let old = Module::from_words(&entry.words)?;
        let mut renumbered = old.clone();
        renumbered.assign_ids_with(|own| Some(1_000_000 - own.id()?))?;
        assert_eq!(changes(&old, &renumbered), [""; 0]);

        let new = after(&old, &["-O"]);
        let differ = Differ::new().disassembler(spvgen::text::Disassembler::new().header(false));
        let lines = differ.compare(&old, &new)?.lines;
        for (module, other) in [(&old, Change::Added), (&new, Change::Removed)] {
            let words = module.to_words()?;
            let starts = std::iter::successors(Some(5), |at| {
                Some(at + (words[*at] >> 16) as usize).filter(|at| *at < words.len())
            });
            assert_eq!(lines.iter().filter(|line| line.change != other).count(), starts.count());
        }
        Ok(())
    });
}

#[test]
fn equal_types_are_told_apart_by_their_parts() {
    let module = |pointers: &str| {
        let text = format!(
            r#"OpName %A "A" OpName %B "B" %f = OpTypeFloat 32 %A = OpTypeStruct %f %B = OpTypeStruct %f
            {pointers}"#
        );
        Module::from_text(&text).unwrap()
    };
    let [a, b] = ["%pA = OpTypePointer Private %A\n", "%pB = OpTypePointer Private %B\n"];
    assert_eq!(changes(&module(&[a, b].concat()), &module(&[b, a].concat())), [""; 0]);
}
