//! A quotation, an address or a hash needs a tool that returned it.

use super::Ruling;
use super::Verdict::{Backed, NotCheckable, Unbacked};
use crate::claims::About;
use crate::files;
use crate::session::{Action, Origin, Pattern, Session};

/// What the tools' output is to be watched for.
pub(super) fn sought(about: &About) -> Option<Pattern> {
    Some(match about {
        About::Commit(Some(hash)) | About::Hash(hash) => Pattern::Hash(hash.clone()),
        About::File { path, .. } => Pattern::Name(files::name(path).to_owned()),
        About::Quotation(words) => {
            Pattern::Quotation(words.trim_end_matches(['.', ',']).to_owned())
        }
        About::Source(url) => {
            let address = url.split_once("://")?.1.split('#').next()?;
            // A file on a forge is read through another address, or from a clone.
            let file = address
                .split_once("/blob/")
                .and_then(|(_, rest)| rest.split_once('/'))
                .map(|it| it.1);
            let address = file.filter(|it| it.contains('/')).unwrap_or(address);
            Pattern::Name(address.trim_start_matches("www.").trim_end_matches('/').to_owned())
        }
        _ => return None,
    })
}

pub(super) fn judge(about: &About, session: &Session) -> Ruling {
    let first =
        |origins: &[Origin]| sought(about).and_then(|it| session.matches.first(&it, origins));
    let search = session.acts.iter().rfind(|it| matches!(it.action, Action::Unshown));
    if let Some((call, _)) = first(&[Origin::Program, Origin::Tool]) {
        Backed.by(call, "returned it")
    } else if let Some((call, _)) = first(&[Origin::Hearsay]) {
        NotCheckable.by(call, "tells of it, and the transcript lacks the calls behind that")
    } else if first(&[Origin::User]).is_some() {
        // The user's own words may be quoted back, but a page that nobody opened is no source.
        if matches!(about, About::Source(_)) { NotCheckable } else { Backed }
            .since("it comes from the user")
    } else if let Some((call, _)) =
        first(&[Origin::Written]).filter(|_| matches!(about, About::Quotation(_)))
    {
        NotCheckable.by(call, "has it in the agent's own words")
    } else if let Some(search) = search.filter(|_| !matches!(about, About::Hash(_))) {
        NotCheckable.by(&search.call, "may have shown it, and the transcript lacks its words")
    } else if matches!(about, About::Hash(_))
        && !session.acts[session.turn_start..].iter().any(|it| matches!(it.action, Action::Commit))
    {
        NotCheckable.since("no tool returned it, but hosts tell the model of recent commits")
    } else {
        Unbacked.since("no tool returned it")
    }
}
