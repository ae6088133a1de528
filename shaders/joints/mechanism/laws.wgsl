// The law by which the impulse of a mechanism's row follows from its rate u at the end of a pass.
//
//   spring   p - c u                                       SLOPES has (p, c, q, d)
//   drive    q - d u,  clamped to [least, greatest]        BOUNDS has (least, greatest, slowest, fastest)
//   limits   whatever keeps u within [slowest, fastest]
//
// A motor has a d of MOTOR_SLOPE, and its target speed in q. An equality row has only limits, which coincide. The law
// is linear by pieces, and a row's *mode* says which piece is in force. Within a mode the row's equation is
//   u + compliance * impulse = offset
#import common/math

const MOTOR_SLOPE: f32 = -1.0;
// The modes of a row: its drive is within its bounds, at one of them, or of no account because a limit holds the row.
const DRIVEN: f32 = 0.0;
const AT_LEAST: f32 = 1.0;
const AT_GREATEST: f32 = 2.0;
const AT_SLOWEST: f32 = 3.0;
const AT_FASTEST: f32 = 4.0;
const MODES: f32 = 8.0;
// This stands for the modes of a node's three rows if they are not known.
const UNKNOWN_MODES: f32 = -1.0;
// A row whose impulse is constant still has this fraction of the slope that would stop its own two bodies.
const MIN_SLOPE: f32 = 1e-8;

// The three rows of a node, each in its mode.
struct RowEquations {
    compliances: vec3f,
    // What is left of each equation with the rate and the impulse as they are.
    residuals: vec3f,
    // How far the rows' rates are from what their laws ask for.
    misfits: vec3f,
    // The three modes, as digits.
    modes: f32,
}

fn modes_of_rows(modes: f32) -> vec3f {
    let digits = (vec3(u32(max(modes, 0.0))) / vec3(1u, u32(MODES), u32(MODES * MODES))) % u32(MODES);
    return select(vec3f(digits), vec3(UNKNOWN_MODES), modes == UNKNOWN_MODES);
}

// Finds each row's mode by solving it alone, which is the primal-dual active set method. `responses` is the diagonal of
// the node's block. The whole mechanism responds far less than that, so a row alone could leap from one limit to the
// other. It therefore meets a limit only once its rate has passed it, and leaves one for the mode that lies next to it.
//
// `rigid` is added to each compliance in the matrix, which only makes the solve a little short. A limit also gives way
// by `leaks` of it, so that rows which are at odds with each other cannot wind their impulses up for ever.
fn row_equations(
    slopes: mat4x3f,
    bounds: mat4x3f,
    rates: vec3f,
    impulses: vec3f,
    responses: vec3f,
    rigid: vec3f,
    leaks: vec3f,
    last_modes: vec3f,
) -> RowEquations {
    let p = slopes[0];
    let c = slopes[1];
    let is_motor = slopes[3] == vec3(MOTOR_SLOPE);
    let d = select(slopes[3], 1.0 / rigid, is_motor);
    let q = select(slopes[2], slopes[2] * d, is_motor);

    let free_rates = rates - responses * impulses;
    let sprung = 1.0 + responses * c;
    let was_limited = last_modes >= vec3(AT_SLOWEST);
    let alone = (q * sprung - d * (free_rates + responses * p)) / (sprung + responses * d);
    let wanted = select(alone, q - d * clamp(rates, bounds[2], bounds[3]), was_limited);
    let drives = clamp(wanted, bounds[0], bounds[1]);
    let unlimited = (free_rates + responses * (p + drives)) / sprung;
    let limited = clamp(unlimited, bounds[2], bounds[3]);
    let limit_modes = select(vec3(AT_SLOWEST), vec3(AT_FASTEST), limited > bounds[2]);
    let has_passed = (rates - limited) * (unlimited - limited) > vec3(0.0);
    let may_be_limited = has_passed | (last_modes == limit_modes) | (last_modes == vec3(UNKNOWN_MODES));
    let is_limited = ((limited != unlimited) & may_be_limited) | (bounds[2] == bounds[3]);
    let is_saturated = (drives != wanted) | (bounds[0] == bounds[1]);

    let slope = max(c + select(d, vec3(0.0), is_saturated), MIN_SLOPE / responses);
    let constant = p + select(q, drives, is_saturated);
    let is_running = is_motor & !is_saturated;
    let own_compliances = select(1.0 / slope, vec3(0.0), is_limited | is_running);
    let unlimited_offsets = select(constant / slope, slopes[2], is_running);
    let offsets = select(unlimited_offsets, limited - leaks * rigid * impulses, is_limited);
    let residuals = offsets - rates - own_compliances * impulses;

    var modes = select(vec3(AT_LEAST), vec3(AT_GREATEST), drives > bounds[0]);
    modes = select(vec3(DRIVEN), modes, is_saturated);
    modes = select(modes, limit_modes, is_limited);
    let misfits = abs(select(unlimited, limited, is_limited) - rates);
    return RowEquations(own_compliances + rigid, residuals, misfits, dot(modes, vec3(1.0, MODES, MODES * MODES)));
}
