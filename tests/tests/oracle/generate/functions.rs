//! Random signatures: the function's own, and those of the helpers that it calls.

use super::Generator;
use super::places::{Access, Variable};
use crate::case::NUMBER;
use crate::signature::{Parameter, Signature, Sources};
use crate::types::{Region, Type};

const RECEIVERS: &[Type] = &[
    Type::Item,
    Type::Pair,
    Type::Look,
    Type::Guard,
    Type::Edit,
    Type::Lexer,
];

/// The rules relate the borrows of a parameter and of what it points to; Rust needs no guess for those.
fn is_parameter_type(ty: &Type) -> bool {
    !ty.referent().unwrap_or(ty).nests_borrows()
}

impl Generator {
    /// Writes the function, and gives a call of it.
    pub(super) fn function(&mut self, name: String) -> String {
        let mut parameters = Vec::new();
        if self.chance(25) {
            let target = self.pick(RECEIVERS).expect("the list is not empty");
            parameters.push(self.receiver(&target));
        }
        for _ in 0..self.random.u32(..4) {
            parameters.push(self.parameter());
            self.variables = parameters.iter().map(variable).collect();
        }
        self.variables = parameters.iter().map(variable).collect();
        let result = Some(self.any_type()).filter(|ty| !ty.nests_borrows() && self.chance(40));
        let result = result.filter(|ty| can_return(ty, &parameters));
        let signature = self.signature(name, parameters, result.clone());

        self.lines.push(signature.opening());
        self.rebind_parameters(0);
        self.result = Some(result.clone());
        self.scope(|this| {
            for _ in 0..this.random.u32(1..3) {
                let ty = this.owned_type();
                this.bind(&ty, 0);
            }
            while this.statements_left > 0 {
                this.statement();
            }
            this.use_variables(0);
            this.call_closures(0);
            if let Some(ty) = result {
                let value = this.returned(&ty);
                this.line(value);
            }
        });
        self.line(signature.closing().into());
        let owner = signature
            .receiver()
            .map(|receiver| format!("{}::", receiver.target()));
        let arguments = vec!["any()"; signature.parameters.len()].join(", ");
        format!(
            "{}{}({arguments})",
            owner.unwrap_or_default(),
            signature.name
        )
    }

    /// An Osier parameter is a local that starts with its argument's borrows. Rust's has the
    /// signature's lifetimes for good, unless it is bound again.
    pub(super) fn rebind_parameters(&mut self, first: usize) {
        let opening = self.lines.last_mut().expect("the function is open");
        for Variable { name, mutable, .. } in self.variables[first..]
            .iter()
            .filter(|one| one.name != "self")
        {
            opening.rust += &format!(
                " let {}{name} = {name};",
                if *mutable { "mut " } else { "" }
            );
        }
    }

    /// A value to return. Most are made from the parameters, since borrowing a local is too plain a mistake.
    pub(super) fn returned(&mut self, ty: &Type) -> String {
        let hides_owners = ty.is_view() && self.chance(80);
        let all = std::mem::take(&mut self.variables);
        self.variables = all
            .iter()
            .filter(|variable| !hides_owners || variable.ty.is_view())
            .cloned()
            .collect();
        let value = self.coercible(ty, 1);
        self.variables = all;
        value
    }

    fn receiver(&mut self, target: &Type) -> Parameter {
        let ty = match self.random.u32(..10) {
            0..4 => target.shared(),
            4..9 => target.mutable(),
            _ => target.clone(),
        };
        Parameter {
            name: "self".into(),
            ty,
            mutable: false,
            stores: None,
        }
    }

    fn parameter(&mut self) -> Parameter {
        let ty = loop {
            let ty = if self.chance(15) {
                self.view_type().mutable()
            } else {
                self.any_type()
            };
            if is_parameter_type(&ty) {
                break ty;
            }
        };
        Parameter {
            name: self.fresh_name(),
            ty,
            mutable: self.chance(80),
            stores: None,
        }
    }

