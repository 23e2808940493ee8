//! The tools for a ledger. Their actor is the server's, and none of them deletes, grants or reviews.

use std::io;

use ledger::Ledger;
use mcp::Reply;
use serde_json::Value;

use super::super::answer::Answer;
use super::super::ledger::Telling;
use super::arguments::Arguments;
use super::tools::{Line, Means, Tool, parse};

const REPLY: &str = include_str!("../../../../../schema/ledger-reply.schema.json");

pub(super) static TOOLS: [Tool; 2] = [
    Tool {
        name: "pack",
        description: "Gives the assertions of a matter that bear on a query, with their status and quotations, or abstains. \
                      Only what is accepted, supported and not contested is settled. Set passages to get source text to quote.",
        arguments: || Arguments::of::<Line<ledger::pack::Request>>(&[]),
        output: Some(REPLY),
        is_read_only: false,
        run: |arguments, given, means| call(arguments, given, means, Ledger::pack),
    },
    Tool {
        name: "assert",
        description: "Adds an assertion to the ledger, if its quotation is in that source. \
                      Give a deadline, a commitment or a decision the risk high.",
        arguments: || Arguments::of::<Line<ledger::assertions::Proposal>>(&[]),
        output: Some(REPLY),
        is_read_only: false,
        run: |arguments, given, means| {
            call(arguments, given, means, |ledger, it| ledger.assert(it, None))
        },
    },
];

fn call<A: clap::Args, T: Telling>(
    arguments: &Arguments,
    given: &Value,
    means: Means<'_>,
    work: fn(&Ledger, &A) -> ledger::Result<T>,
) -> io::Result<Reply> {
    let ledger = means.ledger.ok_or_else(|| io::Error::other("there is no ledger"))?;
    Ok(Answer::of(work(ledger, &parse(arguments, given)?)).into())
}
