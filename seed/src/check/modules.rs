//! Loads the modules that a program imports, and resolves names in them.

use super::{Decl, World};
use crate::source::{self, Pos, fail, outside_subset, stop};
use crate::syntax::{self, ast::*};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Def {
    Module(usize),
    Item(Decl),
    Variant(Decl, usize),
}

pub struct Module {
    /// Dotted, and empty for the program's source root.
    name: String,
    folder: Option<PathBuf>,
    items: IndexMap<Name, Def>,
}

pub struct File {
    module: usize,
    imports: IndexMap<Name, Def>,
    items: Vec<Decl>,
}

const ROOT: usize = 0;
const STD: usize = 1;
const CORE: usize = 2;

impl World {
    /// Loads the prelude and the program, and gives the program's `main`.
    pub fn load(entry: &Path, std: &Path) -> (World, Decl) {
        let mut world = World::default();
        let root = entry.parent().unwrap_or(entry);
        for (name, folder) in [("", root), ("std", std)] {
            let (name, folder, items) = (name.into(), Some(folder.into()), IndexMap::new());
            world.modules.push(Module {
                name,
                folder,
                items,
            });
        }
        if world.child(STD, "core").is_none() || world.child(STD, "intrinsics").is_none() {
            stop(format!("{std:?} does not hold `std`; name it with --std"));
        }
        let name = entry.file_stem().unwrap_or_default().to_string_lossy();
        let program = world.add_module(name.into(), None, vec![entry.into()]);
        world.index_members();
        match world.modules[program].items.get("main") {
            Some(&Def::Item(main)) => (world, main),
            _ => stop(format!("{} has no `main` function", entry.display())),
        }
    }

    fn child(&mut self, parent: usize, name: Name) -> Option<usize> {
        let path = self.modules[parent].folder.as_ref()?.join(name);
        let name = format!("{}.{name}", self.modules[parent].name);
        let name = name.trim_start_matches('.').to_string();
        if let Some(known) = self.modules.iter().position(|module| module.name == name) {
            return Some(known);
        }
        let file = path.with_extension("osr");
        if parent <= STD && file.is_file() {
            return Some(self.add_module(name, None, vec![file]));
        }
        let mut files = Vec::from_iter(path.read_dir().ok()?.flatten().map(|entry| entry.path()));
        files.retain(|file| file.extension() == Some("osr".as_ref()));
        files.sort();
        Some(self.add_module(name, Some(path), files))
    }

    fn add_module(&mut self, name: String, folder: Option<PathBuf>, paths: Vec<PathBuf>) -> usize {
        let (module, first_file) = (self.modules.len(), self.files.len());
        let mut declared = IndexMap::new();
        for path in &paths {
            let mut shown = PathBuf::from(name.replace('.', "/"));
            if folder.is_none() {
                shown.pop();
            }
            shown.push(path.file_name().unwrap_or_default());
            let (file, text) = source::read(path, shown.display().to_string());
            let items = syntax::parse(file, text);
            for item in items.iter().filter(|item| !item.name.is_empty()) {
                if declared.insert(item.name, Def::Item(item)).is_some() {
                    fail(item.pos, format!("`{}` is declared twice", item.name));
                }
            }
            self.files.push(File {
                module,
                imports: IndexMap::new(),
                items,
            });
        }
        self.modules.push(Module {
            name,
            folder,
            items: declared,
        });
        for file in first_file..first_file + paths.len() {
            for item in self.files[file].items.clone() {
                let ItemKind::Use(paths) = &item.kind else {
                    continue;
                };
                for &(ref path, name) in paths {
                    let def = self.import(item.pos, path);
                    self.files[file].imports.entry(name).or_insert(def);
                    if item.public {
                        self.modules[module].items.insert(name, def);
                    }
                }
            }
        }
        module
    }

    fn import(&mut self, pos: Pos, path: &[Name]) -> Def {
        let mut def = Def::Module(ROOT);
        for &name in path.iter().filter(|name| **name != "self") {
            let found = match def {
                Def::Module(ROOT) if name == "std" => Some(Def::Module(STD)),
                Def::Module(module) => self
                    .inside(def, name)
                    .or_else(|| self.child(module, name).map(Def::Module)),
                _ => self.inside(def, name),
            };
            def = found.unwrap_or_else(|| {
                fail(pos, format!("cannot find `{name}` in `{}`", path.join(".")))
            });
        }
        def
    }

    fn index_members(&mut self) {
        for item in Vec::from_iter(self.files.iter().flat_map(|file| file.items.clone())) {
            if let ItemKind::Impl(Some(path), ..) = item.kind {
                let contract = self.find_trait(path);
                self.impls.entry(contract).or_default().push(item);
            } else {
                for member in item.members() {
                    self.owners.entry(member.name).or_default().push(item);
                }
            }
        }
    }

    pub fn inside(&self, outer: Def, name: &str) -> Option<Def> {
        match outer {
            Def::Module(module) => self.modules[module].items.get(name).copied(),
            Def::Item(item) => Some(Def::Variant(item, item.variant(name)?)),
            _ => None,
        }
    }

    /// What a name or a dotted path means at module level, in the file where it is written.
    pub fn lookup(&self, path: Expr) -> Option<Def> {
        let file = &self.files[path.pos.file];
        let in_core = |owner: &str, name: &str| self.inside(Def::Item(self.core(owner)), name);
        match path.kind {
            ExprKind::Name(name @ ("Some" | "None")) => in_core("Option", name),
            ExprKind::Name(name @ ("Ok" | "Err")) => in_core("Result", name),
            ExprKind::Name(name) => (file.imports.get(name).copied())
                .or_else(|| self.inside(Def::Module(file.module), name))
                .or_else(|| self.inside(Def::Module(CORE), name)),
            ExprKind::Intrinsic(name) => {
                let module = self
                    .modules
                    .iter()
                    .position(|it| it.name == "std.intrinsics");
                let found = self.inside(Def::Module(module?), name);
                found.or_else(|| outside_subset(path.pos, &format!("intrinsic `@{name}`")))
            }
            ExprKind::Field(base, name) => self.inside(self.lookup(base)?, name),
            _ => None,
        }
    }

    pub fn find_trait(&self, path: Expr) -> Decl {
        match self.lookup(path) {
            Some(Def::Item(item)) if matches!(item.kind, ItemKind::Trait(..)) => item,
            _ => fail(path.pos, "cannot find this trait"),
        }
    }

    pub fn try_core(&self, name: &str) -> Option<Decl> {
        match self.inside(Def::Module(CORE), name)? {
            Def::Item(item) => Some(item),
            _ => None,
        }
    }

    /// An item of `std.core` that the language depends on.
    pub fn core(&self, name: &str) -> Decl {
        self.try_core(name)
            .unwrap_or_else(|| stop(format!("`std.core` lacks `{name}`")))
    }

    pub fn module_name(&self, pos: Pos) -> &str {
        &self.modules[self.files[pos.file].module].name
    }

    pub fn in_std(&self, pos: Pos) -> bool {
        self.module_name(pos).starts_with("std.")
    }
}
