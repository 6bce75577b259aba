//! Connects a `GhostRagdoll` to the solver's ragdoll.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{ProjectSettings, Skeleton3D};
use godot::prelude::*;
use tangible_solver::{ActorId, ContactChange, ContactTracker, GhostNeed, Layout, Ragdoll, World};

use super::contacts;
use super::holds::{self, Holds};
use super::model::Model;
use super::node::Changes;
use super::posing::{Posing, Solved};
use super::{GhostRagdoll, warnings};
use crate::convert::ToGlam;
use crate::hand::{DebugView, HandView};
use crate::report::{WarnOnce, describe, instability};
use crate::simulation::{Member, Needs, Report, Roster, Surroundings};
use crate::skin::Pace;
use crate::tree::alive;

/// The node of a limp or posed ragdoll is read once in this many ticks, and whenever a property is
/// set. So are the fingers and other details of a posed one.
const SELDOM: u64 = 32;

const NO_SIZE: &str = "The transform of its ghost or skeleton has no size, or is not finite.";

pub fn factory(node: InstanceId, world: &mut World) -> Box<dyn Member> {
    let mut ragdoll = Ragdoll::new(world);
    let setting = |name: &str| ProjectSettings::singleton().get_setting(name);
    if let Ok(pull) = setting("physics/3d/default_gravity").try_to::<f32>()
        && let Ok(down) = setting("physics/3d/default_gravity_vector").try_to::<Vector3>()
    {
        ragdoll.settings.gravity = down.glam() * pull;
    }
    Box::new(RagdollMember {
        node,
        herald: Rc::new(RefCell::new(Herald {
            node: Gd::try_from_instance_id(node).ok(),
            pose_updated: "pose_updated".into(),
        })),
        changes: Changes::default(),
        needs: None,
        ragdoll,
        model: None,
        posing: None,
        layout: None,
        exceptions: Vec::new(),
        passed: Passed::default(),
        // So that a crowd does not do its seldom work in one tick.
        ticks: node.to_i64() as u64 >> 24,
        last_asked: 0,
        unread: Unread::Nothing,
        is_still: false,
        recovered: false,
        interpolated: false,
        pace: Pace::default(),
        contacts: ContactTracker::new(contacts::LINGER),
        holds: Holds::default(),
        debug_view: None,
        fault: WarnOnce::default(),
        instability: WarnOnce::default(),
    })
}

pub struct RagdollMember {
    node: InstanceId,
    herald: Rc<RefCell<Herald>>,
    changes: Changes,
    /// As of when the node was last read. None if it must be read again.
    needs: Option<Needs>,
    pub ragdoll: Ragdoll,
    model: Option<Model>,
    posing: Option<Posing>,
    /// None while it is not simulated.
    layout: Option<Rc<Layout>>,
    exceptions: Vec<InstanceId>,
    passed: Passed,
    ticks: u64,
    /// The tick in which a script last asked for a bone.
    last_asked: u64,
    unread: Unread,
    /// Whether it slept through the last tick.
    is_still: bool,
    recovered: bool,
    /// Whether Godot draws the skeleton between ticks.
    interpolated: bool,
    pace: Pace,
    contacts: ContactTracker<InstanceId>,
    holds: Holds,
    debug_view: Option<DebugView>,
    fault: WarnOnce,
    instability: WarnOnce,
}

/// Keeps what the signal of each tick needs at hand. Finding the node by its id would cost a cast.
struct Herald {
    /// It may have been freed.
    node: Option<Gd<Object>>,
    pose_updated: StringName,
}

impl Herald {
    fn tell_pose(&mut self) {
        if let Some(node) = self.node.as_mut().filter(|it| it.is_instance_valid()) {
            node.emit_signal(&self.pose_updated, &[]);
        }
    }
}

/// The actors that a ragdoll passes through, and what that was worked out from.
#[derive(Default)]
struct Passed {
    actors: Vec<ActorId>,
    exceptions: Vec<InstanceId>,
    roster: u64,
}

/// What was not read of the ghost in this tick.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unread {
    Nothing,
    Details,
    All,
}

impl RagdollMember {
    /// For a script that asks about the bones.
    pub fn refresh_ghost(&mut self) -> Option<()> {
        self.last_asked = self.ticks;
        let unread = std::mem::replace(&mut self.unread, Unread::Nothing);
        let posing = self.posing.as_ref().filter(|_| unread != Unread::Nothing)?;
        let pose = posing.read()?;
        match unread {
            Unread::Details => self.ragdoll.see_details(&pose),
            _ => self.ragdoll.see(&pose).then_some(()),
        }
    }

    fn read_settings(&mut self, node: &GhostRagdoll) {
        let settings = &mut self.ragdoll.settings;
        (settings.strength, settings.friction) = (node.strength, node.friction);
        (settings.self_collision, settings.grabbable) = (node.self_collision, node.grabbable);
        settings.stuck_distance = node.stuck_distance;
        settings.collision_mask = node.collision_mask as u32;
    }

