//! Ways to make one pointer from another without leaving the object.

use std::mem;

use super::memory::{Class, Object, PAIR, Shape};
use super::{Generator, Id};

#[derive(Clone)]
pub struct Pointer {
    pub id: Id,
    pub class: Class,
    pub shape: Shape,
    /// How many words of its object are sure to lie before it.
    pub before: u32,
    /// How many are sure to lie at it and after it.
    pub after: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trick {
    /// `OpPtrAccessChain` to a neighbour. Like a compiler's output, it may cross from one member of
    /// a struct to the next.
    Step,
    /// A bitcast between a composite and its words.
    Cast,
    /// A bitcast to bytes or to 64 bits.
    Width,
    /// Arithmetic on the address as an integer.
    Integer,
    /// The difference of two addresses.
    Distance,
    /// A function steps the pointer, and returns it or reads and writes through it.
    Call,
    Select,
    /// The pointer is stored in a variable and loaded again.
    Spill,
    Generic,
    Copy,
    /// The pointer goes through phis.
    Cursor,
}

pub const TRICKS: &[Trick] = {
    use Trick::*;
    &[Step, Step, Step, Cast, Width, Integer, Distance, Call, Call, Select, Spill, Generic, Copy]
};

impl Generator {
    /// A pointer to some word of the object.
    pub(super) fn word_in(&mut self, object: &Object) -> Pointer {
        let mut pointer = object.start.clone();
        while pointer.shape != Shape::Word {
            pointer = self.disguised(object, pointer);
            if pointer.shape != Shape::Word {
                pointer = self.part_of(pointer);
            }
        }
        pointer = self.disguised(object, pointer);
        while pointer.shape != Shape::Word {
            pointer = self.part_of(pointer);
        }
        if object.tricks.contains(&Trick::Cursor) {
            self.swap_with_cursor(pointer)
        } else {
            pointer
        }
    }

    fn disguised(&mut self, object: &Object, mut pointer: Pointer) -> Pointer {
        for &trick in &object.tricks {
            if !self.uses(object, trick) {
                continue;
            }
            pointer = match trick {
                Trick::Step => self.stepped(pointer),
                Trick::Cast => self.cast(pointer),
                Trick::Integer => self.stepped_as_integer(pointer),
                Trick::Call => self.stepped_in_call(pointer),
                Trick::Select => self.selected(pointer),
                Trick::Spill => self.spilled(pointer),
                Trick::Generic => self.through_generic(pointer),
                Trick::Width | Trick::Distance | Trick::Copy | Trick::Cursor => pointer,
            };
        }
        pointer
    }

    fn type_of_pointer(&mut self, pointer: &Pointer) -> Id {
        let pointee = self.type_of(pointer.shape);
        self.pointer_type(pointer.class, &pointee)
    }

    /// Gives `result` an instruction of its own type.
    fn derive(&mut self, result: Pointer, op: &str, operands: &str) -> Pointer {
        let ty = self.type_of_pointer(&result);
        Pointer { id: self.emit(format!("{op} {ty} {operands}")), ..result }
    }

    fn part_of(&mut self, whole: Pointer) -> Pointer {
        let parts = whole.shape.parts();
        let offset = |at: usize| parts[..at].iter().map(|part| part.words()).sum::<u32>();
        let (least, most, index) = if matches!(whole.shape, Shape::Array(..)) && self.below(6) == 0
        {
            (0, parts.len() - 1, self.index(parts.len() as u32))
        } else {
            let at = self.below(parts.len());
            (at, at, self.word(at as u32))
        };
        let (op, element) = match self.below(6) {
            0 => ("OpInBoundsPtrAccessChain", self.word(0)),
            1 | 2 => ("OpAccessChain", String::new()),
            _ => ("OpInBoundsAccessChain", String::new()),
        };
        let operands = format!("{} {element} {index}", whole.id);
        let (before, after) = (whole.before + offset(least), whole.after - offset(most));
        self.derive(Pointer { shape: parts[least], before, after, ..whole }, op, &operands)
    }

    /// A signed 64-bit count of elements by which the pointer may move, and its bounds afterwards.
    fn step(&mut self, pointer: &Pointer) -> (Id, Pointer) {
        let size = pointer.shape.words() as i64;
        let (before, after) = (pointer.before as i64, pointer.after as i64);
        let least = self.rng.i64(-(before / size)..after / size);
        let most = if self.rng.bool() { least } else { self.rng.i64(least..after / size) };
        let mut count = self.long(least as u64);
        if most > least {
            let more = self.index((most - least + 1) as u32);
            let more = self.emit(format!("OpUConvert %ulong {more}"));
            count = self.emit(format!("OpIAdd %ulong {count} {more}"));
        }
        let (before, after) = ((before + least * size) as u32, (after - most * size) as u32);
        (count, Pointer { before, after, ..pointer.clone() })
    }

    fn stepped(&mut self, pointer: Pointer) -> Pointer {
        let (count, moved) = self.step(&pointer);
        let op = self.pick(&["OpPtrAccessChain", "OpInBoundsPtrAccessChain"]);
        self.derive(moved, op, &format!("{} {count}", pointer.id))
    }

