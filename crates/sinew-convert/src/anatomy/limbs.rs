//! Finding arms, legs and fingers: by their names, and else by their shape.

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::rig::{Limb, Role, Segment, Side};

use super::body::Body;

/// The words for a limb's first joints, its upper and lower halves and its end.
pub(super) struct Vocabulary {
    pub start: &'static [&'static str],
    pub upper: &'static [&'static str],
    pub lower: &'static [&'static str],
    pub end: &'static [&'static str],
}

const ARM: Vocabulary = Vocabulary {
    start: &["clav", "collar", "shoulder", "shldr", "arm", "humerus"],
    upper: &["upperarm", "uparm", "armup", "shldr", "humerus", "arm"],
    lower: &["forearm", "lowerarm", "lowarm", "armlow", "elbow", "radius"],
    end: &["hand", "wrist"],
};

const LEG: Vocabulary = Vocabulary {
    start: &["thigh", "leg", "hip", "buttock", "pelvis", "femur"],
    upper: &["thigh", "upleg", "upperleg", "legup", "femur"],
    lower: &["shin", "calf", "knee", "lowerleg", "lowleg", "leglow", "tibia"],
    end: &["foot", "ankle"],
};

pub(super) const FINGERS: [&[&str]; 5] =
    [&["thumb"], &["index"], &["mid"], &["ring"], &["pink", "little"]];

pub(super) fn vocabulary(limb: Limb) -> &'static Vocabulary {
    if limb == Limb::Arm { &ARM } else { &LEG }
}

/// The first joint of each of [`Limb::ALL`].
pub(super) fn starts(body: &Body) -> Option<[JointId; 4]> {
    match Limb::ALL.map(|(limb, side)| named_start(body, limb, side)) {
        [Some(a), Some(b), Some(c), Some(d)] => Some([a, b, c, d]),
        _ => shaped_starts(body),
    }
}

fn named_start(body: &Body, limb: Limb, side: Side) -> Option<JointId> {
    let named = body.skeleton.joints().filter(|&joint| {
        let words = body.words(joint);
        words.side == Some(side) && words.has(vocabulary(limb).start) && !words.is_helper()
    });
    let start = named.rev().max_by_key(|&joint| body.weight(joint))?;
    (body.chain(start).len() >= 2).then_some(start)
}

/// A run of joints that may be a limb.
#[derive(Clone, Copy)]
struct Branch {
    start: JointId,
    length: f32,
    /// The height of its end.
    height: f32,
}

impl Branch {
    fn of(body: &Body, start: JointId) -> Option<Self> {
        // A socket in one hand does not make its arm longer.
        let chain = body
            .chain(start)
            .into_iter()
            .filter(|&joint| !body.words(joint).is(&["socket", "slot"]));
        let places: Vec<_> = chain.take(8).map(|joint| body.place(joint)).collect();
        let length = places.windows(2).map(|bone| bone[0].distance(bone[1])).sum();
        let height = places.last()?.y;
        (places.len() >= 3 && body.weight(start) >= 2).then_some(Self { start, length, height })
    }

    fn is_twin(&self, other: &Self, body: &Body) -> bool {
        let [side, other_side] = [self, other].map(|branch| body.words(branch.start).side);
        // A spine may happen to be as long as a leg, but carries far more.
        let [weight, other_weight] = [self, other].map(|branch| body.weight(branch.start));
        weight.max(other_weight) < 2 * weight.min(other_weight)
            && (self.length / other.length - 1.0).abs() < 0.02
            && (side.is_none() || side != other_side)
    }
}

