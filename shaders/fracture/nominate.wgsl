// The list of the carriers that may have to be tested for breaking.
#import common/counters
#import fracture/verdict

#column read_write loaded_carriers: u32

fn nominate(carrier: u32) {
    // Loading first spares a GPU many exchanges on one word when much rests on one body.
    let is_listed = atomicLoad(&piece_loads[carrier].stamp) == tick_stamp();
    if !is_listed && atomicExchange(&piece_loads[carrier].stamp, tick_stamp()) != tick_stamp() {
        set_loaded_carriers(take_place(LOADED_CARRIERS), carrier);
    }
}
