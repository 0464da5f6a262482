//! Places: variables, fields, elements and what pointers point to.

use super::builder::{Body, Location, Operand};
use super::drops::{BOXED, Path};
use super::paths::Meaning;
use crate::check::layout::scalar;
use crate::check::traits::Instance;
use crate::check::types::*;
use crate::ir::{Address, Arithmetic, Op, Scalar, Unary, Value};
use crate::syntax::ast::{Expr, ExprKind, ItemKind, Name};

#[derive(Clone)]
pub struct Place {
    pub ty: Ty,
    pub address: Address,
    /// The length or table of an unsized value.
    pub extra: Option<Value>,
    /// The tracked value that this is a part of.
    pub owner: Option<(usize, Path)>,
    /// The calls of `deref` and `index` that led here, each with its mutable form.
    overloads: Vec<(Value, Instance)>,
}

impl Place {
    pub fn new(ty: Ty, address: Address) -> Place {
        Place {
            ty,
            address,
            extra: None,
            owner: None,
            overloads: Vec::new(),
        }
    }

    fn part(&self, ty: Ty, address: Address, step: Option<(usize, usize)>) -> Place {
        let deeper = |((owner, path), step)| (owner, [path, vec![step]].concat());
        Place {
            owner: self.owner.clone().zip(step).map(deeper),
            overloads: self.overloads.clone(),
            ..Place::new(ty, address)
        }
    }
}

