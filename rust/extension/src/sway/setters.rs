//! The setters that both nodes have.

/// Declares a node's API: the seven keyable dynamics, its other `numbers` and `switches`, and the
/// rest as it is written. The node must have `fn shared()` and `fn publish()`.
macro_rules! api_with_setters {
    (
        impl $class:ident {
            numbers { $($numbers:tt)* }
            $($rest:tt)*
        }
    ) => {
        $crate::sway::setters::api_with_setters! {
            @all $class {
                $($numbers)*
                set_inertia(inertia, FRACTION)
                set_strength(strength, MAGNITUDE)
                set_damping(damping, FRACTION)
                set_mass(mass, DIVISOR)
                set_wind(wind, FORCE)
                set_gravity(gravity, FORCE)
                set_mix(mix, FRACTION)
            }
            $($rest)*
        }
    };
    (
        @all $class:ident { $($set_number:ident($number:ident, $range:ident))* }
        switches { $($set_switch:ident($switch:ident))* }
        $($rest:tt)*
    ) => {
        #[godot_api]
        impl $class {
            $(
                #[func]
                fn $set_number(&mut self, value: f64) {
                    let (shared, range) = (self.shared(), tangible_sway::range::$range);
                    let change = (self.$number, value);
                    self.$number = shared.guard.admit(shared.id, stringify!($number), change, range);
                    self.publish();
                }
            )*
            $(
                #[func]
                fn $set_switch(&mut self, value: bool) {
                    self.$switch = value;
                    self.publish();
                }
            )*
            $($rest)*
        }
    };
}

pub(super) use api_with_setters;
