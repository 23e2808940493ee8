//! `pack --semantic`

use super::{Firm, each};

const CLAIMS: [&str; 4] = [
    "The landlord will raise the rent in April",
    "The boiler has been out of order since Monday",
    "The tenant keeps two dogs in the flat",
    "The file number is ZX-4471",
];

fn with_model() -> Firm {
    let mut list = std::process::Command::new(crate::support::binary("onrecord"));
    let listed = list.args(["model", "list", "--format", "json"]).output().unwrap().stdout;
    let listed: serde_json::Value = serde_json::from_slice(&listed).unwrap();
    let firm = Firm::new();
    firm.run(
        "onrecord",
        &["model", "fetch", "embed", "--from", listed["models"][2]["folder"].as_str().unwrap()],
    )
    .exits(0);
    firm
}

#[test]
fn without_the_model_it_is_an_error_and_no_abstention() {
    Firm::new()
        .ask("agent", "pack --matter lease --query rent --semantic")
        .exits(2)
        .says("onrecord model fetch embed");
}

#[test]
#[ignore = "needs `onrecord model fetch embed`"]
fn other_words_find_an_item_within_the_walls_until_it_is_deleted() {
    let firm = with_model();
    let source = firm.ingest("a.txt", CLAIMS.join(".\n"), "");
    CLAIMS.iter().for_each(|it| _ = firm.assert(&source, &format!("'{it}' --quote '{it}'")));
    let found = |query: &str| {
        each(&firm.pack("agent", &format!("'{query}' --semantic"))["items"], "claim").join("; ")
    };
    firm.abstains("agent", "'Is the heating broken?'");
    let before = ["Is the heating broken?", "Are there any pets?", "4471"].map(found);
    assert_eq!(before, [CLAIMS[1], CLAIMS[2], CLAIMS[3]]);
    firm.abstains("agent", "'Who painted the Mona Lisa?' --semantic");
    let chance = "'How do I order a pizza with extra cheese?'";
    firm.pack("agent", chance);
    firm.abstains("agent", &format!("{chance} --semantic"));
    firm.abstains("other", "'Is the heating broken?' --semantic");
    assert_eq!(
        each(
            &firm.pack("agent", "'Which troubles has the renter?' --semantic --passages 1")["passages"],
            "source"
        ),
        [&source]
    );

    // A better answer behind another wall changes nothing.
    let hidden = firm.ingest("b.txt", "The heating is broken.", "--wall south");
    firm.ok("other", &format!("assert 'The heating is broken' --source {hidden} --quote heating"));
    firm.pack("partner", "heating --semantic");
    assert_eq!(found("Is the heating broken?"), before[0]);

    assert_eq!(firm.count("vectors"), 6);
    firm.ok("admin", &format!("delete {source}"));
    assert_eq!(firm.count("vectors"), 1);
}

#[test]
#[ignore = "needs `onrecord model fetch embed`"]
fn a_better_answer_that_was_revoked_hides_no_other() {
    let (firm, query) = (with_model(), "Is the heating broken?");
    let source = firm.ingest("a.txt", format!("{query}\n{}.", CLAIMS[1]), "");
    let [better, _] =
        [query, CLAIMS[1]].map(|it| firm.assert(&source, &format!("'{it}' --quote '{it}'")));
    firm.ok("reviewer", &format!("review {better} revoke"));
    assert_eq!(
        each(&firm.pack("agent", &format!("'{query}' --semantic"))["items"], "claim"),
        [CLAIMS[1]]
    );
}
