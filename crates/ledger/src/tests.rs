//! No sequence of operations leaks across a wall. Each is played in two ledgers, one of which leaves
//! out all that happens behind the wall, and those outside it must not be able to tell them apart.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tempfile::TempDir;
use testing::database::Database;

use crate::access::Role;
use crate::assertions::{Decision, Proposal, Risk};
use crate::audit::Operation;
use crate::pack::Request;
use crate::session::Session;
use crate::store::Store;
use crate::{Content, Error, Id, Kind, Ledger, Location, Name, Result, Upload};

const WORDS: [&str; 4] = ["hearing", "appeal", "invoice", "witness"];

/// Its numbers choose among words, origins, earlier ids and the like.
#[derive(Clone, Copy, Debug)]
struct Step {
    is_hidden: bool,
    verb: Verb,
    picks: [usize; 4],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Ingest,
    Assert,
    Supersede,
    Carry,
    Review,
    Pack,
    Act,
    Look,
    Delete,
    Regrant,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Verb::*;
    let verbs = vec![
        Ingest, Ingest, Assert, Assert, Assert, Assert, Supersede, Carry, Review, Pack, Pack, Act,
        Look, Look, Delete, Regrant,
    ];
    let step = |verb| {
        (any::<bool>(), verb, [0..60usize, 0..60, 0..60, 0..60])
            .prop_map(|(is_hidden, verb, picks)| Step { is_hidden, verb, picks })
    };
    let (opening, rest) = (
        prop::collection::vec(step(Just(Ingest).boxed()), 5),
        prop::collection::vec(step(prop::sample::select(verbs).boxed()), 40),
    );
    (opening, rest).prop_map(|(opening, rest)| [opening, rest].concat())
}

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

/// A place for a ledger: in PostgreSQL if the tests were given one, and else in a file.
pub(crate) struct Scratch(TempDir, Option<Database>);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), Database::fresh())
    }

    pub(crate) fn location(&self) -> Location {
        let in_file = || Location::File(self.0.path().join("l.db"));
        self.1.as_ref().map_or_else(in_file, |it| Location::Postgres(it.url.clone()))
    }
}

fn told(result: Result<impl serde::Serialize>) -> Value {
    result.map_or_else(|why| json!({"refused": format!("{why:?}")}), |it| json!(it))
}

struct World {
    ledgers: HashMap<&'static str, Ledger>,
    scratch: Scratch,
    /// What each step made, and whether that is hidden.
    made: Vec<(Id, bool)>,
}

impl World {
    /// `both` is behind both walls, and `member` and `reviewer` only behind `open`.
    fn new() -> Self {
        let scratch = Scratch::new();
        let file = scratch.location();
        Ledger::init(&file, &name("admin")).unwrap();
        let open = |actor| (actor, Ledger::open(&file, name(actor)).unwrap());
        let ledgers = HashMap::from(["admin", "both", "member", "reviewer"].map(open));
        for (actor, wall, role) in [
            ("both", "open", Role::Reviewer),
            ("both", "closed", Role::Reviewer),
            ("member", "open", Role::Member),
            ("reviewer", "open", Role::Reviewer),
        ] {
            ledgers["admin"].grant(name(actor), name(wall), role).unwrap();
        }
        Self { scratch, ledgers, made: Vec::new() }
    }

    /// One that is hidden, one that is not, or for `None` any.
    fn pick(&self, kind: Kind, is_hidden: Option<bool>, pick: usize) -> Id {
        let fit = self
            .made
            .iter()
            .filter(|(id, its)| id.kind() == Some(kind) && is_hidden.is_none_or(|it| it == *its));
        fit.cycle().nth(pick).map_or_else(|| "none".to_owned().into(), |(id, _)| id.clone())
    }

