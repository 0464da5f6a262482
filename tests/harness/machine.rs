//! What each back end must get right for itself: large frames, far branches, and values that change
//! places. The programs are written when the tests run.

use crate::case::Case;
use crate::routes::Route;
use osier_tests::{Outcome, folder_with};
use pretty_assertions::assert_eq;
use std::fmt::Write;

pub type Test = fn(Route);

pub const TESTS: [(&str, Test); 3] = [
    ("guard", a_frame_cannot_jump_the_guard),
    ("branches", branches_cross_megabytes),
    ("moves", values_change_places_at_once),
];

fn run(route: Route, text: &str) -> Outcome {
    let folder = folder_with(&[("machine.osr", text)]);
    let start = route.prepare(
        &Case::of_file(folder.path().join("machine.osr")),
        folder.path(),
    );
    // The C library would reserve a heap for each thread, between the stacks.
    Outcome::of(start().env("MALLOC_ARENA_MAX", "1"))
}

/// The frame is larger than the stack, and only its far end is used. Other threads' stacks lie
/// on both sides, and that end falls in the middle of one, so only a probe or a check can stop it.
fn a_frame_cannot_jump_the_guard(route: Route) {
    let leap = "
        use std.env;
        fn leap() {
            let mut block = unsafe { @uninitialised[[u8; FRAME]]() };
            let looks: Vec[fn(&mut [u8])] = [|bytes| bytes[0] = 1; 2];
            looks[env.args().len()](&mut block);
        }
        fn attempt() {
            let steps: Vec[fn()] = [leap; 2];
            println(\"before\");
            steps[env.args().len()]();
        }";
    let among_threads = "
        use std.sync.Mutex;
        use std.thread;
        static START: Mutex[()] = Mutex.new(());
        static END: Mutex[()] = Mutex.new(());
        fn main() {
            let (start, _end) = (START.lock(), END.lock());
            let neighbours = || for _ in 0..6 { thread.spawn(|| drop(END.lock())); };
            neighbours();
            let leaper = thread.spawn(|| { drop(START.lock()); attempt(); });
            neighbours();
            drop(start);
            leaper.join();
        }";
    let main = match route.name {
        "wasm" => "fn main() { attempt(); }",
        _ => among_threads,
    };
    let frame = match route.name {
        "c" | "llvm" | "rust" => 100_000_000,
        _ => 40_000_000,
    };
    let text = format!("const FRAME: int = {frame};{leap}{main}");
    let outcome = run(route, &text).expect_status(101);
    assert!(
        outcome.stdout == "before\n" && outcome.stderr.starts_with("panic: stack overflow"),
        "{outcome:?}"
    );
}

/// A loop, a test of a bit, a check, a table and a literal each have the calls to cross.
fn branches_cross_megabytes(route: Route) {
    // These leave branches to their own compilers, which take far longer.
    let is_transpiled = matches!(route.name, "c" | "llvm" | "rust");
    let random = &mut fastrand::Rng::with_seed(1);
    let rows =
        (0..if is_transpiled { 100 } else { 18_000 }).map(|_| [(); 7].map(|_| random.u64(..)));
    let rows = Vec::from_iter(rows);
    let call = |row: &[u64; 7]| format!("x = step(x, {});\n", list(row));
    let text = format!(
        "use std.env;
        type Step = fn(u64, u64, u64, u64, u64, u64, u64, u64) -> u64;
        fn mix(x: u64, a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64) -> u64 {{
            (x ^ a ^ b ^ c) *% 31 +% (d ^ e ^ f ^ g)
        }}
        fn main() {{
            let steps: Vec[Step] = [mix; 2];
            let (step, mut x, mut left) = (steps[env.args().len()], 1 as u64, 8 as u8);
            loop {{
                left -= 1;
                match left {{
                    0 => println(f\"{{x}}\"),
                    1 => x /= 3,
                    2 => x ^= 5,
                    3 => x >>= 9,
                    4 => x = !x,
                    6 => continue,
                    _ => {{}}
                }}
                if left & 2 != 0 {{ {} }}
            }}
        }}",
        String::from_iter(rows.iter().map(call))
    );
    let mix = |x: u64, [a, b, c, d, e, f, g]: &[u64; 7]| {
        (x ^ a ^ b ^ c).wrapping_mul(31).wrapping_add(d ^ e ^ f ^ g)
    };
    let steps = |x: u64| rows.iter().fold(x, mix);
    let expected = steps(steps(!steps(1) >> 9) ^ 5) / 3;
    let outcome = run(route, &text).expect_status(101);
    assert_eq!(format!("{expected}\n"), outcome.stdout);
    assert!(outcome.stderr.contains("machine.osr:10:"), "{outcome:?}");
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// Of more integers and floats than there are registers, four of each are permuted in every way, by a
/// loop and by a call.
fn values_change_places_at_once(route: Route) {
    const COUNT: usize = 34;
    const MOVED: [usize; 4] = [0, 1, COUNT - 2, COUNT - 1];
    let names = |order: &[usize]| list(order.iter().map(|n| format!("i{n}, x{n}")));
    let plain = Vec::from_iter(0..COUNT);
    let (all, types) = (names(&plain), list(["int, f64"; COUNT]));
    let params = list(
        plain
            .iter()
            .map(|n| format!("mut i{n}: int, mut x{n}: f64")),
    );
    let sums = plain
        .iter()
        .map(|n| format!("i{n} * {n} + x{n} as int * {}", n + 99));
    let mut text = format!(
        "use std.env;\ntype Next = fn({types}) -> int;
        fn sum({}) -> int {{ {} }}\n",
        params.replace("mut ", ""),
        Vec::from_iter(sums).join(" + ")
    );
    let (mut functions, mut expected) = (Vec::new(), String::new());
    for choice in 0..256 {
        let mut order = plain.clone();
        for (digit, place) in MOVED.into_iter().enumerate() {
            order[place] = MOVED[choice >> (2 * digit) & 3];
        }
        if !MOVED.iter().all(|place| order.contains(place)) {
            continue;
        }
        let moved = names(&order);
        writeln!(
            text,
            "fn f{choice}({params}, rounds: int, next: Next) -> int {{
                for _ in 0..rounds {{ ({all}) = ({moved}); }}
                next({moved})
            }}"
        )
        .unwrap();
        functions.push(format!("f{choice}"));
        // The loop goes round six times, so with the call each value makes seven moves.
        let held = |place: usize| (0..7).fold(place, |place, _| order[place]);
        let sum: usize = plain
            .iter()
            .map(|&n| held(n) * n + held(n) * 7 * (n + 99))
            .sum();
        writeln!(expected, "{sum}").unwrap();
    }
    writeln!(
        text,
        "fn main() {{
            let all: Vec[fn({types}, int, Next) -> int] = [{}];
            for each in &all {{ println(f\"{{each({}, env.args().len() + 5, sum)}}\"); }}
        }}",
        list(functions),
        list(plain.iter().map(|n| format!("{n}, {}.0", n * 7)))
    )
    .unwrap();
    assert_eq!(expected, run(route, &text).expect_status(0).stdout);
}
