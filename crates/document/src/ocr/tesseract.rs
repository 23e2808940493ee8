//! The child's side: runs tesseract, and keeps the words that it is sure of.

use std::io::{self, Seek, Write};
use std::process::Command;

use super::{Error, Language, Page};
use crate::marks::{BLOCK, UNREAD};

/// Of 100. Below this, about half of tesseract's words are wrong, so they are not quoted.
const LEAST_CONFIDENCE: f32 = 40.0;

/// A misread word is mostly no word, but a misread number is another number.
const LEAST_FOR_A_NUMBER: f32 = 80.0;

/// For the child only. `picture` must be one: see [`crate::formats::picture::is_for_ocr`].
pub fn run_tesseract(picture: &[u8], language: &Language) -> Result<Vec<Page>, Error> {
    let mut input = tempfile::tempfile()?;
    input.write_all(picture).and_then(|()| input.rewind())?;
    let output = Command::new("tesseract")
        .args(["stdin", "stdout", "-l", &language.0, "-c", "tessedit_create_tsv=1"])
        // Finds out which way up the page is.
        .args(["--psm", "1"])
        // Its threads wait for each other by spinning, and are slower than one.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(input)
        .output()
        .map_err(|error| {
            if error.kind() == io::ErrorKind::NotFound { Error::NotInstalled } else { error.into() }
        })?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    // With another language beside it, tesseract would go on without it.
    if let Some(lacking) = language
        .0
        .split('+')
        .find(|it| complaints.contains(&format!("Failed loading language '{it}'")))
    {
        return Err(Error::NoLanguage(lacking.to_owned()));
    }
    let pages = pages(&String::from_utf8_lossy(&output.stdout));
    if !output.status.success() || pages.is_empty() {
        let last =
            complaints.lines().last().map_or_else(|| output.status.to_string(), str::to_owned);
        return Err(Error::Failed(last));
    }
    Ok(pages)
}

/// From tesseract's table, which has a row for each page, block, paragraph, line and word.
pub(super) fn pages(table: &str) -> Vec<Page> {
    let (mut pages, doubtful) = (Vec::<[String; 2]>::new(), UNREAD.to_string());
    for row in table.lines() {
        let cells = Vec::from_iter(row.split('\t'));
        let [level, .., confidence, word] = cells[..] else { continue };
        match (level, pages.last_mut()) {
            ("1", _) => pages.push(Default::default()),
            ("4", Some(page)) => page.iter_mut().for_each(|text| {
                text.truncate(text.trim_end_matches(' ').len());
                text.push('\n');
            }),
            ("5", Some([sure, all])) if !word.trim().is_empty() => {
                let least = if word.contains(char::is_numeric) {
                    LEAST_FOR_A_NUMBER
                } else {
                    LEAST_CONFIDENCE
                };
                let is_sure = confidence.parse().is_ok_and(|it: f32| it >= least);
                sure.extend([if is_sure { word } else { &doubtful }, " "]);
                all.extend([word, " "]);
            }
            _ => {}
        }
    }
    let page = |[sure, all]: [String; 2]| Page {
        with_doubtful: (all != sure).then_some(all),
        text: format!("{sure}{BLOCK}"),
    };
    pages.into_iter().map(page).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_word_is_not_quoted_and_a_number_must_be_surer() {
        let words = [("The", 95), ("fee", 60), ("ls", 30), ("15000", 79), ("or", 90), ("20", 80)];
        let rows = words.map(|(word, confidence)| format!("5\t1\t{confidence}.5\t{word}\n"));
        let table = format!("level\tconf\ttext\n1\t-1\t\n4\t-1\t\n{}", rows.concat());
        let [page] = &pages(&table)[..] else { panic!("one page") };
        assert_eq!(page.text.trim(), format!("The fee {UNREAD} {UNREAD} or 20"));
        assert_eq!(page.with_doubtful.as_deref().map(str::trim), Some("The fee ls 15000 or 20"));
    }
}
