//! Units of measure, each under one name for all its spellings.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The first spelling is the name. Those that are also common words, such as `in`, are left out.
const UNITS: &[&str] = &[
    "ns nanosecond nanoseconds",
    "μs \u{b5}s us microsecond microseconds",
    "ms msec millis millisecond milliseconds",
    "s sec secs second seconds",
    "min mins minute minutes",
    "h hr hrs hour hours",
    "d day days",
    "week weeks",
    "month months",
    "year years yr yrs",
    "decade decades",
    "character characters chars",
    "token tokens",
    "bit bits",
    "b byte bytes",
    "kb kib ki kilobyte kilobytes",
    "mb mib mi megabyte megabytes",
    "gb gib gi gigabyte gigabytes",
    "tb tib ti terabyte terabytes",
    "kbit kbits kbps kilobit kilobits",
    "mbit mbits mbps megabit megabits",
    "gbit gbits gbps gigabit gigabits",
    "% percent pct",
    "pp percentage",
    "x × times fold",
    "kw kilowatt kilowatts",
    "mw megawatt megawatts",
    "gw gigawatt gigawatts",
    "μg \u{b5}g mcg microgram micrograms",
    "mg milligram milligrams",
    "g gram grams",
    "kg kilogram kilograms",
    "lb lbs",
    "tonne tonnes",
    "ml millilitre millilitres milliliter milliliters",
    "l litre litres liter liters",
    "mm millimetre millimetres millimeter millimeters",
    "cm centimetre centimetres centimeter centimeters",
    "metre metres meter meters",
    "km kilometre kilometres kilometer kilometers",
    "mile miles",
    "ft foot feet",
    "inch inches",
    "$ usd dollar dollars",
    "€ eur euro euros",
    "£ gbp",
    "¥ jpy yen",
];

/// Units of one kind, each in terms of one of them.
const SCALES: &[&[(&str, f64)]] = &[
    &[
        ("ns", 1e-9),
        ("μs", 1e-6),
        ("ms", 1e-3),
        ("s", 1.0),
        ("min", 60.0),
        ("h", 3600.0),
        ("d", 86_400.0),
        ("week", 604_800.0),
    ],
    &[("month", 1.0), ("year", 12.0), ("decade", 120.0)],
    &[
        ("mm", 1e-3),
        ("cm", 1e-2),
        ("metre", 1.0),
        ("km", 1e3),
        ("inch", 0.0254),
        ("ft", 0.3048),
        ("mile", 1609.344),
    ],
    &[("μg", 1e-6), ("mg", 1e-3), ("g", 1.0), ("kg", 1e3), ("tonne", 1e6), ("lb", 453.592_37)],
    &[("kw", 1.0), ("mw", 1e3), ("gw", 1e6)],
    &[("kbit", 1.0), ("mbit", 1e3), ("gbit", 1e6)],
];
/// Each is 1,000 or 1,024 times the one before it.
const SIZES: &[&str] = &["b", "kb", "mb", "gb", "tb"];

/// The name of the unit that `word` spells, in any case.
pub fn named(word: &str) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let name = |all: &'static str| all.split(' ').next().unwrap_or(all);
        UNITS.iter().flat_map(|all| all.split(' ').map(|spelling| (spelling, name(all)))).collect()
    });
    NAMES.get(&*word.to_lowercase()).copied()
}

pub(crate) fn is_currency(name: &str) -> bool {
    matches!(name, "$" | "€" | "£" | "¥")
}

/// Whether [`factors`] can lead to it.
pub fn is_convertible(name: &str) -> bool {
    name == "%"
        || SIZES.contains(&name)
        || SCALES.iter().copied().flatten().any(|(known, _)| *known == name)
}

/// What a number of `from` may be multiplied by to give it in `to`. A bare number may be bytes, or a share of one.
pub fn factors(from: &str, to: &str) -> impl Iterator<Item = f64> + use<> {
    let within =
        |scale: &[(&str, f64)], name: &str| scale.iter().find(|it| it.0 == name).map(|it| it.1);
    let step = |name: &str| SIZES.iter().position(|known| *known == name).map(|it| it as i32);
    let scaled = SCALES.iter().find_map(|scale| Some(within(scale, from)? / within(scale, to)?));
    let steps = if from.is_empty() { Some(0) } else { step(from) }.zip(step(to));
    let sizes = steps.map(|(from, to)| [1000_f64, 1024.0].map(|base| base.powi(from - to)));
    let share = (from.is_empty() && to == "%").then_some(100.0);
    scaled.or(share).into_iter().chain(sizes.into_iter().flatten())
}

/// Whether two names may mean one unit. An empty one may mean any.
pub fn agree(a: &str, b: &str) -> bool {
    let may_mean = |short: &str, long: &str| {
        matches!(
            (short, long),
            ("", _)
                | ("m", "min" | "metre" | "month" | "mb")
                | ("g", "gb")
                | ("y", "year")
                | ("w", "week")
        )
    };
    a == b || may_mean(a, b) || may_mean(b, a)
}
