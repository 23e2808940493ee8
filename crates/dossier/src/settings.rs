//! `dossier.toml`, and the keys in the environment. They are the user's and never a repository's,
//! since they name a program to run.

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use diagnostics::{Finding, Source};
use ledger::Location;
use serde::Deserialize;
use system::home::{user_folder, variable};
use url::Url;

use crate::adapter::Adapter;
use crate::{Error, FORMAT_VERSION, Fault, Result};

pub(crate) const MOST_SOURCES: u64 = 100;
/// A host's `extract_command`, as JSON. The user's own goes first.
const HOST_COMMAND: &str = "ONRECORD_DOSSIER_EXTRACT_COMMAND";
const MAX_BYTES: usize = 1 << 20;
pub(crate) const KEYS: [(Adapter, &str); 3] = [
    (Adapter::Github, "GITHUB_TOKEN"),
    (Adapter::CompaniesHouse, "COMPANIES_HOUSE_API_KEY"),
    (Adapter::Abn, "ABN_LOOKUP_GUID"),
];

// The doc comments are the help.
#[derive(Clone, Debug, Default, Args)]
pub struct Paths {
    /// The store: a file, or a postgres:// URL [default: $ONRECORD_DOSSIER_DB, then ~/.local/share/onrecord/dossiers.db]
    #[arg(long, value_name = "FILE", global = true, display_order = 100)]
    pub db: Option<PathBuf>,
    /// The settings [default: $ONRECORD_DOSSIER_CONFIG, then ~/.config/onrecord/dossier.toml if it exists]
    #[arg(long, value_name = "FILE", global = true, display_order = 100)]
    pub config: Option<PathBuf>,
}

impl Paths {
    pub fn store(&self) -> Result<PathBuf> {
        let usual = || Some(user_folder("XDG_DATA_HOME", ".local/share")?.join("dossiers.db"));
        let file = self.db.clone().or_else(|| variable("ONRECORD_DOSSIER_DB")).or_else(usual);
        file.ok_or_else(|| Error::unable(Fault::NoHome))
    }

    /// The same places, wherever the working folder goes.
    pub fn anchored(self) -> Self {
        let whole = |given: Option<PathBuf>| match Location::of(given.as_ref()?) {
            Location::File(file) => std::path::absolute(file).ok(),
            Location::Postgres(_) => given,
        };
        Self { db: whole(self.store().ok()), config: whole(self.settings()) }
    }

    fn settings(&self) -> Option<PathBuf> {
        let usual = || Some(user_folder("XDG_CONFIG_HOME", ".config")?.join("dossier.toml"));
        let named = self.config.clone().or_else(|| variable("ONRECORD_DOSSIER_CONFIG"));
        named.or_else(|| usual().filter(|file| file.symlink_metadata().is_ok()))
    }
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    format_version: u32,
    pub(crate) allow_people: bool,
    pub(crate) max_sources: u64,
    pub(crate) retention_days: u16,
    pub(crate) recent_days: u16,
    /// An e-mail address, which only the SEC is told.
    pub(crate) contact: Option<String>,
    pub(crate) search_url: Option<Url>,
    pub(crate) search_command: Vec<String>,
    pub(crate) extract_command: Vec<String>,
    /// The local model of `--entail`.
    pub(crate) model: Option<String>,
    /// Addresses in which `{name}` stands for the entity's.
    pub(crate) feeds: Vec<String>,
    /// Off, a server on this machine is asked without a pause.
    pub(crate) pace_loopback: bool,
    pub(crate) base_urls: BaseUrls,
    #[serde(skip)]
    pub(crate) keys: Keys,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format_version: FORMAT_VERSION,
            allow_people: true,
            max_sources: 12,
            retention_days: 90,
            recent_days: 90,
            contact: None,
            search_url: None,
            search_command: Vec::new(),
            extract_command: Vec::new(),
            model: None,
            feeds: Vec::new(),
            pace_loopback: true,
            base_urls: BaseUrls::default(),
            keys: Keys::default(),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BaseUrls {
    pub(crate) github: String,
    pub(crate) sec: String,
    pub(crate) sec_data: String,
    pub(crate) companies_house: String,
    pub(crate) abn: String,
}

impl Default for BaseUrls {
    fn default() -> Self {
        Self {
            github: "https://api.github.com".to_owned(),
            sec: "https://www.sec.gov".to_owned(),
            sec_data: "https://data.sec.gov".to_owned(),
            companies_house: "https://api.company-information.service.gov.uk".to_owned(),
            abn: "https://abr.business.gov.au".to_owned(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Keys(Vec<(Adapter, String)>);

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(adapter, _)| adapter)).finish()
    }
}

impl Keys {
    fn of_environment() -> Self {
        let read = |&(adapter, name): &(Adapter, &str)| {
            Some((adapter, std::env::var(name).ok()?.trim().to_owned()))
        };
        Self(KEYS.iter().filter_map(read).filter(|(_, key)| !key.is_empty()).collect())
    }

