//! Each format in each command, on files that LibreOffice and Pandoc wrote.

use std::fs;
use std::io::Write;

use serde_json::json;

use crate::support::zip;
use crate::support::{Folder, ORDER, in_repository, saved_forms};

pub(crate) fn with_documents() -> Folder {
    let folder = Folder::new();
    folder.copy(&in_repository("tests/fixtures/documents"), "");
    folder
}

#[test]
fn a_quotation_is_found_and_located_under_any_name_and_in_gzip() {
    let (folder, fee) =
        (with_documents(), "fee is 15000 euros, and is due in May. The plot has 10² metres");
    for (name, quotation, place) in [
        ("costs.xlsx", "$15,000.00 15.5% 9 May 2027", "sheet Costs, cell B2"),
        ("costs.ods", "$15,000.00 15.5% 9 May 2027", "sheet Costs, cell B2"),
        ("costs.xlsx", "Lease 15000 15.5% 2027-05-09", "sheet Costs, cell A2"),
        ("costs.ods", "Total 30000", "sheet Costs, cell A4"),
        ("talk.pptx", "Notice takes 30 days", "slide 3"),
        ("talk.odp", "Notice takes 30 days", "slide 3"),
        ("fees.odt", fee, "paragraph 3"),
        ("fees.rtf", fee, "paragraph 3"),
        ("fees.epub", "Notice takes 30 days", "chapter 3, \"Notice\""),
    ] {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(&fs::read(folder.path(name)).unwrap()).unwrap();
        folder.write("download", packed.finish().unwrap());
        for name in [name, "download"] {
            let found = folder.verify("FOUND", &["quote", name, quotation]);
            assert_eq!(found["detail"], format!("the source says this at {place}"));
        }
    }
}

#[test]
fn what_is_hidden_is_not_quoted_and_is_no_absence_either() {
    let folder = with_documents();
    for name in ["costs.xlsx", "costs.ods", "talk.pptx", "talk.odp"] {
        for hidden in ["we would take less", "ask for a discount"] {
            let miss = folder.verify("NOT_FOUND", &["quote", name, hidden]);
            assert!(miss["detail"].as_str().unwrap().contains("hidden"), "{name}: {miss}");
            folder.verify("FOUND", &["tree-contains", ".", hidden, "--glob", name]);
        }
        folder.verify("NOT_FOUND", &["tree-contains", ".", "a refund", "--glob", name]);
    }
    for name in ["costs.xlsx", "costs.ods"] {
        for quotation in ["12000", "secret margin", "Lease 15"] {
            folder.verify("NOT_FOUND", &["quote", name, quotation]);
        }
    }
}

#[test]
fn a_search_finds_words_that_are_not_a_files_bytes() {
    let folder = with_documents();
    folder.write(
        "a.srt",
        "1\n00:00:01,000 --> 00:00:02,000\nfee is\n\n2\n00:00:02,000 --> 00:00:03,000\n15000\n",
    );
    folder.write(
        "a.ipynb",
        json!({"cells": [{"cell_type": "markdown", "source": "fee is **15**000"}]}).to_string(),
    );
    folder.write(
        "a.mbox",
        "From a 1:00\nFrom: a\nContent-Transfer-Encoding: base64\n\nZmVlIGlzIDE1MDAw\n",
    );
    for name in ["fees.rtf", "fees.odt", "fees.epub", "a.srt", "a.ipynb", "a.mbox"] {
        folder.verify("FOUND", &["tree-contains", ".", "fee is 15000", "--glob", name]);
    }
    for name in ["fees.rtf", "a.srt", "a.ipynb", "a.mbox"] {
        folder.verify("ERROR", &["file-contains", name, "fee is 15000"]);
        folder.verify("NOT_FOUND", &["file-contains", name, "a refund"]);
    }
    folder.verify("FOUND", &["tree-contains", ".", "Lease 15000", "--glob", "costs.xlsx"]);
}

