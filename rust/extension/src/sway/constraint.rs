//! `PhysicsConstraint2D`: its properties, and its comings and goings.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use glam::DVec2;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use tangible_sway::{Channels, Dynamics, Settings};

use super::driver;
use super::guard::Guard;
use super::member::{ConstraintConfig, ConstraintEntry};
use super::preview::REVIEW;
use super::rest_pose;
use super::rig::PhysicsRig2D;
use super::setters::api_with_setters;
use super::stage::{self, Change};
use super::warnings;
use super::watch::{TangibleSwayWatch, watch};

/// Makes a 2D bone lag behind its pose and swing back, for hair, cloth and tails.
///
/// Add it below a [Bone2D] or any other [Node2D], and raise one of the channels, such as
/// [member rotation]. The bone then reacts to its animation and to the character's movement through
/// the world. Give each bone of a chain its own constraint. Several on one bone apply in tree order.
///
/// The sway is laid on the bone at the end of each frame, and never becomes part of its pose:
/// animations and scripts set the bone as usual. A [PhysicsRig2D] is optional, and adds shared
/// settings, teleports, timeline previews and baking.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct PhysicsConstraint2D {
    /// While off, the bone keeps its plain pose.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// The node that sways. With none, it is this node's parent.
    #[export]
    #[var(get, set)]
    bone: PhantomVar<Option<Gd<Node2D>>>,
    /// From the bone's origin to its tip, in unscaled pixels. 0 uses the length of a [Bone2D].
    /// A longer bone turns less when it is moved, and more under wind and gravity.
    #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    bone_length: f64,
    /// The inspector's button for [method reset].
    #[export_tool_button(fn = Self::reset, name = "Reset", icon = "Reload")]
    reset_button: PhantomVar<Callable>,
    /// The inspector's button that resets every constraint in the scene.
    #[export_tool_button(fn = stage::reset_scene, name = "Reset All", icon = "Reload")]
    reset_all_button: PhantomVar<Callable>,

    /// How much the bone's origin sways along the world's X axis.
    #[export_group(name = "Channels")]
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    translate_x: f64,
    /// How much the bone's origin sways along the world's Y axis.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    translate_y: f64,
    /// How much the bone turns as its tip lags behind. It is a share, not an angle.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    rotation: f64,
    /// Like [member rotation], but only the bone's length axis turns, which skews it.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    shear_x: f64,
    /// How much the bone stretches and squashes along its length.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    scale_x: f64,

    /// The fastest movement that the bone feels, in pixels per second along each world axis.
    #[export_group(name = "Simulation")]
    #[export(range = (0.0, 10000.0, 1.0, or_greater, suffix = "px/s"))]
    #[var(set)]
    #[init(val = Settings::DEFAULT.limit)]
    limit: f64,
    /// How many steps the spring takes each second. Frames between steps are interpolated. A stiff or
    /// light spring needs more.
    #[export(range = (1.0, 240.0, 1.0, or_greater, suffix = "Hz"))]
    #[var(set)]
    #[init(val = Settings::DEFAULT.fps)]
    fps: f64,

    /// How much of the bone's movement it lags behind. At 1 it stays where it was until the spring
    /// pulls it along; at 0 only wind and gravity move it.
    #[export_group(name = "Motion")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.inertia)]
    inertia: f64,
    /// How hard the spring pulls the bone back to its pose.
    #[export(range = (0.0, 500.0, 0.1, or_greater))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.strength)]
    strength: f64,
    /// The share of the swing's speed that is lost every 1/60 s. More is calmer.
    #[export(range = (0.0, 1.0, 0.001))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.damping)]
    damping: f64,
    /// Resistance to acceleration. More swings slower; the sag at rest stays the same.
    #[export(range = (0.01, 10.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.mass)]
    mass: f64,
    /// A constant force, to the right unless the rig has another [member PhysicsRig2D.wind_direction].
    #[export(range = (-100.0, 100.0, 0.1, or_greater, or_less))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.wind)]
    wind: f64,
    /// A constant force, down the screen unless the rig has another
    /// [member PhysicsRig2D.gravity_direction].
    #[export(range = (-100.0, 100.0, 0.1, or_greater, or_less))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.gravity)]
    gravity: f64,
    /// How much of the sway shows. At 0 the constraint rests, and it starts from the pose when the mix
    /// rises again.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.mix)]
    mix: f64,

    /// Uses the rig's [member PhysicsRig2D.inertia] in place of [member inertia].
    #[export_group(name = "Taken from the Rig")]
    #[export]
    #[var(set)]
    inertia_global: bool,
    /// Uses the rig's [member PhysicsRig2D.strength] in place of [member strength].
    #[export]
    #[var(set)]
    strength_global: bool,
    /// Uses the rig's [member PhysicsRig2D.damping] in place of [member damping].
    #[export]
    #[var(set)]
    damping_global: bool,
    /// Uses the rig's [member PhysicsRig2D.mass] in place of [member mass].
    #[export]
    #[var(set)]
    mass_global: bool,
    /// Uses the rig's [member PhysicsRig2D.wind] in place of [member wind].
    #[export]
    #[var(set)]
    wind_global: bool,
    /// Uses the rig's [member PhysicsRig2D.gravity] in place of [member gravity].
    #[export]
    #[var(set)]
    gravity_global: bool,
    /// Uses the rig's [member PhysicsRig2D.mix] in place of [member mix].
    #[export]
    #[var(set)]
    mix_global: bool,

    /// Not for scripts. It lets a duplicated or packed copy take the sway out of its bone.
    #[var(get = _get_imprint, set = _set_imprint, usage_flags = [STORAGE, INTERNAL])]
    _imprint: PhantomVar<PackedVector2Array>,
    /// What was copied or loaded into `_imprint`, until the constraint reaches its bone.
    copied_rest_pose: PackedVector2Array,
    /// The `bone` property. It outlives a freed bone, so that the parent does not take its place.
    chosen_bone: Option<InstanceId>,
    watch: Option<Gd<TangibleSwayWatch>>,
    /// The warnings that the editor shows, and the rig that its inspector assumes.
    reviewed: (PackedStringArray, Option<InstanceId>),
    shared: OnceCell<Rc<ConstraintEntry>>,
    base: Base<Node>,
}

