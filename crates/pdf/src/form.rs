//! The values of a form's fields that the file leaves to its viewer to draw.

use hayro_interpret::TransformExt;
use hayro_interpret::hayro_syntax::object::dict::keys;
use hayro_interpret::hayro_syntax::object::{self, Array, Dict};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Point, Rect};

use crate::canvas::PlacedGlyph;

/// The flags of an annotation that keep it off the screen.
const HIDDEN: u32 = 1 << 1 | 1 << 5;
const PASSWORD: u32 = 1 << 13;
/// In points.
const FONT_SIZE: f64 = 10.0;

/// One [`PlacedGlyph`] for each line of each filled field that has none of `drawn` in it.
pub(crate) fn undrawn_values(page: &Page<'_>, drawn: &[PlacedGlyph]) -> Vec<PlacedGlyph> {
    let annotations = page.raw().get::<Array<'_>>(keys::ANNOTS);
    let fields =
        annotations.iter().flat_map(|all| all.iter::<Dict<'_>>()).filter_map(|it| filled(&it));
    let mut marks = Vec::new();
    for (value, bounds) in fields {
        let bounds = page.initial_transform(false).to_kurbo().transform_rect_bbox(bounds);
        if drawn.iter().all(|mark| !bounds.contains(mark.centre())) {
            let size = FONT_SIZE.min(bounds.height());
            let lines = value.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
            let origin = |row: u32| Point::new(bounds.x0, bounds.y1 - size * f64::from(row));
            marks.extend(
                (1..).zip(lines).map(|(row, line)| PlacedGlyph::of_line(line, origin(row), size)),
            );
        }
    }
    marks
}

/// A field that is shown in several places has its value in their parent.
fn filled(widget: &Dict<'_>) -> Option<(String, Rect)> {
    let field = Some(widget.clone())
        .filter(|it| it.contains_key(keys::V))
        .or_else(|| widget.get(keys::PARENT))?;
    let value = crate::text_string(field.get::<object::String<'_>>(keys::V)?.as_bytes());
    let [left, bottom, right, top] = widget.get::<[f64; 4]>(keys::RECT)?;
    let bounds = Rect::new(left, bottom, right, top).abs();
    let is_shown = widget.get::<u32>(keys::F).unwrap_or(0) & HIDDEN == 0
        && field.get::<u32>(keys::FF).unwrap_or(0) & PASSWORD == 0
        && bounds.width().min(bounds.height()) >= 1.0;
    is_shown.then_some((value, bounds))
}
