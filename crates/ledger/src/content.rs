//! Bytes in a request or a reply.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// In JSON it is a string, or `{"base64": …}`.
#[derive(Clone, Debug, Default)]
pub struct Content(pub Vec<u8>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a string, or {\"base64\": …}")]
enum Written {
    Text(String),
    Encoded { base64: String },
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Written::Encoded { base64: BASE64_STANDARD.encode(&self.0) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Written::deserialize(deserializer)? {
            Written::Text(text) => Ok(Self(text.into())),
            Written::Encoded { base64 } => {
                BASE64_STANDARD.decode(base64).map(Self).map_err(D::Error::custom)
            }
        }
    }
}

impl JsonSchema for Content {
    fn schema_name() -> Cow<'static, str> {
        "Content".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"oneOf": [
            {"type": "string"},
            {
                "type": "object", "required": ["base64"], "additionalProperties": false,
                "properties": {"base64": {"type": "string", "contentEncoding": "base64"}},
            },
        ]})
    }
}
