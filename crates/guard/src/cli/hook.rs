//! The guard around a tool call, for `onrecord hook`. A layer in shadow only raises its alerts.

use std::io::{self, Write};

use clap::Args;
use command::guard::{EventError, Paths, Stage, Verdict, read_event};
use diagnostics::Outcome;
use document::Document;
use scanner::Severity;
use serde::Deserialize;
use serde_json::Value;

use crate::alert::Layer;
use crate::config::Config;
use crate::gates::{Call, text_of};
use crate::{BadRequest, Error, Guard};

#[derive(Debug, Args)]
pub(super) struct Hook {
    #[arg(value_enum)]
    stage: Stage,
    #[command(flatten)]
    paths: Paths,
}

#[derive(Debug, Deserialize)]
struct ToolUse {
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
    /// What Claude Code gives in its place when the call has failed.
    #[serde(default)]
    error: Value,
    #[serde(default)]
    extra: Value,
}

impl ToolUse {
    fn source(&self) -> &str {
        let named =
            ["url", "file_path", "path"].iter().find_map(|key| self.tool_input[key].as_str());
        named.or(self.tool_input["urls"][0].as_str()).unwrap_or(&self.tool_name)
    }

    /// Claude Code gives it as JSON, and Hermes as text that is mostly JSON.
    fn result(&self) -> Value {
        match &self.extra["result"] {
            Value::Null if self.tool_response.is_null() => self.error.clone(),
            Value::Null => self.tool_response.clone(),
            Value::String(text) => {
                serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into())
            }
            other => other.clone(),
        }
    }
}

impl Hook {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let (json, read) = read_event();
        let call = read
            .and_then(|()| Ok(serde_json::from_str(&diagnostics::replace_lone_surrogates(&json))?));
        let verdict = match self.stage {
            Stage::Before => self.verdict(Layer::Tools, |guard| before(guard, call)),
            Stage::After | Stage::Failed => {
                self.verdict(Layer::Scan, |guard| after(guard, call, &json))
            }
        };
        Ok(serde_json::to_writer(out, &verdict).map(|()| Outcome::Holds)?)
    }

    /// `judge` gives the objection, if there is one.
    fn verdict(
        &self,
        layer: Layer,
        judge: impl FnOnce(&Guard) -> Result<Option<String>, Error>,
    ) -> Verdict {
        let config = match Config::load(&self.paths) {
            Ok(config) => config,
            Err(error) => return Verdict::broken(&error, true),
        };
        let is_enforced = config.is_enforced(layer);
        let judged = Guard::new(config, &self.paths)
            .and_then(|guard| judge(&guard).inspect(|_| super::send_alerts(&guard, &self.paths)));
        match judged {
            Ok(Some(objection)) if is_enforced => Verdict::Objection(objection),
            Ok(_) => Verdict::Silent,
            Err(error) => Verdict::broken(&error, is_enforced),
        }
    }
}

fn before(guard: &Guard, call: Result<ToolUse, EventError>) -> Result<Option<String>, Error> {
    let call = call.map_err(|why| Error::Invalid(BadRequest::Event(why)))?;
    let call = Call { tool: call.tool_name, phase: None, input: call.tool_input };
    let reasons = guard.check_tool(&call)?.reasons.into_iter().map(|reason| reason.message);
    Ok(reasons.reduce(|all, next| format!("{all}; {next}")))
}

/// An event that does not parse is scanned whole.
fn after(
    guard: &Guard,
    call: Result<ToolUse, EventError>,
    json: &str,
) -> Result<Option<String>, Error> {
    let (text, source) = match &call {
        Ok(call) => (text_of(&call.result()), call.source()),
        Err(_) => (text_of(&json.into()), "an unknown tool"),
    };
    let (scan, _) = guard.watch(&Document::from_text(text, source), source)?;
    let warning = || format!("this result scans as {}", scan.summary());
    Ok((scan.severity() >= Severity::Medium).then(warning))
}
