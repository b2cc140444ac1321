//! A binary machine's inputs, and its patterns such as `1x0|x11`.

use crate::diagnostic::Result;
use crate::expression::Expression;
use crate::text::Text;

/// The names of `count` inputs, as QFSM expands, cuts and completes their list.
pub(super) fn input_names(list: &Text, count: usize) -> Vec<Text> {
    let pieces = list.text.split(',').map(str::trim).filter(|piece| !piece.is_empty());
    let mut names = Vec::new();
    for piece in pieces.take(count) {
        match bus(piece) {
            Some((bus, bits)) => names.extend(bits.take(count).map(|bit| format!("{bus}[{bit}]"))),
            None => names.push(piece.to_owned()),
        }
    }
    let name =
        |at: usize| names.get(at).cloned().unwrap_or_else(|| format!("i_{}", count - 1 - at));
    (0..count).map(|at| Text::new(name(at), &list.place)).collect()
}

/// The name and the bits of `bus[3..0]`.
fn bus(piece: &str) -> Option<(&str, impl Iterator<Item = u32>)> {
    let (name, range) = piece.strip_suffix(']')?.split_once('[')?;
    let (high, low) = range.split_once("..")?;
    let (high, low) = (high.trim().parse().ok()?, low.trim().parse().ok()?);
    (high >= low).then(|| (name, (low..=high).rev()))
}

/// A short alternative is filled with 0 on the left. What QFSM would drop, and so shift the other
/// bits to different inputs, is refused.
pub(super) fn pattern(source: &Text, names: &[Text]) -> Result<Expression> {
    let alternative = |written: &str| {
        let bits: String = written.split_whitespace().collect();
        if let Some(other) = bits.chars().find(|bit| !"01x".contains(*bit)) {
            return Err(source
                .place
                .error(format!("a pattern is made of 0, 1 and x, not {other:?}")));
        }
        let missing = names.len().checked_sub(bits.len()).ok_or_else(|| {
            let (bits, inputs) = (bits.len(), names.len());
            source
                .place
                .error(format!("the pattern has {bits} bits, but there are {inputs} inputs"))
        })?;
        let bits = std::iter::repeat_n('0', missing).chain(bits.chars());
        let tests = names.iter().zip(bits).filter(|(_, bit)| *bit != 'x').map(|(name, bit)| {
            let on = Expression::Name(name.clone());
            if bit == '1' { on } else { Expression::Not(on.into()) }
        });
        Ok(Expression::All(tests.collect()))
    };
    let written: Vec<_> = source.text.split('|').filter(|own| !own.trim().is_empty()).collect();
    sinew::limits::check("alternatives", written.len(), sinew::limits::TERMS)
        .map_err(|cause| source.place.error(cause))?;
    if written.is_empty() {
        return alternative("");
    }
    Ok(Expression::Any(written.into_iter().map(alternative).collect::<Result<_>>()?))
}
