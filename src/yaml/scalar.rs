//! What a scalar means to a YAML 1.1 reader such as kubectl.

/// A scalar with its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar<'t> {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(&'t str),
}

impl<'t> Scalar<'t> {
    #[inline]
    pub(super) fn is_null(plain: &str) -> bool {
        matches!(plain, "" | "~" | "null" | "Null" | "NULL")
    }

    /// Reads a scalar that has neither quotes nor a tag.
    pub(crate) fn from_plain(text: &'t str) -> Self {
        match text {
            _ if Self::is_null(text) => Self::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Self::Bool(true),
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Self::Bool(false),
            ".nan" | ".NaN" | ".NAN" => Self::Float(f64::NAN),
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Self::Float(f64::INFINITY),
            "-.inf" | "-.Inf" | "-.INF" => Self::Float(f64::NEG_INFINITY),
            _ if text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => {
                number(&text.replace('_', "")).unwrap_or(Self::Text(text))
            }
            _ => Self::Text(text),
        }
    }
}

fn number(text: &str) -> Option<Scalar<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if let Some(value) = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-'])) {
        return Some(Scalar::Integer(if text.starts_with('-') { -value } else { value }));
    }
    let numeric = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    text.parse().ok().filter(|value: &f64| numeric && value.is_finite()).map(Scalar::Float)
}

#[cfg(test)]
mod tests {
    use super::Scalar::{self, *};

    #[test]
    fn plain_scalars_follow_yaml_1_1() {
        let cases = [
            ("on", Bool(true)),
            ("N", Bool(false)),
            ("~", Null),
            ("0644", Integer(420)),
            ("0o17", Integer(15)),
            ("-0x1f", Integer(-31)),
            ("1_000", Integer(1000)),
            ("1e3", Float(1000.0)),
            ("09", Float(9.0)),
            (".5", Float(0.5)),
            ("1.2.3", Text("1.2.3")),
            ("-inf", Text("-inf")),
            ("100m", Text("100m")),
            ("-", Text("-")),
        ];
        for (text, expected) in cases {
            assert_eq!(Scalar::from_plain(text), expected, "{text}");
        }
    }
}
