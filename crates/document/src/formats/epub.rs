//! An e-book: its chapters in their order, each read as a web page with the book's style sheets.

use std::collections::HashSet;
use std::io::Cursor;

use diagnostics::wording::{quoted, shortened};
use rbook::Epub;
use regex::{Captures, Regex};
use text::{collapse_spaces, is_among, static_regex};

use super::{Format, Reader, html};
use crate::builder::{Builder, LONGEST_NAME, Style};
use crate::marks::{BLOCK, readable};
use crate::package::{Package, resolve};
use crate::{Damage, Document, Gap, Unit, xml};

const VOID_ELEMENTS: &str = "area base br col embed hr img input link meta param source track wbr";

pub(super) static FORMAT: Format = Format {
    name: "epub",
    unit: Unit::Chapter,
    is_typed: false,
    reflows: true,
    reader: Reader::Package { recognizes, read },
};

static_regex! {
    static EMPTY_ELEMENT: Regex = Regex::new(r"<([A-Za-z][\w:-]*)(\s[^<>]*)?/>");
    /// A book shows no title bar.
    static TITLE: Regex = Regex::new(r"<title(?:\s[^<>]*)?>[^<]*</title>");
    static LINK: Regex = Regex::new(r"<link\s[^<>]*>");
    static IMPORT: Regex = Regex::new(r#"@import\s*(?:url\(\s*)?["']?([^"');\s]+)"#);
}

fn recognizes(package: &mut Package<'_>) -> bool {
    package.media_type() == "application/epub+zip"
        || (package.has("META-INF/container.xml")
            && package.names().iter().any(|it| it.ends_with(".opf")))
}

fn read(package: &mut Package<'_>) -> Result<Document, Damage> {
    package.check_size()?;
    let book = Epub::options()
        .strict(false)
        .skip_toc(true)
        .read(Cursor::new(package.bytes.to_vec()))
        .map_err(Damage::other)?;
    // Fonts are often listed here too, and are no reason to refuse the book.
    let encrypted = encrypted_parts(&package.text_if_any("META-INF/encryption.xml")?)?;
    let (mut builder, mut pages) = (Builder::default(), Vec::new());
    for (number, entry) in (1..).zip(book.spine().iter()) {
        let item = entry.manifest_entry().filter(|it| it.media_type().contains("ml"));
        let part = item.map(|item| resolve("", item.href().as_str()));
        let Some(part) = part.filter(|part| package.has(part)) else {
            builder.note_gap(|| Gap::Part(format!("chapter {number}")));
            continue;
        };
        if encrypted.contains(&part) {
            return Err(Damage::Encrypted);
        }
        let page = Document::new(&html::FORMAT, as_html(package, &part)?);
        let text = html::FORMAT.lay_out(&page.text)?.visible.text;
        let heading =
            text.split(BLOCK).map(|it| collapse_spaces(&readable(it))).find(|it| !it.is_empty());
        let label = heading
            .map(|it| format!("chapter {number}, {}", quoted(&shortened(&it, LONGEST_NAME))));
        builder.go_to(number, label);
        builder.write_block(&text, Style::SHOWN)?;
        pages.push(page);
    }
    if pages.is_empty() {
        return Err(Damage::Lacks("chapters".to_owned()));
    }
    builder.begin_properties();
    for entry in book.metadata().iter() {
        builder.write_block(entry.value(), Style::HIDDEN)?;
    }
    let mut document = builder.finish(&FORMAT);
    // What a chapter hides is in its markup.
    document.parts = pages;
    Ok(document)
}

fn encrypted_parts(list: &str) -> Result<HashSet<String>, Damage> {
    let mut parts = HashSet::new();
    xml::elements(list, |_, element| {
        parts.extend(element.get("URI").map(|link| resolve("", &link)))
    })?;
    Ok(parts)
}

/// A chapter as one page of HTML, in which `<script/>` would run on to the end.
fn as_html(package: &mut Package<'_>, part: &str) -> Result<String, Damage> {
    let xhtml = package.text(part)?;
    let page = EMPTY_ELEMENT.replace_all(&xhtml, |tag: &Captures<'_>| match &tag[1] {
        name if is_among(VOID_ELEMENTS, name) => tag[0].to_owned(),
        name => format!("<{name}{}></{name}>", tag.get(2).map_or("", |it| it.as_str())),
    });
    let page = TITLE
        .replace(&page, |title: &Captures<'_>| format!("<!--{}-->", &title[0].replace("--", "")));
    let mut sheets = String::new();
    for link in LINK.find_iter(&page) {
        let target = xml::root(&link.as_str().replace("/>", ">"), |it| {
            it.get("href").filter(|_| it.is("rel", "stylesheet")).map(|href| resolve(part, &href))
        });
        let Some(name) = target.flatten() else { continue };
        let sheet = package.text_if_any(&name)?;
        for import in IMPORT.captures_iter(&sheet) {
            sheets +=
                &format!("<style>{}</style>", package.text_if_any(&resolve(&name, &import[1]))?);
        }
        sheets += &format!("<style>{sheet}</style>");
    }
    Ok(page.replacen("</head>", &(sheets + "</head>"), 1))
}
