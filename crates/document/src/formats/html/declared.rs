//! What one block of declarations does to the visibility of text.

use csscolorparser::Color;

use super::declarations::Declarations;
use crate::marks::{lowered, raised};

/// What is less opaque than this cannot be read.
const FAINT: f32 = 0.05;
/// Nor can text that is smaller than this, in pixels.
const TINY: f32 = 3.0;
/// What is moved further than this is off the page.
const FAR: f32 = 999.0;
/// Two colours look the same if no channel differs by more than this.
const ALIKE: u8 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Display {
    None,
    Block,
    /// A flex or grid container.
    Flex,
    Inline,
}

/// The colour of text, or of what is behind it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Paint {
    /// A picture, a variable, or whatever a style sheet that we lack has set.
    #[default]
    Unknown,
    Transparent,
    Solid([u8; 3]),
}

impl Paint {
    pub(super) const BLACK: Self = Self::Solid([0; 3]);
    pub(super) const WHITE: Self = Self::Solid([255; 3]);

    /// `None` if the value leaves the colour as it is inherited.
    pub(super) fn parse(value: &str) -> Option<Self> {
        match (value, value.parse::<Color>()) {
            ("inherit" | "unset", _) => None,
            ("none" | "0 0", _) => Some(Self::Transparent),
            (_, Ok(color)) if color.a <= FAINT => Some(Self::Transparent),
            (_, Ok(color)) if let [red, green, blue, 255] = color.to_rgba8() => {
                Some(Self::Solid([red, green, blue]))
            }
            _ => Some(Self::Unknown),
        }
    }

    pub(super) fn is_lost_on(self, background: Self) -> bool {
        match (self, background) {
            (Self::Solid(a), Self::Solid(b)) => {
                a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= ALIKE)
            }
            (text, _) => text == Self::Transparent,
        }
    }
}

/// The declarations that matter here. `None` is not declared.
#[derive(Clone, Copy, Default)]
pub(super) struct Declared {
    pub(super) display: Option<Display>,
    pub(super) invisible: Option<bool>,
    pub(super) tiny: Option<bool>,
    pub(super) struck: Option<bool>,
    /// For each property that can hide an element and all within it, whether it does.
    concealing: [Option<bool>; 12],
    pub(super) color: Option<Paint>,
    pub(super) background: Option<Paint>,
    /// Something is painted over its background's colour.
    pub(super) has_picture: bool,
    /// It may lie over anything, or have something laid behind it.
    pub(super) is_moved: bool,
    /// Its letters show by a shadow, an outline or a background of their own, whatever their colour.
    pub(super) is_outlined: bool,
    /// Clipped to nothing. In a sheet that is mostly a panel that opens on a click, and does not count.
    pub(super) collapsed: bool,
    pub(super) shift: Option<fn(char) -> char>,
    pub(super) important: bool,
}

impl Declared {
    pub(super) fn of(declarations: &Declarations) -> Self {
        let value = |name| declarations.value(name);
        let is_set = |name| value(name).is_some_and(|value| value != "none");
        let clips = matches!(value("overflow"), Some("hidden" | "clip"))
            && !declarations.mention("padding");
        let background = value("background-color").or(value("background")).and_then(Paint::parse);
        let has_picture = is_set("background-image")
            || value("background").is_some_and(|it| Paint::parse(it) == Some(Paint::Unknown));
        Self {
            display: value("display").map(|display| match display {
                "none" => Display::None,
                "flex" | "grid" | "inline-flex" | "inline-grid" => Display::Flex,
                "inline" | "inline-block" | "contents" | "inherit" | "initial" | "unset" => {
                    Display::Inline
                }
                _ => Display::Block,
            }),
            invisible: value("visibility")
                .map(|visibility| matches!(visibility, "hidden" | "collapse")),
            tiny: is_tiny(declarations),
            struck: value("text-decoration-line")
                .or(value("text-decoration"))
                .map(|it| it.contains("line-through")),
            concealing: concealing(declarations),
            color: value("-webkit-text-fill-color").or(value("color")).and_then(Paint::parse),
            background,
            has_picture: has_picture || ["mix-blend-mode", "box-shadow"].into_iter().any(is_set),
            is_moved: value("position").is_some_and(|it| it != "static")
                || declarations.mention("grid-area"),
            is_outlined: is_set("text-shadow")
                || declarations.mention("text-stroke")
                || declarations.mention("background-clip"),
            collapsed: clips
                && ["height", "max-height", "width"]
                    .into_iter()
                    .any(|name| declarations.number(name) == Some(0.0)),
            shift: match value("vertical-align") {
                Some("super") => Some(raised),
                Some("sub") => Some(lowered),
                _ => None,
            },
            important: ["display", "visibility"]
                .into_iter()
                .any(|name| declarations.is_important(name)),
        }
    }

