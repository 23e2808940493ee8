//! Grants, administrators and tokens.

use super::{Render, joined, list, notes};
use crate::access::{Grant, Grants, Identity, RevokedGrant};
use crate::administrators::{Administrator, Administrators};
use crate::names::label;
use crate::tokens::{NewToken, RevokedToken, Token, Tokens};

impl Render for Grant {
    fn lines(&self) -> Vec<String> {
        vec![format!("{}  {} is a {} behind {}", self.id, self.actor, label(self.role), self.wall)]
    }
}

impl Render for RevokedGrant {
    fn lines(&self) -> Vec<String> {
        vec![format!("{} is no longer behind {}", self.revoked.actor, self.revoked.wall)]
    }
}

impl Render for Grants {
    fn lines(&self) -> Vec<String> {
        list(&self.grants, "grant")
    }
}

impl Render for Identity {
    fn lines(&self) -> Vec<String> {
        let role = if self.is_administrator { ", an administrator" } else { "" };
        let matters =
            (!self.matters.is_empty()).then(|| format!("matters: {}", joined(&self.matters)));
        let grants = self.grants.iter().flat_map(Render::lines);
        [format!("{}{role}", self.actor)].into_iter().chain(grants).chain(matters).collect()
    }
}

impl Render for Administrator {
    fn lines(&self) -> Vec<String> {
        vec![format!("{}  {}", self.id, self.actor)]
    }
}

impl Render for Administrators {
    fn lines(&self) -> Vec<String> {
        list(&self.administrators, "administrator")
            .into_iter()
            .chain(notes(&self.warnings))
            .collect()
    }
}

impl Render for Token {
    fn lines(&self) -> Vec<String> {
        vec![format!(
            "{}  for {}, from {}, until {}",
            self.id, self.actor, self.created_by, self.expires_at
        )]
    }
}

impl Render for NewToken {
    fn lines(&self) -> Vec<String> {
        [self.about.lines(), vec![self.token.clone()]].concat()
    }
}

impl Render for RevokedToken {
    fn lines(&self) -> Vec<String> {
        vec![format!("{}  the token of {} is revoked", self.revoked.id, self.revoked.actor)]
    }
}

impl Render for Tokens {
    fn lines(&self) -> Vec<String> {
        list(&self.tokens, "token")
    }
}
