//! Statements and control flow.

use super::Generator;
use super::places::Access;
use crate::case::{Line, STEP};
use crate::types::Type;

/// Writes a statement, if it can.
type Form = fn(&mut Generator) -> Option<()>;

const SIMPLE: &[(u32, Form)] = &[
    (26, Generator::annotated_let),
    (10, Generator::inferred_let),
    (4, Generator::deferred_let),
    (4, Generator::destructure),
    (2, Generator::let_else),
    (18, Generator::assignment),
    (3, Generator::increment),
    (14, Generator::plain_use),
    (12, Generator::push),
    (4, Generator::exchange),
    (6, Generator::call_statement),
    (12, Generator::use_closure),
];

const NESTING: &[(u32, Form)] = &[
    (4, Generator::block),
    (7, Generator::if_statement),
    (5, Generator::if_let),
    (6, Generator::match_statement),
    (9, Generator::plain_loop),
    (1, Generator::while_let),
    (6, Generator::for_loop),
    (6, Generator::closure_variable),
    (3, Generator::closure_argument),
];

impl Generator {
    pub(super) fn statement(&mut self) {
        self.statements_left = self.statements_left.saturating_sub(1);
        let nests = self.statements_left > 0 && self.depth < 5;
        let forms = if nests {
            [SIMPLE, NESTING].concat()
        } else {
            SIMPLE.to_vec()
        };
        self.one_of(&forms, |this, form| form(this));
    }

    /// The contents of a block.
    pub(super) fn statements(&mut self) {
        let (variables, closures) = (self.variables.len(), self.closures.len());
        for _ in 0..self.random.usize(1..=self.statements_left.clamp(1, 3)) {
            self.statement();
        }
        self.use_variables(variables.saturating_sub(1));
        self.call_closures(closures);
    }

    /// The line that opens the current scope.
    pub(super) fn opening(&mut self, rust: String) {
        self.lines.push(Line::from_rust(self.depth - 1, rust));
    }

    pub(super) fn bind(&mut self, ty: &Type, depth: u32) {
        let value = self.coercible(ty, depth);
        let binding = self.declare(ty);
        self.line(format!("let {binding}: {ty} = {value};"));
    }

    fn annotated_let(&mut self) -> Option<()> {
        let ty = self.any_type();
        self.bind(&ty, 2);
        Some(())
    }

    fn inferred_let(&mut self) -> Option<()> {
        let ty = if self.chance(50) {
            self.any_place()?.ty
        } else {
            self.view_type()
        };
        let value = self.expression(&ty, 1);
        let binding = self.declare(&ty);
        self.line(format!("let {binding} = {value};"));
        Some(())
    }

    /// Declares a variable, and gives it a value on some paths or on all.
    fn deferred_let(&mut self) -> Option<()> {
        let ty = self.any_type();
        let (first, second) = (self.expression(&ty, 1), self.expression(&ty, 0));
        let mutable = self.chance(50);
        let name = self.declare_as(&ty, mutable);
        self.line(format!(
            "let {}{name}: {ty};",
            if mutable { "mut " } else { "" }
        ));
        let initialisation = match self.random.u32(..10) {
            0 => format!("if flip() {{ {name} = {first}; }}"),
            1 => format!("while flip() {{ {name} = {first}; }}"),
            2 => format!("loop {{ {name} = {first}; if flip() {{ break; }} }}"),
            3 | 4 => format!("loop {{ if flip() {{ {name} = {first}; break; }} }}"),
            5 | 6 => format!("{name} = {first};"),
            _ => format!("if flip() {{ {name} = {first}; }} else {{ {name} = {second}; }}"),
        };
        self.line(initialisation);
        Some(())
    }

    fn assignment(&mut self) -> Option<()> {
        let prefers_view = self.chance(50);
        self.assign(|ty| !prefers_view || ty.is_view())
    }

    fn assign(&mut self, wanted: impl Fn(&Type) -> bool) -> Option<()> {
        let place = self.place(Access::Assign, wanted)?;
        let value = self.coercible(&place.ty, 1);
        self.line(format!("{} = {value};", place.text));
        Some(())
    }

    fn increment(&mut self) -> Option<()> {
        let place = self.place_of(Access::Change, &Type::Int)?;
        let value = self.expression(&Type::Int, 1);
        self.line(format!("{} += {value};", place.text));
        Some(())
    }

