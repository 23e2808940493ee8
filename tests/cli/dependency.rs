//! `dependency`

use crate::support::{Folder, saved_forms};

const PYPROJECT: &str = r#"[project]
name = "shop"
dependencies = [
  # "flask>=1",
  "Typing_Extensions >= 4.2, <5 ; python_version < '3.11'",
  "requests[socks]==2.32.3",
]
[dependency-groups]
test = ["pytest", { include-group = "lint" }]
"#;

const POM: &str = "<project xmlns='http://maven.apache.org/POM/4.0.0'>
  <properties><junit.version>4.13.2</junit.version></properties>
  <dependencies>
    <!-- <dependency><groupId>log4j</groupId><artifactId>log4j</artifactId></dependency> -->
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>${junit.version}</version></dependency>
    <dependency><groupId>org.tides</groupId><artifactId>tides</artifactId>
      <exclusions><exclusion><groupId>org.silt</groupId><artifactId>silt</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>";

/// Writes the file, and asks about it. Each question is given with its exit code.
#[track_caller]
fn assert_answers(folder: &Folder, file: &str, text: &str, questions: &[(&str, i32)]) {
    folder.write(file, text);
    for (question, code) in questions {
        folder.onrecord(&format!("verify dependency {file} {question}")).exits(*code);
    }
}

#[test]
fn python_compares_names_by_pep_503_and_versions_by_pep_440() {
    let folder = Folder::new();
    let questions = [
        ("typing.extensions '<5.0,>=4.2'", 0),
        ("requests 2.32.3", 0),
        ("pytest", 0),
        ("typing-extensions '>=4.2'", 1),
        ("requests ==2.32", 1),
        ("request", 1),
        ("flask", 1),
        ("shop", 1),
        ("requests newest", 2),
        ("requests==2.32.3", 2),
    ];
    assert_answers(&folder, "pyproject.toml", PYPROJECT, &questions);
    let poetry = "[tool.poetry.dependencies]\nrich = { version = '^13.1' }";
    assert_answers(&folder, "pyproject.toml", poetry, &[("rich '>=13.1,<14'", 0), ("attrs", 1)]);
    let hatch = "[project]\n[tool.hatch.envs.test]\nextra-dependencies = ['coverage']";
    assert_answers(&folder, "pyproject.toml", hatch, &[("coverage", 0)]);
    let dynamic = "[project]\nname = 'shop'\ndynamic = ['dependencies']";
    assert_answers(&folder, "pyproject.toml", dynamic, &[("rich", 2)]);
}

#[test]
fn a_requirements_file_brings_in_others() {
    let folder = Folder::new();
    folder.write("base.txt", "-r requirements.txt\nrich~=13.1 # not attrs\n");
    let text =
        "--index-url https://packages.example\n-r base.txt\nidna==3.7 \\\n  --hash=sha256:00\n";
    let questions = [("idna ==3.7", 0), ("rich '~=13.1'", 0), ("attrs", 1)];
    assert_answers(&folder, "requirements.txt", text, &questions);
    for gap in ["-r gone.txt", "-e .", "https://packages.example/a.zip"] {
        let text = format!("{gap}\nidna");
        assert_answers(&folder, "requirements.txt", &text, &[("idna", 0), ("attrs", 2)]);
    }
    assert_answers(&folder, "notes.txt", "We need idna here.", &[("idna", 2)]);
}

#[test]
fn a_bare_version_is_exact_for_npm_and_a_range_for_cargo() {
    let folder = Folder::new();
    let npm = r#"{"dependencies": {"pad": "^1.3.0", "ui": "npm:@shop/ui@2.0.0"}, "scripts": {"jest": "jest"}}"#;
    let questions = [("pad ^1.3.0", 0), ("@shop/ui 2.0.0", 0), ("pad 1.3.0", 1), ("jest", 1)];
    assert_answers(&folder, "package.json", npm, &questions);

    let workspace = "[workspace.dependencies]\njson = { package = 'serde_json', version = '1.0' }";
    let member = "[package]\n[dependencies]\njson.workspace = true\n[target.'cfg(unix)'.dev-dependencies]\nlibc = '0.2'";
    assert_answers(
        &folder,
        "till/Cargo.toml",
        member,
        &[("json", 0), ("json 1.0", 2), ("serde_json", 2)],
    );
    folder.write("Cargo.toml", workspace);
    let questions = [("serde-json ^1.0.0", 0), ("libc 0.2", 0), ("json =1.0", 1), ("serde", 1)];
    assert_answers(&folder, "till/Cargo.toml", member, &questions);
}

