//! What changes when the output is a terminal.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use serde_json::json;

use crate::support::{Folder, record};

/// The two ends of a pseudo-terminal: the user's and the program's.
fn terminal() -> (File, File) {
    let user = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&user).and_then(|()| unlockpt(&user)).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let program =
        rustix::fs::open(ptsname(&user, Vec::new()).unwrap(), flags, Mode::empty()).unwrap();
    (user.into(), program.into())
}

#[test]
fn a_finding_shows_its_source_line_and_remedy() {
    let folder = Folder::new();
    let text = format!("{:#}", record(json!({"scope": "\u{202e}"})));
    let line = text.lines().position(|line| line.contains("\"scope\"")).unwrap() + 1;
    let (mut user, program) = terminal();
    let mut command = folder.write("r.json", text).process("check-evidence-record");
    let mut checker = command.arg("r.json").env("NO_COLOR", "1").stdout(program).spawn().unwrap();
    drop(command);

    let mut shown = String::new();
    // Linux ends the reading with an error once the program's end is closed.
    let _ = user.read_to_string(&mut shown);
    assert_eq!(checker.wait().unwrap().code(), Some(1));
    assert!(shown.starts_with("EVIDENCE RECORD: FAIL"), "{shown}");
    for part in [
        "missing-scope",
        &format!("[r.json:{line}:3]"),
        "\"scope\": \"\u{fffd}\"",
        "help: Say in `scope`",
    ] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
}

#[test]
fn a_long_check_shows_progress_on_a_terminal() {
    let folder = Folder::new();
    folder
        .write("slow.sh", "echo done")
        .onrecord("add claim command-output --expected done sh slow.sh")
        .exits(0);
    folder.write(".evidence/policy.toml", "commands.allow = [['sh', 'slow.sh']]");
    // The command ends only once its progress has been seen.
    folder.write("slow.sh", "until [ -e seen ]; do sleep 0.1; done; echo done");
    let (mut user, program) = terminal();
    let mut command = folder.process("onrecord");
    let mut checker = command
        .arg("check")
        .env("TERM", "xterm")
        .stdout(Stdio::null())
        .stderr(program)
        .spawn()
        .unwrap();
    drop(command);

    let (mut shown, mut piece) = (Vec::new(), [0; 256]);
    while !String::from_utf8_lossy(&shown).contains("0/1 checks") {
        let length = user.read(&mut piece).unwrap();
        shown.extend(&piece[..length]);
    }
    folder.write("seen", "");
    let _ = user.read_to_end(&mut shown);
    assert_eq!(checker.wait().unwrap().code(), Some(0));
}
