// What generated code calls. `prelude.osr` is its twin.

use std::mem::{replace, swap};

struct Name(i64);
struct Item { id: i64, name: Name }
struct Pair { left: Item, right: Item }
struct Sealed { item: Item, count: i64 }
enum Choice { Neither, One(Item), Both(Item, Item) }
#[derive(Clone, Copy)]
struct Look<'a> { item: &'a Item, count: i64 }
struct Guard<'a> { item: &'a Item }
struct Edit<'a> { item: &'a mut Item, count: i64 }
struct Lexer<'a, 'b> { source: &'a Item, errors: &'b mut i64 }
struct Holder<T> { value: T, count: i64 }

impl Drop for Name { fn drop(&mut self) { trace("drop", self.0); } }
impl Drop for Sealed { fn drop(&mut self) { trace("unseal", self.count); } }
impl Drop for Guard<'_> { fn drop(&mut self) { trace("release", self.item.id); } }

trait Sample {
    fn make() -> Self;
    fn show(&self);
}

impl Sample for i64 { fn make() -> Self { serial() } fn show(&self) { trace("number", *self); } }
impl Sample for Item { fn make() -> Self { item() } fn show(&self) { trace("item", self.name.0); self.id.show(); } }
impl Sample for Pair {
    fn make() -> Self { Pair { left: any(), right: any() } }
    fn show(&self) { read(&self.left); read(&self.right); }
}
impl Sample for Sealed {
    fn make() -> Self { Sealed { item: any(), count: any() } }
    fn show(&self) { read(&self.item); read(&self.count); }
}
impl Sample for Choice {
    fn make() -> Self { if flip() { Choice::One(any()) } else { Choice::Both(any(), any()) } }
    fn show(&self) {
        match self { Choice::Neither => {} Choice::One(a) => read(a), Choice::Both(a, b) => { read(a); read(b); } }
    }
}
impl Sample for Look<'_> {
    fn make() -> Self { Look { item: any(), count: any() } }
    fn show(&self) { read(&self.item); read(&self.count); }
}
impl Sample for Guard<'_> { fn make() -> Self { Guard { item: any() } } fn show(&self) { read(&self.item); } }
impl Sample for Edit<'_> {
    fn make() -> Self { Edit { item: any(), count: any() } }
    fn show(&self) { read(&self.item); read(&self.count); }
}
impl Sample for Lexer<'_, '_> {
    fn make() -> Self { Lexer { source: any(), errors: any() } }
    fn show(&self) { read(&self.source); read(&self.errors); }
}
impl<T: Sample> Sample for Holder<T> {
    fn make() -> Self { Holder { value: any(), count: any() } }
    fn show(&self) { read(&self.value); read(&self.count); }
}
impl<T: Sample> Sample for &T { fn make() -> Self { unsafe { &*leak::<T>() } } fn show(&self) { read(&**self); } }
impl<T: Sample> Sample for &mut T {
    fn make() -> Self { unsafe { &mut *leak::<T>() } }
    fn show(&self) { read(&**self); }
}
impl<T: Sample> Sample for Box<T> { fn make() -> Self { Box::new(any()) } fn show(&self) { read(&**self); } }
impl<T: Sample> Sample for Option<T> {
    fn make() -> Self { Some(any()) }
    fn show(&self) { if let Some(value) = self { read(value); } }
}
impl<T: Sample> Sample for Vec<T> {
    fn make() -> Self { single(any()) }
    fn show(&self) { for value in self { read(value); } }
}
impl<T: Sample> Sample for [T; 2] {
    fn make() -> Self { [any(), any()] }
    fn show(&self) { read(&self[0]); read(&self[1]); }
}
impl<A: Sample, B: Sample> Sample for (A, B) {
    fn make() -> Self { (any(), any()) }
    fn show(&self) { read(&self.0); read(&self.1); }
}

static mut SERIAL: i64 = 100;
static mut STEPS: i64 = 0;

fn serial() -> i64 { unsafe { SERIAL += 1; SERIAL } }
fn step() { if unsafe { STEPS += 1; STEPS } == 20 { fail(); } }
fn flip() -> bool { let n = serial(); n * n * 7919 / 13 % 2 == 0 }
fn leak<T: Sample>() -> *mut T { Box::into_raw(Box::new(any::<T>())) }
fn any<T: Sample>() -> T { T::make() }
fn item() -> Item { Item { id: serial(), name: Name(serial()) } }
fn holds<T: Sample>(value: T) -> bool { read(&value); flip() }
fn touch<T>(_value: &T) {}
fn read<T: Sample>(value: &T) { T::show(value); }
fn change<T: Sample>(value: &mut T) { *value = any(); }
fn same<T>(value: T) -> T { value }
fn either<T>(a: T, b: T) -> T { if flip() { a } else { b } }
fn first<T, U>(a: T, _b: U) -> T { a }
fn duplicate<T: Sample>(_value: &T) -> T { any() }
fn single<T>(value: T) -> Vec<T> { let mut list = Vec::<T>::new(); list.push(value); list }
fn array<T>(a: T, b: T) -> [T; 2] { [a, b] }
fn put<T>(list: &mut Vec<T>, value: T) { list.push(value); }
fn call(action: impl Fn()) { action() }
fn call_mut(mut action: impl FnMut()) { action() }
fn call_once(action: impl FnOnce()) { action() }
fn produce<T>(action: impl FnOnce() -> T) -> T { action() }
fn lend<T>(value: &T, mut action: impl FnMut(&T)) { action(value) }

fn fail() -> ! { panic!() }
fn trace(event: &str, number: i64) { println!("{event} {number}"); }

fn main() {
    // Like Osier, end at a panic without running destructors.
    std::panic::set_hook(Box::new(|_| std::process::exit(101)));
    run(std::env::args().nth(1).unwrap().parse().unwrap());
}
