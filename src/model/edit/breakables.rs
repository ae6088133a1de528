//! Adding fractures and breakable bodies, and the edits that treat their wholes and pieces specially.

use glam::{Quat, Vec3};

use crate::base::check;
use crate::base::error::Result;
use crate::base::id::{BodyId, GeometryId};
use crate::base::math::Pose;
use crate::model::parts::breakables::{BreakableParts, Role};
use crate::model::{Body, BodyType, Breakable, MAX_TICKS_IN_FLIGHT, MirrorStatus, Model, Shape};
use crate::schema::{BodyFlags, EditKind, NONE};
use crate::shape::{CookedShape, Fracture, Mass, MassOverride};

/// A fracture that has been checked for a world, with its outline and then each of its pieces cooked.
pub struct CookedFracture {
    pub fracture: Fracture,
    pub shapes: Vec<CookedShape>,
}

impl Model {
    pub fn check_fracture(&self, fracture: Fracture) -> Result<CookedFracture> {
        let pattern = &fracture.pattern;
        pattern.check()?;
        check::within("the number of pieces", fracture.pieces().len(), pattern.pieces.len()..=pattern.pieces.len())?;
        if pattern.is_planar != self.config.planar {
            let [made_for, needed] = if pattern.is_planar { ["2D", "3D"] } else { ["3D", "2D"] };
            return Err(check::invalid("the fracture", format_args!("a {made_for} one"), format!("a {needed} one")));
        }
        let mut shapes = Vec::new();
        for geometry in [&fracture.outline].into_iter().chain(fracture.pieces().iter().map(|piece| piece.geometry())) {
            let cooked = geometry.cook_in(self.cells.plane)?;
            if cooked.concave.is_some() {
                return Err(crate::base::error::Error::NotConvex { role: "a part of a fracture" });
            }
            shapes.push(cooked);
        }
        Ok(CookedFracture { fracture, shapes })
    }

    /// Returns the id of its outline.
    pub fn add_fracture(&mut self, CookedFracture { fracture, shapes }: CookedFracture) -> GeometryId {
        let definitions = [&fracture.outline].into_iter().chain(fracture.pieces().iter().map(|piece| piece.geometry()));
        let mut ids: Vec<_> =
            definitions.zip(shapes).map(|(geometry, cooked)| self.geometries.add(geometry, cooked)).collect();
        let outline = ids.remove(0);
        self.enter_fracture(outline.index(), fracture, ids);
        outline
    }

    /// The fracture counts as a user of its pieces' geometries, so that they cannot be removed from under it.
    pub(in crate::model) fn enter_fracture(&mut self, outline: u32, fracture: Fracture, pieces: Vec<GeometryId>) {
        for &piece in &pieces {
            self.geometries.add_user(piece, NONE);
        }
        self.breakables.add_fracture(outline, fracture, pieces, self.geometries.pool_mut());
    }

    /// Removes the fracture that a removed geometry was the outline of, if there is one.
    pub(super) fn remove_fracture(&mut self, outline: u32) {
        for piece in self.breakables.remove_fracture(outline, self.geometries.pool_mut()) {
            self.geometries.remove_user(piece, NONE);
            // An error means that the user has given the geometry to a shape of their own.
            _ = self.geometries.remove(piece);
        }
    }

    /// How many pieces a definition would add. It need not have been checked.
    pub fn piece_count(&self, body: &Body) -> usize {
        let outline = body.shapes.first().filter(|_| body.breakable.is_some());
        let fracture = outline.and_then(|outline| self.breakables.fracture(outline.geometry.index()));
        fracture.map_or(0, |fracture| fracture.geometries.len())
    }

    /// Checks what a body needs to be breakable. Its shapes have been checked.
    pub(super) fn check_breakable(&self, body: &Body, settings: &Breakable) -> Result<()> {
        settings.check()?;
        let [outline] = &body.shapes[..] else {
            return Err(check::invalid("the number of a breakable body's shapes", body.shapes.len(), "1"));
        };
        if self.breakables.fracture(outline.geometry.index()).is_none() {
            let requirement = "one from `World::add_fracture`, for a breakable body";
            return Err(check::invalid("the geometry", outline.geometry, requirement));
        }
        let refuse =
            |name, what: &str| Err(check::invalid(name, format_args!("{what}"), "left out, for a breakable body"));
        if outline.position != Vec3::ZERO || outline.rotation != Quat::IDENTITY {
            return refuse("the shape's position and rotation", "given");
        } else if outline.is_sensor || outline.tire.is_some() {
            return refuse("the shape's kind", "a sensor or a tyre");
        } else if body.mass.center.is_some() || body.mass.inertia.is_some() {
            return refuse("center_of_mass and inertia", "given");
        } else if body.properties.on_hit.is_some() {
            return refuse("on_hit", "given");
        }
        check::positive("density", outline.material.density)?;
        match &settings.anchors {
            Some(_) if body.body_type == BodyType::Dynamic => {
                Err(check::invalid("anchors", format_args!("given"), "left out, for a dynamic body"))
            }
            Some(directions) => {
                directions.iter().try_for_each(|&anchor| self.cells.plane.vector("an anchor", anchor).map(drop))
            }
            None => Ok(()),
        }
    }

