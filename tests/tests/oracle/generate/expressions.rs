//! Expressions of a given type.

use super::Generator;
use super::places::Access;
use crate::types::{Region, Type};

/// Makes an expression of the type, nested no deeper than the number, if it can.
type Form = fn(&mut Generator, &Type, u32) -> Option<String>;

const LEAVES: &[(u32, Form)] = &[
    (30, Generator::existing),
    (60, Generator::borrow),
    (20, Generator::construct),
];

const COMPOUND: &[(u32, Form)] = &[
    (12, Generator::helper_call),
    (8, Generator::generic_call),
    (14, Generator::library_call),
    (3, Generator::conditional),
    (6, Generator::question),
    (6, Generator::update),
    (2, Generator::closure_call),
];

impl Generator {
    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> String {
        let forms = if depth == 0 {
            LEAVES.to_vec()
        } else {
            [LEAVES, COMPOUND].concat()
        };
        self.one_of(&forms, |this, form| form(this, ty, depth.saturating_sub(1)))
    }

    pub(super) fn condition(&mut self) -> String {
        match self.random.u32(..10) {
            0..6 => "flip()".into(),
            6 | 7 => self.test(),
            8 => format!("flip() && {}", self.test()),
            _ => format!("{} || {}", self.test(), self.test()),
        }
    }

    pub(super) fn test(&mut self) -> String {
        let ty = self.any_place().map_or(Type::Int, |place| place.ty);
        let ty = if self.chance(60) { ty.shared() } else { ty };
        format!("holds({})", self.expression(&ty, 0))
    }

    fn existing(&mut self, ty: &Type, _: u32) -> Option<String> {
        let reborrowed = matches!(ty, Type::Mutable(_)) && self.chance(30);
        Some(
            self.place_of(
                if reborrowed {
                    Access::Change
                } else {
                    Access::Take
                },
                ty,
            )?
            .text,
        )
    }

    fn borrow(&mut self, ty: &Type, _: u32) -> Option<String> {
        match ty {
            Type::Shared(inner) => Some(format!("&{}", self.place_of(Access::Read, inner)?.text)),
            Type::Mutable(inner) => Some(format!(
                "&mut {}",
                self.place_of(Access::Change, inner)?.text
            )),
            _ => None,
        }
    }

    /// An expression for a position whose type is written out, where it may be coerced.
    pub(super) fn coercible(&mut self, ty: &Type, depth: u32) -> String {
        if let Type::Shared(inner) = ty
            && self.chance(30)
            && let Some(place) = self.place(Access::Read, |found| match found {
                Type::Mutable(target) | Type::Boxed(target) => target == inner,
                _ => false,
            })
        {
            let borrow = if matches!(place.ty, Type::Boxed(_)) {
                "&"
            } else {
                ""
            };
            return format!("{borrow}{}", place.text);
        }
        self.expression(ty, depth)
    }

    fn construct(&mut self, ty: &Type, depth: u32) -> Option<String> {
        Some(match ty {
            Type::Int => format!("{}i64", self.random.u32(..10)),
            Type::Item => "item()".into(),
            Type::Choice => match self.random.u32(..3) {
                0 => "Choice::Neither".into(),
                1 => format!("Choice::One({})", self.expression(&Type::Item, depth)),
                _ => format!(
                    "Choice::Both({})",
                    self.list(&[Type::Item, Type::Item], depth)
                ),
            },
            Type::Shared(_) | Type::Mutable(_) if self.chance(70) => return None,
            Type::Shared(_) | Type::Mutable(_) if self.chance(70) => format!("any::<{ty}>()"),
            Type::Shared(inner) => format!("&{}", self.construct(inner, depth)?),
            Type::Mutable(inner) => format!("&mut {}", self.construct(inner, depth)?),
            Type::Option(inner) if self.chance(25) => format!("Option::<{inner}>::None"),
            Type::Option(inner) => format!("Some({})", self.expression(inner, depth)),
            Type::Boxed(inner) => format!("Box::new({})", self.expression(inner, depth)),
            Type::Vec(inner) if self.chance(50) => format!("Vec::<{inner}>::new()"),
            Type::Vec(inner) => format!("single({})", self.expression(inner, depth)),
            Type::Array(inner) => format!(
                "array({})",
                self.list(&[(**inner).clone(), (**inner).clone()], depth)
            ),
            Type::Tuple(a, b) => format!(
                "({}, {})",
                self.expression(a, depth),
                self.expression(b, depth)
            ),
            _ => {
                let mut field =
                    |(name, ty): &(&str, Type)| format!("{name}: {}", self.expression(ty, depth));
                let fields: Vec<String> = ty.fields().iter().map(&mut field).collect();
                format!("{} {{ {} }}", ty.struct_name(), fields.join(", "))
            }
        })
    }

