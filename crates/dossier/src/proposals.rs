//! What a model proposes: in the file of `--claims`, or in its reply to a page.

use std::path::Path;

use diagnostics::Source;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Fault, Result};

const MOST: usize = 500;
const MAX_BYTES: usize = 4 << 20;

/// A model's word, and so anybody's text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub(crate) predicate: String,
    pub(crate) value: String,
    pub(crate) quote: String,
    pub(crate) source: String,
}

pub(crate) fn read(file: &Path) -> Result<Vec<Proposal>> {
    let text = text::read_file(file, text::Charsets::Guess, MAX_BYTES)
        .map_err(|why| Error::at(file, why))?;
    let list = record::json::parse(&Source::new(file, &text))
        .map_err(|fault| Error::Unable(Fault::Malformed(fault)))?;
    let list = list.as_array().ok_or_else(|| Error::at(file, Fault::NoList))?;
    if list.len() > MOST {
        return Err(Error::at(file, Fault::TooManyClaims(MOST)));
    }
    let proposal = |(number, item): (usize, &Value)| {
        let member = |name: &str| {
            text_of(&item[name])
                .ok_or_else(|| Error::at(file, Fault::NoMember { number, name: name.to_owned() }))
        };
        Ok(Proposal {
            predicate: member("predicate")?,
            value: member("value")?,
            quote: member("quote")?,
            source: member("source")?,
        })
    };
    (1..).zip(list).map(proposal).collect()
}

/// Models put words or a fence around their JSON. A member that is missing is empty, and fails at the gate.
pub(crate) fn in_reply(reply: &str, source: &str) -> Option<Vec<Proposal>> {
    let list: Vec<Value> =
        serde_json::from_str(reply.get(reply.find('[')?..=reply.rfind(']')?)?).ok()?;
    let proposal = |item: &Value| {
        let [predicate, value, quote] =
            ["predicate", "value", "quote"].map(|it| text_of(&item[it]).unwrap_or_default());
        Proposal { predicate, value, quote, source: source.to_owned() }
    };
    Some(list.iter().take(MOST).map(proposal).collect())
}

fn text_of(member: &Value) -> Option<String> {
    member.as_str().map(str::to_owned).or_else(|| Some(member.as_number()?.to_string()))
}
