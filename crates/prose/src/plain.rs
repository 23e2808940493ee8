//! Plain text and reStructuredText: paragraphs between blank lines, with a little markup.

use regex::Regex;
use text::static_regex;

use crate::{Block, Link, Listing, Prose};

static_regex! {
    /// A literal, a link with its label, or a name in single backticks that may have a role.
    static INLINE: Regex = Regex::new(
        r"``(?<literal>[^`]+)``|`(?<label>[^`<]*?)\s*<(?<target>[^`>]+)>`__?|(?::(?<role>[a-z:]+):)?`(?<name>[^`]+)`(?<reference>_)?"
    );
}

/// Directives whose body is code, and those whose argument is a file.
const CODE: [&str; 7] = ["code", "code-block", "sourcecode", "doctest", "testcode", "raw", "math"];
const FILES: [&str; 4] = ["image", "figure", "include", "literalinclude"];
/// Those whose words may begin right after their name.
const ADMONITIONS: &str = "attention caution danger hint important note seealso tip warning";

pub fn read(text: &str) -> Prose {
    let (mut prose, mut at) = (Prose::default(), 0);
    let lines = text.split_inclusive('\n').map(|line| {
        at += line.len();
        (at - line.len(), line.trim_end())
    });
    let lines = Vec::from_iter(lines);
    let mut rest = &lines[..];
    while let Some(&(start, first)) = rest.first() {
        let directive = first.trim_start().strip_prefix(".. ");
        let ends = |&(_, line): &(usize, &str)| line.is_empty() || is_item(line) || is_rule(line);
        let length = 1 + rest[1..].iter().take_while(|it| !ends(it)).count();
        let length = if first.is_empty() || is_rule(first) { 1 } else { length };
        let (last_start, last) = rest[length - 1];
        let paragraph = &text[start..last_start + last.len()];
        rest = &rest[length..];
        let language = match directive.map(|it| it.split_once("::")) {
            _ if first.is_empty() || is_rule(first) => None,
            None => {
                let heading = rest.first().filter(|(_, next)| is_rule(next)).map(|_| 1);
                let mut block = block(paragraph, start);
                (block.heading, block.is_item) = (heading, is_item(first));
                prose.add(block);
                paragraph.ends_with("::").then_some("")
            }
            Some(Some((name, file))) if FILES.contains(&name) => {
                let at = start + first.len() - file.trim().len()..start + first.len();
                prose.links.push(Link { target: file.trim().to_owned(), at, label: 0..0 });
                None
            }
            Some(Some((name, _))) if text::is_among(ADMONITIONS, name) => {
                let words = paragraph.split_once("::").unwrap_or_default().1.trim_start();
                if !words.is_empty() {
                    prose.add(block(words, start + paragraph.len() - words.len()));
                }
                None
            }
            Some(Some((name, language))) => CODE.contains(&name).then(|| language.trim()),
            // A comment.
            Some(None) => None,
        };
        if let Some(language) = language {
            let is_within =
                |(_, line): &&(usize, &str)| line.is_empty() || indent(line) > indent(first);
            let body;
            (body, rest) = rest.split_at(rest.iter().take_while(is_within).count());
            prose.listings.push(Listing {
                language: language.to_lowercase(),
                lines: body.iter().map(|&(at, line)| (at, line.to_owned())).collect(),
                at: last_start + last.len()..rest.first().map_or(text.len(), |(at, _)| *at),
                blocks_before: prose.blocks.len(),
            });
        }
    }
    prose
}

/// For text that has a paragraph or a page on each line.
pub fn read_lines(text: &str) -> Prose {
    let (mut prose, mut at) = (Prose::default(), 0);
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() {
            prose.add(block(line.trim_end(), at));
        }
        at += line.len();
    }
    prose
}

impl Prose {
    fn add(&mut self, block: Block) {
        self.links.extend(block.links.iter().cloned());
        self.blocks.push(block);
    }
}

fn block(paragraph: &str, start: usize) -> Block {
    let (mut block, mut from) = (Block::default(), 0);
    for found in INLINE.captures_iter(paragraph) {
        let whole = found.get_match();
        block.push(&paragraph[from..whole.start()], start + from);
        from = whole.end();
        let Some(words) = ["literal", "label", "name"].iter().find_map(|it| found.name(it)) else {
            continue;
        };
        // The other roles are Sphinx's references, which it checks itself.
        let is_literal =
            found.name("role").is_none_or(|it| matches!(it.as_str(), "file" | "envvar" | "code"));
        let label = block.text.len()..block.text.len() + words.len();
        if is_literal && found.name("target").or(found.name("reference")).is_none() {
            block.push_code(words.as_str(), start + words.start());
        } else if is_literal {
            block.push(words.as_str(), start + words.start());
        }
        block.links.extend(found.name("target").map(|target| Link {
            target: target.as_str().to_owned(),
            at: start + whole.start()..start + whole.end(),
            label,
        }));
    }
    block.push(&paragraph[from..], start + from);
    block
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_item(line: &str) -> bool {
    ["- ", "* ", "#. "].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// The line under a heading.
fn is_rule(line: &str) -> bool {
    line.len() > 2 && "=-~^*#".chars().any(|mark| line.chars().all(|c| c == mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restructured_text_has_code_links_and_listings() {
        let text = "Title\n=====\n\nSee ``a.py``, :file:`b.py`, :func:`other.c` and `the guide <d.rst>`_::\n\n    make e\n\n\
                    .. code-block:: Bash\n   :caption: x\n\n   make f\n\n.. note::\n\n   In `g`.\n\n.. image:: h.png\n\n.. a `comment`\n";
        let Prose { blocks, listings, links } = read(text);
        let code = blocks.iter().flat_map(|it| it.code.iter().map(|code| &text[it.in_file(code)]));
        assert_eq!(Vec::from_iter(code), ["a.py", "b.py", "g"]);
        assert_eq!(Vec::from_iter(blocks.iter().map(|it| it.heading)), [Some(1), None, None]);
        assert_eq!(Vec::from_iter(links.iter().map(|it| &*it.target)), ["d.rst", "h.png"]);
        let listed = listings.iter().map(|it| (&*it.language, text[it.at.clone()].trim()));
        assert_eq!(Vec::from_iter(listed), [("", "make e"), ("bash", "make f")]);
    }
}
