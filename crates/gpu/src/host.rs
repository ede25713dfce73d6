//! The work that the CPU device does for this one.

use shadelab_device::{
    ColorAttachment, DepthAttachment, Device, Draw, RenderPass, Statistics, Surface, Texture, TextureId, TextureKind,
};

use crate::textures::Stored;
use crate::{Fallible, GpuDevice};

impl GpuDevice {
    /// A texture's id on the host. A target is read back for it.
    fn mirror(&mut self, id: TextureId) -> Fallible<TextureId> {
        let mirror = match &self.textures[id] {
            Stored { mirror: Some(mirror), .. } => *mirror,
            Stored { source: Some(texture), .. } => self.host.create_texture(texture),
            &Stored { target, .. } => {
                let mut read = |level, layer| {
                    let surface = Surface { target: id, layer, level };
                    self.download(surface, true).map(|()| self.downloaded_image(surface))
                };
                let levels =
                    (0..target.levels).map(|level| (0..target.layers).map(|layer| read(level, layer)).collect());
                let levels = levels.collect::<Fallible<_>>()?;
                self.host.create_texture(&Texture {
                    kind: target.kind,
                    is_array: target.kind.is_array(target.layers),
                    levels,
                })
            }
        };
        Ok(*self.textures[id].mirror.insert(mirror))
    }

    /// A draw as the host takes it. Of its textures, all but the first `needed` are left blank.
    pub(crate) fn hosted(&mut self, draw: &Draw, needed: usize) -> Fallible<Draw> {
        let blank = self.blank(TextureKind::Flat);
        let textures =
            draw.textures.iter().enumerate().map(|(place, &id)| self.mirror(if place < needed { id } else { blank }));
        Ok(Draw { textures: textures.collect::<Fallible<_>>()?, ..draw.clone() })
    }

    pub(crate) fn measure_on_host(&mut self, pass: &RenderPass) -> Fallible<Vec<Statistics>> {
        let draws = pass.draws.iter().map(|draw| self.hosted(draw, usize::MAX)).collect::<Fallible<_>>()?;
        let mut stand_in = |surface: Surface| self.host.create_target(self.textures[surface.target].target).into();
        let colors =
            pass.colors.iter().map(|color| ColorAttachment { surface: stand_in(color.surface), ..*color }).collect();
        let depth = pass.depth.map(|depth| DepthAttachment { surface: stand_in(depth.surface), ..depth });
        let hosted = RenderPass::new(colors, depth, draws);
        let statistics = self.host.measure(&hosted);
        hosted.depth.iter().for_each(|depth| self.host.release_texture(depth.surface.target));
        for (drawn, color) in hosted.colors.iter().zip(&pass.colors) {
            let picture = Texture::new(TextureKind::Flat, vec![self.host.read(drawn.surface)], false);
            self.host.release_texture(drawn.surface.target);
            let uploaded = self.textures.add(Stored::texture(picture));
            self.transfer(uploaded.into(), color.surface)?;
            self.textures.remove(uploaded);
        }
        statistics
    }
}
