//! Takes a command line apart into its simple commands. It is read, and never run.

use std::iter::Peekable;
use std::str::Chars;

use crate::words::is_among;

/// How deep `$(…)` and `sh -c` are followed.
const MAX_DEPTH: usize = 8;
/// Words of the shell's own, which come before a command.
const KEYWORDS: &str = "! do elif else if then time until while { }";
const SHELLS: &str = "bash sh zsh";

#[derive(Clone, Debug, Default)]
pub(crate) struct Command {
    /// Without quotation marks, variables that are set for it, and redirections.
    pub(crate) words: Vec<String>,
    /// The files that it sends output to, each with whether it is added to.
    pub(crate) redirects: Vec<(String, bool)>,
    /// Its here-document.
    pub(crate) input: Option<String>,
    pub(crate) then: Then,
}

/// What joins a command to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Then {
    And,
    Or,
    Pipe,
    Background,
    /// `;` or a line's end.
    #[default]
    Regardless,
}

impl Command {
    pub(crate) fn program(&self) -> &str {
        crate::files::name(self.words.first().map_or("", String::as_str))
    }
}

pub(crate) fn parse(script: &str) -> Vec<Command> {
    let mut commands = Vec::new();
    Parser::new(&mut script.chars().peekable(), &mut commands, 0).run();
    commands
}

struct Parser<'p, 's> {
    text: &'p mut Peekable<Chars<'s>>,
    all: &'p mut Vec<Command>,
    depth: usize,
    command: Command,
    word: Option<String>,
    /// The operator that the next word belongs to.
    operator: &'static str,
    /// The last lines of the here-documents that follow this line.
    ends: Vec<String>,
    /// The commands that those are for.
    readers: Vec<usize>,
}

impl<'p, 's> Parser<'p, 's> {
    fn new(text: &'p mut Peekable<Chars<'s>>, all: &'p mut Vec<Command>, depth: usize) -> Self {
        let (ends, readers) = (Vec::new(), Vec::new());
        Self {
            text,
            all,
            depth,
            command: Command::default(),
            word: None,
            operator: "",
            ends,
            readers,
        }
    }

    /// To the end, or to the bracket that closes a `$(`.
    fn run(mut self) {
        let mut brackets = 0_usize;
        while let Some(c) = self.text.next() {
            match c {
                ' ' | '\t' | '\r' => self.end_word(),
                '#' if self.word.is_none() => while self.text.next_if(|c| *c != '\n').is_some() {},
                // In a path of Windows.
                '\\' if self.word.is_some()
                    && self.text.peek().is_some_and(|c| c.is_alphanumeric()) =>
                {
                    self.push('/')
                }
                '\\' => {
                    self.text.next().into_iter().filter(|c| *c != '\n').for_each(|c| self.push(c))
                }
                '\'' => self
                    .word
                    .get_or_insert_default()
                    .extend(self.text.by_ref().take_while(|c| *c != '\'')),
                '"' => self.double_quoted(),
                '@' if self.word.is_none() && matches!(self.text.peek(), Some('\'' | '"')) => {
                    self.here_string()
                }
                '$' => self.dollar(),
                '&' if self.text.peek() == Some(&'>') => self.end_word(),
                '&' => {
                    let then = if self.takes('&') { Then::And } else { Then::Background };
                    self.end_command(then);
                }
                '|' => {
                    let then = if self.takes('|') { Then::Or } else { Then::Pipe };
                    self.takes('&');
                    self.end_command(then);
                }
                '>' | '<' => self.redirect(c),
                '(' => brackets += 1,
                ')' if brackets == 0 && self.depth > 0 => break,
                ')' => brackets = brackets.saturating_sub(1),
                ';' => self.end_command(Then::Regardless),
                '\n' => {
                    self.end_command(Then::Regardless);
                    self.here_documents();
                }
                _ => self.push(c),
            }
        }
        self.end_command(Then::Regardless);
    }

    fn takes(&mut self, c: char) -> bool {
        self.text.next_if_eq(&c).is_some()
    }

    fn push(&mut self, c: char) {
        self.word.get_or_insert_default().push(c);
    }

    fn double_quoted(&mut self) {
        self.word.get_or_insert_default();
        while let Some(c) = self.text.next().filter(|c| *c != '"') {
            match c {
                '\\' => {
                    let escaped = self.text.next_if(|c| "\"$`\\".contains(*c));
                    self.push(escaped.unwrap_or(c));
                }
                '$' => self.dollar(),
                _ => self.push(c),
            }
        }
    }

