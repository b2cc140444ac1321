//! A texture statement: options, then a path that may hold spaces.

use super::statement::{Statement, escape, first_word};
use super::vertices::padded;
use crate::error::Fault;
use crate::text;

/// Options that take one word.
const WITH_WORD: [&str; 7] =
    ["-blendu", "-blendv", "-cc", "-clamp", "-imfchan", "-type", "-colorspace"];
/// Options that take numbers, and the most that each takes.
const WITH_NUMBERS: [(&str, usize); 7] =
    [("-o", 3), ("-s", 3), ("-t", 3), ("-mm", 2), ("-bm", 1), ("-boost", 1), ("-texres", 1)];

/// What follows the keyword, for ufbx. It keeps an option as a property of that name, so those
/// that place a texture get FBX's names. The others are left out.
pub(super) fn rewrite(
    statement: &Statement,
    locate: &dyn Fn(&str) -> String,
) -> Result<String, Fault> {
    let (mut rest, mut options) = (statement.name(), String::new());
    loop {
        let (option, after) = first_word(rest);
        let option = &*option.to_ascii_lowercase();
        if WITH_WORD.contains(&option) {
            let value;
            (value, rest) = first_word(after);
            if option == "-clamp" && value.eq_ignore_ascii_case("on") {
                options += "-WrapModeU 1 -WrapModeV 1 ";
            }
        } else if let Some(&(_, most)) = WITH_NUMBERS.iter().find(|known| known.0 == option) {
            let numbers;
            (numbers, rest) = leading_numbers(after, most);
            options.extend(placement(option, &numbers));
        } else {
            break;
        }
    }
    match rest.trim_matches('"') {
        "" => Err(statement.fault(&format!("{:?} names no image", statement.keyword))),
        path => Ok(options + &escape(&locate(path))),
    }
}

/// Up to `most` numbers, and what follows them.
fn leading_numbers(mut rest: &str, most: usize) -> (Vec<f32>, &str) {
    let mut numbers = Vec::new();
    while let (word, after) = first_word(rest)
        && let Some(number) = text::float(word).filter(|_| numbers.len() < most)
    {
        numbers.push(number);
        rest = after;
    }
    (numbers, rest)
}

fn placement(option: &str, numbers: &[f32]) -> Option<String> {
    let (property, neutral) = match option {
        "-s" => ("Scaling", 1.0),
        "-o" => ("Translation", 0.0),
        _ => return None,
    };
    let [u, v] = padded(numbers, neutral);
    Some(format!("-{property} {u} {v} {neutral} "))
}
