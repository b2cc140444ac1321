//! A diagram in Graphviz's language.

use std::fmt::{self, Write};

use sinew::machine::Machine;

use super::chart::{Arrow, Chart, Kind, Line, printable};

const STYLES: &str = r##"  graph [fontname="monospace", labeljust=l, style=rounded, color="#b6bfcc"];
  node [fontname="monospace", fontsize=12, shape=box, style="rounded,filled"];
  edge [fontname="monospace", fontsize=11];
"##;

/// The controller as DOT, for Graphviz to lay out. It shows what [`to_svg`](crate::to_svg) does.
#[must_use]
pub fn to_dot(machine: &Machine) -> String {
    let definition = machine.definition();
    let mut dot = format!("digraph \"{}\" {{\n{STYLES}", escape(&printable(machine.name())));
    for (index, layer) in definition.layers.iter().enumerate() {
        cluster(&mut dot, &index.to_string(), &Chart::new(definition, layer))
            .expect("a string takes any text");
    }
    dot + "}\n"
}

/// `layer` makes its names unique.
fn cluster(dot: &mut String, layer: &str, chart: &Chart) -> fmt::Result {
    writeln!(dot, "  subgraph cluster_{layer} {{")?;
    writeln!(dot, "    label={};", label(&chart.heading))?;
    writeln!(dot, "    start_{layer} [shape=point, width=0.14];")?;
    for (index, node) in chart.nodes.iter().enumerate() {
        let label = label(&node.lines);
        let fill = node.kind.fill();
        writeln!(dot, "    s{layer}_{index} [label={label}, fillcolor=\"{fill}\"];")?;
    }
    writeln!(dot, "    start_{layer} -> s{layer}_{};", chart.start)?;
    for arrow in &chart.arrows {
        let Arrow { from, to, lines } = arrow;
        let label = label(lines);
        let style = if chart.nodes[*from].kind == Kind::Any { ", style=dashed" } else { "" };
        writeln!(dot, "    s{layer}_{from} -> s{layer}_{to} [label={label}{style}];")?;
    }
    for (index, nested) in chart.nested.iter().enumerate() {
        cluster(dot, &format!("{layer}m{index}"), nested)?;
    }
    writeln!(dot, "  }}")
}

/// The spaces keep arrows off the words.
fn label(lines: &[Line]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| format!(" {} ", escape(&line.text))).collect();
    format!("\"{}\"", lines.join("\\n"))
}

/// Graphviz reads entities such as `&lt;` even in a plain string. An `&` before a space starts none.
fn escape(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"");
    text.replace('&', "&amp;").replace("&amp; ", "& ")
}
