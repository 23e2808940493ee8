//! What a language says about one node of a syntax tree, and the means to work that out.

use tree_sitter::Node;

use crate::Kind;
use crate::name::bare;

/// A node that defines names, or that other definitions lie in.
pub(crate) struct Site<'t> {
    pub(crate) kind: Kind,
    /// Several in `var a, b int`, and none for a closure.
    pub(crate) names: Vec<Node<'t>>,
    pub(crate) owner: Owner,
    pub(crate) parameters: Parameters<'t>,
    /// If not, it only adds to what is defined elsewhere, as `impl Till` does.
    pub(crate) defines: bool,
    /// Whether what lies in its node belongs to it.
    pub(crate) is_scope: bool,
}

/// What a definition belongs to.
pub(crate) enum Owner {
    /// What it lies in.
    Enclosing,
    /// Something within that, as in `void Till::sum() {}`.
    Named(Vec<String>),
    /// The same, where those are modules, as in `namespace Shop.Tills`.
    Modules(Vec<String>),
    /// The nearest class, as in `self.note = 1`.
    Class,
    /// What it lies in, although its names are also members that it reads, as in `const { a } = b`.
    Unpacked,
    /// What it lies in, although it is also an option that is passed, as in `run({ done() {} })`.
    Argument,
}

pub(crate) enum Parameters<'t> {
    None,
    /// It may have no node, if it is empty.
    List(Option<Node<'t>>),
}

impl<'t> Site<'t> {
    pub(crate) fn new(kind: Kind, names: impl IntoIterator<Item = Node<'t>>) -> Self {
        let names = names.into_iter().collect();
        let parameters = if kind.is_function() { Parameters::List(None) } else { Parameters::None };
        Self { kind, names, owner: Owner::Enclosing, parameters, defines: true, is_scope: true }
    }

    /// For a node with the usual fields, `name` and perhaps `parameters`.
    pub(crate) fn of(kind: Kind, node: Node<'t>) -> Self {
        let names =
            children(node).filter(|(field, name)| *field == Some("name") && name.is_named());
        Self::new(kind, names.map(|(_, name)| name))
            .with_parameters(node.child_by_field_name("parameters"))
    }

    pub(crate) fn closure() -> Self {
        Self::new(Kind::Function, None)
    }

    pub(crate) fn with_parameters(self, list: Option<Node<'t>>) -> Self {
        if list.is_some() { Self { parameters: Parameters::List(list), ..self } } else { self }
    }

    /// For a macro, whose arguments have no names.
    pub(crate) fn with_unnamed_parameters(self) -> Self {
        Self { parameters: Parameters::List(None), ..self }
    }

    pub(crate) fn owned_by(self, owner: Owner) -> Self {
        Self { owner, ..self }
    }

    pub(crate) fn opening_no_scope(self) -> Self {
        Self { is_scope: false, ..self }
    }

    pub(crate) fn defining_nothing(self) -> Self {
        Self { defines: false, ..self }
    }
}

/// A node, with what it lies in.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a, 't> {
    pub(crate) node: Node<'t>,
    /// The field of its parent that it fills.
    pub(crate) field: Option<&'a str>,
    /// From the root.
    pub(crate) ancestors: &'a [Node<'t>],
    /// The name of the innermost definition that it lies in.
    pub(crate) scope: Option<&'a str>,
    pub(crate) is_in_function: bool,
    pub(crate) source: Source<'t>,
}

impl<'t> Place<'_, 't> {
    pub(crate) fn child(&self, field: &str) -> Option<Node<'t>> {
        self.node.child_by_field_name(field)
    }

    /// The parent is the first.
    pub(crate) fn ancestor(&self, steps: usize) -> Option<Node<'t>> {
        self.ancestors.iter().nth_back(steps - 1).copied()
    }

    pub(crate) fn parent_kind(&self) -> &str {
        self.ancestors.last().map_or("", Node::kind)
    }
}

/// The text of a file.
#[derive(Clone, Copy)]
pub(crate) struct Source<'t>(pub(crate) &'t str);

impl<'t> Source<'t> {
    pub(crate) fn text(self, node: Node<'_>) -> &'t str {
        self.0.get(node.byte_range()).unwrap_or_default()
    }

    pub(crate) fn name(self, node: Node<'_>) -> &'t str {
        bare(self.text(node))
    }

    /// Its text on one line, without comments.
    pub(crate) fn code(self, node: Node<'_>) -> String {
        let (mut code, mut from) = (String::new(), node.start_byte());
        for comment in descendants(node).filter(Node::is_extra) {
            code += self.0.get(from..comment.start_byte()).unwrap_or_default();
            from = from.max(comment.end_byte());
        }
        code += self.0.get(from..node.end_byte()).unwrap_or_default();
        Vec::from_iter(code.lines().map(str::trim)).join(" ")
    }
}

/// Each with the field that it fills.
pub(crate) fn children<'t>(node: Node<'t>) -> impl Iterator<Item = (Option<&'t str>, Node<'t>)> {
    let (mut cursor, mut is_first) = (node.walk(), true);
    std::iter::from_fn(move || {
        let has_moved = if std::mem::take(&mut is_first) {
            cursor.goto_first_child()
        } else {
            cursor.goto_next_sibling()
        };
        has_moved.then(|| (cursor.field_name(), cursor.node()))
    })
}

pub(crate) fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    children(node).map(|(_, child)| child).find(|child| child.kind() == kind)
}

/// `node` and all below it, in the order of the text.
pub(crate) fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
            }
        }
        Some(cursor.node())
    })
}

/// By custom, a variable whose name has no small letter is a constant.
pub(crate) fn variable_or_constant(name: &str) -> Kind {
    let is_upper = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    if is_upper { Kind::Constant } else { Kind::Variable }
}
