//! Temporary directories, which also go when the user interrupts the run.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use tempfile::TempDir;

/// What shells give a program that an interrupt has ended.
const INTERRUPTED: i32 = 130;

/// The directories that exist now. They are made and filled under this lock, so an interrupt finds each complete.
static LIVE: Mutex<Vec<TempDir>> = Mutex::new(Vec::new());

/// Only the user can read it, since a copy of a kustomization holds its literals.
pub(super) struct Scratch {
    /// The kustomization to build.
    pub(super) target: PathBuf,
    pub(super) root: PathBuf,
    name: PathBuf,
}

impl Scratch {
    /// `fill` gets the empty directory, and returns the one to build.
    pub(super) fn new(fill: impl FnOnce(&Path) -> io::Result<PathBuf>) -> io::Result<Self> {
        static HANDLER: Once = Once::new();
        // It fails only if a program that embeds us has a handler of its own.
        HANDLER.call_once(|| drop(ctrlc::set_handler(remove_all_and_exit)));
        let mut live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let directory = tempfile::Builder::new().prefix("secretlink-").permissions(private).tempdir()?;
        let root = directory.path().canonicalize()?;
        let scratch = Self { target: fill(&root)?, root, name: directory.path().to_owned() };
        live.push(directory);
        Ok(scratch)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        LIVE.lock().unwrap_or_else(PoisonError::into_inner).retain(|directory| directory.path() != self.name);
    }
}

fn remove_all_and_exit() {
    let mut live = LIVE.lock().unwrap_or_else(PoisonError::into_inner);
    live.clear();
    std::process::exit(INTERRUPTED);
}
