//! Frontmatter as Claude Code is documented to read it. Every key is optional, and a skill whose
//! YAML is broken still loads, but is never chosen by the model.

use super::rules::ADVICE;
use super::{Loaded, Review, spec, yaml};

/// The list of skills shows no more of a description.
const MAX_DESCRIPTION: usize = 1536;

pub(super) fn review(review: &mut Review<'_>) -> Loaded {
    let mut loaded = Loaded { name: review.folder_name.clone(), body_start: 0 };
    let Some((front, body_start)) = crate::frontmatter::fenced(review.source.text) else {
        let message = "there is no frontmatter between two lines of --- at the very top, and so no description";
        review.report_line(&ADVICE, 1, message);
        return loaded;
    };
    loaded.body_start = body_start;
    let root = match yaml::parse(front) {
        Ok(yaml) => yaml.root,
        Err((line, why)) => {
            let message = format!(
                "this is not YAML ({why}), so the skill may load with no description to be chosen by"
            );
            review.report_line(&ADVICE, line, message);
            return loaded;
        }
    };
    let get = |key| root.as_ref().and_then(|root| root.get(key));
    match get("description").as_ref().and_then(|node| Some((node.line, node.scalar()?))) {
        Some((line, text)) if text.chars().count() > MAX_DESCRIPTION => {
            review.report_line(
                &ADVICE,
                line,
                format!("the description is cut off at {MAX_DESCRIPTION} characters"),
            );
        }
        Some((_, text)) if !text::is_blank(text) => {}
        _ => review.report_line(
            &ADVICE,
            1,
            "there is no description, and that is how an agent chooses a skill",
        ),
    }
    if let Some(node) = get("name") {
        let name = node.scalar().unwrap_or_default();
        match spec::name_fault(name) {
            Some(fault) => review.report_line(&ADVICE, node.line, fault),
            None => loaded.name = name.to_owned(),
        }
    }
    loaded
}
