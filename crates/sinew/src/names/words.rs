//! What a joint's name says.

use std::ops::Range;

/// A side of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// The character's own left.
    Left,
    /// The character's own right.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Left { "left" } else { "right" })
    }
}

/// Joints that riggers add to steer a limb, to end a chain or to hang cloth on.
const HELPERS: [&str; 21] = [
    "share", "tweak", "sec", "skirt", "sleeve", "coat", "ik", "fk", "ctrl", "ctl", "control",
    "pole", "target", "roll", "twist", "nub", "end", "mch", "heel", "slot", "socket",
];

const GLUED: [&str; 18] = [
    "hipjoint", "femur", "tibia", "foot", "toes", "clavicle", "humerus", "radius", "wrist", "hand",
    "fingers", "thumb", "shoulder", "elbow", "hip", "knee", "ankle", "collar",
];

/// MikuMikuDance's words, each before any that is part of it.
const JAPANESE: [(&str, &str); 33] = [
    ("左", "left"),
    ("右", "right"),
    ("上半身", "spine"),
    ("下半身", "pelvis"),
    ("手首", "wrist"),
    ("足首", "ankle"),
    ("首", "neck"),
    ("頭", "head"),
    ("目", "eye"),
    ("肩", "shoulder"),
    ("前腕", "forearm"),
    ("腕", "arm"),
    ("捩", "twist"),
    ("ひじ", "elbow"),
    ("肘", "elbow"),
    ("つま先", "toe"),
    ("足先", "toe"),
    ("足", "thigh"),
    ("ひざ", "knee"),
    ("膝", "knee"),
    ("親指", "thumb"),
    ("人差指", "index"),
    ("人指", "index"),
    ("中指", "middle"),
    ("薬指", "ring"),
    ("小指", "little"),
    ("先", "end"),
    ("ＩＫ", "ik"),
    ("スカート", "skirt"),
    ("袖", "sleeve"),
    ("髪", "hair"),
    ("ダミー", "socket"),
    ("Ｄ", "d"),
];

/// A name in lower case, taken apart at punctuation, digits and capitals.
#[derive(Clone, Debug)]
pub struct Words {
    /// The side that the name gives, as in `Hand.L`, `LeftHand` or `lhand`.
    pub side: Option<Side>,
    words: Vec<String>,
    /// The words but for the side, run together.
    joined: String,
}

impl Words {
    /// Takes a name apart, without its namespace.
    #[must_use]
    pub fn of(name: &str) -> Self {
        let name = &in_english(without_namespace(name));
        let (mark, side) = side_mark(name).unzip();
        let word = |range: Range<usize>| match &mark {
            Some(mark) if mark.start == range.start => name[mark.end..range.end].to_lowercase(),
            _ => name[range].to_lowercase(),
        };
        let words: Vec<_> = split(name).into_iter().map(word).collect();
        Self { side, joined: words.concat(), words }
    }

    /// Whether one of these is a whole word of the name.
    #[must_use]
    pub fn is(&self, any: &[&str]) -> bool {
        self.words.iter().any(|word| any.contains(&word.as_str()))
    }

    /// Whether one of these is anywhere in the name.
    #[must_use]
    pub fn has(&self, any: &[&str]) -> bool {
        any.iter().any(|part| self.joined.contains(part))
    }

    /// Whether it names a twist joint, an IK target, a socket or the like.
    #[must_use]
    pub fn is_helper(&self) -> bool {
        self.is(&HELPERS) || self.is_twist()
    }

    /// Whether it names a joint that takes a share of a limb's twist.
    #[must_use]
    pub fn is_twist(&self) -> bool {
        self.has(&["twist"]) || self.is(&["roll"])
    }

    /// How many words it has.
    #[must_use]
    pub fn count(&self) -> usize {
        self.words.len()
    }

    /// Whether both names are the same but for their sides and numbers.
    #[must_use]
    pub fn is_like(&self, other: &Self) -> bool {
        self.joined == other.joined
    }
}

/// `Hips`, for `mixamorig:Hips` or `Rig|Hips`.
///
/// Some exporters turn the colon of Mixamo's namespace into an underscore, or drop it.
#[must_use]
pub fn without_namespace(name: &str) -> &str {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    let rest = name.strip_prefix("mixamorig");
    rest.map_or(name, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_'))
}

/// The name with its side swapped, in the same style, if it has one.
#[must_use]
pub fn other_side(name: &str) -> Option<String> {
    const SPELLINGS: [[&str; 2]; 7] = [
        ["L", "R"],
        ["l", "r"],
        ["Left", "Right"],
        ["left", "right"],
        ["LEFT", "RIGHT"],
        ["Lf", "Rt"],
        ["lf", "rt"],
    ];
    if let Some((own, other)) =
        [("左", "右"), ("右", "左")].into_iter().find(|(own, _)| name.contains(own))
    {
        return Some(name.replacen(own, other, 1));
    }
    let (mark, side) = side_mark(name)?;
    let pair = SPELLINGS.iter().find(|pair| pair[side as usize] == &name[mark.clone()])?;
    Some([&name[..mark.start], pair[1 - side as usize], &name[mark.end..]].concat())
}

fn in_english(name: &str) -> String {
    let words = if name.is_ascii() { &[][..] } else { &JAPANESE };
    words
        .iter()
        .fold(name.into(), |name, (word, english)| name.replace(word, &format!(" {english} ")))
}

fn side_mark(name: &str) -> Option<(Range<usize>, Side)> {
    let whole = |range: Range<usize>| {
        let word = name[range.clone()].to_ascii_lowercase();
        let found = [("left", Side::Left), ("right", Side::Right)];
        let (mark, side) = found.into_iter().find(|(mark, _)| word.starts_with(mark))?;
        Some((range.start..range.start + mark.len(), side))
    };
    let short = |range: Range<usize>| match name[range.clone()].to_ascii_lowercase().as_str() {
        "l" | "lf" => Some((range, Side::Left)),
        "r" | "rt" => Some((range, Side::Right)),
        _ => None,
    };
    // CMU's own names run together, as in `lfemur`.
    let glued = |range: Range<usize>| {
        let (mark, rest) = name[range.clone()].split_at_checked(1)?;
        short(range.start..range.start + mark.len()).filter(|_| GLUED.contains(&rest))
    };
    let words = || split(name).into_iter();
    words().find_map(whole).or_else(|| words().find_map(short)).or_else(|| words().find_map(glued))
}

/// `LHipJoint_01` has `L`, `Hip` and `Joint`.
fn split(name: &str) -> Vec<Range<usize>> {
    let mut words = Vec::<Range<usize>>::new();
    for (at, letter) in name.char_indices().filter(|(_, letter)| letter.is_alphabetic()) {
        let end = at + letter.len_utf8();
        let is_by_lower =
            name[..at].ends_with(char::is_lowercase) || name[end..].starts_with(char::is_lowercase);
        let starts = letter.is_uppercase() && is_by_lower;
        match words.last_mut().filter(|word| word.end == at && !starts) {
            Some(word) => word.end = end,
            None => words.push(at..end),
        }
    }
    words
}