    fn update_passed(&mut self, roster: &Roster) {
        if (self.passed.roster, &self.passed.exceptions) != (roster.version(), &self.exceptions) {
            self.passed = Passed {
                actors: roster.at_or_below(&self.exceptions).collect(),
                exceptions: self.exceptions.clone(),
                roster: roster.version(),
            };
        }
    }

    pub fn model_of(&mut self, skeleton: &Gd<Skeleton3D>) -> &mut Model {
        self.model.take_if(|model| !model.is_current(skeleton));
        self.model.get_or_insert_with(|| Model::new(skeleton))
    }

    /// Aims a limp or posed ragdoll without reading its node. None if that will not do.
    fn follow_briefly(&mut self, world: &mut World, dt: f32) -> Option<()> {
        let (layout, posing, model) = (
            self.layout.as_ref()?,
            self.posing.as_ref()?,
            self.model.as_ref()?,
        );
        // A script that follows a bone would see it stutter.
        let may_coast = self.ticks > self.last_asked + SELDOM;
        let intact = || posing.skeleton().filter(|it| model.is_intact(it, layout));
        match self.ragdoll.need() {
            _ if posing.has_separate_ghost() => return None,
            GhostNeed::Nothing => {
                if !self.ragdoll.is_out_cold() {
                    intact()?;
                    self.ragdoll.aim_limp(world);
                }
                self.unread = Unread::All;
            }
            GhostNeed::MainBones if may_coast && self.ragdoll.coast(world, dt) => {
                self.unread = Unread::All
            }
            GhostNeed::MainBones => {
                let pose = posing.read_bones(intact()?, layout.main_bones())?;
                self.unread = Unread::Details;
                // The fault is told when the node is next read.
                if !self.ragdoll.aim_main_bones(world, &pose, dt) {
                    self.changes.note();
                }
            }
            GhostNeed::All => return None,
        }
        Some(())
    }

    /// Sets `layout` if the ragdoll can be simulated. The error may come with that, too.
    fn follow(&mut self, node: &GhostRagdoll, world: &mut World, dt: f32) -> Result<(), String> {
        let last_layout = self.layout.take();
        let Some(skeleton) = node
            .skeleton
            .get()
            .filter(|skeleton| skeleton.is_inside_tree())
        else {
            // To lose one is usual, as when a character is freed part by part.
            return self
                .model
                .as_ref()
                .map(drop)
                .ok_or_else(|| warnings::NO_SKELETON.to_owned());
        };
        let ghost = node
            .ghost
            .get()
            .filter(|ghost| ghost.is_inside_tree() && *ghost != skeleton);
        let model = self.model_of(&skeleton);
        let layout = model.fit(&skeleton, node).ok_or(warnings::NO_BODIES)?;
        let (figure, fault) = (model.figure.clone(), model.faults.first().cloned());

        self.posing
            .take_if(|posing| !posing.is_for(&figure, ghost.as_ref()));
        let posing = self
            .posing
            .get_or_insert_with(|| Posing::new(&figure, &skeleton, ghost.as_ref()));
        if !posing.matches_any(layout.simulated_bones()) {
            return Err(warnings::NO_MATCH.to_owned());
        }
        let is_limp = self.ragdoll.need() == GhostNeed::Nothing;
        let is_sound = if is_limp && last_layout.is_some_and(|it| Rc::ptr_eq(&it, &layout)) {
            self.unread = Unread::All;
            self.ragdoll.aim_limp(world);
            true
        } else {
            self.unread = Unread::Nothing;
            let pose = posing.read().ok_or(NO_SIZE)?;
            self.ragdoll.aim(world, &layout, &pose, dt)
        };
        self.layout = Some(layout);

        self.pace.set_owner(&skeleton.clone().upcast());
        self.interpolated = skeleton.is_physics_interpolated_and_enabled();
        self.exceptions.clone_from(&node.exceptions);
        self.exceptions
            .extend(self.posing.iter().flat_map(Posing::characters));
        if !is_sound {
            return Err(
                "A bone's pose has no size, or is not finite. It keeps its last one.".to_owned(),
            );
        }
        fault.map_or(Ok(()), Err)
    }

    fn draw_debug_view(&mut self, world: &World) {
        let (Some(view), Some(actor)) = (&mut self.debug_view, world.actor(self.ragdoll.actor()))
        else {
            return;
        };
        let contacts: Vec<(Vec3, Vec3)> = self
            .ragdoll
            .contacts(world)
            .map(|contact| (contact.point, contact.normal))
            .collect();
        let colliders: Vec<_> = actor.capsules().collect();
        let outlines = HandView {
            solved: None,
            ghost: None,
            jumped: false,
            world_scale: 3.0 * actor.scale,
            contacts: &contacts,
            colliders: &colliders,
        };
        view.draw(self.node, &outlines);
    }

    fn stop(&mut self, world: &mut World) {
        self.ragdoll.switch_off(world);
        (self.layout, self.debug_view) = (None, None);
        if let Some(posing) = &self.posing {
            posing.show(None);
        }
    }
}

impl Member for RagdollMember {
    fn actor(&self) -> ActorId {
        self.ragdoll.actor()
    }

