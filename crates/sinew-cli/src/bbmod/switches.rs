//! BBMOD's options, and what each one sets.

use sinew_convert::bbmod::Switches;

pub(super) struct Switch {
    pub short: &'static str,
    pub long: Option<&'static str>,
    pub default: &'static str,
    text: &'static str,
    pub effect: Effect,
}

pub(super) enum Effect {
    Switch(fn(&mut Switches, bool)),
    Number(fn(&mut Switches, u32)),
}

pub(super) fn help() -> String {
    let mut text = "\
Converts a model, or each one in a folder, to .bbmod and .bbanim files.

Usage: sinew bbmod INPUT [OUTPUT] [OPTION=VALUE]...

Options, with their defaults:
"
    .to_owned();
    for Switch { short, long, default, text: effect, .. } in &SWITCHES {
        let (short, long) = (format!("{short}={default}"), long.unwrap_or_default());
        text += &format!("  {short:12} {long:22} {effect}\n");
    }
    text += "
  --clips=FILE   Add another file's clips, numbered for this model; may be repeated
  --search=DIR   A further folder with the model's textures; may be repeated
  --strict       Fail if there is any warning, and write nothing
  -q, --quiet    Show no progress, warnings or summary
  -h, -v         Show this help, or the versions

";
    text + &crate::examples::section("sinew bbmod") + "\n"
}

pub(super) const SWITCHES: [Switch; 24] = [
    Switch {
        short: "-as",
        long: Some("--apply-scale"),
        default: "false",
        text: "Turn the file's units into metres",
        effect: Effect::Switch(|switches, on| switches.apply_scale = on),
    },
    Switch {
        short: "-db",
        long: Some("--disable-bone"),
        default: "false",
        text: "Leave out bones, weights and clips",
        effect: Effect::Switch(|switches, on| switches.disable_bone = on),
    },
    Switch {
        short: "-dc",
        long: Some("--disable-color"),
        default: "true",
        text: "Leave out vertex colours",
        effect: Effect::Switch(|switches, on| switches.disable_color = on),
    },
    Switch {
        short: "-dn",
        long: Some("--disable-normal"),
        default: "false",
        text: "Leave out normals and tangents; also sets -dt",
        effect: Effect::Switch(|switches, on| {
            switches.disable_normal = on;
            switches.disable_tangent = on;
        }),
    },
    Switch {
        short: "-dt",
        long: Some("--disable-tangent"),
        default: "false",
        text: "Leave out tangents",
        effect: Effect::Switch(|switches, on| switches.disable_tangent = on),
    },
    Switch {
        short: "-duv",
        long: Some("--disable-uv"),
        default: "false",
        text: "Leave out both sets of UVs",
        effect: Effect::Switch(|switches, on| switches.disable_uv = on),
    },
    Switch {
        short: "-duv2",
        long: Some("--disable-uv2"),
        default: "true",
        text: "Leave out the second set of UVs",
        effect: Effect::Switch(|switches, on| switches.disable_uv2 = on),
    },
    Switch {
        short: "-em",
        long: Some("--export-materials"),
        default: "false",
        text: "Write .bbmat files, with their textures",
        effect: Effect::Switch(|switches, on| switches.export_materials = on),
    },
    Switch {
        short: "-ep",
        long: Some("--enable-prefix"),
        default: "true",
        text: "Start the other files' names with the model's",
        effect: Effect::Switch(|switches, on| switches.enable_prefix = on),
    },
    Switch {
        short: "-fn",
        long: Some("--flip-normal"),
        default: "false",
        text: "Negate normals",
        effect: Effect::Switch(|switches, on| switches.flip_normal = on),
    },
    Switch {
        short: "-fuvx",
        long: Some("--flip-uv-x"),
        default: "false",
        text: "Make u 1 - u",
        effect: Effect::Switch(|switches, on| switches.flip_uv_horizontally = on),
    },
    Switch {
        short: "-fuvy",
        long: Some("--flip-uv-y"),
        default: "true",
        text: "Make v 1 - v",
        effect: Effect::Switch(|switches, on| switches.flip_uv_vertically = on),
    },
    Switch {
        short: "-gn",
        long: Some("--gen-normal"),
        default: "2",
        text: "Missing normals: 0 none, 1 flat, 2 smooth",
        effect: Effect::Number(|switches, number| switches.gen_normal = number),
    },
    Switch {
        short: "-iw",
        long: Some("--invert-winding"),
        default: "false",
        text: "Reverse each face",
        effect: Effect::Switch(|switches, on| switches.invert_winding = on),
    },
    Switch {
        short: "-lf",
        long: Some("--log-file"),
        default: "true",
        text: "Write the log of nodes and materials",
        effect: Effect::Switch(|switches, on| switches.log_file = on),
    },
    Switch {
        short: "-lh",
        long: Some("--left-handed"),
        default: "true",
        text: "Negate z, reverse each face and flip v",
        effect: Effect::Switch(|switches, on| switches.left_handed = on),
    },
    Switch {
        short: "-oa",
        long: Some("--optimize-animations"),
        default: "0",
        text: "Clips in 0 parent, 1 model, 2 also skinning space",
        effect: Effect::Number(|switches, number| switches.optimize_animations = number),
    },
    Switch {
        short: "-on",
        long: Some("--optimize-nodes"),
        default: "true",
        text: "Drop nodes that are neither bones nor animated",
        effect: Effect::Switch(|switches, on| switches.optimize_nodes = on),
    },
    Switch {
        short: "-ome",
        long: Some("--optimize-meshes"),
        default: "true",
        text: "Join meshes that share a node and a material",
        effect: Effect::Switch(|switches, on| switches.optimize_meshes = on),
    },
    Switch {
        short: "-oma",
        long: Some("--optimize-materials"),
        default: "true",
        text: "Merge equal materials and drop unused ones",
        effect: Effect::Switch(|switches, on| switches.optimize_materials = on),
    },
    Switch {
        short: "-pt",
        long: Some("--pre-transform"),
        default: "false",
        text: "Bake the nodes into the vertices; no bones or clips",
        effect: Effect::Switch(|switches, on| switches.pre_transform = on),
    },
    Switch {
        short: "-sr",
        long: Some("--sampling-rate"),
        default: "60",
        text: "Frames a second",
        effect: Effect::Number(|switches, number| switches.sampling_rate = number),
    },
    Switch {
        short: "-su",
        long: Some("--save-unused"),
        default: "false",
        text: "List unused textures in each .bbmat",
        effect: Effect::Switch(|switches, on| switches.save_unused = on),
    },
    Switch {
        short: "-zup",
        long: None,
        default: "false",
        text: "Turn the model so that Z is up",
        effect: Effect::Switch(|switches, on| switches.zup = on),
    },
];