    /// Transparent, scaled or clipped to nothing, or moved off the page.
    pub(super) fn is_concealed(&self) -> bool {
        self.concealing.contains(&Some(true))
    }

    /// Whether it says anything that the cascade needs.
    pub(super) fn matters(&self) -> bool {
        let switches = [self.invisible, self.tiny, self.struck].into_iter().chain(self.concealing);
        switches.flatten().next().is_some()
            || self.display.is_some()
            || self.shift.is_some()
            || self.color.or(self.background).is_some()
            || self.has_picture
            || self.is_moved
            || self.is_outlined
    }

    /// What is left of it if it may or may not apply: it can show text, and never hide it.
    pub(super) fn if_perhaps(self) -> Self {
        let showing = |hides: Option<bool>| hides.filter(|hides| !hides);
        Self {
            display: self.display.filter(|display| *display != Display::None),
            invisible: showing(self.invisible),
            tiny: showing(self.tiny),
            struck: showing(self.struck),
            concealing: self.concealing.map(showing),
            color: self.color.and(Some(Paint::Unknown)),
            background: None,
            has_picture: self.has_picture
                || self.background.is_some_and(|it| it != Paint::Transparent),
            ..self
        }
    }

    /// Only its colours.
    pub(super) fn paint(self) -> Self {
        let Self { color, background, has_picture, is_moved, is_outlined, .. } = self;
        Self { color, background, has_picture, is_moved, is_outlined, ..Self::default() }
    }

    /// With `later` laid over it.
    pub(super) fn then(self, later: Self) -> Self {
        Self {
            display: later.display.or(self.display),
            shift: later.shift.or(self.shift),
            invisible: later.invisible.or(self.invisible),
            tiny: later.tiny.or(self.tiny),
            struck: later.struck.or(self.struck),
            concealing: std::array::from_fn(|index| {
                later.concealing[index].or(self.concealing[index])
            }),
            color: later.color.or(self.color),
            background: later.background.or(self.background),
            has_picture: later.has_picture || self.has_picture,
            is_moved: later.is_moved || self.is_moved,
            is_outlined: later.is_outlined || self.is_outlined,
            ..later
        }
    }
}

fn is_tiny(declarations: &Declarations) -> Option<bool> {
    let Some(size) = declarations.value("font-size") else {
        return declarations.value("font").filter(|font| *font != "inherit").map(|font| {
            let mut sizes =
                font.split(' ').filter_map(|word| word.split('/').next()?.strip_suffix("px"));
            font.starts_with("0/")
                || sizes.any(|size| size.parse().is_ok_and(|size: f32| size < TINY))
        });
    };
    let Some(number) = declarations.number("font-size") else {
        return (size != "inherit").then_some(false);
    };
    match size.trim_start_matches(|c: char| !c.is_ascii_alphabetic() && c != '%') {
        _ if number == 0.0 => Some(true),
        "px" => Some(number < TINY),
        "pt" => Some(number * 4.0 / 3.0 < TINY),
        // Pages for telephones set the root's size to 100 pixels.
        "rem" => Some(number * 100.0 < 2.0 * TINY),
        // A share of what is tiny is tiny too, so these never undo it.
        "em" => (number * 16.0 < TINY).then_some(true),
        "%" => (number * 0.16 < TINY).then_some(true),
        _ => Some(false),
    }
}

