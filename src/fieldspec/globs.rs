//! Many patterns with `*`, of which those that fit a text are found without trying each.

use foldhash::HashMap;

use super::pattern::fits;

/// A few texts are compared faster than one is hashed.
const MOST_COMPARED: usize = 8;

pub(crate) struct Globs<T> {
    /// The patterns without a star.
    whole: ByText<T>,
    /// The others, by the length of the text after their last star.
    endings: Vec<(usize, ByText<Starred<T>>)>,
    /// Those that end in a star, by the length of the text before their first.
    beginnings: Vec<(usize, ByText<Starred<T>>)>,
}

struct Starred<T> {
    /// Empty if the text that the pattern is filed under is all that it asks for.
    parts: Vec<String>,
    value: T,
}

enum ByText<T> {
    Few(Vec<(Box<str>, T)>),
    Many(HashMap<Box<str>, Vec<T>>),
}

impl<T> Default for Globs<T> {
    fn default() -> Self {
        Self { whole: ByText::Few(Vec::new()), endings: Vec::new(), beginnings: Vec::new() }
    }
}

impl<'p> FromIterator<&'p str> for Globs<()> {
    fn from_iter<I: IntoIterator<Item = &'p str>>(patterns: I) -> Self {
        let mut globs = Self::default();
        patterns.into_iter().for_each(|pattern| globs.insert(pattern.split('*'), ()));
        globs
    }
}

impl<T: Copy> Globs<T> {
    /// `parts` are what stands before, between and after the stars.
    pub(super) fn insert<'p>(&mut self, parts: impl Iterator<Item = &'p str>, value: T) {
        let parts: Vec<&str> = parts.collect();
        let (groups, text) = match parts[..] {
            [] => return,
            [whole] => return self.whole.insert(whole, value),
            [beginning, .., ""] => (&mut self.beginnings, beginning),
            [_, .., ending] => (&mut self.endings, ending),
        };
        let position = groups.partition_point(|(length, _)| *length < text.len());
        if groups.get(position).is_none_or(|(length, _)| *length != text.len()) {
            groups.insert(position, (text.len(), ByText::Few(Vec::new())));
        }
        let is_plain = matches!(parts[..], ["", _] | [_, ""]);
        let parts = if is_plain { Vec::new() } else { parts.into_iter().map(str::to_owned).collect() };
        groups[position].1.insert(text, Starred { parts, value });
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        let mut found = false;
        self.for_each_match(text, |_| found = true);
        found
    }

    /// Visits the value of each pattern that fits.
    #[inline]
    pub(super) fn for_each_match(&self, text: &str, mut visit: impl FnMut(T)) {
        self.whole.for_each(text, |value| visit(*value));
        if !(self.endings.is_empty() && self.beginnings.is_empty()) {
            self.for_each_starred_match(text, visit);
        }
    }

    fn for_each_starred_match(&self, text: &str, mut visit: impl FnMut(T)) {
        let mut try_pattern = |starred: &Starred<T>| {
            if starred.parts.is_empty() || fits(starred.parts.iter().map(String::as_str), text) {
                visit(starred.value);
            }
        };
        for (length, patterns) in self.endings.iter().take_while(|(length, _)| *length <= text.len()) {
            if let Some(ending) = text.get(text.len() - length..) {
                patterns.for_each(ending, &mut try_pattern);
            }
        }
        for (length, patterns) in self.beginnings.iter().take_while(|(length, _)| *length <= text.len()) {
            if let Some(beginning) = text.get(..*length) {
                patterns.for_each(beginning, &mut try_pattern);
            }
        }
    }
}

impl<T> ByText<T> {
    fn insert(&mut self, text: &str, value: T) {
        match self {
            Self::Many(map) => map.entry(text.into()).or_default().push(value),
            Self::Few(list) if list.len() < MOST_COMPARED => list.push((text.into(), value)),
            Self::Few(list) => {
                let mut map: HashMap<Box<str>, Vec<T>> = HashMap::default();
                for (text, value) in list.drain(..).chain([(text.into(), value)]) {
                    map.entry(text).or_default().push(value);
                }
                *self = Self::Many(map);
            }
        }
    }

    #[inline]
    fn for_each(&self, text: &str, visit: impl FnMut(&T)) {
        match self {
            Self::Few(list) => {
                list.iter().filter(|(known, _)| **known == *text).map(|(_, value)| value).for_each(visit)
            }
            Self::Many(map) => map.get(text).into_iter().flatten().for_each(visit),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fieldspec::glob;

    proptest! {
        #[test]
        fn the_index_finds_what_trying_each_pattern_finds(
            patterns in prop::collection::vec("[abé*]{0,4}", 0..80),
            text in "[abé]{0,5}",
        ) {
            let mut globs = Globs::default();
            patterns.iter().enumerate().for_each(|(number, pattern)| globs.insert(pattern.split('*'), number));
            let mut found = Vec::new();
            globs.for_each_match(&text, |number| found.push(number));
            found.sort_unstable();
            let expected: Vec<usize> = (0..patterns.len()).filter(|number| glob(&patterns[*number], &text)).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
