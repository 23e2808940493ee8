//! `onrecord audit`: what it finds dead, and what only looks so.

use crate::support::Folder;

const CART: &str = "import os\nLIMIT = 5\n\n\n\n\nclass Cart:\n    def add_item(self, item):\n        self.items.append(item)\n        return len(self.items)\n\n# old_total is gone.\n";

/// `shop/old_name.py` was renamed, and `shop/tax/` removed.
pub(crate) fn shop() -> Folder {
    let folder = Folder::project();
    let variables = String::from_iter(
        ["PORT", "HOST", "USER", "MODE", "PATH"].map(|it| format!("env('SHOP_{it}')\n")),
    );
    folder
        .write("shop/cart.py", CART)
        .write("shop/config.py", variables + "open('shop/orders.csv')\n");
    folder.write("shop/old_name.py", "A = 1\nB = 2\n").write("shop/tax/rates.py", "RATE = 23\n");
    folder.write(
        "package.json",
        r#"{"scripts": {"build": "tsc"}, "dependencies": {"react": "^18.2.0"}}"#,
    );
    folder
        .write("Makefile", "include more.mk\ntest lint: deps\n\ttrue\nimage-%:\n")
        .write("more.mk", "clean:\n");
    folder.write("justfile", "set shell := ['sh']\nalias b := bench\n@bench size='1':\n  true\n");
    folder.write(
        "docs/guide.md",
        "# Guide\n\n## Set-up & use\n\n## FAQ\n\n## FAQ\n\n<a id=\"old\"></a>\n",
    );
    folder.write(".gitignore", "dist/\n").commit();
    folder.git("mv shop/old_name.py shop/new_name.py");
    folder.remove("shop/tax").commit();
    folder
}

