//! An output directory. Its manifest, `.stonetrace`, has a hash of each file that stonetrace wrote, so that a file that
//! the user created or edited is never replaced or removed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use tempfile::TempPath;
use twox_hash::XxHash3_64;

use super::checksum::{compute_hash, normalise_line_endings};
use super::file::{TEMPORARY_PREFIX, create_temporary_file};
use crate::document::Output;
use crate::{Error, Result};

const MANIFEST_NAME: &str = ".stonetrace";

/// A directory to write a set of files into.
pub struct Folder<'a> {
    /// The path of the directory, which is created if it is missing.
    pub path: &'a Path,
    /// What the files are for, in one word. A run that changes one of the job's files also removes
    /// the numbered files that its earlier, longer series leaves over.
    pub job: &'a str,
    /// Whether to replace files that stonetrace did not write.
    pub force: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ManifestEntry {
    name: String,
    hash: String,
    job: String,
}

impl ManifestEntry {
    fn get_series_name(&self) -> String {
        self.name
            .replace(|character: char| character.is_ascii_digit(), "")
    }
}

/// What happens to the files that the same job wrote earlier.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Retention<'a> {
    /// None is removed.
    KeepAll,
    /// If the run changes a file, those whose names differ from a new file's only in their digits are removed.
    /// Otherwise the run adds to the same series.
    ReplaceSeries,
    /// The same, but a file whose name starts with this prefix is changed or removed only by force.
    ReplaceSeriesProtecting(&'a str),
    /// All others are removed.
    KeepOnly(&'a BTreeSet<String>),
}

impl Folder<'_> {
    /// Writes every file, or none. `progress` is called once for each.
    pub fn write(&self, outputs: Vec<Output>, progress: impl Fn() + Sync) -> Result<()> {
        self.write_with(Retention::ReplaceSeries, || Ok(outputs), progress)
    }

    /// `create_outputs` runs while the directory is locked, so it may read the files that it updates.
    #[doc(hidden)]
    pub fn write_with<'o>(
        &self,
        retention: Retention,
        create_outputs: impl FnOnce() -> Result<Vec<Output<'o>>>,
        progress: impl Fn() + Sync,
    ) -> Result<()> {
        let manifest_path = self.path.join(MANIFEST_NAME);
        let is_new = !self.path.exists();
        fs::create_dir_all(self.path).map_err(Error::at(self.path))?;
        let mut open = File::options();
        let mut manifest = open
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&manifest_path)
            .map_err(Error::at(self.path))?;
        // The lock serialises concurrent runs. A failure is ignored, because some file systems, such as NFS, have no
        // locks.
        let _ = manifest.lock();
        let result = create_outputs()
            .and_then(|outputs| self.write_locked(&mut manifest, retention, outputs, progress));
        if manifest
            .metadata()
            .is_ok_and(|manifest| manifest.len() == 0)
        {
            // A failed cleanup is ignored, so that the caller gets the result of the write.
            let _ = fs::remove_file(&manifest_path).and_then(|()| {
                if is_new || matches!(retention, Retention::KeepOnly(_)) {
                    fs::remove_dir(self.path)
                } else {
                    Ok(())
                }
            });
        }
        result
    }

    fn write_locked(
        &self,
        manifest: &mut File,
        retention: Retention,
        outputs: Vec<Output>,
        progress: impl Fn() + Sync,
    ) -> Result<()> {
        let to_error = Error::at(self.path);
        let entries = read_manifest(manifest).map_err(&to_error)?;
        let versions: Vec<_> = outputs
            .iter()
            .map(|output| self.get_version(&output.name))
            .collect();
        self.check_against(&entries, outputs.iter().map(|output| &output.name))?;
        if let Some(output) = outputs
            .iter()
            .find(|output| self.get_path(&output.name).is_dir())
        {
            return Err(Error::at(self.get_path(&output.name))(
                io::ErrorKind::IsADirectory.into(),
            ));
        }
        self.remove_temporary_files().map_err(&to_error)?;
        let stage = |output| self.stage_output(output).inspect(|_| progress());
        let staged: Vec<_> = outputs
            .into_par_iter()
            .with_max_len(1)
            .map(stage)
            .collect::<Result<_>>()?;
        // The user may have modified a file while the outputs were being generated.
        let modified_meanwhile = staged
            .iter()
            .zip(versions)
            .filter(|((entry, _), version)| self.get_version(&entry.name) != *version);
        self.check_against(
            &entries,
            modified_meanwhile.map(|((entry, _), _)| &entry.name),
        )?;
        let new: BTreeSet<_> = staged.iter().map(|(entry, _)| entry.clone()).collect();
        let is_rewritten = |old: &ManifestEntry| find_entries(&new, &old.name).next().is_some();
        let is_changed = |old: &ManifestEntry| {
            find_entries(&new, &old.name).any(|entry| !entries.contains(entry))
                && self.get_version(&old.name).is_some()
        };
        let changes_a_file = entries.iter().any(is_changed);
        let series: BTreeSet<_> = new.iter().map(ManifestEntry::get_series_name).collect();
        let is_obsolete = |old: &ManifestEntry| {
            old.job == self.job
                && !is_rewritten(old)
                && match retention {
                    Retention::KeepAll => false,
                    Retention::KeepOnly(kept) => !kept.contains(&old.name),
                    _ => changes_a_file && series.contains(&old.get_series_name()),
                }
        };
        if let Retention::ReplaceSeriesProtecting(prefix) = retention
            && !self.force
            && let Some(old) = entries.iter().find(|old| {
                old.name.starts_with(prefix)
                    && (is_changed(old)
                        || is_obsolete(old) && self.is_unmodified(&old.name, &entries))
            })
        {
            return Err(Error::Usage(format!(
                "{} is from an earlier run, and this run would {} it; nothing was changed. Write elsewhere, or pass `force`",
                self.get_path(&old.name).display(),
                if is_changed(old) { "change" } else { "remove" }
            )));
        }
        // The manifest lists the old and the new hashes before any file changes, so it stays valid if the process is
        // killed.
        let added: BTreeSet<_> = new.difference(&entries).cloned().collect();
        manifest
            .write_all(format_manifest(&added).as_bytes())
            .map_err(&to_error)?;
        for (entry, file) in staged {
            let path = self.get_path(&entry.name);
            file.persist(&path)
                .map_err(|error| Error::at(&path)(error.error))?;
        }
        for old in entries.iter().filter(|old| is_obsolete(old)) {
            if self.is_unmodified(&old.name, &entries) {
                fs::remove_file(self.get_path(&old.name)).map_err(&to_error)?;
            }
        }
        let kept = entries
            .iter()
            .filter(|old| !is_obsolete(old) && !is_rewritten(old));
        let entries = kept.chain(&new).cloned().collect();
        let text = format_manifest(&entries);
        manifest
            .rewind()
            .and_then(|()| manifest.write_all(text.as_bytes()))
            .and_then(|()| manifest.set_len(text.len() as u64))
            .map_err(&to_error)
    }

    /// Returns an error if any of `names` is a file that the user created or edited.
    pub(crate) fn check_replaceable<'n>(
        &self,
        names: impl Iterator<Item = &'n String>,
    ) -> Result<()> {
        self.check_against(&self.read_entries(), names)
    }

    fn check_against<'n>(
        &self,
        entries: &BTreeSet<ManifestEntry>,
        mut names: impl Iterator<Item = &'n String>,
    ) -> Result<()> {
        let is_protected = |name: &&String| {
            !self.force && self.get_version(name).is_some() && !self.is_unmodified(name, entries)
        };
        names
            .find(is_protected)
            .map_or(Ok(()), |name| Err(Error::Occupied(self.get_path(name))))
    }

    /// Returns the names that satisfy `is_included`, of the unmodified files that this job wrote.
    pub(crate) fn list_unmodified_files(
        &self,
        is_included: impl Fn(&str) -> bool,
    ) -> BTreeSet<String> {
        let entries = self.read_entries();
        let is_unmodified_output = |entry: &&ManifestEntry| {
            entry.job == self.job
                && is_included(&entry.name)
                && self.is_unmodified(&entry.name, &entries)
        };
        entries
            .iter()
            .filter(is_unmodified_output)
            .map(|entry| entry.name.clone())
            .collect()
    }

    fn read_entries(&self) -> BTreeSet<ManifestEntry> {
        File::open(self.path.join(MANIFEST_NAME))
            .and_then(|mut manifest| read_manifest(&mut manifest))
            .unwrap_or_default()
    }

    /// Returns the size and the modification time of the file, or `None` if it does not exist.
    fn get_version(&self, name: &str) -> Option<(u64, Option<SystemTime>)> {
        self.get_path(name)
            .symlink_metadata()
            .ok()
            .map(|file| (file.len(), file.modified().ok()))
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    fn is_unmodified(&self, name: &str, entries: &BTreeSet<ManifestEntry>) -> bool {
        let path = self.get_path(name);
        let is_listed = |hash: String| find_entries(entries, name).any(|entry| entry.hash == hash);
        let hash_file = |file| {
            let mut writer = HashingWriter(io::sink(), XxHash3_64::new());
            io::copy(
                &mut io::BufReader::with_capacity(1 << 16, file),
                &mut writer,
            )
            .map(|_| writer.format_digest())
        };
        find_entries(entries, name).next().is_some()
            && path.symlink_metadata().is_ok_and(|file| file.is_file())
            && (File::open(&path).and_then(hash_file).is_ok_and(is_listed)
                || fs::read(&path)
                    .is_ok_and(|bytes| is_listed(compute_hash(&normalise_line_endings(&bytes)))))
    }

    /// Removes the temporary files of a run that was killed.
    fn remove_temporary_files(&self) -> io::Result<()> {
        for file in fs::read_dir(self.path)? {
            let file = file?;
            if file
                .file_name()
                .to_string_lossy()
                .starts_with(&format!("{TEMPORARY_PREFIX}batch"))
            {
                fs::remove_file(file.path())?;
            }
        }
        Ok(())
    }

    fn stage_output(&self, output: Output) -> Result<(ManifestEntry, TempPath)> {
        let name = output.name.clone();
        let path = self.get_path(&output.name);
        let (file, temporary_path) = create_temporary_file(self.path, "batch")
            .map_err(Error::at(&path))?
            .into_parts();
        let mut writer = HashingWriter(file, XxHash3_64::new());
        output.write(&mut writer).map_err(|error| match error {
            Error::Io { source, .. } => Error::at(&path)(source),
            other => other,
        })?;
        Ok((
            ManifestEntry {
                name,
                hash: writer.format_digest(),
                job: self.job.to_owned(),
            },
            temporary_path,
        ))
    }
}

