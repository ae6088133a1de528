// Writes the equations of a joint's nodes: each one's block on the diagonal, and its right-hand side.
#import constraint/zone_pass
#import joints/mechanism/findings
#import joints/mechanism/linearize

// A rigid row has this fraction of its own response as its compliance. With less, the pivots of a light link between
// heavy ones would be lost in rounding.
const RIGID_COMPLIANCE: f32 = 4e-6;
// The response of a thin body is the difference of far larger terms, so a row also has this fraction of those.
const ROUNDING_COMPLIANCE: f32 = 5e-7;
// The rows of a loop may be at odds with each other, and their impulses then grow with their stiffness. So they are no
// stiffer than if they had to move the zone's heaviest mass over this.
const LOOP_COMPLIANCE: f32 = 1e-3;
// A row that responds by less than this fraction of what its bodies could is held by their own locks.
const LOCKED_RESPONSE: f32 = 1e-8;
// A change of mode calls for another solve if it changes the row's rate by more than this many slops a second.
const SETTLED_RATE: f32 = 0.1;

// The terms of one body in a node's equations.
struct SideTerms {
    block: mat3x3f,
    rates: vec3f,
    // The response that each row could have if the body had no locks.
    unlocked: vec3f,
}

fn squared_columns(m: mat3x3f) -> vec3f {
    return vec3(length_squared(m[0]), length_squared(m[1]), length_squared(m[2]));
}

fn side_terms(mechanism: Mechanism, node: u32, side: u32, body: u32, link: u32) -> SideTerms {
    var terms: SideTerms;
    if body == NONE {
        return terms;
    }
    let jacobian = side_jacobian(node, side);
    let velocity = velocity_of(body);
    terms.rates = velocity.linear * jacobian.linear + velocity.angular * jacobian.angular;
    if link != NONE {
        let response = link_response(link_address(mechanism, link));
        terms.block = response_through(jacobian, response, jacobian);
        terms.unlocked = largest(response.linear) * squared_columns(jacobian.linear)
            + largest(diagonal_of(response.angular)) * squared_columns(jacobian.angular);
    }
    return terms;
}

// Only the fraction `trust` of any correction of an error is asked for.
fn equations_of(node: u32, rates: vec3f, impulses: vec3f, responses: vec3f, rigid: vec3f, trust: f32) -> RowEquations {
    if JOINT_EXTRAS {
        let slopes = fetch_rows(node + SLOPES);
        let leaks = fetch_rows(node + JACOBIANS)[3];
        let last_modes = modes_of_rows(fetch(node + PIVOT).w);
        var bounds = fetch_rows(node + BOUNDS);
        let is_fixed = bounds[2] == bounds[3];
        bounds[2] *= select(vec3(1.0), vec3(trust), is_fixed | (bounds[2] > vec3(0.0)));
        bounds[3] *= select(vec3(1.0), vec3(trust), is_fixed | (bounds[3] < vec3(0.0)));
        return row_equations(slopes, bounds, rates, impulses, responses, rigid, leaks, last_modes);
    }
    let aim = fetch(node + BOUNDS);
    return RowEquations(rigid, trust * aim.xyz - aim.w * rigid * impulses - rates, vec3(0.0), 0.0);
}

fn put_node_equations(node: u32, a: SideTerms, b: SideTerms, rigid_fraction: f32, trust: f32) -> u32 {
    let block = a.block + b.block;
    let is_live = diagonal_of(block) > max(LOCKED_RESPONSE * (a.unlocked + b.unlocked), vec3(TINY));
    let live = vec3f(is_live);
    // A row that is not live is given a response, and an equation that makes its impulse zero.
    let unlocked = a.unlocked + b.unlocked;
    let responses = select(select(vec3(1.0), unlocked, unlocked > vec3(TINY)), diagonal_of(block), is_live);
    let impulses = fetch(node + IMPULSES);
    let rigid = rigid_fraction * responses + ROUNDING_COMPLIANCE * unlocked;
    let equations = equations_of(node, a.rates + b.rates, impulses.xyz, responses, rigid, trust);

    let diagonal = select(responses, responses + equations.compliances, is_live);
    put(node + DIAGONAL, vec4(diagonal, equations.modes));
    put3(node + DIAGONAL + 1u, mixed_of(block) * live.yzx * live.zxy);
    put3(node + CHANGES, select(-responses * impulses.xyz, equations.residuals, is_live));
    if !JOINT_EXTRAS {
        return 0u;
    }
    let is_new_mode = equations.modes != fetch(node + PIVOT).w;
    let is_unsettled = is_new_mode && largest(equations.misfits * live) > SETTLED_RATE * tick.slop;
    return select(0u, NEEDS_FACTORS, is_new_mode) | select(0u, IS_UNSETTLED, is_unsettled);
}

// `link` may be NONE.
fn inverse_mass_of_link(mechanism: Mechanism, link: u32) -> f32 {
    if link == NONE {
        return 0.0;
    }
    return largest(fetch(link_address(mechanism, link) + RESPONSE).xyz);
}

// The compliance of a joint in a loop, as a fraction of its rows' responses. A joint that is open by more than the slop
// pulls no harder than it would at the slop. Otherwise the tension of a loop that cannot close would be more than its
// links could take.
fn loop_compliance(mechanism: Mechanism, planned: PlannedJoint, heaviest: f32, gap: f32) -> f32 {
    let of_a = inverse_mass_of_link(mechanism, planned.links.x);
    let of_b = inverse_mass_of_link(mechanism, planned.links.y);
    let closed = max(LOOP_COMPLIANCE / max(heaviest * max(of_a, of_b), 1.0), RIGID_COMPLIANCE);
    return closed * max(gap / tick.slop, 1.0);
}

// Returns NEEDS_FACTORS if a row is in another mode than the factors have, and IS_UNSETTLED too if that matters.
fn put_equations(mechanism: Mechanism, index: u32, heaviest: f32, trust: f32) -> u32 {
    let planned = planned_joint(mechanism, index);
    let address = joint_address(mechanism, index);
    let bodies = select(vec2(NONE), copied_bodies(address), is_present(address));
    let is_in_loop = planned.is_in_loop && is_present(address);
    let gap = fetch(address + OLD_ERRORS).x;
    let rigid_fraction = select(RIGID_COMPLIANCE, loop_compliance(mechanism, planned, heaviest, gap), is_in_loop);
    var found = 0u;
    var index_of_node = 0u;
    loop {
        let node = node_address(mechanism, planned.first_node + index_of_node);
        let a = side_terms(mechanism, node, 0u, bodies.x, planned.links.x);
        let b = side_terms(mechanism, node, 1u, bodies.y, planned.links.y);
        found |= put_node_equations(node, a, b, rigid_fraction, trust);
        index_of_node++;
        if !JOINT_EXTRAS || index_of_node >= planned.node_count {
            break;
        }
    }
    return found;
}
