//! Finds what else in a rig picks things up with a hand, or draws it.

use godot::classes::{Engine, Script};
use godot::prelude::*;

use super::PhysicsHandSkeleton;
use crate::tracking::{find_origin, follower_above, standard_tracker_name};

const BRIDGE: &str = "HandXRToolsBridge";

/// A warning for each second pickup and each second visible hand on this hand's side.
pub fn of(hand: &PhysicsHandSkeleton) -> Vec<String> {
    let node = hand.to_gd().upcast::<Node>();
    let is_players = hand.enabled && hand.ghost.get().is_none();
    let Some(origin) = find_origin(&node).filter(|_| is_players) else {
        return Vec::new();
    };
    let origin = origin.upcast::<Node>();
    let rig = origin.find_children_ex("*").owned(false).done();
    // It changes nothing until the game runs.
    let will_be_bridged = Engine::singleton().is_editor_hint()
        && (rig.iter_shared()).any(|node| script_names(&node).iter().any(|name| name == BRIDGE));
    let own = hand.skeleton.get().map(Gd::upcast::<Node>);
    let is_drawn = (hand.show_mesh || own.is_some()) && is_visible(&node);
    let side = hand.side().name();

    let (mut pickups, mut hands) = (Vec::<Gd<Node>>::new(), Vec::<Gd<Node>>::new());
    for other in rig.iter_shared().filter(|other| *other != node) {
        let names = script_names(&other);
        let is_xr_tools = names.iter().any(|name| name.starts_with("XRTools"));
        let follows = || follower_above(&other, hand.side()).is_some();
        if is_xr_tools && will_be_bridged {
            continue;
        }
        if names.iter().any(|name| names_a_pickup(name)) && is_running(&other) && follows() {
            pickups.push(other);
            continue;
        }
        let model = if other.is_class("XRHandModifier3D") {
            let tracker = other.get("hand_tracker").to_string();
            // A model that follows the solved hand is on the mesh, perhaps as its glove.
            let is_posing =
                tracker == standard_tracker_name(hand.side()) && other.get("active").booleanize();
            other.get_parent().filter(|_| is_posing)
        } else if names.iter().any(|name| name == "XRToolsHand") {
            Some(other.clone()).filter(|_| follows())
        } else {
            Some(other.clone()).filter(|other| is_twin(hand, other))
        };
        let is_own =
            |model: &Gd<Node>| (own.iter()).any(|own| own == model || model.is_ancestor_of(own));
        hands.extend(model.filter(|model| is_drawn && is_visible(model) && !is_own(model)));
    }

    let pickups = pickups.iter().map(|pickup| {
        format!(
            "\"{}\" is a second pickup on the {side} hand, and both will take the same objects. \
             Remove it, or set Grab Mode to Manual. For XR Tools, add a {BRIDGE}.",
            origin.get_path_to(pickup)
        )
    });
    let hands = hands.iter().map(|model| {
        format!(
            "\"{}\" is a second visible {side} hand, so the player sees two. Hide it, or turn Show \
             Mesh off.",
            origin.get_path_to(model)
        )
    });
    let grabs = hand.config().settings.grab_mode != tangible_solver::GrabMode::Manual;
    pickups.filter(|_| grabs).chain(hands).collect()
}

/// The class name of a node's script and of those that it extends, or else their file names.
fn script_names(node: &Gd<Node>) -> Vec<String> {
    let scripts = std::iter::successors(node.get_script(), |script| script.get_base_script());
    let name = |script: Gd<Script>| match script.get_global_name() {
        name if name.is_empty() => script.get_path().get_file().to_string(),
        name => name.to_string(),
    };
    scripts.map(name).collect()
}

/// As `XRToolsFunctionPickup` and `pickup_handler.gd` do, and `PickupAbleBody3D` does not.
fn names_a_pickup(name: &str) -> bool {
    let name = name.to_lowercase().replace('_', "");
    name.contains("pickup") && !name.contains("pickupable")
}

fn is_running(pickup: &Gd<Node>) -> bool {
    let is_processed = || pickup.is_processing() || pickup.is_physics_processing();
    !pickup.is_class("PhysicsBody3D")
        && pickup.get("enabled") != false.to_variant()
        && (Engine::singleton().is_editor_hint() || (pickup.can_process() && is_processed()))
}

fn is_visible(node: &Gd<Node>) -> bool {
    (node.clone().try_cast::<Node3D>()).is_ok_and(|node| node.is_visible_in_tree())
}

/// Whether it is another physics hand that shows the same tracker.
fn is_twin(hand: &PhysicsHandSkeleton, other: &Gd<Node>) -> bool {
    let Ok(other) = other.clone().try_cast::<PhysicsHandSkeleton>() else {
        return false;
    };
    let other = other.bind();
    other.enabled
        && (other.hand, &other.tracker) == (hand.hand, &hand.tracker)
        && other.ghost.get().is_none()
        && (other.show_mesh || other.skeleton.get().is_some())
}
