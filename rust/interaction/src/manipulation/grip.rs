//! How one set of hands holds the object.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use super::handlebar::Handlebar;
use super::pointer::Grab;
use super::proposal::Anchor;
use super::{Modes, Placement, Proposal};

/// Made anew whenever a hand joins or leaves, from where the object is: that rules out jumps.
#[derive(Clone, Copy, Debug)]
pub(super) struct GrabFrame {
    pub modes: Modes,
    pub object: Placement,
    /// The grab point, or the middle of two, at the start.
    center: Vec3,
    wrist: Quat,
    handlebar: Option<Handlebar>,
}

impl GrabFrame {
    /// None if `modes` do not allow this number of hands.
    pub fn new(grabs: &[Grab], object: Placement, modes: Modes, world_scale: f32) -> Option<Self> {
        let handlebar = match grabs {
            [_] if modes.one_handed => None,
            [a, b] if modes.two_handed => Handlebar::new(b.hand() - a.hand(), world_scale),
            _ => return None,
        };
        Some(Self {
            modes,
            object,
            center: center(grabs, world_scale),
            wrist: grabs.first()?.pointer.wrist,
            handlebar,
        })
    }

    /// `limits` are multiples of the scale at the start of this grip.
    pub fn follow(
        &mut self,
        grabs: &[Grab],
        limits: RangeInclusive<f32>,
        world_scale: f32,
        previous: Placement,
    ) -> Proposal {
        let point = center(grabs, world_scale);
        let held = Anchor {
            point,
            on_object: self.object.to_local(self.center),
        };
        let origin_at = |point| Anchor {
            point,
            on_object: Vec3::ZERO,
        };
        let (mut turn, mut growth, mut anchor) = (Quat::IDENTITY, 1.0, held);

        if let [a, b] = grabs {
            // Between the hands, not the grab points: the ends of two rays cross as hands close.
            let span = b.hand() - a.hand();
            self.handlebar = self.handlebar.or_else(|| Handlebar::new(span, world_scale));
            if let Some(handlebar) = &mut self.handlebar {
                let (bar_turn, bar_growth) = handlebar.follow(span, world_scale);
                if self.modes.two_hand_rotate {
                    turn = bar_turn;
                }
                if self.modes.two_hand_scale {
                    // An object that starts beyond a limit may stay there, but not go further.
                    growth = bar_growth
                        .min(limits.end().max(1.0))
                        .max(limits.start().min(1.0));
                }
            }
            if !self.modes.two_hand_move {
                anchor = origin_at(self.object.position);
            }
        } else if let [only] = grabs {
            turn = only.pointer.wrist * self.wrist.inverse();
            if self.modes.about_center {
                anchor = origin_at(self.object.position + (point - self.center));
            }
        }

        Proposal {
            previous,
            scale: self.object.scale * growth,
            rotation: (turn * self.object.rotation).normalize(),
            anchor,
        }
    }
}

fn center(grabs: &[Grab], world_scale: f32) -> Vec3 {
    let points = grabs.iter().map(|grab| grab.point(world_scale));
    points.sum::<Vec3>() / grabs.len() as f32
}
