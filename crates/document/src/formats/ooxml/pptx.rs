//! The text of a PowerPoint presentation as its audience sees it, so without the speaker's notes.

use std::collections::HashSet;

use super::drawing::{self, Canvas};
use super::{PROPERTIES, Relationship, parts_by_id, relationships};
use crate::builder::Builder;
use crate::formats::{Format, Reader};
use crate::package::Package;
use crate::{Damage, Document, Unit, xml};

const PRESENTATION: &str = "ppt/presentation.xml";

pub(crate) static FORMAT: Format = Format {
    name: "pptx",
    unit: Unit::Slide,
    is_typed: false,
    reflows: true,
    reader: Reader::Package { recognizes: |package| package.has(PRESENTATION), read },
};

fn read(package: &mut Package<'_>) -> Result<Document, Damage> {
    let (mut ids, mut size) = (Vec::new(), None);
    xml::elements(&package.text(PRESENTATION)?, |name, element| match name {
        "sldId" => ids.extend(element.relationship().map(String::from)),
        "sldSz" => size = element.number("cx").zip(element.number("cy")).map(Into::into),
        _ => {}
    })?;
    let links = relationships(package, PRESENTATION)?;
    let parts = parts_by_id(&links);
    let mut writer =
        Writer { package, builder: Builder::default(), size, templates: HashSet::new() };
    for (number, id) in (1..).zip(&ids) {
        writer.slide(parts.get(&**id).ok_or_else(|| Damage::Lacks(format!("slide {number}")))?)?;
    }
    let mut builder = writer.builder;
    builder.begin_properties();
    package.write_properties(PROPERTIES, &mut builder)?;
    Ok(builder.finish(&FORMAT))
}

struct Writer<'a, 'p> {
    package: &'a mut Package<'p>,
    builder: Builder,
    size: Option<[f64; 2]>,
    /// The layouts and masters that have been written, each on the first slide that shows it.
    templates: HashSet<String>,
}

impl Writer<'_, '_> {
    fn slide(&mut self, part: &str) -> Result<(), Damage> {
        let (slide, links) = (self.package.text(part)?, relationships(self.package, part)?);
        let is_hidden = is_off(&slide, "show");
        self.builder.advance();
        drawing::read(
            &slide,
            Canvas { is_hidden, is_template: false, size: self.size },
            &mut self.builder,
        )?;
        drawing::read_linked(self.package, &links, is_hidden, &mut self.builder)?;
        if !is_hidden && let Some((layout, links)) = self.template(&slide, &links, "slideLayout")? {
            self.template(&layout, &links, "slideMaster")?;
        }
        for link in &links {
            let (what, elements) = match &*link.kind {
                "notesSlide" => ("notes", ["p"].as_slice()),
                "comments" => ("comments", ["p", "text"].as_slice()),
                _ => continue,
            };
            let number = self.builder.number();
            self.builder.go_to(number, Some(format!("the {what} of slide {number}")));
            self.package.hide(&link.part, elements, &mut self.builder)?;
        }
        Ok(())
    }

    /// Writes the fixed text of the layout or master that `user` shows, and gives its XML and links.
    fn template(
        &mut self,
        user: &str,
        links: &[Relationship],
        kind: &str,
    ) -> Result<Option<(String, Vec<Relationship>)>, Damage> {
        let link = links.iter().find(|link| link.kind == kind && !is_off(user, "showMasterSp"));
        let Some(link) = link.filter(|link| self.templates.insert(link.part.clone())) else {
            return Ok(None);
        };
        let xml = self.package.text_if_any(&link.part)?;
        drawing::read(
            &xml,
            Canvas { is_hidden: false, is_template: true, size: self.size },
            &mut self.builder,
        )?;
        Ok(Some((xml, relationships(self.package, &link.part)?)))
    }
}

/// Whether the root element switches something off.
fn is_off(xml: &str, attribute: &str) -> bool {
    xml::root(xml, |root| root.flag(attribute)).flatten() == Some(false)
}
