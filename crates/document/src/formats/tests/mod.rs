//! What each format shows, hides and calls its places, on files that have only what a test is about.

mod email;
mod fuzz;
mod ooxml;
mod opendocument;
mod text_files;

use std::io::{Cursor, Write};

use text::{Labels, collapse_spaces};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::marks::{BLOCK, UNREAD};
use crate::{Document, Format, MAX_BYTES, ReadError};

fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[track_caller]
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Document {
    Document::read(bytes.as_ref(), &Labels::named(name)).unwrap()
}

#[track_caller]
fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let read = Document::read(bytes.as_ref(), &Labels::named(name));
    read.and_then(|it| it.visible_text()).unwrap_err().to_string()
}

/// Its blocks, with `|` between them.
fn blocks(text: &str) -> String {
    let blocks = text.split(BLOCK).map(|block| collapse_spaces(&block.replace(UNREAD, "")));
    Vec::from_iter(blocks.filter(|block| !block.is_empty())).join("|")
}

#[track_caller]
fn shown(document: &Document) -> String {
    blocks(&document.visible().unwrap().text)
}

#[track_caller]
fn alternative(document: &Document) -> String {
    blocks(&document.views().unwrap().nth(1).unwrap().text)
}

/// What the guard gets besides.
fn hidden(document: &Document) -> String {
    let unpacked = document.parts.last().filter(|_| document.format.is_typed).unwrap_or(document);
    collapse_spaces(&unpacked.text[unpacked.hidden_from..])
}

#[track_caller]
fn locator(document: &Document, words: &str) -> String {
    let view = document.visible().unwrap();
    view.location(document.format.unit, view.text.find(words).unwrap()).to_string()
}

fn epub(chapters: [&str; 2], more: &[(&str, &str)]) -> Vec<u8> {
    let container = r#"<container><rootfiles><rootfile full-path="a/b.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#;
    let book = r#"<package version="3.0"><metadata><dc:description>About it</dc:description></metadata><manifest>
        <item id="a" href="z%201.xhtml" media-type="application/xhtml+xml"/>
        <item id="b" href="y.xhtml" media-type="application/xhtml+xml"/>
        </manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"#;
    let parts = [
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", container),
        ("a/b.opf", book),
        ("a/y.xhtml", chapters[1]),
        ("a/z 1.xhtml", chapters[0]),
    ];
    zip(&[&parts, more].concat())
}

#[test]
fn a_book_is_read_in_its_order_and_with_its_style_sheets() {
    let first = r#"<html><head><title>Bar</title><script src="a.js"/><link rel="stylesheet" href="../s.css"/></head>
        <body><h1>One</h1><p>It is <span class="x">not</span> due.</p></body></html>"#;
    let chapters = [first, "<html><head><title/></head><body><p>Two ends it.</p></body></html>"];
    let book = read(
        "",
        epub(chapters, &[("s.css", "@import url('t.css');"), ("t.css", ".x {display: none}")]),
    );
    assert_eq!(shown(&book), "One|It is due.|Two ends it.");
    assert_eq!(locator(&book, "due"), r#"chapter 1, "One""#);
    assert_eq!(hidden(&book), "About it");
    assert!(book.parts[0].text.contains(">not<"));

    let locked = [("META-INF/encryption.xml", r#"<CipherReference URI="a/z%201.xhtml"/>"#)];
    assert!(refusal("", epub(chapters, &locked)).contains("encrypted"));
}

#[test]
fn gzip_is_taken_off_any_format() {
    assert_eq!(shown(&read("a.md.gz", gzip(b"It is **15**000"))), "It is 15000");
    assert_eq!(read("a.gz", gzip(&epub(["a", "b"], &[]))).format.name, "epub");
    assert!(refusal("a.txt.gz", &gzip(b"It is cut short")[..20]).contains("GZIP"));
}

#[test]
fn what_unpacks_past_the_limit_is_refused() {
    let large = " ".repeat(MAX_BYTES + 1);
    assert!(refusal("a.gz", gzip(large.as_bytes())).contains("64 MiB"));
    assert!(refusal("", zip(&[("xl/workbook.xml", &large)])).contains("64 MiB"));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let compound =
        cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap().into_inner().into_inner();
    let mobi = [&[0; 60][..], b"BOOKMOBI\x01\x02"].concat();
    for (name, bytes, expected) in [
        ("a.xls", compound, "Excel 97-2003, is not read; save it as .xlsx or .ods"),
        ("a.numbers", zip(&[("Index/Document.iwa", "")]), "Apple Numbers, is not read"),
        ("a", mobi, "Mobipocket (.mobi), is not read; save it as EPUB"),
        ("a.zip", zip(&[("a.txt", "a")]), "unpack it"),
        ("a.xlsx", zip(&[("a.txt", "a")]), "lacks the document"),
        ("a.pptx", zip(&[("ppt/presentation.xml", "")])[..40].to_vec(), "cannot be read as PPTX"),
        ("a.srt", b"\0\0\xfe\xff\0\0\x001".to_vec(), "UTF-32 text, is not read; save it as UTF-8"),
        ("a.odt", Vec::new(), "empty"),
    ] {
        let why = refusal(name, bytes);
        assert!(why.contains(expected), "{name}: {why}");
    }
}

#[test]
fn stored_bytes_are_read_in_the_format_that_was_stored_with_them() -> Result<(), ReadError> {
    let (rtf, labels) = (br"{\rtf1 a\par b}", Labels::named("a.rtf"));
    let as_text = Document::read_as(rtf, &labels, Format::named("text").unwrap())?;
    assert_eq!([shown(&as_text), locator(&as_text, "b")], [r"{\rtf1 a\par b}", "line 1"]);
    assert_eq!(locator(&Document::read(rtf, &labels)?, "b"), "paragraph 2");
    Ok(())
}
