//! `guard.toml`. It is the user's and never a repository's, since it names a program to run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use command::guard::Paths;
use diagnostics::Source;
use scanner::Severity;
use scanner::signatures::{self, Signature};
use serde::{Deserialize, Serialize};

use crate::alert::Layer;
use crate::notify::Sinks;
use crate::{Error, Fault};

/// What `onrecord guard init` writes.
pub(crate) const TEMPLATE: &str = include_str!("../guard.toml");
const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    #[default]
    Shadow,
    Enforce,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub(crate) enum Phase {
    #[default]
    Research,
    Analysis,
    Decision,
    Execution,
    PostTrade,
}

impl Phase {
    pub(crate) fn name(self) -> &'static str {
        ["research", "analysis", "decision", "execution", "post_trade"][self as usize]
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    format_version: Option<u64>,
    signatures: Vec<PathBuf>,
    pub(crate) scan: Scan,
    pub(crate) tools: Tools,
    pub(crate) memory: Memory,
    pub(crate) quarantine: Quarantine,
    pub(crate) alerts: Sinks,
    /// Where its paths start from.
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scan {
    pub(crate) mode: Mode,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tools {
    pub(crate) mode: Mode,
    pub(crate) phase: Phase,
    pub(crate) allow: BTreeMap<Phase, Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Memory {
    pub(crate) mode: Mode,
    pub(crate) kinds: Vec<String>,
    pub(crate) max_characters: usize,
    pub(crate) max_bytes: usize,
}

impl Default for Memory {
    fn default() -> Self {
        let kinds =
            ["fact", "summary", "observation", "decision", "outcome"].map(String::from).into();
        Self { mode: Mode::Shadow, kinds, max_characters: 500, max_bytes: 4096 }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Quarantine {
    pub(crate) mode: Mode,
    pub(crate) extractor: Vec<String>,
    pub(crate) timeout: Option<Span>,
    pub(crate) pass_env: Vec<String>,
    pub(crate) schemas: BTreeMap<String, PathBuf>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Span(pub(crate) Duration);

impl TryFrom<String> for Span {
    type Error = humantime::DurationError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        humantime::parse_duration(&text).map(Self)
    }
}

impl Config {
    /// With no file, every layer is in shadow and no alert is sent anywhere.
    pub(crate) fn load(paths: &Paths) -> Result<Self, Error> {
        let Some((file, _)) = paths.config_file().filter(|_| paths.is_configured()) else {
            return Ok(Self::default());
        };
        let text = read(&file)?;
        let config: Self = toml::from_str(&text).map_err(|error| {
            let at = Source::new(&file, &text).finding(
                &diagnostics::rule::MALFORMED_INPUT,
                error.span().unwrap_or_default(),
                error.message(),
            );
            Error::Broken(Fault::Settings(Box::new(at)))
        })?;
        if config.format_version.is_some_and(|version| version != 1) {
            return Err(Error::at(&file, Fault::SettingsFormat));
        }
        let folder =
            std::path::absolute(&file).ok().and_then(|file| Some(file.parent()?.to_owned()));
        Ok(Self { folder: folder.unwrap_or_default(), ..config })
    }

    /// The built-in ones, its own, and those in `more`.
    pub(crate) fn scanner(&self, more: &[PathBuf]) -> Result<scanner::Scanner, Error> {
        let add = |known: Vec<Signature>, file: PathBuf| {
            signatures::with_own(known, &read(&file)?).map_err(|why| Error::at(&file, why))
        };
        let mut files =
            self.signatures.iter().map(|file| self.folder.join(file)).chain(more.iter().cloned());
        let all = files.try_fold(signatures::built_in(), add)?;
        scanner::Scanner::new(all).map_err(|error| Error::Broken(Fault::Signature(error.into())))
    }

    pub(crate) fn wants(&self, severity: Severity) -> Vec<&'static str> {
        self.alerts.each().filter(|sink| severity >= sink.from).map(|sink| sink.name).collect()
    }
}

pub(crate) fn read(file: &Path) -> Result<String, Error> {
    text::read_file(file, text::Charsets::Marked, MAX_BYTES).map_err(|error| Error::at(file, error))
}

impl Config {
    pub(crate) fn mode(&self, layer: Layer) -> Mode {
        match layer {
            Layer::Scan => self.scan.mode,
            Layer::Tools => self.tools.mode,
            Layer::Memory => self.memory.mode,
            Layer::Quarantine => self.quarantine.mode,
        }
    }

    pub(crate) fn is_enforced(&self, layer: Layer) -> bool {
        self.mode(layer) == Mode::Enforce
    }
}
