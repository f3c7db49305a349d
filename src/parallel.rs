//! Sharing tasks out among the threads of the current rayon pool.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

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

/// What each thread makes of the numbers below `count` that it takes, in rising order, from one
/// queue. A thread that is busy elsewhere takes none, and then `work` is not called for it.
pub(crate) fn share<R: Send>(
    count: usize,
    work: impl Fn(&mut dyn Iterator<Item = usize>) -> R + Sync,
) -> impl Iterator<Item = R> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&number| number < count);
    let worker = |_: &()| Some(work(&mut std::iter::once(take()?).chain(std::iter::from_fn(take))));
    map(&vec![(); rayon::current_num_threads().min(count)], worker).into_iter().flatten()
}

/// The result of `work` for each number below `count`, in their order. No more are under way than
/// there are threads, even while those wait for tasks within, so memory does not grow with the count.
pub(crate) fn few_at_once<R: Send>(
    count: usize,
    work: impl Fn(usize) -> R + Sync,
) -> impl Iterator<Item = R> {
    let shares = share(count, |numbers| Vec::from_iter(numbers.map(|it| (it, work(it)))));
    let mut results = Vec::from_iter((0..count).map(|_| None));
    shares.flatten().for_each(|(number, result)| results[number] = Some(result));
    results.into_iter().flatten()
}

/// It is not generic, so rayon's iterators are compiled once and not for every caller.
fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
