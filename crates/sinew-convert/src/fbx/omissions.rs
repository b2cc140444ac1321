//! Warnings about what a file holds and an asset cannot, and about what ufbx had to repair.

use std::collections::BTreeSet;

use ufbx::{ElementType, WarningType};

use super::curves::{self, PIVOTS, ROTATION, SCALE, TRANSLATION};

pub(super) fn list(file: &ufbx::Scene) -> Vec<String> {
    let nodes = |wanted: fn(&ufbx::Node) -> bool| -> BTreeSet<&str> {
        file.nodes.iter().filter(|node| wanted(node)).map(|node| &*node.element.name).collect()
    };
    let constrained = file.constraints.iter().filter(|constraint| constraint.active);
    let constrained = constrained.filter_map(|constraint| constraint.node.as_ref());
    let kinds = [
        (
            nodes(|node| attributes(node).any(is_surface)),
            "NURBS and procedural surfaces are dropped; convert them to polygons",
        ),
        (
            nodes(|node| {
                attributes(node)
                    .any(|kind| matches!(kind, ElementType::NurbsCurve | ElementType::LineCurve))
            }),
            "curve shapes are dropped and their nodes kept",
        ),
        (
            nodes(|node| node.mesh.as_ref().is_some_and(|mesh| !mesh.cache_deformers.is_empty())),
            "vertex caches are dropped; animate with joints or blend shapes",
        ),
        (
            nodes(|node| node.mesh.is_some() && !node.visible),
            "hidden meshes become visible; leave them out of the export if they are not wanted",
        ),
        (
            nodes(|node| attributes(node).any(|kind| kind == ElementType::LodGroup)),
            "all levels of detail become ordinary meshes; export one level at a time",
        ),
        (
            constrained.map(|node| &*node.element.name).collect(),
            "constraints are dropped; unless their motion is baked into keys, bake it",
        ),
        (
            nodes(|node| attributes(node).filter(|&kind| kind == ElementType::Mesh).count() > 1),
            "only the last of a node's meshes is kept; give each a node of its own",
        ),
        (
            boneless_clusters(file),
            "skin weights whose bone is not in the file are dropped; export the bones too",
        ),
        (garbled_names(file), "names that are not UTF-8 have their bad bytes replaced"),
        (
            other_animated_properties(file),
            "only transforms and blend shapes keep their animation, not these properties",
        ),
    ];
    let dropped = kinds.into_iter().filter(|(names, _)| !names.is_empty());
    let dropped = dropped.map(|(names, what)| format!("{what} ({})", first_few(&names)));
    file.metadata.warnings.iter().filter_map(|w| repair(file, w)).chain(dropped).collect()
}

/// What a node holds. `attrib_type` tells only of the first.
fn attributes(node: &ufbx::Node) -> impl Iterator<Item = ElementType> {
    node.all_attribs.iter().map(|attribute| attribute.type_)
}

/// ufbx takes these out of their skins, with no warning.
fn boneless_clusters(file: &ufbx::Scene) -> BTreeSet<&str> {
    let boneless = file.skin_clusters.iter().filter(|cluster| cluster.bone_node.is_none());
    let felt = boneless.filter(|cluster| cluster.weights.iter().any(|&weight| weight > 0.0));
    felt.map(|cluster| &*cluster.element.name).collect()
}

fn is_surface(kind: ElementType) -> bool {
    use ElementType::{NurbsSurface, NurbsTrimSurface, ProceduralGeometry};
    matches!(kind, NurbsSurface | NurbsTrimSurface | ProceduralGeometry)
}

fn garbled_names(file: &ufbx::Scene) -> BTreeSet<&str> {
    use ElementType::{AnimStack, BlendChannel, Material, Node};
    let elements = file.elements.iter();
    let kept = elements.filter(|e| matches!(e.type_, Node | Material | BlendChannel | AnimStack));
    kept.map(|e| &*e.name).filter(|name| name.contains(char::REPLACEMENT_CHARACTER)).collect()
}

fn other_animated_properties(file: &ufbx::Scene) -> BTreeSet<&str> {
    let kept = [TRANSLATION, ROTATION, SCALE, PIVOTS].concat();
    let properties = file.anim_layers.iter().flat_map(|layer| &layer.anim_props);
    properties
        .filter(|property| match property.element.type_ {
            ElementType::Node => !kept.contains(&&*property.prop_name),
            ElementType::Material | ElementType::Texture => true,
            _ => false,
        })
        .filter(|property| property.anim_value.curves.iter().flatten().any(|c| curves::moves(c)))
        .map(|property| &*property.prop_name)
        .collect()
}

fn repair(file: &ufbx::Scene, warning: &ufbx::Warning) -> Option<String> {
    let what = match warning.type_ {
        WarningType::UnsupportedVersion => {
            let version = file.metadata.version;
            return Some(format!("FBX version {version} is unknown, so some of it may be misread"));
        }
        // Nothing that reaches the asset changes.
        WarningType::DuplicateConnection
        | WarningType::BadVertexWAttribute
        | WarningType::EmptyFaceRemoved => return None,
        // Mostly in a tool's private data. The names that are kept have a warning of their own.
        WarningType::BadUnicode => return None,
        WarningType::IndexClamped => "an index that is out of range is clamped",
        WarningType::TruncatedArray => "a list that is too short is padded",
        _ => &warning.description,
    };
    Some(match file.elements.get(warning.element_id as usize) {
        Some(element) => format!("damaged data in {:?}: {what}", &*element.name),
        None => format!("damaged data: {what}"),
    })
}

fn first_few(names: &BTreeSet<&str>) -> String {
    let shown: Vec<_> = names.iter().take(3).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
