//! Reads one layer from a QFSM diagram, free-text or binary.

mod binary;
mod settings;
mod xml;

use std::collections::HashMap;
use std::sync::Arc;

use sinew::limits;

use crate::diagnostic::{Diagnostic, Result};
use crate::draft::{
    ANY, INPUT_KEYS, LAYER_KEYS, LayerDraft, STATE_KEYS, StateDraft, TRANSITION_KEYS,
    TransitionDraft,
};
use crate::expression::Expression;
use crate::text::{File, Text};
use crate::value::{Kind, Table, Value};
use xml::Element;

pub(crate) fn read(file: &Arc<File>, warnings: &mut Vec<Diagnostic>) -> Result<LayerDraft> {
    xml::parse(file, |root| {
        let machine = root.children("machine").next().filter(|_| root.name() == "qfsmproject");
        let machine = machine.ok_or_else(|| {
            root.place().error("not a QFSM diagram, which has a <machine> in a <qfsmproject>")
        })?;
        Reader { names: HashMap::new(), inputs: Vec::new(), warnings }.layer(machine)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Binary,
    FreeText,
}

impl Syntax {
    fn of(element: Element<'_>) -> Result<Self> {
        let (code, what) = (element.attribute("type").trimmed(), element.name());
        let fault = match code.text.as_str() {
            "0" => return Ok(Self::Binary),
            "2" => return Ok(Self::FreeText),
            "1" | "" => "is of the ASCII type, which tests characters and not flags",
            _ => "is of an unknown type",
        };
        Err(code.place.error(format!("this {what} {fault}; draw it as free text or binary")))
    }
}

struct Reader<'a> {
    /// The states' names, by their codes.
    names: HashMap<u64, String>,
    /// A binary machine's.
    inputs: Vec<Text>,
    warnings: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn layer(mut self, machine: Element<'_>) -> Result<LayerDraft> {
        let mut settings = self.settings(machine, &["description"], &[LAYER_KEYS, INPUT_KEYS])?;
        if Syntax::of(machine)? == Syntax::Binary {
            self.read_inputs(machine, &mut settings)?;
        }
        let states = machine.children("state").filter_map(|own| self.state(own).transpose());
        let states: Vec<_> = states.collect::<Result<_>>()?;
        if states.is_empty() {
            return Err(machine.place().error("the diagram has no states"));
        }
        let start = self.state_at(&machine.attribute("initialstate"))?.ok_or_else(|| {
            machine.place().error("the diagram has no start state; mark one as the start")
        })?;
        let arrows = machine.children("transition").filter_map(|own| self.arrow(own).transpose());
        let transitions = arrows.collect::<Result<_>>()?;
        let mut name = machine.attribute("name").trimmed();
        if name.text.is_empty() {
            name.text = name.place.file.stem();
        }
        let infers_inputs = settings.get("flags").is_none();
        Ok(LayerDraft { name, settings, start: Some(start), states, transitions, infers_inputs })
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

    /// `None` for one that stands for any state.
    fn state(&mut self, state: Element<'_>) -> Result<Option<StateDraft>> {
        let (name, written) = (state.text(), state.attribute("code"));
        if let Some(code) = code(&written)?
            && let Some(other) = self.names.insert(code, name.text.clone())
        {
            return Err(written
                .place
                .error(format!("state {other:?} already has the code {code}")));
        }
        let mut settings =
            self.settings(state, &["description", "entry_actions"], &[STATE_KEYS])?;
        if state.is_set("finalstate") || state.is_set("endstate") {
            let on = Value { kind: Kind::Switch(true), place: state.place() };
            settings.0.push((Text::new("final", &on.place), on));
        }
        Ok((name.text != ANY).then_some(StateDraft { name, settings }))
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
            self.warnings
                .push(input.place.warning(format!("a loose arrow {fault}, and is ignored")));
            return Ok(None);
        };
        let is_set = |flag| arrow.children("inputs").any(|inputs| inputs.is_set(flag));
        let (syntax, is_fallback) = (Syntax::of(arrow)?, is_set("default"));
        let (when, text) = match syntax {
            _ if is_fallback || is_set("any") => (Expression::ALWAYS, None),
            Syntax::FreeText => (Expression::parse(&input, self.warnings)?, Some(input.text)),
            Syntax::Binary => {
                let pattern = binary::pattern(&input, &self.inputs)?;
                (if is_set("invert") { Expression::Not(pattern.into()) } else { pattern }, None)
            }
        };
        let mut settings = self.settings(arrow, &["description"], &[TRANSITION_KEYS])?;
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
                self.warnings
                    .push(other.place.warning("ignored: the arrow's output is its blend time"));
            }
            settings.0.push((Text::new("blend", place), Value::word(output)));
        } else if !text.is_empty() {
            let fault = format!("ignored: the output {text:?} is not a blend time in seconds");
            self.warnings.push(place.warning(fault));
        }
    }

    fn settings(&mut self, owner: Element<'_>, fields: &[&str], keys: &[&[&str]]) -> Result<Table> {
        let mut table = Table::default();
        for field in fields {
            settings::read(&owner.attribute(field), keys, &mut table, self.warnings)?;
        }
        Ok(table)
    }
}

fn code(written: &Text) -> Result<Option<u64>> {
    let text = written.text.trim();
    let fault = |_| written.place.error(format!("a state's code is a whole number, not {text:?}"));
    (!text.is_empty()).then(|| text.parse().map_err(fault)).transpose()
}
