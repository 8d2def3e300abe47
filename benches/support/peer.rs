//! SPIRV-Tools' optimiser and validator, timed inside their own processes by `peer_*.c`.

use std::process::Command;
use std::time::Duration;

use testkit::native::{self, Request, Server};
use testkit::{to_bytes, to_words};

pub struct Peer {
    server: Server,
    flag: &'static str,
}

impl Peer {
    /// With `-O` or `-Os`.
    pub fn optimiser(flag: &'static str) -> Self {
        Peer::start("benches/support/peer_opt.c", &["SPIRV-Tools-opt", "SPIRV-Tools"], flag)
    }

    pub fn validator() -> Self {
        Peer::start("benches/support/peer_val.c", &["SPIRV-Tools"], "")
    }

    fn start(source: &str, libraries: &[&str], flag: &'static str) -> Self {
        Peer { server: Server::new(Command::new(native::build(source, libraries))), flag }
    }

    /// The time and the result for each module, unless the peer refuses one or crashes.
    fn ask(&mut self, modules: &[&[u32]]) -> Option<Vec<(Duration, Vec<u32>)>> {
        let mut request = Request::default();
        request.string(self.flag).words([modules.len() as u32]);
        modules.iter().for_each(|words| _ = request.blob(&to_bytes(words)));
        let reply = self.server.ask(&request).ok().filter(|own| own.len() == 2 * modules.len())?;
        let answer = |[nanoseconds, result]: &[Vec<u8>; 2]| {
            let nanoseconds = u64::from_le_bytes(nanoseconds[..].try_into().unwrap());
            (Duration::from_nanos(nanoseconds), to_words(result))
        };
        Some(reply.as_chunks().0.iter().map(answer).collect())
    }

    /// What it makes of a module that it accepts.
    pub fn result(&mut self, words: &[u32]) -> Option<Vec<u32>> {
        Some(self.ask(&[words])?.remove(0).1)
    }

    /// Its time for each of the modules that it accepts, which it takes without a pause.
    pub fn times(&mut self, modules: &[&[u32]]) -> Vec<Duration> {
        self.ask(modules).expect("the peer took each before").iter().map(|own| own.0).collect()
    }
}
