//! The inputs of all layers, which share one set of names.

use std::collections::HashMap;
use std::sync::Arc;

use sinew::limits;
use sinew::machine::{Condition, Definition, Float, FloatId, RangeId};

use super::SECONDS;
use crate::diagnostic::Result;
use crate::expression::{Scope, is_name};
use crate::text::{File, Place, Text};
use crate::value::{Table, Value};

const END: &str = "END";
/// A trigger's lifetime in seconds, unless it is given.
const LIFETIME: f32 = 0.2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Flag,
    Trigger,
    Float,
    Range,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Flag => "flag",
            Self::Trigger => "trigger",
            Self::Float => "float",
            Self::Range => "marker range",
        }
    }
}

struct Input {
    kind: Kind,
    /// A trigger's lifetime, or a float's first value.
    value: f32,
    place: Place,
    is_declared: bool,
}

pub(super) struct Inputs {
    pub definition: Definition,
    /// Whether using a name is enough to make it an input.
    pub infers: bool,
    /// The TOML file, whose declarations go over its diagrams'.
    root: Option<Arc<File>>,
    known: HashMap<String, Input>,
}

impl Inputs {
    pub fn new(name: &str, root: &Table) -> Self {
        let root = root.0.first().map(|(key, _)| key.place.file.clone());
        Self { definition: Definition::new(name), infers: false, root, known: HashMap::new() }
    }

    /// Takes a file's declarations.
    pub fn declare(&mut self, settings: &Table) -> Result<()> {
        for (key, kind) in [
            ("triggers", Kind::Trigger),
            ("floats", Kind::Float),
            ("ranges", Kind::Range),
            ("flags", Kind::Flag),
        ] {
            for (name, value) in settings.read(key, Value::entries)?.unwrap_or_default() {
                let value = value.map(|value| match kind {
                    Kind::Flag => {
                        Err(value.place.error("a flag has no value, since it starts off"))
                    }
                    Kind::Range => {
                        Err(value.place.error("a range's times belong to a clip or a state"))
                    }
                    Kind::Trigger => value.number(SECONDS),
                    Kind::Float => value.number(-Float::LIMIT..=Float::LIMIT),
                });
                self.declare_one(&name, kind, value.transpose()?)?;
            }
        }
        Ok(())
    }

    /// A state's marker range, which that declares.
    pub fn range(&mut self, name: &Text) -> Result<RangeId> {
        self.declare_one(name, Kind::Range, None)?;
        Ok(self.definition.range(&name.text))
    }

    fn declare_one(&mut self, name: &Text, kind: Kind, value: Option<f32>) -> Result<()> {
        let Text { text, place } = name;
        if text == END {
            let reserved = || place.error("END says that a clip has finished; choose another name");
            return if kind == Kind::Flag { Ok(()) } else { Err(reserved()) };
        }
        // A binary machine's bus gives names such as `bus[3]`.
        if !is_name(text.strip_suffix(']').and_then(|name| name.split('[').next()).unwrap_or(text))
        {
            let rule = "use letters, digits and _, and start with no digit";
            return Err(place.error(format!("{text:?} cannot be an input's name; {rule}")));
        }
        let Some(earlier) = self.known.get(text) else { return self.add(name, kind, value, true) };
        let in_root = |place: &Place| self.root.iter().any(|root| Arc::ptr_eq(root, &place.file));
        let is_overruled = in_root(&earlier.place) && !in_root(place);
        let is_same_diagram = !in_root(place) && Arc::ptr_eq(&earlier.place.file, &place.file);
        let fault = match (earlier.kind, kind) {
            (Kind::Trigger | Kind::Range, Kind::Flag) if is_overruled || is_same_diagram => {
                return Ok(());
            }
            (first, second) if first != second => format!("is a {}", first.noun()),
            _ if is_overruled || value.is_none_or(|value| value == earlier.value) => return Ok(()),
            _ => format!("has the value {}", earlier.value),
        };
        Err(place.error(format!("{text} already {fault}, at {}", earlier.place)))
    }

