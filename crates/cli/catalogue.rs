//! Every rule of the product, for `onrecord explain` and the reference page.

use diagnostics::Rule;

use crate::products;

#[derive(Debug)]
pub struct Group {
    pub title: &'static str,
    pub rules: Vec<&'static Rule>,
}

pub fn groups() -> Vec<Group> {
    groups_with(products::extraction_rules())
}

fn groups_with(extraction_rules: Vec<&'static Rule>) -> Vec<Group> {
    let before =
        [("Records", record::rules()), ("Records, with `--strict`", record::strict_rules())];
    let after = [
        ("The guard", scanner::rules::RULES.to_vec()),
        ("Extractions", extraction_rules),
        ("Skills", skill::rules()),
        (
            "Input that cannot be checked",
            [diagnostics::rule::RULES, &record::input_rules()].concat(),
        ),
    ];
    before
        .into_iter()
        .chain(gate::rule_groups())
        .chain(after)
        .map(|(title, rules)| Group { title, rules })
        .collect()
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    groups().into_iter().flat_map(|group| group.rules)
}

/// The text of `docs/reference/rules.md`.
#[cfg(feature = "extraction")]
pub fn reference_page() -> String {
    let mut page = String::from(
        "<!-- Generated from the rule declarations by `cargo xtask docs`. -->\n\n# Rules\n\n\
         Every finding names one of these rules, and `onrecord explain RULE` prints the same text. Ids are stable.\n",
    );
    for group in groups_with(extraction::rules()) {
        page += &format!("\n## {}\n", group.title);
        for Rule { id, level, summary, reason, remedy } in group.rules {
            let effect = level.effect();
            let load = crate::bundle::page_for(id)
                .map_or(String::new(), |name| format!("- For an agent: [{name}](../../{name})\n"));
            page += &format!(
                "\n### {id}\n\n{summary} Otherwise {effect}.\n\n- Why: {reason}\n- Remedy: {remedy}\n{load}"
            );
        }
    }
    page
}
