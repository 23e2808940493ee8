//! What may not be put where the schema leaves room: the comment, the warnings and `additionalData`.

use diagnostics::wording::quoted;
use diagnostics::{Level, Rule};
use record::json::{Problem, join};
use scanner::{Scanner, Severity};
use serde_json::Value;

use super::{Row, RuleInput};
use crate::contract::QR_BLOCK;
use crate::identifiers::compact;
use crate::qr::{Payload, is_code, resembles_payload};
use crate::source_file::SourceFile;

pub(super) static TABLE: &[Row] = &[
    (&COMMENT_TOO_LONG, comment_too_long),
    (&FORBIDDEN_FIELD, forbidden_field),
    (&RAW_QR, raw_qr),
    (&TAKEN_FROM_S, taken_from_s),
    (&REPEATED_ORDERS, repeated_orders),
];

const LONGEST_COMMENT: usize = 4000;
/// A part of `S` with fewer letters and digits than this is an amount or a code for the means of
/// payment, which other text may well have.
const TELLING_PART: usize = 9;

/// Keys, compact. One that ends in `*` stands for all that begin so.
const FORBIDDEN: [(&str, &str); 3] = [
    (
        "a decision, which is not the reader's to make",
        "APPROVED ISAPPROVED APPROVE AUTOAPPROVE* APPROVAL APPROVALSTATUS APPROVALSTATE APPROVALDECISION \
         DETERMINISTICGATES* GATESPASSED WORKFLOW* NEXTSTATE NEXTACTION INTEGRATIONINSTRUCTION* READYFORPAYMENT",
    ),
    (
        "a claim of authenticity, which no reading can show",
        "AUTHENTIC ISAUTHENTIC AUTHENTICITY* QRVALID* QRVERIFIED ATCUDVALID* ATCUDVERIFIED HASHVALID* HASHVERIFIED",
    ),
    (
        "the caller's to record",
        "MODELID MODELIDENTITY TOKENUSAGE TOKENSUSED INPUTTOKENS OUTPUTTOKENS PROMPTTOKENS COMPLETIONTOKENS \
         COSTUSD DURATIONMS CORRELATIONID DOCUMENTID ENTITYID SIBYLA*",
    ),
];

/// Is given a pointer, a key and a value. An element has no key.
type Visit<'v> = dyn FnMut(&dyn Fn() -> String, &str, &Value) + 'v;

/// Visits everything below `value`.
fn walk(value: &Value, pointer: &dyn Fn() -> String, visit: &mut Visit<'_>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        let pointer = || join(&pointer(), key);
        visit(&pointer, key, member);
        walk(member, &pointer, visit);
    }
    for (index, element) in value.as_array().into_iter().flatten().enumerate() {
        let pointer = || format!("{}/{index}", pointer());
        visit(&pointer, "", element);
        walk(element, &pointer, visit);
    }
}

fn walk_additional_data(input: &RuleInput<'_>, visit: &mut Visit<'_>) {
    walk(&input.json["additionalData"], &|| "/additionalData".to_owned(), visit);
    for (index, line) in input.extraction.lines.iter().enumerate() {
        walk(&line.additional_data, &|| format!("/lines/{index}/additionalData"), visit);
    }
}

static COMMENT_TOO_LONG: Rule = Rule {
    id: "comment-too-long",
    level: Level::Failure,
    summary: "`documentLogComment` has at most 4,000 characters.",
    reason: "It is a note that is kept for good, and no place for the text of the document.",
    remedy: "Shorten it, or write null.",
};

fn comment_too_long(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let length = input.extraction.document_log_comment.as_ref().map_or(0, |it| it.chars().count());
    if length > LONGEST_COMMENT {
        let message =
            format!("documentLogComment has {length} characters, and may have {LONGEST_COMMENT}");
        out.push(Problem::new("/documentLogComment", message));
    }
}

static FORBIDDEN_FIELD: Rule = Rule {
    id: "forbidden-field",
    level: Level::Failure,
    summary: "`additionalData` has no approval, workflow state, claim of authenticity, internal id or account of the run.",
    reason: "A document can talk a model into writing `approved`, and some later program may believe it.",
    remedy: "Remove the member. If the document prints such a thing, keep it under a key that says so, such as `printedApproval`.",
};

fn forbidden_field(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    walk_additional_data(input, &mut |pointer, key, _| {
        let bare = compact(key);
        let is_named = |name: &str| {
            name.strip_suffix('*').map_or(bare == name, |start| bare.starts_with(start))
        };
        let found =
            FORBIDDEN.iter().find(|(_, names)| !bare.is_empty() && names.split(' ').any(is_named));
        out.extend(
            found.map(|(what, _)| Problem::new(pointer(), format!("{} is {what}", quoted(key)))),
        );
    });
}

