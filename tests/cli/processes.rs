//! `command-output`, and the life and death of child processes.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Folder, Run};

/// Starts a grandchild, and notes its process id in the file `pid`.
const GRANDCHILD: &str = "sleep 600 & echo $! > new; mv new pid";

fn shell(folder: &Folder, status: &str, options: &[&str], script: &str) -> Value {
    folder.verify(
        status,
        &[&["command-output", "--expected", "MARK"], options, &["--", "sh", "-c", script]].concat(),
    )
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let waited = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(waited, "never happened: {what}");
}

fn grandchild(folder: &Folder) -> Pid {
    Pid::from_raw(fs::read_to_string(folder.path("pid")).unwrap().trim().parse().unwrap()).unwrap()
}

fn is_running(pid: Pid) -> bool {
    // In a container, nothing may reap an orphan.
    let zombie =
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    rustix::process::test_kill_process(pid).is_ok() && !zombie
}

#[test]
fn the_text_must_lie_within_one_stream() {
    let folder = Folder::new();
    let script = "echo out; echo MARK >/dev/stderr; echo bye >/dev/stderr";
    let evidence = json!({
        "command": ["sh", "-c", script], "expected": "MARK", "required_exit": 0, "returncode": 0,
        "stdout": "out\n", "stderr": "MARK\nbye\n",
    });
    assert_eq!(shell(&folder, "FOUND", &[], script)["evidence"], evidence);
    shell(&folder, "NOT_FOUND", &[], "printf MA; printf RK >&2");
}

#[test]
fn output_is_evidence_only_with_the_required_exit() {
    let folder = Folder::new();
    shell(&folder, "ERROR", &[], "echo MARK; exit 4");
    shell(&folder, "ERROR", &["--require-exit", "4"], "echo MARK");
    shell(&folder, "FOUND", &["--require-exit", "-9"], "echo MARK; kill -9 $$");
    shell(&folder, "ERROR", &[], r"printf 'MARK\377'");
    folder.verify("ERROR", &["command-output", "--expected", "x", "./no-such-program"]);
    for bad in [
        "--timeout=nan",
        "--timeout=inf",
        "--timeout=0",
        "--timeout=-1",
        "--max-output-bytes=0",
        "--expected= ",
    ] {
        shell(&folder, "ERROR", &[bad], "touch ran; echo ' MARK'");
    }
    assert!(!folder.path("ran").exists());
}

#[test]
fn arguments_and_standard_input_reach_the_command_untouched() {
    let folder = Folder::new();
    let words = ["printf", "%s|", "$HOME; *", "--help", "--", "- a b", "--timeout"];
    let found =
        folder.verify("FOUND", &[&["command-output", "--expected", "- a"][..], &words].concat());
    assert_eq!(found["evidence"]["stdout"], "$HOME; *|--help|--|- a b|--timeout|");
    Run::of(
        folder
            .command("verify-claim")
            .args(["command-output", "--expected=MARK", "cat"])
            .write_stdin("MARK"),
    )
    .exits(0);
}

#[test]
fn the_output_limit_ends_the_family() {
    let folder = Folder::new();
    shell(&folder, "FOUND", &["--max-output-bytes", "6"], "echo MARK; echo >&2");
    shell(&folder, "ERROR", &["--max-output-bytes", "5"], "echo MARK; echo >&2");
    let ended =
        shell(&folder, "ERROR", &["--max-output-bytes", "100"], &format!("{GRANDCHILD}; yes MARK"));
    assert_eq!(ended["evidence"]["max_output_bytes"], 100);
    eventually("the grandchild ends", || !is_running(grandchild(&folder)));
}

#[test]
fn a_timeout_ends_the_family() {
    let escapes: &[&str] = if cfg!(target_os = "linux") { &["", "setsid "] } else { &[""] };
    for escape in escapes {
        let folder = Folder::new();
        let ended = shell(
            &folder,
            "ERROR",
            &["--timeout", "1"],
            &format!("{escape}{GRANDCHILD}; echo MARK; wait"),
        );
        assert_eq!(ended["evidence"]["timeout_seconds"], 1.0);
        eventually("the grandchild ends", || !is_running(grandchild(&folder)));
    }
    shell(&Folder::new(), "ERROR", &["--timeout", "0.1"], "echo MARK; exec sleep 600 >&- 2>&-");
}

#[test]
fn a_signal_ends_the_family() {
    for signal in [Signal::TERM, Signal::INT] {
        let folder = Folder::new();
        let mut command = folder.process("verify-claim");
        command.args([
            "command-output",
            "--expected",
            "x",
            "sh",
            "-c",
            &format!("{GRANDCHILD}; wait"),
        ]);
        let verifier = command.stdout(Stdio::piped()).spawn().unwrap();
        eventually("the grandchild starts", || folder.path("pid").exists());
        kill_process(Pid::from_child(&verifier), signal).unwrap();
        let output = verifier.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stdout).contains("signal"));
        eventually("the grandchild ends", || !is_running(grandchild(&folder)));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn nohup_is_obeyed() {
    let mut nohup = assert_cmd::Command::new("nohup");
    nohup.arg(crate::support::binary("verify-claim")).args([
        "command-output",
        "--expected=MARK",
        "sh",
        "-c",
    ]);
    Run::of(nohup.arg("kill -HUP $PPID; sleep 0.1; echo MARK")).exits(0);
}

#[test]
fn what_outlives_the_command_is_ended_only_if_it_holds_the_pipes() {
    let folder = Folder::new();
    shell(&folder, "FOUND", &[], &format!("{GRANDCHILD}; echo MARK"));
    eventually("the grandchild ends", || !is_running(grandchild(&folder)));

    shell(&folder, "FOUND", &[], &format!("echo MARK; exec >/dev/null 2>&1; {GRANDCHILD}"));
    assert!(is_running(grandchild(&folder)));
    kill_process(grandchild(&folder), Signal::KILL).unwrap();
}
