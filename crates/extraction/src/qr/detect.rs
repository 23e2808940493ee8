//! The QR codes in a picture, in those of a Word file, or on the first and last page of a PDF.

use std::io::{self, Cursor, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use document::child;
use document::formats::ooxml::docx;
use document::formats::pdf::start as pdf_start;
use document::formats::picture::is_png_or_jpeg;
use image::imageops::{self, FilterType};
use image::{GrayImage, ImageDecoder, ImageReader, Luma};
use rxing::common::{BitMatrix, DetectorRXingResult, HybridBinarizer};
use rxing::qrcode::cpp_port::decoder::Decode;
use rxing::qrcode::cpp_port::detector::{FindFinderPatterns, GenerateFinderPatternSets, SampleQR};
use rxing::{Binarizer, Luma8LuminanceSource};
use serde::{Deserialize, Serialize};

/// On this argument, `onrecord-extraction` is the child that looks for them.
pub const CHILD_VERB: &str = "internal-qr";

const MAX_PIXELS: u64 = 120_000_000;
/// The longer side at which a picture is tried, after its own size. A photograph's grain goes as it
/// shrinks, and a code with modules of a pixel or two needs enlarging.
const SIDES: [u32; 4] = [2400, 1500, 900, 500];
/// A picture with a longer side than this is only tried smaller.
const LONGEST: u32 = 5000;
/// White around a picture, for a code that was cut out without its margin.
const MARGIN: u32 = 24;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct QrCodes {
    pub(crate) texts: Vec<String>,
    /// Something has the corners of a code, and could not be decoded.
    pub(crate) has_undecoded: bool,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("the picture is broken ({0})")]
    Picture(#[from] image::ImageError),
    #[error("the picture is broken")]
    Pixels,
    #[error("it has more than the limit of {MAX_PIXELS} pixels")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Docx(#[from] document::Damage),
    #[error(transparent)]
    Pdf(#[from] pdf::Error),
}

/// Other formats have none.
pub(crate) fn qr_codes(bytes: &[u8]) -> Result<QrCodes, child::Error> {
    if !is_png_or_jpeg(bytes)
        && !docx::resembles(bytes)
        && pdf_start(bytes).is_none_or(|at| {
            bytes[..at].iter().any(u8::is_ascii_graphic)
                && !bytes.trim_ascii_end().ends_with(b"%%EOF")
        })
    {
        return Ok(QrCodes::default());
    }
    child::ask(CHILD_VERB, bytes)
}

/// The body of the child process of [`qr_codes`].
pub fn serve(input: impl Read, output: impl Write) -> io::Result<()> {
    child::serve(input, output, |bytes| {
        let mut codes = QrCodes::default();
        if is_png_or_jpeg(&bytes) {
            search(&picture(&bytes)?, &mut codes);
        } else if docx::resembles(&bytes) {
            let pictures = docx::media(&bytes)?;
            // A broken logo is no reason to refuse the document.
            pictures.iter().flat_map(|it| picture(it)).for_each(|it| search(&it, &mut codes));
        } else {
            for pdf::Grey { width, height, pixels } in pdf::outer_pages(bytes)? {
                search(
                    &GrayImage::from_raw(width, height, pixels).ok_or(Error::Pixels)?,
                    &mut codes,
                );
            }
        }
        Ok::<_, Error>(codes)
    })
}

/// In grey, and on white where it is transparent.
fn picture(bytes: &[u8]) -> Result<GrayImage, Error> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Error::TooLarge);
    }
    let (channels, mut samples) = (decoder.color_type(), vec![0; decoder.total_bytes() as usize]);
    decoder.read_image(&mut samples)?;
    let depth = usize::from(channels.bytes_per_pixel() / channels.channel_count());
    let grey = samples.chunks_exact(channels.bytes_per_pixel().into()).map(|pixel| {
        let channel = |at: usize| match pixel[at * depth..][..depth] {
            [first, second] => u32::from(u16::from_ne_bytes([first, second]) >> 8),
            _ => pixel[at].into(),
        };
        let value = if channels.has_color() {
            (channel(0) + 2 * channel(1) + channel(2)) / 4
        } else {
            channel(0)
        };
        let alpha = if channels.has_alpha() {
            channel(usize::from(channels.channel_count()) - 1)
        } else {
            255
        };
        (255 - (255 - value) * alpha / 255) as u8
    });
    GrayImage::from_raw(width, height, grey.collect()).ok_or(Error::Pixels)
}

