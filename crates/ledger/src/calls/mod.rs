//! The table of what can be asked of a ledger. The command line, the server, its description and its
//! client are all read from here, so that they cannot drift apart.

mod arguments;

use command::Answer;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::arguments::*;
use crate::assertions::Proposal;
use crate::render::Render;
use crate::{Error, Fault, Kind, Ledger, Result, Upload, pack};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Its arguments are the query. It changes nothing but the log.
    Get,
    /// Its arguments are a body of JSON.
    Post,
    /// The same, where that may hold a whole file.
    PostLarge,
}

pub trait Call: Serialize + DeserializeOwned + JsonSchema {
    const METHOD: Method;
    /// Below `/v1/`.
    const PATH: &str;

    fn run(self, ledger: &Ledger) -> Result<Answer>;
}

/// A [`Call`] without its type.
pub(crate) struct Route {
    pub(crate) method: Method,
    pub(crate) path: &'static str,
    pub(crate) schema: fn(&mut SchemaGenerator) -> Schema,
    /// It takes the query or the body.
    pub(crate) run: fn(&[u8], &Ledger) -> Result<Answer>,
}

fn parse_and_run<C: Call>(given: &[u8], ledger: &Ledger) -> Result<Answer> {
    let call = match C::METHOD {
        Method::Get => serde_urlencoded::from_bytes(given).map_err(|why| why.to_string()),
        _ if given.is_empty() => serde_json::from_str("{}").map_err(|why| why.to_string()),
        _ => serde_json::from_slice(given).map_err(|why| why.to_string()),
    };
    call.map_err(|why| Error::unable(Fault::MalformedRequest(why))).and_then(|it: C| it.run(ledger))
}

macro_rules! calls {
    ($($method:ident $path:literal $call:ty => |$it:pat_param, $ledger:ident| $run:expr;)+) => {
        $(impl Call for $call {
            const METHOD: Method = Method::$method;
            const PATH: &str = $path;

            fn run(self, $ledger: &Ledger) -> Result<Answer> {
                let $it = self;
                $run
            }
        })+

        pub(crate) static ROUTES: &[Route] = &[$(Route {
            method: Method::$method,
            path: $path,
            schema: <$call>::json_schema,
            run: parse_and_run::<$call>,
        }),+];
    };
}

// `export` is not here, since its reply is a file of any size.
calls! {
    Get "whoami" Whoami => |_, ledger| ledger.identity()?.answer();
    Post "grant" Grant => |it, ledger| ledger.grant(it.grantee, it.wall, it.role)?.answer();
    Post "revoke" Revoke => |it, ledger| ledger.revoke(&it.grantee, &it.wall)?.answer();
    Get "grants" Grants => |_, ledger| ledger.grants()?.answer();
    Post "admin/add" AddAdministrator => |it, ledger| ledger.appoint(it.name)?.answer();
    Post "admin/remove" RemoveAdministrator => |it, ledger| ledger.dismiss(&it.name)?.answer();
    Get "admin/list" Administrators => |_, ledger| ledger.administrators()?.answer();
    Post "token/create" CreateToken => |it, ledger| ledger.create_token(it.bearer.clone(), it.life()?)?.answer();
    Post "token/revoke" RevokeToken => |it, ledger| ledger.revoke_token(&it.id)?.answer();
    Get "token/list" Tokens => |_, ledger| ledger.tokens()?.answer();

    PostLarge "ingest" Upload => |it, ledger| ledger.ingest(it)?.answer();
    Post "promote" Promote => |it, ledger| ledger.promote(&it.source, it.retain_until.as_ref())?.answer();
    Get "sources" Sources => |it, ledger| ledger.sources(it.matter.as_ref())?.answer();
    Get "save" Save => |it, ledger| ledger.save(&it.source)?.answer();

    Post "assert" Proposal => |it, ledger| ledger.assert(&it, None)?.answer();
    PostLarge "assert-all" AssertAll => |it, ledger| ledger.assert_all(&it.assertions)?.answer();
    Post "supersede" Supersede => |it, ledger| ledger.assert(&it.assertion, Some(&it.id))?.answer();
    Post "carry-forward" CarryForward => |it, ledger| ledger.carry_forward(&it.source)?.answer();
    Post "review" Review => |it, ledger| ledger.review(&it.id, it.decision, it.reason.as_deref())?.answer();
    Get "queue" Queue => |it, ledger| ledger.queue(it.matter.as_ref())?.answer();
    Get "history" History => |it, ledger| ledger.history(&it.id)?.answer();
    Get "context" Context => |it, ledger| ledger.context(&it.id)?.answer();
    Get "show" Show => |Show { id }, ledger| match id.kind() {
        Some(Kind::Source) => ledger.source(&id)?.answer(),
        Some(Kind::Pack) => ledger.contents(&id)?.answer(),
        Some(Kind::Action) => ledger.action(&id)?.answer(),
        _ => ledger.assertion(&id)?.answer(),
    };

    Post "pack" pack::Request => |it, ledger| ledger.pack(&it)?.answer();
    Get "verify-pack" VerifyPack => |it, ledger| ledger.verify_pack(&it.id)?.answer();
    PostLarge "action/propose" Propose => |it, ledger| ledger.propose(&it.action.0, &it.pack)?.answer();
    Post "action/approve" Approve => |it, ledger| ledger.approve(&it.id)?.answer();
    PostLarge "action/authorize" Authorize => |it, ledger| ledger.authorize(&it.id, &it.action.0)?.answer();
    Get "action/list" Actions => |_, ledger| ledger.actions()?.answer();

    Post "hold" Hold => |it, ledger| ledger.hold(&it.source, !it.release)?.answer();
    Post "retain" Retain => |it, ledger| ledger.retain(&it.source, it.last_day()?)?.answer();
    Post "delete" Delete => |it, ledger| ledger.delete(&it.source)?.answer();
    Post "expire" Expire => |_, ledger| ledger.expire()?.answer();
    Get "audit" Audit => |it, ledger| match it.verify || it.head.is_some() {
        true => ledger.verify(it.head.as_deref())?.answer(),
        false => ledger.log(it.after, it.last)?.answer(),
    };
}
