//! What a page's markup shows of its text: whose words they are, and which belong together.
//! All text here is without its spaces, since markup and the visible text differ in those.

use std::collections::{BTreeSet, HashSet};

use regex::Regex;
use scraper::{ElementRef, Html};
use text::collapse_spaces;

const LONGEST_CAPTION: usize = 60;
/// How much of the start of an element is kept, in characters.
const OPENING: usize = 120;

pattern!(VOICE_CLASS = "(?i-u)testimonial|quote|review|citation|references|reflist");
pattern!(
    OTHERS_HEADING = r"(?i-u)\b(?:customers?|clients?|testimonials?|reviews|say|saying|portfolio|companies|brands|subsidiaries|investors|advis[eo]rs|advisory|partners|references|parent|sister|part of|case stud\w+|success stor\w+)\b"
);
// Its figures are those of one region or office, or of a year gone by.
pattern!(
    PART_HEADING = r"^(?:1[89]|20)[0-9][0-9]s?$|^Our \p{{Lu}}\w+ office$|\b(?:Asia|APAC|EMEA|(?:North|South|Latin) America|Americas|Middle East)\b"
);

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// Its testimonials, references and lists of other companies, in which "we" is someone else.
    other_voices: String,
    /// What it says of one region, or below a year.
    parts: String,
    /// What its forms offer.
    choices: HashSet<String>,
    /// The first infobox, and its caption with its spaces.
    infobox: String,
    pub(crate) infobox_caption: Option<String>,
    /// The start of each element.
    openings: BTreeSet<String>,
}

fn unspaced<'t>(pieces: impl IntoIterator<Item = &'t str>) -> impl Iterator<Item = char> {
    pieces.into_iter().flat_map(str::chars).filter(|c| !c.is_whitespace())
}

pub(crate) fn short_text(element: ElementRef<'_>) -> Option<String> {
    let text = collapse_spaces(&String::from_iter(
        element.text().flat_map(str::chars).take(10 * LONGEST_CAPTION),
    ));
    (1..=LONGEST_CAPTION).contains(&text.chars().count()).then_some(text)
}

impl Outline {
    pub(crate) fn of(html: &Html) -> Self {
        let elements = || html.root_element().descendent_elements();
        let infobox = elements().find(|it| it.value().classes().any(|class| class == "infobox"));
        let caption =
            infobox.and_then(|it| it.child_elements().find(|it| it.value().name() == "caption"));
        // A run of spaces in the markup must not cost more than the text.
        let opening =
            |it: ElementRef<'_>| unspaced(it.text().take(OPENING)).take(OPENING).collect();
        Self {
            other_voices: text_of(html, is_quotation, &OTHERS_HEADING),
            parts: text_of(html, |_| false, &PART_HEADING),
            choices: elements().filter(|it| it.value().name() == "option").map(opening).collect(),
            infobox: unspaced(infobox.iter().flat_map(ElementRef::text)).collect(),
            infobox_caption: caption.and_then(short_text),
            openings: elements().filter(|it| it.has_children()).map(opening).collect(),
        }
    }

    pub(crate) fn is_in_other_voice(&self, passage: &str) -> bool {
        self.other_voices.contains(&String::from_iter(unspaced([passage])))
    }

    pub(crate) fn is_of_a_part(&self, passage: &str) -> bool {
        self.parts.contains(&String::from_iter(unspaced([passage])))
    }

    pub(crate) fn is_a_choice(&self, line: &str) -> bool {
        self.choices.contains(&String::from_iter(unspaced([line])))
    }

    /// Whether the infobox has `label`, and after it the start of `value`.
    pub(crate) fn infobox_has(&self, label: &str, value: &str) -> bool {
        !self.infobox.is_empty()
            && self
                .infobox
                .contains(&String::from_iter(unspaced([label]).chain(unspaced([value]).take(1))))
    }

    /// Whether some element begins with these lines.
    pub(crate) fn groups(&self, lines: &[&str]) -> bool {
        let start = String::from_iter(unspaced(lines.iter().copied()).take(OPENING));
        self.openings.range(start.clone()..).next().is_some_and(|it| it.starts_with(&start))
    }

    /// Whether some element has these lines and no more.
    pub(crate) fn is_one_element(&self, lines: &[&str]) -> bool {
        self.openings.contains(&String::from_iter(unspaced(lines.iter().copied())))
    }
}

/// Whether its words are someone else's.
fn is_quotation(element: ElementRef<'_>) -> bool {
    match element.value().name() {
        "blockquote" | "cite" => true,
        "body" => false,
        _ => element.attr("class").is_some_and(|it| VOICE_CLASS.is_match(it)),
    }
}

/// The text inside the chosen elements, and below the chosen headings.
fn text_of(html: &Html, is_chosen: fn(ElementRef<'_>) -> bool, headings: &Regex) -> String {
    let (mut found, mut heading, mut chosen) = (String::new(), None, HashSet::new());
    for node in html.root_element().descendants() {
        let is_inside = node.parent().is_some_and(|parent| chosen.contains(&parent.id()));
        if let Some(element) = ElementRef::wrap(node) {
            let name = element.value().name();
            chosen.extend((is_inside || is_chosen(element)).then(|| node.id()));
            if matches!(name, "h2" | "h3" | "h4" | "h5" | "h6")
                && heading.is_none_or(|above| name <= above)
            {
                heading = short_text(element).filter(|it| headings.is_match(it)).map(|_| name);
            } else if name == "footer" {
                heading = None;
            }
        } else if let Some(text) = node.value().as_text().filter(|_| is_inside || heading.is_some())
        {
            found.extend(text.split_whitespace());
        }
    }
    found
}
