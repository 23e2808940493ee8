//! `cargo xtask dist-check`: installs onrecord in each way that a user can, and uses what came.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use clap::{Args, ValueEnum};
use serde_json::json;

use crate::job::Job;
use crate::{Result, cargo, root, target};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Args)]
pub(crate) struct DistCheck {
    /// [default: all]
    routes: Vec<Route>,
    /// Try this wheel, and build none
    #[arg(long, value_name = "FILE")]
    wheel: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Route {
    /// pip, from a wheel that maturin builds
    Wheel,
    /// cargo, from the archives that `cargo package` makes
    Package,
    /// cargo, from the last commit by its git URL
    Git,
}

impl DistCheck {
    pub(crate) fn run(self) -> Result {
        for route in if self.routes.is_empty() { Route::value_variants() } else { &self.routes } {
            let scratch = tempfile::tempdir()?;
            let home = scratch.path();
            let binaries = match route {
                Route::Wheel => from_wheel(self.wheel.as_deref(), home)?,
                Route::Package => from_package(home)?,
                Route::Git => cargo_install(["--git".into(), file_url(&root())?], home)?,
            };
            try_out(&binaries, home)?;
            writeln!(io::stdout(), "{route:?}: installed, and works")?;
        }
        Ok(())
    }
}

/// Makes a Python environment in `folder`, installs into it, and returns the folder of its programs.
fn pip_install(folder: &Path, words: &[OsString]) -> Result<PathBuf> {
    Job::new(PYTHON, &root()).line("-m venv").args([folder]).run()?;
    let programs = folder.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let pip =
        Job::new(programs.join("pip"), &root()).line("install --quiet --disable-pip-version-check");
    pip.args(words).run().map(|()| programs)
}

fn from_wheel(given: Option<&Path>, home: &Path) -> Result<PathBuf> {
    let wheel = match given {
        Some(wheel) => std::path::absolute(wheel)?,
        None => {
            let (tools, out) = (
                pip_install(&target().join("maturin"), &["maturin>=1.9,<2".into()])?,
                home.join("wheels"),
            );
            Job::new(tools.join("maturin"), &root())
                .line("build --release --out")
                .args([&out])
                .run()?;
            fs::read_dir(out)?.next().ok_or("maturin made no wheel")??.path()
        }
    };
    pip_install(&home.join("installed"), &["--no-index".into(), wheel.into()])
}

/// No registry has the member crates, so their unpacked archives stand in for one.
fn from_package(home: &Path) -> Result<PathBuf> {
    let made = home.join("made");
    let package = cargo(
        "package --quiet --workspace --exclude xtask --exclude onrecord-fuzz --locked --allow-dirty --no-verify",
    );
    package.env("CARGO_TARGET_DIR", &made).run()?;
    let mut patches = Vec::<OsString>::new();
    for entry in fs::read_dir(made.join("package"))? {
        let archive = entry?.path();
        let name = archive
            .file_name()
            .and_then(|name| name.to_str()?.strip_suffix(&format!("-{VERSION}.crate")));
        let Some(name) = name else { continue };
        Job::new("tar", home).line("-xzf").args([&archive]).run()?;
        if name != "onrecord" {
            let path = serde_json::to_string(&home.join(format!("{name}-{VERSION}")))?;
            patches
                .extend(["--config".into(), format!("patch.crates-io.{name}.path={path}").into()]);
        }
    }
    let unpacked = home.join(format!("onrecord-{VERSION}"));
    // Its lock file must learn where those now are. All else in it stays.
    Job::new(env!("CARGO"), &unpacked).line("fetch --quiet").args(&patches).run()?;
    cargo_install(patches.into_iter().chain(["--path".into(), unpacked.into()]), home)
}

/// Unoptimised, since what is in question is whether every file is there.
fn cargo_install(source: impl IntoIterator<Item = OsString>, home: &Path) -> Result<PathBuf> {
    let install =
        Job::new(env!("CARGO"), home).line("install --quiet --debug --locked --root installed");
    install.args(source).env("CARGO_TARGET_DIR", target().join("dist-check")).run()?;
    Ok(home.join("installed/bin"))
}

fn file_url(folder: &Path) -> Result<OsString> {
    Ok(url::Url::from_directory_path(folder)
        .map_err(|()| "the checkout has no file URL")?
        .as_str()
        .into())
}

/// A new user's first minutes, in a folder that is far from the checkout.
fn try_out(binaries: &Path, home: &Path) -> Result {
    let (project, hermes) = (home.join("project"), home.join("hermes"));
    let job = |program: &Path| {
        Job::new(program, &project).env("HERMES_HOME", &hermes).env("XDG_CONFIG_HOME", home)
    };
    let ours = |name: &str| job(&binaries.join(name));
    let skill = hermes.join("skills/software-development").join(onrecord::bundle::NAME);
    let script = |name: &str| job(Path::new(PYTHON)).args([skill.join("scripts").join(name)]);

    fs::create_dir(&project)?;
    fs::write(project.join("a.md"), "A pool holds **20** connections.\n")?;
    fs::write(project.join("notes.md"), "Read [this](a.md) and [that](b.md).\n")?;
    let event = json!({"hook_event_name": "Stop", "last_assistant_message": "All tests pass."});
    fs::write(project.join("event.json"), event.to_string())?;
    for (step, says) in [
        (
            ours("onrecord").line("add 'Pools hold 20' quote a.md 'holds 20 connections'"),
            "SUPPORTED_WITH_SCOPE",
        ),
        (ours("onrecord").line("check --strict"), "1 re-checked and holding"),
        (ours("onrecord").line("report --format html"), "Pools hold 20"),
        (ours("onrecord").line("audit notes.md").exits(1), "b.md does not exist"),
        (ours("onrecord").line("plugin install --host hermes"), "hermes plugins enable"),
        (ours("onrecord").line("hook claude --everywhere").input("event.json"), "block"),
        (ours("onrecord").line("skill install"), onrecord::bundle::NAME),
        (ours("verify-claim").line("file-contains a.md pool"), "FOUND"),
        (ours("check-evidence-record").line(".evidence"), "STRUCTURALLY_VALID"),
        (ours("check-skill-integrity"), "PASS"),
        (ours("check-research-provenance"), "PASS"),
        (ours("liveness-check"), "PASS"),
        (ours("onrecord").line("guard scan a.md"), "1 source: 1 info"),
        (ours("onrecord").line("extraction draft --qr A:123456789*F:20260105"), "123456789"),
        (ours("onrecord").line("ledger --db a.db --as admin init"), "a new ledger"),
        (ours("onrecord").line("dossier --db b.db list"), "no dossiers"),
        (ours("onrecord").line("mcp --version"), "onrecord-mcp"),
        (ours("onrecord").line("model --version"), "onrecord-model"),
        (script("check_evidence_record.py").line(".evidence"), "STRUCTURALLY_VALID"),
        (script("verify_claim.py").line("quote a.md 'holds 30 connections'").exits(1), "NOT_FOUND"),
    ] {
        let said = step.read()?;
        if !said.contains(says) {
            return Err(format!("{says:?} is missing from:\n{said}").into());
        }
    }
    fs::write(project.join("a.md"), "A pool holds **30** connections.\n")?;
    ours("onrecord").line("check").exits(1).read().map(drop)
}
