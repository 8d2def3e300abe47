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

pub struct Peer(Server);

impl Peer {
    pub fn start() -> Self {
        let libraries = ["SPIRV-Tools-opt", "SPIRV-Tools"];
        Peer(Server::new(Command::new(native::build("benches/support/peer_opt.c", &libraries))))
    }

    /// Runs `-O` or `-Os`, and keeps the best time. A module that the peer refuses or crashes on
    /// gives `None`.
    pub fn run(&mut self, flag: &str, rounds: u32, words: &[u32]) -> Option<Optimised> {
        let mut request = Request::default();
        request.string(flag).words([rounds]).blob(&to_bytes(words));
        let [binary, nanoseconds] = &self.0.ask(&request).ok()?[..] else { return None };
        let time = Duration::from_nanos(u64::from_le_bytes(nanoseconds[..].try_into().unwrap()));
        Some(Optimised { words: to_words(binary), time })
    }
}