    fn plain_use(&mut self) -> Option<()> {
        let uses = [
            (Access::Read, "read(&", ");"),
            (Access::Change, "change(&mut ", ");"),
            (Access::Take, "drop(", ");"),
            (Access::Take, "drop(", ");"),
            (Access::Read, "let _ = ", ";"),
        ];
        let (access, before, after) = self.pick(&uses)?;
        let place = self.place(access, |_| true)?;
        self.line(format!("{before}{}{after}", place.text));
        Some(())
    }

    fn push(&mut self) -> Option<()> {
        let place = self.place(Access::Change, |ty| matches!(ty, Type::Vec(_)))?;
        let Type::Vec(element) = &place.ty else {
            return None;
        };
        let value = self.expression(element, 2);
        let statement = match self.random.u32(..20) {
            0..4 => format!("put(&mut {}, {value});", place.text),
            4 => format!("{0}[{0}.len() - 1] = {value};", place.operand),
            _ => format!("{}.push({value});", place.operand),
        };
        self.line(statement);
        Some(())
    }

    fn exchange(&mut self) -> Option<()> {
        let first = self.place(Access::Change, |_| true)?;
        let second = self
            .place_of(Access::Change, &first.ty)
            .filter(|second| second.text != first.text)?;
        self.line(format!("swap(&mut {}, &mut {});", first.text, second.text));
        Some(())
    }

    fn call_statement(&mut self) -> Option<()> {
        let call = self.call_new_helper(None, 1)?;
        self.line(format!("{call};"));
        Some(())
    }

    /// A statement that leaves a loop or the function. It is never a panic, for which rustc checks
    /// the drops of an unwinding that Osier does not have.
    pub(super) fn exit(&mut self) -> Option<String> {
        if let Some(label) = self.pick(&self.loops.clone())
            && self.chance(75)
        {
            return Some(format!(
                "{} {label};",
                if self.chance(60) { "break" } else { "continue" }
            ));
        }
        let moved = self.moved.clone();
        let exit = match self.result.clone()? {
            Some(ty) => format!("return {};", self.returned(&ty)),
            None => "return;".into(),
        };
        self.moved = moved;
        Some(exit)
    }

    fn block(&mut self) -> Option<()> {
        self.line("{".into());
        self.scope(Self::statements);
        self.line("}".into());
        Some(())
    }

    fn if_statement(&mut self) -> Option<()> {
        let condition = self.condition();
        self.line(format!("if {condition} {{"));
        let moved = self.moved.clone();
        self.scope(|this| {
            this.statements();
            if this.chance(45)
                && let Some(exit) = this.exit()
            {
                this.line(exit);
                this.moved = moved;
            }
        });
        self.otherwise();
        Some(())
    }

    /// Closes an `if`, with or without an `else`.
    pub(super) fn otherwise(&mut self) {
        if self.chance(40) {
            self.line("} else {".into());
            self.scope(Self::statements);
        }
        self.line("}".into());
    }

    pub(super) fn repeat(&mut self, header: impl FnOnce(&mut Self) -> String) {
        let label = format!("'{}", self.fresh_name());
        self.scope(|this| {
            let header = header(this);
            this.opening(format!("{label}: {header} {{"));
            this.line(STEP.into());
            this.loops.push(label.clone());
            this.statements();
            this.loops.pop();
            // A borrow that only the next round sees.
            if this.chance(50) {
                this.assign(Type::is_view);
            }
            if header == "loop" {
                this.line(format!("if flip() {{ break {label}; }}"));
            }
        });
        self.line("}".into());
    }

    fn plain_loop(&mut self) -> Option<()> {
        self.repeat(|this| {
            if this.chance(40) {
                "loop".into()
            } else {
                format!("while {}", this.condition())
            }
        });
        Some(())
    }

    fn for_loop(&mut self) -> Option<()> {
        let (access, prefix) = self.pick(&[
            (Access::Read, "&"),
            (Access::Change, "&mut "),
            (Access::Take, ""),
        ])?;
        let place = self.place(access, |ty| matches!(ty, Type::Vec(_)))?;
        let Type::Vec(element) = &place.ty else {
            return None;
        };
        let element = match access {
            Access::Read => element.shared(),
            Access::Change => element.mutable(),
            _ => (**element).clone(),
        };
        self.repeat(|this| format!("for {} in {prefix}{}", this.declare(&element), place.text));
        Some(())
    }
}
