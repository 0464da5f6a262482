//! Functions with no body in the source: intrinsics, `dyn` methods, and calls of closures.

use super::builder::{Body, Operand};
use super::places::Place;
use super::signature;
use crate::check::traits::Instance;
use crate::check::types::*;
use crate::ir::{Address, Arithmetic, Comparison, Op, Scalar, Unary};
use crate::source::{outside_subset, text};
use std::env::consts::{ARCH, OS};

impl Body<'_> {
    pub fn table_index(&self, method: &Instance) -> Option<usize> {
        let Head::Dyn(object) = method.env.vars.first()?.1.0 else {
            return None;
        };
        let methods = self.world.dynamic_methods(object);
        methods.iter().position(|entry| entry.1 == method.item)
    }

    pub fn expand(&mut self, callee: Instance, mut args: Vec<Operand>) -> Operand {
        let (types, result) = (callee.env.types(), signature(self.world, &callee).1);
        let (name, ty) = (callee.item.name, *types.first().unwrap_or(&UNIT));
        if callee.item.function().abi.is_some() {
            return self.intrinsic(name, ty, &args, result);
        }
        let by_value = callee.item.receiver() == Some(None);
        let target = match (ty.0, self.table_index(&callee)) {
            (Head::Closure(symbol), _) if !by_value || self.output.consumes[&symbol] => {
                self.global(symbol)
            }
            (Head::Closure(_) | Head::Function, _) if by_value => {
                return self.call_core("call_and_drop", &types, args);
            }
            (Head::Function, _) => {
                let pointer = self.pointee(args[0]);
                args = self.spread(args[1]);
                self.emit(Scalar::Ptr, Op::Load(pointer.address))
            }
            (_, Some(index)) => {
                let object = self.pointee(args[0]);
                args[0] = self.pointer_to(&object, reference(false, UNIT));
                let table = Address::at(object.extra.expect("a `dyn` has a table"));
                self.emit(Scalar::Ptr, Op::Load(table.plus(24 + index as u64 * 8)))
            }
            _ => self.fail(format!("`{name}` has no body for `{ty}`")),
        };
        self.finish_call(args, result, |args| Op::CallIndirect(target, args))
    }

    fn intrinsic(&mut self, name: &str, ty: Ty, args: &[Operand], result: Ty) -> Operand {
        let is_pointer = |arg: &&Operand| matches!(arg.ty.0, Head::Pointer(_) | Head::Reference(_));
        let target = args.first().filter(is_pointer).map(|&at| self.pointee(at));
        let values: Vec<_> = args.iter().map(|&arg| self.value(arg)).collect();
        let unit = self.undefined(UNIT);
        let unary = |op: Unary| Op::Unary(op, values[0]);
        let binary = |op: Arithmetic| Op::Binary(op, false, values[0], values[1]);
        match (name, target) {
            ("size_of", _) => self.number(INT, self.world.layout(ty).size),
            ("align_of", _) => self.number(INT, self.world.layout(ty).align),
            ("needs_drop", _) => self.number(BOOL, self.world.needs_drop(ty).into()),
            ("has_vectors" | "equal_bytes", _) => self.number(result, 0),
            ("is_owned", _) => self.number(BOOL, self.is_owned(ty, &mut Vec::new()).into()),
            ("type_name", _) => self.text(text(&ty.to_string()).as_bytes(), TEXT),
            ("target", _) => self.text(text(&format!("{ARCH}-{OS}")).as_bytes(), TEXT),
            ("type_id", _) => {
                let id = self.output.type_ids.insert_full(ty).0;
                self.number(result, id as u64 + 1)
            }
            ("uninitialised", _) => self.undefined(ty),
            ("forget", _) => unit,
            ("transmute", _) => {
                let address = self.spill(args[0]);
                self.load(address, result)
            }
            ("call_main", _) => self.invoke(self.output.main.clone(), Vec::new()),
            ("sqrt", _) => self.compute(result, unary(Unary::Sqrt)),
            ("leading_zeros", _) => self.compute(result, unary(Unary::LeadingZeros)),
            ("trailing_zeros", _) => self.compute(result, unary(Unary::TrailingZeros)),
            ("count_ones", _) => self.compute(result, unary(Unary::CountOnes)),
            ("swap_bytes", _) => self.compute(result, unary(Unary::ByteSwap)),
            ("multiply_high", _) => self.compute(result, binary(Arithmetic::MulHigh)),
            ("offset", _) => Operand::value(result, self.advance(values[0], ty, values[1])),
            ("read", Some(place)) => self.take(&place),
            ("write", Some(place)) => (self.store(place.address, args[1]), unit).1,
            ("drop_in_place", Some(place)) => (self.drop_place(&place), unit).1,
            ("size_of_value", Some(place)) => match (ty.0, place.extra) {
                (Head::Dyn(_), Some(table)) => self.load(Address::at(table).plus(8), INT),
                (_, Some(length)) => {
                    let element = self.world.layout(ty.1.first().unwrap_or(&BYTE)).size;
                    Operand::value(INT, self.unchecked(Arithmetic::Mul, length, element))
                }
                (_, None) => self.number(INT, self.world.layout(ty).size),
            },
            ("compare_swap", Some(place)) => {
                let (old, done) = (self.take(&place), self.label());
                let found = self.value(old);
                let same = self.emit(Scalar::U8, Op::Compare(Comparison::Eq, found, values[1]));
                self.require(same, done);
                self.store(place.address, args[2]);
                self.jump(done, done);
                old
            }
            ("discriminant", Some(place)) => self.discriminant(&place),
            ("variant_name", Some(place)) => self.by_variant(&place, |body, index| match ty.0 {
                Head::Named(item) => body.text(item.variants()[index].name.as_bytes(), TEXT),
                _ => body.text(b"", TEXT),
            }),
            ("visit_fields", Some(place)) => {
                let other = self.pointee(args[1]);
                self.each_variant(&place, |body, variant| {
                    body.visit_fields([&place, &other], variant, args[2])
                });
                unit
            }
            _ => outside_subset(self.pos, &format!("intrinsic `@{name}`")),
        }
    }

    fn by_variant(&mut self, place: &Place, give: impl Fn(&mut Self, usize) -> Operand) -> Operand {
        let target = self.open_target(None, HOLE);
        self.each_variant(place, |body, variant| {
            let value = give(body, variant);
            body.leave(target, value);
        });
        self.close_target()
    }

    pub fn discriminant(&mut self, place: &Place) -> Operand {
        let layout = self.world.layout(place.ty);
        if let crate::check::layout::Tag::Leading(scalar) = layout.tag {
            let tag = self.emit(scalar, Op::Load(place.address));
            return self.compute(INT, Op::Unary(Unary::Convert, tag));
        }
        self.by_variant(place, |body, at| body.number(INT, layout.discriminants[at]))
    }

    fn visit_fields(&mut self, places: [&Place; 2], variant: usize, visitor: Operand) {
        let (done, world) = (self.label(), self.world);
        let fields = &world.layout(places[0].ty).variants[variant];
        for (index, field) in fields.iter().enumerate() {
            let visit = world.find_member(visitor.ty.1[0], "visit", &Env::default());
            let mut visit = visit.expect("a visitor");
            visit.env.vars.last_mut().expect("generic over the field").1 = field.ty;
            let name = field.name.trim_start_matches(char::is_numeric);
            let mut args = vec![visitor, self.text(name.as_bytes(), TEXT)];
            args.extend(places.map(|place| self.borrow(&self.field(place, variant, index), false)));
            let go_on = self.invoke(visit, args);
            let go_on = self.value(go_on);
            self.require(go_on, done);
        }
        self.jump(done, done);
    }

    fn is_owned(&self, ty: Ty, seen: &mut Vec<Ty>) -> bool {
        if seen.contains(&ty) {
            return true;
        }
        seen.push(ty);
        let fields = self.world.layout(ty).variants.iter().flatten();
        let mut parts = fields.map(|field| field.ty).chain(ty.1.iter().copied());
        ty.0 == Head::Function
            || (!ty.is_reference() && parts.all(|part| self.is_owned(part, seen)))
    }
}
