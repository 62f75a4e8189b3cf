//! A new document that is kept as text, which takes a third of the memory of its `Value`.

use super::emit::{self, Syntax};
use super::value::Value;

/// A map in block YAML, with `\n` at the end of each line.
pub(crate) struct Rendered(pub(super) Box<str>);

impl From<Value> for Rendered {
    fn from(map: Value) -> Self {
        // A copy fits exactly, and leaves the roomy buffer free for the next document.
        Self(emit::document(&map, Syntax::YAML).as_str().into())
    }
}

impl Rendered {
    /// Writes it on a new line, as an item of an indented list.
    pub(super) fn write_item(&self, writer: &mut emit::Writer, indent: usize) {
        for (index, line) in self.0.split_terminator('\n').enumerate() {
            if line.is_empty() {
                writer.new_line(0);
            } else {
                writer.new_line(indent);
                writer.out.extend([if index == 0 { "- " } else { "  " }, line]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::yaml::{Edits, Rendered, Tree, Value};

    #[test]
    fn it_is_written_as_its_value_would_be() {
        let long_key = "k".repeat(2000);
        let data = Value::text_map([("a", "one\n\n  two\n"), ("on", "\u{2028}"), ("<<", ""), (&long_key, "x")]);
        let value = Value::fields([("data", Some(data)), ("list", Some(Value::List(vec![true.into()])))]);
        for text in ["l:\n- x\n", "l:\r\n    - x", "l: [x]", "{\"l\": [\n  1\n]}", "l: &l\n- x\nm: *l\n"] {
            let tree = Tree::parse(text.to_owned()).unwrap();
            let list = tree.documents().next().unwrap().get("l").unwrap();
            let (mut direct, mut rendered) = (Edits::default(), Edits::default());
            direct.push(list, value.clone());
            rendered.push_rendered(list, vec![Rendered::from(value.clone())]);
            assert_eq!(rendered.apply(&tree), direct.apply(&tree));
            assert!(rendered.evaluate(list) == direct.evaluate(list));
        }
    }
}
