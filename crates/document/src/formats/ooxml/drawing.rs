//! The text of DrawingML: slides, the text boxes on a sheet, charts and SmartArt.

use super::{Relationship, equation_mark};
use crate::Damage;
use crate::builder::{Builder, Shift, Style};
use crate::package::Package;
use crate::xml::{self, Element, Event};

const SHAPES: [&str; 5] = ["sp", "pic", "grpSp", "graphicFrame", "cxnSp"];
/// In thousandths of a percent of the font's size.
const LEAST_SHIFT: f64 = 10_000.0;

/// How a part is to be read.
#[derive(Clone, Copy, Default)]
pub(super) struct Canvas {
    pub(super) is_hidden: bool,
    /// It is a layout or a master, whose placeholders are only prompts.
    pub(super) is_template: bool,
    /// The width and height of a slide. What lies beyond them is not shown.
    pub(super) size: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    is_text: bool,
    is_hidden: bool,
    is_skipped: bool,
}

#[derive(Clone, Copy, Default)]
struct Shape {
    is_hidden: bool,
    is_prompt: bool,
    corner: [f64; 2],
}

struct Writer<'a> {
    builder: &'a mut Builder,
    canvas: Canvas,
    /// The open shape, and the groups around it.
    shapes: Vec<Shape>,
    run: Style,
    /// Of the open series of a chart.
    has_labels: bool,
}

pub(super) fn read(xml: &str, canvas: Canvas, builder: &mut Builder) -> Result<(), Damage> {
    let mut writer =
        Writer { builder, canvas, shapes: Vec::new(), run: Style::SHOWN, has_labels: false };
    let root = Scope { is_hidden: canvas.is_hidden, ..Scope::default() };
    xml::walk(xml, root, |event, scope| match event {
        _ if scope.is_skipped => Ok(()),
        Event::Open(name, element) => writer.open(name, element, scope),
        Event::Text(text) if scope.is_text => writer.write(text, *scope),
        Event::Close("d") => writer.write(")", *scope),
        Event::Close("p" | "v") => {
            writer.builder.end_block();
            Ok(())
        }
        Event::Close(name) => {
            writer.shapes.pop_if(|_| SHAPES.contains(&name));
            Ok(())
        }
        Event::Text(_) => Ok(()),
    })
}

/// The charts and diagrams among `links`.
pub(super) fn read_linked(
    package: &mut Package<'_>,
    links: &[Relationship],
    is_hidden: bool,
    builder: &mut Builder,
) -> Result<(), Damage> {
    for link in links.iter().filter(|it| matches!(&*it.kind, "chart" | "chartEx" | "diagramData")) {
        read(
            &package.text_if_any(&link.part)?,
            Canvas { is_hidden, ..Canvas::default() },
            builder,
        )?;
    }
    Ok(())
}

impl Writer<'_> {
    fn open(&mut self, name: &str, element: Element<'_>, scope: &mut Scope) -> Result<(), Damage> {
        let (is_outermost, mut outside) = (self.shapes.len() == 1, Shape::default());
        let shape = self.shapes.last_mut().unwrap_or(&mut outside);
        let pair = |names: [&str; 2]| Some([element.number(names[0])?, element.number(names[1])?]);
        match name {
            // The second copy of a shape.
            "Fallback" => scope.is_skipped = true,
            _ if SHAPES.contains(&name) => {
                let within_group = *shape;
                self.shapes.push(within_group);
            }
            "ph" => shape.is_prompt = self.canvas.is_template,
            "cNvPr" => {
                shape.is_hidden |= element.flag("hidden") == Some(true);
                for description in ["title", "descr"].into_iter().filter_map(|it| element.get(it)) {
                    self.builder.write_block(&description, Style::HIDDEN)?;
                }
            }
            "off" => shape.corner = pair(["x", "y"]).unwrap_or_default(),
            "ext"
                if is_outermost
                    && let Some((size, slide)) = pair(["cx", "cy"]).zip(self.canvas.size) =>
            {
                let is_beyond =
                    |at: usize| shape.corner[at] > slide[at] || shape.corner[at] + size[at] < 0.0;
                shape.is_hidden |= is_beyond(0) || is_beyond(1);
            }
            // A cell that another has been merged over.
            "tc" => {
                scope.is_hidden |=
                    ["hMerge", "vMerge"].iter().any(|it| element.flag(it) == Some(true))
            }
            // A chart shows its numbers as bars or lines, unless it has labels for them.
            "showVal" => self.has_labels |= element.flag("val").unwrap_or(true),
            "ser" => self.has_labels = false,
            "numCache" | "numLit" => scope.is_hidden |= !self.has_labels,
            "p" | "r" | "fld" => self.run = Style::SHOWN,
            "rPr" => {
                self.run.struck = element.get("strike").is_some_and(|it| it != "noStrike");
                self.run.shift = Shift::by(baseline(element).unwrap_or_default(), LEAST_SHIFT);
            }
            "t" | "v" => scope.is_text = true,
            "br" => {
                self.run = Style::SHOWN;
                self.write("\n", *scope)?;
            }
            _ if let Some(mark) = equation_mark(name) => self.write(mark, *scope)?,
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str, scope: Scope) -> Result<(), Damage> {
        match self.shapes.last().copied().unwrap_or_default() {
            Shape { is_prompt: true, .. } => Ok(()),
            shape => {
                self.builder.write(text, self.run.hidden_if(scope.is_hidden || shape.is_hidden))
            }
        }
    }
}

/// The strict form of the format writes `30%` for 30000.
fn baseline(element: Element<'_>) -> Option<f64> {
    let percent =
        || Some(element.get("baseline")?.strip_suffix('%')?.parse::<f64>().ok()? * 1000.0);
    element.number("baseline").or_else(percent)
}
