//! Writing Graphviz dot. Text from a module stays text.

use super::driver::terminal;
use std::fmt::Write;

/// A longer line is cut. It also keeps labels within what Graphviz can read.
const LONGEST_LINE: usize = 120;

/// A directed graph whose nodes are numbers.
pub struct Graph(String);

impl Graph {
    pub fn new() -> Graph {
        let font = r#"fontname="monospace" fontsize=10"#;
        Graph(format!(
            "digraph {{\ngraph [{font} labeljust=l]\nnode [{font} shape=box]\nedge [{font}]\n"
        ))
    }

    /// Draws a frame with a title around what `fill` adds.
    pub fn frame(&mut self, number: usize, title: &str, fill: impl FnOnce(&mut Graph)) {
        _ = writeln!(
            self.0,
            "subgraph cluster_{number} {{\nlabel=\"{}\" color=gray",
            escape(title)
        );
        fill(self);
        self.0.push_str("}\n");
    }

    pub fn node(&mut self, number: usize, lines: impl IntoIterator<Item: AsRef<str>>, style: &str) {
        let label: String = lines.into_iter().map(|line| escape(line.as_ref()) + "\\l").collect();
        _ = writeln!(self.0, "n{number} [{}]", format!("label=\"{label}\" {style}").trim_end());
    }

    pub fn edge(&mut self, from: usize, to: usize, label: &str, style: &str) {
        _ = match (label, style) {
            ("", "") => writeln!(self.0, "n{from} -> n{to}"),
            _ => {
                let attributes = format!("label=\" {}\" {style}", escape(label));
                writeln!(self.0, "n{from} -> n{to} [{}]", attributes.trim_end())
            }
        };
    }

    pub fn finish(self) -> String {
        self.0 + "}\n"
    }
}

fn escape(line: &str) -> String {
    let mut line = terminal::harmless(line).replace('\n', "\\n");
    if let Some((cut, _)) = line.char_indices().nth(LONGEST_LINE) {
        line.replace_range(cut.., " ...");
    }
    // Graphviz reads HTML entities in plain labels too.
    line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
