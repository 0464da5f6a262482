//! The compiler as a package that another program depends on.

use osier_tests::{command, osier, root, succeed};

#[test]
fn the_example_interprets_and_compiles_at_run_time() {
    let example = root().join("examples/embedding");
    let printed = succeed(command(osier()).arg("run").arg(example));
    let start = "interpreted, for you\ncompiled: 5050\nerror[E0101]";
    assert!(printed.starts_with(start), "{printed}");
    assert!(printed.contains("wrong.osr:1:13"), "{printed}");
}
