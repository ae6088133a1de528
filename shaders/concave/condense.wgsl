// One invocation per subtree task. It reads the task's triangle contacts, unlinks those that have no points, merges the
// rest into clusters in `triangle_contacts`, and writes the ends of the new list to the task.
#import common/counts
#import common/for_counted
#import concave/cluster

#column read_write subtree_tasks: SubtreeTask

fn item_count() -> u32 {
    return count(SUBTREE_TASKS);
}

fn run(item: u32) {
    var list = EMPTY_LIST;
    var contact = subtree_tasks_first_triangle_contact(item);
    while contact != NONE {
        let next = triangle_contacts_next(contact);
        if triangle_contacts_contact_patch_count(contact) > 0u {
            list = concatenate(list, single_list(contact));
        }
        contact = next;
    }
    list = merge_clusters(terminate(list));
    set_subtree_tasks_first_triangle_contact(item, list.first);
    set_subtree_tasks_last_triangle_contact(item, list.last);
}
