//! The server answers every question about text that is damaged at random, and goes on.

use super::*;
use serde_json::json;

const SCRAPS: [&str; 20] = [
    "", "", ".", "(", ")", "{", "}", "[", "\"", "f\"{", "|", ",", ";", "é", "\n", "/*", "fn ",
    "use ", "impl ", "'",
];

const QUESTIONS: [&str; 8] = [
    "completion",
    "hover",
    "definition",
    "signatureHelp",
    "documentHighlight",
    "documentSymbol",
    "formatting",
    "codeAction",
];

fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset)
        .rev()
        .find(|&at| text.is_char_boundary(at))
        .unwrap()
}

/// `TYPING_ROUNDS` asks for more, and `TYPING_FILES` names other files, with spaces between.
#[test]
fn no_damage_stops_the_server() {
    let rounds = std::env::var("TYPING_ROUNDS").map_or(25, |count| count.parse().unwrap());
    let others = std::env::var("TYPING_FILES").unwrap_or_default();
    let (mut editor, folder) = editing(&[]);
    let mut random = fastrand::Rng::with_seed(9);
    for file in [MAIN, GOODS].into_iter().chain(others.split_whitespace()) {
        let sound = fs::read_to_string(folder.path().join(file)).unwrap();
        editor.open(file, &sound);
        for _ in 0..rounds {
            for _ in 0..3 {
                let text = editor.text(file);
                let start = boundary(text, random.usize(..=text.len()));
                let (end, scrap) = (
                    boundary(text, start + random.usize(..12)),
                    random.choice(SCRAPS).unwrap(),
                );
                println!("{file}: {scrap:?} for {start}..{end}");
                editor.edit(file, start..end, scrap);
                for question in QUESTIONS {
                    let mut params = editor.place(file, start + scrap.len());
                    params["range"] =
                        json!({"start": params["position"], "end": params["position"]});
                    editor.request(&format!("textDocument/{question}"), params);
                }
            }
            editor.edit(file, 0..editor.text(file).len(), &sound);
            let diagnostics = editor.diagnostics(file);
            assert!(
                diagnostics.iter().all(|each| each["severity"] == 2),
                "{diagnostics:?}"
            );
        }
        editor.close(file);
    }
}

#[test]
fn calls_left_open_at_any_depth_are_answered() {
    let (mut editor, _folder) = editing(&[]);
    for depth in [200, 3000] {
        let text = format!("fn main() {{\n    {}abs(", "missing(".repeat(depth));
        editor.open(MAIN, &text);
        for question in QUESTIONS {
            let mut params =
                editor.place(MAIN, text.len() - (question != "signatureHelp") as usize);
            params["range"] = json!({"start": params["position"], "end": params["position"]});
            editor.request(&format!("textDocument/{question}"), params);
        }
        assert_eq!(editor.diagnostics(MAIN)[0]["severity"], 1);
    }
}
