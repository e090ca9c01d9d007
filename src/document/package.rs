//! Files in one zip archive, as PowerPoint and QTI have them.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::{Error, Result};

/// A path in the archive, and its contents.
pub(super) type File = (String, Vec<u8>);

/// Every file has the same date, so the same files give the same bytes.
pub(super) fn zip(files: Vec<File>) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = match name.ends_with(".png") || name.ends_with(".jpeg") {
            true => SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            false => SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .compression_level(Some(2)),
        };
        archive.start_file(name, options).map_err(Error::render)?;
        archive.write_all(&bytes).map_err(Error::render)?;
    }
    Ok(archive.finish().map_err(Error::render)?.into_inner())
}
