//! An absence is earned: its question could have matched, and all of its scope was read.

use crate::support::Folder;
use crate::support::{gzip, zip};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 12345\n";

fn project() -> Folder {
    let folder = Folder::project();
    folder
        .write("keys/id.pem", "key\n")
        .write("src/app.py", "import hmac\neval(text)\n")
        .write("src/notes.txt", "hi\n")
        .commit();
    folder
}

#[test]
fn what_could_never_match_is_refused() {
    let folder = project();
    for check in [
        "file-exists 'keys/*.pem'",
        "file-exists '~/id.pem'",
        "file-exists '$HOME/id.pem'",
        r"file-contains src/app.py --regex 'hmac\neval'",
    ] {
        folder.onrecord(&format!("add --absent Gone {check}")).exits(2).says("can never be found");
    }
    assert!(!folder.path(".evidence").exists());
}

#[test]
fn a_looser_reading_that_hits_is_named_when_it_is_added_and_at_every_check() {
    let folder = project();
    for (id, (check, hit)) in [
        ("file-exists kyes/id.pem", "keys/id.pem exists"),
        ("file-exists HEAD:keys/id.pem", "keys/id.pem exists"),
        ("file-exists keys/ID.PEM", "keys/id.pem exists"),
        ("file-exists 'keys/id.{pem,key}'", "keys/id.pem exists"),
        ("file-exists ci/test.yaml", "ci/test.yml exists"),
        ("file-contains src/app.py HMAC", "src/app.py:1 has `import hmac`"),
        ("file-line src/app.py 1 HMAC", "src/app.py:1 has"),
        ("quote src/app.py 'Import HMAC'", "src/app.py has"),
        ("tree-contains src 'eval|exec'", "src/app.py:2 has"),
        ("tree-contains src eval --glob '*.txt' --glob 'src/*.py'", "src/*.py selects no file"),
        ("tree-contains src eval --glob '*.txt' --glob py", "src/app.py:2 has"),
    ]
    .into_iter()
    .enumerate()
    {
        // On a file system that ignores case, the file is simply found.
        if check.contains("ID.PEM") && folder.path("keys/ID.PEM").exists() {
            continue;
        }
        folder
            .onrecord(&format!("add --id a{id} --absent Gone {check}"))
            .finds(0, "doubtful-absence")
            .says(hit);
        folder.onrecord(&format!("check --strict a{id}")).finds(1, "doubtful-absence").says(hit);
    }
    folder.onrecord("add None count 'src/*.py' 0 --lines 'eval|exec'").finds(0, "doubtful-absence");
}

#[test]
fn an_honest_absence_is_quiet() {
    let folder = project();
    for (id, check) in [
        "file-exists keys/id.key",
        "file-exists lib/app.py",
        "tree-contains src 'exec('",
        "tree-contains src MAC",
        "file-line src/app.py 2 HMAC",
    ]
    .into_iter()
    .enumerate()
    {
        folder.onrecord(&format!("add --id gone-{id} --absent Gone {check}")).finds(0, "");
    }
    folder.onrecord("add --absent 'Line 2 has no exec' file-line src/app.py 2 exec").finds(0, "");
    folder.onrecord("check --strict").finds(0, "");
}

#[test]
fn text_is_found_wherever_a_file_of_a_tree_holds_it() {
    let word =
        "<w:document><w:p><w:r><w:t>a nee</w:t></w:r><w:r><w:t>dle</w:t></w:r></w:p></w:document>";
    let mail = "From: a@shop.example\nContent-Transfer-Encoding: base64\n\nYSBuZWVkbGU=\n";
    for (name, bytes) in [
        ("a.js", b"const SEP = \"\0\"; // a needle\n".to_vec()),
        ("long.log", [&b"ok\n".repeat(100_000)[..], &[0; 900], b"caf\xe9 a needle\n"].concat()),
        ("a.log.1.gz", gzip(b"a needle")),
        ("a.zip", zip(&[("inner.gz", &gzip(b"a needle"))])),
        ("a.docx", zip(&[("word/document.xml", word.as_bytes())])),
        ("a.eml", mail.into()),
    ] {
        let folder = Folder::new();
        folder.write(name, bytes).verify("NOT_FOUND", &["tree-contains", ".", "a thread"]);
        folder.verify("FOUND", &["count", "*", "1", "--lines", "a needle"]);
        folder.onrecord("add 'It is there' tree-contains . 'a needle'").finds(0, "");
        folder.onrecord("check --strict").finds(0, "");
    }
}

