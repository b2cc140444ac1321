//! The released commands, flags and C declarations may be added to, but none may go or change.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::listing::expected;

fn assert_all_kept(name: &str, now: &BTreeSet<String>) {
    let released = expected(
        &crate::stored(1, name),
        &String::from_iter(now.iter().map(|own| format!("{own}\n"))),
    );
    assert!(released.lines().count() > 100);
    let gone = Vec::from_iter(released.lines().filter(|&line| !now.contains(line)));
    assert!(gone.is_empty(), "these were released: {gone:#?}");
}

#[test]
fn every_released_command_takes_its_released_flags() {
    let (mut commands, mut now) = (vec![String::new()], BTreeSet::new());
    while let Some(command) = commands.pop() {
        let mut program = Command::new(env!("CARGO_BIN_EXE_sinew"));
        let help = program.args(command.split_whitespace()).arg("-h").output().unwrap().stdout;
        let (help, mut heading) = (String::from_utf8(help).unwrap(), "");
        for line in help.lines() {
            let mut words = line.split([' ', ',']).filter(|word| !word.is_empty());
            if !line.starts_with(' ') {
                heading = line;
            } else if heading == "Commands:" && !line.starts_with("   ") {
                commands.extend(
                    words.next().filter(|&own| own != "help").map(|own| format!("{command} {own}")),
                );
            } else {
                let flags = words.take_while(|word| word.starts_with('-'));
                now.extend(flags.map(|flag| format!("sinew{command} {flag}")));
            }
        }
    }
    assert_all_kept("flags.txt", &now);
}

/// A struct's fields count with their places, so that it can only grow at its end.
#[test]
fn every_released_c_declaration_stands() {
    let header = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sinew-capi/include/sinew.h");
    let header = std::fs::read_to_string(header).unwrap();
    let (mut now, mut pending, mut fields) = (BTreeSet::new(), String::new(), None);
    for line in header.lines().map(str::trim) {
        if line.starts_with("#define SINEW_") && !line.contains("VERSION") {
            now.insert(line.to_owned());
        } else if let Some(name) =
            line.strip_prefix("typedef struct ").and_then(|own| own.strip_suffix(" {"))
        {
            fields = Some((name, 0));
        } else if line.starts_with('}') {
            fields = None;
        } else if !line.starts_with(['#', '/', '*']) && !line.starts_with("extern") {
            pending = format!("{pending} {line}").trim().to_owned();
            if pending.ends_with(';') {
                let place = fields.as_mut().map(|(name, count)| {
                    *count += 1;
                    format!("{name} {count:02}: ")
                });
                now.insert(place.unwrap_or_default() + &std::mem::take(&mut pending));
            }
        }
    }
    assert_all_kept("c.txt", &now);
}
