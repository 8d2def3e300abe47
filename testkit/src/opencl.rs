//! Runs kernels on pocl. Each thread has a driver process of its own (`c/opencl.c`), so a crash or
//! a hang is an `Err` and the next launch starts afresh.
//!
//! Modules must be `Physical64` and of SPIR-V 1.4 at most. Each work item is a group of its own.

use std::cell::RefCell;
use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use super::native::{self, Request, Server};
use super::{to_bytes, to_words, tools};

#[derive(Clone, Debug)]
pub enum Argument {
    /// A `CrossWorkgroup` pointer to these words.
    Buffer(Vec<u32>),
    Word(u32),
}

/// Everything around the kernel `main`. It can be run any number of times.
#[derive(Clone, Debug)]
pub struct Launch {
    pub arguments: Vec<Argument>,
    pub work_items: u32,
    /// After this long the kernel counts as hung. It includes pocl's generation of machine code.
    pub seconds: u32,
}

impl Launch {
    /// One work item.
    pub fn new(arguments: impl Into<Vec<Argument>>) -> Self {
        Launch { arguments: arguments.into(), work_items: 1, seconds: 20 }
    }

    /// The final words of each buffer.
    pub fn run(&self, words: &[u32]) -> Result<Vec<Vec<u32>>, String> {
        thread_local! {
            static DRIVER: RefCell<Server> = RefCell::new(driver());
        }
        let mut request = Request::default();
        request.blob(&to_bytes(words)).string("main");
        request.words([self.seconds, self.work_items, self.arguments.len() as u32]);
        for argument in &self.arguments {
            match argument {
                Argument::Buffer(data) => request.words([1]).blob(&to_bytes(data)),
                Argument::Word(value) => request.words([0]).blob(&value.to_le_bytes()),
            };
        }
        let reply = DRIVER.with_borrow_mut(|driver| driver.ask(&request));
        let buffers = reply.map_err(|end| format!("pocl failed: {end}"))?;
        Ok(buffers.iter().map(|bytes| to_words(bytes)).collect())
    }
}

fn driver() -> Server {
    static PROGRAM: LazyLock<PathBuf> =
        LazyLock::new(|| native::build("testkit/c/opencl.c", &["OpenCL"]));
    // pocl starts its own translator from SPIR-V, and the system's linker.
    let system = env::var_os("PATH").unwrap_or_default();
    let path = [tools::find("pocl/bin")].into_iter().chain(env::split_paths(&system));
    let mut command = Command::new(&*PROGRAM);
    command
        .env("PATH", env::join_paths(path).unwrap())
        .env("OCL_ICD_VENDORS", tools::find("pocl/etc/OpenCL/vendors"))
        .env("POCL_KERNEL_CACHE", "0")
        .env("POCL_CPU_MAX_CU_COUNT", "1");
    Server::new(command).with_scratch_folder("POCL_CACHE_DIR")
}
