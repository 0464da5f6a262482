//! Scopes, moves and drops.
//!
//! There is no move analysis. Each value that needs dropping has a mask at run time, with a bit for
//! the whole and for each part that the function ever moves. Drops are written after the rest of the
//! function, when all of those parts are known.

use super::*;

/// Steps from an owner to one of its parts, each a variant and a field.
pub type Path = Vec<(usize, usize)>;
/// The step from a `Box` to what it holds.
pub const BOXED: (usize, usize) = (0, usize::MAX);

pub struct Owner {
    place: Place,
    mask: Address,
    /// What each bit of the mask, when set, says is moved. The first is the whole.
    pub parts: IndexSet<Path>,
    pub ever_moved: bool,
}

/// Where to write a drop, where to go on, what to drop, and whether a new value is about to fill it.
pub type Deferred = (Label, Label, Place, bool);

impl Body {
    /// Tracks a place that starts out empty. It is dropped with `scope`, if there is one.
    pub fn track(&mut self, mut place: Place, scope: Option<usize>) -> Place {
        if place.ty.needs_drop() && !self.in_constant {
            place.owner = Some((self.owners.len(), Path::new()));
            scope.inspect(|&scope| self.scopes[scope].push(self.owners.len()));
            let mask = self.slot(INT);
            self.owners.push(Owner {
                place: place.clone(),
                mask,
                parts: [Path::new()].into(),
                ever_moved: false,
            });
            self.within(PROLOGUE, |body| body.set_mask(body.owners.len() - 1, 1));
        }
        place
    }

    pub fn mark_filled(&mut self, place: &Place) {
        if let Some((owner, _)) = place.owner {
            self.set_mask(owner, 0);
        }
    }

    fn set_mask(&mut self, owner: usize, bits: u64) {
        let bits = self.constant(Scalar::U64, bits);
        self.effect(Op::Store(self.owners[owner].mask, bits));
    }

    fn update_mask(&mut self, owner: usize, op: Arithmetic, bits: u64) -> Value {
        let mask = self.emit(Scalar::U64, Op::Load(self.owners[owner].mask));
        self.unchecked(op, mask, bits)
    }

    /// Gives a value a place, which the innermost scope drops unless the value moves on.
    pub fn hold(&mut self, value: Operand) -> Place {
        self.hold_in(value, self.scopes.len() - 1)
    }

    pub fn hold_in(&mut self, value: Operand, scope: usize) -> Place {
        let place = match self.in_constant {
            true => self.make_static(value),
            false => self.spill(value),
        };
        let place = self.track(place, Some(scope));
        self.mark_filled(&place);
        place
    }

    pub fn make_static(&mut self, value: Operand) -> Place {
        let storage = symbols::define(symbols::unique("temporary"), symbols::zeroed(value.ty));
        let address = self.global(storage);
        self.store(address, value);
        Place::new(value.ty, address)
    }

    pub fn droppable(&mut self, value: Operand) -> Option<Place> {
        value.ty.needs_drop().then(|| self.spill(value))
    }

    /// Has an operand dropped if a later one leaves early.
    pub fn guard(&mut self, value: Operand) {
        let place = self.droppable(value);
        self.operands.push((self.scopes.len() - 1, place));
    }

    /// Ends the latest `count` guards.
    pub fn release(&mut self, count: usize) {
        self.operands.truncate(self.operands.len() - count);
    }

    pub fn mark_moved(&mut self, place: &Place) {
        let (true, Some((owner, path))) = (place.ty.needs_drop(), &place.owner) else {
            return;
        };
        self.owners[*owner].ever_moved = true;
        let (bit, _) = self.owners[*owner].parts.insert_full(path.clone());
        if bit >= 64 {
            outside_subset(self.pos, "moves of over 63 parts of one value");
        }
        let mask = self.update_mask(*owner, Arithmetic::Or, 1 << bit);
        self.effect(Op::Store(self.owners[*owner].mask, mask));
    }

    pub fn take(&mut self, place: &Place) -> Operand {
        self.mark_moved(place);
        self.load(place.address, place.ty)
    }

