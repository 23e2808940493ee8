//! Documents of any size, in the formats that are not one text.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Result;

fn zipped(parts: impl IntoIterator<Item = (String, String)>) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

fn part(name: &str, text: impl Into<String>) -> (String, String) {
    (name.to_owned(), text.into())
}

pub(super) fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (1..=count).map(piece).collect()
}

pub(super) fn sentence(number: usize) -> String {
    format!("Pool {number} holds {} connections, and is drained at night.", number % 90)
}

/// Each row has a shared text, a formatted number and a date.
pub(super) fn xlsx(rows: usize) -> Result<Vec<u8>> {
    let row = |n| {
        format!(
            r#"<row r="{n}"><c t="s"><v>{}</v></c><c s="1"><v>{n}.5</v></c><c s="2"><v>45000</v></c></row>"#,
            n - 1
        )
    };
    workbook(&each(rows, row), &each(rows, |n| format!("<si><t>{}</t></si>", sentence(n))))
}

pub(super) fn workbook(rows: &str, strings: &str) -> Result<Vec<u8>> {
    zipped([
        part("xl/workbook.xml", r#"<workbook><sheet name="Pools" r:id="a"/></workbook>"#),
        part(
            "xl/_rels/workbook.xml.rels",
            r#"<R><Relationship Id="a" Type="worksheet" Target="s.xml"/></R>"#,
        ),
        part("xl/styles.xml", r#"<cellXfs><xf/><xf numFmtId="4"/><xf numFmtId="14"/></cellXfs>"#),
        part("xl/s.xml", format!("<sheetData>{rows}</sheetData>")),
        part("xl/sharedStrings.xml", format!("<sst>{strings}</sst>")),
    ])
}

pub(super) fn pptx(slides: usize) -> Result<Vec<u8>> {
    let links =
        each(slides, |n| format!(r#"<Relationship Id="{n}" Type="slide" Target="{n}.xml"/>"#));
    let shapes =
        each(10, |n| format!("<p:sp><a:p><a:r><a:t>{}</a:t></a:r></a:p></p:sp>", sentence(n)));
    let shared = [
        part(
            "ppt/presentation.xml",
            format!("<p>{}</p>", each(slides, |n| format!(r#"<sldId r:id="{n}"/>"#))),
        ),
        part("ppt/_rels/presentation.xml.rels", format!("<R>{links}</R>")),
    ];
    zipped(
        (1..=slides)
            .map(|n| part(&format!("ppt/{n}.xml"), format!("<p:sld>{shapes}</p:sld>")))
            .chain(shared),
    )
}

pub(super) fn ods(rows: usize) -> Result<Vec<u8>> {
    let row = |n| {
        format!(
            r#"<table-row><table-cell><p>{}</p></table-cell><table-cell value="{n}"><p>{n}.00</p></table-cell></table-row>"#,
            sentence(n)
        )
    };
    opendocument("spreadsheet", format!("<table>{}</table>", each(rows, row)))
}

pub(super) fn odt(paragraphs: usize) -> Result<Vec<u8>> {
    opendocument(
        "text",
        format!("<text>{}</text>", each(paragraphs, |n| format!("<p>{}</p>", sentence(n)))),
    )
}

pub(super) fn opendocument(kind: &str, content: String) -> Result<Vec<u8>> {
    zipped([
        part("mimetype", format!("application/vnd.oasis.opendocument.{kind}")),
        part("content.xml", content),
    ])
}

pub(super) fn epub(chapters: usize) -> Result<Vec<u8>> {
    let items = each(chapters, |n| {
        format!(r#"<item id="{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>"#)
    });
    let spine = each(chapters, |n| format!(r#"<itemref idref="{n}"/>"#));
    let page =
        format!("<html><body>{}</body></html>", each(100, |n| format!("<p>{}</p>", sentence(n))));
    let shared = [
        part("mimetype", "application/epub+zip"),
        part(
            "META-INF/container.xml",
            r#"<container><rootfiles><rootfile full-path="a.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#,
        ),
        part(
            "a.opf",
            format!(
                r#"<package version="3.0"><metadata><dc:title>Pools</dc:title></metadata><manifest>{items}</manifest><spine>{spine}</spine></package>"#
            ),
        ),
    ];
    zipped(shared.into_iter().chain((1..=chapters).map(|n| part(&format!("{n}.xhtml"), &page))))
}

pub(super) fn msg(lines: usize) -> Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new()))?;
    file.create_stream("/__properties_version1.0")?;
    file.create_stream("/__substg1.0_1000001E")?
        .write_all(each(lines, |n| sentence(n) + "\r\n").as_bytes())?;
    file.flush()?;
    Ok(file.into_inner().into_inner())
}
