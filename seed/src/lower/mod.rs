//! Checks each reached instance and lowers it to IR, in one pass over its syntax.

mod builder;
mod calls;
mod closures;
mod coerce;
mod control;
mod drops;
mod expressions;
mod format;
mod intrinsics;
mod operators;
mod patterns;
mod places;
mod symbols;

pub use symbols::{evaluate, lower};

use self::{builder::*, control::*, drops::*, places::*};
use crate::check::*;
use crate::ir::{self, Address, Arithmetic, Comparison, Label, Op, Scalar, Symbol, Unary, Value};
use crate::source::*;
use crate::syntax::{ast::ExprKind as E, ast::PatternKind as P, ast::*, sugar};
use indexmap::{IndexMap, IndexSet};
use std::iter::zip;
