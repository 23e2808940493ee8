//! Times and dates in UTC, at a fixed width, so that their text sorts as they do.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use time::{Duration, OffsetDateTime, UtcOffset};

/// To the millisecond.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Moment(pub(crate) String);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Day(pub(crate) String);

impl Moment {
    pub fn now() -> Self {
        Self::of_utc(OffsetDateTime::now_utc())
    }

    fn of_utc(time: OffsetDateTime) -> Self {
        let (hour, minute, second, milli) = time.to_hms_milli();
        Self(format!("{}T{hour:02}:{minute:02}:{second:02}.{milli:03}Z", time.date()))
    }

    pub fn day(&self) -> Day {
        Day(self.0.chars().take(10).collect())
    }

    pub fn time(&self) -> Option<OffsetDateTime> {
        record::parse_timestamp(self)
    }

    pub(crate) fn after(&self, wait: std::time::Duration) -> Option<Self> {
        Some(Self::of_utc(self.time()?.checked_add(wait.try_into().ok()?)?))
    }

    pub fn days_later(&self, days: i64) -> Option<Day> {
        Some(Self::of_utc(self.time()?.checked_add(Duration::days(days))?).day())
    }
}

impl FromStr for Moment {
    type Err = &'static str;

    /// A date alone stands for its end.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let whole = if text.len() == 10 { &format!("{text}T23:59:59.999Z") } else { text };
        let time =
            record::parse_timestamp(whole).and_then(|time| time.checked_to_offset(UtcOffset::UTC));
        time.filter(|time| time.year() > 0)
            .map(Self::of_utc)
            .ok_or("expected a date such as 2026-01-05, or a time such as 2026-01-05T10:00:00Z")
    }
}

impl TryFrom<String> for Moment {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl FromStr for Day {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let moment = text.parse::<Moment>().ok().filter(|_| text.len() == 10);
        moment.map(|it| it.day()).ok_or("expected a date such as 2026-01-05")
    }
}

impl TryFrom<String> for Day {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_brought_to_utc_and_a_date_stands_for_its_end() {
        let read = |text: &str| text.parse::<Moment>().map(|it| it.0);
        assert_eq!(read("2026-01-01T00:30:00+01:00").unwrap(), "2025-12-31T23:30:00.000Z");
        assert_eq!(read("2026-01-05").unwrap(), "2026-01-05T23:59:59.999Z");
        assert!(
            ["2026-02-30", "5 Jan 2026", "9999-12-31T23:00:00-05:00"]
                .into_iter()
                .all(|it| read(it).is_err())
        );
    }
}
