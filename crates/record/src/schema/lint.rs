//! Finds whatever in a schema a validator would skip without a word.

use std::collections::{HashMap, HashSet};

use diagnostics::wording::quoted;
use jsonschema::Draft;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use url::Url;

use super::nearest;
use crate::json::{Problem, join};

/// Keywords whose value is a schema or an array of schemas.
const APPLICATORS: &[&str] = &[
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];
/// Keywords whose value maps names to schemas.
const COLLECTIONS: &[&str] = &[
    "$defs",
    "definitions",
    "dependencies",
    "dependentSchemas",
    "patternProperties",
    "properties",
];
/// The other keywords that have an effect.
const PLAIN: &[&str] = &[
    "$anchor",
    "$dynamicAnchor",
    "$dynamicRef",
    "$id",
    "$recursiveAnchor",
    "$recursiveRef",
    "$ref",
    "$schema",
    "const",
    "dependentRequired",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "id",
    "maxContains",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minContains",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
    "required",
    "type",
    "uniqueItems",
];
/// Keywords that nobody takes for constraints.
const ANNOTATIONS: &[&str] = &[
    "$comment",
    "default",
    "deprecated",
    "description",
    "examples",
    "readOnly",
    "title",
    "writeOnly",
];
/// Keywords that read like constraints, but constrain nothing.
const UNENFORCED: &[&str] =
    &["$vocabulary", "contentEncoding", "contentMediaType", "contentSchema"];
/// Keywords that draft 2020-12 dropped, and what took their place.
const REPLACED: &[(&str, &str)] = &[
    ("$recursiveAnchor", "$dynamicAnchor"),
    ("$recursiveRef", "$dynamicRef"),
    ("additionalItems", "items"),
    ("dependencies", "dependentRequired"),
];
/// Keywords that do nothing without one of their partners.
const PARTNERS: &[(&str, &[&str])] = &[
    ("else", &["if"]),
    ("if", &["then", "else"]),
    ("maxContains", &["contains"]),
    ("minContains", &["contains"]),
    ("then", &["if"]),
];

/// The draft that a schema declares, or 2020-12.
pub(super) fn draft(schema: &Value) -> Result<Draft, Problem> {
    match Draft::Draft202012.detect(schema) {
        Draft::Unknown => Err(Problem::new(
            "/$schema",
            "unknown draft; use https://json-schema.org/draft/2020-12/schema",
        )),
        draft => Ok(draft),
    }
}

pub(super) fn problems(schema: &Value, draft: Draft, formats: &[&str]) -> Vec<Problem> {
    let Ok(base) = Url::parse("json-schema:///") else {
        return vec![Problem::new("", "no base for references")];
    };
    let mut lint = Lint {
        draft,
        formats,
        resources: HashMap::from([(base.clone(), String::new())]),
        schemas: HashSet::new(),
        references: Vec::new(),
        problems: Vec::new(),
    };
    lint.schema(schema, "", &base);
    lint.finish()
}

struct Lint<'a> {
    draft: Draft,
    formats: &'a [&'a str],
    /// Where each `$id` of the file stands.
    resources: HashMap<Url, String>,
    /// Every place that was audited as a schema.
    schemas: HashSet<String>,
    /// Where each reference stands, and its target.
    references: Vec<(String, Option<Url>)>,
    problems: Vec<Problem>,
}