fn find_entries<'a>(
    entries: &'a BTreeSet<ManifestEntry>,
    name: &'a str,
) -> impl Iterator<Item = &'a ManifestEntry> {
    let first = ManifestEntry {
        name: name.to_owned(),
        hash: String::new(),
        job: String::new(),
    };
    entries
        .range(first..)
        .take_while(move |entry| entry.name == name)
}

fn read_manifest(manifest: &mut File) -> io::Result<BTreeSet<ManifestEntry>> {
    let mut bytes = Vec::new();
    manifest.read_to_end(&mut bytes)?;
    let entry = |line: &str| match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
        // The manifest is untrusted input, so a name with a directory component is ignored.
        [hash, job, name] if Path::new(name).file_name().is_some_and(|last| last == name) => {
            Some(ManifestEntry {
                name: name.to_owned(),
                hash: hash.to_owned(),
                job: job.to_owned(),
            })
        }
        _ => None,
    };
    Ok(String::from_utf8_lossy(&bytes)
        .lines()
        .filter_map(entry)
        .collect())
}

fn format_manifest(entries: &BTreeSet<ManifestEntry>) -> String {
    entries
        .iter()
        .map(|ManifestEntry { name, hash, job }| format!("{hash} {job} {name}\n"))
        .collect()
}

struct HashingWriter<W>(W, XxHash3_64);

impl<W> HashingWriter<W> {
    fn format_digest(&self) -> String {
        format!("{:016x}", self.1.finish())
    }
}

impl<W: Write> Write for HashingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .write(bytes)
            .inspect(|&written| self.1.write(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_ignores_malformed_lines_and_paths_outside_its_directory() {
        let mut manifest = tempfile::tempfile().unwrap();
        manifest
            .write_all(b"1 job a b.svg\n2 job ../c.svg\n3 job /d.svg\n4 job ..\n5 job\n")
            .unwrap();
        manifest.rewind().unwrap();
        assert_eq!(
            format_manifest(&read_manifest(&mut manifest).unwrap()),
            "1 job a b.svg\n"
        );
    }
}
