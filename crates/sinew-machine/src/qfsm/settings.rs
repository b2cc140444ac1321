//! Settings among the prose of a description: `clip="Take 001" once; speed=1.2`.

use crate::diagnostic::{Diagnostic, Result};
use crate::text::Text;
use crate::value::{Kind, Table, Value, known};

/// Words that are a setting on their own, with their key and value.
const SHORTHANDS: [(&str, &str, &str); 6] = [
    ("loop", "repeat", "loop"),
    ("once", "repeat", "once"),
    ("ping-pong", "repeat", "ping-pong"),
    ("inertial", "inertial", "true"),
    ("lock", "lock", "true"),
    ("match-speed", "match-speed", "true"),
];

/// Adds the settings in `source` to `table`. An unknown key may be prose, so it is only a warning.
pub(super) fn read(
    source: &Text,
    keys: &[&[&str]],
    table: &mut Table,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let mut scanner = Scanner { source, at: 0 };
    while scanner.skip(is_separator) {
        let word = scanner.until(|letter| is_separator(letter) || letter == '=');
        let (key, value) = if scanner.eat('=') {
            if let Err(unknown) = known(&word, keys) {
                warnings.push(word.place.warning(format!("ignored: {}", unknown.message)));
                scanner.value().ok();
                continue;
            }
            (word, scanner.value()?)
        } else {
            let applies = |key| keys.iter().any(|keys| keys.contains(key));
            match SHORTHANDS.iter().find(|(short, key, _)| *short == word.text && applies(key)) {
                Some(&(_, key, value)) => {
                    if scanner.prose_follows() {
                        warnings.push(word.place.warning(format!(
                            "{:?} stands in a sentence, but is read as {key}={value}; \
                             write that if it is meant, or else use another word",
                            word.text
                        )));
                    }
                    (Text::new(key, &word.place), Value::word(Text::new(value, &word.place)))
                }
                None => continue,
            }
        };
        if let Some(earlier) = table.0.iter().position(|(earlier, _)| earlier.text == key.text) {
            warnings.push(key.place.warning(format!("{} is set twice; this one counts", key.text)));
            table.0.remove(earlier);
        }
        table.0.push((key, value));
    }
    Ok(())
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == ';'
}

/// Whether the first word is neither a key nor a setting on its own.
fn starts_with_plain_word(text: &str) -> bool {
    let text = text.trim_start();
    let (word, after) =
        text.split_at(text.find(|c| is_separator(c) || ",=".contains(c)).unwrap_or(text.len()));
    let is_shorthand = SHORTHANDS.iter().any(|(short, ..)| *short == word);
    !word.is_empty() && !is_shorthand && !after.trim_start().starts_with('=')
}

struct Scanner<'a> {
    source: &'a Text,
    at: usize,
}

impl Scanner<'_> {
    fn rest(&self) -> &str {
        &self.source.text[self.at..]
    }

    /// Returns whether anything is left.
    fn skip(&mut self, skips: impl Fn(char) -> bool) -> bool {
        self.at = self.source.text.len() - self.rest().trim_start_matches(skips).len();
        !self.rest().is_empty()
    }

    fn until(&mut self, ends: impl Fn(char) -> bool) -> Text {
        let start = self.at;
        self.skip(|letter| !ends(letter));
        self.source.part(start..self.at)
    }

    /// Passes white space, and then `symbol` if it is next.
    fn eat(&mut self, symbol: char) -> bool {
        self.skip(char::is_whitespace);
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len_utf8() } else { 0 };
        found
    }

    /// One word, or several with commas between them.
    fn value(&mut self) -> Result<Value> {
        let mut items = vec![self.word()?];
        while self.eat(',') && self.continues_list() {
            items.push(self.word()?);
        }
        let mut place = items[0].place.clone();
        place.span.end = items.iter().fold(0, |end, item| item.place.span.end.max(end));
        Ok(if items.len() == 1 {
            items.remove(0)
        } else {
            Value { kind: Kind::List(items), place }
        })
    }

    /// A comma may also stand before the next setting, or at the end.
    fn continues_list(&self) -> bool {
        starts_with_plain_word(self.rest())
    }

    /// Whether the line goes on with a word that is no setting, as in "once the hero lands".
    fn prose_follows(&self) -> bool {
        let passed = &self.source.text[..self.at];
        let gap = &passed[passed.trim_end().len()..];
        !gap.contains(['\n', '\r']) && starts_with_plain_word(self.rest())
    }

    fn word(&mut self) -> Result<Value> {
        let ends = |letter| is_separator(letter) || letter == ',';
        let quotes = [('"', '"'), ('\'', '\''), ('“', '”')];
        let Some((_, close)) = quotes.into_iter().find(|&(open, _)| self.eat(open)) else {
            let word = self.until(ends);
            return if word.text.is_empty() {
                Err(word.place.error("a value is missing after ="))
            } else {
                Ok(Value::word(word))
            };
        };
        let mut word = self.until(|letter| letter == close);
        if !self.eat(close) {
            return Err(word.place.error(format!("the closing {close} is missing")));
        }
        if self.rest().starts_with(':') {
            word.text += &self.until(ends).text;
        }
        Ok(Value::word(word))
    }
}