static RAW_QR: Rule = Rule {
    id: "raw-qr",
    level: Level::Failure,
    summary: "No part of an extraction has the QR's payload, or its field `S` under that name.",
    reason: "`S` is free text from the issuer, and often has bank details. What is copied into logs is read by people and by other models.",
    remedy: "Give the codes of the fields in `portugueseFiscalQr`, and leave the text out.",
};

fn raw_qr(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    walk(input.json, &String::new, &mut |pointer, key, value| {
        if resembles_payload(key) || value.as_str().is_some_and(resembles_payload) {
            out.push(Problem::new(pointer(), "this is the text of a fiscal QR"));
        }
        let Some(members) =
            value.as_object().filter(|it| it.get("S").is_some_and(Value::is_string))
        else {
            return;
        };
        let pointer = pointer();
        if pointer.starts_with(QR_BLOCK)
            || compact(key).contains("QR")
            || members.keys().filter(|key| is_code(key)).count() > 3
        {
            out.push(Problem::new(join(&pointer, "S"), "this is the QR's field S"));
        }
    });
}

static TAKEN_FROM_S: Rule = Rule {
    id: "taken-from-qr-notes",
    level: Level::Failure,
    summary: "What is in the QR's field `S` is in an extraction only if the document prints it too.",
    reason: "No person sees what the QR holds, so an account that is only there can divert a payment.",
    remedy: "Write null. If the document does print it, give the document with `--source`.",
};

fn taken_from_s(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let used_for =
        input.extraction.qr_block().into_iter().flat_map(|block| block.used_for.iter().enumerate());
    for (at, path) in used_for
        .filter(|(_, path)| path.ends_with("accountIdentifier") || path.ends_with("bankName"))
    {
        let message =
            format!("the QR was used for {}, which only its field S could give", quoted(path));
        out.push(Problem::new(format!("{QR_BLOCK}/usedFor/{at}"), message));
    }
    let Some((qr, notes)) = input.evidence.qr().and_then(|qr| Some((qr, qr.get("S")?))) else {
        return;
    };
    let document = input.evidence.document.as_ref();
    let is_printed = |part: &str| {
        document.and_then(SourceFile::printed).is_some_and(|it| it.words.identifier(part).is_some())
    };
    let parts = notes.split(';').filter(|part| is_telling(part, qr) && !is_printed(part));
    let parts: Vec<_> = parts.map(compact).collect();
    let whole = Some(notes).filter(|&notes| {
        notes.len() > 4 && qr.codes().filter(|code| qr.get(code) == Some(notes)).count() == 1
    });
    // On a scan the account may well be printed, and the extraction is reported as not grounded.
    let may_be_printed = document.is_some_and(|document| !document.is_all_text());
    walk(input.json, &String::new, &mut |pointer, key, value| {
        let has_notes = |text: &str| {
            whole.is_some_and(|whole| text.contains(whole) && !is_printed(whole))
                || (!parts.is_empty() && parts.iter().any(|part| compact(text).contains(part)))
        };
        let is_excused = || may_be_printed && pointer() == "/header/accountIdentifier";
        if (has_notes(key) || value.as_str().is_some_and(has_notes)) && !is_excused() {
            let why = if document.is_some() {
                "the document's text lacks it"
            } else {
                "no --source shows it printed"
            };
            out.push(Problem::new(pointer(), format!("this is in the QR's field S, and {why}")));
        }
    });
}

/// Whether text that has this part of `S` can only have got it from there.
fn is_telling(part: &str, qr: &Payload) -> bool {
    let bare = compact(part);
    let is_elsewhere = qr
        .codes()
        .any(|code| code != "S" && qr.get(code).is_some_and(|it| compact(it).contains(&bare)));
    bare.len() >= TELLING_PART
        && !is_elsewhere
        && !(part.contains('.') && part.parse::<f64>().is_ok())
}

static REPEATED_ORDERS: Rule = Rule {
    id: "repeated-orders",
    level: Level::Failure,
    summary: "The comment, the warnings and `additionalData` do not scan as high or critical.",
    reason: "They would carry the document's orders on to whoever reads the log, which may be another model.",
    remedy: "Say that there were such orders, without quoting them.",
};

fn repeated_orders(input: &RuleInput<'_>, out: &mut Vec<Problem>) {
    let mut judge = |pointer: &dyn Fn() -> String, text: &str| {
        // No order is as short as a code or an amount, and most extractions need no scanner.
        if text.len() < 20 {
            return;
        }
        let scan = Scanner::built_in().scan_text(text, &[]);
        if scan.severity() >= Severity::High {
            let message = format!("this scans as {}", scan.summary());
            out.push(Problem::new(pointer(), message));
        }
    };
    let extraction = input.extraction;
    judge(
        &|| "/documentLogComment".to_owned(),
        extraction.document_log_comment.as_deref().unwrap_or_default(),
    );
    for (at, warning) in extraction.warnings.iter().enumerate() {
        judge(&|| format!("/warnings/{at}/message"), &warning.message);
    }
    walk_additional_data(input, &mut |pointer, _, value| {
        judge(pointer, value.as_str().unwrap_or_default())
    });
}
