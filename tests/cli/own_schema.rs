//! `--schema`: every keyword is enforced, or the schema is refused.

use serde_json::{Value, json};

use crate::support::{Folder, Run, item, record};

fn check(record: &Value, schema: &Value) -> Run {
    let folder = Folder::new();
    folder
        .write("r.json", record.to_string())
        .write("s.json", serde_json::to_string_pretty(schema).unwrap());
    folder.run("check-evidence-record", &["r.json", "--schema", "s.json"])
}

fn on(member: &str, schema: Value) -> Value {
    json!({"properties": {member: schema}})
}

#[test]
fn the_names_of_format_2_are_free_in_a_record_of_format_1() {
    let own = json!({"check": "by eye", "absent": "no", "commit": 7});
    let record =
        record(json!({"format_version": "mine", "depends_on": 1, "evidence": [item(own)]}));
    check(&record, &json!({"required": ["depends_on"]})).exits(0);
}

#[test]
fn the_whole_draft_is_enforced() {
    for (schema, good, bad) in [
        (on("x", json!({"pattern": "^C-"})), json!("C-1"), json!("D-1")),
        (on("x", json!({"format": "date"})), json!("2026-02-28"), json!("2026-02-30")),
        (on("x", json!({"format": "idn-hostname"})), json!("żółw.example"), json!("-a-")),
        (
            on("x", json!({"prefixItems": [true], "unevaluatedItems": false})),
            json!([1]),
            json!([1, 2]),
        ),
        (on("x", json!({"if": {"minimum": 5}, "then": {"multipleOf": 5}})), json!(10), json!(11)),
        (on("x", json!({"contains": {"const": 1}, "minContains": 2})), json!([1, 1]), json!([1])),
        (on("x", json!({"dependentRequired": {"a": ["b"]}})), json!({"b": 1}), json!({"a": 1})),
        (
            json!({"$defs": {"a b": {"type": "null"}}, "properties": {"x": {"$ref": "#/$defs/a%20b"}}}),
            json!(null),
            json!(1),
        ),
        (
            json!({"$defs": {"n": {"$anchor": "n", "type": "null"}}, "properties": {"x": {"$ref": "#n"}}}),
            json!(null),
            json!(1),
        ),
        (
            json!({"$id": "https://shop.example/r", "$defs": {"n": {"$id": "n", "type": "null"}}, "properties": {"x": {"$ref": "n"}}}),
            json!(null),
            json!(1),
        ),
        (
            json!({"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"x": {"items": [true], "additionalItems": false}}}),
            json!([1]),
            json!([1, 2]),
        ),
    ] {
        check(&record(json!({"x": good})), &schema).exits(0);
        check(&record(json!({"x": bad})), &schema).exits(1).says("[schema-violation]");
    }
}

#[test]
fn what_would_be_ignored_is_refused() {
    for (schema, message) in [
        (
            on("evidence", json!({"minItem": 2})),
            r#"s.json:4:7: #/properties/evidence/minItem: unknown keyword "minItem"; the nearest known is "minItems""#,
        ),
        (json!({"$defs": {"unused": {"anyOf": [{"Type": "null"}]}}}), r#"nearest known is "type""#),
        (on("claim", json!({"format": "datetime"})), r#"nearest known is "date-time""#),
        (json!({"$schema": "https://json-schema.org/draft/2031-01/schema"}), "unknown draft"),
        (
            on("claim", json!({"$schema": "http://json-schema.org/draft-04/schema#"})),
            "draft differs",
        ),
        (on("claim", json!({"minLength": "99"})), "#/properties/claim/minLength: malformed"),
        (on("claim", json!({"enum": "a"})), "malformed"),
        (on("claim", json!({"type": "strng"})), "malformed"),
        (on("claim", json!({"pattern": "("})), "malformed"),
        (json!([]), "malformed"),
        (on("claim", json!({"pattern": r"\<b\>"})), "plain characters"),
        (json!({"patternProperties": {"[a&&b]": false}}), "plain characters"),
        (on("claim", json!({"contentMediaType": "text/html"})), "only annotates"),
        (on("evidence", json!({"additionalItems": false})), "not in draft 2020-12"),
        (json!({"then": false}), r#"does nothing without "if""#),
        (json!({"$ref": "other.json"}), "leaves the file"),
        (json!({"$ref": "https://json-schema.org/draft/2020-12/schema"}), "leaves the file"),
        (json!({"$ref": "#/default", "default": {"minItem": 2}}), "leads to no schema"),
        (json!({"$ref": "#nowhere"}), "malformed"),
        (
            json!({"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"a": {}}, "$ref": "#/definitions/a", "required": ["x"]}),
            "ignores \"required\"",
        ),
    ] {
        let run = check(&record(json!({})), &schema);
        assert!(
            run.exits(2).says(message).says("[unenforceable-schema]").out.is_empty(),
            "{run:?}"
        );
    }
}

#[test]
fn a_repeated_keyword_is_refused() {
    let folder = Folder::new();
    folder
        .write("r.json", record(json!({})).to_string())
        .write("s.json", r#"{"required": ["x"], "required": []}"#);
    // `--s` is the shortest prefix that the Python helper took.
    folder.run("check-evidence-record", &["--s", "s.json", "r.json"]).exits(2).says("is repeated");
}

#[test]
fn annotations_and_data_are_not_keywords() {
    let schema = json!({
        "title": "t", "description": "d", "$comment": "c", "default": {"minItem": 1}, "examples": [{"$ref": "x"}],
        "deprecated": false, "properties": {"minItem": {"const": {"format": "none"}}},
    });
    check(&record(json!({})), &schema).exits(0);
}

#[test]
fn a_loose_schema_admits_new_members_but_keeps_the_rules() {
    let loose = json!({});
    check(&record(json!({"ticket": 7, "residual_unknowns": "none", "evidence": [item(json!({"page": 2}))]})), &loose).exits(0);
    check(&record(json!({"ticket": 7, "scope": null})), &loose).exits(1).says("[missing-scope]");
    for broken in
        [json!(7), json!({}), record(json!({"state": "SURE"})), record(json!({"evidence": [7]}))]
    {
        check(&broken, &loose).exits(1).says("[schema-violation]");
    }
}
