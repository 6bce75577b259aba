//! One raycaster's tick: reads the hand, finds its target and queues events. It runs no user code.

use godot::classes::{CharacterBody3D, CollisionObject3D, World3D};
use godot::prelude::*;
use tangible_hand::Joint;
use tangible_interaction::pointing::{Focus, Hit, Mode, Selection, Touch};

use super::casts::Queries;
use super::panel::PanelFace;
use super::press::{Outcome, Press};
use super::raycaster::HandRaycaster;
use super::reading::{Player, Reader, Reading};
use super::search::{Detail, Nearby, Search};
use super::settings::{Settings, Status};
use super::target::{Listener, Picking, Target};
use super::teleport::Jump;
use super::visuals::Cue;
use crate::grab::hand_state::{self, HandState, Ray, Role};

#[derive(Default)]
pub struct Pointer {
    pub focus: Focus<Target>,
    pub status: Status,
    /// What to draw besides the status. None draws nothing.
    pub cue: Option<Cue>,
    pub jump: Option<Jump>,
    press: Option<Press>,
    /// The game was paused during the press, and the player may have let go long ago.
    interrupted: bool,
    reader: Reader,
    panels: Vec<Nearby>,
    queries: Queries,
    picking: Picking,
}

impl Pointer {
    pub fn sense(&mut self, node: &Gd<HandRaycaster>, faces: &[PanelFace], delta: f32) {
        let settings = node.bind().settings();
        let node = node.clone().upcast::<Node3D>();
        self.cue = None;
        if !node.can_process() && node.get_tree().is_paused() {
            self.interrupted = true;
            return;
        }
        let world = node.get_world_3d().filter(|_| node.can_process());
        let (Some(side), Some(world)) = (settings.side, world) else {
            hand_state::withdraw(node.instance_id());
            return self.stop();
        };
        let player = Player::find(&node, &settings, side);
        let is_object = |hit: Hit<Target>| hit.target.listener == Listener::Object;
        self.reader.stabilizer.is_holding =
            self.focus.is_pressed() && self.focus.hit().is_some_and(is_object);
        let reading = self.reader.read(&node, &settings, &player, delta);
        let usable = reading.as_ref().filter(|_| settings.enabled);
        if usable.is_none_or(|reading| reading.fresh) {
            self.let_go();
        }
        if let Some(reading) = usable {
            self.feel(faces, &world, reading);
            self.point(node.instance_id(), &world, &settings, &player, reading);
        }
        self.status.aim = reading.as_ref().map_or(self.status.aim, |hand| hand.aim);
        self.publish(node.instance_id(), &world, &player, reading.as_ref());
    }

    /// Ends everything, and takes the next hand that it sees for a new one.
    pub fn stop(&mut self) {
        self.reader.forget();
        self.let_go();
    }

    fn let_go(&mut self) {
        self.focus.hover(None);
        self.panels.clear();
        (self.press, self.cue) = (None, None);
        self.status = Status {
            aim: self.status.aim,
            ..Status::default()
        };
    }

    /// Forgets the fingertip's path, after the player has jumped.
    pub fn forget_touches(&mut self) {
        self.panels.clear();
    }

    fn feel(&mut self, faces: &[PanelFace], world: &Gd<World3D>, reading: &Reading) {
        let space = world.get_space();
        if self.interrupted {
            self.forget_touches();
        }
        // Both lists are in the order of entering the tree, so they mostly match by index.
        let mut count = 0;
        for face in faces.iter().filter(|face| face.space == space) {
            let known = self.panels[count..]
                .iter()
                .position(|old| old.face.id == face.id);
            let mut touch = known.map_or_else(Touch::default, |at| self.panels[count + at].touch);
            let poke = touch.update(&face.surface, &reading.tip);
            let replaced = count..count + known.map_or(0, |at| at + 1);
            let face = *face;
            self.panels.splice(replaced, [Nearby { face, touch, poke }]);
            count += 1;
        }
        self.panels.truncate(count);
    }

