//! Gives each uniform, texture, sampler and buffer that the stages use its place in a layout.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelab_ir::scalar::{TextureRead, Uniform};
use shadelab_ir::{BufferKind, Dimension, Kind, Module, Object, Shape, TextureOp, Type, VariableId};
use shadelab_source::{Code, Diagnostic, Span, Symbol};

use crate::Options;
use crate::layout::{
    BufferSlot, Layout, MAX_UNIFORM_BYTES, Placed, SamplerSlot, Texel, TextureSlot, UniformSlot, Visibility,
};
use crate::packing::{REGISTER_BYTES, Stored, place_components, stored_kind};
use crate::survey::Survey;

/// A device takes more than a uniform buffer holds in a storage buffer.
const MAX_STORED_BYTES: u32 = 1 << 22;

pub struct Member {
    pub name: Symbol,
    span: Span,
    pub stored: Stored,
    pub offset: u32,
    /// The module that declares it, and its type there.
    declared: (Arc<Module>, Type),
}

#[derive(Clone, Copy)]
pub enum Bound {
    /// Places in the layout.
    Slots {
        texture: usize,
        sampler: Option<usize>,
        channels: u8,
    },
    Color([f32; 4]),
    Buffer(usize),
}

/// A layout, and what each stage's variables have become in it.
#[derive(Default)]
pub struct Bindings {
    pub layout: Layout,
    /// Those of the uniform buffer, in order.
    pub members: Vec<Member>,
    /// The key's first part is true for the vertex stage.
    reads: FxHashMap<(bool, TextureRead), Bound>,
}

impl Bindings {
    pub fn new(vertex: Option<&Survey>, fragment: &Survey, options: &Options) -> Result<Self, Diagnostic> {
        let (mut bindings, stages) = (Self::default(), || vertex.into_iter().chain([fragment]));
        for survey in stages() {
            for &id in &survey.uniforms {
                let declared = &survey.module.variables[id].declared;
                let stored =
                    Stored::of(&survey.module.types, declared.ty).filter(|_| bindings.member(survey, id).is_none());
                let member = |stored| Member {
                    name: declared.name,
                    span: declared.span,
                    stored,
                    offset: 0,
                    declared: (survey.module.clone(), declared.ty),
                };
                bindings.members.extend(stored.map(member));
            }
        }
        bindings.place_members(if options.for_device { MAX_STORED_BYTES } else { MAX_UNIFORM_BYTES })?;
        // A read with no sampler can share the slot of one that has.
        for takes_sampler in [true, false] {
            for survey in stages() {
                for &(read, channels) in survey.reads.iter().filter(|own| own.0.access.takes_sampler() == takes_sampler)
                {
                    let bound = bindings.bind(survey, read, channels, options);
                    bindings.reads.insert((survey.is_vertex, read), bound);
                }
            }
        }
        let Layout { textures, samplers, buffers, .. } = &mut bindings.layout;
        let numbers =
            textures.iter_mut().map(|own| &mut own.binding).chain(samplers.iter_mut().map(|own| &mut own.binding));
        numbers
            .chain(buffers.iter_mut().map(|own| &mut own.binding))
            .zip(1..)
            .for_each(|(binding, number)| *binding = number);
        let guarded = Visibility { vertex: vertex.is_some_and(|own| own.is_guarded), fragment: fragment.is_guarded };
        let last = (1 + textures.len() + samplers.len() + buffers.len()) as u32;
        bindings.layout.alarm = (guarded.vertex || guarded.fragment).then_some((last, guarded));
        Ok(bindings)
    }

    /// The place among the members of a uniform variable.
    pub fn member(&self, survey: &Survey, id: VariableId) -> Option<usize> {
        let declared = &survey.module.variables[id].declared;
        let is_alike = |member: &Member| Stored::of(&survey.module.types, declared.ty).as_ref() == Some(&member.stored);
        self.members.iter().position(|member| member.name == declared.name && is_alike(member))
    }

    /// `None` if nothing depends on the read.
    pub fn read(&self, survey: &Survey, read: TextureRead) -> Option<Bound> {
        self.reads.get(&(survey.is_vertex, read)).copied()
    }

    fn place_members(&mut self, most_bytes: u32) -> Result<(), Diagnostic> {
        self.members.sort_by_key(|member| std::cmp::Reverse(member.stored.alignment()));
        let mut end = 0u64;
        for member in &mut self.members {
            let start = end.next_multiple_of(member.stored.alignment());
            end = start + member.stored.bytes(false);
            if end > most_bytes.into() {
                let message = format!("with `{}`, the uniforms take more than {} KiB", member.name, most_bytes >> 10);
                return Err(Diagnostic::error(Code::LimitExceeded, member.span, message));
            }
            member.offset = start as u32;
            let &mut Member { name, span, offset, .. } = member;
            let whole = UniformSlot { name, span, offset, kind: Kind::Float, shape: Shape::Scalar, arrays: Vec::new() };
            member.stored.list(whole, &mut self.layout.uniforms);
            let mut offsets = Vec::new();
            place_components(&member.declared.0.types, member.declared.1, offset, &mut offsets);
            self.layout.placed.push(Placed { name, offsets });
        }
        self.layout.uniform_bytes = (end as u32).next_multiple_of(REGISTER_BYTES);
        Ok(())
    }

