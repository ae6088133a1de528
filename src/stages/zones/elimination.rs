//! The symbolic half of the direct solve: the order in which a mechanism's nodes are eliminated, and the blocks that
//! this fills in. `shaders/joints/mechanism/elimination.wgsl` has the numeric half.
//!
//! Each round eliminates a set of joints of nearly the least degree, no two of which are neighbours. That keeps the
//! fill low, as minimum degree does, and halves a chain in each round, so that its levels grow with the logarithm of
//! its length.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// A round takes joints whose degree is at most this much above the least.
const DEGREE_SLACK: usize = 2;
/// The most that one solve of a mechanism may cost, in contact rows.
pub const MAX_COST: u32 = 16_384;
/// A level takes barriers, in which a workgroup could have solved this many contact rows.
const LEVEL_COST: u32 = 64;
const NODE_COST: u32 = 4;
const UPDATES_PER_COST: u32 = 2;

/// A joint within its mechanism.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The links that are its bodies a and b, unless those are not dynamic.
    pub links: [Option<u32>; 2],
    pub nodes: u32,
}

/// The term `U_ik D_k^-1 U_jk^T`, as its two blocks and its node k.
#[derive(Clone, Copy)]
pub struct Update {
    pub ik: u32,
    pub jk: u32,
    pub k: u32,
}

/// The elimination of one node.
pub struct Step {
    pub node: u32,
    pub level: u32,
    /// The terms that its block on the diagonal takes. Each has one block twice.
    pub updates: Vec<Update>,
    /// The blocks below it.
    pub blocks: Range<u32>,
}

/// A block below the diagonal. Node i is eliminated after node j.
pub struct Block {
    pub i: u32,
    pub j: u32,
    pub updates: Vec<Update>,
}

pub struct Elimination {
    /// The nodes of each joint.
    pub nodes: Vec<Range<u32>>,
    /// The steps, in the order of their levels.
    pub steps: Vec<Step>,
    /// The blocks, in the order of their steps.
    pub blocks: Vec<Block>,
    /// What one solve costs, in contact rows.
    pub cost: u32,
}

impl Elimination {
    /// Returns `None` if a solve would cost more than `MAX_COST`.
    pub fn of(members: &[Member], joints_by_link: &[Vec<u32>]) -> Option<Self> {
        let mut nodes = Vec::new();
        let mut node_count = 0;
        for member in members {
            nodes.push(node_count..node_count + member.nodes);
            node_count += member.nodes;
        }
        let most_updates = MAX_COST.checked_sub(node_count.saturating_mul(NODE_COST))? * UPDATES_PER_COST;
        let columns = columns_in_order(&nodes, neighbors(members.len(), joints_by_link)?, most_updates)?;
        let (steps, blocks) = steps_and_blocks(columns);

        let levels = steps.last().map_or(0, |last| last.level + 1);
        let updates: u32 = steps.iter().map(|step| updates_by(step.blocks.len())).sum();
        let cost = LEVEL_COST * levels + NODE_COST * node_count + updates / UPDATES_PER_COST;
        (cost <= MAX_COST).then_some(Self { nodes, steps, blocks, cost })
    }
}

/// The updates that the elimination of a node makes, if it has so many blocks below it.
fn updates_by(blocks: usize) -> u32 {
    (blocks * (blocks + 1) / 2) as u32
}

/// Lists the joints that share a link with each joint, unless some link has far too many.
fn neighbors(joint_count: usize, joints_by_link: &[Vec<u32>]) -> Option<Vec<BTreeSet<u32>>> {
    let mut neighbors = vec![BTreeSet::new(); joint_count];
    for joints in joints_by_link {
        // Each of a link's joints needs a level of its own.
        if joints.len() as u32 > MAX_COST / LEVEL_COST {
            return None;
        }
        for &joint in joints {
            neighbors[joint as usize].extend(joints.iter().filter(|&&other| other != joint));
        }
    }
    Some(neighbors)
}

/// A node, and the later nodes that it is coupled to when it is eliminated.
struct Column {
    node: u32,
    below: Vec<u32>,
}

/// Orders the nodes, unless that would take more than `most_updates`.
fn columns_in_order(nodes: &[Range<u32>], mut neighbors: Vec<BTreeSet<u32>>, most_updates: u32) -> Option<Vec<Column>> {
    let mut columns = Vec::new();
    let mut updates = 0;
    let mut left: Vec<u32> = (0..nodes.len() as u32).collect();
    while let Some(least) = left.iter().map(|&joint| neighbors[joint as usize].len()).min() {
        let mut disturbed = BTreeSet::new();
        for joint in std::mem::take(&mut left) {
            if disturbed.contains(&joint) || neighbors[joint as usize].len() > least + DEGREE_SLACK {
                left.push(joint);
                continue;
            }
            let around = std::mem::take(&mut neighbors[joint as usize]);
            let own = nodes[joint as usize].clone();
            for node in own.clone() {
                let of_neighbors = around.iter().flat_map(|&other| nodes[other as usize].clone());
                let below: Vec<u32> = (node + 1..own.end).chain(of_neighbors).collect();
                updates += updates_by(below.len());
                columns.push(Column { node, below });
            }
            if updates > most_updates {
                return None;
            }
            for &other in &around {
                neighbors[other as usize].remove(&joint);
                neighbors[other as usize].extend(around.iter().filter(|&&third| third != other));
            }
            disturbed.extend(around);
        }
    }
    Some(columns)
}

/// Gives each node the first level after all that it depends on, and lists what each step and each block has to gather.
fn steps_and_blocks(mut columns: Vec<Column>) -> (Vec<Step>, Vec<Block>) {
    let mut levels = vec![0; columns.len()];
    for column in &columns {
        for &later in &column.below {
            levels[later as usize] = levels[later as usize].max(levels[column.node as usize] + 1);
        }
    }
    columns.sort_by_key(|column| levels[column.node as usize]);

    let mut steps = Vec::new();
    let mut blocks = Vec::new();
    let mut step_of_node = vec![0; columns.len()];
    let mut block_of_pair = HashMap::new();
    for Column { node, below } in columns {
        let first = blocks.len() as u32;
        for i in below {
            block_of_pair.insert((i, node), blocks.len());
            blocks.push(Block { i, j: node, updates: Vec::new() });
        }
        step_of_node[node as usize] = steps.len();
        let level = levels[node as usize];
        steps.push(Step { node, level, updates: Vec::new(), blocks: first..blocks.len() as u32 });
    }
    for step in 0..steps.len() {
        let (k, below) = (steps[step].node, steps[step].blocks.clone());
        for jk in below.clone() {
            let j = blocks[jk as usize].i;
            steps[step_of_node[j as usize]].updates.push(Update { ik: jk, jk, k });
            for ik in below.clone() {
                if let Some(&block) = block_of_pair.get(&(blocks[ik as usize].i, j)) {
                    blocks[block].updates.push(Update { ik, jk, k });
                }
            }
        }
    }
    (steps, blocks)
}
