//! Sorts the constraints in the tree into groups.
//!
//! Nodes only announce that they changed. The next update takes all announcements at once, and
//! rebuilds just the groups that they touch.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use godot::classes::Skeleton2D;
use godot::prelude::*;

use super::bone::Bone;
use super::group::Group;
use super::member::{ConstraintEntry, Rig, Slot};

pub enum Change {
    /// It entered or left the tree, or its bone did, or it has another bone.
    Constraint(Rc<ConstraintEntry>),
    /// It entered or left the tree, or has another root.
    Rig(Rc<Rig>),
}

/// A group's place in the update: outer groups move the nodes that inner ones hang from.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// Of the rig's root, or of the skeleton.
    depth: u32,
    /// The rig or the skeleton. None for bones that have neither.
    owner: Option<InstanceId>,
}

/// What a node has above it, itself included.
#[derive(Clone, Default)]
struct Scope {
    depth: u32,
    key: Key,
    rig: Option<Rc<Rig>>,
}

#[derive(Default)]
pub struct Stage {
    groups: BTreeMap<Key, Group>,
    group_of_bone: HashMap<InstanceId, Key>,
    group_of_rig: HashMap<InstanceId, Key>,
    /// Every constraint in the tree, and its bone if that is in the tree too.
    members: HashMap<InstanceId, Option<InstanceId>>,
    /// By root. The first of several governs.
    rigs: HashMap<InstanceId, Vec<Rc<Rig>>>,
    root_of_rig: HashMap<InstanceId, InstanceId>,
}

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
    static CHANGES: RefCell<Vec<Change>> = RefCell::default();
}

pub fn note(change: Change) {
    CHANGES.with_borrow_mut(|changes| changes.push(change));
}

/// Runs `work` on the up-to-date stage. None inside another update, which a script can reach from
/// a setter or a transform notification.
pub fn with<R>(work: impl FnOnce(&mut Stage) -> R) -> Option<R> {
    as_it_is(|stage| {
        stage.take_changes();
        work(stage)
    })
}

/// Gives a bone its own pose back at once.
pub fn release(bone: InstanceId) {
    with_bone(bone, Bone::release);
}

/// None if no update has taken the bone up yet, or inside one.
pub fn with_bone<R>(bone: InstanceId, work: impl FnOnce(&mut Bone) -> R) -> Option<R> {
    as_it_is(|stage| {
        let group = stage.groups.get_mut(stage.group_of_bone.get(&bone)?)?;
        group.bone_mut(bone).map(work)
    })?
}

/// What the Reset All button of either node does.
pub fn reset_scene<T>(_pressed_on: &mut T) {
    as_it_is(|stage| stage.groups().for_each(Group::reset));
}

/// Leaves no sway behind in a scene that outlives the library, as it does on a hot reload.
pub fn shut_down() {
    as_it_is(|stage| std::mem::take(stage).groups().for_each(Group::release));
    CHANGES.take();
}

fn as_it_is<R>(work: impl FnOnce(&mut Stage) -> R) -> Option<R> {
    STAGE.with(|stage| {
        stage
            .try_borrow_mut()
            .ok()
            .map(|mut stage| work(&mut stage))
    })
}

impl Stage {
    /// In the order of their update.
    pub fn groups(&mut self) -> impl ExactSizeIterator<Item = &mut Group> {
        self.groups.values_mut()
    }

    pub fn group_of(&mut self, rig: InstanceId) -> Option<&mut Group> {
        self.groups.get_mut(self.group_of_rig.get(&rig)?)
    }

    /// Every rig and constraint in the tree.
    pub fn nodes(&self) -> Vec<InstanceId> {
        self.root_of_rig
            .keys()
            .chain(self.members.keys())
            .copied()
            .collect()
    }

    /// Whether another rig has the same root and came first.
    pub fn is_shadowed(&self, rig: &Rig) -> bool {
        let first = rig
            .root
            .get()
            .and_then(|root| self.rigs.get(&root)?.first());
        first.is_some_and(|first| first.id != rig.id)
    }

    fn take_changes(&mut self) {
        if CHANGES.with_borrow(Vec::is_empty) {
            return;
        }
        let mut moves = Moves::default();
        for change in CHANGES.take() {
            match change {
                Change::Constraint(member) => self.reattach(member, &mut moves),
                Change::Rig(rig) => self.reroot(rig, &mut moves),
            }
        }

        let mut scopes = HashMap::new();
        let mut unused = Vec::new();
        for (id, mut bone) in moves.bones {
            bone.measure();
            match self.scope_of_bone(&bone, &mut scopes) {
                Some(Scope { key, rig, .. }) => {
                    self.group_of_rig
                        .extend(rig.as_ref().map(|rig| (rig.id, key)));
                    self.group_of_bone.insert(id, key);
                    let group = self.groups.entry(key).or_default();
                    group.root = rig.as_ref().map_or(key.owner, |rig| rig.root.get());
                    group.rig = rig;
                    group.insert(id, bone);
                    moves.groups.insert(key);
                }
                None => unused.push(bone),
            }
        }
        for key in moves.groups {
            match self.groups.get_mut(&key) {
                Some(group) if !group.bones.is_empty() => group.rebuild(),
                _ => drop(self.groups.remove(&key)),
            }
        }
        // Last, since a write can run a script.
        unused.iter_mut().for_each(Bone::release);
    }

