//! What the mouse and the keys do, and the panel that says so.

use glam::{Vec2, Vec3};
use godot::classes::input::MouseMode;
use godot::classes::{
    CanvasLayer, Input, InputEvent, InputEventKey, InputEventMouseButton, InputEventMouseMotion,
    Label, StyleBoxFlat,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;
use tangible_hand::Side;
use tangible_hand::simulated_input::{SimulatedHand, SimulatedInput};

const METERS_PER_PIXEL: f32 = 0.001;
const RADIANS_PER_PIXEL: f32 = 0.004;
const METERS_PER_NOTCH: f32 = 0.015;

/// Radians a second, by key.
const TURN_SPEED: f32 = 2.0;

const HELP: &str = "\
Tab: right, left or both hands
Mouse, wheel: move the hand
Shift + mouse, Q, E: turn it
Left button: pinch
Right button: close the hand
X: point with the index
T: lose or regain tracking
Backspace: hands back in front
Space + mouse, arrows: look
W, A, S, D: walk     R, F: rise, crouch
I, J, K, L: left stick     U, O: right stick
C: capture the mouse     H: hide this";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Selection {
    #[default]
    Right,
    Left,
    Both,
}

/// What an event did, beyond moving the hands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    None,
    MovedHead,
    ToggledHelp,
}

/// Presses come from unhandled events, so that a menu's keys do not move the hands. Releases are
/// polled, since a menu or a change of window can swallow them.
#[derive(Default)]
pub struct Controls {
    selection: Selection,
    keys: Vec<Key>,
    buttons: Vec<MouseButton>,
    captured: bool,
}

