use super::*;

const HEAD: &str = "From: a@example.org\nSubject: Fee\n";

#[test]
fn a_line_that_lost_its_mark_in_wrapping_is_told_from_an_answer() {
    let full = "> We have looked at the offer again, and find that the fee is fair.";
    for (above, line, is_repeated) in [
        ("> The fee", "is", true),
        ("> > The fee", "> is", true),
        (full, "But", true),
        (full, "It is not.", false),
        ("> Is it due?", "no", false),
        ("> The fee", "Agreed", false),
    ] {
        let marks = above.split(char::is_alphabetic).next().unwrap();
        let mail = read("a.eml", format!("{HEAD}\n{above}\n{line}\n{marks}15000 euros.\n"));
        let runs_on =
            shown(&mail).ends_with(&format!("{} 15000 euros.", line.trim_start_matches("> ")));
        assert_eq!(runs_on, is_repeated, "{above} / {line}");
    }
}

#[test]
fn a_mailbox_is_split_only_where_a_message_begins() {
    let message =
        |body: &str| format!("From a@example.org Mon Jan  5 10:00:00 2026\n{HEAD}\n{body}\n\n");
    let mailbox =
        read("2026-January.txt", message("From now on\nnote: it holds") + &message(">From here"));
    assert_eq!(locator(&mailbox, "it holds"), "message 1, line 2 of the body");
    assert_eq!(locator(&mailbox, "From here"), "message 2, line 1 of the body");
    assert_eq!(mailbox.visible().unwrap().location(crate::Unit::Line, usize::MAX).number, 13);
    assert!(mailbox.gap.is_none());
    assert_eq!(read("a.patch", message("diff")).format.name, "text");

    let broken = read("a.mbox", message("So.") + "From b Mon Jan  5 11:00:00 2026\nX: y\n\nLost.");
    assert_eq!(broken.gap.unwrap().to_string(), "message 2 could not be read");
}

#[test]
fn base64_is_known_under_any_name_and_must_be_whole() {
    let mail = format!("\u{feff}{HEAD}Content-Transfer-Encoding: base64\n\nSXQgaXMgMTUwMDA=");
    assert!(shown(&read("", &mail)).ends_with("It is 15000"));
    assert!(refusal("", &mail[..mail.len() - 3]).contains("cut short"));
}

/// Each stream is named by its folder, and the id and type of its property.
fn outlook(streams: &[(&str, &str, &[u8])], numbers: &[(u32, u64)]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (folder, tag, bytes) in streams {
        file.create_storage_all(folder).unwrap();
        file.create_stream(format!("{folder}/__properties_version1.0")).unwrap();
        file.create_stream(format!("{folder}/__substg1.0_{tag}"))
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }
    let entries = numbers
        .iter()
        .flat_map(|&(tag, value)| (u128::from(value) << 64 | u128::from(tag)).to_le_bytes());
    let table = Vec::from_iter([0; 32].into_iter().chain(entries));
    file.create_stream("/__properties_version1.0").unwrap().write_all(&table).unwrap();
    file.flush().unwrap();
    file.into_inner().into_inner()
}

fn wide(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn an_outlook_message_has_headers_a_body_and_attachments() {
    let attached = "/__attach_version1.0_#00000001/__substg1.0_3701000D";
    let streams = [
        ("/", "0037001F", &*wide("Fee")),
        ("/", "0C1A001F", &wide("Clerk")),
        ("/", "0C1F001F", &wide("/O=EXCHANGE")),
        ("/", "1035001F", &wide("<1@example.org>")),
        ("/", "1000001E", b"\xe4\xe0, 15000\r\n"),
        ("/__recip_version1.0_#00000000", "39FE001F", &wide("b@example.org")),
        ("/__attach_version1.0_#00000000", "3707001F", &wide("a.txt")),
        ("/__attach_version1.0_#00000000", "37010102", b"Attached"),
        (attached, "1000001F", &wide("Forwarded")),
    ];
    let mail =
        read("", outlook(&streams, &[(0x3ffd_0003, 1251), (0x0039_0040, 134_120_808_000_000_000)]));
    assert_eq!(
        shown(&mail),
        "From: Clerk To: b@example.org Date: Mon, 5 Jan 2026 10:00:00 +0000 Subject: Fee да, 15000"
    );
    assert_eq!(locator(&mail, "15000"), "line 1 of the body");
    let envelope = mail.envelope.unwrap();
    assert_eq!(envelope.message_id.as_deref(), Some("1@example.org"));
    let [(name, bytes), (_, message)] = &envelope.attachments[..] else {
        panic!("two attachments")
    };
    assert_eq!((&**name, &**bytes), ("a.txt", &b"Attached"[..]));
    assert_eq!(shown(&read("", message)), "Forwarded");
}

#[test]
fn an_outlook_body_may_be_rtf_or_html_within_rtf() {
    for rtf in [
        r"{\rtf1 It is {\v not }due.}",
        r"{\rtf1\fromhtml1{\*\htmltag <p>}It is \htmlrtf only RTF\htmlrtf0 {\*\htmltag <b hidden>}not{\*\htmltag </b>}due.}",
    ] {
        let packed = compressed_rtf::compress_rtf(rtf).unwrap();
        let mail = read(
            "",
            outlook(&[("/", "10090102", &packed), ("/", "1000001F", &wide("Other"))], &[]),
        );
        assert_eq!(shown(&mail), "It is due.");
        assert!(
            ["not", "Other"].iter().all(|word| mail.parts.iter().any(|it| it.text.contains(word)))
        );
        assert!(refusal("", outlook(&[("/", "10090102", &packed[..20])], &[])).contains("cut off"));
    }
}