#[test]
fn go_and_maven_have_what_they_require_and_not_what_they_exclude() {
    let folder = Folder::new();
    let module = "module shop.example/till\nrequire (\n\ttides.example/a v1.2.3 // indirect\n)\nexclude silt.example/b v1.0.0\n";
    let questions =
        [("tides.example/a 1.2.3", 0), ("tides.example/a v1.2", 1), ("silt.example/b", 1)];
    assert_answers(&folder, "go.mod", module, &questions);
    let questions = [
        ("junit:junit 4.13.2", 0),
        ("tides", 0),
        ("junit 4.13", 1),
        ("log4j", 1),
        ("silt", 1),
        ("tides 1.0", 2),
    ];
    assert_answers(&folder, "pom.xml", POM, &questions);
    assert_answers(&folder, "pom.xml", &POM[..200], &[("log4j", 2)]);
}

#[test]
fn a_lock_file_has_exact_versions() {
    let toml = "[[package]]\nname = 'pad'\nversion = '1.3.0'";
    for (file, text) in [
        ("Cargo.lock", toml),
        ("uv.lock", toml),
        ("poetry.lock", toml),
        ("Pipfile.lock", r#"{"_meta": {}, "default": {"pad": {"version": "==1.3.0"}}}"#),
        (
            "package-lock.json",
            r#"{"lockfileVersion": 3, "packages": {"node_modules/a/node_modules/pad": {"version": "1.3.0"}}}"#,
        ),
        (
            "package-lock.json",
            r#"{"lockfileVersion": 1, "dependencies": {"a": {"dependencies": {"pad": {"version": "1.3.0"}}}}}"#,
        ),
        ("pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n  /pad/1.3.0_a@2.0.0: {}"),
        ("pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  pad@1.3.0(a@2.0.0): {}"),
        ("yarn.lock", "# yarn lockfile v1\n\npad@^1.0.0, pad@^1.2.0:\n  version \"1.3.0\""),
        ("yarn.lock", "__metadata:\n  version: 8\n\n\"pad@npm:^1.0.0\":\n  version: 1.3.0"),
        ("go.sum", "pad v1.3.0 h1:a=\npad v1.2.0/go.mod h1:b="),
    ] {
        let questions = [("pad 1.3.0", 0), ("pad 1.2.0", 1), ("left", 1), ("pad ^1.3.0", 2)];
        assert_answers(&Folder::new(), file, text, &questions);
    }
}

#[test]
fn a_manifest_gives_the_same_answer_however_it_was_saved() {
    let folder = Folder::new();
    for (file, text, question) in [
        ("pyproject.toml", PYPROJECT, "requests ==2.32.3"),
        ("requirements.txt", "idna==3.7\nrich==13.1\n", "rich ==13.1"),
        ("go.mod", "module a\nrequire b v1.0.0\n", "b v1.0.0"),
        ("pom.xml", POM, "junit 4.13.2"),
    ] {
        let ask = || folder.onrecord(&format!("verify dependency {file} {question}"));
        folder.write(file, text);
        let clean = ask();
        for form in saved_forms(text) {
            folder.write(file, form);
            assert_eq!(ask().exits(0), &clean);
        }
    }
}

#[test]
fn a_record_holds_until_the_requirement_or_the_need_changes() {
    let folder = Folder::project();
    folder.write("py/pyproject.toml", PYPROJECT);
    let add = "add 'The shop needs requests 2.32.3' dependency py/pyproject.toml requests ==2.32.3";
    folder.onrecord(add).finds(0, "");
    let with = |text: &str| folder.write("py/pyproject.toml", text).onrecord("check --strict");
    with("[project]\ndependencies = ['rich', 'Requests == 2.32.3']").finds(0, "");
    with("[project]\ndependencies = ['requests==2.32.4']").finds(1, "evidence-changed");
    with("[project]\n[dependency-groups]\ndev = ['requests==2.32.3']").exits(1).says("development");
}

#[test]
fn a_wheel_with_a_name_is_a_dependency() {
    Folder::new()
        .write("requirements.txt", "torch @ https://wheels.example/torch-2.0-py3-none-any.whl\n")
        .verify("FOUND", &["dependency", "requirements.txt", "torch"]);
}
