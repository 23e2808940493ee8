//! `tests-pass`. Each runner's real output is tested beside the code that reads it.

use serde_json::{Value, json};

use crate::support::Folder;

const PASSED: &str = "echo '=== 2 passed, 1 skipped in 0.10s ==='";

fn run(folder: &Folder, status: &str, options: &[&str], script: &str) -> Value {
    folder.verify(status, &[&["tests-pass"], options, &["--", "sh", "-c", script]].concat())
}

#[test]
fn suites_are_summed_over_both_streams() {
    let script = format!(r"{PASSED}; printf 'Ran 3 tests in 0.1s\n\nOK' >&2");
    let evidence = &run(&Folder::new(), "FOUND", &[], &script)["evidence"];
    assert_eq!(
        [&evidence["passed"], &evidence["skipped"], &evidence["runners"]],
        [&json!(5), &json!(1), &json!(["pytest", "unittest"])]
    );
}

#[test]
fn the_exit_code_and_the_summary_must_both_agree() {
    let folder = Folder::new();
    for script in [
        format!("{PASSED}; exit 1"),
        format!("echo '1 failed in 0.1s'; {PASSED}"),
        format!("{PASSED}; echo 'error: could not compile `demo`'"),
        "echo '3 skipped in 0.1s'".to_owned(),
    ] {
        assert!(run(&folder, "NOT_FOUND", &[], &script)["evidence"]["output_tail"].is_array());
    }
    run(&folder, "ERROR", &[], "echo 'everything passed'");
    run(&folder, "ERROR", &[], "exit 1");
    run(&folder, "ERROR", &["--timeout", "0.2"], &format!("{PASSED}; sleep 600"));
}

#[test]
fn any_amount_of_output_may_come_first() {
    run(
        &Folder::new(),
        "FOUND",
        &[],
        &format!(r"head -c 20000000 /dev/zero | tr '\0' '\377'; echo; {PASSED}"),
    );
}

#[test]
fn a_junit_file_counts_only_if_this_run_wrote_it() {
    let (folder, junit) = (Folder::new(), ["--junit", "report.xml"]);
    let write = |case: &str| {
        format!("echo '<testsuite><testcase>{case}</testcase></testsuite>' > report.xml")
    };
    run(&folder, "ERROR", &junit, PASSED);
    assert_eq!(
        run(&folder, "FOUND", &junit, &format!("{PASSED}; {}", write("")))["evidence"]["passed"],
        1
    );
    run(&folder, "ERROR", &junit, PASSED);
    run(&folder, "NOT_FOUND", &junit, &write("<failure/>"));
    run(&folder, "NOT_FOUND", &junit, &format!("echo '1 failed in 0.1s'; {}", write("")));
    run(&folder, "NOT_FOUND", &junit, &write("<skipped/>"));
}

#[cfg(unix)]
#[test]
fn a_run_that_fails_before_any_test_is_an_error_with_its_cause() {
    let answer =
        Folder::new().verify("ERROR", &["tests-pass", "sh", "-c", "echo 'no such module'; exit 3"]);
    assert!(answer["detail"].as_str().unwrap().contains(
        "exited with 3, and its output has no summary of a known runner: \"no such module\""
    ));
}
