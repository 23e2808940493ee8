//! Chromium, driven over WebDriver. With `ONRECORD_TEST_PICTURES` set to a folder, it saves pictures there.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::service::agent;

pub(crate) const TAB: &str = "\u{e004}";
pub(crate) const ENTER: &str = "\u{e007}";
pub(crate) const ESCAPE: &str = "\u{e00c}";

pub(crate) struct Browser {
    driver: Child,
    session: String,
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = (agent().delete(&self.session).call(), self.driver.kill(), self.driver.wait());
    }
}

impl Browser {
    pub(crate) fn at(url: &str) -> Self {
        let mut driver =
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|it| Some(it.split_once("successfully on port ")?.1.replace('.', "")))
            .unwrap();
        let mut browser = Self { driver, session: format!("http://127.0.0.1:{port}/session") };
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server --disable-sync \
                     --disable-background-networking --disable-component-update";
        let flags = Vec::from_iter(flags.split(' ').chain(is_root().then_some("--no-sandbox")));
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let made = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", made["sessionId"].as_str().unwrap());
        browser.resize(1100, 900).open(url);
        browser
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let mut reply =
            agent().post(format!("{}{path}", self.session)).send(body.to_string()).unwrap();
        let mut json: Value = serde_json::from_reader(reply.body_mut().as_reader()).unwrap();
        assert_eq!(reply.status(), 200, "{json}");
        json["value"].take()
    }

    fn devtools(&self, command: &str, params: Value) -> Value {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": params}))
    }

    pub(crate) fn open(&self, url: &str) -> &Self {
        self.post("/url", json!({"url": url}));
        self
    }

    pub(crate) fn resize(&self, width: u32, height: u32) -> &Self {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600});
        self.devtools("Emulation.setDeviceMetricsOverride", screen);
        self
    }

    #[track_caller]
    pub(crate) fn eval(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The value of `expression`, once that is neither null nor false.
    #[track_caller]
    pub(crate) fn wait_for(&self, expression: &str) -> Value {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            match self.eval(expression) {
                Value::Null | Value::Bool(false) => {}
                value => return value,
            }
            assert!(
                Instant::now() < deadline,
                "{expression}: {}",
                self.eval("document.body.innerText")
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub(crate) fn shows(&self, text: &str) -> &Self {
        self.wait_for(&format!("document.body.innerText.includes({})", json!(text)));
        self
    }

    /// Waits until no view is being drawn, and no button is at work but one that asks a question.
    #[track_caller]
    fn at_rest(&self) -> &Self {
        self.wait_for("!!document.querySelector('dialog') || !document.querySelector('[aria-busy], [aria-disabled]')");
        self
    }

    /// Clicks the first link, button or label that says `text`.
    #[track_caller]
    pub(crate) fn click(&self, text: &str) -> &Self {
        let all = "[...document.querySelectorAll('main :is(a, button, label), dialog button'), ...document.querySelectorAll('header :is(a, button)')]";
        let element = self.at_rest().wait_for(&format!(
            "{all}.find(it => it.firstChild?.data === {0} || it.lastChild?.data === {0})",
            json!(text)
        ));
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
        self
    }

    pub(crate) fn press(&self, keys: &str) -> &Self {
        let each = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({"type": it, "value": key})));
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": Value::from_iter(each)}]}),
        );
        self
    }

    /// Presses Tab until the focus is on what says `text`, or on the input of such a label.
    #[track_caller]
    pub(crate) fn tab_to(&self, text: &str) -> &Self {
        let focused =
            "(document.activeElement.labels?.[0] ?? document.activeElement).firstChild?.data";
        assert!(
            (0..60).any(|_| self.at_rest().press(TAB).eval(focused) == text),
            "Tab does not reach {text}"
        );
        self
    }

    /// Asserts that nothing sticks out sideways, and that no script has failed or broken the policy.
    #[track_caller]
    pub(crate) fn is_in_order(&self, picture: &str) -> &Self {
        if let Some(folder) = std::env::var_os("ONRECORD_TEST_PICTURES") {
            let taken = self.devtools("Page.captureScreenshot", json!({}));
            let file = std::path::Path::new(&folder).join(format!("{picture}.png"));
            std::fs::write(file, BASE64_STANDARD.decode(taken["data"].as_str().unwrap()).unwrap())
                .unwrap();
        }
        let width = "document.documentElement.scrollWidth <= document.documentElement.clientWidth";
        assert_eq!(self.eval(width), true, "{picture} is wider than the screen");
        let log = self.post("/se/log", json!({"type": "browser"}));
        // A refusal is logged as a fault of the network.
        assert!(log.as_array().unwrap().iter().all(|it| it["source"] == "network"), "{log}");
        self
    }
}

/// Chromium does not start as root with its sandbox on.
fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
