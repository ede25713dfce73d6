//! The matrices of a camera, or of a light while its shadow map is drawn.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use shadelab_device::{Format, Rect, Target};
use shadelab_scene::{Camera, Projection};
use shadelab_source::sym;

use crate::bounds::{Bounds, Frustum};
use crate::screen::stereo;
use crate::values::Values;

/// The size that Unity reports for a camera that is not orthographic.
const DEFAULT_ORTHOGRAPHIC_SIZE: f32 = 5.0;

#[derive(Clone, Debug)]
pub struct View {
    /// With +Z forward, as in the world.
    pub camera_to_world: Mat4,
    pub lens: Projection,
    /// Width over height.
    pub aspect: f32,
    pub near: f32,
    pub far: f32,
    pub size: [u32; 2],
    /// Whether the bottom of the picture is the target's first row. It is for all but the faces of a cube.
    pub is_flipped: bool,
    /// In stereo, where the view is that of a point between the eyes.
    pub eye_separation: Option<f32>,
}

impl View {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        Self {
            camera_to_world: Mat4::from_rotation_translation(camera.transform.rotation, camera.transform.position),
            lens: camera.projection,
            aspect: size[0] as f32 / size[1] as f32,
            near: camera.near,
            far: camera.far,
            size,
            is_flipped: true,
            eye_separation: None,
        }
    }

    /// Through one face of a cube: +X, -X, +Y, -Y, +Z or -Z.
    pub fn cube_face(centre: Vec3, face: u32, [near, far]: [f32; 2], side: u32) -> Self {
        let [pitch, yaw] =
            [[0.0, 90.0], [0.0, -90.0], [-90.0, 0.0], [90.0, 0.0], [0.0, 0.0], [0.0, 180.0f32]][face as usize];
        let rotation = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians());
        let (camera_to_world, lens) =
            (Mat4::from_rotation_translation(rotation, centre), Projection::Perspective { fov: 90.0 });
        Self { camera_to_world, lens, aspect: 1.0, near, far, size: [side; 2], is_flipped: false, eye_separation: None }
    }

    /// What is right, up and ahead on a face of a cube.
    pub fn face_axes(face: u32) -> Mat3 {
        // Rounded, so that neighbouring faces meet exactly.
        let axes = Mat3::from_mat4(Self::cube_face(Vec3::ZERO, face, [0.0, 1.0], 1).camera_to_world);
        Mat3::from_cols_array(&axes.to_cols_array().map(f32::round))
    }

    /// A target that covers the view, with a layer for each eye.
    pub fn target(&self, format: Format) -> Target {
        Target {
            layers: if self.eye_separation.is_some() { stereo::EYES } else { 1 },
            ..Target::new(self.size, format)
        }
    }

    pub fn position(&self) -> Vec3 {
        self.camera_to_world.w_axis.truncate()
    }

    pub fn forward(&self) -> Vec3 {
        self.camera_to_world.z_axis.truncate()
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.lens, Projection::Orthographic { .. })
    }

    /// Half the width and height that are seen at a depth.
    pub fn half_extent(&self, depth: f32) -> Vec2 {
        vec2(self.aspect, 1.0)
            * match self.lens {
                Projection::Perspective { fov } => depth * libm::tanf(fov.to_radians() / 2.0),
                Projection::Orthographic { size } => size,
            }
    }

    /// From the world to view space, which looks down -Z.
    pub fn view(&self) -> Mat4 {
        Mat4::from_scale(vec3(1.0, 1.0, -1.0)) * self.camera_to_world.inverse()
    }

    /// OpenGL's projection, which is what Unity's scripts and `unity_CameraProjection` have.
    pub fn plain_projection(&self) -> Mat4 {
        let (near, far) = (self.near, self.far);
        let z = if self.is_orthographic() { [-2.0, -(far + near)] } else { [-(far + near), -2.0 * far * near] };
        self.projection_with(1.0, z)
    }

    /// The one that is drawn with. Its depth runs from 1 at the near plane to 0 at the far one.
    pub fn projection(&self) -> Mat4 {
        let z = if self.is_orthographic() { [1.0, self.far] } else { [self.near, self.far * self.near] };
        self.projection_with(self.flip(), z)
    }

    /// `z` ends the third row, before it is divided by the range of depths.
    fn projection_with(&self, flip: f32, z: [f32; 2]) -> Mat4 {
        let (scale, z) = (self.half_extent(1.0).recip(), z.map(|entry| entry / (self.far - self.near)));
        let w = if self.is_orthographic() { [0.0, 1.0] } else { [-1.0, 0.0] };
        Mat4::from_cols_array_2d(&[
            [scale.x, 0.0, 0.0, 0.0],
            [0.0, flip * scale.y, 0.0, 0.0],
            [0.0, 0.0, z[0], w[0]],
            [0.0, 0.0, z[1], w[1]],
        ])
    }

    fn flip(&self) -> f32 {
        if self.is_flipped { -1.0 } else { 1.0 }
    }

    pub fn frustum(&self) -> Frustum {
        let mut frustum = Frustum::new(self.plain_projection() * self.view());
        // Taken from the matrix, the far plane would be the small difference of two large rows.
        let (forward, depth) = (self.forward(), self.forward().dot(self.position()));
        frustum.0[4..].copy_from_slice(&[forward.extend(-depth - self.near), (-forward).extend(depth + self.far)]);
        frustum.0[..2].iter_mut().for_each(|side| side.w += self.eye_separation.unwrap_or(0.0) / 2.0);
        frustum
    }

    /// What objects are sorted by.
    pub fn distance(&self, point: Vec3) -> f32 {
        let offset = point - self.position();
        if self.is_orthographic() { offset.dot(self.forward()) } else { offset.length() }
    }

    /// The pixels of the target that a box may cover.
    pub fn cover(&self, bounds: Bounds) -> Rect {
        let to_clip = self.projection() * self.view();
        let corners = bounds.corners().map(|corner| to_clip * corner.extend(1.0));
        if self.eye_separation.is_some() || corners.iter().any(|corner| corner.w <= 0.0) {
            return Rect { origin: [0; 2], size: self.size };
        }
        let size = Vec2::from(self.size.map(|side| side as f32));
        let pixels = corners.map(|clip| ((vec2(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size).clamp(Vec2::ZERO, size));
        let (low, high) =
            (pixels.into_iter().fold(size, Vec2::min).floor(), pixels.into_iter().fold(Vec2::ZERO, Vec2::max).ceil());
        Rect { origin: low.as_uvec2().into(), size: (high - low).as_uvec2().into() }
    }

    /// All that a shader knows of a camera.
    pub fn values(&self) -> Values {
        let (mut values, [width, height]) = (Values::default(), self.size.map(|side| side as f32));
        let (slope, far) = (self.far / self.near - 1.0, self.far);
        let half_height = if self.is_orthographic() { self.half_extent(0.0).y } else { DEFAULT_ORTHOGRAPHIC_SIZE };
        let is_orthographic = f32::from(self.is_orthographic());
        set_matrices(&mut values, self.view(), self.projection());
        if let Some(separation) = self.eye_separation {
            stereo::set_eyes(&mut values, self, separation);
        }
        values
            .set_matrix(sym!("unity_CameraProjection"), self.plain_projection())
            .set_matrix(sym!("unity_CameraInvProjection"), self.plain_projection().inverse())
            .set_matrix(sym!("unity_CameraToWorld"), self.camera_to_world)
            .set_matrix(sym!("unity_WorldToCamera"), self.camera_to_world.inverse())
            .set_vector(sym!("_WorldSpaceCameraPos"), self.position().extend(0.0))
            .set_vector(sym!("_ProjectionParams"), [self.flip(), self.near, far, 1.0 / far])
            .set_vector(sym!("_ScreenParams"), [width, height, 1.0 + 1.0 / width, 1.0 + 1.0 / height])
            .set_vector(sym!("_ZBufferParams"), [slope, 1.0, slope / far, 1.0 / far])
            .set_vector(
                sym!("unity_OrthoParams"),
                Vec4::new(half_height * self.aspect, half_height, 0.0, is_orthographic),
            )
            .set_vectors(sym!("unity_CameraWorldClipPlanes"), self.frustum().0);
        values
    }
}

/// The matrices that place vertices, which are not always the camera's.
pub fn set_matrices(values: &mut Values, view: Mat4, projection: Mat4) {
    values
        .set_matrix(sym!("unity_MatrixV"), view)
        .set_matrix(sym!("unity_MatrixInvV"), view.inverse())
        .set_matrix(sym!("glstate_matrix_projection"), projection)
        .set_matrix(sym!("unity_MatrixVP"), projection * view);
}
