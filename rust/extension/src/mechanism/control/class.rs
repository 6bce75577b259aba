//! Stamps the members that all controls share onto a class.

/// Declares a control from its properties, each as `name: Type = default, setter(rule)`. The class
/// must also have `fn settings(&self) -> Settings`.
macro_rules! control_class {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident weighs $mass:literal {
            $(
                $(#[$($attribute:tt)*])*
                $field:ident: $type:ty = $default:expr, $setter:ident($rule:expr);
            )*
        }
        derived {
            $(
                $(#[$($derived_attribute:tt)*])*
                $derived:ident: $derived_type:ty;
            )*
        }
        $($members:tt)*
    ) => {
        $(#[$($class_attribute)*])*
        #[derive(GodotClass)]
        #[class(tool, base = RigidBody3D)]
        pub struct $class {
            /// While on, nothing moves it but a script, as if it were locked.
            #[export]
            #[var(set)]
            disabled: bool,
            $(
                $(#[$($attribute)*])*
                $field: $type,
            )*
            $(
                $(#[$($derived_attribute)*])*
                $derived: PhantomVar<$derived_type>,
            )*
            // How far the node's transform has travelled, for a scene that is saved during play.
            #[var(get = _get_travelled, set = _set_travelled, usage_flags = [STORAGE, INTERNAL])]
            travelled: PhantomVar<f32>,
            state: State,
            /// A value that was given outside the tree. It outlasts a change of the travel.
            wanted_value: Option<f32>,
            is_connected: bool,
            base: Base<RigidBody3D>,
        }

        #[godot_api]
        impl $class {
            $($members)*

            $(
                #[func]
                fn $setter(&mut self, value: $type) {
                    let property = concat!(stringify!($class), ".", stringify!($field));
                    let before = self.value_now();
                    if validate::store(&mut self.$field, $rule(value), property) {
                        let keeps_value = !self.settings().axis.turns;
                        self.apply(self.wanted_value.or(keeps_value.then_some(before)));
                    }
                }
            )*

            #[func]
            fn set_disabled(&mut self, disabled: bool) {
                self.disabled = disabled;
                self.apply(None);
            }

            #[func]
            fn _get_travelled(&self) -> f32 {
                self.state().shown
            }

            #[func]
            fn _set_travelled(&mut self, position: f32) {
                if position.is_finite() {
                    self.state.shown = position;
                }
            }
        }

        impl $class {
            fn state(&self) -> State {
                let live = self.is_connected.then(|| super::state_of(self.base().instance_id()));
                live.flatten().unwrap_or(self.state)
            }

            pub fn value_now(&self) -> f32 {
                self.settings().travel.value_at(self.state().position)
            }

            /// Passes the settings on. With a `value`, the control is put there.
            fn apply(&mut self, value: Option<f32>) {
                let travel = self.settings().travel;
                self.place(value.map(|value| travel.position_of(value)));
            }

            fn place(&mut self, position: Option<f32>) {
                let settings = self.settings();
                self.state.position = position.unwrap_or(self.state.position);
                let mut base = self.base_mut();
                if is_in_editor() {
                    base.update_gizmos();
                    base.update_configuration_warnings();
                } else if base.is_inside_tree() {
                    super::configure(base.instance_id(), settings, position);
                }
            }
        }

        #[godot_api]
        impl IRigidBody3D for $class {
            fn init(base: Base<RigidBody3D>) -> Self {
                let mut body = base.to_init_gd();
                body.set_mass($mass);
                body.set_gravity_scale(0.0);
                Self {
                    disabled: false,
                    $($field: $default,)*
                    $($derived: PhantomVar::default(),)*
                    travelled: PhantomVar::default(),
                    state: State::default(),
                    wanted_value: None,
                    is_connected: false,
                    base,
                }
            }

            // A script's `_enter_tree` would replace the virtual method, but not this.
            fn on_notification(&mut self, what: Node3DNotification) {
                match what {
                    Node3DNotification::ENTER_TREE if is_in_editor() => {
                        self.wanted_value = None;
                        recheck_after_edits(&self.to_gd().upcast());
                    }
                    Node3DNotification::ENTER_TREE => {
                        let (node, settings, state) = (self.to_gd(), self.settings(), self.state);
                        self.wanted_value = None;
                        if !std::mem::replace(&mut self.is_connected, true) {
                            notices::on_leaving(node.clone().upcast(), super::leave);
                        }
                        let _guard = self.base_mut();
                        super::enter(node.upcast(), settings, state);
                    }
                    Node3DNotification::TRANSFORM_CHANGED if self.is_connected => {
                        with(|all| all.review_presence(self.base().instance_id()));
                    }
                    Node3DNotification::EXIT_TREE if self.is_connected => {
                        self.state = self.state();
                        super::exit(self.base().instance_id());
                    }
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                warnings::of_control(&self.to_gd().upcast(), &self.settings())
            }
        }
    };
}

/// Declares a control that has a `value`.
macro_rules! range_class {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident { $($properties:tt)* }
        derived { $($derived:tt)* }
        $($members:tt)*
    ) => {
        super::class::control_class! {
            $(#[$($class_attribute)*])*
            $class weighs 0.2 {
                $($properties)*
                /// How many detents it has, evenly spaced from one end to the other. Left alone, it
                /// rests on the nearest. 0 is smooth.
                #[export(range = (0.0, 50.0, 1.0, or_greater))]
                #[var(set)]
                steps: i64 = 0, set_steps(between(0, 10_000));
                /// The force that it takes to move it: against friction, out of a detent or against
                /// the spring. For a hinge, that is at the rim of its shapes. A detent or a spring
                /// is never too weak to move the control's own mass.
                #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "N"))]
                #[var(set)]
                resistance: f32 = 2.0, set_resistance(between(0.0, 1e6));
                /// Whether it goes back to [member rest_value] when it is let go.
                #[export]
                #[var(set)]
                spring_return: bool = false, set_spring_return(validate::any);
                /// The [member value] that [member spring_return] takes it to.
                #[export(range = (0.0, 1.0, 0.001))]
                #[var(set)]
                rest_value: f32 = 0.0, set_rest_value(between(0.0, 1.0));
            }
            derived { $($derived)* }
            $($members)*

            /// [member value] has changed. When a script sets it, this follows at the end of the frame.
            #[signal]
            fn value_changed(value: f32);

            /// It has clicked over to another detent, counted from 0.
            #[signal]
            fn step_changed(step: i64);

            /// The detent that it is on or nearest to, from 0 to [member steps] less one.
            #[func]
            fn get_step(&self) -> i64 {
                let state = self.state();
                self.settings().travel.step_at(state.position, Some(state.step)).into()
            }

            #[func]
            fn get_value(&self) -> f32 {
                self.value_now()
            }

            #[func]
            fn set_value(&mut self, value: f32) {
                match between(0.0, 1.0)(value) {
                    Ok(value) => {
                        self.wanted_value = Some(value).filter(|_| !self.base().is_inside_tree());
                        self.apply(Some(value));
                    }
                    Err(rule) => {
                        let property = concat!(stringify!($class), ".value");
                        godot_warn!("{}", validate::refusal(property, rule));
                    }
                }
            }
        }

        impl $class {
            fn range_settings(&self, axis: Axis, ends: [f32; 2]) -> Settings {
                Settings {
                    axis,
                    travel: Travel {
                        ends,
                        resistance: self.resistance,
                        steps: self.steps as u32,
                        rest: self.spring_return.then_some(self.rest_value),
                    },
                    disabled: self.disabled,
                    kind: Kind::Range,
                }
            }
        }
    };
}

pub(super) use {control_class, range_class};
