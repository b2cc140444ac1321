//! Places for a chart's boxes and arrows, in pixels. Rows of states alternate with rows of labels.
//! A label is a box on its arrow, so nothing covers it and there is no doubt whose it is.

use std::collections::{BTreeSet, VecDeque};

use sinew::glam::Vec2;
use unicode_width::UnicodeWidthStr;

use super::chart::{Chart, Kind, Line, Style};
use super::rows::{ABOVE, BELOW, Rows};

pub const FONT_SIZE: f32 = 13.0;
pub const LINE_HEIGHT: f32 = 16.0;
/// The room for the dot and arrow at the left of the start state.
pub const START_MARK: f32 = 34.0;
/// Monospaced fonts are 0.6 of their size wide, or a little more.
const COLUMN_WIDTH: f32 = 0.61 * FONT_SIZE;
const STATE_PADDING: Vec2 = Vec2::new(28.0, 16.0);
const LABEL_PADDING: Vec2 = Vec2::new(12.0, 6.0);
/// The room that each arrow's end wants on a state's edge.
const PORT: f32 = 20.0;
/// An arrow over more rows than this ends at its label, which names its target. No eye could follow
/// it, and the work stays in proportion to the number of arrows.
const LONGEST: usize = 16;

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub centre: Vec2,
    pub size: Vec2,
}

/// A chart's nodes and arrows, in its order.
pub struct Layout {
    pub size: Vec2,
    pub nodes: Vec<Rectangle>,
    pub routes: Vec<Route>,
}

pub struct Route {
    pub lines: Vec<Line>,
    pub label: Rectangle,
    /// From tail to head. The arrow is upright at each.
    pub points: Vec<Vec2>,
}

/// An arrow as the slots that it passes, from tail to head.
struct Trail {
    lines: Vec<Line>,
    label: usize,
    slots: Vec<usize>,
}

pub fn text_size(lines: &[Line]) -> Vec2 {
    let columns = lines.iter().map(|line| line.text.width()).max().unwrap_or(0);
    Vec2::new(columns as f32 * COLUMN_WIDTH, lines.len() as f32 * LINE_HEIGHT)
}

impl Layout {
    pub fn new(chart: &Chart) -> Self {
        // A node's slot has the node's index.
        let mut rows = Rows::default();
        for (node, rank) in chart.nodes.iter().zip(ranks(chart)) {
            rows.add(2 * rank, text_size(&node.lines) + STATE_PADDING);
        }
        let trails: Vec<_> = (0..chart.arrows.len()).map(|i| trail(chart, i, &mut rows)).collect();
        for slot in &mut rows.slots[..chart.nodes.len()] {
            let ports = slot.links[ABOVE].len().max(slot.links[BELOW].len());
            slot.size.x = slot.size.x.max(PORT * (ports + 1) as f32);
        }
        rows.slots[chart.start].size.x += 2.0 * START_MARK;
        let (size, heights) = rows.arrange();
        rows.slots[chart.start].size.x -= 2.0 * START_MARK;

        let centres: Vec<_> = rows.slots.iter().map(|slot| slot.centre.x).collect();
        for links in rows.slots.iter_mut().flat_map(|slot| &mut slot.links) {
            links.sort_by(|&a, &b| centres[a].total_cmp(&centres[b]));
        }
        let rectangle = |slot: usize| Rectangle {
            centre: rows.slots[slot].centre,
            size: rows.slots[slot].size,
        };
        let routes = trails.into_iter().map(|trail| Route {
            points: points(&trail, &rows, &heights),
            label: rectangle(trail.label),
            lines: trail.lines,
        });
        let nodes = (0..chart.nodes.len()).map(rectangle).collect();
        Self { size, nodes, routes: routes.collect() }
    }
}

