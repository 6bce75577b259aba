//! The node that gives a body signals and options of its own.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::grab::catalog::{Options, body_above};
use crate::grab::registry::with_catalog;
use crate::grab::{relations, warnings};
use crate::hand::PhysicsHandSkeleton;
use crate::inspector::recheck_after_edits;
use crate::validate::{self, Checked, any, between};

/// Tells a body when hands reach for it, hold it and work it, and says how they may.
///
/// Add it below a physics body. It is optional: hands take a plain body too. With it, they touch and
/// take the body whatever its layer, and a frozen [RigidBody3D] thaws when it is taken.
///
/// Every signal that starts something is followed by the one that ends it, also when the body or
/// the hand is freed. The hand is null there if it is gone already.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct HandGrabbable {
    /// While off, no hand takes the body. One that holds it keeps it, until [method drop].
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// Whether the body glows while a hand would take it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    highlight: bool,

    /// While off, the body is taken only at its [HandGrip3D] nodes.
    #[export_group(name = "Taking")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    grab_anywhere: bool,
    /// How many hands can hold the body at once. One more takes it over.
    #[export(range = (1.0, 4.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 2)]
    max_hands: i64,
    /// Whether a hand can point at the body and close, to have it fly there. It must be a
    /// [RigidBody3D] in plain view, within [member PhysicsHandSkeleton.pull_distance].
    #[export]
    #[var(set)]
    pullable: bool,
    /// Multiplies the force and torque of a hand that holds the body. Above 1 it feels lighter than
    /// it is, and below 1 heavier.
    #[export(range = (0.1, 10.0, 0.01, or_greater, or_less))]
    #[var(set)]
    #[init(val = 1.0)]
    strength_scale: f32,

    /// Present while it is in a running game's tree.
    body: Option<InstanceId>,
    is_watching_exit: bool,
    base: Base<Node>,
}

#[godot_api]
impl HandGrabbable {
    /// [param hand] would take the body if it closed now.
    #[signal]
    fn hover_started(hand: Gd<PhysicsHandSkeleton>);

    /// [param hand] has turned to something else, or has taken the body.
    #[signal]
    fn hover_ended(hand: Option<Gd<PhysicsHandSkeleton>>);

    /// [param hand] began to touch the body.
    #[signal]
    fn touch_started(hand: Gd<PhysicsHandSkeleton>);

    /// No part of [param hand] touches the body any more.
    #[signal]
    fn touch_ended(hand: Option<Gd<PhysicsHandSkeleton>>);

    /// [param hand] took hold of the body.
    #[signal]
    fn grabbed(hand: Gd<PhysicsHandSkeleton>);

    /// [param hand] let go of the body. Another may still hold it: see [method is_held].
    #[signal]
    fn released(hand: Option<Gd<PhysicsHandSkeleton>>);

    /// [param hand] pulled its trigger, or curled its index while the other fingers hold the body.
    /// A finger that closed to take the body must open first.
    #[signal]
    fn use_started(hand: Gd<PhysicsHandSkeleton>);

    /// [param hand] eased off its trigger or index, or let go.
    #[signal]
    fn use_ended(hand: Option<Gd<PhysicsHandSkeleton>>);

    /// The held body struck [param other]: a body, held or not, or a [GhostRagdoll]. [param point]
    /// and [param normal], which points out of the other, are global. [param impulse] is in N·s,
    /// and the closing [param speed] in m/s.
    #[signal]
    fn struck(other: Gd<Node3D>, point: Vector3, normal: Vector3, impulse: f32, speed: f32);

    /// The hands that hold the body, in the order in which they took it.
    #[func]
    fn get_hands(&self) -> Array<Gd<PhysicsHandSkeleton>> {
        let hands = relations::hands_on(self.base().instance_id()).into_iter();
        hands
            .filter_map(|hand| Gd::try_from_instance_id(hand).ok())
            .collect()
    }

    /// Whether any hand holds the body.
    #[func]
    fn is_held(&self) -> bool {
        !relations::hands_on(self.base().instance_id()).is_empty()
    }

