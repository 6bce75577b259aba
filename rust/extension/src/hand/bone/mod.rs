//! The four bone nodes. They hold settings; their skeleton moves them.

mod class;
mod configurable;
mod hinge;
mod rigid_body;

use std::cell::Cell;
use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use godot::classes::{Engine, Shape3D};
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use tangible_hand::Joint;
use tangible_solver::{BoneSettings, Link};

use super::PhysicsHandSkeleton;
use configurable::{ConfigurableJointHandBone, RigidBodyConfigurableJointHandBone};
use hinge::HingeJointHandBone;
use rigid_body::RigidBodyHandBone;

const QUARTER_TURNS: Vector2 = Vector2::new(-FRAC_PI_2, FRAC_PI_2);
const LIMIT_HINT: &str = "-180,180,0.1,radians_as_degrees";

/// What all bone nodes have in common, since a Rust class cannot extend another.
pub trait PhysicsHandBone {
    fn joint(&self) -> Joint;

    fn settings(&self) -> BoneSettings;

    fn shape(&self) -> Option<Gd<Shape3D>>;
}

pub type Bone = DynGd<Node3D, dyn PhysicsHandBone>;

/// Every bone below `hand` in tree order, but for those of another hand further down.
pub fn below(hand: &Gd<Node>) -> Vec<Bone> {
    fn visit(node: &Gd<Node>, bones: &mut Vec<Bone>) {
        let children = node.get_children_ex().include_internal(true).done();
        for child in children.iter_shared() {
            if child.clone().try_cast::<PhysicsHandSkeleton>().is_err() {
                bones.extend(of(&child));
                visit(&child, bones);
            }
        }
    }
    let mut bones = Vec::new();
    visit(hand, &mut bones);
    bones
}

/// The joints of the bones below `hand`, sorted, with repeats.
pub fn joints_below(hand: &Gd<Node>) -> Vec<Joint> {
    let joint = |bone: Bone| bone.dyn_bind().joint();
    let mut joints: Vec<Joint> = below(hand).into_iter().map(joint).collect();
    joints.sort();
    joints
}

pub fn of(node: &Gd<Node>) -> Option<Bone> {
    fn cast<T>(node: &Gd<Node>) -> Option<Bone>
    where
        T: Inherits<Node> + Inherits<Node3D> + AsDyn<dyn PhysicsHandBone>,
        T: Bounds<Declarer = bounds::DeclUser>,
    {
        Some(node.clone().try_cast::<T>().ok()?.into_dyn().upcast())
    }
    cast::<HingeJointHandBone>(node)
        .or_else(|| cast::<ConfigurableJointHandBone>(node))
        .or_else(|| cast::<RigidBodyHandBone>(node))
        .or_else(|| cast::<RigidBodyConfigurableJointHandBone>(node))
}

/// The nearest skeleton above `node`.
pub fn hand_of(node: &Gd<Node>) -> Option<Gd<PhysicsHandSkeleton>> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
        .find_map(|node| node.try_cast().ok())
}

/// A new node for one of a preset's bones. Presets differ only in class and in `kinematic`.
pub fn create(joint: Joint, settings: &BoneSettings) -> Gd<Node3D> {
    let mut node: Gd<Node3D> = match settings.link {
        Link::Free => RigidBodyHandBone::new_alloc().upcast(),
        Link::Configurable(link) if link.drives.is_none() => {
            RigidBodyConfigurableJointHandBone::new_alloc().upcast()
        }
        Link::Configurable(_) => ConfigurableJointHandBone::new_alloc().upcast(),
        Link::Hinge(_) => HingeJointHandBone::new_alloc().upcast(),
    };
    node.set_name(&format!("{joint:?}"));
    node.set("hand_joint", &(joint.index() as i64).to_variant());
    node.set("kinematic", &settings.kinematic.to_variant());
    node
}

/// The joints' names as a property's enum hint.
fn joint_hint() -> String {
    Joint::ALL.map(joint_label).join(",")
}

/// "Index Proximal".
pub fn joint_label(joint: Joint) -> String {
    GString::from(&format!("{joint:?}"))
        .capitalize()
        .to_string()
}

/// Tells a bone's skeleton about changes, without binding it.
#[derive(Default)]
struct Notifier {
    /// The skeleton's flag, while the bone is in the tree below one.
    stale: Option<Rc<Cell<bool>>>,
    /// Present while the bone is in the tree.
    on_shape_change: Option<Callable>,
    watched_shape: Option<Gd<Shape3D>>,
}

impl Notifier {
    fn notify(&self) {
        if let Some(stale) = &self.stale {
            stale.set(true);
        }
    }

    fn enter(&mut self, bone: &Gd<Node>, shape: Option<Gd<Shape3D>>) {
        self.stale = hand_of(bone).map(|hand| hand.bind().bone_table.stale_flag());
        // If a closure was ever connected in the editor, gdext prints a warning when it quits.
        self.on_shape_change = if Engine::singleton().is_editor_hint() {
            Some(bone.callable("update_gizmos"))
        } else {
            let stale = self.stale.clone();
            stale.map(|stale| Callable::from_fn("tangible_shape_changed", move |_| stale.set(true)))
        };
        self.watch(shape);
        self.notify();
    }

    fn exit(&mut self) {
        self.notify();
        self.watch(None);
        *self = Self::default();
    }

    fn watch(&mut self, shape: Option<Gd<Shape3D>>) {
        let Some(callable) = &self.on_shape_change else {
            return;
        };
        if let Some(mut old) = std::mem::replace(&mut self.watched_shape, shape) {
            old.disconnect("changed", callable);
        }
        if let Some(new) = &mut self.watched_shape {
            new.connect("changed", callable);
        }
    }
}

fn automatic_if_negative(value: f32) -> Option<f32> {
    (value >= 0.0).then_some(value)
}

/// The two ends in either order, so that they can be edited one after the other.
fn limit(enabled: bool, ends: Vector2) -> Option<tangible_solver::Limit> {
    enabled.then_some([ends.x.min(ends.y), ends.x.max(ends.y)])
}