/// Each node's rank from the top. In the order in which a search from the start finds them, nodes go
/// below all that they are joined to, so no arrow stays in one rank.
fn ranks(chart: &Chart) -> Vec<usize> {
    let count = chart.nodes.len();
    let (mut targets, mut joined) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for arrow in &chart.arrows {
        targets[arrow.from].push(arrow.to);
        joined[arrow.from].push(arrow.to);
        joined[arrow.to].push(arrow.from);
    }
    let mut ranks: Vec<Option<usize>> = vec![None; count];
    for root in std::iter::once(chart.start).chain(0..count) {
        let mut queue = VecDeque::from([root]);
        while let Some(node) = queue.pop_front() {
            if ranks[node].is_some() {
                continue;
            }
            let others = joined[node].iter().filter_map(|&other| ranks[other]);
            ranks[node] = Some(match chart.nodes[node].kind {
                Kind::Any => free_rank(others.collect()),
                _ => others.max().map_or(0, |lowest| lowest + 1),
            });
            queue.extend(&targets[node]);
        }
    }
    ranks.into_iter().flatten().collect()
}

/// The rank above the highest of these, or else the first that is none of them.
fn free_rank(taken: BTreeSet<usize>) -> usize {
    let from = taken.first().map_or(0, |highest| highest.saturating_sub(1));
    (from..).find(|rank| !taken.contains(rank)).unwrap_or(0)
}

/// Adds the slots of one arrow: one in each row that it crosses.
fn trail(chart: &Chart, arrow: usize, rows: &mut Rows) -> Trail {
    let arrow = &chart.arrows[arrow];
    let (from, to) = (rows.slots[arrow.from].row, rows.slots[arrow.to].row);
    let mut lines = arrow.lines.clone();
    if arrow.from == arrow.to || from.abs_diff(to) > LONGEST {
        let mut slots = vec![arrow.from, rows.slots.len(), arrow.to];
        if arrow.from != arrow.to {
            let name = chart.nodes[arrow.to].lines.iter().filter(|line| line.style == Style::Name);
            lines.extend(name.cloned());
            lines[arrow.lines.len()].text.insert_str(0, "→ ");
            slots.pop();
        }
        let label = rows.add(from + 1, text_size(&lines) + LABEL_PADDING);
        (1..slots.len()).for_each(|_| rows.link(arrow.from, label));
        return Trail { lines, label, slots };
    }
    let (top, bottom) = (from.min(to), from.max(to));
    let mut slots = vec![if from < to { arrow.from } else { arrow.to }];
    // The odd row that is nearest to the middle.
    let label_row = ((top + bottom - 1) / 2) | 1;
    let label_size = text_size(&lines) + LABEL_PADDING;
    for row in top + 1..bottom {
        slots.push(rows.add(row, if row == label_row { label_size } else { Vec2::ZERO }));
    }
    slots.push(if from < to { arrow.to } else { arrow.from });
    slots.windows(2).for_each(|pair| rows.link(pair[0], pair[1]));
    let label = slots[label_row - top];
    if from > to {
        slots.reverse();
    }
    Trail { lines, label, slots }
}

/// An arrow is upright within each row, and bends only in the empty bands between rows.
fn points(trail: &Trail, rows: &Rows, heights: &[f32]) -> Vec<Vec2> {
    // Where the link to `other` meets a slot's box, and where it leaves the slot's row. The two
    // links of a loop join the same slots, and `is_return` tells them apart.
    let port = |own: usize, other: usize, is_return: bool| {
        let slot = &rows.slots[own];
        let (side, sign) =
            if rows.slots[other].row < slot.row { (ABOVE, -0.5) } else { (BELOW, 0.5) };
        let mut links = slot.links[side].iter();
        let is_it = |&link: &usize| link == other;
        let index = if is_return { links.rposition(is_it) } else { links.position(is_it) };
        let share = (index.unwrap_or(0) as f32 + 1.0) / (slot.links[side].len() + 1) as f32;
        [slot.size.y, heights[slot.row]]
            .map(|height| slot.centre + Vec2::new((share - 0.5) * slot.size.x, sign * height))
    };
    let links = trail.slots.windows(2).enumerate().flat_map(|(index, pair)| {
        let ([a, b], [d, c]) =
            (port(pair[0], pair[1], index > 0), port(pair[1], pair[0], index > 0));
        [a, b, c, d]
    });
    let mut points: Vec<_> = links.collect();
    points.dedup();
    points
}