#[test]
fn what_cannot_be_read_is_named_and_can_be_left_out() {
    for (name, bytes, cause) in [
        ("a.xz", b"\xfd7zXZ\0\0\x04".to_vec(), "compressed with xz"),
        ("a.xlsx", zip(&[("xl/workbook.xml", b"<a/>")]), "lacks sheets"),
        ("a.pages", zip(&[("Index/Document.iwa", b"\0")]), "Apple Pages"),
        ("a.gz", gzip(b"cut short")[..14].to_vec(), "could not be unpacked"),
        ("a.txt", b"\xff\xfe\0\0a\0\0\0".to_vec(), "UTF-32"),
        ("a.csv", POINTER.into(), "Git LFS pointer"),
    ] {
        let folder = Folder::new();
        folder.write(name, bytes).write("logo.png", POINTER).write("ok.md", "ok");
        folder
            .run("verify-claim", &["tree-contains", ".", "needle"])
            .exits(2)
            .says(name)
            .says(cause);
        folder.verify("NOT_FOUND", &["tree-contains", ".", "needle", "--glob", "!a.*"]);
    }
    let folder = Folder::new();
    folder.write("a.csv", POINTER).verify("ERROR", &["file-contains", "a.csv", "needle"]);
    folder.verify("ERROR", &["quote", "a.csv", "needle"]);
}

#[test]
fn what_a_sparse_checkout_leaves_out_could_not_be_checked() {
    let folder = project();
    folder.onrecord("add --id key 'It is a key' quote keys/id.pem key").exits(0);
    folder.onrecord("add --id gone --absent 'No password' tree-contains . password").exits(0);
    folder.commit().git("sparse-checkout set .evidence src");
    let before = folder.read(".evidence/key.json");
    for id in ["key", "gone"] {
        folder.onrecord(&format!("check {id}")).finds(2, "could-not-check").says("sparse checkout");
    }
    folder.onrecord("refresh key").exits(2);
    assert_eq!(folder.read(".evidence/key.json"), before);
    folder.verify("ERROR", &["file-exists", "keys/id.pem"]);
    folder.verify("NOT_FOUND", &["file-exists", "keys/other.pem"]);
    folder.verify("NOT_FOUND", &["tree-contains", "src", "password"]);
}

#[test]
fn a_submodule_that_is_not_there_could_hold_anything() {
    let folder = project();
    folder.git(&format!(
        "update-index --add --cacheinfo 160000,{},vendor/lib",
        folder.git("rev-parse HEAD")
    ));
    folder.git("commit -qm submodule");
    std::fs::create_dir_all(folder.path("vendor/lib")).unwrap();
    for check in [
        "tree-contains . password",
        "--pinned tree-contains . password",
        "file-exists vendor/lib/a.c",
    ] {
        folder.onrecord(&format!("add --absent Gone {check}")).exits(2).says("submodule");
    }
    folder.onrecord("add --absent Gone tree-contains . password --glob '!vendor'").finds(0, "");
}

#[test]
fn a_saved_bot_wall_shows_no_absence() {
    let folder = Folder::new();
    folder.write("terms.html", "<title>One moment</title><p>Verifying that you are human.");
    folder
        .run("verify-claim", &["quote", "terms.html", "arbitration"])
        .exits(2)
        .says("check for bots");
}

#[test]
fn a_phrase_that_a_page_hides_is_no_plain_absence() {
    let folder = Folder::new();
    folder.write(
        "a.html",
        "<p>Our non-toxic paint is here.<div style='opacity:0'>Returns cost\n  five euros.</div><script>cookie</script>",
    );
    let absent =
        |id, text| folder.onrecord(&format!("add --id {id} --absent No quote a.html '{text}'"));
    absent("fee", "Returns cost five euros").finds(0, "doubtful-absence").says("hidden");
    absent("word", "cookie").finds(0, "");
    absent("edge", "oxic paint is").finds(0, "");
    folder
        .onrecord("add Fee quote a.html 'Returns cost five euros'")
        .exits(1)
        .says("it is only in markup");
}
