//! Types in words.

use crate::ir::{TypeKind, TypeView};

/// A type that nests deeper than this, or in a cycle, is cut short.
const DEEPEST: usize = 4;

/// `noun` after "a" or "an".
pub(super) fn article(noun: &str) -> String {
    let takes_an = noun.starts_with(['a', 'e', 'i', 'o', 'u', 'O', '8']);
    format!("{} {noun}", if takes_an { "an" } else { "a" })
}

impl TypeView<'_> {
    /// The type in words, such as "a vector of 3 32-bit floats", for messages.
    pub fn describe(self) -> String {
        let (mut text, mut ty) = (String::new(), self);
        for _ in 0..DEEPEST {
            let (words, inner) = match ty.kind() {
                TypeKind::Void => return text + "void",
                TypeKind::Pointer { class, pointee } => {
                    (format!("a pointer into {class} to "), pointee)
                }
                TypeKind::Array { element, .. } => {
                    let count = ty.member_count().map(|count| format!("{count} "));
                    let (count, id) = (count.unwrap_or_default(), ty.id().unwrap_or(0));
                    (format!("an array (%{id}) of {count}elements, each "), element)
                }
                TypeKind::RuntimeArray { element } => {
                    ("a runtime array of elements, each ".into(), element)
                }
                TypeKind::SampledImage { image } => ("a sampler with ".into(), image),
                _ => return text + &article(&ty.noun()),
            };
            text += &words;
            ty = inner;
        }
        text + &format!("the type %{}", ty.id().unwrap_or(0))
    }

    pub(super) fn noun(self) -> String {
        match self.kind() {
            TypeKind::Vector { component, count } => {
                format!("vector of {count} {}s", component.scalar_noun())
            }
            TypeKind::Matrix { column, count } => {
                let (rows, noun) = (column.lanes(), column.scalar().scalar_noun());
                format!("matrix of {count} columns of {rows} {noun}s")
            }
            TypeKind::Struct { .. } => {
                let name = self.name().map(|name| format!("{name:?} ")).unwrap_or_default();
                format!("struct {name}(%{})", self.id().unwrap_or(0))
            }
            TypeKind::Image(image) => format!(
                "{}{}{} image (%{}) of {}s",
                if image.multisampled { "multisampled " } else { "" },
                if image.arrayed { "arrayed " } else { "" },
                image.dim,
                self.id().unwrap_or(0),
                image.sampled_type.scalar_noun(),
            ),
            TypeKind::UntypedPointer { class } => format!("untyped pointer into {class}"),
            TypeKind::Sampler => "sampler".into(),
            _ => self.scalar_noun(),
        }
    }

    fn scalar_noun(self) -> String {
        match self.kind() {
            TypeKind::Bool => "boolean".into(),
            TypeKind::Int { width, signed: true } => format!("{width}-bit signed integer"),
            TypeKind::Int { width, signed: false } => format!("{width}-bit unsigned integer"),
            TypeKind::Float { width, encoding: None } => format!("{width}-bit float"),
            TypeKind::Float { encoding: Some(encoding), .. } => format!("{encoding} float"),
            _ => format!("{} (%{})", self.op(), self.id().unwrap_or(0)),
        }
    }
}
