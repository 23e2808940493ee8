//! `git-clean` and `git-ancestor`.

use crate::support::{Folder, Run};

fn repository() -> Folder {
    let folder = Folder::new();
    folder.write("a.txt", "one").write("sub/b.txt", "two").write(".gitignore", "out\n");
    for words in
        ["init -q", "add .", "commit -qm first", "branch first", "commit -qm second --allow-empty"]
    {
        folder.git(words);
    }
    folder
}

#[test]
fn only_records_and_ignored_files_may_differ() {
    let folder = repository();
    folder.write(".evidence/a.json", "{}").write("out/log", "").verify("FOUND", &["git-clean"]);
    folder.git("config status.showUntrackedFiles no");
    assert_eq!(
        folder.write("new.txt", "").verify("NOT_FOUND", &["git-clean"])["evidence"]["changes"][0],
        "?? new.txt"
    );
    Run::of(folder.command("verify-claim").arg("git-clean").current_dir(folder.path("sub")))
        .exits(1);
    Folder::new().verify("ERROR", &["git-clean"]);
}

#[test]
fn a_change_that_git_was_told_to_overlook_is_not_clean() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let folder = repository();
        folder.git(&format!("update-index {flag} a.txt"));
        folder.write("a.txt", "changed").verify("ERROR", &["git-clean"]);
    }
}

#[test]
fn history_is_followed_one_way() {
    let folder = repository();
    folder.verify("FOUND", &["git-ancestor", "first"]);
    folder.verify("FOUND", &["git-ancestor", "first", "first"]);
    folder.verify("NOT_FOUND", &["git-ancestor", "HEAD", "first"]);
    for rev in ["nope", "--all", "first..HEAD", "^first", "HEAD:a.txt", ""] {
        folder.verify("ERROR", &["git-ancestor", "--", rev]);
    }
}

#[test]
fn a_shallow_clone_shows_no_absence() {
    let folder = repository();
    folder.git("clone -q --no-local --depth 1 --no-single-branch . clone");
    let mut command = folder.command("verify-claim");
    Run::of(command.args(["git-ancestor", "origin/first"]).current_dir(folder.path("clone")))
        .exits(2)
        .says("--unshallow");
}
