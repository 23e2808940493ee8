//! The binaries, driven as a user would drive them. One test binary, so that it links once.
#![cfg(test)]

mod absence;
mod adding;
mod ageing;
mod amending;
mod audit;
mod audit_gate;
mod base;
mod browser;
mod code;
mod dependency;
mod documents;
mod dossier;
mod extraction;
#[cfg(unix)]
mod fixed;
mod formats;
mod git;
mod guard_alerts;
mod guard_gates;
mod guard_records;
mod guard_scan;
mod guard_service;
mod history;
mod hook;
#[cfg(unix)]
mod install;
#[cfg(unix)]
mod launchers;
mod layout;
mod ledger;
mod manifest;
mod manual;
mod mcp;
mod meaning;
#[cfg(target_os = "linux")]
mod mishaps;
mod model;
mod ocr;
mod options;
mod own_schema;
mod plugin;
mod policy;
#[cfg(unix)]
mod processes;
mod products;
mod prose;
mod quote;
mod quote_binary;
mod rechecking;
mod record_files;
mod record_rules;
#[cfg(unix)]
mod reference;
mod rules;
#[cfg(unix)]
mod runs;
mod server;
mod service;
mod setup;
mod skill;
mod skill_hosts;
#[cfg(unix)]
mod skill_text;
mod stages;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod tests_pass;
mod transcripts;
mod tree;
mod value;
mod verify_claim;
mod web;
mod web_records;
mod wording;
