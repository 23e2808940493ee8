//! One name for a source, however it was spelt.

use percent_encoding::percent_decode_str;
use url::Url;

/// Query parameters that say how a reader arrived, not what they read. `utm_*` are matched apart.
const TRACKING: &[&str] = &[
    "_ga", "_gl", "_hsenc", "_hsmi", "dclid", "fbclid", "gbraid", "gclid", "igshid", "mc_cid",
    "mc_eid", "mkt_tok", "msclkid", "ref", "ref_src", "si", "srsltid", "twclid", "wbraid", "yclid",
];

/// Endings that make a dotted name a host even with no scheme or path.
const DOMAINS: &[&str] = &[
    "ai", "app", "cloud", "co", "com", "dev", "edu", "example", "gov", "internal", "io", "local",
    "net", "org",
];

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Arxiv(String),
    Doi(String),
    Web(String),
    /// A path, or words that name no public source.
    Local(String),
}

/// Whether two spellings name one source.
pub fn is_same_origin(a: &str, b: &str) -> bool {
    Origin::of(a) == Origin::of(b)
}

impl Origin {
    pub(crate) fn of(source: &str) -> Self {
        let source = text::trim_invisible(source);
        let source =
            source.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(source);
        let path = path(source);
        let known = paper(&source.to_lowercase()).or_else(|| web(unlabelled(source, "doi")));
        known
            .or_else(|| web(&format!("https://{path}")).filter(|_| starts_with_host(&path)))
            .unwrap_or(Self::Local(path))
    }

    /// The relative paths that an absolute one may also be spelt as. A bare name is too little.
    pub(crate) fn relative_forms(&self) -> impl Iterator<Item = Self> {
        let path = match self {
            Self::Local(path) if path.starts_with('/') => path,
            _ => "",
        };
        let endings = path.match_indices('/').rev().skip(1).take(32);
        endings.map(|(slash, _)| Self::Local(path[slash + 1..].to_owned()))
    }
}

fn paper(name: &str) -> Option<Origin> {
    arxiv(unlabelled(name, "arxiv")).or_else(|| doi(unlabelled(name, "doi")))
}

fn unlabelled<'a>(name: &'a str, label: &str) -> &'a str {
    match name.split_once([':', ' ']) {
        Some((first, rest)) if first.eq_ignore_ascii_case(label) => rest.trim_start(),
        _ => name,
    }
}

/// `2307.03172` or `hep-th/9901001`, less any version, `.pdf` or following subject class.
fn arxiv(name: &str) -> Option<Origin> {
    let name = name.split(" [").next()?;
    let name = name.strip_suffix(".pdf").unwrap_or(name);
    let id = name
        .rsplit_once('v')
        .filter(|(_, version)| digits(version, 1..=3))
        .map_or(name, |(id, _)| id);
    let new = id
        .split_once('.')
        .is_some_and(|(month, number)| digits(month, 4..=4) && digits(number, 4..=5));
    let is_archive =
        |name: &str| name.chars().all(|c| c.is_ascii_lowercase() || c == '-' || c == '.');
    let old = id
        .split_once('/')
        .is_some_and(|(archive, number)| is_archive(archive) && digits(number, 7..=7));
    (new || old).then(|| Origin::Arxiv(id.to_owned()))
}

fn doi(name: &str) -> Option<Origin> {
    let (registrant, suffix) = name.strip_prefix("10.")?.split_once('/')?;
    if let Some(id) = suffix.strip_prefix("arxiv.").filter(|_| registrant == "48550") {
        return arxiv(id);
    }
    digits(registrant, 4..=9).then(|| Origin::Doi(name.to_owned()))
}

fn web(source: &str) -> Option<Origin> {
    let url = Url::parse(source).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let host = url.host_str()?.trim_end_matches('.');
    let host = host.strip_prefix("www.").unwrap_or(host);
    let decoded = percent_decode_str(url.path()).decode_utf8_lossy().to_lowercase();
    let mut segments: Vec<&str> =
        decoded.split('/').filter(|segment| !segment.is_empty()).collect();
    segments.pop_if(|last| matches!(*last, "index.html" | "index.htm"));

    let paper = match (host, segments.as_slice()) {
        ("arxiv.org" | "export.arxiv.org", ["abs" | "pdf" | "html", id @ ..]) => {
            arxiv(&id.join("/"))
        }
        ("doi.org" | "dx.doi.org", id)
        | (_, ["doi", "abs" | "full" | "pdf" | "epdf", id @ ..] | ["doi", id @ ..]) => {
            doi(&id.join("/"))
        }
        _ => None,
    };
    paper.or_else(|| {
        let is_tracking = |key: &str| key.starts_with("utm_") || TRACKING.contains(&key);
        let mut query: Vec<_> =
            url.query_pairs().filter(|(key, _)| !is_tracking(&key.to_lowercase())).collect();
        query.sort();
        Some(Origin::Web(format!("{host} {:?} {segments:?} {query:?}", url.port())))
    })
}

