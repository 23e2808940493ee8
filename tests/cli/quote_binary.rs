//! `quote` on PDF and DOCX. The memos in the fixtures were made by ReportLab, qpdf and Pandoc.

use std::fs;

use crate::support::zip;
use crate::support::{Folder, in_repository};

pub(crate) const PICTURE: &str =
    "q 200 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q";

fn fixture(name: &str) -> Vec<u8> {
    fs::read(in_repository("tests/fixtures/documents").join(name)).unwrap()
}

/// A PDF with these content streams for pages, of 200 points square.
pub(crate) fn pdf(pages: &[&str]) -> Vec<u8> {
    pdf_with(pages, ["", ""], &[])
}

/// With more entries in the catalog and in each page, and more objects after the pages'.
pub(crate) fn pdf_with(
    pages: &[&str],
    [in_catalog, in_page]: [&str; 2],
    more: &[String],
) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let font =
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>";
    let mut objects = vec![
        format!("<</Type/Catalog/Pages 2 0 R{in_catalog}>>"),
        format!(
            "<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 200 200]/Resources{font}>>",
            pages.len()
        ),
    ];
    for content in pages {
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/Contents {} 0 R{in_page}>>",
            objects.len() + 2
        ));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    objects.extend_from_slice(more);
    let (mut file, mut table) = (String::from("%PDF-1.4\n"), String::from("0000000000 65535 f \n"));
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let size = objects.len() + 1;
    format!(
        "{file}xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n",
        file.len()
    )
    .into_bytes()
}

pub(crate) fn text(operators: &str) -> String {
    format!("q BT /F 10 Tf 12 TL 20 150 Td {operators} ET Q ")
}

#[test]
fn documents_from_real_programs_are_read_under_any_name() {
    let folder = Folder::new();
    for (name, unit) in [("memo.pdf", "page"), ("memo.docx", "paragraph")] {
        folder.write("download", fixture(name));
        let found = folder.verify(
            "FOUND",
            &["quote", "download", "The efficient plan isn't \"cheap\" - it costs 10² euros."],
        );
        assert_eq!(found["evidence"][unit], 2);
        folder.verify("NOT_FOUND", &["quote", "download", "it costs 102 euros"]);
        folder.verify("NOT_FOUND", &["quote", "download", "Total 15 boxes"]);
    }
    folder.verify("FOUND", &["quote", "download", "Before tax & fees."]);
}

#[test]
fn a_pdfs_glyphs_are_put_together_as_a_reader_would() {
    for (content, quote) in [
        (text("[(Ke) 20 (rned) -280 (words)] TJ"), "Kerned words"),
        (text("(an inter-) Tj (national body) '"), "an international body"),
        (text("1.5 Tc (SPACED OUT) Tj"), "SPACED OUT"),
        (text(r"[(caf\264) 440 (e noir)] TJ"), "café noir"),
        (text("(bold type) Tj 0.3 0 Td (bold type) Tj"), "bold type"),
        (text("0 1 -1 0 100 20 Tm (turned on its side) Tj"), "turned on its side"),
        (
            "0 0 200 200 re f 1 G 30 w 0 154 m 200 154 l S ".to_owned()
                + &text("(on a white band) Tj"),
            "on a white band",
        ),
        ("0 0 200 200 re f ".to_owned() + &text("1 g (white on black) Tj"), "white on black"),
        (
            text("(It is) Tj 40 0 Td (safe) Tj 0 -12 Td (below) Tj -19 12 Td (not) Tj"),
            "It is not safe below",
        ),
        (text("(North 12) Tj 70 0 Td (345) Tj"), "North 12"),
        (
            text("(fee 100) Tj") + "1 g 35 145 40 15 re f 0 g " + &text("17 0 Td (900) Tj"),
            "fee 900",
        ),
        (text("3 Tr (recognised words) Tj") + PICTURE, "recognised words"),
    ] {
        Folder::new().write("a.pdf", pdf(&[&content])).verify("FOUND", &["quote", "a.pdf", quote]);
    }
}

