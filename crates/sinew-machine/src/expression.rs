//! Conditions as they are written: `WALK & !(CROUCH | speed > 2)`.
//!
//! White space counts for nothing, even within a name, since QFSM removes it from an edited arrow.

use sinew::limits;
use sinew::machine::{Condition, Float, FloatId};

use crate::diagnostic::{Diagnostic, Result};
use crate::text::{Place, Text};

const DEEPEST: usize = 64;
/// Comparisons of alternatives that multiplying out one expression may take.
const MOST_WORK: usize = 30_000_000;

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Name(Text),
    Compare(Text, Sign, f32),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Sign {
    Below,
    AtMost,
    Equals,
    Differs,
    AtLeast,
    Above,
}

/// What gives names their meaning.
pub(crate) trait Scope {
    fn switch(&mut self, name: &Text) -> Result<Condition>;
    fn float(&mut self, name: &Text) -> Result<FloatId>;
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(in_name)
}

fn in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Expression {
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn parse(source: &Text, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let letters = source.text.char_indices().filter(|(_, letter)| !letter.is_whitespace());
        let mut parser = Parser { source, letters: letters.collect(), next: 0, warnings };
        if parser.letters.is_empty() {
            return Ok(Self::ALWAYS);
        }
        let expression = parser.any(0)?;
        if parser.peek().is_some() { Err(parser.expected("& or |")) } else { Ok(expression) }
    }

    /// Multiplies it out.
    pub fn condition(&self, scope: &mut impl Scope, place: &Place) -> Result<Condition> {
        self.expand(true, scope, &mut 0, place)
    }

    /// The condition under which it has the value `wanted`. Negating only names and comparisons keeps
    /// an expression with a small result from having large parts.
    fn expand(
        &self,
        wanted: bool,
        scope: &mut impl Scope,
        work: &mut usize,
        place: &Place,
    ) -> Result<Condition> {
        let signed = |condition: Condition| if wanted { condition } else { !condition };
        let (parts, needs_all) = match self {
            Self::Name(name) => return scope.switch(name).map(signed),
            Self::Compare(name, sign, to) => return Ok(signed(sign.test(scope.float(name)?, *to))),
            Self::Not(inner) => return inner.expand(!wanted, scope, work, place),
            Self::All(parts) => (parts, wanted),
            Self::Any(parts) => (parts, !wanted),
        };
        let mut whole = if needs_all { Condition::always() } else { Condition::never() };
        for part in parts {
            let part = part.expand(wanted, scope, work, place)?;
            let (own, others) = (whole.terms().len(), part.terms().len());
            whole = if needs_all { whole & part } else { whole | part };
            *work += whole.terms().len() * if needs_all { own * others } else { own + others };
            if whole.is_too_large() || *work > MOST_WORK {
                return Err(place.error(format!(
                    "this condition is too large to multiply out into at most {} alternatives; \
                     split it, or give a part of it a flag",
                    limits::TERMS
                )));
            }
        }
        Ok(whole)
    }
}

impl Sign {
    /// Longer spellings come before those that they start with.
    const SPELLINGS: [(&str, Self); 7] = [
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("==", Self::Equals),
        ("!=", Self::Differs),
        ("<", Self::Below),
        (">", Self::Above),
        ("=", Self::Equals),
    ];

    fn test(self, float: FloatId, value: f32) -> Condition {
        match self {
            Self::Below => float.below(value),
            Self::AtMost => float.at_most(value),
            Self::Equals => float.equals(value),
            Self::Differs => !float.equals(value),
            Self::AtLeast => float.at_least(value),
            Self::Above => float.above(value),
        }
    }

    fn mirrored(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Above => Self::Below,
            Self::Equals | Self::Differs => self,
        }
    }
}

