//! Connects a `PhysicsHandSkeleton` to the solver's hand.

mod feeling;
mod ghost_source;
mod grips;
mod haptics;
mod input;
mod methods;
mod notices;
mod puller;
mod pulling;
mod yielding;

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::gesture::Reading;
use tangible_hand::{HandPose, Joint, Side};
use tangible_interaction::grab::{GrabState, Route};
use tangible_solver::{ActorId, HandBone, Other, PhysicsHand, Tracking, World};

use ghost_source::GhostSource;
use haptics::Haptics;
use notices::{Notice, Notices};
use puller::Puller;
use yielding::Yielding;

use crate::grab::hand_state::{self, HandState, Motor, PhysicalHand, Role};
use crate::grab::registry::{self, Grabber, Reach};
use crate::grab::{catalog, relations};
use crate::hand::{HandConfig, HandView, PhysicsHandSkeleton, Presenter};
use crate::simulation::{Member, Needs, Report, Surroundings, convert_shape};
use crate::tracking::PublishedTracker;

pub fn new_hand(node: InstanceId, world: &mut World) -> Box<dyn Member> {
    let output = PublishedTracker::default();
    Box::new(Hand {
        id: node,
        node: Gd::try_from_instance_id(node).ok(),
        presenter: Rc::default(),
        pose_updated: Rc::new("pose_updated".into()),
        hand: PhysicsHand::new(world, Side::Left),
        config: None,
        source: GhostSource::new(&output),
        output,
        notices: Notices::default(),
        haptics: Haptics::default(),
        puller: Puller::default(),
        yielding: Yielding::default(),
        last_pose: None,
    })
}

struct Hand {
    id: InstanceId,
    /// It may have been freed. Finding it by its id would cost a cast on each use.
    node: Option<Gd<PhysicsHandSkeleton>>,
    /// The node's own, from the first tick on.
    presenter: Rc<Presenter>,
    pose_updated: Rc<StringName>,
    hand: PhysicsHand,
    config: Option<HandConfig>,
    source: GhostSource,
    output: PublishedTracker,
    notices: Notices,
    haptics: Haptics,
    puller: Puller,
    yielding: Yielding,
    /// In world space. It outlasts tracking, so that scripts never read a pose at the origin.
    last_pose: Option<HandPose>,
}

impl Hand {
    fn live_node(&self) -> Option<Gd<PhysicsHandSkeleton>> {
        self.node
            .as_ref()
            .filter(|node| node.is_instance_valid())
            .cloned()
    }

    fn held_node(&self, surroundings: &Surroundings) -> Option<InstanceId> {
        surroundings.node(Other::Body(self.hand.held()?))
    }

    /// What it holds, or would take or pull.
    fn target_node(&self, surroundings: &Surroundings) -> Option<InstanceId> {
        match self.hand.grab_state().target() {
            Some(body) => surroundings.node(Other::Body(body)),
            None => self.puller.target(),
        }
    }

    /// What has happened since the last call, for [`notices::emit`].
    fn take_notices(&mut self, surroundings: &Surroundings) -> Vec<Notice> {
        let pulse = self.feel();
        let mut notices = self.notices.take(&mut self.hand.events, surroundings);
        notices.splice(..0, pulse.map(Notice::Pulse));
        let state = relations::State {
            target: self.target_node(surroundings),
            holds: self.hand.held().is_some(),
            trigger: self.hand.trigger(),
        };
        let held = self.held_node(surroundings);
        self.yielding.note(held, self.notices.touched());
        relations::record(self.id, state, self.notices.touched());
        notices
    }

    fn announce(&self, config: &HandConfig, surroundings: &Surroundings) {
        if !config.enabled {
            return hand_state::withdraw(self.id);
        }
        let state = self
            .hand
            .grab_state()
            .renamed(|body| surroundings.node(Other::Body(body)));
        let state = match self.puller.target().filter(|_| self.puller.is_pulling()) {
            Some(body) => GrabState::Holding(body, Route::Far),
            None => state,
        };
        registry::record(Grabber::Physical(self.id), state, Reach::Near);
        hand_state::publish(HandState {
            node: self.id,
            side: config.side,
            origin: self.source.origin(),
            space: surroundings.space(),
            world_scale: self.source.play_space.world_scale,
            play_space: self.source.play_space.pose,
            tracked: self
                .hand
                .ghost()
                .filter(|_| self.hand.is_tracked())
                .copied(),
            intent: *self.hand.intent(),
            role: Role::Physical(PhysicalHand {
                solved: self.hand.solved().copied(),
                touching: self.hand.is_touching(),
                tracking_grace: config.settings.tracking_grace,
                physics_root: config.physics_root.as_ref().map(Gd::instance_id_unchecked),
                query_proxies: surroundings.query_proxies.clone(),
                motor: Motor::new(self.id, Self::pulse),
            }),
        });
    }
}

impl Member for Hand {
    fn actor(&self) -> ActorId {
        self.hand.actor()
    }

