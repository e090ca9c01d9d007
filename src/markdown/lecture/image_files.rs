//! The image files that a lecture names. Each is read and decoded once.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;
use rayon::prelude::*;

use crate::export::Image;
use crate::input;
use crate::words::quoted;

/// The error is a complete message.
type LoadResult = Result<Arc<Image>, String>;

pub struct ImageFiles<'a> {
    /// The directory of the lecture.
    directory: &'a Path,
    by_url: HashMap<String, LoadResult>,
}

impl<'a> ImageFiles<'a> {
    pub fn new(directory: &'a Path) -> Self {
        Self {
            directory,
            by_url: HashMap::new(),
        }
    }

    /// Decodes these images in parallel, for [`ImageFiles::load`] to return.
    pub fn preload(&mut self, urls: HashSet<String>) {
        let missing = urls
            .into_par_iter()
            .filter(|url| !self.by_url.contains_key(url));
        let loaded: Vec<_> = missing
            .map(|url| (url.clone(), load_image(self.directory, &url)))
            .collect();
        self.by_url.extend(loaded);
    }

    pub fn load(&mut self, url: &str) -> LoadResult {
        self.by_url
            .entry(url.to_owned())
            .or_insert_with(|| load_image(self.directory, url))
            .clone()
    }
}

fn load_image(directory: &Path, url: &str) -> LoadResult {
    let data_url = DataUrl::process(url);
    if data_url.is_err() && (url.contains("://") || url.starts_with("//")) {
        return Err(format!(
            "the image {} is not a local file; save it beside the deck",
            quoted(url)
        ));
    }
    let decode = || -> Result<Image, Box<dyn std::error::Error>> {
        if let Ok(data_url) = data_url {
            return Ok(Image::decode(data_url.decode_to_vec()?.0, None)?);
        }
        let name =
            percent_decode_str(url.split('?').next().unwrap_or_default()).decode_utf8_lossy();
        let path = directory.join(&*name).canonicalize()?;
        if !path.is_file() {
            return Err("it is not a file".into());
        }
        Ok(Image::decode(
            input::read_bytes(File::open(&path)?, "it")?,
            Some(path),
        )?)
    };
    decode()
        .map(Arc::new)
        .map_err(|cause| format!("cannot read the image {}: {cause}", quoted(url)))
}
