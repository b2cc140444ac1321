//! BBMOD's files, which `sinew-bbmod` makes.

use std::path::Path;

use sinew::pose::{ModelPose, Pose};
use sinew::{Asset, Time};
use sinew_bbmod::{Motion, Settings};

use super::encoded::{Claim, Encoded};
use super::hidden::without_hidden;
use crate::error::Fault;
use crate::files::extension;
use crate::motion::Draft;
use crate::warning::{Cause, Warning, attribute};

/// `drafts` are baked from their own keys, which is faster and nearer than through a clip. The log
/// lists the `warnings` so far, and the format's.
pub(crate) fn encode(
    asset: &Asset,
    drafts: &[Draft],
    path: &Path,
    settings: &Settings,
    mut warnings: Vec<Warning>,
) -> Result<Encoded, Fault> {
    let shown = without_hidden(asset, std::iter::empty(), &mut warnings)?;
    let motions: Vec<_> = drafts.iter().map(|draft| draft as &dyn Motion).collect();
    let export = sinew_bbmod::export_with(&shown, &motions, path, settings)?;
    warnings.extend(export.warnings.into_iter().map(|loss| Cause::Bbmod(loss).into()));
    warnings.extend(super::rig::lost(asset));
    attribute(&mut warnings, path);
    let files = export.files.into_iter().map(|mut file| {
        let kind = extension(&file.path);
        if kind == "txt" && !warnings.is_empty() {
            file.bytes.extend(log(&warnings).bytes());
        }
        let claim = match &*kind {
            "bbmod" => Claim::Named,
            "bbanim" | "txt" => Claim::PartOfModel,
            _ => Claim::Editable,
        };
        (file.path, file.bytes, claim)
    });
    Ok(Encoded { files: files.collect(), warnings, inputs: Vec::new() })
}

/// A log may be shipped, so it names no folder.
fn log(warnings: &[Warning]) -> String {
    let line = |warning: &Warning| {
        let file = warning.file.file_name().unwrap_or_default().into();
        Warning { file, ..warning.clone() }.to_string().replace(char::is_control, " ") + "\n"
    };
    format!("Warnings:\n=========\n{}", String::from_iter(warnings.iter().map(line)))
}

impl Motion for Draft {
    fn name(&self) -> &str {
        &self.name
    }

    fn end(&self) -> Time {
        Time::from_seconds(self.duration.clamp(0.0, 1e9)).unwrap_or_default()
    }

    fn markers(&self) -> Vec<(&str, Time)> {
        let markers = self.marks.markers.iter();
        markers.filter_map(|(name, at)| Some((&**name, Time::from_seconds(*at).ok()?))).collect()
    }

    fn ranges(&self) -> Vec<(&str, [Time; 2])> {
        let ranges = self.marks.ranges.iter().filter_map(|(name, start, end)| {
            Some((&**name, [Time::from_seconds(*start).ok()?, Time::from_seconds(*end).ok()?]))
        });
        ranges.collect()
    }

    fn sample(&self, time: Time, scratch: &mut Pose, model: &mut ModelPose) -> sinew::Result<()> {
        self.pose(time, scratch);
        scratch.to_model(model)
    }
}
