//! A diagram as a picture.

use std::fmt::{self, Write};

use sinew::glam::Vec2;
use sinew::machine::Machine;

use super::chart::{Chart, Kind, Line, MACHINE_FILL, Style, printable};
use super::layout::{FONT_SIZE, LINE_HEIGHT, Layout, Rectangle, START_MARK, text_size};

/// Around each layer's box, and inside it.
const MARGIN: f32 = 16.0;
/// An arrowhead's length.
const HEAD: f32 = 9.0;
const INK: &str = "#1c2430";
const FAINT_INK: &str = "#525e70";
/// Arrows take their source's colour, so that one can be followed through a crossing.
const ARROW_INKS: [&str; 6] = ["#2563b0", "#c2491d", "#1d8049", "#8a45b5", "#0f7f8c", "#b02e6b"];
const ANY_INK: &str = "#96690a";

/// The controller as an SVG picture, with a box for each layer from left to right.
///
/// A state shows its name and what it plays, and a dot points at the start state. An arrow's label
/// has the condition, blend time and priority of each transition that goes that way. A nested
/// machine is a state in its parent, and has a box of its own in the parent's.
///
/// So that a page can light them up, a layer's group has its index in `data-layer`, and a state's has the
/// indices of the states that it stands for in `data-states`.
#[must_use]
pub fn to_svg(machine: &Machine) -> String {
    let definition = machine.definition();
    let mut body = String::new();
    let mut size = Vec2::splat(MARGIN);
    for (index, layer) in definition.layers.iter().enumerate() {
        let chart = Chart::new(definition, layer);
        let corner = Vec2::new(size.x, MARGIN);
        body.push_str(&format!("<g data-layer=\"{index}\">\n"));
        let drawn = panel(&mut body, &chart, corner, "#f6f8fb").expect("a string takes any text");
        body.push_str("</g>\n");
        size = Vec2::new(size.x + drawn.x + MARGIN, size.y.max(drawn.y + 2.0 * MARGIN));
    }
    let Vec2 { x, y } = size.ceil();
    let title = escape(&printable(machine.name()));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{x}" height="{y}" viewBox="0 0 {x} {y}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="{FONT_SIZE}" text-anchor="middle">
<title>{title}</title>
<rect width="{x}" height="{y}" fill="white"/>
{body}</svg>
"#
    )
}

