//! One message as it travels, which is what an `.eml` file holds.

use mail_parser::{
    Address, Encoding, HeaderValue, Message, MessageParser, MessagePart, MimeHeaders,
};
use text::Labels;

use super::body::Body;
use super::writer::Writer;
use super::{Envelope, Error, MOST_PARTS};
use crate::charset::{as_typed, without_bom};
use crate::formats::{Format, Reader};
use crate::{Document, FormatError, ReadError, Unit};

/// How much is looked at to tell whether a file of another name is an e-mail.
const SNIFFED: usize = 64 << 10;

pub(crate) static FORMAT: Format = Format {
    name: "email",
    unit: Unit::Line,
    is_typed: true,
    reflows: false,
    reader: Reader::Container { recognizes, read },
};

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    let start = &*without_bom(&bytes[..bytes.len().min(SNIFFED)]);
    let key = start[..start.len().min(80)].split(|byte| *byte == b':').next().unwrap_or_default();
    let is_header =
        key.len() < 80 && key.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    let is_mail = |it: Message<'_>| {
        let is_encoded =
            it.header("MIME-Version").or(it.header("Content-Transfer-Encoding")).is_some();
        it.from().is_some() && (it.message_id().is_some() || is_encoded)
    };
    labels.has_extension(&["eml"])
        || labels.media_type == "message/rfc822"
        || (is_header && MessageParser::default().parse_headers(start).is_some_and(is_mail))
}

fn read(bytes: &[u8], _: &Labels) -> Result<Document, ReadError> {
    let (mut document, mut writer) = (Document::new(&FORMAT, as_typed(bytes)), Writer::default());
    let layout = write(&as_sent(bytes)?, 0, &mut writer).map(|envelope| {
        let layout;
        ((layout, document.parts), document.envelope) = (writer.finish(), Some(envelope));
        layout
    });
    Ok(document.with_layout(layout.map_err(FormatError::new)))
}

/// Each part names its own encoding, unless an editor has saved the whole file anew.
pub(super) fn as_sent(bytes: &[u8]) -> Result<std::borrow::Cow<'_, [u8]>, ReadError> {
    let is_resaved = bytes.iter().take(2).any(|byte| *byte == 0) || !bytes.contains(&b'\n');
    Ok(if is_resaved {
        text::decode(bytes, None)?.0.into_bytes().into()
    } else {
        without_bom(bytes)
    })
}

/// `file` is one message, which stands after `lines_before` lines.
pub(super) fn write(
    file: &[u8],
    lines_before: u64,
    writer: &mut Writer,
) -> Result<Envelope, Error> {
    let bytes = file.trim_ascii_start();
    if bytes.windows(13).filter(|word| word.eq_ignore_ascii_case(b"\ncontent-type")).count()
        > MOST_PARTS
    {
        return Err(Error::TooManyParts);
    }
    let is_mail = |it: &Message<'_>| {
        it.from().is_some() || it.subject().is_some() || it.message_id().is_some()
    };
    let message = MessageParser::default().parse(bytes).filter(is_mail).ok_or(Error::NoHeaders)?;
    if message.parts.iter().any(|part| part.is_encoding_problem || is_cut_off(part, bytes)) {
        return Err(Error::Damaged);
    }
    let lines = text::LineIndex::of(file);
    let line_at = |offset: u32| {
        let offset = file.len() - bytes.len() + offset as usize;
        lines_before + lines.at(offset)
    };

    for (name, value) in shown_headers(&message) {
        let header = message.headers().iter().rfind(|it| it.name().eq_ignore_ascii_case(name));
        writer.header(line_at(header.map_or(0, |it| it.offset_field)), name, &value);
    }
    write_raw_headers(&message, line_at, writer);
    // Where there is HTML a reader sees that, and a model may be given the plain alternative.
    for part in message.html_bodies() {
        // Text that had to be decoded or laid out is placed where its part begins.
        let keeps_lines = part.encoding == Encoding::None && !part.is_text_html();
        let first = line_at(part.offset_body);
        if let Some(body) = body(part) {
            writer.body(&body, |index| first + if keeps_lines { index } else { 0 })?;
            writer.keep(body);
        }
    }
    let alternatives = message.text_body.iter().filter(|id| !message.html_body.contains(id));
    alternatives.filter_map(|&id| body(message.part(id)?)).for_each(|body| writer.keep(body));
    Ok(envelope(&message))
}

/// Whether the file ends within a line of this part's base64, and within a group of four characters.
fn is_cut_off(part: &MessagePart<'_>, file: &[u8]) -> bool {
    let encoded =
        file.get(part.offset_body as usize..).filter(|_| part.offset_end as usize >= file.len());
    part.encoding == Encoding::Base64
        && !file.ends_with(b"\n")
        && encoded
            .is_some_and(|it| it.iter().filter(|byte| byte.is_ascii_graphic()).count() % 4 != 0)
}

/// `place` is told each header's offset.
pub(super) fn write_raw_headers(
    message: &Message<'_>,
    place: impl Fn(u32) -> u64,
    writer: &mut Writer,
) {
    for header in message.headers() {
        let typed =
            message.raw_message.get(header.offset_field as usize..header.offset_end as usize);
        let line = String::from_utf8_lossy(typed.unwrap_or_default());
        writer.raw_header(place(header.offset_field), header.name(), &line);
    }
}

fn body(part: &MessagePart<'_>) -> Option<Body> {
    let parameter = |name, value: &str| {
        part.content_type()
            .and_then(|it| it.attribute(name))
            .is_some_and(|it| it.eq_ignore_ascii_case(value))
    };
    Some(Body {
        is_flowed: parameter("format", "flowed"),
        drops_space: parameter("delsp", "yes"),
        ..Body::new(part.text_contents().filter(|_| part.is_text())?, part.is_text_html())
    })
}

/// The headers that a mail program shows above the body.
fn shown_headers(message: &Message<'_>) -> impl Iterator<Item = (&'static str, String)> {
    let people = |list: Option<&Address<'_>>| {
        let each = list?
            .iter()
            .map(|it| Vec::from_iter(it.name().into_iter().chain(it.address())).join(" "));
        Some(Vec::from_iter(each).join(", "))
    };
    let all = [
        ("From", people(message.from())),
        ("To", people(message.to())),
        ("Cc", people(message.cc())),
        ("Date", message.header_raw("Date").map(|it| it.trim().to_owned())),
        ("Subject", message.subject().map(str::to_owned)),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?)))
}

fn envelope(message: &Message<'_>) -> Envelope {
    let ids = |header: &HeaderValue<'_>| {
        Vec::from_iter(header.as_text_list().unwrap_or_default().iter().map(|id| id.to_string()))
    };
    let attachment = |part: &MessagePart<'_>| {
        let unnamed = if part.is_message() {
            "message.eml"
        } else if part.is_text_html() {
            "part.html"
        } else {
            "part"
        };
        (part.attachment_name().unwrap_or(unnamed).to_owned(), part.contents().to_vec())
    };
    Envelope {
        message_id: message.message_id().map(str::to_owned),
        answers: [ids(message.in_reply_to()), ids(message.references())].concat(),
        sender: shown_headers(message).find(|it| it.0 == "From").map(|it| it.1),
        subject: message.subject().map(str::to_owned),
        sent_at: message.date().map(|date| date.to_rfc3339()),
        attachments: message.attachments().map(attachment).collect(),
    }
}