    fn point(
        &mut self,
        node: InstanceId,
        world: &Gd<World3D>,
        settings: &Settings,
        player: &Player,
        reading: &Reading,
    ) {
        let Some(state) = world.get_direct_space_state() else {
            return self.let_go();
        };
        let query_proxies = player
            .query_proxies
            .iter()
            .flat_map(|query_proxies| query_proxies.iter().copied());
        let mut search = Search {
            node,
            settings,
            player,
            reading,
            panels: &self.panels,
            picking: &self.picking,
            casts: self.queries.begin(
                state,
                query_proxies
                    .chain(player_body(player))
                    .chain(tool_body(player)),
            ),
        };

        self.status.landing = None;
        if let Some(press) = &mut self.press {
            let (outcome, landing) = press.follow(&mut self.focus, &mut search);
            let doubted = self.interrupted && reading.selection != Selection::Held;
            if outcome == Outcome::Canceled || doubted {
                self.focus.hover(None);
                self.press = None;
            } else if outcome == Outcome::LetGo {
                self.focus.end_press(false);
                self.press = None;
                let moved = |node: &Option<Gd<Node3D>>| {
                    let node = node.as_ref().filter(|_| settings.teleport.moves_player);
                    node.map(Gd::instance_id)
                };
                let destination = landing.as_ref().and_then(|landing| landing.destination());
                self.jump = destination.map(|destination| Jump {
                    destination,
                    feet: reading.stance.feet,
                    origin: moved(&player.origin),
                    physics_root: moved(&player.physics_root),
                });
            }
            self.status.landing = landing.filter(|_| self.focus.hit().is_some());
        } else {
            let find = search.best(self.focus.mode());
            self.focus.hover(find.as_ref().map(|find| find.hit));
            self.press = find.as_ref().and_then(|find| Press::begin(find, &search));
            if self.press.is_some() {
                self.focus.press();
            }
            if let Some(Detail::Ground(landing)) = find.map(|find| find.detail) {
                self.status.landing = Some(landing);
            }
        }
        self.interrupted = false;

        let hit = self.focus.hit();
        let is_target = |panel: &&Nearby| hit.is_some_and(|hit| hit.target.id == panel.face.id);
        let touched = self.panels.iter().find(is_target);
        let clearance = touched.and_then(|panel| panel.poke.clearance);
        (self.status.hit, self.status.pressed) = (hit, self.focus.is_pressed());
        self.cue = (hit.is_some() || !player.busy).then(|| Cue {
            squeeze: reading.squeeze,
            clearance: clearance.map_or(0.0, |height| height - reading.tip.radius),
            world_scale: player.space.world_scale,
        });
    }

    fn publish(
        &self,
        node: InstanceId,
        world: &Gd<World3D>,
        player: &Player,
        reading: Option<&Reading>,
    ) {
        let wrist = reading.map(|reading| reading.hand[Joint::Wrist].rotation);
        let hit = self.focus.hit();
        let object = hit.filter(|hit| hit.target.listener == Listener::Object);
        hand_state::publish(HandState {
            node,
            side: player.side,
            origin: player.origin.as_ref().map(Gd::instance_id),
            space: world.get_space(),
            world_scale: player.space.world_scale,
            play_space: player.space.pose,
            tracked: reading.map(|reading| reading.hand),
            intent: self.reader.intent,
            role: Role::Ray(Ray {
                pose: self.status.aim.pose(wrist.unwrap_or_default()),
                pivot: self.status.aim.pivot,
                object: object.map(|hit| (hit.target.id, hit.position)),
                target: hit.map(|hit| hit.target.id),
                is_on_panel: hit.is_some_and(|hit| hit.mode == Mode::UiRay),
                pressed: object.is_some() && self.focus.is_pressed(),
            }),
        });
    }
}

/// The physics root, or else a character that the origin rides on.
fn player_body(player: &Player) -> Option<Rid> {
    let root = player.physics_root.clone();
    let body = root.and_then(|root| root.try_cast::<CollisionObject3D>().ok());
    let character = || {
        std::iter::successors(player.origin.as_ref()?.get_parent(), |node| {
            node.get_parent()
        })
        .find_map(|node| node.try_cast::<CharacterBody3D>().ok())
        .map(Gd::upcast)
    };
    body.or_else(character).map(|body| body.get_rid())
}

fn tool_body(player: &Player) -> Option<Rid> {
    let tool = Gd::<CollisionObject3D>::try_from_instance_id(player.tool?);
    tool.ok().map(|tool| tool.get_rid())
}
