//! A tool's arguments are a command line in JSON. Their schema is read from the command line's
//! definition, and they are parsed by it, so the two cannot drift apart.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, ArgAction, Command, Parser};
use command::args::{self, Parsed};
use diagnostics::Source;
use record::schema::Schema;
use record::{ClaimType, Tier};
use serde_json::{Map, Value, json};

/// The member that holds a subcommand, and the member of that which names it.
const CHECK: &str = "check";
const TYPE: &str = "type";

/// What is wrong with the arguments of a call.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{}", .0.join("; "))]
    Violations(Vec<String>),
    /// In clap's words.
    #[error("{0}")]
    Misuse(String),
    #[error("{}", diagnostics::wording::INTERNAL_FAILURE)]
    Internal,
}

/// The arguments of one tool.
pub(crate) struct Arguments {
    command: Command,
    /// Options that are the server's to set, or that make no sense without a terminal.
    withheld: &'static [&'static str],
}

impl Arguments {
    pub(crate) fn of<P: Parser>(withheld: &'static [&'static str]) -> Self {
        let mut command = P::command();
        command.build();
        Self { command, withheld }
    }

    pub(crate) fn schema(&self) -> Value {
        let checks = self.checks().map(|check| self.check_schema(check)).collect::<Vec<_>>();
        self.schema_with(json!({"description": "What to look at", "anyOf": checks}))
    }

    pub(crate) fn parse<P: Parser>(&self, given: &Value) -> Result<P, Error> {
        let check = self.checks().find(|check| given[CHECK][TYPE] == check.get_name());
        // With the one form that was meant, since a miss of all of them would explain nothing.
        let names: Vec<_> = self.checks().map(Command::get_name).collect();
        let unnamed =
            || json!({"type": "object", "required": [TYPE], "properties": {TYPE: {"enum": names}}});
        let schema = self
            .schema_with(check.map_or_else(unnamed, |check| self.check_schema(check)))
            .to_string();
        let schema = Schema::compile(&Source::new(Path::new("arguments"), &schema))
            .map_err(|_| Error::Internal)?;
        let faults: Vec<_> = schema
            .violations(given)
            .into_iter()
            .map(|(_, problem)| problem.message.replacen("the record", "the call", 1))
            .collect();
        if !faults.is_empty() {
            return Err(Error::Violations(faults));
        }

        let mut words = vec![self.command.get_name().to_owned()];
        let (options, operands) = self.words(&self.command, given);
        words.extend(
            options.into_iter().chain(operands.iter().map(|operand| args::as_operand(operand))),
        );
        if let Some(check) = check {
            let (options, operands) = self.words(check, &given[CHECK]);
            words.extend(
                [vec![check.get_name().to_owned()], options, vec!["--".to_owned()], operands]
                    .concat(),
            );
        }
        match args::parse(words.into_iter().map(OsString::from).collect()) {
            Parsed::Run(parsed) => Ok(parsed),
            Parsed::Help(why) | Parsed::Misuse(why) => {
                let cause = why.split("\n\n").next().unwrap_or_default();
                Err(Error::Misuse(Vec::from_iter(cause.lines().map(str::trim)).join(" ")))
            }
        }
    }

    fn checks(&self) -> impl Iterator<Item = &Command> {
        self.command.get_subcommands().filter(|check| check.get_name() != "help")
    }

    fn offered<'c>(&self, command: &'c Command) -> impl Iterator<Item = &'c Arg> {
        let withheld = self.withheld;
        command
            .get_arguments()
            .filter(move |arg| arg.get_id() != "help" && !withheld.contains(&arg.get_id().as_str()))
    }

    fn schema_with(&self, check: Value) -> Value {
        let has_checks = self.checks().next().is_some();
        self.object(&self.command, has_checks.then_some((CHECK, check)))
    }

    fn check_schema(&self, check: &Command) -> Value {
        let about = check.get_about().map(ToString::to_string);
        self.object(
            check,
            Some((
                TYPE,
                json!({"type": "string", "enum": [check.get_name()], "description": about}),
            )),
        )
    }

    fn object(&self, command: &Command, more: Option<(&str, Value)>) -> Value {
        // An operand before a check cannot be left out.
        let is_required = |arg: &&Arg| {
            arg.is_required_set() || (arg.is_positional() && command.has_subcommands())
        };
        let required = self.offered(command).filter(is_required).map(member);
        let required: Vec<_> =
            more.iter().map(|(name, _)| (*name).to_owned()).chain(required).collect();
        let own = self.offered(command).map(|arg| (member(arg), property(arg)));
        let properties: Map<_, _> =
            more.map(|(name, schema)| (name.to_owned(), schema)).into_iter().chain(own).collect();
        json!({"type": "object", "additionalProperties": false, "required": required, "properties": properties})
    }

    /// The options and the operands that `given` stands for.
    fn words(&self, command: &Command, given: &Value) -> (Vec<String>, Vec<String>) {
        let (mut options, mut operands) = (Vec::new(), Vec::new());
        for arg in self.offered(command) {
            let Some(value) = given.get(member(arg)) else { continue };
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                match (arg.get_long(), value) {
                    (None, _) => operands.push(text),
                    (Some(name), Value::Bool(on)) => {
                        options.extend(on.then(|| format!("--{name}")))
                    }
                    (Some(name), _) => options.push(format!("--{name}={text}")),
                }
            }
        }
        (options, operands)
    }
}

/// As in a record's stored check, and in a line of `add --batch`.
fn member(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).replace('-', "_")
}

fn property(arg: &Arg) -> Value {
    let holds = |id: TypeId| arg.get_value_parser().type_id() == id;
    let choices: Vec<_> =
        arg.get_possible_values().iter().map(|choice| choice.get_name().to_owned()).collect();
    let mut schema = match arg.get_action() {
        ArgAction::SetTrue => json!({"type": "boolean"}),
        _ if [TypeId::of::<u64>(), TypeId::of::<u32>(), TypeId::of::<u16>()]
            .into_iter()
            .any(holds) =>
        {
            json!({"type": "integer", "minimum": 0})
        }
        _ if holds(TypeId::of::<checks::Comparison>()) => {
            json!({"type": ["integer", "string"], "minimum": 0})
        }
        _ if holds(TypeId::of::<i64>()) => json!({"type": "integer"}),
        _ if holds(TypeId::of::<f64>()) => json!({"type": "number"}),
        _ if holds(TypeId::of::<Tier>()) => json!({"type": "string", "enum": Tier::LABELS}),
        _ if holds(TypeId::of::<ClaimType>()) => {
            json!({"type": "string", "enum": ClaimType::LABELS})
        }
        _ if choices.is_empty() => json!({"type": "string"}),
        _ => json!({"type": "string", "enum": choices}),
    };
    if matches!(arg.get_action(), ArgAction::Append) {
        schema = json!({"type": "array", "items": schema});
    }
    if let Some(help) = arg.get_help() {
        let default = arg.get_default_values().first().filter(|_| arg.get_action().takes_values());
        let default =
            default.map_or(String::new(), |default| format!(" [default: {}]", default.display()));
        schema["description"] =
            format!("{}{default}", help.to_string().replace(". May be repeated", "")).into();
    }
    schema
}