    fn aim(&mut self, world: &mut World, dt: f32) -> Needs {
        let Some(mut node) = self.live_node() else {
            return Needs::default();
        };
        let mut needs = Needs::default();
        let (config, has_changed_bones) = {
            let node = node.bind();
            needs.exceptions.extend(&node.exceptions);
            self.presenter.clone_from(&node.presenter);
            (node.config(), node.has_changed_bones())
        };
        if has_changed_bones && let Some(bones) = node.bind_mut().take_changed_bones() {
            let bones = bones.into_iter().map(|bone| HandBone {
                joint: bone.joint,
                settings: bone.settings,
                shape: bone.shape.as_ref().and_then(convert_shape),
            });
            self.hand.set_bones(bones.collect());
        }
        self.hand.settings = config.settings;
        self.hand.set_side(world, config.side);

        if config.enabled {
            let (pose, space) = self.source.read(&node, &config, dt);
            let tracking = Tracking {
                reading: pose.as_ref().map(|hand| Reading {
                    hand,
                    guessed: self.source.guessed,
                    buttons: self.source.buttons,
                }),
                play_space: space.pose,
                world_scale: space.world_scale,
            };
            let passed = &mut needs.exceptions;
            (self.yielding).give_way(&mut self.hand, world, space.world_scale, passed);
            self.hand.aim(world, &tracking, dt);
            needs.root = config
                .physics_root
                .clone()
                .map(|root| (root, config.root_mass));
            needs.origin = self.source.origin();
            if let Some(actor) = world.actor_mut(self.hand.actor()) {
                actor.climber.mode = config.climb_mode;
            }
            needs.collision_layer = config.collision_layer;
            let key = (self.source.origin(), config.side);
            // At a manipulator, that is what the player reaches for.
            if registry::is_at_manipulator(key) {
                self.hand.settings.grab_reach = 0.0;
            }
            // The trigger is meant for the menu.
            if self.hand.held().is_some() && hand_state::points_at_panel(key) {
                self.hand.disarm();
            }
            let carried = registry::carried(key);
            self.hand.occupied = carried.is_some();
            needs.exceptions.extend(carried);
            if let Some(ghost) = self.hand.ghost() {
                let wrist = ghost.position(Joint::Wrist);
                catalog::find_unseen(wrist, space.world_scale, &mut needs.bodies);
            }
            self.point_to_pull(&config, &mut needs, dt);
        } else {
            self.hand.switch_off(world);
            self.source.buttons = None;
            self.puller.stop();
        }
        self.haptics.advance(&config, dt);
        self.config = Some(config);
        needs
    }

    fn prepare(&mut self, world: &mut World, dt: f32) {
        self.fly(world, dt);
        self.hand.prepare(world, || self.source.head(), dt);
    }

    fn finish(&mut self, world: &mut World, surroundings: &Surroundings, dt: f32) -> Report {
        self.hand.finish(world, dt);
        let (Some(config), Some(actor)) = (self.config.take(), world.actor(self.actor())) else {
            return Box::new(|| ());
        };
        // The step has moved a character, and the origin on it.
        if actor.is_supporting_root() {
            self.source.locate_play_space();
        }
        let (solved, ghost) = (self.hand.solved().copied(), self.hand.ghost().copied());
        self.last_pose = solved.or(self.last_pose);
        self.announce(&config, surroundings);

        let (mut contacts, mut colliders) = (Vec::<(Vec3, Vec3)>::new(), Vec::new());
        if config.debug_view && actor.is_active() {
            let touches = actor
                .contacts()
                .iter()
                .filter(|contact| contact.is_touching());
            contacts.extend(touches.map(|contact| (contact.point, contact.normal)));
            colliders.extend(actor.capsules());
        }
        let notices = self.take_notices(surroundings);
        let (mut node, pose_updated) = (self.live_node(), self.pose_updated.clone());
        let presenter = self.presenter.clone();
        let (id, output, space, jumped) = (
            self.id,
            self.output.clone(),
            self.source.play_space,
            self.hand.jumped(),
        );
        Box::new(move || {
            let is_present =
                |node: &Gd<PhysicsHandSkeleton>| node.is_instance_valid() && node.is_inside_tree();
            if let Some(node) = node.as_mut().filter(|node| is_present(node)) {
                let (solved, ghost) =
                    (solved.as_ref(), ghost.as_ref().filter(|_| solved.is_some()));
                let view = HandView {
                    solved,
                    ghost,
                    jumped,
                    world_scale: space.world_scale,
                    contacts: &contacts,
                    colliders: &colliders,
                };
                presenter.present(node, &view);
            }
            if config.enabled && node.as_ref().is_some_and(is_present) {
                let in_play_space = solved.map(|hand| ghost_source::in_play_space(&hand, &space));
                output.publish(
                    &config.published_tracker,
                    config.side,
                    in_play_space.as_ref(),
                );
            } else {
                output.withdraw();
            }
            notices::emit(id, notices);
            if let Some(mut node) = node.filter(|node| solved.is_some() && is_present(node)) {
                node.emit_signal(&*pose_updated, &[]);
            }
        })
    }

    fn interrupt(&mut self) {
        self.hand.interrupt();
        self.source.forget_origin();
    }

    fn switch_off(&mut self, world: &mut World, surroundings: &Surroundings) -> Report {
        self.hand.switch_off(world);
        hand_state::withdraw(self.id);
        self.source.buttons = None;
        self.puller.stop();
        let (node, notices) = (self.id, self.take_notices(surroundings));
        Box::new(move || notices::emit(node, notices))
    }

    fn hide(&mut self) -> Report {
        hand_state::withdraw(self.id);
        let (id, output) = (self.id, self.output.clone());
        Box::new(move || {
            output.withdraw();
            relations::end_if_doomed(id);
        })
    }
}
