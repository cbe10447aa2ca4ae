//! The HTML report, in Chromium.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{PASS, Project, Running, wait_for};

/// Chromium speaks its DevTools protocol on descriptors 3 and 4. It can resolve no host name.
const LAUNCH: &str = "exec chromium --headless --no-sandbox --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' \
    --user-data-dir=profile --window-size=1200,2000 --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1";

struct Browser {
    process: Running,
    replies: BufReader<ChildStdout>,
    session: Value,
    /// Exceptions, and what the page's security policy refused.
    complaints: Vec<Value>,
}

impl Browser {
    fn open(project: &Project, file: &str) -> Self {
        let mut shell = project.program("sh");
        shell.args(["-c", LAUNCH]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = Running(shell.spawn().unwrap());
        let replies = BufReader::new(process.0.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: Value::Null, complaints: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let target = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", target)["sessionId"].take();
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.call(
            "Page.navigate",
            json!({ "url": format!("file://{}", project.path(file).display()) }),
        );
        wait_for("the page", || browser.eval("document.querySelector('.viewer') && 1").as_u64());
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        let sent =
            self.process.0.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes());
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert!(sent.is_ok() && bytes.pop().is_some(), "`chromium` ended, or is not installed");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            if reply["id"] == 1 {
                return reply["result"].take();
            } else if reply["method"] == "Runtime.exceptionThrown"
                || reply["method"] == "Log.entryAdded"
            {
                self.complaints.push(reply);
            }
        }
    }

    #[track_caller]
    fn eval(&mut self, code: &str) -> Value {
        let mut result =
            self.call("Runtime.evaluate", json!({ "expression": code, "returnByValue": true }));
        assert!(result["exceptionDetails"].is_null(), "{code}: {result}");
        result["result"]["value"].take()
    }

    /// The text of each element that matches and can be seen.
    fn seen(&mut self, selector: &str) -> Value {
        self.eval(&format!(
            "all('{selector}').filter(it => it.checkVisibility()).map(it => it.textContent)"
        ))
    }

    /// Does something with the real mouse, at a share of an element's width and height.
    fn mouse(&mut self, events: &[&str], element: &str, (across, down): (f64, f64)) {
        let place = self.eval(&format!(
            "{{ const it = {element}; it.scrollIntoView({{ block: 'center' }}); const box = it.getBoundingClientRect();
               [box.left + box.width * {across}, box.top + box.height * {down}] }}"
        ));
        for event in events {
            let button = if *event == "mouseMoved" { "none" } else { "left" };
            let params = json!({ "type": event, "x": place[0], "y": place[1], "button": button, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", params);
        }
    }

    fn click(&mut self, text: &str) {
        let button = format!("all('button').find(it => it.textContent.startsWith('{text}'))");
        self.mouse(&["mousePressed", "mouseReleased"], &button, (0.5, 0.5));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends by itself, with its helper processes, when its pipe closes.
        drop(self.process.0.stdin.take());
        let _ = self.process.0.wait();
    }
}

const MARKUP: &str = r#"</script><img src=x onerror="document.title='hit'"><b>&amp;"#;

fn report() -> Project {
    let golden = |ticks| format!("ticks({ticks}) golden('tank', shot {{ viewport = '40x20' }})");
    let project = Project::new(&[("suites/t_b.lua", &golden(5))]);
    project.run(&["--update"]).exits(0);
    project.write("suites/t_a.rhai", PASS);
    project.write("suites/t_b.lua", golden(10));
    project.write(
        "suites/t_<i>.lua",
        format!("local s = [[{MARKUP}]] print(s)\ncheck(s, s == '<u>')"),
    );
    project.run(&["--html", "report.html"]).ends("1 passed, 2 failed");
    // The page must need nothing beside it.
    for folder in ["runs", "goldens", "suites"] {
        std::fs::remove_dir_all(project.path(folder)).unwrap();
    }
    project
}

#[test]
fn the_report_works_in_a_browser() {
    let project = report();
    let mut page = Browser::open(&project, "report.html");
    markup_stays_text(&mut page);
    goldens_can_be_compared(&mut page);
    cases_can_be_filtered(&mut page);
    assert_eq!(page.eval("performance.getEntriesByType('resource').length"), 0);
    assert_eq!(page.complaints, Vec::<Value>::new());
}

fn markup_stays_text(page: &mut Browser) {
    assert_eq!(page.eval("document.title"), "1 passed, 2 failed · test-host");
    assert_eq!(page.seen("h2"), json!(["Failures", "Suites"]));
    assert_eq!(page.seen("h3 .name")[0], MARKUP);
    assert_eq!(page.seen("article .output")[0], format!("{MARKUP}\n"));
    assert_eq!(page.seen(".source p")[0], "suites/t_<i>.lua:2:10");
    assert!(page.seen(".value b")[0].as_str().unwrap().contains("</script><img"));
    assert_eq!(page.eval("all('u, img[src=x], main .name *').length"), 0);
    let suites = json!(["suites/t_<i>.lua", "suites/t_b.lua", "suites/t_a.rhai"]);
    assert_eq!(page.seen("summary .name"), suites);
}

fn goldens_can_be_compared(page: &mut Browser) {
    let shown = "all('.layer img').filter(it => it.checkVisibility()).map(it => it.alt)";
    let stage = "all('.stage')[0]";
    assert_eq!(page.eval(shown), json!(["expected", "actual"]));
    page.mouse(&["mousePressed", "mouseReleased"], "all('.slider input')[0]", (0.25, 0.5));
    let clip = page.eval("getComputedStyle(all('.over')[0]).clipPath");
    assert!(clip.as_str().unwrap().starts_with("inset(0px 0px 0px 2"), "{clip}");
    page.mouse(&["mouseMoved"], stage, (10.5 / 40.0, 12.5 / 20.0));
    let values = json!(["x 10, y 12", "expected 230 235 245 255", "actual 30 90 200 255"]);
    assert_eq!(page.seen(".readout span"), values);
    page.click("diff");
    assert_eq!(page.eval(shown), json!(["diff"]));
    let width = |page: &mut Browser| page.eval(&format!("{stage}.offsetWidth")).as_u64().unwrap();
    let before = width(page);
    page.click("+");
    assert!(width(page) > before && width(page).is_multiple_of(40));
    assert_eq!(page.eval("getComputedStyle(all('.layer img')[0]).imageRendering"), "pixelated");
}

fn cases_can_be_filtered(page: &mut Browser) {
    page.click("passed");
    assert_eq!(page.seen("h3 .name, summary .name"), json!(["suites/t_a.rhai"]));
    page.click("all");
    page.eval("all('nav input')[0].focus()");
    page.call("Input.insertText", json!({ "text": "TANK" }));
    assert_eq!(page.seen("summary .name"), json!(["suites/t_b.lua"]));
    assert_eq!(page.seen("article").as_array().unwrap().len(), 1);
}