/// Draws one machine, with those in it at its right, and returns its size.
fn panel(svg: &mut String, chart: &Chart, corner: Vec2, fill: &str) -> Result<Vec2, fmt::Error> {
    let layout = Layout::new(chart);
    let heading = text_size(&chart.heading);
    let top = heading.y + 2.0 * MARGIN;
    let width = layout.size.x.max(heading.x) + 2.0 * MARGIN;
    let mut size = Vec2::new(width, top + layout.size.y + MARGIN);
    let mut nested = String::new();
    for chart in &chart.nested {
        let drawn = panel(&mut nested, chart, Vec2::new(size.x, top), MACHINE_FILL)?;
        size = Vec2::new(size.x + drawn.x + MARGIN, size.y.max(top + drawn.y + MARGIN));
    }
    writeln!(svg, r#"<g transform="translate({:.1} {})">"#, corner.x, corner.y)?;
    rectangle(svg, Rectangle { centre: size / 2.0, size }, 10.0, fill, "#b6bfcc")?;
    text(svg, Vec2::new(size.x / 2.0, MARGIN + heading.y / 2.0), &chart.heading)?;
    svg.push_str(&nested);

    let Vec2 { x, y } = Vec2::new((width - layout.size.x) / 2.0, top);
    writeln!(svg, r#"<g transform="translate({x:.1} {y:.1})">"#)?;
    let is_any = |node: usize| chart.nodes[node].kind == Kind::Any;
    let ink = |node| if is_any(node) { ANY_INK } else { ARROW_INKS[node % ARROW_INKS.len()] };
    for (route, from) in layout.routes.iter().zip(chart.arrows.iter().map(|arrow| arrow.from)) {
        arrow(svg, &route.points, ink(from), is_any(from))?;
        rectangle(svg, route.label, 3.0, "white", ink(from))?;
        text(svg, route.label.centre, &route.lines)?;
    }
    for (index, (node, &place)) in chart.nodes.iter().zip(&layout.nodes).enumerate() {
        let states = chart.states.get(index).cloned().unwrap_or_default();
        let states = Vec::from_iter(states.map(|state| state.to_string())).join(" ");
        writeln!(svg, r#"<g stroke-width="2" data-states="{states}">"#)?;
        rectangle(svg, place, 12.0, node.kind.fill(), INK)?;
        text(svg, place.centre, &node.lines)?;
        writeln!(svg, "</g>")?;
    }
    start_mark(svg, layout.nodes[chart.start])?;
    writeln!(svg, "</g>\n</g>")?;
    Ok(size)
}

fn start_mark(svg: &mut String, state: Rectangle) -> fmt::Result {
    let tip = state.centre - Vec2::X * state.size.x / 2.0;
    let Vec2 { x, y } = tip - Vec2::X * (START_MARK - 6.0);
    writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="6" fill="{INK}"/>"#)?;
    writeln!(svg, r#"<path d="M{x:.1} {y:.1}H{:.1}" stroke="{INK}"/>"#, tip.x)?;
    head(svg, tip, Vec2::X, INK)
}

fn arrow(svg: &mut String, points: &[Vec2], ink: &str, is_dashed: bool) -> fmt::Result {
    let &[first, .., tip] = points else { return Ok(()) };
    let direction = Vec2::Y * (tip.y - points[points.len() - 2].y).signum();
    write!(svg, r#"<path d="M{:.1} {:.1}"#, first.x, first.y)?;
    for pair in points.windows(2) {
        let (from, mut to) = (pair[0], pair[1]);
        if from.x == to.x {
            write!(svg, "V{:.1}", to.y)?;
            continue;
        }
        // The bend is over before the head begins.
        if to.distance(tip) < HEAD {
            to = tip - direction * HEAD;
        }
        let (Vec2 { x, y }, middle) = (to, (from.y + to.y) / 2.0);
        write!(svg, "C{:.1} {middle:.1} {x:.1} {middle:.1} {x:.1} {y:.1}", from.x)?;
    }
    let dashes = if is_dashed { r#" stroke-dasharray="6 4""# } else { "" };
    writeln!(svg, r#"" fill="none" stroke="{ink}" stroke-width="1.4"{dashes}/>"#)?;
    head(svg, tip, direction, ink)
}

fn head(svg: &mut String, tip: Vec2, direction: Vec2, ink: &str) -> fmt::Result {
    let corners = [0.5, -0.5].map(|side| tip + (direction.perp() * side - direction) * HEAD);
    let [a, b, c] = [tip, corners[0], corners[1]].map(|p| format!("{:.1},{:.1}", p.x, p.y));
    writeln!(svg, r#"<polygon points="{a} {b} {c}" fill="{ink}"/>"#)
}

fn rectangle(svg: &mut String, at: Rectangle, radius: f32, fill: &str, ink: &str) -> fmt::Result {
    let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (at.centre - at.size / 2.0, at.size);
    write!(svg, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#)?;
    writeln!(svg, r#" rx="{radius}" fill="{fill}" stroke="{ink}"/>"#)
}

fn text(svg: &mut String, centre: Vec2, lines: &[Line]) -> fmt::Result {
    let top = centre.y - text_size(lines).y / 2.0;
    lines.iter().enumerate().try_for_each(|(index, line)| {
        let (x, baseline) = (centre.x, top + (index as f32 + 0.78) * LINE_HEIGHT);
        let ink = if line.style == Style::Note { FAINT_INK } else { INK };
        let weight = if line.style == Style::Name { r#" font-weight="bold""# } else { "" };
        let text = escape(&line.text);
        writeln!(svg, r#"<text x="{x:.1}" y="{baseline:.1}" fill="{ink}"{weight}>{text}</text>"#)
    })
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
