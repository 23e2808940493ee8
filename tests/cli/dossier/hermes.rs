//! Dossiers in the real Hermes, with a scripted model.

use serde_json::{Value, json};

use super::Desk;
use crate::plugin::with_scripted_model;
use crate::support::{Run, in_repository};

const WORDED_FREELY: &str = "Last spring Tarn Optics launched Atlas, a mirror for small domes.";

fn with_plugin() -> Desk {
    let desk = Desk::new();
    desk.site.page("/", format!("<p>Tarn Optics was founded in 2011. {WORDED_FREELY}"));
    desk.site.page("/about", "<p>Tarn Optics was founded in 2011.");
    desk.onrecord("plugin install --host hermes").exits(0);
    desk
}

fn slash(desk: &Desk, steps: Value, lines: &[&str]) -> Run {
    let script = in_repository("tests/cli/plugin/hermes_commands.py");
    with_scripted_model(desk, steps, &[&["python", script.to_str().unwrap()], lines].concat())
}

#[test]
#[ignore = "needs Hermes"]
fn the_command_builds_with_the_hosts_model_and_schedules_a_refresh() {
    let desk = with_plugin();
    let proposals =
        json!([{"predicate": "product", "value": "Atlas", "quote": WORDED_FREELY}]).to_string();
    let prep =
        format!("prep Tarn Optics sales --site {} --adapters site --allow-private", desk.site.url);
    let lines = [
        "Tarn Optics",
        &prep,
        "show Tarn Optics --output x.pdf",
        "show Tarn Optics --out x.pdf",
        "show Tarn Optics --also pdf=x.pdf",
        "watch Tarn Optics",
        "watch Tarn Optics --every 1s",
    ];
    let run = slash(&desk, json!([proposals, proposals]), &lines);
    run.exits(0).says("Say why you need it").says("Atlas").says("watched every 7d. Hermes's job");
    assert_eq!(run.out.matches("job onrecord-dossiers ").count(), 3, "{run:?}");
    assert!(!desk.path("x.pdf").exists());
    assert_eq!(desk.reply(0, "show 'Tarn Optics'")["brief"]["context"], "sales");
    slash(&desk, json!([]), &["forget Tarn Optics"]).says("is forgotten");
    assert!(!desk.stores("Atlas"));
}

#[test]
#[ignore = "needs Hermes"]
fn the_model_is_pointed_to_a_dossier_and_can_read_it_but_not_forget_it() {
    let desk = with_plugin();
    desk.build("");
    let steps = json!([["onrecord_dossier_show", {"name": "Tarn Optics"}], "It is from 2011."]);
    with_scripted_model(
        &desk,
        steps,
        &["hermes", "chat", "--quiet", "--query", "How old is tarn optics?"],
    )
    .exits(0);
    let requests = desk.read("hermes/requests");
    let (first, later) = requests.split_once('\n').unwrap();
    assert!(first.contains("onrecord has a dossier on") && !first.contains("founded in 2011"));
    assert!(later.contains("founded in 2011") && !requests.contains("dossier_forget"));
}
