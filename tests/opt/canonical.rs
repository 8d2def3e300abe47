//! Permutations of one shader compress well together after `--canonicalize-ids`.

use crate::with_flags;
use std::process::Command;
use testkit::{for_each, to_bytes, tools};

const FLAGS: [&str; 3] = ["-Os", "--strip-debug", "--canonicalize-ids"];

#[test]
#[ignore = "needs the reference tools"]
fn archives_are_smaller_than_those_of_spirv_opt() {
    for_each(["surface.frag", "post.comp", "mesh.vert"], |name| {
        let source = std::fs::read_to_string(testkit::path("tests/opt/permutations").join(name))?;
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for features in 0..128 {
            let defines =
                (0..7).filter(|bit| features >> bit & 1 == 1).map(|bit| format!("-DF{bit}"));
            let defines: Vec<String> =
                defines.chain(["--target-env".into(), "vulkan1.1".into()]).collect();
            let words = testkit::glslang(
                &source,
                &name[name.len() - 4..],
                &Vec::from_iter(defines.iter().map(String::as_str)),
            )?;
            let canonical = with_flags(&words, &FLAGS)?;
            testkit::validate(&canonical, "vulkan1.1")?;
            ours.extend(to_bytes(&canonical));
            theirs.extend(tools::cached((FLAGS, &words), || {
                Ok(to_bytes(&testkit::opt(&words, &FLAGS)?))
            })?);
        }
        for program in ["xz", "zstd"] {
            let size = |archive: &[u8]| {
                tools::run(
                    &mut Command::new(tools::find(&format!("compressors/bin/{program}"))),
                    archive,
                )
                .map(|own| own.len())
            };
            let (ours, theirs) = (size(&ours)?, size(&theirs)?);
            println!("{name} under {program}: {ours} bytes against {theirs}");
            assert!(ours * 10 <= theirs * 9, "{program}: {ours} bytes against {theirs}");
        }
        Ok(())
    });
}

#[test]
fn neither_the_old_ids_nor_the_place_of_the_flag_matter() {
    let mut module =
        spvgen::Module::from_bytes(&std::fs::read(testkit::path("examples/shader.spv")).unwrap())
            .unwrap();
    let expected = with_flags(&module.to_words().unwrap(), &FLAGS).unwrap();
    module.assign_ids_with(|own| Some(500 - own.id()?)).unwrap();
    assert_eq!(
        with_flags(&module.to_words().unwrap(), &["-Os", "--canonicalize-ids", "--strip-debug"])
            .unwrap(),
        expected
    );
    assert!(
        expected[3] > 4096
            && with_flags(&expected, &["--canonicalize-ids", "--compact-ids"]).unwrap()[3] < 100
    );
}
