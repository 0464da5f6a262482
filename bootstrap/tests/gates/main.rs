//! The gates' logic is tested on a toy project that builds in milliseconds, and then on the real compiler.

mod chain;
mod real;
mod release;
mod toy;
mod verify;

/// The whole message of an error, with its causes.
#[track_caller]
fn failure<T>(result: anyhow::Result<T>) -> String {
    format!("{:#}", result.err().expect("this should fail"))
}

#[track_caller]
fn assert_fails<T>(result: anyhow::Result<T>, expected: &str) {
    let message = failure(result);
    assert!(
        message.contains(expected),
        "expected `{expected}` in:\n{message}"
    );
}
