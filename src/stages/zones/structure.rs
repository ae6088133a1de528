//! The tables that say how to solve a mechanism. Mechanisms that are joined alike share them.
//!
//! | table | a texel for each | words |
//! | --- | --- | --- |
//! | header | | the numbers of joints, links, nodes and blocks |
//! | | | the number of levels, and the cost |
//! | | | the addresses of the next four tables |
//! | joints | joint | its first node; its nodes, and above 16 bits whether it is in a loop; its links a and b |
//! | links | link | the range of its ends |
//! | blocks | block, twice | its nodes i and j, and the range of its updates; then up to two links that i and j share |
//! | levels | level | the range of its steps, and the range of their blocks |
//! | steps | node, twice | the node, and the range of its updates; then the range of its blocks |
//! | ends | node of a link | the node, and the side on which it has the link |
//! | updates | update | the blocks ik and jk, and the node k |
//!
//! A range of ends, updates or steps is one of addresses in the plan. All other numbers count within the mechanism.

use super::elimination::{Block, Elimination, Member, Update};
use crate::schema::{BLOCK_TEXELS, JOINT_TEXELS, LINK_TEXELS, NODE_TEXELS, NONE};

const HEADER_TEXELS: u32 = 3;

pub struct Structure {
    members: Vec<Member>,
    joints_by_link: Vec<Vec<u32>>,
    is_in_loop: Vec<bool>,
    elimination: Elimination,
}

/// Appends texels to the plan, and returns the range of their addresses.
fn append(plan: &mut Vec<[u32; 4]>, texels: impl IntoIterator<Item = [u32; 4]>) -> [u32; 2] {
    let first = plan.len() as u32;
    plan.extend(texels);
    [first, plan.len() as u32]
}

fn append_updates(plan: &mut Vec<[u32; 4]>, updates: &[Update]) -> [u32; 2] {
    append(plan, updates.iter().map(|update| [update.ik, update.jk, update.k, 0]))
}

impl Structure {
    /// Returns `None` if the mechanism is too large or too densely joined to be solved directly.
    pub fn of(members: &[Member], link_count: usize) -> Option<Self> {
        let mut joints_by_link = vec![Vec::new(); link_count];
        for (joint, member) in (0..).zip(members) {
            for link in member.links.into_iter().flatten() {
                joints_by_link[link as usize].push(joint);
            }
        }
        let elimination = Elimination::of(members, &joints_by_link)?;
        let is_in_loop = joints_in_loops(members, &joints_by_link);
        Some(Self { members: members.to_vec(), joints_by_link, is_in_loop, elimination })
    }

    /// The texels that each mechanism of this structure takes in the workspace.
    pub fn workspace_texels(&self) -> u32 {
        let [joints, links, nodes, blocks] = self.counts();
        JOINT_TEXELS * joints + LINK_TEXELS * links + NODE_TEXELS * nodes + BLOCK_TEXELS * blocks
    }

    fn counts(&self) -> [u32; 4] {
        let Elimination { steps, blocks, .. } = &self.elimination;
        [self.members.len(), self.joints_by_link.len(), steps.len(), blocks.len()].map(|count| count as u32)
    }

    /// Appends the tables to a plan, and returns the address of their header.
    pub fn write(&self, plan: &mut Vec<[u32; 4]>) -> u32 {
        let levels = self.write_steps(plan);
        let links = self.write_ends(plan);
        let blocks = self.write_block_updates(plan);
        let joints = self.joint_texels();

        let level_count = levels.len() as u32;
        let tables = [joints, links, blocks, levels].map(|table| append(plan, table)[0]);
        let header: [_; HEADER_TEXELS as usize] = [self.counts(), [level_count, self.elimination.cost, 0, 0], tables];
        append(plan, header)[0]
    }

    fn joint_texels(&self) -> Vec<[u32; 4]> {
        let mut texels = Vec::new();
        for (joint, member) in self.members.iter().enumerate() {
            let [a, b] = member.links.map(|link| link.unwrap_or(NONE));
            let in_loop = u32::from(self.is_in_loop[joint]) << u16::BITS;
            texels.push([self.elimination.nodes[joint].start, member.nodes | in_loop, a, b]);
        }
        texels
    }

    /// Appends the steps and their updates, and returns the table of levels.
    fn write_steps(&self, plan: &mut Vec<[u32; 4]>) -> Vec<[u32; 4]> {
        let mut levels = Vec::new();
        for steps in self.elimination.steps.chunk_by(|step, next| step.level == next.level) {
            let mut texels = Vec::new();
            for step in steps {
                let [first, end] = append_updates(plan, &step.updates);
                texels.extend([[step.node, first, end, 0], [step.blocks.start, step.blocks.end, 0, 0]]);
            }
            let [first, end] = append(plan, texels);
            levels.push([first, end, steps[0].blocks.start, steps[steps.len() - 1].blocks.end]);
        }
        levels
    }

    /// Appends the ends, and returns the table of links.
    fn write_ends(&self, plan: &mut Vec<[u32; 4]>) -> Vec<[u32; 4]> {
        let mut links = Vec::new();
        for (link, joints) in (0..).zip(&self.joints_by_link) {
            let ends = joints.iter().flat_map(|&joint| {
                let side = u32::from(self.members[joint as usize].links[1] == Some(link));
                self.elimination.nodes[joint as usize].clone().map(move |node| [node, side, 0, 0])
            });
            let [first, end] = append(plan, ends);
            links.push([first, end, 0, 0]);
        }
        links
    }

    /// Appends the blocks' updates, and returns the table of blocks.
    fn write_block_updates(&self, plan: &mut Vec<[u32; 4]>) -> Vec<[u32; 4]> {
        let mut texels = Vec::new();
        for block in &self.elimination.blocks {
            let [first, end] = append_updates(plan, &block.updates);
            let mut shared = self.shared_links(block);
            texels.push([block.i, block.j, first, end]);
            texels.push([shared.next().unwrap_or(NONE), shared.next().unwrap_or(NONE), 0, 0]);
        }
        texels
    }

    /// Lists the links that a block's nodes share. Each is shifted up by two bits, which hold its sides in j and in i.
    fn shared_links(&self, block: &Block) -> impl Iterator<Item = u32> {
        let links_of = |node| self.members[self.elimination.nodes.partition_point(|nodes| nodes.end <= node)].links;
        let (of_i, of_j) = (links_of(block.i), links_of(block.j));
        (0..).zip(of_i).filter_map(move |(side_i, link)| {
            let side_j = of_j.iter().position(|&other| other == link)? as u32;
            Some(link? << 2 | side_j << 1 | side_i)
        })
    }
}

/// Finds the joints that are left once every branch with a free end has been pruned away. All that is not dynamic
/// counts as one body, so a bridge is a loop.
fn joints_in_loops(members: &[Member], joints_by_link: &[Vec<u32>]) -> Vec<bool> {
    let world = joints_by_link.len();
    let ends_of = |joint: u32| members[joint as usize].links.map(|link| link.map_or(world, |link| link as usize));
    let mut joints_by_body = joints_by_link.to_vec();
    joints_by_body.push((0..members.len() as u32).filter(|&joint| ends_of(joint).contains(&world)).collect());

    let mut is_left = vec![true; members.len()];
    let mut due: Vec<usize> = (0..=world).collect();
    while let Some(body) = due.pop() {
        joints_by_body[body].retain(|&joint| is_left[joint as usize]);
        if let [joint] = joints_by_body[body][..] {
            is_left[joint as usize] = false;
            due.extend(ends_of(joint));
        }
    }
    is_left
}
