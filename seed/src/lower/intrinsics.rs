//! Functions with no body in the source: intrinsics, `dyn` methods, and calls of closures.

use super::*;
use std::env::consts::{ARCH, OS};

pub fn table_index(method: &Env) -> Option<usize> {
    let Head::Dyn(object) = method.vars.first()?.1.0 else {
        return None;
    };
    let methods = dynamic_methods(object);
    methods.iter().position(|entry| entry.1 == method.item())
}

fn is_owned(ty: Ty, seen: &mut IndexSet<Ty>) -> bool {
    let fields = ty.layout().variants.iter().flatten().map(|field| field.ty);
    let mut parts = fields.chain(ty.1.iter().copied());
    let is_settled = ty.0 == Head::Function || !seen.insert(ty);
    is_settled || (!ty.is_reference() && parts.all(|part| is_owned(part, seen)))
}

impl Body {
    pub fn expand(&mut self, callee: Env, mut args: Vec<Operand>) -> Operand {
        let (types, (_, result)) = (callee.types(), callee.signature());
        let (name, ty) = (callee.item().name, *types.first().unwrap_or(&UNIT));
        if callee.item().function().abi.is_some() {
            return self.intrinsic(name, ty, &args, result);
        }
        let by_value = callee.item().receiver() == Some(None);
        let target = match (ty.0, table_index(&callee)) {
            (Head::Closure(symbol, consumes), _) if !by_value || consumes => Op::Global(symbol),
            (Head::Closure(..) | Head::Function, _) if by_value => {
                return self.call_core("call_and_drop", &types, args);
            }
            (Head::Function, _) => {
                let pointer = self.pointee(args[0]);
                args = self.spread(args[1]);
                Op::Load(pointer.address)
            }
            (_, Some(index)) => {
                let object = self.pointee(args[0]);
                args[0] = self.pointer_to(&object, reference(false, UNIT));
                let table = Address::at(object.extra.expect("a `dyn` has a table"));
                Op::Load(table.plus(24 + index as u64 * 8))
            }
            _ => self.fail(format!("`{name}` has no body for `{ty}`")),
        };
        let target = self.emit(Scalar::Ptr, target);
        self.finish_call(Op::CallIndirect, target, args, result)
    }

    fn intrinsic(&mut self, name: &str, ty: Ty, args: &[Operand], result: Ty) -> Operand {
        let is_pointer = |arg: &&Operand| matches!(arg.ty.0, Head::Pointer(_) | Head::Reference(_));
        let target = args.first().filter(is_pointer).map(|&at| self.pointee(at));
        let unit = self.undefined(UNIT);
        let unary = |op: Unary| Op::Unary(op, args[0].value);
        let binary = |op: Arithmetic| Op::Binary(op, false, args[0].value, args[1].value);
        let giving = |value: Value| Operand { ty: result, value };
        match (name, target) {
            ("size_of", _) => self.number(INT, ty.layout().size),
            ("align_of", _) => self.number(INT, ty.layout().align),
            ("needs_drop", _) => self.number(BOOL, ty.needs_drop().into()),
            ("has_vectors" | "equal_bytes" | "is_plain", _) => self.number(result, 0),
            ("is_owned", _) => self.number(BOOL, is_owned(ty, &mut IndexSet::new()).into()),
            ("type_name", _) => self.text(text(&ty.to_string()).as_bytes(), TEXT),
            ("target", _) => self.text(text(&format!("{ARCH}-{OS}")).as_bytes(), TEXT),
            ("type_id", _) => self.number(result, symbols::drop_glue(ty) as u64),
            ("uninitialised", _) => self.undefined(ty),
            ("forget", _) => unit,
            ("transmute", _) if args[0].ty.layout().size != result.layout().size => {
                self.fail("`@transmute` needs types of one size")
            }
            ("transmute", _) => {
                let address = self.spill(args[0]).address;
                self.load(address, result)
            }
            ("call_main", _) => self.finish_call(Op::Call, symbols::MAIN, Vec::new(), result),
            ("sqrt", _) => self.compute(result, unary(Unary::Sqrt)),
            ("leading_zeros", _) => self.compute(result, unary(Unary::LeadingZeros)),
            ("trailing_zeros", _) => self.compute(result, unary(Unary::TrailingZeros)),
            ("count_ones", _) => self.compute(result, unary(Unary::CountOnes)),
            ("swap_bytes", _) => self.compute(result, unary(Unary::ByteSwap)),
            ("multiply_high", _) => self.compute(result, binary(Arithmetic::MulHigh)),
            ("offset", _) => giving(self.advance(args[0].value, ty, args[1].value)),
            ("read", Some(place)) => self.take(&place),
            ("write", Some(place)) => (self.store(place.address, args[1]), unit).1,
            ("drop_in_place", Some(place)) => (self.drop_parts(&place, Body::drop_place), unit).1,
            ("size_of_value", Some(place)) => match (ty.0, place.extra) {
                (Head::Dyn(_), Some(table)) => self.load(Address::at(table).plus(8), INT),
                (_, Some(length)) => {
                    let element = ty.1.first().unwrap_or(&BYTE).layout().size;
                    giving(self.unchecked(Arithmetic::Mul, length, element))
                }
                (_, None) => self.number(INT, ty.layout().size),
            },
            ("compare_swap", Some(place)) => {
                let (old, done) = (self.take(&place), self.label());
                let same = Op::Compare(Comparison::Eq, old.value, args[1].value);
                let same = self.emit(Scalar::U8, same);
                self.require(same, done);
                self.store(place.address, args[2]);
                self.jump(done, done);
                old
            }
            ("discriminant", Some(place)) => self.discriminant(&place),
            ("variant_name", Some(place)) => self.by_variant(&place, |body, index| match ty.0 {
                Head::Named(item) => body.text(item.variants[index].name.as_bytes(), TEXT),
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
        let layout = place.ty.layout();
        if let Some(Tag::Leading(scalar)) = layout.tag {
            let tag = self.emit(scalar, Op::Load(place.address));
            return self.compute(INT, Op::Unary(Unary::Convert, tag));
        }
        let bits = |variant: usize| *layout.discriminants.get(variant).unwrap_or(&0);
        self.by_variant(place, |body, variant| body.number(INT, bits(variant)))
    }

    fn visit_fields(&mut self, places: [&Place; 2], variant: usize, visitor: Operand) {
        let done = self.label();
        for (index, field) in places[0].ty.layout().variants[variant].iter().enumerate() {
            let visit = Env::default().find_member(visitor.ty.1[0], "visit");
            let mut visit = visit.expect("a visitor");
            visit.vars.last_mut().expect("generic over the field").1 = field.ty;
            let name = field.name.trim_start_matches(char::is_numeric);
            let mut args = vec![visitor, self.text(name.as_bytes(), TEXT)];
            args.extend(places.map(|place| self.borrow(&place.field(variant, index), false)));
            let go_on = self.invoke(visit, args);
            self.require(go_on.value, done);
        }
        self.jump(done, done);
    }
}
