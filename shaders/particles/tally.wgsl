// One invocation. Brings a set's status up to date, in the way that `launch.index` names.
#import common/counts
#import common/for_each
#import particles/status

#buffer read ranks: array<u32>
#buffer read_write status: array<u32, STATUS_WORDS>

fn item_count() -> u32 {
    return 1u;
}

fn run(item: u32) {
    if launch.index == TALLY_BIRTHS {
        status[0] = 6u;
        status[STATUS_COUNT] += births();
        // A tick that is skipped counts nothing, and keeps the sensors' counts.
        for (var word = STATUS_SENSORS; word < STATUS_WORDS && launch.mode == 0u; word++) {
            status[word] = 0u;
        }
    } else if launch.index == TALLY_SURVIVORS {
        status[STATUS_COUNT] = ranks[set_params.bound];
    }
    status[STATUS_VOLUME] = 0u;
    status[STATUS_SLOPE] = 0u;
}
