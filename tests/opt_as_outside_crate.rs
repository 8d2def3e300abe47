//! The shipped passes, compiled outside the library: they need nothing that users lack.

#[allow(dead_code, unused_imports)]
#[path = "../src/opt/mod.rs"]
mod opt;

use spvgen::Module;

#[test]
fn the_outside_build_optimises_like_the_library() {
    let text = include_str!("cases/store_in_loop_header.spvasm");
    let [original, mut inside, mut outside] = [(); 3].map(|()| Module::from_text(text).unwrap());
    spvgen::opt::optimize(&mut inside, &spvgen::opt::Options::new()).unwrap();
    opt::optimize(&mut outside, &opt::Options::new()).unwrap();
    assert_eq!(outside.to_words().unwrap(), inside.to_words().unwrap());
    assert_ne!(outside.to_words().unwrap(), original.to_words().unwrap());
}
