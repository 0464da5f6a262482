//! Random programs must behave alike however they are run.
//!
//! `RANDOM_PROGRAMS=5000..9000` runs those seeds in place of the quick slice, and `RANDOM_ROUTES`
//! names the routes to compare with a development build, with commas between.

mod core_subset;
mod counted_loops;
mod general;
mod grid_loops;
mod idioms;
mod routes;
mod vector_loops;

use osier_tests::{Outcome, pass_names};
use pretty_assertions::assert_eq;
use routes::{DEVELOPMENT, ROUTES, Route, Runner, SEED_ROUTES};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

/// Programs, each written from a seed.
struct Family {
    name: &'static str,
    generate: fn(u64) -> String,
    quick_slice: Range<u64>,
    /// Those that it takes besides the usual ones.
    further_routes: &'static [Route],
}

/// So many programs are built as the modules of one, and share the cost of `std`.
const BUNDLE: u64 = 20;

/// The exit status, the output, and a panic's message and position.
#[derive(Debug, PartialEq)]
struct Behaviour(Option<i32>, String, Vec<String>);

impl Behaviour {
    fn of(program: &mut Command) -> Behaviour {
        let Outcome {
            status,
            stdout,
            stderr,
        } = Outcome::of(program);
        let panic = stderr.lines().skip_while(|line| !line.starts_with("panic"));
        Behaviour(status, stdout, panic.take(2).map(String::from).collect())
    }
}

fn observe(runner: &Runner, seed: u64) -> Behaviour {
    Behaviour::of(&mut runner(seed))
}

fn seeds_named_by(variable: &str, otherwise: Range<u64>) -> Range<u64> {
    let Ok(seeds) = env::var(variable) else {
        return otherwise;
    };
    let (first, end) = seeds.split_once("..").expect("a range of seeds");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Gives the main file, whose one argument chooses the program to run.
fn write_bundle(family: &Family, seeds: Range<u64>) -> PathBuf {
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}_{}", family.name, seeds.start));
    fs::create_dir_all(&folder).unwrap();
    let (mut imports, mut arms) = (String::new(), String::new());
    for seed in seeds {
        let program = (family.generate)(seed).replace("fn main()", "pub fn run()");
        fs::write(folder.join(format!("seed{seed}.osr")), program).unwrap();
        imports += &format!("use seed{seed};\n");
        arms += &format!("\"{seed}\" => seed{seed}.run(),\n");
    }
    let main = format!(
        "use std.env;\n{imports}fn main() {{ match env.args()[1].as_str() {{\n{arms}_ => panic(\"no such seed\"),\n}} }}\n"
    );
    fs::write(folder.join("main.osr"), main).unwrap();
    folder.join("main.osr")
}

/// The first place at which stopping the optimiser gives other behaviour than this.
fn first_faulty_pass(main: &Path, seed: u64, expected: &Behaviour) -> Option<String> {
    let is_faulty = |pass: &String| {
        observe(
            &routes::built(main, &["--release", "--last-pass", pass]),
            seed,
        ) != *expected
    };
    pass_names().into_iter().find(is_faulty)
}

/// Gives how many of the programs panic. A failure leaves them behind.
fn compare_bundle(family: &Family, seeds: Range<u64>, routes: &[&Route]) -> usize {
    let main = write_bundle(family, seeds.clone());
    let development = (DEVELOPMENT.prepare)(&main);
    let expected: Vec<Behaviour> = seeds
        .clone()
        .map(|seed| observe(&development, seed))
        .collect();
    for route in routes {
        let runner = (route.prepare)(&main);
        for (seed, expected) in seeds.clone().zip(&expected) {
            assert!(
                matches!(expected.0, Some(0 | 101)),
                "{main:?} {seed}: {expected:?}"
            );
            let found = observe(&runner, seed);
            let blame = || match first_faulty_pass(&main, seed, expected) {
                Some(pass) => format!("the first pass to change it is `{pass}`"),
                None => "no pass changes it".into(),
            };
            assert_eq!(
                *expected,
                found,
                "{main:?} {seed} by {}; {}",
                route.name,
                blame()
            );
        }
    }
    fs::remove_dir_all(main.parent().unwrap()).unwrap();
    expected
        .iter()
        .filter(|behaviour| behaviour.0 == Some(101))
        .count()
}

