//! F-strings, which append each piece in turn through functions of `std.core`.

use super::*;

impl Body {
    pub fn format(&mut self, pieces: &[(Expr, &'static str)]) -> Operand {
        let text = self.call_core("empty_string", &[], Vec::new());
        let text = self.hold(text);
        for &(expr, spec) in pieces {
            let place = self.place(expr, HOLE);
            let contract = ["Display", "Debug"][usize::from(spec.ends_with('?'))];
            if !place.ty.implements(contract) {
                self.at(expr.pos, |body| body.lacks(place.ty, contract))
            }
            let mut args = vec![self.borrow(&text, true), self.borrow(&place, false)];
            args.extend(self.spec(spec));
            let name = format!("append_{}", contract.to_lowercase());
            self.call_core(&name, &[place.ty], args);
        }
        self.take(&text)
    }

    /// The flags, width and precision, as `stdlib/core/format.osr` reads them.
    fn spec(&mut self, mut spec: &'static str) -> [Operand; 3] {
        let alignment = |c: Option<char>| "<^>".find(c?).map(|index| index as u64 + 1);
        let mut flags = 0;
        if let (Some(fill), Some(_)) = (spec.chars().next(), alignment(spec.chars().nth(1))) {
            (flags, spec) = (u64::from(fill) << 32, &spec[fill.len_utf8()..]);
        }
        if let Some(alignment) = alignment(spec.chars().next()) {
            (flags, spec) = (flags | alignment, &spec[1..]);
        }
        for (mark, bit) in [('+', 4), ('#', 8), ('0', 16)] {
            if let Some(rest) = spec.strip_prefix(mark) {
                (flags, spec) = (flags | bit, rest);
            }
        }
        spec = spec.trim_end_matches('?');
        if let Some(rest) = spec.strip_suffix(['x', 'X', 'o', 'b', 'e', 'E']) {
            (flags, spec) = (flags | u64::from(spec.as_bytes()[rest.len()]) << 8, rest);
        }
        let (width, precision) = spec.split_once('.').unwrap_or((spec, ""));
        let flags = self.number(INT, flags);
        [flags, self.count(width), self.count(precision)]
    }

    fn count(&mut self, written: &'static str) -> Operand {
        match (written.strip_suffix('$'), written.parse()) {
            (Some(name), _) => self.expect(node(self.pos, E::Name(name)), INT),
            (None, Ok(count)) => self.number(INT, count),
            (None, _) if written.is_empty() => self.number(INT, !0),
            _ => self.fail("unknown format spec"),
        }
    }
}
