//! PDF. The `pdf` crate parses it, in a child process, and this puts its pages together.

use serde::{Deserialize, Serialize};
use text::Labels;

use super::{Format, Reader};
use crate::builder::{Builder, Style};
use crate::document::Layout;
use crate::marks::UNREAD;
use crate::ocr::{self, Language, PageRequest, Request};
use crate::{Damage, Document, FormatError, ReadError, Unit, View, child};

/// On this argument, every binary that reads documents is the child.
pub const CHILD_VERB: &str = "internal-pdf";

pub static FORMAT: Format = Format {
    name: "pdf",
    unit: Unit::Page,
    is_typed: false,
    reflows: true,
    reader: Reader::Container { recognizes, read },
};

#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    pub text: String,
    /// The number printed on it, which is not in `text`.
    pub number: String,
    /// Text that is drawn so that it cannot be seen, notes, and on the first page the document's properties.
    pub unseen: String,
    /// The page shows nothing that could be words and is not in `text`.
    pub complete: bool,
    pub has_picture: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the PDF could not be read: {0}")]
struct Error(#[source] child::Error);

/// Viewers let a PDF begin a little way in.
pub fn start(bytes: &[u8]) -> Option<usize> {
    memchr::memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-")
}

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    let is_named = labels.has_extension(&["pdf"]) || labels.media_type == "application/pdf";
    match start(bytes) {
        Some(at) => is_named || !bytes[..at].iter().any(u8::is_ascii_graphic),
        None => is_named && super::is_blank(bytes),
    }
}

pub fn is_pdf(bytes: &[u8], labels: &Labels) -> bool {
    recognizes(bytes, labels) && start(bytes).is_some()
}

fn read(bytes: &[u8], _: &Labels) -> Result<Document, ReadError> {
    if start(bytes).is_none() {
        return Ok(super::empty(&FORMAT));
    }
    of_pages(&pages(bytes)?)
}

fn pages(bytes: &[u8]) -> Result<Vec<Page>, FormatError> {
    child::ask(CHILD_VERB, bytes).map_err(|cause| FormatError::new(Error(cause)))
}

/// Each page's own text, and then what OCR finds in the rest of it.
pub(crate) fn read_with_ocr(bytes: &[u8], language: &Language) -> Result<Document, ReadError> {
    let pages = pages(bytes)?;
    let needs_ocr = |page: &Page| page.has_picture || !page.complete;
    let wanted = pages.iter().enumerate().filter(|(_, page)| needs_ocr(page));
    let wanted = Vec::from_iter(
        wanted.map(|(index, page)| PageRequest { index, only_pictures: page.complete }),
    );
    if wanted.is_empty() {
        return of_pages(&pages);
    }
    let recognized = ocr::recognize(bytes, &Request { language: language.clone(), pages: wanted })?;
    let (mut builder, mut next) = (Builder::default(), recognized.iter());
    let mut write = |(number, page): (u64, &Page)| -> Result<(), Damage> {
        builder.go_to(number, None);
        match without_line_numbers(&page.text) {
            unnumbered if unnumbered == page.text => {
                builder.write(&format!("{}\n", page.text), Style::SHOWN)?
            }
            unnumbered => {
                builder.write_either(&format!("{}\n", page.text), &format!("{unnumbered}\n"))?
            }
        }
        builder.write(&format!("{}\n", page.unseen), Style::HIDDEN)?;
        let Some(words) = needs_ocr(page).then(|| next.next()).flatten() else { return Ok(()) };
        // Where on the page a picture's words are is not known.
        if !text::is_blank(&page.text) && !words.is_blank() {
            builder.write_block(&UNREAD.to_string(), Style::SHOWN)?;
        }
        words.write(number, &mut builder)
    };
    (1..).zip(&pages).try_for_each(&mut write).map_err(|damage| damage.of(FORMAT.name))?;
    let mut document = builder.finish(&FORMAT);
    document.parts = recognized.into_iter().filter_map(ocr::Page::into_part).collect();
    Ok(document)
}

fn of_pages(pages: &[Page]) -> Result<Document, ReadError> {
    if pages.iter().all(|page| text::is_blank(&page.text)) {
        let hidden = pages.iter().flat_map(|page| [&*page.unseen, "\n"]).collect();
        return Err(ReadError::NoTextLayer { hidden });
    }
    let (mut visible, mut hidden, mut unread_pages) =
        (View::default(), View::default(), Vec::new());
    let barrier = format!("\n{UNREAD}\n");
    for (number, page) in (1..).zip(pages) {
        visible.push(number, &page.text);
        visible.push(number, if page.complete { "\n" } else { &barrier });
        if !page.unseen.is_empty() {
            hidden.push(number, &format!("{}\n", page.unseen));
        }
        unread_pages.extend((!page.complete).then_some(number));
    }
    for (number, page) in (1..).zip(pages).filter(|(_, page)| !page.number.is_empty()) {
        visible.push(number, &format!("{barrier}{}", page.number));
    }
    let mut layout = Layout::from(visible);
    let unnumbered = Vec::from_iter(pages.iter().map(|page| without_line_numbers(&page.text)));
    if unnumbered.iter().zip(pages).any(|(text, page)| *text != page.text) {
        let mut view = View::default();
        for ((number, page), text) in (1..).zip(pages).zip(&unnumbered) {
            view.push(number, text);
            view.push(number, if page.complete { "\n" } else { &barrier });
        }
        layout.alternative = Some(view);
    }
    let mut document = Document::unpacked(&FORMAT, layout, &hidden);
    document.unread_pages = unread_pages;
    Ok(document)
}

/// A page without the numbers that proofs and pleadings have in a margin. Those stand apart at one
/// end of their lines, and count up by one or by five.
fn without_line_numbers(page: &str) -> String {
    let mut lines = Vec::from_iter(page.split('\n').map(Some));
    let numbered = |(index, line): (usize, &Option<_>)| Some((index, split_line_number((*line)?)?));
    let candidates = Vec::from_iter(lines.iter().enumerate().filter_map(numbered));
    for step in [1, 5] {
        let runs = candidates.chunk_by(|(_, (a, _)), (_, (b, _))| a + step == *b);
        for &(index, (_, rest)) in runs.filter(|run| run.len() >= 3).flatten() {
            lines[index] = Some(rest).filter(|rest| !rest.is_empty());
        }
    }
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}

/// A line with cells is a table's, whose numbers are part of what it says.
fn split_line_number(line: &str) -> Option<(u32, &str)> {
    let (first, second) = line.split_once('\t').unwrap_or((line, ""));
    let number = |text: &str| text.trim().parse::<u16>().ok().map(u32::from);
    let split = number(first).map(|it| (it, second)).or(number(second).map(|it| (it, first)));
    split.filter(|(_, rest)| {
        !rest.contains('\t') && (rest.is_empty() || rest.contains(char::is_alphabetic))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_that_count_the_lines_are_taken_out() {
        for (page, expected) in [
            ("41\tSoil was\n42\ttaken from\n43\tnine plots", "Soil was\ntaken from\nnine plots"),
            ("a\t5\nb\nc\t10\nd\t15", "a\nb\nc\nd"),
            ("a\nb\n1\n2\n3", "a\nb"),
        ] {
            assert_eq!(without_line_numbers(page), expected);
        }
        for page in [
            "12\tbolts\n50\tnuts\n7\tpins",
            "1\tBolt\t12\n2\tNut\t50\n3\tPin\t7",
            "2019\t5\n2020\t6\n2021\t9",
        ] {
            assert_eq!(without_line_numbers(page), page);
        }
    }
}
