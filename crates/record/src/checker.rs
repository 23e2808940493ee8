//! Checks the text of one record: the schema, then the rules.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::OnceLock;

use diagnostics::{Finding, Level, Rule, Source};
use serde_json::Value;

use crate::json::{self, DUPLICATE_KEY, Outline, Problem};
use crate::model::{Record, StoredCheck};
use crate::rules::Settings;
use crate::schema::{SCHEMA_VIOLATION, Schema, UNENFORCEABLE_SCHEMA};
use crate::trace::FormatVersion;

/// Members that no rule reads, so a user's schema may redefine them.
const UNREAD: &[&str] = &["intent_constraint", "residual_unknowns"];

/// The members of format 2. In a record of format 1 these names are free for a user's schema.
const ADDED: &[&str] = &[
    "format_version",
    "retracted",
    "depends_on",
    "revisions",
    "check",
    "working_folder",
    "absent",
    "if_found",
    "place",
    "context",
    "matching_lines",
    "commit",
    "pinned",
    "revision",
    "blob",
    "snapshot",
    "ttl_seconds",
    "watch",
    "superseded",
];

pub(crate) static NEWER_FORMAT: Rule = Rule {
    id: "newer-format",
    level: Level::Error,
    summary: "A record's `format_version` is one that this release knows.",
    reason: "A later format may have members that change what the others mean.",
    remedy: "Upgrade onrecord.",
};

#[derive(Debug)]
pub struct Checker<C> {
    checks: PhantomData<C>,
    settings: Settings,
    own_schema: Option<Schema>,
    contract_text: &'static str,
    /// Compiled only when needed: that takes longer than checking a thousand valid records.
    contract: OnceLock<Option<BuiltInSchema>>,
}

/// The built-in schema.
#[derive(Debug)]
struct BuiltInSchema {
    schema: Schema,
    value: Value,
}

impl<C: StoredCheck> Checker<C> {
    /// `own_schema` replaces the built-in `contract`, except for the members that rules read.
    pub fn new(contract: &'static str, own_schema: Option<Schema>, settings: Settings) -> Self {
        Self {
            checks: PhantomData,
            settings,
            own_schema,
            contract_text: contract,
            contract: OnceLock::new(),
        }
    }

    pub fn check(&self, source: &Source<'_>) -> Vec<Finding> {
        let typed = if self.own_schema.is_none() { Record::<C>::parse(source.text) } else { None };
        let Some(record) = typed else { return self.check_in_general(source) };
        let problems = record.problems(source.file, self.settings);
        if problems.is_empty() { Vec::new() } else { Outline::of(source).place(problems) }
    }

    /// The slow path, which can apply any schema and explain any failure.
    fn check_in_general(&self, source: &Source<'_>) -> Vec<Finding> {
        let mut value = match json::parse(source) {
            Ok(value) => value,
            Err(finding) => return vec![*finding],
        };
        let is_newer =
            |version: &u64| *version > FormatVersion::LATEST.into() && self.own_schema.is_none();
        if let Some(version) = value["format_version"].as_u64().filter(is_newer) {
            let problem =
                Problem::new("/format_version", format!("the record is in format {version}"));
            return Outline::of(source).place([(&NEWER_FORMAT, problem)]);
        }
        let Some(contract) =
            self.contract.get_or_init(|| BuiltInSchema::compile(self.contract_text))
        else {
            return vec![Finding::in_file(
                &UNENFORCEABLE_SCHEMA,
                source.file,
                "the built-in schema is damaged",
            )];
        };
        let mut problems = self.own_schema.as_ref().unwrap_or(&contract.schema).violations(&value);
        contract.keep_what_rules_read(&mut value);
        if value["format_version"] != u64::from(FormatVersion::LATEST)
            || Record::<C>::from_value(&value).is_none()
        {
            retain_members(&mut value, |_, key| !ADDED.contains(&key));
        }
        if self.own_schema.is_some() {
            add_where_new(&mut problems, contract.schema.violations(&value));
        }
        match Record::<C>::from_value(&value) {
            Some(record) => {
                add_where_new(&mut problems, record.problems(source.file, self.settings))
            }
            // Should the types and the schema ever disagree, the record must not pass unchecked.
            None if problems.is_empty() => {
                problems.push((&SCHEMA_VIOLATION, Problem::new("", "not a record")))
            }
            None => {}
        }
        let outline = Outline::of(source);
        let mut findings = outline.repeated_keys(&DUPLICATE_KEY);
        findings.extend(outline.place(problems));
        findings
    }
}

impl BuiltInSchema {
    fn compile(text: &str) -> Option<Self> {
        let source = Source::new(Path::new("evidence-record.schema.json"), text);
        Some(Self { schema: Schema::compile(&source).ok()?, value: json::parse(&source).ok()? })
    }

    /// Removes the other members, so that the rules run even when those are at fault or are a
    /// user's own.
    fn keep_what_rules_read(&self, record: &mut Value) {
        let members = &self.value["properties"];
        retain_members(record, |part, key| match part {
            Part::Record => members.get(key).is_some() && !UNREAD.contains(&key),
            Part::Item => members["evidence"]["items"]["properties"].get(key).is_some(),
        });
    }
}

enum Part {
    Record,
    Item,
}

fn retain_members(record: &mut Value, keep: impl Fn(Part, &str) -> bool) {
    let Some(record) = record.as_object_mut() else { return };
    record.retain(|key, _| keep(Part::Record, key));
    let items = record.get_mut("evidence").and_then(Value::as_array_mut);
    for item in items.into_iter().flatten().filter_map(Value::as_object_mut) {
        item.retain(|key, _| keep(Part::Item, key));
    }
}

/// One fault in a member is reported once, not again by each later stage.
fn add_where_new(
    problems: &mut Vec<(&'static Rule, Problem)>,
    more: Vec<(&'static Rule, Problem)>,
) {
    let reported: HashSet<String> =
        problems.iter().map(|(_, problem)| problem.pointer.clone()).collect();
    problems.extend(more.into_iter().filter(|(_, problem)| !reported.contains(&problem.pointer)));
}
