//! Splits assembly text into tokens. Line breaks mean nothing, except to end a comment.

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

pub(super) struct Lexer<'a> {
    text: &'a [u8],
    /// The token that [`Lexer::take`] returns next.
    pub(super) next: Token<'a>,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8]) -> Lexer<'a> {
        let mut lexer = Lexer { text, next: Token { text: &[], offset: 0 } };
        lexer.take();
        lexer
    }

    #[inline]
    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.next;
        let start = self.skip_blank(token.end());
        self.next = Token { text: &self.text[start..self.token_end(start)], offset: start };
        token
    }

    /// Whether the text ends here, or another instruction starts.
    #[inline]
    pub(super) fn at_boundary(&self) -> bool {
        match self.next.text {
            [b'%', ..] => self.text.get(self.skip_blank(self.next.end())) == Some(&b'='),
            text => text.is_empty() || self.next.is_opcode(),
        }
    }

    #[inline]
    fn class(&self, at: usize) -> Option<Class> {
        self.text.get(at).map(|byte| CLASSES[usize::from(*byte)])
    }

    #[inline]
    fn skip_blank(&self, mut at: usize) -> usize {
        loop {
            match self.class(at) {
                Some(Class::Space) => at += 1,
                Some(Class::Comment) => {
                    let rest = &self.text[at..];
                    at += rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len());
                }
                _ => return at,
            }
        }
    }

    #[inline]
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

/// The rest of the line after `prefix`, in a comment that comes before every instruction.
pub(super) fn header_field<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let comments = &text[..Lexer::new(text).next.offset];
    let mut lines = comments.split(|byte| *byte == b'\n');
    lines.find_map(|line| Some(line.trim_ascii().strip_prefix(prefix.as_bytes())?.trim_ascii()))
}
