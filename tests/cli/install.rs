//! `onrecord skill install`, and the bundle for hubs.

use serde_json::Value;

use crate::manifest::earlier_release;
use crate::manual::assert_conforms;
use crate::support::{Folder, INSTALLED, binary};

fn installed(name: &str) -> String {
    format!("{INSTALLED}/{name}")
}

/// The one file below `store` with this name.
#[track_caller]
fn backed_up(folder: &Folder, store: &str, name: &str) -> String {
    let files = folder.files(store);
    let [file] = &files.iter().filter(|file| file.ends_with(name)).collect::<Vec<_>>()[..] else {
        panic!("{files:?}")
    };
    folder.read(&format!("{store}/{file}"))
}

#[test]
fn it_writes_only_the_skill_and_prints_the_settings() {
    let folder = Folder::new();
    let run = folder.onrecord("skill install");
    run.exits(0).says("pre_verify:").says("onrecord hook hermes").says("mcp_servers:");
    assert!(folder.files("").iter().all(|file| file.starts_with(INSTALLED)));
    assert_eq!(
        folder.read(&installed("references/evidence-record.schema.json")),
        onrecord::schemas::RECORD
    );
    let manifest = serde_json::from_str(&folder.read(&installed("assets/manifest.json"))).unwrap();
    assert_conforms("schema/manifest.schema.json", &manifest);

    let run = folder.onrecord("skill install --host claude");
    let settings: Value =
        run.exits(0).out.lines().find_map(|line| serde_json::from_str(line).ok()).unwrap();
    let hook = shlex::split(settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap())
        .unwrap();
    assert_eq!(
        hook,
        [binary("onrecord").canonicalize().unwrap().to_str().unwrap(), "hook", "claude"]
    );
    let page = folder.read("claude/skills/anti-hallucination-protocol/SKILL.md");
    assert!(page.contains("${CLAUDE_SKILL_DIR}") && !page.contains("HERMES_SKILL_DIR"));
}

#[test]
fn an_earlier_release_is_upgraded_where_it_is() {
    let (folder, root) = (Folder::new(), "hermes/skills/mine/anti-hallucination-protocol");
    earlier_release(&folder, root).write(&format!("{root}/.git/HEAD"), "kept");
    folder.onrecord("skill install").exits(0).says("over 0.1.0");
    folder.run("check-skill-integrity", &[]).exits(0);
    assert!(
        !folder.path(&format!("{root}/references/old.md")).exists()
            && !folder.path(INSTALLED).exists()
    );
    assert_eq!(folder.read(&format!("{root}/.git/HEAD")), "kept");
}

#[test]
fn an_install_that_was_cut_short_is_finished() {
    let folder = Folder::with_skill();
    folder.remove(&installed("assets")).remove(&installed("SKILL.md"));
    folder.onrecord("skill install").exits(0);
    folder.run("check-skill-integrity", &[]).exits(0);
}

#[test]
fn nothing_of_the_users_is_lost() {
    for (file, is_locked) in [
        ("SKILL.md", false),
        ("SKILL.md", true),
        ("notes.md", false),
        ("notes.md", true),
        ("assets/manifest.json", false),
    ] {
        let folder = Folder::with_skill();
        folder.write(&installed(file), "mine\n");
        if is_locked {
            folder.onrecord(&format!("skill lock {INSTALLED}")).exits(0);
        }
        folder.onrecord("skill install").exits(1).says("NOTHING WRITTEN").says(file);
        assert_eq!(folder.read(&installed(file)), "mine\n");

        folder.onrecord("skill install --force").exits(0).says("skill-backups");
        assert_eq!(backed_up(&folder, "hermes/skill-backups", file), "mine\n");
        folder.run("check-skill-integrity", &[]).exits(0);
    }
}

