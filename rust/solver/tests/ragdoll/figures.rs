//! Generated figures. A human faces +Z, with its soles at y = 0.

use glam::{Affine3A, Quat, Vec3};
use tangible_solver::{Figure, FigureBone};

/// Name, parent, start, end and the radius of its flesh. A "*" stands for both sides.
type Row = (&'static str, &'static str, [f32; 3], [f32; 3], f32);

const HUMAN: [Row; 12] = [
    ("Hips", "", [0.0, 0.92, 0.0], [0.0, 1.08, 0.0], 0.11),
    ("Spine", "Hips", [0.0, 1.08, 0.0], [0.0, 1.25, 0.0], 0.11),
    ("Chest", "Spine", [0.0, 1.25, 0.0], [0.0, 1.46, 0.0], 0.12),
    ("Neck", "Chest", [0.0, 1.46, 0.0], [0.0, 1.56, 0.0], 0.05),
    ("Head", "Neck", [0.0, 1.56, 0.0], [0.0, 1.78, 0.0], 0.09),
    (
        "*Collar",
        "Chest",
        [0.03, 1.42, 0.0],
        [0.18, 1.42, 0.0],
        0.05,
    ),
    (
        "*UpperArm",
        "*Collar",
        [0.18, 1.42, 0.0],
        [0.46, 1.42, 0.0],
        0.05,
    ),
    (
        "*LowerArm",
        "*UpperArm",
        [0.46, 1.42, 0.0],
        [0.72, 1.42, 0.0],
        0.035,
    ),
    (
        "*Hand",
        "*LowerArm",
        [0.72, 1.42, 0.0],
        [0.88, 1.42, 0.0],
        0.03,
    ),
    ("*UpperLeg", "Hips", [0.1, 0.9, 0.0], [0.1, 0.5, 0.0], 0.07),
    (
        "*LowerLeg",
        "*UpperLeg",
        [0.1, 0.5, 0.0],
        [0.1, 0.06, 0.0],
        0.05,
    ),
    (
        "*Foot",
        "*LowerLeg",
        [0.1, 0.04, 0.0],
        [0.1, 0.04, 0.2],
        0.04,
    ),
];

const DOG: [Row; 9] = [
    ("Hips", "", [0.0, 0.6, -0.3], [0.0, 0.6, 0.0], 0.1),
    ("Chest", "Hips", [0.0, 0.6, 0.0], [0.0, 0.6, 0.35], 0.12),
    ("Head", "Chest", [0.0, 0.65, 0.35], [0.0, 0.8, 0.55], 0.08),
    (
        "*UpperArm",
        "Chest",
        [0.1, 0.55, 0.28],
        [0.1, 0.3, 0.28],
        0.04,
    ),
    (
        "*LowerArm",
        "*UpperArm",
        [0.1, 0.3, 0.28],
        [0.1, 0.05, 0.28],
        0.03,
    ),
    (
        "*Hand",
        "*LowerArm",
        [0.1, 0.03, 0.28],
        [0.1, 0.03, 0.38],
        0.03,
    ),
    (
        "*UpperLeg",
        "Hips",
        [0.1, 0.55, -0.3],
        [0.1, 0.3, -0.3],
        0.05,
    ),
    (
        "*LowerLeg",
        "*UpperLeg",
        [0.1, 0.3, -0.3],
        [0.1, 0.05, -0.3],
        0.03,
    ),
    (
        "*Foot",
        "*LowerLeg",
        [0.1, 0.03, -0.3],
        [0.1, 0.03, -0.2],
        0.03,
    ),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Radians by which the arms hang below the horizontal, and the elbows are bent forwards.
    pub droop: f32,
    pub bend: f32,
    /// Turns the whole figure in the skeleton's space.
    pub turn: Quat,
    /// Bones have neither telling names nor telling axes.
    pub is_cryptic: bool,
}

#[derive(Clone)]
pub struct Model {
    /// With telling names.
    pub bones: Vec<FigureBone>,
    pub style: Style,
}

impl Model {
    pub fn human(style: Style) -> Self {
        Self::new(&HUMAN, style)
    }

    pub fn dog() -> Self {
        Self::new(&DOG, Style::default())
    }

    fn new(rows: &[Row], style: Style) -> Self {
        let mut bones: Vec<FigureBone> = Vec::new();
        for &(name, parent, start, end, radius) in rows {
            let sides: &[_] = match name.starts_with('*') {
                true => &[("Left", 1.0), ("Right", -1.0)],
                false => &[("", 1.0)],
            };
            for &(side, sign) in sides {
                let place = |point: [f32; 3]| {
                    let mut point = Vec3::from(point);
                    let mut swing =
                        |about: Vec3, turn: Quat| point = about + turn * (point - about);
                    if ["*LowerArm", "*Hand"].contains(&name) {
                        swing(
                            Vec3::new(0.46, 1.42, 0.0),
                            Quat::from_rotation_y(-style.bend),
                        );
                    }
                    if ["*UpperArm", "*LowerArm", "*Hand"].contains(&name) {
                        swing(
                            Vec3::new(0.18, 1.42, 0.0),
                            Quat::from_rotation_z(-style.droop),
                        );
                    }
                    style.turn * (point * Vec3::new(sign, 1.0, 1.0))
                };
                let (start, way) = (place(start), place(end) - place(start));
                let along = Quat::from_rotation_arc(Vec3::Y, way.normalize());
                let axes = match style.is_cryptic {
                    true => Quat::from_scaled_axis(Vec3::new(1.0, 0.3 * bones.len() as f32, sign)),
                    false => along,
                };
                let on_tube = |index: usize| {
                    let around =
                        Quat::from_rotation_y((index / 2) as f32 * std::f32::consts::FRAC_PI_6);
                    axes.inverse() * (way * (index % 2) as f32 + along * around * Vec3::X * radius)
                };
                let parent = parent.replace('*', side);
                bones.push(FigureBone {
                    name: name.replace('*', side),
                    parent: bones.iter().position(|bone| bone.name == parent),
                    rest: Affine3A::from_rotation_translation(axes, start),
                    vertices: (0..24).map(on_tube).collect(),
                });
            }
        }
        Self { bones, style }
    }

    pub fn figure(&self) -> Figure {
        let mut bones = self.bones.clone();
        for bone in bones.iter_mut().filter(|_| self.style.is_cryptic) {
            bone.name = "Bone".to_owned();
        }
        Figure::new(bones)
    }

    pub fn bone(&self, name: &str) -> usize {
        let found = self.bones.iter().position(|bone| bone.name == name);
        found.expect("the figure has that bone")
    }
}

/// Rest poses and conventions that must make no difference.
pub fn styles() -> [Style; 3] {
    let a_pose = Style {
        droop: 0.8,
        bend: 0.6,
        ..Style::default()
    };
    let cryptic = Style {
        turn: Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)
            * Quat::from_rotation_y(std::f32::consts::PI),
        is_cryptic: true,
        ..Style::default()
    };
    [Style::default(), a_pose, cryptic]
}
