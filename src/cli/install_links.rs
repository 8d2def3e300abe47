//! `spvgen install-links`.

use super::driver::{Failure, terminal};
use super::peers::PEERS;
use spvgen::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is made if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make copies, which work without this program. They are the default on Windows
    #[arg(long)]
    copy: bool,
    /// Also replace files that are not this program, such as SPIRV-Tools' own
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        Ok(self.install().map_err(Error::from)?)
    }

    fn install(&self) -> io::Result<()> {
        let program = env::current_exe()?;
        let content = fs::read(&program)?;
        let paths = PEERS
            .map(|peer| self.folder.join(peer.name).with_extension(env::consts::EXE_EXTENSION));
        let is_foreign = |path: &&PathBuf| {
            let is_our_link =
                fs::read_link(path).is_ok_and(|own| own.file_stem() == program.file_stem());
            path.symlink_metadata().is_ok()
                && !is_our_link
                && !fs::read(path).is_ok_and(|own| own == content)
        };
        if let Some(path) = paths.iter().find(is_foreign).filter(|_| !self.force) {
            return Err(io::Error::other(format!(
                "{} is another program; --force replaces it",
                terminal::path(path)
            )));
        }
        let cannot = |path: &Path, error| {
            terminal::cannot(format_args!("make {}", terminal::path(path)), error)
        };
        fs::create_dir_all(&self.folder).map_err(|error| cannot(&self.folder, error))?;
        for path in paths.iter().filter(|path| {
            fs::canonicalize(path).ok().as_ref() != Some(&program) || path.is_symlink()
        }) {
            let made = tempfile::Builder::new()
                .prefix(".spvgen-")
                .make_in(&self.folder, |at| self.make(&program, at));
            made.and_then(|own| Ok(own.into_temp_path().persist(path)?))
                .map_err(|error| cannot(path, error))?;
        }
        Ok(())
    }

    fn make(&self, program: &Path, at: &Path) -> io::Result<()> {
        #[cfg(unix)]
        if !self.copy {
            return std::os::unix::fs::symlink(program, at);
        }
        _ = self.copy;
        fs::copy(program, at).map(drop)
    }
}
