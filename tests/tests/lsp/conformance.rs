//! What the protocol's text asks of each feature.

use super::*;
use osier_client::{edited, frame, position};
use serde_json::json;

fn initialized(folder: &TempDir, params: Value) -> Editor {
    let mut editor = Editor::spawn(osier(), folder.path());
    editor.request("initialize", params);
    editor
}

#[test]
fn a_file_need_not_be_open_to_be_asked_about() {
    for open in [&[][..], &[MAIN]] {
        let (mut editor, _folder) = editing(open);
        let text = stored(COINS);
        let position = position(&text, text.find("euros(").unwrap());
        let place = json!({"textDocument": {"uri": editor.uri(COINS)}, "position": position});
        let hover = editor.request("textDocument/hover", place.clone());
        assert!(hover.to_string().contains("fn euros"), "{hover}");
        let references = editor.request("textDocument/references", place.clone());
        assert!(each(&references, "uri").contains(&editor.uri(MAIN).as_str()));
        let symbols = editor.request("textDocument/documentSymbol", place);
        assert!(each(&symbols, "name").contains(&"euros"));
        assert!(!editor.published.contains_key(&editor.uri(COINS)));
    }
}

#[test]
fn the_edits_of_one_change_follow_each_other() {
    let (mut editor, _folder) = editing(&[]);
    editor.open("a.osr", "fn a() {}\r\nfn b() {}\r\n");
    let change = |[line, from, to]: [usize; 3], text: &str| {
        let [start, end] = [from, to].map(|at| json!({"line": line, "character": at}));
        json!({"range": {"start": start, "end": end}, "text": text})
    };
    let changes = [
        change([1, 3, 4], "second"),
        change([0, 99, 99], "\n/*😀*/ fn x() {}"),
        change([1, 10, 11], "between"),
        change([9, 0, 0], "fn last() {}"),
    ];
    let document = json!({"uri": editor.uri("a.osr"), "version": 2});
    let params = json!({"textDocument": document, "contentChanges": changes});
    editor.notify("textDocument/didChange", params);
    let symbols = editor.ask("documentSymbol", "a.osr", "$fn");
    assert_eq!(each(&symbols, "name"), ["a", "between", "second", "last"]);
}

