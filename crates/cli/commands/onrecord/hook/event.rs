//! What a host sends to a hook.

use std::path::PathBuf;

use command::guard::{EventError, Stage};
use serde::Deserialize;

use super::Host;

#[derive(Debug)]
pub(super) enum Event {
    Finish(Turn),
    /// The guard reads the rest of it.
    Tool(Stage),
}

/// The agent is about to finish.
#[derive(Debug)]
pub(super) struct Turn {
    pub(super) cwd: PathBuf,
    /// `None` if the host did not pass it on.
    pub(super) answer: Option<String>,
    /// The files that were edited, where the host tells.
    pub(super) changed: Vec<PathBuf>,
    pub(super) transcript: Option<PathBuf>,
    /// It has been sent back already, or cannot be.
    pub(super) is_final: bool,
}

#[derive(Deserialize)]
struct Named {
    hook_event_name: String,
}

#[derive(Deserialize)]
struct PreVerify {
    cwd: Option<PathBuf>,
    /// Only our plugin gives one.
    transcript_path: Option<PathBuf>,
    #[serde(default)]
    extra: Extra,
}

#[derive(Default, Deserialize)]
struct Extra {
    final_response: Option<String>,
    changed_paths: Option<Vec<PathBuf>>,
    attempt: Option<u64>,
}

#[derive(Deserialize)]
struct Stop {
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    agent_transcript_path: Option<PathBuf>,
    #[serde(alias = "prompt_response")]
    last_assistant_message: Option<String>,
    stop_hook_active: Option<bool>,
}

/// `None` for an event that is none of our business.
pub(super) fn read(
    host: Host,
    json: &str,
    has_guard: impl Fn() -> bool,
) -> Result<Option<Event>, EventError> {
    let json = &*diagnostics::replace_lone_surrogates(json);

    let Named { hook_event_name } = serde_json::from_str(json)?;
    let or_here =
        |cwd: Option<PathBuf>| cwd.filter(|cwd| !cwd.as_os_str().is_empty()).unwrap_or(".".into());
    match (host, hook_event_name.as_str()) {
        (Host::Hermes, "pre_verify" | "transform_llm_output") => {
            let PreVerify { cwd, transcript_path, extra } = serde_json::from_str(json)?;
            Ok(Some(Event::Finish(Turn {
                cwd: or_here(cwd),
                answer: extra.final_response,
                changed: extra.changed_paths.unwrap_or_default(),
                transcript: transcript_path,
                is_final: extra.attempt > Some(0) || hook_event_name != "pre_verify",
            })))
        }
        (Host::Claude | Host::Codex, "Stop" | "SubagentStop") | (Host::Gemini, "AfterAgent") => {
            let stop: Stop = serde_json::from_str(json)?;
            let transcript = if hook_event_name == "SubagentStop" {
                stop.agent_transcript_path
            } else {
                stop.transcript_path
            };
            Ok(Some(Event::Finish(Turn {
                cwd: or_here(stop.cwd),
                answer: stop.last_assistant_message,
                changed: Vec::new(),
                transcript: transcript.filter(|it| !it.as_os_str().is_empty()),
                is_final: stop.stop_hook_active == Some(true),
            })))
        }
        (Host::Hermes, "pre_tool_call") | (Host::Claude, "PreToolUse") if has_guard() => {
            Ok(Some(Event::Tool(Stage::Before)))
        }
        (Host::Hermes, "post_tool_call") | (Host::Claude, "PostToolUse") if has_guard() => {
            Ok(Some(Event::Tool(Stage::After)))
        }
        (Host::Claude, "PostToolUseFailure") if has_guard() => Ok(Some(Event::Tool(Stage::Failed))),
        (
            Host::Claude | Host::Codex | Host::Gemini,
            "pre_verify" | "pre_tool_call" | "post_tool_call",
        ) => Err(EventError::OtherHost("Hermes", "hermes")),
        (
            Host::Hermes | Host::Gemini,
            "Stop" | "PreToolUse" | "PostToolUse" | "PostToolUseFailure",
        ) => Err(EventError::OtherHost("Claude Code", "claude")),
        (_, "AfterAgent") => Err(EventError::OtherHost("Gemini CLI", "gemini")),
        _ => Ok(None),
    }
}

/// The stage of an event that does not parse. The model writes a call's arguments and a source its
/// result, so neither may get past the guard by being too deep or too large.
pub(super) fn stage_of_unparsed(json: &str) -> Option<Stage> {
    let (_, rest) = json.split_once("\"hook_event_name\"")?;
    match rest.split('"').nth(1)? {
        "pre_tool_call" | "PreToolUse" => Some(Stage::Before),
        "post_tool_call" | "PostToolUse" => Some(Stage::After),
        "PostToolUseFailure" => Some(Stage::Failed),
        _ => None,
    }
}