    fn bind(&mut self, survey: &Survey, read: TextureRead, channels: u8, options: &Options) -> Bound {
        let (Layout { textures, samplers, buffers, .. }, access) = (&mut self.layout, read.access);
        let ((name, span, ty), visibility) = (object(&survey.module, read.texture), Visibility::default());
        if let (TextureOp::Sample(_) | TextureOp::Gather(_), false) = (access.op, access.compare)
            && let Some(&color) = options.known.colors.get(&name)
        {
            return Bound::Color(color);
        }
        let show = |own: &mut Visibility| *if survey.is_vertex { &mut own.vertex } else { &mut own.fragment } = true;
        let element = if let Type::Object(_, element) = ty { survey.module.types[element] } else { Type::FLOAT4 };
        if let Type::Object(Object::Buffer(kind), _) = ty {
            let stride = if is_raw(kind) { 4 } else { 4 * survey.module.types.components(element) as u32 };
            let place =
                find_or_add(buffers, |own| own.name == name, BufferSlot { name, span, binding: 0, stride, visibility });
            show(&mut buffers[place].visibility);
            return Bound::Buffer(place);
        }
        let sampler = access.takes_sampler().then(|| {
            let ((name, span, _), compares) = (object(&survey.module, read.sampler), access.compare);
            let fits = |own: &SamplerSlot| (own.name, own.compares) == (name, compares);
            let place = find_or_add(samplers, fits, SamplerSlot { name, span, binding: 0, compares, visibility });
            show(&mut samplers[place].visibility);
            place
        });
        let texel = match (element.kind().map_or(Kind::Float, stored_kind), access.op) {
            _ if access.compare => Texel::Depth,
            _ if options.for_device => Texel::Float,
            (_, TextureOp::Sample(_) | TextureOp::Lod) | (Kind::Float, _) => Texel::Float,
            (Kind::Int, _) => Texel::Int,
            _ => Texel::Uint,
        };
        let dimension = match access.dimension {
            Dimension::D1 => Dimension::D2,
            Dimension::D1Array => Dimension::D2Array,
            Dimension::D2Multisampled if options.for_device => Dimension::D2,
            Dimension::D2MultisampledArray if options.for_device => Dimension::D2Array,
            other => other,
        };
        let fits = |own: &TextureSlot| {
            (own.name, own.dimension) == (name, dimension)
                && (own.texel == texel || access.op == TextureOp::Size)
                && sampler.is_none_or(|sampler| !options.target.is_glsl() || own.samplers == [sampler])
        };
        let new = TextureSlot { name, span, binding: 0, dimension, texel, samplers: Vec::new(), visibility };
        let texture = find_or_add(textures, fits, new);
        let slot = &mut textures[texture];
        slot.samplers.extend(sampler.filter(|sampler| !slot.samplers.contains(sampler)));
        show(&mut slot.visibility);
        Bound::Slots { texture, sampler, channels }
    }
}

pub fn find_or_add<T>(list: &mut Vec<T>, fits: impl Fn(&T) -> bool, new: T) -> usize {
    list.iter().position(fits).unwrap_or_else(|| {
        list.push(new);
        list.len() - 1
    })
}

/// The name of a texture or sampler, such as `a.b[1]`, its place, and its type.
fn object(module: &Module, uniform: Uniform) -> (Symbol, Span, Type) {
    let (declared, types) = (&module.variables[uniform.variable].declared, &module.types);
    let (mut name, mut ty, mut rest) = (declared.name.to_string(), declared.ty, uniform.component as usize);
    loop {
        match ty {
            Type::Array(element, _) => {
                ty = types[element];
                name += &format!("[{}]", rest / types.components(ty));
                rest %= types.components(ty);
            }
            Type::Struct(id) => {
                let starts = types[id].fields.iter().zip(0..).map(|(field, index)| (field, types.offset(id, index)));
                let (field, start) = starts.filter(|own| own.1 <= rest).last().expect("the first field starts at 0");
                (name, ty, rest) = (format!("{name}.{}", field.name), field.ty, rest - start);
            }
            _ => return (Symbol::new(&name), declared.span, ty),
        }
    }
}

/// Whether it is addressed in bytes.
pub fn is_raw(kind: BufferKind) -> bool {
    matches!(kind, BufferKind::Bytes | BufferKind::RwBytes)
}
