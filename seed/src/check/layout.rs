//! Where values lie in memory, by the same rules as `selfhost/sir/layout.osr`.

use super::*;

#[derive(Clone, Copy)]
pub struct Field {
    pub name: Name,
    pub ty: Ty,
    pub offset: u64,
}

#[derive(Clone, Copy)]
pub enum Tag {
    /// The discriminant stands first.
    Leading(Scalar),
    /// The pointer at this offset is null in the empty variant, whose index this gives too.
    Null(u64, usize),
}

#[derive(Default)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
    pub needs_drop: bool,
    pub tag: Option<Tag>,
    pub variants: Vec<Vec<Field>>,
    pub discriminants: Vec<u64>,
    /// The offset of a pointer that is never null.
    niche: Option<u64>,
}

thread_local!(static LAYOUTS: Memo<Ty, &'static Layout> = Memo::default());

impl Type {
    /// The IR type of a value that needs no memory.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.0 {
            Head::Number(scalar) => Some(scalar),
            Head::Bool => Some(Scalar::U8),
            Head::Char => Some(Scalar::U32),
            Head::Function => Some(Scalar::Ptr),
            Head::Reference(_) | Head::Pointer(_) if !self.1[0].is_unsized() => Some(Scalar::Ptr),
            _ => None,
        }
    }

    pub fn needs_drop(&'static self) -> bool {
        self.layout().needs_drop
    }

    pub fn layout(&'static self) -> &'static Layout {
        recall(&LAYOUTS, self, || alloc(self.measure()))
    }

    fn measure(&'static self) -> Layout {
        let mut layout = Layout::default();
        let size = self.scalar().map_or(0, Scalar::size);
        (layout.size, layout.align) = (size, size.max(1));
        let unnamed = |types: &[Ty]| vec![types.iter().map(|&ty| ("", ty)).collect()];
        match self.0 {
            Head::Reference(_) | Head::Pointer(_) | Head::Function => {
                (layout.size, layout.align) = (if size == 0 { 16 } else { 8 }, 8);
                layout.niche = (!matches!(self.0, Head::Pointer(_))).then_some(0);
            }
            Head::Array | Head::Slice => {
                let element = self.1[0].layout();
                layout.size = element.size.saturating_mul(self.length().unwrap_or(0));
                (layout.align, layout.needs_drop) = (element.align, element.needs_drop);
            }
            Head::Dyn(_) => layout.needs_drop = true,
            Head::Tuple => layout.arrange(unnamed(self.1), true),
            Head::Closure(..) => layout.arrange(unnamed(&self.1[2..]), true),
            Head::Named(item) => {
                let (env, mut variants) = (Env::of(item, self.1).bounded(), Vec::new());
                let mut next = 0;
                for variant in item.variants {
                    let resolve = |&(name, ty): &(Name, _)| (name, env.resolve(ty));
                    variants.push(variant.fields.iter().map(resolve).collect());
                    let value = variant.discriminant.map_or(next, |it| evaluate(&env, it));
                    layout.discriminants.push(value);
                    next = value.wrapping_add(1);
                }
                layout.arrange(variants, !item.attributes.contains(&("repr", "c")));
                layout.needs_drop |= self.implements("Drop");
                let inner = layout.niche.filter(|_| item.is_struct());
                layout.niche = self.is_core("Box").then_some(0).or(inner);
            }
            _ => {}
        }
        if layout.size > 1 << 30 {
            stop(format!("`{self}` takes more than 1 GiB"));
        }
        layout
    }
}

impl Layout {
    /// What tells a variant from the others: the type and offset of a number, and how it compares to what.
    pub fn mark(&self, variant: usize) -> Option<(Scalar, u64, Comparison, u64)> {
        Some(match self.tag? {
            Tag::Leading(scalar) => (scalar, 0, Comparison::Eq, self.discriminants[variant]),
            Tag::Null(at, empty) if empty == variant => (Scalar::Ptr, at, Comparison::Eq, 0),
            Tag::Null(at, _) => (Scalar::Ptr, at, Comparison::Ne, 0),
        })
    }

    fn arrange(&mut self, variants: Vec<Vec<(Name, Ty)>>, reorder: bool) {
        let has_niche = |field: &(Name, Ty)| field.1.layout().niche.is_some();
        let is_optional =
            |at: &usize| variants.len() == 2 && variants[1 - at].iter().any(has_niche);
        let empty = variants.iter().position(Vec::is_empty).filter(is_optional);
        if variants.len() > 1 && empty.is_none() {
            let is_small = self.discriminants.iter().all(|&value| value < 256);
            let tag = if is_small { Scalar::U8 } else { Scalar::I64 };
            (self.tag, self.size, self.align) = (Some(Tag::Leading(tag)), tag.size(), tag.size());
        }
        let (start, offset) = (self.size, 0);
        for declared in variants {
            let unplaced = |(name, ty)| Field { name, ty, offset };
            let mut fields: Vec<_> = declared.into_iter().map(unplaced).collect();
            let mut order: Vec<&mut Field> = fields.iter_mut().collect();
            // Small fields fill the gap after a tag; with no tag, large ones first leave no gaps.
            let direction = i64::from(reorder) * if start > 0 { 1 } else { -1 };
            order.sort_by_key(|field| field.ty.layout().align as i64 * direction);
            let mut end = start;
            for field in order {
                let inner = field.ty.layout();
                field.offset = end.next_multiple_of(inner.align);
                end = field.offset + inner.size;
                self.niche = self.niche.or(inner.niche.map(|at| field.offset + at));
                self.align = self.align.max(inner.align);
                self.needs_drop |= inner.needs_drop;
            }
            self.size = self.size.max(end);
            self.variants.push(fields);
        }
        if let (Some(empty), Some(offset)) = (empty, self.niche) {
            self.tag = Some(Tag::Null(offset, empty));
        }
        self.size = self.size.next_multiple_of(self.align);
    }
}
