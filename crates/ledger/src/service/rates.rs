//! How often a client may ask. A token that has worked has its own allowance, and all others from one
//! address share one, so that guessing costs the database little and locks nobody out who is at work.

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use text::Sha256;

const STRANGERS_A_SECOND: NonZeroU32 = NonZeroU32::new(50).unwrap();
/// With so many addresses known, those that have been quiet are forgotten.
const MOST_ADDRESSES: usize = 10_000;

pub(super) struct Rates {
    quota: Quota,
    tokens: Mutex<HashMap<String, DefaultDirectRateLimiter>>,
    strangers: DefaultKeyedRateLimiter<IpAddr>,
}

impl Rates {
    pub(super) fn new(a_second: NonZeroU32) -> Self {
        let strangers = RateLimiter::keyed(Quota::per_second(STRANGERS_A_SECOND));
        Self { quota: Quota::per_second(a_second), tokens: Mutex::default(), strangers }
    }

    pub(super) fn allow(&self, digest: &Sha256, address: IpAddr) -> bool {
        if let Some(own) = self.tokens().get(&**digest) {
            return own.check().is_ok();
        }
        if self.strangers.len() > MOST_ADDRESSES {
            self.strangers.retain_recent();
        }
        self.strangers.check_key(&address).is_ok()
    }

    pub(super) fn note(&self, digest: &Sha256, has_worked: bool) {
        if has_worked {
            self.tokens()
                .entry(digest.to_string())
                .or_insert_with(|| RateLimiter::direct(self.quota));
        } else {
            self.tokens().remove(&**digest);
        }
    }

    fn tokens(&self) -> MutexGuard<'_, HashMap<String, DefaultDirectRateLimiter>> {
        self.tokens.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
