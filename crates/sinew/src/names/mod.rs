//! Finding things by name, and reading what a joint's name says.

mod words;

pub use words::{Side, Words, other_side, without_namespace};

use crate::{Error, Result};

/// Finds a name as Sinew finds joints and clips: the index of the first that equals `wanted`, or else
/// of the only one that ends in `|wanted` or `:wanted`. Exporters add such prefixes, as in
/// `Armature|Walk` and `mixamorig:Hips`.
///
/// # Errors
/// None fits, or several do. The message calls the item a `kind`, and suggests the nearest name.
pub fn find<'a>(
    kind: &'static str,
    wanted: &str,
    mut names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    let exact = names.clone().position(|name| name == wanted);
    exact
        .or_else(|| only_prefixed(wanted, &mut names.clone()))
        .ok_or_else(|| refusal(kind, wanted, &mut names))
}

fn is_prefixed(name: &str, wanted: &str) -> bool {
    name.strip_suffix(wanted).is_some_and(|prefix| prefix.ends_with(['|', ':']))
}

#[inline(never)]
fn only_prefixed(wanted: &str, names: &mut dyn Iterator<Item = &str>) -> Option<usize> {
    let mut fitting = names.enumerate().filter(|(_, name)| is_prefixed(name, wanted));
    let (index, _) = fitting.next()?;
    fitting.next().is_none().then_some(index)
}

/// The error for a name that none or several of `names` fit.
#[cold]
#[inline(never)]
fn refusal(kind: &'static str, wanted: &str, names: &mut dyn Iterator<Item = &str>) -> Error {
    let names: Vec<_> = names.collect();
    let fitting = names.iter().filter(|name| is_prefixed(name, wanted));
    let matches: Vec<_> = fitting.map(|&name| name.to_owned()).collect();
    if matches.is_empty() {
        return not_found(kind, wanted, &names);
    }
    Error::Ambiguous { kind, name: wanted.to_owned(), matches }
}

/// The error for a name that is not among `names`.
pub(crate) fn not_found(kind: &'static str, wanted: &str, names: &[&str]) -> Error {
    const LISTED: usize = 16;
    let lower = wanted.to_lowercase();
    let likeness = |name: &str| {
        let short = name.rsplit(['|', ':']).next().unwrap_or(name);
        let [whole, short] = [name, short].map(|n| strsim::jaro_winkler(&lower, &n.to_lowercase()));
        whole.max(short)
    };
    let nearest =
        names.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = match nearest {
        None if kind.ends_with("sh") => format!("; there are no {kind}es"),
        None => format!("; there are no {kind}s"),
        Some((score, name)) if score > 0.8 => format!("; did you mean {name:?}?"),
        Some(_) => {
            let listed: Vec<_> =
                names.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
            match names.len() - listed.len() {
                0 => format!("; choose from {}", listed.join(", ")),
                more => format!("; choose from {} and {more} more", listed.join(", ")),
            }
        }
    };
    Error::NotFound { kind, name: wanted.to_owned(), hint }
}

/// FNV-1a: a hash that is the same on every platform and in every version.
pub(crate) fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lookup(wanted: &str, names: &[&str]) -> Result<usize, String> {
        find("clip", wanted, names.iter().copied()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_whole_name_wins_over_a_prefixed_one() {
        assert_eq!(lookup("Walk", &["Rig|Walk", "Walk"]), Ok(1));
    }

    #[test]
    fn a_short_name_finds_the_only_prefixed_one() {
        assert_eq!(lookup("Walk", &["Rig|CrouchWalk", "Rig|Walk"]), Ok(1));
        assert!(lookup("Walk", &["A|Walk", "B|Walk"]).unwrap_err().contains("whole name"));
    }

    #[test]
    fn a_wrong_name_gets_a_suggestion_or_the_choices() {
        assert!(lookup("wlak", &["Idle", "Walk"]).unwrap_err().ends_with("did you mean \"Walk\"?"));
        assert!(lookup("Fly", &["Run", "Jump"]).unwrap_err().ends_with("from \"Run\", \"Jump\""));
        assert!(lookup("Fly", &[]).unwrap_err().ends_with("there are no clips"));
    }

    #[test]
    fn the_hash_matches_the_published_test_vector() {
        assert_eq!(hash(*b"foobar"), 0x8594_4171_f739_67e8);
    }
}
