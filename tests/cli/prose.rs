//! `onrecord check REPORT.md`.

use crate::adding::pinned_project;
use crate::amending::add_conflict;
use crate::support::saved_forms;

#[test]
fn a_citing_sentence_says_no_more_than_its_records() {
    let folder = pinned_project();
    add_conflict(&folder);
    folder
        .write("shop/__init__.py", "")
        .onrecord("add --id init claim file-exists shop/__init__.py")
        .exits(0);
    for (markdown, code, rules) in [
        (
            "It pins “requests==2.32.3,” at v2.32.3 (`pyproject.toml:4`).[^pin] It has 9 files.",
            0,
            "",
        ),
        ("It pins 2.32.3 (`pyproject.toml:1`).[^pin]", 1, "mismatched-reference"),
        ("`requests` is at 2.32.3, on line 4 of `pyproject.toml`.[^pin]", 0, ""),
        ("`urllib` is at 2.32.3.[^pin]", 0, "invented-name"),
        ("It pins 2.32.3.[^init, ^pin]", 0, ""),
        ("It pins 2.32.3.[^pin, ^none]", 1, "broken-citation"),
        (
            "It pins it, as https://shop.example/9 and UTF-8 say. [^pin]\n\n1. Item[^own] 9\n\n[^own]: 9",
            0,
            "",
        ),
        ("It has \"shop/__init__.py\".[^init]", 0, ""),
        ("|#|Fact|\n|-|-|\n|1|It pins 2.32.3.[^pin]|", 0, ""),
        ("It says:[^pin]\n\n> requests==2.32.3\n> — pyproject.toml:4\n", 0, ""),
        ("It pins it.[^pin]\n\n> **Note:** we may upgrade.\n\n> [!TIP]\n> Or not.", 0, ""),
        (
            "> \"requests==2.32.3\" — the manifest[^pin]\n\nText.\n\n> requests==2.32.3 (`pyproject.toml:4`)[^pin]",
            0,
            "",
        ),
        ("> requests==2.32.3\n> Source: the manifest[^pin]", 0, ""),
        ("### Finding 3: it pins it[^pin]\n\n> ⚠️ **Advice** Upgrade.", 0, ""),
        ("It pins 2.33. (Source: [^pin])", 1, "invented-number"),
        ("> — It pins 2.33.[^pin]", 1, "invented-number"),
        ("> requests==2.32.3 — and always will[^pin]", 1, "invented-quotation"),
        ("> Always upgrade.\n\nSource: [^pin]", 1, "invented-quotation"),
        ("It says:[^pin]\n\n> Warning: always upgrade.", 1, "invented-quotation"),
        ("It pins 2.32.[^pin]", 1, "invented-number"),
        ("It pins, e.g. in U.S. builds, `2.33.0` [^pin].", 1, "invented-number"),
        ("It listens on shop.example:8080.[^pin]", 1, "invented-number"),
        ("|Version|Source|\n|-|-|\n|It is 2.33.0.|[^pin]|", 1, "invented-number"),
        ("It says 'always upgrade'.[^pin]", 1, "invented-quotation"),
        ("It says „requests==2.32“.[^pin]", 1, "invented-number invented-quotation"),
        ("It says “Stop. Use requests”.[^pin]", 1, "invented-quotation"),
        ("> Always upgrade.[^pin]", 1, "invented-quotation"),
        ("It says:[^pin]\n\n> requests==2.32.3\n>\n> Always upgrade.", 1, "invented-quotation"),
        ("> Always upgrade.\n\n— the manifest[^pin]", 1, "invented-quotation"),
        ("<details>It was audited.[^audit]</details>", 1, "broken-citation"),
        (
            "A cart holds 20 or 50 items, with requests 2.32.3.[^cart][^pin]",
            0,
            "unresolved-conflict weak-citation",
        ),
        ("A cart holds 50 items.[^cart]", 1, "invented-number unresolved-conflict weak-citation"),
        (
            "All is well at 12:30.\n\n```\nghost.py:9 [^ghost]\n```\n\n    [^ghost]\n<!-- [^ghost] -->",
            2,
            "nothing-cited",
        ),
    ] {
        folder.write("AUDIT.md", markdown).onrecord("check AUDIT.md").finds(code, rules);
    }
}

