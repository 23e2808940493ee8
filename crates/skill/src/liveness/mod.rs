//! Whether an installed skill works: each helper is run through the folder's own script, as an
//! agent would run it, and must be able to pass, to fail and to report an error.

mod surroundings;
mod trials;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;
use std::{panic, thread};

use diagnostics::wording::counted;
use diagnostics::{Finding, Level, Rule, Source};
use record::schema::Schema;

use self::trials::TrialFolder;
use crate::integrity::{self, MISSING_FILE};
use crate::manifest::Manifest;

pub(crate) static RULES: &[&Rule] = &[&DEAD_HELPER, &BROKEN_SCHEMA, &surroundings::OTHER_VERSION];

static DEAD_HELPER: Rule = Rule {
    id: "liveness-helper",
    level: Level::Failure,
    summary: "Each helper script passes a true case, fails a false one and reports an error, in time.",
    reason: "A helper that always says yes looks healthy until it is asked something false.",
    remedy: "Run the script by hand as the message shows, and mend what it reports.",
};

static BROKEN_SCHEMA: Rule = Rule {
    id: "liveness-schema",
    level: Level::Failure,
    summary: "The skill's copy of the record schema parses, can be enforced, and admits an ordinary record.",
    reason: "Agents write their records from it.",
    remedy: "Restore references/evidence-record.schema.json.",
};

#[derive(Debug)]
pub struct Section {
    pub title: &'static str,
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub enum Line {
    Ok(String),
    Fail(Finding),
    Info(String),
    Unknown(&'static str),
}

/// `timeout` applies to each run of a helper.
pub fn check(root: &Path, hermes_home: Option<&Path>, timeout: Duration) -> Vec<Section> {
    let (installed, integrity) = if root.is_dir() {
        let (self_tests, integrity) = run_helpers(root, timeout);
        let files = ["SKILL.md", "scripts/liveness_check.sh"].map(|name| present(root, name));
        let in_hermes = surroundings::in_hermes(root, hermes_home);
        (
            files.into_iter().chain(schema(root)).chain(self_tests).chain(in_hermes).collect(),
            integrity,
        )
    } else {
        let missing = Finding::in_file(
            &MISSING_FILE,
            root,
            "there is no such folder; run `onrecord skill install`, or give --root",
        );
        (vec![Line::Fail(missing)], vec![Line::Unknown("not checked, since there is no folder")])
    };
    let behaviour = Line::Unknown("no check of files can show that a model follows the protocol");
    vec![
        Section { title: "L1. Files and self-tests", lines: installed },
        Section { title: "L2. Integrity", lines: integrity },
        Section {
            title: "L3. Calibration log (optional)",
            lines: vec![Line::Info(calibration(hermes_home))],
        },
        Section { title: "L4. Behaviour", lines: vec![behaviour] },
    ]
}

fn present(root: &Path, name: &str) -> Line {
    let file = root.join(name);
    if fs::metadata(&file).is_ok_and(|found| found.is_file() && found.len() > 0) {
        Line::Ok(format!("{name} is present"))
    } else {
        Line::Fail(Finding::in_file(&MISSING_FILE, &file, "is missing or empty"))
    }
}

fn schema(root: &Path) -> Vec<Line> {
    let name = crate::SCHEMA;
    let file = root.join(name);
    let compiled = text::read_file(&file, text::Charsets::Unicode, crate::MAX_BYTES)
        .map_err(|error| vec![record::files::unreadable(&file, &error)])
        .and_then(|text| Schema::compile(&Source::new(&file, &text)));
    match compiled {
        Ok(schema) if !schema.violations(&trials::record("ENTAILS")).is_empty() => {
            vec![Line::Fail(Finding::in_file(
                &BROKEN_SCHEMA,
                &file,
                "it refuses an ordinary record",
            ))]
        }
        Ok(_) => vec![Line::Ok(format!("{name} is a schema that can be enforced"))],
        Err(findings) => findings
            .into_iter()
            .map(|finding| Line::Fail(Finding { rule: &BROKEN_SCHEMA, ..finding }))
            .collect(),
    }
}

/// The lines of the self-tests, and those of the integrity checker. The helpers run side by side,
/// so that a skill in which all of them hang costs one timeout.
fn run_helpers(root: &Path, timeout: Duration) -> (Vec<Line>, Vec<Line>) {
    let bench = match TrialFolder::new(root, timeout) {
        Ok(bench) => bench,
        Err(error) => {
            let failure = Finding::in_file(
                &DEAD_HELPER,
                root,
                format!("the self-tests could not be set up: {error}"),
            );
            return (
                vec![Line::Fail(failure)],
                vec![Line::Unknown("not checked, since the self-tests could not run")],
            );
        }
    };
    let manifest = Manifest::read(root);
    let version = manifest.iter().flatten().find_map(|it| it.onrecord_version.as_deref());
    let (self_tests, mut integrity) = thread::scope(|scope| {
        let bench = &bench;
        let helpers = [&trials::VERIFIER, &trials::RECORD_CHECKER, &trials::PROVENANCE_CHECKER]
            .map(|helper| scope.spawn(move || bench.try_helper(helper)));
        let versions = version
            .map(|version| scope.spawn(move || surroundings::versions(root, version, bench)));
        let integrity = bench.try_helper(&trials::INTEGRITY_CHECKER);
        let finished = helpers
            .into_iter()
            .chain(versions)
            .flat_map(|run| run.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        (finished.collect(), integrity)
    });
    // A script that was tampered with cannot vouch for its own digest.
    if matches!(integrity[..], [Line::Ok(_)]) && !matches!(manifest, Ok(None)) {
        let failed = |finding| Line::Fail(Finding { relevelled: Some(Level::Failure), ..finding });
        integrity.extend(integrity::check(root).into_iter().map(failed));
    }
    (self_tests, integrity)
}

fn calibration(hermes_home: Option<&Path>) -> String {
    let log = hermes_home
        .map(|home| home.join("scripts/anti_halluc/calibration.jsonl"))
        .filter(|log| log.is_file());
    let Some(log) = log else { return "there is none".to_owned() };
    let Ok(file) = File::open(&log) else { return format!("{} could not be read", log.display()) };
    let age = file
        .metadata()
        .and_then(|found| found.modified())
        .ok()
        .and_then(|time| time.elapsed().ok());
    let age =
        age.map_or_else(String::new, |age| format!(", last changed {}h ago", age.as_secs() / 3600));
    let lines = BufReader::new(file).split(b'\n').map_while(Result::ok).count();
    format!("{}: {}{age}", log.display(), counted(lines as u64, "line"))
}
