//! What `--record` writes: each value that the document or its QR bears on, with what they say.

use std::collections::HashSet;

use checks::Quote;
use diagnostics::{Level, Rule, Source};
use evidence::write::{Corroboration, ExtractedValue};
use record::json::Problem;

use crate::field::{Part, pointer};
use crate::grounding::Ground;
use crate::qr::Comparison;
use crate::rules::{MISPLACED_VALUE, RuleInput, UNDECLARED_CONFLICT};

pub(crate) fn of(
    input: &RuleInput<'_>,
    problems: &[(&'static Rule, Problem)],
    source: &Source<'_>,
) -> Vec<ExtractedValue> {
    let document = input.evidence.document.as_ref();
    if document.is_none() && input.comparisons.is_empty() {
        return Vec::new();
    }
    let (file, digest) = match document {
        Some(document) => (&*document.path, document.digest.clone()),
        None => (source.file, text::sha256(source.text.as_bytes())),
    };
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let reading = |path: &str, claim: String, value: &str| ExtractedValue {
        subject: file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        digest: digest.clone(),
        field: path.to_owned(),
        claim,
        scope: format!("{path} = {value}, as extracted from {name}"),
        quote: None,
        corroboration: Vec::new(),
        is_tainted: document.is_some_and(|document| document.orders.is_some()),
    };
    let of_qr = |it: &Comparison| Corroboration {
        source: format!("the fiscal QR of {name}"),
        span: it.stated.clone(),
        agrees: it.agrees,
    };
    let comparison = |path: &str| input.comparisons.iter().find(|it| it.path == path);
    // A value that a rule refuses is no fact, though it may be printed.
    let failures = problems.iter().filter(|(rule, _)| {
        rule.id == MISPLACED_VALUE.id
            || (rule.level == Level::Failure && rule.id != UNDECLARED_CONFLICT.id)
    });
    let refused: HashSet<_> = failures.map(|(_, problem)| &*problem.pointer).collect();

    let mut extracted_values = Vec::new();
    for (field, ground) in &input.grounds {
        let (Ground::Printed(span), Some(printed)) = (ground, document.and_then(|it| it.printed()))
        else {
            continue;
        };
        let (path, words) = (field.path(), text::collapse_spaces(printed.around(span)));
        if let Some(value) = field.value.filter(|_| !refused.contains(&*pointer(&path))) {
            // A line's index is a number that the quotation lacks, so it is left to the scope.
            let name = match field.part {
                Part::Line(..) => format!("a line's {}", field.name),
                _ => path.clone(),
            };
            extracted_values.push(ExtractedValue {
                corroboration: comparison(&path)
                    .filter(|it| !it.agrees)
                    .map(of_qr)
                    .into_iter()
                    .collect(),
                quote: Some(Quote::new(file.to_string_lossy().into_owned(), words.clone())),
                ..reading(
                    &path,
                    format!("The document has \"{words}\", from which {name} was read"),
                    &value.to_string(),
                )
            });
        }
    }
    for it in &input.comparisons {
        let is_refused = refused.contains(&*pointer(it.path));
        if (it.agrees && is_refused) || extracted_values.iter().any(|other| other.field == it.path)
        {
            continue;
        }
        // Where the text does not refute it, the reader's word is all that stands against the QR.
        let of_reader = Corroboration {
            source: format!("the extraction of {name}"),
            span: it.extracted.clone(),
            agrees: true,
        };
        let said = if it.agrees {
            it.stated.split_once(':').map_or("", |(_, value)| value)
        } else {
            &it.extracted
        };
        extracted_values.push(ExtractedValue {
            corroboration: (!it.agrees && !is_refused)
                .then_some(of_reader)
                .into_iter()
                .chain([of_qr(it)])
                .collect(),
            ..reading(
                it.path,
                format!(
                    "The {} gives {} as {said}",
                    if it.agrees { "fiscal QR" } else { "document" },
                    it.path
                ),
                &it.extracted,
            )
        });
    }
    extracted_values
}
