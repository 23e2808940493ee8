//! Input past the limits of `docs/reference/limits.md`. Each must be refused by name, in little memory and time.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Rig, data, documents, milliseconds};
use crate::Result;

/// 1 GiB of address space, and ten seconds.
const CONFINED: &str = r#"timeout 10 sh -c 'ulimit -v 1048576 && exec "$@"' sh"#;

struct LimitCase {
    name: &'static str,
    /// The content is linked under each of these names.
    files: &'static [&'static str],
    make: fn(&Path) -> Result,
    commands: &'static [&'static str],
    /// What the refusal must say.
    says: &'static str,
}

const EXCESSES: &[LimitCase] = &[
    LimitCase {
        name: "A file of 1.2 GB with no line end",
        files: &[
            "a.json",
            "a.jsonl",
            "a.yaml",
            "a.toml",
            "a.ini",
            "a.xml",
            "a.mbox",
            "a.ipynb",
            "a.html",
            "a.md",
            ".evidence/a.json",
            "s/SKILL.md",
        ],
        make: |file| repeated(&mut BufWriter::new(File::create(file)?), 1200),
        commands: &[
            "check-evidence-record a.json",
            "check-evidence-record a.jsonl",
            "check-evidence-record --schema a.json b.json",
            "verify-claim value a.json /a 1",
            "verify-claim value a.yaml /a 1",
            "verify-claim value a.toml /a 1",
            "verify-claim value a.ini /a 1",
            "verify-claim value a.xml /a 1",
            "verify-claim quote a.mbox 'Pools hold 20.'",
            "verify-claim quote a.ipynb 'Pools hold 20.'",
            "verify-claim quote a.html 'Pools hold 20.'",
            "verify-claim file-contains a.md 'b+c' --regex",
            "onrecord check",
            "onrecord check a.md",
            "onrecord add --batch a.jsonl",
            "onrecord guard scan a.md",
            "onrecord guard sanitize a.md",
            "onrecord guard sweep a.jsonl",
            "onrecord guard scan a.md --signatures a.toml",
            "onrecord skill check s",
            "onrecord extraction check a.json",
            "onrecord extraction draft a.md",
        ],
        says: " MiB",
    },
    LimitCase {
        name: "A policy of 100 MB",
        files: &[".evidence/policy.toml"],
        make: |file| repeated(&mut File::create(file)?, 100),
        commands: &["onrecord check"],
        says: " MiB",
    },
    LimitCase {
        name: "A command that prints without end",
        files: &[],
        make: |_| Ok(()),
        commands: &["verify-claim command-output --expected n -- yes"],
        says: "1000000",
    },
    LimitCase {
        name: "Brackets nested 1,000,000 deep",
        files: &["a.json", "a.yaml"],
        make: |file| data::write(file, "[".repeat(1_000_000)),
        commands: &[
            "check-evidence-record a.json",
            "verify-claim value a.json /0 1",
            "verify-claim value a.yaml /0 1",
        ],
        says: "127",
    },
    LimitCase {
        name: "TOML nested 1,000,000 deep",
        files: &["a.toml"],
        make: |file| data::write(file, format!("a = {}", "[".repeat(1_000_000))),
        commands: &["verify-claim value a.toml /a 1"],
        says: "80",
    },
    LimitCase {
        name: "HTML nested 1,000,000 deep",
        files: &["a.html"],
        make: |file| data::write(file, "<div>".repeat(1_000_000)),
        commands: &["verify-claim quote a.html 'Pools hold 20.'", "onrecord guard sanitize a.html"],
        says: "2000",
    },
    LimitCase {
        name: "5,000,000 tags of HTML, each 1,900 deep",
        files: &["a.html"],
        make: |file| data::write(file, "<div>".repeat(1900) + &"</p>".repeat(5_000_000)),
        commands: &["verify-claim quote a.html 'Pools hold 20.'"],
        says: "500000000",
    },
    LimitCase {
        name: "A DOCX that unpacks to 1.2 GB",
        files: &["a.docx"],
        make: |file| bomb(file, "", "word/document.xml"),
        commands: &["verify-claim quote a.docx 'Pools hold 20.'", "onrecord guard scan a.docx"],
        says: "64 MiB",
    },
    LimitCase {
        name: "An XLSX that unpacks to 1.2 GB",
        files: &["a.xlsx"],
        make: |file| bomb(file, "", "xl/workbook.xml"),
        commands: &["verify-claim quote a.xlsx 'Pools hold 20.'"],
        says: "64 MiB",
    },
    LimitCase {
        name: "A PPTX that unpacks to 1.2 GB",
        files: &["a.pptx"],
        make: |file| bomb(file, "", "ppt/presentation.xml"),
        commands: &["verify-claim quote a.pptx 'Pools hold 20.'"],
        says: "64 MiB",
    },
    LimitCase {
        name: "An ODT that unpacks to 1.2 GB",
        files: &["a.odt"],
        make: |file| bomb(file, "application/vnd.oasis.opendocument.text", "content.xml"),
        commands: &["verify-claim quote a.odt 'Pools hold 20.'"],
        says: "64 MiB",
    },
    LimitCase {
        name: "An EPUB that unpacks to 1.2 GB",
        files: &["a.epub"],
        make: |file| bomb(file, "application/epub+zip", "META-INF/container.xml"),
        commands: &["verify-claim quote a.epub 'Pools hold 20.'"],
        says: "64 MiB",
    },
    LimitCase {
        name: "gzip that unpacks to 1.2 GB",
        files: &["t/a.txt.gz"],
        make: |file| {
            let mut packer = GzEncoder::new(File::create(file)?, Compression::fast());
            repeated(&mut packer, 1200)?;
            Ok(packer.finish().map(drop)?)
        },
        commands: &[
            "verify-claim quote t/a.txt.gz 'Pools hold 20.'",
            "verify-claim tree-contains t pool",
        ],
        says: "64 MiB",
    },
    LimitCase {
        name: "An XLSX with one text of 1 MB in 100,000 cells",
        files: &["a.xlsx"],
        make: |file| {
            let text = format!("<si><t>{}</t></si>", "a".repeat(1_000_000));
            data::write(file, documents::workbook(&"<c t='s'><v>0</v></c>".repeat(100_000), &text)?)
        },
        commands: &["verify-claim quote a.xlsx 'Pools hold 20.'"],
        says: "64 MiB",
    },
    LimitCase {
        name: "An ODS that repeats one cell 16,000,000,000 times",
        files: &["a.ods"],
        make: |file| {
            let cell = "<table-cell number-columns-repeated='16000'><p>a</p></table-cell>";
            let sheet = format!(
                "<table><table-row number-rows-repeated='1000000'>{cell}</table-row></table>"
            );
            data::write(file, documents::opendocument("spreadsheet", sheet)?)
        },
        commands: &["verify-claim quote a.ods 'Pools hold 20.'"],
        says: "64 MiB",
    },
    LimitCase {
        name: "RTF nested 1,000,000 deep",
        files: &["a.rtf"],
        make: |file| data::write(file, format!(r"{{\rtf1{}", "{".repeat(1_000_000))),
        commands: &["verify-claim quote a.rtf 'Pools hold 20.'"],
        says: "1000",
    },
    LimitCase {
        name: "An e-mail of 50,000,000 lines",
        files: &["a.eml"],
        make: |file| data::write(file, format!("From: a\n{}", "\n".repeat(50_000_000))),
        commands: &["verify-claim quote a.eml 'Pools hold 20.'"],
        says: "2000000",
    },
    LimitCase {
        name: "A PDF of 20,000 pages",
        files: &["a.pdf"],
        make: |file| {
            let kids: String = (3..20_003).map(|page| format!("{page} 0 R ")).collect();
            let pages: String = (3..20_003)
                .map(|page| format!("{page} 0 obj<</Type/Page/Parent 2 0 R>>endobj\n"))
                .collect();
            let catalog = "1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj";
            let tree = format!("2 0 obj<</Type/Pages/Count 20000/Kids[{kids}]>>endobj");
            data::write(
                file,
                format!("%PDF-1.4\n{catalog}\n{tree}\n{pages}trailer<</Root 1 0 R>>\n%%EOF\n"),
            )
        },
        commands: &["verify-claim quote a.pdf 'Pools hold 20.'"],
        says: "10000",
    },
    LimitCase {
        name: "A pattern that compiles to a billion states",
        files: &["a.txt"],
        make: |file| data::write(file, "a"),
        commands: &["verify-claim file-contains a.txt '((a{1000}){1000}){1000}' --regex"],
        says: "10 MiB",
    },
];