impl Lint<'_> {
    fn schema(&mut self, schema: &Value, pointer: &str, base: &Url) {
        self.schemas.insert(pointer.to_owned());
        let Value::Object(keywords) = schema else { return };
        let id = keywords.get("$id").or(keywords.get("id")).and_then(Value::as_str);
        let mut base = id.and_then(|id| base.join(id).ok()).unwrap_or_else(|| base.clone());
        base.set_fragment(None);
        self.resources.entry(base.clone()).or_insert_with(|| pointer.to_owned());

        for (keyword, value) in keywords {
            let (keyword, here) = (keyword.as_str(), join(pointer, keyword));
            if let Some(message) = self.fault(keyword, value, keywords) {
                self.problems.push(Problem::new(&here, message));
            }
            match value {
                Value::String(target)
                    if matches!(keyword, "$ref" | "$dynamicRef" | "$recursiveRef") =>
                {
                    self.references.push((here, base.join(target).ok()));
                }
                Value::Array(schemas) if APPLICATORS.contains(&keyword) => {
                    for (index, schema) in schemas.iter().enumerate() {
                        self.schema(schema, &format!("{here}/{index}"), &base);
                    }
                }
                Value::Object(schemas) if COLLECTIONS.contains(&keyword) => {
                    for (name, schema) in schemas {
                        self.schema(schema, &join(&here, name), &base);
                    }
                }
                _ if APPLICATORS.contains(&keyword) => self.schema(value, &here, &base),
                _ => {}
            }
        }
    }

    fn known(&self) -> impl Iterator<Item = &'static str> {
        let enforced = APPLICATORS.iter().chain(COLLECTIONS).chain(PLAIN);
        enforced.filter(|keyword| self.draft.is_known_keyword(keyword)).chain(ANNOTATIONS).copied()
    }

    /// Why `keyword` would not be enforced where it stands.
    fn fault(&self, keyword: &str, value: &Value, siblings: &Map<String, Value>) -> Option<String> {
        let name = quoted(keyword);
        if UNENFORCED.contains(&keyword) {
            return Some(format!("{name} only annotates, and is not enforced"));
        }
        if let Some((_, new)) =
            REPLACED.iter().find(|(old, _)| *old == keyword && self.draft == Draft::Draft202012)
        {
            return Some(format!(
                "{name} is not in draft 2020-12; the nearest keyword is \"{new}\""
            ));
        }
        if !self.known().any(|known| known == keyword) {
            let nearest = nearest(keyword, self.known()).unwrap_or_default();
            return Some(format!("unknown keyword {name}; the nearest known is \"{nearest}\""));
        }
        if let Some((_, partners)) = PARTNERS.iter().find(|(needy, _)| *needy == keyword)
            && !partners.iter().any(|partner| siblings.contains_key(*partner))
        {
            return Some(format!("{name} does nothing without \"{}\"", partners[0]));
        }
        let is_allowed_beside_ref =
            ANNOTATIONS.contains(&keyword) || matches!(keyword, "$ref" | "$schema" | "definitions");
        match (keyword, value.as_str()) {
            _ if self.draft <= Draft::Draft7
                && siblings.contains_key("$ref")
                && !is_allowed_beside_ref =>
            {
                Some(format!("this draft ignores {name} beside \"$ref\""))
            }
            ("additionalItems", _) if !siblings.get("items").is_some_and(Value::is_array) => {
                Some(format!("{name} does nothing unless \"items\" is an array"))
            }
            ("pattern", Some(pattern)) => misread_pattern(pattern),
            ("patternProperties", _) => {
                value.as_object()?.keys().find_map(|pattern| misread_pattern(pattern))
            }
            ("format", Some(format)) if !self.formats.contains(&format) => {
                let nearest = nearest(format, self.formats.iter().copied()).unwrap_or_default();
                Some(format!(
                    "unknown format {}; the nearest known is \"{nearest}\"",
                    quoted(format)
                ))
            }
            ("$schema", Some(uri)) if Draft::from_schema_uri(uri) != self.draft => {
                Some("the draft differs from that of the whole file".to_owned())
            }
            _ => None,
        }
    }

    /// References are judged last, when every `$id` is known. The validator resolves anchors.
    fn finish(mut self) -> Vec<Problem> {
        for (pointer, target) in self.references {
            let resolved = target.and_then(|mut target| {
                let fragment = percent_decode_str(target.fragment().unwrap_or_default())
                    .decode_utf8_lossy()
                    .into_owned();
                target.set_fragment(None);
                Some((self.resources.get(&target)?, fragment))
            });
            let fault = match resolved {
                None => "the reference leaves the file",
                Some((root, path))
                    if path.starts_with('/')
                        && !self.schemas.contains(&format!("{root}{path}")) =>
                {
                    "the reference leads to no schema"
                }
                Some(_) => continue,
            };
            self.problems.push(Problem::new(pointer, fault));
        }
        self.problems
    }
}

/// To a schema's author these are characters. The validator's engine reads word boundaries and
/// operations on classes.
fn misread_pattern(pattern: &str) -> Option<String> {
    let (mut rest, mut in_class) = (pattern.chars(), false);
    loop {
        let traps: &[&str] = if in_class { &["&&", "~~", "--"] } else { &[r"\<", r"\>"] };
        if let Some(trap) = traps.iter().find(|trap| rest.as_str().starts_with(**trap)) {
            return Some(format!(
                "{trap} would not be read as plain characters; spell them another way"
            ));
        }
        match rest.next()? {
            '\\' => drop(rest.next()),
            bracket @ ('[' | ']') => in_class = bracket == '[',
            _ => {}
        }
    }
}
