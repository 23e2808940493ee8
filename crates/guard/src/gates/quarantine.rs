//! Quarantine: a model with no tools reads the source, and only fields of a known shape come out.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use diagnostics::Source;
use diagnostics::wording::quoted;
use document::Document;
use record::schema::Schema;
use scanner::{Score, Severity};
use serde::Serialize;
use serde_json::Value;
use system::process;
use text::Sha256;
use time::OffsetDateTime;

use super::prune::prune;
use super::{Reason, Verdict, scrubbed};
use crate::alert::Layer;
use crate::{BadRequest, Error, Fault, Guard, NoAnswer, config};

const BUILT_IN: (&str, &str) = ("summary", include_str!("../../summary.schema.json"));
const FLAG: &str = "injection_suspected";
const TIMEOUT: Duration = Duration::from_secs(60);
const MAX_OUTPUT: u64 = 1 << 20;
/// An extractor may keep its model or its login there.
const FOLDERS: [&str; 3] = ["HOME", "TMPDIR", "USERPROFILE"];

#[derive(Debug)]
pub(crate) struct Quarantined<'a> {
    pub schema_name: &'a str,
    pub content: &'a Document,
    /// Of the source's bytes.
    pub digest: &'a Sha256,
    pub source: &'a str,
    /// The caller's own, where no extractor is configured.
    pub extraction: Option<Value>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Extracted {
    /// `None` if it is blocked, or is not valid.
    pub extraction: Option<Value>,
    /// The source scanned as medium or worse, or the extraction said so.
    pub injection_suspected: bool,
    /// Of the source.
    pub score: Score,
    pub severity: Severity,
    /// How many unknown fields were dropped.
    pub dropped: usize,
}

impl Guard {
    pub(crate) fn quarantine(&self, request: Quarantined<'_>) -> Result<Verdict<Extracted>, Error> {
        let (schema, shape) = self.schema(request.schema_name)?;
        let (scan, _) = self.watch(request.content, request.source)?;
        let offered = match (request.extraction, self.config.quarantine.extractor.is_empty()) {
            (Some(own), true) => Ok(own),
            (Some(_), false) => {
                return Err(Error::Invalid(BadRequest::NeedlessExtraction));
            }
            (None, true) => Ok(serde_json::from_str(&request.content.text)
                .map_err(|_| Error::Invalid(BadRequest::NoExtraction))?),
            (None, false) => {
                let wrapped = scanner::sanitize(request.content)?.wrapped(request.digest);
                let output = self.extract(&wrapped, request.schema_name, &shape, request.source)?;
                serde_json::from_str::<Value>(output.trim_start_matches('\u{feff}'))
                    .map_err(|_| output)
            }
        };

        // A leak counts wherever it is, in a field that will be dropped too.
        let whole = offered.clone().unwrap_or_else(Value::String);
        let mut reasons = Vec::from_iter(Reason::leak(&self.scan_value(&whole)?));
        let injection_suspected = scan.severity() >= Severity::Medium
            || !matches!(whole[FLAG], Value::Null | Value::Bool(false));
        let (mut extraction, mut dropped) = (None, 0);
        match offered {
            Err(_) => reasons.push(Reason::new(
                "not-json",
                "the extractor printed something other than one JSON value",
            )),
            Ok(mut value) => {
                if let Some(members) =
                    value.as_object_mut().filter(|_| shape["properties"].get(FLAG).is_some())
                {
                    members.insert(FLAG.to_owned(), injection_suspected.into());
                } else if let Some(members) = value.as_object_mut() {
                    members.remove(FLAG);
                }
                dropped = prune(&mut value, &shape);
                let clean = scrubbed(&value)?;
                if reasons.is_empty() {
                    reasons.extend(
                        Reason::of_scan(&self.scan_value(&value)?)
                            .or(Reason::of_scan(&self.scan_value(&clean)?)),
                    );
                }
                // The validator's own words would quote the value, which is what must not get out.
                let faults = schema.violations(&clean);
                let paths: Vec<_> =
                    faults.iter().take(5).map(|(_, problem)| quoted(&problem.pointer)).collect();
                reasons.extend((!faults.is_empty()).then(|| {
                    Reason::new(
                        "schema-violation",
                        format!("it breaks the schema at {}", paths.join(", ")),
                    )
                }));
                extraction = faults.is_empty().then_some(clean);
            }
        }
        self.decide(Layer::Quarantine, request.source, reasons, |passes| Extracted {
            extraction: extraction.filter(|_| passes),
            injection_suspected,
            score: scan.score,
            severity: scan.severity(),
            dropped,
        })
    }

    /// Compiled, and as it was written.
    fn schema(&self, name: &str) -> Result<(Schema, Value), Error> {
        let schemas = &self.config.quarantine.schemas;
        let (file, text) = match schemas.get(name).map(|file| self.config.folder.join(file)) {
            Some(file) => (file.clone(), config::read(&file)?),
            None if name == BUILT_IN.0 => (PathBuf::from(name), BUILT_IN.1.to_owned()),
            None => {
                let known: Vec<_> =
                    schemas.keys().map(String::as_str).chain([BUILT_IN.0]).collect();
                return Err(Error::Invalid(BadRequest::NoSchema {
                    name: name.to_owned(),
                    known: known.join(", "),
                }));
            }
        };
        let schema = Schema::compile(&Source::new(&file, &text))
            .map_err(|findings| Error::Broken(Fault::Schema(findings)))?;
        Ok((schema, serde_json::from_str(&text).map_err(|error| Error::at(&file, error))?))
    }

    /// Finds a slip in the settings before the first request does.
    pub(crate) fn validate_schemas(&self) -> Result<(), Error> {
        self.config.quarantine.schemas.keys().try_for_each(|name| self.schema(name).map(drop))
    }

    /// Runs in an empty folder, with little of our environment. That it has no tools is its owner's word.
    fn extract(
        &self,
        text: &str,
        name: &str,
        schema: &Value,
        source: &str,
    ) -> Result<String, Error> {
        let (settings, canary) =
            (&self.config.quarantine, self.store.canary(false, OffsetDateTime::now_utc())?);

        let run = || -> Result<_, process::Error> {
            let (isolation, mut input) = (process::Isolation::new()?, tempfile::tempfile()?);
            input.write_all(text.as_bytes()).and_then(|()| input.rewind())?;
            // A word such as `./extract.py` is a path from the settings.
            let beside = |word: &String| {
                word.strip_prefix("./")
                    .map_or(Path::new(word).to_owned(), |file| self.config.folder.join(file))
            };
            let passed = FOLDERS.into_iter().chain(settings.pass_env.iter().map(String::as_str));
            let mut command = isolation
                .command(&Vec::from_iter(settings.extractor.iter().map(beside)), passed)?;
            command.envs([
                ("ONRECORD_SCHEMA_NAME", name),
                ("ONRECORD_SCHEMA", &schema.to_string()),
                ("ONRECORD_CANARY", &canary.token),
            ]);
            command.stdin(input);
            isolation.capture(
                command,
                settings.timeout.map_or(TIMEOUT, |timeout| timeout.0),
                MAX_OUTPUT,
            )
        };
        match run().map_err(|error| Error::Unanswered(NoAnswer::Extractor(error)))? {
            output if output.code == 0 => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
            output => {
                let said = [output.stdout, output.stderr]
                    .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
                let leak = Reason::leak(&self.scan_value(&said.as_slice().into())?);
                self.decide(Layer::Quarantine, source, Vec::from_iter(leak), drop)?;
                Err(Error::Unanswered(NoAnswer::ExtractorExited(output.code)))
            }
        }
    }
}
