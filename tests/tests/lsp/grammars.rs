//! The editors' grammars list just the keywords that the compiler has.

use super::*;
use regex_lite::Regex;
use std::collections::BTreeSet;

/// The words that the first group of `pattern` holds, wherever it matches.
fn words(text: &str, pattern: &str) -> BTreeSet<String> {
    let lists = Regex::new(pattern)
        .unwrap()
        .captures_iter(text)
        .map(|found| found[1].to_string())
        .collect::<Vec<_>>();
    lists
        .iter()
        .flat_map(|list| list.split([' ', '|']))
        .map(String::from)
        .collect()
}

#[test]
fn the_grammars_have_the_keywords_that_the_server_offers() {
    let (mut editor, _folder) = editing(&[]);
    editor.open("a.osr", "use std.async;\nfn main() {  }");
    let mut offers = editor.ask("completion", "a.osr", "{ $ }");
    offers
        .as_array_mut()
        .unwrap()
        .retain(|offer| offer["kind"] == 14 || offer["label"] == "async");
    let keywords: BTreeSet<String> = each(&offers, "label")
        .into_iter()
        .map(String::from)
        .collect();
    assert!(keywords.contains("while") && keywords.contains("await"));

    let read = |file| fs::read_to_string(root().join("editors").join(file)).unwrap();
    let grammar: Value = serde_json::from_str(&read("vscode/syntaxes/osier.json")).unwrap();
    let rules = format!(
        "{}{}",
        grammar["repository"]["keywords"], grammar["repository"]["soft-keywords"]
    );
    assert_eq!(words(&rules, r"\\b\(([a-z|]+)\)"), keywords);
    let lists = r"syntax (?:keyword|match) osier(?:Keyword|Boolean) (?:/.*?<\()?([a-z |]+)";
    assert_eq!(words(&read("neovim/syntax/osier.vim"), lists), keywords);
}