struct Parser<'a> {
    source: &'a Text,
    /// All but white space, with byte offsets.
    letters: Vec<(usize, char)>,
    next: usize,
    warnings: &'a mut Vec<Diagnostic>,
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<Expression> {
        let mut parts = vec![self.all(depth)?];
        while self.eat("||") || self.eat("|") {
            parts.push(self.all(depth)?);
        }
        Ok(Expression::Any(parts))
    }

    fn all(&mut self, depth: usize) -> Result<Expression> {
        let mut parts = vec![self.negated(depth)?];
        while self.eat("&&") || self.eat("&") {
            parts.push(self.negated(depth)?);
        }
        Ok(Expression::All(parts))
    }

    fn negated(&mut self, depth: usize) -> Result<Expression> {
        let mut negated = false;
        while self.eat("!") {
            negated = !negated;
        }
        let inner = if self.eat("(") { self.group(depth + 1)? } else { self.test()? };
        Ok(if negated { Expression::Not(inner.into()) } else { inner })
    }

    fn group(&mut self, depth: usize) -> Result<Expression> {
        if depth > DEEPEST {
            return Err(self.here().error(format!("parentheses are nested over {DEEPEST} deep")));
        }
        let inner = self.any(depth)?;
        if self.eat(")") { Ok(inner) } else { Err(self.expected("&, | or )")) }
    }

    /// `name`, `name < 2`, `1 < name` or `1 < name < 2`.
    fn test(&mut self) -> Result<Expression> {
        let mut bounds = Vec::new();
        if self.peek().is_some_and(|first| first.is_ascii_digit() || "+-.".contains(first)) {
            let number = self.number()?;
            let sign = self.sign().ok_or_else(|| self.expected("a comparison after the number"))?;
            bounds.push((sign.mirrored(), number));
        }
        let name = self.name()?;
        if let Some(sign) = self.sign() {
            bounds.push((sign, self.number()?));
        }
        let compare = |&(sign, number)| Expression::Compare(name.clone(), sign, number);
        let tests: Vec<_> = bounds.iter().map(compare).collect();
        Ok(if tests.is_empty() { Expression::Name(name) } else { Expression::All(tests) })
    }

    fn name(&mut self) -> Result<Text> {
        let first = self.peek().filter(|&first| first.is_alphabetic() || first == '_');
        let written = first.and_then(|_| self.run(in_name));
        let written = written.ok_or_else(|| self.expected("an input's name, ! or ("))?;
        let name: String = written.text.split_whitespace().collect();
        if name != written.text {
            self.warnings.push(written.place.warning(format!(
                "{:?} is read as the one name {name}; the operators are !, & and |",
                written.text
            )));
        }
        Ok(Text::new(name, &written.place))
    }

    fn number(&mut self) -> Result<f32> {
        let written = self.run(|letter| in_name(letter) || "+-.,".contains(letter));
        let Text { text, place } = written.ok_or_else(|| self.expected("a number"))?;
        let number = text.split_whitespace().collect::<String>().parse::<f32>().ok();
        number.filter(|number| number.abs() <= Float::LIMIT).ok_or_else(|| {
            place.error(format!(
                "expected a number such as 1.5, within a billion, but found {text:?}"
            ))
        })
    }

    fn sign(&mut self) -> Option<Sign> {
        Sign::SPELLINGS.into_iter().find(|(spelling, _)| self.eat(spelling)).map(|(_, sign)| sign)
    }

    /// The next letters that `belong`, as written, if there are any.
    fn run(&mut self, belongs: impl Fn(char) -> bool) -> Option<Text> {
        let rest = &self.letters[self.next..];
        let count = rest.iter().take_while(|(_, letter)| belongs(*letter)).count();
        let &(at, last) = rest[..count].last()?;
        self.next += count;
        Some(self.source.part(rest[0].0..at + last.len_utf8()))
    }

    fn peek(&self) -> Option<char> {
        self.letters.get(self.next).map(|&(_, letter)| letter)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let ahead = self.letters[self.next..].iter().map(|&(_, letter)| letter);
        let found = ahead.take(symbol.len()).eq(symbol.chars());
        self.next += if found { symbol.len() } else { 0 };
        found
    }

    /// The next letter's place, or the last one's.
    fn here(&self) -> Place {
        let (at, letter) = self.letters[self.next.min(self.letters.len() - 1)];
        self.source.part(at..at + letter.len_utf8()).place
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = self.peek().map_or("its end".into(), |letter| format!("{letter:?}"));
        self.here().error(format!("expected {what} in the condition, but found {found}"))
    }
}