fn compare_family(family: &Family) {
    let Range { start: first, end } = seeds_named_by("RANDOM_PROGRAMS", family.quick_slice.clone());
    let named = env::var("RANDOM_ROUTES").ok();
    let is_named = |route: &&Route| {
        named
            .as_ref()
            .is_none_or(|names| names.split(',').any(|name| name == route.name))
    };
    let routes: Vec<&Route> = ROUTES
        .iter()
        .chain(family.further_routes)
        .filter(is_named)
        .filter(|route| (route.is_available)())
        .collect();
    assert!(!routes.is_empty(), "there is no such route");
    let starts: Vec<u64> = (first..end).step_by(BUNDLE as usize).collect();
    let (next, panicked) = (AtomicUsize::new(0), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(&start) = starts.get(next.fetch_add(1, Ordering::Relaxed)) {
                    // A slow route takes only the first bundles, unless it is asked for by name.
                    let takes =
                        |route: &&Route| named.is_some() || start - first < route.most_programs;
                    let routes: Vec<&Route> = routes.iter().copied().filter(takes).collect();
                    panicked.fetch_add(
                        compare_bundle(family, start..end.min(start + BUNDLE), &routes),
                        Ordering::Relaxed,
                    );
                }
            });
        }
    });
    let (all, panicked) = ((end - first) as usize, panicked.into_inner());
    println!(
        "{} programs finished and {panicked} panicked",
        all - panicked
    );
    assert!(
        panicked > 0 && panicked < all,
        "the programs are all of one kind"
    );
}

#[test]
fn every_route_agrees() {
    compare_family(&Family {
        name: "random",
        generate: |seed| {
            [
                general::generate,
                counted_loops::generate,
                grid_loops::generate,
            ][seed as usize % 3](seed)
        },
        quick_slice: 0..200,
        further_routes: &[],
    });
}

#[test]
fn idioms_agree() {
    compare_family(&Family {
        name: "idioms",
        generate: idioms::generate,
        quick_slice: 0..20,
        further_routes: &[],
    });
}

#[test]
fn the_seed_agrees_on_the_core_subset() {
    compare_family(&Family {
        name: "core",
        generate: core_subset::generate,
        quick_slice: 0..40,
        further_routes: SEED_ROUTES,
    });
}

#[test]
fn the_search_for_a_faulty_pass_names_the_first_that_differs() {
    // The hint is false, and range analysis is the first to believe it.
    let program = r#"osier-ir 1 checked entry @"main" trap @"trap" file 0 "false.txt"
        import @"host.exit"(i64)
        static @"number" size 8 align 8 "\ff\ff\ff\ff\ff\ff\ff\ff" []
        fn @"main"() { b0:
          %0 ptr = global @"number" !0:1:1
          %1 i64 = load %0+0 natural !0:1:1
          %2 i64 = const 0 !0:1:1
          %3 u8 = lt %1, %2 !0:1:1
          %4 i64 = convert %3 !0:1:1
          call @"host.exit"(%4) !0:1:1
          unreachable !0:1:1 }
        fn @"trap"(i64, i64, i64) { b0:
          %0 i64 = param !0:1:1 %1 i64 = param !0:1:1 %2 i64 = param !0:1:1 unreachable !0:1:1 }"#;
    let folder = osier_tests::scratch();
    let main = folder.path().join("main.ir");
    fs::write(&main, program).unwrap();
    let expected = observe(&(DEVELOPMENT.prepare)(&main), 0);
    assert_eq!(
        first_faulty_pass(&main, 0, &expected).as_deref(),
        Some("ranges")
    );
}