#[test]
fn a_second_skill_of_the_name_is_in_the_way() {
    let folder = Folder::with_skill();
    folder.write(
        "hermes/skills/old/ahp/SKILL.md",
        "---\nname: anti-hallucination-protocol\n---\nOld.\n",
    );
    folder.run("liveness-check", &[]).finds(1, "skill-duplicate-name").says("old/ahp");
    folder.onrecord("skill install").exits(1).says("has the same name");
    folder.onrecord("skill install --force").exits(0);
    assert!(backed_up(&folder, "hermes/skill-backups", "ahp/SKILL.md").contains("Old."));
    folder.run("liveness-check", &[]).exits(0);

    folder.write("hermes/config.yaml", "skills:\n  external_dirs: [team]\n");
    folder.write("hermes/team/anti-hallucination-protocol/SKILL.md", "Theirs.\n");
    folder.run("liveness-check", &[]).finds(1, "skill-duplicate-name");
    folder.remove("hermes/skills").onrecord("skill install --force").exits(1).says("external_dirs");
    // A folder that Hermes does not load clashes with nothing.
    folder.onrecord("skill install --dir checkout").exits(0);
    folder.run("liveness-check", &["--root", "checkout"]).exits(0);
}

#[test]
fn force_moves_a_link_and_never_a_tree() {
    let folder = Folder::new();
    folder.write("checkout/SKILL.md", "mine\n").write("skills/other/SKILL.md", "other\n");
    folder.link("skills/anti-hallucination-protocol", folder.path("checkout").to_str().unwrap());
    folder.onrecord("skill install --force --dir skills/anti-hallucination-protocol/").exits(0);
    assert_eq!(folder.files("checkout"), ["SKILL.md"]);
    assert_eq!(folder.files("skill-backups").len(), 1);

    let before = folder.write("nest/SKILL.md", "").write("nest/a/SKILL.md", "").files("");
    for tree in ["skills", ".", "nest", "hermes/skills"] {
        folder
            .onrecord(&format!("skill install --force --dir {tree}"))
            .exits(1)
            .says("not one skill's folder");
    }
    assert_eq!(folder.files(""), before);
}

#[test]
fn force_from_within_the_folder_keeps_the_backup() {
    for (from, dir) in [("", "."), ("scripts", ".."), ("", "../anti-hallucination-protocol")] {
        let folder = Folder::with_skill();
        folder.write(&installed("SKILL.md"), "mine\n");
        folder
            .onrecord_in(&installed(from), &format!("skill install --force --dir {dir}"))
            .exits(0);
        assert_eq!(backed_up(&folder, "hermes/skill-backups", "SKILL.md"), "mine\n");
        folder.run("check-skill-integrity", &[]).exits(0);
    }
}

#[test]
fn an_upgrade_keeps_its_host_and_a_disabled_skill_is_not_alive() {
    let (folder, root) = (Folder::new(), "claude/skills/anti-hallucination-protocol");
    folder.onrecord("skill install --host claude").exits(0);
    folder.onrecord(&format!("skill install --dir {root}")).exits(0).says("hook claude");
    assert!(folder.read(&format!("{root}/SKILL.md")).contains("CLAUDE_SKILL_DIR"));
    folder.run("liveness-check", &[]).exits(0).says(root);

    folder.onrecord("skill install").exits(0);
    folder.write("hermes/config.yaml", "skills:\n  disabled: [anti-hallucination-protocol]\n");
    folder.run("liveness-check", &[]).finds(1, "skill-unloadable");
}

#[test]
fn the_bundle_has_nothing_of_this_machine_and_can_be_upgraded() {
    let folder = Folder::new();
    onrecord::bundle::bundle(&folder.path(INSTALLED)).unwrap();
    let here = binary("onrecord").parent().unwrap().to_str().unwrap().to_owned();
    assert!(
        folder.files(INSTALLED).iter().all(|file| !folder.read(&installed(file)).contains(&here))
    );
    folder.onrecord("skill check --strict hermes").exits(0);
    folder.onrecord("skill install").exits(0).says("over");
}

#[test]
fn uninstalling_leaves_the_users_repository_whole() {
    let folder = Folder::new();
    folder.onrecord("plugin install --host hermes").exits(0);
    let refs = folder.path(crate::support::INSTALLED).join(".git/refs");
    std::fs::create_dir_all(&refs).unwrap();
    folder.onrecord("plugin uninstall --host hermes");
    assert!(refs.is_dir() && !folder.path(crate::support::INSTALLED).join("SKILL.md").exists());
}