#[test]
fn a_reference_is_a_file_and_a_line() {
    let folder = pinned_project();
    for file in ["my docs/user guide.md", "app/[id]/$page.tsx", "pkg/__init__.py"] {
        folder.write(file, "one line");
    }
    let check = |text: &str| {
        folder
            .write("docs/AUDIT.md", format!("See settings.toml:1 and {text} here."))
            .onrecord("check docs/AUDIT.md")
    };
    for sound in [
        "`shop/money.conf:1-2`",
        "manual.md:1,3",
        "(my docs/user guide.md:1)",
        "`app/[id]/$page.tsx:1`",
        "pkg/__init__.py:1",
        "f(money.conf:1)",
        "money.conf#L2",
        "(settings.toml:2:9)",
        "[it](../ci/test.yml#L1)",
    ] {
        check(sound).finds(0, "").says("2 path:line references");
    }
    for other in [
        "localhost:8080",
        "12:30",
        "db.internal:5432",
        "127.0.0.1:80",
        "python:3.11",
        "ci:7",
        "ghcr.io/shop/app:12",
        "https://shop.example/a.py:9",
        "Node.js:20",
        "docs.rs:443",
        "ghcr.io/shop/app.web:2",
        "[a.py:3](https://shop.example)",
    ] {
        check(other).finds(0, "").says("1 path:line reference\n");
    }
    for broken in [
        "settings.toml:3",
        "`ghost.py:9`",
        "shop/ghost:1",
        "src/ghost.xyz:1",
        "Makefile:3",
        ".gitignore:1",
        "settings.toml:1,9",
        "`app/[id]/$page.tsx:2`",
        "app/(shop)/a.tsx:1",
        "money.conf:2–9",
        "[it](manual.md#L99)",
    ] {
        check(broken).finds(1, "broken-reference");
    }
}

#[test]
fn the_policy_waives_a_reference_as_it_does_in_an_audit() {
    let folder = pinned_project();
    folder.write(
        ".evidence/policy.toml",
        "[[waivers]]\nrule = 'broken-reference'\ndocument = 'docs/*.md'\ntext = 'shop/money.conf:9'\nreason = 'old'\n",
    );
    for (file, text, code) in [
        ("docs/A.md", "See `shop/money.conf:9`.", 0),
        ("docs/A.md", "See `shop/money.conf:8`.", 1),
        ("docs/A.md", "See [it](shop/money.conf:9).", 0),
        ("A.md", "See `shop/money.conf:9`.", 1),
    ] {
        for command in ["check", "audit"] {
            folder.write(file, text).onrecord(&format!("{command} --strict {file}")).exits(code);
        }
    }
}

#[test]
fn only_the_cited_records_are_judged_and_they_must_hold() {
    let folder = pinned_project();
    folder.onrecord("add --id ci claim file-exists ci").exits(0);
    folder.remove("pyproject.toml").write("bad.md", "It pins it.[^pin]");
    for form in saved_forms("# Audit\n\nThere is\nCI.[^ci] It is good.\n") {
        let run = folder.write("good.md", form).onrecord("check good.md");
        assert_eq!(
            run.exits(0).out,
            "good.md: 1 sentence cited, 2 not cited, 0 path:line references\n1 record: 1 re-checked and holding, 0 failing, 0 not re-checked\n"
        );
    }
    crate::manual::assert_conforms(
        "schema/report.schema.json",
        &folder.onrecord("check good.md --format json").json(),
    );
    folder
        .onrecord("check bad.md")
        .finds(1, "broken-citation evidence-changed")
        .says("bad.md:1:12");
    folder.onrecord("retract pin --reason gone").exits(0);
    folder.onrecord("check bad.md good.md").finds(1, "broken-citation");
    folder.onrecord("check good.md nope.md").finds(2, "unreadable-input");
}

#[test]
fn a_search_that_found_nothing_vouches_for_no_line_and_no_name() {
    let folder = pinned_project();
    folder.onrecord("falsify pin file-contains pyproject.toml httpx").exits(0);
    for (markdown, code, rules) in [
        ("It pins 2.32.3 (pyproject.toml:1).[^pin]", 1, "mismatched-reference"),
        (
            "It is so. It pins 2.32.3 ([source](pyproject.toml#L1)).[^pin]",
            1,
            "mismatched-reference",
        ),
        ("See [this](pyproject.toml#L1). It pins [2.32.3](pyproject.toml#L4).[^pin]", 0, ""),
        ("It uses `httpx`.[^pin]", 0, "invented-name"),
        ("`pyproject.toml` has no `httpx`.[^pin]", 0, ""),
    ] {
        folder.write("AUDIT.md", markdown).onrecord("check AUDIT.md").finds(code, rules);
    }
}
