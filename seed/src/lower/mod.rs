//! Checks each reached instance and lowers it to IR, in one pass over its syntax.

mod builder;
mod calls;
mod closures;
mod coerce;
mod control;
mod drops;
mod expressions;
mod format;
mod intrinsics;
mod operators;
mod paths;
mod patterns;
mod places;

use crate::check::layout::scalar;
use crate::check::traits::Instance;
use crate::check::types::*;
use crate::check::{Decl, World};
use crate::ir::{self, Address, Definition, Op, Program, Signature, Symbol};
use crate::source::{fail, outside_subset};
use crate::syntax::ast::{Function, ItemKind};
use builder::{Body, Operand};
use indexmap::{IndexMap, IndexSet};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Function(Instance),
    Global(Instance),
    DropGlue(Ty),
    Table(Ty, Decl),
    Text(&'static [u8]),
    /// The body of a closure, or the storage of a constant's temporary.
    Unique(usize),
}

/// The program being built. Its symbols double as the queue of functions to lower.
struct Output {
    world: &'static World,
    main: Instance,
    symbols: IndexMap<Key, (String, Option<Definition>)>,
    /// Whether the closure with this symbol moves out of its captures.
    consumes: IndexMap<Symbol, bool>,
    /// The functions that give statics and constants their values, in the order to run them.
    initialisers: Vec<Symbol>,
    type_ids: IndexSet<Ty>,
}

pub fn lower(world: &'static World, main: Decl) -> Program {
    let mut output = Output {
        world,
        main: Instance::free(main, &[]),
        symbols: IndexMap::new(),
        consumes: IndexMap::new(),
        initialisers: Vec::new(),
        type_ids: IndexSet::new(),
    };
    let result = world.resolve(main.function().result, &Env::default());
    let enter = output.function(Instance::free(world.core("enter"), &[result]));
    let trap = output.function(Instance::free(world.core("trap"), &[]));
    let mut next = 0;
    while let Some((key, _)) = output.symbols.get_index(next) {
        match key.clone() {
            Key::Function(instance) => output.symbols[next].1 = Some(output.define(instance)),
            Key::DropGlue(ty) => output.symbols[next].1 = Some(Body::drop_glue(&mut output, ty)),
            _ => {}
        }
        next += 1;
    }
    let steps = [output.initialisers.clone(), vec![enter]].concat();
    let mut body = Body::new(&mut output, Env::default(), world.core("enter").pos, UNIT);
    body.start(&[]);
    for step in steps {
        body.effect(Op::Call(step, Vec::new()));
    }
    let definition = body.finish();
    let entry = output.unique("start", Some(definition));
    let lowered = |(name, definition): (_, Option<_>)| (name, definition.expect("lowered"));
    Program {
        symbols: output.symbols.into_values().map(lowered).collect(),
        entry,
        trap,
    }
}

impl Output {
    fn symbol(&mut self, key: Key, name: impl FnOnce() -> String) -> Symbol {
        let (count, entry) = (self.symbols.len(), self.symbols.entry(key));
        let symbol = entry.index();
        entry.or_insert_with(|| (format!("{}#{count}", name()), None));
        symbol
    }

    fn unique(&mut self, name: &str, definition: Option<Definition>) -> Symbol {
        let symbol = self.symbol(Key::Unique(self.symbols.len()), || name.into());
        self.symbols[symbol].1 = definition;
        symbol
    }

    fn function(&mut self, instance: Instance) -> Symbol {
        fn depth(ty: Ty) -> usize {
            1 + ty.1.iter().map(|arg| depth(arg)).max().unwrap_or(0)
        }
        let (world, instance) = (self.world, self.world.dispatch(instance));
        let item = instance.item;
        if instance.env.vars.iter().any(|var| depth(var.1) > 64) {
            fail(item.pos, "its instances nest more than 64 deep");
        }
        let name = || format!("{}.{}", world.module_name(item.pos), item.name);
        let symbol = self.symbol(Key::Function(instance), name);
        if item.function().abi == Some(b"host") {
            self.symbols[symbol].0 = format!("host.{}", item.name);
        }
        symbol
    }

