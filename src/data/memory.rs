//! How much memory this process may still take.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that this process can still allocate: the least that physical memory, its control
/// group and its resource limits leave.
pub fn available_memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let physical = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let process = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_memory);
        system.process(pid)
    });
    // A group's page cache is given up on demand, so only its resident memory counts as used.
    let group = process
        .and_then(|process| process.cgroup_limits())
        .map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let limited = process.and_then(left_by_resource_limits);
    [physical, group, limited].into_iter().flatten().min().unwrap_or(u64::MAX)
}

#[cfg(unix)]
fn left_by_resource_limits(process: &sysinfo::Process) -> Option<u64> {
    use rlimit::Resource;
    [(Resource::AS, process.virtual_memory()), (Resource::DATA, process.memory())]
        .into_iter()
        .filter_map(|(resource, used)| Some(resource.get_soft().ok()?.saturating_sub(used)))
        .min()
}

#[cfg(not(unix))]
fn left_by_resource_limits(_: &sysinfo::Process) -> Option<u64> {
    None
}
