//! Signatures, and their translation to Rust: the four borrow rules, written as outlives bounds.

use crate::case::{Line, to_osier};
use crate::types::{Region, Type};

pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub mutable: bool,
    /// The parameter whose borrows may be stored through this one.
    pub stores: Option<usize>,
}

pub enum Sources {
    Implied,
    Named(Vec<usize>),
    /// `from *self`.
    HeldByReceiver,
}

pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub sources: Sources,
}

/// A lifetime, and whether it is that of a mutable borrow.
type Lifetime = (String, bool);

impl Parameter {
    /// What the parameter is, or points to.
    pub fn target(&self) -> &Type {
        self.ty.referent().unwrap_or(&self.ty)
    }

    fn outer_lifetime(&self) -> Option<Lifetime> {
        self.ty.referent().map(|_| {
            (
                format!("'{}_outer", self.name),
                matches!(self.ty, Type::Mutable(_)),
            )
        })
    }

    /// A value's borrows of one kind share a lifetime, so they can move between its fields.
    fn inner_lifetime(&self, region: Region) -> Lifetime {
        let mutable = region == Region::Mutable;
        (
            format!(
                "'{}_{}",
                self.name,
                if mutable { "mutable" } else { "shared" }
            ),
            mutable,
        )
    }

    fn inner_lifetimes(&self) -> Vec<Lifetime> {
        distinct(
            self.target()
                .regions()
                .into_iter()
                .map(|region| self.inner_lifetime(region))
                .collect(),
        )
    }

    fn lifetimes(&self) -> Vec<Lifetime> {
        self.outer_lifetime()
            .into_iter()
            .chain(self.inner_lifetimes())
            .collect()
    }

    fn rust_target(&self) -> String {
        self.target()
            .spell(&|region| Some(self.inner_lifetime(region).0))
    }

    fn rust(&self) -> String {
        let reference = match self.outer_lifetime() {
            Some((lifetime, true)) => format!("&{lifetime} mut "),
            Some((lifetime, false)) => format!("&{lifetime} "),
            None => String::new(),
        };
        if self.name == "self" {
            return format!("{reference}self");
        }
        format!("{}: {reference}{}", self.binding(), self.rust_target())
    }

    fn osier(&self, all: &[Parameter]) -> String {
        let declaration = match (&*self.name, &self.ty) {
            ("self", Type::Mutable(_)) => "&mut self".into(),
            ("self", Type::Shared(_)) => "&self".into(),
            ("self", _) => "self".into(),
            _ => format!("{}: {}", self.binding(), to_osier(&self.ty.to_string())),
        };
        match self.stores {
            Some(source) => format!("{declaration} from {}", all[source].name),
            None => declaration,
        }
    }

    fn binding(&self) -> String {
        format!("{}{}", if self.mutable { "mut " } else { "" }, self.name)
    }
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items.dedup();
    items
}

fn result_lifetime(region: Region) -> String {
    match region {
        Region::SharedReference => "'reference",
        Region::SharedField => "'field",
        Region::Mutable => "'mutable",
    }
    .into()
}

impl Signature {
    pub fn receiver(&self) -> Option<&Parameter> {
        self.parameters.first().filter(|first| first.name == "self")
    }

    pub fn borrowed_receiver(&self) -> Option<&Parameter> {
        self.receiver()
            .filter(|receiver| receiver.ty.referent().is_some())
    }

    /// Rules 2 and 3: the lifetimes that one region of the result may borrow from.
    fn sources_of(&self, region: Region, result: &Type) -> Vec<Lifetime> {
        let held = || vec![self.parameters[0].inner_lifetime(Region::SharedField)];
        match (&self.sources, self.borrowed_receiver()) {
            (Sources::Named(named), _) => named
                .iter()
                .flat_map(|index| self.parameters[*index].lifetimes())
                .collect(),
            (Sources::HeldByReceiver, _) => held(),
            (Sources::Implied, Some(receiver)) => {
                let shares_fields =
                    region == Region::SharedField && receiver.ty.regions().contains(&region);
                if shares_fields {
                    held()
                } else {
                    receiver.lifetimes()
                }
            }
            (Sources::Implied, None) => {
                let all = self.parameters.iter().flat_map(Parameter::lifetimes);
                all.filter(|(_, mutable)| {
                    !result.holds_both_kinds() || *mutable == (region == Region::Mutable)
                })
                .collect()
            }
        }
    }

    fn rust(&self) -> String {
        let mut declared = Vec::new();
        let mut bounds = Vec::new();
        for parameter in &self.parameters {
            declared.extend(parameter.outer_lifetime().map(|(name, _)| name));
            for (inner, _) in parameter.inner_lifetimes() {
                // Rule 4.
                for (source, _) in parameter
                    .stores
                    .iter()
                    .flat_map(|source| self.parameters[*source].lifetimes())
                {
                    bounds.push(format!("{source}: {inner}"));
                }
                if parameter.name != "self" {
                    declared.push(inner);
                }
            }
        }
        let mut arrow = String::new();
        if let Some(result) = &self.result {
            arrow = format!(
                " -> {}",
                result.spell(&|region| Some(result_lifetime(region)))
            );
            for region in result.regions() {
                declared.push(result_lifetime(region));
                for (source, _) in self.sources_of(region, result) {
                    bounds.push(format!("{source}: {}", result_lifetime(region)));
                }
            }
        }
        let parameters: Vec<String> = self.parameters.iter().map(Parameter::rust).collect();
        let (declared, bounds) = (distinct(declared).join(", "), distinct(bounds).join(", "));
        format!(
            "fn {}<{declared}>({}){arrow} where {bounds}",
            self.name,
            parameters.join(", ")
        )
    }

    fn osier(&self) -> String {
        let parameters: Vec<String> = self
            .parameters
            .iter()
            .map(|one| one.osier(&self.parameters))
            .collect();
        let arrow = self
            .result
            .as_ref()
            .map(|result| to_osier(&format!(" -> {result}")))
            .unwrap_or_default();
        let sources = match &self.sources {
            Sources::Implied => String::new(),
            Sources::HeldByReceiver => " from *self".into(),
            Sources::Named(named) => {
                let names: Vec<&str> = named
                    .iter()
                    .map(|index| &*self.parameters[*index].name)
                    .collect();
                format!(" from {}", names.join(" + "))
            }
        };
        format!(
            "fn {}({}){arrow}{sources}",
            self.name,
            parameters.join(", ")
        )
    }

    /// Everything before the body's first statement, a method's `impl` included.
    pub fn opening(&self) -> Line {
        let (mut rust, mut osier) = (String::new(), String::new());
        if let Some(receiver) = self.receiver() {
            let lifetimes: Vec<String> = receiver
                .inner_lifetimes()
                .into_iter()
                .map(|(name, _)| name)
                .collect();
            rust = format!(
                "impl<{}> {} {{ ",
                lifetimes.join(", "),
                receiver.rust_target()
            );
            osier = format!("impl {} {{ ", receiver.target());
        }
        Line {
            depth: 0,
            rust: format!("{rust}{} {{", self.rust()),
            osier: format!("{osier}{} {{", self.osier()),
        }
    }

    pub fn closing(&self) -> &'static str {
        if self.receiver().is_some() {
            "} }"
        } else {
            "}"
        }
    }
}
