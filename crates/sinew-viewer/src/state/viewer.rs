//! The scene, and how files come to replace it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Scene;
use crate::Failure;
use crate::files::{Document, Loading, Request, Watch};

pub struct Viewer {
    pub scene: Scene,
    pub loading: Option<Loading>,
    /// Why the last thing asked for was not done.
    pub error: Option<String>,
    /// The last request, which may have failed.
    wanted: Request,
    watch: Watch,
    watched_at: Instant,
}

impl Viewer {
    /// How often files are looked at.
    pub const WATCH_INTERVAL: Duration = Duration::from_millis(250);

    /// The mannequin shows until the request's files are read.
    pub fn new(request: Request) -> Self {
        let mut viewer = Self {
            scene: Scene::new(Document::mannequin()),
            loading: None,
            error: None,
            wanted: request.clone(),
            watch: Watch::default(),
            watched_at: Instant::now(),
        };
        if request.model.is_some() || !request.controller.is_empty() {
            viewer.load(request);
        }
        viewer
    }

    pub fn open(&mut self, files: Vec<PathBuf>) {
        self.load(self.shown().opening(files));
    }

    pub fn add(&mut self, file: PathBuf) {
        let mut request = self.shown();
        request.clip_files = self.scene.document.clip_files();
        self.load(request.adding(file));
    }

    /// Tries the last request again, also if it failed.
    pub fn reload(&mut self) {
        self.load(self.wanted.clone());
    }

    pub fn retargets(&self) -> bool {
        self.wanted.retarget
    }

    /// Tries the last clip files again, also if they were refused for not fitting the rig.
    pub fn set_retarget(&mut self, retarget: bool) {
        self.wanted.retarget = retarget;
        if !self.wanted.clip_files.is_empty() {
            self.reload();
        } else if !self.shown().clip_files.is_empty() {
            self.load(self.shown());
        }
    }

    /// Watches the files and takes a finished document, unless `upload` refuses it.
    pub fn poll(&mut self, upload: impl FnOnce(&mut Document) -> Result<(), Failure>) {
        self.watch();
        let Some(result) = self.loading.as_mut().and_then(Loading::poll) else { return };
        self.loading = None;
        let result = result.and_then(|mut document| {
            upload(&mut document)?;
            self.error = None;
            self.scene.replace(document);
            Ok(())
        });
        self.report(result);
        self.follow_files();
    }

    /// Shows the error, if there is one.
    pub fn report(&mut self, result: Result<(), impl std::fmt::Display>) {
        if let Err(error) = result {
            self.error = Some(error.to_string());
        }
    }

    fn shown(&self) -> Request {
        Request { retarget: self.retargets(), ..self.scene.document.request.clone() }
    }

    fn load(&mut self, request: Request) {
        self.wanted = request.clone();
        self.follow_files();
        self.loading = Some(Loading::start(request));
    }

    /// Those that are shown, and those that were asked for, which may yet be repaired.
    fn follow_files(&mut self) {
        self.watch.follow(self.scene.document.inputs.iter().chain(self.wanted.files()));
    }

