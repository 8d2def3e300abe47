//! Holds back an interrupt until no temporary file exists.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

static WRITING: RwLock<()> = RwLock::new(());

/// While one lives, an interrupt waits.
pub type Delay = RwLockReadGuard<'static, ()>;

pub fn delay() -> Delay {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Hands the signals that end a process to one thread. Call it before any other thread starts.
#[cfg(unix)]
pub fn watch() -> std::io::Result<()> {
    use nix::sys::signal::{SigSet, Signal, raise};

    let ending = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    // With SIGXFSZ blocked, a write past the file size limit fails as any other does.
    (ending | Signal::SIGXFSZ).thread_block()?;
    std::thread::Builder::new().spawn(move || {
        while let Ok(signal) = ending.wait() {
            let _no_writer = WRITING.write();
            // Raised again it does what it would have done, which under `nohup` is nothing.
            _ = ending.thread_unblock().and(raise(signal)).and(ending.thread_block());
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn watch() -> std::io::Result<()> {
    Ok(())
}
