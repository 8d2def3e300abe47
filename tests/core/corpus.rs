use spvgen::Module;
use testkit::{self, corpus, for_each};

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn modules_come_back_word_for_word_or_are_invalid_and_refused() {
    for_each(corpus::all().chain(corpus::cases()), |entry| {
        let mut module = match Module::from_bytes(&entry.bytes()) {
            Err(error) if !entry.valid => {
                assert!(error.to_string().starts_with("word "), "{error}");
                return Ok(());
            }
            read => read?,
        };
        module.assert_consistent();
        assert!(module.to_words()? == entry.words, "changed");
        assert!(module.first_opaque().is_none() || !entry.valid, "{:?}", module.first_opaque());
        let swapped: Vec<u8> = entry.words.iter().flat_map(|word| word.to_be_bytes()).collect();
        assert!(Module::from_bytes(&swapped)?.to_bytes()? == entry.bytes(), "big-endian");
        module.compact();
        assert!(module.to_words()? == entry.words, "changed by compact");
        module.reload(&entry.words)?;
        assert!(module.to_words()? == entry.words, "changed by reload");
        Ok(())
    });
}

/// Sorting the globals and checking the markers must leave alone what is already right.
#[test]
#[ignore = "needs the corpus and the reference tools"]
fn an_edit_that_is_undone_changes_no_instruction() {
    for_each(corpus::valid().chain(corpus::cases()), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        let first = module.types().next().ok_or("no type")?.inst();
        let extra =
            module.insert(spvgen::Place::Before(first), spvgen::Op::TypeSampler, None, &[])?;
        module.erase(extra)?;
        assert!(module.to_words()?[5..] == entry.words[5..]);
        Ok(())
    });
}

#[test]
#[ignore = "needs the corpus and the reference tools"]
fn renumbered_modules_are_valid_and_the_same_but_for_ids() {
    for_each(corpus::valid().chain(corpus::cases()), |entry| {
        let mut module = Module::from_words(&entry.words)?;
        module.assign_ids()?;
        let words = module.to_words()?;
        entry.validate(&words)?;
        let ids: Vec<u32> = module.insts().filter_map(|view| view.id()).collect();
        assert!(ids.is_sorted() && (1..module.bound()).all(|id| module.by_id(id).is_some()));
        let compact = |words| testkit::opt(words, &["--compact-ids", "--skip-validation"]);
        assert!(compact(&words)? == compact(&entry.words)?, "differs after --compact-ids");
        Ok(())
    });
}
