//! Local models: fetching one, asking it whether evidence entails a claim, and embedding text. Only
//! [`fetch`] uses the network.
//!
//! Internal to onrecord: the command lines and formats are stable, this API is not.

mod cache;
mod catalogue;
mod classifier;
mod cli;
mod deberta;
mod embedder;
mod error;
mod fetch;
mod judge;
mod layers;
mod store;
mod verdict;
mod weights;

pub use self::cli::Cli;
use self::error::Error;
