//! shadelab's GPU device, on wgpu.
