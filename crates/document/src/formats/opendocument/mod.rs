//! OpenDocument, as LibreOffice writes it: texts, spreadsheets and presentations.

mod body;
mod sheet;
mod styles;

use self::body::Writer;
use super::{Format, Reader};
use crate::package::Package;
use crate::{Damage, Document, Unit};

const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.";

pub(super) static TEXT: Format = Format {
    name: "odt",
    unit: Unit::Paragraph,
    is_typed: false,
    reflows: true,
    reader: Reader::Package { recognizes: |it| is(it, "text"), read: |it| read(it, &TEXT) },
};

pub(super) static SPREADSHEET: Format = Format {
    name: "ods",
    unit: Unit::Row,
    is_typed: false,
    reflows: false,
    reader: Reader::Package {
        recognizes: |it| is(it, "spreadsheet"),
        read: |it| read(it, &SPREADSHEET),
    },
};

pub(super) static PRESENTATION: Format = Format {
    name: "odp",
    unit: Unit::Slide,
    is_typed: false,
    reflows: true,
    reader: Reader::Package {
        recognizes: |it| is(it, "presentation"),
        read: |it| read(it, &PRESENTATION),
    },
};

/// A template's type is that of its kind, with an ending.
fn is(package: &mut Package<'_>, kind: &str) -> bool {
    package.media_type().strip_prefix(MEDIA_TYPE).is_some_and(|own| own.starts_with(kind))
}

fn read(package: &mut Package<'_>, format: &'static Format) -> Result<Document, Damage> {
    if package.text_if_any("META-INF/manifest.xml")?.contains(":encryption-data") {
        return Err(Damage::Encrypted);
    }
    let (shared, content) = (package.text_if_any("styles.xml")?, package.text("content.xml")?);
    let mut writer = Writer::new(format.unit);
    writer.read_styles(&shared)?;
    writer.read(&content)?;
    // Headers, footers and master slides.
    writer.read(&shared)?;
    let mut builder = writer.finish();
    builder.begin_properties();
    package.write_properties("meta.xml", &mut builder)?;
    Ok(builder.finish(format))
}