/// Audits each text as `file`, and compares how many statements held, and the rules that failed.
#[track_caller]
fn assert_verdicts(file: &str, cases: &[(&str, u64, &str)]) {
    let folder = shop();
    let verdict = |text: &str| {
        let report =
            folder.write(file, text).onrecord(&format!("audit {file} --format json")).json();
        let failures =
            report["findings"].as_array().unwrap().iter().filter(|it| it["outcome"] == "fail");
        (
            report["statements"]["held"].as_u64().unwrap(),
            Vec::from_iter(failures.map(|it| it["rule"].as_str().unwrap())).join(" "),
        )
    };
    let wrong =
        cases.iter().map(|&(text, held, rules)| (text, verdict(text), (held, rules.to_owned())));
    let wrong = Vec::from_iter(
        wrong.filter(|(_, actual, expected)| actual != expected).map(|it| format!("{it:?}")),
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn paths() {
    assert_verdicts(
        "NOTES.md",
        &[
            ("`shop/old_name.py` is now `shop/new_name.py`.", 1, ""),
            (
                "See `shop/cart.py`, `cart.py`, `./shop/`, `shop/*.conf`, shop/config.py and `shop/cart`.",
                6,
                "",
            ),
            ("It is at `/Users/someone/work/clone/shop/cart.py`.", 1, ""),
            ("The parser is in `shop/parser.py`.", 0, "dead-path"),
            ("Rates are in `shop/tax/`, and pages in `docs/*.html`.", 0, "dead-path dead-path"),
            ("Use `rates.py` for taxes.", 0, "dead-path"),
            ("Adds a new `billing/vat.py`.", 0, "dead-path"),
            ("```sh\ncd shop && python3 run.py\npython3 cart.py\n```", 1, "dead-path"),
            ("```console\n$ ./ci/release.sh\n./ci/output.sh\n```", 0, "dead-path"),
        ],
    );
}

#[test]
fn what_only_looks_like_a_dead_path() {
    let texts = [
        "Output goes to `dist/app.js`, `~/.shop/log.txt` and `/etc/shop.conf`.",
        "Orders are in `shop/orders.csv`.",
        "Use `shop/my_plugin.py`, `shop/<name>.py` or `path/to/file.py`.",
        "Create `shop/refund.py`.\n\nThe logic is in `shop/refund.py`.",
        "```sh\nmkdir shop/plugins\npython3 shop/plugins/run.py\n```",
        "It reads `shop/rules.toml` from your repository.",
        "It uses `net/http`, `@scope/pkg`, `owner/repo@v1` and Node.js, and/or `/help`.",
        "`shop/tax/rates.py` was removed.",
        "| Original path |\n|---|\n| `shop/old_name.py` |",
        "## Examples\n\nIt is in `shop/parser.py`.",
        "```sh\nshop import shop/prices.csv\n```",
        "```python\nopen('shop/parser.py')\n```",
    ];
    assert_verdicts("NOTES.md", &texts.map(|text| (text, 0, "")));
}

#[test]
fn a_page_for_users_is_about_the_repository_only_if_its_paths_show_it() {
    assert_verdicts(
        "docs/start.md",
        &[
            ("The entry is `shop/main.py`. Run `npm run dev`.", 0, ""),
            (
                "See `shop/cart.py`, `shop/config.py`, `ci/test.yml` and `shop/main.py`.",
                3,
                "dead-path",
            ),
        ],
    );
}

#[test]
fn trees() {
    let tree = "```\nclone/\n├── ci/\n├── docs/\n└── shop/   # the code\n    ├── cart.py\n    ├── config.py\n    ├── <yours>.py\n    └── LAST\n```";
    assert_verdicts(
        "NOTES.md",
        &[
            (&tree.replace("LAST", "money.conf"), 6, ""),
            (&tree.replace("LAST", "parser.py"), 5, "dead-path"),
            (&tree.replace("LAST", "parser.py  # generated"), 5, ""),
            (&tree.replace("LAST", "parser.py").replace("clone", "my-project"), 0, ""),
            (
                "```\nci/\nshop/\n  cart.py    Carts\n  config.py\n  tax/\n    rates.py\n```",
                4,
                "dead-path",
            ),
        ],
    );
}

#[test]
fn links() {
    assert_verdicts(
        "docs/NOTES.md",
        &[
            (
                "[a](guide.md#set-up--use) [b](guide.md#faq-1) [c](./guide.md#old) [d](../shop) [e](/docs/guide)",
                5,
                "",
            ),
            (
                "# Über uns\n\n[a](#%C3%BCber-uns) [b](../../issues) [c](mailto:a@shop.example) [d]({{ url }})",
                1,
                "",
            ),
            (
                "[a](gone.md) [b](guide.md#faq-2) [c](#nowhere) [d](shop/cart.py)",
                0,
                "dead-link dead-link dead-link dead-link",
            ),
            ("[a](../shop/old_name.py)", 0, "dead-link"),
            ("[a][ref]\n\n[ref]: gone.md", 0, "dead-link"),
            ("[a](/api/carts) ![b](img/made-by-the-site.png) <!-- [c](gone.md) -->", 0, ""),
        ],
    );
    assert_verdicts(
        "NOTES.md",
        &[("<img src=\"docs/logo.png\"> ![b](logo.svg)", 0, "dead-link dead-link")],
    );
}

#[test]
fn lines() {
    let snippet =
        "```python\ndef add_item(self, item):  # here\n    ...\n    return len(self.items)\n```";
    assert_verdicts(
        "NOTES.md",
        &[
            ("`add_item` is at `shop/cart.py:8`, and `Cart` (cart.py:9).", 2, ""),
            ("[`LIMIT`](shop/cart.py#L2)", 1, ""),
            ("`add_item` is defined at `shop/cart.py:2`.", 0, "wrong-line"),
            ("[`add_item`](shop/cart.py#L1)", 0, "wrong-line"),
            ("`add_item` is on line 8 of `shop/cart.py`.", 2, ""),
            (
                "`add_item` is on line 1 of `shop/cart.py`. See `cart.py` (lines 90-99).",
                2,
                "wrong-line broken-reference",
            ),
            ("[it](shop/cart.py:99)", 0, "broken-reference"),
            ("`LIMIT` and `add_item` are at `shop/cart.py:2` and `shop/cart.py:8`.", 1, ""),
            ("The caller of `add_item` is at `shop/cart.py:2`.", 0, ""),
            ("`Till.add_item` is at `shop/cart.py:8`.", 0, ""),
            ("At `shop/cart.py:2`:\n\n```python\nrun()\n```", 0, "misquoted"),
            (
                "It failed at `shop/cart.py:9`:\n\n```\nAttributeError: no attribute 'items'\n```",
                0,
                "",
            ),
            ("`drop_item` is at `shop/cart.py:8`.", 0, "dead-name"),
            ("See `/home/someone/clone/shop/cart.py:999`.", 0, "broken-reference"),
            ("See `shop/parser.py:3`.", 0, "dead-path"),
            (&format!("From `shop/cart.py:8-10`:\n\n{snippet}"), 1, ""),
            (&format!("From `shop/cart.py:1-2`:\n\n{snippet}"), 0, "wrong-line"),
            ("```python\n# shop/cart.py:9\nself.items.remove(item)\n```", 0, "misquoted"),
            ("Change `shop/cart.py:9` to:\n\n```python\nself.items.remove(item)\n```", 0, ""),
            ("Run `pytest shop/test_one.py:42` at localhost:8080 by 12:30.", 0, ""),
        ],
    );
}

#[test]
fn names() {
    assert_verdicts(
        "NOTES.md",
        &[
            ("`add_item()` in `shop/cart.py`, or `Cart.add_item`, reads `SHOP_PORT`.", 4, ""),
            ("`remove_item()` in `shop/cart.py` takes it out.", 1, "dead-name"),
            ("`old_total` in `shop/cart.py` sums it.", 1, "dead-name"),
            ("`add_item` is defined in `shop/config.py`.", 1, "dead-name"),
            ("Call `Cart.drop_item`, or `shop/cart.py::drop_item`.", 1, "dead-name dead-name"),
            ("`append` is defined in `shop/cart.py`.", 1, "dead-name"),
            ("`Till.add_item` is defined in `shop/cart.py`.", 1, "dead-name"),
            ("[`drop_item`](shop/cart.py)", 1, "dead-name"),
            ("```sh\npytest shop/cart.py::test_drop\n```", 1, "dead-name"),
            ("This PR adds `apply_discount()`.", 0, "dead-name"),
            ("Set `SHOP_TIMEOUT=5`.", 0, "dead-name"),
            ("Set `AWS_REGION`, and call `json_dumps()` or `os.get_exec_path()`.", 0, ""),
            ("Use `retry_call` as `shop/cart.py` does.", 1, ""),
            ("Add `remove_item()` to `shop/cart.py`.", 1, ""),
        ],
    );
}

#[test]
fn scripts() {
    assert_verdicts(
        "NOTES.md",
        &[
            (
                "Run `npm run build`, `pnpm build`, `make -j 4 lint`, `make clean`, `just bench` and `just b`.",
                6,
                "",
            ),
            (
                "```bash\nCI=1 npm run deploy\nmake release && just ship\n```",
                0,
                "dead-script dead-script dead-script",
            ),
            ("Run `make test ship`.", 1, "dead-script"),
            (
                "Run `pnpm vitest`, `make image-web`, `make -C other all` or `npm run <script>`.",
                0,
                "",
            ),
            ("```sh\ncd new-app\nnpm run dev\n```", 0, ""),
            ("```json\n\"ready\": \"shop\"\n```\n\nThen `npm run ready`.", 0, ""),
        ],
    );
}

#[test]
fn dependencies_and_quotations() {
    assert_verdicts(
        "NOTES.md",
        &[
            ("It uses React 18 and `requests==2.32.3`.", 2, ""),
            ("It uses React 17 and `requests==2.31.0`.", 0, "wrong-dependency wrong-dependency"),
            ("Adds a dependency on `left-pad@1.3.0`.", 0, "wrong-dependency"),
            ("Hooks came with React 16. It supports React 17 or later. It uses React 18.3.", 0, ""),
            ("[The manual](docs/manual.md) says, \"A cart holds 20 items at most.\"", 2, ""),
            (
                "`docs/manual.md` says \"A cart holds 20 items\" and \"postage is always free\".",
                2,
                "misquoted",
            ),
            ("According to `docs/manual.md`, \"a cart holds 90 items\".", 1, "misquoted"),
            ("`docs/manual.md` says:\n\n> A cart holds 90 items at most.", 1, "misquoted"),
            ("Add \"a cart holds 90 items\" to `docs/manual.md`.", 1, ""),
        ],
    );
}

#[test]
fn commits() {
    let folder = shop();
    let (old, ask) =
        (folder.git("rev-parse --short=8 HEAD~1"), |text: &str| folder.feed("audit -", text));
    ask(&format!("It came in commit {old}.")).exits(0);
    ask("It came in commit `7be41c9`.").finds(1, "unknown-commit");
    for text in ["It is upstream commit 7be41c9.", "Such as commit abc1234.", "The colour 7be41c9."]
    {
        ask(text).finds(2, "nothing-to-audit");
    }
}

#[test]
fn in_a_description_what_is_new_exists() {
    let folder = shop();
    for item in [
        "`shop/limiter.py` (new)",
        "New file: `shop/quota.py`",
        "`shop/auth.py`: removed an import",
    ] {
        folder.feed("audit -", format!("- {item}")).finds(1, "dead-path");
    }
    folder
        .feed(
            "audit -",
            "Removed `shop/tax/rates.py`. Moves `shop/old_name.py` to `shop/new_name.py`.",
        )
        .finds(0, "");
}

#[test]
fn other_formats_are_read() {
    for (file, text) in [
        ("NOTES.txt", "See shop/cart.py.\n\nThe parser is in shop/parser.py.\n"),
        ("CONTRIBUTING.rst", "See ``shop/cart.py``.\n\nThe parser is in :file:`shop/parser.py`.\n"),
        (
            "CONTRIBUTING.mdx",
            "import X from './x.js'\n\nSee `shop/cart.py`, and `shop/parser.py`.\n",
        ),
        (
            "notes.html",
            "<!doctype html><p>See <code>shop/cart.py</code>.</p>\n<p>The parser is in shop/parser.py.</p>",
        ),
    ] {
        assert_verdicts(file, &[(text, 1, "dead-path")]);
    }
}

#[test]
fn a_comment_does_not_put_a_name_at_a_line() {
    let folder = shop();
    let code = "# Uses new_sum.\ndef new_sum():\n    return 0  # was old_sum\n\n\n\n# old_tax()\n";
    folder
        .write("shop/sum.py", code)
        .write("docs/api.md", "# API\n\n* old_sum adds up.\n\n<!-- old_tax -->\n");
    folder.write("shop/job.c", "/* fast */ run_job(1);\n");
    for (text, held, failed) in [
        ("`new_sum` is at `shop/sum.py:1`.", 1, 0),
        ("`old_sum` is at `docs/api.md:3`.", 1, 0),
        ("`old_sum` is at `shop/sum.py:3`.", 0, 0),
        ("`old_tax` is called at `shop/sum.py:7`.", 0, 0),
        ("`old_sum` is defined at `shop/sum.py:3`.", 0, 0),
        ("The note on `old_sum` (`shop/sum.py:2`) is stale.", 0, 0),
        ("`old_tax` is defined at `shop/sum.py:7`.", 0, 1),
        ("`old_tax` is defined at `docs/api.md:5`.", 0, 1),
        ("`run_job` is called at `shop/job.c:1`.", 1, 0),
    ] {
        let counts = folder.feed("audit - --format json", text).json()["statements"].take();
        assert!(counts["held"] == held && counts["failed"] == failed, "{text} {counts}");
    }
}

#[test]
fn what_only_looks_like_the_thing_named_does_not_hold() {
    assert_verdicts(
        "NOTES.md",
        &[
            ("The entry is `shop/cart.js`.", 0, "dead-path"),
            ("The tests are in `shop/*.py`, `shop/**/*.py` and `ci*.yml`.", 2, ""),
            ("# Notes\n\n[#setup](#setup)", 0, "dead-link"),
            ("# Notes\n\n<img alt=\"logo\"> [See](#logo)", 0, "dead-link"),
            ("![Logo](docs/logo@2x.png)", 0, "dead-link"),
            ("![Logo](~@/assets/logo.png)", 0, ""),
            ("```sh\njq . <<< \"$x\"\nmake nosuch\n```", 0, "dead-script"),
            ("~~See `shop/parser.py`.~~ See `shop/cart.py`.", 1, ""),
            ("## ~~Old~~ way\n\n[See](#old-way)", 1, ""),
        ],
    );
    assert_verdicts(
        "NOTES.rst",
        &[(".. note:: The parser is in ``shop/parser.py``.\n", 0, "dead-path")],
    );
    let folder = shop();
    let earlier = folder.git("rev-parse HEAD~1");
    folder
        .feed(
            "audit -",
            format!("Tested against {earlier}. It is in `shop/cart.py` and `shop/ghost.py`."),
        )
        .finds(1, "dead-path");
    folder
        .write("shop/sum.py", "total = 0  # was old_sum\n")
        .feed("audit -", "`old_sum` in `shop/sum.py` adds up.")
        .finds(1, "dead-name");
}
