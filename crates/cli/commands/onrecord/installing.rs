//! What `skill install` and `plugin install` share.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use diagnostics::wording::escape_controls;
use diagnostics::wording::escape_path;
use skill::install::{self, Destination, Files, Installation};

use crate::bundle::LAUNCHERS;

/// This binary, by the full path that scripts and settings are to name.
pub(super) struct Program {
    pub(super) path: String,
    pub(super) folder: String,
}

impl Program {
    pub(super) fn own() -> io::Result<Self> {
        let program = system::sibling::own_path()?;
        let text = |path: Option<&Path>| {
            let why =
                || format!("a script cannot name {}, which is not Unicode", program.display());
            path.and_then(Path::to_str).map(str::to_owned).ok_or_else(|| io::Error::other(why()))
        };
        Ok(Self { path: text(Some(&program))?, folder: text(program.parent())? })
    }

    /// Says which of our other binaries are not beside it.
    pub(super) fn print_missing(&self, out: &mut dyn Write) -> io::Result<()> {
        for (script, name) in LAUNCHERS {
            if !PathBuf::from(&self.folder)
                .join(format!("{name}{}", env::consts::EXE_SUFFIX))
                .is_file()
            {
                writeln!(out, "- {name} is not beside onrecord, so {script} needs it on the PATH")?;
            }
        }
        match system::sibling::find("onrecord-mcp") {
            Ok(_) => Ok(()),
            Err(why) => writeln!(out, "- for the MCP tools, {}", escape_controls(&why.to_string())),
        }
    }
}

/// Says what was written, or what is in the way. Returns whether it was written.
pub(super) fn install(
    what: &str,
    files: &Files,
    site: &Destination,
    force: bool,
    out: &mut dyn Write,
) -> io::Result<bool> {
    match install::install(files, site, force)? {
        Installation::Done { earlier, backups } => {
            let over = earlier
                .map_or(String::new(), |earlier| format!(", over {}", escape_controls(&earlier)));
            writeln!(
                out,
                "Installed {what} {} in {}{over}",
                env!("CARGO_PKG_VERSION"),
                escape_path(&site.folder)
            )?;
            backups.iter().try_for_each(|(was, is)| {
                writeln!(out, "- {} was moved to {}", escape_path(was), escape_path(is))
            })?;
            Ok(true)
        }
        Installation::Refused(reasons) => refuse(&reasons, out).map(|()| false),
    }
}

pub(super) fn refuse(reasons: &[String], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "NOTHING WRITTEN")?;
    reasons.iter().try_for_each(|why| writeln!(out, "- {}", escape_controls(why)))
}
