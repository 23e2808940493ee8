//! `value`

use serde_json::json;

use crate::support::{Folder, saved_forms};

const JSON: &str = "{\"a/b~\": [1.50, null],\n \"net\": {\"tls\": false, \"port\": 8080, \"python\": \"3.10\"},\n \"big\": 9007199254740993}\n";
const YAML: &str = "a/b~: [1.50, ~]\nnet: {tls: false, port: 0x1F90, python: '3.10'} # tls: true\nbig: 9007199254740993\n";
const TOML: &str = "'a/b~' = [1.50]\nnet = {tls = false, port = 8_080, python = '3.10'} # tls = true\nbig = 9007199254740993\n";

#[test]
fn values_are_compared_by_the_type_in_the_file() {
    for (name, text) in [
        ("a.json", JSON),
        ("a.yml", YAML),
        ("a.toml", TOML),
        (".rc", JSON),
        (".rc", YAML),
        ("a.lock", TOML),
    ] {
        let folder = Folder::new();
        folder.write(name, text);
        for (pointer, right, wrong) in [
            ("/a~1b~0/0", "15e-1", "1.5000000000000001"),
            ("/big", "9007199254740993", "9007199254740992"),
            ("/net/port", "8080.0", "1e999999999"),
            ("/net/tls", "false", "true"),
            ("/net/tls", "False", "0"),
            ("/net/python", "3.10", "3.1"),
            ("/net", r#"{"python": "3.10", "port": 8080, "tls": false}"#, r#"{"port": 8080}"#),
        ] {
            folder.verify("FOUND", &["value", name, pointer, right]);
            folder.verify("NOT_FOUND", &["value", name, pointer, wrong]);
        }
        for missing in ["/net/proxy", "/a~1b~0/00", "/a~1b~0/9", "/big/0"] {
            folder.verify("NOT_FOUND", &["value", name, missing, "1.5"]);
        }
    }
}

#[test]
fn the_actual_value_and_its_line_are_given_however_the_file_was_saved() {
    let folder = Folder::new();
    for (name, text) in [("a.json", JSON), ("a.yaml", YAML), ("a.toml", TOML)] {
        for bytes in saved_forms(text) {
            let seen = &folder
                .write(name, bytes)
                .verify("NOT_FOUND", &["value", name, "/net/tls", "true"])["evidence"];
            assert_eq!(
                [&seen["actual"], &seen["type"], &seen["line"]],
                [&json!("false"), &json!("boolean"), &json!(2)]
            );
        }
    }
}

#[test]
fn an_accent_may_be_saved_decomposed() {
    Folder::new()
        .write("a.toml", "a = 'cafe\u{301}'")
        .verify("FOUND", &["value", "a.toml", "/a", "café"]);
}

#[test]
fn yaml_is_version_1_2_with_merge_keys() {
    let folder = Folder::new();
    folder.write("a.yml", "---\non: no\n3: 3.10\nbase: &b {x: 1, y: 2}\nown: {<<: *b, y: -3}\nref: !Ref name\ntext: |\n  a\n");
    for (pointer, value) in [
        ("/on", "no"),
        ("/3", "3.1"),
        ("/own/x", "1"),
        ("/own/y", "-3"),
        ("/ref", "!Ref name"),
        ("/text", "a\n"),
    ] {
        folder.verify("FOUND", &["value", "a.yml", pointer, value]);
    }
    let doublings: String =
        (1..60).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    folder
        .write("a.yml", format!("a0: &a0 [x]\n{doublings}"))
        .verify("NOT_FOUND", &["value", "a.yml", "/a59", "[]"]);
}

#[test]
fn a_file_with_no_one_answer_is_an_error() {
    for (name, text) in [
        ("a.json", r#"{"a": 1, "a": 1}"#),
        ("a.json", r#"{"a": 1,}"#),
        ("a.yml", "a: 1\n'a': 2\n"),
        ("a.yml", "a: 1\n---\na: 2\n"),
        ("a.yml", "a: [1"),
        ("a.yml", "<<: {a: 1}\n<<: {a: 2}\n"),
        ("a.yml", ""),
        ("a.toml", "a = 1\na = 1\n"),
        ("notes", "just words"),
    ] {
        Folder::new().write(name, text).verify("ERROR", &["value", name, "/a", "1"]);
    }
    for pointer in ["a", "/a~2"] {
        Folder::new()
            .write("a.json", r#"{"a": 1}"#)
            .verify("ERROR", &["value", "a.json", pointer, "1"]);
    }
}