impl Controls {
    pub fn handle(
        &mut self,
        event: Gd<InputEvent>,
        simulated: &mut SimulatedInput,
        sensitivity: f32,
    ) -> Effect {
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            let pixels = motion.get_relative() * sensitivity;
            return self.drag(Vec2::new(pixels.x, -pixels.y), simulated);
        }
        if !event.is_pressed() || event.is_echo() {
            return Effect::None;
        }
        match event.try_cast::<InputEventKey>() {
            Ok(key) if key.get_physical_keycode() == Key::NONE => {
                self.press(key.get_keycode(), simulated)
            }
            Ok(key) => self.press(key.get_physical_keycode(), simulated),
            Err(other) => {
                if let Ok(button) = other.try_cast::<InputEventMouseButton>() {
                    self.click(&button, simulated);
                }
                Effect::None
            }
        }
    }

    /// Applies what is held down, for `delta` seconds.
    pub fn advance(
        &mut self,
        simulated: &mut SimulatedInput,
        walk_speed: f32,
        delta: f32,
    ) -> Effect {
        let input = Input::singleton();
        self.keys
            .retain(|key| input.is_physical_key_pressed(*key) || input.is_key_pressed(*key));
        self.let_go(simulated, |button| !input.is_mouse_button_pressed(button));

        let roll = self.axis(Key::Q, Key::E) * TURN_SPEED * delta;
        if roll != 0.0 {
            for (side, mirror) in self.sides() {
                simulated.turn_hand(side, Vec3::Z * roll * mirror);
            }
        }
        let look = Vec2::new(
            self.axis(Key::RIGHT, Key::LEFT),
            self.axis(Key::DOWN, Key::UP),
        );
        let walk = Vec3::new(
            self.axis(Key::A, Key::D),
            self.axis(Key::F, Key::R),
            self.axis(Key::W, Key::S),
        );
        if look == Vec2::ZERO && walk == Vec3::ZERO {
            return Effect::None;
        }
        simulated.look(look * TURN_SPEED * delta);
        simulated.walk(walk.normalize_or_zero() * walk_speed * delta);
        Effect::MovedHead
    }

    /// The left and the right thumbstick, each with X to the right and Y ahead.
    pub fn sticks(&self) -> [Vec2; 2] {
        [
            Vec2::new(self.axis(Key::J, Key::L), self.axis(Key::K, Key::I)),
            Vec2::X * self.axis(Key::U, Key::O),
        ]
    }

    /// Lets go of every key and button, and of the mouse.
    pub fn release_all(&mut self, simulated: &mut SimulatedInput) {
        self.keys.clear();
        self.let_go(simulated, |_| true);
        self.capture(false);
    }

    pub fn help(&self) -> GString {
        let selected = match self.selection {
            Selection::Right => "right hand",
            Selection::Left => "left hand",
            Selection::Both => "both hands",
        };
        GString::from(&format!("Simulating: {selected}\n{HELP}"))
    }

    /// Each selected hand, with the sign of its sideways motion. Together they mirror each other,
    /// which claps, and scales an object.
    fn sides(&self) -> impl Iterator<Item = (Side, f32)> + use<> {
        let sides: &[_] = match self.selection {
            Selection::Right => &[(Side::Right, 1.0)],
            Selection::Left => &[(Side::Left, 1.0)],
            Selection::Both => &[(Side::Right, 1.0), (Side::Left, -1.0)],
        };
        sides.iter().copied()
    }

    fn each_hand(&self, simulated: &mut SimulatedInput, act: impl Fn(&mut SimulatedHand)) {
        for (side, _) in self.sides() {
            act(&mut simulated.hands[side as usize]);
        }
    }

    fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.keys.contains(&positive)) - f32::from(self.keys.contains(&negative))
    }

    /// `pixels` runs to the right and up.
    fn drag(&self, pixels: Vec2, simulated: &mut SimulatedInput) -> Effect {
        if !pixels.length_squared().is_normal() {
            return Effect::None;
        }
        if self.keys.contains(&Key::SPACE) || self.buttons.contains(&MouseButton::MIDDLE) {
            simulated.look(Vec2::new(-pixels.x, pixels.y) * RADIANS_PER_PIXEL);
            return Effect::MovedHead;
        }
        for (side, mirror) in self.sides() {
            let (x, y) = (pixels.x * mirror, pixels.y);
            if self.keys.contains(&Key::SHIFT) {
                simulated.turn_hand(side, Vec3::new(y, -x, 0.0) * RADIANS_PER_PIXEL);
            } else {
                simulated.move_hand(side, Vec3::new(x, y, 0.0) * METERS_PER_PIXEL);
            }
        }
        Effect::None
    }

    fn press(&mut self, key: Key, simulated: &mut SimulatedInput) -> Effect {
        match key {
            // A hand that is left behind keeps its pinch or grip, so that two can hold one object.
            Key::TAB => {
                self.buttons.clear();
                self.selection = match self.selection {
                    Selection::Right => Selection::Left,
                    Selection::Left => Selection::Both,
                    Selection::Both => Selection::Right,
                };
            }
            Key::X => self.each_hand(simulated, SimulatedHand::toggle_pointing),
            Key::T => self.each_hand(simulated, |hand| hand.lost = !hand.lost),
            Key::BACKSPACE => simulated.hands = Default::default(),
            Key::C => self.capture(!self.captured),
            Key::ESCAPE => self.capture(false),
            Key::H => return Effect::ToggledHelp,
            _ if self.keys.contains(&key) => {}
            _ => self.keys.push(key),
        }
        Effect::None
    }

    fn click(&mut self, event: &InputEventMouseButton, simulated: &mut SimulatedInput) {
        let button = event.get_button_index();
        match button {
            MouseButton::LEFT => self.each_hand(simulated, |hand| hand.pinch.head_for(1.0)),
            MouseButton::RIGHT => self.each_hand(simulated, SimulatedHand::close),
            MouseButton::WHEEL_UP | MouseButton::WHEEL_DOWN => {
                // Touchpads report fractions of a notch, and some mice report none.
                let notches = Some(event.get_factor()).filter(|factor| factor.is_normal());
                let back = if button == MouseButton::WHEEL_UP {
                    -1.0
                } else {
                    1.0
                };
                let motion = Vec3::Z * back * notches.unwrap_or(1.0) * METERS_PER_NOTCH;
                return self
                    .sides()
                    .for_each(|(side, _)| simulated.move_hand(side, motion));
            }
            _ => {}
        }
        if !self.buttons.contains(&button) {
            self.buttons.push(button);
        }
    }

    fn let_go(&mut self, simulated: &mut SimulatedInput, is_up: impl Fn(MouseButton) -> bool) {
        while let Some(at) = self.buttons.iter().position(|button| is_up(*button)) {
            match self.buttons.swap_remove(at) {
                MouseButton::LEFT => {
                    self.each_hand(simulated, |hand| hand.pinch.then_head_for(0.0))
                }
                MouseButton::RIGHT => self.each_hand(simulated, SimulatedHand::open),
                _ => {}
            }
        }
    }

    fn capture(&mut self, captured: bool) {
        if std::mem::replace(&mut self.captured, captured) != captured {
            let mode = if captured {
                MouseMode::CAPTURED
            } else {
                MouseMode::VISIBLE
            };
            Input::singleton().set_mouse_mode(mode);
        }
    }
}

/// A layer for the list of keys, and its label.
pub fn new_overlay() -> (Gd<CanvasLayer>, Gd<Label>) {
    let mut backdrop = StyleBoxFlat::new_gd();
    backdrop.set_bg_color(Color::from_rgba(0.0, 0.0, 0.0, 0.55));
    backdrop.set_content_margin_all(8.0);
    backdrop.set_corner_radius_all(4);

    let mut label = Label::new_alloc();
    label.set_position(Vector2::new(12.0, 12.0));
    label.add_theme_stylebox_override("normal", &backdrop);
    label.add_theme_font_size_override("font_size", 13);

    let mut layer = CanvasLayer::new_alloc();
    layer.set_name("SimulatorKeys");
    layer.add_child(&label);
    (layer, label)
}
