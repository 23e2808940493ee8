//! Streams through the XML of an office file. Names are given without their prefixes.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::escape::unescape;
use quick_xml::events::{self, BytesStart};

use crate::Damage;

const MAX_DEPTH: usize = 1000;

pub(crate) enum Event<'a> {
    Open(&'a str, Element<'a>),
    Text(&'a str),
    Close(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub(crate) fn has_prefix(self, prefix: &str) -> bool {
        self.0.name().prefix().is_some_and(|own| own.as_ref() == prefix)
    }

    pub(crate) fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.find(|key| key.local_name().as_ref() == name)
    }

    /// The `r:id` that names another part of the file. The element may have a plain `id` too.
    pub(crate) fn relationship(&self) -> Option<Cow<'_, str>> {
        self.find(|key| key.prefix().is_some() && key.local_name().as_ref() == "id")
    }

    pub(crate) fn is(self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|own| own == value)
    }

    pub(crate) fn number<T: FromStr>(self, name: &str) -> Option<T> {
        self.get(name)?.trim().parse().ok()
    }

    pub(crate) fn flag(self, name: &str) -> Option<bool> {
        Some(!matches!(&*self.get(name)?, "0" | "false" | "off"))
    }

    fn find(&self, is_it: impl Fn(quick_xml::name::QName<'_>) -> bool) -> Option<Cow<'_, str>> {
        // The check for repeated attributes is quadratic.
        let found = self.0.attributes().with_checks(false).flatten().find(|it| is_it(it.key))?;
        let unescaped = found.value.contains('&').then(|| unescape(&found.value).ok()).flatten();
        Some(unescaped.map(|it| Cow::Owned(it.into_owned())).unwrap_or(found.value))
    }
}

/// Each element has a scope, which begins as a copy of its parent's. `visit` is given the scope of
/// the element that opens, closes or holds the text.
pub(crate) fn walk<S: Copy>(
    xml: &str,
    root: S,
    mut visit: impl FnMut(Event<'_>, &mut S) -> Result<(), Damage>,
) -> Result<(), Damage> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut scope, mut outer) = (root, Vec::new());
    loop {
        match reader.read_event()? {
            events::Event::Start(_) if outer.len() == MAX_DEPTH => {
                return Err(Damage::TooDeep(MAX_DEPTH));
            }
            events::Event::Start(start) => {
                outer.push(scope);
                visit(Event::Open(start.local_name().as_ref(), Element(&start)), &mut scope)?;
            }
            events::Event::End(end) => {
                visit(Event::Close(end.local_name().as_ref()), &mut scope)?;
                scope = outer.pop().unwrap_or(root);
            }
            events::Event::Text(text) => visit(Event::Text(&text), &mut scope)?,
            events::Event::CData(text) => visit(Event::Text(&text), &mut scope)?,
            events::Event::GeneralRef(name) => {
                visit(Event::Text(&unescape(&format!("&{};", &*name))?), &mut scope)?
            }
            events::Event::Eof if outer.is_empty() => return Ok(()),
            events::Event::Eof => return Err(Damage::CutOff),
            _ => {}
        }
    }
}

/// Calls `visit` for each element.
pub(crate) fn elements(xml: &str, mut visit: impl FnMut(&str, Element<'_>)) -> Result<(), Damage> {
    walk(xml, (), |event, ()| {
        if let Event::Open(name, element) = event {
            visit(name, element);
        }
        Ok(())
    })
}

/// The text within the elements that have one of these names, with a line for each.
pub(crate) fn text_within(xml: &str, names: &[&str]) -> Result<String, Damage> {
    let mut all = String::new();
    walk(xml, false, |event, is_within| {
        match event {
            Event::Open(name, _) => *is_within |= names.contains(&name),
            Event::Text(text) if *is_within => all.push_str(text),
            Event::Close(name) if names.contains(&name) => all.push('\n'),
            _ => {}
        }
        Ok(())
    })?;
    Ok(all)
}

/// What `inspect` makes of the outermost element.
pub(crate) fn root<T>(xml: &str, inspect: impl FnOnce(Element<'_>) -> T) -> Option<T> {
    let mut reader = quick_xml::Reader::from_str(xml);
    loop {
        match reader.read_event().ok()? {
            events::Event::Start(start) => return Some(inspect(Element(&start))),
            events::Event::Eof => return None,
            _ => {}
        }
    }
}
