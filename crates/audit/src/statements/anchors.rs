//! The `#anchor` of a link, among the headings and ids of a Markdown file.

use checks::Observer;
use diagnostics::wording::nearest_hint;
use prose::Block;

use crate::check::{self, confirm};
use crate::rules::DEAD_LINK;
use crate::{Document, Fault, Repository, Verdict, path};

/// With one of these, a page has headings that are not in its file.
const INCLUDES: [&str; 9] =
    ["\n::: ", "--8<--", "{%", "{{", "{!", "@include", "\nimport ", "{include}", "<include"];

/// Attributes that a link cannot lead to. A site's own components may take an anchor in any other.
const NO_ANCHORS: &str = "align alt class className href lang language rel src type";

pub(super) fn can_have(file: &str, document: &Document) -> bool {
    if file == document.path {
        document.is_markdown
    } else {
        matches!(path::extension(file), "md" | "mdx")
    }
}

pub(super) fn judge(
    file: &str,
    anchor: &str,
    document: &Document,
    repository: &Repository,
    observer: &Observer,
) -> Verdict {
    let other = (file != document.path).then(|| repository.document(file));
    let Document { prose, text, .. } = match &other {
        None => document,
        Some(Some(other)) => other,
        Some(None) => return Verdict::Unchecked(format!("{file} could not be read")),
    };
    let held = |words: &str| match file {
        "" => Verdict::Unchecked("it leads within a text that is no file here".to_owned()),
        _ => confirm(check::contains(file, words), observer),
    };
    let line =
        |heading: &Block| text[text::line_around(text, heading.in_file(&(0..1)).start)].trim();
    let anchor = anchor.trim_start_matches("user-content-");
    let (wanted, headings) =
        (anchor.to_lowercase(), prose.blocks.iter().filter(|it| it.heading.is_some()));
    // The second heading with the same words is `-1`.
    let repeated = wanted
        .rsplit_once(['-', '_'])
        .and_then(|(first, number)| Some((first, number.parse().ok()?)));
    let nth = |wanted: &str, number, key: fn(&str) -> String| {
        headings.clone().filter(|it| key(&it.text) == key(wanted)).nth(number)
    };
    let by = |key| {
        nth(&wanted, 0, key)
            .or_else(|| repeated.and_then(|(first, number)| nth(first, number, key)))
    };
    let ids = ["=\"@\"", "='@'", "=@>", "{#@}", "#@ }", "#@}", "(@)=", "[#@]"]
        .map(|form| form.replace('@', anchor));
    let defines = |(at, id): (usize, &str)| {
        let attribute = text[..at].rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let is_label = id.starts_with('[') && text[at + id.len()..].starts_with('(');
        !is_label && !text::is_among(NO_ANCHORS, attribute)
    };
    if let Some(id) = ids.iter().find(|id| text.match_indices(*id).any(defines)) {
        return held(id);
    } else if let Some(heading) = by(slug).or_else(|| by(letters).filter(|_| document.is_on_site()))
    {
        return held(line(heading));
    }
    let slugs = headings.clone().map(|it| slug(&it.text));
    let likeness =
        |slug: &str| if slug.contains(&wanted) { 0.9 } else { strsim::jaro_winkler(slug, &wanted) };
    let nearest =
        slugs.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|it| likeness(it) > 0.75);
    let nearest = nearest_hint(nearest.map(|it| format!("#{it}")));
    let doubt = match () {
        () if matches!(&*wanted, "top" | "readme")
            || anchor.starts_with(['/', ':'])
            || wanted.starts_with("gh-") =>
        {
            Some("the browser or the host gives it a meaning")
        }
        () if file == document.path
            && document.is_on_site()
            && ["conf.py", "_toc.yml", "_config.yml"]
                .iter()
                .any(|it| repository.ending_in(it).next().is_some()) =>
        {
            Some("in Sphinx it may be another page's label")
        }
        () if by(letters).is_some() => {
            Some("only its punctuation differs, which renderers treat differently")
        }
        () if text
            .lines()
            .any(|it| it.contains("</h") && letters(it).contains(&letters(&wanted))) =>
        {
            Some("a heading in HTML may have it")
        }
        () => (INCLUDES.iter().any(|it| text.contains(it)) && document.is_on_site()
            || file.ends_with(".mdx"))
        .then_some("the page may get headings from elsewhere"),
    };
    let name = if file.is_empty() { "the text" } else { file };
    Fault::new(&DEAD_LINK, format!("{name} has no heading #{anchor}{nearest}")).unless(doubt)
}

/// As GitHub makes it.
fn slug(heading: &str) -> String {
    let kept =
        heading.trim().chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

/// What every generator keeps.
fn letters(heading: &str) -> String {
    text::fold(heading).replace(|c: char| !c.is_alphanumeric(), "")
}
