//! Where values lie in memory, by the same rules as `selfhost/sir/layout.osr`.

use super::World;
use super::types::*;
use crate::ir::Scalar;
use crate::source::{alloc, fail};
use crate::syntax::ast::{ItemKind, Name};

#[derive(Clone, Copy)]
pub struct Field {
    pub name: Name,
    pub ty: Ty,
    pub offset: u64,
}

#[derive(Clone, Copy, Default)]
pub enum Tag {
    #[default]
    None,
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
    pub tag: Tag,
    pub variants: Vec<Vec<Field>>,
    pub discriminants: Vec<u64>,
    /// The offset of a pointer that is never null.
    niche: Option<u64>,
}

/// The IR type of a value that needs no memory.
pub fn scalar(ty: Ty) -> Option<Scalar> {
    match ty.0 {
        Head::Number(scalar) => Some(scalar),
        Head::Bool => Some(Scalar::U8),
        Head::Char => Some(Scalar::U32),
        Head::Function => Some(Scalar::Ptr),
        Head::Reference(_) | Head::Pointer(_) if !ty.1[0].is_unsized() => Some(Scalar::Ptr),
        _ => None,
    }
}

/// Marks a layout in progress, so that a type that holds itself is found.
const PENDING: u64 = u64::MAX;

fn plain(size: u64, align: u64) -> Layout {
    Layout {
        size,
        align,
        ..Layout::default()
    }
}

impl World {
    pub fn needs_drop(&self, ty: Ty) -> bool {
        self.layout(ty).needs_drop
    }

    pub fn layout(&self, ty: Ty) -> &'static Layout {
        let known = self.layouts.borrow().get(ty).copied();
        match (known, ty.0) {
            (Some(layout), Head::Named(item)) if layout.size == PENDING => {
                fail(item.pos, format!("`{ty}` holds itself"))
            }
            (Some(layout), _) if layout.size != PENDING => return layout,
            _ => self
                .layouts
                .borrow_mut()
                .insert(ty, alloc(plain(PENDING, 1))),
        };
        let layout = alloc(self.measure(ty));
        self.layouts.borrow_mut().insert(ty, layout);
        layout
    }

    fn measure(&self, ty: Ty) -> Layout {
        let unnamed = |types: &[Ty]| vec![types.iter().map(|&ty| ("", ty)).collect()];
        match ty.0 {
            Head::Reference(_) | Head::Pointer(_) | Head::Function => Layout {
                niche: (!matches!(ty.0, Head::Pointer(_))).then_some(0),
                ..plain(if scalar(ty).is_some() { 8 } else { 16 }, 8)
            },
            Head::Array | Head::Slice => {
                let element = self.layout(ty.1[0]);
                Layout {
                    needs_drop: element.needs_drop,
                    ..plain(element.size * ty.length().unwrap_or(0), element.align)
                }
            }
            Head::Dyn(_) => Layout {
                needs_drop: true,
                ..plain(0, 1)
            },
            Head::Tuple => self.arrange(unnamed(ty.1), vec![0], true),
            Head::Closure(_) => self.arrange(unnamed(&ty.1[2..]), vec![0], true),
            Head::Named(item) => {
                let (env, mut next) = (Env::of(item, ty.1), 0);
                let (mut variants, mut discriminants) = (Vec::new(), Vec::new());
                for variant in item.variants() {
                    let resolve = |&(name, ty): &(Name, _)| (name, self.resolve(ty, &env));
                    variants.push(variant.fields.iter().map(resolve).collect());
                    variant
                        .discriminant
                        .inspect(|value| next = self.integer(value, INT, &env));
                    discriminants.push(next);
                    next = next.wrapping_add(1);
                }
                let reorder = !item.has_attribute("repr", "c");
                let mut layout = self.arrange(variants, discriminants, reorder);
                layout.needs_drop |= self.select(self.core("Drop"), ty).is_some();
                if self.is_core(ty, "Box") {
                    layout.niche = Some(0);
                } else if matches!(item.kind, ItemKind::Enum(_)) {
                    layout.niche = None;
                }
                layout
            }
            _ => scalar(ty).map_or(plain(0, 1), |scalar| plain(scalar.size(), scalar.size())),
        }
    }

    fn arrange(&self, variants: Vec<Vec<(Name, Ty)>>, values: Vec<u64>, reorder: bool) -> Layout {
        let mut layout = plain(0, 1);
        let has_niche = |field: &(Name, Ty)| self.layout(field.1).niche.is_some();
        let empty = variants.iter().position(Vec::is_empty);
        let empty =
            empty.filter(|at| variants.len() == 2 && variants[1 - at].iter().any(has_niche));
        if variants.len() > 1 && empty.is_none() {
            let is_small = values.iter().all(|&value| value < 256);
            let tag = if is_small { Scalar::U8 } else { Scalar::I64 };
            (layout.tag, layout.size, layout.align) = (Tag::Leading(tag), tag.size(), tag.size());
        }
        let (start, offset) = (layout.size, 0);
        for declared in variants {
            let unplaced = |(name, ty)| Field { name, ty, offset };
            let mut fields: Vec<_> = declared.into_iter().map(unplaced).collect();
            let mut order: Vec<&mut Field> = fields.iter_mut().collect();
            // Small fields fill the gap after a tag; with no tag, large ones first leave no gaps.
            let direction = i64::from(reorder) * if start > 0 { 1 } else { -1 };
            order.sort_by_key(|field| self.layout(field.ty).align as i64 * direction);
            let mut end = start;
            for field in order {
                let inner = self.layout(field.ty);
                field.offset = end.next_multiple_of(inner.align);
                end = field.offset + inner.size;
                layout.niche = layout.niche.or(inner.niche.map(|at| field.offset + at));
                layout.align = layout.align.max(inner.align);
                layout.needs_drop |= inner.needs_drop;
            }
            layout.size = layout.size.max(end);
            layout.variants.push(fields);
        }
        if let (Some(empty), Some(offset)) = (empty, layout.niche) {
            layout.tag = Tag::Null(offset, empty);
        }
        (layout.size, layout.discriminants) = (layout.size.next_multiple_of(layout.align), values);
        layout
    }
}
