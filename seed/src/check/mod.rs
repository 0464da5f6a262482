//! What is known of the whole program: its modules, types and impls.

pub mod constants;
pub mod layout;
pub mod modules;
pub mod traits;
pub mod types;

use crate::syntax::ast::{Item, Name};
use indexmap::IndexMap;
use std::cell::RefCell;

pub type Decl = &'static Item;

#[derive(Default)]
pub struct World {
    modules: Vec<modules::Module>,
    files: Vec<modules::File>,
    /// The impls of each trait.
    impls: IndexMap<Decl, Vec<Decl>>,
    /// For each member name, the inherent impls and the traits that declare it.
    owners: IndexMap<Name, Vec<Decl>>,
    selections: RefCell<IndexMap<(Decl, types::Ty), Option<traits::Selection>>>,
    layouts: RefCell<IndexMap<types::Ty, &'static layout::Layout>>,
}
