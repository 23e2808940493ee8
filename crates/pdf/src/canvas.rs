//! Has a page drawn, and keeps the glyphs that a reader would see.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use document::marks::UNREAD;
use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::dict::keys::CONTENTS;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, InterpreterWarning, Paint, SoftMask, TransformExt,
    interpret_page,
};

/// Glyphs are measured in thousandths of their font's size.
const EM: f64 = 1000.0;
/// What stands for a glyph whose character the file does not give.
const UNKNOWN: &str = "\u{fffd}";
/// A page with fewer characters than this, and mostly picture or curves, is taken for a scan.
const LITTLE_TEXT: usize = 100;
/// How many boxes are remembered. Each glyph is compared with all of them.
const MAX_BOXES: usize = 256;
/// In points.
const THICK_LINE: f64 = 4.0;

/// A glyph on the page.
#[derive(Clone)]
pub(crate) struct PlacedGlyph {
    pub(crate) text: String,
    pub(crate) origin: Point,
    /// A unit vector along the line.
    pub(crate) direction: Vec2,
    pub(crate) size: f64,
    pub(crate) width: f64,
    /// Drawn with no ink, as the recognised text of a scan is.
    inkless: bool,
    covered: bool,
}

impl PlacedGlyph {
    /// A whole level line, in a font that is not known.
    pub(crate) fn of_line(text: &str, origin: Point, size: f64) -> Self {
        let width = text.chars().count() as f64 * size / 2.0;
        Self {
            text: text.to_owned(),
            origin,
            direction: Vec2::new(1.0, 0.0),
            size,
            width,
            inkless: false,
            covered: false,
        }
    }

    pub(crate) fn centre(&self) -> Point {
        self.origin + self.direction * self.width / 2.0 + self.direction.turn_90() * self.size / 3.0
    }
}

pub(crate) struct Drawing {
    /// The visible glyphs, in the order of drawing.
    pub(crate) marks: Vec<PlacedGlyph>,
    /// Those that are white, tiny, inkless, covered or off the page.
    pub(crate) unseen: Vec<PlacedGlyph>,
    /// The text of those that have no size.
    pub(crate) sizeless: String,
    /// The visible glyphs are all the words on the page.
    pub(crate) complete: bool,
    pub(crate) has_picture: bool,
}

pub(crate) fn draw<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Drawing {
    let lost_font = Arc::new(AtomicBool::new(false));
    let sink = Arc::clone(&lost_font);
    let warning_sink = Arc::new(move |warning| {
        sink.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
    });
    let (width, height) = page.render_dimensions();
    let sheet = Rect::new(0.0, 0.0, width.into(), height.into());
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let mut context =
        Context::new(page.initial_transform(false).to_kurbo(), sheet, cache, page.xref(), settings);
    let mut canvas = Canvas { clips: vec![(sheet, true)], ..Canvas::default() };
    interpret_page(page, &mut context, &mut canvas);

    let Canvas { mut marks, mut unseen, sizeless, images, curves, .. } = canvas;
    let is_blank = |mark: &mut PlacedGlyph| {
        mark.inkless && !images.iter().any(|image| image.contains(mark.origin))
    };
    unseen.extend(marks.extract_if(.., is_blank));
    unseen.extend(marks.iter().filter(|mark| mark.covered).cloned());
    // What was covered leaves a hole that no quotation runs across, unless other text took its place.
    let shown: Vec<_> =
        marks.iter().filter(|mark| !mark.covered).map(PlacedGlyph::centre).collect();
    marks.retain(|mark| {
        !mark.covered || shown.iter().all(|other| other.distance(mark.centre()) > mark.size / 2.0)
    });
    marks.iter_mut().filter(|mark| mark.covered).for_each(|hole| hole.text = UNREAD.into());
    let values = crate::form::undrawn_values(page, &marks);
    let (on_page, off_page): (Vec<_>, Vec<_>) =
        values.into_iter().partition(|it| sheet.contains(it.origin));
    marks.extend(on_page);
    unseen.extend(off_page);
    let unknown = marks.iter().filter(|mark| mark.text == UNKNOWN).count();
    let pictured: f64 = images.iter().map(|image| image.intersect(sheet).area()).sum();
    let scanned = match marks.iter().filter(|mark| !mark.text.trim().is_empty()).count() {
        0 => !images.is_empty() || curves > 0,
        count => count < LITTLE_TEXT && (pictured > sheet.area() / 2.0 || curves > 500),
    };
    let damaged = page.raw().contains_key(CONTENTS) && page.page_stream().is_none();
    let complete =
        !scanned && !damaged && unknown * 20 <= marks.len() && !lost_font.load(Ordering::Relaxed);
    Drawing { marks, unseen, sizeless, complete, has_picture: !images.is_empty() }
}

#[derive(Default)]
struct Canvas {
    marks: Vec<PlacedGlyph>,
    unseen: Vec<PlacedGlyph>,
    sizeless: String,
    images: Vec<Rect>,
    /// Where something other than white has been painted.
    backdrops: Vec<Rect>,
    /// The latest boxes of one colour, over which no other has been painted.
    boxes: Vec<(Rect, [u8; 3])>,
    /// How many filled shapes have curves, as letters drawn in outline do.
    curves: usize,
    /// The bounds of the page and of each clip within it.
    /// Each says whether the clip fills its bounds.
    clips: Vec<(Rect, bool)>,
    /// The opacity of each open group, and whether it has no mask or blending.
    groups: Vec<(f32, bool)>,
}

