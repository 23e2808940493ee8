//! Scholarly works: what a DOI or an arXiv id names, by the services that register them.

mod arxiv;
mod client;
mod compare;
mod crossref;
mod datacite;
mod id;

pub(crate) use self::client::Client;
pub(crate) use self::id::Id;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0} could not be asked: {1}")]
    Request(&'static str, #[source] web::Error),
    #[error("{0} is busy (status {1}); try again later")]
    Busy(&'static str, u16),
    #[error("{0} answered with status {1}")]
    Status(&'static str, u16),
    #[error("the reply of {0} is not in its documented form")]
    Form(&'static str),
    #[error("the DOI is registered with {0}, but neither Crossref nor DataCite describes it")]
    OtherAgency(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    pub(crate) service: &'static str,
    /// Without markup. The first is the one to show, and the others are as good.
    pub(crate) titles: Vec<String>,
    pub(crate) authors: Vec<Author>,
    /// A paper may appear online in one year, and in print in the next.
    pub(crate) years: Vec<u16>,
    /// What has been published about it since, such as `retraction` or `correction`.
    pub(crate) updates: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Author {
    /// In full, with the family name last.
    pub(crate) name: String,
    /// If the service tells it apart. For an organisation, all of its name.
    pub(crate) family: Option<String>,
}

/// Each update of which a reader should be warned, from the worst.
const WARNINGS: [(&str, &str); 5] = [
    ("retraction", "RETRACTED"),
    ("withdrawal", "WITHDRAWN"),
    ("removal", "REMOVED"),
    ("partial_retraction", "PARTLY RETRACTED"),
    ("expression_of_concern", "UNDER AN EXPRESSION OF CONCERN"),
];

/// The warning with which a span begins.
pub(crate) fn warning_in(span: &str) -> Option<&str> {
    span.split_once(": ")
        .map(|(first, _)| first)
        .filter(|first| WARNINGS.iter().any(|(_, it)| it == first))
}

impl Work {
    /// The worst that has happened to it, if a reader should be warned.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        WARNINGS
            .into_iter()
            .find(|(update, _)| self.updates.iter().any(|it| it == update))
            .map(|(_, warning)| warning)
    }

    pub(crate) fn is_retracted(&self) -> bool {
        self.updates
            .iter()
            .any(|update| matches!(update.as_str(), "retraction" | "withdrawal" | "removal"))
    }
}

/// Whether `text` is a DOI or an arXiv id.
pub fn names_work(text: &str) -> bool {
    Id::parse(text).is_some()
}

/// `None` only if every service that could know the id was asked, and none does.
pub(crate) fn look_up(id: &Id, client: &Client) -> Result<Option<Work>, Error> {
    let doi = match id {
        Id::Arxiv(id) => return arxiv::work(id, client),
        Id::Doi(doi) => doi,
    };
    // DataCite can answer for its own DOIs while Crossref is busy.
    let first = match crossref::work(doi, client) {
        Ok(Some(work)) => return Ok(Some(work)),
        other => other,
    };
    match (first, datacite::work(doi, client)) {
        (_, Ok(Some(work))) => Ok(Some(work)),
        (Err(error), _) | (_, Err(error)) => Err(error),
        _ => crossref::agency(doi, client)?
            .map_or(Ok(None), |agency| Err(Error::OtherAgency(agency))),
    }
}
