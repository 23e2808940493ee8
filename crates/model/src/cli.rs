//! `onrecord model`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use command::args::probability;
use command::output::Plain;
use command::{Answer, Bar, Network};
use diagnostics::Outcome;
use diagnostics::rule::MALFORMED_INPUT;
use serde_json::json;

use crate::Error;
use crate::catalogue::{self, LARGE, MODELS, Pin, USUAL_THRESHOLDS};
use crate::fetch::{Origin, fetch};
use crate::judge::{Pair, judge};
use crate::store::{self, Model};
use crate::verdict::Thresholds;

/// What each line of `judge`'s input must be.
const PAIR_SCHEMA: &str = r#"{
    "type": "object",
    "required": ["claim", "evidence"],
    "properties": {
        "claim": {"type": "string", "pattern": "\\S"},
        "evidence": {"type": "string", "pattern": "\\S"}
    }
}"#;

/// Fetches a local model, and asks it whether evidence bears out a claim
#[derive(Debug, Parser)]
#[command(
    name = "onrecord-model",
    bin_name = "onrecord model",
    version,
    arg_required_else_help = false
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Downloads a model into $ONRECORD_MODEL_DIR or ~/.cache/onrecord/models, from $HF_ENDPOINT or Hugging Face
    Fetch {
        /// `base` is three times as fast, and less accurate. `embed` is for `ledger pack --semantic`
        #[arg(default_value = LARGE.name, value_parser = pinned())]
        name: &'static Pin,
        /// Copy the model's files from this folder, and download nothing
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
        #[command(flatten)]
        network: Network,
    },
    /// Lists the models, and verifies those that were fetched
    List {
        /// How to print the list
        #[arg(long, value_enum, default_value_t)]
        format: Plain,
    },
    /// Deletes a model that was fetched
    Remove {
        /// The model, as `list` names it
        #[arg(default_value = LARGE.name, value_parser = pinned())]
        name: &'static Pin,
    },
    /// Prints {"support", "contradiction", "verdict", "model"} for each {"claim", "evidence"}. Exits 1 if it objects to any
    Judge {
        /// JSON Lines, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        settings: Settings,
    },
    /// The same for `--entail`, which sends an array. No stable interface
    #[command(hide = true)]
    InternalJudge(Settings),
    /// Vectors for the ledger. No stable interface
    #[command(hide = true)]
    InternalEmbed,
}

#[derive(Debug, Args)]
struct Settings {
    /// large, base, or a folder with a DeBERTa-v3 entailment model of your own
    #[arg(long, value_name = "NAME", default_value = LARGE.name)]
    model: String,
    /// A claim with less support than this is doubtful [default: the model's own]
    #[arg(long, value_name = "P", value_parser = probability)]
    doubtful_below: Option<f32>,
    /// A claim with at least this much contradiction is contradicted [default: the model's own]
    #[arg(long, value_name = "P", value_parser = probability)]
    contradicted_from: Option<f32>,
}

fn pinned() -> impl TypedValueParser<Value = &'static Pin> {
    PossibleValuesParser::new(MODELS.iter().map(|pin| pin.name))
        .try_map(|name| catalogue::named(&name).ok_or(Error::Unknown(name)))
}

impl Cli {
    pub fn run(self, out: &mut dyn Write) -> io::Result<Outcome> {
        let line = match self.command {
            Command::Judge { file, settings } => return settings.judge(&read(&file)?, out),
            Command::InternalJudge(settings) => {
                let pairs: Vec<Pair> = serde_json::from_reader(io::stdin().lock())?;
                return settings.judge(&pairs, out);
            }
            Command::InternalEmbed => {
                return crate::embedder::serve(io::stdin().lock(), out).map(|()| Outcome::Holds);
            }
            Command::List { format } => return list()?.print(format, out),
            Command::Fetch { name: pin, from, network } => {
                let origin =
                    from.map_or_else(|| Origin::hub(network.reach()), |it| Ok(Origin::Folder(it)))?;
                let folder = store::folder_of(pin)?;
                let done =
                    if fetch(pin, &origin, &folder, &Bar::of("MB"))? { "now" } else { "already" };
                format!(
                    "{} is {done} in {}. Its licence: {}",
                    pin.name,
                    folder.display(),
                    pin.licence
                )
            }
            Command::Remove { name: pin } => {
                let done = if store::remove(pin)? { "removed from" } else { "not in" };
                format!("{} was {done} {}", pin.name, store::folder_of(pin)?.display())
            }
        };
        Answer::new(Outcome::Holds, json!({}), vec![line]).print(Plain::Human, out)
    }
}

fn list() -> Result<Answer, Error> {
    let (mut models, mut lines) = (Vec::new(), Vec::new());
    for pin @ &Pin { name, repository, revision, licence, .. } in MODELS.iter().copied() {
        let model = Model::find(name)?;
        let state = match model.verify() {
            Ok(()) => "ready",
            Err(Error::Missing { .. }) => "not fetched",
            Err(Error::Damaged { .. }) => "damaged",
            Err(other) => return Err(other),
        };
        lines.push(format!("{name:<5}  {state:<11}  {} MB  {repository}", pin.bytes() / 1_000_000));
        models.push(json!({
            "name": name, "state": state, "bytes": pin.bytes(), "repository": repository,
            "revision": revision, "licence": licence, "folder": model.folder.to_string_lossy(),
        }));
    }
    Ok(Answer::new(Outcome::Holds, json!({"models": models}), lines))
}

fn read(file: &Path) -> io::Result<Vec<Pair>> {
    command::json_lines::read(file, PAIR_SCHEMA, |source, value| {
        serde_json::from_value(value)
            .map_err(|error| vec![source.finding(&MALFORMED_INPUT, 0..0, error.to_string())])
    })
}

impl Settings {
    fn judge(self, pairs: &[Pair], out: &mut dyn Write) -> io::Result<Outcome> {
        let model = Model::find(&self.model)?;
        let own =
            model.pin.map_or(Some(USUAL_THRESHOLDS), |it| it.thresholds).ok_or(Error::NoJudge)?;
        let thresholds = Thresholds {
            doubtful: self.doubtful_below.unwrap_or(own.doubtful),
            contradicted: self.contradicted_from.unwrap_or(own.contradicted),
        };
        judge(pairs, &model, thresholds, &Bar::of("pairs"), out)
    }
}
