//! Paragraphs, which are the same in a text, in a cell and on a slide.

use super::sheet::Sheet;
use super::styles::Styles;
use crate::builder::{Builder, Run, Style};
use crate::marks::BLOCK;
use crate::xml::{self, Element, Event};
use crate::{Damage, Gap, Unit};

/// Comments, deletions, a speaker's notes, the prompts of a form, and cells under a merged one.
const HIDDEN: [&str; 5] =
    ["annotation", "tracked-changes", "notes", "content-validations", "covered-table-cell"];
/// The mark of a footnote, ruby notes, pictures, and copies of other files' cells.
const SKIPPED: [&str; 5] =
    ["note-citation", "ruby-text", "binary-data", "dde-links", "handout-master"];
const STYLE_TABLES: [&str; 2] = ["styles", "automatic-styles"];

#[derive(Clone, Copy, Default)]
struct Scope {
    style: Style,
    /// Only there is white space text.
    in_paragraph: bool,
    /// A footnote or a text box, which stands within a sentence that it is no part of.
    is_aside: bool,
    in_cell: bool,
    in_styles: bool,
    in_master: bool,
    is_skipped: bool,
}

pub(super) struct Writer {
    unit: Unit,
    builder: Builder,
    styles: Styles,
    sheet: Option<Sheet>,
    /// Written after the paragraph, the slide or the sheet.
    asides: Vec<Run>,
    /// A field hides the rest of the open paragraph.
    is_paragraph_hidden: bool,
}

impl Writer {
    pub(super) fn new(unit: Unit) -> Self {
        Self {
            unit,
            builder: Builder::default(),
            styles: Styles::default(),
            sheet: None,
            asides: Vec::new(),
            is_paragraph_hidden: false,
        }
    }

    pub(super) fn read_styles(&mut self, xml: &str) -> Result<(), Damage> {
        self.walk(xml, Scope { in_styles: true, ..Scope::default() })
    }

    pub(super) fn read(&mut self, xml: &str) -> Result<(), Damage> {
        self.walk(xml, Scope::default())?;
        self.write_asides()
    }

    pub(super) fn finish(self) -> Builder {
        self.builder
    }

    fn walk(&mut self, xml: &str, root: Scope) -> Result<(), Damage> {
        xml::walk(xml, root, |event, scope| {
            match event {
                Event::Open(name, element) if scope.in_styles => self.styles.define(name, element),
                Event::Close("style") => self.styles.end_definition(),
                _ if scope.is_skipped || scope.in_styles => {}
                Event::Open(name, element) => self.open(name, element, scope)?,
                Event::Close(name) => self.close(name, *scope)?,
                Event::Text(text) if scope.in_paragraph => {
                    self.write(&text.replace(['\n', '\r'], " "), *scope)?
                }
                Event::Text(_) => {}
            }
            Ok(())
        })
    }

    fn open(&mut self, name: &str, element: Element<'_>, scope: &mut Scope) -> Result<(), Damage> {
        let is_description = matches!(name, "title" | "desc") && element.has_prefix("svg");
        let is_conditional =
            element.is("display", "condition") && element.get("is-hidden").is_none();
        if is_conditional && !scope.style.hidden {
            self.builder.note_gap(|| Gap::Conditional);
        }
        // A section, a field, a shape or a header.
        let is_switched_off = is_conditional
            || element.is("display", "none")
            || (name != "hidden-paragraph" && element.flag("is-hidden") == Some(true))
            || (scope.in_master && element.flag("display") == Some(false));
        if HIDDEN.contains(&name) || is_description || is_switched_off {
            scope.style.hidden = true;
        }
        // The title and outline of a master slide are only prompts.
        scope.is_skipped =
            SKIPPED.contains(&name) || (scope.in_master && element.get("class").is_some());
        scope.in_styles = STYLE_TABLES.contains(&name);
        if matches!(name, "p" | "h" | "span" | "a" | "table" | "table-cell" | "page")
            && let Some(style) = element.get("style-name")
        {
            scope.style = self.styles.apply(&style, scope.style);
        }
        match name {
            _ if is_description => (scope.in_paragraph, scope.is_aside) = (true, true),
            "p" | "h" => self.open_paragraph(scope)?,
            "s" => self.write(" ", *scope)?,
            "tab" => self.write("\t", *scope)?,
            "line-break" => self.write("\n", *scope)?,
            "hidden-paragraph" => {
                self.is_paragraph_hidden = element.flag("is-hidden") == Some(true)
            }
            "hidden-text" if !scope.style.hidden => {
                // Its text is in the attribute, and may be its content too.
                self.write(&element.get("string-value").unwrap_or_default(), *scope)?;
                scope.is_skipped = true;
            }
            "header-decl" | "footer-decl" | "date-time-decl" => {
                (scope.in_paragraph, scope.is_aside) = (true, true)
            }
            "page" if self.unit == Unit::Slide => self.builder.advance(),
            "master-styles" => {
                scope.in_master = true;
                // A sheet's header is shown only on paper.
                scope.style.hidden |= self.unit == Unit::Row;
                if self.unit != Unit::Paragraph {
                    self.builder.go_to(self.builder.number() + 1, Some("a master page".to_owned()));
                }
            }
            "annotation" | "note-body" | "shapes" => {
                (scope.in_paragraph, scope.is_aside) = (false, true)
            }
            _ if (scope.in_paragraph || scope.in_cell) && element.has_prefix("draw") => {
                (scope.in_paragraph, scope.is_aside) = (false, true)
            }
            _ if self.is_on_sheet(*scope) && !scope.in_cell => {
                self.open_on_sheet(name, element, scope)?
            }
            _ => {}
        }
        Ok(())
    }

