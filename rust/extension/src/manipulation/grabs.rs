//! A manipulator's life from the first grab to the last release.

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::Pose;
use tangible_interaction::manipulation::{Manipulation, Placement, Pointer, Proposal};

use super::constraint::{self, Bindings, script};
use super::events::Event;
use super::manipulator::GenericManipulator;
use super::session::Session;
use super::target::{HeldTarget, Write};
use crate::grab::registry::{self, is_held_physically};
use crate::report::describe;
use crate::tree::alive;

impl GenericManipulator {
    /// Each pointer's id, and whether it holds from afar.
    pub(super) fn grabs(&self) -> impl Iterator<Item = (i64, bool)> {
        let sessions = self.session.iter();
        sessions.flat_map(|session| session.manipulation.grabs())
    }

    pub(super) fn holds(&self, pointer: i64) -> bool {
        self.grabs().any(|(id, _)| id == pointer)
    }

    pub(super) fn grab(this: &mut Gd<Self>, id: i64, pointer: Pointer, hit: Option<Vec3>) -> bool {
        let grabbed = this.bind_mut().add_grab(id, pointer, hit).is_some();
        Self::flush(this);
        grabbed
    }

    pub(super) fn move_pointer(&mut self, id: i64, pointer: Pointer) {
        if let Some(session) = &mut self.session {
            session.manipulation.move_pointer(id, pointer);
        }
    }

    /// For hands, before they move their pointers: their play space is now at `pose`.
    pub(super) fn follow_player(&mut self, origin: Option<InstanceId>, pose: Pose) -> Option<()> {
        let settings = self.settings(self.session.as_ref()?.target.first_scale);
        let session = self.session.as_mut()?;
        let (player, last) = session.player.get_or_insert((origin, pose));
        let from = (*player == origin).then(|| std::mem::replace(last, pose))?;
        let rules = &session.bindings.rules;
        if session.manipulation.travel(from, pose, &settings, rules) {
            session.target.leap();
        }
        Some(())
    }

    /// Ends the grabs that `keep` refuses, and those that the modes no longer allow.
    pub(super) fn keep_grabs(&mut self, keep: impl Fn(i64) -> bool) {
        if let Some(mut session) = self.session.take() {
            let settings = self.settings(session.target.first_scale);
            let rules = &session.bindings.rules;
            let allowed = |id, far| keep(id) && self.allows(far);
            session.manipulation.retain(&settings, rules, allowed);
            self.revision += 1;
            self.resume(session);
        }
    }

    pub(super) fn end_session(&mut self) {
        self.keep_grabs(|_| false);
    }

    /// One physics tick. Constraints and signal handlers may change or free anything.
    pub(super) fn step(this: &mut Gd<Self>, delta: f32) -> Option<()> {
        this.bind_mut().review();
        Self::flush(this).then_some(())?;

        let (proposal, bindings, revision) = this.bind_mut().propose()?;
        let goal = proposal.constrain(&bindings.rules, |index, proposed| {
            script::constrain(bindings.node(index)?, proposed)
        });
        this.is_instance_valid().then_some(())?;

        let write = this.bind_mut().advance(goal, revision, delta)?;
        write.apply();
        if this.is_instance_valid() && this.bind().revision == revision {
            this.bind_mut().events.push_back(Event::Updated);
            Self::flush(this);
        }
        Some(())
    }

    fn add_grab(&mut self, id: i64, pointer: Pointer, hit: Option<Vec3>) -> Option<()> {
        self.review();
        let target = alive::<Node3D>(self.claimed?).filter(|target| target.is_inside_tree())?;
        if !self.allows(hit.is_some()) || is_held_physically(&target) {
            return None;
        }
        let mut session = self.session.take().or_else(|| self.open_session(&target))?;
        let settings = self.settings(session.target.first_scale);
        let rules = &session.bindings.rules;
        let grabbed = (session.manipulation).grab(id, pointer, hit, &settings, rules);
        self.revision += u64::from(grabbed);
        self.resume(session);
        grabbed.then_some(())
    }

    fn open_session(&mut self, node: &Gd<Node3D>) -> Option<Box<Session>> {
        let Some((target, placement)) = HeldTarget::new(node, &mut self.size) else {
            let name = describe(&self.base());
            self.bad_target.warn(|| {
                format!("{name} cannot move a target whose transform is singular or not finite.")
            });
            return None;
        };
        registry::begin_driving(self.base().instance_id(), target.id).then(|| {
            Box::new(Session {
                target,
                manipulation: Manipulation::new(placement),
                bindings: Bindings::default(),
                started: false,
                player: None,
            })
        })
    }

    /// Takes up what has changed around the session since it was last looked at.
    fn review(&mut self) {
        let Some(mut session) = self.session.take() else {
            return;
        };
        let node = session.target.node();
        if node.as_ref().is_none_or(is_held_physically) {
            // A physics hand may catch what a ray carries. That is no throw.
            session.target.abandon();
            self.session = Some(session);
            return self.end_session();
        }
        if !session.started
            && let Some(placement) = session.target.placement(&self.size)
        {
            session.manipulation.rest_at(placement);
        }
        self.resume(session);
    }

    /// Puts the session back, or closes it, and queues what scripts must hear about it.
    fn resume(&mut self, mut session: Box<Session>) {
        let moving = session.manipulation.is_moving();
        let nodes = if moving {
            constraint::used_by(self)
        } else {
            Vec::new()
        };
        let (manipulation, head) = (&session.manipulation, self.head_node());
        (session.bindings).refresh(&nodes, manipulation, head.as_ref(), &mut self.events);

        match (std::mem::replace(&mut session.started, moving), moving) {
            (false, true) => self.events.push_back(Event::Started),
            (true, false) => {
                let keeps = |flag| self.release_behavior & flag != 0;
                let linear = keeps(Self::KEEP_LINEAR_VELOCITY);
                (session.target).release(linear, keeps(Self::KEEP_ANGULAR_VELOCITY));
                self.events.push_back(Event::Ended);
            }
            _ => {}
        }
        if session.manipulation.grabs().len() == 0 {
            registry::end_driving(self.base().instance_id());
        } else {
            self.session = Some(session);
        }
    }

    fn propose(&mut self) -> Option<(Proposal, Bindings, u64)> {
        let settings = self.settings(self.session.as_ref()?.target.first_scale);
        let session = self.session.as_mut()?;
        let proposal = session.manipulation.propose(&settings)?;
        Some((proposal, session.bindings.clone(), self.revision))
    }

    fn advance(&mut self, goal: Placement, revision: u64, delta: f32) -> Option<Write> {
        let settings = self.settings(self.session.as_ref()?.target.first_scale);
        let session = self
            .session
            .as_mut()
            .filter(|_| self.revision == revision)?;
        let placement = session.manipulation.advance(goal, &settings, delta);
        let rules = &session.bindings.rules;
        (session.target).follow(
            placement,
            rules,
            &mut self.size,
            settings.world_scale,
            delta,
        )
    }
}