/// Tries other sizes until every code that was seen is decoded.
fn search(picture: &GrayImage, codes: &mut QrCodes) {
    let longer = picture.width().max(picture.height());
    let others = SIDES.into_iter().filter(|&side| side != longer && side <= 8 * longer);
    let (mut texts, mut most_seen) = (Vec::new(), 0);
    for side in (longer <= LONGEST).then_some(longer).into_iter().chain(others) {
        let scaled =
            |length: u32| (u64::from(length) * u64::from(side) / u64::from(longer)).max(1) as u32;
        let resized = (side != longer).then(|| {
            imageops::resize(
                picture,
                scaled(picture.width()),
                scaled(picture.height()),
                FilterType::Triangle,
            )
        });
        // The decoder asserts on some shapes that only look like a code.
        let found = catch_unwind(AssertUnwindSafe(|| decode(resized.as_ref().unwrap_or(picture))))
            .ok()
            .flatten()
            .unwrap_or_default();
        let (seen, decoded) = (found.len(), Vec::from_iter(found.into_iter().flatten()));
        let mut distinct = decoded.clone();
        distinct.sort();
        distinct.dedup();
        most_seen = most_seen.max(seen - decoded.len() + distinct.len());
        distinct.retain(|text| !texts.contains(text));
        texts.extend(distinct);
        if texts.len() >= most_seen.max(1) {
            break;
        }
    }
    codes.has_undecoded |= texts.len() < most_seen;
    codes.texts.extend(texts);
}

/// One for each code that is seen.
fn decode(picture: &GrayImage) -> Option<Vec<Option<String>>> {
    let [width, height] = [picture.width(), picture.height()].map(|length| length + 2 * MARGIN);
    let mut framed = GrayImage::from_pixel(width, height, Luma([u8::MAX]));
    imageops::replace(&mut framed, picture, MARGIN.into(), MARGIN.into());
    let binarizer =
        HybridBinarizer::new(Luma8LuminanceSource::new(framed.into_raw(), width, height).ok()?);
    let bits = binarizer.get_black_matrix().ok()?;
    let (mut found, mut used, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for set in GenerateFinderPatternSets(&mut FindFinderPatterns(bits, true, 0)) {
        let corners = [set.bl, set.tl, set.tr];
        if corners.iter().any(|corner| used.contains(corner)) {
            continue;
        }
        let Ok(grid) = SampleQR(bits, &set) else { continue };
        match Decode(grid.getBits()).ok().filter(|it| it.isValid()) {
            Some(decoded) => {
                used.extend(corners);
                found.push(Some(decoded.text()));
            }
            None if has_timing(grid.getBits()) => unread.push(corners),
            None => {}
        }
    }
    let has_other =
        unread.iter().any(|corners| corners.iter().all(|corner| !used.contains(corner)));
    Some(found.into_iter().chain(has_other.then_some(None)).collect())
}

/// Whether the lines between its corners alternate, as those of a code do and those of print do not.
fn has_timing(grid: &BitMatrix) -> bool {
    let between = 8..grid.width().saturating_sub(8);
    let modules = between
        .clone()
        .flat_map(|at| [grid.get(at, 6), grid.get(6, at)].map(|is_dark| is_dark == (at % 2 == 0)));
    10 * modules.filter(|is_expected| *is_expected).count() >= 17 * between.len()
}
