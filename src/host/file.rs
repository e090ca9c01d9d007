//! Atomic replacement of one file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::checksum::EmbeddedChecksum;
use crate::{Error, Result};

/// The prefix of the name of every temporary file.
pub(super) const TEMPORARY_PREFIX: &str = ".stonetrace-unfinished-";

/// Creates a file in `directory` with the default permissions. It is removed on drop unless it is persisted.
pub(super) fn create_temporary_file(directory: &Path, kind: &str) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(&format!("{TEMPORARY_PREFIX}{kind}"))
        .make_in(directory, |path| File::create_new(path))
}

/// Writes `bytes` to `path` atomically, with an embedded checksum. Unless `force` is set, it replaces only a file that
/// is empty, matches its checksum or equals `bytes`.
pub fn write_file(path: &Path, bytes: &[u8], force: bool) -> Result<()> {
    let checksum = EmbeddedChecksum::from_path(path);
    let check_replaceable = || {
        let is_replaceable = |old: Vec<u8>| {
            old.is_empty()
                || old == bytes
                || checksum.is_some_and(|checksum| checksum.is_intact(&old))
        };
        let may_write = force
            || !path.exists()
            || path.is_file() && is_replaceable(fs::read(path).map_err(Error::at(path))?);
        if may_write {
            Ok(())
        } else {
            Err(Error::Occupied(path.to_owned()))
        }
    };
    check_replaceable()?;
    StagedFile::new(
        path,
        &checksum.map_or_else(|| bytes.to_vec(), |checksum| checksum.embed(bytes)),
    )?
    .commit()
}

/// A file's new contents in a temporary file in the same directory. Committing preserves the target's permissions and
/// any symbolic link to it.
pub(crate) struct StagedFile {
    target: PathBuf,
    contents: TempPath,
}

impl StagedFile {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let write = || {
            let target = if path.exists() {
                fs::canonicalize(path)?
            } else {
                std::path::absolute(path)?
            };
            let directory = target.parent().unwrap_or(&target);
            fs::create_dir_all(directory)?;
            let mut file = create_temporary_file(directory, "single")?;
            file.as_file_mut().write_all(bytes)?;
            if let Ok(old) = fs::metadata(&target) {
                file.as_file().set_permissions(old.permissions())?;
            }
            Ok(Self {
                target,
                contents: file.into_temp_path(),
            })
        };
        write().map_err(Error::at(path))
    }

    pub fn commit(self) -> Result<()> {
        self.contents
            .persist(&self.target)
            .map_err(|error| Error::at(&self.target)(error.error))
    }
}
