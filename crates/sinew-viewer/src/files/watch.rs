//! Noticing that files have changed. It polls, which also works on network drives and when an editor
//! saves by renaming.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's time and length; `None` while it is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    /// Those that have changed, and may still be changing.
    unsettled: Vec<PathBuf>,
}

impl Watch {
    /// Watches these files only. Those already known keep their stamps, so that a change made during
    /// a conversion is not missed.
    pub fn follow<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        let entry = |path: &PathBuf| {
            let known = self.files.iter().find(|(own, _)| own == path);
            known.cloned().unwrap_or_else(|| (path.clone(), stamp(path)))
        };
        self.files = paths.into_iter().map(entry).collect();
    }

    /// The files that have changed, once, at the first poll that finds the writing over.
    pub fn poll(&mut self) -> Vec<PathBuf> {
        let before = self.unsettled.len();
        for (path, known) in &mut self.files {
            let now = stamp(path);
            if std::mem::replace(known, now) != now {
                self.unsettled.push(path.clone());
            }
        }
        if self.unsettled.len() == before {
            std::mem::take(&mut self.unsettled)
        } else {
            Vec::new()
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Scratch;

    #[test]
    fn a_change_is_reported_once_after_the_writing_stops() {
        let (scratch, mut watch) = (Scratch::new("watch"), Watch::default());
        let files = [scratch.write("hero.fbx", "a")];
        watch.follow(&files);
        assert!(watch.poll().is_empty());
        scratch.write("hero.fbx", "ab");
        assert!(watch.poll().is_empty());
        scratch.write("hero.fbx", "abc");
        watch.follow(&files);
        assert_eq!([(); 3].map(|()| watch.poll().contains(&files[0])), [false, true, false]);
    }
}
