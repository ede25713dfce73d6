use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, vec3};

use crate::reader::{Node, Table};

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    /// From local space to the world.
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// This transform, moved and turned as a table says.
    pub(crate) fn placed(self, table: &mut Table) -> Self {
        table.allow_one_of(&["rotation", "look_at"]);
        let position = table.get("position", Node::vector).map_or(self.position, Vec3::from);
        let rotation = table.get("rotation", Node::vector).map(|degrees| euler(degrees.into()));
        let aim = table.get("look_at", |node| match Vec3::from(node.vector()?) {
            target if target == position => node.reject("`look_at` equals `position`, which gives no direction"),
            target => Some(look_rotation(target - position)),
        });
        Self { position, rotation: rotation.or(aim).unwrap_or(self.rotation), ..self }
    }
}

/// Turns about Z, then X, then Y, as Unity does.
pub fn euler(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// Points +Z along `forward` with no roll. Looking straight up or down, +X stays to the right.
pub fn look_rotation(forward: Vec3) -> Quat {
    let level = libm::hypotf(forward.x, forward.z);
    let yaw = if level == 0.0 { 0.0 } else { libm::atan2f(forward.x, forward.z) };
    Quat::from_euler(EulerRot::YXZ, yaw, libm::atan2f(-forward.y, level), 0.0)
}

/// Through a point of a cube's face, which runs from 0 to 1 rightwards and downwards. The faces are Direct3D's: +X, -X,
/// +Y, -Y, +Z and -Z.
pub fn cube_direction(face: usize, at: Vec2) -> Vec3 {
    let Vec2 { x: s, y: t } = at * 2.0 - 1.0;
    [vec3(1.0, -t, -s), vec3(-1.0, -t, s), vec3(s, 1.0, t), vec3(s, -1.0, -t), vec3(s, -t, 1.0), vec3(-s, -t, -1.0)]
        [face]
        .normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_axes(rotation: Quat, right: Vec3, forward: Vec3) {
        assert!((rotation * Vec3::X).abs_diff_eq(right, 1e-4), "{}", rotation * Vec3::X);
        assert!((rotation * Vec3::Z).abs_diff_eq(forward, 1e-4), "{}", rotation * Vec3::Z);
    }

    #[test]
    fn euler_angles_apply_z_then_x_then_y() {
        // X goes to Y, to Z, and back to X; Z stays, goes to -Y, and stays.
        assert_axes(euler(Vec3::splat(90.0)), Vec3::X, Vec3::NEG_Y);
        let (right, forward) = (Vec3::new(0.866, 0.0, 0.5), Vec3::new(-0.3214, -0.766, 0.5567));
        assert_axes(euler(Vec3::new(50.0, -30.0, 0.0)), right, forward);
    }

    #[test]
    fn looking_keeps_the_horizon_level() {
        assert_axes(look_rotation(Vec3::new(4.0, 3.0, 0.0)), Vec3::NEG_Z, Vec3::new(0.8, 0.6, 0.0));
        assert_axes(look_rotation(-Vec3::Y), Vec3::X, Vec3::NEG_Y);
        assert_axes(look_rotation(Vec3::Y), Vec3::X, Vec3::Y);
    }

    #[test]
    fn a_point_is_scaled_then_turned_then_moved() {
        let transform =
            Transform { position: Vec3::Y, rotation: euler(Vec3::Y * 90.0), scale: Vec3::new(1.0, 1.0, 3.0) };
        assert!(transform.matrix().transform_point3(Vec3::Z).abs_diff_eq(Vec3::new(3.0, 1.0, 0.0), 1e-5));
    }
}
