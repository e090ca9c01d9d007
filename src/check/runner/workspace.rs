//! The temporary directory of one check: a private copy of the program's directory, the harness, and the files that
//! stand for the standard streams.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::siblings::copy_siblings;
use super::source::Source;
use crate::{Error, Result};

pub const MAX_OUTPUT_MIB: u64 = 64;

pub struct Workspace {
    /// The working directory of every process.
    pub program_directory: PathBuf,
    /// The program's copy, under its own file name.
    pub program_path: PathBuf,
    pub harness_directory: PathBuf,
    pub stdin_path: PathBuf,
    pub stdout: OutputFile,
    pub stderr: OutputFile,
    _root: TempDir,
}

impl Workspace {
    pub fn new(path: &Path, source: &Source) -> Result<Self> {
        let create = || {
            let root = tempfile::Builder::new().prefix("stonetrace-").tempdir()?;
            let root_path = root.path().canonicalize()?;
            let program_directory = root_path.join("program");
            let harness_directory = root_path.join("harness");
            fs::create_dir(&program_directory)?;
            fs::create_dir(&harness_directory)?;
            Ok(Self {
                program_path: program_directory.join(path.file_name().unwrap_or_default()),
                program_directory,
                harness_directory,
                stdin_path: root_path.join("stdin"),
                stdout: OutputFile(root_path.join("stdout")),
                stderr: OutputFile(root_path.join("stderr")),
                _root: root,
            })
        };
        let workspace = create().map_err(Error::at("the temporary directory"))?;
        copy_siblings(path, &source.text, &workspace.program_directory)?;
        workspace.clear_output()?;
        Ok(workspace)
    }

    /// Writes `text` to `relative_path` in the harness directory, and returns the full path.
    pub fn write_harness_file(&self, relative_path: &str, text: &str) -> Result<PathBuf> {
        let path = self.harness_directory.join(relative_path);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, text))
            .map_err(Error::at(&path))?;
        Ok(path)
    }

    pub fn clear_output(&self) -> Result<()> {
        self.stdout.clear().and_then(|()| self.stderr.clear())
    }

    /// Makes the paths in a message relative, so that a report is the same in every run.
    pub fn strip_paths(&self, message: &str) -> String {
        let prefix = |directory: &Path| format!("{}/", directory.display());
        message
            .replace(&prefix(&self.program_directory), "")
            .replace(&prefix(&self.harness_directory), "")
    }
}

/// A file that receives a standard stream. The kernel can limit the size of a file, but not the traffic of a pipe.
pub struct OutputFile(pub PathBuf);

impl OutputFile {
    pub fn open(&self) -> Result<File> {
        let mut options = File::options();
        let file = options.append(true).create(true).open(&self.0);
        file.map_err(Error::at(&self.0))
    }

    fn get_size(&self) -> Option<u64> {
        fs::metadata(&self.0).ok().map(|metadata| metadata.len())
    }

    fn clear(&self) -> Result<()> {
        match self.get_size() {
            Some(0) => Ok(()),
            _ => self.open()?.set_len(0).map_err(Error::at(&self.0)),
        }
    }

    pub fn is_full(&self) -> bool {
        self.get_size() >= Some(MAX_OUTPUT_MIB << 20)
    }

    pub fn read_head(&self, max_bytes: u64) -> String {
        self.read_range(0, max_bytes)
    }

    pub fn read_tail(&self, max_bytes: u64) -> String {
        let size = self.get_size().unwrap_or(0);
        self.read_range(size.saturating_sub(max_bytes), max_bytes)
    }

    /// A file that the program has removed reads as empty.
    fn read_range(&self, start: u64, max_bytes: u64) -> String {
        let mut bytes = Vec::new();
        let _ = File::open(&self.0).and_then(|mut file| {
            file.seek(SeekFrom::Start(start))?;
            file.take(max_bytes).read_to_end(&mut bytes)
        });
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