/// The two longest pairs of twins. The lower are the legs, and toes point forwards.
fn shaped_starts(body: &Body) -> Option<[JointId; 4]> {
    const MOST_CHILDREN: usize = 16;
    let mut pairs = Vec::new();
    for joint in body.skeleton.joints().filter(|&joint| body.children(joint).len() > 1) {
        let children = body.children(joint).iter().take(MOST_CHILDREN);
        let branches: Vec<_> = children.filter_map(|&child| Branch::of(body, child)).collect();
        for (index, branch) in branches.iter().enumerate() {
            let twins = branches[..index].iter().filter(|other| branch.is_twin(other, body));
            pairs.extend(twins.map(|&twin| [*branch, twin]));
        }
    }
    pairs.sort_by(|a, b| b[0].length.total_cmp(&a[0].length));
    let [first, second, ..] = pairs[..] else { return None };
    let (arms, legs) =
        if first[0].height > second[0].height { (first, second) } else { (second, first) };
    let left = Vec3::Y.cross(toes_direction(body, legs[0].start).unwrap_or(Vec3::Z));
    let sided = |pair: [Branch; 2]| {
        let [a, b] = pair.map(|branch| branch.start);
        let across = body.place(body.chain(a)[1]) - body.place(body.chain(b)[1]);
        if across.dot(left) >= 0.0 { [a, b] } else { [b, a] }
    };
    let ([a, b], [c, d]) = (sided(arms), sided(legs));
    Some([a, b, c, d])
}

/// That of a leg's last bone, if that is a level one after its two halves.
fn toes_direction(body: &Body, leg: JointId) -> Option<Vec3> {
    let [_, _, .., ankle, toes] = body.chain(leg)[..] else { return None };
    let step = body.place(toes) - body.place(ankle);
    Some(step.with_y(0.0)).filter(|level| level.length() > step.length() * 0.5)
}

/// Through the joints that are named as its end or its lower half, however much else hangs on it.
fn limb_chain(body: &Body, start: JointId, limb: Limb) -> Vec<JointId> {
    let below = body.skeleton.joints().skip(start.index() + 1);
    let is_in_limb = |&joint: &_| !body.words(joint).is_helper() && body.is_within(joint, start);
    let below: Vec<_> = below.filter(is_in_limb).collect();
    let named = |words| {
        let named = below.iter().copied().filter(|&joint| body.words(joint).has(words));
        named.rev().max_by_key(|&joint| body.weight(joint))
    };
    let through = named(vocabulary(limb).end).or(named(vocabulary(limb).lower)).unwrap_or(start);
    [&[start][..], &body.path(start, through), &body.chain(through)[1..]].concat()
}

/// The roles along the limb that begins at `start`.
pub(super) fn roles(body: &Body, start: JointId, limb: Limb, side: Side) -> Vec<(Role, JointId)> {
    let mut chain = limb_chain(body, start, limb);
    chain.retain(|&joint| !body.words(joint).is_helper());
    let Some((upper, lower)) = halves(body, &chain, limb) else { return Vec::new() };
    let end = end(body, &chain[upper..], lower - upper, limb, side);
    let mut parts =
        vec![(Segment::Upper, Some(chain[upper])), (Segment::Lower, Some(chain[lower]))];
    parts.push((Segment::End, end));
    parts.push(match limb {
        Limb::Arm => (Segment::Base, Some(chain[0]).filter(|_| upper > 0)),
        Limb::Leg => (Segment::Toes, end.and_then(|foot| toes(body, foot))),
    });
    let parts =
        parts.into_iter().filter_map(|(part, at)| Some((Role::Limb(limb, side, part), at?)));
    let hand = end.filter(|_| limb == Limb::Arm);
    parts.chain(hand.into_iter().flat_map(|hand| fingers(body, hand, side))).collect()
}

/// The places in `chain` of the upper and the lower half.
fn halves(body: &Body, chain: &[JointId], limb: Limb) -> Option<(usize, usize)> {
    let words = vocabulary(limb);
    let named = |joints: &[JointId], any| joints.iter().position(|&at| body.words(at).has(any));
    if let Some(lower) = named(chain, words.lower).filter(|&lower| lower > 0) {
        return Some((named(&chain[..lower], words.upper).unwrap_or(lower - 1), lower));
    }
    let length = |at: usize| body.place(chain[at]).distance(body.place(chain[at + 1]));
    let last = named(chain, words.end).map_or(chain.len(), |end| end + 1).min(8);
    let shorter = |upper: usize| length(upper).min(length(upper + 1));
    let upper = (0..last.saturating_sub(2)).max_by(|&a, &b| shorter(a).total_cmp(&shorter(b)));
    upper.or((chain.len() == 2).then_some(0)).map(|upper| (upper, upper + 1))
}

