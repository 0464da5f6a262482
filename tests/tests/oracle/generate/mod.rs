//! Writes a random, well-typed function.
//!
//! The generator knows types exactly, moves and mutability roughly, and borrows not at all. It mostly
//! avoids the mistakes it can see, so that the verdict usually hangs on those it cannot.

mod closures;
mod expressions;
mod functions;
mod patterns;
mod places;
mod statements;

use crate::case::{Case, Line, NUMBER};
use crate::types::Type;
use fastrand::Rng;
use places::Variable;

pub struct Generator {
    random: Rng,
    /// Declarations of the functions that the body calls.
    helpers: Vec<Line>,
    lines: Vec<Line>,
    depth: usize,
    names: usize,
    variables: Vec<Variable>,
    closures: Vec<closures::Closure>,
    /// The paths of the places that probably hold no value.
    moved: Vec<String>,
    /// The labels of the enclosing loops.
    loops: Vec<String>,
    /// What `return` takes, if the code is outside any closure.
    result: Option<Option<Type>>,
    statements_left: usize,
}

pub fn case(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let statements_left = random.usize(2..9);
    let mut generator = Generator {
        random,
        helpers: Vec::new(),
        lines: Vec::new(),
        depth: 0,
        names: 0,
        variables: Vec::new(),
        closures: Vec::new(),
        moved: Vec::new(),
        loops: Vec::new(),
        result: None,
        statements_left,
    };
    let call = generator.function(format!("case_{NUMBER}"));
    Case {
        seed,
        call,
        lines: [generator.helpers, generator.lines].concat(),
    }
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        self.random.choice(options).cloned()
    }

    /// Tries weighted options until one applies.
    fn one_of<T, F>(
        &mut self,
        options: &[(u32, F)],
        mut attempt: impl FnMut(&mut Self, &F) -> Option<T>,
    ) -> T {
        let total: u32 = options.iter().map(|(weight, _)| weight).sum();
        loop {
            let mut ticket = self.random.u32(..total);
            for (weight, option) in options {
                if ticket >= *weight {
                    ticket -= weight;
                } else if let Some(made) = attempt(self, option) {
                    return made;
                } else {
                    break;
                }
            }
        }
    }

    /// No name is used twice, which lets the reducer see what depends on what.
    fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn line(&mut self, rust: String) {
        self.lines.push(Line::from_rust(self.depth, rust));
    }

    /// Runs `body` one level deeper, and forgets what it declares.
    fn scope(&mut self, body: impl FnOnce(&mut Self)) {
        let (variables, closures) = (self.variables.len(), self.closures.len());
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.variables.truncate(variables);
        self.closures.truncate(closures);
    }

    fn owned_type(&mut self) -> Type {
        let base = self.pick(&[
            Type::Int,
            Type::Item,
            Type::Item,
            Type::Item,
            Type::Pair,
            Type::Sealed,
            Type::Choice,
        ]);
        let base = base.expect("the list is not empty");
        if self.chance(35) {
            self.container_of(base)
        } else {
            base
        }
    }

    fn container_of(&mut self, inner: Type) -> Type {
        match self.random.u32(..11) {
            0..3 => inner.optional(),
            3..6 => inner.vector(),
            6 | 7 => Type::Boxed(inner.into()),
            8 => Type::Holder(inner.into()),
            9 => Type::Array(inner.into()),
            _ => {
                let other = if self.chance(50) {
                    inner.clone()
                } else {
                    Type::Item
                };
                Type::Tuple(inner.into(), other.into())
            }
        }
    }

    /// A type that borrows, most often from something in scope.
    fn view_type(&mut self) -> Type {
        let target = match self.any_place() {
            Some(place) if place.ty.size() < 4 => place.ty,
            _ => self.owned_type(),
        };
        let view = match self.random.u32(..20) {
            0..6 => target.shared(),
            6..12 => target.mutable(),
            12 | 13 => Type::Item.shared(),
            14 | 15 => Type::Look,
            16 => Type::Guard,
            17 => Type::Edit,
            18 => Type::Lexer,
            _ => Type::Tuple(Type::Item.shared().into(), target.mutable().into()),
        };
        if self.chance(30) {
            self.container_of(view)
        } else {
            view
        }
    }

    fn any_type(&mut self) -> Type {
        if self.chance(70) {
            self.view_type()
        } else {
            self.owned_type()
        }
    }
}
