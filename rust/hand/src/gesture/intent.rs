//! What a hand's fingers, or its controller's buttons, mean.

/// Each from 0 (released) to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Buttons {
    pub trigger: f32,
    pub grip: f32,
}
