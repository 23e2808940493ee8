//! The tools for a repository. Each answers in the words of its command, and with that command's JSON.

use std::io;
use std::path::PathBuf;

use checks::Check;
use clap::Args;
use command::output::{Format, Labels, Sink};
use diagnostics::format::{json, summary};
use evidence::Workspace;
use evidence::entail::EntailOptions;
use evidence::write::{self, NewClaim, Receipt};
use gate::{AuditOptions, Options};
use serde_json::Value;
use time::OffsetDateTime;

use crate::arguments::Arguments;
use crate::server::Reply;
use crate::tool::{CommandLine, Services, Tool, parse};

pub(crate) static TOOLS: [Tool; 5] = [
    Tool {
        name: "verify",
        description: "Runs one check, and records nothing. The status is FOUND, NOT_FOUND (within the scope given) or ERROR. \
                      ERROR does not mean absent.",
        arguments: || Arguments::of::<CommandLine<Verify>>(&[]),
        output: |schemas| Some(schemas.observation),
        is_read_only: false,
        run: verify,
    },
    Tool {
        name: "add",
        description: "Runs a check and, if it bears the claim out, writes the claim's record in .evidence/. \
                      Cite the record as [^id]. After a miss nothing is written.",
        arguments: || Arguments::of::<CommandLine<NewClaim>>(&["standalone"]),
        output: |schemas| Some(schemas.receipt),
        is_read_only: false,
        run: add,
    },
    Tool {
        name: "check",
        description: "Checks the records, and observes their evidence again. Each finding names its rule, which `explain` takes.",
        arguments: || Arguments::of::<CommandLine<CheckRecords>>(&[]),
        output: |schemas| Some(schemas.report),
        is_read_only: false,
        run: check,
    },
    Tool {
        name: "audit",
        description: "Checks what documents, or a text of yours, say about the repository: paths, lines, links, names, scripts, \
                      commits, versions and quotations. It needs no records, runs nothing and writes nothing.",
        arguments: || Arguments::of::<CommandLine<Audit>>(&[]),
        output: |schemas| Some(schemas.report),
        is_read_only: true,
        run: audit,
    },
    Tool {
        name: "explain",
        description: "Gives a rule's reason, its remedy and the skill's page about it, or lists every rule.",
        arguments: || Arguments::of::<CommandLine<Explain>>(&[]),
        output: |_| None,
        is_read_only: true,
        run: explain,
    },
];

#[derive(Args)]
struct Verify {
    /// Look at the files as they are in this revision
    #[arg(long)]
    at: Option<String>,
    #[command(subcommand)]
    check: Check,
}

fn verify(arguments: &Arguments, given: &Value, services: Services<'_>) -> io::Result<Reply> {
    let Verify { at, check } = parse(arguments, given)?;
    let (observation, mut text) =
        (evidence::verify(check, at.as_deref(), &services.workspace()?), Vec::new());
    json::write_line(&mut text, &observation.to_json())?;
    Ok(Reply { text, json: Some(observation.to_json()) })
}

fn add(arguments: &Arguments, given: &Value, services: Services<'_>) -> io::Result<Reply> {
    let (claim, workspace) =
        (parse::<NewClaim>(arguments, given)?.into_claim()?, services.workspace()?);
    let id = claim.id.clone();
    let written = match evidence::permit(&claim.check, &workspace) {
        Ok(()) => write::add(vec![claim], &EntailOptions::default(), &workspace, &()).pop(),
        Err(refusal) => Some(Receipt::of(id.as_deref(), Err(refusal))),
    };
    let receipt = written.ok_or_else(|| io::Error::other("nothing was written"))?;
    Ok(Reply { text: receipt.text(false).into_bytes(), json: Some(receipt.to_json()) })
}

#[derive(Args)]
struct CheckRecords {
    /// Ids or files of records, folders of them, or Markdown that cites them [default: every record]
    paths: Vec<PathBuf>,
    /// Also judge what was done to the records since the merge base with this revision
    #[arg(long)]
    base: Option<String>,
    /// Fail on warnings, and on what was not re-checked
    #[arg(long)]
    strict: bool,
    /// Fetch web sources again, instead of trusting their snapshots
    #[arg(long)]
    refetch: bool,
}

fn check(arguments: &Arguments, given: &Value, services: Services<'_>) -> io::Result<Reply> {
    let (CheckRecords { paths, base, strict, refetch }, workspace) =
        (parse(arguments, given)?, services.workspace()?);
    paths.iter().try_for_each(|path| workspace.confine(path))?;
    let options = Options {
        paths,
        now: OffsetDateTime::now_utc(),
        strict,
        refetch,
        entail: EntailOptions::default(),
        base,
        page: false,
        audit: None,
    };
    run_gate("onrecord check", &options, &workspace)
}

#[derive(Args)]
struct Audit {
    /// Documents, or folders of them [default: those that git tracks, unless there is a text]
    paths: Vec<PathBuf>,
    /// Markdown to audit, such as an answer or a pull request's description
    #[arg(long)]
    text: Option<String>,
    /// Fail only on what was broken or added since the merge base with this revision
    #[arg(long)]
    base: Option<String>,
    /// Also ask the web about links, quotations from them, DOIs and arXiv ids
    #[arg(long)]
    refetch: bool,
    /// Also list what was not checked
    #[arg(long)]
    verbose: bool,
}

fn audit(arguments: &Arguments, given: &Value, services: Services<'_>) -> io::Result<Reply> {
    let (Audit { paths, text, base, refetch, verbose }, workspace) =
        (parse(arguments, given)?, services.workspace()?);
    paths.iter().try_for_each(|path| workspace.confine(path))?;
    // As a whole path, `-` is a file's name. Standard input is the protocol's.
    let paths = paths.iter().map(|path| workspace.root().join(path)).collect();
    let audit = Some(AuditOptions { paths, text, verbose, ..AuditOptions::default() });
    let (now, entail) = (OffsetDateTime::now_utc(), EntailOptions::default());
    let options = Options {
        paths: Vec::new(),
        now,
        strict: false,
        refetch,
        entail,
        base,
        page: false,
        audit,
    };
    run_gate("onrecord audit", &options, &workspace)
}

fn run_gate(tool: &'static str, options: &Options, workspace: &Workspace) -> io::Result<Reply> {
    let report = gate::check(workspace, options, &()).report;
    let labels = Labels { tool, verdict: None, counts: Some(summary::rechecked) };
    let render = |format: Format| {
        let mut text = Vec::new();
        format.write(Sink::buffer(&mut text), &labels, &report, workspace.root()).map(|()| text)
    };
    let json = serde_json::from_slice(&render(Format::Json)?)?;
    Ok(Reply { text: render(Format::Human)?, json: Some(json) })
}

#[derive(Args)]
struct Explain {
    /// The id of a rule, as a finding gives it
    rule: Option<String>,
}

fn explain(arguments: &Arguments, given: &Value, services: Services<'_>) -> io::Result<Reply> {
    let mut text = Vec::new();
    (services.embedded.explain)(parse::<Explain>(arguments, given)?.rule.as_deref(), &mut text)?;
    Ok(Reply { text, json: None })
}
