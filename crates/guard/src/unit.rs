//! The file that has a service manager keep `onrecord guard serve` running for one user.

use clap::ValueEnum;
use quick_xml::escape::escape;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Manager {
    /// For ~/Library/LaunchAgents/onrecord.guard.plist
    Launchd,
    /// For ~/.config/systemd/user/onrecord-guard.service
    Systemd,
}

impl Manager {
    /// `command` is the program and its arguments, none of which has a control character.
    pub(crate) fn unit(self, command: &[String]) -> String {
        match self {
            Self::Launchd => {
                let words: String = command
                    .iter()
                    .map(|word| format!("    <string>{}</string>\n", escape(word)))
                    .collect();
                include_str!("../units/launchd.plist")
                    .replace("    <string>@COMMAND@</string>\n", &words)
            }
            Self::Systemd => {
                // A variable is expanded in the arguments, and not in the program's path.
                let quoted = |(index, word): (usize, &String)| {
                    let word = word.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%");
                    format!("\"{}\"", if index == 0 { word } else { word.replace('$', "$$") })
                };
                let words: Vec<_> = command.iter().enumerate().map(quoted).collect();
                include_str!("../units/systemd.service").replace("@COMMAND@", &words.join(" "))
            }
        }
    }
}
