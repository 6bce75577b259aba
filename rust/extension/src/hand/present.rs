//! Shows the result of a tick: moves the hand's nodes and updates what is drawn.

use std::rc::Rc;

use godot::prelude::*;
use tangible_hand::{HandPose, Joint};

use super::PhysicsHandSkeleton;
use super::bone_table::BoneRow;
use super::debug_view::DebugView;
use super::display::{Display, Presenter};
use super::model::BAD_OVERRIDES;
use super::refusal::{Refusal, Taker};
use super::rivals;
use super::view::HandView;
use crate::convert::ToEngine;
use crate::report::describe;
use crate::skin::{VisualSettings, skip_interpolation};

/// By this tick of being shown, what else follows the tracker has appeared too.
const RIVALS_TICK: u8 = 5;

impl Presenter {
    /// Call it once a tick, with no borrow held. It can run user code, which may free the hand.
    /// The hand must be in the tree.
    pub fn present(&self, hand: &mut Gd<PhysicsHandSkeleton>, view: &HandView) {
        let mut lockstep = self.lockstep.take();
        let is_lockstep = lockstep.advance(hand.upcast_ref());
        if let Some(solved) = view.solved {
            self.solved.set(Some(*solved));
            let bones = self.moving.borrow().clone();
            hand.set_global_transform(solved[Joint::Wrist].godot());
            place(&bones, solved);
            if view.jumped && hand.is_instance_valid() {
                hand.reset_physics_interpolation();
            }
            if is_lockstep {
                skip_interpolation_of(hand, &bones);
            }
            if is_lockstep && hand.is_instance_valid() && hand.is_inside_tree() {
                lockstep.draw_bodies(hand.upcast_ref(), view.jumped);
            }
        }
        if hand.is_instance_valid() && hand.is_inside_tree() {
            self.lockstep.set(lockstep);
        }
        if self.draws.get() && hand.is_instance_valid() {
            hand.bind_mut().draw(view, is_lockstep);
        }
        if view.solved.is_some()
            && self.age.replace(self.age.get().saturating_add(1)) == RIVALS_TICK
            && hand.is_instance_valid()
            && hand.is_inside_tree()
        {
            for warning in rivals::of(&hand.bind()) {
                godot_warn!("{}: {warning}", describe(&hand.clone().upcast()));
            }
        }
    }

    pub(super) fn set_moving(&self, bones: Rc<[BoneRow]>) {
        self.moving.replace(bones);
    }
}

impl PhysicsHandSkeleton {
    pub(super) fn clear_display(&mut self) {
        self.display = Display::default();
        self.presenter.draws.set(false);
        self.presenter.solved.set(None);
        self.presenter.lockstep.take();
    }

    /// Puts the bones of `joints` in place for a script to have, and keeps them there.
    pub(super) fn hand_out(&mut self, joints: &[Joint]) {
        self.current_members();
        let bones = self.bone_table.ask_for(joints);
        if bones.is_empty() {
            return;
        }
        self.presenter.set_moving(self.bone_table.moving());
        if let Some(solved) = self.presenter.solved.get() {
            let _reentrant = self.base_mut();
            place(&bones, &solved);
            for member in bones.iter().filter(|m| m.bone.is_instance_valid()) {
                member.bone.clone().into_gd().reset_physics_interpolation();
            }
        }
    }

    pub(super) fn configure_display(&mut self) {
        if !self.base().is_inside_tree() {
            return;
        }
        let owner = self.to_gd().upcast::<Node3D>();
        let settings = VisualSettings {
            side: self.side(),
            skeleton: self.skeleton.get(),
            bone_overrides: self.overrides(),
            material: self.material.clone(),
            show_mesh: self.show_mesh,
            show_ghost: self.show_ghost,
            arm_ik: self.arm_ik,
        };
        self.display.visuals.configure(&owner, settings);
        self.display.overrides_hash = self.bone_overrides.hash_u32();
        if self.has_bad_overrides() {
            let message = || format!("{}: {BAD_OVERRIDES}", describe(&owner.upcast()));
            self.display.bad_overrides.warn(message);
        } else {
            self.display.bad_overrides.rearm();
        }
        if !self.debug_view {
            self.display.debug = DebugView::default();
            self.display.refusal = Refusal::default();
        }
        let draws = self.debug_view || !self.display.visuals.is_empty();
        self.presenter.draws.set(draws);
    }

    fn draw(&mut self, view: &HandView, is_lockstep: bool) {
        if self.display.visuals.has_user_skin()
            && self.display.overrides_hash != self.bone_overrides.hash_u32()
        {
            self.configure_display();
        }
        let visuals = &mut self.display.visuals;
        visuals.show(view.solved, view.ghost, view.jumped, is_lockstep);
        if self.debug_view && self.base().is_inside_tree() {
            let owner = self.to_gd().instance_id();
            self.display.debug.draw(owner, view);
            let taker = Taker {
                node: self.to_gd().upcast(),
                settings: self.config().settings,
                physics_root: self.physics_root.get(),
                exceptions: &self.exceptions,
            };
            self.display.refusal.draw(&taker, view);
        }
    }
}

fn skip_interpolation_of(hand: &Gd<PhysicsHandSkeleton>, bones: &[BoneRow]) {
    if hand.is_instance_valid() {
        skip_interpolation(&mut hand.clone().upcast());
    }
    for row in bones.iter().filter(|row| row.bone.is_instance_valid()) {
        skip_interpolation(&mut row.bone.clone().into_gd());
    }
}

/// `members` is in tree order, so a bone below another is placed after it.
fn place(members: &[BoneRow], solved: &HandPose) {
    let to_hand = solved[Joint::Wrist].inverse();
    for member in members {
        if !member.bone.is_instance_valid() {
            continue;
        }
        let mut node = member.bone.clone().into_gd();
        let pose = solved[member.joint];
        if member.in_hand_frame {
            node.set_transform((to_hand * pose).godot());
        } else if node.is_inside_tree() {
            node.set_global_transform(pose.godot());
        }
    }
}