    pub fn assign(&mut self, place: &Place, value: Operand) {
        match place.owner {
            Some(_) => self.defer_drop(place.clone(), true),
            None => self.drop_place(place),
        }
        self.store(place.address, value);
    }

    pub fn defer_drop(&mut self, place: Place, refill: bool) {
        if place.ty.needs_drop() {
            let (label, resume) = (self.label(), self.label());
            self.deferred.push((label, resume, place, refill));
            self.reached[resume] = self.reached[self.block];
            self.jump(label, resume);
        }
    }

    /// Drops what the scopes from `depth` inward hold, without closing them.
    pub fn unwind(&mut self, depth: usize) {
        for scope in (depth..self.scopes.len()).rev() {
            let operands = self.operands.iter().rev().filter(|known| known.0 == scope);
            for place in Vec::from_iter(operands.filter_map(|known| known.1.clone())) {
                self.drop_place(&place);
            }
            for owner in self.scopes[scope].clone().into_iter().rev() {
                self.defer_drop(self.owners[owner].place.clone(), false);
            }
        }
    }

    pub fn scoped<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let variables = self.variables.len();
        self.scopes.push(Vec::new());
        let result = action(self);
        self.unwind(self.scopes.len() - 1);
        self.scopes.pop();
        self.variables.truncate(variables);
        result
    }

    pub fn write_deferred_drops(&mut self) {
        for (label, resume, place, refill) in std::mem::take(&mut self.deferred) {
            self.block = label;
            let (owner, path) = place.owner.clone().expect("it is tracked");
            self.drop_remains(&place);
            if refill {
                let parts = self.owners[owner].parts.iter().enumerate();
                let filled = parts.map(|(bit, part)| u64::from(part.starts_with(&path)) << bit);
                let mask = self.update_mask(owner, Arithmetic::And, !filled.sum::<u64>());
                self.effect(Op::Store(self.owners[owner].mask, mask));
            } else {
                self.set_mask(owner, 1);
            }
            self.effect(Op::Jump(resume));
        }
    }

    fn drop_remains(&mut self, place: &Place) {
        let Some((owner, path)) = &place.owner else {
            return;
        };
        let (parts, done) = (self.owners[*owner].parts.clone(), self.label());
        if let Some(bit) = parts.get_index_of(path) {
            let moved = self.update_mask(*owner, Arithmetic::And, 1 << bit);
            self.require_constant(moved, Comparison::Eq, 0, done);
        }
        let is_inside = |part: &Path| part.len() > path.len() && part.starts_with(path);
        if parts.iter().any(is_inside) {
            self.drop_parts(place, Self::drop_remains);
        } else {
            self.drop_place(place);
        }
        self.jump(done, done);
    }

    /// Runs a value's own `drop`, and `drop` on each of its parts.
    pub fn drop_parts(&mut self, place: &Place, drop: fn(&mut Self, &Place)) {
        if let (Head::Dyn(_), Some(table)) = (place.ty.0, place.extra) {
            let glue = self.load_pointer(Address::at(table));
            let pointer = self.address(place.address);
            return self.effect(Op::CallIndirect(glue, vec![pointer]));
        } else if matches!(place.ty.0, Head::Slice | Head::Array) {
            let slice = self.as_slice(place);
            let elements = self.borrow(&slice, true);
            self.call_core("drop_elements", &[place.ty.1[0]], vec![elements]);
        } else if place.ty.is_core("Box") {
            // A box's own `drop` only frees its memory.
            let content = self.dereference(place).expect("a box");
            drop(self, &content);
        }
        if let Some(method) = place.ty.member(core("Drop"), "drop") {
            let this = self.borrow(place, true);
            self.invoke(method, vec![this]);
        }
        self.each_variant(place, |body, variant| {
            for index in 0..place.ty.layout().variants[variant].len() {
                drop(body, &place.field(variant, index));
            }
        });
    }

    pub fn drop_place(&mut self, place: &Place) {
        if place.ty.needs_drop() {
            let pointer = self.pointer_to(place, make(Head::Pointer(true), [place.ty]));
            self.effect(Op::Call(symbols::drop_glue(place.ty), vec![pointer.value]));
        }
    }
}
