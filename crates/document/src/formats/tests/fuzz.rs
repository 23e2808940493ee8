//! No input crashes one of our own readers, or brings hidden text into what is shown.

use proptest::prelude::*;
use testing::fuzz::{config, soup};

use super::*;

const RTF: &str = r"a¦1¦ ¦{¦}¦{}¦\¦\*¦\'¦\'e9¦\u¦\u-10179¦\uc¦\bin¦-¦9999999999¦\par¦\f1¦\fcharset128¦\footnote¦\fonttbl¦\plain¦\super¦\htmlrtf";
const OPENDOCUMENT: &str = "a¦<p>a</p>¦<p><note-body><p>b</p></note-body></p>¦<table/>¦<page/>¦<table-row><table-cell><p>c</p></table-cell></table-row>¦\
    <table-row number-rows-repeated='18446744073709551615'/>¦<table-cell number-columns-repeated='0' value='1e999'/>¦<master-styles/>¦<p><hidden-paragraph is-hidden='true'/></p>";
const CELLS: &str = "<row/>¦<row r='0'/>¦<row r='18446744073709551615'/>¦<col min='9' max='2' hidden='1'/>¦<c r='ZZZZZZZZZZZZZ1'><v>1</v></c>¦\
    <c s='1'><v>1e308</v></c>¦<c s='1'><v>-0.5</v></c>¦<c s='1'><v>45000.5</v></c>¦<c s='9' t='s'><v>9</v></c>¦<mergeCells><mergeCell ref='B9:A1'/></mergeCells>";
const CODES: &str =
    "0¦#¦?¦.¦,¦;¦%¦/¦E+¦@¦*¦_¦\\¦[¦]¦[h]¦[>1]¦[$-411]¦B2¦y¦m¦d¦s¦AM/PM¦General¦&quot;";
const MAIL: &str = "a¦From a 1:00\n¦From: a\n¦Subject: b\n¦>¦> ¦\n¦\n\n¦Content-Type: text/plain; format=flowed; delsp=yes\n¦1\n¦00:00:01,000 --> 00:00:02,000\n¦{\\¦<v a>";

/// All that is shown, or nothing if it is refused.
fn all_shown(name: &str, bytes: &[u8]) -> String {
    let Ok(document) = Document::read(bytes, &Labels::named(name)) else { return String::new() };
    let passages = document.passages().unwrap_or_default().into_iter().map(|it| it.text);
    passages.chain(document.one_shown_line_per_place()).collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn rtf_shows_no_hidden_group(before in soup(RTF, 12), after in soup(RTF, 6)) {
        // A backslash or \bin would take the brace or the control word for its own.
        let is_contained = !before.contains(r"\bin");
        let rtf = format!(r"{{\rtf1 {before} {{\uc0 x\v\v sentinel}}{after}}}");
        prop_assert!(!all_shown("", rtf.as_bytes()).contains("sentinel") || !is_contained);
    }

    #[test]
    fn opendocument_shows_no_comment(body in soup(OPENDOCUMENT, 8), kind in "text|spreadsheet|presentation") {
        let body = format!("<table>{body}<annotation><p>sentinel</p>{body}</annotation></table>");
        prop_assert!(!all_shown("", &opendocument::file(&kind, &body)).contains("sentinel"));
    }

    #[test]
    fn a_sheet_shows_no_hidden_row(cells in soup(CELLS, 8), code in soup(CODES, 8)) {
        let sheet = format!("{cells}<row hidden='1'><c t='str'><v>sentinel</v></c></row>");
        prop_assert!(!all_shown("", &ooxml::workbook(&sheet, "", &code)).contains("sentinel"));
    }

    #[test]
    fn a_mailbox_loses_no_body_in_silence(text in soup(MAIL, 20)) {
        let mailbox = format!("{text}\nFrom a 1:00\nFrom: a\n\nsentinel\n");
        let is_read = Document::read(mailbox.as_bytes(), &Labels::named("a.mbox")).is_ok_and(|it| it.gap.is_none() && it.visible().is_ok());
        prop_assert!(all_shown("a.mbox", mailbox.as_bytes()).contains("sentinel") || !is_read);
    }

    #[test]
    fn subtitles_lose_no_cue(text in soup(MAIL, 20)) {
        let cues = format!("{text}\n\n9\n00:00:03,000 --> 00:00:04,000\nsentinel\n");
        prop_assert!(all_shown("a.srt", cues.as_bytes()).contains("sentinel"));
    }
}
