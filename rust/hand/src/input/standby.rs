//! Keeps a hand as it was while the game has no input focus, as under the system menu.

use crate::{HandPose, Joint, Pose};

/// Seconds that the hand may take to be found again once the focus is back. A player who has just
/// put the headset on has no hand in view.
const RETURN_TIME: f32 = 5.0;
/// The mean speed, in m/s, at which the hand glides to where it is found, and the least and most
/// seconds for that. A jump would tear it from a climbing hold.
const GLIDE_SPEED: f32 = 1.0;
const GLIDE_TIME: [f32; 2] = [0.15, 0.5];

/// `Sample` is a hand with whatever else must stand still, such as buttons.
#[derive(Clone, Copy, Debug)]
pub struct Standby<Sample> {
    /// The last sample from a time with focus, while it is recent enough to go on from.
    last: Option<Sample>,
    /// Seconds with focus and without a sample.
    gap: f32,
    is_waiting: bool,
    glide: Option<Glide>,
}

#[derive(Clone, Copy, Debug)]
struct Glide {
    /// The wrist's pose during the wait.
    from: Pose,
    duration: f32,
    elapsed: f32,
}

impl<Sample> Default for Standby<Sample> {
    fn default() -> Self {
        Self {
            last: None,
            gap: 0.0,
            is_waiting: false,
            glide: None,
        }
    }
}

impl<Sample: Copy + AsMut<HandPose>> Standby<Sample> {
    /// For a tick without focus: the sample to stand still at, if there is one.
    pub fn wait(&mut self) -> Option<Sample> {
        (self.is_waiting, self.gap, self.glide) = (self.last.is_some(), 0.0, None);
        self.last
    }

    /// For a tick with focus: the sample to use in place of `live`. A gap of up to `grace` seconds
    /// may come before a wait, since a headset that comes off loses its hands first.
    pub fn pass(&mut self, mut live: Option<Sample>, grace: f32, dt: f32) -> Option<Sample> {
        self.gap = if live.is_some() { 0.0 } else { self.gap + dt };
        if self.is_waiting {
            self.is_waiting = live.is_none() && self.gap < RETURN_TIME;
            self.glide = (self.last.as_mut().zip(live.as_mut()))
                .map(|(last, live)| Glide::new(last.as_mut(), live.as_mut()));
            // The wait ends in a gap of one tick. That cancels a press, which fingers that have
            // opened meanwhile would otherwise complete.
            return self.last.filter(|_| self.is_waiting);
        }
        self.glide.take_if(|glide| {
            glide.elapsed += dt;
            glide.elapsed >= glide.duration
        });
        if let Some((glide, live)) = self.glide.zip(live.as_mut()) {
            glide.hold_back(live.as_mut());
        }
        self.last = live.or(self.last.filter(|_| self.gap <= grace));
        live
    }
}

impl Glide {
    fn new(from: &HandPose, to: &HandPose) -> Self {
        let [from, to] = [from, to].map(|hand| hand[Joint::Wrist]);
        let seconds = from.translation.distance(to.translation) / GLIDE_SPEED;
        Self {
            from,
            duration: seconds.clamp(GLIDE_TIME[0], GLIDE_TIME[1]),
            elapsed: 0.0,
        }
    }

    /// Moves the whole hand, and leaves its fingers as they are.
    fn hold_back(&self, hand: &mut HandPose) {
        let time = self.elapsed / self.duration;
        let (weight, to) = (time * time * (3.0 - 2.0 * time), hand[Joint::Wrist]);
        let wrist = Pose::from_parts(
            self.from.translation.lerp(to.translation, weight),
            self.from.rotation.slerp(to.rotation, weight),
        );
        *hand = hand.transformed(&(wrist * to.inverse()), 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Side, anatomy};

    #[derive(Clone, Copy)]
    struct Hand(HandPose);

    impl AsMut<HandPose> for Hand {
        fn as_mut(&mut self) -> &mut HandPose {
            &mut self.0
        }
    }

    /// The wrist's X, in centimeters.
    fn place(hand: Option<Hand>) -> Option<i32> {
        Some((hand?.0.position(Joint::Wrist).x * 100.0).round() as i32)
    }

    fn pass(standby: &mut Standby<Hand>, x: Option<i32>, dt: f32) -> Option<i32> {
        let at = |x| Pose::translation(x as f32 / 100.0, 0.0, 0.0);
        let live = x.map(|x| Hand(anatomy::open_hand(Side::Left).transformed(&at(x), 1.0)));
        place(standby.pass(live, 1.0, dt))
    }

    #[test]
    fn the_last_sample_stands_until_the_hand_is_back_and_then_glides_to_it() {
        let mut standby = Standby::default();
        pass(&mut standby, Some(10), 0.5);
        assert_eq!(pass(&mut standby, None, 0.5), None);
        assert_eq!(place(standby.wait()), Some(10));
        assert_eq!(pass(&mut standby, None, 2.0), Some(10));
        let used = [Some(74); 5].map(|x| pass(&mut standby, x, 0.125));
        assert_eq!(used, [None, Some(20), Some(42), Some(64), Some(74)]);
    }

    #[test]
    fn a_hand_that_does_not_come_back_is_lost_and_no_later_wait_revives_it() {
        let mut standby = Standby::default();
        pass(&mut standby, Some(10), 2.0);
        standby.wait();
        let used = [None; 4].map(|x| pass(&mut standby, x, 2.0));
        assert_eq!(used, [Some(10), Some(10), None, None]);
        assert_eq!(place(standby.wait()), None);
    }
}
