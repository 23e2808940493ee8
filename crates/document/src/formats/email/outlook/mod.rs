//! A message as Outlook saves it, in a `.msg` file.

mod storage;

use mail_parser::{DateTime, MessageParser};
use text::Labels;

use self::storage::{File, Properties};
use super::body::Body;
use super::writer::Writer;
use super::{Envelope, Error, MOST_PARTS, mime};
use crate::formats::unsupported::COMPOUND;
use crate::formats::{Format, Reader, rtf};
use crate::{Damage, Document, Gap, MAX_BYTES, ReadError, Unit, View};

/// The ids of properties, as [MS-OXPROPS] gives them.
mod id {
    pub(super) const CLASS: u16 = 0x001a;
    pub(super) const SUBJECT: u16 = 0x0037;
    pub(super) const SENT_AT: u16 = 0x0039;
    pub(super) const DELIVERED_AT: u16 = 0x0e06;
    /// The one on whose behalf it was sent, and then the sender.
    pub(super) const FROM_NAMES: [u16; 2] = [0x0042, 0x0c1a];
    pub(super) const FROM_ADDRESSES: [u16; 4] = [0x5d02, 0x0065, 0x5d01, 0x0c1f];
    pub(super) const HEADERS: u16 = 0x007d;
    pub(super) const PLAIN_BODY: u16 = 0x1000;
    pub(super) const RTF_BODY: u16 = 0x1009;
    pub(super) const HTML_BODY: u16 = 0x1013;
    pub(super) const MESSAGE_ID: u16 = 0x1035;
    pub(super) const ANSWERS: [u16; 2] = [0x1042, 0x1039];
    pub(super) const RECIPIENT_KIND: u16 = 0x0c15;
    pub(super) const RECIPIENT_NAMES: [u16; 1] = [0x3001];
    pub(super) const RECIPIENT_ADDRESSES: [u16; 2] = [0x39fe, 0x3003];
    pub(super) const ATTACHED: u16 = 0x3701;
    pub(super) const ATTACHMENT_NAMES: [u16; 3] = [0x3707, 0x3704, 0x3001];
    pub(super) const HTML_CODE_PAGE: u16 = 0x3fde;
}

/// From 1601 to 1970.
const SECONDS_TO_UNIX: i64 = 11_644_473_600;
const TICKS_A_SECOND: u64 = 10_000_000;

pub(crate) static FORMAT: Format = Format {
    name: "msg",
    unit: Unit::Row,
    is_typed: false,
    reflows: false,
    reader: Reader::Container { recognizes, read },
};

fn recognizes(bytes: &[u8], labels: &Labels) -> bool {
    bytes.starts_with(COMPOUND)
        && (labels.has_extension(&["msg"]) || File::open(bytes).is_ok_and(|it| it.is_message()))
}

fn read(bytes: &[u8], _: &Labels) -> Result<Document, ReadError> {
    Ok(unpack(bytes).map_err(|damage| damage.of(FORMAT.name))?)
}

fn unpack(bytes: &[u8]) -> Result<Document, Damage> {
    let mut file = File::open(bytes)?;
    let message = file.message()?;
    let (mut writer, mut row) = (Writer::default(), 0);
    let mut next_row = || {
        row += 1;
        row
    };
    let ticks = message.number(id::SENT_AT).or(message.number(id::DELIVERED_AT));
    let sent_at =
        ticks.map(|it| DateTime::from_timestamp((it / TICKS_A_SECOND) as i64 - SECONDS_TO_UNIX));
    let recipients = file.children(&message, "__recip")?;
    let people = |kind: u64| {
        let of_kind =
            recipients.iter().filter(|it| it.number(id::RECIPIENT_KIND).unwrap_or(1) & 3 == kind);
        Vec::from_iter(of_kind.map(|it| person(it, &id::RECIPIENT_NAMES, &id::RECIPIENT_ADDRESSES)))
            .join(", ")
    };
    let headers = [
        ("From", person(&message, &id::FROM_NAMES, &id::FROM_ADDRESSES)),
        ("To", people(1)),
        ("Cc", people(2)),
        ("Date", sent_at.map(|it| it.to_rfc822()).unwrap_or_default()),
        ("Subject", message.text(id::SUBJECT).unwrap_or_default()),
    ];
    for (name, value) in headers.iter().filter(|(_, value)| !value.is_empty()) {
        writer.header(next_row(), name, value);
    }
    let sent = message.text(id::HEADERS).unwrap_or_default();
    if let Some(headers) = MessageParser::default().parse_headers(sent.as_bytes()) {
        mime::write_raw_headers(&headers, |_| 1, &mut writer);
    }
    let bodies = bodies(&message)?;
    if let Some(shown) = bodies.first() {
        writer.body(shown, |_| next_row()).map_err(Damage::other)?;
    }
    bodies.into_iter().for_each(|body| writer.keep(body));

    let (layout, parts) = writer.finish();
    let mut document = Document::unpacked(&FORMAT, layout, &View::default());
    document.parts = parts;
    let ids = |text: String| {
        Vec::from_iter(
            text.split_whitespace().map(|it| it.trim_matches(['<', '>', ',']).to_owned()),
        )
    };
    document.envelope = Some(Envelope {
        message_id: message.text(id::MESSAGE_ID).and_then(|it| ids(it).pop()),
        answers: id::ANSWERS.iter().filter_map(|&id| message.text(id)).flat_map(ids).collect(),
        sent_at: sent_at.map(|it| it.to_rfc3339()),
        sender: Some(person(&message, &id::FROM_NAMES, &id::FROM_ADDRESSES))
            .filter(|it| !it.is_empty()),
        subject: message.text(id::SUBJECT),
        attachments: attachments(&mut file, &message)?,
    });
    // A contact, a task or an appointment says most in fields of its own.
    let class = message.text(id::CLASS).unwrap_or_default().to_ascii_lowercase();
    if !(class.is_empty() || class.starts_with("ipm.note") || class.starts_with("ipm.post")) {
        document.gap =
            Some(Gap::Part("the fields of an Outlook item that is no e-mail".to_owned()));
    }
    Ok(document)
}

