use std::collections::BTreeSet;

use crate::desk::Desk;

/// The indented lines after a heading.
fn section(help: &str, heading: &str) -> Vec<String> {
    let lines = help
        .lines()
        .skip_while(|line| *line != heading)
        .skip(1)
        .take_while(|line| !line.is_empty());
    lines
        .filter_map(|line| line.strip_prefix("  "))
        .filter(|line| !line.starts_with(' '))
        .map(String::from)
        .collect()
}

#[test]
fn every_command_has_examples_and_they_all_work() {
    let (desk, mut commands, mut examples) = (Desk::new(), vec![String::new()], BTreeSet::new());
    desk.run("demo -o . --size 16 --fps 1", 0);
    desk.run("demo --size 16 --fps 1", 0);
    while let Some(command) = commands.pop() {
        let help = desk.run(&format!("{command}--help"), 0).0;
        let below = section(&help, "Commands:");
        let below =
            below.iter().filter_map(|line| line.split(' ').next()).filter(|&name| name != "help");
        commands.extend(below.map(|name| format!("{command}{name} ")));
        let own = section(&help, "Examples:");
        assert!(!own.is_empty(), "sinew {command}has no example");
        examples.extend(own);
    }
    assert!(examples.len() > 20);
    // The whole demo is another test's.
    for example in examples.iter().filter(|line| *line != "sinew demo") {
        desk.run(example.strip_prefix("sinew ").unwrap(), 0);
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Desk::new().run(&format!("completions {shell}"), 0).0;
        assert!(script.contains("codegen") && script.contains("only-clip"), "{shell}");
    }
}
