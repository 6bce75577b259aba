//! Reads a raycaster's properties for a tick.

use godot::classes::Camera3D;
use godot::prelude::*;
use tangible_hand::Side;
use tangible_interaction::pointing::{AimSettings, ArcSettings, DragSettings, Priorities};

use super::HandRaycaster;
use crate::pointing::settings::Settings;
use crate::pointing::teleport::TeleportSettings;
use crate::pointing::visuals::Look;

impl HandRaycaster {
    pub fn settings(&self) -> Settings {
        let priorities = [
            self.ui_touch_priority,
            self.ui_raycaster_priority,
            self.object_raycaster_priority,
            self.teleport_priority,
        ];
        Settings {
            enabled: self.use_raycaster,
            side: Side::BOTH.get(self.side as usize).copied(),
            tracker: self.tracker.clone(),
            head: self.head.get(),
            hand: self.hand_collider.get().map(|hand| hand.instance_id()),
            notifies_objects: !self.ignore_physics_raycaster,
            index_point: self.index_point.get(),
            knuckle: self.knuckle.get(),
            aim: AimSettings {
                head_downward_offset: self.head_downward_offset.get(),
                head_side_offset: self.head_side_offset.get(),
                following_distance: self.following_distance.get(),
                vertical_weight: self.vertical_weight.get(),
                horizon_weight: self.horizon_weight.get(),
            },
            priorities: Priorities(priorities),
            touch_mask: self.ui_touch_mask as u32,
            touch_radius: self.touch_collider_radius.get(),
            focus_distance: self.focus_distance.get(),
            ui_mask: self.ui_raycaster_mask as u32,
            points_while_holding: match self.ray_while_holding {
                Self::HOLDING_RAY_IN_PAUSE => {
                    self.base().is_inside_tree() && self.base().get_tree().is_paused()
                }
                other => other == Self::HOLDING_RAY_ALWAYS,
            },
            drag: DragSettings {
                threshold_min: self.drag_threshold_min.get(),
                threshold_coefficient: self.drag_threshold_coefficient.get(),
                scale: self.drag_scale_coefficient.get(),
            },
            object_mask: self.object_mask as u32,
            object_reach: self.object_ray_max_distance.get(),
            cast_radius: self.cast_radius.get(),
            teleport: self.teleport_settings(),
            physics_root: self.physics_root.get(),
        }
    }

    pub(super) fn teleport_settings(&self) -> TeleportSettings {
        TeleportSettings {
            valid_mask: self.valid_terrain_mask as u32,
            forbidden_mask: (self.invalid_terrain_mask | self.block_mask) as u32,
            obstacle_mask: self.obstacle_mask as u32,
            max_slope: self.teleport_max_slope.get().to_radians(),
            moves_player: self.move_origin,
            arc: ArcSettings {
                max_distance: self.teleport_max_distance.get(),
                min_angle: self.min_angle.get().to_radians(),
                max_angle: self.max_angle.get().to_radians(),
                flexible_angle: self.flexible_angle.get().to_radians(),
            },
        }
    }

    pub fn look(&self) -> Look {
        Look {
            hover_color: self.hover_color,
            active_color: self.active_color,
            invalid_color: self.invalid_color,
            beam: self.beam_scene.clone(),
            cursor: self.cursor_scene.clone(),
            touch_ring: self.touch_ring_scene.clone(),
            arc: self.arc_scene.clone(),
        }
    }

    pub fn camera_for_events(&self) -> Option<Gd<Camera3D>> {
        let current = || self.base().get_viewport()?.get_camera_3d();
        self.event_camera.get().or_else(current)
    }
}
