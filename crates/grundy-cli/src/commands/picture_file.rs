//! The file that a picture goes to: checked before the work, and replaced only by a whole picture.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::ending::Shortfall;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Svg,
    Png,
    Dot,
}

pub struct PictureFile<'a> {
    pub kind: Kind,
    path: &'a Path,
}

impl<'a> PictureFile<'a> {
    pub fn check(path: &'a Path, is_graph: bool) -> Result<Self, Shortfall> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let kind = match extension.to_str() {
            Some("svg") => Kind::Svg,
            Some("png") => Kind::Png,
            Some("dot" | "gv") if is_graph => Kind::Dot,
            _ => {
                return Err(Shortfall::BadInput(format!(
                    "cannot tell the format of {}: expected .svg or .png, or .dot with --graph",
                    path.display()
                )));
            }
        };
        let file = Self { kind, path };
        file.probe().map_err(|error| file.failure(error))?;
        Ok(file)
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn write(&self, content: &[u8]) -> Result<(), Shortfall> {
        let (draft, target) = self.draft_and_target();
        let mut file = File::create_new(&draft).map_err(|error| self.failure(error))?;
        let written = file.write_all(content);
        drop(file);
        written.and_then(|()| fs::rename(&draft, target)).map_err(|error| {
            let _ = fs::remove_file(&draft);
            self.failure(error)
        })
    }

    fn probe(&self) -> io::Result<()> {
        match fs::metadata(self.path) {
            Ok(found) if !found.is_file() => {
                return Err(io::Error::other("it is not a plain file"));
            }
            Ok(_) => drop(File::options().write(true).open(self.path)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        let (draft, _) = self.draft_and_target();
        File::create_new(&draft)?;
        fs::remove_file(draft)
    }

    /// Links are followed, so that renaming the draft replaces the picture and not the link.
    fn draft_and_target(&self) -> (PathBuf, PathBuf) {
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.to_owned());
        (target.with_file_name(format!(".grundy-{}.tmp", std::process::id())), target)
    }

    fn failure(&self, error: io::Error) -> Shortfall {
        Shortfall::BadInput(format!("cannot write {}: {error}", self.name()))
    }
}
