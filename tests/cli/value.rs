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
        ("a.json", r#"{"a": 1 "b": 2}"#),
        ("a.json", "{a: 1}"),
        ("a.yml", "a: 1\n'a': 2\n"),
        ("a.yml", "a: 1\n---\na: 2\n"),
        ("a.yml", "a: [1"),
        ("a.yml", "<<: {a: 1}\n<<: {a: 2}\n"),
        ("a.yml", ""),
        ("a.ini", ""),
        ("a.toml", "a = 1\na = 1\n"),
        ("notes", "just words"),
        (".env", "a=1\na=2\n"),
        (".env", "a=\"1\n"),
        (".env", "a='1'0"),
        ("a.ini", "a=1\n[b"),
        ("a.xml", "<a>1"),
        ("package.json", r#"{"a": 1,}"#),
        (".gitconfig", "a = 1\nA = 2\n"),
        ("Pipfile", "a = 1\nb = \""),
    ] {
        Folder::new().write(name, text).verify("ERROR", &["value", name, "/a", "1"]);
    }
    for pointer in ["a", "/a~2"] {
        Folder::new()
            .write("a.json", r#"{"a": 1}"#)
            .verify("ERROR", &["value", "a.json", pointer, "1"]);
    }
}

#[test]
fn each_format_is_read_as_its_programs_read_it() {
    let setup = "[options]\nversion = 1.10\nneeds =\n    a ; os == 'nt'\n    b\nflag\n[other]\n[options]\nname: shop\n";
    let env = "# ours\nexport A=1.10 # pinned\nB=\"x\\n#y\nz\" # two lines\nC='${HOME}'\nD=a#b\n";
    let pom = "<p xmlns='u'><v>1.10</v><d\n a:id='x &amp; y'\n>one</d><e/><d>two</d></p>";
    for (name, text, pointer, value, line) in [
        ("tsconfig.json", "{\n// ours\n\"a\": [1, /* so */ 2,],}", "/a/1", "2", 3),
        (".eslintrc", "// ours\n{\"a\": true}", "/a", "true", 2),
        ("a.json5", "{a: 'it\\'s', b: -0x1F,\nc: .5}", "/b", "-31", 1),
        ("a.json5", "{a: 'it\\'s', b: -0x1F,\nc: .5}", "/c", "0.5", 2),
        ("k.yaml", "---\nkind: A\n---\n# empty\n---\nkind: B\n", "/1/kind", "B", 6),
        ("setup.cfg", setup, "/options/needs", "a ; os == 'nt'\nb", 3),
        ("setup.cfg", setup, "/options/name", "shop", 9),
        ("tox.ini", setup, "/options/flag", "", 6),
        ("php.ini", "[PHP]\nlimit = \"128M\" ; ours\n  other = On ; too\n", "/PHP/other", "On", 3),
        (
            ".gitmodules",
            "[submodule \"a\"]\n\tpath = a\n\turl = b\n",
            "/submodule \"a\"/url",
            "b",
            3,
        ),
        (".npmrc", "@a:registry=https://r.example/\n", "/@a:registry", "https://r.example/", 1),
        ("a.service", "[Service]\nExecStart=a \\\n  b\n", "/Service/ExecStart", "a b", 2),
        (".env.local", env, "/B", "x\n#y\nz", 3),
        ("prod.env", env, "/C", "${HOME}", 5),
        (".env", env, "/D", "a#b", 6),
        ("a.properties", "! ours\na.b : caf\\u00e9 \\\n  noir\n", "/a.b", "café noir", 2),
        ("a.csproj", pom, "/p/d/1", "two", 3),
        ("a.xml", pom, "/p/d/0/@id", "x & y", 2),
        ("a.xml", pom, "/p/v/0", "1.10", 1),
        (".gitconfig", "[alias]\ny = a#b\n", "/alias/y", "a", 2),
        (".editorconfig", "[*]\na = 1\n  b = 2\n", "/*/b", "2", 3),
        ("a.properties", "a=\\uD83D\\uDE00", "/a", "😀", 1),
    ] {
        let folder = Folder::new();
        let found =
            folder.write(name, text).verify("FOUND", &["value", "--", name, pointer, value]);
        assert_eq!(found["evidence"]["line"], line, "{name} {pointer}");
    }
    for (name, text, pointer) in [
        ("setup.cfg", setup, "/options/version"),
        (".env", env, "/A"),
        ("app.conf", "a=1.10\n", "/a"),
        ("gradle.properties", "a=1.10\n", "/a"),
        ("pom.xml", pom, "/p/v"),
    ] {
        let folder = Folder::new();
        for form in crate::support::saved_forms(text) {
            folder.write(name, form).verify("FOUND", &["value", name, pointer, "1.10"]);
        }
        folder.verify("NOT_FOUND", &["value", name, pointer, "1.1"]);
    }
    let folder = Folder::new();
    folder.write("a.xml", pom).verify("FOUND", &["value", "a.xml", "/p/d", "two", "--contains"]);
    folder
        .run("verify-claim", &["value", "a.xml", "/p/d/@id", "x"])
        .exits(2)
        .says("put an index after it");
    folder
        .write("a.properties", b"a=caf\xe9")
        .verify("FOUND", &["value", "a.properties", "/a", "café"]);
}
