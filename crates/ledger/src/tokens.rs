//! What an actor shows to the server. The ledger keeps only a digest of it.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use text::Sha256;
use uuid::Uuid;

use crate::audit::{DONE, Operation};
use crate::store::Store;
use crate::{Denial, Error, Fault, Id, Kind, Ledger, Moment, Name, Result};

/// So that a scanner of secrets can know one.
const PREFIX: &str = "onrl_";
pub(crate) const MOST_DAYS: u64 = 366;

#[derive(Debug, Serialize)]
pub struct Token {
    pub id: Id,
    pub actor: Name,
    pub expires_at: Moment,
    pub created_by: Name,
    pub created_at: Moment,
}

#[derive(Serialize)]
pub struct NewToken {
    #[serde(flatten)]
    pub about: Token,
    /// It is never shown again.
    pub token: String,
}

impl fmt::Debug for NewToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.about.fmt(f)
    }
}

#[derive(Debug, Serialize)]
pub struct Tokens {
    pub tokens: Vec<Token>,
}

#[derive(Debug, Serialize)]
pub struct RevokedToken {
    #[serde(flatten)]
    pub revoked: Token,
}

/// A token has 244 random bits, so a slow hash would add nothing.
pub(crate) fn digest(token: &str) -> Sha256 {
    text::sha256(token)
}

/// A token that is pasted in the wrong place must be neither stored nor repeated.
pub(crate) fn has_token(text: &str) -> bool {
    let is_secret = |rest: &str| rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= 64;
    text.split(PREFIX).skip(1).any(is_secret)
}

impl Store {
    /// `None` if the token is unknown, expired or revoked.
    pub(crate) fn bearer(&self, digest: &Sha256) -> Result<Option<Name>> {
        self.read(|db| db.bearer(digest, &Moment::now()))
    }
}

impl Ledger {
    pub fn create_token(&self, actor: Name, life: Duration) -> Result<NewToken> {
        let is_fit = (1..=MOST_DAYS * 24 * 60 * 60).contains(&life.as_secs());
        let expires_at = Moment::now().after(life).filter(|_| is_fit);
        let expires_at = expires_at.ok_or_else(|| Error::unable(Fault::TokenLife))?;
        self.attempt(Operation::Issue, None, |session| {
            session.require_administrator()?;
            let (created_by, created_at) = (session.actor().clone(), session.now.clone());
            let about =
                Token { id: Id::new(Kind::Token), actor, expires_at, created_by, created_at };
            let token = format!("{PREFIX}{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple());
            let entry = session.keep(Operation::Issue, &about.id, DONE, &about)?;
            session.db.add_token(entry, &about, &digest(&token))?;
            Ok(NewToken { about, token })
        })
    }

    pub fn revoke_token(&self, id: &Id) -> Result<RevokedToken> {
        self.attempt(Operation::Revoke, Some(id), |session| {
            session.require_administrator()?;
            // What was given may be the token itself, and so is not repeated.
            let none = || Denial::Unknown.because("no token has this id; `token list` gives them");
            let revoked =
                session.db.tokens()?.into_iter().find(|it| it.id == *id).ok_or_else(none)?;
            session.log(Operation::Revoke, Some(id), DONE)?;
            session.db.remove_token(id).map(|()| RevokedToken { revoked })
        })
    }

    /// Those that still work.
    pub fn tokens(&self) -> Result<Tokens> {
        self.inspect(|session| {
            session.require_administrator()?;
            let mut tokens = session.db.tokens()?;
            tokens.retain(|it| it.expires_at > session.now);
            Ok(Tokens { tokens })
        })
    }
}
