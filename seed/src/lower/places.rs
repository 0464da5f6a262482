//! Places: variables, fields, elements and what pointers point to.

use super::*;

#[derive(Clone)]
pub struct Place {
    pub ty: Ty,
    pub address: Address,
    /// The length or table of an unsized value.
    pub extra: Option<Value>,
    /// The tracked value that this is a part of.
    pub owner: Option<(usize, Path)>,
    /// The calls of `deref` and `index` that led here, each with its mutable form.
    overloads: Vec<(Value, Env)>,
}

type Find<'a, T> = &'a dyn Fn(&mut Body, &Place) -> Option<T>;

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

    pub fn field(&self, variant: usize, index: usize) -> Place {
        let Field { ty, offset, .. } = self.ty.layout().variants[variant][index];
        self.part(ty, self.address.plus(offset), Some((variant, index)))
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

impl Body {
    /// Holds the value of `expr` for the statement, or for as long as a `let` that borrows it.
    pub fn temporary(&mut self, expr: Expr, value: Operand) -> Place {
        let extended = self.extended.iter().find(|it| std::ptr::eq(it.0, expr));
        self.hold_in(value, extended.map_or(self.scopes.len() - 1, |it| it.1))
    }

    pub fn named_place(&mut self, expr: Expr) -> Place {
        match expr.kind {
            E::Name(name) if let Some(variable) = self.variable(name) => variable,
            E::Deref(pointer) => {
                let pointer = self.place(pointer, HOLE);
                let place = self.dereference(&pointer);
                place.unwrap_or_else(|| self.lacks(pointer.ty, "Deref"))
            }
            E::Field(base, name) => {
                let base = self.place(base, HOLE);
                if self.named_field(&base, name).is_some() {
                    self.note_field_use(&base);
                }
                let found = self.search(&base, &|body, at| body.named_field(at, name));
                found.unwrap_or_else(|| self.fail(format!("`{}` has no field `{name}`", base.ty)))
            }
            E::Index(base, &[index]) => {
                let base = self.place(base, HOLE);
                let found = self.search(&base, &|body, at| body.element(at, index));
                found.unwrap_or_else(|| self.lacks(base.ty, "Index"))
            }
            _ => self.fail("cannot find this value"),
        }
    }

    /// Dereferences a place until `find` accepts it.
    pub fn search<T>(&mut self, place: &Place, find: Find<T>) -> Option<T> {
        descend(self.pos);
        find(self, place).or_else(|| {
            let inner = match place.ty.0 {
                Head::Array => self.as_slice(place),
                Head::Pointer(_) => return None,
                _ => self.dereference(place)?,
            };
            self.search(&inner, find)
        })
    }

    fn named_field(&self, place: &Place, name: Name) -> Option<Place> {
        // Privacy is not checked, but what `std` hides must not shadow a field behind a `Deref`.
        let is_hidden = |pos| in_std(pos) && !in_std(self.pos) && place.ty.target().is_some();
        let index = match place.ty.0 {
            Head::Tuple => name.parse().ok().filter(|&at| at < place.ty.1.len()),
            Head::Named(item) if item.is_struct() && !is_hidden(item.pos) => {
                item.variants[0].fields.iter().position(|it| it.0 == name)
            }
            _ => None,
        };
        Some(place.field(0, index?))
    }

    fn element(&mut self, base: &Place, index: Expr) -> Option<Place> {
        if !matches!(base.ty.0, Head::Slice | Head::Str) {
            let key = self.expect(index, base.ty.project(core("Index"), "Key")?);
            return self.overload(base, "Index", vec![key]);
        }
        let index = self.rvalue(index, HOLE);
        if !matches!(index.ty.0, Head::Number(_)) || base.ty.0 == Head::Str {
            let mut slicer = self.env.find_member(base.ty, "index_range")?;
            slicer.vars.last_mut()?.1 = index.ty;
            let all = self.pointer_to(base, reference(false, base.ty));
            let part = self.invoke(slicer, vec![all, index]);
            let mut part = self.pointee(part);
            part.overloads = base.overloads.clone();
            return Some(part);
        }
        let index = self.emit(Scalar::I64, Op::Unary(Unary::Convert, index.value));
        self.effect(Op::Bounds(index, base.extra?));
        let start = self.address(base.address);
        let pointer = self.advance(start, base.ty.1[0], index);
        Some(base.part(base.ty.1[0], Address::at(pointer), None))
    }

    pub fn advance(&mut self, pointer: Value, element: Ty, count: Value) -> Value {
        let distance = self.unchecked(Arithmetic::Mul, count, element.layout().size);
        let offset = Op::Binary(Arithmetic::Offset, false, pointer, distance);
        self.emit(Scalar::Ptr, offset)
    }

    /// Calls the shared form of an operator. A later mutable use swaps in the other.
    fn overload(&mut self, base: &Place, contract: Name, mut args: Vec<Operand>) -> Option<Place> {
        let [name, mutable] = ["", "_mut"].map(|end| contract.to_lowercase() + end);
        let method = base.ty.member(core(contract), &name)?;
        let mutable_contract = core(&format!("{contract}Mut"));
        let mutable = base.ty.member(mutable_contract, &mutable);
        args.insert(0, self.pointer_to(base, reference(false, base.ty)));
        let result = self.invoke(method, args);
        let call = self.function.code.len() - 1;
        let mut place = self.pointee(result);
        place.overloads = base.overloads.clone();
        place.overloads.extend(mutable.map(|method| (call, method)));
        Some(place)
    }

    /// Has the calls that led to a place suit a use that is mutable or not.
    pub fn reach(&mut self, place: &Place, mutable: bool) {
        for (call, method) in place.overloads.iter().filter(|_| mutable) {
            if let Op::Call(symbol, _) = &mut self.function.code[*call].op {
                *symbol = symbols::function(method.clone());
            }
        }
    }

    pub fn dereference(&mut self, place: &Place) -> Option<Place> {
        let target = match place.ty.0 {
            Head::Reference(_) | Head::Pointer(_) => place.ty.1[0],
            _ if place.ty.is_core("Box") => place.ty.1[0],
            // A vector starts with the pointer and length of its slice.
            _ if place.ty.is_core("Vec") => make(Head::Slice, [place.ty.1[0]]),
            _ => return self.overload(place, "Deref", Vec::new()),
        };
        let address = Address::at(self.load_pointer(place.address));
        let step = place.ty.is_core("Box").then_some(BOXED);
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
        if pointer.ty.scalar().is_some() {
            return Place::new(pointer.ty.1[0], Address::at(pointer.value));
        }
        let pair = self.spill(pointer);
        self.dereference(&pair).expect("a pointer")
    }

    pub fn as_slice(&mut self, place: &Place) -> Place {
        let mut slice = place.part(make(Head::Slice, [place.ty.1[0]]), place.address, None);
        let length = place.ty.length().map(|it| self.constant(Scalar::I64, it));
        slice.extra = length.or(place.extra);
        slice
    }

    pub fn borrow(&mut self, place: &Place, mutable: bool) -> Operand {
        self.reach(place, mutable);
        self.pointer_to(place, reference(mutable, place.ty))
    }

    /// The place's address as a value of `ty`, which is a pointer of any kind.
    pub fn pointer_to(&mut self, place: &Place, ty: Ty) -> Operand {
        if ty.scalar().is_some() {
            return self.compute(ty, Op::Address(place.address));
        }
        let (pointer, slot) = (self.address(place.address), self.slot(ty));
        self.effect(Op::Store(slot, pointer));
        if let Some(extra) = place.extra {
            self.effect(Op::Store(slot.plus(8), extra));
        }
        self.view(slot, ty)
    }
}
