//! The dossier tools of `onrecord mcp`.

use serde_json::json;

use super::{Desk, NAME};
use crate::mcp::Client;

#[test]
fn an_agent_can_do_all_but_forget() {
    let desk = Desk::new();
    desk.write("project/a.txt", "").write("outside.json", "[]");
    let mut client = Client::with(&desk, "--root project --dossiers d.db --allow-private");
    let names = Vec::from_iter(
        client.tools.iter().filter_map(|it| it["name"].as_str()?.strip_prefix("dossier_")),
    );
    assert_eq!(names, ["build", "show", "diff", "refresh", "watch"]);

    let mut request = json!({"name": "Tarn Optics", "purpose": "a sales call", "site": desk.site.url, "adapters": ["site"], "max_sources": 5});
    assert_eq!(
        client.call("dossier_build", request.clone(), false, "Ilka Voss")["brief"]["context"],
        "sales"
    );
    desk.site.page("/about", "<p>Our CEO is Jon Rask.");
    let name = json!({"name": "Tarn Optics"});
    client.call("dossier_refresh", name.clone(), false, "Jon Rask");
    client.call("dossier_diff", name, false, "No longer said");
    client.call("dossier_show", json!({"name": "Tarn Optics", "snapshot": 1}), false, "Leeds");
    client.call("dossier_watch", json!({"name": "Tarn Optics", "every": "7d"}), false, "every 7d");
    assert_eq!(
        client.call("dossier_show", json!({"name": "Nobody"}), false, "no dossier")["outcome"],
        "error"
    );
    desk.ask(&format!("--db d.db show {NAME}")).exits(0).says("Jon Rask");

    request["claims"] = json!("../outside.json");
    client.call("dossier_build", request, true, "outside");
    client.call(
        "dossier_refresh",
        json!({"due": true, "allow_private": true}),
        true,
        "allow_private",
    );
}

#[test]
fn an_agent_reaches_no_private_address_unless_the_server_may() {
    let desk = Desk::new();
    let request = json!({"name": "Tarn Optics", "purpose": "test", "site": desk.site.url, "adapters": ["site"]});
    Client::with(&desk, "--root .").call(
        "dossier_build",
        request,
        false,
        "no source could be read",
    );
    assert!(desk.site.paths().is_empty());
}
