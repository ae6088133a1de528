//! Bodies that have been checked, and wait to be added together.
//!
//! None may be added until all have passed, so they all have to be held at once. Most such bodies differ from the one
//! before only in where they are. They are held as that difference, and the rest of them is not checked again.

use glam::Vec3;

use crate::base::error::Result;
use crate::base::math::Pose;
use crate::model::{Body, Model};

/// What may differ between the bodies of a run.
#[derive(Clone, Copy)]
struct Placement {
    pose: Pose,
    velocity: Vec3,
    angular_velocity: Vec3,
    user_data: u64,
}

/// A body, and the bodies after it that are like it.
struct Run {
    first: Body,
    others: Vec<Placement>,
}

#[derive(Default)]
pub struct BodyRuns {
    runs: Vec<Run>,
    len: usize,
}

impl BodyRuns {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Checks a body against the model that it is for, and appends it.
    pub fn push(&mut self, mut body: Body, model: &Model) -> Result<()> {
        match self.runs.last_mut().filter(|run| differ_only_in_placement(&body, &run.first)) {
            Some(run) => {
                model.check_motion(&mut body)?;
                let Body { pose, velocity, angular_velocity, user_data, .. } = body;
                run.others.push(Placement { pose, velocity, angular_velocity, user_data });
            }
            None => {
                model.check_body(&mut body)?;
                self.runs.push(Run { first: body, others: Vec::new() });
            }
        }
        self.len += 1;
        Ok(())
    }

    /// Calls `visit` with each body, in order.
    pub fn for_each(&self, mut visit: impl FnMut(&Body)) {
        for Run { first, others } in &self.runs {
            visit(first);
            if others.is_empty() {
                continue;
            }
            let mut body = first.clone();
            for placement in others {
                body.pose = placement.pose;
                body.velocity = placement.velocity;
                body.angular_velocity = placement.angular_velocity;
                body.user_data = placement.user_data;
                visit(&body);
            }
        }
    }

    pub fn to_vec(&self) -> Vec<Body> {
        let mut bodies = Vec::with_capacity(self.len);
        self.for_each(|body| bodies.push(body.clone()));
        bodies
    }
}

fn differ_only_in_placement(body: &Body, other: &Body) -> bool {
    // The fields are all named, so that a new one does not compile until it has been considered here.
    let Body {
        body_type,
        properties,
        mass,
        shapes,
        is_asleep,
        is_enabled,
        streams_contacts,
        group,
        lifetime,
        breakable,
        pose: _,
        velocity: _,
        angular_velocity: _,
        user_data: _,
    } = body;
    (body_type, properties, mass, shapes) == (&other.body_type, &other.properties, &other.mass, &other.shapes)
        && (*is_asleep, *is_enabled, *streams_contacts) == (other.is_asleep, other.is_enabled, other.streams_contacts)
        && (*group, *lifetime) == (other.group, other.lifetime)
        && *breakable == other.breakable
}
