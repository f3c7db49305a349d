//! Sharing tasks out among the threads of the current rayon pool.

use std::sync::Mutex;

use rayon::prelude::*;

/// The result of `work` for each item, in their order. Each item is a task of its own.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const HELD: &str = "no thread panics while it holds the lock";
    let results = Vec::from_iter(items.iter().map(|_| Mutex::new(None)));
    for_each(items.len(), &|index| {
        let result = work(&items[index]);
        *results[index].lock().expect(HELD) = Some(result);
    });
    results.into_iter().flat_map(|result| result.into_inner().expect(HELD)).collect()
}

/// The result of `work` for each number below `count`. No more are under way than there are
/// threads, even while those wait for tasks within, so memory does not grow with the count.
pub(crate) fn in_waves<R: Send>(
    count: usize,
    work: impl Fn(usize) -> R + Sync,
) -> impl Iterator<Item = R> {
    let threads = rayon::current_num_threads();
    (0..count).step_by(threads).flat_map(move |first| {
        map(&Vec::from_iter(first..count.min(first + threads)), |&number| work(number))
    })
}

/// It is not generic, so rayon's iterators are compiled once and not for every caller.
fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
