//! All that the public getters say of a world, as text that can be kept in a file and compared.
//!
//! A line is `subject: name=value name=value ...`. Each value is named here, and no struct of the library is printed
//! whole, so that a release can change private fields and leave the stored listings as they are. Floats are printed
//! with enough digits to tell any two apart.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::support::*;

/// An element of `ParticleBuffers::particles`, in words.
type ParticleWords = [u32; 12];

#[derive(Default)]
struct Listing {
    text: String,
}

impl Listing {
    fn line(&mut self, subject: impl std::fmt::Display) -> &mut Self {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += &format!("{subject}:");
        self
    }

    /// The value is a number, a boolean, a string or a fieldless variant, or an option or a list of such.
    fn value(&mut self, name: &str, value: impl Debug) -> &mut Self {
        let text = format!("{value:?}").replace(", ", ",").replace(' ', "_");
        self.text += &format!(" {name}={text}");
        self
    }
}

/// Lists a world that has just been made from this snapshot.
pub fn list_snapshot(snapshot: &Snapshot, world: &World) -> String {
    let mut listing = Listing::default();
    let origin = snapshot.origin();
    listing
        .line("origin")
        .value("release", &origin.release)
        .value("adapter", &origin.adapter)
        .value("driver", &origin.driver);
    listing
        .line("ticks")
        .value("snapshot", snapshot.tick())
        .value("recorded", world.recorded_tick())
        .value("finished", world.finished_tick());
    listing.line("counts").value("bodies", world.body_count()).value("shapes", world.shape_count());
    list_config(&mut listing, world.config());
    for body in world.bodies() {
        list_body_state(&mut listing, body);
        list_body_properties(&mut listing, world, body);
        for shape in body.shapes() {
            list_shape(&mut listing, world, world.shape(shape).unwrap());
        }
    }
    for joint in world.joints() {
        list_joint(&mut listing, joint);
    }
    for (group, name) in world.groups() {
        let members = numbers(world.group_members(group).unwrap());
        listing.line(format!("group {}", u64::from(group))).value("name", name).value("members", members);
    }
    for (index, contact) in world.contacts().enumerate() {
        list_contact(&mut listing, index, contact);
    }
    for set in world.particle_sets() {
        list_particles(&mut listing, set, world.particles(set).unwrap());
    }
    listing.text + "\n"
}

/// Lists what a recording holds besides its start.
pub fn list_ticks(recording: &Recording) -> String {
    let mut listing = Listing::default();
    listing.line("recording").value("last_tick", recording.last_tick()).value("is_complete", recording.is_complete());
    for tick in recording.start().tick() + 1..=recording.last_tick() {
        listing.line(format!("tick {tick}")).value("hash", recording.hash(tick).unwrap());
    }
    listing.text + "\n"
}

/// Lists the values that differ between two listings, or that only one has. NaN equals nothing.
pub fn listing_differences(expected: &str, actual: &str) -> Vec<String> {
    let expected = values_by_name(expected);
    let actual = values_by_name(actual);
    let mut differences = Vec::new();
    for (name, expected_value) in &expected {
        let actual_value = actual.get(name).unwrap_or(&"missing");
        if actual_value != expected_value || actual_value.contains("NaN") {
            differences.push(format!("{name}: was {expected_value}, is {actual_value}"));
        }
    }
    for (name, actual_value) in &actual {
        if !expected.contains_key(name) {
            differences.push(format!("{name}: was missing, is {actual_value}"));
        }
    }
    differences
}

fn values_by_name(listing: &str) -> BTreeMap<String, &str> {
    let mut values = BTreeMap::new();
    for line in listing.lines() {
        let (subject, entries) = line.split_once(": ").unwrap();
        for entry in entries.split(' ') {
            let (name, value) = entry.split_once('=').unwrap();
            let earlier = values.insert(format!("{subject} {name}"), value);
            assert_eq!(earlier, None, "{subject} has {name} twice");
        }
    }
    values
}

/// Ids as the numbers that cross a network.
fn numbers(ids: impl Iterator<Item = impl Into<u64>>) -> Vec<u64> {
    ids.map(Into::into).collect()
}

