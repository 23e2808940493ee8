//! The QR in a PNG, a JPEG or a PDF.

use std::io::Cursor;

use image::{GrayImage, ImageFormat, Luma, imageops};
use qrcode::{Color, QrCode};
use serde_json::Value;

use super::{BLOCK, QR, example};
use crate::quote_binary::{pdf, text};
use crate::support::zip;

/// With one pixel to a module, and no margin.
fn symbol(payload: &str) -> GrayImage {
    let code = QrCode::new(payload).unwrap();
    let greys =
        code.to_colors().into_iter().map(|color| if color == Color::Dark { 0 } else { 255 });
    GrayImage::from_raw(code.width() as u32, code.width() as u32, greys.collect()).unwrap()
}

fn enlarged(picture: &GrayImage) -> GrayImage {
    imageops::resize(picture, 4 * picture.width(), 4 * picture.height(), imageops::Nearest)
}

fn encoded(picture: &GrayImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The content of a page that draws the code as squares.
pub(crate) fn as_shapes(payload: &str) -> String {
    let symbol = symbol(payload);
    let dark = symbol.enumerate_pixels().filter(|(.., grey)| grey.0 == [0]);
    format!(
        "q 2 0 0 -2 30 140 cm {}f Q ",
        String::from_iter(dark.map(|(x, y, _)| format!("{x} {y} 1 1 re ")))
    )
}

fn as_picture(payload: &str) -> String {
    let symbol = symbol(payload);
    let (side, hex) =
        (symbol.width(), String::from_iter(symbol.iter().map(|grey| format!("{grey:02x}"))));
    format!("q 110 0 0 110 30 30 cm BI /W {side} /H {side} /BPC 8 /CS /G /F /AHx ID {hex}> EI Q ")
}

/// The draft, once it has passed the check against the same document.
#[track_caller]
fn draft(document: Vec<u8>) -> Value {
    let folder = example();
    let draft = folder.write("document", document).onrecord("extraction draft document");
    folder.feed("extraction check - --source document", &draft.out).exits(0);
    draft.exits(0).json()
}

fn status(draft: &Value) -> &Value {
    &draft.pointer(BLOCK).unwrap()["status"]
}

#[test]
fn the_qr_is_decoded_from_a_picture_or_an_outer_page() {
    let (picture, words) = (enlarged(&symbol(QR)), text("(Fatura) Tj"));
    for document in [
        encoded(&picture, ImageFormat::Png),
        encoded(
            &imageops::resize(
                &picture,
                picture.width() * 9 / 16,
                picture.height() * 9 / 16,
                imageops::Triangle,
            ),
            ImageFormat::Png,
        ),
        zip(&[
            ("word/document.xml", &b"<w:p><w:r><w:t>Fatura</w:t></w:r></w:p>"[..]),
            ("word/media/a.png", &encoded(&picture, ImageFormat::Png)),
        ]),
        encoded(&imageops::rotate90(&picture), ImageFormat::Jpeg),
        pdf(&[&as_shapes(QR), &as_shapes("https://shop.example")]),
        pdf(&[&words, &words, &as_picture(QR)]),
    ] {
        let it = draft(document);
        assert_eq!(
            (status(&it).as_str(), it["header"]["totalAmount"].as_f64()),
            (Some("decoded"), Some(1353.62))
        );
    }
}

#[test]
fn a_qr_that_is_missing_damaged_or_one_of_two_fills_nothing() {
    let words = text("(Fatura) Tj");
    assert_eq!(status(&draft(pdf(&[&words, &as_shapes(QR), &words]))), "absent");

    let mut stained = symbol(QR);
    imageops::replace(&mut stained, &GrayImage::from_pixel(28, 28, Luma([255])), 10, 10);
    assert_eq!(status(&draft(encoded(&enlarged(&stained), ImageFormat::Png))), "unreadable");

    let two = pdf(&[&as_shapes(QR), &as_shapes(&QR.replace("A/27", "A/28"))]);
    assert_eq!(draft(two)["status"], "error");
}

#[test]
fn a_decoded_qr_refutes_the_reading_of_a_scan() {
    let folder = example();
    folder.write("scan.png", encoded(&enlarged(&symbol(QR)), ImageFormat::Png));
    let draft = folder.onrecord("extraction draft scan.png").out;
    folder
        .feed("extraction check - --source scan.png", draft.replace("1353.62", "1853.62"))
        .exits(1)
        .says("the QR has O:1353.62");
}

#[test]
fn what_a_letterhead_may_show_is_not_grounded_and_a_misread_number_still_fails() {
    let words = text("/F 6 Tf (Fatura FT A/27 de 14-03-2026, NIF 500 000 000)Tj");
    let folder = example();
    folder.write("plain.pdf", pdf(&[&words])).write(
        "logo.pdf",
        pdf(&[&format!(
            "q 30 0 0 9 20 180 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q {words}"
        )]),
    );
    let misread = serde_json::json!({"/supplier/taxIdentifier": "500000080"});
    let is_absent = |run: &crate::support::Run, field: &str| {
        run.out.lines().any(|it| it.contains(field) && it.ends_with("[not-in-document]"))
    };
    let [plain, logo] = ["plain", "logo"]
        .map(|it| super::check(&folder, misread.clone(), &format!("--source {it}.pdf")));
    assert!(is_absent(&plain, "supplier.name") && !is_absent(&logo, "supplier.name"), "{logo:?}");
    assert!(is_absent(logo.says("the letterhead may be a picture"), "supplier.taxIdentifier"));
}