    pub(super) fn list(&mut self, types: &[Type], depth: u32) -> String {
        types
            .iter()
            .map(|ty| self.expression(ty, depth))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Rule 1.
    fn generic_call(&mut self, ty: &Type, depth: u32) -> Option<String> {
        Some(match self.random.u32(..5) {
            0 => format!("same({})", self.expression(ty, depth)),
            1 => format!("either({})", self.list(&[ty.clone(), ty.clone()], depth)),
            2 => {
                let other = self.any_place()?.ty.shared();
                format!("first({})", self.list(&[ty.clone(), other], depth))
            }
            3 => format!(
                "replace(&mut {}, {})",
                self.place_of(Access::Change, ty)?.text,
                self.expression(ty, depth)
            ),
            _ => format!("duplicate(&{})", self.place_of(Access::Read, ty)?.text),
        })
    }

    fn library_call(&mut self, ty: &Type, _: u32) -> Option<String> {
        let mut calls = vec![
            (Access::Take, ty.optional(), ".unwrap()"),
            (Access::Change, ty.vector(), ".remove(0)"),
        ];
        match ty {
            Type::Option(inner) => {
                calls.extend([
                    (Access::Change, ty.clone(), ".take()"),
                    (Access::Change, inner.vector(), ".pop()"),
                ]);
                match &**inner {
                    Type::Shared(target) => calls.extend([
                        (Access::Read, target.optional(), ".as_ref()"),
                        (Access::Read, target.vector(), ".first()"),
                        (Access::Read, target.vector(), "[1..].last()"),
                        (Access::Read, target.vector(), ".iter().next()"),
                    ]),
                    Type::Mutable(target) => calls.extend([
                        (Access::Change, target.optional(), ".as_mut()"),
                        (Access::Change, target.vector(), ".last_mut()"),
                        (Access::Change, target.vector(), "[..1].first_mut()"),
                        (Access::Change, target.vector(), ".iter_mut().next()"),
                    ]),
                    _ => {}
                }
            }
            Type::Shared(target) => {
                calls.push((Access::Read, target.optional(), ".as_ref().unwrap()"))
            }
            Type::Mutable(target) => {
                calls.push((Access::Change, target.vector(), ".get_mut(0).unwrap()"))
            }
            Type::Int => {
                let vector = self.place(Access::Read, |ty| matches!(ty, Type::Vec(_)))?;
                return Some(format!("({}.len() as i64)", vector.operand));
            }
            _ => {}
        }
        self.random.shuffle(&mut calls);
        calls.into_iter().find_map(|(access, receiver, call)| {
            let place = self.place_of(access, &receiver)?;
            // `Box` has an `as_ref` and an `as_mut` of its own.
            Some(match call.starts_with(".as_") {
                true => format!("({}){call}", place.text),
                false => format!("{}{call}", place.operand),
            })
        })
    }

    fn question(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let can_return = matches!(self.result, Some(Some(Type::Option(_))));
        can_return.then(|| format!("same({})?", self.expression(&ty.optional(), depth)))
    }

    /// A struct with one new field, and the rest from another.
    fn update(&mut self, ty: &Type, depth: u32) -> Option<String> {
        if !matches!(ty, Type::Pair | Type::Look | Type::Edit | Type::Lexer) {
            return None;
        }
        let (name, field) = self.pick(&ty.fields())?;
        let base = self.place_of(Access::Take, ty)?.text;
        let value = self.expression(&field, depth);
        Some(format!("{ty} {{ {name}: {value}, ..{base} }}"))
    }

    fn conditional(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let (yes, no) = (self.expression(ty, depth), self.expression(ty, depth));
        let choice = format!("(if flip() {{ {yes} }} else {{ {no} }})");
        // Inferring left to right, Osier expects the first branch's type of the second, and so
        // reborrows a `&mut` there. Rust does that only if the type is written.
        let may_reborrow = ty.regions().contains(&Region::Mutable);
        Some(if may_reborrow {
            format!("same::<{ty}>{choice}")
        } else {
            choice
        })
    }
}
