//! The tools for dossiers. None forgets one, since that is for a person to decide.

use std::io;

use dossier::Request;
use dossier::verbs::{self, Compare, Refresh, Session, Verb, Watch, Which};
use serde_json::Value;

use crate::arguments::Arguments;
use crate::server::Reply;
use crate::tool::{CommandLine, Services, Tool, parse};

pub(crate) static TOOLS: [Tool; 5] = [
    Tool {
        name: "dossier_build",
        description: "Reads public sources on an organisation, or on a person in their professional capacity, and gives a \
                      brief in which each line cites a quotation. A reply with choices is a question for the user: do not guess.",
        arguments: || Arguments::of::<CommandLine<Request>>(&[]),
        output: |schemas| Some(schemas.dossier_reply),
        is_read_only: false,
        run: |arguments, given, services| {
            let request: Request = parse(arguments, given)?;
            request.claims.iter().try_for_each(|file| {
                services.workspace()?.confine(file).map_err(io::Error::from)
            })?;
            reply(request, services, verbs::build)
        },
    },
    Tool {
        name: "dossier_show",
        description: "Gives a stored brief, and fetches nothing. Repeat a contested or unconfirmed claim only as such.",
        arguments: || Arguments::of::<CommandLine<Which>>(&["now"]),
        output: |schemas| Some(schemas.dossier_reply),
        is_read_only: true,
        run: |arguments, given, services| call(arguments, given, services, verbs::show),
    },
    Tool {
        name: "dossier_diff",
        description: "Says what is new, changed and no longer said between two snapshots of a dossier.",
        arguments: || Arguments::of::<CommandLine<Compare>>(&[]),
        output: |schemas| Some(schemas.dossier_reply),
        is_read_only: true,
        run: |arguments, given, services| call(arguments, given, services, verbs::diff),
    },
    Tool {
        name: "dossier_refresh",
        description: "Reads a dossier's sources again, or those of every watched one that is due, and gives the diff.",
        arguments: || Arguments::of::<CommandLine<Refresh>>(&["now"]),
        output: |schemas| Some(schemas.dossier_reply),
        is_read_only: false,
        run: |arguments, given, services| call(arguments, given, services, verbs::refresh),
    },
    Tool {
        name: "dossier_watch",
        description: "Sets after what period a dossier is due for a refresh. It starts no schedule by itself.",
        arguments: || Arguments::of::<CommandLine<Watch>>(&[]),
        output: |schemas| Some(schemas.dossier_reply),
        is_read_only: false,
        run: |arguments, given, services| call(arguments, given, services, verbs::watch),
    },
];

fn call<V: clap::Args>(
    arguments: &Arguments,
    given: &Value,
    services: Services<'_>,
    verb: Verb<V>,
) -> io::Result<Reply> {
    reply(parse(arguments, given)?, services, verb)
}

fn reply<V>(asked: V, services: Services<'_>, verb: Verb<V>) -> io::Result<Reply> {
    let session =
        Session { paths: services.dossiers, reach: services.network.reach(), progress: &() };
    Ok(verbs::answer(verb(&session, asked)).into())
}
