//! The protocol's profile of RFC 3339.

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

/// Parses a timestamp with a `T`, an offset, a year from 0001 and no leap second.
pub fn parse_timestamp(text: &str) -> Option<OffsetDateTime> {
    let text = text.trim();
    // `time` also takes other separators, year 0000 and second 60.
    let in_profile = matches!(text.get(10..11), Some("T" | "t")) && text.get(17..19) != Some("60");
    OffsetDateTime::parse(text, &Rfc3339).ok().filter(|time| in_profile && time.year() > 0)
}

/// To the second.
pub fn format_timestamp(time: OffsetDateTime) -> String {
    time.truncate_to_second().format(&Rfc3339).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_profile() {
        let noon = parse_timestamp("2026-01-05T12:00:00Z").unwrap();
        for same in [
            " 2026-01-05t12:00:00z\n",
            "2026-01-05T13:30:00+01:30",
            "2026-01-05T12:00:00.000000000000-00:00",
        ] {
            assert_eq!(parse_timestamp(same), Some(noon), "{same}");
        }
        for edge in ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"] {
            assert!(parse_timestamp(edge).is_some_and(|time| !(time - noon).is_zero()), "{edge}");
        }
        for bad in [
            "2026-01-05 12:00:00Z",
            "2026-01-05T12:00:00",
            "2026-01-05",
            "2026-02-30T12:00:00Z",
            "2016-12-31T23:59:60Z",
            "2026-01-05T12:00:00+00:99",
            "2026-01-05T12:00:00+24:00",
            "0000-01-01T00:00:00Z",
            "２０２６-01-05T12:00:00Z",
        ] {
            assert_eq!(parse_timestamp(bad), None, "{bad}");
        }
    }
}