    fn aim(&mut self, world: &mut World, dt: f32) -> Needs {
        self.ticks += 1;
        let is_due = self.changes.take() || self.ticks.is_multiple_of(SELDOM);
        if let Some(needs) = self.needs.take().filter(|_| !is_due)
            && needs.root.iter().all(|(root, _)| root.is_instance_valid())
            && self.follow_briefly(world, dt).is_some()
        {
            return self.needs.insert(needs).clone();
        }
        let Some(this) = alive::<GhostRagdoll>(self.node) else {
            return Needs::default();
        };
        let node = this.bind();
        self.changes.clone_from(&node.changes);
        self.read_settings(&node);
        self.layout.take_if(|_| !node.enabled);
        match node.enabled.then(|| self.follow(&node, world, dt)) {
            Some(Err(cause)) => self
                .fault
                .warn(|| format!("{}: {cause}", describe(&this.clone().upcast()))),
            _ => self.fault.rearm(),
        }
        if self.layout.is_none() {
            self.stop(world);
            return Needs::default();
        }
        self.debug_view = node
            .debug_view
            .then(|| self.debug_view.take().unwrap_or_default());
        let root = node.physics_root.get().filter(warnings::can_be_root);
        let needs = Needs {
            bodies: Vec::new(),
            incoming: None,
            root: root.map(|root| (root, node.root_mass)),
            origin: None,
            collision_layer: node.collision_layer as u32,
            exceptions: self.exceptions.clone(),
        };
        self.needs.insert(needs).clone()
    }

    fn prepare(&mut self, world: &mut World, dt: f32) {
        self.recovered = self.ragdoll.prepare(world, dt);
    }

    fn finish(&mut self, world: &mut World, surroundings: &Surroundings, dt: f32) -> Report {
        let was_out_cold = self.ragdoll.is_out_cold();
        self.update_passed(surroundings.roster);
        self.ragdoll.finish(world, &self.passed.actors, dt);
        let is_still = was_out_cold && self.ragdoll.is_out_cold();
        let was_still = std::mem::replace(&mut self.is_still, is_still);
        let herald = self.herald.clone();
        let is_unchanged = (was_still && is_still) || self.ragdoll.is_coasting();
        if let Some((posing, layout)) = self.posing.as_ref().zip(self.layout.as_ref())
            && !(is_unchanged && posing.shows(layout))
        {
            let step = self.pace.advance(false);
            let needs_posing = !self.ragdoll.is_on_ghost() || posing.has_separate_ghost();
            posing.show(Some(Solved {
                layout: layout.clone(),
                bodies: match needs_posing {
                    true => self.ragdoll.shown().to_vec(),
                    false => Vec::new(),
                },
                tick: step.number,
                interpolated: self.interpolated || step.smoothing.is_some(),
                is_still,
            }));
        }
        self.draw_debug_view(world);
        if is_unchanged && !self.contacts.is_lingering() {
            return Box::new(move || herald.borrow_mut().tell_pose());
        }
        if world
            .actor(self.actor())
            .is_some_and(|actor| actor.diverged())
            && let Ok(node) = Gd::<Node>::try_from_instance_id(self.node)
        {
            self.instability.warn(|| instability(&node));
        }

        let by_node = self
            .ragdoll
            .contacts(world)
            .filter_map(|contact| Some((surroundings.node(contact.other)?, contact)));
        let changes = self.contacts.update(by_node, None, dt).into_iter();
        let changes = changes
            .map(|change| match &change {
                ContactChange::Started(_, contact) => {
                    (change, self.ragdoll.bone_of(world, contact))
                }
                ContactChange::Ended(_) => (change, None),
            })
            .collect();
        let (node, recovered, solved) = (self.node, self.recovered, self.layout.is_some());
        let holds = self.holds.update(self.ragdoll.actor(), world, surroundings);
        Box::new(move || {
            contacts::emit(node, changes);
            holds::emit(node, holds);
            if let Some(node) = recovered.then(|| alive::<GhostRagdoll>(node)).flatten() {
                node.signals().recovered().emit();
            }
            if solved {
                herald.borrow_mut().tell_pose();
            }
        })
    }

    fn interrupt(&mut self) {
        self.needs = None;
        self.ragdoll.interrupt();
    }

    fn switch_off(&mut self, world: &mut World, surroundings: &Surroundings) -> Report {
        self.stop(world);
        let (node, changes) = (self.node, self.contacts.end_all());
        let changes = changes.into_iter().map(|end| (end, None)).collect();
        let holds = self.holds.update(self.ragdoll.actor(), world, surroundings);
        Box::new(move || {
            contacts::emit(node, changes);
            holds::emit(node, holds);
        })
    }

    fn report_holds(&mut self, world: &World, surroundings: &Surroundings) -> Option<Report> {
        let node = self.node;
        let holds = self.holds.update(self.ragdoll.actor(), world, surroundings);
        Some(Box::new(move || holds::emit(node, holds)))
    }

    fn hide(&mut self) -> Report {
        (self.posing, self.debug_view) = (None, None);
        Box::new(|| ())
    }
}