#[test]
fn what_a_pdf_does_not_show_is_not_found() {
    for hiding in ["3 Tr", "1 g", "ET 15 145 60 15 re f BT 20 150 Td", "/F 0.1 Tf", "500 0 Td"] {
        let content = text("0 30 Td (shown) Tj") + &text(&format!("{hiding} (secret) Tj"));
        Folder::new()
            .write("a.pdf", pdf(&[&content, ""]))
            .verify("NOT_FOUND", &["quote", "a.pdf", "secret"]);
    }
}

#[test]
fn a_redaction_hides_its_words_and_keeps_the_rest_apart() {
    let folder = Folder::new();
    folder.write(
        "a.pdf",
        pdf(&[&(text("(It is) Tj 25 0 Td (not) Tj 25 0 Td (safe) Tj") + "43 146 20 14 re f")]),
    );
    folder.verify("FOUND", &["quote", "a.pdf", "safe"]);
    for quote in ["not", "It is safe", "It is ... safe"] {
        folder.verify("NOT_FOUND", &["quote", "a.pdf", quote]);
    }
}

#[test]
fn a_page_number_is_no_part_of_a_sentence() {
    let folder = Folder::new();
    folder
        .write("a.pdf", pdf(&[&text("(The toll was) Tj 80 -140 Td (12) Tj"), &text("(low.) Tj")]));
    folder.verify("FOUND", &["quote", "a.pdf", "The toll was low."]);
    folder.verify("NOT_FOUND", &["quote", "a.pdf", "The toll was 12"]);
}

#[test]
fn a_pdf_that_cannot_be_read_shows_no_absence() {
    let (folder, page) = (Folder::new(), text("(shown) Tj"));
    let whole = pdf(&[&page, &page]);
    for (bytes, cause) in [
        (pdf(&[PICTURE]), "no text layer"),
        (fixture("memo-encrypted.pdf"), "encrypted"),
        (whole[..whole.len() - 200].to_vec(), "cut off"),
        (b"%PDF-1.7\nnonsense\n%%EOF".to_vec(), "broken"),
        (Vec::new(), "empty"),
        (pdf(&[&page, PICTURE]), "such as page 2"),
    ] {
        let error = folder.write("a.pdf", bytes).verify("ERROR", &["quote", "a.pdf", "missing"]);
        assert!(error["detail"].as_str().unwrap().contains(cause), "{error}");
    }
    folder.verify("FOUND", &["quote", "a.pdf", "shown"]);
}

#[test]
fn a_word_document_is_read_with_its_changes_accepted() {
    let run = |properties: &str, text: &str| {
        format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
    };
    let body = [
        run("", "It is un"),
        run("<w:b/>", "safe "),
        "<w:del><w:r><w:delText>secret </w:delText></w:r></w:del><w:r><w:instrText>secret </w:instrText></w:r>".to_owned(),
        run("<w:vanish/>", "secret "),
        run("<w:rStyle w:val='Quiet'/>", "secret "),
        format!("<w:ins>{}</w:ins>", run("<w:vanish w:val='0'/>", "&#233;&amp; new")),
        run("", " 10"), run("<w:position w:val='8'/>", "2"),
        "<m:oMath><m:r><m:t> 2</m:t></m:r><m:d><m:e><m:r><m:t>3</m:t></m:r></m:e></m:d></m:oMath>".to_owned(),
    ];
    let body = format!("<w:document><w:p>{}</w:p></w:document>", body.concat());
    let styles =
        "<w:styles><w:style w:styleId='Quiet'><w:rPr><w:vanish/></w:rPr></w:style></w:styles>";
    let comments = format!("<w:comments><w:p>{}</w:p></w:comments>", run("", "secret"));
    let folder = Folder::new();
    folder.write(
        "a.docx",
        zip(&[
            ("word/document.xml", body.as_str()),
            ("word/styles.xml", styles),
            ("word/comments.xml", &comments),
        ]),
    );
    folder.verify("FOUND", &["quote", "a.docx", "It is unsafe é& new 10² 2(3)"]);
    folder.verify("NOT_FOUND", &["quote", "a.docx", "secret"]);
    for broken in [
        zip(&[("other.xml", &body)]),
        zip(&[("word/document.xml", &body[..60])]),
        fixture("memo.docx")[..2000].to_vec(),
    ] {
        folder.write("a.docx", broken).verify("ERROR", &["quote", "a.docx", "It is"]);
    }
}

