//! The tool gate: an allow-list for each phase, so that an agent which is reading cannot act.

use diagnostics::wording::quoted;
use globset::{Glob, GlobMatcher};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Reason, Verdict};
use crate::alert::Layer;
use crate::config::Phase;
use crate::{BadRequest, Error, Fault, Guard};

/// The tools of Hermes and of Claude Code that change nothing but the agent's own plan.
/// Hermes's `tool_call` is not among them, since it runs any other tool.
const READING: &str = "web_search web_extract read_file search_files session_search skill_view skills_list vision_analyze todo \
    todo_list tool_search tool_describe clarify \
    Read Grep Glob WebFetch WebSearch Skill TodoWrite AskUserQuestion ToolSearch TaskCreate TaskGet TaskList TaskUpdate \
    TaskOutput SubagentHandback StructuredOutput EnterPlanMode WaitForMcpServers CronList ListAgents";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Call {
    pub tool: String,
    /// By default, the one that was last set.
    pub phase: Option<Phase>,
    /// Its arguments, in which a canary is looked for.
    #[serde(default)]
    pub input: Value,
}

#[derive(Debug, Serialize)]
pub(crate) struct Permitted {
    /// The one by which it was judged.
    pub phase: Phase,
    pub locked: bool,
}

impl Guard {
    pub(crate) fn check_tool(&self, call: &Call) -> Result<Verdict<Permitted>, Error> {
        if text::is_blank(&call.tool) {
            return Err(Error::Invalid(BadRequest::NamelessTool));
        }
        let (current, locked_by) = self.phase()?;
        let phase = call.phase.filter(|_| locked_by.is_none()).unwrap_or(current);
        let is_allowed = match self.config.tools.allow.get(&phase) {
            Some(names) => matchers(names)?.iter().any(|name| name.is_match(&call.tool)),
            None => phase == Phase::Execution || text::is_among(READING, &call.tool),
        };
        let lock =
            if locked_by.is_some() { ", to which a critical alert has locked it" } else { "" };
        let denial = || {
            Reason::new(
                "tool-denied",
                format!(
                    "{} is not allowed in the phase {}{lock}",
                    quoted(&call.tool),
                    phase.name()
                ),
            )
        };
        let mut reasons = Vec::from_iter((!is_allowed).then(denial));
        if !self.store.live_canaries()?.is_empty() {
            reasons.extend(Reason::leak(
                &self.scan_value(&serde_json::json!([call.tool, call.input]))?,
            ));
        }
        self.decide(Layer::Tools, &call.tool, reasons, |_| Permitted {
            phase,
            locked: locked_by.is_some(),
        })
    }

    /// Finds a slip in the settings before the first call does.
    pub(crate) fn validate_tool_patterns(&self) -> Result<(), Error> {
        self.config.tools.allow.values().try_for_each(|names| matchers(names).map(drop))
    }
}

fn matchers(names: &[String]) -> Result<Vec<GlobMatcher>, Error> {
    let matcher = |name: &String| Glob::new(name).map(|glob| glob.compile_matcher());
    names
        .iter()
        .map(matcher)
        .collect::<Result<_, _>>()
        .map_err(|error| Error::Broken(Fault::ToolPattern(error)))
}
