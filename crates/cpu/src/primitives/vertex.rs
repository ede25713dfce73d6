//! Runs the vertex stage, and assembles a draw's primitives.

use std::borrow::Cow;
use std::ops::Range;

use shadelab_device::Attribute;

use super::run::{Vertices, as_kind};
use super::{Primitives, Source};
use crate::Fallible;
use crate::link::VertexInput;

impl<'a> Source<'a> {
    pub(super) fn shade(&self, draw: usize, instances: Range<u32>) -> Fallible<Primitives<'a>> {
        let (first, count) = (self.vertices.start as usize, self.vertices.len());
        let vertices = Vertices::shade(&self.vertex, count * instances.len(), &|input, start, lanes| {
            let input = self.front.vertex_inputs[input];
            if let VertexInput::Attribute { attribute, component, kind } = input
                && kind.is_float()
                && let Some(own) = self.mesh.values(attribute).get(first..first + count)
                && let Some(own) = own.get(start % count..start % count + lanes.len())
            {
                return lanes.iter_mut().zip(own).for_each(|(lane, value)| *lane = value[component % 4].to_bits());
            }
            // The instance and the vertex of each lane.
            let mut next = (instances.start + (start / count) as u32, start % count);
            let lanes = lanes.iter_mut().map(|lane| {
                let (instance, vertex) = next;
                next = if vertex + 1 == count { (instance + 1, 0) } else { (instance, vertex + 1) };
                (lane, instance, first + vertex)
            });
            match input {
                VertexInput::Attribute { attribute, component, kind } => {
                    let values = self.mesh.values(attribute);
                    lanes.for_each(|(lane, _, vertex)| {
                        *lane = Attribute::bits(values[vertex.min(values.len() - 1)][component], kind)
                    });
                }
                VertexInput::VertexId(kind) => lanes.for_each(|(lane, _, vertex)| *lane = as_kind(vertex as u32, kind)),
                VertexInput::InstanceId(kind) => lanes.for_each(|(lane, instance, _)| *lane = as_kind(instance, kind)),
                VertexInput::Zero => lanes.for_each(|(lane, ..)| *lane = 0),
            }
        })?;
        let own = self.indices;
        let indices = if first == 0 && instances.len() == 1 {
            Cow::Borrowed(own)
        } else {
            let bases = (0..instances.len()).map(|instance| (instance * count) as u32);
            bases.flat_map(|base| own.iter().map(move |index| index - first as u32 + base)).collect()
        };
        Ok(Primitives { draw, vertices, indices, size: self.size, ids: Vec::new(), period: own.len() / self.size })
    }
}