api_with_setters! {
    impl PhysicsConstraint2D {
        numbers {
            set_bone_length(bone_length, MAGNITUDE)
            set_translate_x(translate_x, AMOUNT)
            set_translate_y(translate_y, AMOUNT)
            set_rotation(rotation, AMOUNT)
            set_shear_x(shear_x, AMOUNT)
            set_scale_x(scale_x, AMOUNT)
            set_limit(limit, MAGNITUDE)
            set_fps(fps, FPS)
        }
        switches {
            set_enabled(enabled)
            set_inertia_global(inertia_global)
            set_strength_global(strength_global)
            set_damping_global(damping_global)
            set_mass_global(mass_global)
            set_wind_global(wind_global)
            set_gravity_global(gravity_global)
            set_mix_global(mix_global)
        }

        /// Drops the sway: the next update shows the plain pose and starts from there. Key it on a
        /// call-method track where an animation cuts.
        #[func]
        fn reset(&mut self) {
            self.shared().reset.set(true);
        }

        /// Takes the sway off the bone until the next update, without disturbing the simulation. Call
        /// it before a single relative change, such as [method Node2D.rotate], or before
        /// [method Node.reparent], which would keep the sway of that moment.
        #[func]
        fn restore_pose(&mut self) {
            if let Some(bone) = self.shared().bone.get() {
                let _reentrant = self.base_mut();
                stage::release(bone);
            }
        }

        #[func]
        fn _get_imprint(&self) -> PackedVector2Array {
            let bone = self.shared().bone.get();
            bone.and_then(|bone| stage::with_bone(bone, rest_pose::take))
                .unwrap_or_else(|| self.copied_rest_pose.clone())
        }

        #[func]
        fn _set_imprint(&mut self, value: PackedVector2Array) {
            self.copied_rest_pose = value;
        }

        #[func]
        fn get_bone(&self) -> Option<Gd<Node2D>> {
            Gd::try_from_instance_id(self.chosen_bone?).ok()
        }

        #[func]
        fn set_bone(&mut self, value: Option<Gd<Node2D>>) {
            self.chosen_bone = value.map(|bone| bone.instance_id_unchecked());
            if self.base().is_inside_tree() {
                self.leave();
                self.join();
            }
        }
    }
}

impl PhysicsConstraint2D {
    /// Brings the editor's warnings and inspector up to date with the nodes around.
    fn review(&mut self) {
        let current = (self.get_configuration_warnings(), self.shared().rig.get());
        let (warnings, rig) = std::mem::replace(&mut self.reviewed, current);
        if warnings != self.reviewed.0 {
            self.base_mut().update_configuration_warnings();
        }
        if rig != self.reviewed.1 {
            self.base_mut().notify_property_list_changed();
        }
    }

