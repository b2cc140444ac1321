//! The package is whole, and its scripts call the library as it is declared.

use std::collections::BTreeSet;
use std::io::Cursor;

use serde_json::Value;
use zip::ZipArchive;

use crate::project::{EXTENSION, LINUX, WINDOWS};
use crate::runner::{extension, library_for, unpack};

fn text(package: &[u8], name: &str) -> String {
    String::from_utf8(unpack(package, name)).unwrap()
}

#[test]
fn it_has_each_resource_both_libraries_and_their_checksums() {
    let folder = tempfile::tempdir().unwrap();
    let libraries = [LINUX, WINDOWS].map(|target| {
        std::fs::write(folder.path().join(target.file), library_for(&target)).unwrap();
        folder.path().join(target.file)
    });
    let package = crate::archive::pack(&libraries).unwrap();
    let list = text(&package, "yymanifest.xml");
    for name in ZipArchive::new(Cursor::new(&package))
        .unwrap()
        .file_names()
        .filter(|&name| name != "yymanifest.xml")
    {
        assert!(list.contains(&format!(
            "\"{:X}\">{}<",
            md5::compute(unpack(&package, name)),
            name.replace('/', "\\")
        )));
    }
    let project: Value = serde_json::from_str(&text(&package, "Sinew.yyp")).unwrap();
    for resource in project["resources"].as_array().unwrap() {
        let found = text(&package, resource["id"]["path"].as_str().unwrap());
        assert!(
            found.starts_with("{\"$GM")
                && found.contains(&format!("\"%Name\":{}", resource["id"]["name"]))
        );
    }
    let file = &serde_json::from_str::<Value>(&text(&package, EXTENSION)).unwrap()["files"][0];
    assert_eq!(
        (&file["copyToTargets"], &file["ProxyFiles"][0]["TargetMask"]),
        (&192.into(), &6.into())
    );
    for name in [&file["filename"], &file["ProxyFiles"][0]["name"]] {
        assert!(
            !unpack(&package, &format!("extensions/Sinew/{}", name.as_str().unwrap())).is_empty()
        );
    }
}

/// How many arguments a call has, from the text after its bracket.
fn arguments_of(call: &str) -> usize {
    let (mut depth, mut commas) = (1, 0);
    for letter in call.chars() {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            ',' if depth == 1 => commas += 1,
            _ => {}
        }
        if depth == 0 {
            break;
        }
    }
    if call.starts_with(')') { 0 } else { commas + 1 }
}

#[test]
fn the_scripts_call_every_function_with_its_number_of_arguments() {
    let extension = extension();
    let archive = ZipArchive::new(Cursor::new(&extension.package)).unwrap();
    let scripts = archive.file_names().filter(|name| name.ends_with(".gml"));
    let code = String::from_iter(scripts.map(|name| text(&extension.package, name)));
    let calls = code.match_indices("sinew_native_").map(|(start, _)| {
        let (name, rest) = code[start..].split_once('(').unwrap();
        (name, arguments_of(rest))
    });
    let declared = extension.functions.iter().map(|function| {
        (function["name"].as_str().unwrap(), function["argCount"].as_u64().unwrap() as usize)
    });
    assert_eq!(BTreeSet::from_iter(calls), BTreeSet::from_iter(declared));
}
