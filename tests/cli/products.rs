//! `onrecord` hands over to the products' binaries, and is the whole core without them.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use onrecord::products::NAMES;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Folder, GUARD_SETTINGS, Run, binary};

const INSTALL: &str = "cargo install --locked --path .";

/// `onrecord`, in a folder with no other binary.
struct Core(TempDir);

impl Core {
    fn new() -> Self {
        let core = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        fs::hard_link(binary("onrecord"), core.path("onrecord")).unwrap();
        core
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(binary(name).file_name().unwrap())
    }

    fn run(&self, folder: &Folder, line: &str, input: &str) -> Run {
        let mut command = Command::from_std(folder.program(self.path("onrecord")));
        Run::of(command.args(shlex::split(line).unwrap()).write_stdin(input))
    }

    fn before_a_tool_call(&self, folder: &Folder) -> [Run; 2] {
        [("hermes", "pre_tool_call"), ("claude", "PreToolUse")].map(|(host, event)| {
            let event =
                json!({"hook_event_name": event, "tool_name": "read_file", "tool_input": {}});
            self.run(folder, &format!("hook {host}"), &event.to_string())
        })
    }

    #[track_caller]
    fn assert_denies(&self, folder: &Folder, why: &str) {
        let [hermes, claude] = self.before_a_tool_call(folder);
        assert_eq!(hermes.exits(2).says(why).json()["decision"], "block");
        assert_eq!(
            claude.exits(0).says(why).json()["hookSpecificOutput"]["permissionDecision"],
            "deny"
        );
    }
}

#[test]
fn each_product_answers_alike_under_both_of_its_names() {
    let folder = Folder::new();
    let listed = folder.onrecord("--help");
    for name in NAMES {
        for word in ["--help", "--no-such-option"] {
            assert_eq!(
                folder.run(&format!("onrecord-{name}"), &[word]),
                folder.run("onrecord", &[name, word])
            );
        }
        listed.says(folder.run("onrecord", &[name, "--help"]).exits(0).out.lines().next().unwrap());
    }
}

#[test]
fn a_missing_product_is_an_error_that_says_how_to_install_it() {
    let (core, folder) = (Core::new(), Folder::new());
    for name in NAMES {
        core.run(&folder, &format!("{name} --help"), "")
            .exits(2)
            .says(&format!("onrecord-{name}"))
            .says(INSTALL);
    }
}

#[test]
fn the_core_alone_checks_explains_and_completes() {
    let (core, folder) = (Core::new(), Folder::project());
    folder.write("a.pdf", crate::quote_binary::pdf(&[&crate::quote_binary::text("(Fine.) Tj")]));
    core.run(&folder, "add 'It is fine' quote a.pdf Fine", "").exits(0);
    core.run(&folder, "check --strict", "").exits(0);
    for rule in extraction::rules() {
        core.run(&folder, &format!("explain {}", rule.id), "").exits(0).says(rule.remedy);
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = core.run(&folder, &format!("completions {shell}"), "");
        for word in ["quarantine", "draft", "verify-pack", "purpose", "dossiers"] {
            script.exits(0).says(word);
        }
    }
}

#[test]
fn a_missing_guard_stops_a_tool_call_unless_it_is_known_to_be_in_shadow() {
    let (core, folder) = (Core::new(), Folder::new());
    for run in core.before_a_tool_call(&folder) {
        assert_eq!((run.code, &*run.out, &*run.err), (0, "", ""));
    }
    let enforcing = ["[tools]\nmode = 'enforce'", "\u{feff}tools.mode = 'enforce'\r\n"];
    let unclear = ["[tools]\nmode = 'Shadow'", "tools = 'shadow'", "[tools"];
    for settings in enforcing.into_iter().chain(unclear) {
        core.assert_denies(folder.write(GUARD_SETTINGS, settings), INSTALL);
    }
    for settings in ["", "[scan]\nmode = 'enforce'\n[tools]\nmode = 'shadow'"] {
        for run in core.before_a_tool_call(folder.write(GUARD_SETTINGS, settings)) {
            assert_eq!(run.exits(1).says(INSTALL).out, "");
        }
    }
}

#[test]
fn a_result_that_a_missing_guard_did_not_scan_comes_with_a_warning() {
    let (core, folder) = (Core::new(), Folder::new());
    let event = json!({"hook_event_name": "PostToolUse", "tool_name": "WebFetch", "tool_response": "Fine."});
    folder.write(GUARD_SETTINGS, "[scan]\nmode = 'enforce'");
    core.run(&folder, "hook claude", &event.to_string())
        .exits(0)
        .says("additionalContext")
        .says(INSTALL);
}

#[cfg(unix)]
#[test]
fn a_guard_that_gives_no_verdict_lets_no_call_through() {
    use std::os::unix::fs::PermissionsExt;

    let (core, folder) = (Core::new(), Folder::new());
    folder.write(GUARD_SETTINGS, "[tools]\nmode = 'enforce'");
    let guard = core.path("onrecord-guard");
    for (script, mode) in [
        ("exit 0", 0o755),
        ("kill -9 $$", 0o755),
        ("echo '\"Silent\"'; exit 2", 0o755),
        ("", 0o644),
    ] {
        fs::write(&guard, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&guard, fs::Permissions::from_mode(mode)).unwrap();
        core.assert_denies(&folder, "could not check this: onrecord-guard");
    }
}

#[cfg(unix)]
#[test]
fn a_guard_that_hangs_denies_the_call() {
    use std::os::unix::fs::PermissionsExt;

    let (core, folder) = (Core::new(), Folder::new());
    let guard = core.path("onrecord-guard");
    std::fs::write(&guard, "#!/bin/sh\nexec sleep 30\n").unwrap();
    std::fs::set_permissions(&guard, std::fs::Permissions::from_mode(0o755)).unwrap();
    folder.write(crate::support::GUARD_SETTINGS, "[tools]\nmode = 'enforce'\n");
    let event = json!({"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {}});
    core.run(&folder, "hook claude --timeout 100ms", &event.to_string())
        .says("deny")
        .says("no verdict within 100ms");
}
