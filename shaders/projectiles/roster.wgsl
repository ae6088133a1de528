// What the kernels with an invocation per projectile share.
#import common/counters
#import common/for_each
#import types/body
#import types/gameplay
#import types/shape

#buffer read roster: array<ProjectileEntry>
#buffer read_write projectiles: array<Projectile>
#column read_write bodies: Body
#column read_write motions: Motion
#column read_write listed_bodies: u32
#column read shapes: Shape

fn item_count() -> u32 {
    return arrayLength(&roster);
}

fn list_body(slot: u32, flags: u32) {
    if !has(flags, BODY_LISTED) {
        set_listed_bodies(take_place(LISTED_BODIES), slot);
    }
}

fn remove(slot: u32, flags: u32) {
    list_body(slot, flags);
    set_bodies_flags(slot, BODY_LISTED | BODY_DEAD | BODY_KILLED);
    set_motions_linear(slot, vec3(0.0));
    set_motions_angular(slot, vec3(0.0));
}
