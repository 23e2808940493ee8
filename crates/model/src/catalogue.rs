//! The models that can be fetched, each pinned by revision and digest.

use crate::verdict::Thresholds;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

#[derive(Debug)]
pub(crate) struct Pin {
    pub(crate) name: &'static str,
    /// On Hugging Face.
    pub(crate) repository: &'static str,
    pub(crate) revision: &'static str,
    pub(crate) licence: &'static str,
    pub(crate) files: &'static [PinnedFile],
    /// `None` if it judges nothing. docs/guides/meaning.md says how they were chosen.
    pub(crate) thresholds: Option<Thresholds>,
}

#[derive(Debug)]
pub(crate) struct PinnedFile {
    pub(crate) name: &'static str,
    pub(crate) bytes: u64,
    pub(crate) sha256: &'static str,
}

pub(crate) static MODELS: &[&Pin] = &[&LARGE, &BASE, &EMBED];
/// Those of `large`, and of a model of the user's own.
pub(crate) const USUAL_THRESHOLDS: Thresholds = Thresholds { doubtful: 0.0018, contradicted: 0.95 };

pub(crate) static LARGE: Pin = Pin {
    name: "large",
    repository: "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    revision: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    licence: "MIT; trained partly on ANLI, which is CC BY-NC 4.0",
    files: &[
        PinnedFile {
            name: CONFIG,
            bytes: 1056,
            sha256: "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d",
        },
        PinnedFile {
            name: TOKENIZER,
            bytes: 8_648_889,
            sha256: "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 870_182_606,
            sha256: "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
        },
    ],
    thresholds: Some(USUAL_THRESHOLDS),
};

static BASE: Pin = Pin {
    name: "base",
    repository: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    licence: "MIT; trained partly on ANLI, which is CC BY-NC 4.0",
    files: &[
        PinnedFile {
            name: CONFIG,
            bytes: 1090,
            sha256: "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
        },
        PinnedFile {
            name: TOKENIZER,
            bytes: 8_656_646,
            sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 368_877_646,
            sha256: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        },
    ],
    thresholds: Some(Thresholds { doubtful: 0.004, contradicted: 0.95 }),
};

/// Ledgers store its vectors, so another pin needs a new format of theirs.
pub(crate) static EMBED: Pin = Pin {
    name: "embed",
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    licence: "Apache-2.0",
    files: &[
        PinnedFile {
            name: CONFIG,
            bytes: 612,
            sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        },
        PinnedFile {
            name: TOKENIZER,
            bytes: 466_247,
            sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 90_868_376,
            sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    ],
    thresholds: None,
};

pub(crate) fn named(name: &str) -> Option<&'static Pin> {
    MODELS.iter().copied().find(|pin| pin.name == name)
}

impl Pin {
    pub(crate) fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}