#[test]
fn a_value_in_a_form_is_read_though_the_viewer_must_draw_it() {
    let field = |value: &str, y: u8, more: &str| {
        format!("<</Subtype/Widget/FT/Tx/V({value})/Rect[20 {y} 180 {}]{more}>>", y + 14)
    };
    let fields = [
        field("Fee of 40 euros", 100, ""),
        field("hidden note", 70, "/F 2"),
        field("open sesame", 40, "/Ff 8192"),
    ];
    let folder = Folder::new();
    folder.write(
        "form.pdf",
        pdf_with(&[&text("(Application)Tj")], ["", &format!("/Annots[{}]", fields.concat())], &[]),
    );
    for (status, words) in
        [("FOUND", "Fee of 40 euros"), ("NOT_FOUND", "hidden note"), ("NOT_FOUND", "open sesame")]
    {
        folder.verify(status, &["quote", "form.pdf", words]);
    }
}

#[test]
fn a_word_documents_styles_and_inserted_parts_count() {
    let styles = r#"<w:styles><w:style w:styleId="Up"><w:vertAlign w:val="superscript"/></w:style>
        <w:style w:styleId="A"><w:basedOn w:val="B"/></w:style><w:style w:styleId="B"><w:vanish/></w:style></w:styles>"#;
    let run = |style: &str, text: &str| {
        format!(r#"<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr><w:t>{text}</w:t></w:r>"#)
    };
    let runs = [run("", "It is 10"), run("Up", "2"), run("", " m."), run("A", " secret")].concat();
    let document = |more: &str| {
        let body = format!("<w:document><w:body><w:p>{runs}</w:p>{more}</w:body></w:document>");
        zip(&[("word/styles.xml", styles), ("word/document.xml", &body)])
    };
    let folder = Folder::new();
    folder.write("a.docx", document("")).verify("FOUND", &["quote", "a.docx", "10² m"]);
    folder.verify("NOT_FOUND", &["quote", "a.docx", "102 m"]);
    folder.verify("NOT_FOUND", &["quote", "a.docx", "secret"]);
    folder
        .write("a.docx", document(r#"<w:altChunk r:id="h"/>"#))
        .verify("ERROR", &["quote", "a.docx", "inserted words"]);
}

#[test]
fn a_word_documents_chart_is_read_unless_it_was_deleted() {
    let links = r#"<Relationships><Relationship Id="r1" Type="http://a/chart" Target="chart.xml"/></Relationships>"#;
    let chart = "<c:chartSpace><c:title><a:p><a:r><a:t>Sales doubled</a:t></a:r></a:p></c:title></c:chartSpace>";
    for (change, status) in [("ins", "FOUND"), ("del", "NOT_FOUND")] {
        let body = format!(
            r#"<w:document><w:p><w:r><w:t>Report</w:t></w:r><w:{change}><w:r><c:chart r:id="r1"/></w:r></w:{change}></w:p></w:document>"#
        );
        let parts = [
            ("word/document.xml", &*body),
            ("word/_rels/document.xml.rels", links),
            ("word/chart.xml", chart),
        ];
        Folder::new()
            .write("a.docx", zip(&parts))
            .verify(status, &["quote", "a.docx", "Sales doubled"]);
    }
}
