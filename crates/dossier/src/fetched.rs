//! Something that was fetched, while it is in memory. It is never stored.

use std::ops::Range;

use document::{Document, ReadError, formats};
use ledger::{Day, Moment};
use scanner::{Scanner, Severity};
use scraper::{ElementRef, Html};
use text::{Sha256, collapse_spaces, sentence};
use url::Url;

use crate::claim::Candidate;
use crate::outline::{Outline, short_text};
use crate::snapshot::{Rank, Source};

/// The names under which a page's `<meta>` gives the day of its publication.
const PUBLISHED: &str =
    "article:published_time datepublished date dc.date dc.date.issued dcterms.issued pubdate";

pattern!(REFRESH = r#"^\s*[0-5]\s*[;,]\s*(?i-u:url)\s*=\s*['"]?([^'"]+)"#);

#[derive(Debug)]
pub(crate) struct FetchedSource {
    /// After redirects, and without any key.
    pub(crate) url: Url,
    pub(crate) rank: Rank,
    pub(crate) title: Option<String>,
    pub(crate) published: Option<Day>,
    pub(crate) retrieved: Moment,
    pub(crate) sha256: Sha256,
    pub(crate) is_contaminated: bool,
    /// "We" on it means the entity.
    pub(crate) speaks_for_it: bool,
    /// Its title is the entity's name, as that of an encyclopedia's article is.
    pub(crate) is_about_it: bool,
    /// What it says that it will call the entity.
    pub(crate) short_name: Option<String>,
    /// What a reader sees.
    pub(crate) sentences: Vec<String>,
    /// Which of those are one paragraph.
    pub(crate) paragraphs: Vec<Range<usize>>,
    /// A short heading or label with what follows it, as in "Ilka Voss Treasurer".
    pub(crate) captions: Vec<String>,
    pub(crate) outline: Outline,
    /// What its labels and their values say of the entity.
    pub(crate) rows: Vec<Candidate>,
    /// The JSON that it is or holds.
    pub(crate) data: Vec<String>,
    pub(crate) candidates: Vec<Candidate>,
}

/// Where a page leads.
#[derive(Debug, Default)]
pub(crate) struct Links {
    /// With the words of each.
    pub(crate) pages: Vec<(Url, String)>,
    pub(crate) feeds: Vec<Url>,
    /// Where its `<meta>` sends a browser at once.
    pub(crate) refresh: Option<Url>,
}

pub(crate) fn gives_orders(content: &Document) -> bool {
    Scanner::built_in().scan(content, &[]).severity() >= Severity::High
}

impl FetchedSource {
    pub(crate) fn new(url: Url, rank: Rank, content: &Document, sha256: Sha256) -> Self {
        Self {
            url,
            rank,
            title: None,
            published: None,
            retrieved: Moment::now(),
            sha256,
            is_contaminated: gives_orders(content),
            speaks_for_it: false,
            is_about_it: false,
            short_name: None,
            sentences: Vec::new(),
            paragraphs: Vec::new(),
            captions: Vec::new(),
            outline: Outline::default(),
            rows: Vec::new(),
            data: Vec::new(),
            candidates: Vec::new(),
        }
    }

    /// What an earlier snapshot kept of it. It has no text.
    pub(crate) fn from_stored(source: &Source) -> Self {
        let Source { url, rank, title, published, retrieved, sha256, .. } = source.clone();
        Self {
            title,
            published,
            retrieved,
            ..Self::new(url, rank, &Document::plain(String::new()), sha256)
        }
    }

    /// Takes in what a reader sees of `content`, and what its markup says about it.
    pub(crate) fn read(&mut self, content: &Document) -> Result<Links, ReadError> {
        // This also bounds the depth of what is parsed below.
        let visible = content.visible_text()?;
        let is_html = *content.format == formats::HTML;
        // In HTML a line ends only at a `<br>`. Other text may be wrapped anywhere.
        for paragraph in visible.split(if is_html { "\n" } else { "\n\n" }) {
            let start = self.sentences.len();
            self.sentences.extend(
                sentence::split(&collapse_spaces(paragraph)).into_iter().map(str::to_owned),
            );
            self.paragraphs.extend(Some(start..self.sentences.len()).filter(|it| !it.is_empty()));
        }
        Ok(if is_html {
            self.read_markup(&Html::parse_document(&content.text))
        } else {
            Links::default()
        })
    }

    fn read_markup(&mut self, html: &Html) -> Links {
        let (mut links, mut base) = (Links::default(), self.url.clone());
        self.outline = Outline::of(html);
        for element in html.root_element().descendent_elements() {
            let lower = |name| element.attr(name).unwrap_or_default().to_lowercase();
            let text = || String::from_iter(element.text());
            let target = || {
                base.join(element.attr("href")?).ok().filter(|url| url.scheme().starts_with("http"))
            };
            match element.value().name() {
                "base" => base = target().unwrap_or(base),
                "title" if self.title.is_none() => {
                    self.title = Some(collapse_spaces(&text())).filter(|it| !it.is_empty())
                }
                "a" => links.pages.extend(target().map(|url| (url, collapse_spaces(&text())))),
                "link"
                    if ["application/rss+xml", "application/atom+xml"]
                        .contains(&lower("type").as_str()) =>
                {
                    links.feeds.extend(target().filter(|_| !lower("title").contains("comment")));
                }
                "script" if lower("type").starts_with("application/ld+json") => {
                    self.data.push(text())
                }
                "meta" if lower("http-equiv") == "refresh" => {
                    let found = element.attr("content").and_then(|it| REFRESH.captures(it));
                    links.refresh = found
                        .and_then(|it| base.join(&it[1]).ok())
                        .filter(|url| url.scheme().starts_with("http"));
                }
                "meta"
                    if ["property", "name", "itemprop"]
                        .iter()
                        .any(|it| crate::words::is_among(PUBLISHED, &lower(it))) =>
                {
                    self.published =
                        self.published.take().or_else(|| self.day(element.attr("content")?));
                }
                "h2" | "h3" | "h4" | "h5" | "h6" | "dt" | "th" => {
                    let next = element.next_siblings().find_map(ElementRef::wrap);
                    let parts = [Some(element), next].map(|it| short_text(it?));
                    self.captions.extend(Option::<Vec<_>>::from_iter(parts).map(|it| it.join(" ")));
                }
                _ => {}
            }
        }
        links
    }

    /// The day that `text` begins with, unless it is yet to come in every time zone.
    pub(crate) fn day(&self, text: &str) -> Option<Day> {
        let day: Day = text.trim().get(..10)?.parse().ok()?;
        (Some(&day) <= self.retrieved.days_later(1).as_ref()).then_some(day)
    }

    pub(crate) fn is_recent(&self, day: &Day, days: u16) -> bool {
        self.retrieved.days_later(-i64::from(days)).is_some_and(|first| *day >= first)
    }

    /// Whether `passage` is the entity speaking of itself.
    pub(crate) fn is_own_voice(&self, passage: &str) -> bool {
        self.speaks_for_it && !self.is_borrowed(passage)
    }

    /// Whether `passage` is quoted, or stands among testimonials or references.
    pub(crate) fn is_borrowed(&self, passage: &str) -> bool {
        passage.contains(['"', '“', '”', '«', '„']) || self.outline.is_in_other_voice(passage)
    }
}