/// `example.org` or `example.de/page`, but not the file `example.py` or the folder `conf.d/`.
fn starts_with_host(path: &str) -> bool {
    let host = path.split(['/', ':', '?', '#']).next().unwrap_or_default().to_lowercase();
    let Some((name, ending)) = host.rsplit_once('.') else { return false };
    let country = ending.len() == 2
        && path.contains('/')
        && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    let marked = country || host.starts_with("www.") || DOMAINS.contains(&ending);
    marked && !name.is_empty() && !path.contains(char::is_whitespace)
}

/// A path without `.`, `..`, doubled or backward slashes, `file://`, or a line number or anchor.
pub(crate) fn path(source: &str) -> String {
    let mut decoded = match Url::parse(source) {
        Ok(url) if url.scheme() == "file" => {
            percent_decode_str(url.path()).decode_utf8_lossy().into_owned()
        }
        _ => source.replace('\\', "/"),
    };
    // Windows paths ignore case.
    if decoded.trim_start_matches('/').get(1..3) == Some(":/") {
        decoded = format!("/{}", decoded.to_lowercase());
    }
    let mut parts = Vec::new();
    for part in without_place(&decoded).split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if decoded.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// Drops `:12`, `:12-20`, `:12:5` or `#anchor` after a file's name. In `repo#12`, `postgres:16` and
/// `db.internal:5432` the number is what tells sources apart.
fn without_place(source: &str) -> &str {
    let is_number = |text: &str| digits(text, 1..=9);
    let is_lines = |text: &str| text.split('-').all(|line| is_number(line.trim_start_matches('L')));
    let mut file = source
        .rsplit_once('#')
        .filter(|(_, anchor)| !is_number(anchor))
        .map_or(source, |(file, _)| file);
    while let Some((rest, _)) = file.rsplit_once(':').filter(|(_, place)| is_lines(place)) {
        file = rest;
    }
    let is_host = !file.contains('/')
        && (starts_with_host(file) || file.ends_with(|c: char| c.is_ascii_digit()));
    let is_file = file.contains(['/', '.']) || file.starts_with(char::is_uppercase);
    if is_file && !is_host && !file.contains("://") { file } else { source }
}

fn digits(text: &str, length: std::ops::RangeInclusive<usize>) -> bool {
    length.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Spellings of one source share a row, and no two rows are one source.
    const SOURCES: &[&[&str]] = &[
        &[
            "src/a.py",
            "./src/a.py",
            "src//b/../a.py",
            r"src\a.py",
            "src/a.py:12",
            "src/a.py:3-9",
            "src/a.py#L4",
        ],
        &["src/A.py"],
        &["Makefile", "Makefile:3", "./Makefile#L3"],
        &["/etc/my app.conf", "file:///etc/my%20app.conf"],
        &["etc/my app.conf"],
        &[
            "https://docs.example.org/limits",
            "HTTP://www.DOCS.example.org:80/Limits/?utm_source=x&gclid=1#top",
            "docs.example.org/limits/index.html",
            "<https://docs.example.org/%6Cimits>",
        ],
        &["https://docs.example.org/limits?a=1&b=2", "https://docs.example.org/limits?b=2&a=1"],
        &["https://docs.example.org/limits?a=2&b=2"],
        &["https://docs.example.org:8443/limits"],
        &[
            "arXiv:2307.03172",
            "2307.03172v2",
            "arXiv:2307.03172v1 [cs.CL]",
            "https://arxiv.org/pdf/2307.03172v3.pdf",
            "arxiv.org/abs/2307.03172",
            "https://doi.org/10.48550/arXiv.2307.03172",
        ],
        &["arXiv:2307.03173"],
        &["arXiv:hep-th/9901001", "https://arxiv.org/abs/hep-th/9901001v2"],
        &[
            "10.1145/3571730",
            "DOI: 10.1145/3571730",
            "doi: https://doi.org/10.1145/3571730",
            "http://dx.doi.org/10.1145%2F3571730",
            "https://dl.acm.org/doi/pdf/10.1145/3571730",
        ],
        &["localhost:8080"],
        &["localhost:9090"],
        &["db.internal:5432"],
        &["db.internal:6379"],
        &["postgres:15"],
        &["postgres:16"],
        &["Foo.Core/a.cs", "./Foo.Core/a.cs:1", "Foo.Core/a.cs:L9"],
        &["bin/run", "bin/run:12"],
        &[r"C:\x\a.py", "c:/X/a.py", "file:///C:/x/a.py"],
        &["https://example.io", "example.io", "example.io/?ref=news"],
        &["owner/repo.js#12"],
        &["owner/repo.js#13"],
    ];

    #[test]
    fn spellings_meet_and_sources_stay_apart() {
        let all = || {
            SOURCES
                .iter()
                .enumerate()
                .flat_map(|(row, names)| names.iter().map(move |name| (row, name)))
        };
        for ((row, a), (other, b)) in all().flat_map(|a| all().map(move |b| (a, b))) {
            assert_eq!(Origin::of(a) == Origin::of(b), row == other, "{a} and {b}");
        }
    }
}
