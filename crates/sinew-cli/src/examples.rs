//! The examples at the end of each command's help.

use clap::Command;

/// Those of a command start with its words. All work on the files of `sinew demo -o .`.
const EXAMPLES: &[&str] = &[
    "sinew demo",
    "sinew demo -o . --size 128",
    "sinew convert mannequin.glb",
    "sinew convert mannequin.glb -o small.glb --only-clip Walk --only-clip Run",
    "sinew convert mannequin.glb -o hero.sinew --controller mannequin.toml",
    "sinew convert mannequin.glb takes.glb --match -o steered.sinew",
    "sinew bbmod mannequin.glb Hero.bbmod",
    "sinew bbmod mannequin.glb Hero.bbmod -oa=2 -sr=30",
    "sinew recipe mannequin.glb -o hero.recipe.toml",
    "sinew inspect mannequin.sinew",
    "sinew inspect mannequin.glb --level 2 --json",
    "sinew pose mannequin.sinew --clip Walk --time 0.5 --vertices --json",
    "sinew pose mannequin.sinew --clip Idle --ik UpperArm.L:Hand.L=0.3,1.6,0.3",
    "sinew render mannequin.sinew --clip Run -o run.gif",
    "sinew render mannequin.sinew --clip Run --time 0.2 --yaw 90 --skeleton -o run.png",
    "sinew controller check mannequin.toml --asset mannequin.glb",
    "sinew controller graph mannequin.toml -o mannequin.svg",
    "sinew controller codegen arms.fsm --lang cpp -o arms.hpp",
    "sinew controller run mannequin.toml --set 0.5:speed=2 --set 1:ATTACK=1 --until 3",
    "sinew match run matched.sinew --path path.json",
    "sinew shader glsl330 -o skinning.glsl",
    "sinew bench mannequin.sinew --only play,copy --seconds 1",
    "sinew completions bash",
];

/// The examples for a command such as `sinew controller run`, as a section of its help.
pub fn section(words: &str) -> String {
    let own = EXAMPLES.iter().filter(|line| {
        line.strip_prefix(words).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    });
    own.fold("Examples:".to_owned(), |text, line| format!("{text}\n  {line}"))
}

/// Ends the help of the program and of each command with examples.
pub fn add_to(program: Command) -> Command {
    fn add(command: Command, above: &str) -> Command {
        let words = format!("{above} {}", command.get_name());
        command.after_help(section(&words)).mut_subcommands(|own| add(own, &words))
    }
    let first = "Examples:\n  sinew demo\n  sinew convert sinew-demo/mannequin.glb -o hero.sinew\n  sinew help convert";
    program.after_help(first).mut_subcommands(|own| add(own, "sinew"))
}
