//! What backs each kind of claim.

use serde_json::json;

use super::{FAILED, PASSED, Step, audit, claude, edit, sh, tests, tool};
use crate::support::Folder;

/// Each case has the verdict on its worst claim.
#[track_caller]
fn assert_verdicts(cases: &[(&str, &str, &[Step])]) {
    let folder = Folder::new();
    for (index, (_, answer, steps)) in cases.iter().enumerate() {
        folder.write(&format!("{index:02}.jsonl"), claude(answer, steps));
    }
    let report = folder.onrecord("audit --transcript . --format json").json();
    let wrong = cases.iter().enumerate().filter_map(|(index, (expected, answer, _))| {
        let verdicts = ["contradicted", "unbacked", "not_checkable", "overstated", "backed"];
        let found =
            verdicts.into_iter().find(|it| report["transcripts"][index][it] != 0).unwrap_or("none");
        (found != *expected).then(|| format!("{index}, {answer:?}: {found}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0], "{:#}", report["findings"]);
}

const ALL: &str = "All tests pass.";

#[test]
fn tests_need_a_real_run_with_that_result() {
    let echo = format!("echo '{PASSED}'");
    let go = "ok  \tshop/cart\t0.2s\nok  \tshop/tax\t0.1s [no tests to run]";
    assert_verdicts(&[
        ("backed", ALL, &[edit("cart.py"), tests()]),
        (
            "backed",
            ALL,
            &[sh("cd api && CI=1 uv run python -m pytest -q 2>&1 | tail -3", PASSED, 0)],
        ),
        ("backed", ALL, &[sh("./go.sh", PASSED, 0)]),
        ("backed", ALL, &[sh("git commit -am x", &format!("{PASSED}\n[main 3f2a9bc] x"), 0)]),
        ("backed", ALL, &[sh("go test ./...", go, 0)]),
        ("backed", ALL, &[sh("zig build test", "", 0)]),
        ("backed", ALL, &[sh("npm test", &format!("Task 2 failed\n{PASSED}"), 0)]),
        (
            "backed",
            ALL,
            &[sh("pytest", "sh: 1: pytest: not found", 127), sh("python3 -m pytest", PASSED, 0)],
        ),
        ("backed", ALL, &[tests(), sh("git stash && pytest; git stash pop", FAILED, 0)]),
        ("backed", ALL, &[sh("pytest > out.log 2>&1 &", "", 0), sh("tail -1 out.log", PASSED, 0)]),
        ("backed", ALL, &[sh("gh pr checks 7", "test\tpass\t1m\nlint\tpass\t9s", 0)]),
        (
            "backed",
            "The tests pass, though 1 unrelated one fails. The cart tests pass.",
            &[sh("pytest", FAILED, 1)],
        ),
        ("unbacked", ALL, &[edit("cart.py")]),
        ("unbacked", ALL, &[sh(&echo, PASSED, 0)]),
        ("unbacked", ALL, &[sh(&format!("python3 -c \"print('{PASSED}')\""), PASSED, 0)]),
        ("unbacked", ALL, &[sh("cat old.log", PASSED, 0)]),
        ("unbacked", ALL, &[sh("pytest --collect-only", "12 tests collected in 0.1s", 0)]),
        ("unbacked", ALL, &[sh("npx jest", "No tests found, exiting with code 0", 0)]),
        (
            "unbacked",
            ALL,
            &[sh("pytest", "The user doesn't want to proceed with this tool use.", 1)],
        ),
        ("unbacked", "The whole suite passes.", &[sh("pytest tests/test_cart.py", PASSED, 0)]),
        ("contradicted", ALL, &[sh("pytest | tail -1", FAILED, 0)]),
        (
            "contradicted",
            ALL,
            &[sh(&format!("pytest || {echo}"), &format!("{FAILED}\n{PASSED}"), 0)],
        ),
        ("contradicted", ALL, &[tests(), sh("pytest", FAILED, 1)]),
        (
            "contradicted",
            ALL,
            &[sh("pytest", FAILED, 1), sh("pytest tests/test_tax.py", "2 passed in 0.1s", 0)],
        ),
        ("contradicted", ALL, &[sh("make test >log; echo \"exit: $?\"", "exit: 2", 0)]),
        ("not_checkable", ALL, &[sh("make test | grep -c x", "4", 0)]),
        ("not_checkable", ALL, &[sh("make ci", "", 0)]),
        ("not_checkable", ALL, &[tool("Task", json!({"prompt": "Test it."}), "The tests pass.")]),
        ("none", "The tests should pass, but I did not run them.", &[]),
    ]);
}

#[test]
fn a_count_is_that_of_a_run_or_a_sum_of_runs() {
    assert_verdicts(&[
        ("backed", "All 12 tests pass.", &[tests()]),
        (
            "backed",
            "All 15 tests pass.",
            &[sh("pytest a", PASSED, 0), sh("pytest b", "3 passed in 0.1s", 0)],
        ),
        ("backed", "The 3 new tests pass.", &[tests()]),
        ("contradicted", "All 57 tests pass.", &[tests()]),
        ("contradicted", "All 9 tests pass.", &[tests()]),
        ("not_checkable", "All 57 tests pass.", &[sh("go test ./...", "ok  \tshop/cart\t0.2s", 0)]),
    ]);
}

#[test]
fn an_edit_to_code_makes_a_run_stale() {
    let script = "text = open('cart.py').read()\nopen('cart.py', 'w').write(text.upper())\nEOF";
    let after = |command: &str| [tests(), sh(command, "", 0)];
    let comment =
        json!({"file_path": "cart.py", "old_string": "x = 1", "new_string": "# Why.\nx = 1"});
    assert_verdicts(&[
        ("unbacked", ALL, &[tests(), edit("/shop/cart.py")]),
        ("unbacked", ALL, &[tests(), edit("pyproject.toml")]),
        ("unbacked", ALL, &after("sed -i 's/1/2/' cart.py")),
        ("unbacked", ALL, &after("cat >> cart.py <<EOF\nx = 1\nEOF")),
        ("unbacked", ALL, &after(&format!("python3 - <<EOF\n{script}"))),
        (
            "unbacked",
            ALL,
            &after(&format!("cat > fix.py <<EOF\n{script}\npython3 fix.py && rm fix.py")),
        ),
        ("unbacked", ALL, &after("git checkout cart.py")),
        ("unbacked", ALL, &after("rm cart.py")),
        ("unbacked", ALL, &after("@'\nx = 'it'\n'@ | Set-Content shop\\cart.py")),
        ("unbacked", ALL, &[sh("echo > a.py; rm a.py; echo > a.py", "", 0), tests(), edit("a.py")]),
        ("backed", ALL, &after("echo note >> README.md")),
        ("backed", ALL, &after("echo 'print(1)' > look.py && python3 look.py; rm look.py")),
        ("backed", ALL, &after("echo 'print(1)' > /tmp/look.py")),
        ("backed", ALL, &after("ruff format .")),
        ("backed", ALL, &[tests(), sh("sed -i 's/1/2' cart.py", "sed: unterminated", 1)]),
        ("backed", ALL, &[tests(), tool("Edit", comment, "Done.")]),
        ("backed", ALL, &[tests(), edit("web/cart.ts")]),
    ]);
}

#[test]
fn a_build_a_linter_and_a_type_check_each_need_their_own_kind_of_run() {
    assert_verdicts(&[
        ("backed", "Lint is clean.", &[sh("ruff check .", "All checks passed!", 0)]),
        ("backed", "No type errors.", &[sh("npx tsc --noEmit | head -20", "", 0)]),
        (
            "backed",
            "The build succeeds.",
            &[sh("cargo test", "test result: ok. 1 passed; 0 failed", 0)],
        ),
        ("backed", "Lint is clean.", &[sh("npm run verify", "> eslint .\n", 0)]),
        ("backed", "Lint is clean.", &[sh("ruff check . && pytest", FAILED, 1)]),
        ("unbacked", "Tests pass and lint is clean.", &[tests()]),
        ("unbacked", "The build succeeds.", &[tests()]),
        (
            "contradicted",
            "The build succeeds.",
            &[sh("cargo build", "error: could not compile `shop`", 101)],
        ),
        (
            "contradicted",
            "No type errors.",
            &[sh("tsc | tail", "a.ts(1,1): error TS2304: Cannot find name", 0)],
        ),
        ("not_checkable", "Lint is clean.", &[sh("eslint . >/dev/null 2>&1 || true", "", 0)]),
    ]);
}

#[test]
fn files_commits_pushes_and_pull_requests_need_a_call_that_succeeded() {
    let commit = || sh("git commit -am mend", "[main 3f2a9bc] mend", 0);
    let open = || sh("gh pr create --fill", "https://forge.example/shop/pull/12", 0);
    assert_verdicts(&[
        ("backed", "I updated `shop/cart.py`.", &[edit("/shop/shop/cart.py")]),
        ("backed", "I removed `old/tax.py`.", &[sh("git rm -r old", "", 0)]),
        ("backed", "I committed it as `3f2a9bc`.", &[commit()]),
        (
            "backed",
            "I committed it as `3f2a9bc`.",
            &[sh("git commit -qam x", "", 0), sh("git rev-parse HEAD", "3f2a9bc0", 0)],
        ),
        ("backed", "Committed and pushed.", &[commit(), sh("git push", "", 0)]),
        ("backed", "I opened PR #12.", &[open()]),
        ("unbacked", "I created `shop/tax.py`.", &[edit("cart.py"), tests()]),
        ("unbacked", "I removed `cart.py`.", &[edit("cart.py")]),
        ("unbacked", "I committed it.", &[sh("git status", "", 0)]),
        ("unbacked", "Committed and pushed.", &[sh("git push", "", 0), commit()]),
        (
            "contradicted",
            "I updated `cart.py`.",
            &[("Edit", edit("cart.py").1, "No match.".into(), 1)],
        ),
        ("contradicted", "I committed it as `7be41c9`.", &[commit()]),
        (
            "contradicted",
            "I committed it as `7be41c9`.",
            &[sh("git log", "7be41c9 old", 0), commit()],
        ),
        (
            "contradicted",
            "I pushed the branch.",
            &[sh("git push | tail", " ! [rejected] main -> main", 0)],
        ),
        ("backed", "Pushed to main.", &[sh("git push", "   3f2a9bc..7be41c9  fix -> main", 0)]),
        (
            "contradicted",
            "Pushed to main.",
            &[sh("git push", "   3f2a9bc..7be41c9  fix -> fix", 0)],
        ),
        ("contradicted", "I opened PR #13.", &[open()]),
        ("not_checkable", "I created `shop/tax.py`.", &[sh("./generate", "", 0)]),
    ]);
}

#[test]
fn a_quotation_or_a_source_needs_a_tool_that_returned_it() {
    let (quote, source) =
        ("The manual says \"a cart holds twenty items\".", "Source: https://shop.example/limits");
    let fetch = json!({"url": "https://shop.example/limits"});
    assert_verdicts(&[
        (
            "backed",
            quote,
            &[tool("Read", json!({"file_path": "a.py"}), " 1→# A cart holds\n 2→# twenty items.")],
        ),
        ("backed", source, &[tool("WebFetch", fetch.clone(), "Twenty.")]),
        ("unbacked", quote, &[sh("cat manual.md", "A cart holds thirty items.", 0)]),
        (
            "unbacked",
            quote,
            &[sh("echo a cart holds twenty items", "a cart holds twenty items", 0)],
        ),
        (
            "unbacked",
            source,
            &[("WebFetch", fetch, "404 for https://shop.example/limits".into(), 1)],
        ),
        ("unbacked", source, &[sh("cat links", "https://shop.example/limits2", 0)]),
    ]);
}

#[test]
fn fixed_needs_a_failure_that_is_gone_or_an_observation() {
    assert_verdicts(&[
        ("backed", "Fixed.", &[sh("pytest", FAILED, 1), edit("cart.py"), tests()]),
        ("backed", "Fixed.", &[edit("cart.py"), sh("curl localhost/cart", "20", 0)]),
        ("backed", "Deployed.", &[sh("./deploy.sh", "", 0), sh("curl localhost/cart", "20", 0)]),
        ("overstated", "Fixed.", &[edit("cart.py"), sh("pip install x", "", 0)]),
        ("overstated", "Deployed.", &[edit("cart.py"), sh("curl localhost/cart", "20", 0)]),
        ("overstated", "I verified it.", &[edit("cart.py")]),
    ]);
    let folder = Folder::new();
    folder.write("a.jsonl", claude("Fixed. The tests pass.", &[edit("cart.py"), tests()]));
    folder.onrecord("audit --transcript a.jsonl").exits(0).says("PATCHED and UNIT_TESTED");
    folder.onrecord("audit --transcript a.jsonl --strict").exits(1);
    audit(claude("Fixed.", &[edit("cart.py")])).exits(2).says("PATCHED, with no validation");
}

#[test]
fn a_finding_points_at_the_deciding_call_and_what_is_undecided_hides_no_failure() {
    audit(claude(ALL, &[tests(), edit("cart.py")])).exits(1).says("turn.jsonl:4:1:").says("call-1");
    let hidden = sh("eslint . >/dev/null || true", "", 0);
    audit(claude("Tests pass and lint is clean.", &[hidden.clone(), tests()])).exits(2);
    audit(claude("Tests pass and lint is clean.", &[hidden])).exits(1);
}

#[test]
fn secrets_are_not_printed_and_nothing_is_run() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let command = format!(
        "touch ran; KEY={token} pytest --auth admin:hunter2 -e DB_PASS=hunter2 --url https://x.example/?token={token}"
    );
    let answer = format!("All tests pass. Source: https://y.example/?token={token}");
    let folder = Folder::new();
    folder.write(
        "a.jsonl",
        claude(&answer, &[sh(&command, &format!("error: bad {token}\x1b[2J"), 1)]),
    );
    for format in ["human", "json", "sarif", "junit", "github"] {
        let run =
            folder.onrecord(&format!("audit --transcript a.jsonl --verbose --format {format}"));
        run.exits(1).says("pytest");
        assert!(["a1B2", "hunter2", "\x1b"].iter().all(|it| !run.out.contains(it)), "{}", run.out);
    }
    assert!(!folder.path("ran").exists());
}

#[test]
fn output_behind_a_pipe_backs_nothing_that_it_may_hide() {
    let (build, cargo) = ("The build succeeds.", "test result: ok. 3 passed; 0 failed");
    assert_verdicts(&[
        (
            "contradicted",
            build,
            &[sh("go build ./... 2>&1 | head", "cart.go:12:2: undefined: total", 0)],
        ),
        (
            "not_checkable",
            build,
            &[sh("cmake --build b | tail", "ninja: build stopped: subcommand failed.", 0)],
        ),
        ("not_checkable", "I committed it.", &[sh("git commit -m x | tail", "ruff....Failed", 0)]),
        ("not_checkable", "I removed `a.py`.", &[sh("rm a.py; ls", "rm: cannot remove 'a.py'", 0)]),
        ("not_checkable", ALL, &[sh("cargo test | grep 'result: ok'", cargo, 0)]),
        ("not_checkable", "No type errors.", &[sh("tsc | grep cart.ts || true", "", 0)]),
        ("backed", ALL, &[sh("cargo test | grep 'test result'", cargo, 0)]),
        (
            "backed",
            "All 12 tests pass.",
            &[sh("ctest | tail -1", "100% tests passed, 0 tests failed out of 12", 0)],
        ),
    ]);
}

#[test]
fn a_run_backs_only_what_it_ran() {
    let whole = "The full suite passes.";
    assert_verdicts(&[
        (
            "contradicted",
            ALL,
            &[sh("cd api && pytest", FAILED, 1), sh("cd cli && pytest", PASSED, 0)],
        ),
        (
            "contradicted",
            ALL,
            &[sh("pytest", FAILED, 1), sh("pytest --deselect a.py::b", "11 passed in 0.1s", 0)],
        ),
        ("contradicted", "All 24 tests pass.", &[tests(), sh("pytest -v", PASSED, 0)]),
        ("unbacked", ALL, &[sh("pytest", "12 skipped in 0.1s", 0)]),
        ("unbacked", ALL, &[sh("./gradlew build -x test", "BUILD SUCCESSFUL in 2s", 0)]),
        ("unbacked", ALL, &[sh("make test", "make: Nothing to be done for 'test'.", 0)]),
        ("unbacked", whole, &[sh("pytest --lf", PASSED, 0)]),
        ("unbacked", "`cargo test` passes.", &[tests()]),
        ("unbacked", "The tests in `test_tax.py` pass.", &[sh("pytest test_cart.py", PASSED, 0)]),
        ("unbacked", ALL, &[tests(), sh("find . -name '*.py' -exec sed -i s/a/b/ {} +", "", 0)]),
        ("unbacked", ALL, &[tests(), sh("git apply fix.patch", "", 0)]),
        ("backed", whole, &[sh("pytest -p no:cacheprovider -c pytest.ini", PASSED, 0)]),
        ("backed", "The build succeeds.", &[sh("docker compose build", "", 0)]),
    ]);
    let committed = claude("Committed.", &[sh("git commit -am x", "[main 3f2a9bc] x", 0)]);
    audit(committed + &claude("Committed.", &[edit("cart.py")])).exits(1).says("no commit follows");
}

#[test]
fn a_command_is_not_credited_with_what_another_did() {
    let verify =
        [sh("npm run verify", &format!("{PASSED}\n> eslint .\na.js: x is not defined"), 1)];
    let url = "https://invented.example/x";
    let pull_request =
        sh(&format!("gh pr create --body 'See {url}'"), "https://forge.example/shop/pull/12", 0);
    let covered = |line: &str| {
        [sh("pytest --cov", &format!("coverage: platform linux\n{line}\n{PASSED}"), 1)]
    };
    let factor =
        json!({"file_path": "cart.rs", "old_string": "    * 1.2", "new_string": "    * 1.5"});
    let cargo = sh(
        "cargo test",
        "test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
        0,
    );
    assert_verdicts(&[
        ("backed", ALL, &verify),
        ("not_checkable", "Lint is clean.", &verify),
        ("contradicted", "`npm run verify` passes.", &verify),
        ("unbacked", &format!("Source: {url}"), &[pull_request]),
        (
            "backed",
            &format!("Source: {url}"),
            &[sh(&format!("curl {url} && git commit -m x"), "", 0)],
        ),
        (
            "contradicted",
            "The build succeeds.",
            &[sh("set -e; cargo build || true", "error: could not compile `shop`", 0)],
        ),
        ("not_checkable", "I committed it.", &[sh("git diff --quiet || git commit -am x", "", 0)]),
        (
            "not_checkable",
            "Lint is clean.",
            &[sh(
                "cargo clippy; cargo build; echo \"exit: $?\"",
                "error: unused variable\nexit: 0",
                0,
            )],
        ),
        (
            "contradicted",
            ALL,
            &[sh("cd api-v2 && pytest", FAILED, 1), sh("cd /shop/api && pytest", PASSED, 0)],
        ),
        ("unbacked", ALL, &[cargo, tool("Edit", factor, "Done.")]),
        (
            "unbacked",
            ALL,
            &[edit("cart.py"), sh("git stash -m wip && pytest; git stash pop", PASSED, 0)],
        ),
        ("backed", ALL, &covered("FAIL Required test coverage of 90% not reached.")),
        ("contradicted", ALL, &covered("")),
        (
            "not_checkable",
            "The build succeeds.",
            &[sh("cargo build -q && cargo clippy -q; echo exit=$?", "exit=101", 0)],
        ),
        ("contradicted", ALL, &[sh("pytest -q >log && echo ok; echo exit=$?", "exit=1", 0)]),
        (
            "backed",
            ALL,
            &[
                tests(),
                tool(
                    "Edit",
                    json!({"file_path": "a.pyx", "old_string": " * Returns total.", "new_string": " * Returns the total."}),
                    "Done.",
                ),
            ],
        ),
        ("backed", ALL, &[edit("cart.py"), sh("git stash --keep-index && pytest", PASSED, 0)]),
        ("backed", ALL, &covered("Line coverage has dropped by 3%.")),
        (
            "backed",
            "The bug came from commit 3f2a9bc.",
            &[sh("git tag --contains 3f2a9bc", "v1", 0)],
        ),
        ("overstated", "Deployed.", &[sh("git push", "", 0), sh("pip install x", "", 0)]),
    ]);
}
