//! For a reader of forms: where each piece of text stands, and the files that are attached.

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Object, Stream};
use serde::{Deserialize, Serialize};

use crate::{Error, canvas, layout};

/// How many nodes of the tree of attachments are read, which also ends a cycle.
const MOST_NODES: usize = 100;

/// Words on one line with no wide gap between them. Lengths are in points, from the top left.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    /// From 0.
    pub page: usize,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    /// Of its font.
    pub size: f32,
}

#[derive(Debug, Default)]
pub struct Contents {
    pub cells: Vec<Cell>,
    pub has_picture: bool,
    pub attachments: Vec<Vec<u8>>,
}

pub fn contents(bytes: Vec<u8>) -> Result<Contents, Error> {
    let (pdf, cache) = (crate::open(bytes)?, InterpreterCache::new());
    let mut contents = Contents { attachments: attachments(&pdf), ..Contents::default() };
    for (index, page) in pdf.pages().iter().enumerate() {
        let drawing = canvas::draw(page, &cache);
        contents.has_picture |= drawing.has_picture;
        contents.cells.extend(layout::cells(
            drawing.marks,
            index,
            page.render_dimensions().1.into(),
        ));
    }
    Ok(contents)
}

fn attachments(pdf: &Pdf) -> Vec<Vec<u8>> {
    let catalog = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id());
    let root =
        catalog.and_then(|it| it.get::<Dict<'_>>(b"Names")?.get::<Dict<'_>>(b"EmbeddedFiles"));
    let (mut nodes, mut files) = (Vec::from_iter(root), Vec::new());
    for _ in 0..MOST_NODES {
        let Some(node) = nodes.pop() else { break };
        nodes
            .extend(node.get::<Array<'_>>(b"Kids").iter().flat_map(|kids| kids.iter::<Dict<'_>>()));
        // Each file follows its name.
        for entry in
            node.get::<Array<'_>>(b"Names").iter().flat_map(|names| names.iter::<Object<'_>>())
        {
            let streams = entry.into_dict().and_then(|file| file.get::<Dict<'_>>(b"EF"));
            let stream = streams.and_then(|it| it.get::<Stream<'_>>(b"F").or(it.get(b"UF")));
            files.extend(stream.and_then(|it| Some(it.decoded().ok()?.to_vec())));
        }
    }
    files
}