fn letters(axes: Axes) -> String {
    let mut letters = String::new();
    for (axis, letter) in [(Axes::X, 'x'), (Axes::Y, 'y'), (Axes::Z, 'z')] {
        if axes.contains(axis) {
            letters.push(letter);
        }
    }
    letters
}

fn list_config(listing: &mut Listing, config: WorldConfig) {
    listing
        .line("config")
        .value("gravity", config.gravity.to_array())
        .value("tick_seconds", Clock::new(config.rate).unwrap().tick_seconds())
        .value("time_scale", config.time_scale)
        .value("substeps", config.substeps)
        .value("length_unit", config.length_unit)
        .value("max_speed", config.max_speed)
        .value("max_angular_speed", config.max_angular_speed);
    listing
        .line("config")
        .value("sleep", config.sleep)
        .value("sleep_events", config.sleep_events)
        .value("mirror", config.mirror)
        .value("strongest_hits", config.strongest_hits)
        .value("max_event_backlog", config.max_event_backlog)
        .value("hashes", config.hashes)
        .value("rollback_ticks", config.rollback_ticks)
        .value("planar", config.planar)
        .value("worlds", config.worlds);
}

fn list_body_state(listing: &mut Listing, body: BodyRef<'_>) {
    let subject = format!("body {}", u64::from(body.id()));
    listing.line(&subject).value("type", body.body_type()).value("is_mirrored", body.is_mirrored());
    if !body.is_mirrored() {
        return;
    }
    let body = Seen(body);
    listing.value("is_asleep", body.is_asleep()).value("is_frozen", body.is_frozen());
    listing.line(&subject).value("position", body.position().to_array()).value("rotation", body.rotation().to_array());
    listing
        .line(&subject)
        .value("velocity", body.velocity().to_array())
        .value("angular_velocity", body.angular_velocity().to_array());
}

fn list_body_properties(listing: &mut Listing, world: &World, body: BodyRef<'_>) {
    let subject = format!("body {}", u64::from(body.id()));
    let mass = body.mass_properties();
    let overridden = body.mass_override();
    listing
        .line(&subject)
        .value("mass", mass.mass)
        .value("center", mass.center.to_array())
        .value("inertia", mass.inertia.to_cols_array())
        .value("mass_override", overridden.mass)
        .value("center_override", overridden.center.map(|center| center.to_array()))
        .value("inertia_override", overridden.inertia.map(|inertia| inertia.to_cols_array()));
    listing
        .line(&subject)
        .value("linear_damping", body.linear_damping())
        .value("angular_damping", body.angular_damping())
        .value("gravity_scale", body.gravity_scale())
        .value("locked_translation", letters(body.locked_translation()))
        .value("locked_rotation", letters(body.locked_rotation()))
        .value("max_speed", body.max_speed())
        .value("max_angular_speed", body.max_angular_speed())
        .value("constant_force", body.constant_force().to_array())
        .value("constant_torque", body.constant_torque().to_array());
    listing
        .line(&subject)
        .value("is_enabled", body.is_enabled())
        .value("is_bullet", body.is_bullet())
        .value("is_gyroscopic", body.is_gyroscopic())
        .value("has_fast_spin", body.has_fast_spin())
        .value("may_sleep", body.may_sleep())
        .value("sleep_threshold", body.sleep_threshold())
        .value("streams_contacts", body.streams_contacts())
        .value("expiry", body.expiry())
        .value("user_data", body.user_data());
    let others = world.bodies().map(|other| other.id()).filter(|&other| other != body.id());
    let ignored = others.filter(|&other| world.is_pair_ignored(body.id(), other).unwrap());
    listing
        .line(&subject)
        .value("world", body.world())
        .value("group", body.group().map(u64::from))
        .value("shapes", numbers(body.shapes()))
        .value("joints", numbers(body.joints()))
        .value("ignores", numbers(ignored));
}

