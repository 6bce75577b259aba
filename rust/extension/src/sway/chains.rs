//! Flattens the part of the tree that a group's bones span, parents first.

use std::collections::HashMap;

use godot::classes::CanvasItem;
use godot::prelude::*;
use tangible_sway::{CharacterSpace, Link};

use super::bone::Bone;

/// Where a link's transform comes from.
pub enum LinkFrame {
    /// The node that chains hang from, read in world space. It has no constrained ancestor.
    Anchor(Gd<CanvasItem>),
    /// A node without constraints between two bones that have some.
    Between(Gd<CanvasItem>),
    /// An index into the group's bones.
    Bone(usize),
}

pub struct Entry {
    pub id: InstanceId,
    pub source: LinkFrame,
    /// An earlier entry.
    pub parent: Option<usize>,
    pub link: Link,
}

impl Entry {
    pub fn parent_link<'a>(&self, entries: &'a [Self], space: &'a CharacterSpace) -> &'a Link {
        self.parent
            .map_or(space.world(), |parent| &entries[parent].link)
    }
}

/// Visits each node once. Links that `old` had keep their memory of the last frame.
pub fn flatten(bones: &[Bone], index_of: &HashMap<InstanceId, usize>, old: &[Entry]) -> Vec<Entry> {
    let remembered: HashMap<_, _> = old.iter().map(|entry| (entry.id, entry)).collect();
    let mut entries: Vec<Entry> = Vec::new();
    let mut push = |id, source: LinkFrame, parent: Option<usize>| {
        let link = remembered
            .get(&id)
            .filter(|entry| entry.parent.is_some() == parent.is_some())
            .map_or_else(Link::default, |entry| entry.link);
        entries.push(Entry {
            id,
            source,
            parent,
            link,
        });
        entries.len() - 1
    };
    // The entry of each node seen, or None for a node above all bones.
    let mut seen: HashMap<InstanceId, Option<usize>> = HashMap::new();
    let mut anchors = HashMap::new();

    for bone in bones.iter().filter(|bone| bone.node.is_instance_valid()) {
        let unseen: Vec<_> = std::iter::successors(Some(bone.node.clone().upcast()), parent_item)
            .take_while(|item| !seen.contains_key(&item.instance_id()))
            .collect();
        for item in unseen.into_iter().rev() {
            let (id, above) = (item.instance_id(), parent_item(&item));
            let parent = above.as_ref().and_then(|above| seen[&above.instance_id()]);
            let entry = if let Some(&index) = index_of.get(&id) {
                let parent = parent.or_else(|| {
                    let above = above?;
                    let id = above.instance_id();
                    let anchor = || push(id, LinkFrame::Anchor(above), None);
                    Some(*anchors.entry(id).or_insert_with(anchor))
                });
                Some(push(id, LinkFrame::Bone(index), parent))
            } else {
                parent.map(|_| push(id, LinkFrame::Between(item), parent))
            };
            seen.insert(id, entry);
        }
    }
    entries
}

/// The node whose transform `item` inherits.
pub fn parent_item(item: &Gd<CanvasItem>) -> Option<Gd<CanvasItem>> {
    let parent = item.get_parent().filter(|_| !item.is_set_as_top_level())?;
    parent.try_cast().ok()
}
