//! The binaries, driven as a user would drive them. One test binary, so that it links once.
#![cfg(test)]

mod agreement;
mod documents;
mod own_schema;
#[cfg(unix)]
mod processes;
mod record_files;
mod record_rules;
mod skill;
mod support;
#[cfg(unix)]
mod terminal;
mod verify_claim;
