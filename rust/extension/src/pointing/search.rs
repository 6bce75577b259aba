//! What each mode would hit in this tick.

use godot::classes::{Area3D, XrNode3D};
use godot::prelude::*;
use tangible_hand::gesture::pinch_point;
use tangible_interaction::pointing::{Aim, Hit, Mode, Poke, Surface, Touch};

use super::casts::{Casts, Contact, Filter};
use super::panel::{HandPanel3D, PanelFace};
use super::reading::{Player, Reading};
use super::settings::Settings;
use super::target::{Listener, Picking, Target};
use super::teleport::Landing;
use crate::tracking::standard_tracker_name;

/// Meters. How far the ray reaches for panels.
pub const PANEL_REACH: f32 = 100.0;
/// Meters beyond the focus distance at which touch hands back to the ray, so they never flicker.
const FOCUS_HYSTERESIS: f32 = 0.005;
/// Meters about the pinch point. A pinch this close to a body is an attempt to take it.
const GRASP_RADIUS: f32 = 0.025;

/// A panel that takes input, and what this hand's fingertip does to it.
pub struct Nearby {
    pub face: PanelFace,
    pub touch: Touch,
    pub poke: Poke,
}

/// A hit, and what a press on it would have to remember.
pub struct Find {
    pub hit: Hit<Target>,
    pub detail: Detail,
}

#[expect(
    clippy::large_enum_variant,
    reason = "lives for one tick, on the stack"
)]
pub enum Detail {
    Touch(Poke),
    Panel(Surface),
    Object,
    Ground(Landing),
}

pub struct Search<'a> {
    pub node: InstanceId,
    pub settings: &'a Settings,
    pub player: &'a Player,
    pub reading: &'a Reading,
    pub panels: &'a [Nearby],
    pub picking: &'a Picking,
    pub casts: Casts<'a>,
}

