//! Which addresses are the entity's own.

use url::Url;

use crate::subject::Subject;
use crate::words;

pattern!(
    ABOUT = "^(about( us| the \\w+)?|(our |the )?(company|team|story|history|people)|leadership( team)?|management( team)?|who we are|uber uns|a propos|sobre( nos\\w*)?|chi siamo)$"
);

pattern!(
    ENTRANCE =
        r"^(?i-u:home|index|[a-z]{{2}}(?:[-_][a-z]{{2}})?|[a-z0-9_-]+\.(?:html?|php|aspx?))$"
);

/// The host without `www.`, and a port that is not the usual one.
pub(crate) fn domain_of(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let host = host.strip_prefix("www.").unwrap_or(host);
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

/// Whether a link's words, or one part of a path, are those of an about page.
pub(crate) fn means_about(text: &str) -> bool {
    ABOUT.is_match(&words::key(text.split('.').next().unwrap_or_default()))
}

/// By the last part of its path, so that `/company/customers/acme` is not one.
pub(crate) fn is_about(url: &Url) -> bool {
    means_about(url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default())
}

impl Subject {
    /// The part of a shared host that is its own, as in `/company/acme`. Empty if all of it is.
    pub(crate) fn folder(&self) -> String {
        let Some(site) = &self.site else { return String::new() };
        let label = domain_of(site).split('.').next().unwrap_or_default().replace('-', "");
        let mut parts = Vec::from_iter(site.path().split('/').filter(|it| !it.is_empty()));
        while parts.pop_if(|it| ENTRANCE.is_match(it) || means_about(it)).is_some() {}
        let is_its_domain = label.len() > 2 && self.compact().starts_with(&label);
        parts.iter().filter(|_| !is_its_domain).map(|part| format!("/{part}")).collect()
    }

    /// Its domain, and its folder there.
    pub(crate) fn home(&self) -> Option<String> {
        Some(domain_of(self.site.as_ref()?) + &self.folder().to_lowercase())
    }

    pub(crate) fn owns(&self, url: &Url) -> bool {
        let domain = domain_of(url);
        let whole = format!("{domain}{}/", url.path().to_lowercase());
        self.home().is_some_and(|home| {
            whole.starts_with(&format!("{home}/")) || domain.ends_with(&format!(".{home}"))
        })
    }

    /// `notacme.example` and `acme.example.org` do not name `acme.example`.
    pub(crate) fn has_home_in(&self, text: &str) -> bool {
        let (Some(home), text) = (self.home(), text.to_lowercase()) else { return false };
        let goes_on = |c: char| c.is_ascii_alphanumeric() || c == '-';
        text.match_indices(&home).any(|(at, _)| {
            let after = &text[at + home.len()..];
            !text[..at].ends_with(goes_on)
                && !after.strip_prefix('.').unwrap_or(after).starts_with(goes_on)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_a_shared_host_only_its_folder_is_its_own() {
        for (site, page, is_own) in [
            ("hub.example/company/tarn", "hub.example/company/Tarn/about", true),
            ("hub.example/company/tarn", "hub.example/about", false),
            ("hub.example/company/tarn", "hub.example/company/tarnish", false),
            ("hub.example/tarn/about.html", "blog.hub.example/tarn", false),
            ("lenses.example/en-gb/about-us/", "lenses.example/team", true),
            ("tarn.example/products", "tarn.example/about", true),
        ] {
            let [site, page] = [site, page].map(|it| Url::parse(&format!("https://{it}")).unwrap());
            let subject = Subject { site: Some(site), ..Subject::sample("Tarn Optics") };
            assert_eq!(subject.owns(&page), is_own, "{page}");
        }
    }

    #[test]
    fn a_domain_is_named_whole() {
        let subject = Subject::sample("Tarn");
        for text in ["See Tarn.example.", "https://shop.tarn.example/a"] {
            assert!(subject.has_home_in(text), "{text}");
        }
        for text in ["notarn.example", "my-tarn.example", "tarn.example.org", "tarn.examples"] {
            assert!(!subject.has_home_in(text), "{text}");
            assert!(!subject.owns(&format!("https://{text}").parse().unwrap()), "{text}");
        }
    }
}
