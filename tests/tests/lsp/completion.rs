//! Completion, in code that is not finished.

use super::*;

/// Each case replaces `old`, and has the cursor at its `$`. A name after `!` must not be offered.
fn check(old: &str, cases: &[(&str, &str)]) {
    let (mut editor, _folder) = editing(&[MAIN]);
    let (start, mut length) = (stored(MAIN).find(old).unwrap(), old.len());
    // Before and after the check of the new text, which replaces what the server knows.
    for (typed, expected) in cases {
        editor.edit(MAIN, start..start + length, &typed.replace('$', ""));
        length = typed.len() - 1;
        for _ in 0..2 {
            let place = editor.place(MAIN, start + typed.find('$').unwrap());
            let offers = editor.request("textDocument/completion", place);
            let labels = if offers.is_null() {
                vec![]
            } else {
                each(&offers, "label")
            };
            for name in expected.split(' ') {
                let is_offered = labels.contains(&name.trim_start_matches('!'));
                assert_eq!(
                    is_offered,
                    !name.starts_with('!'),
                    "{name} in {typed}: {labels:?}"
                );
            }
            editor.diagnostics(MAIN);
        }
    }
}

#[test]
fn members_are_offered_after_a_dot() {
    check(
        "tea.add(1, Large);",
        &[
            (
                "tea.$",
                "name count add price is_free clone !cost !secret !new !tea",
            ),
            ("tea.co$", "count"),
            ("tea.name.$", "push_str len chars"),
            ("if tea.$", "is_free"),
            ("while let Some(c) = tea.name.chars().$", "next map"),
            ("tea.add(tea.$", "count"),
            ("match tea.size { Small => tea.$", "count"),
            ("let all = [(1, tea)]; all.iter().map(|pair| pair.$", "0 1"),
            ("let counts = [each.$ for each in [tea]];", "count"),
            ("println(f\"{tea.$}\");", "count"),
            ("println(f\"{tea.$", "count"),
            ("let other = Item { count: tea.$", "count"),
            ("for c in tea\n        .$", "name"),
            ("Item.$", "new add !secret !count"),
            ("Size.$", "Small Custom"),
            ("stock.$", "longer Item !show"),
            ("Valued.$", "price"),
            ("let n = 1.$", "!count"),
        ],
    );
}

#[test]
fn names_in_scope_are_offered_elsewhere() {
    check(
        "tea.add(1, Large);",
        &[
            (
                "$",
                "tea show euros Item println Vec int while !width !longer !await",
            ),
            ("let n = 1; { let inner = 2; } n + $", "n !inner"),
            ("let broken = nothing; bro$", "broken"),
            ("tea.add(1, $", "Small Large tea"),
            ("match tea.size { $", "Custom"),
            ("let other: $", "Item String"),
            ("let Item { name, $ } = tea;", "count !name !tea"),
            ("let other = Item { $", "name !tea"),
            ("let n = @$", "size_of"),
            ("let $", "!tea"),
            ("// tea.$", "!count !tea"),
            ("println(\"tea.$\");", "!count !tea"),
        ],
    );
}

#[test]
fn paths_and_types_are_offered_outside_bodies() {
    check(
        "fn area(",
        &[
            ("use $\nfn area(", "std money stock"),
            ("use std.$\nfn area(", "fs collections !sys"),
            ("use std.{env, fs.$\nfn area(", "read_to_string !env"),
            ("use money.$;\nfn area(", "coins"),
            ("use money.coins.{$};\nfn area(", "euros"),
            ("fn first[Key](key: $\nfn area(", "Key Item"),
            ("struct Order { lines: Vec[stock.$\nfn area(", "Item"),
            (
                "impl Item {\n    fn twice(&self) -> int {\n        self.$\n}\nfn area(",
                "count",
            ),
        ],
    );
}

#[test]
fn an_offer_has_its_signature_and_then_its_comment() {
    let (mut editor, _folder) = editing(&[MAIN]);
    let offers = editor.ask("completion", MAIN, "tea.$add");
    let price = offers
        .as_array()
        .unwrap()
        .iter()
        .find(|offer| offer["label"] == "price")
        .unwrap();
    assert_eq!(price["detail"], "fn price(&self) -> int");
    let resolved = editor.request("completionItem/resolve", price.clone());
    assert_eq!(resolved["documentation"]["value"], "In cents.");
}
