//! `onrecord check --base`: which commit, records and policy are taken for the base.

use serde_json::json;

use crate::adding::{PIN, pinned_project};
use crate::history::branch;
use crate::policy::POLICY;
use crate::support::Run;

#[test]
fn staleness_fails_only_a_record_that_the_change_touched() {
    let folder = branch();
    folder.write("ci/new.yml", "").onrecord("check").exits(1);
    let check = |flags: &str| {
        folder.onrecord(&format!("check --base main --now 2099-01-01T00:00:00Z {flags}"))
    };
    check("").finds(0, "evidence-expired watched-files-changed").says("warning: run:");
    check("--strict").exits(1);
    folder.edit("run", |record| record["residual_unknowns"] = json!(["more"]));
    check("").exits(1);
}

#[test]
fn only_the_merge_base_counts_and_it_must_be_there() {
    let folder = branch();
    folder.git("switch -q main");
    folder.onrecord("add --id later claim file-exists ci").exits(0);
    folder.commit().git("switch -q change");
    folder.onrecord_in("docs", "check --base main").finds(0, "");
    folder.onrecord("check --base nope").finds(2, "unusable-base").says("git fetch");
    folder.git("clone -q --no-local --depth 1 . shallow");
    folder
        .onrecord_in("shallow", "check --base HEAD")
        .finds(2, "unusable-base")
        .says("fetch-depth: 0");
    folder.remove("shallow").git("switch -q --orphan apart");
    folder
        .commit()
        .onrecord("check --base main")
        .finds(2, "unusable-base")
        .says("no commit in common");
}

#[cfg(unix)]
#[test]
fn records_behind_a_link_have_a_history_too() {
    let folder = pinned_project();
    folder.onrecord("add --id other claim file-exists ci").exits(0);
    std::fs::rename(folder.path(".evidence"), folder.path("claims")).unwrap();
    folder.link(".evidence", "claims").commit().remove("claims/pin.json");
    for paths in ["", "claims"] {
        folder.onrecord(&format!("check --base HEAD {paths}")).finds(1, "record-deleted");
    }
}

#[cfg(unix)]
#[test]
fn a_change_is_judged_by_the_bases_policy_unless_it_changes_only_that() {
    let folder = crate::policy::tested_project("--watch ci");
    folder.onrecord(PIN).exits(0);
    folder.replace("pyproject.toml", "2.32.3", "2.33.0").commit();
    let own = "commands.allow = [['*']]\nrules.policy-changed = 'off'\n[[waivers]]\nrule = 'evidence-changed'\nrecord = 'pin'\nreason = 'r'";
    let check = || -> Run { folder.onrecord("check --base main") };
    folder.git("switch -qc change");
    folder.write(POLICY, own).commit();
    check()
        .finds(0, "evidence-changed not-rechecked policy-changed")
        .says("now `commands.allow")
        .says("1 waived");
    folder.write("other.txt", "");
    check().exits(0);
    folder.commit();
    check().finds(1, "evidence-changed not-rechecked policy-changed");
    assert_eq!(folder.read("runs"), "x");
    folder.write(POLICY, "nonsense = 1");
    check().finds(2, "invalid-policy");
}