    /// Adds `from` here and there.
    fn signature(
        &mut self,
        name: String,
        mut parameters: Vec<Parameter>,
        result: Option<Type>,
    ) -> Signature {
        let views: Vec<usize> = (0..parameters.len())
            .filter(|index| parameters[*index].ty.is_view())
            .collect();
        for (index, parameter) in parameters.iter_mut().enumerate() {
            let can_store = matches!(&parameter.ty, Type::Mutable(to) if to.is_view() && !to.holds_both_kinds());
            if can_store && self.chance(60) {
                parameter.stores = self.pick(&views).filter(|source| *source != index);
            }
        }
        let mut signature = Signature {
            name,
            parameters,
            result,
            sources: Sources::Implied,
        };
        if signature
            .result
            .as_ref()
            .is_some_and(|ty| ty.is_view() && !ty.holds_both_kinds())
        {
            let holds_shared =
                |receiver: &Parameter| receiver.ty.regions().contains(&Region::SharedField);
            let named: Vec<usize> = views.into_iter().filter(|_| self.chance(60)).collect();
            if signature.borrowed_receiver().is_some_and(holds_shared) && self.chance(30) {
                signature.sources = Sources::HeldByReceiver;
            } else if !named.is_empty() && self.chance(40) {
                signature.sources = Sources::Named(named);
            }
        }
        signature
    }

    pub(super) fn helper_call(&mut self, ty: &Type, depth: u32) -> Option<String> {
        if ty.nests_borrows() {
            None
        } else {
            self.call_new_helper(Some(ty.clone()), depth)
        }
    }

    /// Declares a function or method with a random signature, and calls it.
    pub(super) fn call_new_helper(&mut self, result: Option<Type>, depth: u32) -> Option<String> {
        let mut parameters = Vec::new();
        let mut callee = String::new();
        if self.chance(45) {
            let target = self.place(Access::Read, |ty| RECEIVERS.contains(ty))?.ty;
            let receiver = self.receiver(&target);
            let access = match receiver.ty {
                Type::Shared(_) => Access::Read,
                Type::Mutable(_) => Access::Change,
                _ => Access::Take,
            };
            callee = format!("{}.", self.place_of(access, &target)?.operand);
            parameters.push(receiver);
        }
        let first_argument = parameters.len();
        for _ in 0..self.random.usize(1..3) - first_argument {
            parameters.push(self.parameter());
        }
        if result
            .as_ref()
            .is_some_and(|ty| !can_return(ty, &parameters))
        {
            return None;
        }
        let name = format!("{}_{NUMBER}", self.fresh_name());
        let signature = self.signature(name, parameters, result);
        let mut declaration = signature.opening();
        let body = if signature.result.is_some() {
            " any()"
        } else {
            ""
        };
        for text in [&mut declaration.rust, &mut declaration.osier] {
            *text += &format!("{body} {}", signature.closing());
        }
        self.helpers.push(declaration);
        let arguments = signature.parameters[first_argument..]
            .iter()
            .map(|one| self.coercible(&one.ty, depth));
        Some(format!(
            "{callee}{}({})",
            signature.name,
            arguments.collect::<Vec<_>>().join(", ")
        ))
    }
}

fn variable(parameter: &Parameter) -> Variable {
    Variable {
        name: parameter.name.clone(),
        ty: parameter.ty.clone(),
        mutable: parameter.mutable,
    }
}

/// The rules say where a result with both kinds of borrow gets each only when there are sources of both kinds.
fn can_return(result: &Type, parameters: &[Parameter]) -> bool {
    let regions: Vec<Region> = parameters
        .iter()
        .flat_map(|parameter| parameter.ty.regions())
        .collect();
    let has_both = regions.contains(&Region::Mutable)
        && regions.iter().any(|region| *region != Region::Mutable);
    !result.holds_both_kinds() || (has_both && parameters[0].name != "self")
}
