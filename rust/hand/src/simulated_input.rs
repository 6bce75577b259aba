//! A head and two hands worked by mouse, keys or script. Everything is in play space.

use glam::{EulerRot, Quat, Vec2, Vec3};

use crate::{Finger, HandPose, Pose, Side, anatomy};

/// Seconds that fingers take from open to closed.
const TRAVEL_TIME: f32 = 0.15;

/// Meters from the eyes to the wrist, at full stretch.
const REACH: f32 = 0.8;

/// Just short of straight up or down, where yaw has no meaning.
const MAX_PITCH: f32 = 1.5;

/// An amount from 0 to 1 that travels to its goal at a finger's speed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Amount {
    value: f32,
    goal: f32,
    /// The goal after this one.
    next: Option<f32>,
}

impl Amount {
    pub fn set(&mut self, value: f32) {
        self.head_for(value);
        self.value = self.goal;
    }

    pub fn head_for(&mut self, goal: f32) {
        (self.goal, self.next) = (goal.clamp(0.0, 1.0), None);
    }

    /// Finishes the travel first, so that the shortest click is still a whole pinch.
    pub fn then_head_for(&mut self, goal: f32) {
        self.next = Some(goal);
    }

    fn advance(&mut self, delta: f32) {
        if self.value == self.goal {
            self.goal = self.next.take().unwrap_or(self.goal);
        }
        let step = delta / TRAVEL_TIME;
        self.value = self.goal.max(self.value - step).min(self.value + step);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SimulatedHand {
    /// None while the hand rests in front of the head.
    pub wrist: Option<Pose>,
    pub curls: [Amount; 5],
    pub pinch: Amount,
    pub lost: bool,
    pointing: bool,
}

impl SimulatedHand {
    pub fn close(&mut self) {
        self.pointing = false;
        self.curls.iter_mut().for_each(|curl| curl.head_for(1.0));
    }

    pub fn open(&mut self) {
        for curl in &mut self.curls {
            curl.then_head_for(0.0);
        }
    }

    /// Closes all but the index, or opens them again.
    pub fn toggle_pointing(&mut self) {
        self.pointing = !self.pointing;
        for finger in Finger::ALL {
            let closed = self.pointing && finger != Finger::Index;
            self.curls[finger as usize].head_for(f32::from(closed));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SimulatedInput {
    /// Looks along -Z.
    pub head: Pose,
    pub hands: [SimulatedHand; 2],
}

impl SimulatedInput {
    pub fn advance(&mut self, delta: f32) {
        for hand in &mut self.hands {
            hand.pinch.advance(delta);
            hand.curls.iter_mut().for_each(|curl| curl.advance(delta));
        }
    }

    pub fn wrist(&self, side: Side) -> Pose {
        self.hands[side as usize].wrist.unwrap_or_else(|| {
            // In view, palm down, with the fingers forward and a little raised.
            let x = if side == Side::Left { -0.15 } else { 0.15 };
            let palm_down =
                Quat::from_rotation_x(-1.2) * Quat::from_rotation_y(std::f32::consts::PI);
            self.head * Pose::from_parts(Vec3::new(x, -0.18, -0.33), palm_down)
        })
    }

    /// None while that hand is lost.
    pub fn pose(&self, side: Side) -> Option<HandPose> {
        let hand = &self.hands[side as usize];
        (!hand.lost).then(|| {
            anatomy::posed(side, hand.curls.map(|curl| curl.value), hand.pinch.value)
                .transformed(&self.wrist(side), 1.0)
        })
    }

    /// Moves a hand by meters along the head's axes, no farther than the arm reaches.
    pub fn move_hand(&mut self, side: Side, motion: Vec3) {
        let mut wrist = self.wrist(side);
        let arm = wrist.translation - self.head.translation;
        let moved = (arm + self.head.rotation * motion).clamp_length_max(REACH.max(arm.length()));
        wrist.translation = self.head.translation + moved;
        self.hands[side as usize].wrist = Some(wrist);
    }

    /// Turns a hand by radians: X and Y about the head's axes, and Z about the forearm.
    pub fn turn_hand(&mut self, side: Side, turn: Vec3) {
        let mut wrist = self.wrist(side);
        let swing = Quat::from_scaled_axis(self.head.rotation * turn.with_z(0.0));
        wrist.rotation = (swing * wrist.rotation * Quat::from_rotation_y(turn.z)).normalize();
        self.hands[side as usize].wrist = Some(wrist);
    }

    /// Turns the head by radians to the left (X) and up (Y). The hands stay in view.
    pub fn look(&mut self, turn: Vec2) {
        let (yaw, pitch, _) = self.head.rotation.to_euler(EulerRot::YXZ);
        let pitch = (pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw + turn.x, pitch, 0.0);
        self.carry(Pose::from_parts(self.head.translation, rotation));
    }

    /// Moves head and hands by meters to the right (X), up (Y) and back (Z), level with the floor.
    pub fn walk(&mut self, motion: Vec3) {
        let (yaw, ..) = self.head.rotation.to_euler(EulerRot::YXZ);
        self.carry(
            self.head
                .append_translation(Quat::from_rotation_y(yaw) * motion),
        );
    }

    fn carry(&mut self, head: Pose) {
        for wrist in self.hands.iter_mut().filter_map(|hand| hand.wrist.as_mut()) {
            *wrist = head * self.head.inv_mul(wrist);
            wrist.rotation = wrist.rotation.normalize();
        }
        self.head = head;
    }
}
