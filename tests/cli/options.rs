//! The options that several checks share, and `onrecord verify`.

use crate::support::Folder;

#[track_caller]
fn answers(folder: &Folder, cases: &[(&str, &str)]) {
    for (status, line) in cases {
        let words = shlex::split(line).unwrap();
        let said = folder.verify(status, &Vec::from_iter(words.iter().map(String::as_str)));
        assert_eq!(
            folder.onrecord(&format!("verify {line}")).json()["status"],
            said["status"],
            "{line}"
        );
    }
}

fn with_virtualenv() -> Folder {
    let folder = Folder::project();
    folder.write("src/a.py", "rate = 'EUR'\nmore = 'a.c'\n").write("src/b.txt", "Eur\n").commit();
    folder.write("src/venv/c.py", "eval('USD')\n").write("src/venv/d.xz", b"\xfd7zXZ\0\0");
    folder
}

#[test]
fn a_search_may_ignore_case_exclude_files_and_keep_to_what_git_tracks() {
    answers(
        &with_virtualenv(),
        &[
            ("FOUND", "file-contains src/a.py eur -i"),
            ("NOT_FOUND", "file-contains src/a.py E.R -i"),
            ("FOUND", "file-contains src/a.py e.r -i --regex"),
            ("NOT_FOUND", "file-contains src/a.py eu -i --word"),
            ("ERROR", "file-contains src/a.py 'a\nb' -i"),
            ("FOUND", "tree-contains src usd -i"),
            ("NOT_FOUND", "tree-contains src usd -i --exclude venv"),
            ("NOT_FOUND", "tree-contains src USD --tracked"),
            ("FOUND", "tree-contains src/a.py EUR --tracked"),
            ("ERROR", "tree-contains src/venv USD --tracked"),
            ("FOUND", "count 'src/**' 2 --tracked --lines eur -i"),
            ("FOUND", "count 'src/**' 2 --exclude '*.py'"),
        ],
    );
    answers(Folder::new().write("a", "b"), &[("ERROR", "tree-contains . b --tracked")]);
}

#[test]
fn a_count_may_be_a_bound_that_could_fail() {
    let folder = with_virtualenv();
    for (status, bounds) in [
        ("FOUND", ">=2 >1 <=2 <3 !=3 =2"),
        ("NOT_FOUND", ">=3 >2 <=1 <2 !=2"),
        ("ERROR", ">=0 <0 =>2 two"),
    ] {
        bounds.split(' ').for_each(|bound| drop(folder.verify(status, &["count", "src/*", bound])));
    }
    folder
        .onrecord("add --id some 'There are at least 2 sources' count 'src/*' '>=2'")
        .finds(0, "");
    folder
        .onrecord("add --id most 'There are at most 2 sources' count 'src/*' '>=2'")
        .finds(0, "changed-quantity");
    folder
        .remove(".evidence/most.json")
        .write("src/c.py", "")
        .onrecord("check --strict")
        .finds(0, "");
    folder.remove("src/a.py").remove("src/c.py").onrecord("check").finds(1, "evidence-changed");
}

#[test]
fn a_list_may_change_around_the_member_that_is_claimed() {
    let folder = Folder::new();
    folder.write("a.toml", "name = 'derive'\nfeatures = ['std', 'derive', 1.50]\n");
    answers(
        &folder,
        &[
            ("FOUND", "value a.toml /features 1.5 --contains"),
            ("NOT_FOUND", "value a.toml /features der --contains"),
            ("ERROR", "value a.toml /name derive --contains"),
        ],
    );
    folder
        .onrecord("add --id on 'It has derive' value a.toml /features derive --contains")
        .exits(0);
    folder.replace("a.toml", ", 1.50", "").onrecord("check --strict").finds(0, "");
    folder.edit("on", |record| record["evidence"][0]["evidence_span"] = "std".into());
    folder.onrecord("check").finds(1, "evidence-changed");
}

#[test]
fn any_check_of_files_may_be_of_an_older_revision() {
    let folder = with_virtualenv();
    folder.git("tag v1");
    folder.remove("src/b.txt").write("src/a.py", "rate = 'USD'\n").commit();
    answers(
        &folder,
        &[
            ("FOUND", "file-exists src/b.txt --at v1"),
            ("NOT_FOUND", "file-exists src/venv --at v1"),
            ("FOUND", "--at v1 file-line src/a.py 1 EUR"),
            ("NOT_FOUND", "tree-contains src USD --at v1 --tracked"),
            ("FOUND", "count 'src/*' 2 --at HEAD~1"),
            ("ERROR", "file-exists src --at v9"),
            ("ERROR", "git-clean --at v1"),
        ],
    );
    folder.onrecord("add --id was 'The rate was in EUR' quote src/a.py EUR --at v1").exits(0);
    assert_eq!(folder.record("was")["evidence"][0]["commit"], folder.git("rev-parse v1"));
    folder.onrecord("check --strict").finds(0, "");
}

#[test]
fn an_unknown_check_lists_the_real_ones() {
    let folder = Folder::new();
    for line in ["verify grep a b", "add claim grep a b", "support id grep a b"] {
        folder.onrecord(line).exits(2).says("the choices are file-exists, file-contains, ");
    }
    assert_eq!(folder.onrecord("verify").exits(2).json()["status"], "ERROR");
}

#[test]
fn help_may_follow_flags_but_no_operand() {
    let folder = Folder::new();
    folder.onrecord("check --strict --help").exits(0).says("Usage");
    folder.onrecord("check a.json --help").exits(2).says("nothing was checked");
}
