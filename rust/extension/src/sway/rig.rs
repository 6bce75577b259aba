//! `PhysicsRig2D`: its properties and methods.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use tangible_sway::{Dynamics, Environment, range};

use super::driver;
use super::group::{Group, Time};
use super::guard::Guard;
use super::member::{Rig, RigConfig, UpdateMode};
use super::playback::{self, Clip, Playback};
use super::preview::REVIEW;
use super::setters::api_with_setters;
use super::stage::{self, Change};
use super::{bake, bake_button, warnings};
use crate::convert::ToGlam;
use crate::report;

const UPDATE_MODES: [UpdateMode; 3] = [UpdateMode::Idle, UpdateMode::Physics, UpdateMode::Manual];
const MAX_WARM_UP: i64 = 1000;

/// Governs the [PhysicsConstraint2D] nodes of one character.
///
/// Add it as a child of the character's root. It holds the settings that the constraints share,
/// decides when they update and how the editor previews them, and can fast-forward or bake an
/// animation. Scaling the root does not change the sway. A constraint below several rigs' roots
/// belongs to the nearest.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct PhysicsRig2D {
    /// The node whose descendants are governed. With none, it is this node's parent.
    #[export]
    #[var(get, set)]
    root: PhantomVar<Option<Gd<Node>>>,
    /// When the constraints advance in a running game: one of the `UPDATE_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Idle,Physics,Manual")]
    update_mode: i64,
    /// Relates wind and gravity to the size at which the character is drawn, in pixels. Multiply it
    /// and each [member PhysicsConstraint2D.limit] by the same factor as the bones' positions and
    /// lengths, and the motion stays the same.
    #[export(range = (1.0, 1000.0, 0.1, or_greater, or_less, suffix = "px"))]
    #[var(set)]
    #[init(val = Environment::DEFAULT.reference_scale)]
    reference_scale: f64,
    /// A move of more pixels than this in one update is a teleport: the sway carries on as if the
    /// character had stayed. 0 turns this off.
    #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "px"))]
    #[var(set)]
    teleport_distance: f64,
    /// The inspector's button that resets every rig and constraint in the scene.
    #[export_tool_button(fn = stage::reset_scene, name = "Reset All", icon = "Reload")]
    reset_all_button: PhantomVar<Callable>,
    /// The inspector's button that bakes the animation on the timeline, and adds the result to its
    /// library. See [method bake].
    #[export_tool_button(fn = Self::press_bake, name = "Bake Animation", icon = "Bake")]
    bake_button: PhantomVar<Callable>,

    /// The inertia of the constraints that have [member PhysicsConstraint2D.inertia_global] set.
    #[export_group(name = "Global Values")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.inertia)]
    inertia: f64,
    /// The strength of the constraints that have [member PhysicsConstraint2D.strength_global] set.
    #[export(range = (0.0, 500.0, 0.1, or_greater))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.strength)]
    strength: f64,
    /// The damping of the constraints that have [member PhysicsConstraint2D.damping_global] set.
    #[export(range = (0.0, 1.0, 0.001))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.damping)]
    damping: f64,
    /// The mass of the constraints that have [member PhysicsConstraint2D.mass_global] set.
    #[export(range = (0.01, 10.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.mass)]
    mass: f64,
    /// The wind of the constraints that have [member PhysicsConstraint2D.wind_global] set.
    #[export(range = (-100.0, 100.0, 0.1, or_greater, or_less))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.wind)]
    wind: f64,
    /// The gravity of the constraints that have [member PhysicsConstraint2D.gravity_global] set.
    #[export(range = (-100.0, 100.0, 0.1, or_greater, or_less))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.gravity)]
    gravity: f64,
    /// The mix of the constraints that have [member PhysicsConstraint2D.mix_global] set.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Dynamics::DEFAULT.mix)]
    mix: f64,

    /// Where positive wind blows, in world space. Its length multiplies the force.
    #[export_group(name = "Directions")]
    #[export]
    #[var(set)]
    #[init(val = Vector2::RIGHT)]
    wind_direction: Vector2,
    /// Where positive gravity pulls, in world space. Its length multiplies the force.
    #[export]
    #[var(set)]
    #[init(val = Vector2::DOWN)]
    gravity_direction: Vector2,

    /// The player whose animations are previewed, fast-forwarded and baked. With none, it is the
    /// first one below [member root].
    #[export_group(name = "Timeline")]
    #[export]
    #[var(get, set)]
    animation_player: PhantomVar<Option<Gd<AnimationPlayer>>>,
    /// Only in the editor: runs the simulation live. While off, the bones show the pose that playing
    /// from frame 0 to the timeline's position leads to.
    #[export]
    #[var(set)]
    #[init(val = true)]
    simulate: bool,
    /// Only in the editor: replays from frame 0 whenever the timeline moves, so that a frame looks the
    /// same however it was reached. Later frames cost more, and a loop may jump at its end.
    #[export]
    #[var(set)]
    deterministic: bool,
    /// How many loops of the animation play before frame 0 of a fast-forward, a bake or a replay in
    /// the editor. A few make a loop's end meet its start.
    #[export(range = (0.0, 10.0, 1.0, or_greater, suffix = "loops"))]
    #[var(set)]
    warm_up: i64,

    /// The `root` property. It outlives a freed root, so that the parent does not take its place.
    chosen_root: Option<InstanceId>,
    /// The warnings that the editor shows.
    reviewed: PackedStringArray,
    shared: OnceCell<Rc<Rig>>,
    base: Base<Node>,
}

