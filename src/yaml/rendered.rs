//! A new document that is written straight to text, which is quicker and smaller than building its `Value`.

use super::emit::{Syntax, Writer};

/// A map in block YAML, with `\n` at the end of each line.
pub(crate) struct Rendered(pub(super) Box<str>);

/// Writes the entries of one map. A field's name must be one that needs no quotes.
pub(crate) struct Fields<'w> {
    writer: &'w mut Writer,
    indent: usize,
}

impl Rendered {
    /// `fill` must write at least one field.
    pub(crate) fn new(fill: impl FnOnce(&mut Fields<'_>)) -> Self {
        let mut writer = Writer::new(Syntax::YAML);
        // Room for a small Secret.
        writer.out.reserve(512);
        fill(&mut Fields { writer: &mut writer, indent: 0 });
        writer.new_line(0);
        // Each field starts a new line, so the first break goes. A copy fits exactly, and leaves the roomy buffer free
        // for the next document.
        Self(writer.out[1..].into())
    }

    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    /// Writes it on a new line, as an item of an indented list.
    pub(super) fn write_item(&self, writer: &mut Writer, indent: usize) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', self.0.as_bytes()) {
            if start == 0 {
                writer.new_line(indent);
                writer.out.push_str("- ");
            } else {
                writer.new_line(if start == end { 0 } else { indent + 2 });
            }
            writer.out.push_str(&self.0[start..end]);
            start = end + 1;
        }
    }
}

impl Fields<'_> {
    fn start(&mut self, field: &'static str) {
        self.writer.new_line(self.indent);
        self.writer.out.push_str(field);
        self.writer.out.push(':');
    }

    pub(crate) fn text(&mut self, field: &'static str, text: &str) {
        self.start(field);
        self.writer.block_text(text, self.indent + 2);
    }

    pub(crate) fn set_true(&mut self, field: &'static str) {
        self.start(field);
        self.writer.out.push_str(" true");
    }

    /// `fill` must write at least one field.
    pub(crate) fn map(&mut self, field: &'static str, fill: impl FnOnce(&mut Fields<'_>)) {
        self.start(field);
        fill(&mut Fields { writer: self.writer, indent: self.indent + 2 });
    }

    /// A map of any keys to texts, which may be empty.
    pub(crate) fn texts<K: AsRef<str>, V: AsRef<str>>(
        &mut self,
        field: &'static str,
        entries: impl IntoIterator<Item = (K, V)>,
    ) {
        self.start(field);
        let (indent, mut entries) = (self.indent + 2, entries.into_iter().peekable());
        if entries.peek().is_none() {
            self.writer.out.push_str(" {}");
        }
        for (key, text) in entries {
            self.writer.new_line(indent);
            self.writer.key(key.as_ref(), Some(indent));
            self.writer.block_text(text.as_ref(), indent + 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::yaml::{self, Edits, Rendered, Syntax, Tree, Value};

    #[test]
    fn it_is_written_as_its_value_would_be() {
        let long_key = "k".repeat(2000);
        let data = [("a", "one\n\n  two\n"), ("on", "\u{2028}"), ("<<", ""), (&long_key, "x\ny")];
        let inner = Value::fields([("name", Some("1".into())), ("data", Some(Value::text_map(data)))]);
        let (lines, nothing) = (Some("a\nb".into()), Some(Value::Map(Vec::new())));
        let value =
            Value::fields([("type", lines), ("inner", Some(inner)), ("none", nothing), ("flag", Some(true.into()))]);
        let render = || {
            Rendered::new(|fields| {
                fields.text("type", "a\nb");
                fields.map("inner", |inner| {
                    inner.text("name", "1");
                    inner.texts("data", data);
                });
                fields.texts("none", data.into_iter().take(0));
                fields.set_true("flag");
            })
        };
        assert_eq!(render().text(), yaml::document(&value, Syntax::YAML));
        for text in ["l:\n- x\n", "l:\r\n    - x", "l: [x]", "{\"l\": [\n  1\n]}", "l: &l\n- x\nm: *l\n"] {
            let tree = Tree::parse(text.to_owned()).unwrap();
            let list = tree.documents().next().unwrap().get("l").unwrap();
            let (mut direct, mut rendered) = (Edits::default(), Edits::default());
            direct.push(list, value.clone());
            rendered.push_rendered(list, vec![render()]);
            assert_eq!(rendered.apply(&tree), direct.apply(&tree));
            assert!(rendered.evaluate(list) == direct.evaluate(list));
        }
    }
}
