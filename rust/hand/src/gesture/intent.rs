//! What a hand's fingers, or its controller's buttons, mean.

use super::pinch::PinchDetector;
use super::stroke::Stroke;
use super::{Closure, FINGER_LEVER, GraspDetector};
use crate::{Finger, HandPose};

/// A button is pressed above the first value, and released below the second.
const BUTTON_LEVELS: [f32; 2] = [0.6, 0.4];
/// The meters of a fingertip's travel that a button's whole travel counts as.
const BUTTON_TRAVEL: f32 = 0.1;
/// A finger that straightens by more radians than this is not closing on the thumb.
const STRAIGHTENING: f32 = 0.1;
/// The time constant with which noise is smoothed, in seconds.
const SMOOTHING: f32 = 0.025;
/// Seconds for which a guessed finger is doubted. After that, guesses are all that there will be.
const LONGEST_GUESS: f32 = 10.0;

/// Each from 0 (released) to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Buttons {
    pub trigger: f32,
    pub grip: f32,
}

impl Buttons {
    /// The harder-pressed of the two.
    pub fn squeeze(self) -> f32 {
        self.trigger.max(self.grip)
    }
}

/// One tick's view of a tracked hand.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// In meters, in any space.
    pub hand: &'a HandPose,
    /// The fingers, thumb first, whose pose the runtime only guesses.
    pub guessed: [bool; 5],
    /// Present while a controller is held.
    pub buttons: Option<Buttons>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    closure: Closure,
    /// None until the first reading.
    smoothed: Option<Closure>,
    bending: [Stroke; 5],
    /// Towards the thumb.
    narrowing: [Stroke; 5],
    /// Each finger's bend when that motion began, in radians.
    bend_before: [f32; 5],
    squeezing: Stroke,
    pinch: PinchDetector,
    grasp: GraspDetector,
    is_grasping: bool,
    buttons: Option<Buttons>,
    is_triggered: bool,
    is_squeezed: bool,
    /// Seconds for which each finger has been guessed. None until it is first tracked.
    guessed_for: [Option<f32>; 5],
}

impl Intent {
    /// Call it on each tick in which the hand is tracked. Through a gap it keeps its state.
    pub fn update(&mut self, reading: &Reading, dt: f32) {
        for (time, guessed) in self.guessed_for.iter_mut().zip(reading.guessed) {
            *time = if guessed {
                time.map(|time| time + dt)
            } else {
                Some(0.0)
            };
        }
        let was_controller = std::mem::replace(&mut self.buttons, reading.buttons).is_some();
        self.closure = Closure::of(reading.hand);
        // The fingers on a controller say nothing of how the bare ones moved.
        let smoothed = self
            .smoothed
            .filter(|_| was_controller == self.buttons.is_some());
        let weight = 1.0 - (-dt / SMOOTHING).exp();
        self.smoothed =
            Some(smoothed.map_or(self.closure, |last| last.lerp(&self.closure, weight)));
        match smoothed {
            Some(_) => self.each_stroke(|stroke, now| stroke.update(now, dt)),
            None => self.forget_closing(),
        }

        self.discount_opening_fingers();

        let buttons = self.buttons.unwrap_or_default();
        let is_pressed = |value: f32, was: bool| value > BUTTON_LEVELS[usize::from(was)];
        self.is_triggered = is_pressed(buttons.trigger, self.is_triggered);
        self.is_squeezed = is_pressed(buttons.squeeze(), self.is_squeezed);

        // A guess may begin a gesture, since closing hides the fingers, but it ends none.
        let doubted = Finger::ALL.map(|finger| self.is_guessed(finger));
        if !(self.pinch.is_pinching() && doubted[..2].contains(&true)) {
            self.pinch.update(reading.hand, 1.0, dt);
        }
        if !(self.is_grasping && doubted[1..3].contains(&true)) {
            self.is_grasping = self.grasp.update(reading.hand, dt);
        }
    }