    fn shared(&self) -> &Rc<ConstraintEntry> {
        self.shared.get_or_init(|| {
            Rc::new(ConstraintEntry {
                id: self.base().instance_id(),
                config: Cell::new(self.config()),
                changed: Cell::new(true),
                in_tree: Cell::default(),
                bone: Cell::default(),
                rig: Cell::default(),
                paused: Cell::default(),
                reset: Cell::default(),
                guard: Guard::default(),
            })
        })
    }

    fn config(&self) -> ConstraintConfig {
        let settings = Settings {
            channels: Channels {
                translate: DVec2::new(self.translate_x, self.translate_y),
                rotation: self.rotation,
                shear_x: self.shear_x,
                scale_x: self.scale_x,
            },
            limit: self.limit,
            fps: self.fps,
            dynamics: Dynamics {
                inertia: self.inertia,
                strength: self.strength,
                damping: self.damping,
                mass: self.mass,
                wind: self.wind,
                gravity: self.gravity,
                mix: self.mix,
            },
        };
        ConstraintConfig {
            enabled: self.enabled,
            bone_length: self.bone_length,
            settings,
            global: [
                self.inertia_global,
                self.strength_global,
                self.damping_global,
                self.mass_global,
                self.wind_global,
                self.gravity_global,
                self.mix_global,
            ],
        }
    }

    fn publish(&mut self) {
        let config = self.config();
        self.shared().changed.set(true);
        if self.shared().config.replace(config).global != config.global {
            self.base_mut().notify_property_list_changed();
        }
    }

    fn bone_in_use(&self) -> Option<Gd<Node2D>> {
        match self.chosen_bone {
            Some(_) => self.get_bone(),
            None => self.base().get_parent()?.try_cast().ok(),
        }
    }

    fn join(&mut self) {
        let (member, bone) = (self.shared().clone(), self.bone_in_use());
        member.bone.set(bone.as_ref().map(Gd::instance_id));
        member.in_tree.set(true);
        member.paused.set(!self.base().can_process());
        // A parent cannot come or go without this node doing so too.
        let parent = self.base().get_parent().map(|parent| parent.instance_id());
        let elsewhere = bone
            .clone()
            .filter(|bone| Some(bone.instance_id()) != parent);
        self.watch = elsewhere.map(|bone| watch_bone(bone, member.clone()));
        driver::announce(Change::Constraint(member));

        let copied = std::mem::take(&mut self.copied_rest_pose);
        if let Some(bone) = bone.filter(|_| !copied.is_empty()) {
            let _reentrant = self.base_mut();
            rest_pose::undo(&copied, bone);
        }
    }

    fn leave(&mut self) {
        self.restore_pose();
        self.watch = None;
        self.shared().bone.set(None);
        self.shared().in_tree.set(false);
        driver::announce(Change::Constraint(self.shared().clone()));
    }
}

/// Tells the stage when a bone comes or goes without its constraint.
fn watch_bone(bone: Gd<Node2D>, member: Rc<ConstraintEntry>) -> Gd<TangibleSwayWatch> {
    let id = bone.instance_id();
    watch(
        bone.upcast(),
        &["tree_entered", "tree_exiting"],
        move || {
            stage::release(id);
            driver::announce(Change::Constraint(member.clone()));
        },
    )
}

#[godot_api]
impl INode for PhysicsConstraint2D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            REVIEW => self.review(),
            NodeNotification::ENTER_TREE => self.join(),
            NodeNotification::EXTENSION_RELOADED if self.base().is_inside_tree() => self.join(),
            NodeNotification::EXIT_TREE => self.leave(),
            NodeNotification::EDITOR_PRE_SAVE => self.restore_pose(),
            NodeNotification::PAUSED => self.shared().paused.set(true),
            NodeNotification::UNPAUSED => self.shared().paused.set(false),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_global = match property.property_name.to_string().as_str() {
            "inertia" => self.inertia_global,
            "strength" => self.strength_global,
            "damping" => self.damping_global,
            "mass" => self.mass_global,
            "wind" => self.wind_global,
            "gravity" => self.gravity_global,
            "mix" => self.mix_global,
            _ => false,
        };
        if is_global && self.shared().rig.get().is_some() {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let rig = self.shared().rig.get();
        let rig = rig.and_then(|id| Gd::<PhysicsRig2D>::try_from_instance_id(id).ok());
        let rig = rig.map(|rig| rig.bind().config());
        warnings::of_constraint(&self.base(), self.bone_in_use(), &self.config(), rig)
    }
}
