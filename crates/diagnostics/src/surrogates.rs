//! JSON as JavaScript writes it.

/// JavaScript writes an emoji that was cut in two as half a surrogate pair, which is no text. Where
/// there is one, every escaped surrogate becomes U+FFFD.
pub fn replace_lone_surrogates(json: &str) -> std::borrow::Cow<'_, str> {
    if !json.contains("\\ud") || serde_json::from_str::<serde_json::Value>(json).is_ok() {
        return json.into();
    }
    let mut parts = json.split("\\ud");
    let first = parts.next().unwrap_or_default().to_owned();
    let mend = |text: String, part: &str| match part.get(3..).filter(|_| part >= "8") {
        Some(rest) => text + "\\ufffd" + rest,
        None => text + "\\ud" + part,
    };
    parts.fold(first, mend).into()
}
