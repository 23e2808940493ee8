//! Questions about a file that records raise, beyond the checks themselves.

use std::path::Path;
use std::rc::Rc;

use document::View;
use record::Place;
use text::Charsets;

use crate::{Match, Observer, Target, quotation};

/// In a larger file, the lines around a match are not looked up.
const NEIGHBOURHOOD_BYTES: usize = 1 << 20;

impl Observer {
    /// The line of a file that is most like `wanted`, if any is much like it. Of equals, the one
    /// that is closest to the line `near`.
    pub(crate) fn nearest_line(&self, path: &Path, wanted: &str, near: u64) -> Option<Match> {
        let text = self.text(path, Charsets::Guess, document::MAX_BYTES).ok()?;
        let view = View::of_lines(&text);
        let same_start = longest_start(&text, wanted).and_then(|start| {
            let places = text.match_indices(start).map(|(at, _)| at..at + start.len());
            places.min_by_key(|place| view.place(place.start).abs_diff(near))
        });
        let range = same_start.or_else(|| Some(quotation::nearest(&text, wanted)?.range))?;
        Some(Match {
            place: Some(Place::line(view.place(range.start))),
            context: Some(view.shown(view.surroundings(range.clone(), false))),
            span: view.shown(range),
            neighbourhood: None,
        })
    }

    /// The text before and after a match of a check of `target`. A sentence may begin lines earlier.
    pub fn neighbourhood(&self, target: Target<'_>, matched: &Match) -> Option<[String; 2]> {
        let (Target::Path(path), None) = (target, &matched.neighbourhood) else {
            return matched.neighbourhood.clone();
        };
        let place = matched.place.as_ref()?;
        let (file, line) = (place.file.as_deref().map_or(path, Path::new), place.line?);
        let read = || {
            let text = self.text(file, Charsets::Guess, NEIGHBOURHOOD_BYTES);
            Ok(text.ok().map(|text| Rc::new(View::of_lines(&text))))
        };
        let view = self.lines.get(file.to_owned(), read).ok()??;
        Some(view.neighbourhood(view.find_on_line(line, &matched.span)?))
    }

    /// The line with this number, unless it is blank.
    pub(crate) fn line(&self, path: &Path, number: u64) -> Option<Match> {
        let text = self.text(path, Charsets::Guess, document::MAX_BYTES).ok()?;
        let (_, line) =
            (1..).zip(text.lines()).find(|&(at, line)| at == number && !text::is_blank(line))?;
        Some(Match { place: Some(Place::line(number)), ..Match::of(line) })
    }

    /// What a reader of a local document would see.
    pub fn document_text(&self, source: &str) -> Option<String> {
        Some(self.local_document(source, None, |_| {}).ok()?.document.visible().ok()?.to_snapshot())
    }

    /// How many lines a text file has.
    pub fn line_count(&self, path: &Path) -> Option<u64> {
        let (mut reader, mut piece) = (self.reader(path, Charsets::Guess).ok()?, String::new());
        let (mut ended, mut unfinished, mut more) = (0, false, true);
        while more {
            piece.clear();
            more = reader.read_into(&mut piece).ok()?;
            ended += memchr::memchr_iter(b'\n', piece.as_bytes()).count() as u64;
            unfinished = piece.chars().next_back().map_or(unfinished, |last| last != '\n');
        }
        Some(ended + u64::from(unfinished))
    }
}

/// The longest start of `wanted` that `text` has, if that is at least half of it. This finds
/// `name==1.2` for `name==1.1`, which have no whole word in common.
fn longest_start<'w>(text: &str, wanted: &'w str) -> Option<&'w str> {
    let ends: Vec<_> = wanted.char_indices().map(|(at, c)| at + c.len_utf8()).collect();
    let end = *ends[..ends.partition_point(|&end| text.contains(&wanted[..end]))].last()?;
    (end * 2 >= wanted.len()).then(|| &wanted[..end])
}
