//! The arguments of each call. Their comments are both the command's help and the route's description.

use std::time::Duration;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Role;
use crate::assertions::{Decision, Proposal};
use crate::{Content, Day, Error, Fault, Id, Name, Result};

const USUAL_LIFE: &str = "90d";

macro_rules! arguments {
    ($($definition:item)+) => {$(
        #[derive(Debug, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        $definition
    )+};
}

/// For those that the command line gives as they are.
macro_rules! commands {
    ($($definition:item)+) => {$(
        arguments!(#[derive(Args)] $definition);
    )+};
}

commands! {
    /// Says who you are, with your grants and matters
    pub struct Whoami {}

    /// Lets an actor behind a wall
    pub struct Grant {
        /// The person or agent who gets the grant
        #[arg(value_name = "ACTOR")]
        #[serde(rename = "actor")]
        pub grantee: Name,
        /// The wall: a group of sources that only those with a grant may see
        #[arg(long)]
        pub wall: Name,
        /// What they may do there
        #[arg(long, value_enum, default_value_t)]
        #[serde(default)]
        pub role: Role,
    }

    /// Takes a grant away
    pub struct Revoke {
        /// The person or agent who loses the grant
        #[arg(value_name = "ACTOR")]
        #[serde(rename = "actor")]
        pub grantee: Name,
        /// The wall that it is for
        #[arg(long)]
        pub wall: Name,
    }

    /// Lists the grants
    pub struct Grants {}

    /// Makes an actor an administrator
    pub struct AddAdministrator {
        /// The person or agent
        #[arg(value_name = "ACTOR")]
        #[serde(rename = "actor")]
        pub name: Name,
    }

    /// Removes an administrator, unless it is the last one
    pub struct RemoveAdministrator {
        /// The person or agent
        #[arg(value_name = "ACTOR")]
        #[serde(rename = "actor")]
        pub name: Name,
    }

    /// Lists the administrators
    pub struct Administrators {}

    /// Makes a token with which an actor signs in to the server. It is shown only now
    pub struct CreateToken {
        /// The person or agent who will use it
        #[arg(value_name = "ACTOR")]
        #[serde(rename = "actor")]
        pub bearer: Name,
        /// How long it works, such as 12h or 30d
        #[arg(long, value_name = "PERIOD", default_value = USUAL_LIFE)]
        #[serde(default = "usual_life")]
        pub expires: String,
    }

    /// Makes a token useless, at once and on every server
    pub struct RevokeToken {
        /// As `token list` gives it
        pub id: Id,
    }

    /// Lists the tokens that still work
    pub struct Tokens {}

    /// Moves an attachment from a conversation into its matter
    pub struct Promote {
        /// The source's id
        pub source: Id,
        /// The last day to keep it [default: the one that was given, or for good]
        #[arg(long, value_name = "DATE")]
        pub retain_until: Option<Day>,
    }

    /// Lists the sources
    pub struct Sources {
        /// Only those of this case or project
        #[arg(long)]
        pub matter: Option<Name>,
    }

    /// Adds an assertion that replaces another once it is accepted
    pub struct Supersede {
        /// The id of the assertion to replace
        pub id: Id,
        #[command(flatten)]
        pub assertion: Proposal,
    }

    /// Moves the assertions on older versions of a source to the current one, where their quotations still stand
    pub struct CarryForward {
        /// Any version of it
        pub source: Id,
    }

    /// Decides on an assertion
    pub struct Review {
        /// The assertion's id
        pub id: Id,
        /// What you make of it
        pub decision: Decision,
        /// Why. It is kept in the assertion's history
        #[arg(long, value_name = "TEXT")]
        pub reason: Option<String>,
    }

    /// Lists the assertions that are proposed, disputed or contested
    pub struct Queue {
        /// Only those of this case or project
        #[arg(long)]
        pub matter: Option<Name>,
    }

    /// Gives every version and status of an assertion
    pub struct History {
        /// The assertion's id
        pub id: Id,
    }

    /// Shows an assertion's quotations with the text around them
    pub struct Context {
        /// The assertion's id
        pub id: Id,
    }

    /// Prints a source's particulars, an assertion, a pack or an action
    pub struct Show {
        /// Its id
        pub id: Id,
    }

    /// Checks that nothing behind a pack has changed
    pub struct VerifyPack {
        /// The pack's id
        pub id: Id,
    }

    /// Approves an action, as a reviewer other than its proposer
    pub struct Approve {
        /// The action's id
        pub id: Id,
    }

    /// Lists the actions that can still be approved or authorized
    pub struct Actions {}

    /// Keeps a source from being deleted or expiring
    pub struct Hold {
        /// The source's id
        pub source: Id,
        /// End the hold
        #[arg(long)]
        #[serde(default)]
        pub release: bool,
    }

    /// Changes the last day on which a source is kept
    pub struct Retain {
        /// The source's id
        pub source: Id,
        /// The last day to keep it, such as 2030-12-31
        #[arg(long, value_name = "DATE", required_unless_present = "forever")]
        pub until: Option<Day>,
        /// Keep it for good
        #[arg(long, conflicts_with = "until")]
        #[serde(default)]
        pub forever: bool,
    }

    /// Erases a source, and all that repeats it
    pub struct Delete {
        /// The source's id
        pub source: Id,
    }

    /// Deletes every source whose last day has passed
    pub struct Expire {}

    /// Prints the log, or checks it
    pub struct Audit {
        /// Check the chain, and all content against it
        #[arg(long)]
        #[serde(default)]
        pub verify: bool,
        /// An earlier head, which the chain must still have
        #[arg(long, value_name = "HASH", requires = "verify")]
        pub head: Option<String>,
        /// Only the entries that follow this one
        #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "verify")]
        #[serde(default)]
        pub after: i64,
        /// Only so many of the newest
        #[arg(long, value_name = "N", conflicts_with = "verify")]
        pub last: Option<u32>,
    }
}

arguments! {
    /// Gives the bytes of a source, as `content`
    pub struct Save {
        /// The source's id
        pub source: Id,
    }

    /// Adds all of these assertions, or none
    pub struct AssertAll {
        pub assertions: Vec<Proposal>,
    }

    /// Asks for an action, on the strength of a pack
    pub struct Propose {
        /// All that will be done
        pub action: Content,
        /// The id of the pack that it rests on
        pub pack: Id,
    }

    /// Checks everything again, and uses the approval up. Act only on status 200
    pub struct Authorize {
        /// The action's id
        pub id: Id,
        /// What is about to be done
        pub action: Content,
    }
}

fn usual_life() -> String {
    USUAL_LIFE.to_owned()
}

impl CreateToken {
    pub(super) fn life(&self) -> Result<Duration> {
        humantime::parse_duration(&self.expires).map_err(|_| Error::unable(Fault::TokenLife))
    }
}

impl Retain {
    pub(super) fn last_day(&self) -> Result<Option<&Day>> {
        let unclear =
            || Error::unable(Fault::MalformedRequest("give either until or forever".to_owned()));
        (self.until.is_some() != self.forever).then_some(self.until.as_ref()).ok_or_else(unclear)
    }
}