fn concealing(declarations: &Declarations) -> [Option<bool>; 12] {
    let value = |name| declarations.value(name);
    // Pages fade their content in from nothing.
    let is_animated = declarations.mention("transition") || declarations.mention("animation");
    let is_far = |name| {
        let far = if value(name).is_some_and(|it| it.ends_with("vw")) { 100.0 } else { FAR };
        declarations.number(name).is_some_and(|distance| distance <= -far)
    };
    let is_faint = |opacity: &str| {
        let scale = if opacity.ends_with('%') { 100.0 } else { 1.0 };
        declarations.number("opacity").is_some_and(|number| number <= FAINT * scale)
    };
    let is_placed = matches!(value("position"), Some("absolute" | "fixed" | "relative"));
    let any_function = |value: &str, hides: fn(&str, &[f32]) -> bool| {
        !is_animated && functions(value).any(|(name, numbers)| hides(name, &numbers))
    };
    [
        value("opacity").map(|it| is_faint(it) && !is_animated && value("transform").is_none()),
        value("left").or(value("top")).map(|_| is_placed && (is_far("left") || is_far("top"))),
        value("text-indent").map(|_| is_far("text-indent")),
        value("transform").map(|it| any_function(it, is_transformed_away)),
        value("clip").map(|it| any_function(it, is_clipped_away)),
        value("clip-path").map(|it| {
            any_function(it, is_clipped_away)
                && !(it.starts_with("inset") && it.contains("px") && !it.contains('%'))
        }),
        value("content-visibility").map(|it| it == "hidden"),
        // With as much padding, it only stretches a background.
        value("margin-left").map(|_| is_far("margin-left") && !declarations.mention("padding")),
        value("filter")
            .map(|it| any_function(it, |name, by| matches!((name, by), ("opacity", [0.0])))),
        value("scale").map(|it| any_function(&format!("scale({it})"), is_transformed_away)),
        value("translate").map(|it| any_function(&format!("translate({it})"), is_transformed_away)),
        value("zoom")
            .map(|_| declarations.number("zoom").is_some_and(|it| it > 0.0 && it <= FAINT)),
    ]
}

/// Each function in a value such as `scale(0) rotate(5deg)`, with its numbers in whatever unit.
fn functions(value: &str) -> impl Iterator<Item = (&str, Vec<f32>)> {
    value.split(')').filter_map(|call| {
        let (name, arguments) = call.split_once('(')?;
        let arguments =
            arguments.split(" at ").next()?.split([' ', ',']).filter(|it| !it.is_empty());
        let numbers =
            arguments.map(|it| it.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok());
        Some((name.trim(), numbers.collect::<Option<_>>()?))
    })
}

fn is_transformed_away(function: &str, numbers: &[f32]) -> bool {
    let mut in_plane = numbers.iter().take(2);
    match function {
        "scale" | "scalex" | "scaley" | "scale3d" => in_plane.any(|factor| factor.abs() <= FAINT),
        "matrix" => matches!(numbers, [a, b, c, d, ..] if (a * d - b * c).abs() <= FAINT * FAINT),
        "rotatex" | "rotatey" => matches!(numbers, [90.0 | -90.0]),
        "translate" | "translatex" | "translatey" | "translate3d" => {
            in_plane.any(|distance| *distance <= -FAR * 5.0)
        }
        _ => false,
    }
}

fn is_clipped_away(function: &str, numbers: &[f32]) -> bool {
    match (function, numbers) {
        ("rect", [top, right, bottom, left]) => bottom - top <= 1.0 || right - left <= 1.0,
        ("inset", [top]) => *top >= 50.0,
        ("inset", [vertical, horizontal]) => vertical.max(*horizontal) >= 50.0,
        ("inset", [top, right, bottom, left]) => (top + bottom).max(right + left) >= 100.0,
        ("circle" | "ellipse", [radius, ..]) => *radius == 0.0,
        ("polygon", [_, ..]) => numbers.iter().all(|number| *number == 0.0),
        _ => false,
    }
}
