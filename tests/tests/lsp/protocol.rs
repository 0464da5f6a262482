//! The life of the server, its errors, and how it counts columns.

use super::*;
use osier_client::{edited, frame};
use serde_json::json;

fn code(outcome: Result<Value, Value>) -> i64 {
    outcome.unwrap_err()["code"].as_i64().unwrap()
}

#[test]
fn requests_are_taken_only_between_initialize_and_shutdown() {
    let folder = workspace();
    let mut editor = Editor::spawn(osier(), folder.path());
    assert_eq!(code(editor.try_request("shutdown", json!(null))), -32002);
    editor.request("initialize", json!({"capabilities": {}}));
    assert_eq!(code(editor.try_request("initialize", json!({}))), -32600);
    assert_eq!(editor.request("shutdown", json!(null)), json!(null));
    assert_eq!(
        code(editor.try_request("workspace/symbol", json!({"query": ""}))),
        -32600
    );
    editor.notify("exit", json!(null));
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn the_server_fails_if_it_is_left_with_no_shutdown() {
    let (mut editor, _folder) = editing(&[MAIN]);
    editor.notify("exit", json!(null));
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    let (mut editor, _folder) = editing(&[MAIN]);
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_answered() {
    let (mut editor, _folder) = editing(&[MAIN]);
    for (bytes, expected) in [
        (frame("{\"id\": ").into_bytes(), -32700),
        (b"Content-Length: 3\r\n\r\n\"\xff\"".to_vec(), -32700),
        (frame("[".repeat(100_000)).into_bytes(), -32700),
        (frame("[]").into_bytes(), -32600),
        (frame(json!({"id": 7, "method": 7})).into_bytes(), -32600),
    ] {
        editor.write(bytes);
        assert_eq!(editor.response()["error"]["code"], expected);
    }
    editor.notify("$/unknown", json!({}));
    editor.notify("textDocument/didChange", json!({"textDocument": 3}));
    assert_eq!(code(editor.try_request("no/such", json!({}))), -32601);
    let document = json!({"uri": editor.uri(MAIN)});
    for params in [
        json!(null),
        json!({"textDocument": document}),
        json!({"textDocument": document, "position": {"line": -1, "character": 0}}),
        json!({"textDocument": {"uri": "file:///shut.osr"}, "position": {"line": 0, "character": 0}}),
    ] {
        assert_eq!(
            code(editor.try_request("textDocument/hover", params)),
            -32602
        );
    }
    let far = json!({"textDocument": document, "position": {"line": 999, "character": 999}});
    assert_eq!(editor.request("textDocument/hover", far), json!(null));
    assert!(editor.ask("hover", MAIN, "fn $show").is_object());
}

#[test]
fn a_header_that_cannot_be_followed_ends_the_server() {
    for header in [
        "Content-Length: many\r\n\r\n",
        "Content-Length: 99999999999\r\n\r\n",
    ] {
        let (mut editor, _folder) = editing(&[]);
        editor.write(header);
        assert_eq!(editor.response()["error"]["code"], -32700);
        assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_request_that_waits_can_be_cancelled() {
    let (mut editor, _folder) = editing(&[MAIN]);
    let mut rename = editor.at(MAIN, "fn $show");
    rename["newName"] = json!("print_item");
    let request = |id| frame(json!({"id": id, "method": "textDocument/rename", "params": rename}));
    let cancel = frame(json!({"method": "$/cancelRequest", "params": {"id": 119}}));
    editor.write((100..120).map(request).collect::<String>() + &cancel);
    for _ in 100..120 {
        let response = editor.response();
        assert_eq!(response["error"]["code"] == -32800, response["id"] == 119);
    }
}

#[test]
fn columns_are_counted_as_the_client_asks() {
    let text = "fn main() { println(\"😀é\"); nothing(); }";
    for (offered, column) in [("utf-8", 31), ("utf-16", 28), ("utf-32", 27)] {
        let folder = workspace();
        let mut editor = Editor::spawn(osier(), folder.path());
        let params = json!({"capabilities": {"general": {"positionEncodings": [offered]}}});
        let answer = editor.request("initialize", params);
        assert_eq!(answer["capabilities"]["positionEncoding"], offered);
        editor.open("a.osr", text);
        let range = editor.diagnostics("a.osr")[0]["range"].clone();
        assert_eq!(range["start"], json!({"line": 0, "character": column}));
        let change = json!({"range": range, "text": "main"});
        let document = json!({"uri": editor.uri("a.osr"), "version": 1});
        editor.published.clear();
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
        assert_eq!(editor.diagnostics("a.osr"), [] as [Value; 0]);
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing_and_are_kept() {
    let (mut editor, _folder) = editing(&[]);
    let tidy = format!("\u{feff}{}", stored(MAIN).replace('\n', "\r\n"));
    editor.open(MAIN, &tidy);
    replace(&mut editor, MAIN, "width = 8;\r\n", "width=8 ;\r\n\r\n\r\n");
    assert_eq!(editor.diagnostics(MAIN), [] as [Value; 0]);
    assert_eq!(
        editor.ask("definition", MAIN, "coins.$euros")["uri"],
        editor.uri(COINS)
    );
    let edits = editor.ask("formatting", MAIN, "$use");
    assert_eq!(
        edited(editor.text(MAIN), &edits),
        tidy.replace("8;\r\n", "8;\r\n\r\n")
    );
    replace(&mut editor, MAIN, "width=8", "width=");
    assert_eq!(editor.ask("formatting", MAIN, "$use"), json!(null));
}

#[test]
fn formatting_gives_what_fmt_does_wherever_the_text_differs() {
    let tidy = "fn a() {}\n\nfn main() { a(); }\n";
    let (mut editor, _folder) = editing(&[]);
    for text in [
        tidy,
        tidy.trim_end(),
        &format!("\n\n{tidy}\n\n"),
        &tidy.replace("\n\n", "\n\n\n"),
    ] {
        editor.open("untitled:1", text);
        assert_eq!(
            edited(text, &editor.ask("formatting", "untitled:1", "$fn")),
            tidy
        );
    }
}

#[test]
fn the_session_outlives_the_process_that_answers() {
    let (mut editor, _folder) = editing(&[MAIN]);
    for (old, new) in [
        ("width = 8", "width = 8u8"),
        ("8u8", "'é'.len_utf8() as u8"),
    ] {
        replace(&mut editor, MAIN, old, new);
        editor.diagnostics(MAIN);
        let kill = format!("kill -KILL {}", editor.worker());
        succeed(command("sh").args(["-c", &kill]));
        let question = editor.at(MAIN, "let $width");
        let answer = editor
            .try_request("textDocument/hover", question.clone())
            .unwrap_or_else(|error| {
                assert_eq!(error["code"], -32603);
                editor.request("textDocument/hover", question)
            });
        assert!(answer.to_string().contains("width: u8"), "{answer}");
    }
    editor.request("shutdown", json!(null));
    editor.notify("exit", json!(null));
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn fixes_are_refused_after_shutdown_like_any_request() {
    let (mut editor, _folder) = editing(&[MAIN]);
    editor.request("shutdown", json!(null));
    let params = json!({"textDocument": {"uri": editor.uri(MAIN)}});
    let refusal = editor.try_request("textDocument/codeAction", params);
    assert_eq!(code(refusal), -32600);
}

#[test]
fn a_client_is_sent_only_what_it_says_it_takes() {
    let kinds = json!({"valueSet": [1]});
    let modern = json!({"textDocument": {
        "rename": {"prepareSupport": true},
        "codeAction": {"codeActionLiteralSupport": {}},
        "documentSymbol": {"symbolKind": kinds},
        "completion": {"completionItemKind": kinds},
        "signatureHelp": {"signatureInformation": {
            "documentationFormat": ["markdown"],
            "parameterInformation": {"labelOffsetSupport": true},
        }},
    }});
    let markdown = json!({"kind": "markdown", "value": "Words."});
    for (capabilities, expected) in [
        (json!({}), json!([true, false, 5, 7, "n: int", "Words."])),
        (
            modern,
            json!([{"prepareProvider": true}, true, 23, 22, [5, 11], markdown]),
        ),
    ] {
        let folder = workspace();
        let mut editor = Editor::spawn(osier(), folder.path());
        let answer = editor.request("initialize", json!({"capabilities": capabilities}));
        let text = "struct Ash;\n/// Words.\nfn f(n: int) {}\nfn main() { f(1); Ash; }";
        editor.open("a.osr", text);
        let offers = editor.ask("completion", "a.osr", "; A$sh");
        let ash = offers
            .as_array()
            .unwrap()
            .iter()
            .find(|offer| offer["label"] == "Ash");
        let signature = &editor.ask("signatureHelp", "a.osr", "f($1")["signatures"][0];
        let found = json!([
            answer["capabilities"]["renameProvider"],
            answer["capabilities"]["codeActionProvider"].is_object(),
            editor.ask("documentSymbol", "a.osr", "$struct")[0]["kind"],
            ash.unwrap()["kind"],
            signature["parameters"][0]["label"],
            signature["documentation"],
        ]);
        assert_eq!(found, expected);
    }
}

#[test]
fn half_of_a_surrogate_pair_does_not_lose_the_text() {
    let (mut editor, _folder) = editing(&[]);
    let item = json!({"uri": editor.uri("a.osr"), "version": 1, "text": "TEXT"});
    let open = json!({"method": "textDocument/didOpen", "params": {"textDocument": item}});
    let text = r"/* \ud83d \ud83d\ude00 \ude00 \\ud83d */ fn main() { absent(); }";
    editor.write(frame(open.to_string().replace("TEXT", text)));
    let range = loop {
        if let Some(found) = editor.receive()["params"]["diagnostics"].get(0) {
            break found["range"].clone();
        }
    };
    assert_eq!(range["start"]["character"], 32);
}
