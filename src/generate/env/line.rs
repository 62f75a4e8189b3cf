//! The lines of an env file, and what can be wrong with one.

/// A line that cannot be read. It says why, never what the line holds.
#[derive(Debug, PartialEq, Eq)]
pub struct EnvError {
    pub(in crate::generate) line: usize,
    pub(in crate::generate) problem: &'static str,
    pub(in crate::generate) cure: &'static str,
}

/// The lines that remain, each with its number.
pub(super) type Lines<'a> = std::vec::IntoIter<(usize, &'a [u8])>;

pub(super) fn text(line: usize, bytes: &[u8]) -> Result<&str, EnvError> {
    str::from_utf8(bytes).map_err(|_| EnvError {
        line,
        problem: "is not UTF-8",
        cure: "Save the file as UTF-8, or put binary data under files.",
    })
}
