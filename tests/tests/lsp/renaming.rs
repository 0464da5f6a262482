//! Renaming: a program prints the same afterwards, or the rename is refused.

use super::*;
use osier_client::edited;
use serde_json::json;

#[track_caller]
fn rename(editor: &mut Editor, file: &str, marked: &str, name: &str) -> Result<Value, String> {
    let mut params = editor.at(file, marked);
    params["newName"] = json!(name);
    let outcome = editor.try_request("textDocument/rename", params);
    outcome.map_err(|error| error["message"].as_str().unwrap().to_string())
}

#[test]
fn a_renamed_program_does_the_same() {
    let run = |folder: &TempDir| {
        succeed(
            command(osier())
                .arg("interpret")
                .arg(folder.path().join("shop")),
        )
    };
    let expected = run(&workspace());
    for (file, marked, name, results) in [
        (
            GOODS,
            "pub $count",
            "amount",
            &[
                "name, amount: count, ..",
                "amount: count, size",
                "self.amount +=",
            ][..],
        ),
        (
            GOODS,
            "&str, $count",
            "many",
            &["many: int)", "count: many, size"],
        ),
        (
            MAIN,
            "{$name:>",
            "title",
            &["Item { name: title, count", "{title:>width$}"],
        ),
        (MAIN, "let $width", "columns", &["{name:>columns$}"]),
        (
            MAIN,
            "item.$price",
            "charge",
            &["fn charge(&self) -> int;", "each.charge()", "self.charge()"],
        ),
        (
            GOODS,
            "trait $Priced",
            "Costly",
            &["Costly as Valued", "T: Valued", "impl Costly"],
        ),
        (
            MAIN,
            "T: $Valued",
            "Dear",
            &["Priced as Dear", "trait Priced"],
        ),
        (
            MAIN,
            "=> $side",
            "edge",
            &["Custom(edge, 0) | Custom(_, edge) => edge"],
        ),
        (MAIN, "1, $Large", "Big", &["Small, Big,", "Small | Big"]),
        (
            MAIN,
            "&[$T]",
            "Good",
            &["total[Good: Valued](all: &[Good])"],
        ),
        (GOODS, "longer($first", "one", &["from one + second"]),
        (
            GOODS,
            "struct $Item",
            "Line",
            &["{self, Line,", "impl Priced for Line", "Line.new"],
        ),
        (
            COINS,
            "fn $euros",
            "whole",
            &["money.coins.whole;", "{whole(item"],
        ),
    ] {
        let (mut editor, folder) = editing(&[file]);
        let changes = &rename(&mut editor, file, marked, name).expect(marked)["changes"];
        let mut all = String::new();
        for file in [MAIN, GOODS, COINS] {
            let text = edited(
                &stored(file),
                changes.get(editor.uri(file)).unwrap_or(&json!([])),
            );
            fs::write(folder.path().join(file), &text).unwrap();
            all += &text;
        }
        assert!(
            results.iter().all(|piece| all.contains(piece)),
            "{marked}:\n{all}"
        );
        assert_eq!(run(&folder), expected, "{marked}");
    }
}

#[test]
fn what_cannot_be_done_whole_is_refused() {
    let (mut editor, _folder) = editing(&[MAIN]);
    for (marked, name, reason) in [
        ("$println", "say", "declared in `std`"),
        ("{$euros", "whole", "declared in a dependency"),
        ("$stock.longer", "store", "named by its file"),
        ("fn $main", "start", "has a meaning"),
        ("$match", "pick", "nothing to rename"),
        ("fn $show", "while", "not a name"),
        ("fn $show", "a b", "not a name"),
        ("fn $show", "é", "not a name"),
        ("fn $show", "", "not a name"),
        ("fn $show", "Show", "must not start with a capital"),
        ("fn $show", "area", "would cause an error"),
        ("tea.$size", "count", "would cause an error"),
        ("let $width", "count", "could change its meaning"),
    ] {
        let refusal = rename(&mut editor, MAIN, marked, name).expect_err(marked);
        assert!(refusal.contains(reason), "{marked} to {name}: {refusal}");
    }
    for hidden in [
        "comptime if false { area(Small); }",
        "nothing(area(Small));",
        "area(Small",
    ] {
        replace(&mut editor, MAIN, "tea.add(1, Large);", hidden);
        let refusal = rename(&mut editor, MAIN, "fn $area", "extent").expect_err(hidden);
        assert!(
            refusal.contains("cannot tell what `area` means at main.osr:22"),
            "{refusal}"
        );
        replace(&mut editor, MAIN, hidden, "tea.add(1, Large);");
    }
}