api_with_setters! {
    impl PhysicsRig2D {
        numbers {
            set_reference_scale(reference_scale, DIVISOR)
            set_teleport_distance(teleport_distance, MAGNITUDE)
        }
        switches {
            set_deterministic(deterministic)
        }

        /// The constraints advance at the end of every rendered frame.
        #[constant]
        const UPDATE_IDLE: i64 = 0;
        /// The constraints advance at the end of every physics tick. Use it for a character that moves
        /// in [method Node._physics_process].
        #[constant]
        const UPDATE_PHYSICS: i64 = 1;
        /// The constraints advance only in [method advance].
        #[constant]
        const UPDATE_MANUAL: i64 = 2;

        /// Lets [param delta] seconds pass for the constraints, from the bones' present poses, and
        /// shows the result at once. Meant for [constant UPDATE_MANUAL].
        #[func(gd_self)]
        fn advance(this: Gd<Self>, delta: f64) {
            let rig = this.bind().shared().clone();
            let delta = seconds(&rig, "advance()", delta);
            with_group(&rig, "advance()", |group| {
                group.measure();
                group.check_links();
                group.advance(Time::Forced(delta));
            });
        }

        /// Drops the sway of all governed constraints: the next update shows the plain pose and starts
        /// from there. Key it on a call-method track where an animation cuts.
        #[func]
        fn reset_all(&self) {
            self.shared().reset.set(true);
        }

        /// Resets the constraints and plays the player's assigned animation from frame 0 to
        /// [param time] seconds, after [member warm_up] loops, at the highest
        /// [member PhysicsConstraint2D.fps] of any constraint. The player is left at that position.
        /// Without an animation, the bones settle for that long in their present pose.
        #[func(gd_self)]
        fn fast_forward(this: Gd<Self>, time: f64) {
            let rig = this.bind().shared().clone();
            let time = seconds(&rig, "fast_forward()", time);
            let player = playback::player_of(&rig);
            let clip = player.as_ref().and_then(Clip::assigned);
            if let Some((mut player, clip)) = player.zip(clip.as_ref()) {
                let position = clip.timeline().position(time);
                player
                    .seek_ex(position)
                    .update(true)
                    .update_only(true)
                    .done();
            }
            let clip = clip.filter(|clip| clip.root.is_instance_valid());
            with_group(&rig, "fast_forward()", |group| {
                Playback::begin(group, clip.as_ref()).run_to(time);
                group.show();
            });
        }

        /// Returns a copy of the player's animation [param animation_name] with the sway as ordinary
        /// keys, after [member warm_up] loops. Play it with the constraints disabled or removed. The
        /// scene and the original stay as they are. Returns null, with an error, if it cannot bake.
        #[func(gd_self)]
        fn bake(this: Gd<Self>, animation_name: StringName) -> Option<Gd<Animation>> {
            let rig = this.bind().shared().clone();
            let name = report::describe(&this.upcast());
            let attempt = || {
                let player = playback::player_of(&rig).ok_or("set animation_player first.")?;
                let clip = Clip::named(&player, &animation_name)
                    .ok_or("the player has no such animation, or no root node.")?;
                with_group(&rig, "bake()", |group| bake::bake(group, &clip))
                    .ok_or("the rig governs no constraint in the scene tree.")?
            };
            attempt()
                .inspect_err(|cause| godot_error!("{name} cannot bake \"{animation_name}\": {cause}"))
                .ok()
        }

        #[func]
        fn get_root(&self) -> Option<Gd<Node>> {
            Gd::try_from_instance_id(self.chosen_root?).ok()
        }

        #[func]
        fn set_root(&mut self, value: Option<Gd<Node>>) {
            self.chosen_root = value.map(|root| root.instance_id_unchecked());
            if self.base().is_inside_tree() {
                self.govern(true);
            }
        }

        #[func]
        fn get_animation_player(&self) -> Option<Gd<AnimationPlayer>> {
            Gd::try_from_instance_id(self.shared().player.get()?).ok()
        }

        #[func]
        fn set_animation_player(&mut self, value: Option<Gd<AnimationPlayer>>) {
            let id = value.map(|player| player.instance_id_unchecked());
            self.shared().player.set(id);
        }

        #[func]
        fn set_update_mode(&mut self, value: i64) {
            self.update_mode = value.clamp(Self::UPDATE_IDLE, Self::UPDATE_MANUAL);
            self.publish();
        }

        #[func]
        fn set_warm_up(&mut self, value: i64) {
            self.warm_up = value.clamp(0, MAX_WARM_UP);
            self.publish();
        }

        #[func]
        fn set_wind_direction(&mut self, value: Vector2) {
            self.wind_direction = self.direction("wind_direction", self.wind_direction, value);
            self.publish();
        }

        #[func]
        fn set_gravity_direction(&mut self, value: Vector2) {
            self.gravity_direction = self.direction("gravity_direction", self.gravity_direction, value);
            self.publish();
        }

        #[func]
        fn set_simulate(&mut self, value: bool) {
            self.simulate = value;
            self.publish();
            self.base_mut().notify_property_list_changed();
        }
    }
}