    fn play(&self, Step { is_hidden, verb, picks: [a, b, c, d] }: Step) -> Value {
        let (admin, member, reviewer) =
            (&self.ledgers["admin"], &self.ledgers["member"], &self.ledgers["reviewer"]);
        let actor = if is_hidden { &self.ledgers["both"] } else { [member, reviewer][d % 2] };
        // Those outside try every id. What is done inside rests on something hidden.
        let pick = |kind, pick| self.pick(kind, is_hidden.then_some(true), pick);
        let (word, matter) = (|pick: usize| WORDS[pick % 4], name(["m", "m", "m", "n"][c % 4]));
        match verb {
            Verb::Ingest => {
                let mail = format!(
                    "From: a@a.example\nSubject: {}\nMessage-ID: <{}@a>\nReferences: <{}@a>\n\nIt is noted: {}.\n",
                    word(c),
                    a % 4,
                    b % 4,
                    word(a)
                );
                let conversation = (is_hidden && d % 3 == 0).then(|| name("chat"));
                let wall =
                    name(if is_hidden && conversation.is_none() { "closed" } else { "open" });
                told(actor.ingest(Upload {
                    ocr: None,
                    name: "a.eml".to_owned(),
                    content: Content(mail.into()),
                    path: None,
                    keep_unquotable: false,
                    matter,
                    wall,
                    retain_until: None,
                    conversation,
                    origin: (b % 2 == 0).then(|| "a".to_owned()),
                    keep_only: Vec::new(),
                }))
            }
            Verb::Assert | Verb::Supersede => {
                let sources = [pick(Kind::Source, a), self.pick(Kind::Source, None, b)];
                let source = Vec::from_iter(
                    sources.iter().take(1 + usize::from(c % 3 == 0)).map(Id::to_string),
                );
                let proposal = Proposal {
                    claim: format!("The {} follows the {}", word(b), word(c)),
                    quote: vec!["It is noted".to_owned(); source.len()],
                    source,
                    risk: [Risk::Low, Risk::High][a % 2],
                    subject: Some(word(b % 2).to_owned()),
                    predicate: Some("follows".to_owned()),
                    value: Some(word(c).to_owned()),
                    ..Proposal::default()
                };
                let old =
                    (verb == Verb::Supersede).then(|| self.pick(Kind::Assertion, None, d / 2));
                told(actor.assert(&proposal, old.as_ref()))
            }
            Verb::Carry => told(actor.carry_forward(&pick(Kind::Source, a))),
            Verb::Review => told(actor.review(
                &pick(Kind::Assertion, a),
                [Decision::Accept, Decision::Dispute, Decision::Revoke][b % 3],
                None,
            )),
            Verb::Pack => {
                let (query, conversation) =
                    (format!("{} {}", word(a), word(b)), Some(name("chat")));
                told(actor.pack(&Request {
                    matter,
                    query,
                    budget: 60 + 10 * a as u64,
                    as_of: None,
                    passages: Some(2),
                    semantic: false,
                    conversation,
                }))
            }
            Verb::Act => {
                let action = pick(Kind::Action, b);
                let others =
                    [told(reviewer.approve(&action)), told(actor.authorize(&action, b"send"))];
                let mut proposed = told(actor.propose(b"send", &pick(Kind::Pack, a)));
                proposed["others"] = json!(others);
                proposed
            }
            // To promote is to disclose, so only those outside try it.
            Verb::Look if is_hidden => self.look(actor, a),
            Verb::Look => {
                json!([self.look(actor, a), told(actor.promote(&pick(Kind::Source, b), None))])
            }
            Verb::Delete => {
                json!(admin.delete(&self.pick(Kind::Source, Some(is_hidden), a)).is_ok())
            }
            Verb::Regrant => {
                let (actor, wall) = if is_hidden { ("both", "closed") } else { ("member", "open") };
                json!(
                    admin
                        .grant(name(actor), name(wall), [Role::Member, Role::Reviewer][a % 2])
                        .is_ok()
                )
            }
        }
    }

    fn look(&self, actor: &Ledger, pick: usize) -> Value {
        let [source, assertion, pack, action] =
            [Kind::Source, Kind::Assertion, Kind::Pack, Kind::Action]
                .map(|kind| self.pick(kind, None, pick));
        json!([
            [told(actor.source(&source)), told(actor.hold(&source, true))],
            [
                told(actor.assertion(&assertion)),
                told(actor.history(&assertion)),
                told(actor.context(&assertion))
            ],
            [
                told(actor.verify_pack(&pack)),
                told(actor.contents(&pack)),
                told(actor.action(&action))
            ],
            [
                told(actor.sources(None)),
                told(actor.queue(None)),
                told(actor.grants()),
                told(actor.log(0, None)),
                told(actor.identity()),
                told(actor.actions())
            ],
        ])
    }
}

