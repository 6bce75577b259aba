//! The one place where Godot's math types become glam's, and back.

use glam::{Affine3A, DAffine2, DVec2, Mat3, Quat, Vec3};
use godot::prelude::*;
use tangible_hand::Pose;

pub trait ToGlam {
    type Output;

    fn glam(self) -> Self::Output;
}

pub trait ToEngine {
    type Output;

    fn godot(self) -> Self::Output;
}

macro_rules! convert {
    ($godot:ty, $glam:ty, |$g:ident| $to_glam:expr, |$m:ident| $to_godot:expr) => {
        impl ToGlam for $godot {
            type Output = $glam;

            fn glam(self) -> $glam {
                let $g = self;
                $to_glam
            }
        }

        impl ToEngine for $glam {
            type Output = $godot;

            fn godot(self) -> $godot {
                let $m = self;
                $to_godot
            }
        }
    };
}

convert!(Vector3, Vec3, |v| Vec3::new(v.x, v.y, v.z), |v| {
    Vector3::new(v.x, v.y, v.z)
});
convert!(
    Quaternion,
    Quat,
    |q| Quat::from_xyzw(q.x, q.y, q.z, q.w),
    |quat| Quaternion::new(quat.x, quat.y, quat.z, quat.w)
);
convert!(
    Basis,
    Mat3,
    |b| Mat3::from_cols(b.col_a().glam(), b.col_b().glam(), b.col_c().glam()),
    |m| Basis::from_cols(m.x_axis.godot(), m.y_axis.godot(), m.z_axis.godot())
);
convert!(
    Transform3D,
    Affine3A,
    |t| Affine3A::from_mat3_translation(t.basis.glam(), t.origin.glam()),
    |a| Transform3D::new(
        Mat3::from(a.matrix3).godot(),
        Vec3::from(a.translation).godot()
    )
);

convert!(
    Vector2,
    DVec2,
    |v| DVec2::new(v.x.into(), v.y.into()),
    |v| Vector2::new(v.x as f32, v.y as f32)
);
convert!(
    Transform2D,
    DAffine2,
    |t| DAffine2::from_cols(t.a.glam(), t.b.glam(), t.origin.glam()),
    |a| Transform2D::from_cols(a.x_axis.godot(), a.y_axis.godot(), a.translation.godot())
);

impl ToEngine for Pose {
    type Output = Transform3D;

    fn godot(self) -> Transform3D {
        Transform3D::new(
            Mat3::from_quat(self.rotation).godot(),
            self.translation.godot(),
        )
    }
}

/// Splits a transform into a pose and a scale, whose X is negative if it mirrors.
/// None if the transform is singular or not finite.
pub fn pose_and_scale(transform: Transform3D) -> Option<(Pose, Vec3)> {
    let (scale, rotation, translation) = transform.glam().to_scale_rotation_translation();
    let pose = Pose::from_parts(translation, rotation.normalize());
    (pose.is_finite() && scale.is_finite() && scale.abs().min_element() > 1e-9)
        .then_some((pose, scale))
}

/// The transform without its scale. None if it is singular or not finite.
pub fn pose(transform: Transform3D) -> Option<Pose> {
    pose_and_scale(transform).map(|(pose, _)| pose)
}

/// Splits a transform into a pose, and the scale and shear that come before it.
/// None if the transform is singular or not finite.
pub fn pose_and_stretch(transform: Transform3D) -> Option<(Pose, Mat3)> {
    let basis = transform.basis.glam();
    let y = basis.y_axis.try_normalize()?;
    let z = basis.z_axis.reject_from_normalized(y).try_normalize()?;
    let axes = Mat3::from_cols(y.cross(z), y, z);
    let pose = Pose::from_parts(transform.origin.glam(), Quat::from_mat3(&axes).normalize());
    let stretch = axes.transpose() * basis;
    // Rounding in a turned body must not make its shapes differ from those of an unturned one.
    let stretch = if stretch.abs_diff_eq(Mat3::IDENTITY, 1e-4) {
        Mat3::IDENTITY
    } else {
        stretch
    };
    (pose.is_finite() && stretch.determinant().is_normal()).then_some((pose, stretch))
}
