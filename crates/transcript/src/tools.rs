//! What a call does, by its tool's name and arguments, in any host's spelling.

use serde_json::Value;

use crate::contents;
use crate::files::Change;
use crate::words::{has_any, is_among};

const COMMANDS: [&str; 4] = ["command", "cmd", "keystrokes", "commandLine"];
const FOLDERS: [&str; 4] = ["workdir", "cwd", "dir_path", "directory"];
const PATHS: [&str; 7] = [
    "file_path",
    "path",
    "filePath",
    "notebook_path",
    "target_file",
    "relative_path",
    "absolute_path",
];
const JOBS: [&str; 4] = ["task_id", "bash_id", "shell_id", "session_id"];

const POLLS: &str = "bashoutput process taskoutput write_stdin";
const INTERPRETERS: &str = "execute_code execute_ipython_cell js js_repl python";
const DELEGATES: &str = "agent delegate_task multi_agent_v1 send_input sendmessage spawn_agent task wait wait_agent workflow";
/// Words in the names of tools.
const WRITES: &str = "create write";
const EDITS: &str = "edit editor insert multiedit notebookedit patch replace";
const BROWSERS: &str =
    "browser chrome computer devtools playwright preview puppeteer screenshot simulator";

#[derive(Debug)]
pub(crate) enum Tool {
    Shell {
        script: String,
        folder: Option<String>,
    },
    /// A program in another language.
    Code(String),
    Edits(Vec<FileEdit>),
    /// It asks what a job in the background has printed. Some hosts give only what is new.
    Poll {
        job: String,
        is_increment: bool,
    },
    Read(String),
    /// Its result is another agent's word.
    Delegate,
    PullRequest,
    /// It commits on the server.
    Publish,
    Browse,
    Fetch(String),
    /// Its result may repeat these words.
    Search(String),
    /// The model's maker ran it, and the transcript lacks what it found.
    HostedSearch,
    Other,
}

#[derive(Debug)]
pub(crate) struct FileEdit {
    pub(crate) path: String,
    pub(crate) change: Change,
    /// All of the file's new text, if the call gives it.
    pub(crate) content: Option<String>,
}

impl FileEdit {
    pub(crate) fn new(path: &str, change: Change) -> Self {
        Self { path: path.to_owned(), change, content: None }
    }
}

impl Tool {
    pub(crate) fn of(tool: &str, arguments: &Value) -> Self {
        let tool = tool.to_lowercase();
        let name = tool.rsplit("__").next().unwrap_or_default();
        let text = |names: &[&str]| names.iter().find_map(|it| arguments[*it].as_str());
        let patch =
            text(&["input", "patch", "patchText"]).filter(|it| it.contains("*** Begin Patch"));
        if is_among(POLLS, name) {
            let job = JOBS.iter().map(|it| &arguments[*it]).find(|it| !it.is_null());
            let job = job.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
            Self::Poll { job: job.unwrap_or_default(), is_increment: name == "write_stdin" }
        } else if is_among(INTERPRETERS, name)
            && let Some(code) = text(&["code", "input"])
        {
            Self::Code(code.to_owned())
        } else if let Some(patch) = patch {
            Self::Edits(edits_of_patch(patch))
        } else if name.contains("create_pull_request") || name.contains("create_merge_request") {
            Self::PullRequest
        } else if name.ends_with("push_files") || name.ends_with("create_or_update_file") {
            Self::Publish
        } else if has_any(&tool, BROWSERS) {
            Self::Browse
        } else if let Some(path) = text(&PATHS) {
            Self::on_file(name, path, arguments)
        } else if let Some(script) = COMMANDS.iter().find_map(|it| script_of(&arguments[*it])) {
            Self::Shell { script, folder: text(&FOLDERS).map(str::to_owned) }
        } else if is_among(DELEGATES, name) {
            Self::Delegate
        } else if let Some(query) = text(&["query"]) {
            Self::Search(query.to_owned())
        } else if name == "hosted_web_search" {
            Self::HostedSearch
        } else {
            text(&["url"])
                .or(arguments["urls"][0].as_str())
                .map_or(Self::Other, |it| Self::Fetch(it.to_owned()))
        }
    }

    fn on_file(name: &str, path: &str, arguments: &Value) -> Self {
        let text = |names: &[&str]| names.iter().find_map(|it| arguments[*it].as_str());
        // An editor's own command says what it does.
        let name = text(&["command"]).unwrap_or(name);
        let content = text(&["content", "file_text", "contents"]).filter(|_| has_any(name, WRITES));
        let change = match (text(&["old_string", "old_str"]), text(&["new_string", "new_str"])) {
            _ if has_any(name, "delete remove") => Change::Removed,
            _ if content.is_some() => Change::Written,
            (Some(old), Some(new)) if contents::differs_only_in_comments(path, old, new) => {
                Change::Touched
            }
            _ if has_any(name, EDITS) || has_any(name, "write") => Change::Changed,
            _ => return Self::Read(path.to_owned()),
        };
        Self::Edits(vec![FileEdit {
            content: content.map(str::to_owned),
            ..FileEdit::new(path, change)
        }])
    }
}

/// A command line, or a list of words.
fn script_of(command: &Value) -> Option<String> {
    let quoted = |word: &Value| Some(format!("'{}'", word.as_str()?.replace('\'', r"'\''")));
    match command {
        Value::String(script) => Some(script.clone()),
        Value::Array(words) => Some(Vec::from_iter(words.iter().filter_map(quoted)).join(" ")),
        _ => None,
    }
}

/// For Codex's format, and for a unified diff.
pub(crate) fn edits_of_patch(patch: &str) -> Vec<FileEdit> {
    const HEADERS: [(&str, Change); 5] = [
        ("*** Add File: ", Change::Written),
        ("*** Update File: ", Change::Changed),
        ("*** Delete File: ", Change::Removed),
        ("*** Move to: ", Change::Changed),
        ("+++ ", Change::Changed),
    ];
    let mut edits = Vec::<FileEdit>::new();
    for line in patch.lines() {
        let header =
            HEADERS.iter().find_map(|(start, change)| Some((line.strip_prefix(start)?, *change)));
        if let Some((path, change)) = header.filter(|(path, _)| *path != "/dev/null") {
            if let Some(moved) = edits.last_mut().filter(|_| line.starts_with("*** Move")) {
                moved.change = Change::Removed;
            }
            let path = path.split('\t').next().unwrap_or_default().trim();
            edits.push(FileEdit::new(path.strip_prefix("b/").unwrap_or(path), change));
        } else if let Some(added) = edits.last_mut().filter(|it| it.change == Change::Written) {
            added.content.get_or_insert_default().extend([line.trim_start_matches('+'), "\n"]);
        }
    }
    edits
}
