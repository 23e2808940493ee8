//! `list` and `show`, which say what is stored and observe nothing.

use std::io::{self, Write};

use checks::{Item, Record};
use clap::Args;
use command::Network;
use command::output::{Output, Plain};
use diagnostics::format::{json, line};
use diagnostics::wording::{escape_controls, shortened};
use diagnostics::{Finding, Outcome};
use evidence::store::Store;
use record::given;
use system::process::shell_words;

#[derive(Debug, Args)]
pub(super) struct List {
    #[command(flatten)]
    output: Output<Plain>,
}

impl List {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let workspace = super::workspace(Network::default())?;
        let store = Store::open(&workspace);
        let (mut records, mut faults) = (Vec::new(), Vec::<Finding>::new());
        for stored in &store.records {
            stored.parse(&workspace).map_or_else(
                |findings| faults.extend(findings.into_iter().take(1)),
                |record| records.push(record),
            );
        }
        let state = |record: &Record<'_>| {
            if record.retracted.is_some() {
                "retracted".to_owned()
            } else {
                record.state.to_string()
            }
        };
        let id_width = records
            .iter()
            .map(|record| record.claim_id.chars().count().min(40))
            .max()
            .unwrap_or_default();
        let state_width =
            records.iter().map(|record| state(record).len()).max().unwrap_or_default();
        self.output.emit(out, |format, sink| {
            for record in &records {
                let (id, claim) = (&*record.claim_id, shortened(&record.claim, 200));
                let row = format!(
                    "{id:id_width$}  {:state_width$}  {}  {claim}",
                    state(record),
                    record.risk_tier
                );
                match format {
                    Plain::Human => writeln!(sink.out, "{}", escape_controls(&row))?,
                    Plain::Json => json::write_line(&mut *sink.out, record)?,
                }
            }
            let is_empty = store.records.is_empty() && format == Plain::Human;
            if is_empty {
                writeln!(sink.out, "There are no records; `onrecord add` writes one.")
            } else {
                Ok(())
            }
        })?;
        let faults = line::render_all(faults.iter().chain(store.unread.findings()));
        if faults.is_empty() { Ok(Outcome::Holds) } else { Err(io::Error::other(faults)) }
    }
}

#[derive(Debug, Args)]
pub(super) struct Show {
    /// The record's id, as `onrecord list` gives it
    id: String,
    #[command(flatten)]
    output: Output<Plain>,
}

impl Show {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let workspace = super::workspace(Network::default())?;
        let store = Store::open(&workspace);
        let (stored, record) = store.find(&self.id, &workspace)?;
        let heading = format!(
            "{}  {}  {}  {}",
            record.state,
            record.risk_tier,
            record.claim_type,
            stored.file.display()
        );
        let lines = [vec![heading], describe(&record)].concat();
        self.output.emit(out, |format, sink| match format {
            Plain::Json => json::write_line(sink.out, &record),
            Plain::Human => {
                lines.iter().try_for_each(|line| writeln!(sink.out, "{}", escape_controls(line)))
            }
        })?;
        Ok(Outcome::Holds)
    }
}

fn describe(record: &Record<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut say = |label: &str, text: &str| lines.push(format!("{label:11} {text}"));
    say("claim", &record.claim);
    record.retracted.iter().for_each(|retraction| {
        say("retracted", &format!("{}: {}", retraction.at, retraction.reason))
    });
    given(&record.scope).iter().for_each(|scope| say("scope", scope));
    given(&record.intent_constraint).iter().for_each(|intent| say("intent", intent));
    record.residual_unknowns.iter().for_each(|unknown| say("unknown", unknown));
    record.depends_on.iter().for_each(|id| say("depends on", id));
    record.revisions.iter().for_each(|revision| {
        say(
            "revised",
            &format!("{}, from \"{}\" ({})", revision.at, revision.claim, revision.state),
        )
    });
    lines.extend(record.evidence.iter().flat_map(describe_item));
    lines
}

/// What onrecord observed is kept apart from what the author asserts.
fn describe_item(item: &Item<'_>) -> Vec<String> {
    let mut lines = vec![String::new(), item.location()];
    let mut say = |label: &str, text: &str| lines.push(format!("  {label:11}{text}"));
    let when = given(&item.retrieved_at).unwrap_or("at an unknown time");
    let seen = match (given(&item.evidence_span), item.has_failed()) {
        (Some(span), _) => format!("\"{span}\""),
        (None, true) => "an error".to_owned(),
        (None, false) if item.check.is_some() => "nothing".to_owned(),
        (None, false) => "no span".to_owned(),
    };
    say(if item.check.is_some() { "observed" } else { "typed" }, &format!("{seen}, {when}"));
    item.context.iter().for_each(|context| say("within", context));
    item.check.iter().for_each(|check| say("check", &shell_words(&check.words())));
    let purpose = if item.absent {
        ", as an absence"
    } else if item.is_falsifier() {
        ", as a search for counter-evidence"
    } else {
        ""
    };
    say("asserted", &format!("{}{purpose}", item.entailment));
    say(
        "lineage",
        &format!("{}: {}", item.lineage, given(&item.lineage_basis).unwrap_or("no basis is given")),
    );
    item.commit.iter().filter(|_| item.pinned).for_each(|commit| say("pinned to", commit));
    item.ttl_seconds.iter().for_each(|&ttl| {
        say("ttl", &humantime::format_duration(std::time::Duration::from_secs(ttl)).to_string())
    });
    item.watch.iter().for_each(|watch| say("watches", &watch.globs.join(", ")));
    item.superseded.iter().for_each(|gone| {
        say("superseded", &format!("{}, from {}: {}", gone.at, gone.was, gone.reason))
    });
    lines
}
