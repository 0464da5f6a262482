//! A client of `osier lsp`, for the tests and the benchmark. Its columns count UTF-16 units.

use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub server: Child,
    folder: PathBuf,
    messages: Receiver<Value>,
    last_id: u64,
    /// By URI: the version and the text of each open file.
    open: HashMap<String, (u64, String)>,
    /// By URI: the parameters of the last diagnostics.
    pub published: HashMap<String, Value>,
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&n| n > 0)?;
    }
    let length = header.strip_prefix("Content-Length: ")?.trim();
    let mut body = vec![0; length.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn frame(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap_or("");
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

pub fn offset(text: &str, position: &Value) -> usize {
    let number = |key| position[key].as_u64().expect("a position") as usize;
    let lines = text.split_inclusive('\n').take(number("line"));
    let start: usize = lines.map(str::len).sum();
    let units: Vec<u16> = text[start..]
        .encode_utf16()
        .take(number("character"))
        .collect();
    start + String::from_utf16(&units).expect("whole characters").len()
}

/// The text after the protocol's edits.
pub fn edited(text: &str, edits: &Value) -> String {
    let mut edits: Vec<&Value> = edits.as_array().expect("edits").iter().collect();
    edits.sort_by_key(|edit| offset(text, &edit["range"]["start"]));
    let mut result = text.to_string();
    for edit in edits.iter().rev() {
        let [start, end] = ["start", "end"].map(|key| offset(text, &edit["range"][key]));
        result.replace_range(start..end, edit["newText"].as_str().expect("a text"));
    }
    result
}

impl Editor {
    /// Starts a server that has its cache in `folder`, and sends it nothing.
    pub fn spawn(osier: &Path, folder: &Path) -> Editor {
        let mut server = Command::new(osier)
            .arg("lsp")
            .env("OSIER_CACHE", folder.join(".cache"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the server starts");
        let mut output = BufReader::new(server.stdout.take().expect("a pipe"));
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it).ok())
        });
        Editor {
            server,
            folder: folder.to_path_buf(),
            messages,
            last_id: 0,
            open: HashMap::new(),
            published: HashMap::new(),
        }
    }

    pub fn start(osier: &Path, folder: &Path) -> Editor {
        let mut editor = Editor::spawn(osier, folder);
        let capabilities = json!({"textDocument": {
            "publishDiagnostics": {"relatedInformation": true},
            "hover": {"contentFormat": ["markdown"]},
            "completion": {"completionItem": {"documentationFormat": ["markdown"]}},
            "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        }});
        let params = json!({"rootUri": editor.uri(""), "capabilities": capabilities});
        editor.request("initialize", params);
        editor.notify("initialized", json!({}));
        editor
    }

    /// The id of the process that answers, of which `server` is the parent.
    pub fn worker(&self) -> String {
        let id = self.server.id();
        let children = std::fs::read_to_string(format!("/proc/{id}/task/{id}/children"));
        children.expect("a list of children").trim().to_string()
    }

    /// Of a file in the folder, unless it is a URI already.
    pub fn uri(&self, file: &str) -> String {
        if file.contains(':') {
            return file.to_string();
        }
        let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        let path = self.folder.join(file).into_os_string().into_encoded_bytes();
        format!("file://{}", path.iter().map(escape).collect::<String>())
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let input = self.server.stdin.as_mut().expect("a pipe");
        input.write_all(bytes.as_ref()).expect("the server reads");
    }

    #[track_caller]
    pub fn receive(&mut self) -> Value {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .expect("a message from the server");
        if message["method"] == "textDocument/publishDiagnostics" {
            let uri = message["params"]["uri"].as_str().expect("a URI");
            self.published
                .insert(uri.to_string(), message["params"].clone());
        }
        message
    }

    /// The next response, to whichever request.
    #[track_caller]
    pub fn response(&mut self) -> Value {
        loop {
            let message = self.receive();
            if message.get("method").is_none() {
                return message;
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(frame(
            json!({"jsonrpc": "2.0", "method": method, "params": params}),
        ));
    }

    /// The result, or else the error.
    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        let id = self.last_id;
        self.write(frame(
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}),
        ));
        let mut response = self.response();
        assert_eq!(response["id"], id);
        match response.get_mut("result") {
            Some(result) => Ok(result.take()),
            None => Err(response["error"].take()),
        }
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).expect(method)
    }

    pub fn text(&self, file: &str) -> &str {
        &self.open[&self.uri(file)].1
    }

    pub fn open(&mut self, file: &str, text: &str) {
        let uri = self.uri(file);
        let item = json!({"uri": uri, "languageId": "osier", "version": 1, "text": text});
        self.published.remove(&uri);
        self.open.insert(uri, (1, text.to_string()));
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn close(&mut self, file: &str) {
        let params = json!({"textDocument": {"uri": self.uri(file)}});
        self.notify("textDocument/didClose", params);
    }

    /// Replaces a run of bytes, as typing does.
    pub fn edit(&mut self, file: &str, bytes: std::ops::Range<usize>, inserted: &str) {
        let uri = self.uri(file);
        let (version, text) = self.open.get_mut(&uri).expect("an open file");
        let range = json!({"start": position(text, bytes.start), "end": position(text, bytes.end)});
        text.replace_range(bytes, inserted);
        *version += 1;
        let params = json!({
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"range": range, "text": inserted}],
        });
        self.notify("textDocument/didChange", params);
    }

    /// Waits for those of the file's present version.
    #[track_caller]
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        let uri = self.uri(file);
        let version = self.open[&uri].0;
        while self
            .published
            .get(&uri)
            .is_none_or(|last| last["version"] != version)
        {
            self.receive();
        }
        self.published[&uri]["diagnostics"]
            .as_array()
            .expect("a list")
            .clone()
    }

    pub fn place(&self, file: &str, offset: usize) -> Value {
        let position = position(self.text(file), offset);
        json!({"textDocument": {"uri": self.uri(file)}, "position": position})
    }

    /// The place of the `$` in `marked`, which is otherwise a piece of the file.
    #[track_caller]
    pub fn at(&self, file: &str, marked: &str) -> Value {
        let (before, after) = marked.split_once('$').expect("a mark");
        let start = self
            .text(file)
            .find(&format!("{before}{after}"))
            .expect(marked);
        self.place(file, start + before.len())
    }

    #[track_caller]
    pub fn ask(&mut self, question: &str, file: &str, marked: &str) -> Value {
        self.request(&format!("textDocument/{question}"), self.at(file, marked))
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
