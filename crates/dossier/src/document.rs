//! Something that was fetched, while it is in memory. It is never stored.

use std::ops::Range;

use guard::Scanner;
use ledger::{Day, Moment};
use observe::{Content, Format};
use record::{Integrity, Sha256};
use scraper::{ElementRef, Html};
use url::Url;

use crate::claim::Candidate;
use crate::extract::sentences;
use crate::snapshot::Rank;
use crate::words::tidy;

/// The names under which a page's `<meta>` gives the day of its publication.
const PUBLISHED: &str =
    "article:published_time datepublished date dc.date dc.date.issued dcterms.issued pubdate";

#[derive(Debug)]
pub(crate) struct Document {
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
    /// What a reader sees.
    pub(crate) sentences: Vec<String>,
    /// Which of those are one paragraph.
    pub(crate) paragraphs: Vec<Range<usize>>,
    /// The text of its testimonials, in which "we" is someone else.
    pub(crate) other_voices: String,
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
}

/// Whether `content` gives orders. A scan that could not be made clears nothing.
pub(crate) fn gives_orders(content: &Content) -> bool {
    let integrity = Scanner::built_in().map(|it| it.scan(content, &[]).severity().integrity());
    matches!(integrity, Err(_) | Ok(Integrity::Contaminated))
}

impl Document {
    pub(crate) fn new(url: Url, rank: Rank, content: &Content, sha256: Sha256) -> Self {
        Self {
            url,
            rank,
            title: None,
            published: None,
            retrieved: Moment::now(),
            sha256,
            is_contaminated: gives_orders(content),
            speaks_for_it: false,
            sentences: Vec::new(),
            paragraphs: Vec::new(),
            other_voices: String::new(),
            data: Vec::new(),
            candidates: Vec::new(),
        }
    }

    /// Takes in what a reader sees of `content`, and what its markup says about it.
    pub(crate) fn read(&mut self, content: &Content) -> Result<Links, String> {
        // This also bounds the depth of what is parsed below.
        let (visible, _) = content.visible().map_err(|why| why.to_string())?;
        let is_html = content.format == Format::Html;
        // In HTML a line ends only at a `<br>`. Other text may be wrapped anywhere.
        for paragraph in visible.split(if is_html { "\n" } else { "\n\n" }) {
            let start = self.sentences.len();
            self.sentences
                .extend(sentences::split(&tidy(paragraph)).into_iter().map(str::to_owned));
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
        let is_voice = |element: ElementRef<'_>| {
            element.value().name() == "blockquote"
                || element
                    .attr("class")
                    .is_some_and(|class| class.to_lowercase().contains("testimonial"))
        };
        for element in html.root_element().descendent_elements() {
            let lower = |name| element.attr(name).unwrap_or_default().to_lowercase();
            let text = || String::from_iter(element.text());
            let target = || {
                base.join(element.attr("href")?).ok().filter(|url| url.scheme().starts_with("http"))
            };
            match element.value().name() {
                "base" => base = target().unwrap_or(base),
                "title" if self.title.is_none() => {
                    self.title = Some(tidy(&text())).filter(|it| !it.is_empty())
                }
                "a" => links.pages.extend(target().map(|url| (url, tidy(&text())))),
                "link"
                    if ["application/rss+xml", "application/atom+xml"]
                        .contains(&lower("type").as_str()) =>
                {
                    links.feeds.extend(target().filter(|_| !lower("title").contains("comment")));
                }
                "script" if lower("type").starts_with("application/ld+json") => {
                    self.data.push(text())
                }
                "meta"
                    if ["property", "name", "itemprop"]
                        .iter()
                        .any(|it| crate::words::is_among(PUBLISHED, &lower(it))) =>
                {
                    self.published =
                        self.published.take().or_else(|| self.day(element.attr("content")?));
                }
                _ if is_voice(element)
                    && !element.ancestors().filter_map(ElementRef::wrap).any(is_voice) =>
                {
                    self.other_voices.extend(text().split_whitespace());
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
        self.speaks_for_it
            && !passage.contains(['"', '“', '”', '«', '„'])
            && !self.other_voices.contains(&String::from_iter(passage.split_whitespace()))
    }
}
