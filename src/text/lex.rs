//! Splits assembly text into tokens. Line breaks mean nothing, except to end a comment.

use std::hash::{Hash, Hasher};
use std::num::NonZero;

/// A run of text between separators, or one of `(`, `)` and `,`. Empty at the end of the text.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a [u8],
    pub(super) offset: usize,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    /// Whether it is spelt like an opcode. `OpenCL` and `OptNoneEXT` are not.
    #[inline]
    pub(super) fn is_opcode(&self) -> bool {
        matches!(self.text, [b'O', b'p', b'A'..=b'Z', ..])
    }
}

/// A short text as the key of a map. Comparing it in line is quicker than a call to `memcmp`.
#[derive(Eq)]
pub(super) struct Word<'a>(pub(super) &'a [u8]);

impl PartialEq for Word<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (self.0, other.0);
        a.len() == b.len()
            && match a.len() {
                4..8 => {
                    a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk()
                }
                8..=16 => {
                    a.first_chunk::<8>() == b.first_chunk() && a.last_chunk::<8>() == b.last_chunk()
                }
                _ => a == b,
            }
    }
}

impl Hash for Word<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.0);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Word,
    Space,
    Comment,
    Punctuation,
    Quote,
    Escape,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Word; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\r' | b'\n' => Class::Space,
            b';' => Class::Comment,
            b'(' | b')' | b',' => Class::Punctuation,
            b'"' => Class::Quote,
            b'\\' => Class::Escape,
            _ => Class::Word,
        };
        byte += 1;
    }
    classes
};

const BLANK: u8 = 1;
/// Neither blank nor plainly part of a word.
const ODD: u8 = 2;

/// Flags each byte. Out of line and without a table, the loop compiles to vector compares.
#[inline(never)]
fn flag(bytes: &[u8; 64], flags: &mut [u8; 64]) {
    for (flag, &byte) in flags.iter_mut().zip(bytes) {
        let is_any = |set: &[u8]| set.iter().fold(0, |any, member| any | mask(byte == *member));
        *flag = is_any(b" \n\r\t") & BLANK | is_any(b";\"\\,()") & ODD;
    }
}

#[inline(always)]
fn mask(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

/// Where tokens start and end in some bytes that start a token, up to the first odd byte.
fn edges(bytes: &[u8; 64]) -> u64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut flags = [0; 64];
    flag(bytes, &mut flags);
    let eights = || flags.as_chunks().0.iter().map(|eight| u64::from_le_bytes(*eight));
    // The product moves the low bit of each byte into the top byte.
    let gather =
        |bits: u64, eight: u64| bits >> 8 | eight.wrapping_mul(0x0102_0408_1020_4080) & 0xff << 56;
    let bits_of = |flag: u8| eights().map(|eight| (eight / u64::from(flag)) & ONES).fold(0, gather);
    let blanks = bits_of(BLANK);
    let edges = blanks ^ (blanks << 1 | 1);
    if eights().fold(0, |all, eight| all | eight) & !ONES == 0 {
        return edges;
    }
    let odd = bits_of(ODD);
    edges & !odd & (odd - 1)
}

pub(super) struct Lexer<'a> {
    text: &'a [u8],
    /// The token that [`Lexer::take`] returns next.
    pub(super) next: Token<'a>,
    /// Where the token after that starts.
    following: usize,
    /// The known edges after `following`, as bits that count from `window`.
    edges: u64,
    window: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8]) -> Lexer<'a> {
        let next = Token { text: &[], offset: 0 };
        let mut lexer = Lexer { text, next, following: 0, edges: 0, window: 0 };
        lexer.following = lexer.skip_blank(0);
        lexer.take();
        lexer
    }

    #[inline(always)]
    pub(super) fn take(&mut self) -> Token<'a> {
        let (token, start) = (self.next, self.following);
        let end = self.pass_known_token().unwrap_or_else(|| self.pass_token());
        self.next = Token { text: &self.text[start..end], offset: start };
        token
    }

    /// Moves `following` on by one token, if the edges tell how, and gives that token's end.
    #[inline(always)]
    fn pass_known_token(&mut self) -> Option<usize> {
        let rest = NonZero::new(self.edges & self.edges.wrapping_sub(1))?;
        let end = self.window + self.edges.trailing_zeros() as usize;
        self.following = self.window + rest.trailing_zeros() as usize;
        self.edges = rest.get() & (rest.get() - 1);
        Some(end)
    }

    #[inline(never)]
    fn pass_token(&mut self) -> usize {
        self.window = self.following;
        self.edges = self.text[self.window..].first_chunk().map_or(0, edges) & !1;
        self.pass_known_token().unwrap_or_else(|| {
            let end = self.token_end(self.following);
            (self.following, self.edges) = (self.skip_blank(end), 0);
            end
        })
    }

    /// Whether the text ends here, or another instruction starts.
    #[inline]
    pub(super) fn at_boundary(&self) -> bool {
        match self.next.text {
            [b'%', ..] => self.text.get(self.following) == Some(&b'='),
            text => text.is_empty() || self.next.is_opcode(),
        }
    }

    #[inline]
    fn class(&self, at: usize) -> Option<Class> {
        self.text.get(at).map(|byte| CLASSES[usize::from(*byte)])
    }

    fn skip_blank(&self, mut at: usize) -> usize {
        loop {
            match self.class(at) {
                Some(Class::Space) => at += 1,
                Some(Class::Comment) => {
                    at += self.text[at..].iter().take_while(|byte| **byte != b'\n').count();
                }
                _ => return at,
            }
        }
    }

    fn token_end(&self, start: usize) -> usize {
        let mut at = start;
        while self.class(at) == Some(Class::Word) {
            at += 1;
        }
        match self.class(at) {
            Some(Class::Quote | Class::Escape) => self.quoted_end(at),
            Some(Class::Punctuation) if at == start => at + 1,
            _ => at,
        }
    }

    fn quoted_end(&self, mut at: usize) -> usize {
        let mut is_quoted = false;
        loop {
            match self.class(at) {
                None => return self.text.len(),
                Some(Class::Escape) => at += 1,
                Some(Class::Quote) => is_quoted = !is_quoted,
                Some(Class::Word) => {}
                Some(_) if is_quoted => {}
                Some(_) => return at,
            }
            at += 1;
        }
    }
}

/// Whether the first line break outside any string is CRLF.
pub(super) fn has_crlf_lines(text: &[u8]) -> bool {
    let (mut lexer, mut gap_start) = (Lexer::new(text), 0);
    loop {
        let token = lexer.take();
        let gap = &text[gap_start..token.offset];
        if let Some(at) = gap.iter().position(|byte| *byte == b'\n') {
            return gap[..at].ends_with(b"\r");
        }
        if token.text.is_empty() {
            return false;
        }
        gap_start = token.end();
    }
}

/// The rest of a comment that starts with `prefix`, and comes before every instruction.
pub(super) fn header_field<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let comments = &text[..Lexer::new(text).next.offset];
    let mut lines = comments.split(|byte| *byte == b'\n');
    lines.find_map(|line| {
        let comment = line.trim_ascii().strip_prefix(b";")?.trim_ascii();
        Some(comment.strip_prefix(prefix.as_bytes())?.trim_ascii())
    })
}
