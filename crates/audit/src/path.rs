//! Paths as text, with `/` between their steps. Nothing here looks at a file.

/// With one of these endings, a name that is nowhere is a missing file and not a host.
const ENDINGS: &str = "adoc bash bat c cc cfg clj cmake conf cpp cs css csv cxx dart env erl ex exs go gradle graphql h hpp hs htm html ini \
                       ipynb java jl js json jsonl jsx kt lock log lua m md mdx mjs mk ml mod nix php pl properties proto ps1 py pyi r rb rs rst \
                       scala scss sh sql sum svelte swift tex tf toml ts tsx txt vue xml yaml yml zig";

/// `None` if it leads out of the root.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut steps = Vec::new();
    for step in folder.split('/').chain(relative.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()?),
            _ => steps.push(step),
        }
    }
    Some(steps.join("/"))
}

/// The way from `folder` to `path`.
pub(crate) fn relative(folder: &str, path: &str) -> String {
    let shared = ancestors(folder).find(|above| is_within(path, above)).unwrap_or_default();
    let up = ancestors(folder).take_while(|above| *above != shared).count();
    "../".repeat(up) + path[shared.len()..].trim_start_matches('/')
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn first_step(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

pub(crate) fn extension(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

pub(crate) fn has_known_ending(path: &str) -> bool {
    text::is_among_in_any_case(ENDINGS, extension(path))
}

/// From `path` itself up to the root, which is empty.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(crate) fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The words of its steps, in lower case.
pub(crate) fn words(path: &str) -> Vec<String> {
    let words = path.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_to_a_path_leads_back_to_it() {
        for (folder, path, way) in [
            ("", "a/b.md", "a/b.md"),
            ("docs", "docs/a.md", "a.md"),
            ("docs/api", "docs/a.md", "../a.md"),
            ("doc", "docs/a.md", "../docs/a.md"),
        ] {
            assert_eq!(
                (relative(folder, path), join(folder, way)),
                (way.into(), Some(path.into()))
            );
        }
        assert_eq!(join("docs", "../../issues"), None);
    }
}
