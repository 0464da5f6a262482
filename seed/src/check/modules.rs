//! Loads the modules that a program imports, and resolves names in them.

use super::*;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

#[derive(Clone, Copy)]
pub enum Def {
    Module(usize),
    Item(Decl),
    Variant(Decl, usize),
}

type Names = IndexMap<Name, Def>;

/// Its dotted name, which is empty for the program's source root; its folder; and its items.
struct Module(String, Option<PathBuf>, Names);

#[derive(Default)]
struct World {
    modules: Vec<Module>,
    /// The module and the imports of each.
    files: Vec<(usize, Names)>,
    items: Vec<Decl>,
}

const ROOT: usize = 0;
const STD: usize = 1;
pub const CORE: usize = 2;

static LOADED: OnceLock<World> = OnceLock::new();
static WORLD: LazyLock<&World> = LazyLock::new(|| LOADED.wait());

/// Loads the prelude and the program, and gives the program's `main`.
pub fn load(entry: &Path, std: &Path) -> Decl {
    let mut world = World::default();
    for (name, folder) in [("", entry.parent().unwrap_or(entry)), ("std", std)] {
        world.add_module(name.into(), Some(folder.into()), &[]);
    }
    if world.child(STD, "core").is_none() || world.child(STD, "intrinsics").is_none() {
        stop(format!("{std:?} does not hold `std`; name it with --std"));
    }
    let name = entry.file_stem().unwrap_or_default().to_string_lossy();
    let program = Def::Module(world.add_module(name.into(), None, &[entry.into()]));
    match LOADED.get_or_init(|| world).inside(program, "main") {
        Some(Def::Item(main)) => main,
        _ => stop(format!("{} has no `main` function", entry.display())),
    }
}

impl World {
    fn named(&self, name: &str) -> Option<usize> {
        self.modules.iter().position(|module| module.0 == name)
    }

    fn child(&mut self, parent: usize, name: Name) -> Option<usize> {
        let Module(outer, folder, _) = &self.modules[parent];
        let (path, name) = (folder.as_ref()?.join(name), format!("{outer}.{name}"));
        let (file, name) = (path.with_extension("osr"), name.trim_start_matches('.'));
        if let Some(known) = self.named(name) {
            return Some(known);
        } else if parent <= STD && file.is_file() {
            return Some(self.add_module(name.into(), None, &[file]));
        }
        let mut files = Vec::from_iter(path.read_dir().ok()?.flatten().map(|entry| entry.path()));
        files.retain(|file| file.extension() == Some("osr".as_ref()));
        files.sort();
        Some(self.add_module(name.into(), Some(path), &files))
    }

    fn add_module(&mut self, name: String, folder: Option<PathBuf>, paths: &[PathBuf]) -> usize {
        let (module, mut items, mut declared) = (self.modules.len(), Vec::new(), Names::new());
        let mut shown = PathBuf::from(name.replace('.', "/"));
        if folder.is_none() {
            shown.pop();
        }
        for path in paths {
            let shown = shown.join(path.file_name().unwrap_or_default());
            let (file, text) = read(path, shown.display().to_string());
            items.extend(crate::syntax::parse(file, text));
            self.files.push((module, Names::new()));
        }
        for item in items.iter().filter(|item| !item.name.is_empty()) {
            if declared.insert(item.name, Def::Item(item)).is_some() {
                fail(item.pos, format!("`{}` is declared twice", item.name));
            }
        }
        self.modules.push(Module(name, folder, declared));
        self.items.extend(&items);
        for item in items {
            if let ItemKind::Use(paths) = &item.kind {
                paths.iter().for_each(|it| self.import(item, &it.0, it.1));
            }
        }
        module
    }

    fn import(&mut self, by: Decl, path: &[Name], alias: Name) {
        let mut def = Def::Module(ROOT);
        for &name in path.iter().filter(|name| **name != "self") {
            let found = self.inside(def, name).or_else(|| match def {
                Def::Module(module) => self.child(module, name).map(Def::Module),
                _ => None,
            });
            let missing = || format!("cannot find `{name}` in `{}`", path.join("."));
            def = found.unwrap_or_else(|| fail(by.pos, missing()));
        }
        let (module, imports) = &mut self.files[by.pos.file];
        imports.entry(alias).or_insert(def);
        if by.public {
            self.modules[*module].2.insert(alias, def);
        }
    }

    fn inside(&self, outer: Def, name: &str) -> Option<Def> {
        match outer {
            Def::Module(module) => self.modules[module].2.get(name).copied(),
            Def::Item(item) => Some(Def::Variant(item, item.variant(name)?)),
            _ => None,
        }
    }
}

pub fn all_items() -> impl Iterator<Item = Decl> {
    WORLD.items.iter().copied()
}

/// What a name or a dotted path means at module level, in the file where it is written.
pub fn lookup(path: Expr) -> Option<Def> {
    let (module, imports) = &WORLD.files[path.pos.file];
    let within = |module, name| WORLD.inside(Def::Module(module), name);
    match path.kind {
        E::Name(name @ ("Some" | "None")) => WORLD.inside(Def::Item(core("Option")), name),
        E::Name(name @ ("Ok" | "Err")) => WORLD.inside(Def::Item(core("Result")), name),
        E::Name(name) if let Some(&imported) = imports.get(name) => Some(imported),
        E::Name(name) => within(*module, name).or_else(|| within(CORE, name)),
        E::Core(name) => Some(Def::Item(core(name))),
        E::Intrinsic(name) => Some(Def::Item(intrinsic(name, path.pos))),
        E::Field(base, name) => WORLD.inside(lookup(base)?, name),
        _ => None,
    }
}

pub fn find_trait(path: Expr) -> Decl {
    match lookup(path) {
        Some(Def::Item(item)) if item.is_trait() => item,
        _ => fail(path.pos, "cannot find this trait"),
    }
}

pub fn item_of(module: usize, name: &str) -> Option<Decl> {
    match WORLD.inside(Def::Module(module), name)? {
        Def::Item(item) => Some(item),
        _ => None,
    }
}

pub fn intrinsic(name: &str, pos: Pos) -> Decl {
    let found = WORLD
        .named("std.intrinsics")
        .and_then(|it| item_of(it, name));
    found.unwrap_or_else(|| outside_subset(pos, &format!("intrinsic `@{name}`")))
}

/// An item of `std.core` that the language depends on.
pub fn core(name: &str) -> Decl {
    item_of(CORE, name).unwrap_or_else(|| stop(format!("`std.core` lacks `{name}`")))
}

pub fn module_name(pos: Pos) -> &'static str {
    &WORLD.modules[WORLD.files[pos.file].0].0
}

pub fn in_std(pos: Pos) -> bool {
    module_name(pos).starts_with("std.")
}
