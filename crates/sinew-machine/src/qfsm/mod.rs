//! Reads one machine from a QFSM diagram, free-text or binary.

mod binary;
mod settings;
mod xml;

use std::collections::HashMap;
use std::sync::Arc;

use sinew::limits;

use crate::diagnostic::Result;
use crate::draft::{
    ANY, BLEND_KEYS, ENTRY, EXIT, INPUT_KEYS, LAYER_KEYS, MachineDraft, STATE_KEYS, StateDraft,
    TRANSITION_KEYS, TransitionDraft,
};
use crate::expression::Expression;
use crate::include::Includes;
use crate::text::{File, Text};
use crate::value::{Kind, Table, Value};
use xml::Element;

pub(crate) fn read(file: &Arc<File>, includes: &mut Includes<'_>) -> Result<MachineDraft> {
    xml::parse(file, |root| {
        let machine = root.children("machine").next().filter(|_| root.name() == "qfsmproject");
        let machine = machine.ok_or_else(|| {
            root.place().error("not a QFSM diagram, which has a <machine> in a <qfsmproject>")
        })?;
        Reader { names: HashMap::new(), inputs: Vec::new(), includes }.machine(machine)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Binary,
    FreeText,
}

impl Syntax {
    fn of(element: Element<'_>) -> Result<Self> {
        let code = element.attribute("type").trimmed();
        let what = element.name();
        let fault = match code.text.as_str() {
            "0" => return Ok(Self::Binary),
            "2" => return Ok(Self::FreeText),
            "1" | "" => "is of the ASCII type, which tests characters and not flags",
            _ => "is of an unknown type",
        };
        Err(code.place.error(format!("this {what} {fault}; draw it as free text or binary")))
    }
}

struct Reader<'a, 'b> {
    /// The states' names, by their codes.
    names: HashMap<u64, String>,
    /// A binary machine's.
    inputs: Vec<Text>,
    includes: &'a mut Includes<'b>,
}

impl Reader<'_, '_> {
    fn machine(mut self, machine: Element<'_>) -> Result<MachineDraft> {
        let layer_keys = if self.includes.is_nested() { &[] } else { LAYER_KEYS };
        let mut settings =
            self.settings(machine, &["description"], &[layer_keys, BLEND_KEYS, INPUT_KEYS])?;
        if Syntax::of(machine)? == Syntax::Binary {
            self.read_inputs(machine, &mut settings)?;
        }
        let states = machine.children("state").filter_map(|state| self.state(state).transpose());
        let states: Vec<_> = states.collect::<Result<_>>()?;
        if states.is_empty() {
            return Err(machine.place().error("the diagram has no states"));
        }
        let start = self.state_at(&machine.attribute("initialstate"))?.ok_or_else(|| {
            machine.place().error("the diagram has no start state; mark one as the start")
        })?;
        let arrows =
            machine.children("transition").filter_map(|arrow| self.arrow(arrow).transpose());
        let transitions = arrows.collect::<Result<_>>()?;
        let mut name = machine.attribute("name").trimmed();
        if name.text.is_empty() {
            name.text = name.place.file.stem();
        }
        let infers_inputs = settings.get("flags").is_none() && !self.includes.declares_flags;
        let start = Some(start).filter(|start| !self.is_pseudo_state(start));
        Ok(MachineDraft { name, settings, start, states, transitions, infers_inputs })
    }

    /// A binary machine's inputs are its flags.
    fn read_inputs(&mut self, machine: Element<'_>, settings: &mut Table) -> Result<()> {
        // Flags, triggers and END.
        let most = 2 * limits::FLAGS as i32 + 1;
        let count = Value::word(machine.attribute("numin").trimmed()).whole(0..=most)?;
        let list = machine.child_text("inputnames");
        self.inputs = binary::input_names(&list, count as usize);
        let flags = self
            .inputs
            .iter()
            .cloned()
            .map(|Text { text, place }| Value { kind: Kind::String(text), place });
        let flags = Kind::List(flags.chain(settings.items("flags").iter().cloned()).collect());
        settings
            .0
            .push((Text::new("flags", &list.place), Value { kind: flags, place: list.place }));
        Ok(())
    }

    fn is_pseudo_state(&self, name: &Text) -> bool {
        self.includes.is_nested() && [ENTRY, EXIT].contains(&name.text.as_str())
    }

    /// `None` for one that stands for any state, or for a nested machine's entry or exit.
    fn state(&mut self, state: Element<'_>) -> Result<Option<StateDraft>> {
        let name = state.text();
        let written = state.attribute("code");
        if let Some(code) = code(&written)?
            && let Some(other) = self.names.insert(code, name.text.clone())
        {
            return Err(written
                .place
                .error(format!("state {other:?} already has the code {code}")));
        }
        let mut settings =
            self.settings(state, &["description", "entry_actions"], &[STATE_KEYS, &["file"]])?;
        if state.is_set("finalstate") || state.is_set("endstate") {
            let on = Value { kind: Kind::Switch(true), place: state.place() };
            settings.0.push((Text::new("final", &on.place), on));
        }
        if name.text == ANY || self.is_pseudo_state(&name) {
            return Ok(None);
        }
        let machine = settings.read("file", Value::text)?.map(|path| {
            self.includes.nested(&path.place, |includes| read(&includes.include(&path)?, includes))
        });
        Ok(Some(StateDraft {
            name,
            settings: settings.only(&[STATE_KEYS]),
            machine: machine.transpose()?,
        }))
    }

    /// The name of the state with this code, if one is written.
    fn state_at(&self, written: &Text) -> Result<Option<Text>> {
        let Some(code) = code(written)? else { return Ok(None) };
        let unknown = || written.place.error(format!("no state has the code {code}"));
        Ok(Some(Text::new(self.names.get(&code).ok_or_else(unknown)?, &written.place)))
    }

    /// `None` for one with a loose end.
    fn arrow(&mut self, arrow: Element<'_>) -> Result<Option<TransitionDraft>> {
        let input = arrow.child_text("inputs");
        let ends =
            (self.state_at(&arrow.child_text("from"))?, self.state_at(&arrow.child_text("to"))?);
        let (Some(from), Some(to)) = ends.clone() else {
            let fault = match ends {
                (Some(from), _) => format!("from {:?} ends at no state", from.text),
                (_, Some(to)) => format!("to {:?} starts at no state", to.text),
                _ => "touches no state".into(),
            };
            self.includes
                .warnings
                .push(input.place.warning(format!("a loose arrow {fault}, and is ignored")));
            return Ok(None);
        };
        let is_set = |flag| arrow.children("inputs").any(|inputs| inputs.is_set(flag));
        let syntax = Syntax::of(arrow)?;
        let is_fallback = is_set("default");
        let (when, text) = match syntax {
            _ if is_fallback || is_set("any") => (Expression::ALWAYS, None),
            Syntax::FreeText => {
                (Expression::parse(&input, &mut self.includes.warnings)?, Some(input.text))
            }
            Syntax::Binary => {
                let pattern = binary::pattern(&input, &self.inputs)?;
                (if is_set("invert") { Expression::Not(pattern.into()) } else { pattern }, None)
            }
        };
        let mut settings =
            self.settings(arrow, &["description"], &[BLEND_KEYS, TRANSITION_KEYS])?;
        if syntax == Syntax::FreeText {
            self.read_output(arrow.child_text("outputs"), &mut settings);
        }
        Ok(Some(TransitionDraft {
            place: input.place,
            from,
            to,
            when,
            text,
            settings,
            is_fallback,
        }))
    }

    /// An output that starts like a number is the blend time.
    fn read_output(&mut self, output: Text, settings: &mut Table) {
        let Text { text, place } = &output;
        if text.starts_with(|first: char| first.is_ascii_digit() || "+-.,".contains(first)) {
            if let Some(other) = settings.get("blend") {
                self.includes
                    .warnings
                    .push(other.place.warning("ignored: the arrow's output is its blend time"));
            }
            settings.0.push((Text::new("blend", place), Value::word(output)));
        } else if !text.is_empty() {
            let fault = format!("ignored: the output {text:?} is not a blend time in seconds");
            self.includes.warnings.push(place.warning(fault));
        }
    }

    fn settings(&mut self, owner: Element<'_>, fields: &[&str], keys: &[&[&str]]) -> Result<Table> {
        let mut table = Table::default();
        for field in fields {
            settings::read(&owner.attribute(field), keys, &mut table, &mut self.includes.warnings)?;
        }
        Ok(table)
    }
}

fn code(written: &Text) -> Result<Option<u64>> {
    let text = written.text.trim();
    let fault = |_| written.place.error(format!("a state's code is a whole number, not {text:?}"));
    (!text.is_empty()).then(|| text.parse().map_err(fault)).transpose()
}
