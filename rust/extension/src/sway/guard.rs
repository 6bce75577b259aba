//! Keeps settings within their ranges, with one warning however often a bad value is keyed.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use godot::prelude::*;

use crate::{report, validate};

/// The topic of warnings about a spring that is too stiff for its step.
pub const STIFFNESS: &str = "stiffness";
pub const TOO_STIFF: &str = "The spring is too stiff for its fps, so it settles without swinging. \
    Raise fps or mass, or lower strength.";

/// Remembers what one node has been warned about.
#[derive(Default)]
pub struct Guard {
    topics: RefCell<Vec<&'static str>>,
}

impl Guard {
    pub fn warn(&self, node: InstanceId, topic: &'static str, message: impl FnOnce() -> String) {
        if self.is_news(topic)
            && let Ok(node) = Gd::try_from_instance_id(node)
        {
            godot_warn!("{}: {}", report::describe(&node), message());
        }
    }

    /// The value to store in `property` in place of `old`.
    pub fn admit(
        &self,
        node: InstanceId,
        property: &'static str,
        (old, new): (f64, f64),
        range: RangeInclusive<f64>,
    ) -> f64 {
        let (least, most) = range.into_inner();
        let admitted = match validate::between(least, most)(new) {
            Ok(admitted) => admitted,
            Err(rule) => {
                self.warn(node, property, || validate::refusal(property, rule));
                return old;
            }
        };
        // Curves overshoot, so most clamps are silent. A divisor of zero is always a mistake.
        if least > 0.0 && new < least {
            self.warn(node, property, || {
                format!("{property} cannot be {new}; it is now {least}.")
            });
            self.is_news(STIFFNESS);
        }
        admitted
    }

    fn is_news(&self, topic: &'static str) -> bool {
        let mut topics = self.topics.borrow_mut();
        let is_news = !topics.contains(&topic);
        if is_news {
            topics.push(topic);
        }
        is_news
    }
}
