//! What a group remembers of the editor's preview from frame to frame.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::Animation;
use godot::prelude::*;
use tangible_sway::Shape;

use super::member::{ConstraintConfig, RigConfig};
use super::watch::{TangibleSwayWatch, watch};

/// Everything that a fast-forward's result depends on, but for the animation's keys.
#[derive(PartialEq)]
pub struct Inputs {
    pub position: f64,
    pub rig: RigConfig,
    pub constraints: Vec<ConstraintConfig>,
    pub bones: Vec<(Shape, Transform2D)>,
}

#[derive(Default)]
pub struct Preview {
    /// The timeline's position on the last frame.
    pub position: Option<f64>,
    /// What the pose on show was fast-forwarded from.
    pub shown: Option<Inputs>,
    keys: Option<KeyWatch>,
}

impl Preview {
    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    /// Starts over if this is another animation, and invalidates the pose if its keys changed.
    pub fn watch(&mut self, animation: &Gd<Animation>) {
        match &self.keys {
            Some(keys) if keys.animation == *animation => {
                if keys.changed.take() {
                    self.invalidate();
                }
            }
            _ => {
                *self = Self::default();
                self.keys = Some(KeyWatch::new(animation.clone()));
            }
        }
    }
}

struct KeyWatch {
    animation: Gd<Animation>,
    changed: Rc<Cell<bool>>,
    _connection: Gd<TangibleSwayWatch>,
}

impl KeyWatch {
    fn new(animation: Gd<Animation>) -> Self {
        let changed = Rc::new(Cell::new(false));
        let flag = changed.clone();
        Self {
            _connection: watch(animation.clone().upcast(), &["changed"], move || {
                flag.set(true)
            }),
            animation,
            changed,
        }
    }
}
