//! Meshes in buffers. Vertices are packed for each set of inputs that draws them, so a pipeline fits every mesh.

use std::sync::Arc;

use shadelab_device::{Attribute, Mesh};
use shadelab_ir::Kind;
use wgpu::BufferUsages;

use crate::Gpu;

/// What a vertex stage takes at one location: which attribute, if any, as what kind, and how many components.
pub type Input = (Option<Attribute>, Kind, usize);

pub struct StoredMesh {
    pub mesh: Arc<Mesh>,
    indices: Option<wgpu::Buffer>,
    vertices: Vec<(Vec<Input>, wgpu::Buffer)>,
}

impl StoredMesh {
    pub fn new(mesh: Arc<Mesh>) -> Self {
        Self { mesh, indices: None, vertices: Vec::new() }
    }

    pub fn indices(&mut self, gpu: &Gpu) -> wgpu::Buffer {
        self.indices.get_or_insert_with(|| gpu.upload(&self.mesh.indices, BufferUsages::INDEX)).clone()
    }

    pub fn vertices(&mut self, gpu: &Gpu, inputs: &[Input]) -> wgpu::Buffer {
        if let Some((_, buffer)) = self.vertices.iter().find(|(own, _)| own == inputs) {
            return buffer.clone();
        }
        let columns: Vec<_> =
            inputs.iter().map(|input| input.0.map_or(&[[0.0; 4]][..], |own| self.mesh.values(own))).collect();
        let mut words = Vec::new();
        for vertex in 0..self.mesh.vertex_count() {
            for (&(_, kind, components), values) in inputs.iter().zip(&columns) {
                let value = &values[vertex.min(values.len() - 1)][..components];
                words.extend(value.iter().map(|&number| Attribute::bits(number, kind)));
            }
        }
        let buffer = gpu.upload(&words, BufferUsages::VERTEX);
        self.vertices.push((inputs.to_vec(), buffer.clone()));
        buffer
    }
}
