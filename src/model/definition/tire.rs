//! The slip curves of a tyre.

use glam::Vec3;

use crate::base::check;
use crate::base::error::Result;

/// How a tyre's grip depends on its slip, for [`Shape::tire`](crate::Shape::tire) and
/// [`CarDesign::tire`](crate::CarDesign::tire). Start from the default, and change fields.
///
/// The grip rises along a parabola to its peak, which is the friction between the tyre and the surface that it is on.
/// It then falls to the sliding grip, which it reaches at four times the peak's slip. Slip along the wheel and across
/// it share one ellipse of grip. A tyre that stands still does not creep.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[doc(alias = "tyre")]
pub struct Tire {
    /// The slip along the wheel at which the grip peaks, as a fraction of its speed. The default is 0.1.
    pub peak_slip_ratio: f32,
    /// The angle between the wheel and its path at which the grip peaks. The default is 0.1 rad.
    pub peak_slip_angle: f32,
    /// The grip of a tyre that slides, as a fraction of the peak. The default is 0.9.
    pub sliding_grip: f32,
}

impl Default for Tire {
    fn default() -> Self {
        Self { peak_slip_ratio: 0.1, peak_slip_angle: 0.1, sliding_grip: 0.9 }
    }
}

impl Tire {
    pub(crate) fn check(self) -> Result<()> {
        check::within("peak_slip_ratio", self.peak_slip_ratio, 1e-3..=1.0)?;
        check::within("peak_slip_angle", self.peak_slip_angle, 1e-3..=1.0)?;
        check::within("sliding_grip", self.sliding_grip, 0.0..=1.0)?;
        Ok(())
    }

    /// The numbers as `shaders/tires/grip.wgsl` reads them.
    pub(crate) fn on_gpu(self) -> Vec3 {
        Vec3::new(self.peak_slip_ratio, self.peak_slip_angle.tan(), self.sliding_grip)
    }
}
