//! The hash of a commit, after words that say that it is one.

use checks::{Check, GitAncestor};
use system::git::Git;
use text::is_commit_hash;

use crate::check::confirm;
use crate::found::Found;
use crate::rules::UNKNOWN_COMMIT;
use crate::scan::Scan;
use crate::{Fault, Verdict};

const NOUNS: &str = "commit commits committed";
/// As in "fixed in 7be41c9".
const VERBS: &str = "fixed introduced landed reverted";
/// With one of these the commit may be another repository's, or may have been rewritten.
const ELSEWHERE: &str =
    "cherry fork pinned pins rebase rebased repo repository squashed submodule upstream vendored";
const SAMPLES: [&str; 6] = ["abc", "123", "a1b2", "1a2b", "dead", "000"];

pub(super) fn find<'a>(scan: &Scan<'a>, found: &mut Found<'a>) {
    let repository = scan.repository;
    let Some(git) = &repository.git else { return };
    for passage in scan.sentences.iter().filter(|it| it.text().contains(char::is_numeric)) {
        let mut end = passage.sentence.range.start;
        for piece in
            passage.text().split_inclusive(|c: char| !c.is_alphanumeric() && !"-_/@".contains(c))
        {
            let (start, hash) = (end, piece.trim_end_matches(|c: char| !c.is_alphanumeric()));
            end += piece.len();
            let range = start..start + hash.len();

            let Some(context) = is_commit_hash(hash)
                .then(|| scan.context(passage, &range))
                .filter(|it| it.follows(NOUNS, 4) || (it.follows("in", 1) && it.follows(VERBS, 2)))
            else {
                continue;
            };
            let is_word = !hash.contains(char::is_numeric) || !hash.contains(char::is_alphabetic);
            let is_foreign = passage.links().next().is_some()
                || passage.text().contains("://")
                || context.says(ELSEWHERE);
            let is_sample = is_word
                || SAMPLES.iter().any(|it| hash.starts_with(it))
                || context.says("e.g example");
            let doubt = is_foreign
                .then_some("it may be another repository's")
                .or(is_sample.then_some("it may be an example"))
                .or(found.doubt_of_subject());
            found.add(passage.block.in_file(&range), hash, move |_, observer| {
                let check = Check::GitAncestor(GitAncestor {
                    rev: hash.to_owned(),
                    of: repository.tip.clone(),
                });
                // A short hash may fit several objects, and then names none.
                let objects = git.text(&["rev-parse", &format!("--disambiguate={hash}")]);
                Some(match (objects.as_deref(), git.is_shallow()) {
                    (Ok(""), Ok(false)) => {
                        Fault::new(&UNKNOWN_COMMIT, format!("this repository has no commit {hash}"))
                            .unless(doubt)
                    }
                    (Ok(""), Ok(true)) => Verdict::Unchecked(
                        "the clone is shallow; run git fetch --unshallow".to_owned(),
                    ),
                    (Ok(""), Err(error)) => Verdict::Unchecked(error.to_string()),
                    _ => confirm(check, observer),
                })
            });
        }
    }
}

/// Whether the document says, as in "audited against 371df32", that it is about an earlier commit.
pub(super) fn has_pin(scan: &Scan<'_>) -> bool {
    const PHRASES: [&str; 7] =
        ["against", "as of", "at commit", "baseline", "line numbers", "reviewed", "snapshot"];
    let Scan { repository, document, .. } = scan;
    let pins = document.prose.blocks.iter().filter(|it| {
        // "Tested against" an earlier commit is said of work on this one.
        let words = ["tested", "benchmarked", "compared", "rebased", "built"]
            .iter()
            .fold(it.text.to_lowercase(), |words, verb| {
                words.replace(&format!("{verb} against"), "")
            });
        PHRASES.iter().any(|phrase| words.contains(phrase))
    });
    let mut hashes = pins
        .flat_map(|it| it.text.split(|c: char| !c.is_alphanumeric()))
        .filter(|it| is_commit_hash(it) && it.contains(char::is_numeric));
    let is_earlier = |git: &Git, hash| {
        git.commit(hash)
            .is_ok_and(|commit| git.commit(&repository.tip).is_ok_and(|tip| tip != commit))
    };
    repository
        .git
        .as_ref()
        .is_some_and(|git| hashes.by_ref().take(3).any(|hash| is_earlier(git, hash)))
}
