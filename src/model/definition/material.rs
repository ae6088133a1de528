//! What a shape is made of, and how the materials of two shapes mix.

use crate::base::check;
use crate::base::error::Result;
use crate::schema;

/// The least stiffness of a contact's spring, in N/m.
const MIN_STIFFNESS: f32 = 1e-9;

/// How a pair of shapes makes one coefficient of its two.
///
/// A shape that names a rule has its way against one that names none. Of two rules, the one that is listed later here
/// is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum MixRule {
    /// The root of the product. This is the default for friction.
    GeometricMean,
    /// Half the sum.
    Mean,
    /// The smaller of the two.
    Least,
    /// The product.
    Product,
    /// The larger of the two. This is the default for restitution.
    Greatest,
}

impl MixRule {
    fn on_gpu(rule: Option<Self>) -> u32 {
        match rule {
            None => schema::MIX_DEFAULT,
            Some(Self::GeometricMean) => schema::MIX_GEOMETRIC_MEAN,
            Some(Self::Mean) => schema::MIX_MEAN,
            Some(Self::Least) => schema::MIX_LEAST,
            Some(Self::Product) => schema::MIX_PRODUCT,
            Some(Self::Greatest) => schema::MIX_GREATEST,
        }
    }
}

/// What a shape is made of.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Material {
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub friction_rule: Option<MixRule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restitution_rule: Option<MixRule>,
    /// The stiffness and the damping of a surface that gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contact_spring: Option<[f32; 2]>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            density: 1000.0,
            friction: 0.6,
            restitution: 0.0,
            rolling_resistance: 0.0,
            friction_rule: None,
            restitution_rule: None,
            contact_spring: None,
        }
    }
}

impl Material {
    pub fn check(&self) -> Result<()> {
        check::not_negative("density", self.density)?;
        check::not_negative("friction", self.friction)?;
        check::within("restitution", self.restitution, 0.0..=1.0)?;
        check::not_negative("rolling_resistance", self.rolling_resistance)?;
        self.contact_spring.map_or(Ok(()), check_contact_spring)
    }

    /// The value of `schema::Shape::rebound`.
    pub fn rebound(&self) -> f32 {
        self.contact_spring.map_or(self.restitution, schema::rebound_of_spring)
    }

    /// The value of `schema::Shape::mix_rules`.
    pub fn mix_rules(&self) -> u32 {
        MixRule::on_gpu(self.friction_rule) | MixRule::on_gpu(self.restitution_rule) << u8::BITS
    }
}

fn check_contact_spring([stiffness, damping]: [f32; 2]) -> Result<()> {
    check::within("the contact's stiffness", stiffness, MIN_STIFFNESS..=check::LARGEST)?;
    check::not_negative("the contact's damping", damping).map(drop)
}
