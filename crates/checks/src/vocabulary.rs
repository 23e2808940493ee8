//! The table of checks. One type is both the command line and the stored form, so the two cannot
//! drift apart.

use std::ops::{Deref, DerefMut};

use clap::Subcommand;
use serde::{Deserialize, Serialize};

use crate::definition::{Definition, Observe};
use crate::{Observation, Observer, kinds};

/// Makes [`Check`] from the table below. These are the only matches on its variants.
macro_rules! checks {
    ($($(#[$help:meta])* $module:ident::$name:ident,)+) => {
        $(pub use kinds::$module::$name;)+

        #[derive(Clone, Debug, PartialEq, Subcommand, Serialize, Deserialize)]
        // Only the arguments of the check that is named get built, which keeps start-up short.
        #[command(defer = true)]
        #[serde(tag = "type", rename_all = "kebab-case")]
        pub enum Check {
            $($(#[$help])* $name($name),)+
        }

        /// The `evidence` of an observation.
        #[derive(Clone, Debug, Serialize)]
        #[serde(untagged)]
        pub(crate) enum Evidence {
            $($name(<$name as Observe>::Evidence),)+
        }

        impl Deref for Check {
            type Target = dyn Definition;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$name(check) => check,)+
                }
            }
        }

        impl DerefMut for Check {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Self::$name(check) => check,)+
                }
            }
        }

        impl Check {
            /// What it checks, in words.
            pub fn claim(&self) -> String {
                match self {
                    $(Self::$name(check) => check.claim(),)+
                }
            }

            pub(crate) fn observe(&self, observer: &Observer) -> Observation {
                match self {
                    $(Self::$name(check) => {
                        Observation::of(check, observer, Evidence::$name).with_decoding(check, observer)
                    })+
                }
            }

            /// Runs it if it is one of those that agents run most. A binary that calls only this
            /// does not link what the others need, and starts sooner.
            pub fn observe_if_light(&self, observer: &Observer) -> Option<Observation> {
                match self {
                    $(Self::$name(check) => if const { <$name as Observe>::IS_LIGHT } {
                        Some(Observation::of(check, observer, Evidence::$name))
                            .filter(|it| !it.needs_decoding(check, observer))
                    } else {
                        None
                    },)+
                }
            }
        }
    };
}

// The doc comments are the help.
checks! {
    /// The path exists. A link is not followed
    file_exists::FileExists,
    /// The file's text holds the pattern
    file_contains::FileContains,
    /// A numbered line of the file holds the text
    file_line::FileLine,
    /// The command exits as required and prints the text
    command_output::CommandOutput,
    /// A reader of the document (a web page, a PDF, an office file, an e-mail and more) would see these words
    quote::Quote,
    /// Some file below the path holds the pattern
    tree_contains::TreeContains,
    /// So many files match the glob, or so many lines in them match a pattern
    count::Count,
    /// A place in a data file, such as JSON, YAML, TOML, INI or XML, has this value
    value::Value,
    /// The code defines a function, a type or a variable, perhaps with these parameters
    symbol::Symbol,
    /// The code refers to a name, perhaps only in these places
    uses::Uses,
    /// A manifest or a lock file has a package, perhaps with this requirement
    dependency::Dependency,
    /// The file has this SHA-256 digest
    sha256::Sha256,
    /// The git work tree has no change outside .evidence/
    git_clean::GitClean,
    /// One commit is in the history of another
    git_ancestor::GitAncestor,
    /// The command exits 0, at least one test ran, and none failed
    tests_pass::TestsPass,
    /// The command exits 0, as a clean build or lint does
    command_succeeds::CommandSucceeds,
    /// The command's tests fail at an older revision, and pass now
    fixed::Fixed,
    /// A GET of the URL has this status and text
    http::Http,
    /// A DOI or an arXiv id names the work with this title
    reference::Reference,
}
