//! The binaries, driven as a user would drive them. One test binary, so that it links once.
#![cfg(test)]

mod agreement;
mod git;
mod manual;
mod own_schema;
#[cfg(unix)]
mod processes;
mod quote;
mod quote_binary;
mod record_files;
mod record_rules;
mod skill;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod tests_pass;
mod tree;
mod value;
mod verify_claim;
mod web;
