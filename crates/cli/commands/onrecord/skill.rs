//! `onrecord skill`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use command::HOST_TIMEOUT_SECONDS;
use command::guard::WHERE_HERMES_RUNS_NO_HOOKS;
use command::output::{Format, Labels, Output};
use diagnostics::Outcome;
use diagnostics::format::summary;
use diagnostics::wording::counted;
use diagnostics::wording::escape_path;
use serde_json::{Value, json};
use skill::hosts::{self, Host};
use skill::install::Destination;
use skill::{NAME, manifest};
use system::process::shell_words;

use super::installing::{self, Program};
use crate::bundle::{self, Agent};

#[derive(Debug, Subcommand)]
pub(super) enum Skill {
    /// Writes the skill anti-hallucination-protocol, and prints the lines that turn on the hook and the MCP server
    Install(Install),
    /// Checks any skills for what would stop them loading, working or installing
    Check(Check),
    /// Writes the digests of any skill's files, for check-skill-integrity to verify
    Lock {
        /// The skill's folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

#[derive(Debug, Args)]
pub(super) struct Install {
    /// Whose skill it is to be [default: that of the skill in SKILL_DIR, or else hermes]
    #[arg(long, value_enum)]
    host: Option<Agent>,
    /// The skill's own folder [default: where the host looks for it]
    #[arg(long, value_name = "SKILL_DIR")]
    dir: Option<PathBuf>,
    /// Move whatever is in the way to a backup outside the skills folder
    #[arg(long)]
    force: bool,
}

#[derive(Debug, Args)]
pub(super) struct Check {
    /// A skill's folder, or one with skills at any depth
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Whose reading of a skill counts
    #[arg(long, value_enum, default_value_t)]
    host: Host,
    /// Fail on warnings too, as before publishing
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: Output<Format>,
}

impl Skill {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        match self {
            Self::Install(install) => install.run(out),
            Self::Check(Check { folders, host, strict, output }) => {
                let report = hosts::check(&folders, host, strict);
                output.refuse_to_overwrite(report.files())?;
                let labels = Labels {
                    tool: "onrecord skill check",
                    verdict: None,
                    counts: Some(summary::skills),
                };
                output.print(out, &labels, &report)
            }
            Self::Lock { folder } => {
                let files = counted(manifest::lock(&folder)? as u64, "file");
                writeln!(out, "Locked {files} in {}", escape_path(&folder.join(manifest::FILE)))?;
                Ok(Outcome::Holds)
            }
        }
    }
}

impl Install {
    fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let program = Program::own()?;
        let host = self.host.or_else(|| Agent::of_skill(self.dir.as_ref()?)).unwrap_or_default();
        let (home, usual) = match host {
            Agent::Hermes => (skill::hermes_home(), skill::hermes_root()),
            Agent::Claude => (skill::claude_home(), skill::claude_root()),
        };
        let folder = self
            .dir
            .or(usual)
            .ok_or_else(|| io::Error::other("no home folder is known: give --dir"))?;
        // The working folder may be what is moved to the backup.
        let folder = std::path::absolute(folder)?;
        let (files, site) = (bundle::files(host, &program.folder), Destination { folder, home });
        if !installing::install(NAME, &files, &site, self.force, out)? {
            return Ok(Outcome::Fails);
        }
        if !site.folder.canonicalize().unwrap_or_default().ends_with(NAME)
            && !site.folder.ends_with(NAME)
        {
            writeln!(out, "- the Agent Skills specification wants the folder to be named {NAME}")?;
        }
        program.print_missing(out)?;
        if skill::claude_plugin().is_some_and(|plugin| site.folder.starts_with(plugin)) {
            return Ok(Outcome::Holds);
        }
        print_settings(out, host, &program.path, site.home.as_deref())?;
        Ok(Outcome::Holds)
    }
}

fn print_settings(
    out: &mut dyn Write,
    agent: Agent,
    program: &str,
    home: Option<&Path>,
) -> io::Result<()> {
    let file = |name: &str| escape_path(&home.unwrap_or(Path::new("")).join(name));
    let hook = |host| Value::from(shell_words(&[program, "hook", host]));
    let intro = "No settings were changed. For the runtime gate";
    match agent {
        // A JSON string is a YAML string too.
        Agent::Hermes => write!(
            out,
            "\n{WHERE_HERMES_RUNS_NO_HOOKS}\n\n{intro} and the MCP tools, merge this into {}:\n\n\
             hooks:\n  pre_verify:\n    - command: {}\n      timeout: {HOST_TIMEOUT_SECONDS}\n\
             mcp_servers:\n  onrecord:\n    command: {}\n    args: [\"mcp\"]  # add \"--root\", \"DIR\" unless Hermes is started in the repository\n",
            file("config.yaml"),
            hook("hermes"),
            Value::from(program),
        ),
        Agent::Claude => {
            let entry = json!({"type": "command", "command": hook("claude"), "timeout": HOST_TIMEOUT_SECONDS});
            write!(
                out,
                "\n{intro}, merge this into {}:\n\n{}\n\nFor the MCP tools, run:\n\n{}\n",
                file("settings.json"),
                json!({"hooks": {"Stop": [{"hooks": [entry]}]}}),
                shell_words(&[
                    "claude", "mcp", "add", "--scope", "user", "onrecord", "--", program, "mcp"
                ]),
            )
        }
    }
}
