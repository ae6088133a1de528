// One invocation per row of the colour `launch.index`. A kernel joins a pass, which gives `apply`, to a
// schedule, which gives `splits` and `commit`.
#import common/counts
#import common/for_each
#import common/inertia
#import solve/contact
#import types/contact
#import types/scratch

#sheet rows: Row
#sheet inertias: Inertia
#sheet displacements: Twist
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> impulses: array<Impulses>;
var<storage, read_write> extras: array<Extras>;

fn item_count() -> u32 {
    return count(COLOR_SIZES + launch.index);
}

fn side_of(body: u32, inertia: Inertia, arm: vec3f, split: f32) -> Side {
    return Side(motions[body].linear, motions[body].angular, linear_response(inertia) * split, angular_response(inertia) * split, arm);
}

// Each point's separation now, to first order in the motion since the tick began.
fn separations_now(row: Row, c: Contact) -> vec4f {
    let a = displacements_at(row.body_a);
    let b = displacements_at(row.body_b);
    return row.separations + parting(c, a.linear, a.angular, b.linear, b.angular);
}

fn run(item: u32) {
    let index = count(COLOR_STARTS + launch.index) + item;
    let row = rows_at(index);
    let a = inertias_at(row.body_a);
    let b = inertias_at(row.body_b);
    let inverse_masses = vec2(a.inverse_mass, b.inverse_mass);
    let split = splits(row, inverse_masses);
    let before = Contact(side_of(row.body_a, a, row.arm_a, split.x), side_of(row.body_b, b, row.arm_b, split.y), frame_around(row.normal), row.us, row.vs);

    var c = before;
    // A spring is as stiff as the whole bodies make it, however small a share of them this row may move.
    apply(&c, index, row, (a.inverse_mass + b.inverse_mass) / max(dot(inverse_masses, split), TINY));
    if !is_finite(c.a.linear + c.a.angular + c.b.linear + c.b.angular) {
        impulses[index] = Impulses();
        return;
    }
    if has(row.flags, MANIFOLD_A_DYNAMIC) {
        commit(row.body_a, before.a, c.a, split.x);
    }
    if has(row.flags, MANIFOLD_B_DYNAMIC) {
        commit(row.body_b, before.b, c.b, split.y);
    }
}
