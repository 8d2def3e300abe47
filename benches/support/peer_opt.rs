//! SPIRV-Tools' optimiser, timed inside its own process by `peer_opt.c`.

use std::process::Command;
use std::time::Duration;

use testkit::native::{self, Request, Server};
use testkit::{to_bytes, to_words};

/// What the peer made of one module, and how long it took.
pub struct Optimised {
    pub words: Vec<u32>,
    pub time: Duration,
}

/// Runs `-O` or `-Os` over the modules. One that the peer refuses or crashes on gives `None`.
pub fn run<'a>(flag: &str, modules: impl IntoIterator<Item = &'a [u32]>) -> Vec<Option<Optimised>> {
    assert!(matches!(flag, "-O" | "-Os"), "{flag} is not a recipe");
    let program = native::build("benches/support/peer_opt.c", &["SPIRV-Tools-opt", "SPIRV-Tools"]);
    let mut server = Server::new(Command::new(program));
    let optimise = |words| {
        let reply = server.ask(Request::default().string(flag).blob(&to_bytes(words))).ok()?;
        let [nanoseconds, binary] = &reply[..] else { return None };
        let time = Duration::from_nanos(u64::from_le_bytes(nanoseconds[..].try_into().unwrap()));
        Some(Optimised { words: to_words(binary), time })
    };
    modules.into_iter().map(optimise).collect()
}
