//! The cells of an Excel workbook as they are shown, and the text of its charts and text boxes.

mod number_format;
mod sheet;
mod strings;
mod styles;

use self::strings::Strings;
use self::styles::Styles;
use super::drawing::{self, Canvas};
use super::{PROPERTIES, parts_by_id, relationships};
use crate::builder::{Builder, Style};
use crate::formats::grid::Grid;
use crate::formats::{Format, Reader};
use crate::package::Package;
use crate::{Damage, Document, Unit, xml};

const WORKBOOK: &str = "xl/workbook.xml";

pub(crate) static FORMAT: Format = Format {
    name: "xlsx",
    unit: Unit::Row,
    is_typed: false,
    reflows: false,
    reader: Reader::Package { recognizes: |package| package.has(WORKBOOK), read },
};

/// What its sheets share.
struct Workbook {
    strings: Strings,
    styles: Styles,
    /// It asks to be worked out when it is opened. A script may then have stored 0 for every result.
    is_stale: bool,
}

struct Tab {
    name: String,
    id: String,
    is_hidden: bool,
}

fn read(package: &mut Package<'_>) -> Result<Document, Damage> {
    let (mut tabs, mut counts_from_1904, mut is_stale) = (Vec::new(), false, false);
    xml::elements(&package.text(WORKBOOK)?, |name, element| match name {
        "workbookPr" => counts_from_1904 |= element.flag("date1904") == Some(true),
        "calcPr" => is_stale = element.flag("fullCalcOnLoad") == Some(true),
        "sheet" => tabs.push(Tab {
            name: element.get("name").unwrap_or_default().into(),
            id: element.relationship().unwrap_or_default().into(),
            is_hidden: element.get("state").is_some_and(|state| state != "visible"),
        }),
        _ => {}
    })?;
    if tabs.is_empty() {
        return Err(Damage::Lacks("sheets".to_owned()));
    }
    let links = relationships(package, WORKBOOK)?;
    let mut shared = |kind: &str| {
        let part = links.iter().find(|link| link.kind == kind).map(|link| link.part.clone());
        package.text_if_any(&part.unwrap_or_else(|| format!("xl/{kind}.xml")))
    };
    let strings = Strings::read(&shared("sharedStrings")?)?;
    let styles = Styles::read(&shared("styles")?, counts_from_1904)?;

    let workbook = Workbook { strings, styles, is_stale };
    let (parts, mut builder) = (parts_by_id(&links), Builder::default());
    for Tab { name, id, is_hidden } in tabs {
        let mut grid = Grid::begin(&name, Style::SHOWN.hidden_if(is_hidden), &mut builder)?;
        let part = match parts.get(&*id) {
            Some(part) => part,
            // A macro of Excel 5 is listed as a sheet, and has no part.
            None if is_hidden => continue,
            None => return Err(Damage::Lacks(format!("the sheet {name}"))),
        };

        sheet::read(&package.text(part)?, &workbook, is_hidden, &mut grid, &mut builder)?;
        grid.outside_cells(&mut builder);
        read_overlays(package, part, is_hidden, &mut builder)?;
    }
    builder.begin_properties();
    package.write_properties(PROPERTIES, &mut builder)?;
    Ok(builder.finish(&FORMAT))
}

/// What lies over the cells of a sheet.
fn read_overlays(
    package: &mut Package<'_>,
    sheet: &str,
    is_hidden: bool,
    builder: &mut Builder,
) -> Result<(), Damage> {
    for link in relationships(package, sheet)? {
        match &*link.kind {
            "comments" | "threadedComment" => package.hide(&link.part, &["text"], builder)?,
            "drawing" => {
                let canvas = Canvas { is_hidden, ..Canvas::default() };
                drawing::read(&package.text_if_any(&link.part)?, canvas, builder)?;
                let links = relationships(package, &link.part)?;
                drawing::read_linked(package, &links, is_hidden, builder)?;
            }
            _ => {}
        }
    }
    Ok(())
}