    fn define(&mut self, instance: Instance) -> Definition {
        let (world, item, function) = (self.world, instance.item, instance.item.function());
        world.refuse_const_generics(item);
        let (params, result) = signature(world, &instance);
        match function.abi {
            Some(b"host") if ir::host::IMPORTS.split(' ').any(|it| it == item.name) => {
                let params = params.iter().filter_map(|param| scalar(param)).collect();
                let result = scalar(result);
                return Definition::Import(Signature { params, result });
            }
            Some(b"host") => outside_subset(item.pos, &format!("host import `{}`", item.name)),
            Some(b"intrinsic") | None => {}
            Some(_) => outside_subset(item.pos, "foreign calls"),
        }
        let mut body = Body::new(self, instance.env.clone(), item.pos, result);
        let args = body.start(&params);
        let value = match function.body {
            Some(block) => {
                for (&(pattern, _), arg) in function.params.iter().zip(args) {
                    body.bind_parameter(pattern, arg);
                }
                body.expect(block, result)
            }
            None => body.expand(instance, args),
        };
        body.leave(0, value);
        body.finish()
    }

    fn drop_glue(&mut self, ty: Ty) -> Symbol {
        self.symbol(Key::DropGlue(ty), || "drop".into())
    }

    fn text(&mut self, bytes: &'static [u8]) -> Symbol {
        let symbol = self.symbol(Key::Text(bytes), || "text".into());
        self.symbols[symbol].1 = Some(Definition::Data(bytes.into(), Vec::new(), false));
        symbol
    }

    fn zeroed(&self, ty: Ty) -> Option<Definition> {
        let bytes = vec![0; self.world.layout(ty).size as usize];
        Some(Definition::Data(bytes, Vec::new(), true))
    }

    /// The storage of a static or a constant, which a function fills before `main` runs.
    fn global(&mut self, global: Instance) -> (Symbol, Ty) {
        let global = self.world.dispatch(global);
        let (name, pos) = (global.item.name, global.item.pos);
        let ItemKind::Global(ty, value, _) = global.item.kind else {
            fail(pos, "expected a value")
        };
        let ty = self.world.resolve(ty, &global.env);
        let symbol = self.symbol(Key::Global(global.clone()), || name.into());
        if self.symbols[symbol].1.is_none() {
            self.symbols[symbol].1 = self.zeroed(ty);
            let mut body = Body::new(self, global.env, pos, UNIT);
            body.start(&[]);
            body.in_constant = true;
            let value: Operand = body.expect(value, ty);
            let pointer = body.global(symbol);
            body.store(Address::at(pointer), value);
            let definition = body.finish();
            let initialiser = self.unique(name, Some(definition));
            self.initialisers.push(initialiser);
        }
        (symbol, ty)
    }

    /// The table of a `dyn` value: its drop glue, size and alignment, and then its methods.
    fn table(&mut self, ty: Ty, object: Decl) -> Symbol {
        let symbol = self.symbol(Key::Table(ty, object), || "table".into());
        let mut links = vec![(0, self.drop_glue(ty))];
        for (index, (owner, item)) in (3..).zip(self.world.dynamic_methods(object)) {
            let env = Env::of(owner, &[ty]).enter(item, &[]);
            links.push((index * 8, self.function(Instance { item, env })));
        }
        let layout = self.world.layout(ty);
        let head = [0, layout.size, layout.align];
        let mut bytes = head.map(u64::to_le_bytes).concat();
        bytes.resize((links.len() + 2) * 8, 0);
        self.symbols[symbol].1 = Some(Definition::Data(bytes, links, false));
        symbol
    }
}

fn signature(world: &World, instance: &Instance) -> (Vec<Ty>, Ty) {
    let Function { params, result, .. } = instance.item.function();
    let resolve = |ty| world.resolve(ty, &instance.env);
    let params = params.iter().map(|param| resolve(param.1));
    (params.collect(), resolve(result))
}