    /// PowerShell's `@'…'@`, which prints its text.
    fn here_string(&mut self) {
        let (end, mut text) =
            (format!("\n{}@", self.text.next().unwrap_or_default()), String::new());
        while !text.ends_with(&end)
            && let Some(c) = self.text.next()
        {
            text.push(c);
        }
        self.command.words.push("echo".to_owned());
        self.word = Some(text);
    }

    fn dollar(&mut self) {
        self.push('$');
        if self.depth < MAX_DEPTH && self.takes('(') {
            Parser::new(self.text, self.all, self.depth + 1).run();
            "(…)".chars().for_each(|c| self.push(c));
        }
    }

    fn redirect(&mut self, c: char) {
        self.word.take_if(|word| matches!(&**word, "1" | "2"));
        self.end_word();
        self.operator = match (c, self.takes(c)) {
            _ if self.takes('&') || self.takes('<') => "<",
            ('>', true) => ">>",
            ('>', false) => ">",
            (_, true) => "<<",
            (_, false) => "<",
        };
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        let is_setting =
            word.split_once('=').is_some_and(|(name, _)| !name.contains(['-', '/', ' ']));
        match std::mem::take(&mut self.operator) {
            "" if self.command.words.is_empty() && (is_setting || is_among(KEYWORDS, &word)) => {}
            "" => self.command.words.push(word),
            "<<" => self.ends.push(word.trim_start_matches('-').to_owned()),
            "<" => {}
            operator => self.command.redirects.push((word, operator == ">>")),
        }
    }

    fn end_command(&mut self, then: Then) {
        self.end_word();
        let command = Command { then, ..std::mem::take(&mut self.command) };
        let option =
            command.words.iter().position(|it| matches!(&**it, "-c" | "-lc" | "-ic" | "-ec"));
        let is_shell = is_among(SHELLS, command.program()) && self.depth < MAX_DEPTH;
        match option.filter(|_| is_shell).and_then(|at| command.words.get(at + 1)) {
            Some(script) => {
                Parser::new(&mut script.chars().peekable(), self.all, self.depth + 1).run();
                self.all.last_mut().into_iter().for_each(|last| last.then = then);
            }
            None if command.words.is_empty() && command.redirects.is_empty() => {}
            None => {
                self.readers.resize(self.ends.len(), self.all.len());
                self.all.push(command);
            }
        }
    }

    fn here_documents(&mut self) {
        for (end, reader) in self.ends.drain(..).zip(self.readers.drain(..)) {
            let mut input = String::new();
            while self.text.peek().is_some() {
                let line = String::from_iter(self.text.by_ref().take_while(|c| *c != '\n'));
                if line.trim() == end {
                    break;
                }
                input.extend([&line, "\n"]);
            }
            self.all[reader].input = Some(input);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(script: &str) -> String {
        let one = |Command { words, redirects, input, then }| {
            let files = String::from_iter(
                redirects.iter().map(|(file, _): &(String, bool)| format!(" >{file}")),
            );
            let input = input.map_or(String::new(), |it: String| format!(" <{}>", it.trim()));
            format!("{}{files}{input} {then:?}", <[String]>::join(&words, ","))
        };
        Vec::from_iter(parse(script).into_iter().map(one)).join("; ")
    }

    #[test]
    fn commands_are_told_from_their_arguments_and_their_input() {
        for (script, expected) in [
            ("CI=1 go test ./... 2>&1 | tail -5", "go,test,./... Pipe; tail,-5 Regardless"),
            ("cd a &&\n pytest \\\n -q >log # why; not", "cd,a And; pytest,-q >log Regardless"),
            ("echo 'a && pytest' \"b; c\"", "echo,a && pytest,b; c Regardless"),
            (
                "cat <<'E' > a.py && ls\npytest\nE\nls",
                "cat >a.py <pytest> And; ls Regardless; ls Regardless",
            ),
            (
                "git commit -m \"$(cat <<E\nIt's \"a)\nE\n)\" && ls",
                "cat <It's \"a)> Regardless; git,commit,-m,$(…) And; ls Regardless",
            ),
            ("bash -lc 'make; make test' && ls", "make Regardless; make,test And; ls Regardless"),
            (
                "if (cd a && make) &>/dev/null; then ls; fi",
                "cd,a And; make >/dev/null Regardless; ls Regardless; fi Regardless",
            ),
        ] {
            assert_eq!(shown(script), expected);
        }
    }

    #[test]
    fn nesting_without_end_is_read_without_recursion() {
        assert!(!parse(&"echo $(".repeat(100_000)).is_empty());
    }
}
