//! The setting `checksums`, which is a switch with a third position.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, de};

use crate::yaml::Scalar;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Checksums {
    #[default]
    Off,
    /// Of the objects whose values can be read.
    Plain,
    All,
}

impl<'de> Deserialize<'de> for Checksums {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Scalar::from_plain(&String::deserialize(deserializer)?) {
            Scalar::Null | Scalar::Bool(false) => Ok(Self::Off),
            Scalar::Bool(true) => Ok(Self::Plain),
            Scalar::Text("all") => Ok(Self::All),
            _ => Err(de::Error::custom("expected true, false or all")),
        }
    }
}

impl JsonSchema for Checksums {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Checksums".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({"enum": [true, false, "all"]})
    }
}
