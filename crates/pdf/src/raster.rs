//! Paints a page well enough for OCR or to find a QR on it, whether that is a picture, shapes or glyphs.
//! Clips, masks and blending are left out. hayro's own renderer would add minutes to a build.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, FillRule, Image, ImageData,
    ImageDrawProps, InterpreterCache, InterpreterSettings, LumaData, Paint, SoftMask, TransformExt,
    interpret_page,
};
use tiny_skia::{
    Color, FilterQuality, IntSize, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

use crate::canvas::rgba;

/// 288 dots an inch give the smallest lawful code over three to a module.
const SCALE: f32 = 4.0;
const MAX_PIXELS: f32 = 16e6;

/// A picture with a byte for each pixel.
#[derive(Debug)]
pub struct Grey {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layers {
    All,
    Pictures,
}

/// Pictures of the first page and the last.
pub fn outer_pages(bytes: Vec<u8>) -> Result<Vec<Grey>, crate::Error> {
    let (pdf, cache) = (crate::open(bytes)?, InterpreterCache::new());
    let outer = pdf.pages().first().into_iter().chain(pdf.pages().iter().skip(1).last());
    Ok(outer.filter_map(|page| paint(page, Layers::All, &cache)).collect())
}

pub(crate) fn paint<'a>(
    page: &Page<'a>,
    layers: Layers,
    cache: &InterpreterCache<'a>,
) -> Option<Grey> {
    let (width, height) = page.render_dimensions();
    let scale = SCALE.min((MAX_PIXELS / (width * height)).sqrt());
    let pixmap = Pixmap::new((width * scale) as u32, (height * scale) as u32)?;
    let mut sheet = Painter { pixmap, layers };
    sheet.pixmap.fill(Color::WHITE);
    let (width, height) = (sheet.pixmap.width(), sheet.pixmap.height());
    let transform = Affine::scale(scale.into()) * page.initial_transform(true).to_kurbo();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    interpret_page(
        page,
        &mut Context::new(transform, bounds, cache, page.xref(), InterpreterSettings::default()),
        &mut sheet,
    );
    Some(Grey {
        width,
        height,
        pixels: sheet.pixmap.pixels().iter().map(|pixel| pixel.green()).collect(),
    })
}

struct Painter {
    /// Its three colours are always equal.
    pixmap: Pixmap,
    layers: Layers,
}

fn grey(red: u8, green: u8, blue: u8) -> u8 {
    ((u16::from(red) + 2 * u16::from(green) + u16::from(blue)) / 4) as u8
}

fn matrix(transform: Affine) -> Transform {
    let [a, b, c, d, e, f] = transform.as_coeffs().map(|it| it as f32);
    Transform::from_row(a, b, c, d, e, f)
}

fn outline(path: &BezPath) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for element in path.elements() {
        match *element {
            PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
            PathEl::QuadTo(by, to) => {
                builder.quad_to(by.x as f32, by.y as f32, to.x as f32, to.y as f32)
            }
            PathEl::CurveTo(first, second, to) => {
                let [a, b, c, d, x, y] =
                    [first.x, first.y, second.x, second.y, to.x, to.y].map(|it| it as f32);
                builder.cubic_to(a, b, c, d, x, y);
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}

impl Painter {
    /// `greys` has a value for each of `size` pixels, and `alpha` may have another size.
    fn stamp(
        &mut self,
        greys: impl Iterator<Item = u8>,
        size: (u32, u32),
        alpha: Option<&LumaData>,
        transform: Affine,
    ) -> Option<()> {
        let (width, height) = (size.0 as usize, size.1 as usize);
        let opacity = |at: usize| {
            let alpha = alpha?;
            let (x, y) = (
                at % width * alpha.width as usize / width,
                at / width * alpha.height as usize / height,
            );
            alpha.data.get(y * alpha.width as usize + x).copied()
        };
        let pixels = greys.take(width * height).enumerate().flat_map(|(at, grey)| {
            let alpha = opacity(at).unwrap_or(u8::MAX);
            let grey = (u16::from(grey) * u16::from(alpha) / 255) as u8;
            [grey, grey, grey, alpha]
        });
        let picture = Pixmap::from_vec(pixels.collect(), IntSize::from_wh(size.0, size.1)?)?;
        // A code may have one pixel to a module, and must then stay sharp.
        let quality = if transform.determinant().abs() > 4.0 {
            FilterQuality::Nearest
        } else {
            FilterQuality::Bilinear
        };
        let paint = PixmapPaint { quality, ..PixmapPaint::default() };
        self.pixmap.draw_pixmap(0, 0, picture.as_ref(), &paint, matrix(transform), None);
        Some(())
    }
}

impl<'a> Device<'a> for Painter {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        // Without its clip, a gradient would black out the page.
        let (Some(path), Paint::Color(_), Layers::All) = (outline(path), &props.paint, self.layers)
        else {
            return;
        };
        let ([red, green, blue, alpha], mut ink) =
            (rgba(&props.paint), tiny_skia::Paint::default());
        let grey = grey(red, green, blue);
        ink.set_color_rgba8(grey, grey, grey, alpha);
        // Smooth edges would leave pale seams between modules.
        ink.anti_alias = false;
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            let rule = if *rule == FillRule::EvenOdd {
                tiny_skia::FillRule::EvenOdd
            } else {
                tiny_skia::FillRule::Winding
            };
            self.pixmap.fill_path(&path, &ink, rule, matrix(props.transform), None);
        }
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            let stroke = Stroke { width: stroke.line_width, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &ink, &stroke, matrix(props.transform), None);
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if self.layers == Layers::Pictures || matches!(mode, DrawMode::Invisible) {
            return;
        }
        for glyph in run.glyphs() {
            match &**glyph {
                Glyph::Outline(it) => {
                    self.draw_path(&(glyph.transform() * it.outline()), props.clone(), mode)
                }
                Glyph::Type3(it) => {
                    it.interpret(self, props.transform, glyph.transform(), &props.paint)
                }
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let placed =
            |(x, y): (f32, f32)| props.transform * Affine::scale_non_uniform(x.into(), y.into());
        match image {
            Image::Stencil(stencil) => stencil.with_stencil(
                |mask, paint| {
                    let [red, green, blue, _] = rgba(paint);
                    let ink = std::iter::repeat(grey(red, green, blue));
                    self.stamp(
                        ink,
                        (mask.width, mask.height),
                        Some(&mask),
                        placed(mask.scale_factors),
                    );
                },
                None,
            ),
            Image::Raster(raster) => raster.with_rgba(
                |data, alpha| {
                    let (greys, size, scale) = match data {
                        ImageData::Luma(it) => (it.data, (it.width, it.height), it.scale_factors),
                        ImageData::Rgb(it) => {
                            let greys = it
                                .data
                                .as_chunks()
                                .0
                                .iter()
                                .map(|&[red, green, blue]| grey(red, green, blue));
                            (greys.collect(), (it.width, it.height), it.scale_factors)
                        }
                    };
                    // Some writers make a code of one black pixel, under a mask that has the modules.
                    match &alpha {
                        Some(mask) if greys.len() <= 4 && !greys.is_empty() => {
                            let stretch = (
                                scale.0 * size.0 as f32 / mask.width as f32,
                                scale.1 * size.1 as f32 / mask.height as f32,
                            );
                            self.stamp(
                                std::iter::repeat(greys[0]),
                                (mask.width, mask.height),
                                Some(mask),
                                placed(stretch),
                            )
                        }
                        _ => self.stamp(greys.into_iter(), size, alpha.as_ref(), placed(scale)),
                    };
                },
                None,
            ),
        }
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}

    fn pop_transparency_group(&mut self) {}
}
