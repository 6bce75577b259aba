//! Gathers all that one tick knows about a hand: its ray, its fingertip and its physics hand.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::gesture::{Intent, pinch_strength};
use tangible_hand::{HandPose, Joint, Pose, Side};
use tangible_interaction::pointing::{Aim, Fingertip, Selection, Selector, Stabilizer, Stance};

use super::settings::Settings;
use crate::convert::{self, ToGlam};
use crate::grab::hand_state::{self, Role};
use crate::grab::registry;
use crate::report::{self, WarnOnce};
use crate::tracking::{HandInput, HandSample, PlaySpace, find_origin};

/// Who the hand belongs to, whether it is tracked or not.
pub struct Player {
    pub side: Side,
    pub origin: Option<Gd<Node3D>>,
    pub space: PlaySpace,
    pub physics_root: Option<Gd<Node3D>>,
    pub physics_hand: Option<InstanceId>,
    pub query_proxies: Option<Rc<[Rid]>>,
    /// The hand touches or holds something, so a pinch is meant for that.
    pub busy: bool,
    /// What it holds, if it may point at panels all the same.
    pub tool: Option<InstanceId>,
    /// The physics hand's index tip and its radius.
    solved_tip: Option<(Vec3, f32)>,
}

impl Player {
    pub fn find(node: &Gd<Node3D>, settings: &Settings, side: Side) -> Self {
        let origin = find_origin(&node.clone().upcast());
        let key = (origin.as_ref().map(Gd::instance_id), side);
        let mut player = Self {
            side,
            space: PlaySpace::of(origin.as_ref()),
            origin: origin.map(Gd::upcast),
            physics_root: settings.physics_root.clone(),
            physics_hand: settings.hand,
            query_proxies: None,
            busy: registry::is_at_manipulator(key),
            tool: None,
            solved_tip: None,
        };
        hand_state::with_all(|all| {
            let own = all.iter().find_map(|entry| {
                let same_hand = (entry.origin, entry.side) == key;
                let chosen = settings.hand.map_or(same_hand, |hand| hand == entry.node);
                match &entry.role {
                    Role::Physical(hand) if chosen => Some((entry.node, hand)),
                    _ => None,
                }
            });
            let Some((id, hand)) = own else { return };
            let tip =
                |pose: &HandPose| (pose.position(Joint::IndexTip), pose.radius(Joint::IndexTip));
            let root = || Gd::try_from_instance_id(hand.physics_root?).ok();
            player.physics_hand = Some(id);
            player.physics_root = player.physics_root.take().or_else(root);
            player.query_proxies = Some(hand.query_proxies.clone());
            player.busy |= hand.touching || registry::is_full(id);
            player.tool = registry::held_by(id).filter(|_| settings.points_while_holding);
            player.solved_tip = hand.solved.as_ref().map(tip);
        });
        player
    }
}

/// A tracked hand, in world space.
pub struct Reading {
    pub hand: HandPose,
    pub aim: Aim,
    /// The same ray in play space.
    pub play_aim: Aim,
    pub selection: Selection,
    /// From 0 to 1: how near the hand is to pressing.
    pub squeeze: f32,
    pub tip: Fingertip,
    pub stance: Stance,
    /// This is another hand or device than in the last tick, or the first after a gap.
    pub fresh: bool,
}

#[derive(PartialEq)]
struct Device {
    side: Side,
    tracker: StringName,
    controller: bool,
}

#[derive(Default)]
pub struct Reader {
    input: HandInput,
    source: Option<Device>,
    pub stabilizer: Stabilizer,
    pub intent: Intent,
    selector: Selector,
    headless: WarnOnce,
}

impl Reader {
    pub fn forget(&mut self) {
        self.source = None;
    }