    fn reattach(&mut self, member: Rc<ConstraintEntry>, moves: &mut Moves) {
        if let Some(old) = self.members.remove(&member.id).flatten()
            && let Some(bone) = self.lift_out(old, moves)
        {
            bone.slots.retain(|slot| slot.member.id != member.id);
            member.rig.set(None);
        }
        let node = member
            .bone
            .get()
            .and_then(|id| Gd::<Node2D>::try_from_instance_id(id).ok());
        let node = node.filter(|node| node.is_inside_tree());
        if member.in_tree.get() {
            self.members
                .insert(member.id, node.as_ref().map(Gd::instance_id));
        }
        if let Some(node) = node {
            let id = node.instance_id();
            self.lift_out(id, moves);
            let bone = moves.bones.entry(id).or_insert_with(|| Bone::new(node));
            bone.slots.push(Slot::new(member));
        }
    }

    fn reroot(&mut self, rig: Rc<Rig>, moves: &mut Moves) {
        if let Some(old) = self.root_of_rig.remove(&rig.id)
            && let Some(rigs) = self.rigs.get_mut(&old)
        {
            rigs.retain(|other| other.id != rig.id);
            if rigs.is_empty() {
                self.rigs.remove(&old);
            }
        }
        let key = self.group_of_rig.remove(&rig.id);
        let governed = key.and_then(|key| self.groups.get(&key)).into_iter();
        let mut bones: Vec<_> = governed
            .flat_map(|group| &group.bones)
            .map(|bone| bone.node.instance_id_unchecked())
            .collect();

        if let Some(root) = rig
            .root
            .get()
            .and_then(|id| Gd::<Node>::try_from_instance_id(id).ok())
        {
            self.root_of_rig.insert(rig.id, root.instance_id());
            let rigs = self.rigs.entry(root.instance_id()).or_default();
            rigs.push(rig);
            if rigs.len() == 1 {
                let below = root.find_children_ex("*").owned(false).done();
                for id in below
                    .iter_shared()
                    .chain([root])
                    .map(|node| node.instance_id())
                {
                    bones.push(self.members.get(&id).copied().flatten().unwrap_or(id));
                }
            }
        }
        for bone in bones {
            self.lift_out(bone, moves);
        }
    }

    /// Moves a bone from its group to `moves`, unless it is there already.
    fn lift_out<'m>(&mut self, id: InstanceId, moves: &'m mut Moves) -> Option<&'m mut Bone> {
        if let Some(key) = self.group_of_bone.remove(&id) {
            moves.groups.insert(key);
            moves
                .bones
                .insert(id, self.groups.get_mut(&key)?.remove(id)?);
        }
        moves.bones.get_mut(&id)
    }

    /// That of its first constraint if this is under a rig, or else the bone's own.
    fn scope_of_bone(&self, bone: &Bone, known: &mut HashMap<InstanceId, Scope>) -> Option<Scope> {
        let constraint = Gd::try_from_instance_id(bone.slots.first()?.member.id).ok()?;
        let node = bone.node.is_instance_valid().then(|| bone.node.clone())?;
        let governed = Some(self.scope(constraint, known)).filter(|scope| scope.rig.is_some());
        Some(governed.unwrap_or_else(|| self.scope(node.upcast(), known)))
    }

    fn scope(&self, node: Gd<Node>, known: &mut HashMap<InstanceId, Scope>) -> Scope {
        let mut scope = Scope::default();
        let mut unknown = Vec::new();
        for node in std::iter::successors(Some(node), |node| node.get_parent()) {
            if let Some(above) = known.get(&node.instance_id()) {
                scope = above.clone();
                break;
            }
            unknown.push(node);
        }
        for node in unknown.into_iter().rev() {
            let id = node.instance_id();
            scope.depth += 1;
            let owner = if let Some(rig) = self.rigs.get(&id).and_then(|rigs| rigs.first()) {
                Some(scope.rig.insert(rig.clone()).id)
            } else {
                (scope.rig.is_none() && node.try_cast::<Skeleton2D>().is_ok()).then_some(id)
            };
            if owner.is_some() {
                let depth = scope.depth;
                scope.key = Key { depth, owner };
            }
            known.insert(id, scope.clone());
        }
        scope
    }
}

/// The bones that need a group again, and the groups that need a rebuild.
#[derive(Default)]
struct Moves {
    bones: BTreeMap<InstanceId, Bone>,
    groups: BTreeSet<Key>,
}
