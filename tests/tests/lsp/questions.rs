//! Hover, definition, references, signature help and symbols.

use super::*;
use osier_client::offset;
use pretty_assertions::assert_eq;
use serde_json::json;

#[track_caller]
fn hover(editor: &mut Editor, marked: &str) -> String {
    let answer = editor.ask("hover", MAIN, marked);
    answer["contents"]["value"]
        .as_str()
        .expect(marked)
        .to_string()
}

/// The line that a location starts in, with a `$` there.
fn marked_line(editor: &Editor, location: &Value) -> String {
    let file = [MAIN, GOODS, COINS]
        .into_iter()
        .find(|file| location["uri"] == editor.uri(file));
    let text = if file == Some(MAIN) {
        editor.text(MAIN).to_string()
    } else {
        stored(file.unwrap())
    };
    let (before, after) = text.split_at(offset(&text, &location["range"]["start"]));
    let line = format!(
        "{}${}",
        before.rsplit('\n').next().unwrap(),
        after.lines().next().unwrap()
    );
    line.trim().to_string()
}

#[test]
fn hover_shows_types_effects_and_comments() {
    let (mut editor, _folder) = editing(&[MAIN]);
    editor.diagnostics(MAIN);
    assert_eq!(
        hover(&mut editor, "$show(&tea)"),
        "```osier\n// main\nfn show(item: &Item)\n```\n\nEffects: io\n\nPrints one line."
    );
    for (marked, shown) in [
        ("{$name:>", "name: &String"),
        (":>$width", "width: int"),
        ("|$each|", "each: &T"),
        ("tea.$size", "// stock.Item\nsize: Size"),
        ("item.$price()", "Effects: nothing\n\nIn cents."),
        ("{$euros(", "Rounds down to whole euros."),
        ("money.$coins", "Counting in cents."),
        ("&$Item)", "pub struct Item\n```\n\nOne line of an order."),
        ("$Custom(side", "Custom(int, int)"),
        ("T: $Valued", "pub trait Priced"),
    ] {
        let text = hover(&mut editor, marked);
        assert!(text.contains(shown), "{marked}: {text}");
    }
    assert_eq!(editor.ask("hover", MAIN, "Prints $one"), json!(null));
}

#[test]
fn a_definition_is_found_while_the_text_moves() {
    let (mut editor, _folder) = editing(&[MAIN]);
    for typed in ["", "let é = (\n\n", "if \"unclosed {\n"] {
        editor.diagnostics(MAIN);
        replace(
            &mut editor,
            MAIN,
            "let width = 8;",
            &format!("let width = 8;\n    {typed}"),
        );
        for (marked, expected) in [
            ("$area(tea", "fn $area(size: Size) -> int {"),
            ("&[$tea]", "let mut $tea = "),
            ("=> $side", "Custom($side, 0)"),
            ("&[$T]", "fn total[$T"),
            ("each.$price", "fn $price(&self) -> int;"),
            ("Item.$new", "pub fn $new("),
            ("1, $Large", "Small, $Large"),
            ("name, $count, ..", "let Item { name, $count"),
            ("coins.$euros", "pub fn $euros("),
            ("$stock.longer", "$//! What the shop sells."),
        ] {
            let location = editor.ask("definition", MAIN, marked);
            assert!(location.is_object(), "{marked} after {typed}");
            let line = marked_line(&editor, &location);
            assert!(line.contains(expected), "{marked} after {typed}: {line}");
        }
    }
}

#[test]
fn a_call_on_a_known_type_leads_to_its_impl_and_that_to_the_trait() {
    let (mut editor, _folder) = editing(&[MAIN, GOODS]);
    let location = editor.ask("definition", MAIN, "item.$price");
    assert!(marked_line(&editor, &location).starts_with("fn $price(&self) -> int {"));
    let location = editor.ask("definition", GOODS, "fn $price(&self) -> int {");
    assert_eq!(marked_line(&editor, &location), "fn $price(&self) -> int;");
}

#[test]
fn a_definition_in_std_is_a_file_that_can_be_asked_about_in_turn() {
    let (mut editor, folder) = editing(&[MAIN]);
    let location = editor.ask("definition", MAIN, ").$sum()");
    let file = location["uri"]
        .as_str()
        .unwrap()
        .strip_prefix(&editor.uri(""))
        .unwrap();
    let text = fs::read_to_string(folder.path().join(file)).unwrap();
    assert!(text[..offset(&text, &location["range"]["end"])].ends_with("fn sum"));
    editor.open(file, &text);
    let inner = editor.ask("definition", file, "-> $Option[");
    assert!(inner["uri"].as_str().unwrap().ends_with("/core/option.osr"));
}