impl PhysicsRig2D {
    /// Brings the editor's warnings up to date with the nodes around.
    fn review(&mut self) {
        let warnings = self.get_configuration_warnings();
        if std::mem::replace(&mut self.reviewed, warnings) != self.reviewed {
            self.base_mut().update_configuration_warnings();
        }
    }

    fn press_bake(&mut self) {
        bake_button::press(self.to_gd().upcast(), playback::player_of(self.shared()));
    }

    pub(super) fn config(&self) -> RigConfig {
        RigConfig {
            environment: Environment {
                reference_scale: self.reference_scale,
                wind_direction: self.wind_direction.glam(),
                gravity_direction: self.gravity_direction.glam(),
                teleport_distance: self.teleport_distance,
            },
            globals: Dynamics {
                inertia: self.inertia,
                strength: self.strength,
                damping: self.damping,
                mass: self.mass,
                wind: self.wind,
                gravity: self.gravity,
                mix: self.mix,
            },
            update_mode: UPDATE_MODES[self.update_mode as usize],
            simulate: self.simulate,
            deterministic: self.deterministic,
            warm_up: self.warm_up as u32,
        }
    }

    fn shared(&self) -> &Rc<Rig> {
        self.shared.get_or_init(|| {
            Rc::new(Rig {
                id: self.base().instance_id(),
                config: Cell::new(self.config()),
                root: Cell::default(),
                player: Cell::default(),
                reset: Cell::default(),
                guard: Guard::default(),
            })
        })
    }

    fn direction(&self, property: &'static str, old: Vector2, new: Vector2) -> Vector2 {
        let rig = self.shared();
        let admit = |old: f32, new: f32| {
            rig.guard
                .admit(rig.id, property, (old.into(), new.into()), range::FORCE) as f32
        };
        Vector2::new(admit(old.x, new.x), admit(old.y, new.y))
    }

    fn publish(&self) {
        self.shared().config.set(self.config());
    }

    fn govern(&self, in_tree: bool) {
        let parent = || Some(self.base().get_parent()?.instance_id());
        let root = self.chosen_root.or_else(parent).filter(|_| in_tree);
        self.shared().root.set(root);
        driver::announce(Change::Rig(self.shared().clone()));
    }
}

fn seconds(rig: &Rig, method: &'static str, value: f64) -> f64 {
    if value.is_nan() || value < 0.0 {
        let message = || format!("{method} needs a time of 0 or more, not {value}; it takes 0.");
        rig.guard.warn(rig.id, method, message);
        return 0.0;
    }
    value.min(*range::MAGNITUDE.end())
}

/// None if the rig governs nothing.
fn with_group<R>(rig: &Rig, method: &str, work: impl FnOnce(&mut Group) -> R) -> Option<R> {
    stage::with(|stage| stage.group_of(rig.id).map(work)).unwrap_or_else(|| {
        let message = || format!("{method} cannot run while constraints update. Defer the call.");
        rig.guard.warn(rig.id, "reentry", message);
        None
    })
}

#[godot_api]
impl INode for PhysicsRig2D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            REVIEW => self.review(),
            NodeNotification::ENTER_TREE => self.govern(true),
            NodeNotification::EXTENSION_RELOADED => self.govern(self.base().is_inside_tree()),
            NodeNotification::EXIT_TREE => self.govern(false),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if !self.simulate && property.property_name == "deterministic" {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of_rig(self.shared())
    }
}
