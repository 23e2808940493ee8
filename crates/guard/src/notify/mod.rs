//! Sends alerts on, at least once each, and never on the thread or in the process that raised them.

mod sinks;

use std::thread;
use std::time::Duration;

use diagnostics::wording::shortened;
use serde_json::Value;
use time::OffsetDateTime;
use web::Fetcher;

use self::sinks::Sink;
pub(crate) use self::sinks::Sinks;
use crate::alert::Alert;
use crate::{Error, Guard};

const TIMEOUT: Duration = Duration::from_secs(10);
const TICK: Duration = Duration::from_millis(100);
/// With waits that double from a second to an hour, these take about a day.
const ATTEMPTS: u32 = 35;
const LONGEST_WAIT_SECONDS: u64 = 3600;
/// A service may ask for longer. Telegram does, and refuses every request until then.
const LONGEST_ASKED_SECONDS: u64 = 48 * 3600;
/// A command does not stay for a retry that is further off.
const COMMAND_WAITS_SECONDS: i64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    /// Nothing is due soon.
    Idle,
    /// A signal comes.
    Interrupted,
}

struct Failure {
    why: String,
    /// `None` if trying again cannot help. Otherwise the least seconds to wait.
    wait: Option<u64>,
}

/// One thread for each service, so that one that hangs holds up no other.
pub(crate) fn deliver(guard: &Guard, until: Until) -> Result<(), Error> {
    let sinks = Vec::from_iter(guard.config.alerts.each());
    let names = Vec::from_iter(sinks.iter().map(|sink| sink.name));
    let removed = guard.store.fail_other_than(&names, OffsetDateTime::now_utc().unix_timestamp());
    let sent = system::threads::on_own_threads(&sinks, |sink| deliver_to(guard, sink, until));
    // As in `deliver_to`, the service outlasts a store that is busy.
    sent.into_iter().chain((until == Until::Idle).then_some(removed)).collect()
}

fn deliver_to(guard: &Guard, sink: &Sink<'_>, until: Until) -> Result<(), Error> {
    let fetcher = Fetcher::new(sink.reach);
    while !system::process::was_interrupted() {
        let now = OffsetDateTime::now_utc().unix_timestamp();
        let step = guard.store.next_due(sink.name).and_then(|due| match due {
            Some(due) if due <= now => send_one(guard, sink, &fetcher, now).map(|()| Some(now)),
            later => Ok(later),
        });
        match step {
            Ok(Some(due)) if due <= now => continue,
            Ok(due)
                if until == Until::Idle
                    && due.is_none_or(|due| due > now + COMMAND_WAITS_SECONDS) =>
            {
                break;
            }
            Err(error) if until == Until::Idle => return Err(error),
            // The service outlasts a store that is busy or full. Its routes report that.
            _ => thread::sleep(TICK),
        }
    }
    Ok(())
}

fn send_one(guard: &Guard, sink: &Sink<'_>, fetcher: &Fetcher, now: i64) -> Result<(), Error> {
    let Some(delivery) = guard.store.take_due(sink.name, now)? else { return Ok(()) };
    let Err(Failure { why, wait }) = send(guard, sink, fetcher, &delivery.alert) else {
        return guard.store.delivered(sink.name, &delivery);
    };
    let doubling = 1_u64 << delivery.attempts.saturating_sub(1).min(16);
    let wait = wait
        .filter(|_| delivery.attempts < ATTEMPTS)
        .map(|least| least.min(LONGEST_ASKED_SECONDS).max(doubling.min(LONGEST_WAIT_SECONDS)));
    // The clock is read in whole seconds, so one more makes sure of the least wait.
    let due = wait
        .map(|wait| (OffsetDateTime::now_utc().unix_timestamp() + 1).saturating_add_unsigned(wait));
    guard.store.failed(sink.name, &delivery, &why, due)
}

fn send(guard: &Guard, sink: &Sink<'_>, fetcher: &Fetcher, alert: &Alert) -> Result<(), Failure> {
    let again = |why: String| Failure { why, wait: Some(0) };
    let request =
        sink.request(alert, &guard.config.folder).map_err(|error| again(error.to_string()))?;
    let receipt = fetcher
        .post(&request.url, &request.headers, &request.body.to_string(), TIMEOUT)
        .map_err(|error| match error {
            web::Error::Private(address) => {
                again(format!("{address} is a private address; allow_private = true permits it"))
            }
            // The address may hold a token.
            other => again(
                shortened(
                    &scanner::secrets::redact(&other.to_string().replace(&request.url, "the URL")),
                    200,
                )
                .into_owned(),
            ),
        })?;
    let reply = serde_json::from_slice::<Value>(&receipt.body).unwrap_or_default();
    let mut why = format!("the status is {}", receipt.status);
    if let Some(description) = reply["description"].as_str().filter(|_| sink.name == "telegram") {
        why += &format!(" ({})", shortened(&scanner::secrets::redact(description), 200));
    }
    if let Some(chat) = reply["parameters"]["migrate_to_chat_id"].as_i64() {
        why += &format!("; the group's chat_id is now {chat}");
    }
    match receipt.status {
        200..300 => Ok(()),
        // An earlier attempt got through.
        409 if sink.name == "opik" => Ok(()),
        // A key can be mended, and the alert then still arrives.
        401 | 403 | 404 | 408 | 429 | 500.. => {
            let asked = reply["parameters"]["retry_after"].as_u64().or(receipt.retry_after);
            Err(Failure { why, wait: Some(asked.unwrap_or_default()) })
        }
        _ => Err(Failure { why, wait: None }),
    }
}
