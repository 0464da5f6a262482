//! Variables, and the places that can be reached from them.

use super::Generator;
use crate::types::Type;

/// How often, in percent, a place is chosen without regard for what may be done with it.
const CARELESS: u32 = 4;
const LONGEST_PATH: usize = 3;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub mutable: bool,
}

#[derive(Clone)]
pub struct Place {
    pub text: String,
    /// The spelling before a `.` or a `[`, which dereference by themselves.
    pub operand: String,
    /// Starts with the path of each place that contains this one.
    path: String,
    pub ty: Type,
    pub mutable: bool,
    pub movable: bool,
    behind_shared: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Change,
    Assign,
    Take,
}

impl Place {
    fn of(variable: &Variable) -> Place {
        Place {
            text: variable.name.clone(),
            operand: variable.name.clone(),
            path: format!("{}/", variable.name),
            ty: variable.ty.clone(),
            mutable: variable.mutable,
            movable: true,
            behind_shared: false,
        }
    }

    fn part(&self, step: &str, ty: &Type, movable: bool) -> Place {
        let text = format!("{}{step}", self.operand);
        let path = format!("{}{step}/", self.path);
        Place {
            operand: text.clone(),
            text,
            path,
            ty: ty.clone(),
            movable: self.movable && movable,
            ..self.clone()
        }
    }

    fn parts(&self) -> Vec<Place> {
        let pointee = |ty: &Type, movable: bool| Place {
            text: format!("*{}", self.text),
            operand: self.operand.clone(),
            ..self.part("*", ty, movable)
        };
        match &self.ty {
            Type::Shared(inner) => vec![Place {
                mutable: false,
                behind_shared: true,
                ..pointee(inner, false)
            }],
            Type::Mutable(inner) => vec![Place {
                mutable: !self.behind_shared,
                ..pointee(inner, false)
            }],
            Type::Boxed(inner) => vec![pointee(inner, true)],
            Type::Vec(inner) => vec![self.part("[0]", inner, false)],
            Type::Array(inner) => vec![
                self.part("[0]", inner, false),
                self.part("[1]", inner, false),
            ],
            ty => {
                let movable = !matches!(ty, Type::Sealed | Type::Guard);
                ty.fields()
                    .iter()
                    .map(|(name, field)| self.part(&format!(".{name}"), field, movable))
                    .collect()
            }
        }
    }

    fn allows(&self, access: Access, moved: &[String]) -> bool {
        let inside_moved = moved
            .iter()
            .any(|path| self.path.starts_with(path) && self.path != *path);
        let whole = !inside_moved && !moved.iter().any(|path| path.starts_with(&self.path));
        match access {
            Access::Read => whole,
            Access::Change => whole && self.mutable,
            Access::Assign => !inside_moved && self.mutable,
            Access::Take => whole && (self.movable || self.ty.is_copy()),
        }
    }
}

impl Generator {
    /// Brings a new variable into scope, and gives its binding.
    pub(super) fn declare(&mut self, ty: &Type) -> String {
        let mutable = self.chance(85);
        let name = self.declare_as(ty, mutable);
        if mutable { format!("mut {name}") } else { name }
    }

    pub(super) fn declare_as(&mut self, ty: &Type, mutable: bool) -> String {
        let name = self.fresh_name();
        self.variables.push(Variable {
            name: name.clone(),
            ty: ty.clone(),
            mutable,
        });
        name
    }

    pub(super) fn place(
        &mut self,
        access: Access,
        wanted: impl Fn(&Type) -> bool,
    ) -> Option<Place> {
        let careless = self.chance(CARELESS);
        let mut level: Vec<Place> = self.variables.iter().map(Place::of).collect();
        let mut found = Vec::new();
        for length in 0..=LONGEST_PATH {
            let fitting = level.iter().filter(|place| wanted(&place.ty));
            for place in fitting.filter(|place| careless || place.allows(access, &self.moved)) {
                // Short paths and views make more conflicts than the many integers at the leaves.
                let weight = if place.ty == Type::Int {
                    1
                } else {
                    LONGEST_PATH + 2 - length
                };
                found.extend(std::iter::repeat_n(place.clone(), weight));
            }
            level = level.iter().flat_map(Place::parts).collect();
        }
        let place = self.pick(&found)?;
        match access {
            Access::Take if !place.ty.is_copy() => self.note_move(&place),
            Access::Assign => self.moved.retain(|path| !path.starts_with(&place.path)),
            _ => {}
        }
        Some(place)
    }

    pub(super) fn place_of(&mut self, access: Access, ty: &Type) -> Option<Place> {
        self.place(access, |found| found == ty)
    }

    pub(super) fn any_place(&mut self) -> Option<Place> {
        self.place(Access::Read, |_| true)
    }

    /// A `&mut` is as often reborrowed as moved, so it is left available.
    pub(super) fn note_move(&mut self, place: &Place) {
        if !matches!(place.ty, Type::Mutable(_)) {
            self.moved.push(place.path.clone());
        }
    }

    /// Uses some of the variables from `first` on, which keeps their borrows alive until here.
    pub(super) fn use_variables(&mut self, first: usize) {
        let places: Vec<Place> = self.variables[first..].iter().map(Place::of).collect();
        for place in places {
            let likelihood = if place.ty.is_view() { 45 } else { 10 };
            if self.chance(likelihood)
                && (place.allows(Access::Read, &self.moved) || self.chance(CARELESS))
            {
                self.line(format!("read(&{});", place.text));
            }
        }
    }
}