/// `chain` starts at the upper half.
fn end(body: &Body, chain: &[JointId], lower: usize, limb: Limb, side: Side) -> Option<JointId> {
    let is_named = |&joint: &JointId| body.words(joint).has(vocabulary(limb).end);
    // Below a forearm that forks into fingers, no one joint is the hand.
    let forks = body.children(chain[lower]).iter().filter(|&&at| body.weight(at) >= 2).count() > 1;
    let below = &chain[lower + 1..];
    let palms = body.children(chain[lower]).iter().filter(|&&at| body.words(at).has(&["palm"]));
    let palm = palms.clone().next().copied().filter(|_| palms.count() == 1);
    let named = palm.or(below.iter().take(2).copied().find(is_named));
    named.or(below.first().copied().filter(|_| !forks)).or_else(|| {
        // A foot that is an IK target hangs on the root.
        let (hip, knee) = (body.place(chain[0]), body.place(chain[lower]));
        let away = |&joint: &JointId| body.place(joint).distance(knee);
        let loose = body.skeleton.joints().filter(|&joint| {
            let words = body.words(joint);
            words.side == Some(side) && !words.is_helper() && body.weight(joint) > 0
        });
        let near = loose.filter(is_named).filter(|joint| away(joint) < hip.distance(knee) * 2.0);
        near.min_by(|a, b| away(a).total_cmp(&away(b))).filter(|_| limb == Limb::Leg)
    })
}

/// The one child that is named so, or else the only one with vertices.
fn toes(body: &Body, foot: JointId) -> Option<JointId> {
    let below = body.children(foot).iter().copied().filter(|&child| !body.words(child).is_helper());
    let only = |fits: &dyn Fn(JointId) -> bool| {
        let mut fitting = below.clone().filter(|&child| fits(child));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    only(&|child| body.words(child).has(&["toe", "ball"]))
        .or_else(|| only(&|child| body.weight(child) > 0))
}

fn fingers(body: &Body, hand: JointId, side: Side) -> Vec<(Role, JointId)> {
    const MOST: usize = 256;
    let (mut below, mut next) = (body.children(hand).to_vec(), 0);
    while next < below.len().min(MOST) {
        below.extend(body.children(below[next]));
        next += 1;
    }
    below.retain(|&at| !body.words(at).is_helper() && !body.words(at).has(&["metacarp", "palm"]));
    let finger = |&joint: &JointId| FINGERS.iter().rposition(|names| body.words(joint).has(names));
    let mut firsts: Vec<_> =
        (0..5).map(|number| below.iter().find(|joint| finger(joint) == Some(number))).collect();
    if firsts.iter().all(Option::is_none) {
        // Numbered fingers start at the thumb.
        let is_finger = |joint: JointId| body.words(joint).has(&["finger"]);
        let is_first =
            |&&at: &&JointId| is_finger(at) && !body.skeleton.parent(at).is_some_and(is_finger);
        firsts = below.iter().filter(is_first).map(Some).collect();
        firsts.sort_by_key(|first| first.map(|&at| body.skeleton.name(at)));
        firsts.truncate(if firsts.len() > 1 { 5 } else { 0 });
    }
    let joints = (0..).zip(firsts).flat_map(|(finger, first)| {
        let chain = std::iter::successors(first.copied(), |&joint| next_in_finger(body, joint));
        let chain = chain.filter(|&at| !body.words(at).is_helper());
        (0..3).zip(chain).map(move |(number, joint)| (Role::Finger(side, finger, number), joint))
    });
    joints.collect()
}

/// A child that is named alike goes before corrective joints, however many hang on those.
fn next_in_finger(body: &Body, joint: JointId) -> Option<JointId> {
    let rank = |&child: &JointId| {
        let words = body.words(child);
        (words.is_like(body.words(joint)), body.weight(child), !words.is_helper())
    };
    body.children(joint).iter().rev().copied().max_by_key(rank)
}
