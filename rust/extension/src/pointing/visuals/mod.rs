//! Places the beam, the cursor, the touch ring and the arc.

mod piece;

use glam::{Affine3A, Quat, Vec3};
use godot::classes::MultiMesh;
use godot::prelude::*;
use tangible_interaction::pointing::{Hit, Mode};

use self::piece::{Appearance, Form, Piece};
use super::settings::Status;
use super::target::Target;
use super::teleport::Landing;
use crate::convert::{self, ToEngine};

/// Meters. The length of a beam that hits nothing.
const IDLE_BEAM: f32 = 0.5;
/// Meters from the knuckle to the start of the beam, which clears the fingers.
const BEAM_GAP: f32 = 0.06;
/// Meters above a panel from which the touch ring starts to close.
const RING_TRAVEL: f32 = 0.1;

/// The raycaster's properties for its visuals.
pub struct Look {
    pub hover_color: Color,
    pub active_color: Color,
    pub invalid_color: Color,
    pub beam: Option<Gd<PackedScene>>,
    pub cursor: Option<Gd<PackedScene>>,
    pub touch_ring: Option<Gd<PackedScene>>,
    pub arc: Option<Gd<PackedScene>>,
}

/// How near the hand is to pressing.
#[derive(Clone, Copy)]
pub struct Cue {
    /// From 0 to 1, by pinch or trigger.
    pub squeeze: f32,
    /// World units from the fingertip's skin to the panel that it hovers over.
    pub clearance: f32,
    pub world_scale: f32,
}

pub struct Visuals {
    beam: Piece,
    cursor: Piece,
    touch_ring: Piece,
    landing: Piece,
    arc: Piece,
}

impl Default for Visuals {
    fn default() -> Self {
        Self {
            beam: Piece::new("Beam", Form::Beam),
            cursor: Piece::new("Cursor", Form::Ring { diameter: 0.03 }),
            touch_ring: Piece::new("TouchRing", Form::Ring { diameter: 0.012 }),
            landing: Piece::new("Landing", Form::Ring { diameter: 0.6 }),
            arc: Piece::new("Arc", Form::Segments),
        }
    }
}

impl Visuals {
    pub fn show(&mut self, parent: &Gd<Node3D>, look: &Look, status: &Status, cue: Option<Cue>) {
        let drawable =
            parent.is_visible_in_tree() && convert::pose(parent.get_global_transform()).is_some();
        let scene = cue
            .filter(|_| drawable)
            .map(|cue| Scene { look, status, cue });
        let scene = scene.as_ref();

        let pieces = [
            (&mut self.beam, &look.beam, scene.and_then(Scene::beam)),
            (
                &mut self.cursor,
                &look.cursor,
                scene.and_then(Scene::cursor),
            ),
            (
                &mut self.touch_ring,
                &look.touch_ring,
                scene.and_then(Scene::touch_ring),
            ),
            (&mut self.landing, &look.arc, scene.and_then(Scene::landing)),
            (&mut self.arc, &None, scene.and_then(Scene::arc)),
        ];
        for (piece, source, placement) in pieces {
            piece.update(parent, source.as_ref(), placement);
        }
        if let (Some(scene), Some(landing), Some(segments)) =
            (scene, &status.landing, self.arc.segments())
        {
            lay_out(segments, landing, scene.cue.world_scale);
        }
    }

    pub fn clear(&mut self) {
        let Self {
            beam,
            cursor,
            touch_ring,
            landing,
            arc,
        } = self;
        for piece in [beam, cursor, touch_ring, landing, arc] {
            piece.clear();
        }
    }
}

/// Where each piece belongs in this tick. None hides it.
struct Scene<'a> {
    look: &'a Look,
    status: &'a Status,
    cue: Cue,
}

