//! `onrecord plugin`: the skill, the hooks and the MCP server, in the form that each host loads as one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Subcommand;
use command::HOST_TIMEOUT_SECONDS;
use diagnostics::Outcome;
use diagnostics::wording::escape_path;
use serde_json::{Value, json};
use skill::NAME;
use skill::install::{self, Destination, Files};
use system::process::shell_words;

use super::installing::{self, Program};
use crate::bundle::{self, Agent};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const DESCRIPTION: &str = "Holds each answer to what the agent's tools did";

#[derive(Debug, Subcommand)]
pub(super) enum Plugin {
    /// Sets up the skill, the hooks for every folder, and the MCP tools
    Install {
        /// The agent to set up
        #[arg(long, value_enum)]
        host: Agent,
        /// Move whatever is in the way to a backup
        #[arg(long)]
        force: bool,
    },
    /// Removes the plugin and the skill, and keeps any file that you have changed or added
    Uninstall {
        /// The agent to remove it from
        #[arg(long, value_enum)]
        host: Agent,
    },
}

/// Where a host keeps our files.
struct Site {
    home: PathBuf,
    plugin: PathBuf,
    /// Within the plugin for Claude Code, unless `skill install` has put it elsewhere.
    skill: PathBuf,
}

impl Plugin {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        match self {
            Self::Install { host, force } => Site::of(host)?.install(host, force, out),
            Self::Uninstall { host } => Site::of(host)?.uninstall(host, out),
        }
    }
}

impl Site {
    fn of(host: Agent) -> io::Result<Self> {
        let site = || match host {
            Agent::Hermes => {
                let home = skill::hermes_home()?;
                Some(Self {
                    plugin: home.join("plugins").join("onrecord"),
                    skill: skill::hermes_root()?,
                    home,
                })
            }
            Agent::Claude => {
                let plugin = skill::claude_plugin()?;
                let skill = skill::claude_root()
                    .filter(|it| it.exists())
                    .unwrap_or(plugin.join("skills").join(NAME));
                Some(Self { home: skill::claude_home()?, plugin, skill })
            }
        };
        site().ok_or_else(|| {
            io::Error::other("no home folder is known; set HERMES_HOME or CLAUDE_CONFIG_DIR")
        })
    }

    fn install(&self, host: Agent, force: bool, out: &mut dyn Write) -> io::Result<Outcome> {
        let program = Program::own()?;
        let skill = bundle::files(host, &program.folder);
        let mut plugin = match host {
            Agent::Hermes => for_hermes(&program),
            Agent::Claude => for_claude(&program),
        };
        let is_nested = self.skill.starts_with(&self.plugin);
        if is_nested {
            plugin.extend(install::nested(skill.clone(), &format!("skills/{NAME}"))?);
        }
        let obstacles = install::obstacles(&plugin, &self.plugin);
        if !force && !obstacles.is_empty() {
            return installing::refuse(&obstacles, out).map(|()| Outcome::Fails);
        }
        let mut write = |what, files, folder: &PathBuf| {
            installing::install(
                what,
                files,
                &Destination { folder: folder.clone(), home: Some(self.home.clone()) },
                force,
                out,
            )
        };
        if !((is_nested || write(NAME, &skill, &self.skill)?)
            && write("the plugin onrecord", &plugin, &self.plugin)?)
        {
            return Ok(Outcome::Fails);
        }
        program.print_missing(out)?;
        let step = match host {
            Agent::Hermes => {
                "Hermes loads a plugin only when you enable it. Run this, and start Hermes again:\n\nhermes plugins enable onrecord"
            }
            Agent::Claude => "Claude Code loads it in its next session, or after /reload-plugins.",
        };
        writeln!(out, "\n{step}")?;
        let settings =
            self.home.join(if host == Agent::Hermes { "config.yaml" } else { "settings.json" });
        if record::files::read(&settings)
            .is_ok_and(|it| it.contains(" hook hermes") || it.contains(" hook claude"))
        {
            writeln!(
                out,
                "\n{} calls `onrecord hook` too. Remove that, or it runs twice.",
                escape_path(&settings)
            )?;
        }
        Ok(Outcome::Holds)
    }

    fn uninstall(&self, host: Agent, out: &mut dyn Write) -> io::Result<Outcome> {
        let Some(mut kept) = remove(&self.plugin, out)? else {
            return writeln!(out, "The plugin is not installed in {}", escape_path(&self.plugin))
                .map(|()| Outcome::Holds);
        };
        if !self.skill.starts_with(&self.plugin) {
            kept.extend(remove(&self.skill, out)?.into_iter().flatten());
        }
        for file in kept {
            writeln!(out, "- {} was kept, because you changed or added it", escape_path(&file))?;
        }
        if host == Agent::Hermes {
            writeln!(
                out,
                "\nYou may remove onrecord from plugins.enabled in {}.",
                escape_path(&self.home.join("config.yaml"))
            )?;
        }
        Ok(Outcome::Holds)
    }
}

/// The files that are kept, if anything was installed there.
fn remove(folder: &Path, out: &mut dyn Write) -> io::Result<Option<Vec<PathBuf>>> {
    let Some(kept) = install::uninstall(folder)? else { return Ok(None) };
    writeln!(out, "Removed {}", escape_path(folder))?;
    Ok(Some(kept.iter().map(|name| folder.join(name)).collect()))
}

fn for_hermes(program: &Program) -> Files {
    let hooks = "pre_llm_call, pre_tool_call, post_tool_call, transform_tool_result, pre_verify, transform_llm_output";
    // A JSON string is a Python string too.
    let [code, dossier] = [
        include_str!("../../../../skill/hermes_plugin.py"),
        include_str!("../../../../skill/hermes_dossier.py"),
    ]
    .map(|code| code.replace("\"@PROGRAM@\"", &Value::from(&*program.path).to_string()));
    let manifest = format!(
        "name: onrecord\nversion: {VERSION}\ndescription: {DESCRIPTION}\nprovides_hooks: [{hooks}]\n"
    );
    Files::from([
        ("__init__.py".to_owned(), code),
        ("hermes_dossier.py".to_owned(), dossier),
        ("plugin.yaml".to_owned(), manifest),
    ])
}

fn for_claude(program: &Program) -> Files {
    let command = shell_words(&[&program.path, "hook", "claude", "--everywhere"]);
    let entry = json!([{"hooks": [{"type": "command", "command": command, "timeout": HOST_TIMEOUT_SECONDS}]}]);
    // The last three are the guard's, and do nothing until it has settings.
    let events = ["Stop", "SubagentStop", "PreToolUse", "PostToolUse", "PostToolUseFailure"];
    let about = json!({"name": "onrecord", "version": VERSION, "description": DESCRIPTION, "license": "MIT", "author": {"name": "The onrecord authors"}});
    let files = [
        (".claude-plugin/plugin.json", about),
        (
            "hooks/hooks.json",
            json!({"hooks": Value::from_iter(events.map(|event| (event, entry.clone())))}),
        ),
        (
            ".mcp.json",
            json!({"mcpServers": {"onrecord": {"command": program.path, "args": ["mcp"]}}}),
        ),
    ];
    files.into_iter().map(|(name, value)| (name.to_owned(), format!("{value:#}\n"))).collect()
}
