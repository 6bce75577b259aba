//! Runs the manipulators. Only those that are held cost anything per tick.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::hands::Hands;
use super::manipulator::{GenericManipulator, running};
use super::{hover, warnings};
use crate::grab::hand_state;
use crate::grab::registry::{self, Claim};
use crate::schedule::{self, Phase};
use crate::tree::alive;

#[derive(Default)]
struct System {
    /// How many manipulators are in the tree.
    members: usize,
    /// Those whose claim is new to the hands.
    newcomers: BTreeSet<InstanceId>,
    hands: Hands,
}

thread_local! {
    static SYSTEM: RefCell<System> = RefCell::default();
}

/// For a manipulator that enters the tree.
pub fn enroll(manipulator: &mut GenericManipulator) {
    if Engine::singleton().is_editor_hint() {
        return;
    }
    // A signal, because the notification would hold a borrow while scripts hear of the end.
    let id = manipulator.base().instance_id();
    let on_exit = Callable::from_fn("withdraw_manipulator", move |_| withdraw(id));
    (manipulator.base_mut()).connect_flags("tree_exiting", &on_exit, ConnectFlags::ONE_SHOT);

    SYSTEM.with_borrow_mut(|system| system.members += 1);
    schedule::wake(Phase::Manipulate, tick);
    manipulator.in_tree = true;
    manipulator.settle();
}

fn withdraw(id: InstanceId) {
    let Some(mut manipulator) = alive::<GenericManipulator>(id) else {
        return;
    };
    manipulator.bind_mut().in_tree = false;
    manipulator.bind_mut().settle();
    SYSTEM.with_borrow_mut(|system| {
        system.members -= 1;
        // Godot objects must not be left here when the engine shuts down.
        if system.members == 0 {
            *system = System::default();
            hover::forget_default_material();
        }
    });
    GenericManipulator::flush(&mut manipulator);
}

impl GenericManipulator {
    /// Brings the claim, the grabs and the highlight into line with the properties.
    pub(super) fn settle(&mut self) {
        let id = self.base().instance_id();
        let target = self.target_node().filter(|_| self.enabled && self.in_tree);
        let target = target.map(|target| target.instance_id());
        let old = std::mem::replace(&mut self.claimed, target);
        if old != target {
            self.end_session();
            self.end_hovers();
            SYSTEM.with_borrow_mut(|system| match target {
                Some(_) => system.newcomers.insert(id),
                None => system.newcomers.remove(&id),
            });
        }
        if let Some(old) = old {
            registry::withdraw_claim(old, id);
        }
        if let Some(target) = target {
            let claim = Claim {
                manipulator: id,
                near: self.allows(false),
                far: self.allows(true),
            };
            registry::stake(target, claim);
        }
        self.keep_grabs(|_| true);
        self.refresh_highlight();
    }
}

fn tick(delta: f32) -> bool {
    let (mut hands, any_new) = SYSTEM.with_borrow_mut(|system| {
        (
            std::mem::take(&mut system.hands),
            !system.newcomers.is_empty(),
        )
    });
    if any_new && hand_state::with_all(|present| !present.is_empty()) {
        for id in SYSTEM.with_borrow_mut(|system| std::mem::take(&mut system.newcomers)) {
            hands.look_again();
            warnings::report_missing_collider(id);
        }
    }
    hands.update(delta);

    for id in registry::driving() {
        if let Some(mut manipulator) = running(id) {
            GenericManipulator::step(&mut manipulator, delta);
        }
    }

    SYSTEM.with_borrow_mut(|system| {
        if system.members > 0 {
            system.hands = hands;
        }
        system.members > 0
    })
}
