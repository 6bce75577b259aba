//! Brings up a keyboard below a panel while one of its text fields is being edited.

use godot::classes::node::InternalMode;
use godot::classes::{Control, Engine, InputEventKey, LineEdit, TextEdit, Viewport};
use godot::prelude::*;

use super::node::{HandPanel3D, Keyboard, focused};

const SCENE: &str = "res://addons/tangible/keyboard/keyboard.tscn";
const RESOLUTION: Vector2i = Vector2i::new(920, 400);
/// It is as wide as its panel, within these many meters. At the least, a key is 35 mm wide.
const WIDTHS: [f32; 2] = [0.4, 1.6];
/// Meters below the panel, and radians by which its lower edge comes forward.
const GAP: f32 = 0.015;
const TILT: f32 = 0.45;

/// A `LineEdit` keeps the focus after Enter, but is no longer edited.
fn wants_keyboard(control: &Gd<Control>) -> bool {
    let is_edited = match control.clone().try_cast::<LineEdit>() {
        Ok(line) => line.is_editable() && line.is_editing(),
        Err(other) => other
            .try_cast::<TextEdit>()
            .is_ok_and(|text| text.is_editable()),
    };
    is_edited && control.get("virtual_keyboard_enabled").booleanize()
}

impl HandPanel3D {
    pub(super) fn review_keyboard(&mut self, viewport: &Viewport) {
        let is_allowed = self.show_keyboard && !Engine::singleton().is_editor_hint();
        let (id, size) = (self.base().instance_id(), self.size);
        match self.keyboard.review(id, is_allowed.then_some(viewport)) {
            Some((node, true)) => {
                let panel = self.to_gd();
                self.reentrant(|| show(node, panel, size));
            }
            Some((mut node, false)) => self.reentrant(|| node.hide()),
            None => {}
        }
    }
}

impl Keyboard {
    pub fn shown(&self) -> Option<Gd<HandPanel3D>> {
        let node = self
            .node
            .as_ref()
            .filter(|node| self.is_shown && node.is_instance_valid());
        node.cloned()
    }

    /// Returns the node to [`show`] or hide, if that is due, and whether it is to be shown.
    fn review(
        &mut self,
        panel: InstanceId,
        viewport: Option<&Viewport>,
    ) -> Option<(Gd<HandPanel3D>, bool)> {
        let is_wanted =
            viewport.is_some_and(|it| focused(it).any(|control| wants_keyboard(&control)));
        if std::mem::replace(&mut self.is_shown, is_wanted) == is_wanted {
            return None;
        }
        self.node.take_if(|node| !node.is_instance_valid());
        if is_wanted && self.node.is_none() {
            self.node = create(panel);
            if self.node.is_none() {
                self.missing.warn(|| format!("HandPanel3D has no keyboard: {SCENE} is missing. Include it in the export, or turn show_keyboard off."));
            }
        }
        Some((self.node.clone()?, is_wanted))
    }
}

fn create(panel: InstanceId) -> Option<Gd<HandPanel3D>> {
    let scene = try_load::<PackedScene>(SCENE).ok()?;
    let mut node = HandPanel3D::new_alloc();
    node.set_name("Keyboard");
    node.set("scene", &scene.to_variant());
    node.set("resolution", &RESOLUTION.to_variant());
    let keys = node.call("get_scene_instance", &[]).try_to::<Gd<Node>>();
    let Some(mut keys) = keys.ok().filter(|keys| keys.has_signal("key_typed")) else {
        node.free();
        return None;
    };
    let send = move |arguments: &[&Variant]| {
        if let Some(Ok(event)) = arguments.first().map(|it| it.try_to::<Gd<InputEventKey>>()) {
            HandPanel3D::dispatch(panel, |viewport| viewport.push_input(&event));
        }
    };
    let dismiss = move |_: &[&Variant]| {
        HandPanel3D::dispatch(panel, |viewport| {
            let fields = focused(viewport).filter(Gd::is_instance_valid);
            fields.for_each(|mut field| field.release_focus());
        });
    };
    keys.connect("key_typed", &Callable::from_fn("tangible_send_key", send));
    keys.connect("dismissed", &Callable::from_fn("tangible_dismiss", dismiss));
    Some(node)
}

/// `size` is the panel's, in meters. It can run user code.
fn show(mut keyboard: Gd<HandPanel3D>, mut panel: Gd<HandPanel3D>, size: Vector2) {
    let width = size.x.clamp(WIDTHS[0], WIDTHS[1]);
    let own_size = Vector2::new(width, width / RESOLUTION.aspect());
    let top = Vector3::DOWN * (size.y / 2.0 + GAP);
    let hinge = Transform3D::new(Basis::from_axis_angle(Vector3::RIGHT, -TILT), top);
    keyboard.set("size", &own_size.to_variant());
    keyboard.set_transform(hinge.translated_local(Vector3::DOWN * own_size.y / 2.0));
    keyboard.set_collision_layer(panel.get_collision_layer());
    keyboard.show();
    if keyboard.get_parent().is_none() {
        panel
            .add_child_ex(&keyboard)
            .internal(InternalMode::BACK)
            .done();
    }
}