fn list_shape(listing: &mut Listing, world: &World, shape: ShapeRef<'_>) {
    let subject = format!("shape {}", u64::from(shape.id()));
    listing
        .line(&subject)
        .value("body", u64::from(shape.body()))
        .value("geometry", u64::from(shape.geometry()))
        .value("position", shape.position().to_array())
        .value("rotation", shape.rotation().to_array())
        .value("scale", shape.scale().to_array())
        .value("one_way", shape.one_way().map(|direction| direction.to_array()));
    listing
        .line(&subject)
        .value("density", shape.density())
        .value("friction", shape.friction())
        .value("restitution", shape.restitution())
        .value("rolling_resistance", shape.rolling_resistance())
        .value("surface_velocity", shape.surface_velocity().to_array())
        .value("material_tag", shape.material_tag());
    let contents = world.sensor_contents(shape.id()).unwrap().map(|visitor| visitor.id);
    listing
        .line(&subject)
        .value("category", shape.category())
        .value("mask", shape.mask())
        .value("is_sensor", shape.is_sensor())
        .value("sensor_contents", numbers(contents))
        .value("has_contact_events", shape.has_contact_events())
        .value("hit_threshold", shape.hit_threshold())
        .value("user_data", shape.user_data());
}

fn list_joint(listing: &mut Listing, joint: JointRef<'_>) {
    let subject = format!("joint {}", u64::from(joint.id()));
    let (a, b) = joint.bodies();
    listing
        .line(&subject)
        .value("kind", joint.kind())
        .value("a", a.map(u64::from))
        .value("b", u64::from(b))
        .value("user_data", joint.user_data())
        .value("is_mirrored", joint.state().is_ok());
    let Ok(state) = joint.state() else { return };
    listing
        .line(&subject)
        .value("tick", state.tick)
        .value("force", state.force.to_array())
        .value("torque", state.torque.to_array())
        .value("angle", state.angle)
        .value("translation", state.translation)
        .value("swing", state.swing)
        .value("steering_angle", state.steering_angle);
}

fn list_contact(listing: &mut Listing, index: usize, contact: &Contact) {
    listing
        .line(format!("contact {index}"))
        .value("shapes", [contact.a.id, contact.b.id].map(u64::from))
        .value("bodies", [contact.a.body.id, contact.b.body.id].map(u64::from))
        .value("tick", contact.tick)
        .value("normal", contact.normal.to_array())
        .value("friction", contact.friction.to_array())
        .value("triangle", contact.triangle);
    for (point_index, point) in contact.points().iter().enumerate() {
        listing
            .line(format!("contact {index} point {point_index}"))
            .value("position", point.position.to_array())
            .value("force", point.force);
    }
}

fn list_particles(listing: &mut Listing, set: ParticlesId, particles: ParticlesRef<'_>) {
    let subject = format!("set {}", u64::from(set));
    listing
        .line(&subject)
        .value("radius", particles.radius())
        .value("count", particles.count())
        .value("triangles", particles.triangles());
    for (index, particle) in particles_on_gpu(particles).iter().enumerate() {
        listing
            .line(format!("{subject} particle {index}"))
            .value("id", particle.id)
            .value("position", particle.position.to_array())
            .value("velocity", particle.velocity.to_array())
            .value("mass", particle.mass)
            .value("life", particle.life)
            .value("user_data", particle.user_data);
    }
}

/// A particle as a renderer finds it, with its position in world space.
pub struct GpuParticle {
    pub id: u32,
    pub position: DVec3,
    pub velocity: Vec3,
    pub mass: f32,
    pub life: f32,
    pub user_data: [u32; 2],
}

/// Reads a set's buffer. Unlike `ParticlesMut::read`, this takes no tick.
pub fn particles_on_gpu(set: ParticlesRef<'_>) -> Vec<GpuParticle> {
    let mut particles = Vec::new();
    let Some(buffers) = set.buffers() else { return particles };
    for words in &read_back::<ParticleWords>(buffers.particles)[..set.count() as usize] {
        let [x, y, z, mass, velocity_x, velocity_y, velocity_z, life, ..] = words.map(f32::from_bits);
        let [.., id, _is_settled, user_data_low, user_data_high] = *words;
        particles.push(GpuParticle {
            id,
            position: buffers.origin + Vec3::new(x, y, z).as_dvec3(),
            velocity: Vec3::new(velocity_x, velocity_y, velocity_z),
            mass,
            life,
            user_data: [user_data_low, user_data_high],
        });
    }
    particles
}
