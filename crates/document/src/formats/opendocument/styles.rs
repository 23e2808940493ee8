//! Named styles, as far as they hide, strike out, raise or lower text.

use std::collections::HashMap;

use crate::builder::{Shift, Style};
use crate::xml::Element;

/// How many styles may be based on each other. It also ends a cycle.
const MAX_ANCESTORS: usize = 20;
/// In percent of the font's size.
const LEAST_SHIFT: f64 = 10.0;

/// What a style sets. The rest is inherited.
#[derive(Default)]
struct Definition {
    parent: Option<String>,
    hidden: Option<bool>,
    struck: Option<bool>,
    shift: Option<Shift>,
}

#[derive(Default)]
pub(super) struct Styles {
    all: HashMap<String, Definition>,
    /// The name of the one that is being defined.
    open: Option<String>,
}

impl Styles {
    /// Takes in any element of a table of styles.
    pub(super) fn define(&mut self, name: &str, element: Element<'_>) {
        match name {
            "style" => {
                self.open = element.get("name").map(Into::into);
                let parent = element.get("parent-style-name").map(Into::into);
                self.all.extend(
                    self.open.clone().zip(Some(Definition { parent, ..Definition::default() })),
                );
            }
            _ if let Some(style) = self.open.as_ref().and_then(|it| self.all.get_mut(it)) => {
                match name {
                    "text-properties" => {
                        style.hidden = element.get("display").map(|it| it == "none");
                        style.struck =
                            element.get("text-line-through-style").map(|it| it != "none");
                        style.shift = element.get("text-position").map(|it| shift(&it));
                    }
                    "table-properties" => style.hidden = element.flag("display").map(|it| !it),
                    "drawing-page-properties" => {
                        style.hidden = element.get("visibility").map(|it| it == "hidden")
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    pub(super) fn end_definition(&mut self) {
        self.open = None;
    }

    /// The style `name`, within text that has `outer`. What is hidden stays so.
    pub(super) fn apply(&self, name: &str, outer: Style) -> Style {
        let parent = |style: &&Definition| self.all.get(style.parent.as_ref()?);
        let chain = || std::iter::successors(self.all.get(name), parent).take(MAX_ANCESTORS);
        Style {
            hidden: outer.hidden || chain().find_map(|it| it.hidden).unwrap_or(false),
            struck: chain().find_map(|it| it.struck).unwrap_or(outer.struck),
            shift: chain().find_map(|it| it.shift).unwrap_or(outer.shift),
        }
    }
}

/// From `super 58%` or `-33% 58%`.
fn shift(position: &str) -> Shift {
    match position.split(['%', ' ']).next().unwrap_or_default() {
        "super" => Shift::Raised,
        "sub" => Shift::Lowered,
        percent => Shift::by(percent.parse().unwrap_or_default(), LEAST_SHIFT),
    }
}
