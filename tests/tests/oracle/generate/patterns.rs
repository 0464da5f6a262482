//! Patterns, and the statements that match them.

use super::Generator;
use super::places::Access;
use crate::types::Type;

/// How the names in a pattern bind.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// By value, or as `ref` and `ref mut` say.
    Explicit {
        movable: bool,
        mutable: bool,
    },
    Shared,
    Mutable,
}

fn is_enum(ty: &Type) -> bool {
    matches!(ty, Type::Option(_) | Type::Choice)
}

fn has_parts(ty: &Type) -> bool {
    matches!(ty, Type::Array(_)) || !ty.fields().is_empty()
}

impl Generator {
    /// Something to match, with its type once a borrow is looked through.
    fn scrutinee(&mut self, wanted: fn(&Type) -> bool) -> Option<(String, Type, Mode)> {
        if self.chance(20) {
            let ty = Some(self.any_type().optional()).filter(wanted)?;
            let value = format!("same({})", self.expression(&ty, 1));
            return Some((
                value,
                ty,
                Mode::Explicit {
                    movable: true,
                    mutable: true,
                },
            ));
        }
        let style = self.random.u32(..4);
        let place = self.place(
            if style == 1 {
                Access::Change
            } else {
                Access::Read
            },
            wanted,
        )?;
        Some(match style {
            0 => (format!("&{}", place.text), place.ty, Mode::Shared),
            1 => (format!("&mut {}", place.text), place.ty, Mode::Mutable),
            _ => {
                let movable = place.movable && self.chance(50);
                if movable && !place.ty.is_copy() && self.chance(70) {
                    self.note_move(&place);
                }
                (
                    place.text,
                    place.ty,
                    Mode::Explicit {
                        movable,
                        mutable: place.mutable,
                    },
                )
            }
        })
    }

    /// A pattern that always matches.
    fn pattern(&mut self, ty: &Type, mode: Mode) -> String {
        if self.chance(15) {
            return "_".into();
        }
        if *ty != Type::Item && has_parts(ty) && self.chance(40) {
            return self.fields_pattern(ty, mode);
        }
        match mode {
            Mode::Shared => self.declare_as(&ty.shared(), false),
            Mode::Mutable => self.declare_as(&ty.mutable(), false),
            Mode::Explicit { movable, .. }
                if (movable || ty.is_copy()) && self.chance(70) || self.chance(3) =>
            {
                self.declare(ty)
            }
            Mode::Explicit { mutable, .. } if mutable && self.chance(50) || self.chance(3) => {
                format!("ref mut {}", self.declare_as(&ty.mutable(), false))
            }
            Mode::Explicit { .. } => format!("ref {}", self.declare_as(&ty.shared(), false)),
        }
    }

    fn fields_pattern(&mut self, ty: &Type, mode: Mode) -> String {
        if let Type::Array(element) = ty {
            let first = self.pattern(element, mode);
            return match self.random.u32(..4) {
                0 => format!("[{first}, ..]"),
                1 => format!("[.., {first}]"),
                _ => format!("[{first}, {}]", self.pattern(element, mode)),
            };
        }
        if let Type::Tuple(a, b) = ty {
            return format!("({}, {})", self.pattern(a, mode), self.pattern(b, mode));
        }
        let mut field = |(name, ty): &(&str, Type)| format!("{name}: {}, ", self.pattern(ty, mode));
        format!(
            "{} {{ {}.. }}",
            ty.struct_name(),
            ty.fields().iter().map(&mut field).collect::<String>()
        )
    }

    fn variant_pattern(&mut self, ty: &Type, mode: Mode) -> String {
        match ty {
            Type::Option(inner) => format!("Some({})", self.pattern(inner, mode)),
            _ if self.chance(20) => {
                let item = self.pattern(&Type::Item, mode);
                format!("(Choice::One({item}) | Choice::Both(_, {item}))")
            }
            _ if self.chance(50) => format!("Choice::One({})", self.pattern(&Type::Item, mode)),
            _ => format!(
                "Choice::Both({}, {})",
                self.pattern(&Type::Item, mode),
                self.pattern(&Type::Item, mode)
            ),
        }
    }

    pub(super) fn destructure(&mut self) -> Option<()> {
        let (value, ty, mode) = self.scrutinee(has_parts)?;
        let pattern = self.fields_pattern(&ty, mode);
        self.line(format!("let {pattern} = {value};"));
        Some(())
    }

    pub(super) fn let_else(&mut self) -> Option<()> {
        let exit = self.exit()?;
        let (value, ty, mode) = self.scrutinee(is_enum)?;
        let pattern = self.variant_pattern(&ty, mode);
        self.line(format!("let {pattern} = {value} else {{ {exit} }};"));
        Some(())
    }

    pub(super) fn if_let(&mut self) -> Option<()> {
        let (value, ty, mode) = self.scrutinee(is_enum)?;
        self.scope(|this| {
            let pattern = this.variant_pattern(&ty, mode);
            let chain = if this.chance(15) {
                format!(" && {}", this.test())
            } else {
                String::new()
            };
            this.opening(format!("if let {pattern} = {value}{chain} {{"));
            this.statements();
        });
        self.otherwise();
        Some(())
    }

    pub(super) fn while_let(&mut self) -> Option<()> {
        let (value, ty, mode) = self.scrutinee(is_enum)?;
        self.repeat(|this| format!("while let {} = {value}", this.variant_pattern(&ty, mode)));
        Some(())
    }

    pub(super) fn match_statement(&mut self) -> Option<()> {
        let (value, ty, mode) = self.scrutinee(is_enum)?;
        self.line(format!("match {value} {{"));
        self.depth += 1;
        let guarded = self.chance(40);
        for is_guarded in [true, false].into_iter().skip(usize::from(!guarded)) {
            self.scope(|this| {
                let pattern = this.variant_pattern(&ty, mode);
                let guard = if is_guarded {
                    format!(" if {}", this.condition())
                } else {
                    String::new()
                };
                this.opening(format!("{pattern}{guard} => {{"));
                this.statements();
            });
            self.line("}".into());
        }
        self.line("_ => {".into());
        self.scope(Self::statements);
        self.line("}".into());
        self.depth -= 1;
        self.line("}".into());
        Some(())
    }
}
