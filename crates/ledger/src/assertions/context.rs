//! An assertion's quotations as they stand in their sources, for whoever must judge it.

use std::rc::Rc;

use serde::Serialize;

use super::{Citation, Viewer};
use crate::quoting::{self};
use crate::screening::sanitized;
use crate::sources::Source;
use crate::{Id, Ledger, Result};

#[derive(Debug, Serialize)]
pub struct Context {
    pub id: Id,
    pub quotations: Vec<InContext>,
}

#[derive(Debug, Serialize)]
pub struct InContext {
    #[serde(flatten)]
    pub citation: Citation,
    pub about: Source,
    /// Both are empty if the source gives orders, or only its quotations were kept.
    pub untrusted_before: String,
    pub untrusted_after: String,
}

impl Ledger {
    pub fn context(&self, id: &Id) -> Result<Context> {
        let cited = self.disclose(Some(id), |session| {
            let stored = Viewer::current(session).stored(&session.assertion(id)?)?;
            let each = stored.citations.iter().map(|(quoted, source)| {
                let is_shown = source.facts.is_whole() && !source.facts.gives_orders();
                let bytes =
                    is_shown.then(|| session.bytes(&source.row, &source.facts)).transpose()?;
                let about =
                    session.describe_with(&source.row, Some(source.facts.clone()))?.redacted();
                Ok((quoted.excerpt.clone(), Rc::clone(source), about, bytes))
            });
            each.collect::<Result<Vec<_>>>()
        })?;
        // After the transaction, so that no writer waits for a PDF.
        let mut quotations = Vec::new();
        for (excerpt, source, about, bytes) in cited {
            let document = bytes.map(|it| quoting::load_stored(&it, &source.facts)).transpose()?;
            let around = document.and_then(|it| quoting::surroundings(&it, &excerpt.text).ok());
            let [before, after] = around.map(|it| [it.before, it.after]).unwrap_or_default();
            quotations.push(InContext {
                citation: Citation::new(&source, excerpt)?,
                about,
                untrusted_before: sanitized_fragment(&before)?,
                untrusted_after: sanitized_fragment(&after)?,
            });
        }
        Ok(Context { id: id.clone(), quotations })
    }
}

/// With the space at its ends, which parts it from the quotation.
fn sanitized_fragment(text: &str) -> Result<String> {
    let (start, rest) = text.split_at(text.len() - text.trim_start().len());
    let (words, end) = rest.split_at(rest.trim_end().len());
    Ok(format!("{start}{}{end}", sanitized(words.to_owned())?.trim()))
}