    /// How far [param hand] works the body, from 0 to 1: its trigger, or the curl of its index. It
    /// is 0 for a hand that does not hold the body, or that holds it by that finger.
    #[func]
    fn get_use(&self, hand: Option<Gd<PhysicsHandSkeleton>>) -> f32 {
        let holders = relations::hands_on(self.base().instance_id());
        let hand = hand.map(|hand| hand.instance_id_unchecked());
        (hand.filter(|hand| holders.contains(hand))).map_or(0.0, relations::use_by)
    }

    /// Makes every hand let go. Fingers that are still closed take nothing until they close anew.
    #[func(gd_self, rename = drop)]
    fn drop_from_hands(this: Gd<Self>) {
        let id = this.instance_id();
        for hand in relations::hands_on(id) {
            // A handler may have given that hand something else by now.
            if relations::hands_on(id).contains(&hand)
                && let Ok(hand) = Gd::try_from_instance_id(hand)
            {
                PhysicsHandSkeleton::release(hand);
            }
        }
    }

    #[func]
    fn set_enabled(&mut self, value: bool) {
        self.store(|this| &mut this.enabled, any(value), "enabled");
    }

    #[func]
    fn set_highlight(&mut self, value: bool) {
        self.store(|this| &mut this.highlight, any(value), "highlight");
        if self.body.is_some() {
            relations::refresh_highlights();
        }
    }

    #[func]
    fn set_grab_anywhere(&mut self, value: bool) {
        self.store(|this| &mut this.grab_anywhere, any(value), "grab_anywhere");
    }

    #[func]
    fn set_max_hands(&mut self, value: i64) {
        self.store(
            |this| &mut this.max_hands,
            between(1, 64)(value),
            "max_hands",
        );
    }

    #[func]
    fn set_pullable(&mut self, value: bool) {
        self.store(|this| &mut this.pullable, any(value), "pullable");
    }

    #[func]
    fn set_strength_scale(&mut self, value: f32) {
        let value = between(0.0, 1000.0)(value);
        self.store(|this| &mut this.strength_scale, value, "strength_scale");
    }
}

impl HandGrabbable {
    fn store<T: PartialEq>(
        &mut self,
        field: fn(&mut Self) -> &mut T,
        value: Checked<T>,
        name: &str,
    ) {
        if validate::store(field(self), value, &format!("HandGrabbable.{name}")) {
            self.publish();
        }
    }

    fn publish(&self) {
        let Some(body) = self.body.and_then(|id| Gd::try_from_instance_id(id).ok()) else {
            return;
        };
        let options = Options {
            enabled: self.enabled,
            grab_anywhere: self.grab_anywhere,
            max_hands: self.max_hands as usize,
            pullable: self.pullable,
            strength_scale: self.strength_scale,
            highlight: self.highlight,
        };
        with_catalog(|catalog| catalog.set_grabbable(&body, self.base().instance_id(), options));
    }

    fn enter(&mut self) {
        let node = self.to_gd().upcast::<Node>();
        if Engine::singleton().is_editor_hint() {
            return recheck_after_edits(&node);
        }
        self.body = body_above(&node).map(|body| body.instance_id());
        self.publish();
        // By a signal, since a notification would hold a borrow while the handlers run.
        if !std::mem::replace(&mut self.is_watching_exit, true) {
            let id = node.instance_id();
            let note = Callable::from_fn("note_exit", move |_| relations::note_exit(id));
            self.base_mut().connect("tree_exiting", &note);
        }
    }
}

#[godot_api]
impl INode for HandGrabbable {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.enter(),
            NodeNotification::EXIT_TREE => {
                if let Some(body) = self.body.take() {
                    with_catalog(|catalog| catalog.remove(body, self.base().instance_id()));
                }
            }
            NodeNotification::PREDELETE if self.is_watching_exit => {
                // The guard lets the handlers call back.
                let node = self.base_mut();
                relations::end_all_of(node.instance_id());
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of_grabbable(&self.to_gd().upcast(), self.grab_anywhere, self.pullable)
    }
}
