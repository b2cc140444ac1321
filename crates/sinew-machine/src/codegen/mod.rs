//! A machine as C++ or Rust source: its tables, from a template, and a stepper that is the same
//! for every machine.

mod identifiers;
mod literals;
mod tables;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, context};
use sinew::machine::Machine;

use tables::Tables;

/// What [`generate`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// A C++11 header that needs only the standard library.
    Cpp,
    /// A Rust module that needs only `core`, for `mod` or `include!`.
    Rust,
}

/// The source of a machine's tables, and of a stepper that takes the transitions that
/// [`Stepper`](sinew::machine::Stepper) does and says what to play.
///
/// Sync markers and marker ranges are in an asset, so give [`Machine::with_sync_times`] if it needs them.
/// With a range that no state has, the code refuses to compile, and says so. A blend space that is placed by its
/// clips' measured velocities needs the asset too: use the machine that the converter stored in it.
///
/// `name` is the C++ namespace, such as `game::hero`; for a machine named Hero it is
/// `hero_controller` by default. A Rust module is named by the code that includes it.
///
/// ```
/// use sinew::machine::{Definition, Layer, Machine, State};
/// use sinew_machine::{Language, generate};
///
/// let mut hero = Definition::new("Hero");
/// let side = hero.layer(Layer::new("Side"));
/// hero.state(side, State::clip("IDLE", "Idle"));
///
/// let header = generate(&Machine::new(hero)?, Language::Cpp, None);
/// assert!(header.contains("namespace hero_controller {"));
/// # Ok::<(), sinew::Error>(())
/// ```
#[must_use]
pub fn generate(machine: &Machine, language: Language, name: Option<&str>) -> String {
    // A machine only supplies values, so none can make a template fail.
    render(machine, language, name).expect("the built-in templates are valid")
}

fn render(
    machine: &Machine,
    language: Language,
    name: Option<&str>,
) -> Result<String, minijinja::Error> {
    let (template, stepper) = match language {
        Language::Cpp => {
            (include_str!("templates/tables.hpp.jinja"), include_str!("templates/stepper.hpp.in"))
        }
        Language::Rust => {
            (include_str!("templates/tables.rs.jinja"), include_str!("templates/stepper.rs.in"))
        }
    };
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("text", move |text: &str| literals::text(language, text));
    environment.add_filter("float", move |value: f64| literals::float(language, value as f32));
    environment.add_filter("columns", literals::columns);

    let namespaces = identifiers::namespaces(name, machine.name());
    let tables = Serde(Tables::new(machine, language));
    let common_macros: Vec<_> = identifiers::COMMON_MACROS.split(' ').map(String::from).collect();
    let context =
        context!(namespaces, common_macros, stepper => stepper.trim_end(), machine => tables);
    Ok(environment.render_str(template, context)? + "\n")
}