    fn open_paragraph(&mut self, scope: &mut Scope) -> Result<(), Damage> {
        scope.in_paragraph = true;
        match &mut self.sheet {
            _ if scope.is_aside => {}
            Some(sheet) if scope.in_cell => {
                let separator = if sheet.open_paragraph() { "" } else { "\n" };
                self.write(separator, *scope)?;
            }
            _ if self.unit == Unit::Paragraph && !scope.style.hidden => self.builder.advance(),
            _ => {}
        }
        Ok(())
    }

    fn is_on_sheet(&self, scope: Scope) -> bool {
        self.unit == Unit::Row && !scope.is_aside && !scope.in_master
    }

    fn open_on_sheet(
        &mut self,
        name: &str,
        element: Element<'_>,
        scope: &mut Scope,
    ) -> Result<(), Damage> {
        match (name, &mut self.sheet) {
            ("table", sheet) => {
                let name = element.get("name").unwrap_or_default();
                *sheet = Some(Sheet::begin(&name, scope.style, &mut self.builder)?);
            }
            ("table-column", Some(sheet)) => sheet.add_columns(element),
            ("table-row", Some(sheet)) => sheet.open_row(element),
            ("table-cell" | "covered-table-cell", Some(sheet)) => {
                scope.in_cell = true;
                if let Some(style) = sheet.open_cell(element) {
                    scope.style = self.styles.apply(style, scope.style);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, scope: Scope) -> Result<(), Damage> {
        let is_on_sheet = self.is_on_sheet(scope);
        match (name, self.sheet.as_mut().filter(|_| is_on_sheet)) {
            (
                "p" | "h" | "title" | "desc" | "header-decl" | "footer-decl" | "date-time-decl",
                _,
            ) if scope.is_aside => {
                // Some of the paragraph may be shown and some hidden.
                for style in [Style::SHOWN, Style::HIDDEN] {
                    Run::append(&mut self.asides, BLOCK.encode_utf8(&mut [0; 4]), style);
                }
            }
            ("p" | "h", _) if !scope.in_cell => {
                self.is_paragraph_hidden = false;
                self.write_asides()?;
            }
            ("page", _) => self.write_asides()?,
            ("table-cell" | "covered-table-cell", Some(sheet)) => sheet.close_cell(scope.style),
            ("table-row", Some(sheet)) => sheet.close_row(&mut self.builder)?,
            ("table", Some(sheet)) => {
                sheet.close(&std::mem::take(&mut self.asides), &mut self.builder)?
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str, scope: Scope) -> Result<(), Damage> {
        let style = scope.style.hidden_if(self.is_paragraph_hidden);
        match &mut self.sheet {
            _ if scope.is_aside => Run::append(&mut self.asides, text, style),
            Some(sheet) if scope.in_cell => Run::append(&mut sheet.cell.runs, text, style),
            _ => self.builder.write(text, style)?,
        }
        Ok(())
    }

    fn write_asides(&mut self) -> Result<(), Damage> {
        self.builder.end_block();
        self.builder.write_runs(&std::mem::take(&mut self.asides))
    }
}
