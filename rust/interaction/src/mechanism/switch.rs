//! The contact inside a button.

/// The shares of its travel at which it closes, and opens again. They are far apart, since a
/// tracked fingertip trembles by millimeters.
const CLOSES: f32 = 0.85;
const OPENS: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Switch {
    pub is_down: bool,
}

impl Switch {
    /// `depth` is from 0 to 1. Returns whether the contact changed.
    pub fn update(&mut self, depth: f32) -> bool {
        let is_down = depth > if self.is_down { OPENS } else { CLOSES };
        std::mem::replace(&mut self.is_down, is_down) != is_down
    }
}
