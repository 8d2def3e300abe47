//! The lines of the source texts in debug information.

use crate::ir::{Slot, View};
use crate::spv::DebugOp;
use rustc_hash::FxHashMap;

/// One of the strings of a source.
struct Piece {
    string: Slot,
    /// The line that it starts in, from zero.
    line: usize,
    /// How much of that line comes before it.
    column: usize,
}

/// Many sources may share a string, so each string is measured once.
#[derive(Default)]
pub(super) struct Sources {
    /// The length of each line of a string.
    lengths: FxHashMap<Slot, Vec<usize>>,
    pieces: FxHashMap<Slot, Vec<Piece>>,
}

impl Sources {
    /// Whether the text of a `DebugSource` has this place. Line zero is anywhere, and a source
    /// whose text is empty or absent has every place.
    pub(super) fn has(&mut self, source: View<'_>, line: u64, column: Option<u64>) -> bool {
        let Sources { lengths, pieces } = self;
        let pieces = pieces.entry(source.slot()).or_insert_with(|| measure(source, lengths));
        let Some(line) = line.checked_sub(1) else { return true };
        // The line ends in the last piece that does not start after it.
        let started = pieces.partition_point(|piece| piece.line as u64 <= line);
        let Some(piece) = pieces[..started].last() else { return true };
        let within = (line - piece.line as u64) as usize;
        let before = if within == 0 { piece.column } else { 0 };
        let length = lengths[&piece.string].get(within);
        length.is_some_and(|length| column <= Some((before + length) as u64 + 1))
    }
}

/// The pieces that are not empty.
fn measure(source: View<'_>, lengths: &mut FxHashMap<Slot, Vec<usize>>) -> Vec<Piece> {
    let Some(first) = source.arg(3) else { return Vec::new() };
    let rest = std::iter::successors(source.next(), |own| own.next())
        .take_while(|own| own.debug_op() == Some(DebugOp::DebugSourceContinued))
        .filter_map(|own| own.arg(2));
    let (mut pieces, mut line, mut column) = (Vec::new(), 0, 0);
    for string in std::iter::once(first).chain(rest) {
        let own = lengths.entry(string.slot()).or_insert_with(|| {
            let text: Vec<u8> = string.string_bytes(0).into_iter().flatten().collect();
            text.split(|byte| *byte == b'\n').map(<[u8]>::len).collect()
        });
        if own[..] != [0] {
            pieces.push(Piece { string: string.slot(), line, column });
        }
        let breaks = own.len() - 1;
        (line, column) = (line + breaks, own[breaks] + if breaks == 0 { column } else { 0 });
    }
    pieces
}