    fn add(
        &mut self,
        name: &Text,
        kind: Kind,
        value: Option<f32>,
        is_declared: bool,
    ) -> Result<()> {
        let value = value.unwrap_or(if kind == Kind::Trigger { LIFETIME } else { 0.0 });
        let definition = &mut self.definition;
        let Text { text, place } = name;
        let room = match kind {
            Kind::Flag => limits::check("flags", definition.flag(text).index() + 1, limits::FLAGS),
            Kind::Trigger => limits::check(
                "triggers",
                definition.trigger(text, value).index() + 1,
                limits::FLAGS,
            ),
            Kind::Range => {
                limits::check("marker ranges", definition.range(text).index() + 1, limits::RANGES)
            }
            Kind::Float => {
                limits::check("floats", definition.float(text, value).index() + 1, limits::FLOATS)
            }
        };
        room.map_err(|cause| place.error(cause))?;
        self.known.insert(text.clone(), Input { kind, value, place: place.clone(), is_declared });
        Ok(())
    }

    /// Refuses a flag that nothing declares and that spells out a condition on other inputs, such as
    /// `NOTWALK`. That is what QFSM makes of `NOT WALK`, and no game would ever set it.
    pub fn refuse_operator_words(&self) -> Result<()> {
        for name in &self.definition.flags {
            let input = &self.known[name];
            if let Some(condition) = self.spelt_condition(name).filter(|_| !input.is_declared) {
                return Err(input.place.error(format!(
                    "{name} would be a new flag, since words are no operators and spaces count for \
                     nothing; write {condition}, or declare {name} in flags="
                )));
            }
        }
        Ok(())
    }

    /// The condition that `name` is, if NOT, AND and OR are operators and the rest of it other inputs.
    fn spelt_condition(&self, name: &str) -> Option<String> {
        const OPERATORS: [(&str, &str); 3] = [("NOT", "!"), ("AND", "&"), ("OR", "|")];
        let others = self.known.keys().map(String::as_str).filter(|&other| other != name);
        let mut operands: Vec<_> = others.chain([END]).collect();
        operands.sort_unstable_by_key(|operand| std::cmp::Reverse(operand.len()));

        let mut condition = String::new();
        let mut rest = name;
        let mut needs_operand = true;
        while !rest.is_empty() {
            let operand =
                operands.iter().find(|&&operand| needs_operand && rest.starts_with(operand));
            let (word, spelling) = operand.map(|&operand| (operand, operand)).or_else(|| {
                OPERATORS.into_iter().find(|&(word, _)| {
                    let is_next = rest
                        .get(..word.len())
                        .is_some_and(|start| start.eq_ignore_ascii_case(word));
                    is_next && needs_operand == (word == "NOT")
                })
            })?;
            condition += spelling;
            rest = &rest[word.len()..];
            needs_operand = operand.is_none();
        }
        (!needs_operand).then_some(condition)
    }

    /// What a name is. A new one becomes `inferred`, if that is allowed.
    fn kind_of(&mut self, name: &Text, inferred: Kind) -> Result<Kind> {
        match self.known.get(&name.text) {
            Some(input) if input.is_declared || self.infers => Ok(input.kind),
            None if self.infers => self.add(name, inferred, None, false).map(|()| inferred),
            _ => {
                let declared = self.known.iter().filter(|(_, input)| input.is_declared);
                let mut names: Vec<_> = declared.map(|(name, _)| name.as_str()).collect();
                names.sort_unstable();
                names.extend((inferred == Kind::Flag).then_some(END));
                let index = name.find(inferred.noun(), names.iter().copied())?;
                Ok(self.known[names[index]].kind)
            }
        }
    }
}

impl Scope for Inputs {
    fn switch(&mut self, name: &Text) -> Result<Condition> {
        let Text { text, place } = name;
        if text == END {
            return Ok(Condition::end());
        }
        match self.kind_of(name, Kind::Flag)? {
            Kind::Flag => Ok(self.definition.flag(text).into()),
            Kind::Trigger => Ok(self.definition.trigger(text, LIFETIME).into()),
            Kind::Range => Ok(self.definition.range(text).into()),
            Kind::Float => {
                Err(place.error(format!("{text} is a float; compare it, as in {text} > 0")))
            }
        }
    }

    fn float(&mut self, name: &Text) -> Result<FloatId> {
        match if name.text == END { Kind::Flag } else { self.kind_of(name, Kind::Float)? } {
            Kind::Float => Ok(self.definition.float(&name.text, 0.0)),
            other => {
                Err(name.place.error(format!("{} is a {}, not a float", name.text, other.noun())))
            }
        }
    }
}