    fn stepped_as_integer(&mut self, pointer: Pointer) -> Pointer {
        let (count, moved) = self.step(&pointer);
        let (size, address) = (self.long(4 * pointer.shape.words() as u64), self.address(&pointer));
        let mut bytes = self.emit(format!("OpIMul %ulong {count} {size}"));
        // pocl's compiler hangs on a global pointer that goes to an integer and straight back, so
        // the sum has a zero in it that cannot be folded.
        if pointer.class == Class::Global {
            let shift = self.long(32);
            let zero = self.emit(format!("OpShiftRightLogical %ulong %item {shift}"));
            bytes = self.emit(format!("OpIAdd %ulong {bytes} {zero}"));
        }
        let sum = self.emit(format!("OpIAdd %ulong {address} {bytes}"));
        self.derive(moved, "OpConvertUToPtr", &sum)
    }

    fn address(&mut self, pointer: &Pointer) -> Id {
        self.emit(format!("OpConvertPtrToU %ulong {}", pointer.id))
    }

    pub(super) fn distance(&mut self, from: &Pointer, to: &Pointer) -> Id {
        let (from, to) = (self.address(from), self.address(to));
        let bytes = self.emit(format!("OpISub %ulong {to} {from}"));
        self.emit(format!("OpUConvert %uint {bytes}"))
    }

    fn cast(&mut self, pointer: Pointer) -> Pointer {
        let shape = match pointer.shape {
            Shape::Word if pointer.after < 2 => return pointer,
            Shape::Word => self.pick(&[PAIR, Shape::Array(&Shape::Word, 2)]),
            _ => Shape::Word,
        };
        let source = pointer.id.clone();
        let cast = self.derive(Pointer { shape, ..pointer }, "OpBitcast", &source);
        if self.rng.bool() { self.stepped(cast) } else { cast }
    }

    fn selected(&mut self, first: Pointer) -> Pointer {
        let (second, condition) = (self.stepped(first.clone()), self.condition());
        let operands = format!("{condition} {} {}", first.id, second.id);
        let (before, after) = (first.before.min(second.before), first.after.min(second.after));
        self.derive(Pointer { before, after, ..first }, "OpSelect", &operands)
    }

    fn spilled(&mut self, pointer: Pointer) -> Pointer {
        let ty = self.type_of_pointer(&pointer);
        let variable = self.variable(&ty);
        self.line(format!("OpStore {variable} {}", pointer.id));
        self.derive(pointer, "OpLoad", &variable)
    }

    fn through_generic(&mut self, pointer: Pointer) -> Pointer {
        let generic = Pointer { class: Class::Generic, ..pointer };
        let source = generic.id.clone();
        let generic = self.derive(generic, "OpPtrCastToGeneric", &source);
        let moved = if self.rng.bool() { self.stepped(generic) } else { generic };
        let source = moved.id.clone();
        self.derive(Pointer { class: pointer.class, ..moved }, "OpGenericCastToPtr", &source)
    }

    fn swap_with_cursor(&mut self, word: Pointer) -> Pointer {
        let Some(cursor) = self.state.cursor.clone() else { return word };
        if word.after > 1 && self.rng.bool() {
            self.state.cursor = Some(word.id.clone());
        }
        self.stepped(Pointer { id: cursor, before: 0, after: 2, ..word })
    }

    fn stepped_in_call(&mut self, pointer: Pointer) -> Pointer {
        let ty = self.type_of_pointer(&pointer);
        let function = self.helper(&ty, &ty, |_, moved| moved);
        let (count, moved) = self.step(&pointer);
        self.derive(moved, "OpFunctionCall", &format!("{function} {} {count}", pointer.id))
    }

    /// A function reads a word near the pointer, and may change it.
    pub(super) fn exchange_in_call(&mut self, word: &Pointer) -> Id {
        let ty = self.type_of_pointer(word);
        let function = self.helper("%uint", &ty, |g, moved| {
            let old = g.emit(format!("OpLoad %uint {moved}"));
            if g.rng.bool() {
                let new = g.emit(format!("OpNot %uint {old}"));
                g.line(format!("OpStore {moved} {new}"));
            }
            old
        });
        let (count, _) = self.step(word);
        self.emit(format!("OpFunctionCall %uint {function} {} {count}", word.id))
    }

    /// A function of a pointer and a count. `body` is given the pointer moved by the count.
    fn helper(&mut self, result: &str, pointer: &str, body: impl Fn(&mut Self, Id) -> Id) -> Id {
        let caller = mem::take(&mut self.code);
        let signature = self.global(format!("OpTypeFunction {result} {pointer} %ulong"));
        let control = self.pick(&["None", "None", "DontInline"]);
        let function = self.emit(format!("OpFunction {result} {control} {signature}"));
        let base = self.emit(format!("OpFunctionParameter {pointer}"));
        let count = self.emit("OpFunctionParameter %ulong");
        self.emit("OpLabel");
        let moved = self.emit(format!("OpInBoundsPtrAccessChain {pointer} {base} {count}"));
        let value = body(self, moved);
        self.line(format!("OpReturnValue {value}\nOpFunctionEnd"));
        self.helpers += &mem::replace(&mut self.code, caller);
        function
    }
}