    /// The key, or what to set.
    pub(crate) fn get(&self, adapter: Adapter) -> std::result::Result<&str, NotSetUp> {
        let name = KEYS.iter().find(|it| it.0 == adapter).map_or("its key", |it| it.1);
        let key = self.0.iter().find(|it| it.0 == adapter).map(|it| it.1.as_str());
        key.ok_or(NotSetUp::Key(name))
    }

    /// For whatever a server or a client library says, since either may repeat the request.
    /// A message that was shortened may end within a key.
    pub(crate) fn scrub(&self, text: &str) -> String {
        let forms = self.0.iter().flat_map(|(_, key)| {
            let starts = key.char_indices().skip(4).map(|(at, _)| format!("{}…", &key[..at]));
            starts.chain([key.clone()])
        });
        forms.fold(text.to_owned(), |text, form| text.replace(&form, scanner::secrets::MARK))
    }
}

impl Settings {
    pub fn load(places: &Paths) -> Result<Self> {
        let mut settings = Self::read(places)?;
        if let Ok(words) = std::env::var(HOST_COMMAND)
            && settings.extract_command.is_empty()
        {
            settings.extract_command = serde_json::from_str(&words)
                .map_err(|why| Error::at(HOST_COMMAND.as_ref(), why))?;
        }
        Ok(settings)
    }

    fn read(places: &Paths) -> Result<Self> {
        let keys = Keys::of_environment();
        let Some(file) = places.settings() else { return Ok(Self { keys, ..Self::default() }) };
        let text = text::read_file(&file, text::Charsets::Guess, MAX_BYTES)
            .map_err(|why| Error::at(&file, why))?;
        let settings: Self = toml::from_str(&text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let at =
                Source::new(&file, &text).finding(&diagnostics::rule::MALFORMED_INPUT, span, "");
            Error::Unable(Fault::Malformed(Box::new(Finding {
                message: error.message().to_owned(),
                ..at
            })))
        })?;
        let is_address = |it: &String| it.contains('@') && it.chars().all(|c| c.is_ascii_graphic());
        let faults = [
            (settings.format_version != FORMAT_VERSION, Fault::SettingsFormat(FORMAT_VERSION)),
            (!(1..=MOST_SOURCES).contains(&settings.max_sources), Fault::MaxSources(MOST_SOURCES)),
            (settings.retention_days == 0, Fault::NoRetention),
            (!settings.contact.iter().all(is_address), Fault::Contact),
            (
                settings.search_url.is_some() && !settings.search_command.is_empty(),
                Fault::TwoSearches,
            ),
        ];
        match faults.into_iter().find(|(is_so, _)| *is_so) {
            Some((_, why)) => Err(Error::at(&file, why)),
            None => Ok(Self { keys, ..settings }),
        }
    }
}

/// What an adapter needs from the user before it can ask its service.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NotSetUp {
    #[error("{0} is not set")]
    Key(&'static str),
    #[error("the settings give no contact")]
    Contact,
}
