//! Draws what a hand wears and holds together with a mesh that is smoothed without Godot's help.
//!
//! Only the renderer's copy of each transform is changed, so scripts and physics see nothing of it.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{RenderingServer, RigidBody3D, Skeleton3D, VisualInstance3D};
use godot::prelude::*;
use tangible_hand::{HandPose, Joint};

use super::fingertips::skinned_meshes;
use super::motion::Motion;
use super::pace::Step;
use crate::convert::{self, ToEngine};

/// After the nodes have sent their own transforms.
const SIGNAL: &str = "frame_pre_draw";

pub struct Riders {
    state: Rc<State>,
    draw: Callable,
}

struct State {
    owner: InstanceId,
    /// The user's, whose bones already make up the difference.
    skeleton: Option<InstanceId>,
    motion: Motion,
    shifted: RefCell<Vec<Gd<VisualInstance3D>>>,
}

impl Riders {
    pub fn new(owner: InstanceId, skeleton: Option<InstanceId>) -> Self {
        let state = Rc::new(State {
            owner,
            skeleton,
            motion: Motion::new(owner),
            shifted: RefCell::default(),
        });
        let shared = state.clone();
        let draw = Callable::from_fn("tangible_draw_riders", move |_| {
            shared.restore();
            shared.shift();
        });
        RenderingServer::singleton().connect(SIGNAL, &draw);
        Self { state, draw }
    }

    pub fn show(&self, solved: &HandPose, step: &Step) {
        self.state.motion.push(solved, solved, step);
    }
}

impl Drop for Riders {
    fn drop(&mut self) {
        RenderingServer::singleton().disconnect(SIGNAL, &self.draw);
        self.state.restore();
    }
}

impl State {
    fn shift(&self) -> Option<()> {
        let drawn = self.motion.sample()?[Joint::Wrist];
        let mut owner = Gd::<Node3D>::try_from_instance_id(self.owner).ok()?;
        let offset = drawn * convert::pose(owner.get_global_transform())?.inverse();

        let skeleton = self
            .skeleton
            .and_then(|id| Gd::try_from_instance_id(id).ok());
        let skeleton: Option<Gd<Skeleton3D>> =
            skeleton.filter(|s: &Gd<Skeleton3D>| s.is_inside_tree());
        let skin = skeleton.iter().flat_map(skinned_meshes);
        let posed: Vec<_> = skin.map(|m| m.instance_id()).chain(self.skeleton).collect();

        let held = owner.call("get_held_body", &[]).try_to::<Gd<RigidBody3D>>();
        let held = held.ok().filter(|body| body.is_inside_tree());
        let (mut pending, mut visited) = (vec![owner], Vec::new());
        pending.extend(held.map(Gd::upcast));
        while let Some(node) = pending.pop() {
            let children = node.get_children_ex().include_internal(true).done();
            let children = children.iter_shared().filter_map(|c| c.try_cast().ok());
            pending.extend(children.filter(|child: &Gd<Node3D>| {
                !child.is_set_as_top_level() && !posed.contains(&child.instance_id())
            }));
            // A magazine is in its gun's socket, but need not be below it.
            let stowed = crate::mechanism::mounted::body_in(node.instance_id());
            if let Some(body) = stowed.filter(|body| !visited.contains(body)) {
                visited.push(body.clone());
                pending.push(body);
            }
            if let Ok(visual) = node.try_cast::<VisualInstance3D>() {
                draw_at(&visual, offset.godot());
                self.shifted.borrow_mut().push(visual);
            }
        }
        Some(())
    }

    fn restore(&self) {
        for visual in self.shifted.take() {
            if visual.is_instance_valid() && visual.is_inside_tree() {
                draw_at(&visual, Transform3D::IDENTITY);
            }
        }
    }
}

fn draw_at(visual: &Gd<VisualInstance3D>, offset: Transform3D) {
    let transform = offset * visual.get_global_transform();
    RenderingServer::singleton().instance_set_transform(visual.get_instance(), transform);
}