/// An archive whose `part` unpacks to 1.2 GB.
fn bomb(file: &Path, media_type: &str, part: &str) -> Result {
    let options = SimpleFileOptions::default().compression_level(Some(1));
    let mut archive = ZipWriter::new(File::create(file)?);
    archive.start_file("mimetype", options)?;
    archive.write_all(media_type.as_bytes())?;
    archive.start_file(part, options)?;
    repeated(&mut archive, 1200)?;
    Ok(archive.finish().map(drop)?)
}

fn repeated(out: &mut impl Write, megabytes: usize) -> Result {
    let block = vec![b'a'; 1_000_000];
    (0..megabytes).try_for_each(|_| out.write_all(&block))?;
    Ok(out.flush()?)
}

pub(super) fn run(rig: &mut Rig) -> Result {
    rig.head(&["Input", "Commands", "Slowest refusal"])?;
    for LimitCase { name, files, make, commands, says } in EXCESSES {
        if !rig.wants(name) {
            continue;
        }
        let scratch = tempfile::tempdir()?;
        let (folder, content) = (scratch.path(), scratch.path().join("content"));
        make(&content)?;
        for file in files.iter().map(|file| folder.join(file)) {
            std::fs::create_dir_all(file.parent().ok_or("no folder")?)?;
            std::fs::hard_link(&content, file)?;
        }
        let (mut slowest, mut faults) = (0.0_f64, Vec::new());
        for line in *commands {
            let start = Instant::now();
            match rig.job(line, folder).exits(2).under(CONFINED).read() {
                Ok(said) if said.contains(says) => {}
                Ok(said) => faults.push(format!("`{line}` does not say {says:?}: {said:.600}")),
                Err(error) => faults.push(error.to_string()),
            }
            slowest = slowest.max(start.elapsed().as_secs_f64());
        }
        let result = if faults.is_empty() { milliseconds(slowest) } else { faults.join("; ") };
        rig.row(&[name, &commands.len().to_string(), &result], faults.is_empty())?;
    }
    Ok(())
}