/// With each id as its number in `known`, and without times.
fn normal(reply: &Value, known: &mut Vec<String>) -> String {
    let text = reply.to_string().replace("ledger:", "");
    let word = |word: &str| {
        if Id::from(word.to_owned()).kind().is_none() {
            return if word.contains('T') && word.ends_with('Z') {
                String::new()
            } else {
                word.to_owned()
            };
        }
        if !known.iter().any(|it| it == word) {
            known.push(word.to_owned());
        }
        format!("#{}", known.iter().position(|it| it == word).unwrap())
    };
    Vec::from_iter(text.split(['"', ' ', '\\', ';', ',']).map(word)).join(" ")
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(10), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn nothing_behind_a_wall_can_be_told_from_outside(steps in steps()) {
        let (mut whole, mut outside, mut known) = (World::new(), World::new(), [Vec::new(), Vec::new()]);
        let last_looks = (0..4).map(|pick| Step { is_hidden: false, verb: Verb::Look, picks: [pick; 4] });
        for step in steps.into_iter().chain(last_looks) {
            let reply = whole.play(step);
            let other = if step.is_hidden { reply.clone() } else { outside.play(step) };
            if !step.is_hidden {
                prop_assert_eq!(normal(&reply, &mut known[0]), normal(&other, &mut known[1]), "{:?}", step);
            }
            // A pack that has nothing from behind the wall is no secret.
            if !step.is_hidden || step.verb != Verb::Pack || reply.to_string().contains("closed") {
                for (world, reply) in [(&mut whole, reply), (&mut outside, other)] {
                    world.made.extend(reply["id"].as_str().map(|id| (id.to_owned().into(), step.is_hidden)));
                }
            }
        }
        prop_assert_eq!(whole.ledgers["admin"].verify(None).unwrap().faults, [""; 0]);
    }
}

#[test]
fn what_was_read_is_read_again_if_the_ledger_changes_before_it_is_logged() {
    let world = World::new();
    let (admin, member) = (&world.ledgers["admin"], &world.ledgers["member"]);
    let is_first = std::cell::Cell::new(true);
    let walls = std::thread::scope(|scope| {
        let location = world.scratch.location();
        member.disclose(None, |session| {
            if is_first.replace(false) {
                let (location, actor) = (location.clone(), admin.actor.clone());
                scope.spawn(move || {
                    Ledger { store: Store::connect(&location)?, actor }
                        .revoke(&name("member"), &name("open"))
                });
                // On SQLite it can commit only once this reading ends, but it is first in line by then.
                std::thread::sleep(std::time::Duration::from_secs(1));
            }
            Ok(session.access.grants.len())
        })
    });
    let log = admin.log(0, Some(2)).unwrap().entries;
    assert_eq!(walls.unwrap() == 0, log[0].operation == Operation::Revoke, "{log:?}");
}

#[test]
fn a_denial_undoes_all_within_its_savepoint_and_nothing_before() {
    let world = World::new();
    let admin = &world.ledgers["admin"];
    let left = admin.store.write(|db| {
        let grants = db.grants(None)?;
        let deny_after_removing = |index: usize, inner: &dyn Fn() -> Result<()>| {
            let denied = db.with_savepoint(|| {
                db.remove_grant(&grants[index].id)?;
                inner()?;
                Session::of(db, &name("member"))?.require_administrator()
            });
            assert!(matches!(denied, Err(Error::Denied(..))));
            Ok(())
        };
        db.remove_grant(&grants[0].id)?;
        deny_after_removing(1, &|| {
            db.with_savepoint(|| db.remove_grant(&grants[2].id))?;
            deny_after_removing(3, &|| Ok(()))
        })?;
        Ok((grants.len(), db.grants(None)?.len()))
    });
    assert_eq!(left.unwrap(), (4, 3));
}