    /// The fingers of a fist pass by the thumb as they open, which is no pinch.
    fn discount_opening_fingers(&mut self) {
        let Closure { bend, gap } = self.smoothed();
        for finger in 1..5 {
            if bend[finger] < self.bend_before[finger] - STRAIGHTENING {
                self.narrowing[finger] = Stroke::at_rest(-gap[finger]);
            }
            if self.narrowing[finger].closing() == 0.0 {
                self.bend_before[finger] = bend[finger];
            }
        }
    }

    /// Fingers that are closed must close anew to count as closing.
    pub fn forget_closing(&mut self) {
        self.each_stroke(|stroke, now| *stroke = Stroke::at_rest(now));
    }

    fn each_stroke(&mut self, mut visit: impl FnMut(&mut Stroke, f32)) {
        let (Closure { bend, gap }, buttons) = (self.smoothed(), self.buttons.unwrap_or_default());
        for finger in 0..5 {
            visit(&mut self.bending[finger], bend[finger] * FINGER_LEVER);
            visit(&mut self.narrowing[finger], -gap[finger]);
        }
        visit(
            &mut self.squeezing,
            (buttons.trigger + buttons.grip) * BUTTON_TRAVEL,
        );
    }

    pub fn closure(&self) -> Closure {
        self.closure
    }

    /// With less noise, and some 25 ms late.
    pub fn smoothed(&self) -> Closure {
        self.smoothed.unwrap_or_default()
    }

    pub fn buttons(&self) -> Option<Buttons> {
        self.buttons
    }

    /// Whether the runtime, which did track the finger, now only guesses its pose.
    pub fn is_guessed(&self, finger: Finger) -> bool {
        self.guessed_for[finger as usize].is_some_and(|time| time > 0.0 && time < LONGEST_GUESS)
    }

    /// The meters by which a finger has lately closed: by bending, or else towards the thumb.
    pub fn closed_by(&self, finger: Finger, against_thumb: bool) -> f32 {
        self.travel(finger, against_thumb, Stroke::closed)
    }

    /// As [`Self::closed_by`] while the finger is still closing, and zero once it has stopped.
    pub fn closing_by(&self, finger: Finger, against_thumb: bool) -> f32 {
        self.travel(finger, against_thumb, Stroke::closing)
    }

    /// The meters by which a finger and the thumb have closed on each other, while they still do.
    pub fn narrowing_by(&self, finger: Finger) -> f32 {
        self.narrowing[finger as usize].closing()
    }

    fn travel(&self, finger: Finger, against_thumb: bool, measure: fn(&Stroke) -> f32) -> f32 {
        let narrowed = measure(&self.narrowing[finger as usize]) * f32::from(against_thumb);
        measure(&self.bending[finger as usize]).max(narrowed)
    }

    /// The meters by which a pinch, a grasp or a squeeze has closed, while it is on its way or has
    /// only just arrived. A tracker's noise makes up to 10 mm.
    pub fn closing(&self) -> f32 {
        match self.buttons {
            Some(_) => self.squeezing.closing(),
            None => self
                .closing_by(Finger::Index, true)
                .max(self.closing_by(Finger::Middle, false)),
        }
    }

    /// Whether the hand pinches or grasps, or either button is pressed.
    pub fn is_closed(&self) -> bool {
        match self.buttons {
            Some(_) => self.is_squeezed,
            None => self.is_grasping || self.pinch.is_pinching(),
        }
    }

    /// Whether the hand pinches, or the trigger is pressed.
    pub fn is_selecting(&self) -> bool {
        match self.buttons {
            Some(_) => self.is_triggered,
            None => self.pinch.is_pinching(),
        }
    }

    /// Whether [`Self::is_selecting`] will change if the fingers stay as they are.
    pub fn is_selection_changing(&self) -> bool {
        self.buttons.is_none() && self.pinch.is_changing()
    }

    /// Whether a closed hand holds with its fingertips, and not with its palm.
    pub fn is_pinching(&self) -> bool {
        match self.buttons {
            Some(buttons) => buttons.trigger > buttons.grip,
            None => self.pinch.is_pinching(),
        }
    }
}
