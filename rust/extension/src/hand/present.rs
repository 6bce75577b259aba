//! Shows the result of a tick: moves the hand's nodes and updates what is drawn.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use tangible_hand::{HandPose, Joint};

use super::PhysicsHandSkeleton;
use super::bone_table::BoneRow;
use super::debug_view::DebugView;
use super::model::BAD_OVERRIDES;
use super::refusal::Refusal;
use super::rivals;
use crate::convert::ToEngine;
use crate::report::{WarnOnce, describe};
use crate::skin::{HandVisuals, Lockstep, VisualSettings, skip_interpolation};

/// By this tick of being shown, what else follows the tracker has appeared too.
const RIVALS_TICK: u8 = 5;

/// The result of one tick, in world space.
pub struct HandView<'a> {
    /// None hides the hand.
    pub solved: Option<&'a HandPose>,
    pub ghost: Option<&'a HandPose>,
    /// The hand did not travel to this pose, so it must not be interpolated to it.
    pub jumped: bool,
    pub world_scale: f32,
    /// Point and normal.
    pub contacts: &'a [(Vec3, Vec3)],
    /// Capsules: both ends and the radius. Needed only while `debug_view` is on.
    pub colliders: &'a [(Vec3, Vec3, f32)],
}

/// All that is drawn of a hand. Dropping it removes that.
#[derive(Default)]
pub struct Display {
    visuals: HandVisuals,
    debug: DebugView,
    refusal: Refusal,
    /// Scripts can edit `bone_overrides` in place, which calls no setter.
    overrides_hash: u32,
    bad_overrides: WarnOnce,
}

/// What a tick needs to show a hand. It is shared, since borrowing the node costs a system call.
#[derive(Default)]
pub struct Presenter {
    /// The bones that each tick moves, in tree order.
    moving: RefCell<Rc<[BoneRow]>>,
    /// Whether the hand's [`Display`] has anything to update.
    draws: Cell<bool>,
    /// The last solved pose, for bones that begin to move between ticks.
    solved: Cell<Option<HandPose>>,
    /// Taken while it is used, since that can run user code.
    lockstep: Cell<Lockstep>,
    /// For how many ticks the hand has been shown. It stops counting.
    age: Cell<u8>,
}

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
            let mut refusal = std::mem::take(&mut self.display.refusal);
            refusal.draw(self, view);
            self.display.refusal = refusal;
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
