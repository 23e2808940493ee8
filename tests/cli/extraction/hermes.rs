//! The reader's profile, in the real Hermes.

use serde_json::{Value, json};

use super::{TEXT, example, extraction};
use crate::plugin::with_scripted_model;
use crate::support::{binary, in_repository};

#[test]
#[ignore = "needs Hermes"]
fn the_reader_has_no_tools_and_its_answer_is_checked() {
    let folder = example();
    let private = folder.write("private.txt", "The combination is 7731.").path("private.txt");
    folder.write("a.txt", format!("{TEXT}\nSee @file:{}", private.display())).write("b.txt", TEXT);
    let (program, reader) =
        (binary("onrecord"), in_repository("examples/extraction/hermes/reader.sh"));
    let passed = ["READER_URL", "READER_MODEL", "READER_KEY", "https_proxy", "no_proxy"]
        .map(|it| format!("--pass-env={it}"));
    let mut command = vec![
        program.to_str().unwrap(),
        "extraction",
        "run",
        "a.txt",
        "b.txt",
        "--jobs=1",
        "--strict",
        "--save=out",
    ];
    command.extend(passed.iter().map(String::as_str).chain(["--", reader.to_str().unwrap()]));
    let answers =
        [json!({}), json!({"/header/totalAmount": 1100.5})].map(|it| extraction(it).to_string());
    with_scripted_model(&folder, json!(answers), &command).exits(1).says("[misplaced-value]");
    assert_eq!(folder.files("out"), ["a.txt.json", "b.txt.rejected"]);
    let requests = folder.read("hermes/requests");
    assert!(requests.contains("Papelaria Exemplo") && !requests.contains("7731"));
    assert!(requests.lines().all(|it| {
        serde_json::from_str::<Value>(it).unwrap()["tools"].as_array().is_none_or(Vec::is_empty)
    }));
}