impl Search<'_> {
    /// The hit of the first mode that has one. `current` is the mode of the last tick.
    pub fn best(&mut self, current: Mode) -> Option<Find> {
        let mut modes = self.settings.priorities.in_order();
        modes.find_map(|mode| match mode {
            Mode::UiTouch => self.touch(current == mode),
            Mode::UiRay if self.player.tool.is_some() => self.panel(),
            _ if self.player.busy => None,
            Mode::UiRay => self.panel(),
            Mode::Object => self.object(),
            Mode::Teleport => self.ground(),
            Mode::None => None,
        })
    }

    fn touch(&self, focused: bool) -> Option<Find> {
        let slack = if focused { FOCUS_HYSTERESIS } else { 0.0 };
        let focus = (self.settings.focus_distance + slack) * self.player.space.world_scale;
        let (_, Nearby { face, poke, .. }) = self
            .on_layers(self.settings.touch_mask)
            .filter_map(|panel| {
                let near = panel.poke.clearance.filter(|&height| height <= focus);
                Some((panel.poke.entry.map(|_| -1.0).or(near)?, panel))
            })
            .filter(|(_, panel)| !self.carries(&panel.face))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let position = face.surface.to_world(poke.entry.unwrap_or(poke.spot));
        Some(Find {
            hit: face.hit(Mode::UiTouch, position),
            detail: Detail::Touch(*poke),
        })
    }

    fn panel(&mut self) -> Option<Find> {
        let aim = self.reading.aim;
        let reach = PANEL_REACH * self.player.space.world_scale;
        let (distance, face) = self
            .on_layers(self.settings.ui_mask)
            .filter_map(|panel| Some((panel.face.surface.distance(&aim, reach)?, panel.face)))
            .filter(|(_, face)| !self.carries(face))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(_, face)| face.surface.normal().dot(aim.direction) < 0.0)?;
        // It stops short, so that the wall that a panel hangs on does not hide it.
        let end = aim.at(distance * 0.999);
        let filter = Filter::bodies(self.settings.ui_mask);
        let cast = |casts: &mut Casts| casts.ray(aim.origin, end, filter);
        self.casts
            .skipping(cast, is::<HandPanel3D>)
            .is_none()
            .then(|| Find {
                hit: face.hit(Mode::UiRay, aim.at(distance)),
                detail: Detail::Panel(face.surface),
            })
    }

    fn object(&mut self) -> Option<Find> {
        let (settings, aim) = (self.settings, self.reading.aim);
        let filter = Filter {
            mask: settings.object_mask,
            areas: true,
        };
        let responds = |hit: &Contact| hit.body.iter().any(|body| self.picking.responds(body));
        let contact = self.casts.skipping(
            |casts| casts.sphere(&aim, settings.object_reach, settings.cast_radius, filter),
            // Trigger volumes are invisible, so they hide nothing.
            |hit| is::<Area3D>(hit) && !responds(hit),
        );
        let listener = self.object_listener();
        Some(Find {
            hit: hit_on(&contact.filter(responds)?, Mode::Object, listener)?,
            detail: Detail::Object,
        })
    }

    pub fn object_listener(&self) -> Listener {
        if self.settings.notifies_objects {
            Listener::Object
        } else {
            Listener::Nothing
        }
    }

    fn ground(&mut self) -> Option<Find> {
        let landing = self.trace(&self.reading.aim)?;
        let hit = hit_on(landing.contact.as_ref()?, Mode::Teleport, Listener::Nothing)?;
        (!self.is_grasping()).then_some(Find {
            hit,
            detail: Detail::Ground(landing),
        })
    }

    pub fn trace(&mut self, aim: &Aim) -> Option<Landing> {
        let stance = &self.reading.stance;
        let rig = [&self.player.origin, &self.player.physics_root].map(Option::as_ref);
        Landing::trace(&self.settings.teleport, aim, stance, rig, &mut self.casts)
    }

    /// Also true just before a physics hand touches, and where there is none.
    pub fn is_grasping(&mut self) -> bool {
        let teleport = &self.settings.teleport;
        let solid = self.settings.object_mask | teleport.valid_mask | teleport.obstacle_mask;
        let radius = GRASP_RADIUS * self.player.space.world_scale;
        let point = pinch_point(&self.reading.hand);
        self.player.busy
            || self
                .casts
                .sphere_overlaps(point, radius, Filter::bodies(solid))
    }

    pub fn on_layers(&self, mask: u32) -> impl Iterator<Item = &Nearby> {
        let panels = self.panels.iter();
        panels.filter(move |panel| panel.face.layer & mask != 0)
    }

    /// Whether the panel rides on this hand, as a wrist menu does.
    fn carries(&self, face: &PanelFace) -> bool {
        let side = self.player.side;
        let follows_hand = |tracker: StringName| {
            let names = [
                standard_tracker_name(side).to_owned(),
                format!("{}_hand", side.name()),
                format!("/tangible/hand/{}", side.name()),
            ];
            names.contains(&tracker.to_string())
                || (!tracker.is_empty() && tracker == self.settings.tracker)
        };
        let panel = Gd::<Node>::try_from_instance_id(face.id).ok();
        std::iter::successors(panel, |node| node.get_parent()).any(|node| {
            let id = node.instance_id();
            let tracked = node.try_cast::<XrNode3D>();
            id == self.node
                || Some(id) == self.player.physics_hand
                || tracked.is_ok_and(|node| follows_hand(node.get_tracker()))
        })
    }
}

fn is<T: Inherits<Node3D>>(contact: &Contact) -> bool {
    let body = contact.body.clone();
    body.is_some_and(|body| body.try_cast::<T>().is_ok())
}

fn hit_on(contact: &Contact, mode: Mode, listener: Listener) -> Option<Hit<Target>> {
    let id = contact.body.as_ref()?.instance_id();
    let target = Target { id, listener };
    target.live_node().map(|_| Hit {
        mode,
        target,
        position: contact.position,
        normal: contact.normal,
        shape: contact.shape,
    })
}
