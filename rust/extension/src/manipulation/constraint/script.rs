//! Constraints that users write, and the guards around their code.

use godot::prelude::*;
use tangible_interaction::manipulation::{Constraint, Placement, Stage};

use super::error_watch::ErrorWatch;
use super::{ConstraintNode, Kind, constraint_node};
use crate::convert::{ToEngine, ToGlam};
use crate::manipulation::flags;
use crate::report::{WarnOnce, describe};
use crate::tree::alive;
use crate::validate::{choice, store};

constraint_node! {
    /// The base for your own constraints on a [GenericManipulator].
    ///
    /// Extend it in a script and override [method _constrain]. With a `class_name`, the script
    /// appears in the manipulator's "Add constraint" menu.
    ///
    /// A result that is singular or not finite is skipped. A script that raises an error is
    /// skipped until the next grab. Either is reported once.
    struct TransformConstraint3D {
        /// When in each tick the constraint runs: one of the `STAGE_` constants. Within a stage,
        /// constraints run in tree order.
        #[export]
        #[var(set, hint = ENUM, hint_string = "Scale,Rotation,Translation,After Translation")]
        #[init(val = Self::STAGE_TRANSLATION)]
        stage: i64,
        /// Whether the script has raised an error since it began.
        broken: bool,
    }

    /// After the hands have scaled the object. Rotation and position are still the last tick's.
    #[constant]
    const STAGE_SCALE: i64 = 0;
    /// After the hands have turned the object. The position is still the last tick's, and will be
    /// chosen so that the object stays in the hand.
    #[constant]
    const STAGE_ROTATION: i64 = 1;
    /// After the hands have moved the object.
    #[constant]
    const STAGE_TRANSLATION: i64 = 2;
    /// After all translation constraints, for whatever depends on the final position.
    #[constant]
    const STAGE_AFTER_TRANSLATION: i64 = 3;

    /// Called when the constraint begins to apply, usually at the grab, with the object's global
    /// transform at that moment.
    #[func(virtual, gd_self)]
    #[allow(dead_code, unused_variables, reason = "declared for scripts, and called by name")]
    fn begin(this: Gd<Self>, start: Transform3D) {}

    /// Called in each physics tick with the global transform that the hands ask for. Return the
    /// one that you allow. Smoothing comes afterwards.
    #[func(virtual, gd_self)]
    #[allow(dead_code, unused_variables, reason = "declared for scripts, and called by name")]
    fn constrain(this: Gd<Self>, proposed: Transform3D) -> Transform3D {
        proposed
    }

    /// Sets [member stage].
    #[func]
    fn set_stage(&mut self, value: i64) {
        store(&mut self.stage, choice(Stage::ALL.len())(value), "stage");
    }
}

impl Kind for TransformConstraint3D {
    fn constraint(&self) -> Constraint {
        Constraint::Custom(Stage::ALL[self.stage as usize])
    }

    fn advice(&self) -> Option<&'static str> {
        let advice = "This does nothing yet. Attach a script that overrides _constrain().";
        self.base().get_script().is_none().then_some(advice)
    }
}

pub fn begin(id: InstanceId, start: Transform3D) {
    if let Some(mut node) = alive::<TransformConstraint3D>(id) {
        node.bind_mut().broken = false;
        call(id, "_begin", start);
    }
}

/// None if the constraint is to be skipped.
pub fn constrain(id: InstanceId, proposed: Placement) -> Option<Placement> {
    let Ok(result) = call(id, "_constrain", proposed.to_affine().godot())?.try_to::<Transform3D>()
    else {
        return skip(id, "its _constrain() must return a Transform3D", true);
    };
    let cause = "its _constrain() returned a transform that is singular or not finite";
    // A function that fails returns the identity, and before Godot 4.5 that is the only sign.
    let far_from_identity = proposed.position.length() > 0.5;
    if result == Transform3D::IDENTITY && far_from_identity && ErrorWatch::count().is_none() {
        return skip(id, "its _constrain() seems to have raised an error", true);
    }
    Placement::from_affine(result.glam()).or_else(|| skip(id, cause, false))
}

/// By name, because gdext's own dispatch panics on a wrong signature or result.
fn call(id: InstanceId, method: &str, transform: Transform3D) -> Option<Variant> {
    let mut node = alive::<TransformConstraint3D>(id)?;
    if node.bind().broken || !node.has_method(method) {
        return None;
    }
    let errors = ErrorWatch::count();
    let result = node.try_call(method, &[transform.to_variant()]).ok();
    // The script may have ended the manipulation, and with it the watch.
    let raised = errors.zip(ErrorWatch::count()).is_some_and(|(a, b)| a < b);
    (result.filter(|_| !raised))
        .or_else(|| skip(id, &format!("its {method}() raised an error"), true))
}

fn skip<T>(id: InstanceId, cause: &str, until_next_grab: bool) -> Option<T> {
    let mut node = alive::<TransformConstraint3D>(id)?;
    let name = describe(&node.clone().upcast());
    let mut constraint = node.bind_mut();
    constraint.broken |= until_next_grab;
    (constraint.fault).warn(|| format!("{name} is skipped: {cause}."));
    None
}