    pub fn read(
        &mut self,
        node: &Gd<Node3D>,
        settings: &Settings,
        player: &Player,
        delta: f32,
    ) -> Option<Reading> {
        let previous = self.source.take();
        let sample = self
            .input
            .read(player.side, &settings.tracker, true, delta)?;
        self.source = Some(Device {
            side: player.side,
            tracker: settings.tracker.clone(),
            controller: sample.controller.is_some(),
        });
        let fresh = self.source != previous;
        if fresh {
            (self.stabilizer, self.intent, self.selector) = Default::default();
        }

        let space = &player.space;
        let head = self.find_head(node, settings);
        let play_head = head.map(|head| space.in_play_space(&head));
        let play_aim = self.aim(settings, player, &sample, play_head);
        let hand = sample.pose.transformed(&space.pose, space.world_scale);
        self.intent.update(&sample.reading(), delta);
        let eyes = play_head.map(|head| head.translation);
        let selection = self.selector.update(&self.intent, &sample.pose, eyes);
        let is_full = player.tool.is_some() && sample.controller.is_none();
        let selection = (self.selector).or_index(selection, is_full.then_some(&sample.pose), delta);
        let squeeze = sample.controller.map_or_else(
            || pinch_strength(&sample.pose, 1.0),
            |buttons| buttons.trigger,
        );
        let index_point = position_of(settings.index_point.as_ref());
        // The reference frame moves play space, but the floor stays with the origin.
        let floor = pose_of(player.origin.as_ref()).unwrap_or(space.pose);
        let above_feet = head.unwrap_or(hand[Joint::Wrist]).translation;
        let up = floor.rotation * Vec3::Y;
        Some(Reading {
            aim: play_aim.transformed(&space.pose, space.world_scale),
            play_aim,
            selection,
            squeeze,
            tip: Fingertip {
                tracked: index_point.unwrap_or(hand.position(Joint::IndexTip)),
                physical: player.solved_tip.filter(|_| index_point.is_none()),
                radius: settings.touch_radius * space.world_scale,
                world_scale: space.world_scale,
            },
            stance: Stance::new(floor.translation, up, above_feet, space.world_scale),
            hand,
            fresh,
        })
    }

    fn find_head(&mut self, node: &Gd<Node3D>, settings: &Settings) -> Option<Pose> {
        let camera = || Some(node.get_viewport()?.get_camera_3d()?.upcast());
        let head = pose_of(settings.head.as_ref()).or_else(|| pose_of(camera().as_ref()));
        if head.is_some() {
            self.headless.rearm();
        } else if settings.enabled {
            self.headless.warn(|| {
                let name = report::describe(&node.clone().upcast());
                format!("{name} has no head, so its ray is not steadied. Add a camera or set head.")
            });
        }
        head
    }

    /// In play space, as `head` is.
    fn aim(
        &mut self,
        settings: &Settings,
        player: &Player,
        sample: &HandSample,
        head: Option<Pose>,
    ) -> Aim {
        let custom = position_of(settings.knuckle.as_ref()).map(|point| {
            player
                .space
                .in_play_space(&Pose::from_translation(point))
                .translation
        });
        let knuckle = custom.unwrap_or(sample.pose.position(Joint::MiddleProximal));
        match (sample.aim.filter(|_| custom.is_none()), head) {
            (Some(aim), _) => Aim::along(aim.translation, aim.rotation * Vec3::NEG_Z),
            (None, Some(head)) => self
                .stabilizer
                .aim(&settings.aim, player.side, &head, knuckle),
            (None, None) => Aim::along(knuckle, sample.pose[Joint::Wrist].rotation * Vec3::Y),
        }
    }
}

fn pose_of(node: Option<&Gd<Node3D>>) -> Option<Pose> {
    convert::pose(
        node.filter(|node| node.is_inside_tree())?
            .get_global_transform(),
    )
}

fn position_of(node: Option<&Gd<Node3D>>) -> Option<Vec3> {
    let position = node
        .filter(|node| node.is_inside_tree())?
        .get_global_position();
    position.is_finite().then(|| position.glam())
}
