//! The objects of a kernel, and reads and writes of them.

use super::pointers::{Pointer, TRICKS, Trick};
use super::{Generator, Id, SLOT_WORDS};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Local,
    Global,
    Generic,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Word,
    /// Of four words.
    Vector,
    Array(&'static Shape, u32),
    Struct(&'static [Shape]),
}

pub const PAIR: Shape = Shape::Struct(&[Shape::Word; 2]);

const LOCAL_SHAPES: [Shape; 9] = {
    use Shape::*;
    [
        Word,
        Vector,
        PAIR,
        Array(&Word, 2),
        Array(&Word, 5),
        Array(&PAIR, 3),
        Array(&Array(&Word, 3), 2),
        Struct(&[Word, Array(&Word, 3), PAIR]),
        Struct(&[Array(&PAIR, 2), Word]),
    ]
};

impl Shape {
    pub fn parts(self) -> Vec<Shape> {
        match self {
            Shape::Word => Vec::new(),
            Shape::Vector => vec![Shape::Word; 4],
            Shape::Array(element, length) => vec![*element; length as usize],
            Shape::Struct(members) => members.to_vec(),
        }
    }

    pub fn words(self) -> u32 {
        self.parts().into_iter().map(Shape::words).sum::<u32>().max(1)
    }

    /// The indices that lead to each word.
    fn paths(self) -> Vec<Vec<u32>> {
        if self == Shape::Word {
            return vec![Vec::new()];
        }
        let below = |(index, part): (u32, Shape)| {
            part.paths().into_iter().map(move |path| [vec![index], path].concat())
        };
        (0..).zip(self.parts()).flat_map(below).collect()
    }
}

#[derive(Clone)]
pub struct Object {
    pub start: Pointer,
    /// All that is done to its pointers. An optimiser would leave alone an object that met every
    /// trick, so each has only a few.
    pub tricks: Vec<Trick>,
}

impl Generator {
    pub(super) fn type_of(&mut self, shape: Shape) -> Id {
        let parts = Vec::from_iter(shape.parts().into_iter().map(|part| self.type_of(part)));
        let definition = match shape {
            Shape::Word => return "%uint".into(),
            Shape::Vector => "OpTypeVector %uint 4".into(),
            Shape::Array(_, length) => format!("OpTypeArray {} {}", parts[0], self.word(length)),
            Shape::Struct(_) => format!("OpTypeStruct {}", parts.join(" ")),
        };
        self.global(definition)
    }

    pub(super) fn pointer_type(&mut self, class: Class, pointee: &str) -> Id {
        let class = ["Function", "CrossWorkgroup", "Generic"][class as usize];
        self.global(format!("OpTypePointer {class} {pointee}"))
    }

    pub(super) fn variable(&mut self, ty: &str) -> Id {
        let (id, pointer) = (self.name(), self.pointer_type(Class::Local, ty));
        self.variables += &format!("{id} = OpVariable {pointer} Function\n");
        id
    }

    pub(super) fn declare_objects(&mut self, slot: &str) {
        let id = slot.to_owned();
        let (class, shape) = (Class::Global, Shape::Word);
        let start = Pointer { id, class, shape, before: 0, after: SLOT_WORDS - 1 };
        self.objects.push(Object { start, tricks: TRICKS.to_vec() });
        for _ in 0..2 + self.below(4) {
            let shape = self.pick(&LOCAL_SHAPES);
            let start = self.local(shape);
            let tricks = (0..self.pick(&[0, 1, 1, 1, 2, 3])).map(|_| self.pick(TRICKS)).collect();
            self.objects.push(Object { start, tricks });
        }
        if self.below(3) == 0 {
            let start = self.local(LOCAL_SHAPES[4]);
            self.state.cursor = Some(self.part_at(&start, &[0]));
            self.objects.push(Object { start, tricks: vec![Trick::Cursor] });
        }
    }

    /// A new variable, written whole or word by word.
    fn local(&mut self, shape: Shape) -> Pointer {
        let ty = self.type_of(shape);
        let id = self.variable(&ty);
        let start = Pointer { id, class: Class::Local, shape, before: 0, after: shape.words() };
        if self.below(3) == 0 {
            let is_constant = self.rng.bool();
            let value = self.composite(shape, is_constant);
            self.line(format!("OpStore {} {value}", start.id));
            return start;
        }
        for path in shape.paths() {
            let (word, value) = (self.part_at(&start, &path), self.composite(Shape::Word, false));
            self.line(format!("OpStore {word} {value}"));
        }
        start
    }

    /// Its words are likely to differ, so that a read of the wrong one shows.
    fn composite(&mut self, shape: Shape, is_constant: bool) -> Id {
        if shape == Shape::Word {
            let constant = self.rng.u32(..);
            let (constant, value) = (self.word(constant), self.value());
            return match is_constant || self.rng.bool() {
                true => constant,
                false => self.emit(format!("OpIAdd %uint {constant} {value}")),
            };
        }
        let parts = shape.parts().into_iter().map(|part| self.composite(part, is_constant));
        let (parts, ty) = (Vec::from_iter(parts).join(" "), self.type_of(shape));
        match is_constant {
            true => self.global(format!("OpConstantComposite {ty} {parts}")),
            false => self.emit(format!("OpCompositeConstruct {ty} {parts}")),
        }
    }

    /// A pointer to the word at the end of a path.
    fn part_at(&mut self, whole: &Pointer, path: &[u32]) -> Id {
        if path.is_empty() {
            return whole.id.clone();
        }
        let indices = Vec::from_iter(path.iter().map(|index| self.word(*index))).join(" ");
        let ty = self.pointer_type(whole.class, "%uint");
        self.emit(format!("OpInBoundsAccessChain {ty} {} {indices}", whole.id))
    }

    /// Some words stay unread, so that there are dead stores.
    pub(super) fn observe_objects(&mut self) {
        for object in self.objects.clone() {
            let odds = self.pick(&[1, 2, 8]);
            for path in object.start.shape.paths() {
                if self.below(odds) == 0 {
                    let word = self.part_at(&object.start, &path);
                    let value = self.emit(format!("OpLoad %uint {word}"));
                    self.observe(&value);
                }
            }
        }
    }

    pub(super) fn read(&mut self) -> Id {
        let object = self.pick(&self.objects.clone());
        if object.start.shape != Shape::Word && self.below(8) == 0 {
            return self.read_whole(&object.start);
        }
        let word = self.word_in(&object);
        if self.uses(&object, Trick::Distance) {
            return self.distance(&object.start, &word);
        }
        if self.uses(&object, Trick::Call) {
            return self.exchange_in_call(&word);
        }
        let (pointer, ty) = self.in_any_width(&object, &word);
        let value = self.emit(format!("OpLoad {ty} {pointer}{}", alignment(ty)));
        if ty == "%uint" {
            return value;
        }
        let narrowed = self.emit(format!("OpUConvert %uint {value}"));
        if ty == "%byte" {
            return narrowed;
        }
        let shift = self.long(32);
        let high = self.emit(format!("OpShiftRightLogical %ulong {value} {shift}"));
        self.observe(&narrowed);
        self.emit(format!("OpUConvert %uint {high}"))
    }

    fn read_whole(&mut self, whole: &Pointer) -> Id {
        let (ty, path) = (self.type_of(whole.shape), self.pick(&whole.shape.paths()));
        let value = self.emit(format!("OpLoad {ty} {}", whole.id));
        let path = Vec::from_iter(path.iter().map(u32::to_string)).join(" ");
        self.emit(format!("OpCompositeExtract %uint {value} {path}"))
    }

    pub(super) fn write(&mut self) {
        let object = self.pick(&self.objects.clone());
        let word = self.word_in(&object);
        if self.uses(&object, Trick::Copy) {
            return self.copy_with_spare(&word);
        }
        let (pointer, ty) = self.in_any_width(&object, &word);
        let mut value = self.composite(Shape::Word, false);
        if ty != "%uint" {
            value = self.emit(format!("OpUConvert {ty} {value}"));
        }
        self.line(format!("OpStore {pointer} {value}{}", alignment(ty)));
    }

    /// Copies up to two words between the pointer and a new variable.
    fn copy_with_spare(&mut self, word: &Pointer) {
        let spare = self.local(PAIR);
        let (first, size) = (self.part_at(&spare, &[0]), self.long(4 * word.after.min(2) as u64));
        let (to, from) = self.pick(&[(&word.id, &first), (&first, &word.id)]);
        let copy = match self.rng.bool() {
            true => format!("OpCopyMemorySized {to} {from} {size}"),
            false => format!("OpCopyMemory {to} {from}"),
        };
        self.line(copy);
        let value = self.read_whole(&spare);
        self.observe(&value);
    }

    /// The pointer as it is, or cast to reach one byte or two words. With the type it points to.
    fn in_any_width(&mut self, object: &Object, word: &Pointer) -> (Id, &'static str) {
        if !self.uses(object, Trick::Width) {
            return (word.id.clone(), "%uint");
        }
        let pointee = if word.after > 1 && self.rng.bool() { "%ulong" } else { "%byte" };
        let ty = self.pointer_type(word.class, pointee);
        let cast = self.emit(format!("OpBitcast {ty} {}", word.id));
        let step = self.index(if pointee == "%byte" { 4 * word.after } else { word.after / 2 });
        (self.emit(format!("OpInBoundsPtrAccessChain {ty} {cast} {step}")), pointee)
    }

    pub(super) fn uses(&mut self, object: &Object, trick: Trick) -> bool {
        object.tricks.contains(&trick) && self.below(object.tricks.len() + 2) < 2
    }
}

/// Two words need not start at a multiple of eight.
fn alignment(ty: &str) -> &'static str {
    if ty == "%ulong" { " Aligned 4" } else { "" }
}
