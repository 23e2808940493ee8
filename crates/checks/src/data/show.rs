//! A value as text, for evidence and messages.

use diagnostics::wording::shortened;

use super::{Node, Value};

impl Node {
    /// A string as itself, and anything else as JSON, cut after about `limit` bytes.
    pub(crate) fn shown(&self, limit: usize) -> String {
        let mut out = String::new();
        match &*self.value {
            Value::Text(text) => out.push_str(text),
            _ => self.write(&mut out, limit),
        }
        shortened(&out, limit).into_owned()
    }

    fn write(&self, out: &mut String, limit: usize) {
        let string = |text: &str| serde_json::Value::from(text).to_string();
        let (brackets, children): (_, Vec<_>) = match &*self.value {
            Value::Null => return out.push_str("null"),
            Value::Bool(value) => return out.push_str(&value.to_string()),
            Value::Number(number) => return out.push_str(number),
            Value::Text(text) => return out.push_str(&string(text)),
            Value::List(items) => {
                (['[', ']'], items.iter().map(|item| (String::new(), item)).collect())
            }
            Value::Map(members) => {
                (['{', '}'], members.iter().map(|(key, node)| (string(key) + ": ", node)).collect())
            }
        };
        out.push(brackets[0]);
        for (index, (label, child)) in children.into_iter().enumerate() {
            if out.len() > limit {
                break;
            }
            out.extend([if index == 0 { "" } else { ", " }, &label]);
            child.write(out, limit);
        }
        out.push(brackets[1]);
    }
}
