//! A file that is to be ingested: read, screened and unpacked, before the ledger is touched.

use std::fs::File;

use observe::{Content, Context};
use record::Integrity;
use verdict::words::quoted;

use crate::reading::{Excerpt, Reading, screen};
use crate::sources::Facts;
use crate::{Error, Intake, Result, bounded};

/// How an e-mail's origin begins, as in RFC 2392.
pub(crate) const MESSAGE: &str = "mid:";
/// How many e-mails deep an attachment may lie.
const DEEPEST: usize = 8;

/// A file that has been read, and is not yet stored.
pub(crate) struct Parcel {
    pub(crate) facts: Facts,
    pub(crate) kept: Vec<u8>,
    pub(crate) passages: Vec<Excerpt>,
    pub(crate) message_ids: Vec<String>,
}

/// A file, and then its attachments.
#[derive(Default)]
pub(crate) struct Delivery {
    pub(crate) parcels: Vec<Parcel>,
    pub(crate) warnings: Vec<String>,
}

impl Parcel {
    pub(crate) fn of(
        bytes: Vec<u8>,
        name: String,
        origin: String,
        reading: Option<&Reading>,
    ) -> Result<Self> {
        let labels = Content::plain(format!("{name}\n{origin}"));
        let screening = match reading {
            Some(reading) => screen(reading.contents.iter().chain([&labels]))?,
            None => screen([&Content::of_binary(&bytes), &labels])?,
        };
        let envelope = reading.and_then(|it| it.envelope.as_ref());
        // No search may lead to a source that gives orders.
        let passages = reading
            .filter(|_| screening.integrity != Integrity::Contaminated)
            .map(Reading::passages);
        let (sha256, format) = (observe::sha256(&bytes), reading.map(|it| it.format.to_owned()));
        let sent_at = envelope.and_then(|it| it.sent_at.clone());
        Ok(Self {
            facts: Facts {
                name,
                origin,
                kept: sha256.clone(),
                sha256,
                bytes: bytes.len(),
                format,
                screening,
                sent_at,
            },
            kept: bytes,
            passages: passages.unwrap_or_default(),
            message_ids: envelope
                .iter()
                .flat_map(|it| it.message_id.iter().chain(&it.answers))
                .cloned()
                .collect(),
        })
    }
}

impl Delivery {
    pub(crate) fn of(intake: &Intake, context: &Context) -> Result<Self> {
        let file = &intake.file;
        let bytes =
            Content::bytes_of(File::open(file).map_err(Error::unable)?).map_err(Error::unable)?;
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let reading = Reading::of(&bytes, &name, &intake.keep_only.concat(), context)?;
        let origin =
            match (&intake.origin, reading.envelope.as_ref().and_then(|it| it.message_id.as_ref()))
            {
                (Some(given), _) => bounded("--origin", given)?.to_owned(),
                (_, Some(message_id)) => format!("{MESSAGE}{message_id}"),
                _ => file
                    .canonicalize()
                    .unwrap_or_else(|_| file.clone())
                    .to_string_lossy()
                    .into_owned(),
            };
        let mut parcel = Parcel::of(bytes, name, origin.clone(), Some(&reading))?;
        if reading.is_blank() {
            return Err(Error::unable("it shows no text"));
        }
        if intake.keep_only.is_empty() {
            let mut delivery = Self { parcels: vec![parcel], ..Self::default() };
            return delivery.unpack(reading, &origin, 1, context).map(|()| delivery);
        }
        let excerpts = intake
            .keep_only
            .iter()
            .map(|it| reading.find(bounded("a quotation", it)?))
            .collect::<Result<Vec<_>>>()?;
        parcel.kept = serde_json::to_vec(&excerpts)?;
        parcel.facts.kept = observe::sha256(&parcel.kept);
        parcel.passages = if parcel.passages.is_empty() { Vec::new() } else { excerpts };
        Ok(Self { parcels: vec![parcel], ..Self::default() })
    }

    fn unpack(
        &mut self,
        reading: Reading,
        origin: &str,
        depth: usize,
        context: &Context,
    ) -> Result<()> {
        for (name, bytes) in reading.envelope.into_iter().flat_map(|it| it.attachments) {
            if depth > DEEPEST {
                return Err(Error::unable(format!(
                    "its attachments are nested deeper than the limit of {DEEPEST}"
                )));
            }
            let (origin, reading) =
                (format!("{origin}/{name}"), Reading::of(&bytes, &name, "", context));
            // Most pictures are logos.
            if let Some(why) = reading.as_ref().err().filter(|_| !observe::is_picture(&bytes)) {
                self.warnings
                    .push(format!("{} is kept, and cannot be quoted: {why}", quoted(&name)));
            }
            self.parcels.push(Parcel::of(bytes, name, origin.clone(), reading.as_ref().ok())?);
            reading
                .into_iter()
                .try_for_each(|reading| self.unpack(reading, &origin, depth + 1, context))?;
        }
        Ok(())
    }
}
