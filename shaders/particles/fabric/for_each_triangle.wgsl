// The entry point of a kernel that has one invocation per triangle of the fabrics that are awake. It calls the kernel's
// `run_triangle`. In a set that makes several passes, it does so only if `launch.index` is one of them.
#import common/for_each
#import particles/set

#uniform pool_plan: PoolPlan
#texture read fabric_triangles: FabricTriangle

fn item_count() -> u32 {
    return select(0u, pool.triangles, launch.index < pool_plan.passes);
}

fn run(index: u32) {
    let triangle = fabric_triangles_at(index);
    enter_set(set_of_slot(triangle.corners.x));
    if launch.index < own.passes {
        run_triangle(index, triangle);
    }
}
