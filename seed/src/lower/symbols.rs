//! The program being built: a symbol for each function and each piece of data that is reached.

use super::*;
use crate::ir::{Definition, Program};
use std::cell::{RefCell, RefMut};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Function(Env),
    Global(Env),
    Table(Ty, Decl),
    Text(&'static [u8]),
    /// The body of a closure, or the storage of a constant's temporary.
    Unique(usize),
}

#[derive(Default)]
struct Output {
    /// These double as the queue of functions to lower.
    symbols: IndexMap<Key, (String, Option<Definition>)>,
    /// The values of the constants that are plain numbers.
    numbers: IndexMap<Symbol, u64>,
    /// The functions that give statics and other constants their values, in the order to run them.
    initialisers: Vec<Symbol>,
}

pub const MAIN: Symbol = 2;

thread_local!(static OUTPUT: &'static RefCell<Output> = alloc(RefCell::default()));

fn output() -> RefMut<'static, Output> {
    OUTPUT.with(|output| output.borrow_mut())
}

pub fn lower(main: Decl) -> Program {
    let (params, result) = Env::of(main, &[]).signature();
    if !params.is_empty() {
        fail(main.pos, "`main` takes no arguments");
    }
    // These come in the order of `ENTRY`, `TRAP` and `MAIN`.
    unique("start");
    function(Env::of(core("trap"), &[]));
    function(Env::of(main, &[]));
    let enter = function(Env::of(core("enter"), &[result]));
    let key = |symbol| Some(output().symbols.get_index(symbol)?.0.clone());
    for (symbol, key) in (0..).map_while(key).enumerate() {
        if let Key::Function(instance) = key {
            define(symbol, lower_function(instance));
        }
    }
    let (mut body, _) = Body::new(Env::default(), core("enter").pos, &[], UNIT);
    for &step in output().initialisers.iter().chain([&enter]) {
        body.effect(Op::Call(step, Vec::new()));
    }
    define(ir::ENTRY, finish(body));
    let symbols = output().symbols.split_off(0).into_values();
    symbols.map(|it| (it.0, it.1.expect("lowered"))).collect()
}

fn symbol(key: Key, name: impl FnOnce(usize) -> String) -> Symbol {
    let symbols = &mut output().symbols;
    let symbol = symbols.get_index_of(&key);
    symbol.unwrap_or_else(|| symbols.insert_full(key, (name(symbols.len()), None)).0)
}

pub fn unique(name: &str) -> Symbol {
    let key = Key::Unique(output().symbols.len());
    symbol(key, |count| format!("{name}#{count}"))
}

pub fn define(symbol: Symbol, definition: Definition) -> Symbol {
    output().symbols[symbol].1 = Some(definition);
    symbol
}

pub fn zeroed(ty: Ty) -> Definition {
    Definition::Data(vec![0; ty.layout().size as usize], Vec::new(), true)
}

pub fn function(instance: Env) -> Symbol {
    let (declared, instance) = (instance.clone(), instance.dispatch().bounded());
    if declared != instance && declared.signature() != instance.signature() {
        fail(instance.item().pos, "this differs from the trait's method");
    }
    let (item, module) = (instance.item(), module_name(instance.item().pos));
    symbol(Key::Function(instance), |count| match item.function().abi {
        Some(b"host") => format!("host.{}", item.name),
        _ => format!("{module}.{}#{count}", item.name),
    })
}

/// Each type has its own, so the symbol also serves as the type's id.
pub fn drop_glue(ty: Ty) -> Symbol {
    function(Env::of(intrinsic("drop_in_place", Pos::default()), &[ty]))
}

fn finish(mut body: Body) -> Definition {
    let result = body.close_exit();
    body.finish(result)
}

fn lower_function(instance: Env) -> Definition {
    let (item, (params, result)) = (instance.item(), instance.signature());
    let (abi, block) = (item.function().abi, item.function().body);
    match abi {
        Some(b"host") if ir::is_import(item.name) => {
            let (mut import, _) = Body::new(instance, item.pos, &params, result);
            import.function.blocks.clear();
            import.function.result = result.scalar();
            return Definition::Function(import.function);
        }
        Some(b"host") => outside_subset(item.pos, &format!("host import `{}`", item.name)),
        Some(b"intrinsic") | None => {}
        Some(_) => outside_subset(item.pos, "foreign calls"),
    }
    let (mut body, args) = Body::new(instance.clone(), item.pos, &params, result);
    let value = match block {
        Some(block) => {
            zip(item.function().params, args).for_each(|(it, arg)| body.bind_parameter(it.0, arg));
            body.expect(block, result)
        }
        None => body.expand(instance, args),
    };
    body.leave(0, value);
    finish(body)
}

pub fn text_data(bytes: &'static [u8]) -> Symbol {
    let symbol = symbol(Key::Text(bytes), |count| format!("text#{count}"));
    define(symbol, Definition::Data(bytes.into(), Vec::new(), false))
}

/// The table of a `dyn` value: its drop glue, size and alignment, and then its methods.
pub fn table(ty: Ty, object: Decl) -> Symbol {
    let symbol = symbol(Key::Table(ty, object), |count| format!("table#{count}"));
    let mut links = vec![(0, drop_glue(ty))];
    for (index, (owner, item)) in (3..).zip(dynamic_methods(object)) {
        links.push((index * 8, function(Env::of(owner, &[ty]).enter(item, &[]))));
    }
    let head = [0, ty.layout().size, ty.layout().align];
    let mut bytes = head.map(u64::to_le_bytes).concat();
    bytes.resize((links.len() + 2) * 8, 0);
    define(symbol, Definition::Data(bytes, links, false))
}

/// Lowers a constant expression, and gives its bits too if they fold to a number.
fn constant(env: &Env, expr: Expr, ty: Ty) -> (Body, Operand, Option<u64>) {
    let (mut body, _) = Body::new(env.clone(), expr.pos, &[], UNIT);
    body.in_constant = true;
    let value = body.expect(expr, ty);
    let bits = body.bits(value.value);
    (body, value, bits)
}

/// The length of an array, or a discriminant.
pub fn evaluate(env: &Env, expr: Expr) -> u64 {
    let (.., bits) = constant(env, expr, INT);
    bits.unwrap_or_else(|| outside_subset(expr.pos, "comptime beyond constant arithmetic"))
}

/// The type of a static or a constant; its bits, or else storage that is filled before `main` runs; and
/// whether it is a static.
pub fn global(instance: Env) -> (Ty, Result<u64, Symbol>, bool) {
    let env = instance.dispatch();
    let (name, pos) = (env.item().name, env.item().pos);
    let ItemKind::Global(ty, expr, is_static) = env.item().kind else {
        fail(pos, "expected a value")
    };
    let symbol = symbol(Key::Global(env.clone()), |count| format!("{name}#{count}"));
    let ty = env.resolve(ty);
    if output().symbols[symbol].1.is_none() {
        // Only a static may mention itself.
        is_static.then(|| define(symbol, zeroed(ty)));
        let (mut body, value, bits) = constant(&env, expr, ty);
        define(symbol, zeroed(ty));
        if let (Some(bits), false) = (bits, is_static) {
            output().numbers.insert(symbol, bits);
        } else {
            let storage = body.global(symbol);
            body.store(storage, value);
            let initialiser = define(unique(name), finish(body));
            output().initialisers.push(initialiser);
        }
    }
    let bits = output().numbers.get(&symbol).copied();
    (ty, bits.ok_or(symbol), is_static)
}