impl Body<'_> {
    /// The place that an expression names, or a temporary that holds its value.
    pub fn place(&mut self, expr: Expr, want: Ty) -> Place {
        if let Some(place) = self.try_place(expr) {
            return place;
        }
        let value = self.value_of(expr, want);
        self.temporary(expr, value)
    }

    /// Holds the value of `expr` for the statement, or for as long as a `let` that borrows it.
    pub fn temporary(&mut self, expr: Expr, value: Operand) -> Place {
        let extended = self.extended.iter().find(|it| std::ptr::eq(it.0, expr));
        self.hold_in(value, extended.map_or(self.scopes.len() - 1, |it| it.1))
    }

    pub fn try_place(&mut self, expr: Expr) -> Option<Place> {
        match (self.meaning(expr, HOLE), &expr.kind) {
            (Meaning::Item(global), _) if matches!(global.item.kind, ItemKind::Global(..)) => {
                self.world.fold_global(&global, 0).is_none().then_some(())?;
                let (kind, (symbol, ty)) = (&global.item.kind, self.output.global(global));
                let place = Place::new(ty, Address::at(self.global(symbol)));
                if matches!(kind, ItemKind::Global(_, _, true)) || !self.world.needs_drop(ty) {
                    return Some(place);
                }
                // Each mention of a constant is a new value, with a drop of its own.
                let copy = self.take(&place);
                Some(self.temporary(expr, copy))
            }
            (Meaning::Value, &ExprKind::Name(name)) => self.variable(name),
            (Meaning::Value, &ExprKind::Group(inner)) => self.try_place(inner),
            (Meaning::Value, &ExprKind::Deref(pointer)) => {
                let pointer = self.place(pointer, HOLE);
                self.dereference(&pointer)
                    .or_else(|| self.fail(format!("cannot dereference `{}`", pointer.ty)))
            }
            (Meaning::Value, &ExprKind::Field(base, name)) => {
                let base = self.place(base, HOLE);
                self.pos = expr.pos;
                if self.named_field(&base, name).is_some() {
                    self.note_field_use(&base);
                }
                let sought = format!("field `{name}`");
                Some(self.search(base, &sought, |body, at| body.named_field(at, name)))
            }
            (Meaning::Value, &ExprKind::Index(base, &[index])) => {
                let base = self.place(base, HOLE);
                Some(self.search(base, "indexing", |body, at| body.element(at, index, expr)))
            }
            _ => None,
        }
    }

    /// Dereferences a place until `find` accepts it.
    pub fn search<T>(
        &mut self,
        mut place: Place,
        sought: &str,
        mut find: impl FnMut(&mut Self, &Place) -> Option<T>,
    ) -> T {
        let (ty, pos) = (place.ty, self.pos);
        loop {
            if let Some(found) = find(self, &place) {
                return found;
            }
            self.pos = pos;
            place = match place.ty.0 {
                Head::Array => Some(self.as_slice(&place)),
                Head::Pointer(_) => None,
                _ => self.dereference(&place),
            }
            .unwrap_or_else(|| self.fail(format!("`{ty}` has no {sought}")));
        }
    }

    pub fn named_field(&self, place: &Place, name: Name) -> Option<Place> {
        let in_std = |pos| self.world.in_std(pos);
        let index = match place.ty.0 {
            Head::Tuple => name.parse().ok().filter(|&at| at < place.ty.1.len()),
            // Privacy is not checked, but what `std` hides must not shadow a field behind a `Deref`.
            Head::Named(item)
                if in_std(item.pos) && !in_std(self.pos) && self.target_of(place.ty).is_some() =>
            {
                None
            }
            Head::Named(item) if let ItemKind::Struct(fields) = &item.kind => fields.field(name),
            _ => None,
        };
        Some(self.field(place, 0, index?))
    }

    pub fn field(&self, place: &Place, variant: usize, index: usize) -> Place {
        let field = self.world.layout(place.ty).variants[variant][index];
        let address = place.address.plus(field.offset);
        place.part(field.ty, address, Some((variant, index)))
    }

    fn element(&mut self, base: &Place, index: Expr, whole: Expr) -> Option<Place> {
        if !matches!(base.ty.0, Head::Slice | Head::Str) {
            let contract = self.world.core("Index");
            let key = self.world.project(base.ty, contract, "Key")?;
            let key = self.expect(index, key);
            self.pos = whole.pos;
            return self.overload(base, "Index", vec![key]);
        }
        let index = self.rvalue(index, HOLE);
        self.pos = whole.pos;
        if !matches!(index.ty.0, Head::Number(_)) || base.ty.0 == Head::Str {
            let mut slicer = self.world.find_member(base.ty, "index_range", &self.env)?;
            slicer.env.vars.last_mut()?.1 = index.ty;
            let all = self.pointer_to(base, reference(false, base.ty));
            let part = self.invoke(slicer, vec![all, index]);
            return Some(Place {
                overloads: base.overloads.clone(),
                ..self.pointee(part)
            });
        }
        let index = self.value(index);
        let index = self.emit(Scalar::I64, Op::Unary(Unary::Convert, index));
        self.effect(Op::Bounds(index, base.extra?));
        let start = self.address(base.address);
        let pointer = self.advance(start, base.ty.1[0], index);
        Some(base.part(base.ty.1[0], Address::at(pointer), None))
    }

    pub fn advance(&mut self, pointer: Value, element: Ty, count: Value) -> Value {
        let distance = self.unchecked(Arithmetic::Mul, count, self.world.layout(element).size);
        let offset = Op::Binary(Arithmetic::Offset, false, pointer, distance);
        self.emit(Scalar::Ptr, offset)
    }

    /// Calls the shared form of an operator. A later mutable use swaps in the other.
    fn overload(&mut self, base: &Place, contract: Name, mut args: Vec<Operand>) -> Option<Place> {
        let (world, name) = (self.world, contract.to_lowercase());
        let method = world.trait_method(contract, &name, base.ty)?;
        let mutable = world.trait_method(&format!("{contract}Mut"), &(name + "_mut"), base.ty);
        args.insert(0, self.pointer_to(base, reference(false, base.ty)));
        let result = self.invoke(method, args);
        let call = self.function.code.len() - 1;
        let mut place = self.pointee(result);
        place.overloads = base.overloads.clone();
        place.overloads.extend(mutable.map(|method| (call, method)));
        Some(place)
    }

    pub fn make_mutable(&mut self, place: &Place) {
        for (call, method) in place.overloads.clone() {
            if let Op::Call(symbol, _) = &mut self.function.code[call].op {
                *symbol = self.output.function(method);
            }
        }
    }

    /// The type that dereferencing gives.
    pub fn target_of(&self, ty: Ty) -> Option<Ty> {
        match ty.0 {
            Head::Reference(_) => Some(ty.1[0]),
            _ if self.world.is_core(ty, "Box") => Some(ty.1[0]),
            _ => self.world.project(ty, self.world.core("Deref"), "Target"),
        }
    }

    pub fn dereference(&mut self, place: &Place) -> Option<Place> {
        let target = match place.ty.0 {
            Head::Reference(_) | Head::Pointer(_) => place.ty.1[0],
            _ if self.world.is_core(place.ty, "Box") => place.ty.1[0],
            // A vector starts with the pointer and length of its slice.
            _ if self.world.is_core(place.ty, "Vec") => make(Head::Slice, [place.ty.1[0]]),
            _ => return self.overload(place, "Deref", Vec::new()),
        };
        let address = Address::at(self.emit(Scalar::Ptr, Op::Load(place.address)));
        let step = self.world.is_core(place.ty, "Box").then_some(BOXED);
        let mut inner = place.part(target, address, step);
        if target.is_unsized() {
            let is_table = matches!(target.0, Head::Dyn(_));
            let ty = if is_table { Scalar::Ptr } else { Scalar::I64 };
            inner.extra = Some(self.emit(ty, Op::Load(place.address.plus(8))));
        }
        if matches!(place.ty.0, Head::Reference(false) | Head::Pointer(_)) {
            inner.overloads.clear();
        }
        Some(inner)
    }

    pub fn pointee(&mut self, pointer: Operand) -> Place {
        match pointer.at {
            Location::Value(value) => Place::new(pointer.ty.1[0], Address::at(value)),
            Location::Memory(address) => self
                .dereference(&Place::new(pointer.ty, address))
                .expect("a pointer"),
        }
    }

    pub fn as_slice(&mut self, place: &Place) -> Place {
        let Some(length) = place.ty.length() else {
            return place.clone();
        };
        let mut slice = place.part(make(Head::Slice, [place.ty.1[0]]), place.address, None);
        slice.extra = Some(self.constant(Scalar::I64, length));
        slice
    }

    pub fn borrow(&mut self, place: &Place, mutable: bool) -> Operand {
        if mutable {
            self.make_mutable(place);
        }
        self.pointer_to(place, reference(mutable, place.ty))
    }

    /// The place's address as a value of `ty`, which is a pointer of any kind.
    pub fn pointer_to(&mut self, place: &Place, ty: Ty) -> Operand {
        let pointer = self.address(place.address);
        if scalar(ty).is_some() {
            return Operand::value(ty, pointer);
        }
        let slot = self.slot(ty);
        self.effect(Op::Store(slot, pointer));
        if let Some(extra) = place.extra {
            self.effect(Op::Store(slot.plus(8), extra));
        }
        Operand::memory(ty, slot)
    }
}
