//! One select button, made from a pinch or from a controller's trigger.

use glam::Vec3;
use tangible_hand::gesture::{Amounts, Intent};
use tangible_hand::{HandPose, Joint};

use crate::grab::Trigger;

/// The cosine of the widest angle at which the palm counts as facing the head: about 50 degrees.
const FACING: f32 = 0.65;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    Open,
    /// Closed in this tick, on purpose.
    Began,
    Held,
    /// The fingers have parted, but not yet for long enough to be believed.
    Loosening,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Selector {
    closed: bool,
    /// A hand that comes into view already closed has not chosen anything.
    seen_open: bool,
    index: Trigger,
}

impl Selector {
    /// `hand` and `head` are in one space.
    pub fn update(&mut self, intent: &Intent, hand: &HandPose, head: Option<Vec3>) -> Selection {
        let (closed, changing) = (intent.is_selecting(), intent.is_selection_changing());
        self.seen_open |= !closed && !changing;
        // That pinch opens the headset's own menu.
        let is_system_pinch =
            || intent.buttons().is_none() && head.is_some_and(|head| palm_faces(hand, head));
        match (std::mem::replace(&mut self.closed, closed), closed) {
            (_, false) => Selection::Open,
            (false, true) if self.seen_open && !is_system_pinch() => Selection::Began,
            _ if changing => Selection::Loosening,
            _ => Selection::Held,
        }
    }

    /// A bare hand that is closed on a tool cannot pinch, so its index selects, as it fires a gun.
    /// `pinch` is what [`Self::update`] returned in this tick.
    pub fn or_index(
        &mut self,
        pinch: Selection,
        full_hand: Option<&HandPose>,
        dt: f32,
    ) -> Selection {
        let Some(hand) = full_hand else {
            self.index = Trigger::default();
            return pinch;
        };
        let was_pulled = self.index.is_pulled();
        self.index
            .update(Amounts::of(hand, None).trigger, false, dt);
        match (was_pulled, self.index.is_pulled()) {
            (false, true) => Selection::Began,
            (true, true) => Selection::Held,
            (_, false) => pinch,
        }
    }
}

fn palm_faces(hand: &HandPose, head: Vec3) -> bool {
    let palm = hand[Joint::Palm];
    (palm.rotation * Vec3::Z).dot((head - palm.translation).normalize_or_zero()) > FACING
}

#[cfg(test)]
mod tests {
    use tangible_hand::gesture::{Buttons, Reading};
    use tangible_hand::{Side, anatomy};

    use super::Selection::*;
    use super::*;

    #[test]
    fn a_trigger_must_be_seen_open_and_does_not_chatter() {
        let (mut selector, mut intent) = (Selector::default(), Intent::default());
        let hand = &anatomy::open_hand(Side::Left);
        let seen = [1.0, 0.0, 0.5, 0.7, 0.5, 0.7, 0.3].map(|trigger| {
            let buttons = Some(Buttons { trigger, grip: 0.0 });
            intent.update(
                &Reading {
                    hand,
                    guessed: [false; 5],
                    buttons,
                },
                0.01,
            );
            selector.update(&intent, hand, None)
        });
        assert_eq!(seen, [Held, Open, Open, Began, Held, Held, Open]);
    }
}