impl Canvas {
    fn shows(&self, at: Point, size: f64, paint: &Paint<'_>, mode: &DrawMode) -> bool {
        let inside = self
            .clips
            .last()
            .is_some_and(|(clip, _)| clip.inflate(size / 2.0, size / 2.0).contains(at));
        let [red, green, blue, alpha] = rgba(paint);
        let faint = alpha < 8 || self.groups.iter().any(|&(opacity, _)| opacity < 0.03);
        let white = red.min(green).min(blue) > 250 && !matches!(mode, DrawMode::FillAndStroke(..));
        // As under a black highlight.
        let blends_in = matches!(paint, Paint::Color(_))
            && !matches!(mode, DrawMode::FillAndStroke(..))
            && self.boxes.iter().any(|(area, colour)| {
                area.contains(at)
                    && area.size().min_side() > size / 2.0
                    && is_alike(*colour, [red, green, blue])
            });
        let lost = faint
            || blends_in
            || (white && !self.backdrops.iter().any(|backdrop| backdrop.contains(at)));
        inside && size >= 1.0 && (matches!(mode, DrawMode::Invisible) || !lost)
    }
}

fn is_alike(a: [u8; 3], b: [u8; 3]) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) < 16)
}

fn is_rectangle(path: &BezPath) -> bool {
    path.elements().len() <= 6 && path.area().abs() > 0.99 * path.bounding_box().area()
}

/// A pattern counts as black.
pub(crate) fn rgba(paint: &Paint<'_>) -> [u8; 4] {
    match paint {
        Paint::Color(color) => color.to_rgba().to_rgba8(),
        Paint::Pattern(_) => [0, 0, 0, 255],
    }
}

impl<'a> Device<'a> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        for glyph in run.glyphs() {
            let transform: Affine = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            let (along, up) = (
                transform * Point::new(EM, 0.0) - origin,
                transform * Point::new(0.0, EM) - origin,
            );
            let direction = along.normalize();
            let size = direction.cross(up).abs();
            let is_shown = self.shows(origin + up / 3.0, size, &props.paint, mode);

            let advance = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let text = glyph.as_unicode().map(|text| match text {
                BfString::Char(c) => c.to_string(),
                BfString::String(text) => text,
            });
            let is_noise = |c: char| {
                (c.is_control() && !c.is_whitespace()) || ('\u{e000}'..='\u{f8ff}').contains(&c)
            };
            let text =
                text.filter(|text| !text.contains(is_noise)).unwrap_or_else(|| UNKNOWN.to_owned());
            let width = along.hypot() * advance.map_or(0.5, |advance| f64::from(advance) / EM);
            // A glyph of no extent has no place in a line, and can only be kept in the order of drawing.
            if !is_shown && !size.is_normal() {
                self.sizeless += &text;
                continue;
            }
            if is_shown { &mut self.marks } else { &mut self.unseen }.push(PlacedGlyph {
                text,
                origin,
                direction,
                size,
                width,
                inkless: matches!(mode, DrawMode::Invisible),
                covered: false,
            });
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if let DrawMode::Stroke(stroke) = mode {
            // An outline leaves a box as it was, but a line may be thick enough to write on.
            let width = f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt();
            if width > THICK_LINE {
                let band = (props.transform * path).bounding_box().inflate(width, width);
                self.boxes.retain(|(area, _)| !area.overlaps(band));
            }
        }
        if matches!(mode, DrawMode::Stroke(_) | DrawMode::Invisible) {
            return;
        }
        let (path, [red, green, blue, alpha]) = (props.transform * path, rgba(&props.paint));
        if red.min(green).min(blue) <= 250 {
            self.backdrops.push(path.bounding_box());
            self.curves += usize::from(path.elements().len() > 6);
        }
        // Text is redacted and whited out by drawing a box over it.
        let plain = matches!(props.paint, Paint::Color(_))
            && props.soft_mask.is_none()
            && props.blend_mode == BlendMode::Normal;
        let opaque = plain
            && alpha == u8::MAX
            && self.groups.iter().all(|&(opacity, plain)| plain && opacity >= 1.0);
        let (bounds, colour) = (path.bounding_box(), [red, green, blue]);
        self.boxes
            .retain(|(area, own)| (plain && is_alike(*own, colour)) || !area.overlaps(bounds));
        if let Some((clip, true)) = self.clips.last().filter(|_| opaque && is_rectangle(&path)) {
            let cover = bounds.intersect(*clip);
            if !is_alike(colour, [u8::MAX; 3]) {
                self.boxes.drain(..self.boxes.len().saturating_sub(MAX_BOXES));
                self.boxes.push((cover, colour));
            }
            for mark in self.marks.iter_mut().filter(|mark| {
                cover.contains(mark.centre()) && cover.size().min_side() > mark.width / 2.0
            }) {
                mark.covered = true;
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let bounds = props.transform.transform_rect_bbox(Rect::new(
            0.0,
            0.0,
            image.width().into(),
            image.height().into(),
        ));
        self.images.push(bounds);
        self.boxes.retain(|(area, _)| !area.overlaps(bounds));
        self.backdrops.push(bounds);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let (bounds, exact) = (clip.path.bounding_box(), is_rectangle(&clip.path));
        let within =
            |&(outer, outer_exact): &(Rect, bool)| (outer.intersect(bounds), outer_exact && exact);
        self.clips.push(self.clips.last().map_or((bounds, exact), within));
    }

    fn pop_clip(&mut self) {
        if self.clips.len() > 1 {
            self.clips.pop();
        }
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
    ) {
        self.groups.push((opacity, mask.is_none() && blend == BlendMode::Normal));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }
}
