// The entry point of a kernel that has one invocation per particle of a set.
#import common/for_each
#import particles/status

fn item_count() -> u32 {
    return population();
}