    /// Adds a whole and its pieces. Each piece starts as a body that the whole carries, whose pose is its place there.
    pub(super) fn add_breakable(&mut self, body: &Body, settings: &Breakable) -> BodyId {
        let outline = body.shapes[0];
        let fracture = self.breakables.fracture(outline.geometry.index()).expect("it has been checked").clone();
        let pattern = &fracture.fracture.pattern;
        let volume: f32 = pattern.pieces.iter().map(|piece| piece.volume).sum();
        let density = body.mass.mass.map_or(outline.material.density, |mass| mass / volume);
        let overriding = |mass: Mass| {
            let mass = mass.properties();
            MassOverride::default().with_mass(mass.mass).with_center(mass.center).with_inertia(mass.inertia)
        };
        let masses = pattern.pieces.iter().map(|piece| piece.mass(density).placed(piece.center, Quat::IDENTITY));
        let whole = Body { mass: overriding(Mass::total(masses)), breakable: None, ..body.clone() };
        let id = self.spawn(&whole, BodyFlags::WHOLE);

        let mut piece = Body { body_type: BodyType::Dynamic, is_asleep: false, lifetime: None, ..whole };
        (piece.velocity, piece.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        (piece.properties.force, piece.properties.torque) = (Vec3::ZERO, Vec3::ZERO);
        let mut pieces = Vec::with_capacity(pattern.pieces.len());
        for (pattern_piece, &geometry) in pattern.pieces.iter().zip(&fracture.geometries) {
            piece.pose = Pose::new(pattern_piece.center, Quat::IDENTITY);
            piece.mass = overriding(pattern_piece.mass(density));
            piece.shapes[0] = Shape { geometry, ..outline };
            let slot = self.spawn(&piece, BodyFlags::PIECE | BodyFlags::CARRIED).index();
            self.mirror.replace_carrier(slot, Some(id.index()));
            pieces.push(slot);
        }
        let down = [body.pose.rotation.inverse() * Vec3::NEG_Y];
        let directions: Vec<_> = settings.anchors.as_deref().unwrap_or(&down).iter().map(|d| d.normalize()).collect();
        let debris_seconds = f64::from(settings.debris.map_or(0.0, |(_, seconds)| seconds));
        let parts = BreakableParts {
            settings: settings.clone(),
            geometry: outline.geometry.index(),
            density,
            anchors: if body.body_type == BodyType::Dynamic { Vec::new() } else { pattern.anchors(&directions) },
            // The host is sure to have heard of a break by then.
            debris_ticks: ((debris_seconds / self.tick_seconds).round() as u64).max(MAX_TICKS_IN_FLIGHT.into()),
            pieces,
        };
        self.enter_breakable(id.index(), parts);
        self.set_lifetime(id.index(), body.lifetime);
        id
    }

    /// The whole and each piece must have one shape.
    pub(in crate::model) fn enter_breakable(&mut self, whole: u32, parts: BreakableParts) {
        let shapes = parts.pieces.iter().chain([&whole]).filter_map(|&slot| self.shapes.first_of(slot)).collect();
        self.breakables.add(whole, parts, shapes, self.geometries.pool_mut());
    }

    /// Refuses an edit that a whole or a piece cannot take, because the GPU keeps their masses and their shapes'
    /// places.
    pub fn check_unbreakable(&self, slot: u32, edit: &str) -> Result<()> {
        match self.breakables.role(slot) {
            Some(_) => Err(check::invalid("the body", self.bodies.id_at(slot), format!("unbreakable, for {edit}"))),
            None => Ok(()),
        }
    }

    /// Refuses what needs a body that always simulates itself, which a piece does not.
    pub fn check_no_piece(&self, slot: u32, edit: &str) -> Result<()> {
        match self.breakables.role(slot) {
            Some(Role { piece: Some(_), .. }) => {
                Err(check::invalid("the body", self.bodies.id_at(slot), format!("no piece, for {edit}: use its whole")))
            }
            _ => Ok(()),
        }
    }

    /// Removes a whole with all its pieces. A piece alone is cut loose and killed by the next tick, and keeps its slot.
    pub(super) fn remove_breakable(&mut self, slot: u32, role: Role) {
        if role.piece.is_some() {
            self.signal_body(slot, EditKind::Expire, 0);
            self.joints.wake_those_of(role.whole);
            self.set_gone(slot);
            return;
        }
        let whole = self.body_info(slot);
        for piece in self.breakables.remove(slot, self.geometries.pool_mut()) {
            self.tombstones.wholes.insert(piece, self.next_tick, whole);
            self.remove_plain_body(piece);
        }
        self.remove_plain_body(slot);
    }

    /// Marks a body as dead for the user, unless it is already.
    pub(in crate::model) fn set_gone(&mut self, slot: u32) {
        if self.mirror.status(slot) != MirrorStatus::Gone {
            self.mirror.set_gone(slot);
            self.lifecycle.note_dead();
            self.query_tree.invalidate_body(&self.shapes, slot);
        }
    }

    pub(super) fn expire_debris(&mut self) {
        while let Some(piece) = self.breakables.pop_expired_debris(self.next_tick) {
            if let Ok(slot) = self.bodies.slot_of(piece) {
                self.signal_body(slot, EditKind::Expire, 0);
            }
        }
    }
}
