//! Sessions with the language server.

use super::ways::{Bench, Verdict};
use anyhow::Result;
use osier_client::{frame, position};
use serde_json::json;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const QUESTIONS: [&str; 7] = [
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "rename",
    "completion",
    "signatureHelp",
];
const PLACES_ASKED: usize = 3;

/// The server outlives the process that answers, so its status does not show that one's faults.
fn reports_restart(said: &[u8]) -> bool {
    String::from_utf8_lossy(said).contains("a fault in the compiler stopped the server")
}

/// The folder's URI, and the message that starts a session in it.
fn opening(bench: &Bench) -> (String, String) {
    let folder = format!("file://{}", bench.file("edited").display());
    let params = json!({"rootUri": folder, "capabilities": {}});
    (
        folder,
        frame(json!({"id": 0, "method": "initialize", "params": params})),
    )
}

/// Opens the input and asks every question. It is accepted if no error is published.
pub fn edit(bench: &Bench, input: &[u8]) -> Result<Verdict> {
    let (text, (folder, mut session)) = (String::from_utf8_lossy(input), opening(bench));
    let uri = format!("{folder}/main.osr");
    let opened = json!({"textDocument": {"uri": uri, "version": 1, "text": text}});
    session += &frame(json!({"method": "textDocument/didOpen", "params": opened}));
    let range = json!({"start": position(&text, 0), "end": position(&text, text.len())});
    let mut ask = |question: &str, offset: usize| {
        let params = json!({
            "textDocument": {"uri": uri}, "position": position(&text, offset), "range": range,
            "newName": "renamed", "context": {"includeDeclaration": true, "diagnostics": []},
        });
        let method = format!("textDocument/{question}");
        session += &frame(json!({"id": question, "method": method, "params": params}));
    };
    // Places are counted from the end, so that they stay put as the input shrinks.
    let mut random = fastrand::Rng::with_seed(text.bytes().rev().take(16).map(u64::from).sum());
    let places: Vec<usize> = text
        .char_indices()
        .map(|(offset, _)| offset)
        .rev()
        .collect();
    for _ in 0..PLACES_ASKED {
        let reach = 1 << random.usize(6..13);
        let offset = places
            .get(random.usize(..reach) % places.len().max(1))
            .unwrap_or(&0);
        QUESTIONS.iter().for_each(|question| ask(question, *offset));
    }
    // The fixes come last, since they wait for the diagnostics.
    for question in ["documentSymbol", "formatting", "codeAction"] {
        ask(question, 0);
    }

    let mut command = bench.capped(&bench.osier, "lsp");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command
        .stderr(File::create(bench.fresh("errors"))?)
        .spawn()?;
    let (mut requests, replies) = (server.stdin.take(), server.stdout.take());
    // A server that has died is judged by its status.
    requests
        .as_mut()
        .expect("a pipe")
        .write_all(session.as_bytes())
        .ok();
    let (mut has_errors, mut is_answered, mut has_restarted) = (false, false, false);
    for reply in BufReader::new(replies.expect("a pipe")).split(b',') {
        let reply = reply?;
        has_restarted |= reports_restart(&reply);
        has_errors |= reply == br#""severity":1"#;
        if reply.ends_with(br#""id":"codeAction""#) {
            is_answered = true;
            requests.take();
        }
    }
    let status = server.wait()?;
    Ok(match status.code().filter(|_| !has_restarted) {
        Some(1) if is_answered && !has_errors => Verdict::Accepted,
        Some(1) if is_answered => Verdict::Refused,
        _ => Verdict::fault(status, &fs::read(bench.file("errors"))?),
    })
}

/// Sends each line as a message, or as it is if it starts like a header. It is accepted if no message
/// is malformed.
pub fn send(bench: &Bench, input: &[u8]) -> Result<Verdict> {
    let (folder, mut session) = opening(bench);
    for line in String::from_utf8_lossy(input).lines() {
        // The server is pointed at no other folder.
        if line.matches("uri").count() > line.matches(r#"uri": "FOLDER/"#).count()
            || line.contains("..")
        {
            continue;
        }
        session += &if line.starts_with("Content") {
            format!("{line}\r\n")
        } else {
            frame(line.replace("FOLDER", &folder))
        };
    }
    fs::write(bench.fresh("session"), session)?;
    let mut command = bench.capped(&bench.osier, "lsp");
    let output = command.stdin(File::open(bench.file("session"))?).output()?;
    Ok(
        match output
            .status
            .code()
            .filter(|_| !reports_restart(&output.stdout))
        {
            Some(0 | 1) if String::from_utf8_lossy(&output.stdout).contains(r#""code":-32700"#) => {
                Verdict::Refused
            }
            Some(0 | 1) => Verdict::Accepted,
            _ => Verdict::fault(output.status, &output.stderr),
        },
    )
}

#[test]
fn a_restart_is_noticed_by_the_words_that_the_server_uses() {
    assert!(reports_restart(include_bytes!(
        "../../../selfhost/tools/lsp/supervisor.osr"
    )));
}
