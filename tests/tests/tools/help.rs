//! Help, suggestions and completions.

use osier_tests::{Tree, is_installed, root};
use pretty_assertions::assert_eq;

/// The first word of each row of a help text.
fn rows(help: &str) -> Vec<&str> {
    let rows = help.lines().filter_map(|line| line.strip_prefix("  "));
    rows.filter_map(|row| row.split(' ').next())
        .filter(|word| !word.is_empty())
        .collect()
}

#[test]
fn every_command_has_help_and_is_in_the_reference() {
    let tree = Tree::new();
    let reference = std::fs::read_to_string(root().join("docs/commands.md")).unwrap();
    let overview = tree.prints("", "--help");
    assert!(rows(&overview).len() > 15);
    for name in rows(&overview) {
        let help = tree.prints("", &format!("{name} --help"));
        assert!(help.starts_with(&format!("usage: osier {name}")), "{help}");
        assert_eq!(tree.prints("", &format!("help {name}")), help);
        assert!(reference.contains(&format!("`osier {name}")), "{name}");
        for option in rows(&help) {
            assert!(reference.contains(option), "{option}");
        }
    }
}

#[test]
fn a_wrong_call_says_what_was_meant() {
    let tree = Tree::new();
    for (words, error) in [
        ("biuld", "did you mean `build`?"),
        ("help tset", "did you mean `test`?"),
        ("build --relaese", "did you mean `--release`?"),
        ("run --depfile x", "`run` has no option `--depfile`"),
        ("build --safety none", "`checked` or `unchecked`"),
        ("completions csh", "`bash`"),
        ("fmt --release", "`fmt` has no option `--release`"),
        ("run a.osr b", "go after `--`"),
        ("check a.osr -- b", "unexpected `b`"),
        ("build --std=", "needs a value"),
        ("build --explain --target wasm32-wasi", "a native target"),
        ("build --relaese --message-format json", "{\"severity\":"),
    ] {
        let errors = tree.osier("", words).expect_status(2).stderr;
        assert!(errors.contains(error), "{errors}");
    }
}

const COMPLETED: [(&str, &str); 6] = [
    ("osier bui", "build"),
    ("osier build --dep", "--depfile"),
    ("osier build --safety un", "unchecked"),
    ("osier emit to", "tokens"),
    ("osier help expl", "explain"),
    ("osier run --release sam", "sample.osr"),
];

/// Types each line and a tab into the real shell, on a terminal that zsh provides.
fn completes_when_typed(shell: &str, set_up: &str) {
    if !is_installed("zsh") {
        return;
    }
    let tree = Tree::new();
    let mut script = format!(
        "zmodload zsh/zpty; zpty shell {shell}\n\
         zpty -w shell '{set_up}; osier() {{ echo \"${{@: -1}}\" >> typed; echo DONE$?; }}; echo READY$?'\n\
         zpty -r shell seen '*READY0*'\n"
    );
    for (line, _) in COMPLETED {
        script += &format!("zpty -w shell $'{line}\\t'; zpty -r shell seen '*DONE0*'\n");
    }
    tree.write("sample.osr", "")
        .write("type.zsh", &script)
        .shell("", "HOME=$PWD TERM=vt100 zsh -f type.zsh");
    let typed = tree.read("typed");
    let words: Vec<_> = typed
        .lines()
        .map(|word| word.trim_end_matches('='))
        .collect();
    assert_eq!(words, COMPLETED.map(|pair| pair.1));
}

#[test]
fn bash_completes() {
    completes_when_typed("bash --norc -i", "source <(osier completions bash)");
}

#[test]
fn zsh_completes() {
    completes_when_typed(
        "zsh -fi",
        "autoload compinit; compinit -uD; source <(osier completions zsh)",
    );
}

#[test]
fn fish_completes() {
    if !is_installed("fish") {
        return;
    }
    let tree = Tree::new();
    tree.write("sample.osr", "");
    for (line, word) in COMPLETED.into_iter().chain([("osier check --dep", "")]) {
        let script = format!(
            "HOME=$PWD fish -N -c 'osier completions fish | source; complete -C \"{line}\"'"
        );
        assert_eq!(
            tree.shell("", &script).split(['\t', '\n']).next(),
            Some(word)
        );
    }
}