    fn watch(&mut self) {
        if self.loading.is_none() && self.watched_at.elapsed() >= Self::WATCH_INTERVAL {
            self.watched_at = Instant::now();
            let changed = self.watch.poll();
            if self.wanted.files().any(|file| changed.contains(file)) {
                self.reload();
            } else if !changed.is_empty() {
                self.load(self.shown());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Scratch;
    use crate::state::playback::Choice;

    fn wait(viewer: &mut Viewer, until: impl Fn(&Viewer) -> bool) {
        let start = Instant::now();
        while !until(viewer) {
            assert!(start.elapsed().as_secs() < 60, "stuck, with the error {:?}", viewer.error);
            std::thread::sleep(Duration::from_millis(5));
            viewer.poll(|_| Ok(()));
        }
    }

    fn open(viewer: &mut Viewer, file: PathBuf) {
        viewer.open(vec![file]);
        wait(viewer, |viewer| viewer.loading.is_none());
    }

    #[test]
    fn a_bad_file_is_a_message_and_what_was_open_stays() {
        let (scratch, mut viewer) = (Scratch::new("bad"), Viewer::new(Request::default()));
        open(&mut viewer, scratch.write("broken.glb", "not a model"));
        assert!(viewer.error.as_ref().unwrap().contains("broken.glb"));
        assert_eq!(viewer.scene.document.request.model, None);

        open(&mut viewer, scratch.write("hero.glb", sinew_mannequin::GLB));
        assert_eq!((viewer.scene.document.request.name(), viewer.error), ("hero.glb".into(), None));
    }

    #[test]
    fn a_file_that_was_refused_opens_when_it_is_repaired() {
        let (scratch, mut viewer) = (Scratch::new("repair"), Viewer::new(Request::default()));
        open(&mut viewer, scratch.write("hero.glb", "half a model"));
        scratch.write("hero.glb", sinew_mannequin::GLB);
        wait(&mut viewer, |viewer| viewer.error.is_none());
        assert_eq!(viewer.scene.document.request.name(), "hero.glb");
    }

    #[test]
    fn a_clip_that_is_added_to_a_bbmod_model_joins_those_beside_it() {
        let (scratch, mut viewer) = (Scratch::new("beside"), Viewer::new(Request::default()));
        let source = scratch.write("source.glb", sinew_mannequin::GLB);
        let model = source.with_file_name("hero.bbmod");
        let converted = sinew_convert::convert(&source, &Default::default()).unwrap();
        sinew_convert::write(converted.asset(), &model).unwrap();
        open(&mut viewer, model);
        let before = viewer.scene.document.asset.clips().len();
        let copy = std::fs::read(&viewer.scene.document.clip_files()[0]).unwrap();
        viewer.add(scratch.write("other.bbanim", copy));
        wait(&mut viewer, |viewer| viewer.loading.is_none());
        assert!(before > 1);
        assert_eq!(viewer.scene.document.asset.clips().len(), before + 1);
    }

    #[test]
    fn a_reload_keeps_the_clip_and_its_time_even_after_a_broken_save() {
        let (scratch, mut viewer) = (Scratch::new("reload"), Viewer::new(Request::default()));
        scratch.write("hero.glb", sinew_mannequin::GLB);
        open(&mut viewer, scratch.write("hero.toml", "model = 'hero.glb'"));
        let clips = viewer.scene.document.asset.clips();
        let run = clips.iter().position(|clip| clip.name() == "Run").unwrap();
        viewer.scene.playback.choose(Choice::Clip(run)).unwrap();
        viewer.scene.playback.scrub(0.25).unwrap();

        scratch.write("hero.toml", "model = ");
        wait(&mut viewer, |viewer| viewer.error.is_some());
        scratch.write("hero.toml", "model = 'hero.glb'\nother-clips = 'drop'\n[clips]\nRun = {}");
        wait(&mut viewer, |viewer| viewer.error.is_none());

        let playback = &viewer.scene.playback;
        assert_eq!(viewer.scene.document.asset.clips().len(), 1);
        assert_eq!((playback.describe(), playback.player().time()), ("Run".into(), 0.25));
    }

    #[test]
    fn a_controller_attaches_to_the_open_model() {
        let (scratch, mut viewer) = (Scratch::new("attach"), Viewer::new(Request::default()));
        open(&mut viewer, scratch.write("hero.glb", sinew_mannequin::GLB));
        let [logic, arms] =
            sinew_mannequin::CONTROLLER.map(|(name, text)| scratch.write(name, text));
        open(&mut viewer, logic);
        assert_eq!(viewer.scene.document.request.name(), "hero.glb");
        assert_eq!(viewer.scene.playback.describe(), "STAND, FREE");
        assert!(viewer.scene.document.inputs.contains(&arms));
    }
}
