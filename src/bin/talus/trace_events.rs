//! Converts events, the answers to queries, contacts and joints to the JSON of a trace.

use serde_json::{Value, json};
use talus_physics::scene::{Answer, Script};
use talus_physics::{CastHit, Contact, Event, EventKind, ShapeInfo};

fn name<'a>(script: &'a Script, shape: &ShapeInfo) -> Option<&'a str> {
    script.name_of(shape.body.id)
}

pub fn event(script: &Script, event: &Event, is_batch: bool) -> Value {
    let mut fields = fields_of(script, event);
    if let Some(world) = event.world().filter(|_| is_batch) {
        fields["world"] = world.into();
    }
    fields
}

fn fields_of(script: &Script, &Event { tick: step, kind, .. }: &Event) -> Value {
    let of_shapes = |kind, a, b| json!({"step": step, "type": kind, "a": name(script, &a), "b": name(script, &b)});
    let of_body = |kind, id| json!({"step": step, "type": kind, "body": script.name_of(id)});
    match kind {
        EventKind::ContactBegin(a, b) => of_shapes("contact_begin", a, b),
        EventKind::ContactEnd(a, b) => of_shapes("contact_end", a, b),
        EventKind::SensorBegin(a, b) => of_shapes("sensor_begin", a, b),
        EventKind::SensorEnd(a, b) => of_shapes("sensor_end", a, b),
        EventKind::Hit(hit) => json!({
            "step": step, "type": "hit", "a": name(script, &hit.a), "b": name(script, &hit.b),
            "speed": hit.speed, "impulse": hit.impulse, "point": hit.point.to_array(), "normal": hit.normal.to_array(),
            "material_tags": [hit.a.material_tag, hit.b.material_tag], "triangle": hit.triangle,
        }),
        EventKind::HitsOmitted(count) => json!({"step": step, "type": "hits_omitted", "count": count}),
        EventKind::JointBreak(joint) => {
            json!({"step": step, "type": "joint_break", "joint": script.name_of_joint(joint.id)})
        }
        EventKind::Sleep(body) => of_body("sleep", body.id),
        EventKind::Wake(body) => of_body("wake", body.id),
        EventKind::Removed(body) => of_body("removed", body.id),
        EventKind::Frozen(body) => of_body("frozen", body.id),
        EventKind::Fracture(body) => of_body("fracture", body.id),
        EventKind::WaterEnter(body, _) => of_body("water_enter", body.id),
        EventKind::WaterLeave(body, _) => of_body("water_leave", body.id),
        EventKind::Tear(tear) => {
            let name = script.named_particles().find(|(_, group)| group.set() == tear.set).map(|(name, _)| name);
            json!({"step": step, "type": "tear", "name": name, "particles": tear.particles})
        }
        _ => json!({"step": step, "type": format!("{kind:?}")}),
    }
}

pub fn answer(script: &Script, answer: &Answer) -> Value {
    let hit = |hit: &CastHit| {
        json!({
            "body": name(script, &hit.shape), "distance": hit.distance, "point": hit.point.to_array(),
            "normal": hit.normal.to_array(), "triangle": hit.triangle,
        })
    };
    match answer {
        Answer::Hit(found) => found.as_ref().map(hit).into(),
        Answer::Hits(hits) => hits.iter().map(hit).collect(),
        Answer::Any(is_hit) => (*is_hit).into(),
        Answer::Overlaps(shapes) => {
            // A trace lists each body once, however many of its shapes overlap, in the order of the names.
            let mut bodies: Vec<_> = shapes.iter().map(|shape| (name(script, shape), shape.body.id)).collect();
            bodies.sort_unstable();
            bodies.dedup();
            bodies.into_iter().map(|(name, _)| name).collect()
        }
        Answer::Closest(found) => found
            .map(|at| json!({"body": name(script, &at.shape), "distance": at.distance, "point": at.point.to_array()}))
            .into(),
        Answer::Rays(batch) => batch.hits().into_iter().flatten().map(|found| found.as_ref().map(hit)).collect(),
        _ => format!("{answer:?}").into(),
    }
}

pub fn contact(script: &Script, contact: &Contact) -> Value {
    let points: Vec<_> = contact.points().iter().map(|point| point.position.to_array()).collect();
    let a = name(script, &contact.a);
    let b = name(script, &contact.b);
    json!({"a": a, "b": b, "normal": contact.normal.to_array(), "force": contact.force().to_array(), "points": points})
}

pub fn joint(state: talus_physics::JointState) -> Value {
    let mut fields = json!({"force": state.force.to_array(), "torque": state.torque.to_array()});
    let coordinates = [
        ("angle", state.angle),
        ("translation", state.translation),
        ("swing", state.swing),
        ("steering_angle", state.steering_angle),
    ];
    for (key, value) in coordinates.into_iter().filter(|(_, value)| value.is_some()) {
        fields[key] = value.into();
    }
    if let Some(freedoms) = state.freedoms {
        fields["freedoms"] = json!(freedoms);
    }
    fields
}
