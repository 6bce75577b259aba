//! Hears of what no query can tell: joints, large meshes that are still far off, and edited shapes.

use std::cell::RefCell;

use godot::classes::{CollisionShape3D, ConcavePolygonShape3D, Engine, Joint3D, SceneTree};
use godot::prelude::*;

use super::{joints, library};
use crate::convert;

/// A mesh with fewer triangles is converted when a hand comes near, within the tick.
const LARGE_MESH: usize = 200;

#[derive(GodotClass)]
#[class(internal, init, base = RefCounted)]
struct TangibleWorldWatcher {}

thread_local! {
    static WATCHER: RefCell<Option<Gd<TangibleWorldWatcher>>> = RefCell::default();
    /// Nodes are read a moment after they are added, when their script has set them up.
    static ADDED: RefCell<Vec<InstanceId>> = RefCell::default();
}

#[godot_api]
impl TangibleWorldWatcher {
    #[func]
    fn node_added(&self, node: Gd<Node>) {
        let (id, node) = (node.instance_id(), node.try_cast::<CollisionShape3D>());
        let matters = match node {
            Ok(shape) => mesh_of(&shape).is_some(),
            Err(node) => node.try_cast::<Joint3D>().is_ok(),
        };
        if matters
            && ADDED.with_borrow_mut(|added| {
                added.push(id);
                added.len() == 1
            })
            && let Some(mut watcher) = WATCHER.with_borrow(Clone::clone)
        {
            watcher.call_deferred("read_added", &[]);
        }
    }

    #[func]
    fn read_added(&self) {
        for id in ADDED.take() {
            if let Ok(joint) = Gd::<Joint3D>::try_from_instance_id(id) {
                // Without a hand there is no tick in which to forget the joints of old levels.
                joints::tidy();
                joints::add(&joint);
            } else if let Ok(shape) = Gd::<CollisionShape3D>::try_from_instance_id(id) {
                prepare(&shape);
            }
        }
    }

    #[func]
    fn shape_changed(&self, shape: Rid) {
        library::note_change(shape);
    }
}

fn mesh_of(node: &CollisionShape3D) -> Option<Gd<ConcavePolygonShape3D>> {
    node.get_shape()?.try_cast().ok()
}

fn prepare(node: &CollisionShape3D) -> Option<()> {
    let mesh = mesh_of(node).filter(|_| node.is_inside_tree())?;
    let faces = Some(mesh.get_faces()).filter(|faces| faces.len() / 3 >= LARGE_MESH)?;
    let (_, stretch) = convert::pose_and_stretch(node.get_global_transform())?;
    library::prepare(mesh.upcast(), faces, stretch);
    Some(())
}

/// A joint's frames are set when it is added, and cannot be asked for later. So watching begins with
/// the game, as soon as that has a tree, and not with the first hand.
pub fn watch_from_the_start() {
    if !Engine::singleton().is_editor_hint() {
        Callable::from_fn("tangible_watch", |_| start_watching()).call_deferred(&[]);
    }
}

pub fn start_watching() {
    let tree = Engine::singleton()
        .get_main_loop()
        .and_then(|main| main.try_cast::<SceneTree>().ok());
    let Some(mut tree) = tree.filter(|_| WATCHER.with_borrow(Option::is_none)) else {
        return;
    };
    let watcher = TangibleWorldWatcher::new_gd();
    WATCHER.set(Some(watcher.clone()));
    library::watch_shapes(watcher.callable("shape_changed"));
    tree.connect("node_added", &watcher.callable("node_added"));
    let mut waiting: Vec<Gd<Node>> = tree.get_root().into_iter().map(Gd::upcast).collect();
    while let Some(node) = waiting.pop() {
        waiting.extend(
            node.get_children_ex()
                .include_internal(true)
                .done()
                .iter_shared(),
        );
        watcher.bind().node_added(node);
    }
}

/// Call it at the start of each tick.
pub fn catch_up() {
    if ADDED.with_borrow(|added| !added.is_empty())
        && let Some(watcher) = WATCHER.with_borrow(Clone::clone)
    {
        watcher.bind().read_added();
    }
    library::tidy();
    joints::tidy();
}

pub fn shut_down() {
    drop(WATCHER.take());
    library::shut_down();
    joints::shut_down();
}
