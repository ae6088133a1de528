// Merges the triangle contacts of a run of subtree tasks.
#import concave/cluster

#column read_write subtree_tasks: SubtreeTask

// Merges the lists of the tasks from `first` up to `end`, which are linked by `next`.
fn merge_tasks(first: u32, end: u32) -> ContactList {
    // The length of this list counts the tasks that have contacts. If there is only one, its contacts have been merged
    // already, and `merge_clusters` leaves them alone.
    var list = EMPTY_LIST;
    for (var place = first; place != end; place = subtree_tasks_next(place)) {
        let task = subtree_tasks_at(place);
        let list_length = select(0u, 1u, task.first_triangle_contact != NONE);
        list = concatenate(list, ContactList(task.first_triangle_contact, task.last_triangle_contact, list_length));
    }
    return merge_clusters(list);
}
