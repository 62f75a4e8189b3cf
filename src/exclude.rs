//! The paths that `--exclude` leaves out.

use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};

#[derive(Default)]
pub(crate) struct Exclusions(GlobSet);

impl Exclusions {
    /// As in .gitignore, `*` stays within one name, and a pattern without a slash matches at any depth.
    pub(crate) fn pattern(text: &str) -> Result<Glob, globset::Error> {
        let text = text.trim_end_matches('/');
        let depth = if text.contains('/') { "" } else { "**/" };
        GlobBuilder::new(&format!("{depth}{}", text.trim_start_matches("./"))).literal_separator(true).build()
    }

    pub(crate) fn new(patterns: &[Glob]) -> Result<Self, globset::Error> {
        GlobSet::new(patterns).map(Self)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a pattern matches this path or a directory above it.
    pub(crate) fn cover(&self, path: &Path) -> bool {
        let path = path.strip_prefix(".").unwrap_or(path);
        path.ancestors().any(|part| part.file_name().is_some() && self.0.is_match(part))
    }

    /// The same for a path that may lead through directories above the user's own, whose names must not count.
    pub(crate) fn cover_named(&self, path: &Path) -> bool {
        if path.is_absolute() || path.starts_with("..") { self.0.is_match(path) } else { self.cover(path) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_gitignore() {
        let covers = |pattern: &str, path: &str| {
            Exclusions::new(&[Exclusions::pattern(pattern).unwrap()]).unwrap().cover(Path::new(path))
        };
        for pattern in ["a/**", "a", "./a/", "b", "*.yaml", "a/*/c.yaml", "**/b/**"] {
            assert!(covers(pattern, "./a/b/c.yaml"), "{pattern}");
        }
        for pattern in ["b/**", "./b", "a/*.yaml", "c"] {
            assert!(!covers(pattern, "./a/b/c.yaml"), "{pattern}");
        }
    }
}