#[test]
fn tags_related_places_versions_and_formats_follow_the_capabilities() {
    let modern = json!({
        "workspace": {"workspaceEdit": {"documentChanges": true}},
        "textDocument": {
            "publishDiagnostics": {"relatedInformation": true, "tagSupport": {"valueSet": [1]}},
            "hover": {"contentFormat": ["markdown", "plaintext"]},
        },
    });
    let plain = json!({"textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}}});
    for (capabilities, is_modern) in [(modern, true), (plain, false)] {
        let folder = workspace();
        let mut editor = initialized(&folder, json!({"capabilities": capabilities}));
        editor.open("a.osr", "fn main() { let idle = 1; }");
        let warning = &editor.diagnostics("a.osr")[0];
        assert_eq!(warning["tags"] == json!([1]), is_modern);
        assert_eq!(warning["relatedInformation"].is_array(), is_modern);
        let hover = editor.ask("hover", "a.osr", "$idle");
        assert_eq!(hover["contents"]["kind"] == "markdown", is_modern);
        let mut params = editor.at("a.osr", "$idle");
        params["newName"] = json!("lazy");
        params["range"] = warning["range"].clone();
        params["context"] = json!({"diagnostics": [], "only": [""]});
        let fix = editor.request("textDocument/codeAction", params.clone())[0]["edit"].take();
        for edit in [fix, editor.request("textDocument/rename", params)] {
            let versioned = &edit["documentChanges"][0]["textDocument"]["version"];
            assert_eq!(versioned == 1, is_modern, "{edit}");
            assert_eq!(edit["changes"].is_object(), !is_modern, "{edit}");
        }
    }
}

#[test]
fn the_range_of_a_symbol_holds_its_comment_and_its_fields() {
    let (mut editor, _folder) = editing(&[]);
    let text = "// Apart.\n/// One.\n/// Two.\nenum E {\n    /// Three.\n    V { x: int },\n}\n";
    editor.open("a.osr", text);
    let symbol = &editor.ask("documentSymbol", "a.osr", "$enum")[0];
    let without =
        |symbol: &Value| edited(text, &json!([{"range": symbol["range"], "newText": ""}]));
    assert_eq!(without(symbol), "// Apart.\n\n");
    assert!(without(&symbol["children"][0]).ends_with("enum E {\n    ,\n}\n"));
}

#[test]
fn offers_sort_as_text_and_the_active_parameter_exists() {
    let (mut editor, _folder) = editing(&[]);
    let functions: String = (0..10_000).map(|n| format!("fn f{n}() {{}}\n")).collect();
    let text = functions + "fn g(a: int, b: int) { g(1, 2, f) }";
    editor.open("a.osr", &text);
    assert!(each(&editor.ask("completion", "a.osr", "f$)"), "sortText").is_sorted());
    let help = editor.ask("signatureHelp", "a.osr", "f$)");
    assert_eq!(help["activeParameter"], 1);
}

#[test]
fn a_fix_that_an_edit_overtakes_gets_no_error() {
    let (mut editor, _folder) = editing(&[]);
    let uri = editor.uri("a.osr");
    let document = json!({"uri": uri, "version": 1, "text": "fn main() {}"});
    let start = json!({"line": 0, "character": 0});
    let params = json!({
        "textDocument": document,
        "range": {"start": start, "end": start},
        "contentChanges": [{"text": ""}],
    });
    let messages = [
        json!({"method": "textDocument/didOpen", "params": params}),
        json!({"method": "textDocument/codeAction", "params": params, "id": 9}),
        json!({"method": "textDocument/didChange", "params": params}),
    ];
    editor.write(messages.map(frame).concat());
    assert_eq!(editor.response()["result"], json!([]));
}

#[test]
fn a_folder_that_moves_is_noticed() {
    let (mut editor, folder) = editing(&[MAIN]);
    editor.diagnostics(MAIN);
    let (stock, away) = (
        folder.path().join("shop/src/stock"),
        folder.path().join("away"),
    );
    for (from, to, is_sound) in [(&stock, &away, false), (&away, &stock, true)] {
        fs::rename(from, to).unwrap();
        editor.published.clear();
        let changes = json!({"changes": [{"uri": editor.uri("shop/src/stock")}]});
        editor.notify("workspace/didChangeWatchedFiles", changes);
        assert_eq!(editor.diagnostics(MAIN).is_empty(), is_sound);
    }
}

#[test]
fn the_root_may_be_a_path() {
    let folder = workspace();
    let mut editor = initialized(&folder, json!({"rootPath": folder.path()}));
    let found = editor.request("workspace/symbol", json!({"query": "euros"}));
    assert_eq!(found[0]["location"]["uri"], editor.uri(COINS));
}

#[test]
fn only_utf8_is_read() {
    let (mut editor, _folder) = editing(&[]);
    for (charset, code) in [("utf8", -32601), ("UTF-8", -32601), ("utf-16", -32700)] {
        let request = frame(json!({"id": 1, "method": "none"}));
        editor.write(format!(
            "Content-Type: application/vscode-jsonrpc; charset={charset}\r\n{request}"
        ));
        assert_eq!(editor.response()["error"]["code"], code);
    }
}

#[test]
fn the_server_ends_with_its_client() {
    let (folder, mut client) = (workspace(), command("sleep").arg("60").spawn().unwrap());
    let mut editor = initialized(&folder, json!({"processId": client.id()}));
    // To wait would close it.
    let _input = editor.server.stdin.take();
    client.kill().unwrap();
    client.wait().unwrap();
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}
