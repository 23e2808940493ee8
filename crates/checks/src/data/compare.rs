//! Whether a value is the one that was typed.

use std::path::Path;

use bigdecimal::BigDecimal;
use diagnostics::Source;
use unicode_normalization::UnicodeNormalization;

use super::{Error, Node, Value, json};

impl Node {
    /// Whether `expected`, read as this value's type, is this value.
    pub(crate) fn is(&self, expected: &str) -> Result<bool, Error> {
        match &*self.value {
            Value::Text(text) => Ok(text.nfc().eq(expected.nfc())),
            Value::Number(number) => Ok(same_number(number, expected.trim())),
            // In any of YAML's spellings.
            Value::Bool(value) => Ok(expected.eq_ignore_ascii_case(&value.to_string())),
            Value::Null => Ok(expected == "~" || expected.eq_ignore_ascii_case("null")),
            _ => json::parse(&Source::new(Path::new(""), expected))
                .map_or(Ok(false), |expected| self.equals(&expected)),
        }
    }

    /// The work is bounded by the size of `expected`.
    fn equals(&self, expected: &Self) -> Result<bool, Error> {
        let pairs: Vec<_> = match (&*self.value, &*expected.value) {
            (Value::Null, Value::Null) => return Ok(true),
            (Value::Bool(a), Value::Bool(b)) => return Ok(a == b),
            (Value::Number(a), Value::Number(b)) => return Ok(same_number(a, b)),
            (Value::Text(_), Value::Text(text)) => return self.is(text),
            (Value::List(a), Value::List(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| Ok((Some(a), Some(b)))).collect()
            }
            (Value::Map(a), Value::Map(b)) if a.len() >= b.len() => a
                .iter()
                .map(|(key, _)| Ok((self.child(key)?, expected.child(key)?)))
                .collect::<Vec<Result<_, Error>>>(),
            _ => return Ok(false),
        };
        for pair in pairs {
            let (Some(actual), Some(expected)) = pair? else { return Ok(false) };
            if !actual.equals(expected)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Exactly, in decimal: `1.50` is `1.5`, and `0.1` is not `0.10000000000000001`.
fn same_number(a: &str, b: &str) -> bool {
    let value = |text: &str| -> Option<BigDecimal> {
        let text = text.replace('_', "").to_ascii_lowercase();
        let (sign, size) =
            text.strip_prefix('-').map_or((1, text.trim_start_matches('+')), |size| (-1, size));
        match [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((size.strip_prefix(prefix)?, radix)))
        {
            Some((digits, radix)) => {
                u128::from_str_radix(digits, radix).ok().map(|size| BigDecimal::from(size) * sign)
            }
            None => text.parse().ok(),
        }
    };
    a == b || value(a).is_some_and(|a| Some(a) == value(b))
}