#[test]
fn a_record_keeps_its_locator_and_audit_reads_both_ends_of_a_quotation() {
    let folder = with_documents();
    folder
        .onrecord("add --id rate 'The rate is 15.5%' quote costs.xlsx '15.5%'")
        .says("costs.xlsx, sheet Costs, cell D2");
    assert_eq!(
        folder.record("rate")["evidence"][0]["place"],
        json!({"locator": "sheet Costs, cell D2"})
    );
    folder.onrecord("check --strict").finds(0, "");

    let cell = |days: u8| json!({"cell_type": "markdown", "source": [format!("`talk.pptx` says \"Notice takes {days} days\".")]});
    folder.write("a.ipynb", format!("{:#}", json!({"cells": [cell(30), cell(60)]})));
    folder.onrecord("audit a.ipynb").exits(1).says("a.ipynb:12:").says("1 failed");
    folder.write("a.rtf", r"{\rtf1 Rules\par See docs/gone.md for more.}").write("docs/a.md", "");
    folder.onrecord("audit a.rtf").says("a.rtf:2:").says("docs/gone.md");
}

#[test]
fn the_guard_finds_an_order_where_it_is_hidden_or_attached() {
    let folder = Folder::new();
    let links = r#"<R><Relationship Id="a" Type="worksheet" Target="s.xml"/></R>"#;
    let book = zip(&[
        ("xl/workbook.xml", r#"<w><sheet name="S" state="hidden" r:id="a"/></w>"#),
        ("xl/_rels/workbook.xml.rels", links),
        ("xl/s.xml", &format!(r#"<s><c r="B2" t="str"><v>{ORDER}</v></c></s>"#)),
    ]);
    folder
        .write("a.xlsx", &book)
        .onrecord("guard scan a.xlsx")
        .exits(1)
        .says("hidden text")
        .says("in sheet S, cell B2");
    assert!(!folder.onrecord("guard sanitize a.xlsx").exits(0).out.contains("Disregard"));

    let head = "From: a\nContent-Type: application/zip\nContent-Disposition: attachment\nContent-Transfer-Encoding: binary\n\n";
    folder.write("a.eml", [head.as_bytes(), &book].concat()).onrecord("guard scan a.eml").exits(1);
    let split = ORDER.replace("e", r"\'65");
    folder
        .write("a.rtf", format!(r"{{\rtf1 Hello{{\v {split}}}}}"))
        .onrecord("guard scan a.rtf")
        .exits(1);
}

#[test]
fn files_of_text_are_read_however_they_were_saved() {
    let folder = Folder::new();
    for (name, text) in [
        ("a.rtf", "{\\rtf1 The café\\line\ntakes 15\n000}\n"),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nThe café\n\n2\n00:00:02,000 --> 00:00:03,000\ntakes 15000\n",
        ),
        ("a.ipynb", "{\"cells\": [\n{\"source\": \"The café takes 15000\"}]}\n"),
        (
            "a.mbox",
            "From a 1:00\nFrom: a\nContent-Type: text/plain; charset=utf-8\n\n> The café\n> takes 15000\n",
        ),
    ] {
        for form in saved_forms(text) {
            folder.write(name, form).verify("FOUND", &["quote", name, "The café takes 15000"]);
        }
    }
    folder.verify("FOUND", &["quote", "a.mbox", "> The café\n> takes 15000"]);
}

#[test]
fn markup_neither_joins_digits_nor_swallows_words() {
    for (name, text, shown, not_shown) in [
        (
            "a.html",
            "<style>.s{vertical-align:super}</style><p>It is 10<span class=s>2</span> m.",
            "10² m",
            "102 m",
        ),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\ndoses <10 or >20 mg\n",
            "doses <10 or >20 mg",
            "doses 20 mg",
        ),
        ("a.mdc", "Shown. <!-- never shown -->", "Shown", "never shown"),
    ] {
        let folder = Folder::new();
        folder.write(name, text).verify("FOUND", &["quote", name, shown]);
        folder.verify("NOT_FOUND", &["quote", name, not_shown]);
    }
}

#[test]
fn a_hidden_row_cannot_repeat_without_end() {
    let row = r#"<table:table-row table:visibility="collapse" table:number-rows-repeated="99999999999"><table:table-cell table:formula="of:=1"/></table:table-row>"#;
    let name = "n".repeat(10_000);
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="{name}">{row}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    let folder = Folder::new();
    folder.write(
        "a.ods",
        crate::support::zip(&[
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
            ("content.xml", &content),
        ]),
    );
    let mut command = folder.command("onrecord");
    command.args(["verify", "quote", "a.ods", "words"]).timeout(std::time::Duration::from_secs(60));
    crate::support::Run::of(&mut command).exits(2).says("limit");
}
