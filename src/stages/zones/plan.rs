//! The plan of the mechanisms, which the host works out from the graph of the joints alone.
//!
//! The plan is a list of texels, which `shaders/constraint/plan.wgsl` reads. It begins with an *entry* for each joint
//! slot, whose words are:
//!
//! 1. the address of the header of the mechanism's [`Structure`], or `NONE` if the joint belongs to no mechanism;
//! 2. the address of the slots of the mechanism's joints, which those of its links follow, each in a texel;
//! 3. the address of the mechanism's part of the workspace;
//! 4. the joint's index in the mechanism.
//!
//! Joints are numbered in the order of their slots, and links as the joints first name them. So a mechanism is solved
//! alike whatever else the world holds.

use std::collections::HashMap;
use std::sync::Arc;

use super::elimination::Member;
use super::structure::Structure;
use crate::model::{Edge, JointGraph};
use crate::schema::{NODE_ROWS, NONE};

/// The structure of each way in which mechanisms are joined, or `None` if they cannot be solved directly.
pub type Structures = HashMap<Vec<Member>, Option<Arc<Structure>>>;

pub struct Plan {
    pub texels: Vec<[u32; 4]>,
    pub workspace_texels: u32,
    pub structures: Structures,
}

/// A connected set of joints.
#[derive(Default)]
struct Mechanism {
    joint_slots: Vec<u32>,
    link_slots: Vec<u32>,
    members: Vec<Member>,
}

impl Plan {
    /// Structures that are `known` are not worked out again. A mechanism is left out if the workspace would then need
    /// more than `max_workspace` texels.
    pub fn new(graph: &JointGraph, joint_slots: u32, known: &Structures, max_workspace: u32) -> Self {
        let mut texels = vec![[NONE, 0, 0, 0]; joint_slots as usize];
        let mut workspace_texels = 0;
        let mut structures = Structures::new();
        let mut headers = HashMap::new();
        for Mechanism { joint_slots, link_slots, members } in mechanisms_of(graph) {
            let structure = structures.entry(members).or_insert_with_key(|members| {
                known.get(members).cloned().unwrap_or_else(|| Structure::of(members, link_slots.len()).map(Arc::new))
            });
            let fits = |structure: &&Arc<Structure>| structure.workspace_texels() <= max_workspace - workspace_texels;
            let Some(structure) = structure.as_ref().filter(fits) else { continue };

            let header = *headers.entry(Arc::as_ptr(structure)).or_insert_with(|| structure.write(&mut texels));
            let slots = texels.len() as u32;
            texels.extend(joint_slots.iter().chain(&link_slots).map(|&slot| [slot, 0, 0, 0]));
            for (index, slot) in (0..).zip(joint_slots) {
                texels[slot as usize] = [header, slots, workspace_texels, index];
            }
            workspace_texels += structure.workspace_texels();
        }
        Self { texels, workspace_texels, structures }
    }
}

/// Lists the mechanisms in the order of their first joints.
fn mechanisms_of(graph: &JointGraph) -> Vec<Mechanism> {
    let body_slots = graph.edges().flat_map(|(_, edge)| edge.bodies).flatten().max().map_or(0, |last| last + 1);
    let mut parents: Vec<u32> = (0..body_slots).collect();
    for (_, edge) in graph.edges() {
        if let [Some(a), Some(b)] = edge.bodies {
            let root = root_of(&mut parents, b);
            parents[root as usize] = root_of(&mut parents, a);
        }
    }

    let mut mechanisms: Vec<Mechanism> = Vec::new();
    let mut mechanism_of_root = vec![None; parents.len()];
    let mut link_of_body = vec![None; parents.len()];
    for (slot, Edge { bodies, rows }) in graph.edges() {
        let root = root_of(&mut parents, bodies[0].or(bodies[1]).expect("an edge has a dynamic body"));
        let index = *mechanism_of_root[root as usize].get_or_insert_with(|| {
            mechanisms.push(Mechanism::default());
            mechanisms.len() - 1
        });
        let mechanism = &mut mechanisms[index];
        let mut link_of = |body: u32| {
            *link_of_body[body as usize].get_or_insert_with(|| {
                mechanism.link_slots.push(body);
                mechanism.link_slots.len() as u32 - 1
            })
        };
        let links = bodies.map(|body| body.map(&mut link_of));
        mechanism.members.push(Member { links, nodes: rows.div_ceil(NODE_ROWS) });
        mechanism.joint_slots.push(slot);
    }
    mechanisms
}

