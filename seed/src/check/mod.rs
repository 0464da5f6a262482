//! What is known of the whole program: its modules, types and impls.

mod generics;
mod layout;
mod modules;
mod numbers;
mod traits;
mod types;

pub use self::{generics::*, layout::*, modules::*, numbers::*, traits::*, types::*};

use crate::ir::{Comparison, Scalar};
use crate::lower::evaluate;
use crate::source::*;
use crate::syntax::{ast::ExprKind as E, ast::*, sugar};
use indexmap::IndexMap;
use std::{cell::RefCell, hash::Hash, thread::LocalKey};

type Memo<Key, Answer> = RefCell<IndexMap<Key, Answer>>;

/// Works out each answer once.
fn recall<Key: Hash + Eq, Answer: Copy>(
    memo: &'static LocalKey<Memo<Key, Answer>>,
    key: Key,
    work: impl FnOnce() -> Answer,
) -> Answer {
    let known = memo.with_borrow(|memo| memo.get(&key).copied());
    known.unwrap_or_else(|| {
        let answer = work();
        memo.with_borrow_mut(|memo| *memo.entry(key).or_insert(answer))
    })
}