/// A name and an address. An address within Exchange has no `@`, and is not shown.
fn person(properties: &Properties, names: &[u16], addresses: &[u16]) -> String {
    let name = properties.first_text(names);
    let address =
        addresses.iter().filter_map(|&id| properties.text(id)).find(|it| it.contains('@'));
    let address = address.filter(|it| name.as_ref() != Some(it));
    Vec::from_iter(name.into_iter().chain(address)).join(" ")
}

/// The one that Outlook shows comes first.
fn bodies(message: &Properties) -> Result<Vec<Body>, Damage> {
    let mut bodies = Vec::new();
    let html = message.text_in(id::HTML_BODY, message.number(id::HTML_CODE_PAGE));
    bodies.extend(html.map(|html| Body::new(&html, true)));
    let plain = message.text(id::PLAIN_BODY).map(|text| Body::new(&text, false));
    if let Some(packed) = message.bytes(id::RTF_BODY).filter(|_| bodies.is_empty()) {
        let rtf = decompress(packed)?;
        if let Some(html) = rtf::wrapped_html(&rtf)? {
            bodies.push(Body::new(&html, true));
        } else if plain.is_none() || !rtf::declares(&rtf, r"\fromtext") {
            let rich = rtf::unpack(&rtf)?;
            bodies.extend(
                [rich.visible_text().map_err(Damage::other)?, rich.text]
                    .map(|text| Body::new(&text, false)),
            );
        }
    }
    bodies.extend(plain);
    Ok(bodies)
}

fn decompress(packed: &[u8]) -> Result<Vec<u8>, Damage> {
    // The library believes the sizes that the header gives.
    let (&[packed_size, size, kind, _], _) =
        packed.as_chunks::<4>().0.split_first_chunk().ok_or(Damage::CutOff)?;
    let [packed_size, size] = [packed_size, size].map(|it| u32::from_le_bytes(it) as usize);
    let packed = packed.get(..packed_size + 4).filter(|it| it.len() >= 16).ok_or(Damage::CutOff)?;
    let rtf = match () {
        () if size > MAX_BYTES => return Err(Damage::TooLarge),
        () if kind == *b"MELA" => return Ok(packed[16..].to_vec()),
        () => compressed_rtf::decompress_rtf(packed).map_err(Damage::other)?,
    };
    // It gives a character for each byte.
    if rtf.len() > MAX_BYTES {
        Err(Damage::TooLarge)
    } else {
        Ok(rtf.chars().map(|c| c as u8).collect())
    }
}

fn attachments(
    file: &mut File<'_>,
    message: &Properties,
) -> Result<Vec<(String, Vec<u8>)>, Damage> {
    let all = file.children(message, "__attach")?;
    if all.len() > MOST_PARTS {
        return Err(Damage::other(Error::TooManyParts));
    }
    let attachment = |it: &Properties| {
        let name = it.first_text(&id::ATTACHMENT_NAMES).unwrap_or_else(|| "part".to_owned());
        Ok(match file.attached_message(it, id::ATTACHED)? {
            Some(bytes) => (format!("{}.msg", name.trim_end_matches(".msg")), bytes),
            None => (name, it.bytes(id::ATTACHED).unwrap_or_default().to_vec()),
        })
    };
    all.iter().map(attachment).collect()
}
