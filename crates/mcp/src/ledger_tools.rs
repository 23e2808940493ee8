//! The tools for a ledger. Their actor is the server's, and none of them deletes, grants or reviews.

use std::io;

use ledger::assertions::Proposal;
use ledger::calls::Call;
use ledger::pack::Request;
use serde_json::Value;

use crate::arguments::Arguments;
use crate::server::Reply;
use crate::tool::{CommandLine, Services, Tool, parse};

pub(crate) static TOOLS: [Tool; 2] = [
    Tool {
        name: "pack",
        description: "Gives the assertions of a matter that bear on a query, with their status and quotations, or abstains. \
                      Only what is accepted, supported and not contested is settled. Set passages to get source text to quote.",
        arguments: || Arguments::of::<CommandLine<Request>>(&[]),
        output: |schemas| Some(schemas.ledger_reply),
        is_read_only: false,
        run: call::<Request>,
    },
    Tool {
        name: "assert",
        description: "Adds an assertion to the ledger, if its quotation is in that source. \
                      Give a deadline, a commitment or a decision the risk high.",
        arguments: || Arguments::of::<CommandLine<Proposal>>(&[]),
        output: |schemas| Some(schemas.ledger_reply),
        is_read_only: false,
        run: call::<Proposal>,
    },
];

fn call<C: clap::Args + Call>(
    arguments: &Arguments,
    given: &Value,
    services: Services<'_>,
) -> io::Result<Reply> {
    let ledger = services.ledger.ok_or_else(|| io::Error::other("there is no ledger"))?;
    Ok(ledger
        .call(parse::<C>(arguments, given)?)
        .unwrap_or_else(|why| command::Answer::error(&why))
        .into())
}