/// Finds a body's root in a union-find, and halves the path on the way.
fn root_of(parents: &mut [u32], mut body: u32) -> u32 {
    while parents[body as usize] != body {
        parents[body as usize] = parents[parents[body as usize] as usize];
        body = parents[body as usize];
    }
    body
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The plan of joints that each have so many rows.
    fn plan_of(bodies: impl IntoIterator<Item = [Option<u32>; 2]>, rows: u32, max_workspace: u32) -> Plan {
        let mut graph = JointGraph::default();
        let mut slots = 0;
        for bodies in bodies {
            graph.set(slots, Edge { bodies, rows });
            slots += 1;
        }
        Plan::new(&graph, slots, &Structures::new(), max_workspace)
    }

    fn chain(first: u32, length: u32) -> impl Iterator<Item = [Option<u32>; 2]> {
        (0..length).map(move |link| [link.checked_sub(1).map(|last| first + last), Some(first + link)])
    }

    /// The levels and the cost of the first joint's mechanism, if it has one.
    fn levels_and_cost(plan: &Plan) -> Option<[u32; 2]> {
        let [levels, cost, ..] = plan.texels[crate::schema::some(plan.texels[0][0])? as usize + 1];
        Some([levels, cost])
    }

    #[test]
    fn the_levels_of_a_chain_grow_with_the_logarithm_of_its_length() {
        for length in [2, 31, 100, 1000] {
            let [levels, _] = levels_and_cost(&plan_of(chain(0, length), 3, u32::MAX)).unwrap();
            assert!(levels <= length.ilog2() + 2, "{length} joints have {levels} levels");
        }
    }

    #[test]
    fn mechanisms_that_are_alike_share_their_tables_and_those_that_have_no_room_are_left_out() {
        let three_chains = || (0..3).flat_map(|index| chain(5 * index, 5));
        let whole = plan_of(three_chains(), 5, u32::MAX);
        let each = whole.workspace_texels / 3;
        let firsts = [0, 5, 10].map(|slot| whole.texels[slot]);
        assert_eq!(firsts.map(|entry| [entry[0], entry[2]]), [0, 1, 2].map(|index| [firsts[0][0], index * each]));

        let cramped = plan_of(three_chains(), 5, 3 * each - 1);
        assert_eq!((cramped.workspace_texels, cramped.texels[10][0]), (2 * each, NONE));
    }

    /// `docs/loads.md` gives these.
    #[test]
    fn the_largest_mechanisms_are_those_of_the_manual() {
        let is_planned = |plan: Plan| levels_and_cost(&plan).is_some();
        let hub = |spokes: u32| (1..=spokes).map(|spoke| [Some(0), Some(spoke)]);
        let cost = |joints, rows| levels_and_cost(&plan_of(chain(0, joints), rows, u32::MAX)).map(|[_, cost]| cost);
        assert!(cost(31, 3).is_some_and(|cost| cost <= 500) && cost(21, 5).is_some_and(|cost| cost <= 1050));
        assert!(cost(2800, 3).is_some() && cost(700, 5).is_some() && is_planned(plan_of(hub(53), 3, u32::MAX)));
        assert!(
            !is_planned(plan_of(chain(0, 100_000), 3, u32::MAX)) && !is_planned(plan_of(hub(100_000), 3, u32::MAX))
        );
    }
}
