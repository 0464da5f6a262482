//! Closures: kept in variables, and passed to functions.

use super::Generator;
use crate::types::Type;

#[derive(Clone)]
pub struct Closure {
    name: String,
    parameter: Option<Type>,
    result: Option<Type>,
}

impl Generator {
    fn capture_mode(&mut self) -> &'static str {
        if self.chance(25) { "move " } else { "" }
    }

    /// The statements of a closure, which can neither leave an outer loop nor return from the function.
    fn closure_body(&mut self, result: Option<&Type>) {
        let outside = (std::mem::take(&mut self.loops), self.result.take());
        if result.is_none() || self.chance(50) {
            self.statements();
        }
        if let Some(ty) = result {
            let value = self.expression(ty, 0);
            self.line(value);
        }
        (self.loops, self.result) = outside;
    }

    pub(super) fn closure_variable(&mut self) -> Option<()> {
        let name = self.fresh_name();
        let parameter = self.pick(&[
            None,
            None,
            None,
            Some(Type::Int),
            Some(Type::Item),
            Some(Type::Item.shared()),
        ])?;
        // Rust and Osier link a closure's result to a borrowed parameter in different ways.
        let lends = parameter.as_ref().is_some_and(Type::is_view);
        let result = Some(self.any_type()).filter(|ty| self.chance(30) && !(lends && ty.is_view()));
        let binding = if self.chance(92) { "mut " } else { "" };
        let mode = self.capture_mode();
        let outer = self.variables.len();
        self.scope(|this| {
            let declared = parameter
                .as_ref()
                .map(|ty| format!("{}: {ty}", this.declare(ty)))
                .unwrap_or_default();
            this.opening(format!("let {binding}{name} = {mode}|{declared}| {{"));
            this.rebind_parameters(outer);
            this.closure_body(result.as_ref());
        });
        self.line("};".into());
        self.closures.push(Closure {
            name,
            parameter,
            result,
        });
        Some(())
    }

    pub(super) fn closure_argument(&mut self) -> Option<()> {
        let mode = self.capture_mode();
        let lent = self.any_place().filter(|_| self.chance(40));
        let function = self.pick(&["call", "call_mut", "call_mut", "call_once", "call_once"])?;
        let outer = self.variables.len();
        self.scope(|this| {
            let header = match lent {
                Some(place) => format!(
                    "lend(&{}, {mode}|{}| {{",
                    place.text,
                    this.declare(&place.ty.shared())
                ),
                None => format!("{function}({mode}|| {{"),
            };
            this.opening(header);
            this.rebind_parameters(outer);
            this.closure_body(None);
        });
        self.line("});".into());
        Some(())
    }

    fn call(&mut self, closure: &Closure) -> String {
        format!(
            "{}({})",
            closure.name,
            self.list(closure.parameter.as_slice(), 0)
        )
    }

    pub(super) fn closure_call(&mut self, ty: &Type, _: u32) -> Option<String> {
        match self
            .closures
            .iter()
            .rfind(|closure| closure.result.as_ref() == Some(ty))
            .cloned()
        {
            Some(closure) => Some(self.call(&closure)),
            None => Some(format!(
                "produce({}|| {})",
                self.capture_mode(),
                self.expression(ty, 0)
            )),
        }
    }

    pub(super) fn use_closure(&mut self) -> Option<()> {
        let closure = self.pick(&self.closures.clone())?;
        let statement = match (self.random.u32(..10), &closure.result) {
            (0, _) => format!("drop({});", closure.name),
            (1, _) => format!("touch(&{});", closure.name),
            (_, Some(ty)) => {
                let call = self.call(&closure);
                format!("let {} = {call};", self.declare(ty))
            }
            (_, None) => format!("{};", self.call(&closure)),
        };
        self.line(statement);
        Some(())
    }

    /// Calls some of the closures from `first` on, which keeps their captures alive until here.
    pub(super) fn call_closures(&mut self, first: usize) {
        for index in first..self.closures.len() {
            if self.chance(60) {
                let call = self.call(&self.closures[index].clone());
                self.line(format!("{call};"));
            }
        }
    }
}
