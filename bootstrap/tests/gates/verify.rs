//! What `verify` tells apart.

use crate::assert_fails;
use crate::toy::Toy;
use anyhow::Result;
use osier_bootstrap::Route;
use osier_bootstrap::verify::{self, Agreed};
use std::fs;

fn verify(toy: &Toy, cc: Route) -> Result<Agreed> {
    let plan = [
        ("cc", Ok(cc)),
        ("absent", Err("not on the PATH")),
        ("interpreter", Ok(Route::Interpreter)),
    ];
    verify::verify(&toy.root, &toy.seed, &plan, &toy.store())
}

#[test]
fn honest_routes_agree_and_use_no_stored_stage() {
    let toy = Toy::new();
    let stages = toy.bootstrap(&toy.cc()).unwrap();
    toy.runs();
    assert_eq!(verify(&toy, toy.cc()).unwrap().sha256, stages.fixed_point);
    assert_eq!(toy.runs().matches("main").count(), 3);
}

#[test]
fn output_that_depends_on_the_surroundings_is_caught() {
    for probe in [
        "pwd",
        "umask",
        "echo $LC_ALL",
        "date -d @0",
        "echo $jobs",
        "ls -U stdlib",
    ] {
        let toy = Toy::new();
        for n in 0..20 {
            toy.write(&format!("stdlib/{n}.osr"), "");
        }
        let compiler = toy.compiler("main", &format!(r##"echo "#" $({probe}) >> "$out""##));
        toy.write("selfhost/stage1.osr", &compiler);
        toy.write("selfhost/main.osr", &compiler);
        assert_fails(verify(&toy, toy.cc()), "cc and cc, elsewhere disagree");
    }
}

#[test]
fn a_route_that_fails_is_not_passed_over() {
    let toy = Toy::new();
    assert_fails(
        verify(&toy, Route::C(toy.program("cc", "exit 1"))),
        "cc: stage0 was not built",
    );
}

#[test]
fn a_stored_stage_that_was_altered_is_caught() {
    let toy = Toy::new();
    fs::write(toy.bootstrap(&toy.cc()).unwrap().stage3, "altered").unwrap();
    assert_fails(verify(&toy, toy.cc()), "cc and stage3 as stored disagree");
}

#[test]
fn the_plan_says_why_a_route_is_skipped() {
    let plan = verify::plan(&["gcc".to_owned()]);
    let route = |name| &plan.iter().find(|planned| planned.0 == name).unwrap().1;
    assert!(matches!(route("gcc"), Err("left out with --skip")));
    assert!(matches!(route("interpreter"), Ok(Route::Interpreter)));
}
