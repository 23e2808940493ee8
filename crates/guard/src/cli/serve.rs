//! `guard serve`, and the unit file for it.

use std::io::{self, Write};

use clap::Args;
use command::Network;
use command::guard::Paths;
use diagnostics::Outcome;

use crate::unit::Manager;
use crate::{Guard, service};

#[derive(Debug, Args)]
pub(super) struct Serve {
    /// 0 takes any that is free
    #[arg(long, default_value_t = 9079)]
    port: u16,
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    network: Network,
}

impl Serve {
    pub(super) fn run(self) -> io::Result<Outcome> {
        service::serve(Guard::open(&self.paths)?, self.network.reach(), self.port)
            .map(|()| Outcome::Holds)
    }
}

#[derive(Debug, Args)]
pub(super) struct Service {
    /// The program that is to keep it running
    #[arg(value_enum)]
    manager: Manager,
    #[command(flatten)]
    serve: Serve,
}

impl Service {
    pub(super) fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let (Serve { port, paths, network }, program) =
            (self.serve, system::sibling::find("onrecord")?);
        let start = [&*program.to_string_lossy(), "guard", "serve", "--port", &port.to_string()]
            .map(String::from);
        let private = network.allow_private.then(|| "--allow-private".to_owned());
        let command: Vec<_> =
            start.into_iter().chain(super::options(&paths)?).chain(private).collect();
        if command.iter().any(|word| word.contains(char::is_control)) {
            return Err(io::Error::other(
                "a unit file cannot hold a path with a control character",
            ));
        }
        out.write_all(self.manager.unit(&command).as_bytes()).map(|()| Outcome::Holds)
    }
}