impl Scene<'_> {
    fn beam(&self) -> Option<Appearance> {
        let (aim, scale) = (self.status.aim, self.cue.world_scale);
        let end = match self.status.hit {
            Some(_) => self.ray_hit()?.position,
            None => aim.at(IDLE_BEAM * scale),
        };
        let (direction, length) = (end - aim.origin).normalize_and_length();
        let start = aim.origin + direction * BEAM_GAP * scale;
        let length = Some(length - BEAM_GAP * scale).filter(|&length| length > 1e-3)?;
        Some(Appearance {
            transform: facing(start, -direction, Vec3::new(scale, scale, length)),
            color: self.color(),
            amount: 1.0,
        })
    }

    fn cursor(&self) -> Option<Appearance> {
        let hit = self.ray_hit()?;
        let distance = hit.position.distance(self.status.aim.origin);
        let squeeze = if self.status.pressed {
            1.0
        } else {
            0.6 * self.cue.squeeze
        };
        let size = distance.max(0.5 * self.cue.world_scale) * (1.0 - 0.3 * squeeze);
        Some(Appearance {
            transform: facing(
                hit.position + hit.normal * 0.002 * size,
                hit.normal,
                Vec3::splat(size),
            ),
            color: self.color(),
            amount: squeeze,
        })
    }

    fn touch_ring(&self) -> Option<Appearance> {
        let hit = self.status.hit.filter(|hit| hit.mode == Mode::UiTouch)?;
        let scale = self.cue.world_scale;
        let openness = (self.cue.clearance / (RING_TRAVEL * scale)).clamp(0.0, 1.0);
        let size = Vec3::splat(scale * (1.0 + 2.0 * openness));
        Some(Appearance {
            transform: facing(hit.position + hit.normal * 0.001 * scale, hit.normal, size),
            color: self.color(),
            amount: f32::from(self.status.pressed),
        })
    }

    fn landing(&self) -> Option<Appearance> {
        let landing = self.status.landing.as_ref()?;
        let scale = self.cue.world_scale;
        let normal = landing.contact.as_ref().map_or(Vec3::Y, |hit| hit.normal);
        let position = *landing.points().last()? + normal * 0.01 * scale;
        Some(Appearance {
            transform: facing(position, normal, Vec3::splat(scale)),
            color: self.arc_color(landing),
            amount: if landing.valid {
                f32::from(self.status.pressed)
            } else {
                -1.0
            },
        })
    }

    fn arc(&self) -> Option<Appearance> {
        let landing = self
            .status
            .landing
            .as_ref()
            .filter(|_| self.look.arc.is_none())?;
        Some(Appearance {
            transform: Transform3D::new(Basis::IDENTITY, landing.points().first()?.godot()),
            color: self.arc_color(landing),
            amount: 0.0,
        })
    }

    fn ray_hit(&self) -> Option<Hit<Target>> {
        let hit = self.status.hit;
        hit.filter(|hit| matches!(hit.mode, Mode::UiRay | Mode::Object))
    }

    fn color(&self) -> Color {
        if self.status.pressed {
            self.look.active_color
        } else {
            self.look.hover_color
        }
    }

    fn arc_color(&self, landing: &Landing) -> Color {
        if landing.valid {
            self.look.active_color
        } else {
            self.look.invalid_color
        }
    }
}

/// With +Z along `normal`, and +Y as upright as that allows.
fn facing(position: Vec3, normal: Vec3, scale: Vec3) -> Transform3D {
    let x = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
    let [x, y, z] = [x * scale.x, normal.cross(x) * scale.y, normal * scale.z].map(Vec3::godot);
    Transform3D::new(Basis::from_cols(x, y, z), position.godot())
}

/// Relative to the arc's start. An invalid arc is dashed, so that color is not its only sign.
fn lay_out(segments: &mut MultiMesh, landing: &Landing, world_scale: f32) {
    let points = landing.points();
    let fill = if landing.valid { 1.0 } else { 0.55 };
    for (index, ends) in (0..).zip(points.windows(2)) {
        let center = ends[0].midpoint(ends[1]) - points[0];
        let (direction, length) = (ends[1] - ends[0]).normalize_and_length();
        // Thicker with distance, so that the far end stays visible.
        let radius = 0.002 * (world_scale + center.length());
        let transform = Affine3A::from_scale_rotation_translation(
            Vec3::new(radius, length * fill, radius),
            Quat::from_rotation_arc(Vec3::Y, direction),
            center,
        );
        segments.set_instance_transform(index, transform.godot());
    }
    segments.set_visible_instance_count(points.len() as i32 - 1);
}
