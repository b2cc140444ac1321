//! Writing a recipe from the files.

use std::path::{Component, Path, PathBuf, absolute};

use sinew::clip::Level;

use crate::conversion::Conversion;
use crate::motion::Gait;
use crate::options::{MaxInfluences, Options, Travel, Up};

/// The text of a recipe, to be saved at `path`, that converts `model` as `options` did in `conversion`.
/// It lists each clip with what was measured of it, and each retargeting's map.
///
/// # Errors
/// A clip is too long to measure.
pub fn first_recipe(
    model: impl AsRef<Path>,
    options: &Options,
    conversion: &Conversion,
    path: impl AsRef<Path>,
) -> sinew::Result<String> {
    let file = |file: &Path| quoted(&relative(file, path.as_ref()));
    let mut lines = vec![format!("model = {}", file(model.as_ref()))];
    let searched = Vec::from_iter(options.search.iter().map(|folder| file(folder)));
    lines.extend((!searched.is_empty()).then(|| format!("search = [{}]", searched.join(", "))));
    lines.extend(settings(options));
    lines.push("# controller = \"controller.toml\"".into());
    let others = if options.only_clips.is_empty() { "keep" } else { "drop" };
    lines.push(format!("other-clips = \"{others}\" # \"keep\" or \"drop\" those not listed below"));
    for source in &options.clip_files {
        lines.extend([String::new(), "[[sources]]".into(), format!("file = {}", file(source))]);
        if let Some(map) = conversion.joint_maps().iter().find(|map| map.file == *source) {
            lines.push("retarget = true".into());
            lines.extend(options.reference.iter().map(|own| format!("reference = {}", file(own))));
            lines.extend(options.lets_feet_slide.then(|| "plant-feet = false".into()));
            lines.push("# The map that was found. Take the # off a line to change it.".into());
            lines.extend(
                map.pairs.iter().map(|pair| {
                    format!("# map.{} = {}", quoted(&pair.target), quoted(&pair.source))
                }),
            );
        }
    }
    lines.push("\n[meshes]\n# Each may be \"keep\", \"drop\", \"hide\" or \"show\".".into());
    let meshes = conversion.asset().meshes().chunk_by(|a, b| a.name() == b.name());
    lines.extend(meshes.map(|same| format!("# {} = \"drop\"", key(same[0].name()))));
    lines.push("\n[sockets]\n# Sword = { joint = \"Hand.R\", translation = [0, 0.1, 0], rotation = [90, 0, 0] }".into());
    lines.push("\n[masks]\n# Upper = { Spine = { feather = 1 } }\n\n[clips]".into());
    lines.extend(clips(options, conversion)?);
    Ok(lines.join("\n") + "\n")
}

fn settings(options: &Options) -> impl Iterator<Item = String> {
    let all = [
        options.scale.map(|scale| format!("scale = {scale}")),
        options.up.map(|up| format!("up = \"{}\"", if up == Up::Y { "y" } else { "z" })),
        (options.influences == Some(MaxInfluences::Four)).then(|| "influences = 4".into()),
        options.tolerance.map(|metres| format!("tolerance = {metres}")),
    ];
    all.into_iter().flatten()
}

fn clips(options: &Options, conversion: &Conversion) -> sinew::Result<Vec<String>> {
    let (asset, mut lines) = (conversion.asset(), Vec::new());
    let short = |name: &'_ str| name.rsplit('|').next().unwrap_or_default().to_owned();
    let shorts: Vec<_> = asset.clips().iter().map(|clip| short(clip.name())).collect();
    for (index, (clip, gait)) in asset.clips().iter().zip(Gait::of_all(asset)?).enumerate() {
        if asset.clips()[..index].iter().any(|other| other.name() == clip.name()) {
            continue;
        }
        let unique = shorts.iter().filter(|&own| *own == shorts[index]).count() == 1;
        let name = if unique && !shorts[index].is_empty() { &shorts[index] } else { clip.name() };
        let lower = name.to_lowercase();
        let cyclic =
            ["loop", "idle", "walk", "run", "jog", "sprint"].iter().any(|own| lower.contains(own));
        let keys = [
            (name != clip.name()).then(|| format!("from = {}", quoted(clip.name()))),
            options.trim.then(|| "trim = true".into()),
            (cyclic && gait.loop_seam < asset.skeleton().size() * 2e-3)
                .then(|| "loop = true".into()),
            options.travel.map(|own| {
                if own == Travel::IN_PLACE { "in-place = true" } else { "root-motion = true" }
                    .into()
            }),
            (clip.level() != Level::ParentSpace).then(|| format!("level = {}", clip.level() as u8)),
        ];
        let wanders =
            !clip.has_root_motion() && gait.travel.length() > asset.skeleton().size() * 0.1;
        let keys = Vec::from_iter(keys.into_iter().flatten()).join(", ");
        lines.push(format!(
            "{} = {} # {:.2} s, seam {:.3} m, travel {:.2} m, {:.2} m/s{}",
            key(name),
            if keys.is_empty() { "{}".into() } else { format!("{{ {keys} }}") },
            clip.duration(),
            gait.loop_seam,
            gait.travel.length(),
            gait.ground_speed,
            if wanders { "; add in-place = true or root-motion = true" } else { "" },
        ));
    }
    Ok(lines)
}

fn key(name: &str) -> String {
    let bare = !name.is_empty()
        && name.chars().all(|own| own.is_ascii_alphanumeric() || "_-".contains(own));
    if bare { name.into() } else { quoted(name) }
}

/// JSON's escapes are all TOML's too, which has one more character to escape.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// The way to `file` from the folder of `recipe`, with forward slashes. To another drive there is none,
/// so that path is absolute.
fn relative(file: &Path, recipe: &Path) -> String {
    let to = resolved(file);
    let from = resolved(&recipe.with_file_name("."));
    let shared = to.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let way = if shared == 0 {
        // Windows starts a resolved path with `\\?\`, which allows no forward slashes.
        absolute(file).unwrap_or(to)
    } else {
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        up.chain(to.components().skip(shared)).collect()
    };
    if way.as_os_str().is_empty() { ".".into() } else { way.to_string_lossy().replace('\\', "/") }
}

/// As the disk spells it, so that a recipe from Windows works where case matters. A link to a file keeps
/// its name, and so does what is not there yet.
fn resolved(path: &Path) -> PathBuf {
    let whole = absolute(path).unwrap_or(path.into());
    let is_linked_file = whole.is_symlink() && whole.is_file();
    match (whole.canonicalize(), whole.parent().zip(whole.file_name())) {
        (Ok(resolved), _) if !is_linked_file => resolved,
        (_, Some((folder, name))) => resolved(folder).join(name),
        (_, None) => whole,
    }
}
