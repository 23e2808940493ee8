//! Which font draws a character: ours, else one of the machine's, else for CJK the reader's own.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use harfrust::{Buffer, Direction, Font, ShapeOptions, ShapePlan, ShaperFont};
use unicode_script::{Script, UnicodeScript};

const REGULAR: usize = 0;
const BOLD: usize = 1;

pub(super) enum Face {
    Embedded(Outlines),
    Named(&'static Collection),
}

pub(super) struct Outlines {
    pub(super) name: String,
    pub(super) bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    pub(super) index: u32,
    pub(super) font: Font,
    /// Else it is TrueType.
    pub(super) is_cff: bool,
    /// Making a plan takes far longer than shaping a word by it.
    plans: RefCell<HashMap<(Direction, Option<harfrust::Script>), ShapePlan>>,
}

/// One of Adobe's character collections, for which a PDF reader finds a font by itself.
pub(super) struct Collection {
    pub(super) font: &'static str,
    pub(super) encoding: &'static str,
    pub(super) ordering: &'static str,
    /// How the name of a font for its language ends, before its weight.
    tag: &'static str,
}

static CHINESE: Collection =
    Collection { font: "STSong-Light", encoding: "UniGB-UCS2-H", ordering: "GB1", tag: "sc-" };
static JAPANESE: Collection = Collection {
    font: "HeiseiKakuGo-W5",
    encoding: "UniJIS-UCS2-H",
    ordering: "Japan1",
    tag: "jp-",
};
static KOREAN: Collection = Collection {
    font: "HYGoThic-Medium",
    encoding: "UniKS-UCS2-H",
    ordering: "Korea1",
    tag: "kr-",
};

pub(super) struct Fonts {
    pub(super) faces: Vec<Face>,
    /// For each character that ours lacks, the face that has it.
    others: BTreeMap<char, Option<usize>>,
}

impl Outlines {
    /// `None` if it cannot be embedded, as a font of coloured pictures cannot.
    fn new(
        name: &str,
        bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
        index: u32,
        wanted: &[char],
    ) -> Option<Self> {
        let font = Font::new(Arc::clone(&bytes), index)?;
        wanted.iter().find(|&&c| has(&font, c))?;
        let sample =
            subsetter::subset((*bytes).as_ref(), index, &subsetter::GlyphRemapper::new()).ok()?;
        let name = name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect();
        let is_cff = sample.starts_with(b"OTTO");
        Some(Self { name, bytes, index, font, is_cff, plans: RefCell::default() })
    }

    /// The glyphs of `text`, and their places.
    pub(super) fn shape(&self, text: &str, is_leftwards: bool) -> Buffer {
        let direction = if is_leftwards { Direction::RightToLeft } else { Direction::LeftToRight };
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        let (script, mut plans) = (buffer.script(), self.plans.borrow_mut());
        let plan = plans
            .entry((direction, script))
            .or_insert_with(|| ShapePlan::new(&self.font, direction, script, None, &[]));
        let options = ShapeOptions::new().plan(Some(plan));
        // It fails only on a buffer that is used, or that is not of the plan's kind.
        let _ = harfrust::shape(&ShaperFont::new(&self.font), &mut buffer, options);
        buffer
    }
}

fn has(font: &Font, c: char) -> bool {
    font.charmap().map_unicode(c).is_some_and(|glyph| glyph.to_u32() != 0)
}

impl Fonts {
    pub(super) fn for_text(text: &str) -> Option<Self> {
        let own = |name, bytes: &'static [u8]| Outlines::new(name, Arc::new(bytes), 0, &['a']);
        let regular = own("DejaVuSansCondensed", dejavu::sans_condensed::regular())?;
        let bold = own("DejaVuSansCondensed-Bold", dejavu::sans_condensed::bold())?;
        let lacking = BTreeSet::from_iter(text.chars().filter(|&c| !has(&regular.font, c)));
        let others = lacking.into_iter().map(|c| (c, None)).collect();
        let mut fonts = Self { faces: vec![Face::Embedded(regular), Face::Embedded(bold)], others };
        if !fonts.others.is_empty() {
            let occurs =
                |scripts: &[Script]| fonts.others.keys().any(|c| scripts.contains(&c.script()));
            let language =
                match (occurs(&[Script::Hiragana, Script::Katakana]), occurs(&[Script::Hangul])) {
                    (true, _) => &JAPANESE,
                    (false, true) => &KOREAN,
                    (false, false) => &CHINESE,
                };
            fonts.add_installed(language);
            fonts.add(Face::Named(&KOREAN), |_, c| c.script() == Script::Hangul);
            let is_cjk = |_: &Face, c| matches!(c, '\u{3000}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' | '\u{ff01}'..='\u{ff5e}');
            fonts.add(
                Face::Named(if language.tag == JAPANESE.tag { &JAPANESE } else { &CHINESE }),
                is_cjk,
            );
        }
        Some(fonts)
    }

    fn add_installed(&mut self, language: &Collection) {
        let mut installed = fontdb::Database::new();
        installed.load_system_fonts();
        let is_plain = |it: &&fontdb::FaceInfo| {
            it.style == fontdb::Style::Normal && (300..=500).contains(&it.weight.0)
        };
        let mut faces = Vec::from_iter(installed.faces().filter(is_plain));
        faces.sort_by_key(|it| {
            let name = it.post_script_name.to_lowercase();
            (
                it.weight.0.abs_diff(400),
                it.monospaced,
                !name.contains("sans"),
                !name.contains(language.tag),
                name,
            )
        });
        for face in faces {
            let wanted = Vec::from_iter(self.undrawn().chars());
            if wanted.is_empty() {
                break;
            }
            let load = |bytes: &[u8], index| {
                Outlines::new(&face.post_script_name, Arc::new(bytes.to_vec()), index, &wanted)
            };
            if let Some(outlines) = installed.with_face_data(face.id, load).flatten() {
                self.add(
                    Face::Embedded(outlines),
                    |face, c| matches!(face, Face::Embedded(it) if has(&it.font, c)),
                );
            }
        }
    }

    fn add(&mut self, face: Face, draws: impl Fn(&Face, char) -> bool) {
        let takers =
            self.others.iter_mut().filter(|(c, place)| place.is_none() && draws(&face, **c));
        takers.for_each(|(_, place)| *place = Some(self.faces.len()));
        self.faces.push(face);
    }

    /// An index of `faces`.
    pub(super) fn face_of(&self, c: char, is_bold: bool) -> usize {
        match (self.others.get(&c), &self.faces[BOLD]) {
            (Some(other), _) => other.unwrap_or(REGULAR),
            (None, Face::Embedded(bold)) if is_bold && has(&bold.font, c) => BOLD,
            (None, _) => REGULAR,
        }
    }

    pub(super) fn undrawn(&self) -> String {
        self.others.iter().filter(|(_, face)| face.is_none()).map(|(&c, _)| c).collect()
    }
}