#[test]
fn references_reach_every_file_impl_and_alias() {
    let (mut editor, _folder) = editing(&[MAIN]);
    let mut lines = |marked| {
        let found = editor.ask("references", MAIN, marked);
        let all = found.as_array().unwrap().iter();
        all.map(|location| marked_line(&editor, location))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lines("{self, Item, $Priced"),
        [
            "use stock.{self, Item, $Priced as Valued, Size};",
            "use stock.{self, Item, Priced as $Valued, Size};",
            "fn total[T: $Valued](all: &[T]) -> int { all.iter().map(|each| each.price()).sum() }",
            "pub trait $Priced {",
            "impl $Priced for Item {",
        ]
    );
    assert_eq!(lines("item.$price").len(), 5);
    assert_eq!(lines("=> $side").len(), 3);
    assert_eq!(lines("{$euros(").len(), 3);
    assert_eq!(
        editor
            .ask("documentHighlight", MAIN, "mut $tea")
            .as_array()
            .unwrap()
            .len(),
        5
    );
}

#[test]
fn signature_help_follows_a_call_as_it_is_typed() {
    for (typed, expected) in [
        ("tea.add(", "more: int"),
        ("tea.add(area(Custom(1, 2)), ", "size: Size"),
        ("Item.add(&mut tea, ", "more: int"),
        ("Item.add(", "&mut self"),
        ("if Item.new(\"a, b\", (1 + ", "count: int"),
        ("tea.add(1, Custom(1, ", "int"),
        ("println(f\"{area(", "size: Size"),
    ] {
        let (mut editor, _folder) = editing(&[MAIN]);
        replace(&mut editor, MAIN, "tea.add(1, Large);", typed);
        let help = editor.ask("signatureHelp", MAIN, "$\n    show(&tea)");
        let signature = &help["signatures"][0];
        let active = help["activeParameter"].as_u64().expect(typed) as usize;
        let [start, end] = [0, 1].map(|at| {
            signature["parameters"][active]["label"][at]
                .as_u64()
                .unwrap() as usize
        });
        assert_eq!(
            &signature["label"].as_str().unwrap()[start..end],
            expected,
            "{typed}"
        );
    }
}

#[test]
fn symbols_are_listed_for_a_file_and_found_in_the_workspace() {
    let (mut editor, _folder) = editing(&[GOODS]);
    let symbols = editor.ask("documentSymbol", GOODS, "$//!");
    assert_eq!(
        each(&symbols, "name"),
        [
            "Priced",
            "Item",
            "Size",
            "impl Item",
            "impl Priced for Item",
            "longer"
        ]
    );
    assert_eq!(
        each(&symbols[1]["children"], "name"),
        ["name", "count", "size", "cost"]
    );
    let (text, range) = (editor.text(GOODS), &symbols[3]["children"][2]["range"]);
    let whole = &text[offset(text, &range["start"])..offset(text, &range["end"])];
    assert_eq!(whole, "fn secret(&self) -> int { self.cost }");
    let found = editor.request("workspace/symbol", json!({"query": "EURS"}));
    assert_eq!(each(&found, "name"), ["euros"]);
    assert_eq!(found[0]["location"]["uri"], editor.uri(COINS));
}

#[test]
fn a_template_is_known_by_its_instances() {
    let (mut editor, _folder) = editing(&[]);
    let text = "fn twice(n: int) -> int { n * 2 }
        fn sum[T](all: &T) { comptime for field in @fields[T]() { twice(@field(all, field)); } }
        fn main() { sum(&(1, 2)); }";
    editor.open("a.osr", text);
    assert_eq!(editor.diagnostics("a.osr"), [] as [Value; 0]);
    assert_eq!(
        editor.ask("definition", "a.osr", "{ $twice")["range"]["start"]["line"],
        0
    );
}

#[test]
fn names_that_the_language_supplies_have_a_hover() {
    let (mut editor, _folder) = editing(&[]);
    let text = "fn size(all: [u8; 2]) -> int ensures result > 1 { all.len() }\nfn main() { size([1, 2]); }";
    editor.open(MAIN, text);
    assert!(hover(&mut editor, "$result").contains("result: int"));
    assert!(hover(&mut editor, "all.$len").contains("fn len(&self) -> int"));
    assert_eq!(editor.ask("references", MAIN, "$result"), json!(null));
}
