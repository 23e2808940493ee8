//! What some bytes are said to be. Their content may say otherwise.

use std::path::Path;

pub const MARKDOWN_EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "mdown", "mdc", "cursorrules"];

#[derive(Clone, Debug, Default)]
pub struct Labels {
    /// A file's name, or the path of a URL.
    pub name: String,
    /// In lower case, and empty if none was given.
    pub media_type: String,
    pub charset: Option<String>,
}

impl Labels {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// `name` without its query and fragment, if it is a URL. A file may have `#` in its name.
    pub fn without_query(name: &str) -> &str {
        name.split(['?', '#']).next().filter(|_| name.contains("://")).unwrap_or(name)
    }

    /// The name of what a file of this name holds, if that is packed with gzip.
    pub fn without_gzip(name: &str) -> &str {
        name.rsplit_once('.')
            .filter(|(_, end)| end.eq_ignore_ascii_case("gz"))
            .map_or(name, |it| it.0)
    }

    /// In any case. An empty one stands for a name that has none.
    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let own = Path::new(&self.name).extension().unwrap_or_default();
        extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
    }
}
