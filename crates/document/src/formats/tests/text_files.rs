//! RTF, notebooks and captions.

use serde_json::json;

use super::*;

#[test]
fn rtf_is_decoded_by_its_fonts_and_escapes() {
    let fonts =
        r"{\fonttbl{\f0 A;}{\f1\fcharset204 B;}{\f2\fcharset128 C;}{\f3\fcharset2 Symbol;}}";
    for (body, expected) in [
        (r"caf\'e9 {\f1 \'e4\'e0} {\f2 \'93\'fa\'96\{}", "café да 日本"),
        (r"\u8364\'80 5{\uc2\u26085\'93\'fa}\u-10179?\u-8704?", "€ 5日😀"),
        ("1\n5\\\n000 é", "15|000 é"),
        (r"10{\super 2} H\sub 2\nosupersub O\emdash\ldblquote a\rdblquote", "10² H₂O—“a”"),
        (r"5 {\f3 m}g", "5 \u{fffd}g"),
        (r"a\cell b\cell\row{\*\unknown x}{\pict\bin2 }{}c", "a|b|c"),
        (r#"see {\field{\*\fldinst HYPERLINK "u"}{\fldrslt this}} now"#, "see this now"),
        (r"It is{\footnote Noted} due", "It is due|Noted"),
    ] {
        assert_eq!(shown(&read("", format!(r"{{\rtf1\ansi{fonts}{body}}}"))), expected);
    }
}

#[test]
fn rtf_keeps_what_it_hides_for_the_guard() {
    let text = read(
        "",
        r"{\rtf1{\info{\title titled}}It is {\v hardly }{\deleted not }\strike never \plain due{\*\annotation remark}.}",
    );
    assert_eq!([shown(&text), hidden(&text)], ["It is due.", "hardly not never titled remark"]);
}

#[test]
fn rtf_that_ends_too_early_or_too_late_shows_no_absence() {
    assert!(refusal("", r"{\rtf1 The fee is 15").contains("cut off"));
    assert!(read("", r"{\rtf1 a}b}").gap.is_some());
    assert!(read("", "{\\rtf1 a}\r\n\0").gap.is_none());
}

#[test]
fn a_notebook_shows_its_cells_and_the_richest_form_of_each_output() {
    let print = |text: &str| json!({"output_type": "stream", "name": "stdout", "text": [text]});
    let outputs = json!([
        print("loss 99\rloss 15"),
        print("000\n"),
        {"data": {"text/html": "<table><td>rich</table>", "text/plain": "plain"}},
        {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
        {"traceback": ["\u{1b}[0;31mKeyError\u{1b}[0m: 1"]},
    ]);
    let cells = json!([
        {"cell_type": "markdown", "source": ["A **bold**\n", "plan\n\n<!-- unsaid -->"]},
        {"cell_type": "code", "source": "train()", "outputs": outputs},
        {"cell_type": "code", "source": "folded()", "metadata": {"jupyter": {"source_hidden": true}}},
    ]);
    let notebook = read("a.ipynb", json!({"cells": cells}).to_string());
    assert_eq!(shown(&notebook), "A bold plan|train()|loss 15000|rich|KeyError: 1");
    assert_eq!(alternative(&notebook), "A **bold** plan|train()|loss 15000|plain|KeyError: 1");
    assert_eq!(hidden(&notebook), "<Figure> folded()");
    assert_eq!(
        [locator(&notebook, "train"), locator(&notebook, "rich")],
        ["cell 2", "the output of cell 2"]
    );
    assert!(refusal("a.ipynb", "{\"cells\": [\n<<<<<<< HEAD").contains("line 2"));
}

#[test]
fn subtitles_lose_their_numbers_and_tags_and_no_words() {
    let cues = "1\n00:00:01,000 --> 00:00:02,000 X1:5\n{\\an8}<i>It is</i>\n\n15\n\n2\n\
        00:00:02,000 --> 00:00:03,000\na --> b\n3\n00:00:04,000 --> 00:00:05,000\n7\n";
    let captions = read("download", cues);
    assert_eq!(shown(&captions), "It is 15 a --> b 7");
    assert_eq!(locator(&captions, "7"), "cue 3, at 00:00:04,000");
    assert!(refusal("a.srt", "no cue").contains("no segment"));
}
