//! Columns of text under a title.

use std::io::{self, Write};

pub struct Table {
    title: String,
    /// The first is the heading. A table with no other is only its title.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: impl Into<String>, heading: &[&str]) -> Table {
        Table { title: title.into(), rows: vec![heading.iter().map(|&cell| cell.into()).collect()] }
    }

    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        // One long name should not widen every row.
        const WIDEST: usize = 48;
        writeln!(output, "\n{}", self.title)?;
        let width = |at: usize| self.rows.iter().map(|row| row[at].chars().count()).max();
        let widths: Vec<usize> =
            (0..self.rows[0].len()).map(|at| width(at).unwrap_or(0).min(WIDEST)).collect();
        for row in self.rows.iter().filter(|_| self.rows.len() > 1) {
            let cells = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}"));
            writeln!(output, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
