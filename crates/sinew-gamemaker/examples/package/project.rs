//! The package's resources, as GameMaker 2024.8 stores them. A later IDE converts them as it imports.

use serde_json::{Value, json};
use sinew_gamemaker::{FUNCTIONS, Function};

pub const NAME: &str = "Sinew";
pub const EXTENSION: &str = "extensions/Sinew/Sinew.yy";
const FOLDER: &str = "folders/Sinew.yy";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const IDE: &str = "2024.8.1.171";

pub struct Target {
    pub file: &'static str,
    pub signature: &'static [u8],
    /// Its bit in GameMaker's mask of platforms.
    bit: u32,
}

pub const WINDOWS: Target = Target { file: "sinew_gamemaker.dll", signature: b"MZ", bit: 6 };
pub const LINUX: Target = Target { file: "libsinew_gamemaker.so", signature: b"\x7fELF", bit: 7 };

fn resource(kind: &str, name: &str, mut fields: Value) -> Value {
    fields[format!("${kind}")] = json!(if kind == "GMScript" { "v1" } else { "" });
    fields["%Name"] = json!(name);
    fields["name"] = json!(name);
    fields["resourceType"] = json!(kind);
    fields["resourceVersion"] = json!("2.0");
    fields
}

/// The IDE wants keys in the order of the alphabet, whatever their case. That puts a resource's tag and name first.
pub fn to_text(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(to_text)).join(",\n"))
        }
        Value::Object(fields) => {
            let mut fields = Vec::from_iter(fields);
            fields.sort_by_key(|(key, _)| key.to_lowercase());
            let fields =
                fields.iter().map(|(key, value)| format!("{}:{}", json!(key), to_text(value)));
            format!("{{{}}}", Vec::from_iter(fields).join(","))
        }
        _ => value.to_string(),
    }
}

fn folder() -> Value {
    json!({ "name": NAME, "path": FOLDER })
}

fn function(function: &Function) -> Value {
    let arguments = Vec::from_iter(function.arguments.iter().map(|&kind| kind as u8));
    let fields = json!({
        "argCount": arguments.len(), "args": arguments, "documentation": "", "externalName": function.name,
        "help": "", "hidden": true, "kind": 1, "returnType": function.result as u8,
    });
    resource("GMExtensionFunction", function.name, fields)
}

/// The first library is the extension's file, and any other stands in for it on its own platform.
pub fn extension(targets: &[Target]) -> Value {
    let platforms = targets.iter().fold(0, |mask, target| mask | 1 << target.bit);
    let proxy =
        |target: &Target| resource("GMProxyFile", target.file, json!({ "TargetMask": target.bit }));
    let file = json!({
        "constants": [], "copyToTargets": platforms, "filename": targets[0].file, "final": "",
        "functions": Vec::from_iter(FUNCTIONS.iter().map(function)), "init": "", "kind": 1, "order": [], "origname": "",
        "ProxyFiles": Vec::from_iter(targets[1..].iter().map(proxy)), "uncompress": false, "usesRunnerInterface": false,
    });
    let mut fields = json!({
        "copyToTargets": platforms, "description": "Skeletal animation for BBMOD's models", "exportToGame": true,
        "extensionVersion": VERSION, "files": [resource("GMExtensionFile", "", file)], "hasConvertedCodeInjection": true,
        "license": env!("CARGO_PKG_LICENSE"), "optionsFile": "options.json", "parent": folder(), "supportedTargets": -1,
    });
    let texts = "androidactivityinject androidclassname androidcodeinjection androidinject androidmanifestinject \
        androidsourcedir author classname gradleinject helpfile HTML5CodeInjection installdir iosCocoaPodDependencies \
        iosCocoaPods ioscodeinjection iosdelegatename iosplistinject maccompilerflags maclinkerflags macsourcedir packageId \
        productId sourcedir tvosclassname tvosCocoaPodDependencies tvosCocoaPods tvoscodeinjection tvosdelegatename \
        tvosmaccompilerflags tvosmaclinkerflags tvosplistinject";
    let lists = "androidPermissions IncludedResources iosSystemFrameworkEntries iosThirdPartyFrameworkEntries options \
        tvosSystemFrameworkEntries tvosThirdPartyFrameworkEntries";
    let switches = "androidProps html5Props iosProps tvosProps";
    for (keys, empty) in [(texts, json!("")), (lists, json!([])), (switches, json!(false))] {
        keys.split_whitespace().for_each(|key| fields[key] = empty.clone());
    }
    resource("GMExtension", NAME, fields)
}

pub fn script_path(name: &str, extension: &str) -> String {
    format!("scripts/{name}/{name}.{extension}")
}

pub fn script(name: &str) -> Value {
    resource(
        "GMScript",
        name,
        json!({ "isCompatibility": false, "isDnD": false, "parent": folder() }),
    )
}

pub fn project<'a>(scripts: impl Iterator<Item = &'a str>) -> Value {
    let scripts =
        scripts.map(|name| json!({ "id": { "name": name, "path": script_path(name, "yy") } }));
    let extension = json!({ "id": { "name": NAME, "path": EXTENSION } });
    let textures = json!({
        "autocrop": true, "border": 2, "compressFormat": "bz2", "customOptions": "", "directory": "", "groupParent": null,
        "isScaled": true, "loadType": "default", "mipsToGenerate": 0, "targets": -1,
    });
    let fields = json!({
        "AudioGroups": [resource("GMAudioGroup", "audiogroup_default", json!({ "targets": -1 }))],
        "configs": { "children": [], "name": "Default" },
        "defaultScriptType": 1,
        "Folders": [resource("GMFolder", NAME, json!({ "folderPath": FOLDER }))],
        "IncludedFiles": [], "isEcma": false, "LibraryEmitters": [],
        "MetaData": {
            "IDEVersion": IDE, "PackageType": "Asset", "PackageName": NAME, "PackageID": NAME,
            "PackagePublisher": NAME, "PackageVersion": VERSION,
        },
        "resources": Vec::from_iter([extension].into_iter().chain(scripts)),
        "RoomOrderNodes": [], "templateType": null,
        "TextureGroups": [resource("GMTextureGroup", "Default", textures)],
    });
    resource("GMProject", NAME, fields)
}

pub fn order() -> Value {
    json!({ "FolderOrderSettings": [], "ResourceOrderSettings": [] })
}

pub fn metadata() -> Value {
    json!({ "package_id": NAME, "display_name": NAME, "version": VERSION, "package_type": "asset", "ide_version": IDE })
}
